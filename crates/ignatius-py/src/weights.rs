//! The one copy of an array's weights, into the smallest type that holds them.
//!
//! NumPy's default types take eight bytes a cell, where most grids need one. Writing less is
//! quicker than a plain copy, and every later pass gains too. Each type is simply tried in turn: an
//! array that does not fit nearly always shows it in the first block.

use crate::convert::{Number, collect, raise};
use crate::signals::detach;
use fearless_simd::{Level, dispatch};
use ignatius::{Error, Grid, Weight};
use numpy::{Element, PyArrayDyn, PyUntypedArray, prelude::*};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

/// The cells converted between two checks that they fit.
const BLOCK: usize = 1024;
/// A smaller copy ends sooner than another thread would give the GIL back.
const WORTH_DETACHING: usize = 1 << 20;

pub struct Copied {
    pub grid: Grid,
    /// If the weights were narrowed, the value that stands for walls. Open cells weigh less.
    pub ceiling: Option<u64>,
}

/// An unsigned type to narrow to. Its greatest value stands for walls.
trait Narrow: Weight + Default {
    const WALL: u64;
    fn truncate(value: u64) -> Self;
}

macro_rules! narrow_types {
    ($($number:ty),*) => {$(
        impl Narrow for $number {
            const WALL: u64 = Self::MAX as u64;
            #[inline(always)]
            fn truncate(value: u64) -> Self {
                value as Self
            }
        }
    )*};
}
narrow_types!(u8, u16, u32);

/// A type that arrays come in.
trait Given: Weight + Element + Copy + Sync {
    /// The most bytes a cell that it is worth narrowing to.
    const WIDEST_TRIED: usize = size_of::<Self>() / 2;
    /// Converts a block, with `wall` as a wall too. Returns whether every open cell fits.
    fn narrow<N: Narrow>(block: &[Self], wall: Option<Self>, out: &mut [N]) -> bool;
}

macro_rules! integers {
    ($($number:ty as $bits:ty),*) => {$(
        impl Given for $number {
            #[inline(always)]
            fn narrow<N: Narrow>(block: &[Self], wall: Option<Self>, out: &mut [N]) -> bool {
                let (named, wall) = (wall.is_some(), wall.unwrap_or_default());
                let mut bits: $bits = 0;
                for (out, &value) in out.iter_mut().zip(block) {
                    let closed = (value < Self::default()) | (named & (value == wall));
                    let (value, closed) = (value as $bits, <$bits>::from(closed).wrapping_neg());
                    // A value is below a run of ones if it and its successor are within the run.
                    bits |= (value | value.wrapping_add(1)) & !closed;
                    *out = N::truncate((value | closed).into());
                }
                u64::from(bits) <= N::WALL
            }
        }
    )*};
}
integers!(u8 as u8, u16 as u16, u32 as u32, u64 as u64);
integers!(i8 as u8, i16 as u16, i32 as u32, i64 as u64);

macro_rules! floats {
    ($($number:ty as $bits:ty),*) => {$(
        impl Given for $number {
            const WIDEST_TRIED: usize = 1;

            #[inline(always)]
            #[expect(clippy::manual_range_contains, reason = "`contains` branches")]
            fn narrow<N: Narrow>(block: &[Self], wall: Option<Self>, out: &mut [N]) -> bool {
                // Around here floats are one apart, so a sum's low bits are the rounded addend.
                const SHIFT: $number = 1.5 / <$number>::EPSILON;
                let wall = wall.unwrap_or(Self::NAN);
                // Gathering bits vectorises; gathering the results of comparisons does not.
                let mut misfits: $bits = 0;
                for (out, &value) in out.iter_mut().zip(block) {
                    let open = (value >= 0.0) & (value < Self::INFINITY) & (value != wall);
                    let value = if open { value } else { -1.0 };
                    let shifted = value + SHIFT;
                    let fraction = (shifted - SHIFT) - value;
                    let successor = (shifted.to_bits() + 1) ^ SHIFT.to_bits();
                    misfits |= fraction.to_bits() | (successor & !(N::WALL as $bits));
                    *out = N::truncate(shifted.to_bits().into());
                }
                misfits == 0
            }
        }
    )*};
}
floats!(f32 as u32, f64 as u64);

struct Array<'a, W> {
    rows: usize,
    cols: usize,
    values: &'a [W],
    /// One of the values that the user named as walls. It may be too large for the narrow type.
    wall: Option<W>,
}

impl<W: Given> Array<'_, W> {
    fn copy(&self, narrow: bool) -> Result<Copied, Error> {
        if narrow {
            for attempt in [
                Self::narrowed::<u8>,
                Self::narrowed::<u16>,
                Self::narrowed::<u32>,
            ] {
                if let Some(copied) = attempt(self)? {
                    return Ok(copied);
                }
            }
        }
        let mut values = Vec::new();
        values.try_reserve_exact(self.values.len())?;
        values.extend_from_slice(self.values);
        Ok(Copied {
            grid: Grid::new(self.rows, self.cols, values)?,
            ceiling: None,
        })
    }

    fn narrowed<N: Narrow>(&self) -> Result<Option<Copied>, Error> {
        if const { size_of::<N>() > W::WIDEST_TRIED } {
            return Ok(None);
        }
        let (level, mut buffer, mut values) = (Level::new(), [N::default(); BLOCK], Vec::new());
        for block in self.values.chunks(BLOCK) {
            let out = &mut buffer[..block.len()];
            if !dispatch!(level, _simd => W::narrow(block, self.wall, out)) {
                return Ok(None);
            }
            values.try_reserve_exact(self.values.len() - values.len())?;
            values.extend_from_slice(out);
        }
        Ok(Some(Copied {
            grid: Grid::new(self.rows, self.cols, values)?.with_wall(N::WALL),
            ceiling: Some(N::WALL),
        }))
    }
}

/// The rows of all an array's planes, and its columns.
fn sides(shape: &[usize]) -> (usize, usize) {
    let last = shape.len() - 1;
    (shape[..last].iter().product(), shape[last])
}

fn copy_as<'py, W: Given + FromPyObjectOwned<'py>>(
    array: &Bound<'py, PyUntypedArray>,
    walls: &[Bound<'py, PyAny>],
    narrow: bool,
) -> PyResult<Copied> {
    let (py, array) = (array.py(), array.cast::<PyArrayDyn<W>>()?.try_readonly()?);
    let wall = walls.last().map(|wall| wall.extract().map_err(Into::into));
    let (rows, cols) = sides(array.shape());
    let array = Array {
        rows,
        cols,
        values: array.as_slice()?,
        wall: wall.transpose()?,
    };
    let copied = if array.values.len() < WORTH_DETACHING {
        array.copy(narrow)
    } else {
        detach(py, || array.copy(narrow))?
    };
    let Copied { mut grid, ceiling } = copied.map_err(raise)?;
    // Narrowing has dealt with the last.
    for wall in walls.iter().rev().skip(ceiling.is_some().into()) {
        grid = grid.with_wall(wall.extract::<Number>()?.0);
    }
    Ok(Copied { grid, ceiling })
}

/// A NumPy boolean may be any byte, which a Rust one may not, so they are read as bytes.
fn copy_booleans(array: &Bound<PyUntypedArray>) -> PyResult<Copied> {
    let bytes = array.call_method1("view", (numpy::dtype::<u8>(array.py()),))?;
    let bytes = bytes.cast::<PyArrayDyn<u8>>()?.try_readonly()?;
    let open = collect(bytes.as_slice()?.iter().map(|&byte| byte != 0));
    let (rows, cols) = sides(bytes.shape());
    let grid = open.and_then(|open| Grid::new(rows, cols, open));
    Ok(Copied {
        grid: grid.map_err(raise)?,
        ceiling: None,
    })
}

/// Copies a C-ordered array of a native type to a flat grid, with any planes one below the other.
/// `walls` are values of that type, in rising order.
pub fn copy<'py>(
    array: &Bound<'py, PyUntypedArray>,
    walls: &[Bound<'py, PyAny>],
    narrow: bool,
) -> PyResult<Copied> {
    if !array.is_c_contiguous() || !(2..=3).contains(&array.ndim()) {
        return Err(PyValueError::new_err(
            "the weights are not a 2-D or 3-D array in C order",
        ));
    }
    let dtype = array.dtype();
    let copy = match (dtype.kind(), dtype.itemsize()) {
        (b'b', 1) => return copy_booleans(array),
        (b'u', 1) => copy_as::<u8>,
        (b'u', 2) => copy_as::<u16>,
        (b'u', 4) => copy_as::<u32>,
        (b'u', 8) => copy_as::<u64>,
        (b'i', 1) => copy_as::<i8>,
        (b'i', 2) => copy_as::<i16>,
        (b'i', 4) => copy_as::<i32>,
        (b'i', 8) => copy_as::<i64>,
        (b'f', 4) => copy_as::<f32>,
        (b'f', 8) => copy_as::<f64>,
        _ => return Err(PyTypeError::new_err(format!("no weights are {dtype}"))),
    };
    copy(array, walls, narrow)
}
