//! How far each cell is from the nearest wall, and the grids of round units.

use crate::grid::Grid;
use crate::model::{
    Axis, CELL_UNITS, Cell, Error, Lattice, Moves, Stack, Wrap, count_work, memory,
    squared_distances, tolerance,
};

impl Grid {
    /// The distance from each cell's centre to the nearest wall's, in the unit of the cell size, listed as
    /// the weights were. It is exact, and takes O(cells) time.
    ///
    /// A wall has 0. The grid's edge is no wall, so with none all are infinite. The line follows the
    /// centres of hexagons and goes round edges that join. In a volume it may cross planes, but each floor
    /// has only its own walls.
    ///
    /// ```
    /// let grid = ignatius::Grid::new(2, 3, vec![-1, 1, 1, 1, 1, 1])?;
    /// assert_eq!(grid.clearance()?, [0.0, 1.0, 4.0, 1.0, 2.0, 5.0].map(f64::sqrt));
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Rules`] with [true lengths](Self::with_step_lengths), and for hexagons in axial coordinates
    /// that wrap; [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn clearance(&self) -> Result<Vec<f64>, Error> {
        let (model, rules) = (self.model()?, self.rules());
        let reason = "clearance needs one cell size, which a grid with true lengths does not have";
        Error::refuse(
            self.layers().is_some_and(|layers| layers.lengths.is_some()),
            reason,
        )?;
        let (planes, rows, cols) = self
            .stack
            .map_or((1, self.rows(), self.cols()), Stack::shape);
        let mut squares = memory::zeroed(planes * rows * cols)?;
        for (row, squares) in squares.chunks_exact_mut(cols).enumerate() {
            let row = self.stack.map_or(row, |stack| stack.sheet_row(row));
            self.weights.copy_numbers(row * cols, squares);
            for square in squares {
                *square = if *square < f64::INFINITY {
                    f64::INFINITY
                } else {
                    0.0
                };
            }
            count_work(CELL_UNITS * cols as u64)?;
        }
        let (height, width) = rules.cell_size();
        let depth = self
            .layers()
            .and_then(|layers| layers.depth)
            .unwrap_or(height);
        let are_alike = [height, depth]
            .iter()
            .all(|side| (1e-100..1e100).contains(&(side / width)));
        Error::refuse(
            !are_alike,
            "clearance needs cells whose sides differ by less than a factor of 1e100",
        )?;
        // In units of their side, the squares of square cells are whole numbers. Others are scaled by a
        // power of two, which rounds nothing and keeps them finite.
        let mut unit = if [height, depth] == [width; 2] {
            width
        } else {
            libm::exp2(libm::ilogb(width).into())
        };
        let axis = move |len, step: f64, wraps| Axis {
            len,
            squared_step: (step / unit).powi(2),
            wraps,
        };
        let down = axis(rows, height, rules.wrap().joins_rows());
        let across = axis(cols, width, rules.wrap().joins_cols());
        if model.forward.volume().is_some() {
            squared_distances(&mut squares, &[axis(planes, depth, false), down, across])?;
        } else if model.lattice == Lattice::SQUARES {
            for floor in squares.chunks_exact_mut(rows * cols) {
                squared_distances(floor, &[down, across])?;
            }
        } else {
            let reason = "hexagons in axial coordinates have no clearance if their edges join";
            Error::refuse(
                model.lattice.0 == Moves::HexAxial && rules.wrap() != Wrap::None,
                reason,
            )?;
            unit /= 2.0;
            for floor in squares.chunks_exact_mut(rows * cols) {
                among_hexagons(floor, model.lattice, [down, across])?;
            }
        }
        for square in &mut squares {
            *square = square.sqrt() * unit;
        }
        Ok(squares)
    }

    /// The grid for a round unit: cells whose [clearance](Self::clearance) is less than `radius` are
    /// walls. Later edits of either grid leave the other alone. O(cells).
    ///
    /// # Errors
    /// As [`clearance`](Self::clearance); [`Error::Value`] for a radius that is negative or NaN.
    pub fn for_radius(&self, radius: f64) -> Result<Self, Error> {
        Error::unless_distance("radius", radius)?;
        let least = radius * (1.0 - tolerance::DISTANCE);
        let clearance = self.clearance()?;
        let is_narrow = memory::collect(clearance.iter().map(|&room| room > 0.0 && room < least))?;
        self.clone().with_wall_mask(&is_narrow)
    }
}

/// [`squared_distances`] in halves of a cell. The centres of hexagons are every second point of a
/// rectangular lattice, whose lines are the root of 3 apart.
fn among_hexagons(
    squares: &mut [f64],
    lattice: Lattice,
    [down, across]: [Axis; 2],
) -> Result<(), Error> {
    let (rows, cols) = (down.len, across.len);
    // Axial coordinates are the same with rows and columns swapped. Fewer lines are shifted by less.
    let is_swapped = lattice.0 == Moves::HexAxial && rows > cols;
    let has_columns = is_swapped || matches!(lattice.0, Moves::HexOddQ | Moves::HexEvenQ);
    let (lines, line) = if has_columns {
        (across, down)
    } else {
        (down, across)
    };
    let shift = if lattice.0 == Moves::HexAxial {
        lines.len
    } else {
        0
    };
    let halves = Axis {
        len: 2 * line.len + shift,
        squared_step: 1.0,
        ..line
    };
    let first = -i64::from(matches!(lattice.0, Moves::HexEvenR | Moves::HexEvenQ));
    let place = |index: usize| {
        let (row, col) = (index / cols, index % cols);
        let (line, along) = lattice.centre(if is_swapped {
            Cell::new(col, row)
        } else {
            Cell::new(row, col)
        });
        line as usize * halves.len + (along - first) as usize
    };
    let points = lines
        .len
        .checked_mul(halves.len)
        .ok_or(Error::OutOfMemory)?;
    let mut points = memory::filled(points, f64::INFINITY)?;
    for (index, &square) in squares.iter().enumerate() {
        points[place(index)] = square;
    }
    squared_distances(
        &mut points,
        &[
            Axis {
                squared_step: 3.0,
                ..lines
            },
            halves,
        ],
    )?;
    for (index, square) in squares.iter_mut().enumerate() {
        *square = points[place(index)];
    }
    Ok(())
}
