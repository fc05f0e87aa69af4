//! Tile sweeps for [moves at any angle](crate::model::TRIANGLES).
//!
//! A triangle needs two neighbours at once, which may lie in different tiles. So nothing is offered across
//! a border. A visit *pulls*: it reads a rim of one cell, writes only its own tile, and wakes the tiles
//! around that might gain. The [`triangles`](super::triangles) kernel settles the tile.

use super::board::{Board, Visit};
use super::pricer::{Pricer, Windows, in_view};
use super::ripple::relax_remote;
use super::triangles::{Stencil, View};
use crate::model::{Cell, Tile, memory};
use crate::search::across::cheapest_way;
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::tile_queue::{Heading, Lines};
use crate::simd::{Arithmetic, Floats, Lane, Level, Row, SIDE, on_level, outlined};
use crate::weights::{Graph, Window, prefetch_rows};
use fearless_simd::Simd;

/// The work of a visit, and of relaxing one row.
const VISIT_UNITS: u64 = 700;
const ROW_UNITS: u64 = 40;

/// The sides of a tile: whether each is a column, and which way is outwards.
const SIDES: [(bool, isize); 4] = [(false, -1), (false, 1), (true, -1), (true, 1)];

/// The memory of a visit.
struct Sweeper {
    /// Each is upright, and then transposed.
    distances: [Window<f64>; 2],
    windows: [Windows<f64>; 2],
    /// For each move in the view that is swept, its prices; and its lengths, if they vary.
    prices: [Square<f64>; 8],
    lengths: Vec<Square<f64>>,
    /// No offer that rests on a neighbour is below its distance plus this share of the price of the
    /// shortest move between their weights.
    least_share: f64,
}

/// Visits the tiles of a board until none waits.
pub(super) fn sweep_any_angle(
    level: Level,
    graph: Graph<'_>,
    board: &mut impl Board<f64>,
) -> Result<(), Stop> {
    let table = graph.table;
    let is_skewed = !table.moves[0].has_one_length();
    let [width, height, diagonal] = [0, 1, 4].map(|index| table.moves[index].length);
    let mut sweeper = Box::new(Sweeper {
        distances: [Window::new(), Window::new()],
        windows: [Windows::new(), Windows::new()],
        prices: [Square::BLANK; 8],
        lengths: memory::filled(if is_skewed { 8 } else { 0 }, Square::BLANK)?,
        // It is the cosine of the widest angle at a cell, with room for rounding.
        least_share: if is_skewed {
            0.0
        } else {
            0.99 * width.min(height) / diagonal
        },
    });
    let stencils = [false, true]
        .map(|is_transposed| [-1, 1].map(|back| Stencil::new(table, is_transposed, back)));
    on_level!(level, floats: true, simd => {
        while let Some(visit) = board.next(simd)? {
            sweeper.visit(simd, graph, board, visit, &stencils)?;
        }
        Ok(())
    })
}

impl Sweeper {
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        graph: Graph<'_>,
        board: &mut impl Board<f64>,
        Visit {
            tile,
            dirty,
            heading,
        }: Visit,
        stencils: &[[Stencil; 2]; 2],
    ) -> Result<(), Stop> {
        let heading = heading.unwrap_or(Heading {
            is_across: false,
            is_back: false,
        });
        self.load_distances(simd, graph, board, tile);
        prefetch_rows::<S, 1>(simd, graph, board.upcoming(), 0..SIDE + 2);
        self.price(simd, graph, tile, heading.is_across);
        board.prefetch(simd, false);
        let (fell, rows) = self.settle(simd, &stencils[usize::from(heading.is_across)], heading);
        board.prefetch(simd, true);

        // The cells that a seed or a link lowered have not been passed on either.
        let mut fallen = dirty;
        let mut borders = [0; 4];
        let page = board.page();
        for (border, (is_column, outwards)) in borders.iter_mut().zip(SIDES) {
            let line = if outwards < 0 { 0 } else { SIDE - 1 };
            let lines = if is_column { dirty.transposed() } else { dirty };
            let now =
                Floats::<S>::load(simd, &self.distances[0].line(is_column, line as isize)[1..]);
            let before = super::border::read_line(simd, &page.0, is_column, line);
            *border = now.below(before) | (lines.cols * (lines.rows >> line & 1));
        }
        if fell {
            fallen = Lines::ALL;
            self.distances[0].copy_tile(&mut page.0);
        }
        board.keep(simd, fallen)?;
        for (lanes, side) in borders
            .into_iter()
            .zip(SIDES)
            .filter(|(lanes, _)| *lanes != 0)
        {
            self.wake_beyond(simd, graph, board, tile, side, lanes)?;
        }
        if graph.table.has_remote_steps() {
            relax_remote(board, graph, tile, fallen)?;
            relax_at_joined_edges(board, graph, tile, fallen)?;
        }
        board.finish(VISIT_UNITS + ROW_UNITS * rows, 0)
    }

    #[inline(always)]
    fn load_distances<S: Simd>(
        &mut self,
        simd: S,
        graph: Graph<'_>,
        board: &mut impl Board<f64>,
        tile: Tile,
    ) {
        let (window, shape) = (&mut self.distances[0], graph.table.shape);
        window.set_tile(&board.page().0);
        for (is_column, outwards) in SIDES {
            let (down, right) = in_view((outwards, 0), is_column);
            let next = tile.offset(down as i32, right as i32);
            let beyond = if outwards < 0 { -1 } else { SIDE as isize };
            let values = match shape.contains(next.corner()) {
                true => board
                    .line(simd, next, is_column, beyond as usize % SIDE)
                    .lanes(),
                false => [f64::UNREACHED; SIDE],
            };
            window.set_line(is_column, beyond, &values);
        }
        for corner in [
            (-1, -1),
            (-1, SIDE as isize),
            (SIDE as isize, -1),
            (SIDE as isize, SIDE as isize),
        ] {
            let cell = tile.corner().offset(corner);
            window.set(
                corner,
                if shape.contains(cell) {
                    board.distance(cell)
                } else {
                    f64::UNREACHED
                },
            );
        }
    }

    #[inline(always)]
    fn price<S: Simd>(&mut self, simd: S, graph: Graph<'_>, tile: Tile, is_transposed: bool) {
        outlined!(simd, {
            let [upright, transposed] = &mut self.windows;
            upright.load(simd, graph, tile);
            if is_transposed {
                upright.transpose_into(simd, graph, true, transposed);
            }
            let windows = &self.windows[usize::from(is_transposed)];
            let pricer = Pricer {
                graph,
                charge: graph.table.charge,
                tile,
                windows,
                is_transposed,
            };
            for (index, prices) in self.prices.iter_mut().enumerate() {
                pricer.table(simd, index, &mut prices.0);
            }
            for (known, lengths) in graph.table.moves.iter().zip(&mut self.lengths) {
                let lines = lengths.0.as_chunks_mut::<SIDE>().0;
                known.lengths_in(tile.corner(), is_transposed, |line, lengths| {
                    lines[line] = lengths
                });
            }
        });
    }

    /// Sweeps the upright distances until nothing falls. Returns whether any did, and the rows relaxed.
    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        stencils: &[Stencil; 2],
        heading: Heading,
    ) -> (bool, u64) {
        outlined!(simd, {
            let [upright, transposed] = &mut self.distances;
            if heading.is_across {
                upright.transpose_into(simd, 1, transposed);
            }
            let mut view = View {
                distances: if heading.is_across {
                    &mut *transposed
                } else {
                    &mut *upright
                },
                weights: self.windows[usize::from(heading.is_across)].weights(),
                prices: &self.prices,
                lengths: &self.lengths,
                least_share: self.least_share,
            };
            let (fell, rows) = match self.lengths.is_empty() {
                true => view.sweep::<S, false>(simd, stencils, heading.is_back),
                false => outlined!(simd, view.sweep::<S, true>(simd, stencils, heading.is_back)),
            };
            if fell && heading.is_across {
                transposed.transpose_tile_into(simd, upright);
            }
            (fell, rows)
        })
    }

    /// Wakes the tiles beyond a side that might gain from some `lanes` of it.
    #[inline(always)]
    fn wake_beyond<S: Simd>(
        &self,
        simd: S,
        graph: Graph<'_>,
        board: &mut impl Board<f64>,
        tile: Tile,
        (is_column, outwards): (bool, isize),
        lanes: u16,
    ) -> Result<(), Stop> {
        let (distances, weights, moves) = (
            &self.distances[0],
            self.windows[0].weights(),
            &graph.table.moves,
        );
        let line = if outwards < 0 { 0 } else { SIDE as isize - 1 };
        let own = Floats::<S>::load(simd, &distances.line(is_column, line)[1..]);
        let own_weights = Floats::<S>::load(simd, &weights.line(is_column, line)[1..]);
        let (theirs, their_weights) = (
            distances.line(is_column, line + outwards),
            weights.line(is_column, line + outwards),
        );
        let factor = Row::splat(
            simd,
            self.least_share * 0.5 * moves[0].length.min(moves[1].length),
        );
        // For the lane before, the same lane and the lane after: our cells that might lower it.
        let mut lowering = [0; 3];
        for (shift, lowering) in lowering.iter_mut().enumerate() {
            let bound = own.plus(
                own_weights
                    .plus(Row::load(simd, &their_weights[shift..]))
                    .times(factor),
            );
            *lowering = lanes & bound.below(Row::load(simd, &theirs[shift..]));
        }
        let ends = [lowering[0] & 1, lowering[2] & 1 << (SIDE - 1)];
        let straight = (lowering[0] ^ ends[0]) | lowering[1] | (lowering[2] ^ ends[1]);
        let heading = Heading {
            is_across: is_column,
            is_back: outwards < 0,
        };
        for (across, lanes) in [(0, straight), (-1, ends[0]), (1, ends[1])] {
            // The diagonal tiles are woken with the top and bottom sides only.
            if lanes != 0 && !(is_column && across != 0) {
                let (down, right) = in_view((outwards, across), is_column);
                board.wake(
                    tile.offset(down as i32, right as i32),
                    own.without(!lanes).least(),
                    heading,
                )?;
            }
        }
        Ok(())
    }
}

/// The sweeps see nothing beyond an edge that joins another. So each neighbour of a fallen cell there is
/// lowered by the rule for one cell.
#[cold]
fn relax_at_joined_edges(
    board: &mut impl Board<f64>,
    graph: Graph<'_>,
    tile: Tile,
    fallen: Lines,
) -> Result<(), Stop> {
    let table = graph.table;
    for position in fallen.at_joined_edges(table, tile) {
        let from = tile.cell(position);
        if board.distance(from) == f64::UNREACHED {
            continue;
        }
        let neighbours =
            (0..table.moves.len()).filter_map(|index| table.target(from, index as u32));
        for cell in neighbours.filter(|&cell: &Cell| graph.weight(cell).is_some()) {
            let way = cheapest_way(graph, cell, f64::UNREACHED, |other| board.distance(other));
            board.lower(cell, way.total)?;
        }
    }
    Ok(())
}
