//! The [`Parents`](super::parents::Parents) of all the cells of a tile at once, by the sweeps' prices.

use super::parents::Tracer;
use crate::model::tolerance;
use crate::model::{COMPASS, MAX_MOVES, Move, MoveTable, Tile, Total};
use crate::search::{Page, Pricer, Query, Windows, price_in_volume};
use crate::simd::{AREA, Arithmetic, Floats, Lane, Level, Real, Row, SIDE, each_bit, on_level};
use crate::weights::{Graph, Window};
use fearless_simd::Simd;

/// A bit for each cell of a tile, in a word for each row.
pub(super) type TileBits = [u16; SIDE];

/// For each move back to the seeds, the cells that it takes to a parent. Seeds are not told apart.
pub(super) struct TileParents {
    /// The cells that are reached within the limit.
    pub reached: TileBits,
    /// By a tight step from a lower distance. With one seed and no links, the first of these does not
    /// matter, so a cell that has one may have all of `near`.
    pub lower: [TileBits; MAX_MOVES],
    /// By a step from a lower distance that is tight but for the order of rounding, or quite.
    pub near: [TileBits; MAX_MOVES],
    /// A cell may have a parent by a link, and then needs no tight move.
    has_links: bool,
    distances: Window<f64>,
    /// In a volume, the distances and the weights in the plane before the tile's, and in the one after.
    beside: Vec<[Window<f64>; 2]>,
    windows: Windows<f64>,
    /// For each move.
    costs: Vec<Aligned>,
    /// The highest sum that counts as each cell's distance.
    highest: Aligned,
}

#[derive(Clone)]
#[repr(align(64))]
struct Aligned([f64; AREA]);

impl TileParents {
    pub fn new(back: &MoveTable, has_links: bool) -> Self {
        let planes_beside = if back.volume().is_some() { 2 } else { 0 };
        Self {
            has_links,
            reached: [0; _],
            lower: [[0; _]; _],
            near: [[0; _]; _],
            distances: Window::new(),
            beside: (0..planes_beside)
                .map(|_| [Window::new(), Window::new()])
                .collect(),
            windows: Windows::new(),
            costs: vec![Aligned([0.0; _]); back.moves.len()],
            highest: Aligned([0.0; _]),
        }
    }

    /// Whether vectors see all the moves from a tile, and round as the search did.
    pub(super) fn suits_vectors<P: Page>(tracer: &Tracer<'_, P>, tile: Tile) -> bool {
        let (table, query) = (tracer.graph.table, tracer.query);
        table.reach <= 2
            && !query.model.is_any_angle
            && size_of::<P::Total>() <= size_of::<f64>()
            && (query.is_integral() || !query.totals.may_overflow())
            && table.lines_at_joined_edges(tile) == [0; 2]
    }

    pub(super) fn find_by_cell<P: Page>(&mut self, tracer: &Tracer<'_, P>, tile: Tile) {
        let limit = tracer
            .query
            .totals
            .limit
            .map_or(Total::TOO_DEAR, Total::from_cost);
        (self.reached, self.lower, self.near) = ([0; _], [[0; _]; _], [[0; _]; _]);
        for position in 0..AREA {
            let (cell, row, bit) = (tile.cell(position), position / SIDE, 1 << (position % SIDE));
            let distance = tracer.distances.get(cell);
            if distance > limit || distance == Lane::UNREACHED {
                continue;
            }
            self.reached[row] |= bit;
            if tracer.root(cell, distance).is_none() {
                let parents = tracer.parents(cell, distance);
                for index in 0..tracer.graph.table.moves.len() {
                    self.lower[index][row] |= bit * (parents.lower >> index & 1) as u16;
                    self.near[index][row] |= bit * (parents.near >> index & 1) as u16;
                }
            }
        }
    }

    /// The tile must [suit vectors](Self::suits_vectors).
    pub(super) fn find<P: Page>(&mut self, level: Level, tracer: &Tracer<'_, P>, tile: Tile) {
        on_level!(level, floats: true, _simd => load_distances(tracer, tile, &mut self.distances));
        if let Some(stack) = tracer.graph.table.volume() {
            let pitch = stack.tile_pitch();
            for (down, [distances, weights]) in [-pitch, pitch].into_iter().zip(&mut self.beside) {
                let there = tile.offset(down, 0);
                if !tracer.graph.table.shape.contains(there.corner()) {
                    *distances = Window::new();
                    continue;
                }
                on_level!(level, floats: true, simd => {
                    load_distances(tracer, there, distances);
                    weights.load_weights(simd, tracer.graph, there);
                });
            }
        }
        self.compare(level, tracer.graph, tracer.query, tile);
        if tracer.hides_plateaus {
            self.tell_plateaus(level, tracer.graph, tile);
        }
    }

    /// Where distances [hide plateaus](Tracer::hides_plateaus), a lowest neighbour is a lower parent
    /// unless it is free, whatever its distance.
    fn tell_plateaus(&mut self, level: Level, graph: Graph<'_>, tile: Tile) {
        on_level!(level, floats: true, simd => self.keep_paying_parents(simd, graph, tile));
    }

    #[inline(always)]
    fn keep_paying_parents<S: Simd>(&mut self, simd: S, graph: Graph<'_>, tile: Tile) {
        self.windows.load(simd, graph, tile);
        let zero = Floats::<S>::splat(simd, 0.0);
        for row in 0..SIDE {
            let least = self.least_beside(simd, row);
            for (index, &offset) in COMPASS[..4].iter().enumerate() {
                let is_higher = least.below(Row::load(simd, self.distances.row(row, offset)));
                let costs_something =
                    zero.below(Row::load(simd, self.windows.weights.row(row, offset)));
                self.near[index][row] = self.reached[row] & !is_higher & costs_something;
            }
        }
        self.lower[..4].copy_from_slice(&self.near[..4]);
    }

    /// For each cell of a row, the least distance of its four neighbours.
    #[inline(always)]
    fn least_beside<S: Simd>(&self, simd: S, row: usize) -> Floats<S> {
        let mut least = Floats::<S>::load(simd, self.distances.row(row, COMPASS[0]));
        for &offset in &COMPASS[1..4] {
            least = least.min(Row::load(simd, self.distances.row(row, offset)));
        }
        least
    }

    fn compare(&mut self, level: Level, graph: Graph<'_>, query: &Query, tile: Tile) {
        on_level!(level, floats: true, simd => self.compare_rows(simd, graph, query, tile));
    }

    #[inline(always)]
    fn compare_rows<S: Simd>(&mut self, simd: S, graph: Graph<'_>, query: &Query, tile: Tile) {
        let beyond_limit = Floats::<S>::splat(simd, query.totals.beyond_limit());
        for (row, reached) in self.reached.iter_mut().enumerate() {
            *reached = Floats::<S>::load(simd, self.distances.row(row, (0, 0))).below(beyond_limit);
        }
        if query.is_node_weighted {
            self.find_lowest(simd);
        } else {
            self.find_by_cost(simd, graph, query, tile);
        }
    }

    /// One cost serves all four steps into a cell, so the tight ones come from its lowest neighbours.
    #[inline(always)]
    fn find_lowest<S: Simd>(&mut self, simd: S) {
        for row in 0..SIDE {
            let least = self.least_beside(simd, row);
            let falling =
                least.below(Row::load(simd, self.distances.row(row, (0, 0)))) & self.reached[row];
            for (index, &offset) in COMPASS[..4].iter().enumerate() {
                self.near[index][row] =
                    falling & !least.below(Row::load(simd, self.distances.row(row, offset)));
            }
        }
        self.lower[..4].copy_from_slice(&self.near[..4]);
    }

    #[inline(always)]
    fn find_by_cost<S: Simd>(&mut self, simd: S, graph: Graph<'_>, query: &Query, tile: Tile) {
        let Self {
            reached,
            lower,
            near,
            has_links,
            distances,
            beside,
            windows,
            costs,
            highest,
        } = self;
        let table = graph.table;
        let tie = Floats::<S>::splat(
            simd,
            if query.minds_rounding() {
                tolerance::TIE
            } else {
                0.0
            },
        );
        // Below this distance no step is lost in rounding, so a nearly tight one is from a lower cell.
        let shortest = table
            .moves
            .iter()
            .fold(f64::INFINITY, |shortest, known| known.length.min(shortest));
        let fine = Floats::<S>::splat(
            simd,
            table.least_rate(query.range.least) * shortest / (4.0 * tolerance::TIE),
        );
        // The cells whose nearly tight moves get a second look, to see which are quite tight and lower.
        let mut in_doubt = [0; SIDE];
        for (row, in_doubt) in in_doubt.iter_mut().enumerate() {
            let own = Floats::<S>::load(simd, distances.row(row, (0, 0)));
            own.plus(own.abs().times(tie))
                .store(&mut highest.0[row * SIDE..]);
            *in_doubt = if *has_links {
                u16::MAX
            } else {
                !own.abs().below(fine)
            };
        }

        windows.load(simd, graph, tile);
        let pricer = Pricer {
            graph,
            charge: table.charge,
            tile,
            windows,
            is_transposed: false,
        };
        // With several sources, it matters which of a cell's nearly tight moves is the first tight one.
        let needs_first = query.minds_rounding() && query.seeds.len() != 1;
        let distances_after = |known: &Move| match known.planes {
            0 => &*distances,
            planes => &beside[usize::from(planes > 0)][0],
        };
        let mut any = [0; SIDE];
        for (index, (known, costs)) in table.moves.iter().zip(costs.iter_mut()).enumerate() {
            let (before, shift) = (distances_after(known), table.shift_of(known));
            if known.planes == 0 {
                pricer.table(simd, index, &mut costs.0);
            } else {
                let [_, their_weights] = &beside[usize::from(known.planes > 0)];
                for row in 0..SIDE {
                    let left = Row::load(simd, windows.weights.row(row, (0, 0)));
                    let entered = Row::load(simd, their_weights.row(row, shift));
                    price_in_volume(simd, table.charge, known.length, left, entered)
                        .store(&mut costs.0[row * SIDE..]);
                }
            }
            let mut lanes = [0; SIDE];
            for (row, lanes) in lanes.iter_mut().enumerate() {
                let after = Floats::<S>::load(simd, before.row(row, shift))
                    .plus(Row::load(simd, &costs.0[row * SIDE..]));
                *lanes = !Floats::<S>::load(simd, &highest.0[row * SIDE..]).below(after);
            }
            for row in 0..SIDE {
                lanes[row] &= reached[row];
                in_doubt[row] |= if needs_first {
                    any[row] & lanes[row]
                } else {
                    0
                };
                any[row] |= lanes[row];
            }
            (near[index % MAX_MOVES], lower[index % MAX_MOVES]) = (lanes, lanes);
        }

        for (index, (known, costs)) in table.moves.iter().zip(costs.iter()).enumerate() {
            let (lower, near) = (&mut lower[index % MAX_MOVES], &mut near[index % MAX_MOVES]);
            let rows = (0..SIDE).fold(0, |rows, row| {
                rows | u16::from(near[row] & in_doubt[row] != 0) << row
            });
            for row in each_bit(rows).map(|row| row % SIDE) {
                let (own, before) = (
                    Floats::<S>::load(simd, distances.row(row, (0, 0))),
                    Floats::<S>::load(simd, distances_after(known).row(row, table.shift_of(known))),
                );
                near[row] &= before.below(own);
                lower[row] =
                    near[row] & !own.below(before.plus(Row::load(simd, &costs.0[row * SIDE..])));
            }
        }
    }
}

#[inline(always)]
fn load_distances<P: Page>(tracer: &Tracer<'_, P>, tile: Tile, window: &mut Window<f64>) {
    let (table, rim) = (&tracer.distances, tracer.graph.table.reach as isize);
    if let Some(flat) = table.flat() {
        return window.load_values(flat.shape, &flat.values, tile, rim as usize);
    }
    for down in -1..=1 {
        let pages =
            [-1, 0, 1].map(|right| &table.pages[table.tiles.slot(tile.offset(down, right))]);
        let rows = match down {
            -1 => -rim..0,
            0 => 0..SIDE as isize,
            _ => SIDE as isize..SIDE as isize + rim,
        };
        for row in rows {
            let (first, mut middle) = (row as usize % SIDE * SIDE, [0.0; SIDE]);
            for (lane, value) in middle.iter_mut().enumerate() {
                *value = pages[1].get_f64(first + lane);
            }
            let ends = [
                pages[0].get_f64(first + SIDE - 2),
                pages[0].get_f64(first + SIDE - 1),
                pages[2].get_f64(first),
                pages[2].get_f64(first + 1),
            ];
            window.set_row(row, &middle, ends);
        }
    }
}
