//! Tile sweeps for [moves at any angle](crate::model::TRIANGLES).
//!
//! A triangle needs two neighbours at once, which may lie in different tiles. So nothing is offered across
//! a border. A visit *pulls*: it reads a rim of one cell, writes only its own tile, and wakes the tiles
//! around that might gain. In scalar form:
//!
//! ```text
//! repeat until no distance falls:
//!     for each row, downwards and then upwards:
//!         lower each cell by the moves and triangles that lie in its row and the row before
//! ```
//!
//! 1. A row is a vector, and the tile is transposed if the front runs along the rows.
//! 2. A row is relaxed from the row before once, and then from itself until nothing falls.
//! 3. Square roots are slow. So a triangle is skipped where a bound shows that it can lower no lane.

use super::board::{Board, Visit};
use super::pricer::{Pricer, Windows, in_view};
use super::ripple::relax_remote;
use crate::model::{
    COMPASS, Cell, MoveTable, Offset, RightTriangle, TRIANGLES, Tile, memory, skewed_crossing,
    weight_across,
};
use crate::search::across::cheapest_way;
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::tile_queue::{Heading, Lines};
use crate::simd::{Arithmetic, Floats, Lane, Level, Row, RowMask, SIDE, on_level, outlined};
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

/// A triangle as a sweep sees it.
#[derive(Clone, Copy)]
struct Wedge {
    /// As in [`TRIANGLES`].
    moves: [usize; 3],
    shape: RightTriangle,
}

/// The triangles of one sweep, each to the lane before and then to the lane after.
#[derive(Clone, Copy)]
struct Stencil {
    /// -1 if the row before is above.
    back: isize,
    /// Those whose side neighbour is in the row before, and those whose side neighbour is in the row itself.
    ahead: [Wedge; 2],
    beside: [Wedge; 2],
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

impl Stencil {
    fn new(table: &MoveTable, is_transposed: bool, back: isize) -> Self {
        let wedge = |side: Offset, diagonal: Offset| {
            let offsets = [side, diagonal].map(|offset| in_view(offset, is_transposed));
            let found = TRIANGLES
                .into_iter()
                .find(|moves| [COMPASS[moves[0]], COMPASS[moves[1]]] == offsets);
            let moves = found.expect("each side has a triangle with each diagonal that it touches");
            Wedge {
                moves,
                shape: RightTriangle::new(moves.map(|index| table.moves[index].length)),
            }
        };
        Self {
            back,
            ahead: [-1, 1].map(|across| wedge((back, 0), (back, across))),
            beside: [-1, 1].map(|across| wedge((0, across), (back, across))),
        }
    }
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

/// A tile as it is swept: upright or transposed.
struct View<'a> {
    distances: &'a mut Window<f64>,
    weights: &'a Window<f64>,
    prices: &'a [Square<f64>; 8],
    lengths: &'a [Square<f64>],
    least_share: f64,
}

impl View<'_> {
    #[inline(always)]
    fn sweep<S: Simd, const IS_SKEWED: bool>(
        &mut self,
        simd: S,
        stencils: &[Stencil; 2],
        mut is_up: bool,
    ) -> (bool, u64) {
        // For each direction, the rows that are due: they, or the row before, have fallen since its last pass.
        let (mut due, mut fell, mut count) = ([u16::MAX; 2], false, 0);
        let mut is_first_pass = true;
        while due != [0; 2] {
            let (pass, other) = (usize::from(is_up), usize::from(!is_up));
            for turn in 0..SIDE {
                let row = if is_up { SIDE - 1 - turn } else { turn };
                if due[pass] >> row & 1 == 0
                    || !(is_first_pass || self.has_lower_row_before(simd, &stencils[pass], row))
                {
                    continue;
                }
                count += 1;
                if self.relax::<S, IS_SKEWED>(simd, &stencils[pass], row) {
                    let (bit, below, above) = (1 << row, 1 << row << 1, 1 << row >> 1);
                    due[pass] |= if is_up { above } else { below };
                    due[other] |= bit | if is_up { below } else { above };
                    fell = true;
                }
            }
            (due[pass], is_up, is_first_pass) = (0, !is_up, false);
        }
        (fell, count)
    }

    /// Whether some cell of a row is above a neighbour in the row before. If not, a row that has been
    /// relaxed from itself has nothing to gain.
    #[inline(always)]
    fn has_lower_row_before<S: Simd>(&self, simd: S, stencil: &Stencil, row: usize) -> bool {
        let before = |across| self.distances.row(row, (stencil.back, across));
        let least = Floats::<S>::load(simd, before(-1))
            .min(Row::load(simd, before(0)))
            .min(Row::load(simd, before(1)));
        // A wall is never reached, so it is above all, and must not count.
        let own = Floats::<S>::load(simd, self.distances.row(row, (0, 0)));
        least
            .gated(Row::load(simd, self.weights.row(row, (0, 0))))
            .less(own)
            .any()
    }

    /// Tricks 2 and 3. Returns whether any distance fell.
    #[inline(always)]
    fn relax<S: Simd, const IS_SKEWED: bool>(
        &mut self,
        simd: S,
        stencil: &Stencil,
        row: usize,
    ) -> bool {
        macro_rules! at {
            ($window:ident, $offset:expr) => {
                Floats::<S>::load(simd, self.$window.row(row, $offset))
            };
            ($tables:ident[$index:expr]) => {
                Floats::<S>::load(simd, &self.$tables[$index % 8].0[row % SIDE * SIDE..])
            };
        }
        let back = stencil.back;
        // The weight across a triangle. It is infinite if the rule for corners forbids its diagonal.
        macro_rules! weight {
            ($wedge:expr, $side:expr, $across:expr) => {
                weight_across(
                    at!(weights, (0, 0)),
                    at!(weights, $side),
                    at!(weights, (back, $across)),
                )
                .gated(at!(prices[$wedge.moves[1]]))
            };
        }
        macro_rules! skewed {
            ($wedge:expr, $side:expr, $diagonal:expr, $weight:expr) => {{
                let [a, b, c] = $wedge.moves;
                skewed_crossing(
                    [at!(lengths[a]), at!(lengths[b]), at!(lengths[c])],
                    $side,
                    $diagonal,
                    $weight,
                )
                .0
            }};
        }
        let share = Floats::<S>::splat(simd, self.least_share);
        let known = at!(distances, (0, 0));
        let [left, right] = &stencil.ahead;
        let (side, price) = (at!(distances, (back, 0)), at!(prices[left.moves[0]]));
        let diagonals = [at!(distances, (back, -1)), at!(distances, (back, 1))];
        let by_diagonal = diagonals[0]
            .plus(at!(prices[left.moves[1]]))
            .min(diagonals[1].plus(at!(prices[right.moves[1]])));
        let mut best = known.min(side.plus(price)).min(by_diagonal);
        if IS_SKEWED {
            best = best.min(skewed!(
                left,
                side,
                diagonals[0],
                weight!(left, (back, 0), -1)
            ));
            best = best.min(skewed!(
                right,
                side,
                diagonals[1],
                weight!(right, (back, 0), 1)
            ));
        } else if side.plus(price.times(share)).less(best).any() {
            let rises = [
                left.shape
                    .squared_rise(side, diagonals[0], weight!(left, (back, 0), -1)),
                right
                    .shape
                    .squared_rise(side, diagonals[1], weight!(right, (back, 0), 1)),
            ];
            best = best.min(left.shape.offer(side, rises[0].min(rises[1])));
        }

        // The rim's cells at the two ends of the row, each in the lane that it touches.
        let ends = [
            at!(distances, (0, -1)).without(!1),
            at!(distances, (0, 1)).without(u16::MAX >> 1),
        ];
        loop {
            let before = best;
            macro_rules! from_beside {
                ($end:literal, $across:literal) => {{
                    let wedge = &stencil.beside[$end];
                    let (side, price) = (
                        best.shifted(-$across).min(ends[$end]),
                        at!(prices[wedge.moves[0]]),
                    );
                    let may_gain = if IS_SKEWED {
                        side.min(diagonals[$end]).gated(price)
                    } else {
                        side.plus(price.times(share))
                    };
                    if may_gain.less(best).any() {
                        let weight = weight!(wedge, (0, $across), $across);
                        let across = match IS_SKEWED {
                            true => skewed!(wedge, side, diagonals[$end], weight),
                            false => wedge.shape.offer(
                                side,
                                wedge.shape.squared_rise(side, diagonals[$end], weight),
                            ),
                        };
                        best = best.min(side.plus(price)).min(across);
                    }
                }};
            }
            from_beside!(0, -1);
            from_beside!(1, 1);
            if !best.less(before).any() {
                break;
            }
        }
        let fell = best.less(known).any();
        if fell {
            self.distances.set_line(false, row as isize, &best.lanes());
        }
        fell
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
