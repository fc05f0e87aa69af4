//! The searches, and the choice between them. `docs/engine.md` tells how they work.
//!
//! Every engine computes the same distances, so the choice affects speed alone. Each is tried in
//! turn, fastest first; one that runs out of range, or finds itself in corridors where it loses,
//! hands over to the next.

mod agenda;
mod bound;
mod buckets;
mod diagonals;
mod distances;
mod edges;
mod forest;
mod ground;
mod heap;
mod lane;
pub(crate) mod level;
mod meter;
mod narrow;
mod padded;
mod plan;
mod plateau;
mod prefetch;
mod ripple;
mod row;
mod sight;
mod tiles;
mod trail;
mod transpose;
mod wide;

pub(crate) use distances::Distances;
pub(crate) use forest::Forest;
pub(crate) use ground::Ground;
pub(crate) use plan::Plan;
pub(crate) use trail::{Trace, Trail};

use crate::step::EXACT_IN_F64;
use crate::{Cell, Cost, Error, Grid};
use lane::Lane;
use level::Level;
use meter::{Meter, Monitor, Work};
use std::sync::{Mutex, PoisonError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Method {
    /// Tile sweeps in 16-bit lanes, for [simple](Plan::simple) searches.
    #[default]
    Narrow,
    /// Tile sweeps in 32-bit lanes, for whole numbers under any rules.
    WideWhole,
    /// Tile sweeps in `f64` lanes, for anything.
    WideFloat,
    /// A bucket queue, for simple searches in corridors.
    Buckets,
    /// A binary heap of `f64`.
    HeapFloat,
    /// A binary heap of `u128`, for whole numbers beyond 2^53.
    HeapWhole,
}

impl Method {
    pub const ALL: [Self; 6] = [
        Self::Narrow,
        Self::WideWhole,
        Self::WideFloat,
        Self::Buckets,
        Self::HeapFloat,
        Self::HeapWhole,
    ];

    fn sweeps_tiles(self) -> bool {
        matches!(self, Self::Narrow | Self::WideWhole | Self::WideFloat)
    }

    fn suits(self, grid: &Grid, plan: &Plan) -> bool {
        let first_step = plan.highest_seed.to_f64() + plan.dearest_step;
        match self {
            Self::Narrow | Self::Buckets => plan.simple && first_step < f64::from(i32::FAR),
            Self::WideWhole => {
                let crossing = plan.dearest_step.max(plan.model.longest())
                    * (grid.rows() + grid.cols()) as f64;
                plan.whole
                    && plan.dearest_step < f64::from(1 << 23)
                    && first_step + crossing < f64::from(i32::FAR)
            }
            Self::WideFloat if plan.whole => first_step < EXACT_IN_F64,
            Self::WideFloat => !plan.may_overflow,
            Self::HeapFloat => !plan.whole || plan.farthest < EXACT_IN_F64,
            Self::HeapWhole => plan.whole,
        }
    }
}

/// Why an engine gave up.
#[derive(Debug)]
enum Stop {
    /// A distance does not fit its lanes.
    Range,
    /// It has done more work than a queue would have.
    Work,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The working memory of all the engines.
pub(crate) struct Engine {
    /// The result of the last search.
    pub distances: Distances,
    /// Never locked: the mutex only makes a solver `Sync` whatever its monitor is.
    pub monitor: Option<Mutex<Monitor>>,
    /// What the last search did.
    pub work: Work,
    pub level: Level,
    /// A method to try first and never abandon for its work alone, so that tests reach each one.
    pub forced: Option<Method>,
    pub diagonals: diagonals::Diagonals,
    agenda: agenda::Agenda,
    buckets: buckets::Buckets,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            distances: Distances::default(),
            monitor: None,
            work: Work::default(),
            level: Level::new(),
            forced: None,
            diagonals: diagonals::Diagonals::default(),
            agenda: agenda::Agenda::default(),
            buckets: buckets::Buckets::default(),
        }
    }
}

impl Engine {
    /// Fills [`Self::distances`]. They are final up to the plan's limit, and on every cheapest
    /// route to its nearest goals; elsewhere they are too high or missing.
    pub fn search(&mut self, grid: &Grid, plan: &Plan) -> Result<(), Error> {
        self.work = Work::default();
        let mut in_corridors = false;
        for method in self.forced.into_iter().chain(Method::ALL) {
            if !method.suits(grid, plan) || (in_corridors && method.sweeps_tiles()) {
                continue;
            }
            match self.run(method, grid, plan) {
                Ok(()) => return Ok(()),
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::Range) => {}
                Err(Stop::Work) => in_corridors = true,
            }
            self.distances.release_if_large();
        }
        unreachable!("one of the heaps suits every plan, and neither gives up")
    }

    /// The cheapest route to the first of the cheapest goals.
    pub fn route(
        &mut self,
        grid: &Grid,
        ground: &Ground,
        plan: &Plan,
        goals: &[Cell],
    ) -> Result<Option<Trace>, Error> {
        if self.forced.is_none()
            && let Some(trace) = sight::straight_line(grid, plan)?
        {
            self.work = Work::default();
            return Ok(Some(trace));
        }
        let goal = self.reach(grid, plan, goals)?;
        goal.map(|goal| self.distances.trail(ground, plan).straight(goal, None))
            .transpose()
    }

    /// Searches, and returns the first of the cheapest goals.
    pub fn reach(
        &mut self,
        grid: &Grid,
        plan: &Plan,
        goals: &[Cell],
    ) -> Result<Option<Cell>, Error> {
        if plan.goals.is_empty() || plan.seeds.is_empty() {
            return Ok(None);
        }
        self.search(grid, plan)?;
        let totals = goals.iter().filter_map(|&goal| {
            let weight = grid.get(goal)?;
            Some((goal, plan.total(self.distances.get(goal)?, || weight)?))
        });
        match totals.reduce(|a: (Cell, Cost), b| if b.1 < a.1 { b } else { a }) {
            Some((_, total)) if Plan::overflows(total) => Err(Error::Overflow),
            nearest => Ok(nearest.map(|(goal, _)| goal)),
        }
    }

    fn run(&mut self, method: Method, grid: &Grid, plan: &Plan) -> Result<(), Stop> {
        let Self {
            distances,
            agenda,
            level,
            ..
        } = self;
        let monitor = self
            .monitor
            .as_mut()
            .map(|monitor| monitor.get_mut().unwrap_or_else(PoisonError::into_inner));
        let meter = &mut Meter::new(grid, plan, &mut self.work, monitor, self.forced.is_none());
        distances.start(method, grid)?;
        let tiles = &mut distances.tiles;
        match method {
            Method::Narrow => narrow::search(
                *level,
                grid,
                plan,
                tiles,
                &mut distances.narrow,
                agenda,
                meter,
            ),
            Method::WideWhole => wide::search(
                *level,
                grid,
                plan,
                tiles,
                &mut distances.wide_whole,
                agenda,
                meter,
            ),
            Method::WideFloat => wide::search(
                *level,
                grid,
                plan,
                tiles,
                &mut distances.wide_float,
                agenda,
                meter,
            ),
            Method::Buckets => {
                self.buckets
                    .search(*level, grid, plan, &mut distances.marked, meter)
            }
            Method::HeapFloat => heap::search(*level, grid, plan, &mut distances.flat_float, meter),
            Method::HeapWhole => heap::search(*level, grid, plan, &mut distances.flat_whole, meter),
        }
    }
}
