//! Prepared maps.

use crate::cells::{Cell, Layout};
use crate::grid::Grid;
use crate::options::{RouteOptions, route_options};
use crate::route::Route;
use crate::solver::Solver;
use crate::status::{Status, answer, create, guard, need};
use crate::values::{cost_in, cost_out};
use std::mem::MaybeUninit;

/// A copy of a grid, with tables that make its routes many times faster and leave them exact.
pub struct PreparedMap(ignatius::PreparedMap);

impl PreparedMap {
    fn open(&self) -> (&ignatius::PreparedMap, Layout) {
        (&self.0, Layout::of_grid(self.0.grid()))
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
        let ((grid, _), solver) = (need!(grid).open(), &mut need!(solver).0);
        Ok(PreparedMap(solver.prepare(grid)?))
    })
}

/// As `ignatius_grid_route`. `options` may be NULL.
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
        need!(route).fill(|| {
            let ((map, layout), solver) = (need!(map).open(), &mut need!(solver).0);
            let (from, to) = (layout.cell(from)?, layout.cell(to)?);
            let found = map.route_with(solver, from, to, route_options(options))?;
            Ok((found, layout.stack))
        })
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
        let ((map, layout), solver) = (need!(map).open(), &mut need!(solver).0);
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
        let ((map, layout), solver) = (need!(map).open(), &mut need!(solver).0);
        Ok(map.connected(solver, layout.cell(from)?, layout.cell(to)?)?)
    })
}

/// As `ignatius_grid_set`. Answers are exact at once, but may be slower until the map is refreshed.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_set(
    map: Option<&mut PreparedMap>,
    cell: Cell,
    weight: f64,
) -> Status {
    guard(|| {
        let map = &mut need!(map).0;
        Ok(map.set(Layout::of_grid(map.grid()).cell(cell)?, cost_in(weight))?)
    })
}

/// Prepares the map again if it has been edited, which restores its speed.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_refresh(
    map: Option<&mut PreparedMap>,
    solver: Option<&mut Solver>,
) -> Status {
    guard(|| Ok(need!(map).0.refresh(&mut need!(solver).0)?))
}

/// Makes a clone of the map's grid, as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_to_grid(
    map: Option<&PreparedMap>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || Ok(Grid(need!(map).0.grid().clone())))
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_prepared_map_free(map: Option<Box<PreparedMap>>) {
    drop(map);
}
