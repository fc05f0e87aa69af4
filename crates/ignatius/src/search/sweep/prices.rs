//! The cost of every step from the cells of the visited tile, under any rules.
//!
//! The rules are applied here once a visit, so that the sweeps only add and compare. Each move gets
//! a *table* with the cost of taking it from each cell, in the *view* of the tile that is swept:
//! upright or transposed. Where every step costs what its opposite does, the opposite's table
//! serves: the step from a to b costs what that table says at b. On slopes the two differ, but they
//! are priced together, into tables that are read in that same way.

use super::pricer::{AroundRow, Pricer, Windows, seen};
use crate::model::{Charge, Crossing, Error, MAX_MOVES, Offset, StepRule, Tile, memory};
use crate::search::query::Query;
use crate::simd::{AREA, Row, SIDE, WideLane};
use crate::weights::{FromWeight, Graph};
use fearless_simd::Simd;

/// Tables are this far apart, so that they do not all fall on the same sets of the cache.
const TABLE_STRIDE: usize = AREA + SIDE;
/// The table in which every step is illegal, and the one for prices that only get transposed.
const ILLEGAL: usize = 0;
const TEMPORARY: usize = 1;
/// A stencil reads up to two rows and two lanes past its table.
const PADDING: usize = 3 * SIDE;

/// The costs of the moves of one sweep, by the cell that they enter. A step that would come from
/// outside the tile has any cost, and is only ever added to `UNREACHED`.
pub(super) struct Stencil<'a, L> {
    /// Moves along the row: to the lane before, and to the lane after.
    pub sideways: [&'a [L; AREA]; 2],
    /// Moves to the next row, from one lane down to one lane up.
    pub steps: [&'a [L; AREA]; 3],
    /// Moves that reach two cells, by the rows that they go, and from two lanes down to two up.
    pub leaps: [[Option<&'a [L; AREA]>; 5]; 3],
}

/// Where the tables of a sweep's moves start, in the order of [`Stencil::leaps`]. A move that there
/// is not has the table in which every step is illegal.
type StencilStarts = [[usize; 5]; 3];

/// One table to price at each visit.
#[derive(Clone, Copy)]
struct Job {
    index: usize,
    table: usize,
    is_transposed: bool,
    /// The table to transpose it into, or [`ILLEGAL`].
    copy: usize,
    /// The bit of the view that it is for.
    view: u8,
}

#[derive(Clone)]
pub(super) struct Prices<L> {
    /// Two sets of tables, each aligned to the cache's lines. The second is for tiles of even ground,
    /// and stays as it is while their weight does.
    storage: Vec<L>,
    origins: [usize; 2],
    /// Of the set that the visited tile uses.
    origin: usize,
    is_even: bool,
    even_weight: Option<L>,
    has_two_sets: bool,
    /// Each table is followed by that of the opposite move, by the cell that it enters.
    is_paired: bool,
    /// For each view.
    windows: Vec<Windows<L>>,
    /// For each move, its table in each view, or [`ILLEGAL`] if it has none.
    tables: [[u8; 2]; MAX_MOVES],
    jobs: Vec<Job>,
    /// A bit for each view that is priced.
    views: u8,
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
            origins: [0; 2],
            origin: 0,
            is_even: false,
            even_weight: None,
            has_two_sets: false,
            is_paired: false,
            windows: Vec::new(),
            tables: Default::default(),
            jobs: Vec::new(),
            views: 0,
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
        let is_paired = query.model.has_opposite_moves && table.slopes.is_some();
        let is_symmetric = query.model.has_opposite_moves
            && !is_paired
            && (is_uniform || table.charge == Charge::Mean);
        self.is_paired = is_paired;
        self.spread = if !table.has_diagonals && table.reach == 1 {
            0
        } else {
            table.reach
        };

        let mut count = TEMPORARY + 1 + usize::from(is_paired);
        (self.tables, self.stencils) = Default::default();
        self.jobs.clear();
        self.jobs.try_reserve(2 * table.moves.len())?;
        for (index, known) in table.moves.iter().enumerate() {
            if (is_symmetric || is_paired) && known.offset < (0, 0) {
                continue;
            }
            for view in 0..2 {
                let (along, across) = seen(known.offset, view == 1);
                if self.spread == 0 && along == 0 {
                    continue;
                }
                self.tables[index][view] = count as u8;
                let start = count * TABLE_STRIDE;
                self.place(
                    view,
                    (along, across),
                    start.wrapping_add_signed(-along * SIDE as isize - across),
                );
                count += usize::from(is_paired);
                if is_symmetric || is_paired {
                    self.place(view, (-along, -across), count * TABLE_STRIDE);
                }
                count += 1;
            }
            let job = |table, is_transposed, copy, view| Job {
                index,
                table,
                is_transposed,
                copy,
                view,
            };
            let [upright, transposed] = self.tables[index].map(usize::from);
            self.jobs.push(job(upright, false, ILLEGAL, 0b01));
            // Transposing a table takes less than gathering the bits, or the lengths, of each column.
            let is_dear = known.is_blocked_anywhere() || !known.has_one_length();
            self.jobs.push(if is_dear && transposed != ILLEGAL {
                job(TEMPORARY, false, transposed, 0b10)
            } else {
                job(transposed, true, ILLEGAL, 0b10)
            });
        }
        // On even ground, diagonals that need all four cells of their square open share one table.
        if is_symmetric
            && is_uniform
            && table.compass == 8
            && table.moves[4].crossing == Crossing::BothOpen
        {
            self.jobs.retain(|job| job.index != 4);
            for view in 0..2 {
                let start = usize::from(self.tables[5][view]) * TABLE_STRIDE;
                self.place(view, (1, -1), start - SIDE);
                self.place(view, (-1, 1), start - 1);
            }
        }
        self.jobs.retain(|job| job.table != ILLEGAL);

        const CACHE_LINE: usize = 64;
        let set = count * TABLE_STRIDE + PADDING;
        let is_plain = table.slopes.is_none()
            && table
                .moves
                .iter()
                .all(|known| known.has_one_length() && !known.is_restricted());
        // A few tiles would not repay the second set's memory.
        let has_two_sets = is_plain && table.shape.len() > 16 * AREA;
        let len = set * (1 + usize::from(has_two_sets)) + CACHE_LINE / size_of::<L>();
        if self.storage.len() < len {
            self.storage = memory::filled(len, L::UNREACHED)?;
        }
        let first = self.storage.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<L>();
        (self.origins, self.even_weight, self.has_two_sets) =
            ([first, first + set], None, has_two_sets);
        if has_two_sets {
            self.storage[first + set..][..AREA].fill(L::UNREACHED);
        }
        if self.windows.is_empty() {
            self.windows = memory::filled(2, Windows::new())?;
        }
        Ok(())
    }

    fn place(&mut self, view: usize, (along, across): Offset, start: usize) {
        for is_up in [false, true] {
            if along == 0 || is_up == (along < 0) {
                self.stencils[view][usize::from(is_up)][along.unsigned_abs()]
                    [(across + 2) as usize] = start;
            }
        }
    }

    /// Reads the weights and heights around a tile.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, graph: Graph<'_>, tile: Tile) {
        self.windows[0].load(simd, graph, tile);
    }

    /// Prices the steps from the cells of the tile that was loaded.
    #[inline(always)]
    pub fn price_all<S: Simd>(&mut self, simd: S, graph: Graph<'_>, tile: Tile, is_across: bool) {
        let [upright, transposed] = &mut self.windows[..] else {
            unreachable!("the prices were prepared");
        };
        let even = if self.has_two_sets {
            upright.weights().only_value(simd, graph.table.reach)
        } else {
            None
        };
        (self.origin, self.is_even) = (self.origins[usize::from(even.is_some())], even.is_some());
        self.views = if self.is_even || self.spread == 0 {
            0b11
        } else {
            1 << u8::from(is_across)
        };
        if self.is_even && std::mem::replace(&mut self.even_weight, even) == even {
            return;
        }
        upright.transpose_into(simd, graph, self.views & 0b10 != 0, transposed);
        let tables = self.storage[self.origin..]
            .as_chunks_mut::<TABLE_STRIDE>()
            .0;
        for &Job {
            index,
            table,
            is_transposed,
            copy,
            ..
        } in self.jobs.iter().filter(|job| job.view & self.views != 0)
        {
            let windows = if is_transposed {
                &*transposed
            } else {
                &*upright
            };
            let pricer = Pricer {
                graph,
                charge: self.charge,
                tile,
                windows,
                is_transposed,
            };
            match &mut tables[table..] {
                [there, back, ..] if L::IS_FLOAT && self.is_paired => {
                    pricer.tables_both_ways(simd, index, costs(there), costs(back))
                }
                tables => pricer.table(simd, index, costs(&mut tables[0])),
            }
            for part in 0..usize::from(copy != ILLEGAL) << usize::from(self.is_paired) {
                let (earlier, later) = tables.split_at_mut(copy + part);
                L::transpose::<S, SIDE>(simd, &earlier[table + part], &mut later[0]);
            }
        }
    }

    /// [`Self::line`] for the move of a compass that has this `offset` in the line's view. Pricing it
    /// anew takes less than looking it up.
    #[inline(always)]
    pub fn compass_line<S: Simd>(
        &self,
        simd: S,
        graph: Graph<'_>,
        is_column: bool,
        line: usize,
        offset: Offset,
    ) -> L::Row<S> {
        // The first moves of a compass go across and down, and its diagonals are all alike.
        let like = &graph.table.moves[if offset.1 == 0 {
            usize::from(!is_column)
        } else {
            4
        }];
        let rule = StepRule {
            offset,
            charge: self.charge,
            crossing: if offset.1 == 0 {
                Crossing::Free
            } else {
                like.crossing
            },
            slopes: None,
            is_backward: false,
        };
        let around = AroundRow {
            simd,
            windows: &self.windows[usize::from(is_column && !self.is_even)],
            row: line,
            is_transposed: false,
        };
        rule.cost(Row::splat(simd, L::from_f64(like.length)), &around)
    }

    /// The costs of a move from one row, or column, of the tile that was priced.
    #[inline(always)]
    pub fn line<S: Simd>(
        &self,
        simd: S,
        graph: Graph<'_>,
        tile: Tile,
        index: usize,
        is_column: bool,
        line: usize,
    ) -> L::Row<S> {
        let priced = |view: bool| {
            let table = usize::from(self.tables[index % MAX_MOVES][usize::from(view)]);
            let start = (table != ILLEGAL && self.views >> u8::from(view) & 1 == 1)
                .then_some(self.origin + table * TABLE_STRIDE);
            self.storage[start?..].first_chunk::<AREA>()
        };
        if let Some(costs) = priced(is_column) {
            return Row::load(simd, &costs[line % SIDE * SIDE..]);
        } else if let Some(costs) = priced(!is_column) {
            return Row::gather(simd, costs, line);
        }
        // Even ground is its own transpose.
        let windows = &self.windows[usize::from(is_column && !self.is_even)];
        Pricer {
            graph,
            charge: self.charge,
            tile,
            windows,
            is_transposed: is_column,
        }
        .row(simd, index, line)
    }
}

#[inline(always)]
fn costs<L>(table: &mut [L; TABLE_STRIDE]) -> &mut [L; AREA] {
    table.first_chunk_mut().expect("a table fits its stride")
}

impl<L> Prices<L> {
    #[inline(always)]
    fn table(&self, start: usize) -> &[L; AREA] {
        self.storage[self.origin + start..]
            .first_chunk()
            .expect("the tables are padded")
    }

    /// The costs of the straight steps down and up.
    #[inline(always)]
    pub fn straight(&self, is_across: bool) -> [&[L; AREA]; 2] {
        let [down, up] = &self.stencils[usize::from(is_across)];
        [self.table(down[1][2]), self.table(up[1][2])]
    }

    #[inline(always)]
    pub fn stencil(&self, is_across: bool, is_up: bool, spread: usize) -> Stencil<'_, L> {
        let starts = &self.stencils[usize::from(is_across)][usize::from(is_up)];
        let mut leaps = [[None; 5]; 3];
        if spread == 2 {
            for (leap, &start) in leaps
                .as_flattened_mut()
                .iter_mut()
                .zip(starts.as_flattened())
            {
                *leap = (start != ILLEGAL).then(|| self.table(start));
            }
        }
        let [along, next, _] = starts;
        Stencil {
            sideways: [self.table(along[1]), self.table(along[3])],
            steps: [
                self.table(next[1]),
                self.table(next[2]),
                self.table(next[3]),
            ],
            leaps,
        }
    }
}
