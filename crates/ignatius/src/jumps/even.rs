//! Tells whether a grid is even ground, and prices and writes out the routes that are found on it.

use super::metric::{Lengths, Metric};
use super::turns::{HEADINGS, TurnRules};
use crate::grid::Grid;
use crate::model::tolerance::CHEAPEST_STEP;
use crate::model::{
    Cell, Compass, Corners, Cost, Crossing, Error, Model, Offset, Total, flat_cost, memory,
};
use crate::route::{Route, RouteLists, StepCounts};
use crate::simd::EXACT_IN_F64;
use crate::trace::Times;

/// Float totals up to this are far enough from overflow to be summed without a check.
const HIGHEST_FLOAT_TOTAL: f64 = 1e300;

/// [`HEADINGS`] as offsets between cells.
pub(crate) const OFFSETS: [Offset; 8] = {
    let mut offsets = [(0, 0); 8];
    let mut heading = 0;
    while heading < 8 {
        offsets[heading] = (HEADINGS[heading].0 as isize, HEADINGS[heading].1 as isize);
        heading += 1;
    }
    offsets
};

/// Where routes may turn, and how long their steps are.
#[derive(Clone, Copy)]
pub(crate) struct Moves {
    pub turns: &'static TurnRules,
    pub metric: Metric,
}

impl Moves {
    /// `None` if the lengths are such that routes may turn anywhere.
    pub fn new(mut lengths: Lengths, corners: Corners, cells: usize) -> Option<Self> {
        thread_local! {
            /// A metric takes longer to make than a short route does to find.
            static LAST: std::cell::Cell<Option<(Lengths, usize, Metric)>> = const { std::cell::Cell::new(None) };
        }
        // A diagonal with an open cell beside it is of no use if the way round is shorter.
        let way_round = lengths.height + lengths.width;
        lengths
            .diagonal
            .take_if(|diagonal| *diagonal > way_round && corners != Corners::Allow);
        let metric = match LAST.get() {
            Some((known, size, metric)) if (known, size) == (lengths, cells) => metric,
            _ => Metric::new(lengths, cells as u64)?,
        };
        LAST.set(Some((lengths, cells, metric)));
        Some(Self {
            turns: TurnRules::of(lengths.diagonal.map(|_| corners)),
            metric,
        })
    }
}

/// A grid whose open cells all have one weight.
pub(crate) struct EvenGround {
    pub moves: Moves,
    pub weight: f64,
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

impl<T: Total> StepCosts<T> {
    fn new(model: &Model, weight: f64, lengths: [f64; 8]) -> Self {
        let (weight, charge, share) = (
            T::from_f64(weight),
            model.forward.charge,
            model.forward.rule(0).share(),
        );
        Self {
            start: if model.charge_start {
                T::ZERO.plus(weight)
            } else {
                T::ZERO
            },
            steps: lengths
                .map(|length| flat_cost(charge, weight, weight, T::from_f64(length * share))),
        }
    }
}

impl EvenGround {
    /// `None` for any other grid, and for one that is better left to the tile search.
    pub fn of(grid: &Grid) -> Result<Option<Self>, Error> {
        let (model, range) = (grid.model()?, grid.weights.range());
        let (table, weight) = (&model.forward, range.most);
        if table.compass == Compass::None || range.least != weight {
            return Ok(None);
        }
        let last = &table.moves[table.compass.moves() - 1];
        let lengths = Lengths {
            height: table.moves[1].length,
            width: table.moves[0].length,
            diagonal: (table.compass == Compass::Eight).then_some(last.length),
        };
        let is_exact = grid.has_exact_routes(model);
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
        let corners = match last.crossing {
            Crossing::Free => Corners::Allow,
            Crossing::OneOpen | Crossing::Toll => Corners::OneOpen,
            Crossing::BothOpen | Crossing::Paid => Corners::Forbid,
        };
        let by_heading = OFFSETS.map(|offset| match offset {
            (_, 0) => lengths.height,
            (0, _) => lengths.width,
            _ => lengths.diagonal.unwrap_or(0.0),
        });
        Ok(
            Moves::new(lengths, corners, grid.shape.len()).map(|moves| Self {
                moves,
                weight,
                prices: match is_exact {
                    true => Prices::Exact(StepCosts::new(model, weight, by_heading)),
                    false => Prices::Float(StepCosts::new(model, weight, by_heading)),
                },
            }),
        )
    }

    /// Of a route of so many of the metric's units. A float is not summed step by step.
    #[inline(always)]
    pub fn cost(&self, units: u128) -> Cost {
        let length = self.moves.metric.length(units);
        match &self.prices {
            Prices::Exact(costs) => {
                (length.floor() as u64 * self.weight as u64 + costs.start).into()
            }
            Prices::Float(costs) => (length.to_f64() * self.weight + costs.start).into(),
        }
    }

    /// The route that takes some steps, given as headings.
    #[inline(always)]
    pub fn route(
        &self,
        model: &Model,
        start: Cell,
        steps: &[u8],
        spare: &mut RouteLists,
    ) -> Result<Route, Error> {
        match &self.prices {
            Prices::Exact(costs) => write_route(
                model,
                (start, steps),
                costs,
                |a, b| a + b,
                (&mut spare.cells, &mut spare.times.exact),
                Times::Exact,
            ),
            Prices::Float(costs) => write_route(
                model,
                (start, steps),
                costs,
                |a, b| a + b,
                (&mut spare.cells, &mut spare.times.float),
                Times::Float,
            ),
        }
    }
}

/// No sum can overflow, so `add` need not saturate.
#[inline(always)]
fn write_route<T: Copy>(
    model: &Model,
    (mut cell, steps): (Cell, &[u8]),
    costs: &StepCosts<T>,
    add: impl Fn(T, T) -> T,
    spare: (&mut Vec<Cell>, &mut Vec<T>),
    times: fn(Vec<T>) -> Times,
) -> Result<Route, Error> {
    let mut lists = (
        memory::reuse(spare.0, steps.len() + 1)?,
        memory::reuse(spare.1, steps.len() + 1)?,
    );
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
    Ok(Route::of_parts(model, cells, times(totals), counts))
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
