//! Works out a table's delimiter from its first lines.

use crate::Delimiter;
use crate::text::line_reader::Lines;
use std::borrow::Cow;

impl Delimiter {
    /// The likeliest first.
    const ALL: [Self; 5] = [
        Self::Tab,
        Self::Semicolon,
        Self::Comma,
        Self::Pipe,
        Self::Space,
    ];

    /// The delimiter that makes most sense of the first lines, where `is_value` tells a field that
    /// belongs in the table.
    pub(crate) fn detect(lines: &mut Lines, is_value: impl Fn(&str) -> bool) -> Self {
        Self::best(lines, |fields| {
            let values = fields.iter().filter(|field| is_value(field)).count();
            let words = fields.iter().filter(|field| !field.is_empty()).count() - values;
            // The second part breaks ties in favour of a delimiter that splits at all.
            (
                values.saturating_sub(words),
                if values > 0 || words == 0 {
                    fields.len()
                } else {
                    0
                },
            )
        })
    }

    /// The delimiter under which most of the first lines satisfy `is_good`.
    pub(crate) fn detect_by_line(lines: &mut Lines, is_good: impl Fn(&[Cow<str>]) -> bool) -> Self {
        Self::best(lines, |fields| {
            (usize::from(is_good(fields)), usize::from(fields.len() > 1))
        })
    }

    /// The delimiter with the highest total `score`, unless the first line names one, as Excel's
    /// `sep=;` does. That line is taken from `lines`.
    fn best(lines: &mut Lines, score: impl Fn(&[Cow<str>]) -> (usize, usize)) -> Self {
        let declared = lines.preview().next().and_then(|line| {
            let symbol = line.text.strip_prefix("sep=")?.chars().next()?;
            Some((
                line.number,
                *Self::ALL.iter().find(|found| found.matches(symbol))?,
            ))
        });
        if let Some((number, delimiter)) = declared {
            lines.skip_to(number + 1);
            return delimiter;
        }
        // Of equal scores `max_by_key` takes the last, and the list starts with the likeliest.
        let best = Self::ALL.iter().rev().max_by_key(|delimiter| {
            lines
                .preview()
                .map(|line| score(&delimiter.first_fields(&line.text)))
                .fold((0, 0), |sum, line| (sum.0 + line.0, sum.1 + line.1))
        });
        *best.expect("there are delimiters")
    }
}
