//! From distances to routes, directions and nearest sources.
//!
//! A step is *tight* if the cost so far before it, plus its own, is the cost so far after it. The cell
//! before a tight step is a *parent*, and every chain of parents is a cheapest route. A parent is
//! *lower* if the step costs something, and *level* if it is free or lost in rounding. A cell whose
//! parents are all level lies on a *plateau*, and the other cells of that cost are its *exits*.
//!
//! The choice among parents rests on those costs and the grid alone, so it is the same on every engine
//! and processor, and for a grid that is cut into blocks. `docs/engine.md` gives it in words. There is
//! one [`walk`] for a single route, and one [`Growth`] of a [`Forest`] for all cells at once.

mod across;
mod backtrack;
mod drain;
mod forest;
mod growth;
mod headed;
mod heading;
mod labels;
mod line;
mod nearest;
mod parents;
mod plateau;
mod shortcut;
mod steps;
mod tile_parents;
mod times;
mod turns;
mod walk;

pub(crate) use backtrack::{Backtracker, Descent};
pub(crate) use drain::{Exit, FreeLink};
pub(crate) use forest::Forest;
pub(crate) use growth::{Bearings, Growth};
pub(crate) use labels::NO_LABEL;
pub(crate) use nearest::Candidates;
pub(crate) use parents::Parents;
pub(crate) use shortcut::without_search;
pub(crate) use times::{SpareTimes, Times};
pub(crate) use walk::{ReversedPath, Trail, Walker, walk_straight};
