//! What 0.2.0 saved through `serde` opens with its meaning. If it does not, mend the library, and
//! leave `values.jsonl` as it is. `write.rs` wrote that file.

mod facts;

use crate::{
    Cell, Charge, Corners, Cost, Direction, FieldOptions, Grid, Moves, Route, RouteOptions, Rules,
    Source, Ties, Walk, Wrap,
};
use facts::Facts;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
struct Stored {
    kind: String,
    name: String,
    json: Value,
    /// The pair `(value, 1u8)`. Postcard names no fields, so a field that was added at the end of
    /// the value would take the second member's byte.
    postcard: Vec<u8>,
    facts: Value,
}

#[test]
fn every_stored_value_opens_with_its_meaning() {
    let lines = include_str!("values.jsonl").lines();
    assert_eq!(lines.clone().count(), 94);
    for line in lines {
        let stored: Stored = serde_json::from_str(line).unwrap();
        macro_rules! check_as_one_of {
            ($($kind:ident),*) => {
                match stored.kind.as_str() {
                    $(stringify!($kind) => check::<$kind>(&stored),)*
                    other => panic!("no type is called {other}"),
                }
            };
        }
        check_as_one_of!(
            Cell,
            Charge,
            Corners,
            Cost,
            Direction,
            FieldOptions,
            Grid,
            Moves,
            Route,
            RouteOptions,
            Rules,
            Source,
            Ties,
            Walk,
            Wrap
        );
    }
}

fn check<T: Facts + Serialize + DeserializeOwned>(stored: &Stored) {
    // A test's output shows only if it fails, and its last line then names the value.
    println!("{} {}", stored.kind, stored.name);
    let from_json: T = serde_json::from_str(&stored.json.to_string()).unwrap();
    let (from_pair, second): (T, u8) = postcard::from_bytes(&stored.postcard).unwrap();
    assert_eq!(second, 1);
    let alone: T = postcard::from_bytes(&stored.postcard[..stored.postcard.len() - 1]).unwrap();
    let json_again = serde_json::from_str(&serde_json::to_string(&from_json).unwrap()).unwrap();
    let postcard_again = postcard::from_bytes(&postcard::to_allocvec(&alone).unwrap()).unwrap();
    for (form, value) in [
        ("JSON", from_json),
        ("postcard, in a pair", from_pair),
        ("postcard", alone),
        ("JSON, saved again", json_again),
        ("postcard, saved again", postcard_again),
    ] {
        assert_same(&value.facts(), &stored.facts, form);
    }
}

/// Floats may differ in their last digits, as the systems' sines and exponentials do.
fn assert_same(found: &Value, recorded: &Value, place: &str) {
    match (found, recorded) {
        (Value::Object(found), Value::Object(recorded)) => {
            for (key, fact) in recorded {
                assert_same(&found[key], fact, &format!("{place}: {key}"));
            }
        }
        (Value::Array(found), Value::Array(recorded)) if found.len() == recorded.len() => {
            for (index, fact) in recorded.iter().enumerate() {
                assert_same(&found[index], fact, &format!("{place}[{index}]"));
            }
        }
        _ => match (found.as_f64(), recorded.as_f64()) {
            (Some(found), Some(recorded)) => assert!(
                (found - recorded).abs() <= 1e-12 * recorded.abs(),
                "{place}: found {found}, recorded {recorded}"
            ),
            _ => assert_eq!(found, recorded, "{place}"),
        },
    }
}
