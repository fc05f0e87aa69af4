//! Making a grid from the caller's weights.

use crate::buffers::{collect, items};
use crate::cells::Shape;
use crate::grid::Grid;
use crate::rules::Rules;
use crate::status::{Failure, Result, Status, create};
use ignatius::Weight;
use std::mem::MaybeUninit;

/// # Safety
/// As [`items`].
unsafe fn new_grid<W: Weight>(
    shape: Shape,
    weights: *const W,
    count: usize,
    rules: Option<&Rules>,
) -> Result<Grid> {
    let Shape { rows, cols, planes } = shape;
    if rows.min(cols).min(planes) < 1 {
        let message = format!(
            "a grid needs at least one row, column and plane, and this has {rows} x {cols} x {planes}"
        );
        return Err(Failure::new(Status::Invalid, message));
    }
    let weights = collect(unsafe { items("weights", weights, count) }?.iter().copied())?;
    let all_rows = (planes as usize).saturating_mul(rows as usize);
    let mut grid = ignatius::Grid::new(all_rows, cols as usize, weights)?;
    if planes > 1 {
        grid = grid.with_planes(planes as usize)?;
    }
    rules
        .unwrap_or(&Rules::default())
        .apply(grid)
        .map(Grid::new)
}

/// Makes a grid from a copy of `weights`, which has one for each cell. A weight of zero is free.
/// `rules` may be NULL, for the defaults: four moves, or six in a volume.
///
/// The grid keeps this type, so later edits must fit it. If the weights are only 0 and 1, say which is a
/// wall with `ignatius_rules_set_walls`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_new_u8(
    shape: Shape,
    weights: *const u8,
    count: usize,
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || unsafe { new_grid(shape, weights, count, rules) })
}

/// `ignatius_grid_new_u8` for 16-bit weights.
/// `rules` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_new_u16(
    shape: Shape,
    weights: *const u16,
    count: usize,
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || unsafe { new_grid(shape, weights, count, rules) })
}

/// `ignatius_grid_new_u8` for 32-bit weights.
/// `rules` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_new_u32(
    shape: Shape,
    weights: *const u32,
    count: usize,
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || unsafe { new_grid(shape, weights, count, rules) })
}

/// `ignatius_grid_new_u8` for signed weights, of which the negative are walls.
/// `rules` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_new_i32(
    shape: Shape,
    weights: *const i32,
    count: usize,
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || unsafe { new_grid(shape, weights, count, rules) })
}

/// `ignatius_grid_new_u8` for floats, of which the negative, infinite and NaN are walls.
/// `rules` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_new_f32(
    shape: Shape,
    weights: *const f32,
    count: usize,
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || unsafe { new_grid(shape, weights, count, rules) })
}

/// `ignatius_grid_new_u8` for doubles, of which the negative, infinite and NaN are walls.
/// `rules` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_new_f64(
    shape: Shape,
    weights: *const f64,
    count: usize,
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || unsafe { new_grid(shape, weights, count, rules) })
}
