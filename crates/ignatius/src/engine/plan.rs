//! Turns a query into the one kind of search that the engines run.
//!
//! Engines spread *raw* distances outwards from seeds. A query towards the sources reverses the
//! charge. Whole-number searches shift the start values so that the lowest is zero, and
//! [`Plan::total`] shifts the results back.

use super::tiles::tile_of;
use crate::step::{EXACT_IN_F64, Model};
use crate::{Cell, Charge, Cost, Direction, Error, FieldOptions, Grid, Source, memory};

/// The dearest step that the 16-bit engines take. A tile's distances must stay within 16,384 of
/// its first, and crossing a tile takes about 32 steps.
pub(super) const SMALL_STEP: f64 = 511.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed {
    pub cell: Cell,
    /// The position of the source in the user's list.
    pub source: usize,
    pub raw: Cost,
}

pub(crate) struct Plan {
    /// Prices steps in the direction of the search.
    pub model: Model,
    /// Sorted by cell, one a cell, all open and within the limit.
    pub seeds: Vec<Seed>,
    pub highest_seed: Cost,
    /// Open cells, sorted by tile. The search may stop once the nearest is settled.
    pub goals: Vec<Cell>,
    /// Raw distances above this are not wanted.
    pub limit: Option<Cost>,
    /// How far past the nearest goal's raw distance another goal may still have a lower total.
    pub slack: f64,
    /// Every raw distance is a whole number, not negative.
    pub whole: bool,
    /// Whole, with four moves of one length that pay the cell entered, at most [`SMALL_STEP`].
    pub simple: bool,
    pub least_weight: f64,
    /// Every open cell has the least weight.
    pub is_uniform: bool,
    pub dearest_step: f64,
    /// No raw distance is above this.
    pub farthest: f64,
    pub may_overflow: bool,
    /// Totals are reported as integers.
    exact: bool,
    /// A total is its raw distance, plus `offset`, plus `own_weight` times its cell's weight.
    offset: i128,
    own_weight: i128,
    charges_own_start: bool,
    budget: Option<Cost>,
}

impl Plan {
    pub fn for_route(grid: &Grid, sources: &[Source], goals: &[Cell]) -> Result<Self, Error> {
        let mut plan = Self::for_field(grid, sources, FieldOptions::new())?;
        for &goal in goals {
            if grid.weights().get(grid.index(goal)?).is_some() {
                memory::push(&mut plan.goals, goal)?;
            }
        }
        plan.goals
            .sort_unstable_by_key(|&goal| (tile_of(goal), goal));
        Ok(plan)
    }

    pub fn for_field(
        grid: &Grid,
        sources: &[Source],
        options: FieldOptions,
    ) -> Result<Self, Error> {
        if let Some(value) = options.budget.filter(|budget| budget.to_f64().is_nan()) {
            return Err(Error::Value {
                name: "budget",
                value,
                expected: "a number",
            });
        }
        let budget = options.budget.filter(|&budget| budget < f64::INFINITY);
        let (rules, range) = (grid.rules(), grid.range());
        let towards = options.direction == Direction::Towards;
        let mut model = Model::new(&rules);
        if towards {
            model = model.reversed();
        }

        let (mut whole_starts, mut largest_start, mut lowest_start) = (true, 0f64, i128::MAX);
        for source in sources {
            grid.index(source.cell())?;
            let value = source.start();
            if !value.to_f64().is_finite() {
                return Err(Error::Value {
                    name: "start value",
                    value,
                    expected: "a finite number",
                });
            }
            if grid.get(source.cell()).is_none() {
                continue;
            }
            // A float beyond 64 bits is whole only for want of digits.
            whole_starts &= value.exact().is_some()
                || value
                    .whole()
                    .is_some_and(|start| !Self::overflows(start.into()));
            largest_start = largest_start.max(value.to_f64().abs());
            lowest_start = lowest_start.min(value.floor());
        }
        let dearest_step = range.most * model.longest();
        let farthest = dearest_step * (grid.len() + 1) as f64 + range.most + 2.0 * largest_start;
        let exact = grid.has_exact_totals() && whole_starts;
        // Floats that are small whole numbers add without rounding, so integers give the same bits.
        let whole = exact
            || (range.whole && model.keeps_whole() && whole_starts && farthest < EXACT_IN_F64);
        if exact && largest_start > 2f64.powi(65) {
            return Err(Error::Overflow);
        }
        let simple = whole
            && model.moves == 4
            && model.has_one_length()
            && dearest_step <= SMALL_STEP
            && model.height <= SMALL_STEP;

        // With one step length, paying on leaving is paying on entering, plus the first cell and
        // less the last. That puts both on the fastest engines.
        let swapped = if simple && model.charge == Charge::Leave {
            model.height as i128
        } else {
            0
        };
        if simple {
            model.charge = Charge::Enter;
        }
        let seed_weight = i128::from(rules.charge_start() && !towards) + swapped;
        let charges_own_start = rules.charge_start() && towards;
        let own_weight = i128::from(charges_own_start) - swapped;
        let slack = if swapped > 0 { dearest_step } else { 0.0 };
        let offset = if whole && lowest_start < i128::MAX {
            lowest_start
        } else {
            0
        };
        let limit = budget.map(|budget| match whole {
            true => budget
                .floor()
                .saturating_sub(offset)
                .saturating_add(slack as i128)
                .into(),
            false => Cost::from(budget.to_f64()),
        });

        let mut seeds = Vec::new();
        seeds.try_reserve_exact(sources.len())?;
        for (source, given) in sources.iter().enumerate() {
            let (cell, start) = (given.cell(), given.start());
            let Some(weight) = grid.get(cell) else {
                continue;
            };
            let raw = match whole {
                true => Cost::from(start.floor() - offset + seed_weight * weight.floor()),
                false => Cost::from(
                    (start.to_f64() + 0.0 + seed_weight as f64 * weight.to_f64()).min(f64::MAX),
                ),
            };
            if limit.is_none_or(|limit| raw <= limit) {
                seeds.push(Seed { cell, source, raw });
            }
        }
        seeds.sort_unstable_by(|a, b| {
            let by_raw = || a.raw.partial_cmp(&b.raw).expect("starts are finite");
            a.cell
                .cmp(&b.cell)
                .then_with(by_raw)
                .then(a.source.cmp(&b.source))
        });
        seeds.dedup_by_key(|seed| seed.cell);
        let highest_seed = seeds
            .iter()
            .map(|seed| seed.raw)
            .reduce(|a, b| if b > a { b } else { a });

        Ok(Self {
            model,
            seeds,
            highest_seed: highest_seed.unwrap_or(0.into()),
            goals: Vec::new(),
            limit,
            slack,
            whole,
            simple,
            least_weight: range.least,
            is_uniform: range.least == range.most,
            dearest_step,
            farthest,
            may_overflow: if exact {
                farthest >= 2f64.powi(63)
            } else {
                farthest.max(range.most) >= f64::MAX / 4.0
            },
            exact,
            offset,
            own_weight,
            charges_own_start,
            budget,
        })
    }

    /// The cost that the user sees for a raw distance, or `None` if it is over the budget.
    #[inline]
    pub fn total(&self, raw: Cost, weight: impl FnOnce() -> Cost) -> Option<Cost> {
        self.total_with(self.own_weight, raw, weight)
    }

    /// Whether a route within the budget may pass through a cell. Towards the sources, passing
    /// through is cheaper than starting there if the start is charged.
    pub fn may_pass(&self, raw: Cost, weight: impl FnOnce() -> Cost) -> bool {
        self.total_with(
            self.own_weight - i128::from(self.charges_own_start),
            raw,
            weight,
        )
        .is_some()
    }

    #[inline]
    fn total_with(
        &self,
        own_weight: i128,
        raw: Cost,
        weight: impl FnOnce() -> Cost,
    ) -> Option<Cost> {
        if self.limit.is_some_and(|limit| raw > limit) {
            return None;
        }
        let total = if self.whole {
            let own = if own_weight == 0 {
                0
            } else {
                own_weight * weight().floor()
            };
            let total = Cost::from(raw.floor().saturating_add(self.offset + own));
            if self.exact {
                total
            } else {
                total.to_f64().into()
            }
        } else if own_weight == 0 {
            raw
        } else {
            (raw.to_f64() + weight().to_f64()).into()
        };
        self.budget
            .is_none_or(|budget| total <= budget)
            .then_some(total)
    }

    /// Turns raw distances into totals, or infinity, as [`Self::total`] does but faster. It returns
    /// false, having done nothing, if floats could round where integers would not.
    pub fn totals_in_place(&self, values: &mut [f64], weight: impl Fn(usize) -> f64) -> bool {
        if self.whole && self.farthest >= EXACT_IN_F64 {
            return false;
        }
        if self.own_weight != 0 {
            let own_weight = self.own_weight as f64;
            for (index, value) in values
                .iter_mut()
                .enumerate()
                .filter(|(_, value)| value.is_finite())
            {
                *value += own_weight * weight(index);
            }
        }
        if self.offset != 0 || self.budget.is_some() {
            let budget = self.budget.unwrap_or(f64::INFINITY.into());
            let (offset, rounded) = (self.offset as f64, budget.to_f64());
            let budget = if budget < rounded {
                rounded.next_down()
            } else {
                rounded
            };
            for value in values {
                *value = if *value + offset <= budget {
                    *value + offset
                } else {
                    f64::INFINITY
                };
            }
        }
        true
    }

    pub fn overflows(total: Cost) -> bool {
        match total.exact() {
            Some(total) => total > u64::MAX.into() || total < i64::MIN.into(),
            None => total >= f64::MAX,
        }
    }

    /// The position in [`Self::seeds`] of the seed at a cell.
    pub fn seed_at(&self, cell: Cell) -> Option<usize> {
        self.seeds
            .binary_search_by_key(&cell, |seed| seed.cell)
            .ok()
    }

    /// The limit as a float that is no lower.
    pub fn cutoff(&self) -> f64 {
        self.limit.map_or(f64::INFINITY, |limit| {
            let rounded = limit.to_f64();
            if limit > rounded {
                rounded.next_up()
            } else {
                rounded
            }
        })
    }
}
