//! A grid as a file gave it, and places on it.

use crate::error::{OrInvalid, Result, bail, ensure};
use crate::number::Number;
use crate::{ErrorKind, Format, Georeference};
use ignatius::{Cell, Charge, Cost, Grid};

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
}

impl Map {
    /// A map with no map coordinates.
    pub fn new(grid: Grid, format: Format) -> Self {
        Self {
            grid,
            format,
            geo: None,
        }
    }

    /// The cell at `place`, which must be inside the grid.
    pub fn locate(&self, place: Place) -> Result<Cell> {
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        match (place, &self.geo) {
            (Place::Cell(cell @ Cell { row, col }), _) => {
                ensure!(
                    row < rows && col < cols,
                    ErrorKind::Outside =>
                    "cell {row},{col} is outside the grid, whose rows are 0 to {} and columns 0 to {}",
                    rows - 1,
                    cols - 1
                );
                Ok(cell)
            }
            (Place::Point(point), Some(geo)) => geo.cell_at(point, rows, cols),
            (Place::Point(_), None) => bail!(
                ErrorKind::Outside => "the grid has no map coordinates; give a row and a column instead"
            ),
        }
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
    /// returned beside the place.
    pub fn parse(text: &str, in_map_units: bool) -> Result<(Self, Option<Cost>)> {
        let parts = text.trim_matches(['(', ')', '[', ']', ' ']).split(',');
        let number = |part: &str| Number::parse(part.trim()).filter(|n| n.to_f64().is_finite());
        let numbers = (parts.map(number).collect::<Option<Vec<_>>>())
            .filter(|numbers| matches!(numbers.len(), 2 | 3))
            .or_invalid("expected two numbers and a comma, such as 3,5")?;
        let place = Self::new([numbers[0], numbers[1]], in_map_units)?;
        Ok((place, numbers.get(2).map(|&extra| extra.into())))
    }
}
