//! Searches in slices.

use crate::buffers::items;
use crate::cells::Cell;
use crate::grid::Grid;
use crate::options::{RouteOptions, route_options};
use crate::route::Route;
use crate::status::{Failure, Status, answer, create, guard, need};
use std::mem::MaybeUninit;

/// A search for a route that does only so much work at a time, and finds the very route that a whole one
/// would. It has its own working memory, so keep one and reuse it.
#[derive(Default)]
pub struct Search {
    slices: ignatius::RouteSearch,
    /// Missing until a search has begun.
    grid: Option<Grid>,
}

/// How far a search has come.
#[repr(C)]
pub struct SearchProgress {
    /// The work done since it began.
    pub work: u64,
    /// How often edits have made it start again. If that is in every frame, give it more work.
    pub restarts: u64,
    /// Whether the answer is ready.
    pub finished: bool,
}

/// Makes a search that has not begun.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_search_new(
    out: Option<&mut MaybeUninit<Option<Box<Search>>>>,
) -> Status {
    create(out, || Ok(Search::default()))
}

/// Drops any earlier search, and begins one from any of `starts` to any of `goals`. It follows this grid or
/// view from then on, and after an edit it mends what it has found, or starts again. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_search_begin(
    search: Option<&mut Search>,
    grid: Option<&Grid>,
    starts: *const Cell,
    start_count: usize,
    goals: *const Cell,
    goal_count: usize,
    options: Option<&RouteOptions>,
) -> Status {
    guard(|| {
        let search = need!(search);
        search.grid = None;
        let handle = need!(grid);
        handle.read(|grid, layout| {
            let starts = layout.cells(unsafe { items("starts", starts, start_count) }?)?;
            let goals = layout.cells(unsafe { items("goals", goals, goal_count) }?)?;
            Ok(search
                .slices
                .begin(grid, starts, goals, route_options(options))?)
        })?;
        search.grid = Some(handle.clone());
        Ok(())
    })
}

/// Searches on for so much `work`, of which a unit takes a few nanoseconds. Work is counted, not timed, so a
/// replay takes the same slices.
///
/// If the search is then finished, `route` has the answer for the grid as it is now. Otherwise it has none.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_search_advance(
    search: Option<&mut Search>,
    work: u64,
    route: Option<&mut Route>,
    out: Option<&mut MaybeUninit<SearchProgress>>,
) -> Status {
    answer(out, || {
        let route = need!(route).cleared();
        let Search { slices, grid } = need!(search);
        let not_begun = || Failure::new(Status::Invalid, "the search has not begun");
        grid.as_ref().ok_or_else(not_begun)?.read(|grid, layout| {
            let finished = slices.advance(grid, work)?;
            route.copy(slices.route(), layout)?;
            Ok(SearchProgress {
                work: slices.work(),
                restarts: slices.restarts(),
                finished,
            })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_search_free(search: Option<Box<Search>>) {
    drop(search);
}
