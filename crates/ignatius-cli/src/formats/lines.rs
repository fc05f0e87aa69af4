//! Lines of text in whatever encoding and line ending an editor left them.

use super::messages::note;
use super::source::Source;
use anyhow::Result;
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

/// How many lines a reader sees when it decides how a file is laid out.
const PREVIEW_LINES: usize = 64;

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
    reader: BufReader<Box<dyn Read>>,
    ahead: VecDeque<Line>,
    count: usize,
}

impl Lines {
    pub fn new(source: Source) -> Result<Self> {
        // Without a byte-order mark, UTF-16 shows in the zero halves of its ASCII characters.
        let encoding = match source.head() {
            [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
            [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
            _ => None,
        };
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source.into_reader());
        let mut lines = Self {
            reader: BufReader::with_capacity(1 << 16, Box::new(decoder)),
            ahead: VecDeque::new(),
            count: 0,
        };
        let mut filled = 0;
        while filled < PREVIEW_LINES
            && let Some(line) = lines.read()?
        {
            filled += usize::from(!line.is_blank());
            lines.ahead.push_back(line);
        }
        Ok(lines)
    }

    /// The first lines that are not blank and not yet taken.
    pub fn preview(&self) -> impl Iterator<Item = &Line> + Clone {
        self.ahead.iter().filter(|line| !line.is_blank())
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

    /// The number of the line on which a header starts: the first, or one below a title.
    pub fn start_of(&self, is_header: fn(&str) -> bool) -> Option<usize> {
        let mut first = self.preview().take(TITLE_LINES + 1);
        first
            .find(|line| is_header(&line.text))
            .map(|line| line.number)
    }

    /// Drops any title above line `number`, with a note.
    pub fn skip_title(&mut self, number: usize) {
        if let Some(title) = self.preview().next().filter(|line| line.number < number) {
            note(format_args!("skipped the title {}", quoted(&title.text)));
        }
        self.skip_to(number);
    }

    /// Drops the previewed lines above line `number`.
    pub fn skip_to(&mut self, number: usize) {
        self.ahead.retain(|line| line.number >= number);
    }

    fn read(&mut self) -> Result<Option<Line>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                // DOS ends a file with Ctrl-Z.
                bytes.pop_if(|byte| *byte == 0x1a);
                if bytes.is_empty() {
                    return Ok(None);
                }
                break;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            let ending = buffer.get(length).copied();
            bytes.extend_from_slice(&buffer[..length]);
            self.reader.consume(length + usize::from(end.is_some()));
            if ending == Some(b'\r') && self.reader.fill_buf()?.first() == Some(&b'\n') {
                self.reader.consume(1);
            }
            if end.is_some() {
                break;
            }
        }
        self.count += 1;
        let text = String::from_utf8(bytes).unwrap_or_else(|error| {
            WINDOWS_1252
                .decode_without_bom_handling(error.as_bytes())
                .0
                .into_owned()
        });
        Ok(Some(Line {
            number: self.count,
            text,
        }))
    }
}

/// A user's text for a message: in quotes, with control characters escaped, and not too long.
pub fn quoted(text: &str) -> String {
    let shown: String = text.trim().chars().take(40).collect();
    let more = if shown.len() < text.trim().len() {
        "..."
    } else {
        ""
    };
    format!("{shown:?}{more}")
}
