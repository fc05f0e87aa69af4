//! Rasters that are larger than memory: read a window at a time, and written a block at a time.
//!
//! [`GridFile::read_large`](crate::GridFile::read_large) gives a [`Map`](crate::Map) whose cells stay
//! in their file. Its [`plan`](crate::Map::plan) and its [`window`](crate::Map::window)s are what
//! [`ignatius::blocks`] takes, and a [`BlockWriter`] takes the results.
//!
//! It serves the command, and is no stable API.

pub(crate) mod chunks;
pub(crate) mod map;
mod scratch;
pub(crate) mod windows;
mod writer;

pub use map::Needs;
pub use scratch::Scratch;
pub use writer::{BlockWriter, Contents, Encoder, Piece};
