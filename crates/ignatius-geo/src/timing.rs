//! Costs that are times, in seconds, minutes or hours.
//!
//! The unit is put into the weights, so the totals of a search are in it. So are the budgets, contours,
//! start values and costs of links and turns that go with them.

use crate::remark::{Remark, Result, ensure, quoted};
use crate::units::Speed;
use crate::values::reweighed;
use ignatius::{Grid, Walk};

/// A unit of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its unit")]
pub enum TimeUnit {
    Seconds = 1,
    Minutes = 60,
    Hours = 3600,
}

impl TimeUnit {
    /// From `seconds`, `minutes` or `hours`.
    pub fn parse(unit: &str) -> Result<Self> {
        match &*unit.trim().to_lowercase() {
            "seconds" | "second" | "s" => Ok(Self::Seconds),
            "minutes" | "minute" | "min" => Ok(Self::Minutes),
            "hours" | "hour" | "h" => Ok(Self::Hours),
            _ => Err(Remark::invalid(format_args!(
                "{} is none of seconds, minutes and hours",
                quoted(unit)
            ))),
        }
    }

    /// In the plural.
    pub fn name(self) -> &'static str {
        match self {
            Self::Seconds => "seconds",
            Self::Minutes => "minutes",
            Self::Hours => "hours",
        }
    }

    fn seconds(self) -> f64 {
        f64::from(self as u32)
    }
}

/// How a raster's numbers become weights whose totals are in a unit of time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    /// That of the totals, if they are known to be times.
    pub unit: Option<TimeUnit>,
    /// Turns speeds into weights, if the numbers are speeds.
    pub speed: Option<Speed>,
    /// What other weights are to be divided by.
    pub divisor: Option<f64>,
}

impl Timing {
    /// For speeds, or for the `walk` on some heights, whose own seconds it changes. A unit that is `asked`
    /// of other costs is refused, as they may be in any.
    pub fn new(
        speed: Option<Speed>,
        walk: Option<&mut Walk>,
        asked: Option<TimeUnit>,
    ) -> Result<Self> {
        let walk = walk.filter(|walk| walk.gives_seconds());
        let is_timed = speed.is_some() || walk.is_some();
        ensure!(
            is_timed || asked.is_none(),
            Untimed,
            "the costs are in the unit of the weights, and not known to be seconds"
        );
        let unit = asked.unwrap_or(TimeUnit::Seconds);
        if let Some(Walk::Naismith {
            level,
            up,
            down,
            steep_down,
            ..
        }) = walk
        {
            for coefficient in [level, up, down, steep_down] {
                *coefficient /= unit.seconds();
            }
        }
        Ok(Self {
            unit: is_timed.then_some(unit),
            speed: speed.map(|speed| speed.with_times_in(unit.seconds())),
            divisor: (speed.is_none() && unit != TimeUnit::Seconds).then(|| unit.seconds()),
        })
    }

    /// Applies any [`divisor`](Self::divisor) to a grid that has no layers yet.
    pub fn divide(&self, grid: Grid) -> Result<Grid> {
        match self.divisor {
            Some(divisor) => reweighed(&grid, |weight| {
                weight.map_or(f64::NAN, |it| it.to_f64() / divisor)
            }),
            None => Ok(grid),
        }
    }
}
