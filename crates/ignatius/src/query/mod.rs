//! The questions that a grid answers. A request goes in, and an answer comes out.

mod connected;
mod corridor;
mod ends;
mod field;
mod jumps;
mod route;
mod sites;
mod slices;
mod solver;
mod starts;
mod trip;
mod via;

pub use corridor::Corridor;
pub(crate) use jumps::Jumps;
pub use sites::Sites;
pub use slices::RouteSearch;
pub use solver::Solver;
