//! The cost of every step from the cells of the visited tile, under any rules.
//!
//! The rules are applied here once a visit, so that the sweeps only add and compare. Each move gets
//! a *table* with the cost of taking it from each cell, and a transposed copy if a sweep of the
//! transposed tile takes it. Where every step costs what its opposite does, the opposite's table
//! serves: the step from a to b costs what that table says at b.

use crate::model::{
    Charge, Crossing, Error, MAX_MOVES, Offset, StepRule, Surroundings, Tile, memory,
};
use crate::search::query::Query;
use crate::simd::{AREA, Row, SIDE, WideLane, outlined};
use crate::weights::{FromWeight, Graph, Window};
use fearless_simd::Simd;
use std::ops::Range;

/// Tables are this far apart, so that they do not all fall on the same sets of the cache.
const TABLE_STRIDE: usize = AREA + SIDE;
/// The table in which every step is illegal, and the one for prices that only get transposed.
const ILLEGAL: usize = 0;
const TEMPORARY: usize = 1;
/// A stencil reads up to two rows and two lanes past its table.
const PADDING: usize = 3 * SIDE;

/// An offset as the transposed tile sees it, if `is_transposed`.
#[inline(always)]
pub(super) fn seen((down, right): Offset, is_transposed: bool) -> Offset {
    if is_transposed {
        (right, down)
    } else {
        (down, right)
    }
}

/// The costs of the moves of one sweep, by the cell that they enter. A step that would come from
/// outside the tile has any cost, and is only ever added to `UNREACHED`.
pub(super) struct Stencil<'a, L> {
    /// Moves to the next row, from one lane down to one lane up.
    pub steps: [&'a [L; AREA]; 3],
    /// Moves to the row after it, from two lanes down to two up.
    pub leaps: [Option<&'a [L; AREA]>; 5],
}

/// Where a [`Stencil`]'s tables start.
#[derive(Clone, Copy, Default)]
struct StencilStarts {
    steps: [usize; 3],
    leaps: [Option<usize>; 5],
}

/// Weights and heights, as one view sees them.
#[derive(Clone)]
struct Windows<L> {
    weights: Window<L>,
    heights: Window<L>,
}

#[derive(Clone)]
pub(super) struct Prices<L> {
    /// The tables, from `origin` on, which is aligned to the cache's lines.
    storage: Vec<L>,
    origin: usize,
    /// The tile's, then some of its columns as rows. A list of two, so that it is not on the stack.
    windows: Vec<Windows<L>>,
    /// A bit for each column that the second windows hold, from two left of the tile.
    copied_columns: u32,
    /// For each move, its table in each view, or [`ILLEGAL`] if it has none.
    tables: [[u8; 2]; MAX_MOVES],
    /// For each view, downwards then upwards.
    stencils: [[StencilStarts; 2]; 2],
    charge: Charge,
    /// 0 if all moves are straight and one cell long, and else their reach.
    pub spread: usize,
}

impl<L> Default for Prices<L> {
    fn default() -> Self {
        Self {
            storage: Vec::new(),
            origin: 0,
            windows: Vec::new(),
            copied_columns: 0,
            tables: Default::default(),
            stencils: Default::default(),
            charge: Charge::Enter,
            spread: 0,
        }
    }
}

impl<L: WideLane + FromWeight> Prices<L> {
    /// Gives out the tables for a query's moves.
    pub fn prepare(&mut self, query: &Query) -> Result<(), Error> {
        let table = query.ahead();
        let is_uniform = query.range.least == query.range.most && table.slopes.is_none();
        // If all weights are equal, every charge gives the same bits. The mean is the one that is
        // infinite from a wall as well as to one, so that one table serves both directions.
        self.charge = if is_uniform && L::IS_FLOAT {
            Charge::Mean
        } else {
            table.charge
        };
        let is_symmetric =
            query.model.has_symmetric_moves && (is_uniform || table.charge == Charge::Mean);
        let is_straight = table
            .moves
            .iter()
            .all(|known| known.offset.0 * known.offset.1 == 0);
        self.spread = if is_straight && table.reach == 1 {
            0
        } else {
            table.reach
        };

        let mut count = TEMPORARY + 1;
        (self.tables, self.stencils) = Default::default();
        for (index, known) in table.moves.iter().enumerate() {
            if is_symmetric && known.offset < (0, 0) {
                continue;
            }
            for view in 0..2 {
                let (along, across) = seen(known.offset, view == 1);
                if along.abs() < across.abs() {
                    continue;
                }
                self.tables[index][view] = count as u8;
                let start = count * TABLE_STRIDE;
                self.place(
                    view,
                    (along, across),
                    start.wrapping_add_signed(-along * SIDE as isize - across),
                );
                if is_symmetric {
                    self.place(view, (-along, -across), start);
                }
                count += 1;
            }
        }

        const CACHE_LINE: usize = 64;
        let len = count * TABLE_STRIDE + PADDING + CACHE_LINE / size_of::<L>();
        if self.storage.len() < len {
            self.storage = memory::filled(len, L::UNREACHED)?;
            self.origin = self.storage.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<L>();
        }
        if self.windows.is_empty() {
            self.windows = memory::filled(
                2,
                Windows {
                    weights: Window::new(),
                    heights: Window::new(),
                },
            )?;
        }
        Ok(())
    }

    fn place(&mut self, view: usize, (along, across): Offset, start: usize) {
        let stencil = &mut self.stencils[view][usize::from(along < 0)];
        match along.abs() {
            1 => stencil.steps[(across + 1) as usize] = start,
            _ => stencil.leaps[(across + 2) as usize] = Some(start),
        }
    }

    /// Prices the steps from a tile's cells.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, graph: Graph<'_>, tile: Tile) {
        let windows = &mut self.windows[0];
        windows.weights.load_weights(simd, graph, tile);
        if L::IS_FLOAT
            && let Some(slopes) = &graph.table.slopes
        {
            windows.heights.load_heights(
                simd,
                graph,
                &slopes.elevation.heights,
                L::from_f64(0.0),
                tile,
            );
        }
        self.copied_columns = 0;
        let pricer = Pricer {
            graph,
            charge: self.charge,
            tile,
            windows,
            is_transposed: false,
        };
        for (index, tables) in self.tables[..graph.table.moves.len()].iter().enumerate() {
            let [upright, transposed] = tables.map(usize::from);
            if (upright, transposed) == (ILLEGAL, ILLEGAL) {
                continue;
            }
            let upright = upright.max(TEMPORARY);
            let (costs, later) =
                self.storage[self.origin + upright * TABLE_STRIDE..].split_at_mut(AREA);
            pricer.price(simd, index, 0..SIDE, costs);
            if transposed != ILLEGAL {
                let copy = &mut later[(transposed - upright) * TABLE_STRIDE - AREA..];
                L::transpose::<S, SIDE>(simd, costs, copy);
            }
        }
    }

    /// The costs of a move from one row, or column, of the tile that was loaded.
    #[inline(always)]
    pub fn line<S: Simd>(
        &mut self,
        simd: S,
        graph: Graph<'_>,
        tile: Tile,
        index: usize,
        is_column: bool,
        line: usize,
    ) -> L::Row<S> {
        let table = usize::from(self.tables[index % MAX_MOVES][usize::from(is_column)]);
        if table != ILLEGAL {
            return Row::load(
                simd,
                &self.storage[self.origin + table * TABLE_STRIDE + line * SIDE..],
            );
        }
        if is_column {
            let end = line as isize + graph.table.moves[index].offset.1;
            for col in end.min(line as isize)..end.max(line as isize) + 1 {
                self.copy_column(col, graph.table.slopes.is_some());
            }
        }
        let windows = &self.windows[usize::from(is_column)];
        let mut costs = [L::UNREACHED; SIDE];
        Pricer {
            graph,
            charge: self.charge,
            tile,
            windows,
            is_transposed: is_column,
        }
        .price(simd, index, line..line + 1, &mut costs);
        Row::load(simd, &costs)
    }

    #[inline(always)]
    fn copy_column(&mut self, col: isize, has_heights: bool) {
        let bit = 1 << (col + 2);
        if self.copied_columns & bit == 0
            && let [upright, transposed] = &mut self.windows[..]
        {
            self.copied_columns |= bit;
            transposed.weights.copy_column(&upright.weights, col);
            if has_heights {
                transposed.heights.copy_column(&upright.heights, col);
            }
        }
    }
}

impl<L> Prices<L> {
    #[inline(always)]
    pub fn stencil<const SPREAD: usize>(&self, view: usize, is_up: bool) -> Stencil<'_, L> {
        let starts = &self.stencils[view][usize::from(is_up)];
        let table = |start: usize| {
            self.storage[self.origin + start..]
                .first_chunk()
                .expect("the tables are padded")
        };
        let [a, b, c] = starts.steps;
        Stencil {
            steps: if SPREAD == 0 {
                [table(b); 3]
            } else {
                [table(a), table(b), table(c)]
            },
            leaps: if SPREAD == 2 {
                starts.leaps.map(|start| start.map(table))
            } else {
                [None; 5]
            },
        }
    }
}

/// Prices the steps from whole rows of some windows.
#[derive(Clone, Copy)]
struct Pricer<'a, L> {
    graph: Graph<'a>,
    charge: Charge,
    tile: Tile,
    windows: &'a Windows<L>,
    is_transposed: bool,
}

/// The cells around sixteen starts.
struct AroundRow<'a, S, L> {
    simd: S,
    windows: &'a Windows<L>,
    row: isize,
    is_transposed: bool,
}

impl<S: Simd, L: WideLane + FromWeight> AroundRow<'_, S, L> {
    #[inline(always)]
    fn read(&self, window: &Window<L>, offset: Offset) -> L::Row<S> {
        let (down, right) = seen(offset, self.is_transposed);
        Row::load(self.simd, window.from((self.row + down, right)))
    }
}

impl<S: Simd, L: WideLane + FromWeight> Surroundings<L::Row<S>> for AroundRow<'_, S, L> {
    #[inline(always)]
    fn constant(&self, value: f64) -> L::Row<S> {
        Row::splat(self.simd, L::from_f64(value))
    }
    #[inline(always)]
    fn weight(&self, offset: Offset) -> L::Row<S> {
        self.read(&self.windows.weights, offset)
    }
    #[inline(always)]
    fn height(&self, offset: Offset) -> L::Row<S> {
        self.read(&self.windows.heights, offset)
    }
}

impl<L: WideLane + FromWeight> Pricer<'_, L> {
    /// Writes the costs of a move from some rows to `out`.
    #[inline(always)]
    fn price<S: Simd>(&self, simd: S, index: usize, rows: Range<usize>, out: &mut [L]) {
        let (table, known) = (self.graph.table, &self.graph.table.moves[index]);
        let rule = StepRule {
            charge: self.charge,
            ..table.rule(index)
        };
        // Each arm gives the loop its rule as constants, which takes the branches out of it.
        macro_rules! with {
            ($($field:ident: $value:expr),*) => {
                outlined!(simd, self.fill(simd, index, StepRule { $($field: $value,)* ..rule }, rows.clone(), out))
            };
        }
        match (rule.charge, rule.crossing) {
            _ if L::IS_FLOAT && rule.slopes.is_some() => with!(),
            (Charge::Mean, Crossing::Free) if L::IS_FLOAT => {
                with!(charge: Charge::Mean, crossing: Crossing::Free, slopes: None)
            }
            (Charge::Mean, Crossing::BothOpen) if L::IS_FLOAT => {
                with!(charge: Charge::Mean, crossing: Crossing::BothOpen, slopes: None)
            }
            (Charge::Enter, Crossing::Free) => {
                with!(charge: Charge::Enter, crossing: Crossing::Free, slopes: None)
            }
            _ => with!(slopes: None),
        }
        if known.is_restricted() {
            for (row, out) in rows.zip(out.chunks_exact_mut(SIDE)) {
                let first = self
                    .tile
                    .corner()
                    .offset(seen((row as isize, 0), self.is_transposed));
                let barred =
                    known.barred(table.shape, first, self.is_transposed, table.is_backward);
                if barred != 0 {
                    L::Row::<S>::load(simd, out).without(barred).store(out);
                }
            }
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        simd: S,
        index: usize,
        rule: StepRule<'_>,
        rows: Range<usize>,
        out: &mut [L],
    ) {
        let (known, top) = (&self.graph.table.moves[index], self.tile.corner().row);
        let mut length = Row::splat(simd, L::from_f64(known.length));
        let varies = L::IS_FLOAT && !known.has_one_length();
        if varies && self.is_transposed {
            let lengths: [L; SIDE] =
                std::array::from_fn(|lane| L::from_f64(known.length_from(top + lane)));
            length = Row::load(simd, &lengths);
        }
        let varies = varies && !self.is_transposed;
        for (row, out) in rows.zip(out.chunks_exact_mut(SIDE)) {
            if varies {
                length = Row::splat(simd, L::from_f64(known.length_from(top + row)));
            }
            let around = AroundRow {
                simd,
                windows: self.windows,
                row: row as isize,
                is_transposed: self.is_transposed,
            };
            rule.cost::<L::Row<S>>(length, &around).store(out);
        }
    }
}
