//! Reads cases from a stream.
//!
//! Bytes are pushed through a decoder and then a parser, and both keep all their state between
//! bytes. So the result cannot depend on how the input is split, nothing is read ahead of the case
//! returned, and a read can be resumed. Runs of clean cells bypass both.

mod cells;
mod decode;
mod error;
mod parse;

pub use decode::Decoder;
pub use error::{InputError, ReadError};

use super::Maze;

use parse::Parser;
use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind};

/// An iterator over the cases in a stream.
///
/// A case is returned as soon as its last line ends. Memory is taken as rows arrive, and never on
/// a header's word alone. The largest maze is the largest [`Grid`](crate::Grid).
///
/// Beyond the official format, it takes:
///
/// - any size from 1 x 1, `0` for a free cell and `x` for a trap;
/// - a byte order mark, UTF-16, any line ending, and blank lines;
/// - any blanks around rows or between cells, and a whole case on one line;
/// - titles or a case count above the first header (see [`notes`](Self::notes));
/// - `0 0` or Ctrl-Z as an end mark.
///
/// After a [`ReadError::Input`] the iterator ends. After a [`ReadError::Io`] nothing is lost and
/// it may be called again, so a source may answer [`ErrorKind::WouldBlock`].
///
/// ```
/// use ignatius::maze::Reader;
///
/// let mut cases = Reader::new("1 2\n..\n2 3\n...\n.?.\n".as_bytes());
/// assert_eq!(cases.next().unwrap()?.cols(), 2);
/// assert_eq!(
///     cases.next().unwrap().unwrap_err().to_string(),
///     "case 2, line 5, column 2: expected `.`, `X` or a digit, found `?`\n  .?.\n   ^"
/// );
/// # Ok::<(), ignatius::maze::ReadError>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    input: R,
    decoder: Decoder,
    /// Characters that are decoded but not yet parsed.
    pending: VecDeque<char>,
    parser: Parser,
}

impl<R: BufRead> Reader<R> {
    /// Reads from `input`. Wrap a file in a [`BufReader`](std::io::BufReader).
    pub fn new(input: R) -> Self {
        Self {
            input,
            decoder: Decoder::default(),
            pending: VecDeque::new(),
            parser: Parser::default(),
        }
    }

    /// A sentence for each line that was skipped above the first header.
    pub fn notes(&self) -> &[String] {
        self.parser.notes()
    }

    /// Whether `0 0` or Ctrl-Z has been read.
    ///
    /// No case can follow. The iterator still reads to the end of the stream, to report anything
    /// after the mark as an error. An interactive program can ask this and stop sooner.
    pub fn saw_end_mark(&self) -> bool {
        self.parser.saw_end_mark()
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Maze, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.parser.is_done() {
            if let Some(symbol) = self.pending.pop_front() {
                self.parser.push(symbol);
            } else if let Err(error) = self.feed()
                && error.kind() != ErrorKind::Interrupted
            {
                return Some(Err(ReadError::Io(error)));
            }
            if let Some(result) = self.parser.take_result() {
                return Some(result.map_err(ReadError::Input));
            }
        }
        None
    }
}

impl<R: BufRead> Reader<R> {
    /// Reads once, and parses until there is a result, a character is pending or the bytes run out.
    fn feed(&mut self) -> io::Result<()> {
        let Self {
            input,
            decoder,
            pending,
            parser,
        } = self;
        let bytes = input.fill_buf()?;
        let (mut rest, mut text) = (bytes, String::new());
        if bytes.is_empty() {
            decoder.finish(&mut text);
            if text.is_empty() {
                parser.end();
            }
        }
        while let [byte, after @ ..] = rest
            && text.is_empty()
            && !parser.has_result()
        {
            if byte.is_ascii() && decoder.passes_ascii() {
                parser.push(char::from(*byte));
                rest = parser.push_clean(after);
            } else {
                decoder.decode(&[*byte], &mut text);
                rest = after;
            }
        }
        pending.extend(text.chars());
        let used = bytes.len() - rest.len();
        input.consume(used);
        Ok(())
    }
}

pub(super) fn only_case(text: &str) -> Result<Maze, ReadError> {
    let mut reader = Reader::new(text.as_bytes());
    reader.parser.expect_one_case();
    let maze = reader.next().expect("a missing case is an error")?;
    reader.next().transpose()?;
    Ok(maze)
}
