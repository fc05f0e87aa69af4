//! When a crew takes a search over, and the moves from pages to its flat array and back.

use super::agenda::Agenda;
use super::bands::Bands;
use super::worker::{Shared, Worker, entry};
use crate::model::{Error, Shape, Tile, memory, threads};
use crate::search::budget::{Account, Progress, Stop, WorkBudget, first_credit, monitor_in};
use crate::search::distances::{Distances, Pages, Width, with_pages};
use crate::search::driver::{Engine, Search};
use crate::search::flat::Flat;
use crate::search::page::{Page, Square};
use crate::search::query::Query;
use crate::search::run::Problem;
use crate::search::sweep::{Scratch, sweep_floats};
use crate::search::tile_queue::{IDLE, Lines, Status};
use crate::simd::{AREA, Lane, SIDE};

/// One thread alone is slower on a flat array than on pages, until they are too large for the cache.
const CELLS_ALONE: usize = 1 << 22;

/// How a field is to be shared out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crew {
    pub threads: usize,
    /// It takes over when this many cells have been reached.
    pub after: u64,
}

impl Crew {
    /// The crew of at most `most` threads that would gain on a field, if there is one.
    pub fn for_field(query: &Query, most: usize) -> Option<Self> {
        let cells = query.ahead().shape.len();
        let threads = threads::for_cells(cells, most);
        if !threads::HAS_THREADS || (threads == 1 && cells < CELLS_ALONE) || !Self::can_take(query)
        {
            return None;
        }
        // A crew sweeps floats, and takes this many threads to beat the integer sweeps.
        let fewest = match Engine::fastest(query) {
            Engine::Sweep16 => 4,
            Engine::Sweep32 => 2,
            Engine::SweepFloat => 1,
            _ => return None,
        };
        // The array takes time for every cell. So a search that may stop short goes further without it.
        let share = if query.totals.limit.is_some() { 8 } else { 64 };
        (threads >= fewest).then_some(Self {
            threads,
            after: (cells / share) as u64,
        })
    }

    pub fn can_take(query: &Query) -> bool {
        Engine::SweepFloat.can_start(query)
            && !query.may_round_integers()
            && query.model.turning.is_none()
    }
}

/// A search between engines: its distances, and the status of each tile, row by row.
struct Spread {
    flat: Flat,
    statuses: Vec<Status>,
}

impl Search {
    /// [`Self::run`] for a field, with a crew to take over if it grows large. The crew starts with `credit`.
    pub fn run_with_crew(
        &mut self,
        problem: &Problem<'_>,
        crew: Crew,
        credit: i64,
    ) -> Result<(), Error> {
        loop {
            self.large = crew.after;
            let mut outcome = self.run_engine(problem, first_credit(problem.query));
            self.large = u64::MAX;
            if outcome == Err(Stop::Large) {
                outcome = self.run_crew(problem, crew.threads, credit);
            }
            match outcome {
                Ok(()) => return Ok(()),
                Err(stop) => self.hand_over(problem.query, stop)?,
            }
        }
    }

    /// Answers a query for a field afresh, on at most `most_threads`.
    pub fn solve_field(&mut self, problem: &Problem<'_>, most_threads: usize) -> Result<(), Error> {
        self.start(problem)?;
        match Crew::for_field(problem.query, most_threads) {
            Some(crew) => self.run_with_crew(problem, crew, first_credit(problem.query)),
            None => self.run(problem),
        }
    }

    fn run_crew(&mut self, problem: &Problem<'_>, threads: usize, credit: i64) -> Result<(), Stop> {
        let (level, query, graph) = (self.level, problem.query, problem.graph);
        let mut spread = self.spread(threads)?;
        let mut waiting = Vec::new();
        for (tile, status) in spread.touched().filter(|(_, status)| status.key != IDLE) {
            memory::push(&mut waiting, entry(status.key, tile))?;
        }
        let mut visits = memory::zeroed(spread.statuses.len())?;
        let Flat { shape, values } = &mut spread.flat;
        let shared = Shared {
            address: values.as_ptr().addr(),
            bands: Bands::new(*shape, values, &mut spread.statuses, &mut visits)?,
            agenda: Agenda::new(threads),
        };
        shared.agenda.post(waiting);
        let work = |budget: Option<WorkBudget<'_>>| {
            // If this thread panics, the others must not wait for its tiles.
            let mut stop = StopOnDrop(&shared.agenda, Some(Stop::Cancelled));
            let mut worker = Worker::new(&shared, query, budget);
            stop.1 = sweep_floats(level, query, graph, &mut worker, &mut Scratch::default()).err();
        };
        let account = &mut Account::new(query, credit);
        let budget = WorkBudget::new(
            query,
            account,
            u64::MAX,
            &mut self.work,
            monitor_in(&mut self.monitor),
        );
        threads::with_help(threads, &|| work(None), || work(Some(budget)));
        let outcome = shared.agenda.outcome();
        drop(shared);

        self.engine = Engine::SweepFloat;
        self.queue.reset(query);
        match outcome {
            Ok(()) => self.keep_flat(spread)?,
            Err(Stop::Work) => self.gather(&spread)?,
            Err(_) => {}
        }
        outcome
    }

    /// Moves the distances out of the pages, which are freed.
    fn spread(&mut self, threads: usize) -> Result<Spread, Error> {
        let Distances {
            shape,
            tiles,
            pages,
            ..
        } = &mut self.distances;
        let shape = *shape;
        with_pages!(&mut *pages, pages => pages.shrink_to_fit());
        let mut values = memory::zeroed(shape.len())?;
        let mut progress = Progress::new(monitor_in(&mut self.monitor), shape.len());
        let fill = |part: &mut [f64]| {
            part.fill(f64::UNREACHED);
            Ok(part.len() as u64)
        };
        let report = |units, _| progress.advance(units, self.work.swept);
        threads::share(
            threads,
            values.chunks_mut(threads::CELLS_AT_ONCE),
            fill,
            report,
        )?;

        let mut statuses = memory::filled(tiles.count, Status::UNTOUCHED)?;
        for (slot, &tile) in tiles.touched.iter().enumerate().skip(1) {
            let status = self.queue.status.get(slot).unwrap_or(&Status::UNTOUCHED);
            statuses[tile.row as usize * shape.cols.div_ceil(SIDE) + tile.col as usize] = *status;
            with_pages!(&*pages, pages => for (position, index) in places_of(shape, tile) {
                values[index] = pages[slot].get_f64(position);
            });
        }
        *pages = Pages::new(Width::F64);
        self.distances.reset(shape)?;
        let flat = Flat { shape, values };
        Ok(Spread { flat, statuses })
    }

    /// Gives the tiles their slots, by which a forest keeps its steps.
    fn keep_flat(&mut self, spread: Spread) -> Result<(), Error> {
        let mut no_pages = vec![()];
        for (tile, _) in spread.touched() {
            self.distances.tiles.touch(tile, &mut no_pages)?;
        }
        self.distances.flat = Some(spread.flat);
        Ok(())
    }

    /// Moves the distances back into pages, and wakes the tiles that have dirty cells.
    fn gather(&mut self, spread: &Spread) -> Result<(), Error> {
        let Distances {
            tiles,
            pages: Pages::F64(pages),
            ..
        } = &mut self.distances
        else {
            unreachable!("spreading leaves pages of floats");
        };
        for (tile, status) in spread.touched() {
            let slot = tiles.touch(tile, pages)?;
            let Square(page) = &mut pages[slot];
            for (position, index) in places_of(spread.flat.shape, tile) {
                page[position] = spread.flat.values[index];
            }
            if status.dirty != Lines::default() {
                self.queue.wake(slot, f64::NEG_INFINITY)?.dirty = status.dirty;
            }
        }
        Ok(())
    }
}

impl Spread {
    /// The tiles that have a reached cell.
    fn touched(&self) -> impl Iterator<Item = (Tile, &Status)> {
        let rows = (0..).zip(self.statuses.chunks(self.flat.shape.cols.div_ceil(SIDE)));
        let all =
            rows.flat_map(|(row, statuses)| (0..).map(move |col| Tile { row, col }).zip(statuses));
        all.filter(|(_, status)| status.key != IDLE || status.reached > 0)
    }
}

/// For each of a tile's cells that is in the grid, its position in a page and its index in a flat array.
fn places_of(shape: Shape, tile: Tile) -> impl Iterator<Item = (usize, usize)> {
    let inside = (0..AREA).filter(move |&position| shape.contains(tile.cell(position)));
    inside.map(move |position| (position, shape.index(tile.cell(position))))
}

struct StopOnDrop<'a>(&'a Agenda, Option<Stop>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(stop) = self.1 {
            self.0.stop(stop);
        }
    }
}
