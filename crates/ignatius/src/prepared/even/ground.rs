//! Even ground with its labels.

use super::allowance::{Allowance, Stop};
use super::bit_grid::BitGrid;
use super::corners::CornerSet;
use super::key::Layout;
use super::labels::{Labels, Merge};
use crate::jumps::Moves;
use crate::jumps::turns::Point;
use crate::model::{Cell, Error, Shape};
use std::ops::ControlFlow;

pub(crate) struct LabelledGround {
    /// Edits change these walls. The labels hold while they are as they first were.
    pub grid: BitGrid,
    /// `None` on open ground that does as well without.
    pub(super) labels: Option<AnyLabels>,
}

/// Labels in the narrowest keys that are exact.
pub(super) enum AnyLabels {
    Narrow(Box<Labels<u64>>),
    Wide(Box<Labels<u128>>),
}

/// One thread's working memory, for any number of maps.
#[derive(Default)]
pub(crate) struct LabelScratch {
    narrow: Merge<u64>,
    wide: Merge<u128>,
}

impl LabelledGround {
    /// `None` if the labels would pass a cap. `monitor` is given the share that is done.
    pub fn new(
        shape: Shape,
        Moves { turns, metric }: &Moves,
        is_open: impl Fn(Cell) -> bool,
        monitor: &mut dyn FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<Self>, Error> {
        let allowance = &mut Allowance::new(shape.len(), monitor);
        let mut build = || {
            let grid = BitGrid::new(shape, (*turns).clone(), &is_open, allowance)?;
            let corners = CornerSet::new(&grid)?;
            let ground = (&grid, metric);
            let count = corners.points.len();
            let narrow = Layout::<u64>::new(metric, count);
            let wide = Layout::<u128>::new(metric, count);
            let labels = match (narrow, wide) {
                (Some(layout), _) => Labels::new(ground, corners, layout, allowance)
                    .map(|labels| AnyLabels::Narrow(Box::new(labels))),
                (_, Some(layout)) => Labels::new(ground, corners, layout, allowance)
                    .map(|labels| AnyLabels::Wide(Box::new(labels))),
                _ => Err(Stop::Declined),
            };
            let labels = match labels {
                Err(Stop::Needless) => None,
                labels => Some(labels?),
            };
            Ok(Self { grid, labels })
        };
        match build() {
            Ok(ground) => Ok(Some(ground)),
            Err(Stop::Declined | Stop::Needless) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    pub fn has_labels(&self) -> bool {
        self.labels.is_some()
    }

    /// The metric's units in a shortest route between two open cells. Its bends replace any `bends`.
    #[inline(always)]
    pub fn route(
        &self,
        (from, to): (Cell, Cell),
        scratch: &mut LabelScratch,
        mut bends: Option<&mut Vec<Point>>,
    ) -> Result<Option<u128>, Error> {
        let ends = (from.into(), to.into());
        bends.iter_mut().for_each(|bends| bends.clear());
        match self.labels.as_ref().expect("the caller has checked") {
            AnyLabels::Narrow(labels) => labels.route(&self.grid, ends, &mut scratch.narrow, bends),
            AnyLabels::Wide(labels) => labels.route(&self.grid, ends, &mut scratch.wide, bends),
        }
    }
}
