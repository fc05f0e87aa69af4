//! Step lengths as integers that order routes exactly as the real lengths do.
//!
//! An `f64` is an integer times a power of two, so the lengths are always whole in some unit. But
//! the square root of two takes 53 bits in that unit, and fewer will do. Two shortest routes differ
//! by at most `n` diagonals, the number of cells, so which is shorter depends only on how the
//! diagonal compares with fractions whose denominators are at most `n`. The first fraction on the
//! diagonal's way down the Stern-Brocot tree whose denominator is above `n` compares with all of
//! those as the diagonal itself does.

use super::compass::{HEADINGS, Walk};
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
pub(super) const MOST_BITS: u32 = 96;

#[derive(Clone, Copy, Debug)]
pub(super) struct Metric {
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
    /// The metric for a grid of `cells`, or `None` if walks are not the shortest routes over open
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
            let (numerator, denominator, inverse) = stand_in(diagonal, down, cells);
            units = [denominator, denominator, numerator].map(u128::from);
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
    pub fn of(&self, walk: Walk) -> u128 {
        self.units[walk.lead % 8] * u128::from(walk.leads)
            + self.units[walk.trail % 8] * u128::from(walk.trails)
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
                let diagonals = (units % of_side) * u128::from(inverse) % of_side;
                let sides = (units - diagonals * of_diagonal) / of_side;
                (sides as u64 as f64 * side + diagonals as u64 as f64 * diagonal).into()
            }
        }
    }
}

/// Positive normal floats as multiples of the largest unit that divides them all.
fn in_units(lengths: [f64; 3]) -> Option<([u128; 3], f64)> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let parts = lengths.map(|length| {
        let bits = length.to_bits();
        let mantissa = bits & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
        (u128::from(mantissa), (bits >> FRACTION_BITS) as u32)
    });
    let (mantissa, least) = parts.into_iter().min_by_key(|part| part.1)?;
    if parts.iter().any(|part| part.1 - least > 64) {
        return None;
    }
    let whole = parts.map(|(mantissa, exponent)| mantissa << (exponent - least));
    let common = whole.into_iter().fold(mantissa, greatest_common_divisor);
    let units = whole.map(|whole| whole / common);
    // The shortest length is at most 53 bits of units, so this division is exact.
    let shortest = (0..3).min_by_key(|&which| units[which])?;
    Some((units, lengths[shortest] / units[shortest] as f64))
}

pub(super) fn greatest_common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}

/// For a fraction in lowest terms whose denominator is above `most`: the first such fraction on the
/// way to it, and the inverse of that one's numerator modulo its denominator.
fn stand_in(numerator: u128, denominator: u128, most: u64) -> (u64, u64, u64) {
    // Neighbours in the tree, one on each side of the fraction. Euclid's quotients say how many
    // times in a row the one moves towards the other.
    let (mut moving, mut fixed, mut moving_is_below) = ((0, 1), (1, 0), true);
    let (mut dividend, mut divisor) = (numerator, denominator);
    loop {
        let room = (most - moving.1).checked_div(fixed.1).unwrap_or(u64::MAX);
        let quotient = dividend / divisor;
        let times = quotient.min(room.into()) as u64;
        moving = (moving.0 + times * fixed.0, moving.1 + times * fixed.1);
        if quotient > room.into() {
            let below = if moving_is_below { moving } else { fixed };
            return (moving.0 + fixed.0, moving.1 + fixed.1, below.1);
        }
        (dividend, divisor) = (divisor, dividend % divisor);
        (moving, fixed, moving_is_below) = (fixed, moving, !moving_is_below);
    }
}
