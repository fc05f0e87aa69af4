//! Fields, live or not.

use crate::convert::{cells_out, edits, links, pairs, route_out, rows_out, sources};
use crate::grid::Grid;
use crate::host::{self, List};
use crate::memory::{check_headroom, copy_in, search};
use crate::settings::{self, Record};
use crate::thrown::Result;
use ignatius::{Cell, Cost, LiveField, Stack};
use wasm_bindgen::prelude::*;

enum Kind {
    Snapshot(Box<ignatius::Field>),
    Live(Box<LiveField>),
}

#[wasm_bindgen]
pub struct Field(Kind);

impl Field {
    fn read(&self) -> &ignatius::Field {
        match &self.0 {
            Kind::Snapshot(field) => field,
            Kind::Live(live) => live,
        }
    }

    /// For what may allocate.
    fn trace(&self) -> Result<&ignatius::Field> {
        check_headroom().map(|()| self.read())
    }

    fn live(&mut self) -> Result<&mut LiveField> {
        match &mut self.0 {
            Kind::Snapshot(_) => Err(host::range_error("the field is not live", "value").into()),
            Kind::Live(live) => Ok(live),
        }
    }

    fn shape(&self) -> (Option<Stack>, usize, usize) {
        (self.read().stack(), self.read().rows(), self.read().cols())
    }
}

#[wasm_bindgen]
impl Grid {
    pub fn field(
        &self,
        pairs: &List,
        starts: Option<List>,
        given: Option<Record>,
    ) -> Result<Field> {
        let (sources, options) = (sources(pairs, starts)?, settings::read(given)?);
        let grid = self.priced()?;
        let field = search(|solver| solver.field_with(&grid, sources, options))?;
        Ok(Field(Kind::Snapshot(Box::new(field))))
    }

    #[wasm_bindgen(js_name = fieldFromStarts)]
    pub fn field_from_starts(&self, starts: &List, given: Option<Record>) -> Result<Field> {
        let (starts, options) = (copy_in::<f64>(starts)?, settings::read(given)?);
        let grid = self.priced()?;
        let field = search(|solver| solver.field_from_starts(&grid, &starts, options))?;
        Ok(Field(Kind::Snapshot(Box::new(field))))
    }

    #[wasm_bindgen(js_name = liveField)]
    pub fn live_field(
        &self,
        pairs: &List,
        starts: Option<List>,
        given: Option<Record>,
    ) -> Result<Field> {
        let (sources, options) = (sources(pairs, starts)?, settings::read(given)?);
        let live = self.priced()?.live_field(sources, options)?;
        Ok(Field(Kind::Live(Box::new(live))))
    }
}

#[wasm_bindgen]
impl Field {
    pub fn cost(&self, row: usize, col: usize) -> Option<f64> {
        self.read().cost((row, col)).map(Cost::to_f64)
    }

    #[wasm_bindgen(js_name = exactCost)]
    pub fn exact_cost(&self, row: usize, col: usize) -> JsValue {
        let exact = self.read().cost((row, col)).and_then(Cost::exact);
        exact.map_or(JsValue::NULL, JsValue::from)
    }

    #[wasm_bindgen(js_name = nearestSource)]
    pub fn nearest_source(&self, row: usize, col: usize) -> Result<Option<usize>> {
        Ok(self.trace()?.nearest_source((row, col))?)
    }

    /// The cell's index, row by row.
    #[wasm_bindgen(js_name = nextStep)]
    pub fn next_step(&self, row: usize, col: usize) -> Result<Option<usize>> {
        let next = self.trace()?.next_step((row, col))?;
        Ok(next.map(|cell| cell.row * self.read().cols() + cell.col))
    }

    pub fn route(&self, row: usize, col: usize) -> Result<JsValue> {
        route_out(self.trace()?.route((row, col))?)
    }

    pub fn reached(&self) -> Result<JsValue> {
        cells_out(self.trace()?.reached().map(|(cell, _)| cell))
    }

    #[wasm_bindgen(js_name = copyCosts)]
    pub fn copy_costs(&self, out: &List) -> Result<()> {
        rows_out(
            self.shape(),
            |row, costs| self.read().copy_row(row, costs),
            |at, costs| host::write_f64(out, at, costs),
        )
    }

    /// In a stack each step has three parts, of which the first is its change of plane.
    #[wasm_bindgen(js_name = copySteps)]
    pub fn copy_steps(&self, out: &List) -> Result<()> {
        let field = self.trace()?;
        if let Some(stack) = field.stack() {
            let fill = |row: usize, steps: &mut [[i32; 3]]| {
                let (flat, _) = steps.as_flattened_mut().as_chunks_mut::<2>();
                field.copy_steps_row(row, &mut flat[..field.cols()])?;
                // From the last back, so that no pair is overwritten before it is read.
                for col in (0..steps.len()).rev() {
                    let [down, right] = steps.as_flattened().as_chunks().0[col];
                    let end = Cell::new(row.wrapping_add_signed(down as isize), col);
                    let (from, to) = (stack.place(Cell::new(row, col)), stack.place(end));
                    steps[col] = [
                        to.0 as i32 - from.0 as i32,
                        to.1 as i32 - from.1 as i32,
                        right,
                    ];
                }
                Ok(())
            };
            return rows_out(self.shape(), fill, |at, steps| {
                host::write_i32(out, 3 * at, steps.as_flattened())
            });
        }
        rows_out(
            self.shape(),
            |row, steps| field.copy_steps_row(row, steps),
            |at, steps| host::write_i32(out, 2 * at, steps.as_flattened()),
        )
    }

    /// In an `Int32Array`, the library's `u32::MAX` for no source becomes -1.
    #[wasm_bindgen(js_name = copyNearest)]
    pub fn copy_nearest(&self, out: &List) -> Result<()> {
        let field = self.trace()?;
        rows_out(
            self.shape(),
            |row, sources| field.copy_nearest_row(row, sources),
            |at, sources| host::write_u32(out, at, sources),
        )
    }

    pub fn get(&mut self, row: usize, col: usize) -> Result<Option<f64>> {
        Ok(self.live()?.grid().class((row, col)).map(Cost::to_f64))
    }

    #[wasm_bindgen(js_name = setMany)]
    pub fn set_many(&mut self, pairs: &List, weights: &List) -> Result<()> {
        Ok(self.live()?.set_many(edits(pairs, weights)?)?)
    }

    #[wasm_bindgen(js_name = addLinks)]
    pub fn add_links(&mut self, ends: &List, prices: &List) -> Result<()> {
        Ok(self.live()?.add_links(links(ends, prices)?)?)
    }

    #[wasm_bindgen(js_name = removeLinks)]
    pub fn remove_links(&mut self, ends: &List) -> Result<usize> {
        Ok(self.live()?.remove_links(pairs(ends)?)?)
    }

    #[wasm_bindgen(js_name = setSources)]
    pub fn set_sources(&mut self, pairs: &List, starts: Option<List>) -> Result<()> {
        Ok(self.live()?.set_sources(sources(pairs, starts)?)?)
    }

    #[wasm_bindgen(js_name = toGrid)]
    pub fn grid(&mut self) -> Result<Grid> {
        check_headroom()?;
        Ok(self.live()?.grid().clone().into())
    }
}
