//! The cells of points, lines and polygons on a raster.

use crate::affine::{Point, Position};
use crate::frame::Frame;
use crate::rasterize::Rasterizer;
use crate::remark::{Result, ensure};
use ignatius::Cell;
use std::ops::Range;

/// The points of lines and polygons are rounded to so many places along a cell's side. One that was drawn on a
/// cell's edge is then on it again after a change of system, whichever library made that.
const PLACES_IN_A_CELL: f64 = (1 << 20) as f64;

/// One piece of a shape, in the raster's system.
#[derive(Clone, Debug)]
pub enum Part {
    /// It has the cell that it is in.
    Point(Point),
    /// It has every cell that it passes through.
    Line(Vec<Point>),
    /// The outline and then any holes. It has the cells whose centres are inside, as in GDAL.
    Polygon(Vec<Vec<Point>>),
}

impl Part {
    /// The point alone, the line, or the polygon's rings.
    pub fn lines(&self) -> Vec<&[Point]> {
        match self {
            Self::Point(point) => vec![std::slice::from_ref(point)],
            Self::Line(line) => vec![line],
            Self::Polygon(rings) => rings.iter().map(Vec::as_slice).collect(),
        }
    }

    /// A polygon's outer ring, as a line.
    pub(crate) fn outline(&self) -> Option<Self> {
        match self {
            Self::Polygon(rings) => rings.first().cloned().map(Self::Line),
            _ => None,
        }
    }

    /// Changes each of its points, up to the first error.
    pub fn convert<E>(
        &mut self,
        mut convert: impl FnMut(Point) -> std::result::Result<Point, E>,
    ) -> std::result::Result<(), E> {
        let mut change = |point: &mut Point| convert(*point).map(|new| *point = new);
        match self {
            Self::Point(point) => change(point),
            Self::Line(line) => line.iter_mut().try_for_each(change),
            Self::Polygon(rings) => rings.iter_mut().flatten().try_for_each(change),
        }
    }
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
    /// The footprint of a site. A polygon that has no cell's centre takes the cells of its outline.
    pub fn footprint(&self, parts: &[Part]) -> Result<Footprint> {
        let (mut cells, mut points) = (Distinct::default(), Vec::new());
        let locate = self.locator();
        for part in parts {
            let before = cells.added;
            self.runs(part, &mut |row, cols| cells.add(row, cols))?;
            if let &Part::Point(point) = part {
                points.push(locate(point));
            }
            if let Some(outline) = (cells.added == before).then(|| part.outline()).flatten() {
                self.runs(&outline, &mut |row, cols| cells.add(row, cols))?;
            }
        }
        cells.drop_repeats();
        let cells = cells.cells;
        Ok(Footprint { cells, points })
    }

    /// Hands `take` the columns that a part has in each row, perhaps with repeats. A part with a point that is
    /// not finite is off the map.
    pub(crate) fn runs(
        &self,
        part: &Part,
        take: &mut dyn FnMut(usize, Range<usize>),
    ) -> Result<()> {
        let (rows, cols) = (self.rows, self.cols);
        let mut rasterizer = Rasterizer { rows, cols, take };
        match part {
            &Part::Point(point) => {
                if let Some(Cell { row, col }) = self.cell_at(self.locator()(point)) {
                    take(row, col..col + 1);
                }
            }
            Part::Line(line) => {
                for copy in self.copies(std::slice::from_ref(line))? {
                    rasterizer.line(&copy[0]);
                }
            }
            Part::Polygon(rings) => {
                for copy in self.copies(rings)? {
                    rasterizer.polygon(&copy);
                }
            }
        }
        Ok(())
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
            let settled = |at: f64| (at * PLACES_IN_A_CELL).round() / PLACES_IN_A_CELL;
            let position = |&[x, y]: &Point| self.affine.position([x + shift, y]).map(settled);
            rings
                .iter()
                .map(|ring| ring.iter().map(position).collect())
                .collect()
        };
        Ok(shifts.into_iter().map(copy).collect())
    }
}

/// Collects cells, in memory that stays near that of the distinct ones.
#[derive(Default)]
struct Distinct {
    cells: Vec<Cell>,
    /// How many runs have been added.
    added: usize,
    /// How many cells there were when repeats were last dropped.
    distinct: usize,
}

impl Distinct {
    fn add(&mut self, row: usize, cols: Range<usize>) {
        self.cells.extend(cols.map(|col| Cell::new(row, col)));
        self.added += 1;
        if self.cells.len() > 2 * self.distinct {
            self.drop_repeats();
        }
    }

    /// Leaves them row by row.
    fn drop_repeats(&mut self) {
        // The cells come in sorted runs, which the stable sort merges.
        self.cells.sort();
        self.cells.dedup();
        self.distinct = self.cells.len();
    }
}
