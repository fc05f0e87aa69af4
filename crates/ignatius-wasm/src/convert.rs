//! Numbers, cells and routes, between JavaScript and the library.

use crate::host::{self, List};
use crate::memory::{collect, copy_in, filled};
use crate::thrown::Result;
use ignatius::{Cell, Cost, Error, Route, Source, Stack};
use wasm_bindgen::prelude::*;

/// From here on, a JavaScript number may be a rounded integer.
const UNSAFE_INTEGER: u64 = 1 << 53;

/// JavaScript has one type of number, so a whole one counts as an integer and keeps totals exact.
fn cost_of_number(number: f64) -> Cost {
    if number.fract() == 0.0 && number.abs() < UNSAFE_INTEGER as f64 {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// From a number, or a bigint of up to 64 bits.
pub fn cost(value: JsValue) -> Cost {
    match value.as_f64() {
        Some(number) => cost_of_number(number),
        None => i128::try_from(value).map_or(f64::NAN.into(), Cost::from),
    }
}

pub fn costs(list: &List) -> Result<Vec<Cost>> {
    collect((0..list.length()).map(|index| cost(list.item(index))))
}

/// From a row and a column in turn.
pub fn cells(pairs: &List) -> Result<Vec<Cell>> {
    let pairs = copy_in::<u32>(pairs)?;
    let pairs = pairs.as_chunks().0.iter();
    collect(pairs.map(|&[row, col]| Cell::new(row as usize, col as usize)))
}

pub fn edits(pairs: &List, weights: &List) -> Result<impl Iterator<Item = (Cell, Cost)> + use<>> {
    Ok(cells(pairs)?.into_iter().zip(costs(weights)?))
}

/// From two cells in turn.
pub fn pairs(ends: &List) -> Result<Vec<(Cell, Cell)>> {
    collect(
        cells(ends)?
            .as_chunks()
            .0
            .iter()
            .map(|&[from, to]| (from, to)),
    )
}

pub fn links(
    ends: &List,
    prices: &List,
) -> Result<impl Iterator<Item = (Cell, Cell, Cost)> + use<>> {
    let links = pairs(ends)?.into_iter().zip(costs(prices)?);
    Ok(links.map(|((from, to), price)| (from, to, price)))
}

pub fn cells_out(cells: impl Iterator<Item = Cell>) -> Result<JsValue> {
    let pairs = collect(cells.map(|cell| [cell.row as u32, cell.col as u32]))?;
    Ok(host::cells(pairs.as_flattened())?)
}

pub fn route_out(route: Option<Route>) -> Result<JsValue> {
    let Some(route) = route else {
        return Ok(JsValue::NULL);
    };
    let exact = route.cost().exact().and(route.cost().to_u64());
    Ok(host::route(
        cells_out(route.cells().iter().copied())?,
        &collect(route.times().map(Cost::to_f64))?,
        cells_out(route.waypoints())?,
        route.points().unwrap_or_default().as_flattened(),
        route.length(),
        route.goal_index(),
        exact.filter(|&total| total >= UNSAFE_INTEGER),
    )?)
}

/// Has `fill` write each row, and hands them to `write` in batches, with their first cell's index.
/// `fill` is given a row of the grid, and the walls between the planes of a `stack` are left out.
pub fn rows_out<T: Copy + Default>(
    (stack, rows, cols): (Option<Stack>, usize, usize),
    fill: impl Fn(usize, &mut [T]) -> Result<(), Error>,
    write: impl Fn(usize, &[T]),
) -> Result<()> {
    const CELLS_IN_BATCH: usize = 1 << 13;
    let (planes, plane_rows, _) = stack.map_or((1, rows, cols), Stack::shape);
    let rows = planes * plane_rows;
    let height = (CELLS_IN_BATCH / cols).clamp(1, rows);
    let mut buffer = filled(height * cols, T::default())?;
    for top in (0..rows).step_by(height) {
        let batch = &mut buffer[..height.min(rows - top) * cols];
        for (row, values) in (top..).zip(batch.chunks_exact_mut(cols)) {
            let first = stack.map(|stack| stack.cell(row / plane_rows, row % plane_rows, 0));
            fill(first.transpose()?.map_or(row, |cell| cell.row), values)?;
        }
        write(top * cols, batch);
    }
    Ok(())
}

pub fn sources(pairs: &List, starts: Option<List>) -> Result<Vec<Source>> {
    let cells = cells(pairs)?.into_iter();
    match starts {
        None => collect(cells.map(Source::from)),
        Some(starts) => {
            let sources = cells.zip(costs(&starts)?);
            collect(sources.map(|(cell, start)| Source::new(cell, start)))
        }
    }
}
