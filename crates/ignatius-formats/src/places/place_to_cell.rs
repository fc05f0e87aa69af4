//! Finds places, in any coordinate system, on a map.

use crate::crs::{Conversion, Crs};
use crate::error::{Result, bail};
use crate::{ErrorKind, Map, Observer, Place};
use ignatius::{Cell, Stack};
use ignatius_geo::{Frame, Point, Position, check_lonlat};

/// Finds many places on one map, and says once what a conversion leaves uncertain.
pub struct Locator<'a> {
    pub map: &'a Map,
    pub observer: &'a mut dyn Observer,
    /// The map's frame, or that of a picture if the map has no coordinates.
    pub frame: Frame,
    locate: Box<dyn Fn(Point) -> Position>,
    from_lonlat: Option<Conversion>,
    /// How many places have been outside.
    misses: usize,
}

impl<'a> Locator<'a> {
    pub fn new(map: &'a Map, observer: &'a mut dyn Observer) -> Self {
        let frame = map.frame_or_picture();
        Self {
            map,
            observer,
            locate: Box::new(frame.locator()),
            frame,
            from_lonlat: None,
            misses: 0,
        }
    }

    /// The cell at `place`, which must be inside the grid.
    pub fn cell(&mut self, place: Place) -> Result<Cell> {
        if let Some(stack) = self.map.grid.stack() {
            return cell_in_stack(stack, place);
        }
        let position = self.position(place)?;
        self.frame
            .cell_at(position)
            .ok_or_else(|| self.outside(place))
    }

    /// Where `place` is, which may be outside the grid.
    pub fn position(&mut self, place: Place) -> Result<Position> {
        let centre = |cell: Cell| [cell.row as f64 + 0.5, cell.col as f64 + 0.5];
        let point = match place {
            Place::Cell(cell) => return Ok(centre(cell)),
            Place::InPlane(plane, Cell { row, col }) => {
                bail!(
                    "the grid has no planes, so a cell is two numbers, not three as in {plane},{row},{col}"
                )
            }
            Place::Symbol(symbol) => return Ok(centre(self.map.marked(symbol)?[0])),
            _ if self.map.geo.is_none() => {
                bail!(ErrorKind::System => "the grid has no map coordinates; give a row and a column instead")
            }
            Place::Point(point) => point,
            Place::LonLat(point) => {
                check_lonlat(point)?;
                let conversion = match self.from_lonlat.take() {
                    Some(known) => known,
                    None => self.conversion_from(&Crs::wgs84())?,
                };
                self.from_lonlat.insert(conversion).apply(point)?
            }
        };
        Ok((self.locate)(point))
    }

    pub fn conversion_from(&mut self, system: &Crs) -> Result<Conversion> {
        match self.map.geo.as_ref().and_then(|geo| geo.crs.as_ref()) {
            Some(own) => Conversion::new(system, own)?.checked(&self.frame, self.observer),
            None if self.map.is_in_degrees() && system.is_geographic() => Ok(Conversion::NONE),
            None => bail!(
                ErrorKind::System =>
                "the grid names no coordinate system, so nothing can be converted to it; \
                 give it one with gdal_translate -a_srs"
            ),
        }
    }

    /// Says where the grid is, and what may have gone wrong with a place that is not on it.
    pub fn outside(&mut self, place: Place) -> crate::Error {
        /// Later misses get no hint: each hint builds a conversion, and users see only the first miss.
        const MOST_HINTS: usize = 20;
        self.misses += 1;
        let is_inside = |place| {
            self.misses <= MOST_HINTS && {
                let position = Locator::new(self.map, &mut Vec::new()).position(place);
                position.is_ok_and(|position| self.frame.cell_at(position).is_some())
            }
        };
        let off_map = |[x, y]: Point, hint: &str| {
            format!(
                "{x},{y} is outside the grid, which spans {}{hint}",
                self.frame.extent()
            )
        };
        let message = match place {
            Place::Cell(Cell { row, col }) | Place::InPlane(_, Cell { row, col }) => format!(
                "cell {row},{col} is outside the grid, whose rows are 0 to {} and columns 0 to {}",
                self.frame.rows - 1,
                self.frame.cols - 1
            ),
            Place::Symbol(symbol) => format!("no cell has the symbol {symbol:?}"),
            Place::Point(point) if is_inside(Place::LonLat(point)) => {
                off_map(point, "; it is on the grid as a longitude and a latitude")
            }
            Place::LonLat([x, y]) if is_inside(Place::LonLat([y, x])) => off_map(
                [x, y],
                "; it is on the grid with the two swapped, as the longitude comes first",
            ),
            Place::Point(point) | Place::LonLat(point) => off_map(point, ""),
        };
        crate::Error::new(ErrorKind::Outside, message)
    }
}

fn cell_in_stack(stack: Stack, place: Place) -> Result<Cell> {
    let (planes, rows, cols) = stack.shape();
    let Place::InPlane(plane, Cell { row, col }) = place else {
        bail!(
            "the grid has {planes} planes, so a place is a plane, a row and a column, such as 0,3,5"
        );
    };
    let Ok(cell) = stack.cell(plane, row, col) else {
        bail!(
            ErrorKind::Outside =>
            "cell {plane},{row},{col} is outside the grid, whose planes are 0 to {}, rows 0 to {} and columns 0 to {}",
            planes - 1, rows - 1, cols - 1
        );
    };
    Ok(cell)
}

impl Map {
    /// The places of the first cell and of the last.
    pub fn corners(&self) -> [Place; 2] {
        let (first, last) = (Cell::new(0, 0), Cell::new(self.rows() - 1, self.cols() - 1));
        match self.planes() {
            Some(planes) => [Place::InPlane(0, first), Place::InPlane(planes - 1, last)],
            None => [first, last].map(Place::Cell),
        }
    }

    /// The cell at `place`, which must be inside the grid.
    pub fn locate(&self, place: Place, observer: &mut dyn Observer) -> Result<Cell> {
        Locator::new(self, observer).cell(place)
    }
}
