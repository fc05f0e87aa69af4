//! Reads cases from a stream.
//!
//! Characters are pushed through a parser that keeps all its state between them. So the result
//! cannot depend on how the text is split, a case is returned without waiting for more, and a read
//! can be resumed.

mod cells;
mod error;
mod parse;

pub use error::{InputError, ReadError};

use super::Maze;
use crate::text::Text;
use parse::Parser;
use std::io::{BufRead, ErrorKind};
use std::str::FromStr;

/// An iterator over the cases in a stream.
///
/// A case is returned as soon as its last line ends. Memory is taken as rows arrive, and never on
/// a header's word alone. The largest maze is the largest [`Grid`](crate::Grid).
///
/// Beyond the official format, it takes:
///
/// - any size from 1 x 1, `0` for a free cell and `x` for a trap;
/// - UTF-8, UTF-16 with its byte order mark, or an older encoding; any line ending, and blank lines;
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
    text: Text<R>,
    parser: Parser,
}

impl<R: BufRead> Reader<R> {
    /// Reads from `input`. Wrap a file in a [`BufReader`](std::io::BufReader).
    pub fn new(input: R) -> Self {
        Self {
            text: Text::new(input),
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
            match self.text.fill() {
                Ok(text) => {
                    let used = feed(&mut self.parser, text);
                    self.text.consume(used);
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Some(Err(ReadError::Io(error))),
            }
            if let Some(result) = self.parser.take_result() {
                return Some(result.map_err(ReadError::Input));
            }
        }
        None
    }
}

/// Parses until there is a result or the text runs out, and returns how many bytes it used. No text
/// means the end.
fn feed(parser: &mut Parser, text: &str) -> usize {
    if text.is_empty() {
        parser.end();
    }
    let mut used = 0;
    while !parser.has_result()
        && let Some(symbol) = text[used..].chars().next()
    {
        parser.push(symbol);
        // Clean cells are ASCII, so what is left starts with a whole character.
        let rest = parser.push_clean(&text.as_bytes()[used + symbol.len_utf8()..]);
        used = text.len() - rest.len();
    }
    used
}

fn parse_with(parser: &mut Parser, mut text: &str) -> Result<Vec<Maze>, InputError> {
    let mut mazes = Vec::new();
    while !parser.is_done() {
        text = &text[feed(parser, text)..];
        mazes.extend(parser.take_result().transpose()?);
    }
    Ok(mazes)
}

/// All the cases in a text, as a [`Reader`] takes them, and its [notes](Reader::notes). A program
/// that reads mazes only with this carries no tables of encodings.
///
/// # Errors
/// The first fault in the text.
pub fn parse_all(text: &str) -> Result<(Vec<Maze>, Vec<String>), InputError> {
    let mut parser = Parser::default();
    Ok((parse_with(&mut parser, text)?, parser.notes().to_vec()))
}

impl FromStr for Maze {
    type Err = ReadError;

    /// Parses exactly one case, as leniently as a [`Reader`].
    fn from_str(text: &str) -> Result<Self, ReadError> {
        let mut parser = Parser::default();
        parser.expect_one_case();
        let mut mazes = parse_with(&mut parser, text).map_err(ReadError::Input)?;
        Ok(mazes.pop().expect("a missing case is an error"))
    }
}
