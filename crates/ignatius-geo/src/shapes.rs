//! The cells of points, lines and polygons on a raster.

use crate::affine::{Point, Position};
use crate::burn::Burner;
use crate::frame::Frame;
use crate::remark::{Result, ensure};
use ignatius::Cell;

/// One piece of a shape, in the raster's system.
#[derive(Clone, Debug)]
pub enum Part {
    /// It has the cell that it is in.
    Point(Point),
    /// It has every cell that it passes through.
    Line(Vec<Point>),
    /// The outline and then any holes. It has the cells whose centres are inside, as in GDAL; or if
    /// there are none, those of its outline.
    Polygon(Vec<Vec<Point>>),
}

/// Where a shape is.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// Those of its cells that are on the raster, row by row, each once.
    pub cells: Vec<Cell>,
    /// Exactly where those of its parts are that are points, also if they are off the raster.
    pub points: Vec<Position>,
}

impl Frame {
    /// The footprint of a shape. A part with a point that is not finite is off the map.
    pub fn footprint(&self, parts: &[Part]) -> Result<Footprint> {
        let (mut burner, mut points) = (Burner::new(self.rows, self.cols), Vec::new());
        let locate = self.locator();
        for part in parts {
            match part {
                &Part::Point(point) => {
                    points.push(locate(point));
                    burner.cells.extend(self.cell_at(locate(point)));
                }
                Part::Line(line) => {
                    for copy in self.copies(std::slice::from_ref(line))? {
                        burner.line(&copy[0]);
                    }
                }
                Part::Polygon(rings) => {
                    for copy in self.copies(rings)? {
                        burner.polygon(&copy);
                    }
                }
            }
            burner.drop_repeats_if_many();
        }
        let cells = burner.finish();
        Ok(Footprint { cells, points })
    }

    /// The positions of the points of some rings. If they cross the seam of a raster in degrees,
    /// they are given once for each side.
    fn copies(&self, rings: &[Vec<Point>]) -> Result<Vec<Vec<Vec<Position>>>> {
        let (points, turns) = (rings.iter().flatten(), self.turns());
        if !points.clone().flatten().all(|number| number.is_finite()) {
            return Ok(Vec::new());
        }
        let mut shifts = Vec::from_iter(points.map(|&[x, _]| turns(x)));
        shifts.sort_unstable_by(f64::total_cmp);
        shifts.dedup();
        ensure!(
            shifts.len() <= 3,
            Invalid,
            "its longitudes go round the globe more than once"
        );
        let copy = |shift: f64| {
            let position = |&[x, y]: &Point| self.affine.position([x + shift, y]);
            rings
                .iter()
                .map(|ring| ring.iter().map(position).collect())
                .collect()
        };
        Ok(shifts.into_iter().map(copy).collect())
    }
}
