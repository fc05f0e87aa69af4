//! The handle that searches put their routes in, and reading it.

use crate::buffers::Buffer;
use crate::cells::{Cell, cell_out};
use crate::status::{Failure, Result, Status, answer, create, guard, need};
use crate::values::cost_out;
use ignatius::{Cost, Stack};
use std::mem::MaybeUninit;

/// Holds the answer of the latest search that it was given to: a route, or that there is none. After a
/// search that failed, it holds none. Keep one and reuse it, since it keeps its memory.
#[derive(Default)]
pub struct Route {
    found: Option<ignatius::Route>,
    /// Of the grid that was searched.
    stack: Option<Stack>,
}

/// The figures of a route.
#[repr(C)]
pub struct RouteSummary {
    /// INFINITY if there is no route.
    pub cost: f64,
    /// The distance walked, in the unit of the cell size. Links add nothing.
    pub length: f64,
    /// The number of its cells, both ends included.
    pub cell_count: usize,
    /// Whether there is a route.
    pub found: bool,
    /// False if there is no route, or if a partial one stops short.
    pub reached_goal: bool,
}

/// A place between the centres of cells, which lie at whole numbers.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Point {
    pub row: f64,
    pub col: f64,
    pub plane: f64,
}

impl Route {
    /// Takes the answer of a search, which also gives the stack of its grid.
    pub(crate) fn fill(
        &mut self,
        search: impl FnOnce() -> Result<(Option<ignatius::Route>, Option<Stack>)>,
    ) -> Result {
        self.found = None;
        (self.found, self.stack) = search()?;
        Ok(())
    }

    fn get(&self) -> Option<&ignatius::Route> {
        self.found.as_ref()
    }

    /// Its cells, for a call on a grid with this stack.
    pub(crate) fn cells_in(&self, stack: Option<Stack>) -> Result<&[ignatius::Cell]> {
        if self.get().is_some() && self.stack != stack {
            let message = "the route was found on a grid with other planes";
            return Err(Failure::new(Status::Invalid, message));
        }
        Ok(self.cells())
    }

    fn cells(&self) -> &[ignatius::Cell] {
        self.get().map_or(&[], ignatius::Route::cells)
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
    answer(out, || {
        let route = need!(route).get();
        Ok(RouteSummary {
            cost: cost_out(route.map(ignatius::Route::cost)),
            length: route.map_or(0.0, ignatius::Route::length),
            cell_count: route.map_or(0, |route| route.cells().len()),
            found: route.is_some(),
            reached_goal: route.is_some_and(ignatius::Route::reached_goal),
        })
    })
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
        let route = need!(route);
        let list = || {
            route
                .cells()
                .iter()
                .map(|&cell| cell_out(route.stack, cell))
        };
        unsafe { Buffer::new("cells", cells, capacity) }?.write_list(count, list)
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
        let route = need!(route);
        let waypoints = || route.get().into_iter().flat_map(ignatius::Route::waypoints);
        let list = || waypoints().map(|cell| cell_out(route.stack, cell));
        unsafe { Buffer::new("cells", cells, capacity) }?.write_list(count, list)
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
        let route = need!(route).get().into_iter();
        let list = || {
            route
                .clone()
                .flat_map(ignatius::Route::times)
                .map(Cost::to_f64)
        };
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
        let line = route.get().and_then(ignatius::Route::points);
        let convert = |&point: &[f64; 2]| {
            let flat = [0.0, point[0], point[1]];
            let [plane, row, col] = route.stack.map_or(flat, |stack| stack.place_point(point));
            Point { row, col, plane }
        };
        let list = || line.unwrap_or_default().iter().map(convert);
        unsafe { Buffer::new("points", points, capacity) }?.write_list(count, list)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_route_free(route: Option<Box<Route>>) {
    drop(route);
}
