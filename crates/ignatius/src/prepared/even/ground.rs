//! Even ground with its labels, and the two ways to ask it for a route.

use super::allowance::{Allowance, Stop};
use super::bit_grid::BitGrid;
use super::compass::{Compass, Point};
use super::corners::CornerSet;
use super::jump_search::JumpSearch;
use super::key::Layout;
use super::labels::{Labels, Merge};
use super::metric::{Lengths, Metric};
use crate::model::{Cell, Corners, Cost, Error, Shape};
use std::ops::ControlFlow;

/// Jump point search calls its monitor after so many jump points.
const REPORT_EVERY: u32 = 8192;

pub(crate) struct EvenGround {
    grid: BitGrid,
    metric: Metric,
    pub(super) labels: AnyLabels,
}

/// Labels in the narrowest keys that are exact.
pub(super) enum AnyLabels {
    Narrow(Box<Labels<u64>>),
    Wide(Box<Labels<u128>>),
}

/// One thread's working memory, for any number of maps.
#[derive(Default)]
pub(crate) struct EvenScratch {
    narrow: Merge<u64>,
    wide: Merge<u128>,
    search: JumpSearch,
    bends: Vec<Point>,
}

impl EvenGround {
    /// `None` if the lengths are such that routes may turn anywhere, or if the labels would pass a
    /// cap. `monitor` is given the share that is done.
    pub fn new(
        shape: Shape,
        mut lengths: Lengths,
        corners: Corners,
        is_open: impl Fn(Cell) -> bool,
        monitor: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<Self>, Error> {
        // A diagonal with an open cell beside it is of no use if the way round is shorter.
        let way_round = lengths.height + lengths.width;
        lengths
            .diagonal
            .take_if(|diagonal| *diagonal > way_round && corners != Corners::Allow);
        let Some(metric) = Metric::new(lengths, shape.len() as u64) else {
            return Ok(None);
        };
        let compass = Compass::new(lengths.diagonal.map(|_| corners));
        let allowance = &mut Allowance::new(shape.len(), monitor);
        let mut build = || {
            let grid = BitGrid::new(shape, compass.clone(), &is_open, allowance)?;
            let corners = CornerSet::new(&grid)?;
            let ground = (&grid, &metric);
            let count = corners.points.len();
            let narrow = Layout::<u64>::new(&metric, count);
            let wide = Layout::<u128>::new(&metric, count);
            let labels = match (narrow, wide) {
                (Some(layout), _) => {
                    AnyLabels::Narrow(Box::new(Labels::new(ground, corners, layout, allowance)?))
                }
                (_, Some(layout)) => {
                    AnyLabels::Wide(Box::new(Labels::new(ground, corners, layout, allowance)?))
                }
                _ => return Err(Stop::Declined),
            };
            Ok(Self {
                grid,
                metric,
                labels,
            })
        };
        match build() {
            Ok(ground) => Ok(Some(ground)),
            Err(Stop::Declined) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    /// Opens a cell or makes it a wall.
    pub fn set(&mut self, cell: Cell, is_open: bool) {
        self.grid.set(cell.into(), is_open);
    }

    /// The length of a shortest route between two open cells, while the walls are as they first
    /// were. Its steps replace what is in `steps`, as indices of [`HEADINGS`](super::HEADINGS).
    pub fn by_labels(
        &self,
        (from, to): (Cell, Cell),
        scratch: &mut EvenScratch,
        steps: Option<&mut Vec<u8>>,
    ) -> Result<Option<Cost>, Error> {
        let grid = &self.grid;
        let ends = (from.into(), to.into());
        scratch.bends.clear();
        let bends = steps.is_some().then_some(&mut scratch.bends);
        let units = match &self.labels {
            AnyLabels::Narrow(labels) => labels.route(grid, ends, &mut scratch.narrow, bends)?,
            AnyLabels::Wide(labels) => labels.route(grid, ends, &mut scratch.wide, bends)?,
        };
        units
            .map(|units| self.finish(units, ends, &scratch.bends, steps))
            .transpose()
    }

    /// As [`Self::by_labels`], whatever the walls are now.
    pub fn by_jumps(
        &self,
        (from, to): (Cell, Cell),
        scratch: &mut EvenScratch,
        steps: Option<&mut Vec<u8>>,
        monitor: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<Cost>, Error> {
        let grid = &self.grid;
        let ends = (from.into(), to.into());
        let mut expanded = 0;
        scratch.bends.clear();
        if from == to {
            return self.finish(0, ends, &[], steps).map(Some);
        }
        let units = scratch.search.run((grid, &self.metric), ends, || {
            expanded += 1;
            let share = || (f64::from(expanded) / (grid.rows * grid.cols) as f64).min(1.0);
            if expanded % REPORT_EVERY == 0 && monitor(share()).is_break() {
                return Err(Error::Cancelled);
            }
            Ok(())
        })?;
        let Some(units) = units else {
            return Ok(None);
        };
        scratch.search.bends(&mut scratch.bends)?;
        self.finish(units, ends, &scratch.bends, steps).map(Some)
    }

    /// Writes the steps of the dog-legs through `bends`, and returns their length.
    fn finish(
        &self,
        units: u128,
        (from, to): (Point, Point),
        bends: &[Point],
        steps: Option<&mut Vec<u8>>,
    ) -> Result<Cost, Error> {
        if let Some(steps) = steps {
            steps.clear();
            let mut at = from;
            for &next in bends.iter().chain([&to]) {
                let dog_leg = self.grid.compass.dog_leg(at, next);
                repeat(steps, dog_leg.lead as u8, dog_leg.leads as usize)?;
                repeat(steps, dog_leg.trail as u8, dog_leg.trails as usize)?;
                at = next;
            }
        }
        Ok(self.metric.length(units))
    }
}

/// Appends `count` equal steps. A short run is one store, with no branch on its length.
#[inline(always)]
fn repeat(steps: &mut Vec<u8>, step: u8, count: usize) -> Result<(), Error> {
    const SHORT: usize = 32;
    let end = steps.len() + count;
    steps.try_reserve(count + SHORT)?;
    steps.extend_from_slice(&[step; SHORT]);
    steps.resize(end, step);
    Ok(())
}
