//! The totals of a raster, such as one of people, in each catchment of a field and within each of some costs.

use crate::remark::{Remark, Result, Topic, ensure};

/// Where an amount is counted: a catchment and a band of costs, or one of the two constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone(usize);

impl Zone {
    /// On a wall, or on a cell that the field did not reach.
    pub const UNREACHED: Self = Self(0);
    /// Off the field's grid.
    pub const OUTSIDE: Self = Self(1);
    const FIRST_BAND: usize = 2;
}

/// The totals so far. Each amount is in exactly one [`Zone`].
#[derive(Clone, Debug)]
pub struct Summary {
    /// The highest cost of each band, from the lowest. The last is infinite.
    limits: Vec<f64>,
    sums: Vec<f64>,
}

impl Summary {
    /// For so many catchments, which are cut into bands at some `contours`.
    pub fn new(catchments: usize, contours: &[f64]) -> Result<Self> {
        ensure!(
            !contours.iter().any(|cost| cost.is_nan()),
            Invalid,
            "the costs to sum within must be numbers"
        );
        let mut limits = [contours, &[f64::INFINITY]].concat();
        limits.sort_by(f64::total_cmp);
        limits.dedup();
        let sums = vec![0.0; Zone::FIRST_BAND + catchments * limits.len()];
        Ok(Self { limits, sums })
    }

    /// That of a cell which was reached at this `cost`.
    #[inline]
    pub fn zone(&self, catchment: usize, cost: f64) -> Zone {
        let band = self.limits.partition_point(|&limit| limit < cost);
        Zone(Zone::FIRST_BAND + catchment * self.limits.len() + band)
    }

    /// Counts an amount.
    #[inline]
    pub fn add(&mut self, zone: Zone, amount: f64) {
        self.sums[zone.0] += amount;
    }

    /// The total of one zone.
    pub fn of(&self, zone: Zone) -> f64 {
        self.sums[zone.0]
    }

    /// For each catchment, its total within each limit. The last row has no catchment and holds all the rest,
    /// so the rows that are within infinity add up to the whole raster.
    pub fn rows(&self) -> impl Iterator<Item = (Option<usize>, f64, f64)> {
        let catchments = self.sums[Zone::FIRST_BAND..].chunks(self.limits.len());
        let rows = catchments.enumerate().flat_map(|(catchment, bands)| {
            (self.limits.iter().zip(bands)).scan(0.0, move |total, (&limit, band)| {
                *total += band;
                Some((Some(catchment), limit, *total))
            })
        });
        let rest = self.of(Zone::UNREACHED) + self.of(Zone::OUTSIDE);
        rows.chain([(None, f64::INFINITY, rest)])
    }

    /// What is in no catchment, if anything is.
    pub fn note(&self) -> Option<Remark> {
        let rounded = |sum: f64| format!("{sum:.6e}").parse().unwrap_or(sum);
        let [unreached, outside] =
            [Zone::UNREACHED, Zone::OUTSIDE].map(|zone| rounded(self.of(zone)));
        let message = format_args!(
            "of the total of {}, {unreached} is on cells that were not reached and {outside} is outside \
             the grid; the row with no id holds both",
            rounded(self.sums.iter().sum())
        );
        (unreached != 0.0 || outside != 0.0).then(|| Remark::new(Topic::Uncounted, message))
    }
}
