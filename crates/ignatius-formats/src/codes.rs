//! A field's nearest sources and directions as the whole numbers that rasters hold.

use ignatius::{Error, Field, Grid};

/// The code of a cell that was not reached.
pub const UNREACHED: i32 = -1;
/// The library's nearest source for such a cell.
const NO_SOURCE: u32 = u32::MAX;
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

/// The direction of each step towards the nearest source, in one row.
pub fn copy_directions(
    grid: &Grid,
    field: &Field,
    row: usize,
    out: &mut [i32],
) -> Result<(), Error> {
    // A link that happens to be as long as a move which the grid lacks is still a link.
    let mut codes = [[LINK; 5]; 5];
    for (down, right) in grid
        .offsets()?
        .into_iter()
        .filter(|&(down, right)| down.abs().max(right.abs()) <= 2)
    {
        let [row, col] = [down, right].map(|offset| (offset + 2) as usize);
        codes[row][col] = DIRECTIONS[row][col];
    }
    let (mut steps, mut sources) = (vec![[0; 2]; out.len()], vec![0; out.len()]);
    field.copy_steps_row(row, &mut steps)?;
    field.copy_nearest_row(row, &mut sources)?;
    for ((code, step), source) in out.iter_mut().zip(steps).zip(sources) {
        *code = match step.map(|offset| (offset + 2) as usize) {
            [2, 2] if source == NO_SOURCE => UNREACHED,
            [2, 2] => SOURCE,
            [row @ 0..5, col @ 0..5] => codes[row][col],
            _ => LINK,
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
    let mut sources = vec![0; out.len()];
    field.copy_nearest_row(row, &mut sources)?;
    for (slot, source) in out.iter_mut().zip(sources) {
        *slot = if source == NO_SOURCE {
            UNREACHED.into()
        } else {
            label(source as usize)
        };
    }
    Ok(())
}
