//! What a raster's stored numbers stand for: its nodata, its scale and offset, and its classes.

use crate::remark::{Remark, Result, Topic, ensure};
use ignatius::{Cost, Grid, Weight};

/// Whether rasters usually hold this number where they have none, often with no tag to say so.
#[inline]
pub fn is_void(number: f64) -> bool {
    const VOIDS: [f64; 5] = [-9999.0, -32767.0, -32768.0, -99999.0, -999_999.0];
    /// Beyond this a number is the largest of its type of float.
    const HUGE: f64 = 1e30;
    let is_huge = (number.abs() > HUGE) & (number.abs() < f64::INFINITY);
    VOIDS
        .iter()
        .fold(is_huge, |is, &void| is | (number == void))
}

/// A grid with the same [`Rules`](ignatius::Rules), and what `change` makes of each weight or wall.
pub(crate) fn reweighed<W: Weight>(
    grid: &Grid,
    change: impl Fn(Option<Cost>) -> W,
) -> Result<Grid> {
    let (rows, cols, mut weights) = (grid.rows(), grid.cols(), Vec::new());
    (weights.try_reserve_exact(rows * cols)).map_err(ignatius::Error::from)?;
    for row in 0..rows {
        weights.extend((0..cols).map(|col| change(grid.get((row, col)))));
    }
    Ok(Grid::new(rows, cols, weights)?.with_rules(grid.rules()))
}

/// Whether a 32-bit float is the `nodata` value, by GDAL's rule.
///
/// That value is kept as text, which writers round. So a float matches if it differs by less than
/// two 32-bit epsilons of the sum of the two. The sum may overflow, which is how the largest float
/// matches itself printed to six digits.
#[inline]
pub fn is_nodata_f32(value: f32, nodata: f32) -> bool {
    (value == nodata) | ((value - nodata).abs() < f32::EPSILON * (value + nodata).abs() * 2.0)
}

/// The same for a 64-bit float, which gets the same margin.
#[inline]
pub fn is_nodata_f64(value: f64, nodata: f64) -> bool {
    let margin = f64::from(f32::EPSILON) * (value + nodata).abs() * 2.0;
    (value == nodata) | ((value - nodata).abs() < margin)
}

/// A band's scale and offset, which turn what is stored into what is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scaling {
    /// The scale is their quotient. One of 0.01 divides by 100, so that a stored 35 is the very 0.35
    /// that a user would type.
    times: f64,
    over: f64,
    offset: f64,
}

impl Default for Scaling {
    fn default() -> Self {
        Self::NONE
    }
}

impl Scaling {
    /// The stored numbers are the values.
    pub const NONE: Self = Self {
        times: 1.0,
        over: 1.0,
        offset: 0.0,
    };

    /// A value is the stored number times `scale`, plus `offset`.
    pub fn new(scale: f64, offset: f64) -> Result<Self> {
        ensure!(
            scale.is_normal() && offset.is_finite(),
            Invalid,
            "its scale of {scale} and offset of {offset} give no values"
        );
        let divisor = scale.recip().round();
        let (times, over) = if divisor.recip() == scale {
            (1.0, divisor)
        } else {
            (scale, 1.0)
        };
        Ok(Self {
            times,
            over,
            offset,
        })
    }

    /// The value of a `stored` number.
    #[inline]
    pub fn apply(self, stored: f64) -> f64 {
        stored * self.times / self.over + self.offset
    }
}

/// Refuses to take a raster's values for costs if its palette has colours, as land cover does. A
/// palette of greys is only a way to store a picture.
pub fn check_palette(colours: impl IntoIterator<Item = [u16; 3]>) -> Result<()> {
    match colours
        .into_iter()
        .all(|[red, green, blue]| red == green && green == blue)
    {
        true => Ok(()),
        false => Err(Remark::new(
            Topic::Classes,
            "it has a palette, so its values are the codes of classes and not their costs",
        )),
    }
}
