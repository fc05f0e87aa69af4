//! Works out a table's decimal mark from its numbers.
//!
//! `1.5` and `1,5` each read one way only, and settle the mark for the file. `1,234` reads both
//! ways. It is read with its mark as the decimal one, and the file is refused if nothing confirms
//! that where it would be unusual.

use crate::error::{Result, bail};
use crate::text::decimal::Decimal;
use crate::text::delimiter::Delimiter;
use crate::text::line_reader::quoted;
use crate::text::number::Number;
use crate::{ErrorKind, Setting};

pub struct Notation {
    /// The mark that goes with the delimiter.
    usual: Decimal,
    mark: Option<Decimal>,
    given: bool,
    /// The first number that rests on a guess, and its line.
    guess: Option<(String, usize, Decimal)>,
}

impl Notation {
    pub fn new(given: Option<Decimal>, delimiter: Delimiter) -> Self {
        let usual = if delimiter == Delimiter::Semicolon {
            Decimal::Comma
        } else {
            Decimal::Point
        };
        Self {
            usual,
            mark: given,
            given: given.is_some(),
            guess: None,
        }
    }

    /// Settles the mark by the first of some `fields` that reads one way only, or else by what the
    /// user `said`. So a number is read rightly even if what explains it comes later.
    pub fn learn(&mut self, mut fields: impl Iterator<Item: AsRef<str>>, said: Option<Decimal>) {
        let shown =
            |field: &str| match [Decimal::Point, Decimal::Comma].map(|mark| mark.parse(field)) {
                [Some(_), None] => Some(Decimal::Point),
                [None, Some(_)] => Some(Decimal::Comma),
                _ => None,
            };
        let has_mark = |field: &str| field.contains(['.', ',']);
        let found =
            || fields.find_map(|field| has_mark(field.as_ref()).then(|| shown(field.as_ref()))?);
        self.mark = self.mark.or_else(found).or(said);
    }

    /// `None` if `field` is no number at all.
    pub fn parse(&mut self, field: &str, line: usize) -> Result<Option<Number>> {
        if (self.mark == Some(Decimal::Point) || !field.contains('.'))
            && let Some(number) = Number::parse(field)
        {
            return Ok(Some(number));
        }
        if let Some(number) = self.mark.and_then(|mark| mark.parse(field)) {
            return Ok(Some(number));
        }
        let (number, mark) = match (Decimal::Point.parse(field), Decimal::Comma.parse(field)) {
            (None, None) => return Ok(None),
            (Some(point), Some(comma)) if point == comma => return Ok(Some(point)),
            (Some(point), Some(comma)) => {
                let (number, mark) = match field.contains('.') {
                    true => (point, Decimal::Point),
                    false => (comma, Decimal::Comma),
                };
                match &self.guess {
                    Some(guess) if guess.2 != mark => return self.ambiguous(),
                    Some(_) => {}
                    None => self.guess = Some((field.to_owned(), line, mark)),
                }
                return Ok(Some(number));
            }
            (Some(point), None) => (point, Decimal::Point),
            (None, Some(comma)) => (comma, Decimal::Comma),
        };
        if self.mark.is_some() {
            let (kind, rule) = match self.given {
                true => (ErrorKind::Misapplied(Setting::Decimal), "the one given"),
                false => (ErrorKind::Invalid, "other numbers have"),
            };
            bail!(kind => "{} has another decimal mark than {rule}", quoted(field));
        }
        if self.guess.as_ref().is_some_and(|guess| guess.2 != mark) {
            return self.ambiguous();
        }
        self.mark = Some(mark);
        Ok(Some(number))
    }

    pub fn finish(&self) -> Result<()> {
        match &self.guess {
            Some(guess) if self.mark.is_none() && guess.2 != self.usual => self.ambiguous(),
            _ => Ok(()),
        }
    }

    fn ambiguous<T>(&self) -> Result<T> {
        let (text, line, _) = self
            .guess
            .as_ref()
            .expect("a guess is what makes it ambiguous");
        bail!(
            ErrorKind::DecimalMark =>
            "the mark in {} on line {line} could be a decimal mark or group thousands",
            quoted(text)
        )
    }
}
