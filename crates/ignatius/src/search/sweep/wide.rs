//! Tile sweeps in 32-bit or `f64` lanes, for any moves that reach up to two cells.
//!
//! A visit prices the steps from a tile's cells, settles it, and offers its borders to the tiles
//! around it. Those that gain are woken.

use super::any_angle::sweep_any_angle;
use super::board::{Board, Visit};
use super::border::{Settled, Side};
use super::bricks::sweep_bricks;
use super::kernel::settle;
use super::paged::Paged;
use super::prices::Prices;
use super::ripple::{relax_remote, spread_ripple};
use crate::model::Tile;
use crate::search::budget::Stop;
use crate::search::page::Square;
use crate::search::query::Query;
use crate::search::run::Run;
use crate::search::tile_queue::{Heading, Lines};
use crate::simd::{AREA, Level, SIDE, WideLane, on_level, outlined};
use crate::weights::{FromWeight, Graph, prefetch_rows};
use fearless_simd::Simd;
use std::ops::Range;

/// The rows of the next tile and its rim, in three parts that are prefetched at different stages of
/// a visit. The processor drops prefetches that come in one burst.
const PREFETCHED_ROWS: [Range<usize>; 3] = [0..6, 6..12, 12..SIDE + 2];

/// The memory of a visit, which is kept from one search to the next.
pub(in crate::search) struct Scratch<L>(Option<Box<Prices<L>>>);

impl<L> Default for Scratch<L> {
    fn default() -> Self {
        Self(None)
    }
}

pub(in crate::search) fn run_integers<'a>(
    run: Run<'a>,
    pages: &'a mut Vec<Square<i32>>,
    scratch: &mut Scratch<i32>,
) -> Result<(), Stop> {
    let (level, query, graph) = (run.level, run.query, run.graph);
    sweep_board(level, query, graph, &mut Paged::new(run, pages), scratch)
}

pub(in crate::search) fn run_floats<'a>(
    run: Run<'a>,
    pages: &'a mut Vec<Square<f64>>,
    scratch: &mut Scratch<f64>,
) -> Result<(), Stop> {
    let (level, query, graph) = (run.level, run.query, run.graph);
    sweep_floats(level, query, graph, &mut Paged::new(run, pages), scratch)
}

/// Visits the tiles of a board until none waits, by the kernel that the moves need.
pub(in crate::search) fn sweep_floats(
    level: Level,
    query: &Query,
    graph: Graph<'_>,
    board: &mut impl Board<f64>,
    scratch: &mut Scratch<f64>,
) -> Result<(), Stop> {
    match graph.table.volume() {
        Some(stack) => sweep_bricks(level, graph, stack, board),
        None if query.model.is_any_angle => sweep_any_angle(level, graph, board),
        None => sweep_board(level, query, graph, board, scratch),
    }
}

fn sweep_board<L: WideLane + FromWeight>(
    level: Level,
    query: &Query,
    graph: Graph<'_>,
    board: &mut impl Board<L>,
    scratch: &mut Scratch<L>,
) -> Result<(), Stop> {
    let prices = scratch.0.get_or_insert_default();
    prices.prepare(query)?;
    on_level!(level, floats: L::IS_FLOAT, simd => visit_all(simd, graph, board, prices))
}

#[inline(always)]
fn visit_all<S: Simd, L: WideLane + FromWeight>(
    simd: S,
    graph: Graph<'_>,
    board: &mut impl Board<L>,
    prices: &mut Prices<L>,
) -> Result<(), Stop> {
    let table = graph.table;
    let sides = Side::all(table);
    let squares = &mut [Square([L::UNREACHED; AREA]); 2];
    let has_remote_steps = table.has_remote_steps();
    // The work of relaxing one row by one move, in quarters of a unit.
    let row_quarters = if L::IS_FLOAT { 7 } else { 4 };
    while let Some(Visit {
        tile,
        dirty,
        heading,
    }) = board.next(simd)?
    {
        prices.load(simd, graph, tile);
        let [early_rows, middle_rows, late_rows] = PREFETCHED_ROWS;
        let next = board.upcoming();
        prefetch_rows::<S, 1>(simd, graph, next, early_rows);
        // With no border to go by, the front is taken to run away from the longer dirty line.
        let heading = heading.unwrap_or(Heading {
            is_across: dirty.cols.count_ones() < dirty.rows.count_ones(),
            is_back: false,
        });
        price(simd, graph, prices, tile, heading);
        board.prefetch(simd, false);

        prefetch_rows::<S, 1>(simd, graph, next, middle_rows);
        let (fallen, row_relaxations) =
            settle_any(simd, board.page(), squares, prices, dirty, heading);
        prefetch_rows::<S, 1>(simd, graph, next, late_rows);
        board.keep(simd, fallen)?;

        let settled = Settled {
            tile,
            graph,
            prices,
            fallen,
        };
        for side in &sides {
            settled.relax_border(simd, board, side)?;
        }
        if has_remote_steps {
            relax_remote(board, graph, tile, fallen)?;
        }
        board.prefetch(simd, true);
        let rippled = spread_ripple(board, graph)?;
        board.finish(row_relaxations * row_quarters / 4, rippled)?;
    }
    Ok(())
}

/// This and [`settle_any`] are most of the code, and all boards share one copy of them.
#[inline(always)]
fn price<S: Simd, L: WideLane + FromWeight>(
    simd: S,
    graph: Graph<'_>,
    prices: &mut Prices<L>,
    tile: Tile,
    heading: Heading,
) {
    outlined!(simd, prices.price_all(simd, graph, tile, heading.is_across));
}

#[inline(always)]
fn settle_any<S: Simd, L: WideLane>(
    simd: S,
    page: &mut Square<L>,
    squares: &mut [Square<L>; 2],
    prices: &Prices<L>,
    dirty: Lines,
    heading: Heading,
) -> (Lines, u64) {
    macro_rules! with_spread {
        ($spread:literal) => {
            outlined!(
                simd,
                settle::<S, L, $spread>(simd, page, squares, prices, dirty, heading)
            )
        };
    }
    match prices.spread {
        0 => with_spread!(0),
        1 => with_spread!(1),
        _ => with_spread!(2),
    }
}
