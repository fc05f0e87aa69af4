//! The searches. `docs/engine.md` tells how they work and why they are exact.
//!
//! A [`Query`] says what is asked, and a [`Search`] finds its [`Distances`]: reset, seed, then run.

mod across;
mod block;
mod budget;
mod crew;
mod distances;
mod driver;
mod flat;
mod goals;
mod heuristic;
mod mender;
mod page;
mod places;
mod query;
mod queue;
mod relax;
mod resume;
mod run;
mod sweep;
mod tile_queue;
mod totals;

pub(crate) use across::{Way, cheapest_way};
pub(crate) use budget::{Monitor, Progress, monitor_in};
pub(crate) use distances::{DistanceTable, Distances, Pages, with_pages, with_table};
pub(crate) use driver::Search;
pub(crate) use goals::Goals;
pub(crate) use heuristic::LowerBound;
pub(crate) use mender::{Mender, Mending};
pub(crate) use page::{Page, Square};
pub(crate) use query::{Query, QueryLists};
pub(crate) use run::Problem;
pub(crate) use sweep::{Pricer, Windows, price_in_volume};
pub(crate) use totals::overflows;
#[cfg(test)]
pub(crate) use {budget::Work, crew::Crew, driver::Engine};
