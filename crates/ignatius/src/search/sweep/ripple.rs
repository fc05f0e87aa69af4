//! Gains of single cells: from a neighbour's corner, a link, or the other side of the grid.
//!
//! On rough ground half of all visits would be returns that lower a handful of cells, each at the
//! price of loading, pricing and transposing a whole tile. So a cell that gains in a settled tile
//! joins a *ripple*, and offers its neighbours their distances in turn. The ripple is short; once it
//! is full, gains wake their tiles as usual.

use super::board::Board;
use crate::model::{Compass, Tile};
use crate::search::budget::Stop;
use crate::search::relax::{Frontier, relax, relax_steps};
use crate::search::tile_queue::Lines;
use crate::simd::{Lane, WideLane};
use crate::weights::Graph;

/// Takes the steps that no sweep does, from the cells of a tile that fell: links, and moves over
/// an edge of the grid that joins another.
#[cold]
pub(super) fn relax_remote(
    board: &mut impl Frontier<Total = f64>,
    graph: Graph<'_>,
    tile: Tile,
    fallen: Lines,
) -> Result<(), Stop> {
    let table = graph.table;
    for &step in table.links.in_tile(tile) {
        let from = table.link(step).expect("the step is a link").from;
        if fallen.contains(from) && board.distance(from) < f64::UNREACHED {
            relax_steps(board, graph, from, 0, &[step])?;
        }
    }
    for cell in fallen
        .at_joined_edges(table, tile)
        .map(|position| tile.cell(position))
    {
        if board.distance(cell) < f64::UNREACHED {
            relax_steps(board, graph, cell, table.moves_over_edges(cell), &[])?;
        }
    }
    Ok(())
}

/// Spreads the ripple, empties it, and returns how many cells it ran through.
#[inline(always)]
pub(super) fn spread_ripple<L: WideLane>(
    board: &mut impl Board<L>,
    graph: Graph<'_>,
) -> Result<u64, Stop> {
    match graph.table.compass {
        _ if board.ripple().len == 0 => Ok(0),
        Compass::Four => spread::<L, 4>(board, graph),
        Compass::Eight => spread::<L, 8>(board, graph),
        _ => spread::<L, 0>(board, graph),
    }
}

#[inline(never)]
fn spread<L: WideLane, const MOVES: usize>(
    board: &mut impl Board<L>,
    graph: Graph<'_>,
) -> Result<u64, Stop> {
    let mut done = 0;
    while done < board.ripple().len {
        let cell = board.ripple().cells[done];
        relax::<_, MOVES>(board, graph, cell)?;
        done += 1;
    }
    Ok(std::mem::take(&mut board.ripple().len) as u64)
}
