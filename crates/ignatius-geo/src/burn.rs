//! The cells of lines and polygons.

use crate::affine::Position;
use ignatius::Cell;

/// Collects the cells that are on a grid of `rows` by `cols`, perhaps with repeats.
pub struct Burner {
    rows: usize,
    cols: usize,
    pub cells: Vec<Cell>,
    /// How many cells there were when repeats were last dropped.
    distinct: usize,
}

impl Burner {
    pub fn new(rows: usize, cols: usize) -> Self {
        Self {
            rows,
            cols,
            cells: Vec::new(),
            distinct: 0,
        }
    }

    /// Keeps the memory of many parts that overlap near that of their union.
    pub fn drop_repeats_if_many(&mut self) {
        if self.cells.len() > 2 * self.distinct {
            self.drop_repeats();
        }
    }

    fn drop_repeats(&mut self) {
        // The cells come in sorted runs, which the stable sort merges.
        self.cells.sort();
        self.cells.dedup();
        self.distinct = self.cells.len();
    }

    /// The cells row by row, each once.
    pub fn finish(mut self) -> Vec<Cell> {
        self.drop_repeats();
        self.cells
    }

    /// Every cell that the line passes through.
    pub fn line(&mut self, points: &[Position]) {
        for pair in points.windows(2) {
            let (upper, lower) = if pair[0][0] <= pair[1][0] {
                (pair[0], pair[1])
            } else {
                (pair[1], pair[0])
            };
            for row in touched(upper[0], lower[0], self.rows) {
                let [first, second] = match upper[0] == lower[0] {
                    true => [upper[1], lower[1]],
                    false => [upper[0].max(row as f64), lower[0].min(row as f64 + 1.0)]
                        .map(|y| crossing(upper, lower, y)),
                };
                let cols = touched(first.min(second), first.max(second), self.cols);
                self.cells.extend(cols.map(|col| Cell::new(row, col)));
            }
        }
    }

    /// The cells whose centres are inside; or if there are none, those of its outline.
    pub fn polygon(&mut self, rings: &[Vec<Position>]) {
        // The cells whose centres are after `low`, up to and with `high`.
        let centred = |low: f64, high: f64, count: usize| {
            let index = |at: f64| ((at + 0.5).floor() as usize).min(count);
            index(low)..index(high)
        };
        let mut crossings = Vec::new();
        for ring in rings {
            for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let (upper, lower) = if a[0] <= b[0] { (a, b) } else { (b, a) };
                let rows = centred(upper[0], lower[0], self.rows);
                crossings.extend(rows.map(|row| (row, crossing(upper, lower, row as f64 + 0.5))));
            }
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let before = self.cells.len();
        for &[(row, left), (_, right)] in crossings.as_chunks().0 {
            self.cells
                .extend(centred(left, right, self.cols).map(|col| Cell::new(row, col)));
        }
        if self.cells.len() == before {
            rings.iter().take(1).for_each(|outline| self.line(outline));
        }
    }
}

/// The column at which a segment that is not level crosses `row`.
fn crossing(upper: Position, lower: Position, row: f64) -> f64 {
    upper[1] + (lower[1] - upper[1]) * ((row - upper[0]) / (lower[0] - upper[0]))
}

/// The rows or columns, of `count`, that a span enters. One of no length is in the cell it is at.
fn touched(low: f64, high: f64, count: usize) -> std::ops::Range<usize> {
    let end = high.ceil().max(low.floor() + 1.0);
    (low as usize).min(count)..(end as usize).min(count)
}
