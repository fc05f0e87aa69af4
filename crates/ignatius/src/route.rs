//! Routes.

use crate::model::{
    COMPASS, Cell, Compass, Cost, Error, Lattice, Model, MoveTable, Step, memory, opposite,
};
use crate::search::Query;
use crate::trace::{ReversedPath, SpareTimes, Times};
use crate::weights::Graph;

/// A cheapest route: its cells, and the time of arrival at each.
///
/// Among equal routes this is one that keeps close to the straight line between its ends. It is
/// the same on every processor.
///
/// Float totals depend, in their last bits, on the order of the steps. Routes across even ground
/// that differ only in this way count as equal, so a route's cost can differ by a few roundings a
/// step from the [`Field`](crate::Field)'s. Unless it is a [line](Self::points), it is exactly
/// [`Grid::cost_of`](crate::Grid::cost_of) its cells.
#[derive(Clone, Debug)]
pub struct Route {
    pub(crate) cells: Vec<Cell>,
    pub(crate) times: Times,
    pub(crate) length: f64,
    pub(crate) lattice: Lattice,
    pub(crate) reached_goal: bool,
    pub(crate) points: Option<Vec<[f64; 2]>>,
    pub(crate) goal: usize,
}

/// The [goal's index](Route::goal_index) does not count, since it tells of the question alone.
impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        let facts = |route: &Self| (route.length, route.lattice, route.reached_goal);
        facts(self) == facts(other)
            && (&self.cells, &self.times, &self.points)
                == (&other.cells, &other.times, &other.points)
    }
}

/// The memory of a route that is no longer wanted, and of the steps that it was made from.
#[derive(Default)]
pub(crate) struct RouteLists {
    pub cells: Vec<Cell>,
    pub times: SpareTimes,
    pub steps: Vec<Step>,
}

impl Route {
    /// The route of a path that was traced for a query.
    pub(crate) fn new(
        graph: Graph<'_>,
        query: &Query,
        is_exact: bool,
        path: ReversedPath,
        spare: &mut RouteLists,
    ) -> Result<Self, Error> {
        let ReversedPath {
            end,
            mut steps,
            source,
        } = path;
        let back = query.back();
        let forward = &query.model.forward;
        if !query.is_towards {
            steps.reverse();
            match forward.compass {
                Compass::None => steps
                    .iter_mut()
                    .for_each(|step| *step = back.reverse(*step)),
                _ => steps
                    .iter_mut()
                    .for_each(|step| *step = opposite(*step as usize) as Step),
            }
        }
        let mut cells = memory::reuse(&mut spare.cells, steps.len() + 1)?;
        let mut cell = if query.is_towards { end } else { source };
        cells.push(cell);
        let is_compass = forward.compass != Compass::None;
        cells.extend(steps.iter().map(move |&step| {
            cell = if is_compass {
                cell.offset(COMPASS[step as usize % 8])
            } else {
                forward.after(cell, step)
            };
            cell
        }));
        let times = Times::of_steps(
            &query.model,
            graph,
            is_exact,
            &cells,
            &steps,
            query.heading,
            &mut spare.times,
        )?;
        let length = length_of(forward, is_compass, &cells, &steps);
        spare.steps = steps;
        Ok(Self {
            length,
            lattice: query.model.lattice,
            reached_goal: true,
            goal: 0,
            points: None,
            cells,
            times,
        })
    }

    pub(crate) fn with_reached_goal(self, reached_goal: bool) -> Self {
        Self {
            reached_goal,
            ..self
        }
    }

    /// A route of [compass](MoveTable::compass) moves whose times are already summed.
    pub(crate) fn of_parts(
        model: &Model,
        cells: Vec<Cell>,
        times: Times,
        counts: StepCounts,
    ) -> Self {
        Self {
            length: compass_length(&model.forward, cells.len() - 1, counts),
            lattice: model.lattice,
            cells,
            times,
            reached_goal: true,
            goal: 0,
            points: None,
        }
    }

    /// One route of several `legs`, each of which starts where the one before ends; or `None` of none. A
    /// charged start is paid once. It serves searches in [blocks](crate::blocks), which have no turns to price.
    #[doc(hidden)]
    pub fn joined(legs: Vec<Self>) -> Result<Option<Self>, Error> {
        let mut legs = legs.into_iter();
        let Some(mut whole) = legs.next() else {
            return Ok(None);
        };
        for leg in legs {
            whole.times.append(&leg.times)?;
            whole.cells.try_reserve(leg.cells.len())?;
            whole.cells.extend(&leg.cells[1..]);
            whole.length += leg.length;
            whole.goal = leg.goal;
            if let Some((points, more)) = whole.points.as_mut().zip(leg.points) {
                points.extend(&more[1..]);
            }
        }
        Ok(Some(whole))
    }

    /// The cost of the whole route. It leaves out any start value of a [`Source`](crate::Source).
    pub fn cost(&self) -> Cost {
        self.times.last()
    }

    /// The cells in the order of travel, both ends included. There is at least one.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// With moves at [any angle](crate::Moves::Any), the corners of the route's line, as rows and columns. A
    /// cell's centre is at whole numbers. The [`cells`](Self::cells) are then those that the line crosses,
    /// and the cost is each one's weight times the length of line in it.
    ///
    /// ```
    /// use ignatius::{Grid, Moves, Rules};
    ///
    /// let grid = Grid::new(4, 5, vec![2u8; 20])?.with_rules(Rules::new().with_moves(Moves::Any));
    /// let route = grid.route((0, 0), (3, 4))?.unwrap();
    /// assert_eq!(route.points().unwrap(), [[0.0, 0.0], [3.0, 4.0]]);
    /// assert!((route.cost().to_f64() - 10.0).abs() < 1e-12);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    pub fn points(&self) -> Option<&[[f64; 2]]> {
        self.points.as_deref()
    }

    /// The cost so far at each of the [`cells`](Self::cells). The first is zero unless the start is
    /// charged, and the last is the route's cost.
    pub fn times(&self) -> impl ExactSizeIterator<Item = Cost> + DoubleEndedIterator {
        (0..self.cells.len()).map(|index| self.times.get(index))
    }

    /// The two ends, and the cells between them at which the route turns. The ends of a link, and of
    /// a step over an edge that joins another, are among them. But links that go straight on from
    /// each other, as in a stairwell, count as one. O(length).
    pub fn waypoints(&self) -> impl Iterator<Item = Cell> {
        self.lattice.turns(&self.cells).map(|at| self.cells[at])
    }

    /// The distance walked: the sum of the lengths of the moves, in the unit of the cell size, or in
    /// that of its [step lengths](crate::StepLengths). It is measured on the map, so slopes add nothing, and nor do links.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// False only for a [partial](crate::RouteOptions::with_partial) route that stops short.
    pub fn reached_goal(&self) -> bool {
        self.reached_goal
    }

    /// The position in the list of goals of the first that the route reached, or `None` if it stops short.
    /// It is 0 for a route that was not asked for by a list, as one from a field.
    pub fn goal_index(&self) -> Option<usize> {
        self.reached_goal.then_some(self.goal)
    }
}

/// The length of the `steps` that leave each of the `cells`.
pub(crate) fn length_of(
    table: &MoveTable,
    is_compass: bool,
    cells: &[Cell],
    steps: &[Step],
) -> f64 {
    if !is_compass {
        let lengths = steps
            .iter()
            .zip(cells)
            .filter_map(|(&step, cell)| Some(table.moves.get(step as usize)?.length_from(*cell)));
        return lengths.fold(0.0, |sum, length| sum + length);
    }
    // The compiler turns these counts into vector code, which it may not do for a sum of floats.
    let mut counts = StepCounts {
        vertical: 0,
        diagonal: 0,
    };
    for &step in steps {
        counts.vertical += u32::from(step & (DIAGONAL_BIT | VERTICAL_BIT) == VERTICAL_BIT);
        counts.diagonal += step / DIAGONAL_BIT;
    }
    compass_length(table, steps.len(), counts)
}

/// Of the first eight indices of [`COMPASS`], the diagonals are those with this bit set.
const DIAGONAL_BIT: Step = 0b100;
/// Of the straight moves, down and up are those with this bit set.
const VERTICAL_BIT: Step = 0b001;

/// How many of a route's compass steps are of each kind. The rest are horizontal.
#[derive(Clone, Copy)]
pub(crate) struct StepCounts {
    pub vertical: u32,
    pub diagonal: u32,
}

fn compass_length(table: &MoveTable, steps: usize, counts: StepCounts) -> f64 {
    let StepCounts { vertical, diagonal } = counts;
    let horizontal = steps as u32 - vertical - diagonal;
    let length = |count: u32, index: usize| f64::from(count) * table.moves[index].length;
    // A compass starts with a horizontal and a vertical move. If it has diagonals, it ends with one.
    length(horizontal, 0) + length(vertical, 1) + length(diagonal, table.compass.moves() - 1)
}
