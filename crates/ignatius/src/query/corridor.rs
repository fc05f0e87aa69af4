//! Corridors: what it costs to go by way of each cell.

use super::solver::Solver;
use crate::field::Field;
use crate::grid::Grid;
use crate::model::tolerance;
use crate::model::{Cell, Cost, Direction, Error, FieldOptions, memory};
use crate::search::overflows;

/// For each cell, the cost of the cheapest route from some sources to some goals that passes it.
///
/// It is the cost from the sources plus the cost towards the goals, so it holds where a step and
/// its reverse differ. A charged start is paid once, at the source.
///
/// ```
/// use ignatius::{Grid, Solver};
///
/// let grid = Grid::new(2, 3, vec![1u8; 6])?;
/// let corridor = Solver::new().corridor(&grid, [(0, 0)], [(0, 2)])?;
/// assert_eq!(corridor.least().unwrap(), 2);
/// assert_eq!(corridor.cost((1, 1)).unwrap(), 4);
/// assert_eq!(corridor.with_limit(3).cost((1, 1)), None);
/// # Ok::<(), ignatius::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Corridor {
    from: Field,
    towards: Field,
    least: Option<Cost>,
    limit: Cost,
}

impl Solver {
    /// The [`Corridor`] between any of `sources` and any of `goals`, in the time and memory of two
    /// fields. Ends on walls are passed over.
    ///
    /// # Errors
    /// As [`field`](Self::field).
    pub fn corridor(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Cell>>,
        goals: impl IntoIterator<Item: Into<Cell>>,
    ) -> Result<Corridor, Error> {
        self.corridor_within(grid, sources, goals, f64::INFINITY)
    }

    /// A [`corridor`](Self::corridor) [with a limit](Corridor::with_limit) that is known beforehand, as from a
    /// matrix. Neither field goes beyond it. If every route is dearer, there is none.
    ///
    /// # Errors
    /// As [`field_with`](Self::field_with).
    pub fn corridor_within(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Cell>>,
        goals: impl IntoIterator<Item: Into<Cell>>,
        limit: impl Into<Cost>,
    ) -> Result<Corridor, Error> {
        grid.refuse_turns("a corridor cannot have a turn cost or a sharpest turn")?;
        let limit: Cost = limit.into();
        let options = FieldOptions::new().with_budget(Corridor::with_rounding(limit.to_f64()));
        let from = self.field_with(grid, sources.into_iter().map(Into::<Cell>::into), options)?;
        let mut onwards = grid.clone();
        if grid.rules().charge_start() {
            onwards = onwards.with_rules(grid.rules().with_charge_start(false));
        }
        let mut least: Option<Cost> = None;
        let goals = goals.into_iter().map(Into::<Cell>::into).inspect(|&goal| {
            let is_lower = |cost: &Cost| least.is_none_or(|least| *cost < least);
            least = from.cost(goal).filter(is_lower).or(least);
        });
        let options = options.with_direction(Direction::Towards);
        let towards = self.field_with(&onwards, goals, options)?;
        let corridor = Corridor {
            from,
            towards,
            least,
            limit: f64::INFINITY.into(),
        };
        // Totals that cannot overflow are below half the range, so their sums fit too.
        let query = grid.query(&[], FieldOptions::new())?;
        let sums = || (corridor.from.reached()).filter_map(|(cell, _)| corridor.sum(cell));
        if query.totals.may_overflow() && sums().any(overflows) {
            return Err(Error::Overflow);
        }
        Ok(corridor.with_limit(limit))
    }
}

impl Corridor {
    /// The cost of the cheapest route of all, or `None` if there is no route.
    pub fn least(&self) -> Option<Cost> {
        self.least
    }

    /// Leaves out the cells that cost more than `limit`. Float costs may exceed it by one part in
    /// 10^10, so that a limit of [`least`](Self::least) keeps the whole of every cheapest route.
    #[must_use]
    pub fn with_limit(self, limit: impl Into<Cost>) -> Self {
        let limit: Cost = limit.into();
        let limit = match self.least.and_then(Cost::exact) {
            Some(_) => limit,
            None => Self::with_rounding(limit.to_f64()).into(),
        };
        Self { limit, ..self }
    }

    /// The most that a float cost may be under a [limit](Self::with_limit), for corridors in blocks too.
    #[doc(hidden)]
    pub fn with_rounding(limit: f64) -> f64 {
        limit * (1.0 + tolerance::SPLIT_ROUTE)
    }

    /// The cost by way of a cell. `None` for one that is a wall, on no route, over the limit or
    /// outside the grid. O(1).
    pub fn cost(&self, cell: impl Into<Cell>) -> Option<Cost> {
        self.sum(cell.into()).filter(|&sum| sum <= self.limit)
    }

    /// Writes one row's costs to `out`, as [`Field::copy_row`] does.
    ///
    /// # Errors
    /// As [`Field::copy_row`], and [`Error::OutOfMemory`].
    pub fn copy_row(&self, row: usize, out: &mut [f64]) -> Result<(), Error> {
        const EXACT: f64 = (1u64 << 53) as f64;
        self.from.copy_row(row, out)?;
        let mut onwards = memory::collect(out.iter().copied())?;
        self.towards.copy_row(row, &mut onwards)?;
        let limit = self.limit.to_f64();
        for (col, (cost, onward)) in out.iter_mut().zip(onwards).enumerate() {
            *cost = match *cost + onward {
                EXACT..=f64::MAX => self.cost((row, col)).map_or(f64::INFINITY, Cost::to_f64),
                sum if sum <= limit => sum,
                _ => f64::INFINITY,
            };
        }
        Ok(())
    }

    /// Writes whole rows from `top` on, as [`Field::write_rows`] does.
    ///
    /// # Errors
    /// As [`copy_row`](Self::copy_row).
    pub fn copy_rows(&self, top: usize, out: &mut [f64]) -> Result<(), Error> {
        (self.from).write_rows(top, out, |_, row, out| self.copy_row(row, out))
    }

    fn sum(&self, cell: Cell) -> Option<Cost> {
        let (here, onward) = (self.from.cost(cell)?, self.towards.cost(cell)?);
        Some(match here.exact().zip(onward.exact()) {
            Some((here, onward)) => (here + onward).into(),
            None => (here.to_f64() + onward.to_f64()).into(),
        })
    }
}
