//! The lengths of a grid's steps on the ground, and those of each move as the engines read them.

#[cfg(feature = "geodesic")]
use super::globe::{Ellipsoid, Globe};
use super::patches::Patches;
use super::sampling::{Measured, sample};
use super::shape::CellShape;
use crate::model::cell::{Cell, MAX_SIDE, Offset, Shape};
use crate::model::error::Error;
use crate::model::rules::{Rules, Wrap};
use crate::simd::SIDE;
use std::fmt;
use std::sync::Arc;

/// How long each step of a grid is on the ground, where that differs from place to place. See
/// [`Grid::with_step_lengths`](crate::Grid::with_step_lengths).
///
/// A step is as long as its reverse. Cloning copies nothing large.
#[derive(Clone)]
pub struct StepLengths {
    pub(crate) surface: Surface,
    /// Of the whole grid.
    pub(crate) shape: Shape,
    /// For a window of that grid, the row and the column of its first cell.
    origin: Offset,
}

#[derive(Clone)]
pub(crate) enum Surface {
    #[cfg(feature = "geodesic")]
    Globe(Globe),
    Patches(Arc<Patches>),
}

fn checked_shape(rows: usize, cols: usize) -> Result<Shape, Error> {
    match [rows, cols]
        .iter()
        .all(|side| (1..=MAX_SIDE).contains(side))
    {
        true => Ok(Shape { rows, cols }),
        false => Err(Error::Size { rows, cols }),
    }
}

impl StepLengths {
    /// The metres between the centres of cells, on a grid whose rows are parallels and whose columns
    /// are meridians. It needs the feature `geodesic`.
    ///
    /// It takes the latitude of each row and the width of a cell, in degrees. The columns
    /// [wrap](Wrap::Cols) if they go once round, also if the last is the same meridian as the first.
    ///
    /// # Errors
    /// [`Error::Value`] or [`Error::Size`].
    #[cfg(feature = "geodesic")]
    pub fn on_globe(
        latitudes: &[f64],
        cols: usize,
        cell_width: f64,
        ellipsoid: Ellipsoid,
    ) -> Result<Self, Error> {
        let shape = checked_shape(latitudes.len(), cols)?;
        let globe = Globe::new(latitudes, cell_width, ellipsoid)?;
        Ok(Self::new(shape, Surface::Globe(globe)))
    }

    /// Lengths on any surface, which are measured at some cells and interpolated between those. More
    /// are measured where the scale changes quickly, so that a length is off by about 0.05% at most.
    ///
    /// `moves` are the grid's [offsets](crate::Grid::offsets). `measure` is given cells, as a row and a
    /// column that may lie outside the grid, and moves. For each cell it returns what is [`Measured`].
    ///
    /// # Errors
    /// Any of `measure`; [`Error::Rules`] if no cell is on the map, or the scale is nowhere smooth.
    pub fn sampled<E: From<Error>>(
        rows: usize,
        cols: usize,
        moves: &[(isize, isize)],
        mut measure: impl FnMut(&[(isize, isize)], &[(isize, isize)]) -> Result<Vec<Measured>, E>,
    ) -> Result<Self, E> {
        let (shape, mut failure) = (checked_shape(rows, cols)?, None);
        let samples = sample(shape, moves, &mut |cells, moves| {
            measure(cells, moves)
                .map_err(|error| failure = Some(error))
                .ok()
        })?;
        let samples = samples.ok_or_else(|| failure.expect("only a failure ends it early"))?;
        let patches = Patches::new(shape, samples)?;
        Ok(Self::new(shape, Surface::Patches(patches.into())))
    }

    /// The shape on the ground of the grid's cell that is nearest to a row and a column.
    pub fn cell_shape(&self, (row, col): (isize, isize)) -> CellShape {
        match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(globe) => {
                globe.cell_shape((row.max(0) as usize).min(self.shape.rows - 1))
            }
            Surface::Patches(patches) => patches.cell_shape((row, col)),
        }
    }

    /// About how many bytes a grid keeps for these lengths.
    pub fn bytes(&self) -> usize {
        match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(globe) => 64 * globe.latitudes.len(),
            Surface::Patches(patches) => {
                patches.samples.patches.len() * (64 + 80 * patches.samples.moves.len())
            }
        }
    }

    pub(crate) fn new(shape: Shape, surface: Surface) -> Self {
        Self {
            surface,
            shape,
            origin: (0, 0),
        }
    }

    pub(crate) fn check_shape(&self, shape: Shape) -> Result<(), Error> {
        Error::unless_length(shape.rows, self.shape.rows)?;
        Error::unless_length(shape.cols, self.shape.cols)
    }

    /// Those of a window of so many `rows` that starts at `origin`.
    #[cfg_attr(not(feature = "geodesic"), expect(unused_variables))]
    pub(crate) fn window(&self, origin: Offset, rows: usize) -> Self {
        let surface = match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(globe) => Surface::Globe(Globe {
                latitudes: globe.latitudes[origin.0 as usize..][..rows].into(),
                ..globe.clone()
            }),
            patches @ Surface::Patches(_) => patches.clone(),
        };
        Self {
            surface,
            origin,
            ..*self
        }
    }

    /// Whether the last column is the same meridian as the first.
    #[cfg(feature = "geodesic")]
    pub(crate) fn repeats_meridian(&self) -> bool {
        match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(globe) => globe.is_circled_by(self.shape.cols - 1),
            Surface::Patches(_) => false,
        }
    }

    /// Whether the columns go once round the world.
    pub(crate) fn goes_round(&self) -> bool {
        match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(globe) => {
                globe.is_circled_by(self.shape.cols) || self.repeats_meridian()
            }
            Surface::Patches(_) => false,
        }
    }

    /// The rules, with the columns joined if they go once round.
    pub(crate) fn wrapped(&self, rules: Rules) -> Rules {
        match self.goes_round() && rules.wrap() == Wrap::None {
            true => rules.with_wrap(Wrap::Cols),
            false => rules,
        }
    }

    /// The indices of the cells that are off the map, in a grid or a window of this `shape`.
    pub(crate) fn off_map(&self, shape: Shape) -> impl Iterator<Item = usize> {
        let squares = match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(_) => &[],
            Surface::Patches(patches) => &patches.samples.off_map[..],
        };
        squares.iter().flat_map(move |square| {
            let lines = |first: usize, origin: isize, count: usize| {
                let within = |line: usize| line.saturating_add_signed(-origin).min(count);
                within(first)..within(first + square.side)
            };
            let cols = lines(square.corner.col, self.origin.1, shape.cols);
            let rows = lines(square.corner.row, self.origin.0, shape.rows);
            rows.flat_map(move |row| cols.clone().map(move |col| row * shape.cols + col))
        })
    }

    /// A number that grows with the distance from a cell to `goal`, and is no more than that of any
    /// cell between the corners `first` and `last`. On a globe the distance is through the ground.
    /// Elsewhere it is measured as if all cells had the shape of the goal's.
    pub(crate) fn squared_gap(&self, first: Cell, last: Cell, goal: Cell) -> f64 {
        match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(globe) => globe.squared_chord(first, last, goal),
            Surface::Patches(patches) => {
                let rows = [first.row, last.row].map(|row| row as f64 - goal.row as f64);
                let cols = [first.col, last.col].map(|col| col as f64 - goal.col as f64);
                let shape = patches.cell_shape((goal.row as isize, goal.col as isize));
                shape.squared_gap(rows, cols)
            }
        }
    }

    /// The distance that a [squared gap](Self::squared_gap) of 1 stands for.
    pub(crate) fn unit_of_gaps(&self) -> f64 {
        match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(globe) => globe.ellipsoid.radius,
            Surface::Patches(_) => 1.0,
        }
    }

    /// The lengths of some moves.
    pub(in crate::model) fn of_moves(&self, offsets: &[Offset]) -> Result<Vec<MoveLengths>, Error> {
        match &self.surface {
            #[cfg(feature = "geodesic")]
            Surface::Globe(globe) => {
                // Mirror images are as long as each other, so they share a list.
                let mut lists = std::collections::BTreeMap::<Offset, Arc<[f64]>>::new();
                let mut list = |size: Offset| -> Result<Arc<[f64]>, Error> {
                    if let std::collections::btree_map::Entry::Vacant(entry) = lists.entry(size) {
                        entry.insert(globe.lengths(size)?);
                    }
                    Ok(Arc::clone(&lists[&size]))
                };
                let of_move = |&(down, right): &Offset| {
                    let seam = (self.repeats_meridian() && right != 0).then(|| {
                        Ok::<_, Error>(Seam {
                            lengths: list((down.abs(), right.abs() - 1))?,
                            first_col: self.origin.1,
                            cols: self.shape.cols as isize,
                        })
                    });
                    Ok(MoveLengths::ByRow(
                        list((down.abs(), right.abs()))?,
                        seam.transpose()?,
                    ))
                };
                offsets.iter().map(of_move).collect()
            }
            Surface::Patches(patches) => {
                let of_move = |&offset @ (down, right): &Offset| {
                    let forward = offset.max((-down, -right));
                    let index = patches.samples.moves.iter().position(|&it| it == forward);
                    let reason = "is not one of those whose lengths were measured";
                    Ok(MoveLengths::ByPatch {
                        patches: Arc::clone(patches),
                        index: index.ok_or(Error::Move { offset, reason })?,
                        origin: self.origin,
                    })
                };
                offsets.iter().map(of_move).collect()
            }
        }
    }
}

impl fmt::Debug for StepLengths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StepLengths")
            .field("rows", &self.shape.rows)
            .field("cols", &self.shape.cols)
            .finish_non_exhaustive()
    }
}

/// The lengths of a move and of its opposite. Both are looked up at the step's *first* cell: the
/// upper one, or along a row the left one.
#[derive(Clone)]
pub(in crate::model) enum MoveLengths {
    #[cfg_attr(not(feature = "geodesic"), expect(dead_code))]
    ByRow(Arc<[f64]>, Option<Seam>),
    ByPatch {
        patches: Arc<Patches>,
        /// Among the moves that were measured.
        index: usize,
        origin: Offset,
    },
}

/// Where the first and the last column are one meridian, a step across that edge is a column shorter.
#[derive(Clone)]
pub(in crate::model) struct Seam {
    lengths: Arc<[f64]>,
    /// The column of the whole grid that a window starts at.
    first_col: isize,
    /// Of the whole grid.
    cols: isize,
}

/// The first cell of a step, and the columns from there to its other end.
#[inline(always)]
fn first_cell(from: Cell, offset: Offset) -> (Offset, isize) {
    let (row, col) = (from.row as isize, from.col as isize);
    match offset > (0, 0) {
        true => ((row, col), offset.1),
        false => ((row + offset.0, col + offset.1), -offset.1),
    }
}

impl Seam {
    /// Whether no step that goes so far `right`, from any of sixteen columns, crosses it.
    #[inline(always)]
    fn is_clear(&self, col: isize, right: isize) -> bool {
        let first = self.first_col + col;
        first + right.min(0) >= 0 && first + SIDE as isize + right.max(0) <= self.cols
    }
}

/// The lengths of sixteen rows, from `row` on. Those outside the grid get any.
#[inline(always)]
fn down_from(lengths: &[f64], row: isize) -> [f64; SIDE] {
    match lengths.get(row as usize..).and_then(<[f64]>::first_chunk) {
        Some(&whole) => whole,
        None => {
            std::array::from_fn(|down| *lengths.get(down.wrapping_add_signed(row)).unwrap_or(&1.0))
        }
    }
}

impl MoveLengths {
    /// No length is below the first of these, or above the second.
    pub fn bounds(&self) -> [f64; 2] {
        match self {
            Self::ByRow(lengths, seam) => {
                let over_seam = seam.iter().flat_map(|seam| seam.lengths.iter());
                let all = lengths.iter().chain(over_seam).copied();
                // A move that is longer than the grid has no lengths, and any will do.
                let shortest = all.clone().reduce(f64::min).unwrap_or(1e100);
                [shortest, all.fold(shortest, f64::max)]
            }
            Self::ByPatch { patches, index, .. } => patches.bounds[*index],
        }
    }

    /// The length of the step from a cell by `offset`. One that leaves the grid gets any length.
    pub fn of_step(&self, from: Cell, offset: Offset) -> f64 {
        let ((row, col), right) = first_cell(from, offset);
        match self {
            Self::ByRow(lengths, seam) => {
                let crossed = seam.as_ref().filter(|seam| {
                    let turn = |col: isize| (seam.first_col + col).div_euclid(seam.cols);
                    turn(col) != turn(col + right)
                });
                let lengths = crossed.map_or(lengths, |seam| &seam.lengths);
                lengths.get(row as usize).copied().unwrap_or(1.0)
            }
            Self::ByPatch {
                patches,
                index,
                origin,
            } => patches.length(*index, (origin.0 + row, origin.1 + col), &mut 0),
        }
    }

    /// The same from sixteen cells, along a row or down a column. `latest` starts at 0, and spares a
    /// search if it is kept for the next line.
    #[inline(always)]
    pub fn of_line(
        &self,
        from: Cell,
        offset: Offset,
        is_column: bool,
        latest: &mut usize,
    ) -> [f64; SIDE] {
        let ((row, col), right) = first_cell(from, offset);
        let is_clear_of = |seam: &Seam| seam.is_clear(col, right);
        match self {
            Self::ByPatch {
                patches,
                index,
                origin,
            } => patches.line(*index, (origin.0 + row, origin.1 + col), is_column, latest),
            Self::ByRow(lengths, seam) if seam.as_ref().is_none_or(is_clear_of) => {
                match is_column {
                    true => down_from(lengths, row),
                    false => [lengths.get(row as usize).copied().unwrap_or(1.0); SIDE],
                }
            }
            Self::ByRow(..) => self.of_each(from, offset, is_column),
        }
    }

    /// Hands `write` the lengths from each row, or each column, of the tile that has this `corner`.
    #[inline(always)]
    pub fn of_tile(
        &self,
        corner: Cell,
        offset: Offset,
        by_columns: bool,
        mut write: impl FnMut(usize, [f64; SIDE]),
    ) {
        let ((row, col), right) = first_cell(corner, offset);
        match self {
            Self::ByPatch {
                patches,
                index,
                origin,
            } => {
                let first = (origin.0 + row, origin.1 + col);
                if patches.tile(*index, first, by_columns, &mut write) {
                    return;
                }
            }
            Self::ByRow(lengths, seam)
                if seam.as_ref().is_none_or(|seam| seam.is_clear(col, right)) =>
            {
                let column = down_from(lengths, row);
                for line in 0..SIDE {
                    write(
                        line,
                        if by_columns {
                            column
                        } else {
                            [column[line]; SIDE]
                        },
                    );
                }
                return;
            }
            Self::ByRow(..) => {}
        }
        let mut latest = 0;
        for line in 0..SIDE {
            let along = if by_columns {
                (0, line as isize)
            } else {
                (line as isize, 0)
            };
            write(
                line,
                self.of_line(corner.offset(along), offset, by_columns, &mut latest),
            );
        }
    }

    fn of_each(&self, from: Cell, offset: Offset, is_column: bool) -> [f64; SIDE] {
        std::array::from_fn(|lane| {
            let along = if is_column {
                (lane as isize, 0)
            } else {
                (0, lane as isize)
            };
            self.of_step(from.offset(along), offset)
        })
    }
}
