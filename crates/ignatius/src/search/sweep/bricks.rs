//! Tile sweeps in a volume.
//!
//! A *brick* is the tiles that lie in one place of sixteen planes. When one of them has its turn, all are
//! settled together, since a route on rough ground changes planes every few steps. In scalar form:
//!
//! ```text
//! repeat until no distance falls:
//!     for each plane and each of its rows, forwards and then backwards:
//!         for each cell, and each move that enters it from this row or an earlier one:
//!             distance[cell] = min(distance[cell], distance[cell - move] + price)
//! ```
//!
//! 1. A row is a vector, and the planes are transposed if the front runs along the rows.
//! 2. A row is relaxed only from rows that have fallen since the last pass that way.
//! 3. Steps are priced as they are taken. Tables for 26 moves would not fit the cache.

use super::board::{Board, Visit};
use super::faces::{Faces, Settled};
use super::pricer::{in_view, price_in_volume};
use super::ripple::relax_remote;
use crate::model::{Charge, MoveTable, Stack, Tile, memory};
use crate::search::budget::Stop;
use crate::search::tile_queue::Lines;
use crate::simd::{Arithmetic, Floats, Level, Row, RowMask, SIDE, on_level, outlined};
use crate::weights::{Graph, Window, prefetch_rows};
use fearless_simd::Simd;

/// The planes of a brick.
const DEPTH: usize = 16;
/// The work of loading and keeping one plane, and of relaxing one row from another.
const PLANE_UNITS: u64 = 400;
const ROW_UNITS: u64 = 5;

/// A move's length by whether it changes the plane, the row and the column. It is infinite for none.
type Lengths = [[[f64; 2]; 2]; 2];

/// For each plane, a bit for each row.
type Rows = [u16; DEPTH];

/// The memory of a visit.
struct Sweeper<'a> {
    graph: Graph<'a>,
    stack: Stack,
    /// Upright, and then transposed.
    lengths: [Lengths; 2],
    /// For each plane of the brick, with nothing reached in the rim.
    distances: Vec<Window<f64>>,
    transposed_distances: Vec<Window<f64>>,
    /// For the plane before the brick, its own, and the plane after.
    weights: Vec<Window<f64>>,
    transposed_weights: Vec<Window<f64>>,
    faces: Faces<'a>,
}

/// The way that a front runs through a brick.
#[derive(Clone, Copy)]
struct Course {
    is_transposed: bool,
    /// Towards the first plane, and towards the first row of the view.
    is_back: [bool; 2],
}

/// Visits the bricks of a board until no tile waits.
pub(super) fn sweep_bricks(
    level: Level,
    graph: Graph<'_>,
    stack: Stack,
    board: &mut impl Board<f64>,
) -> Result<(), Stop> {
    let windows = |more: usize| memory::filled(DEPTH.min(stack.planes) + more, Window::new());
    let mut sweeper = Box::new(Sweeper {
        graph,
        stack,
        lengths: [false, true].map(|is_transposed| lengths_of(graph.table, is_transposed)),
        distances: windows(0)?,
        transposed_distances: windows(0)?,
        weights: windows(2)?,
        transposed_weights: windows(0)?,
        faces: Faces::new(graph.table, stack.tile_pitch()),
    });
    on_level!(level, floats: true, simd => {
        while let Some(visit) = board.next(simd)? {
            sweeper.visit(simd, board, visit)?;
        }
        Ok(())
    })
}

fn lengths_of(table: &MoveTable, is_transposed: bool) -> Lengths {
    let mut lengths = [[[f64::INFINITY; 2]; 2]; 2];
    for known in &table.moves {
        let (down, right) = in_view(table.shift_of(known), is_transposed);
        lengths[known.planes.unsigned_abs()][down.unsigned_abs()][right.unsigned_abs()] =
            known.length;
    }
    lengths
}

impl Course {
    /// By the votes of the tiles that gained from beside them, and by the face that has gained more.
    fn of(visits: &[Visit]) -> Self {
        let headings = || visits.iter().filter_map(|visit| visit.heading);
        let is_transposed =
            2 * headings().filter(|heading| heading.is_across).count() > headings().count();
        let along = headings().filter(|heading| heading.is_across == is_transposed);
        let votes: i32 = along
            .map(|heading| if heading.is_back { 1 } else { -1 })
            .sum();
        let area = |visit: &Visit| visit.dirty.rows.count_ones() * visit.dirty.cols.count_ones();
        let (early, late) = visits.split_at(visits.len() / 2);
        let [early, late] = [early, late].map(|half| half.iter().map(area).sum::<u32>());
        Self {
            is_transposed,
            is_back: [late > early, votes > 0],
        }
    }
}

impl Sweeper<'_> {
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        board: &mut impl Board<f64>,
        woken: Visit,
    ) -> Result<(), Stop> {
        let (graph, pitch) = (self.graph, self.stack.tile_pitch());
        let own = (woken.tile.row / pitch) as usize;
        let depth = DEPTH.min(self.stack.planes - own / DEPTH * DEPTH);
        let before = woken.tile.offset(-pitch * (1 + own % DEPTH) as i32, 0);
        let tile_in = |plane: usize| before.offset(pitch * (1 + plane) as i32, 0);

        let mut visits = [woken; DEPTH];
        self.distances[own % DEPTH].set_tile(&board.page().0);
        for plane in (0..depth).filter(|&plane| plane != own % DEPTH) {
            board.turn_to(tile_in(plane))?;
            visits[plane] = board.claim(simd);
            self.distances[plane].set_tile(&board.page().0);
        }
        self.load_weights(simd, before, depth);
        let mut fallen = visits.map(|visit| visit.dirty);
        let rows = self.settle(simd, Course::of(&visits[..depth]), &mut fallen[..depth]);

        for (plane, &fallen) in fallen[..depth]
            .iter()
            .enumerate()
            .filter(|(_, fallen)| fallen.rows != 0)
        {
            board.turn_to(tile_in(plane))?;
            self.distances[plane].copy_tile(&mut board.page().0);
            board.keep(simd, fallen)?;
        }
        let brick = Settled {
            before,
            distances: &self.distances[..depth],
            fallen: &fallen,
            weights: &self.weights,
        };
        self.faces.relax(simd, board, &brick)?;
        for (plane, &fallen) in fallen[..depth]
            .iter()
            .enumerate()
            .filter(|_| graph.table.has_remote_steps())
        {
            relax_remote(board, graph, tile_in(plane), fallen)?;
        }
        board.finish(PLANE_UNITS * depth as u64 + ROW_UNITS * rows, 0)
    }

    #[inline(always)]
    fn load_weights<S: Simd>(&mut self, simd: S, before: Tile, depth: usize) {
        let (graph, pitch) = (self.graph, self.stack.tile_pitch());
        let is_in_grid = |tile: Tile| graph.table.shape.contains(tile.corner());
        outlined!(
            simd,
            for (plane, weights) in (0..).zip(&mut self.weights[..depth + 2]) {
                let tile = before.offset(pitch * plane, 0);
                if is_in_grid(tile.offset(pitch, 0)) {
                    prefetch_rows::<S, 1>(simd, graph, tile.offset(pitch, 0), 0..SIDE + 2);
                }
                if is_in_grid(tile) {
                    weights.load_weights(simd, graph, tile);
                }
            }
        );
    }

    /// Sweeps from the `fallen` lines until nothing falls, and adds the lines that do. Returns how often a
    /// row was relaxed from another, or from itself.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, course: Course, fallen: &mut [Lines]) -> u64 {
        let (depth, is_transposed) = (fallen.len(), course.is_transposed);
        outlined!(simd, {
            if is_transposed {
                for (plane, fallen) in fallen.iter_mut().enumerate() {
                    self.distances[plane]
                        .transpose_tile_into(simd, &mut self.transposed_distances[plane]);
                    self.weights[plane + 1]
                        .transpose_tile_into(simd, &mut self.transposed_weights[plane]);
                    *fallen = fallen.transposed();
                }
            }
            let (distances, weights) = match is_transposed {
                true => (
                    &mut self.transposed_distances[..depth],
                    &self.transposed_weights[..depth],
                ),
                false => (&mut self.distances[..depth], &self.weights[1..=depth]),
            };
            let lengths = &self.lengths[usize::from(is_transposed)];
            let mut view = View {
                distances,
                weights,
                lengths,
                fallen,
                count: 0,
            };
            // The charge is a constant in each copy of the loops.
            match self.graph.table.charge {
                Charge::Enter => outlined!(simd, view.sweep(simd, Charge::Enter, course.is_back)),
                Charge::Leave => outlined!(simd, view.sweep(simd, Charge::Leave, course.is_back)),
                Charge::Mean => outlined!(simd, view.sweep(simd, Charge::Mean, course.is_back)),
            }
            let count = view.count;
            for (plane, fallen) in fallen
                .iter_mut()
                .enumerate()
                .filter(|(_, fallen)| is_transposed && fallen.rows != 0)
            {
                self.transposed_distances[plane]
                    .transpose_tile_into(simd, &mut self.distances[plane]);
                *fallen = fallen.transposed();
            }
            count
        })
    }
}

/// A brick as it is swept: upright or transposed.
struct View<'a> {
    distances: &'a mut [Window<f64>],
    weights: &'a [Window<f64>],
    lengths: &'a Lengths,
    fallen: &'a mut [Lines],
    count: u64,
}

impl View<'_> {
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, charge: Charge, mut is_back: [bool; 2]) {
        let depth = self.distances.len();
        // The rows that have not been relaxed from themselves.
        let mut unswept: Rows =
            std::array::from_fn(|plane| self.fallen.get(plane).map_or(0, |lines| lines.rows));
        // The rows that have fallen since the last pass this way, and since the last the other way.
        let (mut stale, mut next) = (unswept, unswept);
        while stale != [0; DEPTH] {
            let [plane_step, row_step] = is_back.map(|is_back| if is_back { -1 } else { 1 });
            for turn in 0..depth {
                let plane = if is_back[0] { depth - 1 - turn } else { turn };
                let before = plane.wrapping_add_signed(-plane_step);
                let stale_before = if turn == 0 { 0 } else { stale[before % DEPTH] };
                if stale_before | stale[plane % DEPTH] == 0 {
                    continue;
                }
                let rows = [stale_before, stale[plane % DEPTH], unswept[plane % DEPTH]];
                let fell = self.sweep_plane(simd, charge, [plane, before], row_step, rows);
                stale[plane % DEPTH] |= fell;
                next[plane % DEPTH] |= fell;
            }
            (stale, next, unswept) = (next, [0; DEPTH], [0; DEPTH]);
            is_back = is_back.map(|is_back| !is_back);
        }
    }

    /// One pass over a plane's rows, given the stale rows of the plane before and its own. Returns the
    /// rows that were relaxed from themselves.
    #[inline(always)]
    fn sweep_plane<S: Simd>(
        &mut self,
        simd: S,
        charge: Charge,
        [plane, before]: [usize; 2],
        row_step: isize,
        [stale_before, mut stale, unswept]: [u16; 3],
    ) -> u16 {
        let [within, between] = *self.lengths;
        // Of the three rows nearest in the plane before, those that a move comes from.
        let near = if between[1][0] < f64::INFINITY {
            0b111
        } else {
            0b010
        };
        let (mut fell, mut cols) = (0, 0);
        let zero = Row::splat(simd, std::hint::black_box(0.0));
        for turn in 0..SIDE {
            let row = if row_step < 0 { SIDE - 1 - turn } else { turn };
            let above = u32::from(stale_before) << 1 >> row & near;
            let is_behind_stale =
                u32::from(stale) << 1 >> (row + 1).wrapping_add_signed(-row_step) & 1 == 1;
            let is_unswept = unswept >> row & 1 == 1;
            if above == 0 && !is_behind_stale && !is_unswept {
                continue;
            }
            let weight = |plane: usize, offset| self.weights[plane].row(row, offset);
            let own = Floats::<S>::load(simd, weight(plane, (0, 0)));
            let known = Floats::<S>::load(simd, self.distances[plane].row(row, (0, 0)));
            let mut best = known;
            macro_rules! step {
                ($plane:expr, $offset:expr, $length:expr) => {{
                    let price = price_in_volume(
                        simd,
                        charge,
                        $length,
                        Row::load(simd, weight($plane, $offset)),
                        own,
                    );
                    best = best
                        .min(price.plus(Row::load(simd, self.distances[$plane].row(row, $offset))));
                }};
            }
            macro_rules! from_row {
                ($is_due:expr, $plane:expr, $down:expr, $lengths:expr) => {
                    if $is_due {
                        let [straight, slanted] = $lengths;
                        step!($plane, ($down, 0), straight);
                        if slanted < f64::INFINITY {
                            step!($plane, ($down, -1), slanted);
                            step!($plane, ($down, 1), slanted);
                        }
                        self.count += 1;
                    }
                };
            }
            from_row!(above & 0b001 != 0, before, -1, between[1]);
            from_row!(above & 0b010 != 0, before, 0, between[0]);
            from_row!(above & 0b100 != 0, before, 1, between[1]);
            from_row!(is_behind_stale, plane, -row_step, within[1]);
            if !best.less(known).any() && !is_unswept {
                continue;
            }
            let from_left = price_in_volume(
                simd,
                charge,
                within[0][1],
                Row::load(simd, weight(plane, (0, -1))),
                own,
            );
            let from_right = price_in_volume(
                simd,
                charge,
                within[0][1],
                Row::load(simd, weight(plane, (0, 1))),
                own,
            );
            loop {
                let (left, right) = best.shifted_both(zero);
                let offers = left.plus(from_left).min(right.plus(from_right));
                self.count += 1;
                if !offers.less(best).any() {
                    break;
                }
                best = best.min(offers);
            }
            cols |= best.below(known);
            self.distances[plane].set_line(false, row as isize, &best.lanes());
            stale |= 1 << row;
            fell |= 1 << row;
        }
        self.fallen[plane] = self.fallen[plane].or(Lines { rows: fell, cols });
        fell
    }
}
