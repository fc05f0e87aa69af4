//! Numbers and text from C, as the library's costs and settings.

use crate::buffers;
use crate::status::{Failure, Result, Status};
use ignatius::Cost;
use ignatius::settings::Value;
use serde_json::Value as Json;
use std::ffi::c_char;

/// From here on, a double may be a rounded integer.
const FIRST_INEXACT: f64 = (1u64 << 53) as f64;

/// A whole number counts as an integer, so that it keeps totals exact.
pub fn cost_in(number: f64) -> Cost {
    match number.fract() == 0.0 && number.abs() < FIRST_INEXACT {
        true => (number as i64).into(),
        false => number.into(),
    }
}

/// Infinity stands for a wall, and for no route.
pub fn cost_out(cost: Option<Cost>) -> f64 {
    cost.map_or(f64::INFINITY, Cost::to_f64)
}

/// A setting's name, and its value as a command line would give it, or in JSON.
///
/// # Safety
/// As [`buffers::text`], for both.
pub unsafe fn text_setting<'a>(
    name: *const c_char,
    value: *const c_char,
) -> Result<(&'a str, Value)> {
    let name = unsafe { buffers::text("name", name) }?;
    let text = unsafe { buffers::text("value", value) }?.trim();
    if !text.starts_with(['[', '{']) && !matches!(text, "true" | "false") {
        return Ok((name, Value::parse(text)));
    }
    match serde_json::from_str(text) {
        Ok(json) => Ok((name, value_of(json))),
        Err(error) => {
            let message = format!("the value of {name} is not JSON: {error}");
            Err(Failure::new(Status::Invalid, message))
        }
    }
}

/// # Safety
/// As [`buffers::text`].
pub unsafe fn number_setting<'a>(name: *const c_char, value: f64) -> Result<(&'a str, Value)> {
    let name = unsafe { buffers::text("name", name) }?;
    Ok((name, Value::Number(cost_in(value))))
}

fn value_of(json: Json) -> Value {
    match json {
        Json::Null => Value::None,
        Json::Bool(flag) => Value::Flag(flag),
        Json::Number(number) => Value::parse(&number.to_string()),
        Json::String(text) => Value::Text(text),
        Json::Array(items) => Value::List(items.into_iter().map(value_of).collect()),
        Json::Object(entries) => {
            let entries = entries.into_iter();
            Value::Record(entries.map(|(name, json)| (name, value_of(json))).collect())
        }
    }
}
