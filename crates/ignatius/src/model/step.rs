//! The one definition of a step's cost, for sweeps, queues, the backtrack and `cost_of`.
//!
//! It is generic over the number: one total, or a row of sixteen parallel steps. Every engine
//! rounds exactly these operations, which is why they all agree bit for bit.

use super::cell::Offset;
use super::rules::Charge;
use super::slopes::{SlopeCost, Slopes};
use crate::simd::Arithmetic;

/// What a step asks of the two cells that it passes besides its ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Crossing {
    /// Nothing.
    Free,
    /// That one of them is open.
    OneOpen,
    /// The same, and the step pays for the cheaper of them: [`Corners::Pay`](super::Corners::Pay).
    Toll,
    /// That both are open.
    BothOpen,
    /// That both are open, and they count in the mean: a knight's move.
    Paid,
}

/// The cells around the start of a step.
pub(crate) trait Surroundings<T> {
    fn constant(&self, value: f64) -> T;
    /// A wall weighs [`UNREACHED`](crate::simd::Lane::UNREACHED).
    fn weight(&self, offset: Offset) -> T;
    fn height(&self, offset: Offset) -> T;
}

/// How one move is priced. Loops that hold its parts as constants lose their branches.
#[derive(Clone, Copy)]
pub(crate) struct StepRule<'a> {
    pub offset: Offset,
    pub charge: Charge,
    pub crossing: Crossing,
    pub slopes: Option<&'a Slopes>,
    /// The travel is from the step's end to its start.
    pub is_backward: bool,
}

/// The cost on level ground of a step that passes no other cell, between open cells. `factor` is
/// its length, halved for the mean. This is all of [`StepRule::cost`] that plain rules need.
#[inline(always)]
pub(crate) fn flat_cost<T: Arithmetic>(charge: Charge, from: T, to: T, factor: T) -> T {
    charged(charge, from, to).times(factor)
}

/// One over the number of weights that a step pays.
#[inline(always)]
pub(super) fn share(charge: Charge, crossing: Crossing) -> f64 {
    match (charge, crossing) {
        (Charge::Mean, Crossing::Paid) => 0.25,
        (Charge::Mean, _) => 0.5,
        _ => 1.0,
    }
}

/// The sum of the weights that a step pays.
#[inline(always)]
fn charged<T: Arithmetic>(charge: Charge, from: T, to: T) -> T {
    match charge {
        Charge::Enter => to,
        Charge::Leave => from,
        Charge::Mean => from.plus(to),
    }
}

impl StepRule<'_> {
    /// The two cells that a diagonal passes between, or that a knight's move crosses.
    #[inline(always)]
    pub fn passed(&self) -> [Offset; 2] {
        let (down, right) = self.offset;
        match self.crossing {
            Crossing::Paid => [(down / 2, right / 2), (down.signum(), right.signum())],
            _ => [(down, 0), (0, right)],
        }
    }

    /// Whether the walls that the step passes let it by: what [`Self::cost`] tests in all its lanes.
    #[inline(always)]
    pub fn may_pass(&self, is_open: impl Fn(Offset) -> bool) -> bool {
        let [a, b] = self.passed();
        match self.crossing {
            Crossing::Free => true,
            Crossing::OneOpen | Crossing::Toll => is_open(a) || is_open(b),
            Crossing::BothOpen | Crossing::Paid => is_open(a) && is_open(b),
        }
    }

    /// See [`share`].
    #[inline(always)]
    pub fn share(&self) -> f64 {
        share(self.charge, self.crossing)
    }

    /// The cost of a step of this `length`, or `UNREACHED` if walls or the slope forbid it. A row of
    /// floats may give any cost to a step that starts on a wall, unless the charge is the mean.
    #[inline(always)]
    pub fn cost<T: Arithmetic>(&self, length: T, around: &impl Surroundings<T>) -> T {
        self.costs::<T, false>(length, around)[0]
    }

    /// The [cost](Self::cost) of the step, and if `BOTH` that of the step from its end to its start.
    /// On a slope the two share most of their work.
    #[inline(always)]
    pub fn costs<T: Arithmetic, const BOTH: bool>(
        &self,
        length: T,
        around: &impl Surroundings<T>,
    ) -> [T; 2] {
        let (from, to) = (around.weight((0, 0)), around.weight(self.offset));
        let (mut there, mut back) = (
            charged(self.charge, from, to),
            charged(self.charge, to, from),
        );
        let mut heaviest = from.max(to);
        // An infinite weight that is charged needs no test.
        let mut needs_gate = !T::ABSORBS || self.charge == Charge::Leave || BOTH;
        if self.crossing != Crossing::Free {
            let [a, b] = self.passed();
            let (a, b) = (around.weight(a), around.weight(b));
            let is_paid = self.crossing == Crossing::Paid && self.charge == Charge::Mean;
            if is_paid {
                there = there.plus(a.plus(b));
                back = there;
            } else if self.crossing == Crossing::Toll {
                let through = match self.charge {
                    Charge::Mean => from.min(to).plus(a.min(b)),
                    Charge::Enter | Charge::Leave => a.min(b),
                };
                (there, back) = (there.max(through), back.max(through));
            }
            heaviest = heaviest.max(match self.crossing {
                Crossing::OneOpen | Crossing::Toll => a.min(b),
                _ => a.max(b),
            });
            needs_gate |= !is_paid;
        }
        let share = around.constant(self.share());
        let [there, back] = match self.slopes {
            None => [
                there.times(length.times(share)),
                back.times(length.times(share)),
            ],
            Some(slopes) => {
                needs_gate = true;
                let (here, beyond) = ((0, 0), self.offset);
                let (start, end) = if self.is_backward {
                    (beyond, here)
                } else {
                    (here, beyond)
                };
                let arguments = [
                    there.times(share),
                    back.times(share),
                    length,
                    around.height(start),
                    around.height(end),
                ];
                T::evaluate(&SlopeCost::<BOTH>(slopes), arguments)
            }
        };
        if needs_gate {
            [there.gated(heaviest), back.gated(heaviest)]
        } else {
            [there, back]
        }
    }
}
