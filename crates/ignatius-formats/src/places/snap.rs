//! Finds the open cell of a map that is nearest to a site. Among floors it is on the site's own floor.

use crate::Map;
use crate::places::site::Entry;
use ignatius::{Cell, Error, Snapper};

/// The cell, if there is one within `reach`, and how far it is.
pub fn nearest_open(map: &Map, entry: &Entry, reach: f64) -> Result<Option<(Cell, f64)>, Error> {
    let within_plane = |is_open: &mut dyn FnMut(Cell) -> bool, cells: &[Cell], reach| {
        let (rows, cols, rules, lengths) = (
            map.rows(),
            map.cols(),
            map.grid.rules(),
            map.ground.lengths.as_ref(),
        );
        Snapper {
            rows,
            cols,
            rules,
            lengths,
            is_open,
        }
        .nearest_open(&entry.points, cells, reach)
    };
    let Some(stack) = map.grid.stack() else {
        return within_plane(&mut |cell| map.is_open(cell), &entry.cells, reach);
    };
    let (planes, [depth, ..]) = (stack.shape().0, map.cell_sizes());
    let mut best: Option<(Cell, f64)> = None;
    for part in entry
        .cells
        .chunk_by(|&a, &b| stack.place(a).0 == stack.place(b).0)
    {
        let own = stack.place(part[0]).0;
        let flat = Vec::from_iter(
            part.iter()
                .map(|&cell| Cell::new(stack.place(cell).1, cell.col)),
        );
        let mut nearby =
            Vec::from_iter((0..planes).filter(|&plane| plane == own || map.is_volume()));
        nearby.sort_by_key(|plane| plane.abs_diff(own));
        for plane in nearby {
            let (rise, reach) = (
                plane.abs_diff(own) as f64 * depth,
                best.map_or(reach, |best| best.1),
            );
            if rise > reach {
                break;
            }
            let placed = |cell: Cell| stack.cell(plane, cell.row, cell.col).ok();
            let is_open = &mut |cell| placed(cell).is_some_and(|cell| map.is_open(cell));
            let found = within_plane(is_open, &flat, (reach * reach - rise * rise).sqrt())?;
            let found = found.and_then(|(cell, run)| Some((placed(cell)?, run.hypot(rise))));
            best = found
                .filter(|found| best.is_none_or(|best| found.1 < best.1))
                .or(best);
        }
    }
    Ok(best)
}
