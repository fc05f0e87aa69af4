//! A number as a file gives it.

use ignatius::Cost;
use std::fmt;

/// A value from a file. Whole numbers stay exact in 64 bits, which `f64` alone would not allow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(u64),
    /// Anything else: a fraction, a negative or a huge number, infinity or NaN.
    Real(f64),
}

/// `f64` holds every integer up to here.
const EXACT_IN_F64: u64 = 1 << 53;

impl Number {
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        match text.parse::<u64>() {
            Ok(whole) => Some(Self::Whole(whole)),
            Err(_) => text
                .parse()
                .ok()
                .or_else(|| not_finite(text))
                .map(Self::from),
        }
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }

    /// The number as a weight. Negative, infinite and NaN values are walls.
    #[inline]
    pub fn weight(self) -> Option<Self> {
        match self {
            Self::Real(real) if !(0.0..f64::INFINITY).contains(&real) => None,
            _ => Some(self),
        }
    }
}

/// NaN and infinity as C runtimes other than glibc print them: `-1.#IND`, `1.#INF00`, `-nan(ind)`.
#[cold]
fn not_finite(text: &str) -> Option<f64> {
    if !text.contains(['n', 'N']) {
        return None;
    }
    let text = text
        .strip_prefix(['+', '-'])
        .unwrap_or(text)
        .to_ascii_lowercase();
    let word = text.strip_prefix("1.#").or(text.strip_prefix("1,#"));
    match word.map(|word| word.trim_end_matches(['0', 'e', '+'])) {
        Some("inf") => Some(f64::INFINITY),
        Some("ind" | "qnan" | "snan") => Some(f64::NAN),
        _ if matches!(&*text, "nanq" | "nans" | "qnan" | "snan") => Some(f64::NAN),
        _ => (text.starts_with("nan(") && text.ends_with(')')).then_some(f64::NAN),
    }
}

impl From<f64> for Number {
    #[inline]
    fn from(real: f64) -> Self {
        let whole = real as i64;
        if whole as f64 == real && (0..=EXACT_IN_F64 as i64).contains(&whole) {
            Self::Whole(whole as u64)
        } else {
            Self::Real(real)
        }
    }
}

impl From<i64> for Number {
    #[inline]
    fn from(value: i64) -> Self {
        u64::try_from(value).map_or(Self::Real(value as f64), Self::Whole)
    }
}

impl From<Number> for Cost {
    fn from(number: Number) -> Self {
        match number {
            Number::Whole(whole) => whole.into(),
            // A negative whole number must not turn exact totals into floats.
            Number::Real(real) if (real as i64) as f64 == real && real < 0.0 => {
                (real as i64).into()
            }
            Number::Real(real) => real.into(),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(whole) => whole.fmt(f),
            Self::Real(real) => write!(f, "{real:?}"),
        }
    }
}
