//! Checking a route's steps, and summing their costs.

use crate::model::{
    Cell, Compass, Cost, Crossing, Error, MAX_MOVES, Model, Offset, Step, StepFault, Total,
    Turning, flat_cost, memory,
};
use crate::weights::{FromWeight, Graph};

/// The cost so far at each cell of a route.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Times {
    Exact(Vec<u64>),
    Float(Vec<f64>),
}

/// The memory of times that are no longer wanted.
#[derive(Default)]
pub(crate) struct SpareTimes {
    pub exact: Vec<u64>,
    pub float: Vec<f64>,
}

impl SpareTimes {
    pub fn keep(&mut self, times: Times) {
        match times {
            Times::Exact(list) => self.exact = list,
            Times::Float(list) => self.float = list,
        }
    }
}

impl Times {
    /// Prices anyone's route, or names the first step that breaks a rule. Where several steps join
    /// two cells, the cheapest counts.
    pub fn of_cells(
        model: &Model,
        graph: Graph<'_>,
        is_exact: bool,
        cells: &[Cell],
        heading: Option<Offset>,
        spare: &mut SpareTimes,
    ) -> Result<Self, Error> {
        let graph = graph.with_table(&model.forward);
        if is_exact {
            sum(
                model,
                graph,
                cells,
                heading,
                &mut spare.exact,
                |time: u128| u64::try_from(time).ok(),
            )
            .map(Self::Exact)
        } else {
            sum(
                model,
                graph,
                cells,
                heading,
                &mut spare.float,
                |time: f64| (time < f64::MAX).then_some(time),
            )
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
        heading: Option<Offset>,
        spare: &mut SpareTimes,
    ) -> Result<Self, Error> {
        let times = match (model.forward.compass, is_exact) {
            (Compass::None, _) => None,
            (_, true) => {
                sum_on_compass(model, graph, cells, steps, &mut spare.exact)?.map(Self::Exact)
            }
            (_, false) => {
                sum_on_compass(model, graph, cells, steps, &mut spare.float)?.map(Self::Float)
            }
        };
        times.map_or_else(
            || Self::of_cells(model, graph, is_exact, cells, heading, spare),
            Ok,
        )
    }

    #[inline]
    pub fn get(&self, index: usize) -> Cost {
        match self {
            Self::Exact(times) => times[index].into(),
            Self::Float(times) => times[index].into(),
        }
    }

    /// Goes on with those of another route on the same grid, which starts where this one ends.
    pub fn append(&mut self, next: &Self) -> Result<(), Error> {
        match (self, next) {
            (Self::Exact(times), Self::Exact(next)) => {
                let last = times[times.len() - 1];
                next[1..].iter().try_for_each(|time| {
                    let total = last.checked_add(time - next[0]);
                    memory::push(times, total.ok_or(Error::Overflow)?)
                })
            }
            (Self::Float(times), Self::Float(next)) => {
                let last = times[times.len() - 1];
                next[1..].iter().try_for_each(|time| {
                    let total = Some(last + (time - next[0])).filter(|&total| total < f64::MAX);
                    memory::push(times, total.ok_or(Error::Overflow)?)
                })
            }
            _ => unreachable!("the routes of one grid are all exact, or none"),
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
    spare: &mut Vec<T>,
) -> Result<Option<Vec<T>>, Error> {
    let (table, mut left) = (&model.forward, graph.number::<T>(cells[0]));
    let (charge, factors) = (table.charge, table.compass_factors.map(T::from_f64));
    let mut total = if model.charge_start {
        T::ZERO.plus(left)
    } else {
        T::ZERO
    };
    let mut times = memory::reuse(spare, cells.len())?;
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
    heading: Option<Offset>,
    spare: &mut Vec<U>,
    fit: impl Fn(T) -> Option<U>,
) -> Result<Vec<U>, Error> {
    let (mut times, mut total) = (memory::reuse(spare, cells.len())?, T::ZERO);
    let mut arrivals = Vec::new();
    for (index, &cell) in cells.iter().enumerate() {
        let illegal = |fault| {
            let place = graph.table.stack.map(|stack| stack.place(cell));
            Error::IllegalStep {
                index,
                cell,
                place,
                fault,
            }
        };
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
        total = total.plus(cost.map_err(illegal)?);
        if let Some(turning) = &model.turning {
            arrivals = match index.checked_sub(1) {
                Some(before) => turned(turning, graph, &arrivals, cells[before], cell),
                None => vec![(
                    heading
                        .map(|heading| turning.given_heading(cell, heading))
                        .transpose()?,
                    total,
                )],
            };
            let least = arrivals.iter().map(|arrival| arrival.1).reduce(T::min);
            total = least.ok_or_else(|| illegal(StepFault::Turn))?;
        }
        times.extend(fit(total));
    }
    match times.len() {
        _ if cells.is_empty() => Err(Error::EmptyRoute),
        len if len < cells.len() => Err(Error::Overflow),
        _ => Ok(times),
    }
}

/// A heading in which a route may come to a cell, and its least cost so far in that heading.
type Arrival<T> = (Option<usize>, T);

/// The arrivals at the next cell. Where several steps join two cells, a dearer one may save a turn later.
fn turned<T: Total + FromWeight>(
    turning: &Turning,
    graph: Graph<'_>,
    arrivals: &[Arrival<T>],
    from: Cell,
    to: Cell,
) -> Vec<Arrival<T>> {
    let table = graph.table;
    let joining = table
        .steps_from(from)
        .filter(|&step| table.target(from, step) == Some(to));
    let arrival = |step: Step| {
        let cost = Some(graph.cost::<T>(from, step, to)).filter(|&cost| cost < T::UNREACHED)?;
        let heading =
            (table.moves.get(step as usize)).and_then(|known| turning.heading(from, known.offset));
        let turned = arrivals.iter().filter_map(|&(before, total)| {
            let turn = turning.cost(before, heading);
            turn.is_finite().then(|| total.plus(T::from_f64(turn)))
        });
        Some((heading, turned.reduce(T::min)?.plus(cost)))
    };
    joining.filter_map(arrival).collect()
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
    let is_open = |offset| graph.weight(table.shifted(from, offset)).is_some();
    Err(match rule.crossing {
        _ if table.is_blocked(from, index, to) => StepFault::Blocked,
        _ if rule.may_pass(is_open) => StepFault::Slope,
        Crossing::Paid => StepFault::OverWall,
        _ => StepFault::Corner,
    })
}
