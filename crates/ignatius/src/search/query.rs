//! Turns a user's question into the one kind of search that the engines run.
//!
//! Engines spread *raw* distances outwards from seeds. A query towards the sources takes the
//! backward table of moves. Integer searches shift the start values so that the lowest is zero, and
//! [`Totals`] shifts the results back.

use super::across::check_shear;
use super::goals::Goals;
use super::totals::{Totals, overflows};
use crate::model::tolerance;
use crate::model::{
    CELL_UNITS, Cell, Charge, Compass, Cost, Direction, Error, FieldOptions, Model, MoveTable,
    Offset, Source, TurnCosts, Turning, count_work, memory, sort_by,
};
use crate::simd::EXACT_IN_F64;
use crate::weights::{Graph, Range, Weights};
use std::sync::Arc;

/// The dearest step of a [node-weighted](Query::is_node_weighted) search. In 16-bit lanes a tile's
/// distances must stay within 16,384 of its first, and crossing a tile takes about 32 steps.
pub(super) const SMALL_STEP: u16 = 511;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seed {
    pub cell: Cell,
    /// The position of the source in the user's list.
    pub source: usize,
    pub raw: Cost,
}

#[derive(Clone)]
pub(crate) struct Query {
    pub model: Arc<Model>,
    /// The travel is from each cell to the seeds.
    pub is_towards: bool,
    /// Which of the model's tables the search follows.
    pub(super) is_backward: bool,
    /// Sorted by cell, one a cell, all open and within the limit.
    pub seeds: Vec<Seed>,
    pub highest_seed: Cost,
    /// All open. The search may stop once the nearest is settled.
    pub goals: Goals,
    /// How far past the nearest goal's raw distance another goal may still have a lower total.
    pub slack: f64,
    /// Four moves of one length that pay the cell entered, in integers up to [`SMALL_STEP`]. So
    /// every step into a cell costs the same.
    pub is_node_weighted: bool,
    pub range: Range,
    pub dearest_step: f64,
    /// The move that the traveller faces along at each seed, if turns count.
    pub heading: Option<Offset>,
    /// In place of the turns from that: what it costs to set out in each heading, as from a stop on the way.
    pub first_turns: Option<Box<TurnCosts>>,
    /// What turns a cell of a block into one of the whole grid.
    pub origin: Offset,
    pub totals: Totals,
}

/// The memory of a query, for the next to use.
#[derive(Default)]
pub(crate) struct QueryLists {
    seeds: Vec<Seed>,
    goals: Vec<Cell>,
}

/// What the start values of the open sources have in common.
struct Starts {
    are_integral: bool,
    largest: f64,
    lowest: Option<i128>,
}

impl Starts {
    fn check(model: &Model, weights: &Weights, sources: &[Source]) -> Result<Self, Error> {
        let mut starts = Self {
            are_integral: true,
            largest: 0.0,
            lowest: None,
        };
        for source in sources {
            count_work(CELL_UNITS)?;
            let (index, value) = (
                Error::unless_inside(source.cell(), model.forward.shape)?,
                source.start(),
            );
            if !value.to_f64().is_finite() {
                return Err(Error::value("start value", value, "a finite number"));
            }
            if weights.get(index).is_none() {
                continue;
            }
            // Floats above 2^64 have no fraction, but do not fit an integer.
            starts.are_integral &= value.exact().is_some()
                || value
                    .to_integer()
                    .is_some_and(|start| !overflows(start.into()));
            starts.largest = starts.largest.max(value.to_f64().abs());
            if starts.are_integral {
                starts.lowest = Some(
                    starts
                        .lowest
                        .map_or(value.floor(), |lowest| lowest.min(value.floor())),
                );
            }
        }
        Ok(starts)
    }
}

impl Query {
    /// A query with no goals: for a field.
    pub fn new(
        model: &Arc<Model>,
        weights: &Weights,
        sources: &[Source],
        options: FieldOptions,
    ) -> Result<Self, Error> {
        Self::in_lists(model, weights, sources, options, QueryLists::default())
    }

    /// A query for a route between two open cells, made in an earlier one's lists.
    pub fn between(
        model: &Arc<Model>,
        weights: &Weights,
        (from, to): (Cell, Cell),
        lists: QueryLists,
    ) -> Result<Self, Error> {
        Self::in_lists(model, weights, &[from.into()], FieldOptions::new(), lists)?
            .with_goals(weights, &[to])
    }

    pub fn into_lists(self) -> QueryLists {
        QueryLists {
            seeds: self.seeds,
            goals: self.goals.cells,
        }
    }

    /// [`Self::new`] in an earlier query's lists.
    pub fn in_lists(
        model: &Arc<Model>,
        weights: &Weights,
        sources: &[Source],
        options: FieldOptions,
        QueryLists {
            mut seeds,
            mut goals,
        }: QueryLists,
    ) -> Result<Self, Error> {
        if let Some(value) = options.budget.filter(|budget| budget.to_f64().is_nan()) {
            return Err(Error::value("budget", value, "a number"));
        }
        let budget = options.budget.filter(|&budget| budget < f64::INFINITY);
        let towards = options.direction == Direction::Towards;
        let shape = model.forward.shape;
        let range = weights.range();
        let starts = Starts::check(model, weights, sources)?;

        let dearest_step = model.dearest_step(range.most);
        let farthest =
            dearest_step * (model.most_steps() + 1.0) + range.most + 2.0 * starts.largest;
        let has_integer_steps = range.is_integral && model.is_integral && starts.are_integral;
        let is_exact = has_integer_steps && weights.is_integer();
        // Floats that are small integers add without rounding, so integers give the same bits.
        let is_integral = is_exact || (has_integer_steps && farthest < EXACT_IN_F64);
        if is_exact && starts.largest > 2f64.powi(65) {
            return Err(Error::Overflow);
        }
        let small = f64::from(SMALL_STEP);
        let length = model.only_length.filter(|&length| length <= small);
        let is_node_weighted = is_integral
            && model.forward.compass == Compass::Four
            && length.is_some()
            && dearest_step <= small;

        // The opposite table has the same moves and pays on entering, so a prepaid search follows that.
        let is_prepaid = is_node_weighted && model.table(towards).charge == Charge::Leave;
        let prepaid_length = length.filter(|_| is_prepaid).unwrap_or(0.0) as i128;
        let seed_weight = i128::from(model.charge_start && !towards) + prepaid_length;
        let charges_own_start = model.charge_start && towards;
        let slack = if is_prepaid { dearest_step } else { 0.0 };
        let offset = starts.lowest.filter(|_| is_integral).unwrap_or(0);
        let limit = budget.map(|budget| match is_integral {
            true => budget
                .floor()
                .saturating_sub(offset)
                .saturating_add(slack as i128)
                .into(),
            false => Cost::from(budget.to_f64()),
        });

        seeds.clear();
        goals.clear();
        seeds.try_reserve_exact(sources.len())?;
        for (source, given) in sources.iter().enumerate() {
            count_work(CELL_UNITS)?;
            let (cell, start) = (given.cell(), given.start());
            let Some(weight) = weights.get(shape.index(cell)) else {
                continue;
            };
            let raw = match is_integral {
                true => Cost::from(start.floor() - offset + seed_weight * weight.floor()),
                false => Cost::from(
                    (start.to_f64() + 0.0 + seed_weight as f64 * weight.to_f64()).min(f64::MAX),
                ),
            };
            if limit.is_none_or(|limit| raw <= limit) {
                seeds.push(Seed { cell, source, raw });
            }
        }
        sort_by(&mut seeds, |a, b| {
            let by_raw = || a.raw.partial_cmp(&b.raw).expect("starts are finite");
            a.cell
                .cmp(&b.cell)
                .then_with(by_raw)
                .then(a.source.cmp(&b.source))
        })?;
        seeds.dedup_by_key(|seed| seed.cell);
        let heading = options.heading.filter(|_| model.turning.is_some());
        if let Some((turning, heading)) = model.turning.as_ref().zip(heading) {
            Error::refuse(towards, "a field towards its sources cannot have a heading")?;
            for seed in &seeds {
                turning.given_heading(seed.cell, heading)?;
            }
        }
        Error::refuse(
            model.turning.is_some() && farthest >= f64::MAX / 8.0,
            "with turns, the weights must be so small that no total can overflow",
        )?;
        if model.is_any_angle {
            Error::refuse(
                range.most > 1e150
                    || (0.0 < range.most && range.most < 1e-140)
                    || farthest >= f64::MAX / 8.0,
                "with moves at any angle, the greatest weight must be from 1e-140 to 1e150, and no total may overflow",
            )?;
            // A plan of blocks has no weights of its own. Each of its blocks is checked.
            if weights.len() == shape.len() {
                check_shear(Graph::new(&model.forward, weights))?;
            }
        }
        let highest_seed = seeds
            .iter()
            .map(|seed| seed.raw)
            .reduce(|a, b| if b > a { b } else { a });

        Ok(Self {
            model: Arc::clone(model),
            is_towards: towards,
            is_backward: towards != is_prepaid,
            seeds,
            highest_seed: highest_seed.unwrap_or(0.into()),
            goals: Goals::sorted(goals),
            slack,
            is_node_weighted,
            range,
            dearest_step,
            heading,
            first_turns: None,
            origin: (0, 0),
            totals: Totals {
                is_integral,
                is_exact,
                farthest,
                offset,
                own_weight: i128::from(charges_own_start) - prepaid_length,
                charges_own_start,
                budget,
                limit,
            },
        })
    }

    /// Lets the search stop at the nearest of `goals`. Those on walls are passed over.
    pub fn with_goals(mut self, weights: &Weights, goals: &[Cell]) -> Result<Self, Error> {
        let mut open = memory::reuse(&mut self.goals.cells, 0)?;
        for &goal in goals {
            count_work(CELL_UNITS)?;
            if weights
                .get(Error::unless_inside(goal, self.ahead().shape)?)
                .is_some()
            {
                memory::push(&mut open, goal)?;
            }
        }
        Ok(Self {
            goals: Goals::new(open)?,
            ..self
        })
    }

    /// What it costs to set out from a seed in each heading.
    pub fn turns_from<'a>(&'a self, turning: &'a Turning, seed: Cell) -> &'a TurnCosts {
        let facing = || turning.heading(seed, self.heading?);
        (self.first_turns.as_deref()).unwrap_or_else(|| turning.costs_from(facing()))
    }

    /// Lets go of the grid's model, which can then change its links without a copy. It must be given one
    /// again before it is searched or traced.
    pub fn release_model(&mut self) {
        self.model = Model::stand_in();
    }

    /// Whether it asks the same as another on the same moves, and suits the same engines.
    pub fn is_like(&self, other: &Self) -> bool {
        let bounds = |query: &Self| {
            (
                query.range,
                query.is_node_weighted,
                query.slack,
                query.totals.may_overflow(),
            )
        };
        self.measures_like(other)
            && bounds(self) == bounds(other)
            && self.dearest_step <= other.dearest_step
            && (&self.seeds, &self.goals.cells) == (&other.seeds, &other.goals.cells)
    }

    /// Whether a raw distance means the same in both, on one grid.
    pub fn measures_like(&self, other: &Self) -> bool {
        let measure = |query: &Self| {
            let Totals {
                is_integral,
                offset,
                limit,
                ..
            } = query.totals;
            (query.is_backward, is_integral, offset, limit)
        };
        measure(self) == measure(other)
    }

    /// Whether a cell's raw distance includes the cost of leaving it. With one step length, that turns
    /// paying on leaving into paying on entering, which the fastest engines need. It changes no total
    /// and no choice among equal routes.
    #[inline(always)]
    pub fn is_prepaid(&self) -> bool {
        self.is_backward != self.is_towards
    }

    /// The steps that lead away from the seeds.
    #[inline(always)]
    pub fn ahead(&self) -> &MoveTable {
        self.model.table(self.is_backward)
    }

    /// The same steps from their other ends.
    #[inline(always)]
    pub fn back(&self) -> &MoveTable {
        self.model.table(!self.is_backward)
    }

    /// Every raw distance is an integer, not negative.
    #[inline(always)]
    pub fn is_integral(&self) -> bool {
        self.totals.is_integral
    }

    /// Whether steps of different lengths make a float sum depend on their order.
    pub fn minds_rounding(&self) -> bool {
        !self.is_integral() && self.model.only_length.is_none()
    }

    /// Whether an integer distance could be too large for an `f64` to hold.
    pub fn may_round_integers(&self) -> bool {
        self.is_integral() && self.totals.farthest >= EXACT_IN_F64
    }

    /// [`MoveTable::compass`], unless weights are too near overflow for its shortcut.
    #[inline(always)]
    pub fn compass(&self) -> Compass {
        if self.is_integral() || !self.totals.may_overflow() {
            self.ahead().compass
        } else {
            Compass::None
        }
    }

    /// The position in [`Self::seeds`] of the seed at a cell.
    pub fn seed_at(&self, cell: Cell) -> Option<usize> {
        self.seeds
            .binary_search_by_key(&cell, |seed| seed.cell)
            .ok()
    }

    /// The limit on raw distances, as a float that is no lower.
    pub fn cutoff(&self) -> f64 {
        self.totals.limit.map_or(f64::INFINITY, |limit| {
            let rounded = limit.to_f64();
            if limit > rounded {
                rounded.next_up()
            } else {
                rounded
            }
        })
    }

    /// The highest key that still matters once a goal has this distance.
    #[inline(always)]
    pub fn cutoff_after(&self, goal: f64) -> f64 {
        let is_exact = self.is_integral() && self.totals.farthest < EXACT_IN_F64 / 2.0;
        goal * if is_exact {
            1.0
        } else {
            1.0 + tolerance::BEYOND_GOAL
        } + self.slack
    }
}
