//! A grid's edits and routes.

use crate::convert::{cells, cells_out, cost, edits, route_out, rows_out};
use crate::host::{self, List};
use crate::memory::{check_headroom, search};
use crate::settings::{self, Record};
use crate::thrown::Result;
use ignatius::Cost;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Grid(pub(crate) ignatius::Grid);

#[wasm_bindgen]
impl Grid {
    pub fn get(&self, row: usize, col: usize) -> Option<f64> {
        self.0.get((row, col)).map(Cost::to_f64)
    }

    pub fn set(&mut self, row: usize, col: usize, weight: JsValue) -> Result<()> {
        check_headroom()?;
        Ok(self.0.set((row, col), cost(weight))?)
    }

    #[wasm_bindgen(js_name = setMany)]
    pub fn set_many(&mut self, pairs: &List, weights: &List) -> Result<()> {
        Ok(self.0.set_many(edits(pairs, weights)?)?)
    }

    #[wasm_bindgen(js_name = copyWeights)]
    pub fn copy_weights(&self, out: &List) -> Result<()> {
        let fill = |row, weights: &mut [f64]| {
            for (col, weight) in weights.iter_mut().enumerate() {
                *weight = self.get(row, col).unwrap_or(f64::INFINITY);
            }
            Ok(())
        };
        rows_out(
            (self.0.stack(), self.0.rows(), self.0.cols()),
            fill,
            |at, weights| {
                host::write_f64(out, at, weights);
            },
        )
    }

    pub fn route(&self, starts: &List, goals: &List, given: Option<Record>) -> Result<JsValue> {
        let (starts, goals, options) = (cells(starts)?, cells(goals)?, settings::read(given)?);
        route_out(search(|solver| {
            solver.route_any_with(&self.0, starts, goals, options)
        })?)
    }

    #[wasm_bindgen(js_name = costOf)]
    pub fn cost_of(&self, pairs: &List, down: Option<isize>, right: Option<isize>) -> Result<f64> {
        Ok(self
            .0
            .cost_of_facing(&cells(pairs)?, down.zip(right))?
            .to_f64())
    }

    #[wasm_bindgen(js_name = lineOfSight)]
    pub fn line_of_sight(&self, r0: usize, c0: usize, r1: usize, c1: usize) -> Result<bool> {
        Ok(self.0.line_of_sight((r0, c0), (r1, c1))?)
    }

    pub fn smooth(&self, pairs: &List) -> Result<JsValue> {
        cells_out(self.0.smooth(&cells(pairs)?)?.into_iter())
    }

    #[wasm_bindgen(js_name = forSize)]
    pub fn for_size(&self, height: usize, width: usize) -> Result<Self> {
        check_headroom()?;
        Ok(Self(self.0.for_size(height, width)?))
    }
}
