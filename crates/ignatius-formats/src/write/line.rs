//! A route as straight legs, whether it goes from centre to centre or at any angle.

use ignatius::Cell;

/// One straight part of a route, or a jump.
pub(crate) struct Leg {
    /// The row and column of its end. A cell's centre is at whole numbers.
    pub end: [f64; 2],
    /// The step into the cell that it ends in. A link or a step over an edge is a whole leg.
    pub last_step: [Cell; 2],
}

/// A leg for each step among the `cells`, or to each of a line's [`points`](ignatius::Route::points).
pub(crate) fn legs(cells: &[Cell], points: Option<&[[f64; 2]]>) -> impl Iterator<Item = Leg> {
    let mut corners = points.map(|points| points[1..].iter().copied().peekable());
    cells.windows(2).filter_map(move |step| {
        let centre = [step[1].row as f64, step[1].col as f64];
        let end = match &mut corners {
            Some(corners) => corners.next_if(|corner| corner.map(f64::round) == centre)?,
            None => centre,
        };
        Some(Leg {
            end,
            last_step: [step[0], step[1]],
        })
    })
}
