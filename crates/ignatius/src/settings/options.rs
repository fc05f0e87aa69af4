//! The options of routes and of fields, by name.

use super::choice::Choice;
use super::table::{Setting, Settings};
use super::value::Value;
use crate::model::{Direction, FieldOptions, RouteOptions, Ties};

/// The row for a field of the same name, by the kind of value that it holds.
macro_rules! option {
    ($name:ident: flag) => {
        option!($name, &[], |value: &Value| value.flag(), Value::Flag)
    };
    ($name:ident: number) => {
        option!(
            $name,
            &[],
            |value: &Value| value.number().map(Some),
            |number: Option<_>| number.map_or(Value::None, Value::Number)
        )
    };
    ($name:ident: offset) => {
        option!(
            $name,
            &[],
            |value: &Value| value.offset().map(Some),
            |offset: Option<_>| offset.map_or(Value::None, Value::of_offset)
        )
    };
    ($name:ident: $choice:ident) => {
        option!($name, $choice::NAMES, $choice::of, $choice::value)
    };
    ($name:ident, $choices:expr, $read:expr, $write:expr) => {
        Setting {
            name: stringify!($name),
            choices: $choices,
            set: |options, value| $read(value).map(|read| options.$name = read),
            get: |options| $write(options.$name),
        }
    };
}

impl Settings for RouteOptions {
    const TABLE: &'static [Setting<Self>] = &[
        option!(partial: flag),
        option!(budget: number),
        option!(open_ends: flag),
        option!(ties: Ties),
        option!(heading: offset),
        option!(within: number),
        option!(snap: number),
    ];
}

impl Settings for FieldOptions {
    const TABLE: &'static [Setting<Self>] = &[
        option!(budget: number),
        option!(direction: Direction),
        option!(open_ends: flag),
        option!(heading: offset),
    ];
}
