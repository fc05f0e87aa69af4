//! The cells of lines and polygons, as runs along the rows of a grid.

use crate::affine::Position;
use std::ops::Range;

/// Hands the runs that are on a grid of `rows` by `cols` to `take`, perhaps with repeats.
pub struct Rasterizer<'a> {
    pub rows: usize,
    pub cols: usize,
    pub take: &'a mut dyn FnMut(usize, Range<usize>),
}

/// An edge of a polygon that is not level, and the rows whose centres it passes.
struct Edge {
    upper: Position,
    lower: Position,
    rows: Range<usize>,
}

impl Rasterizer<'_> {
    /// Every cell that the line passes through. Where it goes exactly through a corner, it takes the lower
    /// cell beside that too, so its cells are joined by their sides.
    pub fn line(&mut self, points: &[Position]) {
        // The row and the column at which the line so far ends.
        let mut end: Option<(usize, usize)> = None;
        for pair in points.windows(2) {
            let (is_down, is_right) = (pair[0][0] <= pair[1][0], pair[0][1] <= pair[1][1]);
            let (upper, lower) = (pair[usize::from(!is_down)], pair[usize::from(is_down)]);
            let mut rows = touched(upper[0], lower[0], self.rows);
            while let Some(row) = if is_down {
                rows.next()
            } else {
                rows.next_back()
            } {
                let [first, second] = match upper[0] == lower[0] {
                    true => [upper[1], lower[1]],
                    false => [upper[0].max(row as f64), lower[0].min(row as f64 + 1.0)]
                        .map(|y| crossing(upper, lower, y)),
                };
                let cols = touched(first.min(second), first.max(second), self.cols);
                if cols.is_empty() {
                    end = None;
                    continue;
                }
                let (entered, left) = match is_right {
                    true => (cols.start, cols.end - 1),
                    false => (cols.end - 1, cols.start),
                };
                if let Some((last_row, last_col)) = end.replace((row, left))
                    && (last_row.abs_diff(row), last_col.abs_diff(entered)) == (1, 1)
                {
                    let (row, col) = (row, last_col).max((last_row, entered));
                    (self.take)(row, col..col + 1);
                }
                (self.take)(row, cols);
            }
        }
    }

    /// The cells whose centres are inside. Its memory follows the number of edges, however long they are.
    pub fn polygon(&mut self, rings: &[Vec<Position>]) {
        // The cells whose centres are after `low`, up to and with `high`.
        let centred = |low: f64, high: f64, count: usize| {
            let index = |at: f64| ((at + 0.5).floor() as usize).min(count);
            index(low)..index(high)
        };
        let mut waiting = Vec::new();
        for ring in rings {
            for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let (upper, lower) = if a[0] <= b[0] { (a, b) } else { (b, a) };
                let rows = centred(upper[0], lower[0], self.rows);
                waiting.extend((!rows.is_empty()).then_some(Edge { upper, lower, rows }));
            }
        }
        waiting.sort_unstable_by_key(|edge| std::cmp::Reverse(edge.rows.start));
        // The edges that cross the row, each with its column there. They stay nearly sorted.
        let (mut active, mut row) = (Vec::<(f64, Edge)>::new(), 0);
        while let Some(next) = active
            .first()
            .map(|_| row)
            .or(waiting.last().map(|edge| edge.rows.start))
        {
            row = next;
            while let Some(edge) = waiting.pop_if(|edge| edge.rows.start == row) {
                active.push((0.0, edge));
            }
            for (col, edge) in &mut active {
                *col = crossing(edge.upper, edge.lower, row as f64 + 0.5);
            }
            active.sort_by(|a, b| a.0.total_cmp(&b.0));
            for [(left, _), (right, _)] in active.as_chunks().0 {
                let cols = centred(*left, *right, self.cols);
                if !cols.is_empty() {
                    (self.take)(row, cols);
                }
            }
            row += 1;
            active.retain(|(_, edge)| edge.rows.end > row);
        }
    }
}

/// The column at which a segment that is not level crosses `row`.
fn crossing(upper: Position, lower: Position, row: f64) -> f64 {
    // Rounding must not carry an end into another cell than the next segment starts in.
    if row == lower[0] {
        return lower[1];
    }
    upper[1] + (lower[1] - upper[1]) * ((row - upper[0]) / (lower[0] - upper[0]))
}

/// The rows or columns, of `count`, that a span enters. One of no length is in the cell it is at.
fn touched(low: f64, high: f64, count: usize) -> Range<usize> {
    let end = high.ceil().max(low.floor() + 1.0);
    (low as usize).min(count)..(end as usize).min(count)
}
