//! The rules of a grid, by name. Those that have a value for each cell are methods of [`Rulebook`].

use super::choice::{Choice, either};
use super::table::{Setting, SettingError, Settings};
use super::value::{Fault, Value};
use super::walk;
use crate::model::{Charge, Corners, MAX_SIDE, Moves, Offset, Rules, Wrap};
use crate::rulebook::Rulebook;

/// The row for one of the [`Rules`] that is a choice, with its getter and its setter there.
macro_rules! choice {
    ($name:ident, $with:ident, $choice:ident) => {
        Setting {
            name: stringify!($name),
            choices: $choice::NAMES,
            set: |book, value| book.change(|rules| Ok(rules.$with($choice::of(value)?))),
            get: |book| book.rules.$name().value(),
        }
    };
}

/// The row for a layer that is one number. Its range is checked when the rules are compiled.
macro_rules! number {
    ($name:ident) => {
        Setting {
            name: stringify!($name),
            choices: &[],
            set: |book, value| {
                value
                    .number()
                    .map(|number| book.layers.$name = Some(number.to_f64()))
            },
            get: |book| optional(book.layers.$name),
        }
    };
}

impl Settings for Rulebook {
    const TABLE: &'static [Setting<Self>] = &[
        Setting {
            name: "moves",
            choices: Moves::NAMES,
            set: set_moves,
            get: moves_of,
        },
        choice!(charge, with_charge, Charge),
        Setting {
            name: "charge_start",
            choices: &[],
            set: |book, value| book.change(|rules| Ok(rules.with_charge_start(value.flag()?))),
            get: |book| Value::Flag(book.rules.charge_start()),
        },
        Setting {
            name: "cell_size",
            choices: &[],
            set: set_cell_size,
            get: |book| {
                let (height, width) = book.rules.cell_size();
                Value::of_floats(&Vec::from_iter(
                    book.layers.depth.into_iter().chain([height, width]),
                ))
            },
        },
        Setting {
            name: "diagonal",
            choices: &[],
            set: |book, value| book.change(|rules| with_diagonal(rules, value)),
            get: |book| optional(book.rules.has_own_diagonal().then(|| book.rules.diagonal())),
        },
        choice!(corners, with_corners, Corners),
        choice!(wrap, with_wrap, Wrap),
        Setting {
            name: "walk",
            choices: walk::NAMES,
            set: |book, value| walk::read(value).map(|walk| book.walk = Some(walk)),
            get: |book| book.walk.as_ref().map_or(Value::None, walk::write),
        },
        Setting {
            name: "max_slope",
            choices: &[],
            set: |book, value| {
                walk::read_slope(value).map(|slope| book.layers.max_slope = Some(slope))
            },
            get: |book| optional(book.layers.max_slope),
        },
        number!(turn_cost),
        number!(max_turn),
    ];

    /// The rules cannot tell the default charge, which gives way to the mean, from one that was asked for.
    fn check_given(&self, name: &str, value: &Value) -> Result<(), SettingError> {
        let is_overruled = name == "charge"
            && self.layers.are_at_any_angle(&self.rules)
            && Charge::of(value).is_ok_and(|charge| charge != Charge::Mean);
        match is_overruled {
            true => Err(SettingError {
                name: name.to_owned(),
                reason: format!("must be \"mean\" with moves at any angle, not {value}"),
                is_wrong_kind: false,
            }),
            false => Ok(()),
        }
    }
}

impl Rulebook {
    /// The name of a rule that is set and has no effect, with the reason.
    pub fn idle_setting(&self) -> Option<(&'static str, &'static str)> {
        let reason = match self.rules.moves() {
            _ if self.layers.own_moves.is_some() => return None,
            Moves::Four => "has no effect with four moves; 8 moves allow diagonal steps",
            Moves::Six => "has no effect with six moves; 18 or 26 moves allow diagonal steps",
            _ => return None,
        };
        let name = match self.rules.has_own_diagonal() {
            true => Some("diagonal"),
            false => (self.rules.corners() != Corners::Allow).then_some("corners"),
        };
        name.map(|name| (name, reason))
    }

    fn change(&mut self, changed: impl FnOnce(Rules) -> Result<Rules, Fault>) -> Result<(), Fault> {
        changed(self.rules).map(|rules| self.rules = rules)
    }
}

fn optional(number: Option<f64>) -> Value {
    number.map_or(Value::None, |number| Value::Number(number.into()))
}

fn set_cell_size(book: &mut Rulebook, value: &Value) -> Result<(), Fault> {
    let expected =
        || "a number, or a height and a width, or in a volume a depth before those".to_owned();
    let (depth, height, width) = match (value, value.floats().as_deref()) {
        (Value::Number(side), _) => (None, side.to_f64(), side.to_f64()),
        (_, Some(&[height, width])) => (None, height, width),
        (_, Some(&[depth, height, width])) => (Some(depth), height, width),
        (_, Some(_)) => return Err(Fault::Range(expected())),
        (_, None) => return Err(Fault::Kind(expected())),
    };
    book.change(|rules| Ok(rules.with_cell_size(height, width)?))?;
    book.layers.depth = depth;
    Ok(())
}

fn with_diagonal(rules: Rules, value: &Value) -> Result<Rules, Fault> {
    let expected = |_| Fault::Kind("the length of a diagonal step, which 8 moves allow".into());
    Ok(rules.with_diagonal(value.number().map_err(expected)?.to_f64())?)
}

fn set_moves(book: &mut Rulebook, value: &Value) -> Result<(), Fault> {
    let expected = format!("{}, or a list of moves", either(Moves::NAMES));
    let named = match value {
        Value::List(own) => {
            let own = own.iter().map(own_move).collect::<Result<_, _>>()?;
            book.layers.own_moves = Some(own);
            return Ok(());
        }
        Value::Number(count) => Moves::of(&Value::Text(count.to_string())),
        Value::Text(_) => Moves::of(value),
        _ => return Err(Fault::Kind(expected)),
    };
    book.rules = book
        .rules
        .with_moves(named.map_err(|_| Fault::Range(expected))?);
    book.layers.own_moves = None;
    Ok(())
}

fn own_move(value: &Value) -> Result<(Offset, Option<f64>), Fault> {
    let expected = || {
        "a list of moves, each of whole rows down and columns right, and perhaps a length"
            .to_owned()
    };
    let (down, right, length) = match value.floats().as_deref() {
        Some(&[down, right]) => (down, right, None),
        Some(&[down, right, length]) => (down, right, Some(length)),
        Some(_) => return Err(Fault::Range(expected())),
        None => return Err(Fault::Kind(expected())),
    };
    if down.fract() != 0.0 || right.fract() != 0.0 {
        return Err(Fault::Kind(expected()));
    } else if down.abs().max(right.abs()) >= MAX_SIDE as f64 {
        return Err(Fault::Range(
            "a list of moves, none longer than any grid".into(),
        ));
    }
    Ok(((down as isize, right as isize), length))
}

fn moves_of(book: &Rulebook) -> Value {
    let listed = |&((down, right), length): &(Offset, Option<f64>)| {
        let numbers = [(down as i64).into(), (right as i64).into()]
            .into_iter()
            .chain(length.map(Into::into));
        Value::List(numbers.map(Value::Number).collect())
    };
    match &book.layers.own_moves {
        Some(own) => Value::List(own.iter().map(listed).collect()),
        None => book.rules.moves().value(),
    }
}
