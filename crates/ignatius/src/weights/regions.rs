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

use super::journal::Journal;
use super::reader::Reader;
use crate::model::{
    COMPASS, Cell, Crossing, Error, Model, MoveTable, Stamp, Step, Tile, memory, within,
};
use crate::simd::{AREA, SIDE, each_bit};

/// The region of a wall, and of a cell outside the grid.
const WALL: u16 = u16::MAX;
/// The component of a region that no flood has reached.
const UNKNOWN: u32 = u32::MAX;

/// The positions in a tile, those on its border first. Regions are numbered in this order, so that
/// a pocket that comes or goes inside the tile leaves the numbers of those that have joins.
static BORDER_FIRST: [u8; AREA] = {
    let (mut order, mut on_border, mut inside, mut position) = ([0; AREA], 0, 4 * (SIDE - 1), 0);
    while position < AREA {
        let (row, col) = (position / SIDE, position % SIDE);
        let is_inside = row % (SIDE - 1) != 0 && col % (SIDE - 1) != 0;
        let next = if is_inside {
            &mut inside
        } else {
            &mut on_border
        };
        order[*next] = position as u8;
        *next += 1;
        position += 1;
    }
    order
};

/// What regions are made from.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub(super) model: &'a Model,
    pub(super) weights: Reader<'a>,
    pub(super) journal: &'a Journal,
}

impl Terrain<'_> {
    fn is_open(self, cell: Cell) -> bool {
        self.weights.is_open(self.model.forward.shape.index(cell))
    }

    fn is_legal(self, table: &MoveTable, from: Cell, step: Step, to: Cell) -> bool {
        let weight = |cell| {
            if self.is_open(cell) {
                1.0
            } else {
                f64::INFINITY
            }
        };
        table.cost::<f64>(from, step, to, weight) < f64::INFINITY
    }

    /// Whether a move between open cells may be taken, and if so whether some move leads back.
    #[inline(always)]
    fn passage(self, from: Cell, step: Step, to: Cell) -> Option<Passage> {
        #[inline(never)]
        fn by_the_rules(terrain: Terrain<'_>, from: Cell, step: Step, to: Cell) -> Option<Passage> {
            let table = &terrain.model.forward;
            let leads_back = |back| {
                table.target(to, back) == Some(from) && terrain.is_legal(table, to, back, from)
            };
            terrain.is_legal(table, from, step, to).then(|| {
                match (0..table.moves.len() as Step).any(leads_back) {
                    true => Passage::BothWays,
                    false => Passage::OneWay,
                }
            })
        }
        match self.model.has_symmetric_moves() {
            true => Some(Passage::BothWays),
            false => by_the_rules(self, from, step, to),
        }
    }

    /// The set of moves to look at. If all go both ways, one that needs an open cell beside it is left
    /// out, since straight steps join the same cells.
    fn moves(self) -> u32 {
        let is_symmetric = self.model.has_symmetric_moves();
        let moves = (0..).zip(&self.model.forward.moves);
        let needed = moves.filter(|(_, known)| !is_symmetric || known.crossing == Crossing::Free);
        needed.fold(0, |set, (index, _)| set | 1 << index)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Passage {
    BothWays,
    OneWay,
}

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

fn ways_from(ways: &[(u16, Region)], number: u16) -> impl Iterator<Item = Region> {
    let rest = &ways[ways.partition_point(|way| way.0 < number)..];
    rest.iter()
        .take_while(move |way| way.0 == number)
        .map(|way| way.1)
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
pub(crate) struct Regions {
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
    /// It calls `report` with each count of cells that it has read, which is twice the grid's in all.
    pub(super) fn new(
        terrain: Terrain<'_>,
        report: &mut dyn FnMut(u64) -> Result<(), Error>,
    ) -> Result<Self, Error> {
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
            report(AREA as u64)?;
        }
        for tile in 0..count {
            regions.find_ways(terrain, tile as u32)?;
            report(AREA as u64)?;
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

    /// Takes in the edits since the last call. If memory runs out, the next call goes on from there.
    pub(super) fn catch_up(&mut self, terrain: Terrain<'_>) -> Result<(), Error> {
        if self.links != terrain.model.stamp {
            self.links = terrain.model.stamp;
            self.drop_components();
        }
        match terrain.journal.after(self.edits) {
            Some(mut edited) => edited.try_for_each(|index| self.note_edit(terrain, index))?,
            None => (0..terrain.model.forward.shape.len())
                .try_for_each(|index| self.note_edit(terrain, index))?,
        }
        self.edits = terrain.journal.edits();
        sort_and_dedup(&mut self.edited);
        while let Some(&tile) = self.edited.last() {
            self.renumber(terrain, tile)?;
            self.edited.pop();
        }
        sort_and_dedup(&mut self.disturbed);
        while let Some(&tile) = self.disturbed.last() {
            self.find_ways(terrain, tile)?;
            self.disturbed.pop();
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
        for position in 0..AREA {
            if numbers[position] == self.numbers[number as usize][position] {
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
            let ways = &self.tiles[region.tile as usize].ways;
            let has_links = !links.is_empty() && !links.in_tile(self.tile(region.tile)).is_empty();
            if has_links || !ways.one_way.is_empty() {
                memory::push(&mut self.exits, region)?;
            }
            let mut place = ways.joins.partition_point(|way| way.0 < region.number);
            while let Some(&(from, next)) = self.tiles[region.tile as usize].ways.joins.get(place)
                && from == region.number
            {
                if std::mem::replace(self.component_mut(next)?, new) == UNKNOWN {
                    memory::push(&mut self.flood, next)?;
                }
                place += 1;
            }
        }
        let exits = first_exit..self.exits.len();
        memory::push(&mut self.components, Component { exits, query: 0 })?;
        Ok(new)
    }

    /// Whether some steps lead from one cell to the other. Turns do not count.
    pub fn have_route(
        &mut self,
        terrain: Terrain<'_>,
        from: Cell,
        to: Cell,
    ) -> Result<bool, Error> {
        let Some((from, to)) = self.region(from).zip(self.region(to)) else {
            return Ok(false);
        };
        // A flood that ran out of memory has left its component unfinished.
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
                let way = |this: &Self, nth| {
                    ways_from(&this.tiles[exit.tile as usize].ways.one_way, exit.number).nth(nth)
                };
                let mut nth = 0;
                while let Some(next) = way(self, nth) {
                    if self.arrive(terrain, next, to)? {
                        return Ok(true);
                    }
                    nth += 1;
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

/// The region of each cell of a tile.
fn regions_of(terrain: Terrain<'_>, tile: Tile) -> [u16; AREA] {
    let (table, corner) = (&terrain.model.forward, tile.corner());
    let mut open = [0u16; SIDE];
    for (open, row) in open.iter_mut().zip(corner.row..table.shape.rows) {
        let weights = &mut [f64::INFINITY; SIDE];
        let width = SIDE.min(table.shape.cols - corner.col);
        terrain.weights.copy_numbers(
            table.shape.index(Cell::new(row, corner.col)),
            &mut weights[..width],
        );
        *open = (0..SIDE).fold(0, |lanes, col| {
            lanes | u16::from(weights[col] < f64::INFINITY) << col
        });
    }

    // A union-find forest of the positions. Each cell starts with the first of its run as its parent,
    // where a run is cells that are joined from left to right.
    let mut parents: [u8; AREA] = std::array::from_fn(|position| position as u8);
    let root = |parents: &mut [u8; AREA], mut at: u8| {
        while parents[usize::from(at)] != at {
            parents[usize::from(at)] = parents[usize::from(parents[usize::from(at)])];
            at = parents[usize::from(at)];
        }
        at
    };
    // Of a move and its opposite, the one that goes to an earlier cell will do. Those along the rows come first.
    let mut along_rows = [0u16; SIDE];
    for is_along_rows in [true, false] {
        for index in each_bit(terrain.moves()) {
            let known = &table.moves[index];
            let (down, right) = known.offset;
            let is_short = down.unsigned_abs().max(right.unsigned_abs()) < SIDE;
            if known.offset > (0, 0) || !is_short || is_along_rows != (known.offset == (0, -1)) {
                continue;
            }
            let shifted = |lanes: u16| {
                if right < 0 {
                    lanes << -right
                } else {
                    lanes >> right
                }
            };
            for row in down.unsigned_abs()..SIDE {
                let other_row = row.wrapping_add_signed(down);
                let mut lanes = open[row] & shifted(open[other_row]);
                if !terrain.model.has_symmetric_moves()
                    || known.is_restricted()
                    || table.stack.is_some() && table.reach > 2
                {
                    for col in each_bit(lanes) {
                        let from = tile.cell(row * SIDE + col);
                        let passage = table
                            .target(from, index as Step)
                            .and_then(|to| terrain.passage(from, index as Step, to));
                        lanes &= !(u16::from(passage != Some(Passage::BothWays)) << col);
                    }
                }
                if is_along_rows {
                    along_rows[row] = lanes;
                    each_bit(lanes)
                        .for_each(|col| parents[row * SIDE + col] = parents[row * SIDE + col - 1]);
                    continue;
                }
                // A step joins nothing new if the one to its left joins the same two runs.
                lanes &= !(lanes << 1 & along_rows[row] & shifted(along_rows[other_row]));
                for col in each_bit(lanes) {
                    let a = root(&mut parents, (row * SIDE + col) as u8);
                    let b = root(
                        &mut parents,
                        (other_row * SIDE + col.wrapping_add_signed(right)) as u8,
                    );
                    parents[usize::from(a.max(b))] = a.min(b);
                }
            }
        }
    }

    // Every parent comes before its child, so one pass gives each cell its root.
    for position in 0..AREA {
        parents[position] = parents[usize::from(parents[position])];
    }
    let (mut numbers, mut of_roots, mut count) = ([WALL; AREA], [WALL; AREA], 0);
    for position in BORDER_FIRST.map(usize::from) {
        if open[position / SIDE] >> (position % SIDE) & 1 == 1 {
            let number = &mut of_roots[usize::from(parents[position])];
            if *number == WALL {
                *number = count;
                count += 1;
            }
            numbers[position] = *number;
        }
    }
    numbers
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
