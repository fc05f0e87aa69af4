//! Making a grid: its weights, its walls and its rules.

use crate::convert::{cost, links};
use crate::grid::Grid;
use crate::host::{Element, List};
use crate::memory::{collect, copy_in};
use crate::settings::{self, Record};
use crate::thrown::Result;
use ignatius::{Census, Rulebook, Stack, Weight};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The rules that are data, as `js/rules.js` has checked them.
    pub type Layers;
    /// The rows down and the columns right of each move that has one of the masks.
    #[wasm_bindgen(method, getter, js_name = blockedMoves)]
    fn blocked_moves(this: &Layers) -> List;
    #[wasm_bindgen(method, getter, js_name = blockedMasks)]
    fn blocked_masks(this: &Layers) -> List;
    /// Two cells for each of the costs.
    #[wasm_bindgen(method, getter, js_name = linkEnds)]
    fn link_ends(this: &Layers) -> List;
    #[wasm_bindgen(method, getter, js_name = linkCosts)]
    fn link_costs(this: &Layers) -> List;
    #[wasm_bindgen(method, getter)]
    fn heights(this: &Layers) -> Option<List>;
}

fn grid_of<W: Element + Weight>(rows: usize, cols: usize, weights: &List) -> Result<Grid> {
    let weights = copy_in::<W>(weights)?;
    Ok(ignatius::Grid::new(rows, cols, weights)?.into())
}

/// The rows of the library's grid from the top of one plane to the top of the next. It refuses a size
/// that no stack can have.
#[wasm_bindgen(js_name = pitchOf)]
pub fn pitch_of(planes: usize, rows: usize, cols: usize) -> Result<usize> {
    let second = Stack::new(planes, rows, cols)?.cell(1, 0, 0);
    Ok(second.map_or(rows, |cell| cell.row))
}

/// A grid that is refused a rule is dropped.
#[wasm_bindgen]
impl Grid {
    /// `kind` is the name of the typed array's type.
    #[wasm_bindgen(constructor)]
    pub fn new(rows: usize, cols: usize, weights: &List, kind: &str) -> Result<Self> {
        let make = match kind {
            "Uint8Array" | "Uint8ClampedArray" => grid_of::<u8>,
            "Uint16Array" => grid_of::<u16>,
            "Uint32Array" => grid_of::<u32>,
            "BigUint64Array" => grid_of::<u64>,
            "Int8Array" => grid_of::<i8>,
            "Int16Array" => grid_of::<i16>,
            "Int32Array" => grid_of::<i32>,
            "BigInt64Array" => grid_of::<i64>,
            "Float16Array" | "Float32Array" => grid_of::<f32>,
            _ => grid_of::<f64>,
        };
        make(rows, cols, weights)
    }

    #[wasm_bindgen(js_name = withWall)]
    pub fn with_wall(self, weight: JsValue) -> Self {
        self.into_cells().with_wall(cost(weight)).into()
    }

    /// `walls` are the weights that were named as walls. An array has no mark for missing data.
    #[wasm_bindgen(js_name = zerosCostOne)]
    pub fn zeros_cost_one(&self, walls: Option<List>) -> Result<bool> {
        let walls = walls.as_ref().map(copy_in::<f64>).transpose()?;
        Ok(Census::of(&self.priced()?, 0).zeros_cost_one(walls.as_deref())?)
    }

    #[wasm_bindgen(js_name = withOpenCellsAtOne)]
    pub fn with_open_cells_at_one(self) -> Result<Self> {
        Ok(self.into_cells().with_open_cells_at_one()?.into())
    }

    #[wasm_bindgen(js_name = withPlanes)]
    pub fn with_planes(self, planes: usize) -> Result<Self> {
        Ok(self.into_cells().with_planes(planes)?.into())
    }

    #[wasm_bindgen(js_name = withRules)]
    pub fn with_rules(self, named: Record, layers: &Layers) -> Result<Self> {
        let (grid, links) = (
            self.into_cells(),
            links(&layers.link_ends(), &layers.link_costs())?,
        );
        let defaults = grid
            .stack()
            .map_or_else(Rulebook::new, |_| Rulebook::for_planes());
        let mut book = settings::change(defaults, Some(named))?.with_links(links)?;
        let (moves, masks) = (
            copy_in::<i32>(&layers.blocked_moves())?,
            layers.blocked_masks(),
        );
        for (index, &[down, right]) in moves.as_chunks().0.iter().enumerate() {
            let flags = copy_in::<u8>(&masks.item(index).unchecked_into())?;
            let mask = collect(flags.into_iter().map(|flag| flag != 0))?;
            book = book.with_blocked((down as isize, right as isize), &mask)?;
        }
        if let Some(heights) = layers.heights() {
            book = book.with_elevation(copy_in::<f64>(&heights)?)?;
        }
        Ok(grid.with_rulebook(book)?.into())
    }
}
