//! A field solved block by block, for grids that no one machine's memory holds.
//!
//! A block is searched together with a *rim* of its neighbours' cells. What falls along its borders
//! goes to those neighbours as *mail*, and each goes on from the distances that it had. When no mail
//! lowers anything, the costs are those of one search, bit for bit, whatever the sizes of the blocks
//! and the order of the solves. So are the nearest sources and the next steps.
//!
//! | Type | Holds | Lives |
//! |---|---|---|
//! | [`Plan`] | How the grid is cut, its rules, and the sources | Everywhere: the same arguments make the same plan |
//! | [`Schedule`] | The mail, and which block is lowest | In one place |
//! | [`Block`] | One block's weights and distances | Wherever it is solved; in between, as [bytes](Block::save) |
//!
//! Only bytes pass between them: mail to a block, and its report back. They are for this version
//! of the library alone. A solve depends on nothing but its arguments, so a lost block can be made
//! again from the same mail.
//!
//! ```
//! use ignatius::blocks::{Block, Plan, Schedule};
//! use ignatius::{FieldOptions, Grid};
//! use std::sync::Arc;
//!
//! let weight = |row: usize, col: usize| (row * col % 7) as u8;
//! // Any small grid with the rules and the type of weight will do.
//! let like = Grid::new(2, 2, vec![1u8; 4])?;
//! let plan = Plan::new(&like, &[30, 20], &[25, 25, 10])?;
//! let plan = Arc::new(plan.with_sources([(0, 0), (40, 9)], FieldOptions::new())?);
//! let open = |index: usize, saved: &[u8]| {
//!     let [rows, cols] = plan.window(index);
//!     let weights = rows.iter().flat_map(|&row| cols.iter().map(move |&col| weight(row, col)));
//!     let window = Grid::new(rows.len(), cols.len(), weights.collect())?;
//!     Block::new(&plan, index, &window, saved)
//! };
//!
//! let (mut schedule, mut saved) = (Schedule::traced(&plan), vec![Vec::new(); plan.blocks()]);
//! while let Some((index, mail)) = schedule.start() {
//!     let mut block = open(index, &saved[index])?;
//!     schedule.finish(index, &block.solve(&mail)?)?;
//!     saved[index] = block.save()?;
//! }
//!
//! let whole = Grid::new(50, 60, (0..3000).map(|at| weight(at / 60, at % 60)).collect())?;
//! let field = whole.field([(0, 0), (40, 9)])?;
//! let mut last = open(5, &saved[5])?;
//! assert_eq!(last.cost((49, 59))?, field.cost((49, 59)));
//! let (nearest, _steps) = last.trace(&schedule.take_mail(5))?;
//! assert_eq!(Some(nearest[199] as usize), field.nearest_source((49, 59))?);
//! # Ok::<(), ignatius::Error>(())
//! ```

mod axis;
mod block;
mod lineage;
mod mail;
mod plan;
mod roots;
mod route;
mod schedule;
mod window;

pub use block::Block;
pub use plan::Plan;
pub use schedule::Schedule;
