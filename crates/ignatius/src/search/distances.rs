//! The raw distances of a search: a page for each tile that it touched.

use super::budget::Stop;
use super::flat::Flat;
use super::page::{NarrowPage, Page, Square};
use super::places::{LANDINGS, Landing, SAME_TILE, SIDE_TILES, tile_around};
use super::tile_queue::{ordered, pack, unpack};
use crate::model::threads::HAS_THREADS;
use crate::model::{
    BLANK, COMPASS, Cell, Cost, Error, Shape, Step, Tile, TileIndex, Total, beside, is_inner,
    memory, tile_of, within,
};
use crate::simd::{AREA, EXACT_IN_F64, Lane, Level, SIDE, on_level};
use std::hint::select_unpredictable;

/// The widths of distances, in the order that a search moves through them when it runs out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Width {
    U16,
    I32,
    F64,
    U128,
}

/// The page in each slot.
#[derive(Clone)]
pub(crate) enum Pages {
    U16(Vec<NarrowPage>),
    I32(Vec<Square<i32>>),
    F64(Vec<Square<f64>>),
    U128(Vec<Square<u128>>),
}

/// Runs `$body` with `$pages` bound to the typed list.
macro_rules! with_pages {
    ($all:expr, $pages:ident => $body:expr) => {
        match $all {
            $crate::search::Pages::U16($pages) => $body,
            $crate::search::Pages::I32($pages) => $body,
            $crate::search::Pages::F64($pages) => $body,
            $crate::search::Pages::U128($pages) => $body,
        }
    };
}
pub(crate) use with_pages;

/// Runs `$body` with `$table` bound to the typed [`DistanceTable`] of some [`Distances`].
macro_rules! with_table {
    ($distances:expr, $table:ident => $body:expr) => {{
        let distances: &$crate::search::Distances = $distances;
        $crate::search::with_pages!(&distances.pages, pages => {
            let $table = $crate::search::DistanceTable { tiles: &distances.tiles, pages, flat: distances.flat.as_ref() };
            $body
        })
    }};
}
pub(crate) use with_table;

impl Pages {
    pub(super) fn new(width: Width) -> Self {
        match width {
            Width::U16 => Self::U16(Vec::new()),
            Width::I32 => Self::I32(Vec::new()),
            Width::F64 => Self::F64(Vec::new()),
            Width::U128 => Self::U128(Vec::new()),
        }
    }

    pub(super) fn width(&self) -> Width {
        match self {
            Self::U16(_) => Width::U16,
            Self::I32(_) => Width::I32,
            Self::F64(_) => Width::F64,
            Self::U128(_) => Width::U128,
        }
    }

    pub(super) fn capacity(&self) -> usize {
        with_pages!(self, pages => pages.capacity())
    }

    /// Leaves only the blank page.
    fn clear(&mut self) -> Result<(), Error> {
        with_pages!(self, pages => {
            pages.clear();
            memory::push(pages, Page::BLANK)
        })
    }
}

/// Read access to distances of one width.
pub(crate) struct DistanceTable<'a, P> {
    pub tiles: &'a TileIndex,
    pub pages: &'a [P],
    pub flat: Option<&'a Flat>,
}

impl<'a, P: Page> DistanceTable<'a, P> {
    /// Of a search that is running.
    #[inline(always)]
    pub fn paged(tiles: &'a TileIndex, pages: &'a [P]) -> Self {
        Self {
            tiles,
            pages,
            flat: None,
        }
    }

    /// The array that holds the distances, if the pages do not.
    #[inline(always)]
    pub fn flat(&self) -> Option<&'a Flat> {
        self.flat.filter(|_| HAS_THREADS && P::IS_FLOAT)
    }

    /// The distance of a cell in the grid or up to a tile outside it, or `UNREACHED`.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> P::Total {
        match self.flat() {
            Some(flat) => Total::from_f64(flat.get(cell)),
            None => self.pages[self.tiles.slot(tile_of(cell))].get(within(cell)),
        }
    }

    /// A number below [`Self::places`] that no other reached cell has.
    #[inline(always)]
    pub fn place(&self, cell: Cell) -> usize {
        self.tiles.place(cell)
    }

    pub fn places(&self) -> usize {
        self.tiles.touched.len() * AREA
    }

    /// The distances of the cells that the first `MOVES` of [`COMPASS`] lead to.
    #[inline(always)]
    pub fn neighbours<const MOVES: usize>(&self, cell: Cell) -> [P::Total; MOVES] {
        match self.flat() {
            Some(flat) => {
                std::array::from_fn(|index| Total::from_f64(flat.get(cell.offset(COMPASS[index]))))
            }
            None => self.around(cell, P::get),
        }
    }

    /// What `read` finds in the pages for those cells.
    #[inline(always)]
    pub fn around<T: Lane, const MOVES: usize>(
        &self,
        cell: Cell,
        read: impl Fn(&P, usize) -> T,
    ) -> [T; MOVES] {
        let mut values = [T::UNREACHED; MOVES];
        if let Some(page) = self.page_around(cell) {
            for (value, &offset) in values.iter_mut().zip(&COMPASS) {
                *value = read(page, beside(within(cell), offset));
            }
        } else {
            for (value, &offset) in values.iter_mut().zip(&COMPASS) {
                *value = read(
                    &self.pages[self.tiles.slot(tile_of(cell.offset(offset)))],
                    within(cell.offset(offset)),
                );
            }
        }
        values
    }

    /// The cell's page, if that holds all its neighbours.
    #[inline(always)]
    fn page_around(&self, cell: Cell) -> Option<&P> {
        (is_inner(within(cell)) && self.flat().is_none())
            .then(|| &self.pages[self.tiles.slot(tile_of(cell))])
    }

    /// The set of moves to the lowest of a reached cell's four neighbours, and whether their distance
    /// equals the cell's own.
    #[inline(always)]
    pub fn lowest(&self, cell: Cell) -> (u32, bool) {
        let ([a, b, c, d], own) = match self.page_around(cell) {
            Some(page) => {
                let rank = |index: usize| page.rank(beside(within(cell), COMPASS[index]));
                (
                    [rank(0), rank(1), rank(2), rank(3)],
                    page.rank(within(cell)),
                )
            }
            None => (self.neighbours(cell), self.get(cell)),
        };
        let lower = |a, b| select_unpredictable(a < b, a, b);
        let least = lower(lower(a, b), lower(c, d));
        let is_least = |distance| u32::from(distance == least);
        (
            is_least(a) | is_least(b) << 1 | is_least(c) << 2 | is_least(d) << 3,
            own == least,
        )
    }

    /// Takes up to `most` moves of a four-move search, for as long as just one neighbour is lower.
    /// All pages must [rank](Page::rank) alike, and `moves` must have room. Returns where it stopped.
    #[inline(always)]
    pub fn follow_corridor(&self, mut cell: Cell, most: usize, moves: &mut Vec<Step>) -> Cell {
        let end = moves.len() + most;
        loop {
            let tile = tile_of(cell);
            let mut position = within(cell);
            // By the tile of a landing. Nine would do, but `%` by 16 spares the bounds check below.
            let mut pages = [&self.pages[self.tiles.slot(tile)]; 16];
            for side in SIDE_TILES {
                pages[usize::from(side)] = &self.pages[self.tiles.slot(tile_around(tile, side))];
            }
            cell = loop {
                let landings = &LANDINGS[position];
                let own = pages[0].rank(position);
                let is_lower = |index: usize| {
                    let Landing { position, tile } = landings[index];
                    pages[usize::from(tile) % pages.len()].rank(position.into()) < own
                };
                let [a, b, c, d] = [is_lower(0), is_lower(1), is_lower(2), is_lower(3)];
                if moves.len() == end || u8::from(a) + u8::from(b) + u8::from(c) + u8::from(d) != 1
                {
                    return tile.cell(position);
                }
                // A branch for each way lets the processor guess ahead, and start the next loads early.
                // `black_box` keeps the compiler from merging the branches.
                macro_rules! go {
                    ($index:literal) => {{
                        moves.push(std::hint::black_box($index));
                        if landings[$index].tile != SAME_TILE {
                            break tile.cell(position).offset(COMPASS[$index]);
                        }
                        beside(position, COMPASS[$index])
                    }};
                }
                position = if a {
                    go!(0)
                } else if b {
                    go!(1)
                } else if c {
                    go!(2)
                } else {
                    go!(3)
                };
            };
        }
    }

    fn copy_row(&self, row: usize, out: &mut [f64]) {
        if let Some(flat) = self.flat() {
            return out.copy_from_slice(flat.row(row));
        }
        let page = |col: usize| {
            &self.pages[self.tiles.slot(Tile {
                row: (row / SIDE) as i32,
                col: col as i32,
            })]
        };
        let first = row % SIDE * SIDE;
        let (whole, rest) = out.as_chunks_mut::<SIDE>();
        on_level!(Level::new(), _simd => {
            for (col, out) in whole.iter_mut().enumerate() {
                // A local array shows the compiler that input and output do not overlap.
                let page = page(col);
                let mut values = [0.0; SIDE];
                for (lane, value) in values.iter_mut().enumerate() {
                    *value = page.get_f64(first + lane);
                }
                *out = values;
            }
        });
        for (lane, out) in rest.iter_mut().enumerate() {
            *out = page(whole.len()).get_f64(first + lane);
        }
    }
}

#[derive(Clone)]
pub(crate) struct Distances {
    pub shape: Shape,
    pub tiles: TileIndex,
    pub pages: Pages,
    /// If a [crew](super::crew) finished the search, this holds the distances. The pages are then of
    /// `f64`, and there is only the blank one.
    pub flat: Option<Flat>,
    /// If turns count: for each slot, a page for each heading, with the cost of being ready to leave that way.
    pub headed: Vec<Square<f64>>,
}

impl Default for Distances {
    fn default() -> Self {
        Self {
            shape: Shape::default(),
            tiles: TileIndex::default(),
            pages: Pages::new(Width::U16),
            flat: None,
            headed: Vec::new(),
        }
    }
}

impl Distances {
    /// Leaves no cell reached, in time proportional to the tiles that were touched.
    pub(super) fn reset(&mut self, shape: Shape) -> Result<(), Error> {
        self.shape = shape;
        self.flat = None;
        self.headed.clear();
        self.tiles.reset(shape)?;
        self.pages.clear()
    }

    /// Gives a cell a distance if that is lower than it has, and then returns its tile's slot.
    #[inline]
    pub(super) fn lower(&mut self, cell: Cell, raw: Cost) -> Result<Option<usize>, Stop> {
        let mut slot = self.tiles.slot(tile_of(cell));
        with_pages!(&mut self.pages, pages => {
            let distance = Total::from_cost(raw);
            if pages[slot].get(within(cell)) <= distance {
                return Ok(None);
            }
            if slot == BLANK {
                slot = self.tiles.touch(tile_of(cell), pages)?;
                pages[slot].center_on(distance);
            }
            pages[slot].set(within(cell), distance)?;
        });
        Ok(Some(slot))
    }

    /// Whether pages of this width can hold all the distances.
    pub(super) fn fit(&self, width: Width) -> bool {
        match (&self.pages, width) {
            (Pages::U16(pages), Width::I32) => pages
                .iter()
                .all(|page| page.base + u64::from(u16::MAX) < i32::UNREACHED as u64),
            (pages, _) => pages.width() <= width,
        }
    }

    /// Moves the distances into `wider` pages, which they must [fit](Self::fit), and returns the
    /// old. Integers that a float has rounded are dropped.
    pub(super) fn widen(&mut self, mut wider: Pages) -> Result<Pages, Error> {
        fn convert<P: Page, L: Lane>(
            tiles: &TileIndex,
            old: &[P],
            new: &mut Vec<Square<L>>,
            lane: impl Fn(&P, usize) -> L,
        ) -> Result<(), Error> {
            new.clear();
            for page in old {
                tiles.make_room(new)?;
                new.push(Square(std::array::from_fn(|position| lane(page, position))));
            }
            Ok(())
        }
        let tiles = &self.tiles;
        match (&self.pages, &mut wider) {
            (Pages::U16(old), Pages::I32(new)) => {
                convert(tiles, old, new, |page, at| match page.cells.0[at] {
                    u16::UNREACHED => i32::UNREACHED,
                    above => page.base as i32 + i32::from(above),
                })
            }
            (old, Pages::F64(new)) => {
                with_pages!(old, old => convert(tiles, old, new, Page::get_f64))
            }
            (old, Pages::U128(new)) => {
                with_pages!(old, old => convert(tiles, old, new, |page, at| match page.get_f64(at) {
                    distance @ ..EXACT_IN_F64 => distance as u128,
                    _ => u128::UNREACHED,
                }))
            }
            _ => unreachable!("distances only get wider"),
        }?;
        Ok(std::mem::replace(&mut self.pages, wider))
    }

    /// The distances for a field to keep. They are moved out if over a quarter of the tiles were
    /// touched, and else copied with a [sorted](TileIndex::sorted) index, so that their size follows
    /// the area reached.
    pub fn detach(&mut self) -> Result<Self, Error> {
        if self.flat.is_some()
            || !self.headed.is_empty()
            || self.tiles.touched.len() > self.tiles.count / 4 + 1
        {
            let mut taken = std::mem::take(self);
            // The solver may have reserved far more pages, for a larger grid, than this one can use.
            with_pages!(&mut taken.pages, pages => pages.shrink_to(2 * (taken.tiles.count + 16)));
            taken.tiles.shrink(taken.shape);
            return Ok(taken);
        }
        let tiles = self.tiles.sorted()?;
        let old_slot = |slot: usize| {
            if slot == BLANK {
                BLANK
            } else {
                self.tiles.slot(tiles.touched[slot])
            }
        };
        let slots = (0..tiles.touched.len()).map(old_slot);
        let pages = match &self.pages {
            Pages::U16(pages) => {
                Pages::U16(memory::collect(slots.map(|slot| pages[slot].clone()))?)
            }
            Pages::I32(pages) => Pages::I32(memory::collect(slots.map(|slot| pages[slot]))?),
            Pages::F64(pages) => Pages::F64(memory::collect(slots.map(|slot| pages[slot]))?),
            Pages::U128(pages) => Pages::U128(memory::collect(slots.map(|slot| pages[slot]))?),
        };
        Ok(Self {
            shape: self.shape,
            tiles,
            pages,
            ..Self::default()
        })
    }

    /// The raw distance of a cell in the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Cost> {
        with_table!(self, table => Some(table.get(cell)).filter(|&value| value < Lane::UNREACHED).map(Total::to_cost))
    }

    /// See [`DistanceTable::place`].
    #[inline(always)]
    pub fn place(&self, cell: Cell) -> usize {
        self.tiles.place(cell)
    }

    /// The slots of the touched tiles, roughly from the seeds outwards.
    pub fn slots_outwards(&self) -> Result<Vec<u32>, Error> {
        let slots = 1..self.tiles.touched.len() as u32;
        let Some(flat) = self.flat.as_ref().filter(|_| HAS_THREADS) else {
            // A search gives out its slots in that order.
            return memory::collect(slots);
        };
        let key = |slot: u32| {
            let tile = self.tiles.touched[slot as usize];
            let mut diagonal =
                (0..SIDE).map(|line| flat.get(tile.cell((line + SIDE / 2) % SIDE * (SIDE + 1))));
            let first = diagonal.find(|&distance| distance < f64::UNREACHED);
            pack(ordered(first.unwrap_or(f64::UNREACHED)), slot as usize)
        };
        let mut keyed = memory::collect(slots.map(key))?;
        keyed.sort_unstable();
        memory::collect(keyed.into_iter().map(|entry| unpack(entry).1 as u32))
    }

    /// Writes a row's distances, with infinity for cells not reached.
    pub fn copy_row(&self, row: usize, out: &mut [f64]) {
        with_table!(self, table => table.copy_row(row, out));
    }

    /// Row by row, the cells that may have a distance. Under a small budget they are few.
    pub fn covered(&self) -> impl Iterator<Item = Cell> {
        let Shape { rows, cols } = self.shape;
        let listed = self.tiles.listed();
        let everywhere = listed
            .is_none()
            .then(|| (0..rows).map(move |row| (row, 0..cols)));
        let bands = listed.unwrap_or_default().chunk_by(|a, b| a.row == b.row);
        let in_tiles = bands.flat_map(move |band| {
            let top = band[0].corner().row;
            (top..rows.min(top + SIDE)).flat_map(move |row| {
                band.iter()
                    .map(move |tile| (row, tile.corner().col..cols.min(tile.corner().col + SIDE)))
            })
        });
        let runs = everywhere.into_iter().flatten().chain(in_tiles);
        runs.flat_map(|(row, cols)| cols.map(move |col| Cell::new(row, col)))
    }
}
