//! Binary numbers, as NumPy and TIFF store them.

use crate::error::Result;
use crate::text::number::Number;
use half::f16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// The type of one stored value.
#[derive(Clone, Copy)]
pub struct Sample {
    kind: Kind,
    size: usize,
}

impl Sample {
    /// `None` if there is no such type of `size` bytes.
    pub fn new(kind: Kind, size: usize) -> Option<Self> {
        let known = matches!(size, 2 | 4 | 8) || (size == 1 && kind != Kind::Float);
        known.then_some(Self { kind, size })
    }

    pub fn size(self) -> usize {
        self.size
    }

    pub fn is_float(self) -> bool {
        self.kind == Kind::Float
    }

    /// What this type makes of `number`: a typed 0.1 must match the 0.1 of an `f32` file.
    pub fn round(self, number: Number) -> Number {
        match (self.kind, self.size) {
            (Kind::Float, 2) => f16::from_f64(number.to_f64()).to_f64().into(),
            (Kind::Float, 4) => f64::from(number.to_f64() as f32).into(),
            (Kind::Float, _) => number.to_f64().into(),
            _ => number,
        }
    }

    /// Whether GDAL takes `number` to be in the type's range.
    pub fn holds(self, number: Number) -> bool {
        let values = 256_f64.powi(self.size as i32);
        let number = number.to_f64();
        match self.kind {
            Kind::Float => true,
            Kind::Unsigned => (0.0..=values - 1.0).contains(&number),
            Kind::Signed => (-values / 2.0..=values / 2.0 - 1.0).contains(&number),
        }
    }

    /// The bytes of the nearest value to `number`, in this machine's order.
    pub fn encode(self, number: Number) -> Vec<u8> {
        macro_rules! integer {
            ($int:ty) => {
                match number {
                    Number::Whole(whole) => <$int>::try_from(whole).unwrap_or(<$int>::MAX),
                    Number::Real(real) => real.round() as $int,
                }
                .to_ne_bytes()
                .into()
            };
        }
        match (self.kind, self.size) {
            (Kind::Unsigned, 1) => integer!(u8),
            (Kind::Unsigned, 2) => integer!(u16),
            (Kind::Unsigned, 4) => integer!(u32),
            (Kind::Unsigned, _) => integer!(u64),
            (Kind::Signed, 1) => integer!(i8),
            (Kind::Signed, 2) => integer!(i16),
            (Kind::Signed, 4) => integer!(i32),
            (Kind::Signed, _) => integer!(i64),
            (Kind::Float, 2) => f16::from_f64(number.to_f64()).to_ne_bytes().into(),
            (Kind::Float, 4) => (number.to_f64() as f32).to_ne_bytes().into(),
            (Kind::Float, _) => number.to_f64().to_ne_bytes().into(),
        }
    }

    /// Visits each value of `bytes`, which are in this machine's byte order.
    #[inline]
    pub fn each(self, bytes: &[u8], mut visit: impl FnMut(Number) -> Result<()>) -> Result<()> {
        macro_rules! each {
            ($stored:ty, $wide:ty, $number:expr) => {
                bytes.as_chunks().0.iter().try_for_each(|&value| {
                    visit($number(<$wide>::from(<$stored>::from_ne_bytes(value))))
                })
            };
        }
        match (self.kind, self.size) {
            (Kind::Unsigned, 1) => each!(u8, u64, Number::Whole),
            (Kind::Unsigned, 2) => each!(u16, u64, Number::Whole),
            (Kind::Unsigned, 4) => each!(u32, u64, Number::Whole),
            (Kind::Unsigned, _) => each!(u64, u64, Number::Whole),
            (Kind::Signed, 1) => each!(i8, i64, Number::from),
            (Kind::Signed, 2) => each!(i16, i64, Number::from),
            (Kind::Signed, 4) => each!(i32, i64, Number::from),
            (Kind::Signed, _) => each!(i64, i64, Number::from),
            (Kind::Float, 2) => each!(f16, f64, Number::from),
            (Kind::Float, 4) => each!(f32, f64, Number::from),
            (Kind::Float, _) => each!(f64, f64, Number::from),
        }
    }
}
