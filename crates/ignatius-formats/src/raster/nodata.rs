//! Which values a raster's nodata value stands for, in each type of sample, by GDAL's rules.

use crate::error::{Result, bail};
use crate::raster::sample::Sample;
use crate::text::decimal::plain_number;
use crate::text::line_reader::quoted;
use crate::text::number::Number;
use ignatius_geo::values::{is_nodata_f32, is_nodata_f64};

#[derive(Clone, Copy, Debug)]
pub enum Nodata {
    Whole(u64),
    Single(f32),
    Double(f64),
}

impl Nodata {
    /// `None` if no finite value would match.
    pub fn new(value: Number, sample: Sample) -> Option<Self> {
        let real = sample.round(value).to_f64();
        match Some(value).filter(|&value| real.is_finite() && sample.holds(value))? {
            _ if sample.is_float() && sample.size() <= 4 => Some(Self::Single(real as f32)),
            _ if sample.is_float() => Some(Self::Double(real)),
            Number::Whole(whole) => Some(Self::Whole(whole)),
            Number::Real(real) if real < 0.0 => Some(Self::Double(real.trunc())),
            Number::Real(real) => Some(Self::Whole(real as u64)),
        }
    }

    pub fn is_negative(self) -> bool {
        match self {
            Self::Whole(_) => false,
            Self::Single(nodata) => nodata < 0.0,
            Self::Double(nodata) => nodata < 0.0,
        }
    }

    #[inline]
    pub fn matches(self, number: Number) -> bool {
        match self {
            Self::Whole(nodata) => number == Number::Whole(nodata),
            Self::Single(nodata) => {
                is_nodata_f32((number.to_f64() as f32).clamp(f32::MIN, f32::MAX), nodata)
            }
            Self::Double(nodata) => is_nodata_f64(number.to_f64(), nodata),
        }
    }
}

/// A number of a GIS file. GRASS, R and Python write words for a missing one.
#[inline]
pub fn gis_number(word: &str) -> Option<Number> {
    let is_missing = || matches!(word, "*" | "NA" | "null" | "NULL" | "None");
    plain_number(word).or_else(|| is_missing().then_some(Number::Real(f64::NAN)))
}

/// The value in a nodata tag, which may be empty.
pub fn parse(text: &str) -> Result<Option<Number>> {
    let text = text.trim_matches(|symbol: char| symbol.is_whitespace() || symbol == '\0');
    match gis_number(text) {
        None if !text.is_empty() => bail!(
            "its nodata value {} is not a number; set it with gdal_translate -a_nodata",
            quoted(text)
        ),
        value => Ok(value),
    }
}
