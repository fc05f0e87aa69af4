//! Making and editing live fields.

use crate::buffers::items;
use crate::cells::{Edit, Layout, Link, Source};
use crate::field::{Field, Kind};
use crate::grid::Grid;
use crate::options::{FieldOptions, field_options};
use crate::status::{Failure, Result, Status, answer, create, guard, need};
use ignatius::LiveField;
use std::mem::MaybeUninit;

fn not_live() -> Failure {
    let message = "the field is not live: ignatius_grid_live_field makes one that is";
    Failure::new(Status::Invalid, message)
}

fn open(field: Option<&mut Field>) -> Result<(Layout, &mut LiveField)> {
    match &mut need!(field).0 {
        Kind::Live(live) => Ok((Layout::of_grid(live.grid()), live)),
        Kind::Snapshot(_) => Err(not_live()),
    }
}

/// Makes a field with its own copy of the grid, which is repaired after each edit of that copy. It then
/// has the very costs and steps of a new field. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_live_field(
    grid: Option<&Grid>,
    sources: *const Source,
    count: usize,
    options: Option<&FieldOptions>,
    out: Option<&mut MaybeUninit<Option<Box<Field>>>>,
) -> Status {
    create(out, || {
        need!(grid).read(|grid, layout| {
            let sources = layout.sources(unsafe { items("sources", sources, count) }?)?;
            let live = grid.live_field(sources, field_options(options))?;
            Ok(Field(Kind::Live(Box::new(live))))
        })
    })
}

/// Edits a live field's grid, and repairs the field once. If one edit is refused, none is made.
/// If the field was made from a view, the weights are classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_set_many(
    field: Option<&mut Field>,
    edits: *const Edit,
    count: usize,
) -> Status {
    guard(|| {
        let (layout, live) = open(field)?;
        Ok(live.set_many(layout.edits(unsafe { items("edits", edits, count) }?)?)?)
    })
}

/// `ignatius_grid_add_links` for a live field, which is repaired once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_add_links(
    field: Option<&mut Field>,
    links: *const Link,
    count: usize,
) -> Status {
    guard(|| {
        let (layout, live) = open(field)?;
        Ok(live.add_links(layout.links(unsafe { items("links", links, count) }?)?)?)
    })
}

/// `ignatius_grid_remove_links` for a live field, which is repaired once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_remove_links(
    field: Option<&mut Field>,
    links: *const Link,
    count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> Status {
    answer(out, || {
        let (layout, live) = open(field)?;
        Ok(live.remove_links(layout.ends(unsafe { items("links", links, count) }?)?)?)
    })
}

/// Replaces a live field's sources, and repairs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_field_set_sources(
    field: Option<&mut Field>,
    sources: *const Source,
    count: usize,
) -> Status {
    guard(|| {
        let (layout, live) = open(field)?;
        Ok(live.set_sources(layout.sources(unsafe { items("sources", sources, count) }?)?)?)
    })
}

/// Makes a clone of a live field's grid, as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_field_to_grid(
    field: Option<&Field>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || match &need!(field).0 {
        Kind::Live(live) => Ok(Grid::new(live.grid().clone())),
        Kind::Snapshot(_) => Err(not_live()),
    })
}
