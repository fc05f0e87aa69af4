//! The questions that a grid answers. A request goes in, and an answer comes out.

mod corridor;
mod field;
mod jumps;
mod route;
mod sites;
mod solver;
mod starts;
mod trip;
mod via;

pub use corridor::Corridor;
pub(crate) use jumps::Jumps;
pub use sites::Sites;
pub use solver::Solver;
