//! Routes that need no search. Each is the very route that the backtrack would choose after one.

use super::line::StraightLine;
use super::plateau::{Plateau, PlateauSearch};
use super::walk::ReversedPath;
use crate::model::{COMPASS, Cell, Error, Step, memory};
use crate::search::Query;
use crate::weights::Graph;

/// The route from a query's only seed to its only goal, if it is plain without a search. It takes the
/// memory of `steps`.
pub(crate) fn without_search(
    graph: Graph<'_>,
    query: &Query,
    steps: &mut Vec<Step>,
) -> Result<Option<ReversedPath>, Error> {
    let ([seed], &[end]) = (&query.seeds[..], &query.goals.cells[..]) else {
        return Ok(None);
    };
    // The steps back as the rules price them, also where a search would prepay.
    let graph = graph.with_table(query.model.table(!query.is_towards));
    let source = seed.cell;
    let line = StraightLine { source, end };
    steps.clear();
    let mut found = query.is_node_weighted && staircase(graph, query, line, steps)?;
    let table = graph.table;
    let is_two_way = query.model.has_symmetric_moves() && table.links.is_empty();
    let is_flat = table.stack.is_none() && query.model.goes_by_steps();
    if !found && is_two_way && is_flat && table.reach <= 2 && graph.number::<f64>(end) == 0.0 {
        steps.clear();
        let (ground, mut search) = (FreeGround { graph, line }, PlateauSearch::default());
        found = search
            .cross(query, &ground, Some(line), end, steps)?
            .is_some();
    }
    Ok(found.then(|| ReversedPath {
        end,
        steps: std::mem::take(steps),
        source,
    }))
}

/// With four moves, no route has fewer steps than the staircase along the straight line. If every
/// cell between its ends has the least weight, none is cheaper either. The backtrack takes the same
/// move at each cell, from among the same or fewer.
fn staircase(
    graph: Graph<'_>,
    query: &Query,
    line: StraightLine,
    steps: &mut Vec<Step>,
) -> Result<bool, Error> {
    let mut cell = line.end;
    while cell != line.source {
        if cell != line.end && graph.number::<f64>(cell) != query.range.least {
            return Ok(false);
        }
        let (rows, cols) = line.displacement(graph.table, cell);
        let is_nearer =
            |index: usize| COMPASS[index].0 as i64 * rows + COMPASS[index].1 as i64 * cols < 0;
        let step = line.choose(
            graph.table,
            cell,
            (0..4).fold(0, |moves, index| {
                moves | u32::from(is_nearer(index)) << index
            }),
        );
        memory::push(steps, step)?;
        cell = cell.offset(COMPASS[step as usize % 4]);
    }
    Ok(true)
}

/// The free cells around a goal, taken to be at the source's distance.
///
/// A search would flood them all before the backtrack looked at a few. But free steps between free
/// cells go both ways, so if one of these cells is reached for nothing, they all are. Then they are
/// the backtrack's plateau, and the source is its only exit.
struct FreeGround<'a> {
    graph: Graph<'a>,
    line: StraightLine,
}

impl FreeGround<'_> {
    /// The rows, and columns, each side of the goal that have places: more than
    /// [`Self::DEEPEST`] moves of two cells reach.
    const RADIUS: i64 = 64;

    fn displacement(&self, cell: Cell) -> (i64, i64) {
        StraightLine {
            source: self.line.end,
            end: cell,
        }
        .displacement(self.graph.table, cell)
    }
}

impl Plateau for FreeGround<'_> {
    /// Beyond a few thousand cells, sweeps flood the ground faster than this searches it.
    const DEEPEST: u32 = 24;

    fn level_moves(&self, cell: Cell) -> Option<u32> {
        let table = self.graph.table;
        let is_free = |step: Step| {
            table.target(cell, step).is_some_and(|parent| {
                (parent == self.line.source || self.graph.number::<f64>(parent) == 0.0)
                    && self.graph.cost::<f64>(cell, step, parent) == 0.0
            })
        };
        (cell != self.line.source).then(|| {
            (0..table.moves.len() as Step)
                .fold(0, |moves, step| moves | u32::from(is_free(step)) << step)
        })
    }
    fn level_links(&self, _: Cell) -> impl Iterator<Item = Step> {
        std::iter::empty()
    }
    fn may_contain(&self, cell: Cell) -> bool {
        let (down, right) = self.displacement(cell);
        down.abs().max(right.abs()) < Self::RADIUS
    }
    fn place(&self, cell: Cell) -> usize {
        debug_assert!(self.may_contain(cell));
        let (down, right) = self.displacement(cell);
        ((down + Self::RADIUS) * 2 * Self::RADIUS + right + Self::RADIUS) as usize
    }
    fn places(&self) -> usize {
        (4 * Self::RADIUS * Self::RADIUS) as usize
    }
}
