//! The handle of a grid or a view, and the grids that are made from another.

use crate::buffers::items;
use crate::cells::Layout;
use crate::status::{Result, Status, create, need};
use crate::values::cost_in;
use ignatius::CostTable;
use std::mem::MaybeUninit;
use std::sync::{Arc, PoisonError, RwLock};

/// Weighted cells and the rules for crossing them, or a view of those.
#[derive(Clone)]
pub struct Grid {
    /// The library's views borrow their grid, which a handle cannot. So the handles share the grid, and a
    /// view's takes a new view in each call.
    shared: Arc<RwLock<ignatius::Grid>>,
    costs: Option<CostTable>,
}

impl Grid {
    pub(crate) fn new(grid: ignatius::Grid) -> Self {
        Self {
            shared: Arc::new(RwLock::new(grid)),
            costs: None,
        }
    }

    /// Asks something of the grid, or of the view.
    pub(crate) fn read<T>(
        &self,
        ask: impl FnOnce(&ignatius::Grid, Layout) -> Result<T>,
    ) -> Result<T> {
        let grid = self.shared.read().unwrap_or_else(PoisonError::into_inner);
        match &self.costs {
            Some(costs) => ask(&*grid.with_costs(costs)?, Layout::of_grid(&grid)),
            None => ask(&grid, Layout::of_grid(&grid)),
        }
    }

    /// Changes the grid, or the one under the view.
    pub(crate) fn edit<T>(
        &self,
        change: impl FnOnce(&mut ignatius::Grid, Layout) -> Result<T>,
    ) -> Result<T> {
        let mut grid = self.shared.write().unwrap_or_else(PoisonError::into_inner);
        let layout = Layout::of_grid(&grid);
        change(&mut grid, layout)
    }
}

/// Makes a view for one kind of unit: the grid's cells hold classes, and `costs[class]` prices each. A
/// negative, infinite or NaN cost makes a wall. A query fails if some cell holds a class that has no cost.
///
/// A view serves wherever a grid does. It copies no cells, so an edit of the grid or of any of its views
/// reaches them all. The weights in such edits are classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_grid_with_costs(
    grid: Option<&Grid>,
    costs: *const f64,
    count: usize,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || {
        let costs = unsafe { items("costs", costs, count) }?.iter();
        let table = CostTable::new(costs.map(|&cost| Some(cost_in(cost))).enumerate())?;
        let view = Grid {
            shared: Arc::clone(&need!(grid).shared),
            costs: Some(table),
        };
        // A class with no cost is refused now, and not at the first query.
        view.read(|_, _| Ok(()))?;
        Ok(view)
    })
}

/// Makes a grid that later edits of this one leave alone. The cells are copied only at the first edit of
/// either, so this is a cheap way to give another thread a snapshot. A view's clone keeps its costs.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_clone(
    grid: Option<&Grid>,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || {
        need!(grid).read(|grid, _| Ok(Grid::new(grid.clone())))
    })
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
    let (height, width) = (height as usize, width as usize);
    create(out, || {
        need!(grid).read(|grid, _| Ok(Grid::new(grid.for_size(height, width)?)))
    })
}

/// Makes the grid for a round unit: cells whose clearance is less than `radius` are walls. Later edits do
/// not reach it.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_for_radius(
    grid: Option<&Grid>,
    radius: f64,
    out: Option<&mut MaybeUninit<Option<Box<Grid>>>>,
) -> Status {
    create(out, || {
        need!(grid).read(|grid, _| Ok(Grid::new(grid.for_radius(radius)?)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_grid_free(grid: Option<Box<Grid>>) {
    drop(grid);
}
