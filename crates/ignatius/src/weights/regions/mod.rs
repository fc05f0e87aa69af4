//! Which cells have a route between them, kept up under edits.
//!
//! 1. A *region* is a set of cells of one tile that moves within the tile join both ways. An edit has the
//!    regions of its own tile found again, and those next to it if it is on a border.
//! 2. A *component* is a set of regions that moves between tiles join both ways. It is found by a flood
//!    over the regions when a query first needs it. Most edits leave the joins between regions as they
//!    were, and then the components are kept.
//! 3. Links and one-way moves lead from component to component. A query follows them.
//!
//! So a door that parts two halves of a map costs a flood over its tiles, and none over its cells.

mod in_tile;
mod terrain;

pub(super) use terrain::Terrain;

use crate::model::{COMPASS, Cell, Error, Stamp, Step, Tile, count_work, memory, within};
use crate::simd::{AREA, SIDE, each_bit};
use in_tile::{WALL, regions_of};
use terrain::Passage;

/// The component of a region that no flood has reached.
const UNKNOWN: u32 = u32::MAX;
/// The work of a pass over a tile, and of a look at the ways out of a region.
const TILE_UNITS: u64 = 4 * AREA as u64;
const REGION_UNITS: u64 = 32;

/// A region among all: its tile's number, counted row by row, and its own number there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Region {
    tile: u32,
    number: u16,
}

/// The ways out of a tile's regions, each with the number of the region that it leaves, and sorted.
#[derive(Clone, Default, PartialEq)]
struct Ways {
    joins: Vec<(u16, Region)>,
    one_way: Vec<(u16, Region)>,
}

/// The places in a list of [`Ways`] of those that leave one region.
fn ways_from(ways: &[(u16, Region)], number: u16) -> std::ops::Range<usize> {
    let first = ways.partition_point(|way| way.0 < number);
    let own = ways[first..].iter().take_while(|way| way.0 == number);
    first..first + own.count()
}

#[derive(Clone, Default)]
struct TileState {
    ways: Ways,
    /// By region. They hold only if `era` is the present one.
    components: Vec<u32>,
    era: u64,
}

#[derive(Clone)]
struct Component {
    /// Its part of the list of exits.
    exits: std::ops::Range<usize>,
    /// The last query that came to it.
    query: u64,
}

#[derive(Clone)]
pub(super) struct Regions {
    /// The number of tiles in a row of them.
    across: usize,
    /// For each tile, the region of each cell.
    numbers: Vec<[u16; AREA]>,
    tiles: Vec<TileState>,
    /// The edits that have been taken in, and the links for which the components were found.
    edits: u64,
    links: Stamp,
    /// It rises whenever the components are dropped.
    era: u64,
    components: Vec<Component>,
    /// The regions from which a link or a one-way move may lead.
    exits: Vec<Region>,
    queries: u64,
    /// The tiles whose regions, and those whose ways, are out of date.
    edited: Vec<u32>,
    disturbed: Vec<u32>,
    /// Working memory.
    ways: Ways,
    flood: Vec<Region>,
    pending: Vec<u32>,
}

impl Regions {
    pub(super) fn new(terrain: Terrain<'_>) -> Result<Self, Error> {
        let shape = terrain.model.forward.shape;
        let across = shape.cols.div_ceil(SIDE);
        let count = shape.rows.div_ceil(SIDE) * across;
        let mut regions = Self {
            across,
            numbers: memory::filled(count, [WALL; AREA])?,
            tiles: memory::filled(count, TileState::default())?,
            edits: terrain.journal.edits(),
            links: terrain.model.stamp,
            era: 1,
            components: Vec::new(),
            exits: Vec::new(),
            queries: 0,
            edited: Vec::new(),
            disturbed: Vec::new(),
            ways: Ways::default(),
            flood: Vec::new(),
            pending: Vec::new(),
        };
        for tile in 0..count {
            regions.numbers[tile] = regions_of(terrain, regions.tile(tile as u32));
            count_work(TILE_UNITS)?;
        }
        for tile in 0..count {
            regions.find_ways(terrain, tile as u32)?;
            count_work(TILE_UNITS)?;
        }
        Ok(regions)
    }

    fn tile(&self, number: u32) -> Tile {
        let (row, col) = (number as usize / self.across, number as usize % self.across);
        Tile {
            row: row as i32,
            col: col as i32,
        }
    }

    #[inline(always)]
    fn tile_number(&self, cell: Cell) -> u32 {
        (cell.row / SIDE * self.across + cell.col / SIDE) as u32
    }

    /// `None` for a wall.
    #[inline(always)]
    fn region(&self, cell: Cell) -> Option<Region> {
        let tile = self.tile_number(cell);
        let number = self.numbers[tile as usize][within(cell)];
        (number != WALL).then_some(Region { tile, number })
    }

    fn drop_components(&mut self) {
        self.era += 1;
        self.components.clear();
        self.exits.clear();
    }

    /// Takes in the edits since the last call. After an error, the next call goes on from there.
    pub(super) fn catch_up(&mut self, terrain: Terrain<'_>) -> Result<(), Error> {
        if self.links != terrain.model.stamp {
            self.links = terrain.model.stamp;
            self.drop_components();
        }
        match terrain.journal.after(self.edits) {
            Some(mut edited) => edited.try_for_each(|index| self.note_edit(terrain, index))?,
            None => *self = Self::new(terrain)?,
        }
        self.edits = terrain.journal.edits();
        sort_and_dedup(&mut self.edited);
        while let Some(&tile) = self.edited.last() {
            self.renumber(terrain, tile)?;
            self.edited.pop();
            count_work(TILE_UNITS)?;
        }
        sort_and_dedup(&mut self.disturbed);
        while let Some(&tile) = self.disturbed.last() {
            self.find_ways(terrain, tile)?;
            self.disturbed.pop();
            count_work(TILE_UNITS)?;
        }
        Ok(())
    }

    /// If a cell has opened or closed, notes its tile and those from which a move may pass it.
    fn note_edit(&mut self, terrain: Terrain<'_>, index: usize) -> Result<(), Error> {
        let table = &terrain.model.forward;
        let cell = Cell::new(index / table.shape.cols, index % table.shape.cols);
        if self.region(cell).is_some() == terrain.is_open(cell) {
            return Ok(());
        }
        let passing = if terrain.model.has_symmetric_moves() {
            0
        } else {
            8
        };
        let around = COMPASS[..passing]
            .iter()
            .map(|&offset| table.shifted(cell, offset));
        for near in around
            .chain([cell])
            .filter(|&near| table.shape.contains(near))
        {
            let tile = self.tile_number(near);
            push_new(&mut self.edited, tile)?;
        }
        Ok(())
    }

    /// Finds a tile's regions again, and notes the tiles that have a move to a cell whose region changed.
    fn renumber(&mut self, terrain: Terrain<'_>, number: u32) -> Result<(), Error> {
        let (tile, back) = (self.tile(number), &terrain.model.backward);
        let numbers = regions_of(terrain, tile);
        push_new(&mut self.disturbed, number)?;
        for (position, &new) in numbers.iter().enumerate() {
            if new == self.numbers[number as usize][position] {
                continue;
            }
            for step in 0..back.moves.len() as Step {
                let from = back.target(tile.cell(position), step);
                if let Some(other) = from
                    .map(|from| self.tile_number(from))
                    .filter(|&other| other != number)
                {
                    push_new(&mut self.disturbed, other)?;
                }
            }
        }
        self.numbers[number as usize] = numbers;
        Ok(())
    }

    /// Finds the ways out of a tile's regions, and drops the components if those have changed.
    fn find_ways(&mut self, terrain: Terrain<'_>, number: u32) -> Result<(), Error> {
        let (tile, table) = (self.tile(number), &terrain.model.forward);
        let mut ways = std::mem::take(&mut self.ways);
        ways.joins.clear();
        ways.one_way.clear();
        // If all moves go both ways, only those from the tile's border, or the grid's, can leave a region.
        let is_inside_joined = terrain.model.has_symmetric_moves() && !table.has_joined_edges();
        for index in each_bit(terrain.moves()) {
            let (step, (down, right)) = (index as Step, table.moves[index].offset);
            for row in 0..SIDE {
                let stays_in_rows = row.wrapping_add_signed(down) < SIDE;
                let lanes = if is_inside_joined && stays_in_rows {
                    !lanes_that_stay(right)
                } else {
                    u16::MAX
                };
                for position in each_bit(lanes).map(|col| row * SIDE + col) {
                    let (from, own) =
                        (tile.cell(position), self.numbers[number as usize][position]);
                    if own == WALL {
                        continue;
                    }
                    let Some((to, region)) = table
                        .target(from, step)
                        .and_then(|to| Some((to, self.region(to)?)))
                    else {
                        continue;
                    };
                    if region
                        == (Region {
                            tile: number,
                            number: own,
                        })
                        || ways.joins.last() == Some(&(own, region))
                    {
                        continue;
                    }
                    match terrain.passage(from, step, to) {
                        Some(Passage::BothWays) => memory::push(&mut ways.joins, (own, region))?,
                        Some(Passage::OneWay) => push_new(&mut ways.one_way, (own, region))?,
                        None => {}
                    }
                }
            }
        }
        sort_and_dedup(&mut ways.joins);
        sort_and_dedup(&mut ways.one_way);
        let known = &mut self.tiles[number as usize].ways;
        if *known != ways {
            for (known, found) in [
                (&mut known.joins, &ways.joins),
                (&mut known.one_way, &ways.one_way),
            ] {
                known.clear();
                known.try_reserve(found.len())?;
                known.extend(found);
            }
            self.drop_components();
        }
        self.ways = ways;
        Ok(())
    }

    /// Where a region's component is noted.
    #[inline(always)]
    fn component_mut(&mut self, region: Region) -> Result<&mut u32, Error> {
        let state = &mut self.tiles[region.tile as usize];
        if state.era != self.era {
            state.era = self.era;
            state.components.fill(UNKNOWN);
        }
        let number = usize::from(region.number);
        if state.components.len() <= number {
            memory::grow(
                &mut state.components,
                (number + 1).next_multiple_of(8),
                UNKNOWN,
            )?;
        }
        Ok(&mut state.components[number])
    }

    /// A region's component, which is flooded if it is not known yet.
    fn component(&mut self, terrain: Terrain<'_>, start: Region) -> Result<u32, Error> {
        let (new, first_exit) = (self.components.len() as u32, self.exits.len());
        let known = self.component_mut(start)?;
        if *known != UNKNOWN {
            return Ok(*known);
        }
        *known = new;
        let links = &terrain.model.forward.links;
        self.flood.clear();
        memory::push(&mut self.flood, start)?;
        while let Some(region) = self.flood.pop() {
            count_work(REGION_UNITS)?;
            let ways = &self.tiles[region.tile as usize].ways;
            let has_links = !links.is_empty() && !links.in_tile(self.tile(region.tile)).is_empty();
            if has_links || !ways.one_way.is_empty() {
                memory::push(&mut self.exits, region)?;
            }
            for place in ways_from(&ways.joins, region.number) {
                let (_, next) = self.tiles[region.tile as usize].ways.joins[place];
                if std::mem::replace(self.component_mut(next)?, new) == UNKNOWN {
                    memory::push(&mut self.flood, next)?;
                }
            }
        }
        let exits = first_exit..self.exits.len();
        memory::push(&mut self.components, Component { exits, query: 0 })?;
        Ok(new)
    }

    /// Whether some steps lead from one cell to the other. Turns do not count.
    pub(super) fn have_route(
        &mut self,
        terrain: Terrain<'_>,
        [from, to]: [Cell; 2],
    ) -> Result<bool, Error> {
        let Some((from, to)) = self.region(from).zip(self.region(to)) else {
            return Ok(false);
        };
        // A flood that was stopped has left its component unfinished.
        self.follow_exits(terrain, from, to)
            .inspect_err(|_| self.drop_components())
    }

    fn follow_exits(
        &mut self,
        terrain: Terrain<'_>,
        from: Region,
        to: Region,
    ) -> Result<bool, Error> {
        let links = &terrain.model.forward.links;
        self.queries += 1;
        self.pending.clear();
        if from == to || self.arrive(terrain, from, to)? {
            return Ok(true);
        }
        while let Some(component) = self.pending.pop() {
            for exit in self.components[component as usize].exits.clone() {
                let exit = self.exits[exit];
                count_work(REGION_UNITS)?;
                for link in links
                    .in_tile(self.tile(exit.tile))
                    .iter()
                    .filter_map(|&step| links.get(step))
                {
                    if let Some(next) = self
                        .region(link.to)
                        .filter(|_| self.region(link.from) == Some(exit))
                        && self.arrive(terrain, next, to)?
                    {
                        return Ok(true);
                    }
                }
                let tile = exit.tile as usize;
                for place in ways_from(&self.tiles[tile].ways.one_way, exit.number) {
                    let (_, next) = self.tiles[tile].ways.one_way[place];
                    if self.arrive(terrain, next, to)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Notes that the query has come to a region's component, and returns whether that holds the `goal`.
    fn arrive(
        &mut self,
        terrain: Terrain<'_>,
        region: Region,
        goal: Region,
    ) -> Result<bool, Error> {
        let component = self.component(terrain, region)?;
        if std::mem::replace(&mut self.components[component as usize].query, self.queries)
            != self.queries
        {
            memory::push(&mut self.pending, component)?;
        }
        Ok(*self.component_mut(goal)? == component)
    }
}

/// The set of a row's lanes from which a move so many columns right stays in the tile.
fn lanes_that_stay(right: isize) -> u16 {
    match right.unsigned_abs() {
        SIDE.. => 0,
        lanes if right >= 0 => u16::MAX >> lanes,
        lanes => u16::MAX << lanes,
    }
}

/// Adds an item unless it is the list's last, which takes out most repeats.
fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) -> Result<(), Error> {
    match list.last() == Some(&item) {
        true => Ok(()),
        false => memory::push(list, item),
    }
}

fn sort_and_dedup<T: Ord>(list: &mut Vec<T>) {
    list.sort_unstable();
    list.dedup();
}
