//! A grid's edits and routes.

use crate::convert::{cells, cells_out, cost, costs, edits, links, pairs, route_out, rows_out};
use crate::host::{self, List};
use crate::memory::{check_headroom, search};
use crate::settings::{self, Record};
use crate::thrown::Result;
use ignatius::{Cost, CostTable};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Clone)]
pub struct Grid {
    /// Its views and its sliced searches share them. In a view they hold classes.
    cells: Rc<RefCell<ignatius::Grid>>,
    costs: Option<CostTable>,
}

impl From<ignatius::Grid> for Grid {
    fn from(grid: ignatius::Grid) -> Self {
        let costs = grid.cost_table().cloned();
        Self {
            cells: Rc::new(RefCell::new(grid.without_costs())),
            costs,
        }
    }
}

impl Grid {
    /// What a query works on. It shares the cells, so it must be dropped before the next edit.
    pub(crate) fn priced(&self) -> Result<ignatius::Grid> {
        let cells = self.cells.borrow();
        Ok(match &self.costs {
            Some(costs) => cells.with_costs(costs)?.to_grid(),
            None => cells.clone(),
        })
    }

    /// Of a grid that is still being made, and so has no view.
    pub(crate) fn into_cells(self) -> ignatius::Grid {
        Rc::unwrap_or_clone(self.cells).into_inner()
    }
}

#[wasm_bindgen]
impl Grid {
    pub fn get(&self, row: usize, col: usize) -> Option<f64> {
        self.cells.borrow().get((row, col)).map(Cost::to_f64)
    }

    pub fn set(&mut self, row: usize, col: usize, weight: JsValue) -> Result<()> {
        check_headroom()?;
        Ok(self.cells.borrow_mut().set((row, col), cost(weight))?)
    }

    #[wasm_bindgen(js_name = setMany)]
    pub fn set_many(&mut self, pairs: &List, weights: &List) -> Result<()> {
        let edits = edits(pairs, weights)?;
        Ok(self.cells.borrow_mut().set_many(edits)?)
    }

    #[wasm_bindgen(js_name = copyWeights)]
    pub fn copy_weights(&self, out: &List) -> Result<()> {
        let cells = self.cells.borrow();
        let fill = |row, weights: &mut [f64]| {
            for (col, weight) in weights.iter_mut().enumerate() {
                *weight = self.get(row, col).unwrap_or(f64::INFINITY);
            }
            Ok(())
        };
        rows_out(
            (cells.stack(), cells.rows(), cells.cols()),
            fill,
            |at, weights| {
                host::write_f64(out, at, weights);
            },
        )
    }

    pub fn route(&self, starts: &List, goals: &List, given: Option<Record>) -> Result<JsValue> {
        let (starts, goals, options) = (cells(starts)?, cells(goals)?, settings::read(given)?);
        let grid = self.priced()?;
        route_out(search(|solver| {
            solver.route_any_with(&grid, starts, goals, options)
        })?)
    }

    #[wasm_bindgen(js_name = costOf)]
    pub fn cost_of(&self, pairs: &List, down: Option<isize>, right: Option<isize>) -> Result<f64> {
        Ok(self
            .priced()?
            .cost_of_facing(&cells(pairs)?, down.zip(right))?
            .to_f64())
    }

    #[wasm_bindgen(js_name = lineOfSight)]
    pub fn line_of_sight(&self, r0: usize, c0: usize, r1: usize, c1: usize) -> Result<bool> {
        Ok(self.priced()?.line_of_sight((r0, c0), (r1, c1))?)
    }

    pub fn smooth(&self, pairs: &List) -> Result<JsValue> {
        cells_out(self.priced()?.smooth(&cells(pairs)?)?.into_iter())
    }

    #[wasm_bindgen(js_name = forSize)]
    pub fn for_size(&self, height: usize, width: usize) -> Result<Self> {
        check_headroom()?;
        Ok(self.priced()?.for_size(height, width)?.into())
    }

    #[wasm_bindgen(js_name = forRadius)]
    pub fn for_radius(&self, radius: f64) -> Result<Self> {
        check_headroom()?;
        Ok(self.priced()?.for_radius(radius)?.into())
    }

    #[wasm_bindgen(js_name = copyClearance)]
    pub fn copy_clearance(&self, out: &List) -> Result<()> {
        check_headroom()?;
        host::write_f64(out, 0, &self.priced()?.clearance()?);
        Ok(())
    }

    /// A wall has a negative cost.
    #[wasm_bindgen(js_name = withCosts)]
    pub fn with_costs(&self, classes: &List, prices: &List) -> Result<Self> {
        check_headroom()?;
        let table = CostTable::new(
            costs(classes)?
                .into_iter()
                .zip(costs(prices)?.into_iter().map(Some)),
        )?;
        let view = Self {
            cells: Rc::clone(&self.cells),
            costs: Some(table),
        };
        view.priced()?;
        Ok(view)
    }

    #[wasm_bindgen(js_name = addLinks)]
    pub fn add_links(&mut self, ends: &List, prices: &List) -> Result<()> {
        let links = links(ends, prices)?;
        Ok(self.cells.borrow_mut().add_links(links)?)
    }

    #[wasm_bindgen(js_name = removeLinks)]
    pub fn remove_links(&mut self, ends: &List) -> Result<usize> {
        let pairs = pairs(ends)?;
        Ok(self.cells.borrow_mut().remove_links(pairs)?)
    }

    pub fn connected(&self, r0: usize, c0: usize, r1: usize, c1: usize) -> Result<bool> {
        let grid = self.priced()?;
        search(|solver| solver.connected(&grid, (r0, c0), (r1, c1)))
    }
}
