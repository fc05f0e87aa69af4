//! From distances to routes, directions and nearest sources.

mod backtrack;
mod forest;
mod heading;
mod labels;
mod line;
mod nearest;
mod parents;
mod plateau;
mod shortcut;
mod survey;
mod tile_parents;
mod times;
mod turns;

pub(crate) use backtrack::{Backtracker, Descent, ReversedPath};
pub(crate) use forest::Forest;
pub(crate) use heading::straightest;
pub(crate) use line::StraightLine;
pub(crate) use nearest::nearest_cells;
pub(crate) use parents::Parents;
pub(crate) use plateau::{Plateau, PlateauSearch};
pub(crate) use shortcut::without_search;
pub(crate) use times::Times;
