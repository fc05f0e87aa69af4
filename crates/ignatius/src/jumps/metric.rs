//! Step lengths as integers that order routes exactly as the real lengths do.
//!
//! An `f64` is an integer times a power of two, so the lengths are always whole in some unit. But
//! the square root of two takes 53 bits in that unit, and fewer will do. Two shortest routes differ
//! by at most `n` diagonals, the number of cells, so which is shorter depends only on how the
//! diagonal compares with fractions whose denominators are at most `n`. The first fraction on the
//! diagonal's way down the Stern-Brocot tree whose denominator is above `n` compares with all of
//! those as the diagonal itself does.

use super::turns::{DogLeg, HEADINGS};
use crate::model::Cost;

/// The lengths of the steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lengths {
    pub height: f64,
    pub width: f64,
    /// `None` for four moves.
    pub diagonal: Option<f64>,
}

/// The bits that hold the sum of any four shortest routes' units.
pub(crate) const MOST_BITS: u32 = 96;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Metric {
    /// The units in a step of each heading.
    pub units: [u128; 8],
    /// The sum of any four shortest routes' units is below two to this power.
    pub bits: u32,
    scale: Scale,
}

/// How units become a length again.
#[derive(Clone, Copy, Debug)]
enum Scale {
    /// Each unit is this long.
    Unit(f64),
    /// The diagonal's units are a stand-in. `inverse` times them is 1, modulo a side's units.
    Fraction {
        side: f64,
        diagonal: f64,
        inverse: u64,
    },
}

impl Metric {
    /// The metric for a grid of `cells`, or `None` if dog-legs are not the shortest routes over open
    /// ground, or if the lengths are too far apart for [`MOST_BITS`].
    pub fn new(lengths: Lengths, cells: u64) -> Option<Self> {
        let Lengths { height, width, .. } = lengths;
        let (mut units, unit) = in_units([height, width, lengths.diagonal.unwrap_or(width)])?;
        let [down, across, diagonal] = units;
        if lengths.diagonal.is_some() && !(down.max(across)..=down + across).contains(&diagonal) {
            return None;
        }
        let mut scale = Scale::Unit(unit);
        if down == across && down > cells.into() && unit.fract() != 0.0 {
            let (ratio, inverse) = stand_in(diagonal, down, cells);
            units = [ratio.denominator, ratio.denominator, ratio.numerator].map(u128::from);
            scale = Scale::Fraction {
                side: width,
                diagonal: lengths.diagonal?,
                inverse,
            };
        }
        let longest = units
            .into_iter()
            .max()?
            .checked_mul(u128::from(4 * cells))?;
        let bits = longest.ilog2() + 1;
        let units = HEADINGS.map(|offset| match offset {
            (_, 0) => units[0],
            (0, _) => units[1],
            _ => units[2],
        });
        (bits <= MOST_BITS).then_some(Self { units, bits, scale })
    }

    #[inline(always)]
    pub fn of(&self, dog_leg: DogLeg) -> u128 {
        self.units[dog_leg.lead % 8] * u128::from(dog_leg.leads)
            + self.units[dog_leg.trail % 8] * u128::from(dog_leg.trails)
    }

    /// The length of a shortest route of so many units. It is exact, or `i128::MAX`, if the steps'
    /// lengths are whole.
    pub fn length(&self, units: u128) -> Cost {
        match self.scale {
            Scale::Unit(unit) if unit.fract() == 0.0 => {
                (units as i128).saturating_mul(unit as i128).into()
            }
            Scale::Unit(unit) => (Cost::from(units as i128).to_f64() * unit).into(),
            Scale::Fraction {
                side,
                diagonal,
                inverse,
            } => {
                let [of_side, of_diagonal, ..] = self.units;
                // Modulo a side's units, only the diagonals are left, and `inverse` counts them.
                let diagonals = (units % of_side) * u128::from(inverse) % of_side;
                let sides = (units - diagonals * of_diagonal) / of_side;
                (sides as u64 as f64 * side + diagonals as u64 as f64 * diagonal).into()
            }
        }
    }
}

/// Positive normal floats as multiples of the largest unit that divides them all, and that unit.
fn in_units(lengths: [f64; 3]) -> Option<([u128; 3], f64)> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    /// The leading one of a mantissa, which a float does not store.
    const HIDDEN_BIT: u64 = 1 << FRACTION_BITS;
    /// A mantissa that is shifted by up to this still fits a `u128`.
    const WIDEST_SHIFT: u32 = 64;
    let parts = lengths.map(|length| {
        let bits = length.to_bits();
        let mantissa = bits & (HIDDEN_BIT - 1) | HIDDEN_BIT;
        let exponent = (bits >> FRACTION_BITS) as u32;
        (u128::from(mantissa), exponent)
    });
    let (mantissa, least) = parts.into_iter().min_by_key(|&(_, exponent)| exponent)?;
    if parts
        .iter()
        .any(|&(_, exponent)| exponent - least > WIDEST_SHIFT)
    {
        return None;
    }
    let whole = parts.map(|(mantissa, exponent)| mantissa << (exponent - least));
    let common = whole.into_iter().fold(mantissa, greatest_common_divisor);
    let units = whole.map(|whole| whole / common);
    // The shortest length is at most 53 bits of units, so this division is exact.
    let shortest = (0..3).min_by_key(|&which| units[which])?;
    Some((units, lengths[shortest] / units[shortest] as f64))
}

pub(crate) fn greatest_common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

/// A node of the Stern-Brocot tree.
#[derive(Clone, Copy)]
struct Fraction {
    numerator: u64,
    denominator: u64,
}

impl Fraction {
    const ZERO: Self = Self {
        numerator: 0,
        denominator: 1,
    };
    const INFINITY: Self = Self {
        numerator: 1,
        denominator: 0,
    };

    /// The result of taking the mediant with `other` so many `times`.
    fn towards(self, other: Self, times: u64) -> Self {
        Self {
            numerator: self.numerator + times * other.numerator,
            denominator: self.denominator + times * other.denominator,
        }
    }
}

/// Takes a fraction in lowest terms whose denominator is above `most`. Returns the first fraction on
/// the way down to it whose denominator is also above `most`, and the inverse of that one's numerator
/// modulo its denominator.
fn stand_in(numerator: u128, denominator: u128, most: u64) -> (Fraction, u64) {
    // Neighbours in the tree, one on each side of the fraction. Euclid's quotients say how many
    // times in a row the one moves towards the other.
    let (mut moving, mut fixed) = (Fraction::ZERO, Fraction::INFINITY);
    let mut moving_is_below = true;
    let (mut dividend, mut divisor) = (numerator, denominator);
    loop {
        let room = (most - moving.denominator)
            .checked_div(fixed.denominator)
            .unwrap_or(u64::MAX);
        let quotient = dividend / divisor;
        let times = quotient.min(room.into()) as u64;
        moving = moving.towards(fixed, times);
        if quotient > room.into() {
            let below = if moving_is_below { moving } else { fixed };
            return (moving.towards(fixed, 1), below.denominator);
        }
        (dividend, divisor) = (divisor, dividend % divisor);
        (moving, fixed) = (fixed, moving);
        moving_is_below = !moving_is_below;
    }
}
