//! Splits a line of a table into fields.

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
    pub(super) fn matches(self, symbol: char) -> bool {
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
