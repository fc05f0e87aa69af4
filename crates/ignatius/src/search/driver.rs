//! A search that resumes, and the choice of the engine that runs it.
//!
//! Every engine finds the same distances, so the choice affects speed alone. The fastest that can
//! take the query starts. If it runs out of range, or finds itself in corridors where it loses, the
//! next goes on from its distances.

use super::budget::{Account, Stop, Work, WorkBudget, first_credit};
use super::distances::{Distances, Pages, Width};
use super::page::Square;
use super::query::Query;
use super::queue::{Buckets, HeapMemory, run_heap};
use super::run::{Problem, Run};
use super::sweep::{Scratch, run_floats, run_headed, run_integers, run_narrow};
use super::tile_queue::TileQueue;
use crate::model::{Cell, Cost, Error, Monitor, count_work};
use crate::simd::{EXACT_IN_F64, Lane, Level};

/// The pages of an engine that handed over are kept for the next query up to this many, 4 million
/// cells. More are freed, so as not to be held beside their successors.
const SPARE_PAGES: usize = 1 << 14;
/// The work of seeding one cell.
const SEED_UNITS: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    /// Tile sweeps in 16-bit lanes, for [node-weighted](Query::is_node_weighted) searches.
    Sweep16,
    /// Tile sweeps in 32-bit lanes, for integers under any rules.
    Sweep32,
    /// Tile sweeps in `f64` lanes, for anything.
    SweepFloat,
    /// A bucket queue, for node-weighted searches in corridors.
    Buckets,
    /// A binary heap of `f64`.
    HeapFloat,
    /// A binary heap of `u128`, for integers beyond 2^53.
    Heap128,
}

impl Engine {
    /// Fastest first.
    pub const ALL: [Self; 6] = [
        Self::Sweep16,
        Self::Sweep32,
        Self::SweepFloat,
        Self::Buckets,
        Self::HeapFloat,
        Self::Heap128,
    ];

    pub fn sweeps(self) -> bool {
        matches!(self, Self::Sweep16 | Self::Sweep32 | Self::SweepFloat)
    }

    pub(super) fn width(self) -> Width {
        match self {
            Self::Sweep16 => Width::U16,
            Self::Sweep32 | Self::Buckets => Width::I32,
            Self::SweepFloat | Self::HeapFloat => Width::F64,
            Self::Heap128 => Width::U128,
        }
    }

    /// Whether it can price the query's steps and hold its seeds. It may still run out of range.
    pub fn can_start(self, query: &Query) -> bool {
        let (highest_seed, is_integral) = (query.highest_seed.to_f64(), query.is_integral());
        let fits_i32 = highest_seed + query.dearest_step < f64::from(i32::UNREACHED);
        let fits_f64 = !is_integral || highest_seed < EXACT_IN_F64;
        let fits_a_window = query.ahead().reach <= 2;
        match self {
            _ if !query.model.goes_by_steps() => self == Self::SweepFloat,
            Self::Sweep16 | Self::Buckets => query.is_node_weighted && fits_i32,
            Self::Sweep32 if query.ahead().volume().is_some() => false,
            Self::Sweep32 => {
                fits_a_window && is_integral && fits_i32 && query.dearest_step < f64::from(1 << 23)
            }
            Self::SweepFloat => {
                fits_a_window && fits_f64 && (is_integral || !query.totals.may_overflow())
            }
            Self::HeapFloat => fits_f64,
            Self::Heap128 => is_integral,
        }
    }

    /// Without optimisation every vector operation is a chain of calls, and the queues win. The tests
    /// choose as an optimised build does.
    pub fn fastest(query: &Query) -> Self {
        let has_queues = query.model.goes_by_steps();
        let is_quick =
            |engine: &Self| !(cfg!(all(unoptimised, not(test))) && engine.sweeps() && has_queues);
        let first = Self::ALL
            .into_iter()
            .filter(is_quick)
            .find(|engine| engine.can_start(query));
        first.expect("one of the heaps takes any query")
    }
}

/// Distances, the cells that may yet lower them, and the engines' working memory.
pub(crate) struct Search {
    pub distances: Distances,
    pub(super) queue: TileQueue,
    /// The engine that runs next, or ran last.
    pub engine: Engine,
    pub work: Work,
    pub(super) level: Level,
    /// The sweeps stop with [`Stop::Large`] when they have reached this many cells.
    pub(super) large: u64,
    pub monitor: Option<Monitor>,
    /// By width.
    spare_pages: [Option<Pages>; 4],
    scratch: (Scratch<i32>, Scratch<f64>),
    pub(super) buckets: Buckets,
    pub(super) heap: HeapMemory,
    account: Account,
    /// The engine has stopped at the end of a slice.
    pub(super) is_paused: bool,
}

impl Default for Search {
    fn default() -> Self {
        Self::new(Level::new())
    }
}

impl Search {
    pub fn new(level: Level) -> Self {
        Self {
            distances: Distances::default(),
            queue: TileQueue::default(),
            engine: Engine::Sweep16,
            work: Work::default(),
            level,
            large: u64::MAX,
            monitor: None,
            spare_pages: Default::default(),
            scratch: Default::default(),
            buckets: Buckets::default(),
            heap: HeapMemory::default(),
            account: Account::default(),
            is_paused: false,
        }
    }

    /// Answers a query afresh. The distances are then final up to its limit, and on every cheapest
    /// route to its nearest goals; elsewhere they are too high or missing.
    pub fn solve(&mut self, problem: &Problem<'_>) -> Result<(), Error> {
        self.start(problem)?;
        self.run(problem)
    }

    /// Resets the search for the fastest engine, and seeds it.
    #[inline]
    pub fn start(&mut self, problem: &Problem<'_>) -> Result<(), Error> {
        self.reset(problem.query, Engine::fastest(problem.query))?;
        for seed in &problem.query.seeds {
            count_work(SEED_UNITS)?;
            self.seed(problem, seed.cell, seed.raw)?;
        }
        Ok(())
    }

    /// Forgets all distances, and picks the first engine.
    pub fn reset(&mut self, query: &Query, engine: Engine) -> Result<(), Error> {
        debug_assert!(engine.can_start(query));
        if self.distances.pages.width() != engine.width() {
            let pages = self.spare(engine.width());
            let old = std::mem::replace(&mut self.distances.pages, pages);
            self.keep_spare(old);
        }
        (self.engine, self.work) = (engine, Work::default());
        self.is_paused = false;
        self.queue.reset(query);
        self.distances.reset(query.ahead().shape)
    }

    /// Lowers an open cell's raw distance, unless it is as low already. The next run goes on from it.
    #[inline]
    pub fn seed(&mut self, problem: &Problem<'_>, cell: Cell, raw: Cost) -> Result<(), Error> {
        debug_assert!(problem.graph.weight(cell).is_some());
        loop {
            match self.distances.lower(cell, raw) {
                Ok(None) => return Ok(()),
                Ok(Some(slot)) => {
                    let key = raw.to_f64() + problem.heuristic.at(cell);
                    self.queue.wake(slot, key)?.dirty.add(cell);
                    return Ok(());
                }
                Err(stop) => self.hand_over(problem.query, stop)?,
            }
        }
    }

    /// Runs until no step can lower a distance that matters, handing over as need be.
    pub fn run(&mut self, problem: &Problem<'_>) -> Result<(), Error> {
        while let Err(stop) = self.run_engine(problem, first_credit(problem.query)) {
            self.hand_over(problem.query, stop)?;
        }
        Ok(())
    }

    /// [`Self::run`] until the `work` is used up, from which it takes what it did. It returns whether the
    /// search is over. If not, the next call goes on just as this one would have.
    pub fn run_slice(&mut self, problem: &Problem<'_>, work: &mut i64) -> Result<bool, Error> {
        while *work > 0 {
            if !self.is_paused {
                self.account = Account::new(problem.query, first_credit(problem.query));
            }
            self.account.slice = *work;
            let outcome = self.take_turn(problem);
            (*work, self.is_paused) = (self.account.slice, outcome == Err(Stop::Slice));
            match outcome {
                Ok(()) => return Ok(true),
                Err(Stop::Slice) => {}
                Err(stop) => self.hand_over(problem.query, stop)?,
            }
        }
        Ok(false)
    }

    /// Runs the present engine alone. Sweeps start with `credit` to spend.
    pub fn run_engine(&mut self, problem: &Problem<'_>, credit: i64) -> Result<(), Stop> {
        (self.account, self.is_paused) = (Account::new(problem.query, credit), false);
        self.take_turn(problem)
    }

    fn take_turn(&mut self, problem: &Problem<'_>) -> Result<(), Stop> {
        let monitor = self.monitor.as_ref();
        let run = Run {
            level: self.level,
            query: problem.query,
            graph: problem.graph,
            heuristic: &problem.heuristic,
            tiles: &mut self.distances.tiles,
            queue: &mut self.queue,
            budget: WorkBudget::new(
                problem.query,
                &mut self.account,
                self.large,
                &mut self.work,
                monitor,
            ),
            is_resumed: self.is_paused,
        };
        match (self.engine, &mut self.distances.pages) {
            (Engine::Sweep16, Pages::U16(pages)) => run_narrow(run, pages),
            (Engine::Sweep32, Pages::I32(pages)) => run_integers(run, pages, &mut self.scratch.0),
            (Engine::SweepFloat, Pages::F64(pages)) => match &problem.query.model.turning {
                None => run_floats(run, pages, &mut self.scratch.1),
                Some(turning) => run_headed(run, turning, pages, &mut self.distances.headed),
            },
            (Engine::Buckets, Pages::I32(pages)) => self.buckets.run(run, pages),
            (Engine::HeapFloat, Pages::F64(pages)) => run_heap(run, pages, &mut self.heap),
            (Engine::Heap128, Pages::U128(pages)) => run_heap(run, pages, &mut self.heap),
            _ => unreachable!("the pages have the engine's width"),
        }?;
        // Rounding keeps order, so a rounded integer never lowers one that is exact. It does no
        // harm until it is wanted itself.
        match &self.distances.pages {
            Pages::F64(pages)
                if problem.query.may_round_integers()
                    && self.queue.cutoff >= EXACT_IN_F64
                    && pages.iter().any(Square::has_rounded_integers) =>
            {
                Err(Stop::Range)
            }
            _ => Ok(()),
        }
    }

    /// Moves on to the engine that suits the reason for a stop, or fails if that is final.
    #[cold]
    pub fn hand_over(&mut self, query: &Query, stop: Stop) -> Result<(), Error> {
        self.is_paused = false;
        let (width, may_sweep) = (self.engine.width(), self.engine.sweeps());
        let suits = |engine: Engine| match stop {
            Stop::Work => !engine.sweeps(),
            _ => engine.width() > width && (may_sweep || !engine.sweeps()),
        };
        match stop {
            Stop::Cancelled => return Err(Error::Cancelled),
            Stop::OutOfMemory => return Err(Error::OutOfMemory),
            Stop::Range if query.model.turning.is_some() => {
                let reason =
                    "with turns, whole totals must stay below 2^53; give the weights as floats";
                return Err(Error::Rules { reason });
            }
            // Any cell may have made an offer that did not fit.
            Stop::Range => self.queue.wake_all(&self.distances.tiles)?,
            Stop::Work => {}
            Stop::Large => unreachable!("only a search that has a crew stops for one"),
            Stop::Slice => unreachable!("the same engine goes on after a slice"),
        }
        let next = Engine::ALL.into_iter().find(|&engine| {
            suits(engine) && engine.can_start(query) && self.distances.fit(engine.width())
        });
        self.engine = next.expect("the widest heap for a query never stops");
        if self.engine.width() != width {
            let wider = self.spare(self.engine.width());
            let old = self.distances.widen(wider)?;
            self.keep_spare(old);
        }
        Ok(())
    }

    fn spare(&mut self, width: Width) -> Pages {
        self.spare_pages[width as usize]
            .take()
            .unwrap_or(Pages::new(width))
    }

    fn keep_spare(&mut self, pages: Pages) {
        let width = pages.width();
        self.spare_pages[width as usize] =
            Some(pages).filter(|pages| pages.capacity() <= SPARE_PAGES);
    }
}
