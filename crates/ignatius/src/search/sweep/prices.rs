//! The cost of every step from the cells of the visited tile, under any rules.
//!
//! The rules are applied here once a visit, so that the sweeps only add and compare. Each move gets
//! a *table* with the cost of taking it from each cell, in the *view* of the tile that is swept:
//! upright or transposed. Where every step costs what its opposite does, the opposite's table
//! serves: the step from a to b costs what the opposite's table holds at b. On slopes a step and its
//! opposite differ, but share most of their work. So they are priced together into a *pair* of
//! tables, of which the second is also read at the cell entered.

use super::pricer::{AroundRow, Pricer, Windows, in_view};
use crate::model::{Charge, Compass, Crossing, Error, MAX_MOVES, Offset, StepRule, Tile, memory};
use crate::search::query::Query;
use crate::simd::{AREA, Row, SIDE, WideLane};
use crate::weights::{FromWeight, Graph};
use fearless_simd::Simd;

/// Tables are this far apart, so that they do not all fall on the same sets of the cache.
const TABLE_STRIDE: usize = AREA + SIDE;
/// The table in which every step is illegal. It also stands for "no table".
const ILLEGAL: usize = 0;
/// The table for prices that are only made to be transposed into another.
const TEMPORARY: usize = 1;
/// A stencil reads up to two rows and two lanes past its table.
const PADDING: usize = 3 * SIDE;
/// The most rows or lanes that a move goes. Added to a shift across the lanes, it gives an index.
pub(super) const MAX_REACH: isize = 2;
/// A grid of up to this many cells would not repay the memory of a second set of tables.
const SMALL_GRID: usize = 16 * AREA;

/// The views, as bits of a set.
const UPRIGHT: u8 = 0b01;
const TRANSPOSED: u8 = 0b10;

/// The indices of the first two diagonals in [`COMPASS`](crate::model::COMPASS).
const DOWN_LEFT: usize = 4;
const DOWN_RIGHT: usize = 5;

/// The costs of the moves of one sweep, by the cell that they enter. A step that would come from
/// outside the tile has any cost, and is only ever added to `UNREACHED`.
pub(super) struct Stencil<'a, L> {
    /// Moves along the row: to the lane before, and to the lane after.
    pub sideways: [&'a [L; AREA]; 2],
    /// Moves to the next row, which shift by -1, 0 and 1 lanes.
    pub steps: [&'a [L; AREA]; 3],
    /// Moves that reach two cells, by the rows that they go (0 to 2), then by their shift (-2 to 2).
    pub leaps: [[Option<&'a [L; AREA]>; 5]; 3],
}

/// Where the tables of a sweep's moves start, in the order of [`Stencil::leaps`]. A move that the
/// rules lack has the table in which every step is illegal.
type StencilStarts = [[usize; 5]; 3];

/// One table to price at each visit.
#[derive(Clone, Copy)]
struct Job {
    /// The move's index.
    index: usize,
    /// The table to write.
    table: usize,
    /// The view to price it in.
    is_transposed: bool,
    /// The table to transpose it into, or [`ILLEGAL`].
    copy: usize,
    /// The view whose sweeps need it: [`UPRIGHT`] or [`TRANSPOSED`].
    view: u8,
}

#[derive(Clone)]
pub(super) struct Prices<L> {
    /// Two sets of tables, each aligned to the cache's lines. The second is for tiles of even ground,
    /// and stays as it is while their weight does.
    storage: Vec<L>,
    /// Where each set starts in `storage`.
    origins: [usize; 2],
    /// Where the set starts that the visited tile uses.
    origin: usize,
    /// The visited tile and its rim have one weight, and use the second set.
    is_even: bool,
    /// The weight that the second set was last priced for.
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
    /// Assigns tables to a query's moves, and lists the jobs that fill them at each visit.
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

        // Paired tables need a pair of temporary ones.
        let mut count = TEMPORARY + 1 + usize::from(is_paired);
        (self.tables, self.stencils) = Default::default();
        self.jobs.clear();
        self.jobs.try_reserve(2 * table.moves.len())?;
        for (index, known) in table.moves.iter().enumerate() {
            // Of two opposite moves, the one that goes down, or else right, is priced for both.
            if (is_symmetric || is_paired) && known.offset < (0, 0) {
                continue;
            }
            for view in 0..2 {
                let (along, across) = in_view(known.offset, view == 1);
                // Straight sweeps take the steps along a row in the other view.
                if self.spread == 0 && along == 0 {
                    continue;
                }
                self.tables[index][view] = count as u8;
                let start = count * TABLE_STRIDE;
                // The table is by the cell left, and the stencil reads it by the cell entered.
                let stride = along * SIDE as isize + across;
                self.set_stencil_start(view, (along, across), start.wrapping_add_signed(-stride));
                count += usize::from(is_paired);
                if is_symmetric || is_paired {
                    self.set_stencil_start(view, (-along, -across), count * TABLE_STRIDE);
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
            self.jobs.push(job(upright, false, ILLEGAL, UPRIGHT));
            // Transposing a table takes less than gathering the blocked cells, or the lengths,
            // of each column.
            let is_dear = known.is_blocked_anywhere() || !known.has_one_length();
            self.jobs.push(if is_dear && transposed != ILLEGAL {
                job(TEMPORARY, false, transposed, TRANSPOSED)
            } else {
                job(transposed, true, ILLEGAL, TRANSPOSED)
            });
        }
        // On even ground, diagonals that need all four cells of their square open share one table.
        if is_symmetric
            && is_uniform
            && table.compass == Compass::Eight
            && table.moves[DOWN_LEFT].crossing == Crossing::BothOpen
        {
            self.jobs.retain(|job| job.index != DOWN_LEFT);
            for view in 0..2 {
                let start = usize::from(self.tables[DOWN_RIGHT][view]) * TABLE_STRIDE;
                self.set_stencil_start(view, (1, -1), start - SIDE);
                self.set_stencil_start(view, (-1, 1), start - 1);
            }
        }
        self.jobs.retain(|job| job.table != ILLEGAL);

        const CACHE_LINE: usize = 64;
        let set_len = count * TABLE_STRIDE + PADDING;
        let is_plain = table.slopes.is_none()
            && table
                .moves
                .iter()
                .all(|known| known.has_one_length() && !known.is_restricted());
        let has_two_sets = is_plain && table.shape.len() > SMALL_GRID;
        let len = set_len * (1 + usize::from(has_two_sets)) + CACHE_LINE / size_of::<L>();
        if self.storage.len() < len {
            self.storage = memory::filled(len, L::UNREACHED)?;
        }
        // The first element that is aligned to a cache line.
        let first = self.storage.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<L>();
        self.origins = [first, first + set_len];
        self.even_weight = None;
        self.has_two_sets = has_two_sets;
        if has_two_sets {
            self.storage[first + set_len..][..AREA].fill(L::UNREACHED);
        }
        if self.windows.is_empty() {
            self.windows = memory::filled(2, Windows::new())?;
        }
        Ok(())
    }

    /// Notes where a move's costs start, for each direction of sweep that takes the move.
    fn set_stencil_start(&mut self, view: usize, (along, across): Offset, start: usize) {
        for is_up in [false, true] {
            if along == 0 || is_up == (along < 0) {
                self.stencils[view][usize::from(is_up)][along.unsigned_abs()]
                    [(across + MAX_REACH) as usize] = start;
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
        self.origin = self.origins[usize::from(even.is_some())];
        self.is_even = even.is_some();
        self.views = if self.is_even || self.spread == 0 {
            UPRIGHT | TRANSPOSED
        } else {
            1 << u8::from(is_across)
        };
        if self.is_even && std::mem::replace(&mut self.even_weight, even) == even {
            return;
        }
        upright.transpose_into(simd, graph, self.views & TRANSPOSED != 0, transposed);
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
            let tables_per_job = 1 + usize::from(self.is_paired);
            let copies = if copy == ILLEGAL { 0 } else { tables_per_job };
            for part in 0..copies {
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
        // A move of the same length: a compass starts with a horizontal and a vertical move, and its
        // diagonals are all alike.
        let like = &graph.table.moves[if offset.1 == 0 {
            usize::from(!is_column)
        } else {
            DOWN_LEFT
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
        let one_row = 1;
        let no_shift = MAX_REACH as usize;
        [
            self.table(down[one_row][no_shift]),
            self.table(up[one_row][no_shift]),
        ]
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
        let [same_row, next_row, _] = starts;
        let [_, left, _, right, _] = *same_row;
        let [_, next_left, next_straight, next_right, _] = *next_row;
        Stencil {
            sideways: [self.table(left), self.table(right)],
            steps: [
                self.table(next_left),
                self.table(next_straight),
                self.table(next_right),
            ],
            leaps,
        }
    }
}
