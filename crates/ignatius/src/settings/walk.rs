//! Models of walking, and slopes, as users write them.

use super::choice::either;
use super::value::{Fault, Value};
use crate::model::Walk;

pub(super) const NAMES: &[&str] = &["tobler", "tobler-factor", "naismith", "surface"];
const NAMED: [Walk; 4] = [
    Walk::Tobler,
    Walk::ToblerFactor,
    Walk::NAISMITH,
    Walk::Surface,
];
/// Of Naismith's rule, in the order of `r.walk`'s `walk_coeff` and `slope_factor`.
const COEFFICIENTS: [&str; 5] = ["level", "up", "down", "steep_down", "steep_slope"];

fn coefficients(walk: &mut Walk) -> Option<[&mut f64; 5]> {
    match walk {
        Walk::Naismith {
            level,
            up,
            down,
            steep_down,
            steep_slope,
        } => Some([level, up, down, steep_down, steep_slope]),
        _ => None,
    }
}

/// Naismith's rule with some of its coefficients, by their positions, changed.
fn naismith(changes: impl IntoIterator<Item = (usize, f64)>) -> Walk {
    let mut walk = Walk::NAISMITH;
    for (position, number) in changes {
        *coefficients(&mut walk).expect("it is Naismith's")[position] = number;
    }
    walk
}

pub(super) fn read(value: &Value) -> Result<Walk, Fault> {
    let expected = || {
        format!(
            "{}, Naismith's coefficients, or pairs of a slope and a factor",
            NAMES.join(", ")
        )
    };
    match value {
        Value::Text(text) => match text.to_ascii_lowercase().split_once(':') {
            Some(("naismith", list)) => match Value::parse(list).floats() {
                Some(numbers) if matches!(numbers.len(), 4 | 5) => {
                    Ok(naismith(numbers.into_iter().enumerate()))
                }
                _ => Err(Fault::Range(
                    "naismith: with four or five numbers, such as 0.72,6,1.9998,-1.9998".into(),
                )),
            },
            _ => (NAMES
                .iter()
                .position(|name| name.eq_ignore_ascii_case(text)))
            .map(|index| NAMED[index].clone())
            .ok_or_else(|| Fault::Range(expected())),
        },
        Value::Record(entries) => {
            let expected = || format!("numbers for Naismith's {}", either(&COEFFICIENTS));
            let change = |(name, value): &(String, Value)| {
                let position = COEFFICIENTS.iter().position(|known| known == name);
                let number = value.number().map_err(|_| Fault::Kind(expected()))?;
                Ok((
                    position.ok_or_else(|| Fault::Range(expected()))?,
                    number.to_f64(),
                ))
            };
            entries
                .iter()
                .map(change)
                .collect::<Result<Vec<_>, _>>()
                .map(naismith)
        }
        Value::List(rows) => {
            let pair = |row: &Value| Some(<[f64; 2]>::try_from(row.floats()?).ok()?.into());
            let pairs = rows.iter().map(pair).collect::<Option<_>>();
            pairs
                .map(Walk::Table)
                .ok_or_else(|| Fault::Kind(expected()))
        }
        _ => Err(Fault::Kind(expected())),
    }
}

pub(super) fn write(walk: &Walk) -> Value {
    if let Some(index) = NAMED.iter().position(|named| named == walk) {
        return Value::Text(NAMES[index].to_owned());
    }
    if let Walk::Table(pairs) = walk {
        return Value::List(
            pairs
                .iter()
                .map(|&(slope, factor)| Value::of_floats(&[slope, factor]))
                .collect(),
        );
    }
    let mut walk = walk.clone();
    let numbers = coefficients(&mut walk).expect("all other walks have names");
    let entry =
        |(name, number): (&str, &mut f64)| (name.to_owned(), Value::Number((*number).into()));
    Value::Record(COEFFICIENTS.into_iter().zip(numbers).map(entry).collect())
}

/// As rise over run, from `30deg`, `30%` or a number.
pub(super) fn read_slope(value: &Value) -> Result<f64, Fault> {
    let expected = || "a slope such as 30deg, 30% or 0.3".to_owned();
    let text = match value {
        Value::Number(slope) => return Ok(slope.to_f64()),
        Value::Text(text) => text.trim().to_ascii_lowercase(),
        _ => return Err(Fault::Kind(expected())),
    };
    let digits = text
        .trim_end_matches(|symbol: char| symbol.is_ascii_alphabetic() || "%° ".contains(symbol));
    match (digits.parse::<f64>(), text[digits.len()..].trim()) {
        (Ok(percent), "%") => Ok(percent / 100.0),
        // The tangent of 45 degrees rounds to just below 1, which would forbid that very slope.
        (Ok(degrees @ 0.0..=90.0), "deg" | "degree" | "degrees" | "°") => {
            Ok(degrees.to_radians().tan() * (1.0 + 4.0 * f64::EPSILON))
        }
        _ => Err(Fault::Range(expected())),
    }
}
