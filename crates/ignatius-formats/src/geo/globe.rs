//! Grids whose rows are parallels, and the true size of cells.

use super::conversion::unproject_mercator;
use crate::error::{Result, bail, ensure};
use crate::{ErrorKind, Georeference, Map};
use ignatius::Grid;

impl Georeference {
    /// The degrees in a unit of the coordinates, if they are longitudes and latitudes. A grid that
    /// names no system is judged by its numbers.
    pub(crate) fn degrees_a_unit(&self, rows: usize, cols: usize) -> Option<f64> {
        match &self.crs {
            Some(crs) => crs.is_geographic().then(|| crs.degrees_a_unit()),
            None => self
                .seems_in_degrees(rows as f64, cols as f64)
                .then_some(1.0),
        }
    }

    pub(super) fn seems_in_degrees(&self, rows: f64, cols: f64) -> bool {
        let (height, width) = self.cell_size();
        let is_on_globe = [0.5, rows - 0.5]
            .iter()
            .all(|&row| self.point(row, 0.5)[1].abs() <= 90.5);
        let spans_globe = (cols * width - 360.0).abs() < 1e-6 && self.origin[0] == -180.0;
        is_on_globe && (height < 0.1 && self.origin[0].abs() <= 360.0 || spans_globe)
    }

    /// The latitudes of some rows' centres, and a cell's degrees of longitude. With no system
    /// named, the coordinates are taken for degrees.
    fn parallels(&self, rows: impl Iterator<Item = usize>) -> Option<(Vec<f64>, f64)> {
        let ys = rows.map(|row| self.point(row as f64 + 0.5, 0.0)[1]);
        let (latitudes, unit) = match &self.crs {
            Some(crs) if !crs.is_geographic() => unproject_mercator(crs, ys)?,
            crs => {
                let unit = crs.as_ref().map_or(1.0, |crs| crs.degrees_a_unit());
                // The unit is given in radians, whose last digit is rounded.
                let unit = if (unit - 1.0).abs() < 1e-12 {
                    1.0
                } else {
                    unit
                };
                (ys.map(|y| y * unit).collect(), unit)
            }
        };
        Some((latitudes, self.cell_size().1 * unit))
    }
}

impl Map {
    /// Whether the file says that it is in longitude and latitude, or in Mercator's projection.
    pub fn is_on_globe(&self) -> bool {
        let geo = self.geo.as_ref().filter(|geo| geo.crs.is_some());
        geo.is_some_and(|geo| geo.parallels(0..0).is_some())
    }

    /// Makes each step as long as it is on WGS 84, in metres. The rules lose their cell size.
    pub fn with_geodesic(mut self) -> Result<Self> {
        let Some(geo) = &self.geo else {
            bail!(ErrorKind::System => "the grid has no map coordinates, so it has no place on the globe");
        };
        let Some((mut latitudes, width)) = geo.parallels(0..self.rows()) else {
            bail!(
                ErrorKind::System =>
                "the grid is neither in longitude and latitude nor in Web Mercator; \
                 its projection's own cell size serves"
            );
        };
        ensure!(
            geo.across[1] == 0.0 && geo.down[0] == 0.0,
            ErrorKind::System => "the grid is rotated, so its rows are not parallels; turn it north up with gdalwarp"
        );
        for latitude in &mut latitudes {
            ensure!(
                latitude.abs() <= 90.0 + 1e-6,
                ErrorKind::System =>
                "the grid reaches past a pole, to latitude {latitude}, so its coordinates are not degrees"
            );
            *latitude = latitude.clamp(-90.0, 90.0);
        }
        let rules = self.grid.rules().with_cell_size(1.0, 1.0)?;
        self.grid = self.grid.with_rules(rules);
        if let Some(large) = &mut self.large {
            large.globe = Some((latitudes, width));
            // The plan checks the rules, and joins the columns if they go once round.
            let rules = self.plan(Grid::MAX_SIDE)?.rules();
            self.grid = self.grid.with_rules(rules);
        } else {
            self.grid = self.grid.with_geodesic(&latitudes, width)?;
        }
        self.is_geodesic = true;
        Ok(self)
    }

    /// The metres in the unit that steps are measured in, if it is a known length.
    pub fn metres_a_unit(&self) -> Option<f64> {
        match &self.geo {
            _ if self.is_geodesic => Some(1.0),
            geo => geo.as_ref()?.crs.as_ref()?.metres_a_unit(),
        }
    }

    /// Whether the map coordinates are, or seem to be, longitudes and latitudes.
    pub fn is_in_degrees(&self) -> bool {
        let (rows, cols) = (self.rows(), self.cols());
        self.geo.as_ref().is_some_and(|geo| {
            geo.degrees_a_unit(rows, cols).is_some() || self.is_geodesic && geo.crs.is_none()
        })
    }

    /// The height and the width of a row's cells on the ground, in metres, if they are known.
    pub fn cell_metres(&self, row: usize) -> Option<(f64, f64)> {
        let geo = self.geo.as_ref()?;
        let is_curved = self.is_in_degrees() || geo.crs.is_some();
        let Some((latitudes, width)) = geo.parallels(row..row + 2).filter(|_| is_curved) else {
            let ((height, width), unit) = (geo.cell_size(), self.metres_a_unit()?);
            return Some((height * unit, width * unit));
        };
        ignatius::places::cell_metres([latitudes[0], latitudes[1]], width)
    }
}
