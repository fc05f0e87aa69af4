//! Why reading stopped.

use std::{error, fmt, io};

/// Why a [`Reader`](super::Reader) could not give the next case.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    /// The stream failed.
    Io(io::Error),
    /// The text is not a maze, or the maze is too large for a grid or for memory.
    Input(InputError),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(_) => f.write_str("cannot read the input"),
            Self::Input(error) => error.fmt(f),
        }
    }
}

impl error::Error for ReadError {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        match self {
            Self::Io(error) => Some(error),
            Self::Input(_) => None,
        }
    }
}

/// A fault in the input, and its place. It displays with the line's text and a caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    pub(super) case: u64,
    pub(super) line: u64,
    pub(super) column: u64,
    pub(super) message: String,
    pub(super) text: String,
    /// How many characters of `text` come before the fault.
    pub(super) caret: usize,
}

impl InputError {
    /// The case, counted from 1.
    pub fn case(&self) -> u64 {
        self.case
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The column, counted in characters from 1.
    pub fn column(&self) -> u64 {
        self.column
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line's text, safe to print: cut to the part around the fault if it is long, with blanks
    /// as spaces and control characters replaced.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "case {}, line {}, column {}: {}\n  {}\n  {:indent$}^",
            self.case,
            self.line,
            self.column,
            self.message,
            self.text,
            "",
            indent = self.caret
        )
    }
}

impl error::Error for InputError {}
