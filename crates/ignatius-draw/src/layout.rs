//! Where cells lie in the plane: as squares, or as hexagons. Neighbours' centres are 1 apart.

use ignatius::{Cell, Grid, Moves};

/// From one line of hexagons to the next.
const PITCH: f64 = 0.866_025_403_784_438_6;
/// From a hexagon's centre to a corner.
const RADIUS: f64 = 2.0 * PITCH / 3.0;

#[derive(Clone, Copy)]
pub struct Layout {
    moves: Moves,
    /// The columns and rows.
    counts: [usize; 2],
}

impl Layout {
    pub fn of(grid: &Grid) -> Self {
        Self {
            moves: grid.rules().moves(),
            counts: [grid.cols(), grid.rows()],
        }
    }

    /// For hexagons, the axis along which they lie in straight lines: 0 across, or 1 down.
    pub fn hex_axis(self) -> Option<usize> {
        match self.moves {
            Moves::HexOddR | Moves::HexEvenR | Moves::HexAxial => Some(0),
            Moves::HexOddQ | Moves::HexEvenQ => Some(1),
            _ => None,
        }
    }

    /// How many halves of a cell a line of hexagons is moved along itself.
    pub fn shift(self, line: isize) -> isize {
        match self.moves {
            Moves::HexOddR | Moves::HexOddQ => line & 1,
            Moves::HexEvenR | Moves::HexEvenQ => !line & 1,
            Moves::HexAxial => line,
            _ => 0,
        }
    }

    /// The most that any line is [shifted](Self::shift).
    pub fn most_shift(self) -> usize {
        let last = self.counts[1 - self.hex_axis().unwrap_or(0)] as isize - 1;
        self.shift(0)
            .max(self.shift(last.min(1)))
            .max(self.shift(last)) as usize
    }

    /// The width and height of the whole grid.
    pub fn size(self) -> [f64; 2] {
        let mut size = self.counts.map(|count| count as f64);
        if let Some(axis) = self.hex_axis() {
            size[axis] += self.most_shift() as f64 / 2.0;
            size[1 - axis] = (size[1 - axis] - 1.0) * PITCH + 2.0 * RADIUS;
        }
        size
    }

    /// The centre of the cell that is a move from `cell`, which may be off the grid.
    pub fn centre(self, cell: Cell, (down, right): (isize, isize)) -> [f64; 2] {
        let place = [cell.col as isize + right, cell.row as isize + down];
        let mut centre = place.map(|index| index as f64 + 0.5);
        if let Some(axis) = self.hex_axis() {
            centre[axis] += self.shift(place[1 - axis]) as f64 / 2.0;
            centre[1 - axis] = place[1 - axis] as f64 * PITCH + RADIUS;
        }
        centre
    }

    /// The cell that covers a point, if any does.
    pub fn cell_at(self, point: [f64; 2]) -> Option<Cell> {
        let mut place = point.map(|at| at.floor() as isize);
        if let Some(axis) = self.hex_axis() {
            // The nearest centre is in one of the two lines on either side.
            let before = ((point[1 - axis] - RADIUS) / PITCH).floor() as isize;
            let [first, second] = [before, before + 1].map(|line| {
                let along = point[axis] - self.shift(line) as f64 / 2.0;
                let gaps = [
                    along - along.floor() - 0.5,
                    point[1 - axis] - RADIUS - line as f64 * PITCH,
                ];
                (
                    gaps[0] * gaps[0] + gaps[1] * gaps[1],
                    along.floor() as isize,
                    line,
                )
            });
            (_, place[axis], place[1 - axis]) = if first.0 <= second.0 { first } else { second };
        }
        let [col, row] = place.map(|index| index as usize);
        (col < self.counts[0] && row < self.counts[1]).then_some(Cell::new(row, col))
    }

    /// The corners of a hexagon, from its centre.
    pub fn corners(self) -> [[f64; 2]; 6] {
        std::array::from_fn(|corner| {
            let (along, across) = (corner as f64 * std::f64::consts::FRAC_PI_3).sin_cos();
            let point = if self.hex_axis() == Some(1) {
                [across, along]
            } else {
                [along, across]
            };
            point.map(|length| length * RADIUS)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ignatius::Rules;

    #[test]
    fn hexagons_touch_the_cells_that_moves_lead_to() {
        use Moves::{HexAxial, HexEvenQ, HexEvenR, HexOddQ, HexOddR};
        for moves in [HexOddR, HexEvenR, HexOddQ, HexEvenQ, HexAxial] {
            let grid = Grid::new(4, 5, vec![1_u8; 20])
                .unwrap()
                .with_rules(Rules::new().with_moves(moves));
            let layout = Layout::of(&grid);
            let cells = || (0..20).map(|index| Cell::new(index / 5, index % 5));
            for cell in cells() {
                let [x, y] = layout.centre(cell, (0, 0));
                for [right, down] in layout.corners() {
                    let inside = [x + right * 0.99, y + down * 0.99];
                    assert_eq!(layout.cell_at(inside), Some(cell));
                    assert!((0..2).all(|axis| (0.0..layout.size()[axis]).contains(&inside[axis])));
                }
                for other in cells() {
                    let [other_x, other_y] = layout.centre(other, (0, 0));
                    let touches = ((x - other_x).hypot(y - other_y) - 1.0).abs() < 1e-9;
                    assert_eq!(touches, grid.move_between(cell, other).is_some());
                }
            }
        }
    }
}
