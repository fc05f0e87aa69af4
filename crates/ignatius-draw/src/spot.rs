//! Where the line of a route at any angle passes each of the cells that it crosses.

use ignatius::Cell;

/// The point of a line that stands for one cell: its corner there, or else the nearest to the centre.
#[derive(Clone, Copy)]
pub struct Spot {
    /// The rows and columns from the cell's centre.
    pub offset: [f32; 2],
    pub is_corner: bool,
}

/// A spot for each of the `cells` of a route with these `corners`. No cell has two corners in a row.
pub fn spots(cells: &[Cell], corners: &[[f64; 2]]) -> Vec<Spot> {
    let mut passed = 0_usize;
    let spot = |cell: &Cell| {
        let centre = [cell.row as f64, cell.col as f64];
        let (from, to) = (corners[passed.saturating_sub(1)], corners[passed]);
        let is_corner = to.map(f64::round) == centre;
        let way = [0, 1].map(|axis| to[axis] - from[axis]);
        let along = |by: [f64; 2]| by[0] * way[0] + by[1] * way[1];
        let share = match is_corner {
            true => 1.0,
            false => along([0, 1].map(|axis| centre[axis] - from[axis])) / along(way),
        };
        passed += usize::from(is_corner);
        let point = [0, 1].map(|axis| from[axis] + way[axis] * share.clamp(0.0, 1.0));
        Spot {
            offset: [0, 1].map(|axis| (point[axis] - centre[axis]) as f32),
            is_corner,
        }
    };
    cells.iter().map(spot).collect()
}
