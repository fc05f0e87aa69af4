//! A grid as a file gave it, with where it lies and what has been added to it.

pub mod aligned_raster;
pub mod large;
mod measure;
pub mod planes;
mod windowed;

use crate::error::{Result, bail};
use crate::map::large::Large;
use crate::raster::marks;
use crate::raster::spacing::Spacing;
use crate::{Decimal, ErrorKind, Format, Georeference};
use ignatius::{Cell, Charge, Cost, Grid};
use ignatius_geo::{Affine, Frame, Ground, System, TimeUnit, Timing};
use std::collections::BTreeMap;

/// A grid as a file gave it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Map {
    /// The weights, with the rules of their format.
    pub grid: Grid,
    /// What the file was.
    pub format: Format,
    /// Where the grid lies, if the file says.
    pub geo: Option<Georeference>,
    /// The two ends of each of the grid's links.
    pub links: Vec<(Cell, Cell)>,
    /// Whether steps are measured [on the globe](Self::measured).
    pub is_geodesic: bool,
    /// Whether slopes count.
    pub has_elevation: bool,
    /// That of its costs, if they are [known to be times](Self::with_timing).
    pub time_unit: Option<TimeUnit>,
    /// The shapes that were [laid over it](Self::with_burning), for pictures.
    pub burnt: Vec<BurntLayer>,
    /// Whether its users know places by x and y alone, as on a robot's map.
    pub(crate) is_told_in_xy: bool,
    /// Whether some turns are too sharp.
    pub(crate) limits_turns: bool,
    /// Set if the cells stay in their files. `grid` is then a small stand-in that only holds the rules.
    pub(crate) large: Option<Large>,
    /// What `geo` means for a grid of this size.
    pub(crate) frame: Option<Frame>,
    /// Why the grid has no place, if its file or one beside it tries to give it one.
    pub(crate) unplaced: Option<String>,
    pub(crate) ground: Ground,
    /// Whether it has been given new coordinates since its steps were measured.
    pub(crate) needs_measuring: bool,
    /// The cells of each symbol of a text map that marks a place.
    pub(crate) marks: BTreeMap<char, Vec<Cell>>,
    /// The size of a stack's cells, as its file gave it.
    pub(crate) spacing: Option<Spacing>,
    /// The distance between a volume's planes, once it has been given one.
    pub(crate) depth: Option<f64>,
    /// The decimal mark that was given, for the lists that go with the map.
    pub(crate) decimal: Option<Decimal>,
}

/// The shapes of one file that were laid over a map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BurntLayer {
    /// That of its layer or its file.
    pub name: String,
    /// Whether all its shapes were made walls.
    pub is_wall: bool,
    /// Its lines and rings, as rows and columns from the grid's corner, as finely as a picture needs them.
    pub lines: Vec<Vec<[f32; 2]>>,
}

impl Map {
    /// A map with no map coordinates.
    pub fn new(grid: Grid, format: Format) -> Self {
        Self {
            grid,
            format,
            geo: None,
            links: Vec::new(),
            is_geodesic: false,
            has_elevation: false,
            time_unit: None,
            burnt: Vec::new(),
            is_told_in_xy: false,
            limits_turns: false,
            large: None,
            frame: None,
            unplaced: None,
            ground: Ground::default(),
            needs_measuring: false,
            marks: BTreeMap::new(),
            spacing: None,
            depth: None,
            decimal: None,
        }
    }

    /// The number of rows, which in a stack are those of one plane.
    pub fn rows(&self) -> usize {
        let held = self
            .grid
            .stack()
            .map_or(self.grid.rows(), |stack| stack.shape().1);
        (self.large.as_ref()).map_or(held, |large| large.shape[0])
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        (self.large.as_ref()).map_or(self.grid.cols(), |large| large.shape[1])
    }

    /// Whether a cell is on the map, and no wall.
    pub fn is_open(&self, cell: Cell) -> bool {
        match &self.large {
            Some(large) => large.is_open(cell),
            None => self.grid.get(cell).is_some(),
        }
    }

    /// The answer of `test` for each of some `items`, each of which asks whether cells [are open](Self::is_open)
    /// near its `place`. They are taken from neighbour to neighbour, so that no part of a file is read twice.
    pub fn test_each<T>(
        &self,
        items: &[T],
        place: impl Fn(&T) -> Option<Cell>,
        test: impl Fn(&T) -> bool,
    ) -> Vec<bool> {
        let (mut order, mut answers) = (Vec::from_iter(0..items.len()), vec![false; items.len()]);
        if self.large.is_some() {
            let square = |cell: Cell| [cell.row, cell.col].map(|line| line / large::SQUARE);
            order.sort_by_cached_key(|&index| place(&items[index]).map(square));
        }
        for index in order {
            answers[index] = test(&items[index]);
        }
        answers
    }

    pub(crate) fn move_between(&self, from: Cell, to: Cell) -> Option<(isize, isize)> {
        match &self.large {
            Some(large) => large.move_between(&self.grid, from, to),
            None => self.grid.move_between(from, to),
        }
    }

    /// Puts the weights into a unit of time, after any [burning](Self::with_burning) and before the map is
    /// [measured](Self::measured). Speeds must have been read with the timing's own [`speed`](Timing::speed).
    pub fn with_timing(mut self, timing: Timing) -> Result<Self> {
        self.time_unit = timing.unit;
        match self.large.take() {
            Some(mut large) => {
                large.timing = timing;
                self.with_large(large)
            }
            None => {
                self.grid = timing.divide(self.grid)?;
                Ok(self)
            }
        }
    }

    /// Takes the cells that stay in their files, which may have come to need another type of weight.
    pub(crate) fn with_large(mut self, large: Large) -> Result<Self> {
        self.grid = large.stand_in()?.with_rules(self.grid.rules());
        self.large = Some(large);
        Ok(self)
    }

    /// As [`Grid::with_max_slope`].
    pub fn with_max_slope(mut self, slope: f64) -> Result<Self> {
        self.grid = self.grid.with_max_slope(slope)?;
        if let Some(large) = &mut self.large {
            large.max_slope = Some(slope);
        }
        Ok(self)
    }

    /// As [`Grid::with_max_turn`].
    pub fn with_max_turn(mut self, degrees: f64) -> Result<Self> {
        (self.grid, self.limits_turns) = (self.grid.with_max_turn(degrees)?, degrees < 180.0);
        Ok(self)
    }

    /// What may keep a route from joining two open cells, as a sentence.
    pub fn barrier(&self) -> &'static str {
        if self.limits_turns && self.has_elevation {
            "walls, steep slopes or the limit on turns cut the start off from the goal"
        } else if self.limits_turns {
            "walls or the limit on turns cut the start off from the goal"
        } else if self.has_elevation {
            "walls or steep slopes cut the start off from the goal"
        } else if self.planes().is_some() && !self.is_volume() {
            "walls, or a lack of links between floors, cut the start off from the goal"
        } else {
            "walls cut the start off from the goal"
        }
    }

    /// The map's frame, or for one that has no place that of a picture.
    pub(crate) fn frame_or_picture(&self) -> Frame {
        self.frame.clone().unwrap_or_else(|| Frame {
            rows: self.rows(),
            cols: self.cols(),
            affine: Affine::OF_PICTURE,
            system: System::Local {
                metres_a_unit: None,
            },
        })
    }

    /// The cells of a text map that have a symbol of [`Options::marks`](crate::Options::marks).
    pub(crate) fn marked(&self, symbol: char) -> Result<&[Cell]> {
        match self.marks.get(&symbol) {
            Some(cells) => Ok(cells),
            None if self.format == Format::Text => bail!("no cell has the symbol {symbol:?}"),
            None => {
                bail!(ErrorKind::Invalid => "only a text map has symbols such as {symbol:?}; give a row and a column")
            }
        }
    }

    /// The start and the goal of a text map that has one `S`, and one `E` or `G`.
    pub fn marked_ends(&self) -> Option<[Cell; 2]> {
        marks::ends(&self.marks).map(|symbols| symbols.map(|symbol| self.marks[&symbol][0]))
    }

    /// Adds one-way links, each at its cost.
    pub fn with_links(mut self, links: &[(Cell, Cell, Cost)]) -> Result<Self> {
        match &mut self.large {
            Some(large) => large.links.extend(links),
            None => self.grid = self.grid.with_links(links.iter().copied())?,
        }
        self.links
            .extend(links.iter().map(|&(from, to, _)| (from, to)));
        Ok(self)
    }

    /// `cost`, plus the fight with any monster on `start`: a maze's one rule that is not a weight.
    pub fn with_first_fight(&self, start: Cell, cost: Cost) -> Cost {
        let rules = self.grid.rules();
        if self.format != Format::Maze || rules.charge_start() || rules.charge() != Charge::Enter {
            return cost;
        }
        let seconds = self
            .grid
            .get(start)
            .and_then(Cost::exact)
            .map_or(0, |weight| weight - 1);
        match cost.exact() {
            Some(exact) => (exact + seconds).into(),
            None => (cost.to_f64() + seconds as f64).into(),
        }
    }
}
