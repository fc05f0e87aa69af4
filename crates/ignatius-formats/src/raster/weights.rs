//! Collects a grid's weights in the narrowest type that holds them exactly.
//!
//! Narrow weights are smaller and faster to search, and a file's own type says little: land cover
//! comes as `f32` and mazes as `int64`. So every reader starts with bytes, and the store widens
//! when a value does not fit. A wall is an integer type's largest value, or among floats
//! anything that is no weight. Heights are kept alike, and are floats if any is negative.

use crate::ErrorKind;
use crate::error::{Result, bail, ensure};
use crate::in_order::in_order;
use crate::raster::sample::Sample;
use crate::raster::shape::{check_shape, transpose};
use crate::raster::value_costs::Legend;
use crate::text::number::Number;
use bytemuck::Pod;
use ignatius::{Grid, Walk};
use ignatius_geo::Heights;
use ignatius_geo::units::Speed;
use ignatius_geo::values::is_nodata_f32;
use std::mem::discriminant;
use std::ops::Range;

/// A type to keep weights in. `None` is a wall.
trait Store: Copy {
    fn pack(weight: Option<Number>) -> Option<Self>;
    fn unpack(self) -> Option<Number>;
}

macro_rules! store_integers {
    ($($int:ty),*) => {$(
        impl Store for $int {
            #[inline]
            fn pack(weight: Option<Number>) -> Option<Self> {
                match weight {
                    None => Some(Self::MAX),
                    Some(Number::Whole(whole)) => {
                        Self::try_from(whole).ok().filter(|&whole| whole != Self::MAX)
                    }
                    Some(Number::Real(_)) => None,
                }
            }

            fn unpack(self) -> Option<Number> {
                (self != Self::MAX).then_some(Number::Whole(self.into()))
            }
        }
    )*};
}
store_integers!(u8, u16, u32, u64);

impl Store for f32 {
    #[inline]
    fn pack(weight: Option<Number>) -> Option<Self> {
        let Some(weight) = weight else {
            return Some(Self::NAN);
        };
        let wide = weight.to_f64();
        (f64::from(wide as f32) == wide).then_some(wide as f32)
    }

    fn unpack(self) -> Option<Number> {
        f64::from(self).unpack()
    }
}

impl Store for f64 {
    #[inline]
    fn pack(weight: Option<Number>) -> Option<Self> {
        Some(weight.map_or(Self::NAN, Number::to_f64))
    }

    fn unpack(self) -> Option<Number> {
        self.is_finite().then(|| self.into())
    }
}

enum Values {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    U64(Vec<u64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

macro_rules! with_vec {
    ($values:expr, $vec:ident => $body:expr) => {
        match $values {
            Values::U8($vec) => $body,
            Values::U16($vec) => $body,
            Values::U32($vec) => $body,
            Values::U64($vec) => $body,
            Values::F32($vec) => $body,
            Values::F64($vec) => $body,
        }
    };
}

/// Weights in reading order.
pub struct Weights {
    values: Values,
    has_zero: bool,
    from_floats: bool,
}

impl Weights {
    pub fn new() -> Self {
        Self {
            values: Values::U8(Vec::new()),
            has_zero: false,
            from_floats: false,
        }
    }

    /// Makes room for the size that a header states, unless that is empty or past `max_cells`.
    pub fn for_shape(rows: usize, cols: usize, max_cells: u64) -> Result<Self> {
        check_shape(rows, cols, max_cells)?;
        ensure!(
            rows * cols <= Grid::MAX_CELLS,
            ErrorKind::OutOfMemory =>
            "{rows} rows by {cols} columns is past the {} cells that can be held at once",
            Grid::MAX_CELLS
        );
        Ok(Self {
            values: Values::U8(with_room(rows * cols)?),
            ..Self::new()
        })
    }

    /// Says how the file stores its values. Large whole numbers that were floats stay floats: they
    /// take no more room than in the file, and their totals cannot overflow.
    pub fn stored_as(self, sample: Sample) -> Self {
        Self {
            from_floats: sample.is_float(),
            ..self
        }
    }

    pub fn len(&self) -> usize {
        with_vec!(&self.values, vec => vec.len())
    }

    /// The number at an index, or `None` if it is missing.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Number> {
        with_vec!(&self.values, vec => vec[index].unpack())
    }

    pub fn has_zero(&self) -> bool {
        self.has_zero
    }

    /// Whether every cell is a wall or weighs 0.
    pub fn are_all_free(&self) -> bool {
        with_vec!(&self.values, vec => {
            vec.iter().all(|weight| matches!(weight.unpack().and_then(Number::weight), None | Some(Number::Whole(0))))
        })
    }

    /// Adds a weight, or a wall for `None`.
    #[inline(always)]
    pub fn push(&mut self, weight: Option<Number>) -> Result<()> {
        self.has_zero |= matches!(weight, Some(Number::Whole(0)));
        let pushed = with_vec!(&mut self.values, vec => Store::pack(weight).map(|w| vec.push(w)));
        match pushed {
            Some(()) => Ok(()),
            None => self.widen(weight),
        }
    }

    /// No weights, in the type that these have come to need.
    pub fn emptied(&self) -> Self {
        let values = match self.values {
            Values::U8(_) => Values::U8(Vec::new()),
            Values::U16(_) => Values::U16(Vec::new()),
            Values::U32(_) => Values::U32(Vec::new()),
            Values::U64(_) => Values::U64(Vec::new()),
            Values::F32(_) => Values::F32(Vec::new()),
            Values::F64(_) => Values::F64(Vec::new()),
        };
        Self {
            values,
            has_zero: false,
            from_floats: self.from_floats,
        }
    }

    /// Adds stretches of `stretch` cells until there are `cells`. Each is given with its first index
    /// to `fill`, on any thread, and `progress` hears how many cells there then are.
    ///
    /// It stops before the first stretch for which `fill` gives `None`.
    pub fn extend_in_parallel(
        &mut self,
        (cells, stretch): (usize, usize),
        fill: impl Fn(usize, &mut Stretch) -> Option<()> + Sync,
        progress: impl Fn(usize),
    ) -> Result<()> {
        let (first, like) = (self.len(), self.emptied());
        let mut len = first;
        with_vec!(&mut self.values, vec => {
            vec.shrink_to_fit();
            *vec = padded_with_zeros(vec, cells)?;
            let parts = vec[first..].chunks_mut(stretch).enumerate();
            let _stopped = in_order(
                parts.map(|(index, part)| (first + index * stretch, bytemuck::cast_slice_mut(part))),
                |(start, bytes)| {
                    let mut part = Stretch { bytes, piece: like.emptied() };
                    fill(start, &mut part).map(|()| part.piece.has_zero)
                },
                |has_zero| {
                    self.has_zero |= has_zero.ok_or(())?;
                    len = cells.min(len + stretch);
                    progress(len);
                    Ok::<(), ()>(())
                },
            );
            vec.truncate(len);
        });
        Ok(())
    }

    /// Changes the weight at an index.
    pub fn set(&mut self, index: usize, weight: Option<Number>) -> Result<()> {
        self.push(weight)?;
        with_vec!(&mut self.values, vec => _ = vec.swap_remove(index));
        Ok(())
    }

    /// Adds the weight of each `sample` in `bytes`. After an error, `len` is the cell at fault.
    pub fn extend(&mut self, sample: Sample, bytes: &[u8], legend: &Legend) -> Result<()> {
        if sample.size() == 1 {
            return self.extend_bytes(sample, bytes, legend);
        }
        let walls = legend
            .only_walls()
            .filter(|_| sample.is_float() && sample.size() == 4);
        for chunk in bytes.chunks(4096) {
            match (&mut self.values, &walls) {
                // Once `f32` values have needed `f32`, the rest are copied in loops that vectorise.
                (Values::F32(vec), Some((walls, nodata))) => {
                    let start = vec.len();
                    vec.extend(
                        chunk
                            .as_chunks()
                            .0
                            .iter()
                            .map(|&value| f32::from_ne_bytes(value)),
                    );
                    let added = &mut vec[start..];
                    if !nodata.is_nan() {
                        added.iter_mut().for_each(|w| {
                            *w = if is_nodata_f32(*w, *nodata) {
                                f32::NAN
                            } else {
                                *w
                            }
                        });
                    }
                    for &wall in walls {
                        added
                            .iter_mut()
                            .for_each(|w| *w = if *w == wall { f32::NAN } else { *w });
                    }
                    self.has_zero |= added.iter().fold(false, |any, &w| any | (w == 0.0));
                }
                _ => sample.each(chunk, |number| self.push(legend.number(number)?))?,
            }
        }
        Ok(())
    }

    /// Bytes, as land cover comes in, are looked up in the legend once for each value.
    fn extend_bytes(&mut self, sample: Sample, bytes: &[u8], legend: &Legend) -> Result<()> {
        let mut known = [None; 256];
        for &byte in bytes {
            let slot = &mut known[usize::from(byte)];
            match *slot {
                Some(weight) => self.push(weight)?,
                None => sample.each(&[byte], |number| {
                    self.push(*slot.insert(legend.number(number)?))
                })?,
            }
        }
        Ok(())
    }

    #[cold]
    fn widen(&mut self, weight: Option<Number>) -> Result<()> {
        ensure!(
            weight != Some(Number::Whole(u64::MAX)),
            ErrorKind::HugeWeight => "a weight of {} overflows any total",
            u64::MAX
        );
        self.values = with_vec!(&self.values, old => {
            if let Some(new) = convert(old, weight)? {
                Values::U16(new)
            } else if let Some(new) = convert(old, weight)? {
                Values::U32(new)
            } else if !self.from_floats && let Some(new) = convert(old, weight)? {
                Values::U64(new)
            } else if let Some(new) = convert(old, weight)? {
                Values::F32(new)
            } else {
                Values::F64(convert(old, weight)?.expect("f64 takes any weight"))
            }
        });
        Ok(())
    }

    /// Keeps only the columns `keep` of rows that are `cols` wide.
    pub fn crop(&mut self, cols: usize, keep: Range<usize>) {
        let mut columns = (0..cols).cycle();
        with_vec!(&mut self.values, vec => {
            vec.retain(|_| columns.next().is_some_and(|col| keep.contains(&col)));
        });
    }

    /// Puts weights that were read column by column into row order.
    pub fn transpose(&mut self, rows: usize) {
        with_vec!(&mut self.values, vec => transpose(&vec.clone(), vec, rows));
    }

    /// Puts the weights of a stack that were read in Fortran's order, where the plane changes
    /// fastest, into the order of planes and rows.
    pub fn reverse_axes(&mut self, [planes, rows, cols]: [usize; 3]) {
        self.transpose(planes);
        with_vec!(&mut self.values, vec => {
            for plane in vec.chunks_mut(rows * cols) {
                let by_column = plane.to_vec();
                transpose(&by_column, plane, rows);
            }
        });
    }

    /// Each number as a float that `convert` gives. A missing one is given as NaN.
    fn floats<F>(&self, convert: impl Fn(f64) -> F) -> Result<Vec<F>> {
        self.floats_in(0..self.len(), convert)
    }

    /// The same for those at some indices.
    pub fn floats_in<F>(
        &self,
        indices: Range<usize>,
        convert: impl Fn(f64) -> F,
    ) -> Result<Vec<F>> {
        let mut floats = with_room(indices.len())?;
        with_vec!(&self.values, vec => {
            floats.extend(vec[indices].iter().map(|number| convert(number.unpack().map_or(f64::NAN, Number::to_f64))));
        });
        Ok(floats)
    }

    /// The seconds that a metre takes, if these are speeds in a unit.
    pub fn timed(self, speed: Option<Speed>) -> Result<Self> {
        let Some(speed) = speed else {
            return Ok(self);
        };
        Ok(Self {
            values: Values::F64(self.floats(|number| speed.weight(number))?),
            has_zero: false,
            from_floats: true,
        })
    }

    /// Some of these numbers from the middle, as heights.
    pub fn middle_heights(&self, heights: &Heights) -> Vec<f64> {
        const MOST: usize = 1 << 16;
        let first = self.len().saturating_sub(MOST) / 2;
        let stored = (first..self.len().min(first + MOST)).map(|index| self.get(index));
        stored
            .map(|number| heights.of(number.map_or(f64::NAN, Number::to_f64)))
            .collect()
    }

    /// `grid` with these numbers as its heights, and the first of them that marks a void.
    pub fn into_elevation(
        self,
        grid: Grid,
        heights: &Heights,
        walk: Walk,
    ) -> Result<(Grid, Option<f64>)> {
        macro_rules! raise {
            ($stored:expr, $float:ty) => {{
                let mut stored: Vec<$float> = $stored;
                let void = heights.first_void(&stored);
                if void.is_some() || !heights.are_as_stored() {
                    stored
                        .iter_mut()
                        .for_each(|number| *number = heights.of((*number).into()) as $float);
                }
                (grid.with_elevation(stored, walk)?, void)
            }};
        }
        Ok(match self.values {
            Values::F64(stored) => raise!(stored, f64),
            Values::F32(stored) if heights.are_as_stored() => raise!(stored, f32),
            Values::U8(_) | Values::U16(_) if heights.are_as_stored() => {
                raise!(self.floats(|number| number as f32)?, f32)
            }
            _ => raise!(self.floats(|number| number)?, f64),
        })
    }

    pub fn into_grid(self, cols: usize) -> Result<Grid> {
        let rows = self.len() / cols;
        Ok(match self.values {
            Values::U8(vec) => Grid::new(rows, cols, vec)?.with_wall(u8::MAX),
            Values::U16(vec) => Grid::new(rows, cols, vec)?.with_wall(u16::MAX),
            Values::U32(vec) => Grid::new(rows, cols, vec)?.with_wall(u32::MAX),
            Values::U64(vec) => Grid::new(rows, cols, vec)?.with_wall(u64::MAX),
            Values::F32(vec) => Grid::new(rows, cols, vec)?,
            Values::F64(vec) => Grid::new(rows, cols, vec)?,
        })
    }
}

/// The place of some consecutive weights, which one thread fills a rectangle at a time.
pub struct Stretch<'a> {
    bytes: &'a mut [u8],
    /// The latest rectangle's weights.
    piece: Weights,
}

impl Stretch<'_> {
    /// Fills a rectangle with the weights that `push` adds. It starts at the stretch's cell `first`, and
    /// is `width` wide in rows of `cols`. It gives `None` if `push` fails or needs a wider type.
    pub fn fill(
        &mut self,
        first: usize,
        (width, cols): (usize, usize),
        push: impl FnOnce(&mut Weights) -> Result<()>,
    ) -> Option<()> {
        let kind = discriminant(&self.piece.values);
        with_vec!(&mut self.piece.values, vec => vec.clear());
        push(&mut self.piece).ok()?;
        if discriminant(&self.piece.values) != kind {
            return None;
        }
        with_vec!(&self.piece.values, vec => {
            let lines = bytemuck::cast_slice_mut(self.bytes)[first..].chunks_mut(cols);
            for (line, weights) in lines.zip(vec.chunks(width)) {
                line[..width].copy_from_slice(weights);
            }
        });
        Some(())
    }
}

fn with_room<T>(cells: usize) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    ensure!(
        vec.try_reserve_exact(cells).is_ok(),
        ErrorKind::OutOfMemory => "there is not enough memory for {cells} cells"
    );
    Ok(vec)
}

/// `start`, and then zeros up to `cells`. The system supplies those as they are first touched.
fn padded_with_zeros<T: Pod>(start: &[T], cells: usize) -> Result<Vec<T>> {
    let Ok(mut vec) = bytemuck::try_zeroed_vec(cells) else {
        bail!(ErrorKind::OutOfMemory => "there is not enough memory for {cells} cells");
    };
    vec[..start.len()].copy_from_slice(start);
    Ok(vec)
}

/// `old` and then `next` in another type, if it holds them all.
fn convert<A: Store, B: Store>(old: &Vec<A>, next: Option<Number>) -> Result<Option<Vec<B>>> {
    let Some(next) = B::pack(next) else {
        return Ok(None);
    };
    let mut new = with_room(old.capacity().max(old.len() + 1))?;
    new.extend(old.iter().map_while(|weight| B::pack(weight.unpack())));
    let whole = new.len() == old.len();
    new.push(next);
    Ok(whole.then_some(new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_is_the_narrowest_that_loses_nothing() {
        let cases: [(&[&str], usize); 8] = [
            (&["0", "-1", "254", "3.0"], 1),
            (&["1", "nan", "255"], 2),
            (&["65535", "inf", "1"], 4),
            (&["1", "300", "9007199254740993", "-2"], 8),
            (&["1", "-1", "0.5", "16777216"], 4),
            (&["16777217", "0.5"], 8),
            (&["0.5", "16777217", "-1"], 8),
            (&["0.5", "0.1"], 8),
        ];
        for (texts, size) in cases {
            let given: Vec<_> = texts
                .iter()
                .map(|t| Number::parse(t).unwrap().weight())
                .collect();
            let mut weights = Weights::new();
            given
                .iter()
                .for_each(|&weight| weights.push(weight).unwrap());
            with_vec!(weights.values, vec => {
                assert_eq!(size_of_val(&vec[0]), size, "{texts:?}");
                assert_eq!(vec.iter().map(|w| w.unpack()).collect::<Vec<_>>(), given);
            });
        }
    }
}
