//! A grid as a file gave it, and places on it.

use crate::error::{OrInvalid, Result, bail};
use crate::large::map::Large;
use crate::locator::Locator;
use crate::number::Number;
use crate::{Decimal, ErrorKind, Format, Georeference, Observer};
use ignatius::{Cell, Charge, Cost, Grid};
use ignatius_geo::{Affine, Frame, Ground, System};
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
    /// If the cells stay in their files. Then `grid` is a small stand-in, of which only the rules count.
    pub(crate) large: Option<Large>,
    /// What `geo` means for a grid of this size.
    pub(crate) frame: Option<Frame>,
    /// Why the grid has no place, if its file or one beside it tries to give it one.
    pub(crate) unplaced: Option<String>,
    pub(crate) ground: Ground,
    /// Whether it has moved since it was measured.
    pub(crate) needs_measuring: bool,
    /// The cells of each symbol of a text map that marks a place.
    pub(crate) marks: BTreeMap<char, Vec<Cell>>,
    /// The decimal mark that was given, for the lists that go with the map.
    pub(crate) decimal: Option<Decimal>,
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
            large: None,
            frame: None,
            unplaced: None,
            ground: Ground::default(),
            needs_measuring: false,
            marks: BTreeMap::new(),
            decimal: None,
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        (self.large.as_ref()).map_or(self.grid.rows(), |large| large.shape[0])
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

    pub(crate) fn move_between(&self, from: Cell, to: Cell) -> Option<(isize, isize)> {
        match &self.large {
            Some(large) => large.move_between(&self.grid, from, to),
            None => self.grid.move_between(from, to),
        }
    }

    /// As [`Grid::with_max_slope`].
    pub fn with_max_slope(mut self, slope: f64) -> Result<Self> {
        self.grid = self.grid.with_max_slope(slope)?;
        if let Some(large) = &mut self.large {
            large.max_slope = Some(slope);
        }
        Ok(self)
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
        crate::text::ends(&self.marks).map(|symbols| symbols.map(|symbol| self.marks[&symbol][0]))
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

    /// The cell at `place`, which must be inside the grid.
    pub fn locate(&self, place: Place, observer: &mut dyn Observer) -> Result<Cell> {
        Locator::new(self, observer).cell(place)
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

/// A cell as a user names it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// A row and a column.
    Cell(Cell),
    /// Map coordinates: x and y.
    Point([f64; 2]),
    /// A longitude and a latitude on WGS 84.
    LonLat([f64; 2]),
    /// The cells of a text map that have this symbol, which must be among
    /// [`Options::marks`](crate::Options::marks).
    Symbol(char),
}

impl Place {
    pub(crate) fn new(pair: [Number; 2], in_map_units: bool) -> Result<Self> {
        let index = |number| match number {
            Number::Whole(whole) => usize::try_from(whole).ok(),
            Number::Real(_) => None,
        };
        match (pair.map(index), pair.map(Number::to_f64)) {
            (_, point) if in_map_units => Ok(Self::Point(point)),
            ([Some(row), Some(col)], _) => Ok(Self::Cell(Cell::new(row, col))),
            (_, [row, col]) => {
                bail!("{row},{col} is no cell: rows and columns are whole numbers from 0")
            }
        }
    }

    /// Parses `ROW,COL`, or `X,Y` if `in_map_units`, with or without brackets. A third number is
    /// returned beside the place. In place of `ROW,COL` there may be a symbol that is no digit.
    pub fn parse(text: &str, in_map_units: bool) -> Result<(Self, Option<Cost>)> {
        if let Ok(symbol) = text.parse::<char>()
            && !in_map_units
            && !symbol.is_ascii_digit()
        {
            return Ok((Self::Symbol(symbol), None));
        }
        let parts = text.trim_matches(['(', ')', '[', ']', ' ']).split(',');
        let number = |part: &str| Number::parse(part.trim()).filter(|n| n.to_f64().is_finite());
        let numbers = (parts.map(number).collect::<Option<Vec<_>>>())
            .filter(|numbers| matches!(numbers.len(), 2 | 3))
            .or_invalid("expected two numbers and a comma, such as 3,5")?;
        let place = Self::new([numbers[0], numbers[1]], in_map_units)?;
        Ok((place, numbers.get(2).map(|&extra| extra.into())))
    }
}
