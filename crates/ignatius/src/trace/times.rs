//! Checking a route's steps, and summing their costs.

use crate::model::{
    Cell, Compass, Cost, Crossing, Error, MAX_MOVES, Model, Step, StepFault, Total, flat_cost,
};
use crate::weights::{FromWeight, Graph};

/// The cost so far at each cell of a route.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Times {
    Exact(Vec<u64>),
    Float(Vec<f64>),
}

impl Times {
    /// Prices anyone's route, or names the first step that breaks a rule. Where several steps join
    /// two cells, the cheapest counts.
    pub fn of_cells(
        model: &Model,
        graph: Graph<'_>,
        is_exact: bool,
        cells: &[Cell],
    ) -> Result<Self, Error> {
        let graph = graph.with_table(&model.forward);
        if is_exact {
            sum(model, graph, cells, |time: u128| u64::try_from(time).ok()).map(Self::Exact)
        } else {
            sum(model, graph, cells, |time: f64| {
                (time < f64::MAX).then_some(time)
            })
            .map(Self::Float)
        }
    }

    /// [`Self::of_cells`] for a legal route whose forward `steps` are known, which is quicker.
    pub fn of_steps(
        model: &Model,
        graph: Graph<'_>,
        is_exact: bool,
        cells: &[Cell],
        steps: &[Step],
    ) -> Result<Self, Error> {
        let times = match (model.forward.compass, is_exact) {
            (Compass::None, _) => None,
            (_, true) => sum_on_compass(model, graph, cells, steps)?.map(Self::Exact),
            (_, false) => sum_on_compass(model, graph, cells, steps)?.map(Self::Float),
        };
        times.map_or_else(|| Self::of_cells(model, graph, is_exact, cells), Ok)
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

/// `None` if a sum comes near overflow.
fn sum_on_compass<T: Total + FromWeight>(
    model: &Model,
    graph: Graph<'_>,
    cells: &[Cell],
    steps: &[Step],
) -> Result<Option<Vec<T>>, Error> {
    let (table, mut left) = (&model.forward, graph.number::<T>(cells[0]));
    let (charge, factors) = (table.charge, table.compass_factors.map(T::from_f64));
    let mut total = if model.charge_start {
        T::ZERO.plus(left)
    } else {
        T::ZERO
    };
    let mut times = Vec::new();
    times.try_reserve_exact(cells.len())?;
    times.push(total);
    graph.extend_along(&mut times, (&cells[1..], steps), move |step, weight| {
        let from = std::mem::replace(&mut left, weight);
        total = total.plus(flat_cost(charge, from, weight, factors[step as usize % 8]));
        total
    });
    Ok((times[steps.len()] < T::TOO_DEAR).then_some(times))
}

/// A step that breaks a rule is reported before a sum that overflows.
fn sum<T: Total + FromWeight, U>(
    model: &Model,
    graph: Graph<'_>,
    cells: &[Cell],
    fit: impl Fn(T) -> Option<U>,
) -> Result<Vec<U>, Error> {
    let (mut times, mut total) = (Vec::new(), T::ZERO);
    times.try_reserve_exact(cells.len())?;
    for (index, &cell) in cells.iter().enumerate() {
        let cost = match index.checked_sub(1) {
            _ if !graph.table.shape.contains(cell) => Err(StepFault::Outside),
            _ if graph.number::<T>(cell) == T::UNREACHED => Err(StepFault::Wall),
            Some(before) => cheapest_step(graph, cells[before], cell),
            None => Ok(if model.charge_start {
                graph.number(cell)
            } else {
                T::ZERO
            }),
        };
        total = total.plus(cost.map_err(|fault| Error::IllegalStep { index, cell, fault })?);
        times.extend(fit(total));
    }
    match times.len() {
        _ if cells.is_empty() => Err(Error::EmptyRoute),
        len if len < cells.len() => Err(Error::Overflow),
        _ => Ok(times),
    }
}

/// Between open cells.
#[inline]
fn cheapest_step<T: Total + FromWeight>(
    graph: Graph<'_>,
    from: Cell,
    to: Cell,
) -> Result<T, StepFault> {
    let table = graph.table;
    let joining = || {
        table
            .steps_from(from)
            .filter(|&step| table.target(from, step) == Some(to))
    };
    let cost = joining().fold(T::UNREACHED, |least, step| {
        least.min(graph.cost(from, step, to))
    });
    if cost < T::UNREACHED {
        return Ok(cost);
    }
    let index = joining().next().ok_or(StepFault::NotAMove)? as usize;
    debug_assert!(index < MAX_MOVES, "a link between open cells is legal");
    let rule = table.rule(index);
    let is_open = |offset| graph.weight(table.wrapped(from.offset(offset))).is_some();
    Err(match rule.crossing {
        _ if table.is_blocked(from, index, to) => StepFault::Blocked,
        _ if rule.may_pass(is_open) => StepFault::Slope,
        Crossing::Paid => StepFault::OverWall,
        _ => StepFault::Corner,
    })
}
