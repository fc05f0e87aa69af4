//! The shape of one cell on the ground.

/// No step is shorter. Centres coincide at a pole, and a slope needs a length to divide by.
pub(super) const SHORTEST_STEP: f64 = 1e-100;

/// A cell as it lies on the ground: a parallelogram.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellShape {
    /// The length of a step down.
    pub height: f64,
    /// The length of a step right.
    pub width: f64,
    /// The cosine of the angle between those two steps, which is 0 for a rectangle.
    pub skew: f64,
}

impl CellShape {
    /// A cell whose sides are at right angles.
    pub fn rectangle((height, width): (f64, f64)) -> Self {
        let skew = 0.0;
        Self {
            height,
            width,
            skew,
        }
    }

    /// The cell whose steps right, down, down and right, and down and left have these lengths.
    pub fn of_steps([width, height, falling, rising]: [f64; 4]) -> Self {
        // The law of cosines, for both diagonals.
        let skew = (falling * falling - rising * rising) / (4.0 * height * width);
        Self {
            height,
            width,
            skew: if skew.is_nan() {
                0.0
            } else {
                skew.clamp(-1.0, 1.0)
            },
        }
    }

    /// The distance across so many rows and columns of such cells.
    pub fn distance(&self, rows: f64, cols: f64) -> f64 {
        self.squared_distance(rows, cols).sqrt()
    }

    fn squared_distance(&self, rows: f64, cols: f64) -> f64 {
        let (down, across) = (rows * self.height, cols * self.width);
        (down * down + across * across + 2.0 * self.skew * down * across).max(0.0)
    }

    /// The square of the distance to the nearest point of a block that spans these `rows` and
    /// `cols`, each counted from here.
    pub(super) fn squared_gap(&self, rows: [f64; 2], cols: [f64; 2]) -> f64 {
        if rows[0] <= 0.0 && 0.0 <= rows[1] && cols[0] <= 0.0 && 0.0 <= cols[1] {
            return 0.0;
        }
        // The nearest point is on one of the four sides: at the foot of the perpendicular, or at
        // the corner nearest to that.
        let aspect = self.height / self.width;
        let on_rows = rows.map(|row| (row, (-self.skew * row * aspect).clamp(cols[0], cols[1])));
        let on_cols = cols.map(|col| ((-self.skew * col / aspect).clamp(rows[0], rows[1]), col));
        let nearest = on_rows.into_iter().chain(on_cols);
        let squares = nearest.map(|(row, col)| self.squared_distance(row, col));
        squares.fold(f64::INFINITY, f64::min)
    }
}
