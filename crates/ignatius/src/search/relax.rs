//! Relaxing the steps out of one cell: the loop behind everything that is not a sweep.

use super::budget::Stop;
use super::tile_queue::TileQueue;
use crate::model::{COMPASS, Cell, Error, Step, TileIndex, Total, memory};
use crate::simd::{Arithmetic, Lane, each_bit};
use crate::weights::{FromWeight, Graph};

/// Distances, and some way to come back to the cells whose distance falls.
pub(super) trait Frontier {
    type Total: Total + FromWeight;
    /// Of a cell in the grid or next to it.
    fn distance(&self, cell: Cell) -> Self::Total;
    /// Takes a distance that is lower than the cell's.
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
    if MOVES == 0 {
        return relax_steps(frontier, graph, cell, graph.table.steps_from(cell));
    }
    // Whether a neighbour gains is a coin toss, so all are priced before the first branch.
    let (here, mut gaining) = (frontier.distance(cell), 0);
    let mut offers = graph
        .table
        .compass_costs::<F::Total, MOVES>(&graph.neighbourhood(cell));
    macro_rules! offer {
        ($($index:literal)*) => {$(
            if let Some(offer) = offers.get_mut($index) {
                *offer = here.plus(*offer);
                gaining |= u32::from(*offer < frontier.distance(cell.offset(COMPASS[$index]))) << $index;
            }
        )*};
    }
    offer!(0 1 2 3 4 5 6 7);
    for index in each_bit(gaining) {
        frontier.lower(cell.offset(COMPASS[index % MOVES]), offers[index % MOVES])?;
    }
    Ok(())
}

/// [`relax`] for some steps, under any rules.
#[inline(never)]
pub(super) fn relax_steps<F: Frontier>(
    frontier: &mut F,
    graph: Graph<'_>,
    cell: Cell,
    steps: impl Iterator<Item = Step>,
) -> Result<(), Stop> {
    let here = frontier.distance(cell);
    for step in steps {
        let Some(next) = graph.table.target(cell, step) else {
            continue;
        };
        let known = frontier.distance(next);
        if known <= here || graph.number::<F::Total>(next) == Lane::UNREACHED {
            continue;
        }
        let cost: F::Total = graph.cost(cell, step, next);
        let offer = here.plus(cost).min(Total::TOO_DEAR);
        if cost < Lane::UNREACHED && offer < known {
            frontier.lower(next, offer)?;
        }
    }
    Ok(())
}

/// Empties the queue of tiles, for an engine that queues cells. Returns the dirty cells, reached or not.
pub(super) fn take_dirty(
    tiles: &TileIndex,
    queue: &mut TileQueue,
) -> Result<impl Iterator<Item = Cell> + use<>, Error> {
    let mut dirty = Vec::new();
    while let Some(slot) = queue.next() {
        memory::push(
            &mut dirty,
            (
                tiles.touched[slot],
                std::mem::take(&mut queue.status[slot].dirty),
            ),
        )?;
    }
    Ok(dirty
        .into_iter()
        .flat_map(|(tile, lines)| lines.positions().map(move |position| tile.cell(position))))
}
