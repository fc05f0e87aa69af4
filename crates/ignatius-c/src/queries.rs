//! What a grid or a view answers in one call: routes, sight and clearance.

use crate::buffers::{Buffer, collect, items};
use crate::cells::Cell;
use crate::grid::Grid;
use crate::options::{RouteOptions, route_options};
use crate::route::Route;
use crate::solver::Solver;
use crate::status::{Status, answer, guard, need};
use std::mem::MaybeUninit;

/// Finds the cheapest route between two cells, and puts it in `route`. There is none if an end is a wall.
/// `options` may be NULL.
///
/// Once the solver and the route have grown to the queries' size, this allocates nothing. The exceptions
/// are options other than a budget, volumes, turns, moves at any angle, and cells of weight zero.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_route(
    grid: Option<&Grid>,
    solver: Option<&mut Solver>,
    from: Cell,
    to: Cell,
    options: Option<&RouteOptions>,
    route: Option<&mut Route>,
) -> Status {
    guard(|| {
        let (route, solver) = (need!(route).cleared(), &mut need!(solver).inner);
        need!(grid).read(|grid, layout| {
            let (from, to) = (layout.cell(from)?, layout.cell(to)?);
            let found = solver.route_with(grid, from, to, route_options(options))?;
            route.take(found, layout, solver)
        })
    })
}

/// Finds the cheapest route from any of `starts` to any of `goals`, in one search. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_route_any(
    grid: Option<&Grid>,
    solver: Option<&mut Solver>,
    starts: *const Cell,
    start_count: usize,
    goals: *const Cell,
    goal_count: usize,
    options: Option<&RouteOptions>,
    route: Option<&mut Route>,
) -> Status {
    guard(|| {
        let (route, solver) = (need!(route).cleared(), &mut need!(solver).inner);
        need!(grid).read(|grid, layout| {
            let starts = layout.cells(unsafe { items("starts", starts, start_count) }?)?;
            let goals = layout.cells(unsafe { items("goals", goals, goal_count) }?)?;
            let found = solver.route_any_with(grid, starts, goals, route_options(options))?;
            route.take(found, layout, solver)
        })
    })
}

/// Whether there is a route from one cell to the other. Where steps are one-way, there may be one there and
/// none back. The first call reads the whole grid, and later ones stay quick under edits.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_connected(
    grid: Option<&Grid>,
    solver: Option<&mut Solver>,
    from: Cell,
    to: Cell,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || {
        need!(grid).read(|grid, layout| {
            let (from, to) = (layout.cell(from)?, layout.cell(to)?);
            Ok(need!(solver).inner.connected(grid, from, to)?)
        })
    })
}

/// What it costs to walk along these cells. A step that breaks a rule fails, with a message that names it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_cost_of(
    grid: Option<&Grid>,
    cells: *const Cell,
    count: usize,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    answer(out, || {
        need!(grid).read(|grid, layout| {
            let cells = collect(layout.cells(unsafe { items("cells", cells, count) }?)?)?;
            Ok(grid.cost_of(&cells)?.to_f64())
        })
    })
}

/// Whether the straight line between two cells' centres passes through no wall, its ends included.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_line_of_sight(
    grid: Option<&Grid>,
    from: Cell,
    to: Cell,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || {
        need!(grid)
            .read(|grid, layout| Ok(grid.line_of_sight(layout.cell(from)?, layout.cell(to)?)?))
    })
}

/// Some of the cells of a route on this grid, to be joined by straight lines at any angle. Each line is in
/// sight, and costs no more than the part of the route that it replaces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_smooth(
    grid: Option<&Grid>,
    route: Option<&Route>,
    cells: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        need!(grid).read(|grid, layout| {
            let kept = match need!(route).cells_in(layout.stack)? {
                [] => Vec::new(),
                all => grid.smooth(all)?,
            };
            unsafe { Buffer::new("cells", cells, capacity) }?.write_cells(
                count,
                &kept,
                layout.stack,
            )
        })
    })
}

/// The distance from every cell's centre to the nearest wall's, in the unit of the cell size. The grid's
/// edge is no wall, so with none they are all INFINITY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_copy_clearance(
    grid: Option<&Grid>,
    distances: *mut f64,
    capacity: usize,
) -> Status {
    guard(|| {
        let buffer = unsafe { Buffer::new("distances", distances, capacity) }?;
        let all = need!(grid).read(|grid, _| Ok(grid.clearance()?))?;
        buffer.write(all.len(), all.into_iter())
    })
}
