//! The shapes of the words in an answer.

use crate::Cell;
use std::fmt;

/// A cell as an answer names it, which may lie outside the maze on any side.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Place(i64, i64);

impl Place {
    pub(super) fn of(cell: Cell) -> Self {
        Self(cell.row as i64, cell.col as i64)
    }

    pub(super) fn cell(self) -> Option<Cell> {
        Some(Cell {
            row: self.0.try_into().ok()?,
            col: self.1.try_into().ok()?,
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.0, self.1)
    }
}

/// What follows the second on a line.
pub(super) enum Action {
    Step(Place, Place),
    /// The word `FIGHT`; `AT` and the place are words of their own.
    Fight,
}

/// What is left of a word. Each method takes something off its front.
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [u8],
    pub(super) ignores_case: bool,
}

impl Cursor<'_> {
    /// Runs `parse`, which must use up the word.
    pub(super) fn whole<T>(mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        parse(&mut self).filter(|_| self.rest.is_empty())
    }

    pub(super) fn text(&mut self, text: &str) -> Option<()> {
        let (front, rest) = self.rest.split_at_checked(text.len())?;
        let text = text.as_bytes();
        (front == text || (self.ignores_case && front.eq_ignore_ascii_case(text)))
            .then(|| self.rest = rest)
    }

    /// An integer as `printf` prints it: no plus sign, no leading zero and no `-0`.
    pub(super) fn number(&mut self) -> Option<i64> {
        let sign = if self.text("-").is_some() { -1 } else { 1 };
        let len = self.rest.iter().take_while(|b| b.is_ascii_digit()).count();
        let digits = self.rest.split_off(..len)?;
        match digits {
            b"0" if sign == 1 => Some(0),
            [] | [b'0', ..] => None,
            _ => digits.iter().try_fold(0_i64, |n, digit| {
                n.checked_mul(10)?
                    .checked_add(sign * i64::from(digit - b'0'))
            }),
        }
    }

    pub(super) fn place(&mut self) -> Option<Place> {
        self.text("(")?;
        let row = self.number()?;
        self.text(",")?;
        let col = self.number()?;
        self.text(")")?;
        Some(Place(row, col))
    }

    /// `7s:(1,3)->(1,4)` or `8s:FIGHT`.
    pub(super) fn timed_action(&mut self) -> Option<(i64, Action)> {
        let second = self.number()?;
        self.text("s:")?;
        if self.text("FIGHT").is_some() {
            return Some((second, Action::Fight));
        }
        let from = self.place()?;
        self.text("->")?;
        Some((second, Action::Step(from, self.place()?)))
    }
}
