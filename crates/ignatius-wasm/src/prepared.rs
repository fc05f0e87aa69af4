//! Prepared maps.

use crate::convert::{edits, links, pairs, route_out};
use crate::grid::Grid;
use crate::host::List;
use crate::memory::{check_headroom, search};
use crate::settings::{self, Record};
use crate::thrown::Result;
use ignatius::Cost;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct PreparedMap(ignatius::PreparedMap);

#[wasm_bindgen]
impl Grid {
    pub fn prepare(&self) -> Result<PreparedMap> {
        let grid = self.priced()?;
        search(|solver| solver.prepare(&grid)).map(PreparedMap)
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
        self.0.grid().class((row, col)).map(Cost::to_f64)
    }

    #[wasm_bindgen(js_name = setMany)]
    pub fn set_many(&mut self, pairs: &List, weights: &List) -> Result<()> {
        Ok(self.0.set_many(edits(pairs, weights)?)?)
    }

    #[wasm_bindgen(js_name = addLinks)]
    pub fn add_links(&mut self, ends: &List, prices: &List) -> Result<()> {
        Ok(self.0.add_links(links(ends, prices)?)?)
    }

    #[wasm_bindgen(js_name = removeLinks)]
    pub fn remove_links(&mut self, ends: &List) -> Result<usize> {
        Ok(self.0.remove_links(pairs(ends)?)?)
    }

    pub fn refresh(&mut self) -> Result<()> {
        search(|solver| self.0.refresh(solver))
    }

    #[wasm_bindgen(js_name = toGrid)]
    pub fn grid(&self) -> Result<Grid> {
        check_headroom()?;
        Ok(self.0.grid().clone().into())
    }
}
