//! Routes.

use crate::engine::{Ground, Trace};
use crate::price::Times;
use crate::step::MOVES;
use crate::{Cell, Cost, Error, Rules};

/// A cheapest route: its cells, and the time of arrival at each.
///
/// Among equal routes this is one that keeps close to the straight line between its ends. It is
/// the same on every processor.
///
/// Float totals depend, in their last bits, on the order of the steps. Routes across even ground
/// that differ only in this way count as equal, so a route's cost can differ by a few roundings a
/// step from the [`Field`](crate::Field)'s. It is always exactly [`Grid::cost_of`](crate::Grid::cost_of)
/// its cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    cells: Vec<Cell>,
    times: Times,
}

impl Route {
    /// The route of a trace: from its source to its end, or the other way if `towards`.
    pub(crate) fn new(
        ground: &Ground,
        rules: Rules,
        exact: bool,
        trace: Trace,
        towards: bool,
    ) -> Result<Self, Error> {
        let Trace {
            end,
            mut moves,
            source,
        } = trace;
        if !towards {
            moves.reverse();
            moves.iter_mut().for_each(|direction| *direction ^= 2);
        }
        let mut cells = Vec::new();
        cells.try_reserve_exact(moves.len() + 1)?;
        let mut cell = if towards { end } else { source };
        cells.push(cell);
        cells.extend(moves.iter().map(move |&direction| {
            cell = cell.offset(MOVES[usize::from(direction) % 8]);
            cell
        }));
        let times = Times::new(ground, rules, exact, &cells, &moves)?;
        Ok(Self { cells, times })
    }

    /// The cost of the whole route. It leaves out any start value of a [`Source`](crate::Source).
    pub fn cost(&self) -> Cost {
        self.times.last()
    }

    /// The cells in the order of travel, both ends included. There is at least one.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cost so far at each of the [`cells`](Self::cells). The first is zero unless the start is
    /// charged, and the last is the route's cost.
    pub fn times(&self) -> impl ExactSizeIterator<Item = Cost> + DoubleEndedIterator {
        (0..self.cells.len()).map(|index| self.times.get(index))
    }
}
