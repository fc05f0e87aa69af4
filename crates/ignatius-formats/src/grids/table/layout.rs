//! Finds a table's cells among its title, column names and row names.

use super::cells::is_value;
use crate::error::{OrInvalid, Result, bail, ensure};
use crate::raster::reading::Reading;
use crate::text::decimal::plain_number;
use crate::text::delimiter::Delimiter;
use crate::text::line_reader::{Lines, quoted};
use crate::text::number::Number;
use crate::{ErrorKind, NoteKind};
use std::borrow::Cow;
use std::collections::HashSet;

pub struct Layout {
    /// The line of the first row of cells.
    pub first_line: usize,
    /// Fields in a row, with its name.
    pub width: usize,
    /// Whether each row starts with its name.
    pub index: bool,
    /// For each field, whether a header gives it a name. Empty if there is no header.
    pub named: Vec<bool>,
}

struct Row<'a> {
    line: usize,
    text: &'a str,
    fields: Vec<Cow<'a, str>>,
    values: usize,
    words: usize,
}

impl Row<'_> {
    fn filled(&self) -> usize {
        self.values + self.words
    }
}

impl Layout {
    pub fn of(lines: &Lines, delimiter: Delimiter, reading: &Reading) -> Result<Self> {
        let is_value = |field: &str| is_value(field, &reading.options.legend);
        let all: Vec<_> = lines
            .preview()
            .map(|line| {
                let fields: Vec<_> = delimiter.split(&line.text).collect();
                let values = fields.iter().filter(|field| is_value(field)).count();
                let words = fields.iter().filter(|field| !field.is_empty()).count() - values;
                Row {
                    line: line.number,
                    text: &line.text,
                    fields,
                    values,
                    words,
                }
            })
            .collect();
        let last = all
            .iter()
            .rfind(|row| row.values > 0)
            .or_invalid("it holds no numbers")?;

        // A title may hold a number, as "Costs 2024" does, but it has not the table's shape.
        let is_heading = |row: &Row| {
            let is_word = |field: &str| !field.is_empty() && !is_value(field);
            let is_padded = row.filled() <= 2
                && row.filled() < last.filled()
                && row.fields[row.filled()..]
                    .iter()
                    .all(|field| field.is_empty());
            let is_comment = row.text.starts_with("# ") && row.words > 0;
            let is_title = is_word(&row.fields[0]) && last.words == 0 || is_comment;
            row.values == 0 || is_title && (row.fields.len() != last.fields.len() || is_padded)
        };
        let (above, mut rows) = all.split_at(all.iter().take_while(|row| is_heading(row)).count());
        let fits = |row: &&Row| {
            let missing = rows[0].fields.len().checked_sub(row.fields.len());
            row.values == 0 && matches!(missing, Some(0 | 1)) && row.filled() > rows[0].filled() / 2
        };
        let mut names = above.iter().rfind(|row| row.filled() > 0).filter(fits);
        if let (Some(names), Some(false)) = (names, reading.options.header) {
            bail!(
                line names.line, "{} is not a row of numbers",
                quoted(names.text)
            );
        }
        match above.iter().find(|row| row.filled() > 0) {
            Some(row) => reading.note(
                NoteKind::Reading,
                format_args!(
                    "the cells start on line {}, below the heading {}",
                    rows[0].line,
                    quoted(row.text)
                ),
            ),
            None if above.is_empty() => {}
            None => reading.note(
                NoteKind::Reading,
                format_args!("the cells start on line {}, below empty rows", rows[0].line),
            ),
        }

        let (header, index) = (reading.options.header, reading.options.index);
        let (mut header_doubt, mut index_doubt) = (Doubt::None, Doubt::None);
        let top = rows[0].line;
        if names.is_none() {
            let first = &rows[0].fields;
            let corner = usize::from(!is_value(&first[0]));
            let doubt = Doubt::of(first[corner..].iter(), corner == 1);
            if header.is_none() && rows.len() > 1 {
                header_doubt = doubt;
            }
            if header == Some(true) {
                names = Some(&rows[0]);
                rows = &rows[1..];
                ensure!(!rows.is_empty(), "there are no rows below the header");
            }
        }

        let width = rows[0].fields.len();
        let column = || {
            rows.iter()
                .filter(|row| row.filled() > 0)
                .map(|row| &row.fields[0])
        };
        let index = index.unwrap_or_else(|| {
            let distinct: HashSet<_> = column().collect();
            let labelled = distinct.len() == column().count()
                && distinct.len() > usize::from(names.is_none())
                && distinct
                    .iter()
                    .all(|label| !label.is_empty() && !is_value(label));
            // pandas leaves the corner empty. R leaves it out, and quotes the row names alone.
            let has_quoted_name =
                |row: &Row| row.text.starts_with('"') && row.text.matches('"').count() == 2;
            let cornerless = names.is_some_and(|names| match names.fields.len() == width {
                true => names.fields[0].is_empty() && column().all(|label| !label.is_empty()),
                false => rows.iter().all(has_quoted_name),
            });
            if width > 1 && (labelled || cornerless) {
                reading.note(NoteKind::RowNames, "the first column is taken as row names");
                return true;
            }
            if width > 1 {
                let corner = usize::from(!is_value(&rows[0].fields[0]));
                index_doubt = Doubt::of(column().skip(corner), names.is_some() || corner == 1);
            }
            false
        });
        ensure!(
            width > usize::from(index),
            "there are no columns beside the index"
        );

        let describe = |level: Doubt| {
            let (header, index) = (header_doubt == level, index_doubt == level);
            let text = match (header, index) {
                (true, true) => format!(
                    "line {top} and the first column count up, so they could be column and row numbers or cells"
                ),
                (true, false) => {
                    format!("line {top} counts up, so it could be column numbers or cells")
                }
                (false, true) => {
                    "the first column counts up, so it could be row numbers or cells".to_owned()
                }
                (false, false) => return None,
            };
            Some((header, index, text))
        };
        if let Some((header, index, text)) = describe(Doubt::Strong) {
            bail!(ErrorKind::Numbering { header, index } => "{text}");
        }
        if let Some((header, index, text)) = describe(Doubt::Slight) {
            reading.note(
                NoteKind::Numbering { header, index },
                format_args!("{text} (read as cells)"),
            );
        }
        let named = names.map_or(Vec::new(), |names| {
            let unnamed = width.saturating_sub(names.fields.len());
            let named = names.fields.iter().map(|name| !name.is_empty());
            std::iter::repeat_n(false, unnamed)
                .chain(named)
                .take(width)
                .collect()
        });
        Ok(Self {
            first_line: rows[0].line,
            width,
            index,
            named,
        })
    }
}

/// How much a row or column looks like a numbering.
#[derive(Clone, Copy, PartialEq)]
enum Doubt {
    None,
    /// Such as 1 2 3, with which many a small example starts.
    Slight,
    Strong,
}

impl Doubt {
    /// `framed` says that something else already points to names, such as an empty corner.
    fn of<'a>(fields: impl Iterator<Item = &'a Cow<'a, str>>, framed: bool) -> Self {
        let numbers: Vec<_> = fields.map(|field| plain_number(field)).collect();
        let counts_from = |start: u64| {
            numbers
                .iter()
                .zip(start..)
                .all(|(&found, count)| found == Some(Number::Whole(count)))
        };
        match (counts_from(0), counts_from(1), numbers.len()) {
            (false, false, _) | (_, _, 0..=1) => Self::None,
            _ if framed => Self::Strong,
            (true, _, 3..) | (_, true, 5..) => Self::Strong,
            (true, _, _) | (_, true, 3..) => Self::Slight,
            _ => Self::None,
        }
    }
}
