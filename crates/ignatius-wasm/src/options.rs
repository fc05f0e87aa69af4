//! The options of routes and fields.

use crate::convert::{Result, cells, cost, costs};
use crate::host::List;
use crate::memory::collect;
use ignatius::{Direction, FieldOptions, RouteOptions, Source, Ties};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What `js/options.js` makes of either kind of options.
    pub type Options;
    #[wasm_bindgen(method, getter)]
    fn budget(this: &Options) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = openEnds)]
    fn open_ends(this: &Options) -> bool;
    #[wasm_bindgen(method, getter)]
    fn partial(this: &Options) -> bool;
    #[wasm_bindgen(method, getter, js_name = fewestTurns)]
    fn fewest_turns(this: &Options) -> bool;
    #[wasm_bindgen(method, getter)]
    fn towards(this: &Options) -> bool;
}

pub fn of_route(given: Option<Options>) -> RouteOptions {
    let mut options = RouteOptions::new();
    let Some(given) = given else { return options };
    if !given.budget().is_undefined() {
        options = options.with_budget(cost(given.budget()));
    }
    if given.fewest_turns() {
        options = options.with_ties(Ties::FewestTurns);
    }
    options
        .with_partial(given.partial())
        .with_open_ends(given.open_ends())
}

pub fn of_field(given: &Options) -> FieldOptions {
    let mut options = FieldOptions::new().with_open_ends(given.open_ends());
    if !given.budget().is_undefined() {
        options = options.with_budget(cost(given.budget()));
    }
    if given.towards() {
        options = options.with_direction(Direction::Towards);
    }
    options
}

pub fn sources(pairs: &List, starts: Option<List>) -> Result<Vec<Source>> {
    let cells = cells(pairs)?.into_iter();
    match starts {
        None => collect(cells.map(Source::from)),
        Some(starts) => {
            let sources = cells.zip(costs(&starts)?);
            collect(sources.map(|(cell, start)| Source::new(cell, start)))
        }
    }
}
