//! Routes and their price.

use crate::engine::Ground;
use crate::step::{MOVES, Model, Total, step_cost};
use crate::weights::{Store, Stored, with_store};
use crate::{Cell, Cost, Error, Rules, StepFault};

/// A cheapest route: its cells, and the time of arrival at each.
///
/// Among equal routes this is one that keeps close to the straight line between its ends. It is
/// the same on every processor.
///
/// Float totals depend, in their last bits, on the order of the steps. Routes across even ground
/// that differ only in this way count as equal, so a route's cost can be a few roundings a step
/// above the [`Field`](crate::Field)'s. It is always exactly [`Grid::cost_of`](crate::Grid::cost_of)
/// its cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    cells: Vec<Cell>,
    times: Times,
}

#[derive(Clone, Debug, PartialEq)]
enum Times {
    Exact(Vec<u64>),
    Float(Vec<f64>),
}

impl Route {
    pub(crate) fn new(
        ground: &Ground,
        rules: Rules,
        exact: bool,
        cells: Vec<Cell>,
    ) -> Result<Self, Error> {
        let times = if exact {
            let mut times = Vec::new();
            times.try_reserve_exact(cells.len())?;
            price_exactly(ground, rules, &cells, |time| times.push(time))?;
            Times::Exact(times)
        } else {
            let mut times = Vec::new();
            times.try_reserve_exact(cells.len())?;
            price_in_floats(ground, rules, &cells, |time| times.push(time))?;
            Times::Float(times)
        };
        Ok(Self { cells, times })
    }

    /// The cost of the whole route. It leaves out any start value of a [`Source`](crate::Source).
    pub fn cost(&self) -> Cost {
        self.time(self.cells.len() - 1)
    }

    /// The cells in the order of travel, both ends included. There is at least one.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cost so far at each of the [`cells`](Self::cells). The first is zero unless the start is
    /// charged, and the last is the route's cost.
    pub fn times(&self) -> impl ExactSizeIterator<Item = Cost> + DoubleEndedIterator {
        (0..self.cells.len()).map(|index| self.time(index))
    }

    #[inline]
    fn time(&self, index: usize) -> Cost {
        match &self.times {
            Times::Exact(times) => times[index].into(),
            Times::Float(times) => times[index].into(),
        }
    }
}

pub(crate) fn cost_of(
    ground: &Ground,
    rules: Rules,
    exact: bool,
    cells: &[Cell],
) -> Result<Cost, Error> {
    if exact {
        price_exactly(ground, rules, cells, |_| {}).map(Cost::from)
    } else {
        price_in_floats(ground, rules, cells, |_| {}).map(Cost::from)
    }
}

fn price_exactly(
    ground: &Ground,
    rules: Rules,
    cells: &[Cell],
    mut arrive: impl FnMut(u64),
) -> Result<u64, Error> {
    let total = with_store!(ground.weights(), store => price::<u64, _>(ground, store, rules, cells, &mut arrive))?;
    if total < u64::MAX {
        return Ok(total);
    }
    // The sum stops at the top, so only a wider one tells the top itself from an overflow.
    let total = with_store!(ground.weights(), store => price::<u128, _>(ground, store, rules, cells, |_| {}))?;
    u64::try_from(total).map_err(|_| Error::Overflow)
}

fn price_in_floats(
    ground: &Ground,
    rules: Rules,
    cells: &[Cell],
    mut arrive: impl FnMut(f64),
) -> Result<f64, Error> {
    let total = with_store!(ground.weights(), store => price::<f64, _>(ground, store, rules, cells, &mut arrive))?;
    if total < f64::MAX {
        Ok(total)
    } else {
        Err(Error::Overflow)
    }
}

/// Checks and sums the steps, and reports the time at each cell.
fn price<T: Total, W: Stored>(
    ground: &Ground,
    store: &Store<W>,
    rules: Rules,
    cells: &[Cell],
    mut arrive: impl FnMut(T),
) -> Result<T, Error> {
    /// The move with each offset, by `3 * (down + 1) + (right + 1)`; 8 for none.
    const MOVE_AT: [usize; 9] = {
        let (mut table, mut direction) = ([8; 9], 0);
        while direction < 8 {
            table[(3 * MOVES[direction].0 + MOVES[direction].1 + 4) as usize] = direction;
            direction += 1;
        }
        table
    };
    let model = Model::new(&rules);
    let factors = model.factors::<T>();
    let illegal = |index: usize, fault| Error::IllegalStep {
        index,
        cell: cells[index],
        fault,
    };
    let weight = |index: usize| {
        if !ground.contains(cells[index]) {
            return Err(illegal(index, StepFault::Outside));
        }
        let open = store.open(ground.locate(cells[index]).index((0, 0)));
        open.map(T::from_weight)
            .ok_or_else(|| illegal(index, StepFault::Wall))
    };
    if cells.is_empty() {
        return Err(Error::EmptyRoute);
    }
    let mut left = weight(0)?;
    let mut total = if rules.charge_start() {
        T::ZERO.plus(left)
    } else {
        T::ZERO
    };
    arrive(total);
    for index in 1..cells.len() {
        let (from, to, entered) = (cells[index - 1], cells[index], weight(index)?);
        let (down, right) = (
            (to.row + 1).wrapping_sub(from.row),
            (to.col + 1).wrapping_sub(from.col),
        );
        let direction = if down < 3 && right < 3 {
            MOVE_AT[3 * down + right]
        } else {
            8
        };
        if direction >= model.moves {
            return Err(illegal(index, StepFault::NotAMove));
        }
        if !model.passes(direction, |offset| {
            store.open(ground.locate(from).index(offset)).is_some()
        }) {
            return Err(illegal(index, StepFault::Corner));
        }
        total = total.plus(step_cost(model.charge, left, entered, factors[direction]));
        arrive(total);
        left = entered;
    }
    Ok(total)
}
