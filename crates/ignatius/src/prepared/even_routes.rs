//! Tells whether a grid is even ground, and prices and writes out the routes that are found on it.

use super::even::{EvenGround, EvenScratch, HEADINGS, Lengths};
use super::reporter::{self, Reporter};
use crate::grid::Grid;
use crate::model::tolerance::CHEAPEST_STEP;
use crate::model::{
    Cell, Compass, Corners, Cost, Crossing, Error, Model, Offset, Total, flat_cost, memory,
};
use crate::route::{Route, StepCounts};
use crate::search::Search;
use crate::simd::EXACT_IN_F64;
use crate::trace::Times;
use std::sync::Arc;

/// Float totals up to this are far enough from overflow to be summed without a check.
const HIGHEST_FLOAT_TOTAL: f64 = 1e300;
/// A grid whose open cells all have one weight.
pub(super) struct EvenMap {
    pub ground: EvenGround,
    pub weight: f64,
    model: Arc<Model>,
    prices: Prices,
}

enum Prices {
    Exact(StepCosts<u64>),
    Float(StepCosts<f64>),
}

struct StepCosts<T> {
    /// The charge for the first cell, or zero.
    start: T,
    /// By heading.
    steps: [T; 8],
}

#[derive(Default)]
pub(super) struct EvenRouteScratch {
    ground: EvenScratch,
    steps: Vec<u8>,
}

/// [`HEADINGS`] as offsets between cells.
const OFFSETS: [Offset; 8] = {
    let mut offsets = [(0, 0); 8];
    let mut heading = 0;
    while heading < 8 {
        offsets[heading] = (HEADINGS[heading].0 as isize, HEADINGS[heading].1 as isize);
        heading += 1;
    }
    offsets
};

impl EvenMap {
    /// The map with its labels, or `None` if they cannot serve this grid or would pass a cap.
    pub fn new(grid: &Grid, reporter: &Reporter) -> Result<Option<Self>, Error> {
        let model = grid.model()?;
        let range = grid.weights.range();
        let table = &model.forward;
        let weight = range.most;
        let is_exact = grid.has_exact_routes(model);
        let length = |offset| {
            table
                .moves
                .iter()
                .find(|known| known.offset == offset)
                .map(|known| known.length)
        };
        let is_as_long_as_mirror =
            |offset: Offset| length(offset) == length((offset.0.abs(), offset.1.abs()));
        if table.compass == Compass::None
            || range.least != weight
            || !OFFSETS.into_iter().all(is_as_long_as_mirror)
        {
            return Ok(None);
        }
        let lengths = Lengths {
            height: table.moves[1].length,
            width: table.moves[0].length,
            diagonal: length((1, 1)),
        };
        // Three cases are left to the tile search: totals that may overflow, steps that are too cheap,
        // and an integer weight so large that `range`, being floats, may have rounded it.
        let farthest = weight.max(1.0) * (model.longest_move * grid.shape.len() as f64 + 1.0);
        let is_tiny = weight > 0.0 && weight * lengths.height.min(lengths.width) < CHEAPEST_STEP;
        let is_rounded = grid.weights.is_integer() && weight >= EXACT_IN_F64;
        let highest_total = if is_exact {
            i64::MAX as f64
        } else {
            HIGHEST_FLOAT_TOTAL
        };
        if farthest > highest_total || is_tiny || is_rounded {
            return Ok(None);
        }
        let corners = match table.moves[table.compass.moves() - 1].crossing {
            Crossing::Free => Corners::Allow,
            Crossing::OneOpen => Corners::OneOpen,
            Crossing::BothOpen | Crossing::Paid => Corners::Forbid,
        };
        let graph = grid.graph()?;
        let is_open = |cell| graph.number::<f64>(cell) < f64::INFINITY;
        let monitor = &mut |share| reporter.report(share);
        let Some(ground) = EvenGround::new(grid.shape, lengths, corners, is_open, monitor)? else {
            return Ok(None);
        };

        fn costs<T: Total>(
            grid: &Grid,
            weight: f64,
            lengths: [f64; 8],
        ) -> Result<StepCosts<T>, Error> {
            let model = grid.model()?;
            let weight = T::from_f64(weight);
            let charge = model.forward.charge;
            let share = model.forward.rule(0).share();
            Ok(StepCosts {
                start: if model.charge_start {
                    T::ZERO.plus(weight)
                } else {
                    T::ZERO
                },
                steps: lengths
                    .map(|length| flat_cost(charge, weight, weight, T::from_f64(length * share))),
            })
        }
        let lengths = OFFSETS.map(|offset| length(offset).unwrap_or(0.0));
        let prices = match is_exact {
            true => Prices::Exact(costs(grid, weight, lengths)?),
            false => Prices::Float(costs(grid, weight, lengths)?),
        };
        Ok(Some(Self {
            ground,
            weight,
            model: Arc::clone(model),
            prices,
        }))
    }
}

/// A query between two open cells.
pub(super) struct EvenQuery<'a> {
    pub map: &'a EvenMap,
    /// The walls are not those that the labels were made for.
    pub is_edited: bool,
    pub ends: (Cell, Cell),
    pub search: &'a mut Search,
    pub scratch: &'a mut EvenRouteScratch,
}

impl EvenQuery<'_> {
    pub fn cost(mut self) -> Result<Option<Cost>, Error> {
        self.find(false)
    }

    pub fn route(mut self) -> Result<Option<Route>, Error> {
        if self.find(true)?.is_none() {
            return Ok(None);
        }
        Ok(Some(match &self.map.prices {
            Prices::Exact(costs) => self.write_route(costs, |a, b| a + b, Times::Exact)?,
            Prices::Float(costs) => self.write_route(costs, |a, b| a + b, Times::Float)?,
        }))
    }

    /// Appends the route's cells to a list, and returns its cost.
    pub fn cells(mut self, cells: &mut Vec<Cell>) -> Result<Option<Cost>, Error> {
        let cost = self.find(true)?;
        if cost.is_some() {
            let mut cell = self.ends.0;
            let steps = &self.scratch.steps;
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
            for run in self.scratch.steps.chunk_by(u8::eq) {
                let (down, right) = OFFSETS[usize::from(run[0]) % 8];
                let count = run.len() as isize;
                cell = cell.offset((down * count, right * count));
                memory::push(waypoints, cell)?;
            }
        }
        Ok(cost)
    }

    /// The cost of a cheapest route. If `with_steps`, its steps are left in the scratch.
    #[inline(always)]
    fn find(&mut self, with_steps: bool) -> Result<Option<Cost>, Error> {
        let EvenRouteScratch {
            ground: scratch,
            steps,
        } = &mut *self.scratch;
        let map = self.map;
        let steps = with_steps.then_some(steps);
        let length = if self.is_edited {
            let monitor = &mut |share| reporter::call(&mut self.search.monitor, share);
            map.ground.by_jumps(self.ends, scratch, steps, monitor)?
        } else {
            map.ground.by_labels(self.ends, scratch, steps)?
        };
        Ok(length.map(|length| match &map.prices {
            Prices::Exact(costs) => {
                (length.floor() as u64 * map.weight as u64 + costs.start).into()
            }
            Prices::Float(costs) => (length.to_f64() * map.weight + costs.start).into(),
        }))
    }

    /// The route just found. No sum can overflow, so `add` need not saturate.
    #[inline(always)]
    fn write_route<T: Copy>(
        &self,
        costs: &StepCosts<T>,
        add: impl Fn(T, T) -> T,
        times: fn(Vec<T>) -> Times,
    ) -> Result<Route, Error> {
        let steps = &self.scratch.steps;
        let mut lists = (Vec::new(), Vec::new());
        lists.0.try_reserve_exact(steps.len() + 1)?;
        lists.1.try_reserve_exact(steps.len() + 1)?;
        let mut cell = self.ends.0;
        let mut time = costs.start;
        lists.extend([(cell, time)]);
        // One loop fills both lists, so that writing the cells hides the latency of the sums.
        lists.extend(steps.iter().map(move |&step| {
            let heading = usize::from(step) % 8;
            cell = cell.offset(OFFSETS[heading]);
            time = add(time, costs.steps[heading]);
            (cell, time)
        }));
        // Headings count clockwise from east, so south and north are 2 and 6, and diagonals are odd.
        let counts = StepCounts {
            vertical: count(steps, |heading| heading % 4 == 2),
            diagonal: count(steps, |heading| heading % 2 == 1),
        };
        let (cells, totals) = lists;
        Ok(Route::of_parts(
            &self.map.model,
            cells,
            times(totals),
            counts,
        ))
    }
}

/// Counts steps with sums of one byte, so that the compiler can use vectors of bytes.
#[inline(always)]
fn count(steps: &[u8], is_counted: impl Fn(u8) -> bool) -> u32 {
    /// The most whole vectors of 32 steps whose count fits a byte.
    const CHUNK: usize = 7 * 32;
    let mut total = 0;
    for chunk in steps.chunks(CHUNK) {
        let mut in_chunk = 0u8;
        for &step in chunk {
            in_chunk = in_chunk.wrapping_add(is_counted(step).into());
        }
        total += u32::from(in_chunk);
    }
    total
}
