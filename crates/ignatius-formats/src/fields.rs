//! Splits a line of a table into fields.

use crate::lines::Lines;
use crate::number::Number;
use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use std::borrow::Cow;
use std::cell::RefCell;

/// What separates a table's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delimiter {
    /// A tab
    Tab,
    /// `;`
    Semicolon,
    /// `,`
    Comma,
    /// `|`
    Pipe,
    /// Any run of blanks
    Space,
}

thread_local! {
    /// A reader of quoted fields for each delimiter, as they are slow to build.
    static READERS: RefCell<[Option<Reader>; 5]> = const { RefCell::new([const { None }; 5]) };
}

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

    /// Excel's `sep=;` line settles the matter, and is taken from `lines`.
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

    pub(crate) fn symbol(self) -> char {
        match self {
            Self::Tab => '\t',
            Self::Semicolon => ';',
            Self::Comma => ',',
            Self::Pipe => '|',
            Self::Space => ' ',
        }
    }

    #[inline]
    fn matches(self, symbol: char) -> bool {
        symbol == self.symbol() || self == Self::Space && symbol.is_whitespace()
    }

    /// Enough fields of `line` to judge it by, however many empty ones come first.
    pub(crate) fn first_fields(self, line: &str) -> Vec<Cow<'_, str>> {
        const ENOUGH: usize = 200;
        let fields = self.split(line).enumerate();
        let telling = fields.filter(|(at, field)| *at < ENOUGH || !field.is_empty());
        telling.map(|(_, field)| field).take(2 * ENOUGH).collect()
    }

    /// The fields of `line`, trimmed and without their quotes. What quotes enclose is not trimmed.
    pub(crate) fn split(self, line: &str) -> impl Iterator<Item = Cow<'_, str>> {
        let mut rest = Some(line);
        std::iter::from_fn(move || {
            let text = rest?.trim_start_matches(|symbol: char| {
                symbol.is_whitespace() && (self == Self::Space || !self.matches(symbol))
            });
            if self == Self::Space && text.is_empty() {
                return None;
            }
            let (field, after) = self.cut(text);
            let inner = field
                .strip_prefix('"')
                .and_then(|field| field.strip_suffix('"'));
            let field = match inner {
                // Quotes round a plain field need no parser.
                Some(inner) if !inner.bytes().any(|byte| byte == b'"') => inner,
                _ if field.starts_with('"') => {
                    let field;
                    (field, rest) = self.unquote(text);
                    return Some(field);
                }
                _ => field,
            };
            rest = after;
            Some(Cow::Borrowed(field))
        })
    }

    /// What comes before the first delimiter in `text`, and what after.
    #[inline]
    fn cut(self, text: &str) -> (&str, Option<&str>) {
        let parts = match self {
            Self::Space => text.split_once(char::is_whitespace),
            _ => (text.bytes().position(|byte| byte == self.symbol() as u8))
                .map(|at| (&text[..at], &text[at + 1..])),
        };
        (
            parts.map_or(text, |parts| parts.0).trim_end(),
            parts.map(|parts| parts.1),
        )
    }

    /// The quoted field at the front of `text`, and what follows its delimiter.
    fn unquote(self, text: &str) -> (Cow<'_, str>, Option<&str>) {
        READERS.with_borrow_mut(|readers| {
            let reader = readers[self as usize]
                .get_or_insert_with(|| ReaderBuilder::new().delimiter(self.symbol() as u8).build());
            reader.reset();
            let (mut content, mut buffer, mut read) = (Vec::new(), [0; 64], 0);
            let after = loop {
                let (state, used, made) = reader.read_field(&text.as_bytes()[read..], &mut buffer);
                content.extend_from_slice(&buffer[..made]);
                read += used;
                match state {
                    ReadFieldResult::Field { .. } => break Some(&text[read..]),
                    _ if read == text.len() => break None,
                    _ => {}
                }
            };
            let padded = &text[..read - usize::from(after.is_some())];
            let field = padded.trim_end();
            // The reader keeps blanks after the closing quote, and mends a field that has none.
            if field.len() < 2 || !field.ends_with('"') {
                return (Cow::Borrowed(field), after);
            }
            content.truncate(content.len().saturating_sub(padded.len() - field.len()));
            (String::from_utf8_lossy(&content).into_owned().into(), after)
        })
    }
}

/// A table's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    /// Reads `text` with this decimal mark. The other mark, or a space or an apostrophe, may group
    /// the thousands.
    pub(crate) fn parse(self, text: &str) -> Option<Number> {
        let (mark, other) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let text = text.trim().replace('\u{2212}', "-");
        let (whole, fraction) = text.split_once(mark).unwrap_or((&text, "0"));
        if whole.is_empty() && fraction.is_empty() || text.is_empty() {
            return None;
        }
        let groups: Vec<_> = whole
            .split([other, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}'])
            .collect();
        let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let lead = groups[0].trim_start_matches(['-', '+']);
        let grouped = (1..=3).contains(&lead.len())
            && digits(lead)
            && !lead.starts_with('0')
            && groups[1..]
                .iter()
                .all(|group| group.len() == 3 && digits(group));
        if groups.len() > 1 && !grouped {
            return None;
        }
        match text.contains(mark) {
            true => Number::parse(&format!("{}.{fraction}", groups.concat())),
            false => Number::parse(&groups.concat()),
        }
    }
}

/// Whether `text` is a number with either decimal mark.
pub fn is_number(text: &str) -> bool {
    Number::parse(text).is_some()
        || Decimal::Point.parse(text).is_some()
        || Decimal::Comma.parse(text).is_some()
}

/// A number in which a lone comma can only be a decimal mark, as in a header or a longitude.
pub fn plain_number(text: &str) -> Option<Number> {
    Number::parse(text)
        .or_else(|| Number::parse(&text.trim().replacen(',', ".", 1).replace('\u{2212}', "-")))
}
