//! Loading a tile's weights or heights as lanes.

use super::cost_table::Prices;
use super::graph::Graph;
use super::number::{FromWeight, Stored};
use super::store::with_store;
use crate::model::{Cell, Heights, Offset, Shape, Tile};
use crate::simd::{AREA, Arithmetic, Lane, Row, SIDE, WideLane, outlined, prefetch};
use fearless_simd::Simd;
use std::hint::select_unpredictable;
use std::ops::Range;

/// The widest rim.
const RIM: usize = 2;
/// Rows of a window are this far apart, and the tile starts at `ORIGIN`: both keep its rows
/// aligned to vectors.
const STRIDE: usize = 24;
const ORIGIN: usize = RIM * STRIDE + 8;

/// A grid smaller than this stays in the cache by itself.
const CACHED_CELLS: usize = 1 << 15;

/// The values of a tile and of the cells up to two around it.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Window<L>([L; ORIGIN + (SIDE + RIM) * STRIDE]);

impl<L: FromWeight> Window<L> {
    pub fn new() -> Self {
        Self([L::UNREACHED; _])
    }

    #[inline(always)]
    fn index((row, col): Offset) -> usize {
        (ORIGIN as isize + row * STRIDE as isize + col) as usize
    }

    /// The values from an offset from the tile's corner on, along its row.
    #[inline(always)]
    pub fn from(&self, offset: Offset) -> &[L] {
        &self.0[Self::index(offset)..]
    }

    /// A row of the tile, as seen from an offset. A loop over the rows checks the offset only once.
    #[inline(always)]
    pub fn row(&self, row: usize, offset: Offset) -> &[L] {
        let rows: &[L; (SIDE - 1) * STRIDE + SIDE] = self
            .from(offset)
            .first_chunk()
            .expect("the offset is within the rim");
        &rows[row % SIDE * STRIDE..]
    }

    /// Sets a row of the tile or its rim: its own values, and the two before and the two after them.
    #[inline(always)]
    pub fn set_row(&mut self, row: isize, values: &[L; SIDE], [a, b, c, d]: [L; 2 * RIM]) {
        let out = &mut self.0[Self::index((row, -(RIM as isize)))..][..SIDE + 2 * RIM];
        out[RIM..RIM + SIDE].copy_from_slice(values);
        (out[0], out[1], out[RIM + SIDE], out[RIM + SIDE + 1]) = (a, b, c, d);
    }

    /// Sets the tile's own values, and leaves the rim as it is.
    #[inline(always)]
    pub fn set_tile(&mut self, values: &[L; AREA]) {
        for (row, values) in values.as_chunks::<SIDE>().0.iter().enumerate() {
            self.0[ORIGIN + row * STRIDE..][..SIDE].copy_from_slice(values);
        }
    }

    /// The reverse of [`Self::set_tile`].
    #[inline(always)]
    pub fn copy_tile(&self, values: &mut [L; AREA]) {
        for (row, values) in values.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            values.copy_from_slice(&self.0[ORIGIN + row * STRIDE..][..SIDE]);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, offset: Offset, value: L) {
        self.0[Self::index(offset)] = value;
    }

    /// Sets the part of a row, or column, that lies beside the tile or in it.
    #[inline(always)]
    pub fn set_line(&mut self, is_column: bool, line: isize, values: &[L; SIDE]) {
        if is_column {
            let column = &mut self.0[Self::index((0, line))..][..(SIDE - 1) * STRIDE + 1];
            for (row, &value) in values.iter().enumerate() {
                column[row * STRIDE] = value;
            }
        } else {
            self.0[Self::index((line, 0))..][..SIDE].copy_from_slice(values);
        }
    }

    /// A row, or column, of the tile or its rim, with the value before it and the one after.
    #[inline(always)]
    pub fn line(&self, is_column: bool, line: isize) -> [L; SIDE + 2] {
        let mut values = [L::UNREACHED; SIDE + 2];
        if is_column {
            let column = &self.from((-1, line))[..(SIDE + 1) * STRIDE + 1];
            for (row, value) in values.iter_mut().enumerate() {
                *value = column[row * STRIDE];
            }
        } else {
            values.copy_from_slice(&self.from((line, -1))[..SIDE + 2]);
        }
        values
    }

    /// Walls, and cells outside the grid, weigh `UNREACHED`.
    #[inline(always)]
    pub fn load_weights<S: Simd>(&mut self, simd: S, graph: Graph<'_>, tile: Tile) {
        let area = Area::of_weights(graph, tile);
        let out = &mut self.0[Self::index((-(area.rim as isize), -(RIM as isize)))..];
        with_store!(graph.weights.store, store => outlined!(simd, {
            area.load::<_, L, RIM, STRIDE>(&store.values, store.wall_test(), L::UNREACHED, out);
        }));
        if let Some(prices) = graph.weights.prices {
            price_rows(prices, out, SIDE + 2 * area.rim);
        }
    }

    /// Loads from one value a cell, row by row. Cells outside the grid get `UNREACHED`.
    #[inline(always)]
    pub fn load_values(&mut self, shape: Shape, values: &[f64], tile: Tile, rim: usize) {
        let area = Area {
            shape,
            corner: tile.corner(),
            rim,
        };
        let out = &mut self.0[Self::index((-(rim as isize), -(RIM as isize)))..];
        area.load::<_, L, RIM, STRIDE>(values, |_| false, L::UNREACHED, out);
    }

    /// Missing heights, and those outside the grid, are `missing`.
    #[inline(always)]
    pub fn load_heights<S: Simd>(
        &mut self,
        simd: S,
        graph: Graph<'_>,
        heights: &Heights,
        missing: L,
        tile: Tile,
    ) {
        let area = Area::around(graph, tile);
        let out = &mut self.0[Self::index((-(area.rim as isize), -(RIM as isize)))..];
        match heights {
            Heights::F32(values) => outlined!(
                simd,
                area.load::<_, L, RIM, STRIDE>(values, f32::is_nan, missing, out)
            ),
            Heights::F64(values) => outlined!(
                simd,
                area.load::<_, L, RIM, STRIDE>(values, f64::is_nan, missing, out)
            ),
        }
    }

    /// The value that the tile and its `rim` all have, if they do.
    #[inline(always)]
    pub fn only_value<S: Simd>(&self, simd: S, rim: usize) -> Option<L>
    where
        L: WideLane,
    {
        let (value, rim) = (self.0[ORIGIN], rim as isize);
        let all = L::Row::<S>::splat(simd, value);
        // Rough ground differs in its first row.
        for row in -rim..SIDE as isize + rim {
            let (left, right) = (
                L::Row::<S>::load(simd, self.from((row, -rim))),
                Row::load(simd, self.from((row, rim))),
            );
            if left.min(right).min(all).below(left.max(right).max(all)) != 0 {
                return None;
            }
        }
        Some(value)
    }

    #[inline(always)]
    pub fn transpose_into<S: Simd>(&self, simd: S, rim: usize, other: &mut Self)
    where
        L: WideLane,
    {
        self.transpose_tile_into(simd, other);
        macro_rules! copy_rim {
            ($depth:literal) => {
                for along in -$depth..SIDE as isize + $depth {
                    for line in [-$depth, SIDE as isize - 1 + $depth] {
                        other.0[Self::index((line, along))] = self.0[Self::index((along, line))];
                        other.0[Self::index((along, line))] = self.0[Self::index((line, along))];
                    }
                }
            };
        }
        copy_rim!(1);
        if rim == 2 {
            copy_rim!(2);
        }
    }

    /// Leaves the other's rim as it is.
    #[inline(always)]
    pub fn transpose_tile_into<S: Simd>(&self, simd: S, other: &mut Self)
    where
        L: WideLane,
    {
        L::transpose::<S, STRIDE>(simd, &self.0[ORIGIN..], &mut other.0[ORIGIN..]);
    }

    /// Transposes only the columns that lie within `rim` of the tile's left or right edge.
    #[inline(always)]
    pub fn transpose_borders_into(&self, rim: usize, other: &mut Self) {
        const LEN: usize = SIDE + 2 * RIM;
        let (first, rim) = (-(RIM as isize), rim as isize);
        for col in (-rim..rim).chain(SIDE as isize - rim..SIDE as isize + rim) {
            let column = &self.from((first, col))[..(LEN - 1) * STRIDE + 1];
            for (along, value) in other.0[Self::index((col, first))..][..LEN]
                .iter_mut()
                .enumerate()
            {
                *value = column[along * STRIDE];
            }
        }
    }
}

/// Turns the classes in some rows of a window into their costs.
#[inline(never)]
fn price_rows<L: FromWeight>(prices: &Prices, lanes: &mut [L], rows: usize) {
    for row in 0..rows {
        prices.price(&mut lanes[row * STRIDE..][..SIDE + 2 * RIM]);
    }
}

/// Loads the weights of a tile alone.
#[inline(always)]
pub(crate) fn load_tile<S: Simd>(simd: S, graph: Graph<'_>, tile: Tile, out: &mut [u16; AREA]) {
    let shape = graph.table.shape;
    with_store!(graph.weights.store, store => outlined!(simd, {
        Area { shape, corner: tile.corner(), rim: 0 }.load::<_, u16, 0, SIDE>(&store.values, store.wall_test(), u16::UNREACHED, out);
    }));
    if let Some(prices) = graph.weights.prices {
        outlined!(simd, prices.price_tile(simd, out));
    }
}

/// Starts to fetch a page. Tiles are visited in the order of their distances, which jumps about in
/// a way that the processor cannot foresee.
#[inline(always)]
pub(crate) fn prefetch_page<S: Simd, P>(simd: S, graph: Graph<'_>, page: *const P) {
    if graph.table.shape.len() >= CACHED_CELLS {
        prefetch(simd, page.cast(), size_of::<P>());
    }
}

/// Starts to fetch some `rows` of a tile's weights and heights with a rim.
#[inline(always)]
pub(crate) fn prefetch_rows<S: Simd, const RIM: usize>(
    simd: S,
    graph: Graph<'_>,
    tile: Tile,
    rows: Range<usize>,
) {
    let shape = graph.table.shape;
    if shape.len() < CACHED_CELLS {
        return;
    }
    let first =
        (shape.index(tile.corner()) + rows.start * shape.cols).wrapping_sub(RIM * (shape.cols + 1));
    macro_rules! rows_of {
        ($values:expr) => {{
            let mut row = $values.as_ptr().wrapping_add(first);
            for _ in rows.clone() {
                prefetch(
                    simd,
                    row.cast(),
                    (SIDE + 2 * RIM) * size_of_val(&$values[0]),
                );
                row = row.wrapping_add(shape.cols);
            }
        }};
    }
    with_store!(graph.weights.store, store => rows_of!(store.values));
    match graph
        .table
        .slopes
        .as_ref()
        .map(|slopes| &*slopes.elevation.heights)
    {
        Some(Heights::F32(values)) => rows_of!(values),
        Some(Heights::F64(values)) => rows_of!(values),
        None => {}
    }
}

/// A tile with `rim` rows above and below it.
#[derive(Clone, Copy)]
struct Area {
    shape: Shape,
    corner: Cell,
    rim: usize,
}

impl Area {
    #[inline(always)]
    fn around(graph: Graph<'_>, tile: Tile) -> Self {
        debug_assert!(graph.table.reach <= RIM);
        Self {
            shape: graph.table.shape,
            corner: tile.corner(),
            rim: graph.table.reach,
        }
    }

    /// Patches lie one below the other, like a narrow grid. They have no walls beyond the real one.
    #[inline(always)]
    fn of_weights(graph: Graph<'_>, tile: Tile) -> Self {
        let area = Self::around(graph, tile);
        let Some(tiles) = graph.patches else {
            return area;
        };
        let side = SIDE + 2 * area.rim;
        let shape = Shape {
            rows: (tiles.touched.len() - 1) * side,
            cols: side,
        };
        Self {
            shape,
            corner: Cell::new((tiles.slot(tile) - 1) * side + area.rim, area.rim),
            ..area
        }
    }

    /// Converts its values, with `COLS` more on each side, into rows `STRIDE` apart. Walls and
    /// cells outside the grid get `wall`.
    #[inline(always)]
    fn load<W: Stored, L: FromWeight, const COLS: usize, const STRIDE: usize>(
        self,
        values: &[W],
        is_wall: impl Fn(W) -> bool + Copy,
        wall: L,
        out: &mut [L],
    ) {
        let (Shape { rows, cols }, corner) = (self.shape, self.corner);
        let (height, width) = (SIDE + 2 * self.rim, SIDE + 2 * COLS);
        let (top, left) = (
            corner.row.wrapping_sub(self.rim),
            corner.col.wrapping_sub(COLS),
        );
        if corner.row >= self.rim
            && corner.col >= COLS
            && top + height <= rows
            && left + width <= cols
        {
            let (values, out) = (
                &values[top * cols + left..],
                &mut out[..(height - 1) * STRIDE + width],
            );
            for row in 0..height {
                let values = &values[row * cols..row * cols + width];
                convert_row::<W, L, COLS>(values, is_wall, wall, &mut out[row * STRIDE..][..width]);
            }
            return;
        }
        // At the grid's edge, read whole rows all the same where the array allows, then wall off the
        // part that belongs to other rows.
        let mut outside = [false; SIDE + 2 * RIM];
        for (col, outside) in outside.iter_mut().enumerate().take(width) {
            *outside = left.wrapping_add(col) >= cols;
        }
        for row in 0..height {
            let out = &mut out[row * STRIDE..][..width];
            if top.wrapping_add(row) >= rows {
                out.fill(wall);
                continue;
            }
            let start = (top.wrapping_add(row) * cols).wrapping_add(left);
            match values.get(start..start.wrapping_add(width)) {
                Some(values) => convert_row::<W, L, COLS>(values, is_wall, wall, out),
                None => convert_at_end(values, start, is_wall, wall, out),
            }
            for (out, outside) in out.iter_mut().zip(outside) {
                *out = select_unpredictable(outside, wall, *out);
            }
        }
    }
}

#[inline(always)]
fn convert<W: Stored, L: FromWeight>(
    values: &[W],
    is_wall: impl Fn(W) -> bool,
    wall: L,
    out: &mut [L],
) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = select_unpredictable(is_wall(value), wall, L::from_weight(value));
    }
}

#[inline(always)]
fn convert_row<W: Stored, L: FromWeight, const COLS: usize>(
    values: &[W],
    is_wall: impl Fn(W) -> bool + Copy,
    wall: L,
    out: &mut [L],
) {
    // A local array shows the compiler that input and output do not overlap.
    let mut middle = [wall; SIDE];
    convert(&values[COLS..COLS + SIDE], is_wall, wall, &mut middle);
    if COLS > 0 {
        // Runs that overlap the middle are converted as vectors; a lone cell would take a branch.
        let run = if size_of::<L>() < 4 { SIDE } else { 4 };
        for start in [0, SIDE + 2 * COLS - run] {
            let mut end = [wall; SIDE];
            convert(&values[start..start + run], is_wall, wall, &mut end);
            out[start..start + run].copy_from_slice(&end[..run]);
        }
    }
    out[COLS..COLS + SIDE].copy_from_slice(&middle);
}

#[cold]
#[inline(never)]
fn convert_at_end<W: Stored, L: FromWeight>(
    values: &[W],
    start: usize,
    is_wall: impl Fn(W) -> bool,
    wall: L,
    out: &mut [L],
) {
    for (col, out) in out.iter_mut().enumerate() {
        let value = values
            .get(start.wrapping_add(col))
            .filter(|&&value| !is_wall(value));
        *out = value.map_or(wall, |&value| L::from_weight(value));
    }
}
