//! Lengths of steps that are known at the corners of square patches, and interpolated inside them.
//!
//! The patches are the leaves of a quadtree: large where the scale changes slowly, and down to two
//! cells a side near the rim of a map of the world. They are kept in Z-order, in which the cells of
//! each follow one another, so a binary search finds the patch of a cell.

use super::shape::{CellShape, SHORTEST_STEP};
use crate::model::cell::{Cell, MAX_SIDE, Offset, Shape};
use crate::model::error::Error;
use crate::simd::SIDE;

/// The moves that are always measured, since they give the shape of a cell.
pub(super) const SHAPE_MOVES: [Offset; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// More than the rounding of an interpolation, as a share of the longest corner.
const INTERPOLATION_ERROR: f64 = 1e-14;

/// A square of the quadtree. Its side is a power of two, and its corner a multiple of that. It may
/// reach past the grid.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Square {
    pub corner: Cell,
    pub side: usize,
}

impl Square {
    /// Its bottom right cell that is in the grid.
    pub(super) fn last(&self, shape: Shape) -> Cell {
        let end = |first: usize, lines: usize| (first + self.side).min(lines) - 1;
        Cell::new(
            end(self.corner.row, shape.rows),
            end(self.corner.col, shape.cols),
        )
    }

    /// Whether it has a cell that is in the grid.
    #[inline(always)]
    fn contains(&self, cell: Cell) -> bool {
        (cell.row ^ self.corner.row) | (cell.col ^ self.corner.col) < self.side
    }
}

/// What was measured. This is also the form in which patches are saved.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Samples {
    /// Each goes down, or right along its row. Its opposite is as long between the same two cells.
    pub moves: Vec<Offset>,
    /// Squares that tile the grid. Each has, for each move, its lengths from the top left, top right,
    /// bottom left and bottom right of the square's cells that are in the grid.
    pub patches: Vec<(Square, Vec<[f64; 4]>)>,
    /// Cells that lie beyond the rim of the map.
    pub off_map: Vec<Square>,
}

/// The lengths of one move in one patch, by the rows and columns from the patch's corner.
#[derive(Clone, Copy)]
pub(super) struct Bilinear {
    at_corner: f64,
    by_row: f64,
    by_col: f64,
    by_both: f64,
    /// The last row and column.
    limits: [f64; 2],
}

impl Bilinear {
    pub fn new([a, b, c, d]: [f64; 4], square: Square, shape: Shape) -> Self {
        let last = square.last(shape);
        let limits = [last.row - square.corner.row, last.col - square.corner.col];
        let [rows, cols] = limits.map(|lines| lines.max(1) as f64);
        Self {
            at_corner: a,
            by_row: (c - a) / rows,
            by_col: (b - a) / cols,
            by_both: ((d - c) - (b - a)) / (rows * cols),
            limits: limits.map(|lines| lines as f64),
        }
    }

    /// Every engine comes here or to [`Self::fill`] for a length, so all get the same bits. A place outside the patch
    /// gets the length of the nearest one inside.
    #[inline(always)]
    pub fn at(&self, row: f64, col: f64) -> f64 {
        let at_most = |value: f64, most: f64| if value < most { value } else { most };
        let row = at_most(at_least(row, 0.0), self.limits[0]);
        let col = at_most(at_least(col, 0.0), self.limits[1]);
        self.inside(row, col)
    }

    #[inline(always)]
    fn inside(&self, row: f64, col: f64) -> f64 {
        let at_left = self.at_corner + self.by_row * row;
        at_least(
            at_left + (self.by_col + self.by_both * row) * col,
            SHORTEST_STEP,
        )
    }

    /// Hands `write` each row, or each column, of a tile that lies inside the patch.
    #[inline(always)]
    fn fill(
        &self,
        [top, left]: [f64; 2],
        by_columns: bool,
        mut write: impl FnMut(usize, [f64; SIDE]),
    ) {
        let (mut rows, mut cols) = ([top; SIDE], [left; SIDE]);
        for lane in 0..SIDE {
            rows[lane] += lane as f64;
            cols[lane] += lane as f64;
        }
        let mut lengths = [0.0; SIDE];
        if by_columns {
            for (line, col) in cols.into_iter().enumerate() {
                for lane in 0..SIDE {
                    lengths[lane] = self.inside(rows[lane], col);
                }
                write(line, lengths);
            }
        } else {
            for (line, row) in rows.into_iter().enumerate() {
                for lane in 0..SIDE {
                    lengths[lane] = self.inside(row, cols[lane]);
                }
                write(line, lengths);
            }
        }
    }
}

/// A comparison makes a single vector instruction, where `max` would mind NaN.
#[inline(always)]
fn at_least(value: f64, least: f64) -> f64 {
    if value > least { value } else { least }
}

pub(crate) struct Patches {
    pub shape: Shape,
    /// With the patches in Z-order.
    pub samples: Samples,
    /// The place in that order of each patch's corner.
    keys: Vec<u64>,
    /// For each move, then each patch.
    bilinears: Vec<Vec<Bilinear>>,
    /// For each move, bounds on its least and its greatest length.
    pub(super) bounds: Vec<[f64; 2]>,
}

/// A cell's place in Z-order: the bits of its row and its column, interleaved.
#[inline(always)]
fn z_order(cell: Cell) -> u64 {
    let spread = |line: usize| {
        let mut bits = line as u64;
        bits = (bits | bits << 16) & 0x0000_ffff_0000_ffff;
        bits = (bits | bits << 8) & 0x00ff_00ff_00ff_00ff;
        bits = (bits | bits << 4) & 0x0f0f_0f0f_0f0f_0f0f;
        bits = (bits | bits << 2) & 0x3333_3333_3333_3333;
        (bits | bits << 1) & 0x5555_5555_5555_5555
    };
    spread(cell.row) << 1 | spread(cell.col)
}

impl Patches {
    pub fn new(shape: Shape, mut samples: Samples) -> Result<Self, Error> {
        (samples.patches).sort_unstable_by_key(|(square, _)| z_order(square.corner));
        Error::refuse(
            !samples.are_sound(shape),
            "the lengths of the steps are damaged",
        )?;
        let patches = || samples.patches.iter();
        let bilinears = |index: usize| {
            patches().map(move |(square, corners)| Bilinear::new(corners[index], *square, shape))
        };
        let bounds = |index: usize| {
            let lengths = || patches().flat_map(move |(_, corners)| corners[index]);
            let longest = lengths().fold(SHORTEST_STEP, f64::max);
            let margin = longest * INTERPOLATION_ERROR;
            let shortest = lengths().fold(longest, f64::min);
            [(shortest - margin).max(SHORTEST_STEP), longest + margin]
        };
        let moves = 0..samples.moves.len();
        Ok(Self {
            shape,
            keys: patches()
                .map(|(square, _)| z_order(square.corner))
                .collect(),
            bilinears: moves
                .clone()
                .map(|index| bilinears(index).collect())
                .collect(),
            bounds: moves.map(bounds).collect(),
            samples,
        })
    }

    /// The cell of the grid that is nearest to a row and a column.
    #[inline(always)]
    fn clamped(&self, (row, col): Offset) -> Cell {
        let within = |line: isize, lines: usize| (line.max(0) as usize).min(lines - 1);
        Cell::new(within(row, self.shape.rows), within(col, self.shape.cols))
    }

    #[inline(always)]
    fn patch_of(&self, cell: Cell) -> usize {
        let key = z_order(cell);
        self.keys.partition_point(|&first| first <= key) - 1
    }

    /// The patch of a cell, which is most likely the `latest` that was asked for.
    #[inline(always)]
    fn square_of(&self, cell: Cell, latest: &mut usize) -> Square {
        if !self.samples.patches[*latest].0.contains(cell) {
            *latest = self.patch_of(cell);
        }
        self.samples.patches[*latest].0
    }

    /// The length of one of the measured moves from a row and a column. `latest` is any patch.
    #[inline(always)]
    pub(super) fn length(&self, index: usize, from: Offset, latest: &mut usize) -> f64 {
        let cell = self.clamped(from);
        let corner = self.square_of(cell, latest).corner;
        let [row, col] = [cell.row - corner.row, cell.col - corner.col];
        self.bilinears[index][*latest].at(row as i32 as f64, col as i32 as f64)
    }

    /// The same from sixteen cells, along a row or down a column.
    #[inline(always)]
    pub(super) fn line(
        &self,
        index: usize,
        first: Offset,
        is_column: bool,
        latest: &mut usize,
    ) -> [f64; SIDE] {
        let along = |lane: usize| match is_column {
            true => (first.0 + lane as isize, first.1),
            false => (first.0, first.1 + lane as isize),
        };
        let mut lengths = [0.0; SIDE];
        let square = self.square_of(self.clamped(first), latest);
        if !square.contains(self.clamped(along(SIDE - 1))) {
            for (lane, length) in lengths.iter_mut().enumerate() {
                *length = self.length(index, along(lane), latest);
            }
            return lengths;
        }
        let bilinear = self.bilinears[index][*latest];
        let row = (first.0 - square.corner.row as isize) as f64;
        let col = (first.1 - square.corner.col as isize) as f64;
        if is_column {
            for (lane, length) in lengths.iter_mut().enumerate() {
                *length = bilinear.at(row + lane as f64, col);
            }
        } else {
            for (lane, length) in lengths.iter_mut().enumerate() {
                *length = bilinear.at(row, col + lane as f64);
            }
        }
        lengths
    }

    /// The same for all the lines of a tile, if it lies in one patch. Returns whether it does.
    #[inline(always)]
    pub(super) fn tile(
        &self,
        index: usize,
        first: Offset,
        by_columns: bool,
        write: impl FnMut(usize, [f64; SIDE]),
    ) -> bool {
        let first = Cell::new(0, 0).offset(first);
        let last = first.offset((SIDE as isize - 1, SIDE as isize - 1));
        if !self.shape.contains(first) || !self.shape.contains(last) {
            return false;
        }
        let patch = self.patch_of(first);
        let (square, bilinear) = (self.samples.patches[patch].0, self.bilinears[index][patch]);
        if square.contains(last) {
            let from_corner = [first.row - square.corner.row, first.col - square.corner.col];
            bilinear.fill(from_corner.map(|lines| lines as f64), by_columns, write);
        }
        square.contains(last)
    }

    pub(super) fn cell_shape(&self, cell: Offset) -> CellShape {
        CellShape::of_steps(std::array::from_fn(|index| {
            self.length(index, cell, &mut 0)
        }))
    }
}

impl Samples {
    /// Whether the patches, which are in Z-order, tile the grid and have a length for each move.
    fn are_sound(&self, shape: Shape) -> bool {
        let is_placed = |square: &Square| {
            let Square { corner, side } = *square;
            shape.contains(corner)
                && side.is_power_of_two()
                && side <= MAX_SIDE
                && (corner.row | corner.col).is_multiple_of(side)
        };
        let (mut free_from, mut cells) = (0, 0);
        for (square, corners) in &self.patches {
            let is_length = |length: &f64| (SHORTEST_STEP..=1e100).contains(length);
            if !is_placed(square)
                || z_order(square.corner) < free_from
                || corners.len() != self.moves.len()
                || !corners.as_flattened().iter().all(is_length)
            {
                return false;
            }
            let (first, last) = (square.corner, square.last(shape));
            free_from = z_order(first) + (square.side as u64).pow(2);
            cells += (last.row - first.row + 1) as u64 * (last.col - first.col + 1) as u64;
        }
        cells == shape.rows as u64 * shape.cols as u64
            && self.moves.starts_with(&SHAPE_MOVES)
            && self.off_map.iter().all(is_placed)
    }
}
