//! Weights and a table of moves together: the graph that searches and traces walk, cell by cell.

use super::number::FromWeight;
use super::priced::Weights;
use super::reader::Reader;
use super::store::with_store;
use crate::model::{COMPASS, Cell, Cost, MoveTable, Offset, Step, TileIndex, Total, tile_of};
use crate::simd::SIDE;

#[derive(Clone, Copy)]
pub(crate) struct Graph<'a> {
    pub table: &'a MoveTable,
    pub(super) weights: Reader<'a>,
    /// If the weights are a [snapshot](super::WeightSnapshot)'s patches, the tiles that have one.
    pub(super) patches: Option<&'a TileIndex>,
}

/// Where the weights near some cell are: at `origin + row * stride + col`.
#[derive(Clone, Copy)]
struct Placement {
    origin: usize,
    stride: usize,
}

impl Placement {
    #[inline(always)]
    fn index(self, cell: Cell) -> usize {
        self.origin
            .wrapping_add(cell.row.wrapping_mul(self.stride))
            .wrapping_add(cell.col)
    }
}

/// The weights of a cell and of its neighbours in the grid.
#[derive(Clone, Copy)]
pub(crate) struct Around<'a> {
    weights: Reader<'a>,
    index: usize,
    stride: isize,
}

impl Around<'_> {
    #[inline(always)]
    fn index(self, (down, right): Offset) -> usize {
        self.index.wrapping_add_signed(down * self.stride + right)
    }

    /// The weight of an open cell.
    #[inline(always)]
    pub fn weight<T: FromWeight>(self, offset: Offset) -> T {
        self.weights.of_open(self.index(offset))
    }

    #[inline(always)]
    pub fn is_open(self, offset: Offset) -> bool {
        self.weights.is_open(self.index(offset))
    }

    /// A bit for each of the first `MOVES` of [`COMPASS`] that leads to an open cell. All must lead
    /// into the grid.
    #[inline(always)]
    pub fn open_moves<const MOVES: usize>(self) -> u32 {
        if self.weights.prices.is_some() {
            return self.open_moves_in_view(MOVES);
        }
        with_store!(self.weights.store, store => {
            let row = |down: isize| &store.values[self.index((down, -1))..][..3];
            let (rows, is_wall, mut open) = ([row(-1), row(0), row(1)], store.wall_test(), 0);
            for (index, &(down, right)) in COMPASS[..MOVES].iter().enumerate() {
                open |= u32::from(!is_wall(rows[(down + 1) as usize][(right + 1) as usize])) << index;
            }
            open
        })
    }

    #[inline(never)]
    fn open_moves_in_view(self, moves: usize) -> u32 {
        let are_open = COMPASS[..moves]
            .iter()
            .map(|&offset| self.weights.is_open_in_view(self.index(offset)));
        are_open
            .rev()
            .fold(0, |open, is_open| open << 1 | u32::from(is_open))
    }
}

impl<'a> Graph<'a> {
    pub fn new(table: &'a MoveTable, weights: &'a Weights) -> Self {
        Self {
            table,
            weights: weights.reader(),
            patches: None,
        }
    }

    /// The same weights under another table.
    pub fn with_table(self, table: &'a MoveTable) -> Self {
        Self { table, ..self }
    }

    /// With patches, `cell` must be one that the search reached.
    #[inline(always)]
    fn near(&self, cell: Cell) -> Placement {
        let Some(tiles) = self.patches else {
            return Placement {
                origin: 0,
                stride: self.table.shape.cols,
            };
        };
        let (rim, tile) = (self.table.reach, tile_of(cell));
        let stride = SIDE + 2 * rim;
        let corner = ((tiles.slot(tile) - 1) * stride + rim) * stride + rim;
        let origin = corner.wrapping_sub(Placement { origin: 0, stride }.index(tile.corner()));
        Placement { origin, stride }
    }

    /// A cell's weight, or `None` for a wall.
    #[inline]
    pub fn weight(&self, cell: Cell) -> Option<Cost> {
        self.weights.get(self.near(cell).index(cell))
    }

    /// A cell's weight, or `UNREACHED` for a wall.
    #[inline(always)]
    pub fn number<T: FromWeight>(&self, cell: Cell) -> T {
        self.weights.number(self.near(cell).index(cell))
    }

    /// Appends what `f` makes of each step of a compass and the weight that it leads to. The steps
    /// lead to `cells`, which are open.
    #[inline(always)]
    pub fn extend_along<T: FromWeight>(
        &self,
        list: &mut Vec<T>,
        (cells, steps): (&[Cell], &[Step]),
        mut f: impl FnMut(Step, T) -> T,
    ) {
        if self.patches.is_some() || self.weights.prices.is_some() || cells.is_empty() {
            return list.extend(
                steps
                    .iter()
                    .zip(cells)
                    .map(|(&step, &cell)| f(step, self.number(cell))),
            );
        }
        // The steps take a quarter of the cells' memory, which counts on a route that fills the grid.
        let strides = COMPASS.map(|(down, right)| down * self.table.shape.cols as isize + right);
        let stride = move |step: Step| strides[step as usize % 8];
        let mut index = self
            .table
            .shape
            .index(cells[0])
            .wrapping_add_signed(-stride(steps[0]));
        with_store!(self.weights.store, store => {
            let values = &store.values[..];
            list.extend(steps.iter().map(move |&step| {
                index = index.wrapping_add_signed(stride(step));
                f(step, T::from_weight(values[index]))
            }));
        });
    }

    /// The weights near a cell, for the loops of a [compass](MoveTable::compass) table.
    #[inline(always)]
    pub fn around(&self, cell: Cell) -> Around<'a> {
        let near = self.near(cell);
        Around {
            weights: self.weights,
            index: near.index(cell),
            stride: near.stride as isize,
        }
    }

    /// [`MoveTable::cost`] on these weights. It holds every rule for every type of weight, which is
    /// several kilobytes of code, so its callers share one copy.
    #[inline(never)]
    pub fn cost<T: Total + FromWeight>(&self, from: Cell, step: Step, to: Cell) -> T {
        self.inlined_cost(from, step, to)
    }

    /// [`Self::cost`] for the inner loop of a search or a repair.
    #[inline(always)]
    pub fn inlined_cost<T: Total + FromWeight>(&self, from: Cell, step: Step, to: Cell) -> T {
        let near = self.near(from);
        self.table
            .cost(from, step, to, |cell| self.weights.number(near.index(cell)))
    }
}
