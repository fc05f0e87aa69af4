//! What `js/host.js` does for this module. Functions that allocate may throw, so they are caught.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A typed array, or a plain one.
    pub type List;
    #[wasm_bindgen(method, getter)]
    pub fn length(this: &List) -> usize;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn item(this: &List, index: usize) -> JsValue;
}

#[wasm_bindgen(raw_module = "../../js/host.js")]
extern "C" {
    #[wasm_bindgen(js_name = rangeError)]
    pub fn range_error(message: &str, code: &str) -> JsValue;
    #[wasm_bindgen(js_name = settingError)]
    pub fn setting_error(message: &str, is_wrong_kind: bool) -> JsValue;
    #[wasm_bindgen(js_name = mazeError)]
    pub fn maze_error(message: &str, case: f64, line: f64, column: f64) -> JsValue;

    #[wasm_bindgen(js_name = write)]
    pub fn write_f64(to: &List, at: usize, values: &[f64]);
    #[wasm_bindgen(js_name = write)]
    pub fn write_i32(to: &List, at: usize, values: &[i32]);
    #[wasm_bindgen(js_name = write)]
    pub fn write_u32(to: &List, at: usize, values: &[u32]);

    #[wasm_bindgen(catch, js_name = toCells)]
    pub fn cells(pairs: &[u32]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = toRoute)]
    pub fn route(
        cells: JsValue,
        times: &[f64],
        waypoints: JsValue,
        points: &[f64],
        length: f64,
        goal_index: Option<usize>,
        exact_cost: Option<u64>,
    ) -> Result<JsValue, JsValue>;

    /// Gathers what is found in a text of mazes.
    pub type Findings;
    #[wasm_bindgen(catch, method)]
    pub fn note(this: &Findings, note: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    pub fn maze(this: &Findings, rows: usize, cols: usize, weights: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, method)]
    pub fn answer(
        this: &Findings,
        text: &[u8],
        seconds: Option<f64>,
        cells: JsValue,
    ) -> Result<(), JsValue>;
}

/// A number type that has a typed array.
pub trait Element: Copy + Default {
    /// Fills `to` from a list of the same length.
    fn read(to: &mut [Self], from: &List);
}

macro_rules! elements {
    ($($number:ident)*) => {$(
        impl Element for $number {
            fn read(to: &mut [Self], from: &List) {
                #[wasm_bindgen(raw_module = "../../js/host.js")]
                extern "C" {
                    #[wasm_bindgen(js_name = read)]
                    fn $number(to: &mut [$number], from: &List);
                }
                $number(to, from);
            }
        }
    )*};
}
elements!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);
