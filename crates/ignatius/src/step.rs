//! The one definition of a step's cost, for every engine, the backtrack and `cost_of`.

use crate::weights::Stored;
use crate::{Charge, Corners, Cost, Moves, Rules};

/// Offsets of the moves: left, down, right, up, then the diagonals. A move's index is its name,
/// and `index ^ 2` is its opposite.
pub(crate) const MOVES: [(isize, isize); 8] = [
    (0, -1),
    (1, 0),
    (0, 1),
    (-1, 0),
    (1, -1),
    (1, 1),
    (-1, 1),
    (-1, -1),
];

/// The members of a set of moves or lanes that has a bit for each, lowest first.
#[inline(always)]
pub(crate) fn each_bit(set: impl Into<u16>) -> impl Iterator<Item = usize> {
    let mut rest = set.into();
    std::iter::from_fn(move || {
        let member = (rest != 0).then(|| rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        member
    })
}

/// Integers below this are exact in an `f64`.
pub(crate) const EXACT_IN_F64: f64 = (1u64 << 53) as f64;

/// A number, or a vector of them, in which steps can be priced.
pub(crate) trait Arithmetic: Copy {
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

/// The cost of a step between two open cells. `factor` comes from [`Model::factor`].
///
/// Every float engine rounds exactly these operations, never fused, which is why they all agree
/// bit for bit.
#[inline(always)]
pub(crate) fn step_cost<T: Arithmetic>(charge: Charge, from: T, to: T, factor: T) -> T {
    match charge {
        Charge::Enter => to,
        Charge::Leave => from,
        Charge::Mean => from.plus(to),
    }
    .times(factor)
}

/// A number in which totals are summed.
pub(crate) trait Total: Arithmetic + PartialOrd {
    /// Stands for "not reached".
    const FAR: Self;
    const ZERO: Self;
    fn from_weight<W: Stored>(weight: W) -> Self;
    /// The same number, saturating. Integer types are given only whole numbers, none negative.
    fn from_cost(cost: Cost) -> Self;
    fn to_cost(self) -> Cost;
    /// The highest sum that differs from this one by no more than a few roundings.
    fn with_rounding(self) -> Self;
}

macro_rules! integer_totals {
    ($($integer:ty),*) => {$(
        impl Arithmetic for $integer {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.saturating_mul(other)
            }
        }

        impl Total for $integer {
            const FAR: Self = Self::MAX;
            const ZERO: Self = 0;
            #[inline(always)]
            fn from_weight<W: Stored>(weight: W) -> Self {
                weight.to_u64() as Self
            }
            #[inline(always)]
            fn from_cost(cost: Cost) -> Self {
                Self::try_from(cost.floor()).unwrap_or(Self::MAX)
            }
            #[inline(always)]
            fn to_cost(self) -> Cost {
                i128::try_from(self).unwrap_or(i128::MAX).into()
            }
            #[inline(always)]
            fn with_rounding(self) -> Self {
                self
            }
        }
    )*};
}
integer_totals!(u64, u128);

impl Arithmetic for f64 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }
}

impl Total for f64 {
    const FAR: Self = Self::INFINITY;
    const ZERO: Self = 0.0;
    #[inline(always)]
    fn from_weight<W: Stored>(weight: W) -> Self {
        weight.to_f64()
    }
    #[inline(always)]
    fn from_cost(cost: Cost) -> Self {
        cost.to_f64()
    }
    #[inline(always)]
    fn to_cost(self) -> Cost {
        self.into()
    }
    #[inline(always)]
    fn with_rounding(self) -> Self {
        self + self.abs() * (4.0 * Self::EPSILON)
    }
}

/// The rules in the form that searches use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Model {
    /// 4 or 8: how many of [`MOVES`] are in play.
    pub moves: usize,
    pub charge: Charge,
    pub corners: Corners,
    pub height: f64,
    pub width: f64,
    pub diagonal: f64,
}

impl Model {
    pub fn new(rules: &Rules) -> Self {
        let (height, width) = rules.cell_size();
        let (moves, diagonal, corners) = match rules.moves() {
            Moves::Four => (4, height, Corners::Allow),
            Moves::Eight => (8, rules.diagonal(), rules.corners()),
        };
        Self {
            moves,
            charge: rules.charge(),
            corners,
            height,
            width,
            diagonal,
        }
    }

    /// The model in which a step costs what the opposite step costs in this one.
    pub fn reversed(self) -> Self {
        let charge = match self.charge {
            Charge::Enter => Charge::Leave,
            Charge::Leave => Charge::Enter,
            Charge::Mean => Charge::Mean,
        };
        Self { charge, ..self }
    }

    /// What [`step_cost`] multiplies by on a step of this length.
    #[inline(always)]
    pub fn factor(&self, length: f64) -> f64 {
        if self.charge == Charge::Mean {
            length * 0.5
        } else {
            length
        }
    }

    /// The factor of each of [`MOVES`].
    pub fn factors<T: Total>(&self) -> [T; 8] {
        let [across, down, diagonal] = [self.width, self.height, self.diagonal]
            .map(|length| T::from_cost(self.factor(length).into()));
        [
            across, down, across, down, diagonal, diagonal, diagonal, diagonal,
        ]
    }

    pub fn longest(&self) -> f64 {
        self.height.max(self.width).max(self.diagonal)
    }

    /// Whether whole weights make whole steps.
    pub fn keeps_whole(&self) -> bool {
        self.charge != Charge::Mean
            && [self.height, self.width, self.diagonal]
                .iter()
                .all(|length| length.fract() == 0.0)
    }

    pub fn has_one_length(&self) -> bool {
        self.height == self.width && self.height == self.diagonal
    }

    /// Whether the corner rule lets a move through. `is_open` takes an offset from its start.
    #[inline(always)]
    pub fn passes(&self, direction: usize, is_open: impl Fn((isize, isize)) -> bool) -> bool {
        let (down, right) = MOVES[direction];
        direction < 4
            || match self.corners {
                Corners::Allow => true,
                Corners::OneOpen => is_open((down, 0)) || is_open((0, right)),
                Corners::Forbid => is_open((down, 0)) && is_open((0, right)),
            }
    }
}
