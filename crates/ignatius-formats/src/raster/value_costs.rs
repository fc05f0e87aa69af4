//! What a file's values, symbols and colours cost.

use crate::error::{Result, bail, ensure};
use crate::raster::nodata::Nodata;
use crate::raster::sample::Sample;
use crate::text::decimal::{Decimal, is_number, plain_number};
use crate::text::delimiter::Delimiter;
use crate::text::line_reader::{Lines, quoted};
use crate::text::notation::Notation;
use crate::text::number::Number;
use crate::{Error, ErrorKind, Format, Source};
use ignatius_geo::columns;
use ignatius_geo::units::Speed;
use ignatius_geo::values::Scaling;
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
    /// The user has said that no value is a wall.
    has_no_walls: bool,
    /// From one file's stored numbers to the values that all the rest is about.
    scaling: Scaling,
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
        Self::read_with(source, None, None)
    }

    /// The same, with the `decimal` mark for numbers such as `1,200` that the table leaves in doubt.
    /// A table whose header says that it holds speeds is refused, unless their unit is the `speed`.
    pub fn read_with(
        source: Source,
        decimal: Option<Decimal>,
        speed: Option<Speed>,
    ) -> Result<Self> {
        let mut legend = Self::default();
        legend.read_table(Lines::new(source)?, decimal, speed)?;
        Ok(legend)
    }

    /// Says that 0 is free even in a grid of only 0 and 1, and that a height such as -9999 is one.
    pub fn set_no_walls(&mut self) {
        self.has_no_walls = true;
    }

    /// Makes a wall of a number, a symbol or a `#rrggbb` colour.
    pub fn add_wall(&mut self, name: &str) {
        self.insert(name, None);
        self.walls.push(name.to_owned());
    }

    fn read_table(
        &mut self,
        mut lines: Lines,
        decimal: Option<Decimal>,
        speed: Option<Speed>,
    ) -> Result<()> {
        let is_wall = |text: &str| text.trim().eq_ignore_ascii_case("wall");
        let is_cost = |text: &str| is_wall(text) || is_number(text);
        // Any symbol may come first, so only a later field tells how a line is split.
        let delimiter = Delimiter::detect_by_line(&mut lines, |fields| {
            fields.iter().skip(1).any(|cost| is_cost(cost))
        });
        // The fields of the symbol and of its cost, if a header says.
        let (mut named, mut width, mut entries) = (None, 0, Vec::new());
        while let Some(line) = lines.next_record(delimiter)? {
            let at = line.number;
            let fields: Vec<_> = delimiter.split(&line.text).collect();
            let filled = fields.iter().filter(|field| !field.is_empty()).count();
            let field = |index: usize| fields.get(index).map_or("", |field| field);
            let (name, cost) = named.map_or((field(0), field(1)), |(name, cost)| {
                (field(name), field(cost))
            });
            if filled == 0 {
                continue;
            } else if !is_cost(cost) {
                let is_entry = name.chars().count() == 1 || colour(name).is_some() || is_cost(name);
                ensure!(
                    entries.is_empty() && !is_entry,
                    line at, "expected a value or symbol, then a number or \"wall\"; found {}",
                    quoted(&line.text)
                );
                // A line of one field is a title.
                let header = if filled > 1 { &fields[..] } else { &[] };
                let at_line = |refusal| Error::from(refusal).at_line(at);
                named = columns::find_costs(header, speed.is_some()).map_err(at_line)?;
                if let Some((speed, (_, column))) = speed.zip(named) {
                    speed.check_column(&header[column]).map_err(at_line)?;
                }
                width = header.len();
                continue;
            }
            ensure!(!name.is_empty(), line at, "the symbol is missing; put a space or a comma in quotes");
            // Further columns may describe the class, but `a,1,5` could be meant as 1.5.
            let unnamed = if named.is_some() { width } else { 2 };
            ensure!(!is_number(field(unnamed)), line at, "expected one cost; found {}", quoted(&line.text));
            entries.push((at, name.to_owned(), cost.to_owned()));
        }
        ensure!(
            !entries.is_empty(),
            "it gives no costs; each line should be like \"41,8\" or \"~,wall\""
        );

        let mut notation = Notation::new(None, delimiter);
        notation.learn(
            entries.iter().flat_map(|(_, name, cost)| [cost, name]),
            decimal,
        );
        for (at, name, cost) in entries {
            let mut number = |text| notation.parse(text, at).map_err(|error| error.at_line(at));
            let cost = number(&cost)?.and_then(Number::weight);
            let earlier = match number(&name)? {
                Some(value) => self.insert_number(value, cost),
                None => self.insert(&name, cost),
            };
            if earlier.is_some_and(|earlier| earlier != cost) {
                bail!(line at, "{} already has another cost", quoted(&name));
            }
        }
        self.has_table = true;
        notation.finish()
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

    /// The legend for a file whose numbers have a scale or an offset. Heights keep theirs for later,
    /// since what marks a void is the stored number.
    pub(crate) fn with_scaling(&self, scaling: Scaling) -> Self {
        Self {
            scaling: if self.is_signed {
                Scaling::NONE
            } else {
                scaling
            },
            ..self.clone()
        }
    }

    pub(crate) fn is_scaled(&self) -> bool {
        self.scaling != Scaling::NONE
    }

    /// The legend for a file that stores `sample`s.
    pub(crate) fn for_samples(&self, sample: Sample) -> Self {
        if self.is_scaled() {
            return self.clone();
        }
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
        let nodata =
            nodata.filter(|nodata| self.is_signed || self.is_scaled() || !nodata.is_negative());
        let nodata = nodata.map(|nodata| {
            let value = match nodata {
                Nodata::Whole(whole) => Number::Whole(whole),
                Nodata::Single(single) => f64::from(single).into(),
                Nodata::Double(double) => double.into(),
            };
            (
                nodata,
                self.named_number(value)
                    .flatten()
                    .filter(|_| !self.is_scaled()),
            )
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
        if self.has_table || self.other.is_some() || self.threshold.is_some() || self.is_scaled() {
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
        (self.has_table || self.threshold.is_some() || !sample.is_float() && !self.is_scaled())
            && named
                .flatten()
                .all(|weight| matches!(weight, Number::Whole(_)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.words.is_empty() && self.other.is_none()
    }

    pub(crate) fn has_no_walls(&self) -> bool {
        self.has_no_walls
    }

    /// Whether the user has said nothing of what the values mean.
    pub(crate) fn is_silent(&self) -> bool {
        self.is_empty() && !self.has_no_walls
    }

    /// The numbers that the user named as walls, unless they said nothing.
    pub(crate) fn named_walls(&self) -> Option<Vec<f64>> {
        let numbers = self.walls.iter().filter_map(|wall| plain_number(wall));
        (!self.is_silent()).then(|| numbers.map(Number::to_f64).collect())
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
            || self.is_scaled()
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
    fn look_up(&self, stored: Number) -> Result<Weight> {
        let nodata = self.nodata.filter(|(nodata, _)| nodata.matches(stored));
        let number = match (self.is_scaled(), nodata) {
            (true, Some((_, weight))) => return Ok(weight),
            (true, None) => self.scaling.apply(stored.to_f64()).into(),
            (false, _) => stored,
        };
        if let Some(weight) = self.named_number(number) {
            return Ok(weight);
        }
        if self.value(number).is_none() {
            return Ok(None);
        }
        match (nodata, self.threshold, self.other) {
            (Some((_, weight)), ..) => Ok(weight),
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
