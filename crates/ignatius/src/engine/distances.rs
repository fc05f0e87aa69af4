//! The raw distances that a search leaves, in the layout of whichever engine ran.

use super::buckets::Marked;
use super::lane::Lane;
use super::level::{Level, on_level};
use super::padded::Padded;
use super::tiles::{AREA, SIDE, Tile, Tiles, tile_of, within};
use super::{Ground, Method, Plan, Trail, narrow, wide};
use crate::step::{MOVES, Total};
use crate::{Cell, Cost, Error, Grid, memory};
use std::hint::select_unpredictable;
use std::mem::take;

/// Read access to one layout.
pub(super) trait Table: Copy {
    type Value: Total;
    /// The distance of a cell in the grid, or [`Total::FAR`].
    fn get(self, cell: Cell) -> Self::Value;
    /// A number below [`Self::places`] that no other reached cell has.
    fn place(self, cell: Cell) -> usize;
    fn places(self) -> usize;
    /// The least distance among a cell's four neighbours, and the moves to those that have it.
    /// One of them must have been reached.
    #[inline(always)]
    fn lowest(self, ground: &Ground, cell: Cell) -> (Self::Value, u8) {
        lowest_anywhere(self, ground, cell)
    }
    /// A shortcut for tracing a simple search, which a table may offer: adds to `moves` for as long
    /// as just one neighbour is lower and the distance is above `floor`. Returns where it stopped.
    #[inline(always)]
    fn follow(
        self,
        cell: Cell,
        distance: Self::Value,
        _floor: Self::Value,
        _moves: &mut Vec<u8>,
    ) -> Result<(Cell, Self::Value), Error> {
        Ok((cell, distance))
    }
    /// Writes a row's distances, with infinity for cells not reached.
    fn copy_row(self, row: usize, out: &mut [f64]);
}

#[inline(always)]
pub(super) fn lowest_of<T: Total>([a, b, c, d]: [T; 4]) -> (T, u8) {
    let lower = |a: T, b: T| select_unpredictable(a < b, a, b);
    let least = lower(lower(a, b), lower(c, d));
    (
        least,
        u8::from(a == least)
            | u8::from(b == least) << 1
            | u8::from(c == least) << 2
            | u8::from(d == least) << 3,
    )
}

#[inline(always)]
fn lowest_anywhere<D: Table>(table: D, ground: &Ground, cell: Cell) -> (D::Value, u8) {
    let mut around = [Total::FAR; 4];
    for (distance, offset) in around.iter_mut().zip(MOVES) {
        if ground.contains(cell.offset(offset)) {
            *distance = table.get(cell.offset(offset));
        }
    }
    lowest_of(around)
}

pub(super) trait Page: Clone {
    type Value: Total;
    fn get(&self, position: usize) -> Self::Value;
    fn get_f64(&self, position: usize) -> f64;
    #[inline(always)]
    fn copy_row(&self, row: usize, out: &mut [f64; SIDE]) {
        let mut values = [0.0; SIDE];
        for (lane, value) in values.iter_mut().enumerate() {
            *value = self.get_f64(row * SIDE + lane);
        }
        *out = values;
    }
    /// [`Table::lowest`] for a cell whose neighbours are at these positions.
    #[inline(always)]
    fn lowest(&self, positions: [usize; 4]) -> (Self::Value, u8) {
        lowest_of(positions.map(|position| self.get(position)))
    }
}

impl Page for narrow::Page {
    type Value = u64;
    #[inline(always)]
    fn get(&self, position: usize) -> u64 {
        self.get(position)
    }
    #[inline(always)]
    fn get_f64(&self, position: usize) -> f64 {
        self.get_f64(position)
    }
    #[inline(always)]
    fn lowest(&self, positions: [usize; 4]) -> (u64, u8) {
        let (least, moves) =
            lowest_of(positions.map(|position| u64::from(self.above_base(position))));
        (self.base + least, moves)
    }
}

impl Page for wide::Page<i32> {
    type Value = u64;
    #[inline(always)]
    fn get(&self, position: usize) -> u64 {
        if self.0[position] < i32::FAR {
            self.0[position] as u64
        } else {
            u64::MAX
        }
    }
    #[inline(always)]
    fn get_f64(&self, position: usize) -> f64 {
        select_unpredictable(
            self.0[position] < i32::FAR,
            self.0[position].into(),
            f64::INFINITY,
        )
    }
}

impl Page for wide::Page<f64> {
    type Value = f64;
    #[inline(always)]
    fn get(&self, position: usize) -> f64 {
        self.0[position]
    }
    #[inline(always)]
    fn get_f64(&self, position: usize) -> f64 {
        self.0[position]
    }
}

impl<P: Page> Table for (&Tiles, &[P]) {
    type Value = P::Value;
    #[inline(always)]
    fn get(self, cell: Cell) -> P::Value {
        self.1[self.0.slot(tile_of(cell))].get(within(cell))
    }
    #[inline(always)]
    fn place(self, cell: Cell) -> usize {
        self.0.slot(tile_of(cell)) * AREA + within(cell)
    }
    fn places(self) -> usize {
        self.1.len() * AREA
    }
    #[inline(always)]
    fn lowest(self, ground: &Ground, cell: Cell) -> (P::Value, u8) {
        let inner = 1..SIDE - 1;
        if inner.contains(&(cell.row % SIDE)) & inner.contains(&(cell.col % SIDE)) {
            let at = within(cell);
            self.1[self.0.slot(tile_of(cell))]
                .lowest([at - 1, at + SIDE, at + 1, at - SIDE].map(|at| at % AREA))
        } else {
            lowest_anywhere(self, ground, cell)
        }
    }
    fn copy_row(self, row: usize, out: &mut [f64]) {
        let page = |col: usize| {
            &self.1[self.0.slot(Tile {
                row: (row / SIDE) as u32,
                col: col as u32,
            })]
        };
        let (whole, rest) = out.as_chunks_mut::<SIDE>();
        on_level!(Level::new(), _simd => {
            for (col, out) in whole.iter_mut().enumerate() {
                page(col).copy_row(row % SIDE, out);
            }
        });
        for (lane, out) in rest.iter_mut().enumerate() {
            *out = page(whole.len()).get_f64(row % SIDE * SIDE + lane);
        }
    }
}

/// A solver keeps every engine's memory here; a field has only that of `method`.
#[derive(Default)]
pub(crate) struct Distances {
    pub method: Method,
    rows: usize,
    cols: usize,
    pub(super) tiles: Tiles,
    pub(super) narrow: Vec<narrow::Page>,
    pub(super) wide_whole: Vec<wide::Page<i32>>,
    pub(super) wide_float: Vec<wide::Page<f64>>,
    pub(super) marked: Marked,
    pub(super) flat_float: Padded<f64>,
    pub(super) flat_whole: Padded<u128>,
}

/// Runs `$body` with `$table` bound to the [`Table`] of the engine that ran.
macro_rules! with_table {
    ($distances:expr, $table:ident => $body:expr) => {{
        use $crate::engine::Method;
        let all = $distances;
        match all.method {
            Method::Narrow => {
                let $table = (&all.tiles, &all.narrow[..]);
                $body
            }
            Method::WideWhole => {
                let $table = (&all.tiles, &all.wide_whole[..]);
                $body
            }
            Method::WideFloat => {
                let $table = (&all.tiles, &all.wide_float[..]);
                $body
            }
            Method::Buckets => {
                let $table = &all.marked;
                $body
            }
            Method::HeapFloat => {
                let $table = &all.flat_float;
                $body
            }
            Method::HeapWhole => {
                let $table = &all.flat_whole;
                $body
            }
        }
    }};
}
pub(super) use with_table;

impl Distances {
    pub(super) fn start(&mut self, method: Method, grid: &Grid) -> Result<(), Error> {
        (self.method, self.rows, self.cols) = (method, grid.rows(), grid.cols());
        if method.sweeps_tiles() {
            self.tiles.reset(grid)
        } else {
            Ok(())
        }
    }

    /// Frees the memory of an engine that gave up, so that it is not held beside the next one's.
    /// A little is kept for the next query.
    pub(super) fn release_if_large(&mut self) {
        if with_table!(&*self, table => table.places()) > 1 << 22 {
            self.take_all();
        }
    }

    fn take_all(&mut self) -> Self {
        let mut taken = Self {
            method: self.method,
            rows: self.rows,
            cols: self.cols,
            ..Self::default()
        };
        if self.method.sweeps_tiles() {
            taken.tiles = take(&mut self.tiles);
        }
        match self.method {
            Method::Narrow => taken.narrow = take(&mut self.narrow),
            Method::WideWhole => taken.wide_whole = take(&mut self.wide_whole),
            Method::WideFloat => taken.wide_float = take(&mut self.wide_float),
            Method::Buckets => taken.marked = take(&mut self.marked),
            Method::HeapFloat => taken.flat_float = take(&mut self.flat_float),
            Method::HeapWhole => taken.flat_whole = take(&mut self.flat_whole),
        }
        taken
    }

    /// The last search's result for a field to keep: moved out if it is large, else copied.
    pub fn detach(&mut self, grid: &Grid) -> Result<(Self, Ground), Error> {
        if !self.method.sweeps_tiles() || self.tiles.touched.len() > self.tiles.count / 4 + 1 {
            let mut taken = self.take_all();
            // The solver may have grown on a larger grid.
            let spare = 2 * (taken.tiles.count + 16);
            taken.narrow.shrink_to(spare);
            taken.wide_whole.shrink_to(spare);
            taken.wide_float.shrink_to(spare);
            taken.tiles.shrink(grid);
            taken.marked.0.values.shrink_to_fit();
            taken.flat_float.values.shrink_to_fit();
            taken.flat_whole.values.shrink_to_fit();
            return Ok((taken, grid.ground()));
        }
        fn reorder<P: Clone>(pages: &[P], old: &Tiles, new: &Tiles) -> Result<Vec<P>, Error> {
            let slots = new
                .touched
                .iter()
                .enumerate()
                .map(|(slot, &tile)| if slot == 0 { 0 } else { old.slot(tile) });
            memory::collect(slots.map(|slot| pages[slot].clone()))
        }
        let tiles = self.tiles.sorted()?;
        let mut copy = Self {
            method: self.method,
            rows: self.rows,
            cols: self.cols,
            ..Self::default()
        };
        match self.method {
            Method::Narrow => copy.narrow = reorder(&self.narrow, &self.tiles, &tiles)?,
            Method::WideWhole => copy.wide_whole = reorder(&self.wide_whole, &self.tiles, &tiles)?,
            _ => copy.wide_float = reorder(&self.wide_float, &self.tiles, &tiles)?,
        }
        let ground = Ground::patches(grid, tiles.sorted()?)?;
        Ok((Self { tiles, ..copy }, ground))
    }

    /// The raw distance of a cell in the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<Cost> {
        with_table!(self, table => Some(table.get(cell)).filter(|&value| value < Total::FAR).map(Total::to_cost))
    }

    pub fn place(&self, cell: Cell) -> usize {
        with_table!(self, table => table.place(cell))
    }

    pub fn copy_row(&self, row: usize, out: &mut [f64]) {
        with_table!(self, table => table.copy_row(row, out));
    }

    /// Row by row, the cells that may have a distance. Under a small budget they are few.
    pub fn covered(&self) -> impl Iterator<Item = Cell> {
        let listed = self.tiles.listed();
        let everywhere = listed
            .is_none()
            .then(|| (0..self.rows).map(|row| (row, 0..self.cols)));
        let bands = listed.unwrap_or_default().chunk_by(|a, b| a.row == b.row);
        let in_tiles = bands.flat_map(move |band| {
            let top = band[0].corner().row;
            (top..self.rows.min(top + SIDE)).flat_map(move |row| {
                band.iter().map(move |tile| {
                    (
                        row,
                        tile.corner().col..self.cols.min(tile.corner().col + SIDE),
                    )
                })
            })
        });
        let runs = everywhere.into_iter().flatten().chain(in_tiles);
        runs.flat_map(|(row, cols)| cols.map(move |col| Cell::new(row, col)))
    }

    pub fn trail<'a>(&'a self, ground: &'a Ground, plan: &'a Plan) -> Trail<'a> {
        Trail {
            distances: self,
            ground,
            plan,
        }
    }
}
