//! Tables that list places, a line each: what their columns are called, and what a line holds.

use crate::error::{Result, bail, ensure};
use crate::fields::{Delimiter, is_number, plain_number};
use crate::lines::{Lines, quoted};
use crate::number::Number;
use crate::{Error, ErrorKind, Note, NoteKind, Observer, Place};
use std::borrow::Cow;

/// The columns of one kind of table.
pub struct Listing<'a, const N: usize> {
    /// What the names of each place's two columns start with.
    pub prefixes: [&'a str; N],
    /// The name of a further number, which a line may leave out.
    pub extra: &'a str,
    /// Whether to warn of a column that is nearly called that.
    pub uses_extra: bool,
    /// A column of text that must be there.
    pub id: Option<&'a str>,
}

pub struct Record<const N: usize> {
    pub line: usize,
    pub places: [Place; N],
    pub extra: Option<Number>,
    /// The id that was asked for, or else what a column called `id` or `name` says.
    pub name: Option<String>,
}

#[derive(Clone, Copy)]
enum Axes {
    Cell,
    Point,
    LonLat,
}

/// The names of two columns, the likeliest first.
const AXES: [(Axes, [&[&str]; 2]); 4] = [
    (Axes::Cell, [&["row"], &["col"]]),
    (Axes::Point, [&["x"], &["y"]]),
    (
        Axes::LonLat,
        [
            &[
                "lon",
                "long",
                "lng",
                "longitude",
                "decimallongitude",
                "lon_dd",
                "long_dd",
            ],
            &["lat", "latitude", "decimallatitude", "lat_dd"],
        ],
    ),
    (
        Axes::Point,
        [
            &["easting", "point_x", "xcoord"],
            &["northing", "point_y", "ycoord"],
        ],
    ),
];

/// Which fields of a line hold what.
struct Columns<const N: usize> {
    pairs: [[usize; 2]; N],
    axes: Axes,
    extra: Option<usize>,
    name: Option<usize>,
    named: bool,
}

impl<const N: usize> Listing<'_, N> {
    pub fn read(&self, mut lines: Lines, observer: &mut dyn Observer) -> Result<Vec<Record<N>>> {
        let wanted = format!(
            "{} or {} or {}",
            self.names("row", "col"),
            self.names("x", "y"),
            self.names("lon", "lat")
        );
        let delimiter = self.delimiter(&mut lines);
        let mut columns = Columns {
            pairs: std::array::from_fn(|pair| [2 * pair, 2 * pair + 1]),
            axes: Axes::Cell,
            extra: Some(2 * N),
            name: None,
            named: false,
        };
        let mut unknown_header = None;
        let mut records = Vec::new();
        while let Some(line) = lines.next_record(delimiter)? {
            let at = line.number;
            let fields: Vec<_> = delimiter.split(&line.text).collect();
            let filled = fields.iter().filter(|field| !field.is_empty()).count();
            if filled == 0 {
                continue;
            }
            if records.is_empty() && !columns.named {
                let numbers = fields.iter().filter(|field| is_number(field)).count();
                if let Some(named) = self.header(&fields, observer) {
                    columns = named;
                    columns.name = self
                        .name_column(&fields)
                        .map_err(|error| error.at_line(at))?;
                    continue;
                } else if numbers == 0 || numbers == 1 && filled > 2 && !is_number(&fields[0]) {
                    // Taking x1,y1 for a row and a column would give wrong routes and no sign of it.
                    unknown_header = (filled >= 2 * N).then(|| (at, quoted(&line.text), filled));
                    continue;
                } else if let Some((at, text, _)) =
                    unknown_header.take_if(|found| found.2 == filled)
                {
                    bail!(line at, "expected the column names {wanted}; found {text}");
                }
                ensure!(self.id.is_none(), ErrorKind::IdField => "it has no header, so no column of ids");
            }
            ensure!(
                columns.named || (2 * N..=2 * N + 1).contains(&filled),
                line at, "expected {}, and perhaps {}; found {}",
                self.names("row", "col"),
                self.extra,
                quoted(&line.text)
            );
            records.push(
                columns
                    .record(at, &fields)
                    .map_err(|error: Error| error.at_line(at))?,
            );
        }
        ensure!(
            !records.is_empty(),
            "it lists no cells; its columns should be {wanted}"
        );
        Ok(records)
    }

    /// The one that makes a header, if any does. By numbers alone, names such as `Clinic 7` would
    /// speak for spaces.
    fn delimiter(&self, lines: &mut Lines) -> Delimiter {
        let is_header = |fields: &[Cow<str>]| self.header(fields, &mut Vec::new()).is_some();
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
        let pair = |prefix| format!("{prefix}{first},{prefix}{second}");
        self.prefixes.map(pair).join(",")
    }

    fn header(&self, names: &[Cow<str>], observer: &mut dyn Observer) -> Option<Columns<N>> {
        let tidy = |name: &Cow<str>| {
            let name = name
                .to_lowercase()
                .replace([' ', '-'], "_")
                .replace("column", "col");
            name.replace("start_", "from_")
                .replace("goal_", "to_")
                .replace("end_", "to_")
        };
        let tidied: Vec<_> = names.iter().map(tidy).collect();
        let find = |wanted: &str| tidied.iter().position(|name| name == wanted);
        let (axes, pairs) = AXES.into_iter().find_map(|(axes, spellings)| {
            let mut pairs = [[0; 2]; N];
            for (pair, prefix) in pairs.iter_mut().zip(self.prefixes) {
                let [first, second] = spellings.map(|axis| {
                    axis.iter()
                        .find_map(|name| find(&format!("{prefix}{name}")))
                });
                *pair = [first?, second?];
            }
            Some((axes, pairs))
        })?;
        let extra = find(self.extra);
        let unused = (0..names.len()).filter(|index| !pairs.as_flattened().contains(index));
        let is_near = |name: &&Cow<str>| name.to_lowercase().contains(self.extra);
        if extra.is_none()
            && self.uses_extra
            && let Some(name) = unused.map(|index| &names[index]).find(is_near)
        {
            observer.note(Note::new(
                NoteKind::Dropped,
                format_args!(
                    "the column {} is ignored; to use it, name it {}",
                    quoted(name),
                    self.extra
                ),
            ));
        }
        Some(Columns {
            pairs,
            axes,
            extra,
            name: None,
            named: true,
        })
    }

    fn name_column(&self, names: &[Cow<str>]) -> Result<Option<usize>> {
        match self.id {
            Some(id) => find_id_field(names, id).map(Some),
            None => Ok(find_name_field(names)),
        }
    }
}

/// The place among `names` of the field `id`, whose case need match only if several differ in it.
pub fn find_id_field(names: &[impl AsRef<str>], id: &str) -> Result<usize> {
    let names = || names.iter().map(AsRef::as_ref);
    let exact = names().position(|name| name == id);
    match exact.or_else(|| names().position(|name| name.to_lowercase() == id.to_lowercase())) {
        Some(index) => Ok(index),
        None => bail!(
            ErrorKind::IdField => "there is no field {}, only [{}]",
            quoted(id),
            names().take(30).map(quoted).collect::<Vec<_>>().join(", ")
        ),
    }
}

/// The field by which a message can call a place that has no id.
pub fn find_name_field(names: &[impl AsRef<str>]) -> Option<usize> {
    ["id", "name"]
        .into_iter()
        .find_map(|id| find_id_field(names, id).ok())
}

impl<const N: usize> Columns<N> {
    fn record(&self, line: usize, fields: &[Cow<str>]) -> Result<Record<N>> {
        let field = |index: usize| fields.get(index).map_or("", |field| field);
        let number = |index| match plain_number(field(index)) {
            Some(number) if number.to_f64().is_finite() => Ok(number),
            _ => bail!(
                "field {} is {}, not a number",
                index + 1,
                quoted(field(index))
            ),
        };
        let mut places = [Place::Point([0.0; 2]); N];
        for (place, [first, second]) in places.iter_mut().zip(self.pairs) {
            let pair = [number(first)?, number(second)?];
            *place = match self.axes {
                Axes::Cell => Place::new(pair, false)?,
                Axes::Point => Place::new(pair, true)?,
                Axes::LonLat => Place::LonLat(pair.map(Number::to_f64)),
            };
        }
        let is_filled = |&index: &usize| !field(index).is_empty();
        Ok(Record {
            line,
            places,
            extra: self.extra.filter(is_filled).map(number).transpose()?,
            name: self
                .name
                .filter(is_filled)
                .map(|index| field(index).to_owned()),
        })
    }
}
