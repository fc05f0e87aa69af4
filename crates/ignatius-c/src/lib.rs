//! The C interface of Ignatius. It only converts.
//!
//! cbindgen makes `include/ignatius.h` from these files, so the comments of exported items are written
//! for C programmers, and each type's name there has `Ignatius` in front. The header opens with the
//! rules for pointers, ownership and threads in `cbindgen.toml`, which are the safety contract of every
//! function here.
//!
//! A pointer to one value arrives as an `Option` of a reference or a `Box`, which has the same layout.
//! Only arrays and text need `unsafe`, and `buffers.rs` alone turns those into slices.
#![allow(clippy::missing_safety_doc)]

// The header lists the functions in this order. The blank lines keep rustfmt from sorting it.
mod status;

mod buffers;
mod cells;
mod values;

mod options;
mod rules;
mod solver;

mod route;

mod making;

mod grid;

mod edits;
mod queries;
mod search;

mod field;
mod live;
mod prepared;
