//! Tile sweeps in 32-bit or `f64` lanes, under any rules.
//!
//! A sweep relaxes each row of a tile from the three nearest cells of the row before. There are
//! four: down and up, and the same on the transposed tile. Each runs only over the rows that have
//! changed since it last ran, and the visit ends when none has any. Then the tile's edges are
//! offered to its eight neighbours, and those that gain are woken.

use super::agenda::Agenda;
use super::bound::Bound;
use super::edges::{Edges, Pricer, Window};
use super::level::{Level, apart, on_level};
use super::meter::Meter;
use super::ripple::{self, Ripple};
use super::row::{Row, WideLane};
use super::tiles::{AREA, BLANK, SIDE, Tile, Tiles, tile_of, within};
use super::{Plan, Stop, prefetch};
use crate::step::{Arithmetic, each_bit};
use crate::{Cell, Grid, memory};
use fearless_simd::Simd;

const LAST: usize = SIDE - 1;

/// What a visit, and a transpose, cost in relaxations of one row from one direction.
const VISIT_ROWS: u64 = 70;
const TURN_ROWS: u64 = 20;

#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Page<L>(pub [L; AREA]);

/// The visited tile seen one way round: upright or transposed.
struct View<L> {
    pricer: Pricer<L>,
    window: Window<L>,
    downwards: Edges<L>,
    upwards: Edges<L>,
}

pub(super) struct Search<'a, 'm, L> {
    pub grid: &'a Grid,
    pub plan: &'a Plan,
    pub bound: Bound,
    pub tiles: &'a mut Tiles,
    pub pages: &'a mut Vec<Page<L>>,
    pub agenda: &'a mut Agenda,
    pub meter: &'a mut Meter<'m>,
    /// If distances can grow too large for the lanes, the highest that is safe to step from.
    ceiling: Option<L>,
    pub ripple: Ripple,
}

struct Desk<L> {
    views: [View<L>; 2],
    turned: Page<L>,
}

pub(super) fn search<L: WideLane>(
    level: Level,
    grid: &Grid,
    plan: &Plan,
    tiles: &mut Tiles,
    pages: &mut Vec<Page<L>>,
    agenda: &mut Agenda,
    meter: &mut Meter<'_>,
) -> Result<(), Stop> {
    pages.clear();
    memory::push(pages, Page([L::FAR; AREA]))?;
    agenda.reset(plan);
    let ceiling = (plan.whole && plan.farthest >= L::RANGE)
        .then(|| L::from_f64(L::RANGE - plan.dearest_step - 1.0));
    let mut search = Search {
        grid,
        plan,
        bound: Bound::new(plan),
        tiles,
        pages,
        agenda,
        meter,
        ceiling,
        ripple: Ripple::new(grid, plan, ceiling.is_some()),
    };
    for seed in &plan.seeds {
        search.offer(seed.cell, L::from_f64(seed.raw.to_f64()))?;
    }
    let view = |length| View {
        pricer: Pricer::new(plan, length),
        window: Window::new(),
        downwards: Edges::new(),
        upwards: Edges::new(),
    };
    let desk = &mut Desk {
        views: [view(plan.model.height), view(plan.model.width)],
        turned: Page([L::FAR; AREA]),
    };
    if plan.model.moves == 8 {
        on_level!(level, simd => search.run::<_, true>(simd, desk))
    } else {
        on_level!(level, simd => search.run::<_, false>(simd, desk))
    }
}

/// The rows, and the columns, in which distances fell.
#[derive(Clone, Copy)]
struct Fallen {
    rows: u16,
    cols: u16,
}

/// Relaxes each row from the one before it, from the first of the `stale` rows on, until neither a
/// stale row nor a change is left to carry. Adds the rows relaxed to `count`.
#[inline(always)]
fn sweep<S: Simd, L: WideLane, const DIAGONALS: bool, const UP: bool>(
    simd: S,
    cells: &mut Page<L>,
    edges: &Edges<L>,
    stale: u16,
    zero: L::Row<S>,
    count: &mut u64,
) -> Fallen {
    let (top, bottom) = (stale.trailing_zeros() as usize, stale.ilog2() as usize);
    let (mut row, last_stale, end) = if UP {
        (bottom, top, 0)
    } else {
        (top, bottom, LAST)
    };
    let mut fallen = Fallen { rows: 0, cols: 0 };
    let mut carried = L::Row::<S>::load(simd, &cells.0[row % SIDE * SIDE..]);
    while row != end {
        let lower = if UP { row } else { row + 1 } % SIDE;
        row = if UP { row - 1 } else { row + 1 } % SIDE;
        let at = lower.max(1) * SIDE;
        let before = L::Row::<S>::load(simd, &cells.0[row * SIDE..]);
        let mut best = before.min(carried.plus(Row::load(simd, &edges.straight[at..])));
        if DIAGONALS {
            let (from_left, from_right) = match UP {
                false => (&edges.leaning_left[at..], &edges.leaning_right[at..]),
                true => (
                    &edges.leaning_right[at - 1..],
                    &edges.leaning_left[at + 1..],
                ),
            };
            let (left, right) = carried.shifted_both(zero);
            best = best.min(
                left.plus(Row::load(simd, from_left))
                    .min(right.plus(Row::load(simd, from_right))),
            );
        }
        best.store(&mut cells.0[row * SIDE..]);
        carried = best;
        *count += 1;
        let lanes = best.below(before);
        fallen.cols |= lanes;
        fallen.rows |= u16::from(lanes != 0) << row;
        if (lanes == 0)
            & if UP {
                row < last_stale
            } else {
                row > last_stale
            }
        {
            break;
        }
    }
    fallen
}

impl<L: WideLane> Search<'_, '_, L> {
    #[inline(always)]
    fn run<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        desk: &mut Desk<L>,
    ) -> Result<(), Stop> {
        while let Some(slot) = self.agenda.next() {
            let tile = self.tiles.touched[slot];
            let [upright, turned] = &mut desk.views;
            upright.window.load(simd, self.grid, tile);
            upright.window.turn_into(simd, &mut turned.window);
            if let Some(next) = self.agenda.upcoming() {
                prefetch::tile::<S, _, 1>(
                    simd,
                    self.grid,
                    self.tiles.touched[next],
                    &self.pages[next],
                );
            }
            for view in &mut desk.views {
                view.downwards
                    .price::<S, DIAGONALS, false>(simd, view.pricer, &view.window);
                if !view.pricer.is_symmetric {
                    view.upwards
                        .price::<S, DIAGONALS, true>(simd, view.pricer, &view.window);
                }
            }
            let (fallen, rows) = apart!(simd, self.settle::<S, DIAGONALS>(simd, slot, desk));

            let reached = self.census(simd, slot)?;
            let known = std::mem::replace(&mut self.agenda.status[slot].reached, reached);
            self.meter.visit(
                rows * L::ROW_QUARTERS / 4,
                u64::from(reached - known),
                self.agenda.len(),
            )?;
            let page = &self.pages[slot];
            self.agenda.check_goals(self.plan, &self.bound, tile, |at| {
                if page.0[at] < L::FAR {
                    page.0[at].into()
                } else {
                    f64::INFINITY
                }
            });

            for side in 0..4 {
                let (is_column, line) = (side >= 2, side % 2 * LAST);
                if fallen[usize::from(is_column)] >> line & 1 == 1 {
                    let cells = if is_column {
                        &desk.turned
                    } else {
                        &self.pages[slot]
                    };
                    let edge = Row::load(simd, &cells.0[line * SIDE..]);
                    self.spill::<S, DIAGONALS>(
                        simd,
                        tile,
                        &desk.views[usize::from(is_column)],
                        is_column,
                        line,
                        edge,
                    )?;
                }
            }
            if self.ripple.len > 0 {
                self.spread_ripple::<DIAGONALS>()?;
            }
        }
        Ok(())
    }

    /// Sweeps a tile until nothing falls, and leaves its transpose on the desk. Returns the rows
    /// and the columns that fell since its last visit, and the work done.
    #[inline(always)]
    fn settle<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        slot: usize,
        desk: &mut Desk<L>,
    ) -> ([u16; 2], u64) {
        let status = &mut self.agenda.status[slot];
        let mut fallen = [
            std::mem::take(&mut status.rows),
            std::mem::take(&mut status.cols),
        ];
        // For each view, the rows that the downward and the upward sweep have yet to carry on from.
        let mut stale = fallen.map(|lines| [lines; 2]);
        let (mut ours, mut theirs) = (&mut self.pages[slot], &mut desk.turned);
        // Start by sweeping away from the side that the news came in by.
        let mut way = usize::from(fallen[1].count_ones() < fallen[0].count_ones());
        let (mut rows, mut turns) = (0, 0);
        if way == 1 {
            L::transpose::<S, SIDE>(simd, &ours.0, &mut theirs.0);
            (ours, theirs) = (theirs, ours);
        }
        let zero = Row::splat(simd, std::hint::black_box(L::from_f64(0.0)));
        let mut theirs_is_current = way == 1;
        loop {
            let view = &desk.views[way];
            macro_rules! sweep {
                ($up:literal, $edges:expr) => {
                    let from = std::mem::take(&mut stale[way][usize::from($up)]);
                    if from != 0 {
                        let fell = sweep::<S, L, DIAGONALS, $up>(
                            simd, ours, $edges, from, zero, &mut rows,
                        );
                        // Without diagonals, stepping straight back never gains.
                        stale[way][usize::from(!$up)] |= if DIAGONALS { fell.rows } else { 0 };
                        stale[way ^ 1] = stale[way ^ 1].map(|lines| lines | fell.cols);
                        fallen[way] |= fell.rows;
                        fallen[way ^ 1] |= fell.cols;
                        theirs_is_current &= fell.rows == 0;
                    }
                };
            }
            sweep!(false, &view.downwards);
            sweep!(
                true,
                if view.pricer.is_symmetric {
                    &view.downwards
                } else {
                    &view.upwards
                }
            );
            if !theirs_is_current {
                L::transpose::<S, SIDE>(simd, &ours.0, &mut theirs.0);
                theirs_is_current = true;
                turns += 1;
            }
            if stale == [[0; 2]; 2] {
                let directions = if DIAGONALS { 3 } else { 1 };
                return (
                    fallen,
                    (rows + VISIT_ROWS) * directions + VISIT_ROWS + turns * TURN_ROWS,
                );
            }
            (ours, theirs, way) = (theirs, ours, way ^ 1);
        }
    }

    /// Counts the cells reached, and checks that none is too far for the lanes.
    #[inline(always)]
    fn census<S: Simd>(&self, simd: S, slot: usize) -> Result<u16, Stop> {
        let (cells, far) = (&self.pages[slot].0, L::Row::<S>::splat(simd, L::FAR));
        if let Some(ceiling) = self.ceiling {
            let mut too_far = 0;
            for row in cells.chunks_exact(SIDE) {
                let row = L::Row::<S>::load(simd, row);
                too_far |= row.below(far) & !row.below(Row::splat(simd, ceiling));
            }
            if too_far != 0 {
                return Err(Stop::Range);
            }
        }
        if self.agenda.status[slot].reached == AREA as u16 {
            return Ok(AREA as u16);
        }
        Ok(cells.iter().filter(|&&distance| distance < L::FAR).count() as u16)
    }

    /// Offers the distances of `edge`, the first or last row of a view, to the cells beyond it.
    #[inline(always)]
    fn spill<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        tile: Tile,
        view: &View<L>,
        is_column: bool,
        line: usize,
        edge: L::Row<S>,
    ) -> Result<(), Stop> {
        let outwards = if line == 0 { -1 } else { 1 };
        let (from, beyond) = ((line as isize, 0), line as isize + outwards);
        let mut offers = edge.plus(view.pricer.steps(simd, &view.window, from, (beyond, 0)));
        let mut lanes = [L::FAR; SIDE];
        if DIAGONALS {
            let to_left = edge.plus(view.pricer.steps(simd, &view.window, from, (beyond, -1)));
            let to_right = edge.plus(view.pricer.steps(simd, &view.window, from, (beyond, 1)));
            offers = offers
                .min(to_left.shifted_down())
                .min(to_right.shifted_up());
            if !is_column {
                for (row, lane, col) in [(to_left, 0, -1), (to_right, LAST, SIDE as isize)] {
                    row.store(&mut lanes);
                    if lanes[lane] < L::FAR {
                        self.offer(tile.corner().offset((beyond, col)), lanes[lane])?;
                    }
                }
            }
        }

        let next = if is_column {
            tile.offset(0, outwards as i32)
        } else {
            tile.offset(outwards as i32, 0)
        };
        let (mut slot, facing) = (self.tiles.slot(next), (LAST - line) % SIDE);
        let cells = &self.pages[slot].0;
        let known = if is_column {
            for (row, lane) in lanes.iter_mut().enumerate() {
                *lane = cells[row * SIDE + facing];
            }
            L::Row::<S>::load(simd, &lanes)
        } else {
            L::Row::<S>::load(simd, &cells[facing * SIDE..])
        };
        let gaining = offers.below(known);
        if gaining == 0 {
            return Ok(());
        }
        let start = next.corner().offset(if is_column {
            (0, facing as isize)
        } else {
            (facing as isize, 0)
        });
        if gaining.count_ones() <= ripple::WIDEST && self.takes_ripple(next, slot) {
            offers.store(&mut lanes);
            for lane in each_bit(gaining) {
                let along = lane as isize;
                let cell = start.offset(if is_column { (along, 0) } else { (0, along) });
                self.offer(cell, lanes[lane])?;
            }
            return Ok(());
        }
        let gains = offers.where_below(offers, known);
        let key = if self.bound.is_zero() {
            gains.least().into()
        } else {
            let mut keys = self.bound.along(start, is_column);
            gains.store(&mut lanes);
            for (key, gain) in keys.iter_mut().zip(lanes) {
                *key += if gain < L::FAR {
                    gain.into()
                } else {
                    f64::INFINITY
                };
            }
            <f64 as WideLane>::Row::<S>::load(simd, &keys).least()
        };
        if key > self.agenda.cutoff {
            return Ok(());
        }

        if slot == BLANK {
            slot = self.tiles.touch(next, self.pages)?;
        }
        let (cells, status) = (&mut self.pages[slot].0, self.agenda.wake(slot, key)?);
        if is_column {
            offers.min(known).store(&mut lanes);
            for (row, lane) in lanes.into_iter().enumerate() {
                cells[row * SIDE + facing] = lane;
            }
            status.rows |= gaining;
            status.cols |= 1 << facing;
        } else {
            offers.min(known).store(&mut cells[facing * SIDE..]);
            status.rows |= 1 << facing;
            status.cols |= gaining;
        }
        Ok(())
    }

    /// Offers a distance to one open cell.
    #[inline(always)]
    pub fn offer(&mut self, cell: Cell, distance: L) -> Result<(), Stop> {
        let mut slot = self.tiles.slot(tile_of(cell));
        if distance >= self.pages[slot].0[within(cell)] {
            return Ok(());
        }
        let key = distance.into() + self.bound.at(cell);
        if key > self.agenda.cutoff {
            return Ok(());
        }
        if slot == BLANK {
            slot = self.tiles.touch(tile_of(cell), self.pages)?;
        }
        self.pages[slot].0[within(cell)] = distance;
        if self.takes_ripple(tile_of(cell), slot) {
            self.ripple.push(cell);
            return Ok(());
        }
        let status = self.agenda.wake(slot, key)?;
        status.rows |= 1 << (cell.row % SIDE);
        status.cols |= 1 << (cell.col % SIDE);
        Ok(())
    }
}
