//! A route's search in slices, which takes its grid as it is at each one.

use crate::convert::{cells, route_out};
use crate::grid::Grid;
use crate::host::List;
use crate::memory::check_headroom;
use crate::settings::{self, Record};
use crate::thrown::Result;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RouteSearch {
    grid: Grid,
    search: Box<ignatius::RouteSearch>,
}

#[wasm_bindgen]
impl Grid {
    #[wasm_bindgen(js_name = beginRoute)]
    pub fn begin_route(
        &self,
        starts: &List,
        goals: &List,
        given: Option<Record>,
    ) -> Result<RouteSearch> {
        check_headroom()?;
        let mut search = Box::<ignatius::RouteSearch>::default();
        search.begin(
            &self.priced()?,
            cells(starts)?,
            cells(goals)?,
            settings::read(given)?,
        )?;
        Ok(RouteSearch {
            grid: self.clone(),
            search,
        })
    }
}

#[wasm_bindgen]
impl RouteSearch {
    pub fn advance(&mut self, work: f64) -> Result<bool> {
        check_headroom()?;
        Ok(self.search.advance(&self.grid.priced()?, work as u64)?)
    }

    /// Undefined until the search is finished.
    pub fn route(&self) -> Result<JsValue> {
        match self.search.is_finished() {
            true => route_out(self.search.route().cloned()),
            false => Ok(JsValue::UNDEFINED),
        }
    }

    pub fn work(&self) -> f64 {
        self.search.work() as f64
    }

    pub fn restarts(&self) -> f64 {
        self.search.restarts() as f64
    }
}
