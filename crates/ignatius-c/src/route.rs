//! The handle that searches put their routes in, and reading it.

use crate::buffers::{Buffer, refill};
use crate::cells::{Cell, Layout};
use crate::status::{Failure, Result, Status, answer, create, guard, need};
use ignatius::{Cost, Stack};
use std::mem::MaybeUninit;

/// Holds the answer of the latest search that it was given to: a route, or that there is none. After a
/// search that failed, it holds none. Keep one and reuse it, since it keeps its memory.
#[derive(Default)]
pub struct Route {
    /// With none, the lists hold leftovers.
    summary: Option<RouteSummary>,
    /// Of the grid that was searched.
    stack: Option<Stack>,
    cells: Vec<ignatius::Cell>,
    waypoints: Vec<ignatius::Cell>,
    times: Vec<f64>,
    points: Vec<[f64; 2]>,
}

/// The figures of a route.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RouteSummary {
    /// INFINITY if there is no route.
    pub cost: f64,
    /// The distance walked, in the unit of the cell size. Links add nothing.
    pub length: f64,
    /// The number of its cells, both ends included.
    pub cell_count: usize,
    /// The position in the list of goals of the one that it reached, or -1 if it reached none.
    pub goal_index: i32,
    /// Whether there is a route.
    pub found: bool,
    /// False if there is no route, or if a partial one stops short.
    pub reached_goal: bool,
}

const NO_ROUTE: RouteSummary = RouteSummary {
    cost: f64::INFINITY,
    length: 0.0,
    cell_count: 0,
    goal_index: -1,
    found: false,
    reached_goal: false,
};

/// A place between the centres of cells, which lie at whole numbers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Point {
    pub row: f64,
    pub col: f64,
    pub plane: f64,
}

impl Route {
    /// Every search starts with this, so that a failure leaves no earlier route behind.
    pub(crate) fn cleared(&mut self) -> &mut Self {
        self.summary = None;
        self
    }

    /// Copies the answer of a search into a [cleared](Self::cleared) handle.
    pub(crate) fn copy(&mut self, found: Option<&ignatius::Route>, layout: Layout) -> Result {
        let Some(route) = found else {
            return Ok(());
        };
        let points = route.points().unwrap_or_default();
        refill(&mut self.cells, route.cells().iter().copied())?;
        refill(&mut self.waypoints, route.waypoints())?;
        refill(&mut self.times, route.times().map(Cost::to_f64))?;
        refill(&mut self.points, points.iter().copied())?;
        self.stack = layout.stack;
        self.summary = Some(RouteSummary {
            cost: route.cost().to_f64(),
            length: route.length(),
            cell_count: route.cells().len(),
            goal_index: route.goal_index().map_or(-1, |index| index as i32),
            found: true,
            reached_goal: route.reached_goal(),
        });
        Ok(())
    }

    /// As [`copy`](Self::copy), and gives the route's memory back to the solver for its next one.
    pub(crate) fn take(
        &mut self,
        found: Option<ignatius::Route>,
        layout: Layout,
        solver: &mut ignatius::Solver,
    ) -> Result {
        self.copy(found.as_ref(), layout)?;
        if let Some(route) = found {
            solver.recycle(route);
        }
        Ok(())
    }

    /// Its cells, for a call on a grid with this stack.
    pub(crate) fn cells_in(&self, stack: Option<Stack>) -> Result<&[ignatius::Cell]> {
        if self.summary.is_some() && self.stack != stack {
            let message = "the route was found on a grid with other planes";
            return Err(Failure::new(Status::Invalid, message));
        }
        Ok(self.current(&self.cells))
    }

    /// One of its lists, or nothing if there is no route.
    fn current<'a, T>(&self, list: &'a [T]) -> &'a [T] {
        if self.summary.is_some() { list } else { &[] }
    }
}

/// Makes a holder for routes, which has none yet.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_route_new(out: Option<&mut MaybeUninit<Option<Box<Route>>>>) -> Status {
    create(out, || Ok(Route::default()))
}

/// Whether there is a route, and its figures.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_route_summary(
    route: Option<&Route>,
    out: Option<&mut MaybeUninit<RouteSummary>>,
) -> Status {
    answer(out, || Ok(need!(route).summary.unwrap_or(NO_ROUTE)))
}

/// The cells in the order of travel, both ends included. With no route there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_route_copy_cells(
    route: Option<&Route>,
    cells: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let (route, buffer) = (need!(route), unsafe {
            Buffer::new("cells", cells, capacity)
        }?);
        buffer.write_cells(count, route.current(&route.cells), route.stack)
    })
}

/// The two ends and the cells at which the route turns, with both ends of each link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_route_copy_waypoints(
    route: Option<&Route>,
    cells: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let (route, buffer) = (need!(route), unsafe {
            Buffer::new("cells", cells, capacity)
        }?);
        buffer.write_cells(count, route.current(&route.waypoints), route.stack)
    })
}

/// The cost so far at each of the route's cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_route_copy_times(
    route: Option<&Route>,
    times: *mut f64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let route = need!(route);
        let list = || route.current(&route.times).iter().copied();
        unsafe { Buffer::new("times", times, capacity) }?.write_list(count, list)
    })
}

/// With moves at any angle, the corners of the route's line. With other moves there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_route_copy_points(
    route: Option<&Route>,
    points: *mut Point,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let route = need!(route);
        let convert = |&point: &[f64; 2]| {
            let flat = [0.0, point[0], point[1]];
            let [plane, row, col] = route.stack.map_or(flat, |stack| stack.place_point(point));
            Point { row, col, plane }
        };
        let list = || route.current(&route.points).iter().map(convert);
        unsafe { Buffer::new("points", points, capacity) }?.write_list(count, list)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_route_free(route: Option<Box<Route>>) {
    drop(route);
}
