//! Gains of single cells: from a neighbour's corner, a link, or the other side of the grid.
//!
//! On rough ground half of all visits would be returns that lower a handful of cells, each at the
//! price of loading, pricing and transposing a whole tile. So a cell that gains in a settled tile
//! joins a *ripple*, and offers its neighbours their distances in turn. The ripple is short; once it
//! is full, gains wake their tiles as usual.

use crate::model::{BLANK, Cell, Compass, Tile, tile_of, within};
use crate::search::budget::Stop;
use crate::search::distances::DistanceTable;
use crate::search::page::{Page, Square};
use crate::search::relax::{Frontier, relax, relax_steps};
use crate::search::run::Run;
use crate::search::tile_queue::Lines;
use crate::simd::{Lane, SIDE, WideLane};

/// The most cells that may join the ripple after one visit.
const RIPPLE_CAPACITY: usize = 16;
/// The work of one cell.
const CELL_UNITS: u64 = 30;

/// The pages of a wide sweep, and the cells that have gained in them since their tile's visit.
pub(super) struct Front<'a, L> {
    pub run: Run<'a>,
    pub pages: &'a mut Vec<Square<L>>,
    /// If distances can grow too large for the lanes, the lowest that is not safe to step from.
    pub ceiling: L,
    ripple: [Cell; RIPPLE_CAPACITY],
    /// How many cells the ripple has, and how many it may have in this search.
    len: usize,
    longest: usize,
}

impl<'a, L: WideLane> Front<'a, L>
where
    Square<L>: Page,
{
    pub fn new(run: Run<'a>, pages: &'a mut Vec<Square<L>>) -> Self {
        let query = run.query;
        let ceiling = match L::IS_FLOAT || query.totals.farthest < L::UNREACHED.into() {
            true => L::UNREACHED,
            false => L::from_f64(L::UNREACHED.into() - query.dearest_step),
        };
        // On even ground a gain runs far, and is better swept.
        let is_even = query.range.least == query.range.most && run.graph.table.slopes.is_none();
        let longest = if is_even { 0 } else { RIPPLE_CAPACITY };
        Self {
            run,
            pages,
            ceiling,
            ripple: [Cell::new(0, 0); RIPPLE_CAPACITY],
            len: 0,
            longest,
        }
    }

    /// Whether a gain in this tile may join the ripple. A tile with goals must be visited instead,
    /// since only a visit notes their distances.
    #[inline(always)]
    pub fn takes_ripple(&self, tile: Tile, slot: usize) -> bool {
        self.len < self.longest
            && self.run.queue.is_settled(slot)
            && !self.run.query.goals.may_be_in(tile)
    }

    /// Offers a distance to one open cell.
    #[inline(always)]
    pub fn offer(&mut self, cell: Cell, distance: L) -> Result<(), Stop> {
        let mut slot = self.run.tiles.slot(tile_of(cell));
        if distance >= self.pages[slot].0[within(cell)] {
            return Ok(());
        }
        // A heuristic can be dear, and until a goal is reached only a tile's key needs it.
        let heuristic = self.run.heuristic;
        let cutoff = self.run.queue.cutoff;
        let key = || distance.into() + heuristic.at(cell);
        if cutoff < f64::INFINITY && key() > cutoff {
            return Ok(());
        }
        if slot == BLANK {
            slot = self.run.tiles.touch(tile_of(cell), self.pages)?;
        }
        self.pages[slot].0[within(cell)] = distance;
        // A distance at the ceiling must wake its tile, since only a visit reports the lanes' range.
        if self.takes_ripple(tile_of(cell), slot) && distance < self.ceiling {
            self.ripple[self.len] = cell;
            self.len += 1;
        } else {
            self.run.queue.wake(slot, key())?.dirty.add(cell);
        }
        Ok(())
    }

    /// Takes the steps that no sweep does, from the cells of a tile that fell: links, and moves over
    /// an edge of the grid that joins another.
    #[cold]
    pub fn relax_remote(&mut self, tile: Tile, fallen: Lines) -> Result<(), Stop> {
        let graph = self.run.graph;
        let table = self.run.graph.table;
        for step in table.links_in(tile) {
            let from = table.link(step).expect("the step is a link").from;
            if fallen.contains(from) && self.distance(from) < f64::UNREACHED {
                relax_steps(self, graph, from, 0, step..step + 1)?;
            }
        }
        // Of a tile's lines from `first` on, those within a move's reach of either edge of the grid.
        let near_edges = |first: usize, size: usize| {
            let lanes = (0..SIDE)
                .filter(|lane| first + lane < table.reach || first + lane + table.reach >= size);
            lanes.fold(0, |lanes, lane| lanes | 1 << lane)
        };
        let Cell { row, col } = tile.corner();
        let bands = [
            table.wrap.joins_rows().then(|| Lines {
                rows: fallen.rows & near_edges(row, table.shape.rows),
                ..fallen
            }),
            table.wrap.joins_cols().then(|| Lines {
                cols: fallen.cols & near_edges(col, table.shape.cols),
                ..fallen
            }),
        ];
        for cell in bands
            .into_iter()
            .flatten()
            .flat_map(Lines::positions)
            .map(|position| tile.cell(position))
        {
            if self.distance(cell) < f64::UNREACHED {
                let leaving = (0..)
                    .zip(&table.moves)
                    .filter(|(_, known)| !table.shape.contains(cell.offset(known.offset)));
                let moves = leaving.fold(0, |moves, (index, _)| moves | 1 << index);
                relax_steps(self, graph, cell, moves, 0..0)?;
            }
        }
        Ok(())
    }

    /// Spreads the ripple, and empties it.
    #[inline(always)]
    pub fn spread_ripple(&mut self) -> Result<(), Stop> {
        match self.run.graph.table.compass {
            _ if self.len == 0 => Ok(()),
            Compass::Four => self.spread::<4>(),
            Compass::Eight => self.spread::<8>(),
            _ => self.spread::<0>(),
        }
    }

    #[inline(never)]
    fn spread<const MOVES: usize>(&mut self) -> Result<(), Stop> {
        let mut done = 0;
        while done < self.len {
            relax::<_, MOVES>(self, self.run.graph, self.ripple[done])?;
            done += 1;
        }
        self.run
            .budget
            .ripple(CELL_UNITS, std::mem::take(&mut self.len) as u64);
        Ok(())
    }
}

impl<L: WideLane> Frontier for Front<'_, L>
where
    Square<L>: Page,
{
    type Total = f64;
    type Page = Square<L>;

    #[inline(always)]
    fn table(&self) -> DistanceTable<'_, Square<L>> {
        DistanceTable {
            tiles: self.run.tiles,
            pages: self.pages,
        }
    }

    #[inline(always)]
    fn read(page: &Square<L>, position: usize) -> f64 {
        page.get_f64(position)
    }

    #[inline(always)]
    fn lower(&mut self, cell: Cell, distance: f64) -> Result<(), Stop> {
        self.offer(cell, L::from_f64(distance))
    }
}
