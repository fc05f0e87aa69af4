//! Prepared maps.

use crate::buffers::{Buffer, items};
use crate::cells::{Cell, Edit, Layout, Link};
use crate::grid::Grid;
use crate::options::{RouteOptions, route_options};
use crate::route::Route;
use crate::solver::Solver;
use crate::status::{Status, answer, create, guard, need};
use crate::values::cost_out;
use std::mem::MaybeUninit;

/// A copy of a grid, with tables that make its routes many times faster and leave them exact.
pub struct PreparedMap(ignatius::PreparedMap);

impl PreparedMap {
    fn open(&self) -> (&ignatius::PreparedMap, Layout) {
        (&self.0, Layout::of_grid(self.0.grid()))
    }

    fn open_mut(&mut self) -> (&mut ignatius::PreparedMap, Layout) {
        let layout = Layout::of_grid(self.0.grid());
        (&mut self.0, layout)
    }
}

/// Makes a prepared map, in about the time of some tens to thousands of routes.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_prepare(
    grid: Option<&Grid>,
    solver: Option<&mut Solver>,
    out: Option<&mut MaybeUninit<Option<Box<PreparedMap>>>>,
) -> Status {
    create(out, || {
        need!(grid).read(|grid, _| Ok(PreparedMap(need!(solver).inner.prepare(grid)?)))
    })
}

/// As `ignatius_grid_route`, but it allocates, which the next three do not once the solver is warm.
/// `options` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_route(
    map: Option<&PreparedMap>,
    solver: Option<&mut Solver>,
    from: Cell,
    to: Cell,
    options: Option<&RouteOptions>,
    route: Option<&mut Route>,
) -> Status {
    guard(|| {
        let route = need!(route).cleared();
        let ((map, layout), solver) = (need!(map).open(), &mut need!(solver).inner);
        let (from, to) = (layout.cell(from)?, layout.cell(to)?);
        let found = map.route_with(solver, from, to, route_options(options))?;
        route.take(found, layout, solver)
    })
}

/// The cells of the cheapest route. With no route there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_prepared_map_cells(
    map: Option<&PreparedMap>,
    solver: Option<&mut Solver>,
    from: Cell,
    to: Cell,
    cells: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let ((map, layout), solver) = (need!(map).open(), need!(solver));
        let (from, to) = (layout.cell(from)?, layout.cell(to)?);
        map.cells_into(&mut solver.inner, from, to, &mut solver.cells)?;
        let buffer = unsafe { Buffer::new("cells", cells, capacity) }?;
        buffer.write_cells(count, &solver.cells, layout.stack)
    })
}

/// The ends and the turns of the cheapest route. With no route there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_prepared_map_waypoints(
    map: Option<&PreparedMap>,
    solver: Option<&mut Solver>,
    from: Cell,
    to: Cell,
    cells: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let ((map, layout), solver) = (need!(map).open(), need!(solver));
        let (from, to) = (layout.cell(from)?, layout.cell(to)?);
        map.waypoints_into(&mut solver.inner, from, to, &mut solver.cells)?;
        let buffer = unsafe { Buffer::new("cells", cells, capacity) }?;
        buffer.write_cells(count, &solver.cells, layout.stack)
    })
}

/// The cost of the cheapest route, without its cells; or INFINITY if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_cost(
    map: Option<&PreparedMap>,
    solver: Option<&mut Solver>,
    from: Cell,
    to: Cell,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    answer(out, || {
        let ((map, layout), solver) = (need!(map).open(), &mut need!(solver).inner);
        let cost = map.cost(solver, layout.cell(from)?, layout.cell(to)?)?;
        Ok(cost_out(cost))
    })
}

/// Whether there is a route from one cell to the other.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_connected(
    map: Option<&PreparedMap>,
    solver: Option<&mut Solver>,
    from: Cell,
    to: Cell,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || {
        let ((map, layout), solver) = (need!(map).open(), &mut need!(solver).inner);
        Ok(map.connected(solver, layout.cell(from)?, layout.cell(to)?)?)
    })
}

/// As `ignatius_grid_set_many`. After any edit the answers are exact at once, but they may be slower until
/// the map is refreshed. If the map was made from a view, the weights are classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_prepared_map_set_many(
    map: Option<&mut PreparedMap>,
    edits: *const Edit,
    count: usize,
) -> Status {
    guard(|| {
        let (map, layout) = need!(map).open_mut();
        Ok(map.set_many(layout.edits(unsafe { items("edits", edits, count) }?)?)?)
    })
}

/// As `ignatius_grid_add_links`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_prepared_map_add_links(
    map: Option<&mut PreparedMap>,
    links: *const Link,
    count: usize,
) -> Status {
    guard(|| {
        let (map, layout) = need!(map).open_mut();
        Ok(map.add_links(layout.links(unsafe { items("links", links, count) }?)?)?)
    })
}

/// As `ignatius_grid_remove_links`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_prepared_map_remove_links(
    map: Option<&mut PreparedMap>,
    links: *const Link,
    count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> Status {
    answer(out, || {
        let (map, layout) = need!(map).open_mut();
        Ok(map.remove_links(layout.ends(unsafe { items("links", links, count) }?)?)?)
    })
}

/// Prepares the map again if it has been edited, which restores its speed.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_refresh(
    map: Option<&mut PreparedMap>,
    solver: Option<&mut Solver>,
) -> Status {
    guard(|| Ok(need!(map).0.refresh(&mut need!(solver).inner)?))
}

/// Makes a clone of the map's grid, as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_to_grid(
    map: Option<&PreparedMap>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || Ok(Grid::new(need!(map).0.grid().clone())))
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_free(map: Option<Box<PreparedMap>>) {
    drop(map);
}
