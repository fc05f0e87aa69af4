//! Lines of text in whatever encoding and line ending an editor left them.

use crate::error::Result;
use crate::{Delimiter, Source};
use ignatius::text::Text;
pub use ignatius_geo::quoted;
use std::collections::VecDeque;
use std::io::{BufReader, Read};

/// How many lines a reader sees when it decides how a file is laid out.
const PREVIEW_LINES: usize = 64;

/// Rows of empty fields do not count among those lines, until so many bytes have been read.
const PREVIEW_BYTES: usize = 1 << 24;

/// How many lines of a title may stand above a header.
const TITLE_LINES: usize = 3;

pub struct Line {
    /// From 1, as editors count.
    pub number: usize,
    pub text: String,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// Streams a file's lines, with a look at the first few beforehand.
pub struct Lines {
    text: Text<BufReader<Box<dyn Read>>>,
    ahead: VecDeque<Line>,
    count: usize,
}

impl Lines {
    pub fn new(source: Source) -> Result<Self> {
        let mut lines = Self {
            text: Text::new(BufReader::with_capacity(
                1 << 16,
                Box::new(source.into_reader()),
            )),
            ahead: VecDeque::new(),
            count: 0,
        };
        let mut filled = 0;
        // A table whose top rows have no data starts with many lines of nothing but delimiters.
        let is_empty = |symbol: char| symbol.is_whitespace() || ",;|\"".contains(symbol);
        let mut bytes = 0;
        while filled < PREVIEW_LINES
            && let Some(line) = lines.read()?
        {
            bytes += line.text.len() + size_of::<Line>();
            let is_passed_over =
                line.is_blank() || bytes < PREVIEW_BYTES && line.text.chars().all(is_empty);
            filled += usize::from(!is_passed_over);
            lines.ahead.push_back(line);
        }
        Ok(lines)
    }

    /// The first lines that are not blank and not yet taken.
    pub fn preview(&self) -> impl Iterator<Item = &Line> + Clone {
        self.ahead.iter().filter(|line| !line.is_blank())
    }

    /// Whether the preview is full, so that the file may go on after it.
    pub fn has_more(&self) -> bool {
        self.preview().count() >= PREVIEW_LINES
    }

    pub fn next(&mut self) -> Result<Option<Line>> {
        match self.ahead.pop_front() {
            None => self.read(),
            line => Ok(line),
        }
    }

    /// The next line that is not blank.
    pub fn next_filled(&mut self) -> Result<Option<Line>> {
        loop {
            match self.next()? {
                Some(line) if line.is_blank() => {}
                line => return Ok(line),
            }
        }
    }

    /// Like [`Self::next_filled`], with any further lines that a quoted field runs over.
    pub fn next_record(&mut self, delimiter: Delimiter) -> Result<Option<Line>> {
        let Some(line) = self.next_filled()? else {
            return Ok(None);
        };
        let is_open = line.text.matches('"').count() % 2 == 1
            && (delimiter.split(&line.text).last()).is_some_and(|field| field.starts_with('"'));
        if !is_open {
            return Ok(Some(line));
        }
        while self.ahead.len() < PREVIEW_LINES
            && let Some(next) = self.read()?
        {
            self.ahead.push_back(next);
        }
        // A quote that is not closed soon is a stray one, and must not swallow the rows below.
        let mut text = line.text.clone();
        for (index, next) in self.ahead.iter().take(PREVIEW_LINES).enumerate() {
            text.extend(["\n", &next.text]);
            if next.text.contains('"') && text.matches('"').count().is_multiple_of(2) {
                if delimiter.split(&text).any(|field| field.starts_with('"')) {
                    break;
                }
                self.ahead.drain(..=index);
                return Ok(Some(Line { text, ..line }));
            }
        }
        Ok(Some(line))
    }

    /// The number of the line on which a header starts: the first, or one below a title.
    pub fn start_of(&self, is_header: fn(&str) -> bool) -> Option<usize> {
        let mut first = self.preview().take(TITLE_LINES + 1);
        first
            .find(|line| is_header(&line.text))
            .map(|line| line.number)
    }

    /// Drops the previewed lines above line `number`.
    pub fn skip_to(&mut self, number: usize) {
        self.ahead.retain(|line| line.number >= number);
    }

    /// All that is left, with a line feed after each line.
    pub fn into_text(mut self) -> Result<String> {
        let mut text = String::new();
        while let Some(line) = self.next()? {
            text.extend([&line.text, "\n"]);
        }
        Ok(text)
    }

    fn read(&mut self) -> Result<Option<Line>> {
        let mut text = String::new();
        loop {
            let rest = self.text.fill()?;
            if rest.is_empty() {
                // DOS ends a file with Ctrl-Z.
                text.truncate(text.strip_suffix('\x1a').unwrap_or(&text).len());
                if text.is_empty() {
                    return Ok(None);
                }
                break;
            }
            let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
            let ending = rest.as_bytes().get(length).copied();
            text.push_str(&rest[..length]);
            self.text.consume(length + usize::from(ending.is_some()));
            if ending == Some(b'\r') && self.text.fill()?.starts_with('\n') {
                self.text.consume(1);
            }
            if ending.is_some() {
                break;
            }
        }
        self.count += 1;
        Ok(Some(Line {
            number: self.count,
            text,
        }))
    }
}
