//! A source, a goal or a site of a matrix, and the entries of a file that it is made of.

use crate::error::{Error, Result};
use crate::places::place_to_cell::Locator;
use crate::text::line_reader::quoted;
use crate::{Address, ErrorKind, Map, Place, Starts};
use ignatius::{Cell, Cost, Stack};
use ignatius_geo::Position;

/// A place of one cell or of many, such as a clinic or a habitat patch.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// Its place in the list, from 0. Sites that were skipped keep their numbers.
    pub number: usize,
    /// Its id as the file has it, if ids were asked for or the file is a raster.
    pub id: Option<String>,
    /// Its cells, of which there is at least one. Some or all may be walls.
    pub cells: Vec<Cell>,
    /// The start value of each cell, or nothing if none was given.
    pub starts: Vec<Cost>,
    /// What a message calls it: its id, or what else the file names it.
    pub(super) name: Option<String>,
    /// The planes that its cells are in.
    pub(super) stack: Option<Stack>,
}

impl Site {
    /// Its id, or else its number.
    pub fn label(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.number.to_string())
    }

    /// Its id, or else what its file calls it in a column `id` or `name`.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its id if that is a whole number, such as `7`, `007` or `7.0`.
    pub fn whole_id(&self) -> Option<i64> {
        let id = self.id.as_deref()?;
        id.strip_suffix(".0").unwrap_or(id).parse().ok()
    }

    /// Whether all its cells are walls.
    pub fn is_walled(&self, map: &Map) -> bool {
        self.cells.iter().all(|&cell| !map.is_open(cell))
    }
}

/// Its name in quotes, if it has one, and its first cell.
impl std::fmt::Display for Site {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "{} at ", quoted(name))?;
        }
        Address {
            stack: self.stack,
            cell: self.cells[0],
        }
        .fmt(f)
    }
}

/// How to find sites on a map.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Placing {
    /// The column or the property that holds ids. Entries that share an id are one site.
    pub id_field: Option<String>,
    /// Where the file has the sites' start values.
    pub starts: Starts,
    /// Moves a site that has no open cell to the nearest one within this distance, which is in the
    /// unit that steps are measured in.
    pub snap: Option<f64>,
    /// Leaves out what is outside the grid, with a warning, in place of an error.
    pub skip_outside: bool,
}

/// A line of a table, a feature, or the cells of a raster that have one id.
pub struct Entry {
    pub(super) name: Option<String>,
    pub(super) start: Option<Cost>,
    /// Those of its cells that are on the grid.
    pub(super) cells: Vec<Cell>,
    /// The points that it consists of, exactly, if it is no line or area.
    pub(super) points: Vec<Position>,
    /// Where it is in its file, and what is wrong, if it has no cells.
    pub(super) fault: Option<Error>,
}

impl Entry {
    pub fn of_place(locator: &mut Locator, place: Place) -> Result<Self> {
        if locator.map.planes().is_some() {
            let (cells, fault) = match locator.cell(place) {
                Ok(cell) => (vec![cell], None),
                Err(error) if error.kind() == ErrorKind::Outside => (Vec::new(), Some(error)),
                Err(error) => return Err(error),
            };
            return Ok(Self {
                name: None,
                start: None,
                cells,
                points: Vec::new(),
                fault,
            });
        }
        let (position, mut fault) = match locator.position(place) {
            Ok(position) => (Some(position), None),
            Err(error) if error.kind() == ErrorKind::Outside => (None, Some(error)),
            Err(error) => return Err(error),
        };
        let cell = position.and_then(|position| locator.frame.cell_at(position));
        if cell.is_none() {
            fault.get_or_insert_with(|| locator.outside(place));
        }
        let (cells, points) = match place {
            Place::Symbol(symbol) => (locator.map.marked(symbol)?.to_vec(), Vec::new()),
            _ => (Vec::from_iter(cell), Vec::from_iter(position)),
        };
        Ok(Self {
            name: None,
            start: None,
            cells,
            points,
            fault,
        })
    }

    /// Names the entry, and puts that name and its place in the file into its fault.
    pub fn named(mut self, name: Option<String>, locate: impl FnOnce(Error) -> Error) -> Self {
        self.fault = self.fault.map(|fault| match &name {
            Some(name) => locate(fault.within(quoted(name))),
            None => locate(fault),
        });
        Self { name, ..self }
    }
}
