//! What a user gives for a setting.

use crate::model::{Cost, Error};
use std::fmt;

/// A value in the few shapes that every language has.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Nothing was given, so the setting stays as it is.
    None,
    /// True or false.
    Flag(bool),
    /// An integer or a float.
    Number(Cost),
    /// A name, or a number with a unit.
    Text(String),
    /// Any sequence.
    List(Vec<Value>),
    /// Values by name.
    Record(Vec<(String, Value)>),
    /// Anything else, as a message should call it.
    Other(String),
}

/// What is wrong with a value.
pub(super) enum Fault {
    /// It is not even of the kind that is described.
    Kind(String),
    /// It is of the right kind, but is not what is described.
    Range(String),
    /// The library refused it.
    Refused(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl Value {
    /// From a command line: a number, numbers between commas, or else text.
    pub fn parse(text: &str) -> Self {
        let number = |part: &str| {
            let whole = part.trim().parse::<i128>().map(Cost::from);
            whole
                .or_else(|_| part.trim().parse::<f64>().map(Cost::from))
                .map(Self::Number)
        };
        match text.split(',').map(number).collect::<Result<Vec<_>, _>>() {
            Ok(mut numbers) if numbers.len() == 1 => numbers.remove(0),
            Ok(numbers) => Self::List(numbers),
            Err(_) => Self::Text(text.to_owned()),
        }
    }

    pub(super) fn flag(&self) -> Result<bool, Fault> {
        match *self {
            Self::Flag(flag) => Ok(flag),
            _ => Err(Fault::Kind("true or false".into())),
        }
    }

    pub(super) fn number(&self) -> Result<Cost, Fault> {
        match *self {
            Self::Number(number) => Ok(number),
            _ => Err(Fault::Kind("a number".into())),
        }
    }

    /// The items of a list, if all are numbers.
    pub(super) fn floats(&self) -> Option<Vec<f64>> {
        match self {
            Self::List(items) => items
                .iter()
                .map(|item| Some(item.number().ok()?.to_f64()))
                .collect(),
            _ => None,
        }
    }

    /// Whole rows down and columns right.
    pub(super) fn offset(&self) -> Result<(isize, isize), Fault> {
        let expected = || "a move: whole rows down and columns right".to_owned();
        match self.floats().as_deref() {
            Some(&[down, right]) if down.fract() == 0.0 && right.fract() == 0.0 => {
                Ok((down as isize, right as isize))
            }
            Some(_) => Err(Fault::Range(expected())),
            None => Err(Fault::Kind(expected())),
        }
    }

    pub(super) fn of_offset((down, right): (isize, isize)) -> Self {
        Self::List(
            [down, right]
                .map(|part| Self::Number((part as i64).into()))
                .into(),
        )
    }

    pub(super) fn of_floats(numbers: &[f64]) -> Self {
        Self::List(
            numbers
                .iter()
                .map(|&number| Self::Number(number.into()))
                .collect(),
        )
    }
}

/// For a message, so it is cut short.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_ITEMS: usize = 6;
        const MOST_LETTERS: usize = 40;
        match self {
            Self::None => f.write_str("nothing"),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(
                f,
                "{:?}",
                String::from_iter(text.chars().take(MOST_LETTERS))
            ),
            Self::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().take(MOST_ITEMS).enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str(if items.len() > MOST_ITEMS {
                    ", ...]"
                } else {
                    "]"
                })
            }
            Self::Record(entries) => {
                let names = entries.iter().map(|entry| Self::Text(entry.0.clone()));
                write!(f, "values named {}", Self::List(names.collect()))
            }
            Self::Other(name) => f.write_str(name),
        }
    }
}
