//! A field's nearest sources and directions as the whole numbers that rasters hold.

use crate::Map;
use crate::write::cost_rows::{CELLS_A_LOOKUP, NO_SOURCE};
use ignatius::{Error, Field};
use ignatius_geo::DirectionCodes;

/// The code of a cell that was not reached.
pub const UNREACHED: i32 = -1;

/// The direction of each step towards the nearest source, in one row.
pub fn copy_directions(map: &Map, field: &Field, row: usize, out: &mut [i32]) -> Result<(), Error> {
    let (mut steps, mut sources) = (vec![[0; 2]; out.len()], vec![0; out.len()]);
    field.copy_steps_row(row, &mut steps)?;
    // A cell with no step is a source or is not reached, and only there does its source matter.
    let stepless = || (0..).zip(&steps).filter(|(_, step)| **step == [0; 2]);
    if stepless().count() > out.len() / CELLS_A_LOOKUP {
        field.copy_nearest_row(row, &mut sources)?;
    } else {
        for (col, _) in stepless().filter(|&(col, _)| field.cost((row, col)).is_none()) {
            sources[col] = NO_SOURCE;
        }
    }
    directions(&of(map)?, &steps, &sources, out);
    Ok(())
}

pub fn of(map: &Map) -> Result<DirectionCodes, Error> {
    let affine = map.geo.as_ref().map(|geo| &geo.affine);
    Ok(DirectionCodes::new(map.grid.offsets()?, affine))
}

pub fn directions(codes: &DirectionCodes, steps: &[[i32; 2]], sources: &[u32], out: &mut [i32]) {
    for ((code, &step), &source) in out.iter_mut().zip(steps).zip(sources) {
        *code = match step {
            [0, 0] if source == NO_SOURCE => UNREACHED,
            _ => codes.of(step).into(),
        };
    }
}

/// The label of each cell's nearest source, in one row.
pub fn copy_nearest<T: From<i32>>(
    field: &Field,
    label_of: impl Fn(usize) -> T,
    row: usize,
    out: &mut [T],
) -> Result<(), Error> {
    let mut sources = vec![0; out.len()];
    field.copy_nearest_row(row, &mut sources)?;
    label(&sources, label_of, out);
    Ok(())
}

pub fn label<T: From<i32>>(sources: &[u32], label_of: impl Fn(usize) -> T, out: &mut [T]) {
    for (slot, &source) in out.iter_mut().zip(sources) {
        *slot = if source == NO_SOURCE {
            UNREACHED.into()
        } else {
            label_of(source as usize)
        };
    }
}
