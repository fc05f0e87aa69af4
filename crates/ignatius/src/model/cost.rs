//! The number type of weights, totals and budgets.

use std::cmp::Ordering;
use std::fmt;
use std::num::ParseFloatError;
use std::str::FromStr;

/// A weight, total, start value or budget: an exact integer or an `f64`.
///
/// Totals are exact when the grid's weight type, the step lengths and the start values are
/// integers and the charge is not [`Mean`](crate::Charge::Mean). Any primitive number but `u128` converts
/// into a `Cost`, and compares with one without rounding.
///
/// ```
/// use ignatius::Cost;
///
/// let cost = Cost::from(u64::MAX);
/// assert_eq!(cost.exact(), Some(18_446_744_073_709_551_615));
/// assert!(cost < 18_446_744_073_709_551_616.0);
/// assert_eq!("2.5".parse::<Cost>()?.exact(), None);
/// # Ok::<(), std::num::ParseFloatError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Cost(pub(crate) Number);

#[derive(Clone, Copy)]
pub(crate) enum Number {
    Exact(i128),
    Float(f64),
}

impl Cost {
    /// The integer, or `None` if this is a float, even a whole one.
    pub fn exact(self) -> Option<i128> {
        match self.0 {
            Number::Exact(value) => Some(value),
            Number::Float(_) => None,
        }
    }

    /// The nearest `f64`. Only integers beyond 2^53 are rounded.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self.0 {
            // The 128-bit conversion is a slow library call.
            Number::Exact(value) => {
                i64::try_from(value).map_or_else(|_| value as f64, |v| v as f64)
            }
            Number::Float(value) => value,
        }
    }

    /// The value as a `u64`, if it is a whole number in that range, even one held as a float.
    pub fn to_u64(self) -> Option<u64> {
        self.to_integer()?.try_into().ok()
    }

    /// The value if it is a whole number, however it is held.
    pub(crate) fn to_integer(self) -> Option<i128> {
        match self.0 {
            Number::Exact(value) => Some(value),
            Number::Float(value) => {
                let whole = floor_of(value);
                (whole as f64 == value && value.abs() < 1e38).then_some(whole)
            }
        }
    }

    /// The greatest integer that is no larger, saturating.
    pub(crate) fn floor(self) -> i128 {
        self.exact().unwrap_or_else(|| floor_of(self.to_f64()))
    }
}

/// Inlined, this is also run ahead of time on the unset bytes of a `None`, which valgrind reports.
#[inline(never)]
fn floor_of(value: f64) -> i128 {
    value.floor() as i128
}

macro_rules! from_numbers {
    ($variant:ident as $wide:ty: $($number:ty),*) => {$(
        impl From<$number> for Cost {
            #[inline]
            fn from(value: $number) -> Self {
                Self(Number::$variant(value as $wide))
            }
        }
    )*};
}
from_numbers!(Exact as i128: u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);
from_numbers!(Float as f64: f32, f64);

/// As [`Cost::to_f64`].
impl From<Cost> for f64 {
    #[inline]
    fn from(cost: Cost) -> Self {
        cost.to_f64()
    }
}

impl<T: Into<Cost> + Copy> PartialEq<T> for Cost {
    fn eq(&self, other: &T) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<T: Into<Cost> + Copy> PartialOrd<T> for Cost {
    #[inline]
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        match (self.0, (*other).into().0) {
            (Number::Exact(a), Number::Exact(b)) => Some(a.cmp(&b)),
            (Number::Float(a), Number::Float(b)) => a.partial_cmp(&b),
            (Number::Exact(a), Number::Float(b)) => compare_mixed(a, b),
            (Number::Float(a), Number::Exact(b)) => compare_mixed(b, a).map(Ordering::reverse),
        }
    }
}

/// Rounding keeps order, so only a tie after rounding needs the integer's low bits.
fn compare_mixed(integer: i128, float: f64) -> Option<Ordering> {
    match Cost::from(integer).to_f64().partial_cmp(&float)? {
        Ordering::Equal => Some(integer.cmp(&floor_of(float))),
        unequal => Some(unequal),
    }
}

/// Prints every digit of an integer, and the shortest decimal that reads back as the same float.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Number::Exact(value) => value.fmt(f),
            Number::Float(value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Number::Exact(value) => fmt::Debug::fmt(&value, f),
            Number::Float(value) => fmt::Debug::fmt(&value, f),
        }
    }
}

/// Reads an integer exactly, and anything else as an `f64`.
impl FromStr for Cost {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<i128>() {
            Ok(value) => Ok(value.into()),
            Err(_) => text.parse::<f64>().map(Self::from),
        }
    }
}
