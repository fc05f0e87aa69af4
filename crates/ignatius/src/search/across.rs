//! The [rule for moves at any angle](crate::model::TRIANGLES) at one cell, for traces and for edges that join.

use crate::model::{
    Cell, Error, MoveTable, RightTriangle, Step, TRIANGLES, skewed_crossing, weight_across,
};
use crate::weights::Graph;

/// A way into a cell: from a point between the two neighbours that some steps lead to.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub total: f64,
    /// The same step twice, if the way is a move.
    pub steps: [Step; 2],
    /// How far the point is from the first neighbour to the second, from 0 to 1.
    pub share: f64,
}

/// The cheapest way into an open cell from those of its neighbours that are `below` some cost.
pub(crate) fn cheapest_way(
    graph: Graph<'_>,
    cell: Cell,
    below: f64,
    distance_of: impl Fn(Cell) -> f64,
) -> Way {
    let table = graph.table;
    let mut best = Way {
        total: f64::INFINITY,
        steps: [0; 2],
        share: 0.0,
    };
    let mut consider = |(total, share): (f64, f64), steps: [usize; 2]| {
        if total < best.total {
            best = Way {
                total,
                steps: steps.map(|index| index as Step),
                share,
            };
        }
    };
    // For each neighbour that a legal move leads to: its distance and its weight.
    let mut around = [None; 8];
    for (index, neighbour) in around.iter_mut().enumerate() {
        let Some(other) = table.target(cell, index as Step) else {
            continue;
        };
        let distance = distance_of(other);
        if distance < below {
            let cost: f64 = graph.inlined_cost(cell, index as Step, other);
            consider((distance + cost, 0.0), [index; 2]);
            *neighbour = (cost < f64::INFINITY).then(|| (distance, graph.number::<f64>(other)));
        }
    }
    for moves @ [side, diagonal, _] in TRIANGLES {
        if let (Some(a), Some(b)) = (around[side], around[diagonal]) {
            let (lengths, weight) = (
                lengths_of(table, cell, moves),
                weight_across(graph.number(cell), a.1, b.1),
            );
            let crossing = match table.moves[0].has_one_length() {
                true => RightTriangle::new(lengths).crossing(a.0, b.0, weight),
                false => skewed_crossing(lengths, a.0, b.0, weight),
            };
            consider(crossing, [side, diagonal]);
        }
    }
    best
}

fn lengths_of(table: &MoveTable, cell: Cell, moves: [usize; 3]) -> [f64; 3] {
    moves.map(|index| table.moves[index].length_from(cell))
}

/// Refuses true lengths under which a triangle's angle at its cell is not acute. A cost there could come
/// from a dearer neighbour, so no order of the cells is right. It looks at a lattice of open cells.
pub(super) fn check_shear(graph: Graph<'_>) -> Result<(), Error> {
    const SAMPLES: usize = 12;
    let table = graph.table;
    let (rows, cols) = (table.shape.rows, table.shape.cols);
    if table.moves[0].has_one_length() || rows.min(cols) < 3 {
        return Ok(());
    }
    let line = |sample: usize, lines: usize| 1 + sample * (lines - 3) / (SAMPLES - 1);
    let cells = (0..SAMPLES * SAMPLES)
        .map(|at| Cell::new(line(at / SAMPLES, rows), line(at % SAMPLES, cols)));
    let is_in_the_open = |cell: &Cell| {
        let mut around = table.moves.iter().map(|known| cell.offset(known.offset));
        graph.weight(*cell).is_some() && around.all(|other| graph.weight(other).is_some())
    };
    let is_sheared = |cell: Cell| {
        let mut all = TRIANGLES
            .iter()
            .map(|&moves| lengths_of(table, cell, moves));
        all.any(|[side, diagonal, base]| side * side + diagonal * diagonal <= base * base)
    };
    Error::refuse(
        cells.filter(is_in_the_open).any(is_sheared),
        "moves at any angle cannot be right where a projection shears the cells by 45 degrees or more; \
         use 16 moves, or another projection",
    )
}
