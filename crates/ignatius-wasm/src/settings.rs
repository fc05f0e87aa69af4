//! Rules and options as the library's [settings](ignatius::settings), which it names, parses and checks.

use crate::convert::cost;
use crate::host::{self, List};
use crate::thrown::Result;
use ignatius::settings::{Settings, Value};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What `js/settings.js` makes of an object. If it is no plain one, it has only a description.
    pub type Record;
    #[wasm_bindgen(method, getter)]
    fn names(this: &Record) -> List;
    #[wasm_bindgen(method, getter)]
    fn values(this: &Record) -> List;
    #[wasm_bindgen(method, getter)]
    fn description(this: &Record) -> Option<String>;
}

fn items(list: List) -> impl Iterator<Item = JsValue> {
    (0..list.length()).map(move |index| list.item(index))
}

fn entries(record: &Record) -> impl Iterator<Item = (String, Value)> + use<> {
    let names = items(record.names()).map(|name| name.as_string().unwrap_or_default());
    names.zip(items(record.values()).map(value_of))
}

fn value_of(given: JsValue) -> Value {
    if given.is_undefined() {
        Value::None
    } else if let Some(flag) = given.as_bool() {
        Value::Flag(flag)
    } else if let Some(text) = given.as_string() {
        Value::Text(text)
    } else if given.is_array() {
        Value::List(items(given.unchecked_into()).map(value_of).collect())
    } else if given.is_object() {
        let record: Record = given.unchecked_into();
        (record.description())
            .map_or_else(|| Value::Record(entries(&record).collect()), Value::Other)
    } else {
        Value::Number(cost(given))
    }
}

/// The defaults, as a record changes them.
pub fn read<S: Settings + Default>(record: Option<Record>) -> Result<S> {
    change(S::default(), record)
}

pub fn change<S: Settings>(mut settings: S, record: Option<Record>) -> Result<S> {
    settings
        .set_all(&Vec::from_iter(record.iter().flat_map(entries)))
        .map_err(|refusal| host::setting_error(&refusal.to_string(), refusal.is_wrong_kind))?;
    Ok(settings)
}
