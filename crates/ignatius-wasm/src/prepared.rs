//! Prepared maps.

use crate::convert::{edits, route_out};
use crate::grid::Grid;
use crate::host::List;
use crate::memory::{check_headroom, reserved, search};
use crate::settings::{self, Record};
use crate::thrown::Result;
use ignatius::Cost;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct PreparedMap(ignatius::PreparedMap);

#[wasm_bindgen]
impl Grid {
    pub fn prepare(&self) -> Result<PreparedMap> {
        search(|solver| solver.prepare(&self.0)).map(PreparedMap)
    }
}

#[wasm_bindgen]
impl PreparedMap {
    pub fn route(
        &self,
        r0: usize,
        c0: usize,
        r1: usize,
        c1: usize,
        given: Option<Record>,
    ) -> Result<JsValue> {
        let options = settings::read(given)?;
        route_out(search(|solver| {
            self.0.route_with(solver, (r0, c0), (r1, c1), options)
        })?)
    }

    pub fn cost(&self, r0: usize, c0: usize, r1: usize, c1: usize) -> Result<Option<f64>> {
        Ok(search(|solver| self.0.cost(solver, (r0, c0), (r1, c1)))?.map(Cost::to_f64))
    }

    pub fn connected(&self, r0: usize, c0: usize, r1: usize, c1: usize) -> Result<bool> {
        search(|solver| self.0.connected(solver, (r0, c0), (r1, c1)))
    }

    pub fn get(&self, row: usize, col: usize) -> Option<f64> {
        self.0.grid().get((row, col)).map(Cost::to_f64)
    }

    /// If an edit is refused, those before it are taken back.
    #[wasm_bindgen(js_name = setMany)]
    pub fn set_many(&mut self, pairs: &List, weights: &List) -> Result<()> {
        let mut undo = reserved(weights.length())?;
        for (cell, weight) in edits(pairs, weights)? {
            let old = self.0.grid().get(cell).unwrap_or((-1).into());
            if let Err(error) = self.0.set(cell, weight) {
                for (cell, old) in undo.into_iter().rev() {
                    self.0.set(cell, old)?;
                }
                return Err(error.into());
            }
            undo.push((cell, old));
        }
        Ok(())
    }

    pub fn refresh(&mut self) -> Result<()> {
        search(|solver| self.0.refresh(solver))
    }

    #[wasm_bindgen(js_name = toGrid)]
    pub fn grid(&self) -> Result<Grid> {
        check_headroom()?;
        Ok(Grid(self.0.grid().clone()))
    }
}
