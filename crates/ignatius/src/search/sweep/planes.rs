//! Offering a settled tile's distances to the planes above and below it, in a volume.
//!
//! In scalar form:
//!
//! ```text
//! for each move to the other plane, and each cell of the tile:
//!     offer[cell + move] = min(offer[cell + move], distance[cell] + price)
//! ```
//!
//! The offers cover the tile that lies in the same place of that plane. With diagonals they also cover a
//! rim of one cell round it, whose sides and corners lie in eight more tiles.

use super::board::Board;
use super::pricer::{in_view, price_between_planes};
use crate::model::{Charge, MoveTable, Offset, Tile};
use crate::search::budget::Stop;
use crate::search::page::Square;
use crate::search::tile_queue::{Heading, Lines};
use crate::simd::{AREA, Arithmetic, Row, SIDE, WideLane, each_bit, outlined};
use crate::weights::{FromWeight, Graph, Window};
use fearless_simd::Simd;

/// The work of loading a plane's weights and offering it a page, and of one row's offers by one move.
const PLANE_UNITS: u64 = 120;
const ROW_UNITS: u64 = 2;

/// A move to another plane.
#[derive(Clone, Copy)]
struct Crossing<L> {
    /// Its rows and columns within the plane.
    shift: Offset,
    length: L,
    charge: Charge,
}

/// What a visit needs for the moves between planes.
pub(super) struct Planes<L> {
    /// To the plane before, and to the one after.
    crossings: [Vec<Crossing<L>>; 2],
    /// The rows of tiles from one plane to the next.
    pitch: i32,
    has_diagonals: bool,
    /// The settled tile's distances, with nothing reached in the rim.
    distances: Window<L>,
    /// The other plane's weights.
    weights: Window<L>,
    offers: Square<L>,
}

/// The three windows that offers are made from.
#[derive(Clone, Copy)]
struct Views<'a, L> {
    distances: &'a Window<L>,
    own_weights: &'a Window<L>,
    their_weights: &'a Window<L>,
}

impl<L: WideLane + FromWeight> Planes<L> {
    /// `None` unless the table is a volume's.
    pub fn new(table: &MoveTable) -> Option<Box<Self>> {
        let stack = table.volume()?;
        let crossings = [-1, 1].map(|planes| {
            let crossing = table.moves.iter().filter(|known| known.planes == planes);
            Vec::from_iter(crossing.map(|known| Crossing {
                shift: table.shift_of(known),
                length: L::from_f64(known.length),
                charge: table.charge,
            }))
        });
        Some(Box::new(Self {
            has_diagonals: crossings[0].len() > 1,
            crossings,
            pitch: (stack.pitch / SIDE) as i32,
            distances: Window::new(),
            weights: Window::new(),
            offers: Square([L::UNREACHED; AREA]),
        }))
    }

    /// Takes the steps to other planes from the `fallen` lines of a tile, and returns the work done.
    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        simd: S,
        board: &mut impl Board<L>,
        graph: Graph<'_>,
        (tile, heading): (Tile, Heading),
        own_weights: &Window<L>,
        fallen: Lines,
    ) -> Result<u64, Stop> {
        self.distances.set_tile(&board.page().0);
        let widened = |lines: u16| match self.has_diagonals {
            true => lines | lines << 1 | lines >> 1,
            false => lines,
        };
        let (rows, mut units) = (widened(fallen.rows), 0);
        for (side, down) in [-self.pitch, self.pitch].into_iter().enumerate() {
            let there = tile.offset(down, 0);
            if !graph.table.shape.contains(there.corner()) {
                continue;
            }
            self.weights.load_weights(simd, graph, there);
            let crossings = &self.crossings[side][..];
            let views = Views {
                distances: &self.distances,
                own_weights,
                their_weights: &self.weights,
            };
            views.offer_rows(simd, crossings, rows, &mut self.offers);
            board.offer_page(simd, there, rows, &self.offers, heading)?;
            if self.has_diagonals {
                views.offer_rim(simd, board, graph, crossings, there, fallen)?;
            }
            units +=
                PLANE_UNITS + ROW_UNITS * u64::from(rows.count_ones()) * crossings.len() as u64;
        }
        Ok(units)
    }
}

impl<L: WideLane + FromWeight> Views<'_, L> {
    /// The least offer to each cell of a row, which may be in the rim. `charge` is that of the moves: given
    /// as a constant, it takes the branches out of the loop.
    #[inline(always)]
    fn row<S: Simd>(
        self,
        simd: S,
        crossings: &[Crossing<L>],
        charge: Charge,
        row: isize,
    ) -> L::Row<S> {
        let entered = Row::load(simd, self.their_weights.from((row, 0)));
        let mut least = L::Row::<S>::splat(simd, L::UNREACHED);
        for crossing in crossings {
            let from = (row - crossing.shift.0, -crossing.shift.1);
            let left = Row::load(simd, self.own_weights.from(from));
            let cost = price_between_planes::<S, L>(simd, charge, crossing.length, left, entered);
            least = least.min(cost.plus(Row::load(simd, self.distances.from(from))));
        }
        least
    }

    #[inline(always)]
    fn offer_rows<S: Simd>(
        self,
        simd: S,
        crossings: &[Crossing<L>],
        rows: u16,
        out: &mut Square<L>,
    ) {
        macro_rules! with_charge {
            ($charge:expr) => {
                for row in each_bit(rows).map(|row| row % SIDE) {
                    self.row(simd, crossings, $charge, row as isize)
                        .store(&mut out.0[row * SIDE..]);
                }
            };
        }
        outlined!(
            simd,
            match crossings[0].charge {
                Charge::Mean if L::IS_FLOAT => with_charge!(Charge::Mean),
                Charge::Leave => with_charge!(Charge::Leave),
                _ => with_charge!(Charge::Enter),
            }
        );
    }

    /// Makes the offers to the rim of the tile `there`.
    #[inline(always)]
    fn offer_rim<S: Simd>(
        self,
        simd: S,
        board: &mut impl Board<L>,
        graph: Graph<'_>,
        crossings: &[Crossing<L>],
        there: Tile,
        fallen: Lines,
    ) -> Result<(), Stop> {
        for (is_column, outwards) in [(false, -1), (false, 1), (true, -1), (true, 1)] {
            let line = if outwards < 0 { 0 } else { SIDE as isize - 1 };
            let (down, right) = in_view((outwards, 0), is_column);
            let next = there.offset(down as i32, right as i32);
            let lines = if is_column { fallen.cols } else { fallen.rows };
            if lines >> line & 1 == 0 || !graph.table.shape.contains(next.corner()) {
                continue;
            }
            let (offers, corners) = self.side(simd, crossings, is_column, line, outwards);
            board.offer_line(simd, next, is_column, SIDE - 1 - line as usize, offers)?;
            // Steps into the diagonal tiles are taken with the top and bottom sides only.
            for (total, beside) in corners.into_iter().zip([-1, SIDE as isize]) {
                if !is_column && total < L::UNREACHED {
                    board.lower(
                        there.corner().offset((line + outwards, beside)),
                        total.into(),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// What an outer line offers to the line beyond it, and to the two corners beside that.
    #[inline(always)]
    fn side<S: Simd>(
        self,
        simd: S,
        crossings: &[Crossing<L>],
        is_column: bool,
        line: isize,
        outwards: isize,
    ) -> (L::Row<S>, [L; 2]) {
        outlined!(simd, {
            let distances = L::Row::<S>::load(simd, &self.distances.line(is_column, line)[1..]);
            let left = Row::load(simd, &self.own_weights.line(is_column, line)[1..]);
            let beyond = self.their_weights.line(is_column, line + outwards);
            let mut offers = L::Row::<S>::splat(simd, L::UNREACHED);
            let mut corners = [L::UNREACHED; 2];
            for crossing in crossings {
                let (along, across) = in_view(crossing.shift, is_column);
                if along != outwards {
                    continue;
                }
                let entered = Row::load(simd, &beyond[(1 + across) as usize..]);
                let cost = price_between_planes::<S, L>(
                    simd,
                    crossing.charge,
                    crossing.length,
                    left,
                    entered,
                );
                let totals = cost.plus(distances);
                offers = offers.min(totals.shifted(across));
                match across {
                    -1 => corners[0] = totals.lanes()[0],
                    1 => corners[1] = totals.lanes()[SIDE - 1],
                    _ => {}
                }
            }
            (offers, corners)
        })
    }
}
