//! The queries of a prepared map on even ground.

use super::even::{LabelScratch, LabelledGround};
use super::reporter::Reporter;
use crate::grid::Grid;
use crate::jumps::{EvenGround, Limits, OFFSETS, Outcome, dog_legs};
use crate::model::{Cell, Cost, Error, memory};
use crate::query::Jumps;
use crate::route::Route;
use crate::search::Search;

/// Even ground with its labels.
pub(super) struct EvenMap {
    pub ground: EvenGround,
    pub labelled: LabelledGround,
}

impl EvenMap {
    /// `None` if labels cannot serve this grid, or would pass a cap.
    pub fn new(grid: &Grid, reporter: &Reporter) -> Result<Option<Self>, Error> {
        let Some(ground) = EvenGround::of(grid)? else {
            return Ok(None);
        };
        let graph = grid.graph()?;
        let is_open = |cell| graph.number::<f64>(cell) < f64::INFINITY;
        let labelled = LabelledGround::new(grid.shape, &ground.moves, is_open, &mut |share| {
            reporter.report(share)
        })?;
        Ok(labelled.map(|labelled| Self { ground, labelled }))
    }

    /// Whether it beats the sweeps. Without labels it has only jump points, which need diagonals for that.
    pub fn is_quicker(&self) -> bool {
        self.labelled.has_labels() || self.ground.moves.turns.diagonals.is_some()
    }
}

/// A query between two open cells.
pub(super) struct EvenQuery<'a> {
    pub map: &'a EvenMap,
    pub grid: &'a Grid,
    /// There are labels, and they were made for the walls as they are now.
    pub labels_hold: bool,
    pub ends: (Cell, Cell),
    pub search: &'a mut Search,
    pub jumps: &'a mut Jumps,
    pub scratch: &'a mut LabelScratch,
}

impl EvenQuery<'_> {
    pub fn cost(mut self) -> Result<Option<Cost>, Error> {
        self.find(false)
    }

    pub fn route(mut self) -> Result<Option<Route>, Error> {
        if self.find(true)?.is_none() {
            return Ok(None);
        }
        self.map
            .ground
            .route(
                self.grid.model()?,
                self.ends.0,
                &self.jumps.steps,
                &mut Default::default(),
            )
            .map(Some)
    }

    /// Appends the route's cells to a list, and returns its cost.
    pub fn cells(mut self, cells: &mut Vec<Cell>) -> Result<Option<Cost>, Error> {
        let cost = self.find(true)?;
        if cost.is_some() {
            let mut cell = self.ends.0;
            let steps = &self.jumps.steps;
            cells.try_reserve(steps.len() + 1)?;
            cells.push(cell);
            cells.extend(steps.iter().map(move |&step| {
                cell = cell.offset(OFFSETS[usize::from(step) % 8]);
                cell
            }));
        }
        Ok(cost)
    }

    /// Appends the route's ends and turns to a list, and returns its cost.
    pub fn waypoints(mut self, waypoints: &mut Vec<Cell>) -> Result<Option<Cost>, Error> {
        let cost = self.find(true)?;
        if cost.is_some() {
            let mut cell = self.ends.0;
            memory::push(waypoints, cell)?;
            for run in self.jumps.steps.chunk_by(u8::eq) {
                let (down, right) = OFFSETS[usize::from(run[0]) % 8];
                let count = run.len() as isize;
                cell = cell.offset((down * count, right * count));
                memory::push(waypoints, cell)?;
            }
        }
        Ok(cost)
    }

    /// The cost of a cheapest route. If `with_steps`, its steps are left in `jumps`.
    #[inline(always)]
    fn find(&mut self, with_steps: bool) -> Result<Option<Cost>, Error> {
        let EvenMap { ground, labelled } = self.map;
        let units = if self.labels_hold {
            let bends = with_steps.then_some(&mut self.jumps.search.bends);
            labelled.route(self.ends, self.scratch, bends)?
        } else {
            let walls = (&labelled.grid, &ground.moves);
            match self
                .jumps
                .search(self.grid, walls, self.ends, Limits::NONE, self.search)?
            {
                Outcome::Found(units) => Some(units),
                Outcome::NoRoute | Outcome::GaveUp | Outcome::Paused => None,
            }
        };
        if with_steps && units.is_some() {
            dog_legs(
                ground.moves.turns,
                self.ends,
                &self.jumps.search.bends,
                &mut self.jumps.steps,
            )?;
        }
        Ok(units.map(|units| ground.cost(units)))
    }
}
