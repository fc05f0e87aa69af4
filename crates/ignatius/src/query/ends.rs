//! Where a route starts and stops, when that is not just where it was asked to.

use crate::grid::Grid;
use crate::model::memory::{collect, gather};
use crate::model::{
    CELL_UNITS, Cell, Error, Progress, Rectangle, RouteOptions, Source, count_work,
};
use crate::trace::Candidates;

/// Each list is `None` if the request's own will do.
#[derive(Default, PartialEq)]
pub(super) struct Ends {
    /// The ends, with those on walls [snapped](RouteOptions::with_snap).
    pub sources: Option<Vec<Source>>,
    pub goals: Option<Vec<Cell>>,
    /// The cells at which the route may stop, in the order that breaks ties.
    stops: Option<Vec<Cell>>,
    /// A partial route has no open goal, and the stops are the open cells that are nearest one.
    pub are_stand_ins: bool,
}

impl Ends {
    pub fn new(
        grid: &Grid,
        sources: &[Source],
        goals: &[Cell],
        options: RouteOptions,
        progress: &mut Progress,
    ) -> Result<Self, Error> {
        let mut ends = Self::default();
        if options.snap.is_none() && options.within.is_none() && !options.partial {
            return Ok(ends);
        }
        for cell in sources
            .iter()
            .map(Source::cell)
            .chain(goals.iter().copied())
        {
            count_work(CELL_UNITS)?;
            grid.index(cell)?;
        }
        let is_wall = |cell: Cell| grid.get(cell).is_none();
        let ruler = grid.ruler()?;
        let mut near = Candidates {
            ruler: &ruler,
            shape: grid.shape,
            is_candidate: &mut |cell| !is_wall(cell),
            progress,
        };
        if let Some(reach) = options.snap.map(|reach| reach.to_f64()) {
            Error::unless_distance("distance to snap", reach)?;
            let mut snap = |cell: &mut Cell| {
                if is_wall(*cell)
                    && let Some((open, _)) = near.nearest_within(&[*cell], reach)?
                {
                    *cell = open;
                }
                Ok::<_, Error>(())
            };
            if sources.iter().map(Source::cell).any(is_wall) {
                let mut cells = collect(sources.iter().map(Source::cell))?;
                cells.iter_mut().try_for_each(&mut snap)?;
                ends.sources = Some(collect(cells.iter().map(Source::from))?);
            }
            if goals.iter().copied().any(is_wall) {
                ends.goals
                    .insert(collect(goals.iter().copied())?)
                    .iter_mut()
                    .try_for_each(snap)?;
            }
        }
        let goals = ends.goals.as_deref().unwrap_or(goals);
        if let Some(reach) = options.within.map(|reach| reach.to_f64()) {
            Error::unless_distance("distance to stop within", reach)?;
            ends.stops = Some(gather(
                near.all_within(goals, reach)?
                    .into_iter()
                    .map(|(_, cell)| cell),
            )?);
        }
        // For a click on a wall, the open cells nearest to it will do, if any can be reached.
        if options.partial
            && ends
                .stops
                .as_deref()
                .unwrap_or(goals)
                .iter()
                .copied()
                .all(is_wall)
        {
            ends.stops = Some(near.nearest(goals, None)?);
            ends.are_stand_ins = true;
        }
        Ok(ends)
    }

    /// The cells at which the route may stop, given the request's goals.
    pub fn stops<'a>(&'a self, given: &'a [Cell]) -> &'a [Cell] {
        self.stops
            .as_deref()
            .or(self.goals.as_deref())
            .unwrap_or(given)
    }
}

/// The position of the first of the `goals` that a route reaches by stopping at `end`.
pub(super) fn goal_reached(
    grid: &Grid,
    goals: &[Cell],
    end: Cell,
    options: RouteOptions,
) -> Result<usize, Error> {
    let position = match options.within {
        None => goals.iter().position(|&goal| goal == end),
        Some(reach) => {
            let ruler = grid.ruler()?;
            let limit = ruler.gap_within(reach.to_f64());
            goals
                .iter()
                .position(|&goal| ruler.gap(Rectangle::of(end), goal) <= limit)
        }
    };
    Ok(position.expect("the route stops at a goal, or near one"))
}
