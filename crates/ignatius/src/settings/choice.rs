//! The names of the variants of each enum.

use super::value::{Fault, Value};
use crate::model::{Charge, Corners, Direction, Moves, Ties, Wrap};

pub(super) trait Choice: Copy + PartialEq + 'static {
    const NAMES: &'static [&'static str];
    /// In the order of their names.
    const ALL: &'static [Self];

    fn of(value: &Value) -> Result<Self, Fault> {
        let is_given = |name: &&str| matches!(value, Value::Text(text) if text == name);
        let index = Self::NAMES.iter().position(is_given);
        (index.map(|index| Self::ALL[index])).ok_or_else(|| Fault::Range(either(Self::NAMES)))
    }

    fn value(self) -> Value {
        let index = Self::ALL.iter().position(|&choice| choice == self);
        Value::parse(Self::NAMES[index.expect("every variant is named")])
    }
}

macro_rules! choices {
    ($($kind:ident { $($name:literal => $variant:ident),* })*) => {$(
        impl Choice for $kind {
            const NAMES: &'static [&'static str] = &[$($name),*];
            const ALL: &'static [Self] = &[$(Self::$variant),*];
        }
    )*};
}

choices! {
    Moves {
        "4" => Four, "8" => Eight, "16" => Sixteen, "hex-odd-r" => HexOddR, "hex-even-r" => HexEvenR,
        "hex-odd-q" => HexOddQ, "hex-even-q" => HexEvenQ, "hex-axial" => HexAxial,
        "6" => Six, "18" => Eighteen, "26" => TwentySix, "any" => Any
    }
    Charge { "enter" => Enter, "leave" => Leave, "mean" => Mean }
    Corners { "allow" => Allow, "one-open" => OneOpen, "forbid" => Forbid, "pay" => Pay }
    Wrap { "cols" => Cols, "rows" => Rows, "both" => Both, "none" => None }
    Ties { "straight" => Straight, "fewest-turns" => FewestTurns }
    Direction { "from" => From, "towards" => Towards }
}

/// Such as "a, b or c".
pub(super) fn either(names: &[&str]) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
