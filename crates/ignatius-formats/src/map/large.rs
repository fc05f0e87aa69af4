//! The cells of a map that is larger than memory, which stay in their files.

use crate::Observer;
use crate::error::{Result, ensure};
use crate::raster::meaning::Meaning;
use crate::raster::scratch::Scratch;
use crate::raster::windows::Windows;
use ignatius::{Cell, Census, Cost, Grid, Walk, Wrap};
use ignatius_geo::units::Speed;
use ignatius_geo::{Burn, Heights, Timing, defaults};
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The side of the grid that stands in for the map's: room for a knight's move from any parity.
const STAND_IN: usize = 6;
/// To look up one cell, a square of this side is read.
pub const SQUARE: usize = 32;
/// How many such squares are cached.
const KEPT_SQUARES: usize = 256;

/// A raster, and the name of its file for error messages.
pub type Named = (Arc<Windows>, String);

#[derive(Clone)]
pub struct Large {
    pub shape: [usize; 2],
    weights: Cells,
    /// These are laid over the weights in turn, which are then put into the unit of time.
    pub burns: Vec<Arc<Burn>>,
    pub timing: Timing,
    pub elevation: Option<Elevation>,
    pub max_slope: Option<f64>,
    pub links: Vec<(Cell, Cell, Cost)>,
    /// Whether to look for walls that touch only at a corner.
    pub notes_corner_gaps: bool,
    pub scratch: Arc<Scratch>,
    seen: Arc<Seen>,
}

/// Where the weights come from.
#[derive(Clone)]
enum Cells {
    /// Every cell has this one.
    Even(u8),
    InFile {
        named: Named,
        meaning: Meaning,
        speed: Option<Speed>,
        /// Whether it is a mask whose open cells are 0.
        zeros_cost_one: bool,
    },
}

#[derive(Clone)]
pub struct Elevation {
    pub named: Named,
    pub heights: Heights,
    pub walk: Walk,
}

/// What the windows that were read so far have shown, for the notes at the end.
#[derive(Default)]
struct Seen {
    open: Mutex<HashMap<[usize; 2], Vec<bool>>>,
    zero: OnceLock<()>,
    /// A weight above 0.
    priced: OnceLock<()>,
    void: OnceLock<f64>,
    corner_gap: OnceLock<()>,
    /// The census of the whole raster. It is taken only if some window looks like a mask.
    census: Mutex<Option<Census>>,
}

impl Seen {
    /// The census of the whole raster, which is taken once.
    fn census(&self, windows: &Windows, meaning: &Meaning) -> Result<Census> {
        let mut known = self.census.lock().unwrap_or_else(PoisonError::into_inner);
        let whole = known.map_or_else(|| census(windows, meaning), Ok)?;
        Ok(*known.insert(whole))
    }
}

/// The memory that reading a [large](crate::GridFile::read_large) map takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Needs {
    /// The bytes of each cell of a window.
    pub cell: usize,
    /// The bytes that each thread takes to decode a strip or a tile.
    pub decoding: usize,
    /// The bytes of the lists of rows, strips, tiles, links and burnt cells.
    pub lists: usize,
}

impl Large {
    /// The weights of a file.
    pub fn of(
        named: Named,
        meaning: Meaning,
        speed: Option<Speed>,
        scratch: Arc<Scratch>,
    ) -> Result<Self> {
        let zeros_cost_one =
            meaning.needs_census() && meaning.zeros_cost_one(|| census(&named.0, &meaning))?;
        let shape = named.0.shape;
        let cells = Cells::InFile {
            named,
            meaning,
            speed,
            zeros_cost_one,
        };
        Self::new(shape, cells, scratch)
    }

    /// Cells that all have one weight.
    pub fn even(shape: [usize; 2], weight: u8, scratch: Arc<Scratch>) -> Result<Self> {
        Self::new(shape, Cells::Even(weight), scratch)
    }

    fn new(shape: [usize; 2], weights: Cells, scratch: Arc<Scratch>) -> Result<Self> {
        let [rows, cols] = shape;
        ensure!(
            rows.max(cols) <= Grid::MAX_SIDE,
            "{rows} rows by {cols} columns is past the limit of {} a side",
            Grid::MAX_SIDE
        );
        Ok(Self {
            shape,
            weights,
            burns: Vec::new(),
            timing: Timing::default(),
            elevation: None,
            max_slope: None,
            links: Vec::new(),
            notes_corner_gaps: false,
            scratch,
            seen: Arc::default(),
        })
    }

    /// A small grid to hold the rules. Its weights are whole numbers only if the raster's are.
    pub fn stand_in(&self) -> Result<Grid> {
        let has_fractions = match &self.weights {
            Cells::InFile { named, speed, .. } => speed.is_some() || !named.0.are_whole(),
            Cells::Even(_) => false,
        };
        let gains_fractions =
            self.timing.divisor.is_some() || self.burns.iter().any(|burn| burn.has_fractions());
        Ok(match has_fractions || gains_fractions {
            true => Grid::new(STAND_IN, STAND_IN, ones::<f32>())?,
            false => Grid::new(STAND_IN, STAND_IN, ones::<u8>())?,
        })
    }

    /// Reads the cells of these rows and columns, with their heights.
    pub fn grid(&self, [rows, cols]: &[Vec<usize>; 2]) -> Result<Grid> {
        let read = |(windows, name): &Named| {
            windows
                .weights(rows, cols)
                .map_err(|error| error.within(name))
        };
        let mut grid = match &self.weights {
            Cells::InFile {
                named,
                meaning,
                speed,
                zeros_cost_one,
            } => {
                let weights = read(named)?.timed(*speed)?;
                let has_zero = weights.has_zero();
                if self.seen.priced.get().is_none() && !weights.are_all_free() {
                    self.seen.priced.get_or_init(|| ());
                }
                let grid = weights.into_grid(cols.len())?;
                if has_zero && !zeros_cost_one {
                    self.seen.zero.get_or_init(|| ());
                }
                // Reading all the raster is put off until a window looks like a mask.
                if has_zero && meaning.is_in_doubt() && !Census::of(&grid, 0).has_other {
                    meaning
                        .zeros_cost_one(|| self.seen.census(&named.0, meaning))
                        .map_err(|error| error.within(&named.1))?;
                }
                if *zeros_cost_one {
                    grid.with_open_cells_at_one()?
                } else {
                    grid
                }
            }
            &Cells::Even(weight) => Grid::new(
                rows.len(),
                cols.len(),
                vec![weight; rows.len() * cols.len()],
            )?,
        };
        for burn in &self.burns {
            grid = burn.onto(grid, [rows, cols])?;
        }
        grid = self.timing.divide(grid)?;
        if let Some(Elevation {
            named,
            heights,
            walk,
        }) = &self.elevation
        {
            let raised = read(named)?.into_elevation(grid, heights, walk.clone());
            let void;
            (grid, void) = raised.map_err(|error| error.within(&named.1))?;
            if let Some(void) = void {
                self.seen.void.get_or_init(|| void);
            }
        }
        if self.notes_corner_gaps && self.seen.corner_gap.get().is_none() && grid.has_corner_gaps()
        {
            self.seen.corner_gap.get_or_init(|| ());
        }
        Ok(match self.max_slope {
            Some(slope) => grid.with_max_slope(slope)?,
            None => grid,
        })
    }

    /// The memory that reading its windows takes.
    pub fn needs(&self) -> Needs {
        let (weights, weight_bytes) = match &self.weights {
            Cells::Even(_) => (None, 1),
            Cells::InFile { named, speed, .. } => (
                Some(named),
                named.0.weight_bytes() + if speed.is_some() { 8 } else { 0 },
            ),
        };
        let height_bytes = self.elevation.as_ref().map_or(0, |it| {
            it.named.0.weight_bytes().max(4) + if it.heights.are_as_stored() { 0 } else { 8 }
        });
        let heights = self.elevation.as_ref().map(|elevation| &elevation.named);
        let rasters = || weights.into_iter().chain(heights).map(|named| &named.0);
        let pieces =
            |it: &Windows| it.shape[0].div_ceil(it.piece[0]) * it.shape[1].div_ceil(it.piece[1]);
        let is_reweighed = !self.burns.is_empty() || self.timing.divisor.is_some();
        Needs {
            cell: weight_bytes + height_bytes + if is_reweighed { 8 } else { 0 },
            decoding: rasters().map(|it| it.decoding_bytes).max().unwrap_or(0),
            lists: 64 * rasters().map(|it| pieces(it)).sum::<usize>()
                + 512 * self.links.len()
                + self.burns.iter().map(|burn| burn.bytes()).sum::<usize>(),
        }
    }

    /// Makes the notes that reading a whole map would, of the windows that have been read.
    pub fn note_windows(&self, observer: &mut dyn Observer) {
        let Self { seen, weights, .. } = self;
        if let (Some(()), Cells::InFile { named, meaning, .. }) = (seen.zero.get(), weights) {
            let are_all_free = || {
                seen.priced.get().is_none()
                    && (seen.census(&named.0, meaning))
                        .is_ok_and(|all| !all.has_one && !all.has_other)
            };
            if let Some(note) = meaning.note_on_zeros(are_all_free) {
                observer.note(note);
            }
        }
        if let Some(&void) = seen.void.get() {
            observer.note(Heights::note(void).into());
        }
        if seen.corner_gap.get().is_some() {
            observer.note(defaults::corners_note().into());
        }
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

/// Reads a raster until it shows a weight other than 0 and 1.
fn census(windows: &Windows, meaning: &Meaning) -> Result<Census> {
    let mut census = Census::default();
    for area in windows.pieces() {
        let grid = windows.area(area.clone())?.into_grid(area[1].len())?;
        census = census.merged(Census::of(&grid, meaning.missing));
        if census.has_other {
            break;
        }
    }
    Ok(census)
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
