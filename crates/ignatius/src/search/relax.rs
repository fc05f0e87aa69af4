//! Relaxing the steps out of one cell, in a ripple or on the heap.

use super::budget::Stop;
use super::tile_queue::{Lines, TileQueue};
use crate::model::{COMPASS, Cell, Error, Step, Tile, TileIndex, Total, memory};
use crate::simd::{Arithmetic, Lane, SIDE, each_bit};
use crate::weights::{FromWeight, Graph};

/// [`COMPASS`] starts with this many straight moves, which pass no other cell.
const STRAIGHT_MOVES: usize = 4;

/// Distances, and some way to come back to the cells whose distance falls.
pub(super) trait Frontier {
    type Total: Total + FromWeight;
    /// The distance of any cell of a tile in the grid.
    fn distance(&self, cell: Cell) -> Self::Total;
    /// The distances of the cells that the first `MOVES` of [`COMPASS`] lead to, all in the grid.
    fn around<const MOVES: usize>(&self, cell: Cell) -> [Self::Total; MOVES];
    /// Gives a cell a lower distance than it has, and arranges to come back to it.
    fn lower(&mut self, cell: Cell, distance: Self::Total) -> Result<(), Stop>;
}

/// Offers every neighbour of a cell its distance by way of that cell. `MOVES` is the query's
/// [`compass`](super::Query::compass), or 0.
#[inline(always)]
pub(super) fn relax<F: Frontier, const MOVES: usize>(
    frontier: &mut F,
    graph: Graph<'_>,
    cell: Cell,
) -> Result<(), Stop> {
    let table = graph.table;
    // A cell on the grid's edge takes the general rule too, since some neighbours are missing.
    if MOVES == 0
        || !(table.shape.contains(cell.offset((-1, -1)))
            & table.shape.contains(cell.offset((1, 1))))
    {
        return relax_all(frontier, graph, cell);
    }
    let here = frontier.distance(cell);
    let around = graph.around(cell);
    let known = frontier.around::<MOVES>(cell);
    let open = around.open_moves::<MOVES>();
    let own_weight = around.weight((0, 0));
    // A branch on whether a neighbour is open and farther would be mispredicted half the time. So
    // all are tested first, into a set of moves.
    let mut farther = 0;
    for (index, &known) in known.iter().enumerate() {
        farther |= u32::from(here < known) << index;
    }
    for index in each_bit(farther & open) {
        let offset = COMPASS[index % MOVES];
        let offer = here.plus(table.compass_cost(index, own_weight, around.weight(offset)));
        if offer < known[index % MOVES]
            && (index < STRAIGHT_MOVES
                || table.rule(index).may_pass(|passed| around.is_open(passed)))
        {
            frontier.lower(cell.offset(offset), offer)?;
        }
    }
    Ok(())
}

/// [`relax`] under any rules.
#[inline(always)]
pub(super) fn relax_all<F: Frontier>(
    frontier: &mut F,
    graph: Graph<'_>,
    cell: Cell,
) -> Result<(), Stop> {
    let moves = ((1u64 << graph.table.moves.len()) - 1) as u32;
    relax_steps(
        frontier,
        graph,
        cell,
        moves,
        graph.table.links.leaving(cell),
    )
}

/// [`relax_all`] for a set of moves, which has a bit for each, and some of the cell's links.
#[inline(never)]
pub(super) fn relax_steps<F: Frontier>(
    frontier: &mut F,
    graph: Graph<'_>,
    cell: Cell,
    moves: u32,
    links: &[Step],
) -> Result<(), Stop> {
    let here = frontier.distance(cell);
    for step in each_bit(moves)
        .map(|index| index as Step)
        .chain(links.iter().copied())
    {
        let Some(next) = graph.table.target(cell, step) else {
            continue;
        };
        let known = frontier.distance(next);
        if known <= here || graph.number::<F::Total>(next) == Lane::UNREACHED {
            continue;
        }
        let cost: F::Total = graph.inlined_cost(cell, step, next);
        let offer = here.plus(cost).min(Total::TOO_DEAR);
        if cost < Lane::UNREACHED && offer < known {
            frontier.lower(next, offer)?;
        }
    }
    Ok(())
}

/// The dirty cells, reached or not, that an engine which queues cells has still to take over.
#[derive(Default)]
pub(super) struct DirtyCells {
    /// The last is taken first, and loses each row when that is done.
    tiles: Vec<(Tile, Lines)>,
    /// The columns that are done, in the first row of the last tile.
    done: u16,
}

impl DirtyCells {
    pub fn clear(&mut self) {
        self.tiles.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// Empties the queue of tiles, and adds their dirty cells.
    pub fn fill(&mut self, tiles: &TileIndex, queue: &mut TileQueue) -> Result<(), Error> {
        let known = self.tiles.len();
        while let Some(slot) = queue.next() {
            let lines = std::mem::take(&mut queue.status[slot].dirty);
            memory::push(&mut self.tiles, (tiles.touched[slot], lines))?;
        }
        if self.tiles.len() > known {
            self.tiles[known..].reverse();
            self.done = 0;
        }
        Ok(())
    }
}

impl Iterator for DirtyCells {
    type Item = Cell;

    fn next(&mut self) -> Option<Cell> {
        loop {
            let (tile, lines) = self.tiles.last_mut()?;
            match (
                each_bit(lines.rows).next(),
                each_bit(lines.cols & !self.done).next(),
            ) {
                (Some(row), Some(col)) => {
                    self.done |= 1 << col;
                    return Some(tile.cell(row * SIDE + col));
                }
                (Some(row), None) => (lines.rows, self.done) = (lines.rows & !(1 << row), 0),
                (None, _) => drop(self.tiles.pop()),
            }
        }
    }
}
