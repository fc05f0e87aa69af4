//! Reads a large map a window at a time, for a search in blocks.

use crate::error::{Result, bail};
use crate::map::large::{Large, Needs};
use crate::{ErrorKind, Format, Map, Observer};
use ignatius::blocks::Plan;
use ignatius::{Grid, StepLengths};

/// These are for a map from [`GridFile::read_large`](crate::GridFile::read_large), and refuse any other.
#[doc(hidden)]
impl Map {
    pub(crate) fn of_large(large: Large, format: Format) -> Result<Self> {
        let mut map = Self::new(large.stand_in()?.with_rules(format.rules()), format);
        map.large = Some(large);
        Ok(map)
    }

    fn large(&self) -> Result<&Large> {
        match &self.large {
            Some(large) => Ok(large),
            None => bail!(ErrorKind::Unsupported => "the map was read whole, so it has no windows"),
        }
    }

    /// The map cut into square blocks of a `side`, with all its rules.
    pub fn plan(&self, side: usize) -> Result<Plan> {
        let links = self.large()?.links.iter().copied();
        Ok(self
            .plan_with(side, self.ground.lengths.clone())?
            .with_links(links)?)
    }

    pub(crate) fn plan_with(
        &self,
        side: usize,
        lengths: Option<StepLengths>,
    ) -> std::result::Result<Plan, ignatius::Error> {
        let cut = |len: usize| Vec::from_iter((0..len).step_by(side).map(|at| side.min(len - at)));
        let plan = Plan::new(&self.grid, &cut(self.rows()), &cut(self.cols()))?;
        match lengths {
            Some(lengths) => plan.with_step_lengths(lengths),
            None => Ok(plan),
        }
    }

    /// Reads the weights and any heights of a block of the [`plan`](Self::plan), with its rim. An
    /// error names its file.
    pub fn window(&self, plan: &Plan, block: usize) -> Result<Grid> {
        self.large()?.grid(&plan.window(block))
    }

    /// The memory that reading it takes.
    pub fn needs(&self) -> Result<Needs> {
        let mut needs = self.large()?.needs();
        needs.lists += self.ground.lengths.as_ref().map_or(0, StepLengths::bytes);
        Ok(needs)
    }

    /// Makes the notes that reading a whole map would, of the windows that have been read.
    pub fn note_windows(&self, observer: &mut dyn Observer) {
        if let Some(large) = &self.large {
            large.note_windows(observer);
        }
    }
}
