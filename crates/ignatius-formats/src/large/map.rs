//! A map whose cells stay in their files.

use super::Scratch;
use super::windows::Windows;
use crate::error::{Result, bail, ensure};
use crate::layer::{note_nodata_height, seems_nodata};
use crate::{ErrorKind, Format, Map, Note, NoteKind, Observer};
use ignatius::blocks::Plan;
use ignatius::{Cell, Cost, Grid, Walk, Wrap};
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The side of the grid that stands in for the map's: room for a knight's move from any parity.
const STAND_IN: usize = 6;
/// Single cells are looked up in squares of this side, of which so many are kept.
const SQUARE: usize = 32;
const KEPT_SQUARES: usize = 256;

/// A raster, and what its errors are to start with.
pub type Named = (Arc<Windows>, String);

#[derive(Clone)]
pub struct Large {
    pub shape: [usize; 2],
    /// Or the weight of every cell.
    weights: std::result::Result<Named, u8>,
    pub elevation: Option<(Named, Walk)>,
    pub max_slope: Option<f64>,
    pub links: Vec<(Cell, Cell, Cost)>,
    /// The latitudes, and the width of a cell.
    pub globe: Option<(Vec<f64>, f64)>,
    pub scratch: Arc<Scratch>,
    seen: Arc<Seen>,
}

/// What has been read so far.
#[derive(Default)]
struct Seen {
    open: Mutex<HashMap<[usize; 2], Vec<bool>>>,
    zero: OnceLock<()>,
    odd_height: OnceLock<f64>,
}

/// The memory that reading a [large](crate::GridFile::read_large) map takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Needs {
    /// The bytes of each cell of a window.
    pub cell: usize,
    /// The bytes that each thread takes to decode a strip or a tile.
    pub decoding: usize,
    /// The bytes of the lists of rows, strips, tiles and links.
    pub lists: usize,
}

impl Large {
    /// A map of these weights, with its format's rules.
    pub fn map(
        shape: [usize; 2],
        weights: std::result::Result<Named, u8>,
        format: Format,
        scratch: Arc<Scratch>,
    ) -> Result<Map> {
        let [rows, cols] = shape;
        ensure!(
            rows.max(cols) <= Grid::MAX_SIDE,
            "{rows} rows by {cols} columns is past the limit of {} a side",
            Grid::MAX_SIDE
        );
        let grid = match &weights {
            Ok((windows, _)) if !windows.are_whole() => {
                Grid::new(STAND_IN, STAND_IN, ones::<f32>())
            }
            _ => Grid::new(STAND_IN, STAND_IN, ones::<u8>()),
        };
        let mut map = Map::new(grid?.with_rules(format.rules()), format);
        map.large = Some(Self {
            shape,
            weights,
            elevation: None,
            max_slope: None,
            links: Vec::new(),
            globe: None,
            scratch,
            seen: Arc::default(),
        });
        Ok(map)
    }

    fn grid(&self, [rows, cols]: &[Vec<usize>; 2]) -> Result<Grid> {
        let read = |(windows, name): &Named| {
            windows
                .weights(rows, cols)
                .map_err(|error| error.within(name))
        };
        let mut grid = match &self.weights {
            Ok(named) => {
                let weights = read(named)?;
                if weights.has_zero() && named.0.legend.is_empty() {
                    self.seen.zero.get_or_init(|| ());
                }
                weights.into_grid(cols.len())?
            }
            &Err(weight) => Grid::new(
                rows.len(),
                cols.len(),
                vec![weight; rows.len() * cols.len()],
            )?,
        };
        if let Some((named, walk)) = &self.elevation {
            let raised = read(named)?.into_elevation(grid, walk.clone());
            let lowest;
            (grid, lowest) = raised.map_err(|error| error.within(&named.1))?;
            if seems_nodata(lowest) {
                self.seen.odd_height.get_or_init(|| lowest);
            }
        }
        Ok(match self.max_slope {
            Some(slope) => grid.with_max_slope(slope)?,
            None => grid,
        })
    }

    /// A cell that cannot be read counts as open, and so is left for its block to report.
    pub fn is_open(&self, Cell { row, col }: Cell) -> bool {
        if row >= self.shape[0] || col >= self.shape[1] {
            return false;
        }
        let corner = [row, col].map(|line| line / SQUARE * SQUARE);
        let mut known = (self.seen.open.lock()).unwrap_or_else(PoisonError::into_inner);
        if known.len() == KEPT_SQUARES && !known.contains_key(&corner) {
            known.clear();
        }
        let open = known.entry(corner).or_insert_with(|| {
            let lines = |axis: usize| corner[axis]..self.shape[axis].min(corner[axis] + SQUARE);
            let grid = self.grid(&[0, 1].map(|axis| lines(axis).collect())).ok();
            let is_open = |at| {
                grid.as_ref()
                    .is_none_or(|it| it.get((at / SQUARE, at % SQUARE)).is_some())
            };
            (0..SQUARE * SQUARE).map(is_open).collect()
        });
        open[row % SQUARE * SQUARE + col % SQUARE]
    }

    /// As [`Grid::move_between`], under the rules of the grid that stands in.
    pub fn move_between(&self, like: &Grid, from: Cell, to: Cell) -> Option<(isize, isize)> {
        let wrap = like.rules().wrap();
        let wraps = [Wrap::Rows, Wrap::Cols].map(|edges| [edges, Wrap::Both].contains(&wrap));
        let start = [from.row, from.col].map(|line| 2 + line % 2);
        let moves = like.offsets().ok()?.into_iter().filter(|&(down, right)| {
            let end = (
                start[0].wrapping_add_signed(down),
                start[1].wrapping_add_signed(right),
            );
            like.move_between((start[0], start[1]), end).is_some()
        });
        let leads = |(down, right): (isize, isize), wraps: [bool; 2]| {
            let ends = [(from.row, down, to.row), (from.col, right, to.col)];
            ends.into_iter().enumerate().all(|(axis, (from, by, to))| {
                let miss = from as isize + by - to as isize;
                miss == 0 || wraps[axis] && miss % self.shape[axis] as isize == 0
            })
        };
        let direct = moves.clone().find(|&offset| leads(offset, [false; 2]));
        direct.or_else(|| moves.clone().find(|&offset| leads(offset, wraps)))
    }
}

pub fn ones<T: From<u8> + Clone>() -> Vec<T> {
    vec![1.into(); STAND_IN * STAND_IN]
}

impl fmt::Debug for Large {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Large")
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}

/// These are for a map from [`GridFile::read_large`](crate::GridFile::read_large), and refuse any other.
#[doc(hidden)]
impl Map {
    fn large(&self) -> Result<&Large> {
        match &self.large {
            Some(large) => Ok(large),
            None => bail!(ErrorKind::Unsupported => "the map was read whole, so it has no windows"),
        }
    }

    /// The map cut into square blocks of a `side`, with all its rules.
    pub fn plan(&self, side: usize) -> Result<Plan> {
        let large = self.large()?;
        let cut = |len: usize| Vec::from_iter((0..len).step_by(side).map(|at| side.min(len - at)));
        let mut plan = Plan::new(&self.grid, &cut(self.rows()), &cut(self.cols()))?;
        if let Some((latitudes, width)) = &large.globe {
            plan = plan.with_geodesic(latitudes, *width)?;
        }
        Ok(plan.with_links(large.links.iter().copied())?)
    }

    /// Reads the weights and any heights of a block of the [`plan`](Self::plan), with its rim. An
    /// error names its file.
    pub fn window(&self, plan: &Plan, block: usize) -> Result<Grid> {
        self.large()?.grid(&plan.window(block))
    }

    /// What reading it takes.
    pub fn needs(&self) -> Result<Needs> {
        let large = self.large()?;
        let heights = large.elevation.as_ref().map(|elevation| &elevation.0);
        let rasters = || large.weights.iter().chain(heights).map(|named| &named.0);
        let pieces =
            |it: &Windows| it.shape[0].div_ceil(it.piece[0]) * it.shape[1].div_ceil(it.piece[1]);
        Ok(Needs {
            cell: large
                .weights
                .as_ref()
                .map_or(1, |named| named.0.weight_bytes())
                + heights.map_or(0, |named| named.0.weight_bytes().max(4)),
            decoding: rasters().map(|it| it.decoding_bytes).max().unwrap_or(0),
            lists: 64 * rasters().map(|it| pieces(it)).sum::<usize>()
                + 64 * large.globe.as_ref().map_or(0, |globe| globe.0.len())
                + 512 * large.links.len(),
        })
    }

    /// Makes the notes that reading a whole map would, of the windows that have been read.
    pub fn note_windows(&self, observer: &mut dyn Observer) {
        let Some(Large { seen, .. }) = &self.large else {
            return;
        };
        if seen.zero.get().is_some() {
            observer.note(Note::new(NoteKind::Zeros, crate::file::ZEROS));
        }
        if let Some(&lowest) = seen.odd_height.get() {
            note_nodata_height(lowest, observer);
        }
    }
}
