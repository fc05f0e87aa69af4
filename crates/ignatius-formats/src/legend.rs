//! What a file's values, symbols and colours cost.

use crate::error::{Result, bail, ensure};
use crate::fields::{Delimiter, plain_number};
use crate::lines::{Lines, quoted};
use crate::nodata::Nodata;
use crate::number::Number;
use crate::sample::Sample;
use crate::{Error, ErrorKind, Format, Source};
use std::collections::BTreeMap;

/// A weight, or `None` for a wall.
pub type Weight = Option<Number>;

/// What a file's values, symbols and colours cost, where that is not what they say themselves.
#[derive(Clone, Debug, Default)]
pub struct Legend {
    /// By `key`.
    numbers: BTreeMap<(bool, u64), (Number, Weight)>,
    /// Symbols as they were typed, and colours as `#rrggbb`.
    words: BTreeMap<String, Weight>,
    /// The table's `other` line.
    other: Option<Weight>,
    has_table: bool,
    /// The walls that were added by name.
    walls: Vec<String>,
    /// The values that mark one file's missing cells, and their weight.
    nodata: Option<(Nodata, Weight)>,
    /// Numbers below this are walls, and the rest weigh 1.
    threshold: Option<f64>,
    /// Negative numbers are values, as heights are, and not walls.
    pub(crate) is_signed: bool,
}

#[inline]
fn key(number: Number) -> (bool, u64) {
    match number {
        Number::Whole(whole) => (false, whole),
        Number::Real(real) => (true, real.to_bits()),
    }
}

impl Legend {
    /// Reads a table with lines such as `41,8`, `~,wall` or `other,1`.
    ///
    /// With a table, a number or a colour that has no line is an error: a class code taken for a
    /// cost would give a wrong route and no sign of it.
    pub fn read(source: Source) -> Result<Self> {
        let mut legend = Self::default();
        legend.read_table(Lines::new(source)?)?;
        Ok(legend)
    }

    /// Makes a wall of a number, a symbol or a `#rrggbb` colour.
    pub fn add_wall(&mut self, name: &str) {
        self.insert(name, None);
        self.walls.push(name.to_owned());
    }

    fn read_table(&mut self, mut lines: Lines) -> Result<()> {
        let cost_of = |text: &str| match text.trim().eq_ignore_ascii_case("wall") {
            true => Some(None),
            false => plain_number(text).map(Number::weight),
        };

        // Any symbol may come first, so only a later field tells how a line is split.
        let delimiter = Delimiter::detect_by_line(&mut lines, |fields| {
            fields.iter().skip(1).any(|cost| cost_of(cost).is_some())
        });
        // The fields of the symbol and of its cost, if a header says.
        let mut columns = None;
        while let Some(line) = lines.next_record(delimiter)? {
            let at = line.number;
            let fields: Vec<_> = delimiter.split(&line.text).collect();
            if fields.iter().all(|field| field.is_empty()) {
                continue;
            }
            let field = |index: usize| fields.get(index).map_or("", |field| field);
            let (name, cost) = columns.unwrap_or((0, 1));
            let name = field(name);
            let Some(cost) = cost_of(field(cost)) else {
                let is_entry =
                    name.chars().count() == 1 || colour(name).is_some() || cost_of(name).is_some();
                ensure!(
                    !self.has_table && !is_entry,
                    line at, "expected a value or symbol, then a number or \"wall\"; found {}",
                    quoted(&line.text)
                );
                columns = named_columns(&fields);
                continue;
            };
            ensure!(
                !name.is_empty(),
                line at, "the symbol is missing; put a space or a comma in quotes"
            );
            // Further columns may describe the class, but `a,1,5` could be meant as 1.5.
            ensure!(
                plain_number(field(2)).is_none() || columns.is_some_and(|found| found != (0, 1)),
                line at, "expected one cost; found {}",
                quoted(&line.text)
            );
            if self
                .insert(name, cost)
                .is_some_and(|earlier| earlier != cost)
            {
                bail!(line at, "{} already has another cost", quoted(name));
            }
            self.has_table = true;
        }
        ensure!(
            self.has_table,
            "it gives no costs; each line should be like \"41,8\" or \"~,wall\""
        );
        Ok(())
    }

    /// Returns the weight that `name` had before.
    fn insert(&mut self, name: &str, weight: Weight) -> Option<Weight> {
        if name.eq_ignore_ascii_case("other") {
            return self.other.replace(weight);
        }
        let Some(number) = plain_number(name) else {
            return self
                .words
                .insert(colour(name).unwrap_or_else(|| name.to_owned()), weight);
        };
        self.insert_number(number, weight)
    }

    fn insert_number(&mut self, number: Number, weight: Weight) -> Option<Weight> {
        Some(self.numbers.insert(key(number), (number, weight))?.1)
    }

    /// The legend for a file that stores `sample`s.
    pub(crate) fn for_samples(&self, sample: Sample) -> Self {
        let rounded = self.numbers.values().map(|&(number, weight)| {
            let number = sample.round(number);
            (key(number), (number, weight))
        });
        Self {
            numbers: rounded.collect(),
            ..self.clone()
        }
    }

    /// Makes a wall of `nodata`, unless the user has given it a cost.
    pub(crate) fn with_nodata(self, nodata: Option<Nodata>) -> Self {
        // A negative weight is a wall as it is.
        let nodata = nodata.filter(|nodata| self.is_signed || !nodata.is_negative());
        let nodata = nodata.map(|nodata| {
            let value = match nodata {
                Nodata::Whole(whole) => Number::Whole(whole),
                Nodata::Single(single) => f64::from(single).into(),
                Nodata::Double(double) => double.into(),
            };
            (nodata, self.named_number(value).flatten())
        });
        Self { nodata, ..self }
    }

    pub(crate) fn with_threshold(self, threshold: Option<u16>) -> Self {
        Self {
            threshold: threshold.map(f64::from),
            ..self
        }
    }

    /// The legend for True and False. False is the wall, unless the user makes True the wall.
    pub(crate) fn for_booleans(mut self) -> Self {
        let [no, yes] = [0, 1].map(Number::Whole);
        if !self.has_table && self.named_number(no).is_none() {
            self.insert_number(no, (self.named_number(yes) == Some(None)).then_some(yes));
        }
        self
    }

    /// For a file of `f32`: the numbers named as walls, and the nodata value or NaN, if every other
    /// number is its own weight.
    pub(crate) fn only_walls(&self) -> Option<(Vec<f32>, f32)> {
        let nodata = match self.nodata {
            Some((Nodata::Single(nodata), None)) => nodata,
            Some(_) => return None,
            None => f32::NAN,
        };
        if self.has_table || self.other.is_some() || self.threshold.is_some() {
            return None;
        }
        let wall =
            |&(number, weight): &(Number, Weight)| weight.is_none().then(|| number.to_f64() as f32);
        Some((
            self.numbers.values().map(wall).collect::<Option<_>>()?,
            nodata,
        ))
    }

    /// Whether every weight is a whole number, in a file of `sample`s.
    pub(crate) fn makes_whole(&self, sample: Sample) -> bool {
        let named = self.numbers.values().map(|entry| entry.1).chain(self.other);
        (self.has_table || self.threshold.is_some() || !sample.is_float())
            && named
                .flatten()
                .all(|weight| matches!(weight, Number::Whole(_)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.words.is_empty() && self.other.is_none()
    }

    pub(crate) fn has_table(&self) -> bool {
        self.has_table
    }

    /// The weight that the user gave to `number`, if any.
    #[inline]
    pub(crate) fn named_number(&self, number: Number) -> Option<Weight> {
        Some(self.numbers.get(&key(number))?.1)
    }

    /// The weight that the user gave to a symbol, a word or a colour, if any.
    pub(crate) fn named(&self, word: &str) -> Option<Weight> {
        match Number::parse(word) {
            Some(number) => self.named_number(number),
            None => self.words.get(word).copied(),
        }
    }

    /// The weight of whatever the table does not list, if it says.
    pub(crate) fn other(&self) -> Option<Weight> {
        self.other
    }

    /// The weight of a cell that holds `number`.
    #[inline(always)]
    pub(crate) fn number(&self, number: Number) -> Result<Weight> {
        if self.has_table
            || self.other.is_some()
            || self.threshold.is_some()
            || !self.numbers.is_empty()
        {
            return self.look_up(number);
        }
        let is_missing = self
            .nodata
            .is_some_and(|(nodata, _)| nodata.matches(number));
        Ok(self.value(number).filter(|_| !is_missing))
    }

    /// The number, unless it is a wall whatever the file.
    #[inline(always)]
    fn value(&self, number: Number) -> Weight {
        let is_height = || self.is_signed && number.to_f64().is_finite();
        number.weight().or_else(|| is_height().then_some(number))
    }

    #[inline]
    fn look_up(&self, number: Number) -> Result<Weight> {
        if let Some(weight) = self.named_number(number) {
            return Ok(weight);
        }
        if self.value(number).is_none() {
            return Ok(None);
        }
        match (self.nodata, self.threshold, self.other) {
            (Some((nodata, weight)), ..) if nodata.matches(number) => Ok(weight),
            (_, Some(level), _) => Ok((number.to_f64() >= level).then_some(Number::Whole(1))),
            (.., Some(other)) => Ok(other),
            _ if self.has_table => Err(no_cost(format_args!("the value {number}"))),
            _ => Ok(Some(number)),
        }
    }

    /// Refuses a wall that no cell of a `format` file could match, as it would change nothing.
    pub(crate) fn check_walls(&self, format: Format) -> Result<()> {
        for wall in &self.walls {
            let is_number = plain_number(wall).is_some();
            let (can_match, cells) = match format {
                Format::Csv | Format::Json | Format::Maze => return Ok(()),
                Format::Text | Format::Movingai => (wall.chars().count() == 1, "single symbols"),
                Format::Npy | Format::Geotiff | Format::Asc => (is_number, "numbers"),
                Format::Png | Format::Image => (
                    is_number || colour(wall).is_some() || wall == "transparent",
                    "grey levels, or colours written '#rrggbb'",
                ),
            };
            ensure!(
                can_match || wall.eq_ignore_ascii_case("other"),
                ErrorKind::UnmatchedWall =>
                "the wall {} can match no cell, as this file's are {cells}",
                quoted(wall)
            );
        }
        Ok(())
    }
}

/// Where a header puts the symbol and its cost.
fn named_columns(header: &[impl AsRef<str>]) -> Option<(usize, usize)> {
    let find = |names: &[&str]| {
        let is_named = |field: &str| names.iter().any(|name| name.eq_ignore_ascii_case(field));
        header.iter().position(|field| is_named(field.as_ref()))
    };
    let cost = find(&["cost", "weight", "resistance", "friction"])?;
    let symbol = find(&["symbol", "value", "code", "colour", "color"]).or(find(&["class"]));
    Some((symbol.unwrap_or(usize::from(cost == 0)), cost))
}

#[cold]
pub fn no_cost(what: std::fmt::Arguments) -> Error {
    Error::new(ErrorKind::NoCost, format_args!("{what} has no cost"))
}

/// `#RGB` or `#RRGGBB`, in the one spelling that pictures are matched by.
fn colour(name: &str) -> Option<String> {
    let digits = name.strip_prefix('#')?.to_ascii_lowercase();
    match digits.len() {
        _ if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => None,
        3 => Some(format!(
            "#{}",
            digits.chars().flat_map(|d| [d, d]).collect::<String>()
        )),
        6 => Some(format!("#{digits}")),
        _ => None,
    }
}
