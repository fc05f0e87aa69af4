//! Finds the open cell that is nearest to a site on a wall, or just off the grid.

use crate::Map;
use crate::locator::Position;
use ignatius::{Cell, Wrap};
use std::collections::HashSet;

/// The open cell whose centre is nearest, within `reach`, and how far that is. Distances are from
/// the `points`, or if there are none from the centres of the `cells`.
pub fn nearest_open(
    map: &Map,
    points: &[Position],
    cells: &[Cell],
    reach: f64,
) -> Option<(Cell, f64)> {
    // A distance that is the reach itself may be rounded up.
    let reach = reach * (1.0 + 1e-9);
    let inside: HashSet<_> = cells.iter().map(|cell| (cell.row, cell.col)).collect();
    let is_on_rim = |&&Cell { row, col }: &&Cell| {
        let sides = [
            (row.wrapping_sub(1), col),
            (row + 1, col),
            (row, col.wrapping_sub(1)),
            (row, col + 1),
        ];
        points.is_empty() && !sides.iter().all(|side| inside.contains(side))
    };
    let rim = cells
        .iter()
        .filter(is_on_rim)
        .map(|cell| [cell.row as f64 + 0.5, cell.col as f64 + 0.5]);
    points
        .iter()
        .copied()
        .chain(rim)
        .fold(None, |best: Option<(Cell, f64)>, position| {
            let found = nearest_to(map, position, best.map_or(reach, |best| best.1));
            found
                .filter(|found| best.is_none_or(|best| found.1 < best.1))
                .or(best)
        })
}

/// Looks in a box that doubles, so the time follows the distance found and not the `reach`.
fn nearest_to(map: &Map, [row, col]: Position, reach: f64) -> Option<(Cell, f64)> {
    let (rules, rows, cols) = (map.grid.rules(), map.grid.rows(), map.grid.cols());
    let metres = map
        .is_geodesic
        .then(|| map.cell_metres((row as usize).min(rows - 1)));
    let (height, width) = metres.flatten().unwrap_or(rules.cell_size());
    let wraps = [Wrap::Rows, Wrap::Cols].map(|wrap| [wrap, Wrap::Both].contains(&rules.wrap()));
    // The rows or columns within some cells of a position, and whether they are all that there are.
    let span = |at: f64, cells: f64, count: usize, wraps: bool| {
        let (low, high) = match wraps {
            true => (at - count as f64 / 2.0, at + count as f64 / 2.0),
            false => (0.0, count as f64 - 1.0),
        };
        let (first, last) = (at - cells - 1.0, at + cells + 1.0);
        (
            first.max(low).floor() as i64..=last.min(high).floor() as i64,
            first <= low && last >= high,
        )
    };
    let mut radius = height.min(width);
    loop {
        radius = radius.min(reach);
        let (down, has_all_rows) = span(row, radius / height, rows, wraps[0]);
        let (across, has_all_cols) = span(col, radius / width, cols, wraps[1]);
        let is_last = radius >= reach || has_all_rows && has_all_cols;
        let boxed = down.flat_map(|y| across.clone().map(move |x| (y, x)));
        let open = boxed.filter_map(|(y, x)| {
            let cell = Cell::new(
                y.rem_euclid(rows as i64) as usize,
                x.rem_euclid(cols as i64) as usize,
            );
            map.grid.get(cell)?;
            Some((
                cell,
                ((y as f64 + 0.5 - row) * height).hypot((x as f64 + 0.5 - col) * width),
            ))
        });
        match open.min_by(|a, b| a.1.total_cmp(&b.1)) {
            best if is_last => return best.filter(|best| best.1 <= reach),
            Some(best) if best.1 <= radius => return Some(best),
            _ => radius *= 2.0,
        }
    }
}
