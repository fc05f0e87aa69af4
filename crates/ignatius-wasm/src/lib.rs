//! The WebAssembly half of the npm package. `js/` checks the types of what users give, and is the
//! public face; this checks values, and calls the library.
//!
//! A panic or a failed allocation would trap, and leave objects borrowed for ever. So whatever can
//! be large comes in as a JavaScript array and is copied into memory that was reserved fallibly,
//! and results are copied out by [`host`] functions, which keep no view of this memory.
#![forbid(unsafe_code)]

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!("without simd128 the sweeps would be scalar; build with `node build.mjs`");

mod convert;
mod field;
mod grid;
mod host;
mod maze;
mod memory;
mod prepared;
mod rules;
mod settings;
mod slices;
mod thrown;
