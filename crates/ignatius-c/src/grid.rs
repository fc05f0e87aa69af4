//! A grid's weights, edits and routes.

use crate::buffers::{Buffer, collect, items};
use crate::cells::{Cell, Edit, Layout, Shape, cell_out};
use crate::options::{RouteOptions, route_options};
use crate::route::Route;
use crate::solver::Solver;
use crate::status::{Status, answer, create, guard, need};
use crate::values::{cost_in, cost_out};
use std::mem::MaybeUninit;

/// Weighted cells, and the rules for crossing them.
pub struct Grid(pub(crate) ignatius::Grid);

impl Grid {
    pub(crate) fn open(&self) -> (&ignatius::Grid, Layout) {
        (&self.0, Layout::of_grid(&self.0))
    }
}

/// Makes a grid that later edits of this one leave alone. The weights are copied only at the first edit
/// of either, so this is a cheap way to give another thread a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_clone(
    grid: Option<&Grid>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || Ok(Grid(need!(grid).0.clone())))
}

/// Makes the grid for a unit of `height` rows and `width` columns, whose place is its top left cell. It
/// pays the dearest of the cells that it covers. Later edits do not reach it.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_for_size(
    grid: Option<&Grid>,
    height: u32,
    width: u32,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || {
        let (grid, _) = need!(grid).open();
        Ok(Grid(grid.for_size(height as usize, width as usize)?))
    })
}

/// The grid's size.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_shape(
    grid: Option<&Grid>,
    out: Option<&mut MaybeUninit<Shape>>,
) -> Status {
    answer(out, || Ok(Layout::of_grid(&need!(grid).0).shape))
}

/// A cell's weight, or INFINITY for a wall.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_get(
    grid: Option<&Grid>,
    cell: Cell,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    answer(out, || {
        let (grid, layout) = need!(grid).open();
        Ok(cost_out(grid.get(layout.cell(cell)?)))
    })
}

/// The weight of every cell, with INFINITY for walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_copy_weights(
    grid: Option<&Grid>,
    weights: *mut f64,
    capacity: usize,
) -> Status {
    guard(|| {
        let (grid, layout) = need!(grid).open();
        let all = layout.all_cells().map(|cell| cost_out(grid.get(cell)));
        unsafe { Buffer::new("weights", weights, capacity) }?.write(layout.cell_count(), all)
    })
}

/// Changes a cell's weight. A negative, infinite or NaN weight makes a wall.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_set(grid: Option<&mut Grid>, cell: Cell, weight: f64) -> Status {
    guard(|| {
        let grid = &mut need!(grid).0;
        Ok(grid.set(Layout::of_grid(grid).cell(cell)?, cost_in(weight))?)
    })
}

/// Makes many edits, in order. If one is refused, none is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_set_many(
    grid: Option<&mut Grid>,
    edits: *const Edit,
    count: usize,
) -> Status {
    guard(|| {
        let (grid, edits) = (&mut need!(grid).0, unsafe { items("edits", edits, count) }?);
        Ok(grid.set_many(Layout::of_grid(grid).edits(edits)?)?)
    })
}

/// Finds the cheapest route between two cells, and puts it in `route`. There is none if an end is a wall.
/// `options` may be NULL.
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
        need!(route).fill(|| {
            let ((grid, layout), solver) = (need!(grid).open(), &mut need!(solver).0);
            let (from, to) = (layout.cell(from)?, layout.cell(to)?);
            let found = solver.route_with(grid, from, to, route_options(options))?;
            Ok((found, layout.stack))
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
        need!(route).fill(|| {
            let ((grid, layout), solver) = (need!(grid).open(), &mut need!(solver).0);
            let starts = layout.cells(unsafe { items("starts", starts, start_count) }?)?;
            let goals = layout.cells(unsafe { items("goals", goals, goal_count) }?)?;
            let found = solver.route_any_with(grid, starts, goals, route_options(options))?;
            Ok((found, layout.stack))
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
        let (grid, layout) = need!(grid).open();
        let cells = collect(layout.cells(unsafe { items("cells", cells, count) }?)?)?;
        Ok(grid.cost_of(&cells)?.to_f64())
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
        let (grid, layout) = need!(grid).open();
        Ok(grid.line_of_sight(layout.cell(from)?, layout.cell(to)?)?)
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
        let (grid, layout) = need!(grid).open();
        let kept = match need!(route).cells_in(layout.stack)? {
            [] => Vec::new(),
            all => grid.smooth(all)?,
        };
        let list = || kept.iter().map(|&cell| cell_out(layout.stack, cell));
        unsafe { Buffer::new("cells", cells, capacity) }?.write_list(count, list)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_free(grid: Option<Box<Grid>>) {
    drop(grid);
}
