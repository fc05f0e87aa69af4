//! Reading and changing a grid's cells and links.

use crate::buffers::{Buffer, items};
use crate::cells::{Cell, Edit, Link, Shape, cell_out};
use crate::grid::Grid;
use crate::status::{Status, answer, guard, need};
use crate::values::{cost_in, cost_out};
use std::mem::MaybeUninit;

/// The grid's size.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_shape(
    grid: Option<&Grid>,
    out: Option<&mut MaybeUninit<Shape>>,
) -> Status {
    answer(out, || need!(grid).read(|_, layout| Ok(layout.shape)))
}

/// A cell's weight, or INFINITY for a wall. In a view it is the cost of the cell's class.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_get(
    grid: Option<&Grid>,
    cell: Cell,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    answer(out, || {
        need!(grid).read(|grid, layout| Ok(cost_out(grid.get(layout.cell(cell)?))))
    })
}

/// `ignatius_grid_get` for every cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_copy_weights(
    grid: Option<&Grid>,
    weights: *mut f64,
    capacity: usize,
) -> Status {
    guard(|| {
        need!(grid).read(|grid, layout| {
            let all = layout.all_cells().map(|cell| cost_out(grid.get(cell)));
            unsafe { Buffer::new("weights", weights, capacity) }?.write(layout.cell_count(), all)
        })
    })
}

/// Changes a cell's weight. A negative, infinite or NaN weight makes a wall.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_set(grid: Option<&mut Grid>, cell: Cell, weight: f64) -> Status {
    guard(|| need!(grid).edit(|grid, layout| Ok(grid.set(layout.cell(cell)?, cost_in(weight))?)))
}

/// Makes many edits, in order. If one is refused, none is made.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_set_many(
    grid: Option<&mut Grid>,
    edits: *const Edit,
    count: usize,
) -> Status {
    guard(|| {
        let edits = unsafe { items("edits", edits, count) }?;
        need!(grid).edit(|grid, layout| Ok(grid.set_many(layout.edits(edits)?)?))
    })
}

/// Gives a rectangle of cells the weights and the walls of another grid, whose first cell comes to lie on
/// `corner`. This is the quick way to change many cells.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_paste(
    grid: Option<&mut Grid>,
    corner: Cell,
    patch: Option<&Grid>,
) -> Status {
    guard(|| {
        // The patch may be a view of this very grid, whose lock cannot be held twice.
        let patch = need!(patch).read(|patch, _| Ok(patch.clone()))?;
        need!(grid).edit(|grid, layout| Ok(grid.paste(layout.cell(corner)?, &patch)?))
    })
}

/// Adds links, in time for their number. If one is refused, none is added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_add_links(
    grid: Option<&mut Grid>,
    links: *const Link,
    count: usize,
) -> Status {
    guard(|| {
        let links = unsafe { items("links", links, count) }?;
        need!(grid).edit(|grid, layout| Ok(grid.add_links(layout.links(links)?)?))
    })
}

/// Removes every link that has the same two ends as one of these, whatever its cost, and gives their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_remove_links(
    grid: Option<&mut Grid>,
    links: *const Link,
    count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> Status {
    answer(out, || {
        let links = unsafe { items("links", links, count) }?;
        need!(grid).edit(|grid, layout| Ok(grid.remove_links(layout.ends(links)?)?))
    })
}

/// Every link that the grid has now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_copy_links(
    grid: Option<&Grid>,
    links: *mut Link,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        need!(grid).read(|grid, layout| {
            let convert = |(from, to, cost): (_, _, ignatius::Cost)| Link {
                from: cell_out(layout.stack, from),
                to: cell_out(layout.stack, to),
                cost: cost.to_f64(),
            };
            let list = || grid.links().map(convert);
            unsafe { Buffer::new("links", links, capacity) }?.write_list(count, list)
        })
    })
}
