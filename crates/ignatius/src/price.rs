//! Checking a route's steps, and summing their costs.

use crate::engine::Ground;
use crate::step::{MOVES, Model, Total, step_cost};
use crate::weights::with_store;
use crate::{Cell, Cost, Error, Grid, Rules, StepFault};

/// The cost so far at each cell of a route.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Times {
    Exact(Vec<u64>),
    Float(Vec<f64>),
}

impl Times {
    /// Prices a legal route, given as its cells and the moves between them.
    pub fn new(
        ground: &Ground,
        rules: Rules,
        exact: bool,
        cells: &[Cell],
        moves: &[u8],
    ) -> Result<Self, Error> {
        if exact {
            let times = sum::<u64>(ground, rules, cells, moves)?;
            // The sum stops at the top, so only a wider one tells the top itself from an overflow.
            if times[moves.len()] < u64::MAX
                || sum::<u128>(ground, rules, cells, moves)?[moves.len()] == u64::MAX.into()
            {
                return Ok(Self::Exact(times));
            }
        } else {
            let times = sum::<f64>(ground, rules, cells, moves)?;
            if times[moves.len()] < f64::MAX {
                return Ok(Self::Float(times));
            }
        }
        Err(Error::Overflow)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Cost {
        match self {
            Self::Exact(times) => times[index].into(),
            Self::Float(times) => times[index].into(),
        }
    }

    pub fn last(&self) -> Cost {
        self.get(match self {
            Self::Exact(times) => times.len() - 1,
            Self::Float(times) => times.len() - 1,
        })
    }
}

fn sum<T: Total>(
    ground: &Ground,
    rules: Rules,
    cells: &[Cell],
    moves: &[u8],
) -> Result<Vec<T>, Error> {
    // The list holds the weights at first, and each is replaced by the time at its cell.
    let mut times = Vec::new();
    times.try_reserve_exact(cells.len())?;
    with_store!(ground.weights(), store => {
        times.extend(cells.iter().map(|&cell| T::from_weight(store.values[ground.locate(cell).index((0, 0))])));
    });
    let model = Model::new(&rules);
    let (factors, mut left) = (model.factors::<T>(), times[0]);
    let mut total = if rules.charge_start() {
        T::ZERO.plus(left)
    } else {
        T::ZERO
    };
    times[0] = total;
    for (time, &direction) in times[1..].iter_mut().zip(moves) {
        total = total.plus(step_cost(
            model.charge,
            left,
            *time,
            factors[usize::from(direction) % 8],
        ));
        left = std::mem::replace(time, total);
    }
    Ok(times)
}

/// The moves between the cells of anyone's route, or the first step that breaks a rule.
pub(crate) fn legal_moves(grid: &Grid, cells: &[Cell]) -> Result<Vec<u8>, Error> {
    let model = Model::new(&grid.rules());
    let mut moves = Vec::new();
    moves.try_reserve_exact(cells.len().checked_sub(1).ok_or(Error::EmptyRoute)?)?;
    for (index, &cell) in cells.iter().enumerate() {
        let illegal = |fault| Error::IllegalStep { index, cell, fault };
        grid.index(cell).map_err(|_| illegal(StepFault::Outside))?;
        grid.get(cell).ok_or_else(|| illegal(StepFault::Wall))?;
        let Some(&from) = cells[..index].last() else {
            continue;
        };
        let direction = MOVES[..model.moves]
            .iter()
            .position(|&offset| from.offset(offset) == cell);
        let direction = direction.ok_or_else(|| illegal(StepFault::NotAMove))?;
        if !model.passes(direction, |offset| grid.get(from.offset(offset)).is_some()) {
            return Err(illegal(StepFault::Corner));
        }
        moves.push(direction as u8);
    }
    Ok(moves)
}
