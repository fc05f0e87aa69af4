//! Tables that list places, a line each.

use crate::error::{Result, bail, ensure};
use crate::text::decimal::{Decimal, is_number, plain_number};
use crate::text::delimiter::Delimiter;
use crate::text::line_reader::{Line, Lines, quoted};
use crate::text::notation::Notation;
use crate::text::number::Number;
use crate::{ErrorKind, Note, NoteKind, Observer, Place};
use ignatius_geo::columns::{self, Axes};
use std::borrow::Cow;

/// The columns of one kind of table.
pub struct Listing<'a, const N: usize> {
    /// What the names of each place's two columns start with.
    pub prefixes: [&'a str; N],
    pub extra: Extra<'a>,
    /// A column of text that must be there.
    pub id: Option<&'a str>,
    /// Settles numbers such as `1,200`, if nothing in the table does.
    pub decimal: Option<Decimal>,
    /// Whether each place has a plane before its row and column.
    pub has_planes: bool,
}

/// A number beside the places, which a line may leave out.
#[derive(Clone, Copy)]
pub enum Extra<'a> {
    /// It is in the column of this name, or with no header it comes last.
    Called(&'a str),
    /// A table with no header may have one, which is of no use.
    Ignored,
    /// A start value: in the column that the user names, and in no other.
    Start(&'a Starts),
}

/// Where a file of sites has their start values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Starts {
    /// Nowhere. A column or a property called `start` gets a note.
    #[default]
    None,
    /// Nowhere, and the query has no use for any, so nothing is noted.
    Unused,
    /// In the column or the property of this name.
    Field(String),
}

impl Starts {
    /// The place of that field among some `names`.
    pub(crate) fn find(
        &self,
        names: &[impl AsRef<str>],
        observer: &mut dyn Observer,
    ) -> Result<Option<usize>> {
        match self {
            Self::Field(name) => return Ok(Some(columns::find(names, name)?)),
            Self::None => columns::unused_start(names)
                .into_iter()
                .for_each(|note| observer.note(note.into())),
            Self::Unused => {}
        }
        Ok(None)
    }
}

pub struct Record<const N: usize> {
    pub line: usize,
    pub places: [Place; N],
    pub extra: Option<Number>,
    /// The id that was asked for, or else what a column called `id` or `name` says.
    pub name: Option<String>,
}

/// Which fields of a line hold what.
struct Columns<const N: usize> {
    pairs: [[usize; 2]; N],
    planes: Option<[usize; N]>,
    axes: Axes,
    extra: Option<usize>,
    name: Option<usize>,
    /// How many the header names, if there is one.
    named: Option<usize>,
}

impl<const N: usize> Listing<'_, N> {
    pub fn read(&self, mut lines: Lines, observer: &mut dyn Observer) -> Result<Vec<Record<N>>> {
        let delimiter = self.delimiter(&mut lines);
        let (columns, rows) = self.rows(&mut lines, delimiter, observer)?;
        ensure!(
            !rows.is_empty(),
            "it lists no cells; its columns should be {}",
            self.wanted()
        );
        let mut notation = Notation::new(None, delimiter);
        let holds_numbers = |index: &usize| {
            columns.pairs.as_flattened().contains(index)
                || columns.planes.is_some_and(|planes| planes.contains(index))
                || columns.extra == Some(*index)
        };
        let fields = rows
            .iter()
            .flat_map(|row| delimiter.split(&row.text).enumerate());
        notation.learn(
            fields
                .filter(|field| holds_numbers(&field.0))
                .map(|field| field.1),
            self.decimal,
        );
        let record = |row: &Line| {
            let fields = Vec::from_iter(delimiter.split(&row.text));
            let record = columns.record(row.number, &fields, &mut notation);
            record.map_err(|error| error.at_line(row.number))
        };
        let records = rows.iter().map(record).collect::<Result<_>>()?;
        notation.finish().map(|()| records)
    }

    /// The columns, and the lines below any title and header.
    fn rows(
        &self,
        lines: &mut Lines,
        delimiter: Delimiter,
        observer: &mut dyn Observer,
    ) -> Result<(Columns<N>, Vec<Line>)> {
        let width = 2 + usize::from(self.has_planes);
        let mut columns = Columns {
            pairs: std::array::from_fn(|place| [width * (place + 1) - 2, width * (place + 1) - 1]),
            planes: self
                .has_planes
                .then(|| std::array::from_fn(|place| width * place)),
            axes: Axes::Cell,
            extra: matches!(self.extra, Extra::Called(_)).then_some(width * N),
            name: None,
            named: None,
        };
        let (mut unknown_header, mut rows) = (None, Vec::new());
        while let Some(line) = lines.next_record(delimiter)? {
            let (at, fields) = (line.number, Vec::from_iter(delimiter.split(&line.text)));
            let filled = fields.iter().filter(|field| !field.is_empty()).count();
            if filled == 0 {
                continue;
            }
            if rows.is_empty() && columns.named.is_none() {
                let numbers = fields.iter().filter(|field| is_number(field)).count();
                if let Some(named) = self
                    .header(&fields, observer)
                    .map_err(|error| error.at_line(at))?
                {
                    columns = named;
                    continue;
                } else if numbers == 0 || numbers == 1 && filled > 2 && !is_number(&fields[0]) {
                    // Taking x1,y1 for a row and a column would give wrong routes and no sign of it.
                    unknown_header =
                        (filled >= width * N).then(|| (at, quoted(&line.text), filled));
                    continue;
                } else if let Some((at, text, _)) =
                    unknown_header.take_if(|found| found.2 == filled)
                {
                    bail!(line at, "expected the column names {}; found {text}", self.wanted());
                }
                ensure!(
                    self.id.is_none() && !matches!(self.extra, Extra::Start(Starts::Field(_))),
                    ErrorKind::IdField => "it has no header, so no column can be named"
                );
            }
            let (cells, text) = (self.names("row", "col"), || quoted(&line.text));
            match (columns.named, self.extra) {
                // A number with a comma and no quotes makes two fields, and shifts the rest.
                (Some(named), _) => ensure!(
                    fields.iter().skip(named).all(|field| !is_number(field)),
                    line at, "the header names {named} columns, but there are more; found {}", text()
                ),
                (None, Extra::Start(_)) => ensure!(
                    filled == width * N,
                    line at, "expected {cells}; found {}. To have more columns, add a header that \
                    names them all, such as id,{cells}", text()
                ),
                (None, _) => ensure!(
                    (width * N..=width * N + 1).contains(&filled),
                    line at, "expected {cells}, and perhaps a cost; found {}", text()
                ),
            }
            drop(fields);
            rows.push(line);
        }
        Ok((columns, rows))
    }

    /// The one that makes a header, if any does. By numbers alone, names such as `Clinic 7` would
    /// speak for spaces.
    fn delimiter(&self, lines: &mut Lines) -> Delimiter {
        let is_header = |fields: &[Cow<str>]| columns::find_places(fields, self.prefixes).is_some();
        let by_numbers = Delimiter::detect(lines, is_number);
        let by_header = Delimiter::detect_by_line(lines, is_header);
        let rows = lines
            .preview()
            .map(|line| by_header.first_fields(&line.text));
        match rows.skip_while(|fields| !is_header(fields)).nth(1) {
            Some(first) if first.len() > 1 => by_header,
            _ => by_numbers,
        }
    }

    fn names(&self, first: &str, second: &str) -> String {
        let pair = |prefix| match self.has_planes {
            true => format!("{prefix}plane,{prefix}{first},{prefix}{second}"),
            false => format!("{prefix}{first},{prefix}{second}"),
        };
        self.prefixes.map(pair).join(",")
    }

    fn wanted(&self) -> String {
        if self.has_planes {
            return self.names("row", "col");
        }
        let kinds = [("row", "col"), ("x", "y"), ("lon", "lat")];
        kinds
            .map(|(first, second)| self.names(first, second))
            .join(" or ")
    }

    /// `None` if the line does not name the columns of the places.
    fn header(
        &self,
        names: &[Cow<str>],
        observer: &mut dyn Observer,
    ) -> Result<Option<Columns<N>>> {
        let Some((axes, pairs)) = columns::find_places(names, self.prefixes) else {
            return Ok(None);
        };
        let planes = columns::find_planes(names, self.prefixes).filter(|_| self.has_planes);
        ensure!(
            !self.has_planes || planes.is_some() && axes == Axes::Cell,
            "the grid has planes, so the columns must be {}",
            self.wanted()
        );
        let extra = match self.extra {
            Extra::Ignored => None,
            Extra::Start(starts) => starts.find(names, observer)?,
            Extra::Called(name) => columns::find(names, name).ok().or_else(|| {
                let near = quoted(
                    names
                        .iter()
                        .find(|found| found.to_lowercase().contains(name))?,
                );
                let message =
                    format_args!("the column {near} is ignored; to use it, name it {name}");
                observer.note(Note::new(NoteKind::Dropped, message));
                None
            }),
        };
        let name = match self.id {
            Some(id) => Some(columns::find(names, id)?),
            None => columns::find_name(names),
        };
        Ok(Some(Columns {
            pairs,
            planes,
            axes,
            extra,
            name,
            named: Some(names.len()),
        }))
    }
}

impl<const N: usize> Columns<N> {
    fn record(
        &self,
        line: usize,
        fields: &[Cow<str>],
        notation: &mut Notation,
    ) -> Result<Record<N>> {
        let field = |index: usize| fields.get(index).map_or("", |field| field);
        let mut number = |index, is_angle: bool| {
            // No longitude has thousands to group.
            let number = if is_angle {
                plain_number(field(index))
            } else {
                notation.parse(field(index), line)?
            };
            match number {
                Some(number) if number.to_f64().is_finite() => Ok(number),
                _ => bail!(
                    "field {} is {}, not a number",
                    index + 1,
                    quoted(field(index))
                ),
            }
        };
        let (mut places, is_angle) = ([Place::Point([0.0; 2]); N], self.axes == Axes::LonLat);
        for (index, (place, [first, second])) in places.iter_mut().zip(self.pairs).enumerate() {
            let pair = [number(first, is_angle)?, number(second, is_angle)?];
            *place = match (self.planes, self.axes) {
                (Some(planes), _) => Place::in_plane(
                    [number(planes[index], false)?, pair[0], pair[1]].map(Into::into),
                )?,
                (None, Axes::Cell) => Place::new(pair, false)?,
                (None, Axes::Point) => Place::new(pair, true)?,
                (None, Axes::LonLat) => Place::LonLat(pair.map(Number::to_f64)),
            };
        }
        let is_filled = |&index: &usize| !field(index).is_empty();
        Ok(Record {
            line,
            places,
            extra: (self
                .extra
                .filter(is_filled)
                .map(|index| number(index, false)))
            .transpose()?,
            name: self
                .name
                .filter(is_filled)
                .map(|index| field(index).to_owned()),
        })
    }
}
