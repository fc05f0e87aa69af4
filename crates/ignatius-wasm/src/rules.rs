//! Making a grid: its weights, and then each of its rules. `js/rules.js` gives the order.

use crate::convert::{Result, cells, cost, costs};
use crate::grid::Grid;
use crate::host::{self, Element, List};
use crate::memory::{collect, copy_in};
use ignatius::{Census, Charge, Corners, Moves, Rules, Walk, Weight, Wrap};
use wasm_bindgen::prelude::*;

const MOVES: [(&str, Moves); 8] = [
    ("4", Moves::Four),
    ("8", Moves::Eight),
    ("16", Moves::Sixteen),
    ("hex-odd-r", Moves::HexOddR),
    ("hex-even-r", Moves::HexEvenR),
    ("hex-odd-q", Moves::HexOddQ),
    ("hex-even-q", Moves::HexEvenQ),
    ("hex-axial", Moves::HexAxial),
];
const CHARGES: [(&str, Charge); 3] = [
    ("enter", Charge::Enter),
    ("leave", Charge::Leave),
    ("mean", Charge::Mean),
];
const CORNERS: [(&str, Corners); 3] = [
    ("allow", Corners::Allow),
    ("one-open", Corners::OneOpen),
    ("forbid", Corners::Forbid),
];
const WRAPS: [(&str, Wrap); 4] = [
    ("none", Wrap::None),
    ("cols", Wrap::Cols),
    ("rows", Wrap::Rows),
    ("both", Wrap::Both),
];

fn unknown<T>(name: &str) -> Result<T> {
    Err(host::range_error(&format!("unknown rule {name}"), "value").into())
}

fn named<T: Copy>(choices: &[(&str, T)], name: &str) -> Result<T> {
    let found = choices.iter().find(|choice| choice.0 == name);
    found.map_or_else(|| unknown(name), |choice| Ok(choice.1))
}

fn grid_of<W: Element + Weight>(rows: usize, cols: usize, weights: &List) -> Result<Grid> {
    let weights = copy_in::<W>(weights)?;
    Ok(Grid(ignatius::Grid::new(rows, cols, weights)?))
}

/// `numbers` are a table's pairs, or Naismith's coefficients with NaN for the usual ones.
fn walk(name: &str, numbers: &List) -> Result<Walk> {
    let numbers = copy_in::<f64>(numbers)?;
    let mut walk = match name {
        "tobler" => Walk::Tobler,
        "tobler-factor" => Walk::ToblerFactor,
        "naismith" => Walk::NAISMITH,
        "surface" => Walk::Surface,
        "table" => Walk::Table(collect(
            numbers.as_chunks::<2>().0.iter().map(|&pair| pair.into()),
        )?),
        other => return unknown(other),
    };
    if let Walk::Naismith {
        level,
        up,
        down,
        steep_down,
        steep_slope,
    } = &mut walk
    {
        let coefficients = [level, up, down, steep_down, steep_slope];
        for (coefficient, given) in coefficients.into_iter().zip(numbers) {
            if !given.is_nan() {
                *coefficient = given;
            }
        }
    }
    Ok(walk)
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

    #[wasm_bindgen(js_name = withRules)]
    pub fn with_rules(self, moves: &str, charge: &str, corners: &str, wrap: &str) -> Result<Self> {
        let rules = Rules::new()
            .with_moves(named(&MOVES, moves)?)
            .with_charge(named(&CHARGES, charge)?)
            .with_corners(named(&CORNERS, corners)?)
            .with_wrap(named(&WRAPS, wrap)?);
        Ok(Self(self.0.with_rules(rules)))
    }

    #[wasm_bindgen(js_name = withLengths)]
    pub fn with_lengths(
        self,
        height: f64,
        width: f64,
        diagonal: Option<f64>,
        charge_start: bool,
    ) -> Result<Self> {
        let rules = self.0.rules().with_charge_start(charge_start);
        let mut rules = rules.with_cell_size(height, width)?;
        if let Some(length) = diagonal {
            rules = rules.with_diagonal(length)?;
        }
        Ok(Self(self.0.with_rules(rules)))
    }

    #[wasm_bindgen(js_name = withWall)]
    pub fn with_wall(self, weight: JsValue) -> Self {
        Self(self.0.with_wall(cost(weight)))
    }

    /// `walls` are the weights that were named as walls. An array has no mark for missing data.
    #[wasm_bindgen(js_name = zerosCostOne)]
    pub fn zeros_cost_one(&self, walls: Option<List>) -> Result<bool> {
        let walls = walls.as_ref().map(copy_in::<f64>).transpose()?;
        Ok(Census::of(&self.0, 0).zeros_cost_one(walls.as_deref())?)
    }

    #[wasm_bindgen(js_name = withOpenCellsAtOne)]
    pub fn with_open_cells_at_one(self) -> Result<Self> {
        Ok(Self(self.0.with_open_cells_at_one()?))
    }

    /// `lengths` has a number or `undefined` for each pair of `offsets`.
    #[wasm_bindgen(js_name = withOwnMoves)]
    pub fn with_own_moves(self, offsets: &List, lengths: &List) -> Result<Self> {
        let offsets = copy_in::<i32>(offsets)?;
        let moves = offsets.as_chunks().0.iter().enumerate();
        let moves = moves.map(|(index, &[down, right])| {
            let offset = (down as isize, right as isize);
            (offset, lengths.item(index).as_f64())
        });
        Ok(Self(self.0.with_own_moves(moves)?))
    }

    #[wasm_bindgen(js_name = withBlocked)]
    pub fn with_blocked(self, down: isize, right: isize, mask: &List) -> Result<Self> {
        let mask = collect(copy_in::<u8>(mask)?.into_iter().map(|flag| flag != 0))?;
        Ok(Self(self.0.with_blocked((down, right), &mask)?))
    }

    #[wasm_bindgen(js_name = withElevation)]
    pub fn with_elevation(self, heights: &List, model: &str, numbers: &List) -> Result<Self> {
        let (heights, walk) = (copy_in::<f64>(heights)?, walk(model, numbers)?);
        Ok(Self(self.0.with_elevation(heights, walk)?))
    }

    #[wasm_bindgen(js_name = withMaxSlope)]
    pub fn with_max_slope(self, slope: f64) -> Result<Self> {
        Ok(Self(self.0.with_max_slope(slope)?))
    }

    /// `ends` has two cells for each of the `prices`.
    #[wasm_bindgen(js_name = withLinks)]
    pub fn with_links(self, ends: &List, prices: &List) -> Result<Self> {
        let ends = cells(ends)?;
        let links = ends.as_chunks().0.iter().zip(costs(prices)?);
        let links = links.map(|(&[from, to], price)| (from, to, price));
        Ok(Self(self.0.with_links(links)?))
    }

    /// Refuses rules that make no sense together now, and not at the first query.
    pub fn checked(self) -> Result<Self> {
        self.0.offsets()?;
        Ok(self)
    }
}
