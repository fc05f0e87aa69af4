//! Finds the open cell that is nearest to a site on a wall, or just off the grid.

use super::Position;
use crate::model::{Cell, Lattice, Moves, Rules};
use std::collections::HashSet;

/// The distance between two lines of hexagons whose centres are one apart.
const LINE_SPACING: f64 = 0.866_025_403_784_438_6;

/// A grid, as far as snapping needs it. Its cells need not be in memory.
pub struct Snapper<'a> {
    pub rows: usize,
    pub cols: usize,
    pub rules: Rules,
    /// The height and the width of a row's cells, where they are not the rules'.
    pub cell_size: &'a dyn Fn(usize) -> Option<(f64, f64)>,
    pub is_open: &'a mut dyn FnMut(Cell) -> bool,
}

impl Snapper<'_> {
    /// The open cell whose centre is nearest, within `reach`, and how far that is. Distances are
    /// from the `points`, or if there are none from the centres of the `cells`.
    pub fn nearest_open(
        &mut self,
        points: &[Position],
        cells: &[Cell],
        reach: f64,
    ) -> Option<(Cell, f64)> {
        // A distance that is the reach itself may be rounded up.
        let reach = reach * (1.0 + 1e-9);
        let inside: HashSet<_> = cells.iter().copied().collect();
        let is_on_rim = |cell: &&Cell| {
            let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|side| cell.offset(side));
            points.is_empty() && !sides.iter().all(|side| inside.contains(side))
        };
        let rim = cells
            .iter()
            .filter(is_on_rim)
            .map(|cell| [cell.row as f64 + 0.5, cell.col as f64 + 0.5]);
        points
            .iter()
            .copied()
            .filter(|[row, col]| (row + col).is_finite())
            .chain(rim)
            .fold(None, |best: Option<(Cell, f64)>, position| {
                let found = self.nearest_to(position, best.map_or(reach, |best| best.1));
                found
                    .filter(|found| best.is_none_or(|best| found.1 < best.1))
                    .or(best)
            })
    }

    /// Looks in a box that doubles, so the time follows the distance found and not the `reach`.
    fn nearest_to(&mut self, [row, col]: Position, reach: f64) -> Option<(Cell, f64)> {
        let (rules, rows, cols) = (self.rules, self.rows, self.cols);
        let (height, width) =
            (self.cell_size)((row as usize).min(rows - 1)).unwrap_or(rules.cell_size());
        let lattice = Lattice::of(rules.moves());
        let is_square = lattice == Lattice::SQUARES;
        let from = in_plane(lattice, [row, col]);
        // The rows or columns within some cells of a position, and whether they are all that there are.
        let span = |at: f64, cells: f64, count: usize, wraps: bool| {
            // Where lines are shifted, the nearest image may be more than half way round.
            let round = if is_square { count } else { rows + cols } as f64;
            let (low, high) = match wraps {
                true => (at - round / 2.0, at + round / 2.0),
                false => (0.0, count as f64 - 1.0),
            };
            let cells = cells / if is_square { 1.0 } else { LINE_SPACING };
            let (first, last) = (at - cells - 1.0, at + cells + 1.0);
            (
                first.max(low).floor() as i64..=last.min(high).floor() as i64,
                first <= low && last >= high,
            )
        };
        let mut radius = height.min(width);
        loop {
            radius = radius.min(reach);
            let (down, has_all_rows) = span(row, radius / height, rows, rules.wrap().joins_rows());
            let (across, has_all_cols) = span(col, radius / width, cols, rules.wrap().joins_cols());
            let is_last = radius >= reach || has_all_rows && has_all_cols;
            let boxed = down.flat_map(|y| across.clone().map(move |x| (y, x)));
            let open = boxed.filter_map(|(y, x)| {
                let cell = Cell::new(
                    y.rem_euclid(rows as i64) as usize,
                    x.rem_euclid(cols as i64) as usize,
                );
                (self.is_open)(cell).then(|| {
                    let to = in_plane(lattice, [y as f64 + 0.5, x as f64 + 0.5]);
                    let (down, across) = ((to[0] - from[0]) * height, (to[1] - from[1]) * width);
                    (cell, down.hypot(across))
                })
            });
            match open.min_by(|a, b| a.1.total_cmp(&b.1)) {
                best if is_last => return best.filter(|best| best.1 <= reach),
                Some(best) if best.1 <= radius => return Some(best),
                _ => radius *= 2.0,
            }
        }
    }
}

/// Where a position lies, in cells, once the lines of hexagons are shifted and drawn together.
fn in_plane(lattice: Lattice, [row, col]: Position) -> [f64; 2] {
    let index = |line: f64| line.floor() as i32 as usize;
    let shift = |first: Cell| lattice.centre(first).1 as f64 / 2.0;
    match lattice {
        Lattice::SQUARES => [row, col],
        Lattice(Moves::HexOddQ | Moves::HexEvenQ) => {
            [row + shift(Cell::new(0, index(col))), col * LINE_SPACING]
        }
        _ => [row * LINE_SPACING, col + shift(Cell::new(index(row), 0))],
    }
}

/// The height and the width on WGS 84 of a cell that is `width` degrees wide, from the latitudes of
/// its row and of the next. `None` at a pole.
pub fn cell_metres([latitude, next]: [f64; 2], width: f64) -> Option<(f64, f64)> {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_141_3;
    let (sine, cosine) = latitude.to_radians().sin_cos();
    let squeeze = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
    let normal = RADIUS / squeeze.sqrt();
    let height =
        (next - latitude).abs().to_radians() * normal * (1.0 - ECCENTRICITY_SQUARED) / squeeze;
    Some((height, width.to_radians() * normal * cosine)).filter(|size| size.0 > 0.0 && size.1 > 0.0)
}
