//! Contours, corridors and catchments: the cells of a field, as polygons.

use super::outline::{NONE, Outliner, Ring};
use super::{GeoJson, Geometry, Line, near};
use crate::Observer;
use crate::write::cost_rows::{CostRows, FieldRows, NO_SOURCE};
use serde::Serialize;
use std::io::{self, Write};

/// A straight edge is curved in longitude and latitude, so it gets a point at every so many cells.
const STRIDE: u32 = 8;

impl GeoJson<'_> {
    /// Writes a feature for each of `costs`, which covers the cells that cost at most that.
    pub fn write_contours(
        &self,
        mut out: impl Write,
        field: &dyn CostRows,
        costs: &[f64],
        observer: &mut dyn Observer,
    ) -> io::Result<()> {
        #[derive(Serialize)]
        struct Properties {
            cost: f64,
        }
        let outlines = self.outlines(field, costs, observer)?;
        self.begin(&mut out, observer)?;
        for (index, (outline, &cost)) in outlines.into_iter().zip(costs).enumerate() {
            Self::feature(&mut out, index == 0, Properties { cost }, Some(outline?))?;
        }
        Self::end(&mut out)
    }

    /// For each of `costs`, the cells that cost at most that.
    pub(crate) fn outlines(
        &self,
        field: &dyn CostRows,
        costs: &[f64],
        observer: &mut dyn Observer,
    ) -> io::Result<impl Iterator<Item = io::Result<Geometry>> + use<'_>> {
        let mut outliners: Vec<_> = costs.iter().map(|_| Outliner::default()).collect();
        let (rows, mut values, roll) = (self.map.rows(), vec![0.0; self.map.cols()], self.roll());
        for row in 0..rows {
            field.costs(row, 0, &mut values)?;
            values.rotate_left(roll);
            for (outliner, &cost) in outliners.iter_mut().zip(costs) {
                outliner.push_row(
                    values
                        .iter()
                        .map(|&value| if value <= cost { 0 } else { NONE }),
                );
            }
            observer.progress(row, Some(rows));
        }
        Ok(outliners
            .into_iter()
            .map(move |outliner| self.polygons(&outliner.finish(), roll)))
    }

    /// The cells of a corridor, which are those that have a cost.
    pub(crate) fn corridor(
        &self,
        corridor: &dyn CostRows,
        observer: &mut dyn Observer,
    ) -> io::Result<Option<Geometry>> {
        self.outlines(corridor, &[f64::MAX], observer)?
            .next()
            .transpose()
    }

    /// Writes a corridor as one feature, with the cost of its cheapest route and its limit. Where there is no
    /// route, there is no feature.
    pub fn write_corridor(
        &self,
        mut out: impl Write,
        corridor: &dyn CostRows,
        least_and_limit: Option<[f64; 2]>,
        observer: &mut dyn Observer,
    ) -> io::Result<()> {
        #[derive(Serialize)]
        struct Properties {
            least: f64,
            cost: f64,
        }
        self.begin(&mut out, observer)?;
        if let Some([least, cost]) = least_and_limit {
            Self::feature(
                &mut out,
                true,
                Properties { least, cost },
                self.corridor(corridor, observer)?,
            )?;
        }
        Self::end(&mut out)
    }

    /// Writes a feature for each site that is the nearest of any cell. `sites` has the place among
    /// `ids` of each of the field's sources.
    pub fn write_catchments(
        &self,
        mut out: impl Write,
        field: &dyn FieldRows,
        sites: &[usize],
        ids: &[String],
        observer: &mut dyn Observer,
    ) -> io::Result<()> {
        #[derive(Serialize)]
        struct Properties<'a> {
            id: &'a str,
            cells: u64,
        }
        let (mut outliner, mut counts) = (Outliner::default(), vec![0; ids.len()]);
        let (rows, mut sources, roll) = (self.map.rows(), vec![0; self.map.cols()], self.roll());
        for row in 0..rows {
            field.sources(row, 0, &mut sources)?;
            let label = |&source: &u32| match source {
                NO_SOURCE => NONE,
                source => sites[source as usize] as i64,
            };
            let mut labels = Vec::from_iter(sources.iter().map(label));
            labels.rotate_left(roll);
            for run in labels.chunk_by(|a, b| a == b).filter(|run| run[0] != NONE) {
                counts[run[0] as usize] += run.len() as u64;
            }
            outliner.push_row(labels.iter().copied());
            observer.progress(row, Some(rows));
        }
        self.begin(&mut out, observer)?;
        for (index, parts) in outliner.finish().chunk_by(|a, b| a.0 == b.0).enumerate() {
            let site = parts[0].0 as usize;
            let properties = Properties {
                id: &ids[site],
                cells: counts[site],
            };
            Self::feature(
                &mut out,
                index == 0,
                properties,
                Some(self.polygons(parts, roll)?),
            )?;
        }
        Self::end(&mut out)
    }

    /// The column to start from, so that in WGS 84 a whole globe runs from -180 degrees to 180.
    fn roll(&self) -> usize {
        let (cols, width) = (self.map.cols() as f64, self.geo.affine.across[0]);
        let is_globe = self.map.is_in_degrees() && (360.0 / width - cols).abs() < 0.25;
        match is_globe && self.to_wgs84.is_some() {
            true => ((180.0 - self.geo.affine.origin[0]) / width)
                .round()
                .rem_euclid(cols) as usize,
            false => 0,
        }
    }

    fn polygons(&self, parts: &[(i64, Vec<Ring>)], roll: usize) -> io::Result<Geometry> {
        let (rows, cols) = (self.map.rows() as f64, self.map.cols() as f64);
        let (roll, is_in_degrees) = (roll as f64, self.map.is_in_degrees());
        // Longitudes stay in one piece round the grid's middle, even if that takes them past 180.
        let middle = self.point([rows / 2.0, cols / 2.0 + roll])?[0];
        let turns = near(middle, 0.0) - middle;
        let line = |ring: &Ring| -> io::Result<Line> {
            let mut line = Line::new();
            for [row, col] in self.vertices(ring) {
                let [x, y] = self.point([row.into(), f64::from(col) + roll])?;
                line.push(match self.to_wgs84 {
                    None => [x, y],
                    Some(_) if is_in_degrees => [near(x, x + turns), y],
                    Some(_) => [near(x, middle), y],
                });
            }
            let has_jump = || {
                line.windows(2)
                    .any(|pair| (pair[0][0] - pair[1][0]).abs() > 180.0)
            };
            if self.to_wgs84.is_some() && !is_in_degrees && has_jump() {
                return Err(io::Error::other(
                    "an area goes round a pole, so it is no polygon in longitude and latitude",
                ));
            }
            // Outer rings run anticlockwise on the map, whichever way up the grid is.
            if self.geo.affine.signed_area() > 0.0 {
                line.reverse();
            }
            Ok(line)
        };
        let polygons = parts
            .iter()
            .map(|(_, rings)| rings.iter().map(line).collect());
        Ok(Geometry::MultiPolygon(polygons.collect::<io::Result<_>>()?))
    }

    /// A ring's vertices with the first again at the end, and in WGS 84 more between them.
    fn vertices(&self, ring: &Ring) -> Ring {
        let mut vertices = vec![ring[0]];
        for &next in ring[1..].iter().chain(&ring[..1]) {
            let mut at = vertices[vertices.len() - 1];
            let axis = usize::from(at[0] == next[0]);
            while at != next {
                at[axis] = match at[axis] {
                    _ if self.to_wgs84.is_none() => next[axis],
                    index if index < next[axis] => {
                        (index + 1).next_multiple_of(STRIDE).min(next[axis])
                    }
                    index => ((index - 1) / STRIDE * STRIDE).max(next[axis]),
                };
                vertices.push(at);
            }
        }
        vertices
    }
}
