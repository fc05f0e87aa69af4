//! A field's nearest sources and directions as the whole numbers that rasters hold.

use ignatius::{Cell, Error, Field, Grid};

/// The code of a cell that was not reached.
pub const UNREACHED: i32 = -1;
const SOURCE: i32 = 0;
/// A step that is no move of the compass.
const LINK: i32 = 17;

/// By rows down and columns right, from -2. The inner ring is that of ArcGIS's back-link rasters,
/// and the knight's moves go on clockwise in the same way.
const DIRECTIONS: [[i32; 5]; 5] = [
    [LINK, 14, LINK, 15, LINK],
    [13, 6, 7, 8, 16],
    [LINK, 5, SOURCE, 1, LINK],
    [12, 4, 3, 2, 9],
    [LINK, 11, LINK, 10, LINK],
];

fn direction((down, right): (isize, isize)) -> i32 {
    let row = DIRECTIONS.get((down + 2) as usize);
    row.and_then(|row| row.get((right + 2) as usize))
        .map_or(LINK, |&code| code)
}

/// The direction of each step towards the nearest source, in one row.
pub fn copy_directions(
    grid: &Grid,
    field: &Field,
    row: usize,
    out: &mut [i32],
) -> Result<(), Error> {
    for (col, code) in out.iter_mut().enumerate() {
        let cell = Cell::new(row, col);
        *code = match field.next_step(cell)? {
            Some(next) => grid.move_between(cell, next).map_or(LINK, direction),
            None => field.cost(cell).map_or(UNREACHED, |_| SOURCE),
        };
    }
    Ok(())
}

/// The label of each cell's nearest source, in one row.
pub fn copy_nearest<T: From<i32>>(
    field: &Field,
    label: impl Fn(usize) -> T,
    row: usize,
    out: &mut [T],
) -> Result<(), Error> {
    for (col, slot) in out.iter_mut().enumerate() {
        *slot = field
            .nearest_source((row, col))?
            .map_or(UNREACHED.into(), &label);
    }
    Ok(())
}
