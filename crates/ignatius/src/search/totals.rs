//! Turns the raw distances of a search into the totals that a user sees.
//!
//! A total is its raw distance, plus an offset, plus a multiple of its own cell's weight.

use crate::model::Cost;
use crate::simd::EXACT_IN_F64;

#[derive(Clone)]
pub(crate) struct Totals {
    /// Raw distances are integers.
    pub(super) is_integral: bool,
    /// Totals are reported as integers.
    pub(super) is_exact: bool,
    /// No raw distance or total is above this.
    pub(super) farthest: f64,
    pub(super) offset: i128,
    pub(super) own_weight: i128,
    /// One of `own_weight` is the charge for starting at the cell.
    pub(super) charges_own_start: bool,
    pub(super) budget: Option<Cost>,
    /// Raw distances above this are not wanted.
    pub limit: Option<Cost>,
}

/// Whether a total is beyond what an answer may hold.
pub(crate) fn overflows(total: Cost) -> bool {
    match total.exact() {
        Some(total) => total > u64::MAX.into() || total < i64::MIN.into(),
        None => total >= f64::MAX,
    }
}

impl Totals {
    /// The total for a raw distance, or `None` if it is over the budget.
    #[inline]
    pub fn of(&self, raw: Cost, weight: impl FnOnce() -> Cost) -> Option<Cost> {
        self.with_own_weight(self.own_weight, raw, weight)
    }

    /// Whether a route within the budget may pass through a cell. Towards the sources, passing
    /// through is cheaper than starting there if the start is charged.
    pub fn may_pass(&self, raw: Cost, weight: impl FnOnce() -> Cost) -> bool {
        let own_weight = self.own_weight - i128::from(self.charges_own_start);
        self.with_own_weight(own_weight, raw, weight).is_some()
    }

    #[inline]
    fn with_own_weight(
        &self,
        own_weight: i128,
        raw: Cost,
        weight: impl FnOnce() -> Cost,
    ) -> Option<Cost> {
        if self.limit.is_some_and(|limit| raw > limit) {
            return None;
        }
        let total = if self.is_integral {
            let own = if own_weight == 0 {
                0
            } else {
                own_weight * weight().floor()
            };
            let total = Cost::from(raw.floor().saturating_add(self.offset + own));
            if self.is_exact {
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

    /// Turns raw distances into totals, or infinity, as [`Self::of`] does but faster. It returns
    /// false, having done nothing, if floats could round where integers would not.
    pub fn in_place(&self, values: &mut [f64], weight: impl Fn(usize) -> f64) -> bool {
        if self.is_integral && self.farthest >= EXACT_IN_F64 {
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

    /// Whether each raw distance, as a float, is its total.
    pub fn are_raw(&self) -> bool {
        self.own_weight == 0 && self.offset == 0 && self.budget.is_none()
    }

    /// The least float that is above the limit, or infinity.
    pub fn beyond_limit(&self) -> f64 {
        self.limit.map_or(f64::INFINITY, |limit| {
            if limit < limit.to_f64() {
                limit.to_f64()
            } else {
                limit.to_f64().next_up()
            }
        })
    }

    /// Whether a cell within the limit may yet be over the budget.
    pub fn has_loose_limit(&self) -> bool {
        self.budget.is_some_and(|budget| {
            self.own_weight != 0 || self.charges_own_start || budget.to_f64().abs() >= EXACT_IN_F64
        })
    }

    /// Whether some total could [overflow](overflows).
    pub fn may_overflow(&self) -> bool {
        self.farthest
            >= if self.is_exact {
                2f64.powi(63)
            } else {
                f64::MAX / 8.0
            }
    }
}
