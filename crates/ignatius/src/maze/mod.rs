//! The maze of HDU 1026, "Ignatius and the Princess I": read it, solve it, print and judge answers.
//!
//! A case is `N M`, then `N` rows of `M` cells: `.` is free, `X` is a trap, and `1` to `9` is a
//! monster. The hero walks from the top left to the bottom right. A step takes a second, and a
//! monster takes its digit in further seconds.
//!
//! ```
//! use ignatius::maze::{Reader, write_answer};
//!
//! let mut out = Vec::new();
//! for maze in Reader::new("2 2\n.1\nX.\n".as_bytes()) {
//!     write_answer(&mut out, maze?.solve()?.as_ref())?;
//! }
//! assert_eq!(
//!     String::from_utf8(out)?,
//!     "It takes 3 seconds to reach the target position, let me show you the way.\n\
//!      1s:(0,0)->(0,1)\n\
//!      2s:FIGHT AT (0,1)\n\
//!      3s:(0,1)->(1,1)\n\
//!      FINISH\n"
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod case;
mod check;
pub(crate) mod diagonals;
mod itinerary;
mod print;
mod read;
pub(crate) mod search;
mod solve;
mod textbook;

pub use case::Maze;
pub use check::{CheckError, Checker, Fault, Rejection};
pub use itinerary::{Event, Itinerary};
pub use print::write_answer;
pub use read::{InputError, ReadError, Reader, parse_all};
pub use solve::Method;
