//! Tile sweeps for a traveller who pays for turns.
//!
//! A tile has a page for each heading, which holds the least cost of standing in each cell ready to leave
//! that way. Its ordinary page holds the least cost of arriving there, by any heading. In scalar form:
//!
//! ```text
//! repeat until no cost falls:
//!     for each heading, and each cell whose cost in it has fallen:
//!         arrival = ready[heading][cell] + price[heading][cell]
//!         least[next] = min(least[next], arrival)
//!         for each other: ready[other][next] = min(ready[other][next], arrival + turn[heading][other])
//! ```
//!
//! One visit settles all of a tile's headings together, a row at a time, since a route with gentle turns
//! changes its heading every few steps. The steps that leave the tile are taken one by one after that.

use super::pricer::{Pricer, Windows};
use crate::model::{
    BLANK, Cell, MAX_HEADINGS, Offset, Step, Tile, TurnCosts, Turning, memory, tile_of, within,
};
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::run::Run;
use crate::search::tile_queue::Lines;
use crate::simd::{
    AREA, Arithmetic, Floats, Lane, Row, RowMask, SIDE, each_bit, on_level, outlined,
};
use fearless_simd::Simd;

/// The work of a visit for each stride, and of one row's arrivals for each heading.
const STRIDE_UNITS: u64 = 150;
const ROW_UNITS: u64 = 2;

/// A move, from those cells of a tile in which it has one heading.
#[derive(Clone, Copy)]
struct Stride {
    heading: usize,
    /// The move's index.
    index: usize,
    offset: Offset,
    /// The rows and the lanes of those cells.
    rows: u16,
    lanes: u16,
}

/// For each row of a tile, a bit for each stride.
type StridesByRow = [u16; SIDE];

struct Sweeper<'a> {
    run: Run<'a>,
    least: &'a mut Vec<Square<f64>>,
    /// For each slot, a page for each heading.
    ready: &'a mut Vec<Square<f64>>,
    strides: Strides<'a>,
}

struct Strides<'a> {
    turning: &'a Turning,
    /// Those along a row come first.
    list: Vec<Stride>,
    /// The set of strides that have each heading.
    by_heading: [u16; MAX_HEADINGS],
    /// The sets that a pass downwards takes, and one upwards.
    by_pass: [u16; 2],
}

pub(in crate::search) fn run_headed<'a>(
    run: Run<'a>,
    turning: &'a Turning,
    least: &'a mut Vec<Square<f64>>,
    ready: &'a mut Vec<Square<f64>>,
) -> Result<(), Stop> {
    let (query, level, moves) = (run.query, run.level, run.graph.table.moves.len());
    let strides = Strides::new(turning, &run);
    let mut sweeper = Sweeper {
        run,
        least,
        ready,
        strides,
    };
    sweeper.add_pages()?;
    for seed in &query.seeds {
        let turns = query.turns_from(turning, seed.cell);
        sweeper.arrive_with(seed.cell, turns, seed.raw.to_f64())?;
    }
    let mut prices = memory::filled(moves, Square::BLANK)?;
    let mut windows = Box::new(Windows::new());
    on_level!(level, floats: true, simd => {
        while let Some(slot) = sweeper.run.queue.next() {
            sweeper.visit(simd, slot, &mut windows, &mut prices)?;
        }
        Ok(())
    })
}

impl<'a> Strides<'a> {
    fn new(turning: &'a Turning, run: &Run<'_>) -> Self {
        const EVEN_LINES: u16 = 0x5555;
        let mut list = Vec::<Stride>::new();
        for (index, known) in run.graph.table.moves.iter().enumerate() {
            // Tiles start at even rows and columns, so these four cells stand for all.
            for cell in [(0, 0), (0, 1), (1, 0), (1, 1)].map(Cell::from) {
                let Some(heading) = turning
                    .heading(cell, known.offset)
                    .filter(|_| known.exists_at(cell))
                else {
                    continue;
                };
                let (rows, lanes) = (EVEN_LINES << cell.row, EVEN_LINES << cell.col);
                match list
                    .iter_mut()
                    .find(|stride| (stride.index, stride.heading) == (index, heading))
                {
                    Some(stride) => {
                        (stride.rows, stride.lanes) = (stride.rows | rows, stride.lanes | lanes)
                    }
                    None => list.push(Stride {
                        heading,
                        index,
                        offset: known.offset,
                        rows,
                        lanes,
                    }),
                }
            }
        }
        list.sort_unstable_by_key(|stride| (stride.offset.0 != 0, stride.index, stride.heading));
        let set = |has: &dyn Fn(&Stride) -> bool| {
            let members = list.iter().enumerate().filter(|(_, stride)| has(stride));
            members.fold(0, |set, (position, _)| set | 1 << position)
        };
        Self {
            turning,
            by_heading: std::array::from_fn(|heading| set(&|stride| stride.heading == heading)),
            by_pass: [
                set(&|stride| stride.offset.0 >= 0),
                set(&|stride| stride.offset.0 <= 0),
            ],
            list,
        }
    }

    /// Sweeps a tile from its `dirty` rows until nothing falls. Returns the strides that were taken from
    /// each row, and how many rows of arrivals there were.
    #[inline(always)]
    fn settle<S: Simd>(
        &self,
        simd: S,
        least: &mut Square<f64>,
        ready: &mut [Square<f64>],
        prices: &[Square<f64>],
        (dirty, mut is_up): (u16, bool),
    ) -> (StridesByRow, u64) {
        let all = self.by_pass[0] | self.by_pass[1];
        let mut due: StridesByRow = std::array::from_fn(|row| all * (dirty >> row & 1));
        let (mut taken, mut count) = ([0; SIDE], 0);
        while due != [0; SIDE] {
            for turn in 0..SIDE {
                let row = if is_up { SIDE - 1 - turn } else { turn };
                while let Some(position) =
                    each_bit(due[row] & self.by_pass[usize::from(is_up)]).next()
                {
                    let stride = &self.list[position];
                    taken[row] |= 1 << position;
                    let entered = row.wrapping_add_signed(stride.offset.0);
                    if entered < SIDE && stride.rows >> row & 1 == 1 {
                        let arrivals = stride.arrivals(
                            simd,
                            &ready[stride.heading],
                            &prices[stride.index],
                            row,
                        );
                        due[entered] |=
                            self.turn_all(simd, least, ready, stride.heading, entered, arrivals);
                        count += 1;
                    }
                    // A stride along the row has gone as far as it can, so it is not due again either.
                    due[row] &= !(1 << position);
                }
            }
            is_up = !is_up;
        }
        (taken, count)
    }

    /// Lowers a row's costs by some arrivals in one heading. Returns the strides whose costs fell.
    #[inline(always)]
    fn turn_all<S: Simd>(
        &self,
        simd: S,
        least: &mut Square<f64>,
        ready: &mut [Square<f64>],
        heading: usize,
        row: usize,
        arrivals: Floats<S>,
    ) -> u16 {
        let first = row % SIDE * SIDE;
        arrivals
            .min(Row::load(simd, &least.0[first..]))
            .store(&mut least.0[first..]);
        let mut fell = 0;
        let turns = self.turning.costs[heading % MAX_HEADINGS]
            .iter()
            .zip(&self.by_heading);
        for (page, (&turn, &strides)) in ready.iter_mut().zip(turns) {
            if turn < f64::UNREACHED {
                let known = Row::load(simd, &page.0[first..]);
                let turned = arrivals.plus(Row::splat(simd, turn));
                fell |= strides * u16::from(turned.less(known).any());
                turned.min(known).store(&mut page.0[first..]);
            }
        }
        fell
    }
}

impl Stride {
    /// The costs of arriving by this stride from a row, in the lanes that it enters.
    #[inline(always)]
    fn arrivals<S: Simd>(
        &self,
        simd: S,
        ready: &Square<f64>,
        prices: &Square<f64>,
        row: usize,
    ) -> Floats<S> {
        let first = row % SIDE * SIDE;
        let mut prices = Floats::<S>::load(simd, &prices.0[first..]);
        if self.lanes != u16::MAX {
            prices = prices.without(!self.lanes);
        }
        let mut ready = Floats::<S>::load(simd, &ready.0[first..]);
        loop {
            let arrivals = ready.plus(prices).shifted(self.offset.1);
            // Along the row, going straight on is free of turns, so it is followed to its end here.
            if self.offset.0 != 0 || !arrivals.less(ready).any() {
                return arrivals;
            }
            ready = ready.min(arrivals);
        }
    }

    /// The lanes of a row from which it leaves the tile.
    #[inline(always)]
    fn leaving(&self, row: usize) -> u16 {
        let lanes = match self.offset {
            _ if self.rows >> row & 1 == 0 => 0,
            (down, _) if row.wrapping_add_signed(down) >= SIDE => u16::MAX,
            (_, right @ 0..) => !(u16::MAX >> right),
            (_, right) => !(u16::MAX << -right),
        };
        lanes & self.lanes
    }
}

impl Sweeper<'_> {
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        slot: usize,
        windows: &mut Windows<f64>,
        prices: &mut [Square<f64>],
    ) -> Result<(), Stop> {
        let (graph, tile) = (self.run.graph, self.run.tiles.touched[slot]);
        windows.load(simd, graph, tile);
        let pricer = Pricer {
            graph,
            charge: graph.table.charge,
            tile,
            windows,
            is_transposed: false,
        };
        outlined!(
            simd,
            for (index, prices) in prices.iter_mut().enumerate() {
                pricer.table(simd, index, &mut prices.0);
            }
        );
        let dirty = std::mem::take(&mut self.run.queue.status[slot].dirty).rows;
        // A front that has come by the bottom row alone runs upwards.
        let start = (dirty, dirty & 1 == 0);
        let headings = self.strides.turning.len();
        let (least, ready) = (
            &mut self.least[slot],
            &mut self.ready[slot * headings..][..headings],
        );
        let (taken, rows) = outlined!(simd, self.strides.settle(simd, least, ready, prices, start));
        let reached = least
            .0
            .iter()
            .filter(|&&cost| cost < f64::UNREACHED)
            .count() as u16;
        self.run.check_goals(tile, &self.least[slot]);
        self.leave(slot, &taken, prices)?;
        self.leave_remotely(slot, tile)?;

        let before = std::mem::replace(&mut self.run.queue.status[slot].reached, reached);
        let units = STRIDE_UNITS * prices.len() as u64 + ROW_UNITS * rows * headings as u64;
        (self.run.budget).visits(1, units, (reached - before).into(), self.run.queue.len())
    }

    /// Takes the steps into the tiles around.
    #[inline(never)]
    fn leave(
        &mut self,
        slot: usize,
        taken: &StridesByRow,
        prices: &[Square<f64>],
    ) -> Result<(), Stop> {
        let (tile, headings) = (self.run.tiles.touched[slot], self.strides.turning.len());
        for (row, &taken) in taken.iter().enumerate() {
            for position in each_bit(taken) {
                let stride = self.strides.list[position];
                for position in each_bit(stride.leaving(row)).map(|lane| (row * SIDE + lane) % AREA)
                {
                    let cost = self.ready[slot * headings + stride.heading].0[position]
                        + prices[stride.index].0[position];
                    if cost < f64::UNREACHED {
                        self.arrive(
                            tile.cell(position).offset(stride.offset),
                            Some(stride.heading),
                            cost,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes the links, and the moves over an edge that joins another.
    #[inline(never)]
    fn leave_remotely(&mut self, slot: usize, tile: Tile) -> Result<(), Stop> {
        let (graph, turning) = (self.run.graph, self.strides.turning);
        let table = graph.table;
        for &step in table.links.in_tile(tile) {
            let link = table.link(step).expect("the step is a link");
            let cost = self.least[slot].0[within(link.from)] + link.cost.to_f64();
            if cost < f64::UNREACHED && graph.weight(link.to).is_some() {
                self.arrive(link.to, None, cost)?;
            }
        }
        for position in Lines::ALL.at_joined_edges(table, tile) {
            let from = tile.cell(position);
            if self.least[slot].0[position] == f64::UNREACHED {
                continue;
            }
            for step in each_bit(table.moves_over_edges(from)).map(|index| index as Step) {
                let Some(to) = table
                    .target(from, step)
                    .filter(|&to| graph.weight(to).is_some())
                else {
                    continue;
                };
                let heading = turning.heading(from, table.moves[step as usize].offset);
                let page = slot * turning.len() + heading.expect("each move has a heading");
                let cost = self.ready[page].0[position] + graph.cost::<f64>(from, step, to);
                if cost < f64::UNREACHED {
                    self.arrive(to, heading, cost)?;
                }
            }
        }
        Ok(())
    }

    /// Offers an arrival to one open cell, and wakes its tile if that gains.
    #[inline(always)]
    fn arrive(&mut self, cell: Cell, heading: Option<usize>, cost: f64) -> Result<(), Stop> {
        self.arrive_with(cell, self.strides.turning.costs_from(heading), cost)
    }

    /// The same, given what it costs to leave in each heading.
    #[inline(always)]
    fn arrive_with(&mut self, cell: Cell, turns: &TurnCosts, cost: f64) -> Result<(), Stop> {
        let (turning, position) = (self.strides.turning, within(cell));
        let mut slot = self.run.tiles.slot(tile_of(cell));
        let pages = self.ready[slot * turning.len()..][..turning.len()].iter();
        let gains = pages.zip(turns).fold(false, |any, (page, turn)| {
            any | (cost + turn < page.0[position])
        });
        if !gains {
            return Ok(());
        }
        let key = cost + self.run.heuristic.at(cell);
        if key > self.run.queue.cutoff {
            return Ok(());
        }
        if slot == BLANK {
            slot = self.run.tiles.touch(tile_of(cell), self.least)?;
            self.add_pages()?;
        }
        let lower = |known: &mut f64, cost: f64| *known = Arithmetic::min(cost, *known);
        lower(&mut self.least[slot].0[position], cost);
        for (page, turn) in self.ready[slot * turning.len()..][..turning.len()]
            .iter_mut()
            .zip(turns)
        {
            lower(&mut page.0[position], cost + turn);
        }
        self.run.queue.wake(slot, key)?.dirty.add(cell);
        Ok(())
    }

    /// Gives each slot its pages for the headings.
    fn add_pages(&mut self) -> Result<(), Stop> {
        let headings = self.strides.turning.len();
        // The ordinary pages know when to reserve ahead.
        let room = self.least.capacity().min(self.run.tiles.count + 1) * headings;
        if self
            .ready
            .try_reserve_exact(room.saturating_sub(self.ready.len()))
            .is_err()
        {
            self.ready
                .try_reserve(headings)
                .map_err(|_| Stop::OutOfMemory)?;
        }
        Ok(memory::grow(
            self.ready,
            self.least.len() * headings,
            Square::BLANK,
        )?)
    }
}
