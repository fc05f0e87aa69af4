//! Making and reading fields.

use crate::buffers::{Buffer, items};
use crate::cells::{Cell, Layout, Source, cell_out};
use crate::grid::Grid;
use crate::options::{FieldOptions, field_options};
use crate::route::Route;
use crate::solver::Solver;
use crate::status::{Status, answer, create, guard, need};
use crate::values::cost_out;
use ignatius::LiveField;
use std::mem::MaybeUninit;

/// The least cost between some sources and every cell. Later edits of its grid do not reach it. A live
/// field takes edits of its own, and is read like any other.
pub struct Field(pub(crate) Kind);

pub(crate) enum Kind {
    Snapshot(Box<ignatius::Field>),
    Live(Box<LiveField>),
}

impl Field {
    fn snapshot(field: ignatius::Field) -> Self {
        Self(Kind::Snapshot(Box::new(field)))
    }

    fn open(&self) -> (&ignatius::Field, Layout) {
        let field: &ignatius::Field = match &self.0 {
            Kind::Snapshot(field) => field,
            Kind::Live(live) => live,
        };
        (field, Layout::of_field(field))
    }
}

/// Makes the field of some sources. Those on walls are passed over. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_field(
    grid: Option<&Grid>,
    solver: Option<&mut Solver>,
    sources: *const Source,
    count: usize,
    options: Option<&FieldOptions>,
    out: Option<&mut MaybeUninit<Option<Box<Field>>>>,
) -> Status {
    create(out, || {
        need!(grid).read(|grid, layout| {
            let sources = layout.sources(unsafe { items("sources", sources, count) }?)?;
            let field = need!(solver)
                .inner
                .field_with(grid, sources, field_options(options))?;
            Ok(Field::snapshot(field))
        })
    })
}

/// Makes a field from a start value for each cell, such as one to flee by. A cell whose value is INFINITY
/// is no source. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_field_from_starts(
    grid: Option<&Grid>,
    solver: Option<&mut Solver>,
    starts: *const f64,
    count: usize,
    options: Option<&FieldOptions>,
    out: Option<&mut MaybeUninit<Option<Box<Field>>>>,
) -> Status {
    create(out, || {
        let starts = unsafe { items("starts", starts, count) }?;
        need!(grid).read(|grid, _| {
            let field =
                need!(solver)
                    .inner
                    .field_from_starts(grid, starts, field_options(options))?;
            Ok(Field::snapshot(field))
        })
    })
}

/// The least cost at a cell, or INFINITY if it is a wall, cut off or over the budget.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_field_cost(
    field: Option<&Field>,
    cell: Cell,
    out: Option<&mut MaybeUninit<f64>>,
) -> Status {
    answer(out, || {
        let (field, layout) = need!(field).open();
        Ok(cost_out(field.cost(layout.cell(cell)?)))
    })
}

/// The cell that is one step nearer the nearest source. At that source, and where there is no route, it is
/// the cell itself.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_field_next_step(
    field: Option<&Field>,
    cell: Cell,
    out: Option<&mut MaybeUninit<Cell>>,
) -> Status {
    answer(out, || {
        let (field, layout) = need!(field).open();
        let next = field.next_step(layout.cell(cell)?)?;
        Ok(next.map_or(cell, |next| cell_out(layout.stack, next)))
    })
}

/// The position, in the list of sources, of the one that gives a cell its cost; or -1 if it has no cost.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_field_nearest_source(
    field: Option<&Field>,
    cell: Cell,
    out: Option<&mut MaybeUninit<i32>>,
) -> Status {
    answer(out, || {
        let (field, layout) = need!(field).open();
        let source = field.nearest_source(layout.cell(cell)?)?;
        Ok(source.map_or(-1, |source| source as i32))
    })
}

/// Puts in `route` a cheapest one between a cell and its nearest source. It ends at the cell, or starts
/// there if the field's "direction" is "towards".
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_field_route(
    field: Option<&Field>,
    cell: Cell,
    route: Option<&mut Route>,
) -> Status {
    guard(|| {
        let route = need!(route).cleared();
        let (field, layout) = need!(field).open();
        route.copy(field.route(layout.cell(cell)?)?.as_ref(), layout)
    })
}

/// `ignatius_field_cost` for every cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_copy_costs(
    field: Option<&Field>,
    costs: *mut f64,
    capacity: usize,
) -> Status {
    guard(|| {
        let (field, layout) = need!(field).open();
        let costs = unsafe { Buffer::new("costs", costs, capacity) }?.slice(layout.cell_count())?;
        Ok(field.write_rows(0, costs, ignatius::Field::copy_row)?)
    })
}

/// `ignatius_field_nearest_source` for every cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_copy_nearest_sources(
    field: Option<&Field>,
    sources: *mut i32,
    capacity: usize,
) -> Status {
    guard(|| {
        let (field, layout) = need!(field).open();
        // The library writes `u32::MAX` for no source, which C reads as -1.
        let sources = unsafe { Buffer::new("sources", sources.cast::<u32>(), capacity) }?;
        let sources = sources.slice(layout.cell_count())?;
        Ok(field.write_rows(0, sources, ignatius::Field::copy_nearest_row)?)
    })
}

/// Every cell that has a cost, row by row: under a "budget", a unit's range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_copy_reached(
    field: Option<&Field>,
    cells: *mut Cell,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| {
        let (field, layout) = need!(field).open();
        let list = || {
            field
                .reached()
                .map(|(cell, _)| cell_out(layout.stack, cell))
        };
        unsafe { Buffer::new("cells", cells, capacity) }?.write_list(count, list)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_field_free(field: Option<Box<Field>>) {
    drop(field);
}
