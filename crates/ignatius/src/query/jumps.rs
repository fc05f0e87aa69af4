//! A route by jump point search, where that is the quickest way to one.

use crate::grid::Grid;
use crate::jumps::{
    EvenGround, JumpSearch, Limits, Moves, Outcome, Scanner, Walls, straight_lines,
};
use crate::model::{Cell, Cost, Error};
use crate::route::{Route, RouteLists};
use crate::search::{Progress, Search, monitor_in};
use crate::weights::WallTable;

/// The sweeps settle about so many cells in the time that a jump point takes. Where jump points are
/// closer than that, as on noise, the search hands over to them.
const CELLS_A_NODE: u64 = 10;

/// A solver's memory for routes on even ground.
#[derive(Default)]
pub(crate) struct Jumps {
    pub search: JumpSearch,
    /// Those of the last route, as headings.
    pub steps: Vec<u8>,
}

pub(super) enum Attempt {
    Found(Route),
    /// There is none within the budget.
    NoRoute,
    /// The tile search must answer.
    Declined,
    /// The slice is used up.
    Paused,
}

impl Jumps {
    /// Between two open cells. It calls the monitor of the `tiles`.
    pub fn search(
        &mut self,
        grid: &Grid,
        ground: (impl Walls, &Moves),
        ends: (Cell, Cell),
        limits: Limits,
        tiles: &mut Search,
    ) -> Result<Outcome, Error> {
        let progress = &mut Progress::new(monitor_in(&mut tiles.monitor), grid.shape.len());
        self.search.run(ground, ends, limits, progress)
    }

    /// The ground, if it suits this search better than the sweeps.
    fn ground(grid: &Grid) -> Result<Option<EvenGround>, Error> {
        // On free ground every route is a cheapest one, and the shortest may take long to find. With four
        // moves each step down scans a whole row, and the sweeps do that faster.
        Ok(EvenGround::of(grid)?
            .filter(|ground| ground.weight > 0.0 && ground.moves.turns.diagonals.is_some()))
    }

    /// One slice of the search for a route that keeps to straight lines. It may be a little over the `budget`.
    pub(super) fn attempt(
        &mut self,
        grid: &Grid,
        ends: (Cell, Cell),
        budget: Option<Cost>,
        tiles: &mut Search,
        spare: &mut RouteLists,
        work: &mut i64,
    ) -> Result<Attempt, Error> {
        let Some(ground) = Self::ground(grid)? else {
            return Ok(Attempt::Declined);
        };
        let limits = Limits {
            length: budget.map_or(f64::INFINITY, |budget| budget.to_f64() / ground.weight),
            cells_a_node: CELLS_A_NODE,
        };
        let table = WallTable::new(&grid.weights, grid.shape)?;
        let (walls, turns) = (table.bits(), ground.moves.turns);
        let scanner = (Scanner::new(walls, turns), &ground.moves);
        let progress = &mut Progress::new(monitor_in(&mut tiles.monitor), grid.shape.len());
        match self
            .search
            .run_slice(scanner, ends, limits, progress, work)?
        {
            Outcome::Found(_) => {}
            Outcome::NoRoute => return Ok(Attempt::NoRoute),
            Outcome::GaveUp => return Ok(Attempt::Declined),
            Outcome::Paused => return Ok(Attempt::Paused),
        }
        straight_lines(walls, turns, ends, &self.search.bends, &mut self.steps)?;
        ground
            .route(grid.model()?, ends.0, &self.steps, spare)
            .map(Attempt::Found)
    }
}
