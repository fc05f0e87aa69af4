//! Offering the distances on a settled tile's borders to the tiles around it.

use super::board::Board;
use super::pricer::in_view;
use super::prices::Prices;
use crate::model::{Compass, MoveTable, Tile};
use crate::search::budget::Stop;
use crate::search::tile_queue::Lines;
use crate::simd::{AREA, Arithmetic, Row, SIDE, WideLane, each_bit};
use crate::weights::{FromWeight, Graph};
use fearless_simd::Simd;

/// The lanes past either end of a row that a move can lead to. They lie in the diagonal tiles.
const CORNERS: [isize; 4] = [-2, -1, SIDE as isize, SIDE as isize + 1];

/// One of a tile's four sides.
#[derive(Clone, Copy)]
pub(super) struct Side {
    is_column: bool,
    /// -1 at the top or the left, and 1 at the others.
    outwards: isize,
    /// The moves that can leave by it.
    moves: u32,
    /// The rows, or columns, from which they can.
    lines: u16,
}

impl Side {
    pub fn all(table: &MoveTable) -> [Self; 4] {
        [(false, -1), (false, 1), (true, -1), (true, 1)].map(|(is_column, outwards)| {
            let leaving = table
                .moves
                .iter()
                .enumerate()
                .filter(|(_, known)| in_view(known.offset, is_column).0 * outwards > 0);
            let first_lines = (1u16 << table.reach) - 1;
            Self {
                is_column,
                outwards,
                moves: leaving.fold(0, |moves, (index, _)| moves | 1 << index),
                lines: if outwards < 0 {
                    first_lines
                } else {
                    first_lines.reverse_bits()
                },
            }
        })
    }
}

#[inline(always)]
pub(super) fn read_line<S: Simd, L: WideLane>(
    simd: S,
    cells: &[L; AREA],
    is_column: bool,
    line: usize,
) -> L::Row<S> {
    if is_column {
        Row::gather(simd, cells, line)
    } else {
        Row::load(simd, &cells[line % SIDE * SIDE..])
    }
}

/// A tile that has just been settled.
pub(super) struct Settled<'a, L> {
    pub tile: Tile,
    pub graph: Graph<'a>,
    pub prices: &'a Prices<L>,
    pub fallen: Lines,
}

impl<L: WideLane + FromWeight> Settled<'_, L> {
    /// Takes the steps out of one side, from the lines whose distances fell.
    #[inline(always)]
    pub(super) fn relax_border<S: Simd>(
        &self,
        simd: S,
        board: &mut impl Board<L>,
        side: &Side,
    ) -> Result<(), Stop> {
        let Side {
            is_column,
            outwards,
            ..
        } = *side;
        let Lines { rows, cols } = self.fallen;
        let fallen = side.lines & if is_column { cols } else { rows };
        if fallen == 0 {
            return Ok(());
        }
        let graph = self.graph;
        let tile = self.tile;
        let (down, right) = in_view((outwards, 0), is_column);
        let next = tile.offset(down as i32, right as i32);
        if !graph.table.shape.contains(next.corner()) {
            return Ok(());
        }
        for depth in 0..graph.table.reach as isize {
            // The line that is entered, counted from this tile's first.
            let beyond = if outwards < 0 {
                -1 - depth
            } else {
                SIDE as isize + depth
            };
            let cells = &board.page().0;
            let (offers, corners) = match graph.table.compass {
                Compass::None => self.offers(simd, cells, side, fallen, beyond),
                _ => self.compass_offers(simd, cells, side),
            };
            // Steps into the diagonal tiles are taken with the top and bottom sides only.
            for (total, beside) in corners.into_iter().zip(CORNERS) {
                if !is_column && total < L::UNREACHED {
                    board.lower(tile.corner().offset((beyond, beside)), total.into())?;
                }
            }
            board.offer_line(simd, next, is_column, beyond as usize % SIDE, offers)?;
        }
        Ok(())
    }

    /// What the `fallen` lines offer to the line `beyond` a side, and to the [`CORNERS`] beside that.
    #[inline(always)]
    fn offers<S: Simd>(
        &self,
        simd: S,
        cells: &[L; AREA],
        side: &Side,
        fallen: u16,
        beyond: isize,
    ) -> (L::Row<S>, [L; 4]) {
        let graph = self.graph;
        let is_column = side.is_column;
        let mut offers = L::Row::<S>::splat(simd, L::UNREACHED);
        let mut corners = [L::UNREACHED; 4];
        for index in each_bit(side.moves) {
            let (along, across) = in_view(graph.table.moves[index].offset, is_column);
            let line = (beyond - along) as usize;
            if line >= SIDE || fallen >> line & 1 == 0 {
                continue;
            }
            let costs = self
                .prices
                .line(simd, graph, self.tile, index, is_column, line);
            let totals = costs.plus(read_line(simd, cells, is_column, line));
            offers = offers.min(totals.shifted(across));
            if !is_column && across != 0 {
                let lanes = totals.lanes();
                for (corner, beside) in corners.iter_mut().zip(CORNERS) {
                    let total = lanes.get((beside - across) as usize);
                    *corner = total
                        .filter(|total| *total < corner)
                        .map_or(*corner, |total| *total);
                }
            }
        }
        (offers, corners)
    }

    /// [`Self::offers`] for a compass, whose shifts are known beforehand.
    #[inline(always)]
    fn compass_offers<S: Simd>(
        &self,
        simd: S,
        cells: &[L; AREA],
        side: &Side,
    ) -> (L::Row<S>, [L; 4]) {
        let graph = self.graph;
        let line = if side.outwards < 0 { 0 } else { SIDE - 1 };
        let distances = read_line(simd, cells, side.is_column, line);
        macro_rules! totals {
            ($across:literal) => {{
                let step = (side.outwards, $across);
                distances.plus(
                    self.prices
                        .compass_line(simd, graph, side.is_column, line, step),
                )
            }};
        }
        let straight = totals!(0);
        let none = L::UNREACHED;
        if graph.table.compass == Compass::Four {
            return (straight, [none; 4]);
        }
        let (lower, higher) = (totals!(-1), totals!(1));
        (
            straight.min(lower.shifted(-1)).min(higher.shifted(1)),
            [none, lower.lanes()[0], higher.lanes()[SIDE - 1], none],
        )
    }
}
