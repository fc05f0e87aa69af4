//! What a slope does to the cost of a step.

use super::error::Error;
use super::memory;
use super::stack::Stack;
use super::tolerance;
use crate::simd::{Formula, Real};
use std::f64::consts::{LN_2, LOG2_E};
use std::sync::Arc;

/// How slope counts, for [`Grid::with_elevation`](crate::Grid::with_elevation).
///
/// Below, a step of length L rises by h, its slope is s = h / L, and F is the weight that the
/// [`Charge`](crate::Charge) gives. The models in seconds take lengths and heights in metres.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Walk {
    /// Tobler's hiking function: F L 0.6 exp(3.5 |s + 0.05|) seconds, where F is 1 on a path.
    /// Slopes beyond 100, which would take more than 10^150 seconds, are forbidden.
    #[default]
    Tobler,
    /// Naismith's rule, as GRASS's `r.walk` has it: `level` L + k h + F L seconds. See
    /// [`Walk::NAISMITH`] for the usual coefficients.
    Naismith {
        /// Seconds a metre on the level.
        level: f64,
        /// k where s is 0 or more.
        up: f64,
        /// k from `steep_slope` up to 0. As h is negative there, a positive k saves time.
        down: f64,
        /// k below `steep_slope`.
        steep_down: f64,
        /// The slope, below zero, where going down gets slow.
        steep_slope: f64,
    },
    /// The distance over the ground: F sqrt(L² + h²).
    Surface,
    /// F L factor(s), from pairs of a slope and its factor in order of slope, joined by straight
    /// lines. Slopes outside the table are forbidden.
    Table(Vec<(f64, f64)>),
    /// Tobler's function as a factor that is 1 on the level: F L exp(3.5 (|s + 0.05| - 0.05)). Costs
    /// keep the unit of the weights. Slopes beyond 100 are forbidden.
    ToblerFactor,
}

impl Walk {
    /// Naismith's rule with Langmuir's corrections: the defaults of `r.walk`.
    pub const NAISMITH: Self = Self::Naismith {
        level: 0.72,
        up: 6.0,
        down: 1.9998,
        steep_down: -1.9998,
        steep_slope: -0.2125,
    };

    /// Whether costs are seconds, so that lengths and heights must be in metres.
    pub fn gives_seconds(&self) -> bool {
        matches!(self, Self::Tobler | Self::Naismith { .. })
    }
}

/// Heights, and the numbers of a model, stay below these so that no formula overflows.
const HIGHEST: f64 = 1e150;
const LARGEST_COEFFICIENT: f64 = 1e100;
const TOBLER_STEEPEST: f64 = 100.0;
/// exp(3.5 * 0.05): by Tobler's function, level ground takes this much longer than the best slope.
const TOBLER_LEVEL: f64 = 1.191_246_216_612_358;

/// The height of every cell, or NaN.
pub enum Heights {
    F32(Vec<f32>),
    F64(Vec<f64>),
}

impl Heights {
    /// With no height between the planes.
    pub(crate) fn spread_over(&self, stack: Stack) -> Result<Self, Error> {
        fn spread<T: Copy>(heights: &[T], stack: Stack, none: T) -> Result<Vec<T>, Error> {
            let mut heights = memory::collect(heights.iter().copied())?;
            stack.spread(&mut heights, none).map(|()| heights)
        }
        Ok(match self {
            Self::F32(heights) => Self::F32(spread(heights, stack, f32::NAN)?),
            Self::F64(heights) => Self::F64(spread(heights, stack, f64::NAN)?),
        })
    }

    pub(crate) fn cells(&self) -> usize {
        match self {
            Self::F32(heights) => heights.len(),
            Self::F64(heights) => heights.len(),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> f64 {
        match self {
            Self::F32(heights) => heights[index].into(),
            Self::F64(heights) => heights[index],
        }
    }
}

/// Heights and a model, both checked.
#[derive(Clone)]
pub(crate) struct Elevation {
    pub heights: Arc<Heights>,
    /// From the lowest cell to the highest.
    relief: f64,
    pub walk: Walk,
}

impl Elevation {
    pub fn set_walk(&mut self, walk: Walk) -> Result<(), Error> {
        check(&walk).map(|()| self.walk = walk)
    }

    /// Infinite heights become NaN.
    pub fn new(mut heights: Heights) -> Result<Self, Error> {
        let walk = Walk::default();
        macro_rules! span {
            ($heights:ident, $float:ty) => {{
                let (mut lowest, mut highest) = (<$float>::MAX, <$float>::MIN);
                for height in $heights.iter_mut() {
                    *height = if height.is_finite() {
                        *height
                    } else {
                        <$float>::NAN
                    };
                    lowest = if *height < lowest { *height } else { lowest };
                    highest = if *height > highest { *height } else { highest };
                }
                if lowest <= highest {
                    (lowest.into(), highest.into())
                } else {
                    (0.0, 0.0)
                }
            }};
        }
        let (lowest, highest): (f64, f64) = match &mut heights {
            Heights::F32(heights) => span!(heights, f32),
            Heights::F64(heights) => span!(heights, f64),
        };
        if let Some(height) = [lowest, highest]
            .into_iter()
            .find(|height| height.abs() > HIGHEST)
        {
            return Err(Error::value(
                "height",
                height,
                "from -1e150 to 1e150, or NaN",
            ));
        }
        Ok(Self {
            heights: Arc::new(heights),
            relief: highest - lowest,
            walk,
        })
    }
}

fn check(walk: &Walk) -> Result<(), Error> {
    let in_range = |name, value: f64| match value.abs() <= LARGEST_COEFFICIENT {
        true => Ok(()),
        false => Err(Error::value(name, value, "a number from -1e100 to 1e100")),
    };
    match *walk {
        Walk::Tobler | Walk::ToblerFactor | Walk::Surface => Ok(()),
        Walk::Naismith {
            level,
            up,
            down,
            steep_down,
            steep_slope,
        } => {
            for value in [level, up, down, steep_down, steep_slope] {
                in_range("coefficient of Naismith's rule", value)?;
            }
            if steep_slope > 0.0 {
                return Err(Error::value(
                    "steep slope of Naismith's rule",
                    steep_slope,
                    "zero or less",
                ));
            }
            Error::refuse(
                up < 0.0 || steep_down > 0.0 || level + (down * steep_slope).min(0.0) < 0.0,
                "these coefficients of Naismith's rule could make a step negative: the one for going \
                 up must not be negative, the one for going steeply down not positive, and a gentle \
                 descent must not save more than the level time",
            )
        }
        Walk::Table(ref pairs) => {
            Error::refuse(pairs.len() < 2, "a table of slopes needs at least two rows")?;
            for &(slope, factor) in pairs {
                in_range("slope in the table", slope)?;
                in_range("factor in the table of slopes", factor)?;
                if factor < 0.0 {
                    let expected = "zero or more, so that no step is negative";
                    return Err(Error::value(
                        "factor in the table of slopes",
                        factor,
                        expected,
                    ));
                }
            }
            match pairs
                .windows(2)
                .find(|pair| pair[1].0 - pair[0].0 < 1.0 / LARGEST_COEFFICIENT)
            {
                Some(pair) => Err(Error::value(
                    "slope in the table",
                    pair[1].0,
                    "above the one before it",
                )),
                None => Ok(()),
            }
        }
    }
}

/// All that the cost of a step needs to know about slopes.
pub(crate) struct Slopes {
    pub elevation: Elevation,
    /// The steepest slope allowed, up or down.
    steepest: f64,
    /// For a table: where each straight piece starts, its factor there, and its gradient.
    pieces: Vec<[f64; 3]>,
}

impl Slopes {
    pub fn new(elevation: &Elevation, max_slope: f64) -> Self {
        let (mut steepest, mut pieces) = (max_slope, Vec::new());
        match &elevation.walk {
            Walk::Tobler | Walk::ToblerFactor => steepest = steepest.min(TOBLER_STEEPEST),
            Walk::Table(pairs) => {
                let gradients = pairs
                    .windows(2)
                    .map(|pair| (pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0));
                // The last row gets a piece of its own, so that every row gives its very factor.
                let rows = pairs.iter().zip(gradients.chain([0.0]));
                pieces.extend(rows.map(|(&(slope, factor), gradient)| [slope, factor, gradient]));
            }
            Walk::Naismith { .. } | Walk::Surface => {}
        }
        Self {
            elevation: elevation.clone(),
            steepest,
            pieces,
        }
    }

    /// The least that a unit of length can cost where no weight is below `weight`.
    pub fn least_rate(&self, weight: f64) -> f64 {
        match self.elevation.walk {
            Walk::Tobler => 0.6 * (1.0 - tolerance::SLOPE_RATE) * weight,
            Walk::ToblerFactor => (1.0 - tolerance::SLOPE_RATE) / TOBLER_LEVEL * weight,
            Walk::Naismith {
                level,
                down,
                steep_slope,
                ..
            } => {
                (level * (1.0 - tolerance::SLOPE_RATE) + (down * steep_slope).min(0.0)).max(0.0)
                    + weight
            }
            Walk::Surface => weight,
            Walk::Table(_) => {
                let least = self.factors().fold(f64::INFINITY, f64::min);
                (least - tolerance::SLOPE_RATE * self.factors().fold(0.0, f64::max)).max(0.0)
                    * weight
            }
        }
    }

    /// The most that a step of up to `length` can cost where no weight is above `weight`.
    pub fn dearest_step(&self, weight: f64, length: f64) -> f64 {
        let relief = self.elevation.relief;
        // A product on the way can be larger than the cost, and it must not overflow either.
        let at_least_one = |factor: f64| factor.max(1.0);
        match self.elevation.walk {
            Walk::Tobler | Walk::ToblerFactor => {
                weight * length * exp2_both_ways(3.5 * LOG2_E * (TOBLER_STEEPEST + 0.05)).0
            }
            Walk::Naismith {
                level,
                up,
                down,
                steep_down,
                ..
            } => (level + weight) * length + up.max(down.abs()).max(-steep_down) * relief,
            Walk::Surface => weight * (length + relief),
            Walk::Table(_) => weight * length * at_least_one(self.factors().fold(0.0, f64::max)),
        }
    }

    fn factors(&self) -> impl Iterator<Item = f64> {
        self.pieces.iter().map(|piece| piece[1])
    }

    /// Interpolates the table. Sixteen neighbouring slopes seldom span many pieces.
    #[inline(always)]
    fn factor<R: Real>(&self, slope: R) -> R {
        let piece_of = |slope: f64| self.pieces[1..].partition_point(|piece| piece[0] <= slope);
        let (least, greatest) = slope.span();
        let mut factor = slope.constant(0.0);
        for &[start, first, gradient] in &self.pieces[piece_of(least)..=piece_of(greatest)] {
            let start = slope.constant(start);
            let line = slope
                .constant(first)
                .plus(slope.minus(start).times(slope.constant(gradient)));
            factor = slope.if_below(start, factor, line);
        }
        factor.max(slope.constant(0.0))
    }
}

/// The cost of a step, and if `BOTH` of its opposite, from their weights, the length, and the
/// heights of the step's start and end. Each has the very bits that it has when priced alone.
pub(super) struct SlopeCost<'a, const BOTH: bool>(pub &'a Slopes);

impl<const BOTH: bool> Formula for SlopeCost<'_, BOTH> {
    #[inline(always)]
    fn of<R: Real>(&self, [there, back, length, start, end]: [R; 5]) -> [R; 2] {
        let Slopes {
            steepest,
            elevation,
            pieces,
        } = self.0;
        macro_rules! constant {
            ($value:expr) => {
                length.constant($value)
            };
        }
        let (zero, rise) = (constant!(0.0), end.minus(start));
        let slope = rise.over(length);
        // Evaluates a cost for each way, and forbids the slopes that are not allowed.
        let forbidden = constant!(f64::INFINITY);
        macro_rules! each_way {
            (|$weight:ident, $rise:pat_param, $slope:pat_param| $cost:expr) => {{
                let mut costs = [zero; 2];
                each_way!(
                    costs[0],
                    $weight = there,
                    $rise = rise,
                    $slope = slope,
                    $cost
                );
                if BOTH {
                    each_way!(
                        costs[1],
                        $weight = back,
                        $rise = zero.minus(rise),
                        $slope = zero.minus(slope),
                        $cost
                    );
                }
                costs
            }};
            ($out:expr, $weight:ident = $w:expr, $rise:pat_param = $r:expr, $slope:pat_param = $s:expr, $cost:expr) => {{
                let ($weight, $rise, $slope) = ($w, $r, $s);
                $out = constant!(*steepest).if_below(slope.abs(), forbidden, $cost);
            }};
        }
        match elevation.walk {
            Walk::Tobler | Walk::ToblerFactor => {
                // With E = exp(3.5 |s|) and K = exp(3.5 * 0.05), the exponential is E K uphill. Downhill
                // it is E / K, or on the gentlest slopes K / E.
                const K: f64 = TOBLER_LEVEL;
                let (with_k, over_k) = match elevation.walk {
                    Walk::Tobler => (constant!(0.6 * K), constant!(0.6 / K)),
                    _ => (constant!(1.0), constant!(1.0 / (K * K))),
                };
                let steepness = slope.abs().min(constant!(TOBLER_STEEPEST));
                let (rising, falling) = exp2_both_ways(steepness.times(constant!(3.5 * LOG2_E)));
                let uphill = rising.times(length.times(with_k));
                let steep = rising.times(length.times(over_k));
                let downhill =
                    steepness.if_below(constant!(0.05), falling.times(length.times(with_k)), steep);
                each_way!(|weight, _, slope| weight.times(slope.if_below(zero, downhill, uphill)))
            }
            Walk::Naismith {
                level,
                up,
                down,
                steep_down,
                steep_slope,
            } => each_way!(|weight, rise, slope| {
                let descent = slope.if_below(
                    constant!(steep_slope),
                    constant!(steep_down),
                    constant!(down),
                );
                let climb = rise.times(rise.if_below(zero, descent, constant!(up)));
                length
                    .times(constant!(level))
                    .plus(climb)
                    .max(zero)
                    .plus(weight.times(length))
            }),
            Walk::Surface => {
                let ground = length.times(length).plus(rise.times(rise)).sqrt();
                each_way!(|weight, _, _| weight.times(ground))
            }
            Walk::Table(_) => each_way!(|weight, _, slope| {
                let (first, last) = (
                    constant!(pieces[0][0]),
                    constant!(pieces[pieces.len() - 1][0]),
                );
                let cost = weight
                    .times(length)
                    .times(self.0.factor(slope.max(first).min(last)));
                slope.if_below(first, forbidden, last.if_below(slope, forbidden, cost))
            }),
        }
    }
}

/// Two to a power from 0 to 1,000, within 2e-15; and, if the power is below a half, its reciprocal.
/// The system's function differs between platforms.
#[inline(always)]
fn exp2_both_ways<R: Real>(power: R) -> (R, R) {
    // From 2^52 up floats are integers, so adding this rounds the power, and leaves the bits of
    // its biased exponent at the bottom.
    let shift = power.constant((1u64 << 52) as f64 + 1023.0);
    let shifted = power.plus(shift);
    let x = power.minus(shifted.minus(shift));
    // The Taylor series of the hyperbolic cosine and sine of x ln 2, whose sum is 2^x. The first
    // term that is left out is below 2e-16.
    const TERMS: [f64; 13] = {
        let (mut terms, mut degree) = ([1.0; 13], 1);
        while degree < terms.len() {
            terms[degree] = terms[degree - 1] * LN_2 / degree as f64;
            degree += 1;
        }
        terms
    };
    macro_rules! pair {
        ($square:expr, $degree:literal) => {
            x.constant(TERMS[$degree])
                .plus($square.times(x.constant(TERMS[$degree + 2])))
        };
    }
    let square = x.times(x);
    let fourth = square.times(square);
    let even = pair!(square, 8).plus(fourth.times(x.constant(TERMS[12])));
    let even = pair!(square, 0).plus(fourth.times(pair!(square, 4).plus(fourth.times(even))));
    let odd = x.times(
        pair!(square, 1).plus(fourth.times(pair!(square, 5).plus(fourth.times(pair!(square, 9))))),
    );
    (
        even.plus(odd).times(shifted.low_bits_as_exponent()),
        even.minus(odd),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn our_exponential_is_within_a_few_roundings() {
        for step in 0..=100_000 {
            let power = f64::from(step) * 0.009_97;
            let error = super::exp2_both_ways(power).0 / power.exp2() - 1.0;
            assert!(error.abs() < 2e-15, "2^{power} is off by {error}");
        }
    }
}
