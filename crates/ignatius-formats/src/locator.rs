//! Finds places, in any coordinate system, on a map.

use crate::error::{Result, bail, ensure};
use crate::geo::{Conversion, Crs};
use crate::{ErrorKind, Map, Observer, Place};
use ignatius::Cell;
pub use ignatius::places::Position;

/// Finds many places on one map, and says once what a conversion leaves uncertain.
pub struct Locator<'a> {
    pub map: &'a Map,
    pub observer: &'a mut dyn Observer,
    from_lonlat: Option<Conversion>,
    /// On a grid in degrees, a whole turn and the longitude of its middle.
    turn: Option<(f64, f64)>,
    /// How many places have been outside.
    misses: usize,
}

impl<'a> Locator<'a> {
    pub fn new(map: &'a Map, observer: &'a mut dyn Observer) -> Self {
        let (rows, cols) = (map.rows(), map.cols());
        let turn = map.geo.as_ref().and_then(|geo| {
            let middle = geo.point(rows as f64 / 2.0, cols as f64 / 2.0)[0];
            Some(((360.0 / geo.degrees_a_unit(rows, cols)?).round(), middle))
        });
        Self {
            map,
            observer,
            from_lonlat: None,
            turn,
            misses: 0,
        }
    }

    /// The cell at `place`, which must be inside the grid.
    pub fn cell(&mut self, place: Place) -> Result<Cell> {
        let position = self.position(place)?;
        self.cell_at(position).ok_or_else(|| self.outside(place))
    }

    /// Where `place` is, which may be outside the grid.
    pub fn position(&mut self, place: Place) -> Result<Position> {
        let point = match place {
            Place::Cell(cell) => return Ok([cell.row as f64 + 0.5, cell.col as f64 + 0.5]),
            Place::Point(point) => return self.position_of(point, 0.0),
            Place::LonLat(point) => point,
        };
        check_lonlat(point)?;
        let conversion = match self.from_lonlat.take() {
            Some(known) => known,
            None => self.conversion_from(&Crs::wgs84())?,
        };
        let point = self.from_lonlat.insert(conversion).apply(point)?;
        self.position_of(point, self.turns_to_grid(point))
    }

    pub fn conversion_from(&mut self, system: &Crs) -> Result<Conversion> {
        let conversion = match self.map.geo.as_ref().and_then(|geo| geo.crs.as_ref()) {
            Some(own) => Conversion::new(system, own)?,
            None if self.map.is_in_degrees() && system.is_geographic() => Conversion::NONE,
            None => bail!(
                ErrorKind::System =>
                "the grid names no coordinate system, so nothing can be converted to it; \
                 give it one with gdal_translate -a_srs"
            ),
        };
        conversion
            .caveat()
            .into_iter()
            .for_each(|note| self.observer.note(note));
        Ok(conversion)
    }

    /// What to add to a longitude to bring it nearest the grid, which may run from 0 to 360.
    pub fn turns_to_grid(&self, [x, _]: [f64; 2]) -> f64 {
        match self.turn {
            Some((turn, middle)) if (middle - x).abs() > turn / 2.0 => {
                ((middle - x) / turn).round() * turn
            }
            _ => 0.0,
        }
    }

    /// Where a point in the grid's own system is, once `shift` is added to its x.
    pub fn position_of(&self, [x, y]: [f64; 2], shift: f64) -> Result<Position> {
        match &self.map.geo {
            Some(geo) => Ok(geo.position([x + shift, y])),
            None => {
                bail!(ErrorKind::System => "the grid has no map coordinates; give a row and a column instead")
            }
        }
    }

    /// The grid's edge belongs to it.
    pub fn cell_at(&self, [row, col]: Position) -> Option<Cell> {
        let index = |at: f64, count: usize| {
            (0.0..=count as f64)
                .contains(&at)
                .then(|| (at as usize).min(count - 1))
        };
        Some(Cell::new(
            index(row, self.map.rows())?,
            index(col, self.map.cols())?,
        ))
    }

    /// The span of the grid's map coordinates, in words.
    pub fn extent(&self) -> String {
        let (map, geo) = (self.map, self.map.geo.as_ref());
        geo.map(|geo| geo.extent(map.rows(), map.cols()))
            .unwrap_or_default()
    }

    /// Says where the grid is, and what may have gone wrong with a place that is not on it.
    pub fn outside(&mut self, place: Place) -> crate::Error {
        let (rows, cols) = (self.map.rows(), self.map.cols());
        /// A hint takes a conversion of its own, and of many misses only the first is told.
        const MOST_HINTS: usize = 20;
        self.misses += 1;
        let is_inside = |place| {
            if self.misses > MOST_HINTS {
                return false;
            }
            let notes = &mut Vec::new();
            let mut quiet = Locator::new(self.map, notes);
            quiet
                .position(place)
                .is_ok_and(|position| quiet.cell_at(position).is_some())
        };
        let ([x, y], hint) = match place {
            Place::Cell(Cell { row, col }) => {
                return crate::Error::new(
                    ErrorKind::Outside,
                    format_args!(
                        "cell {row},{col} is outside the grid, whose rows are 0 to {} and columns 0 to {}",
                        rows - 1,
                        cols - 1
                    ),
                );
            }
            Place::Point(point) if is_inside(Place::LonLat(point)) => {
                (point, "; it is on the grid as a longitude and a latitude")
            }
            Place::LonLat([x, y]) if is_inside(Place::LonLat([y, x])) => (
                [x, y],
                "; it is on the grid with the two swapped, as the longitude comes first",
            ),
            Place::Point(point) | Place::LonLat(point) => (point, ""),
        };
        let extent = self.extent();
        crate::Error::new(
            ErrorKind::Outside,
            format_args!("{x},{y} is outside the grid, which spans {extent}{hint}"),
        )
    }
}

pub fn check_lonlat([longitude, latitude]: [f64; 2]) -> Result<()> {
    ensure!(
        longitude.abs() <= 360.0 && latitude.abs() <= 90.0,
        "{longitude},{latitude} is not a longitude and a latitude, in that order"
    );
    Ok(())
}
