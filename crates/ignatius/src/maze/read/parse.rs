//! The grammar of the input, as a machine that takes one character at a time.
//!
//! Digits are both sizes and monsters, so only lines can tell a short row from a missing one. Each
//! row therefore has a line to itself, except that rows may follow their header on its line.

use super::InputError;
use super::cells::{Cells, weigh};
use crate::Grid;
use crate::maze::Maze;
use std::collections::VecDeque;
use std::mem;

/// How many characters an error shows on each side of the fault.
const CONTEXT: usize = 120;
/// More skipped lines than this mean that the text is not a maze at all.
const MAX_NOTES: usize = 16;
const CTRL_Z: char = '\x1A';

#[derive(Debug, Default)]
enum State {
    /// Between cases, or in a header.
    #[default]
    Header,
    Rows,
    /// After `0 0` or Ctrl-Z.
    AfterEndMark,
    /// Gathering the rest of the line for an error, unless the line proves to be a title.
    Failing {
        error: InputError,
        may_be_title: bool,
    },
    Done,
}

/// What is known of the current line.
#[derive(Debug, Default)]
struct Line {
    /// Its last characters, as an error would show them.
    tail: VecDeque<char>,
    len: u64,
    /// The runs of characters between blanks that have begun, within this header or row.
    words: usize,
    in_word: bool,
    /// Whether a cell other than a digit has been seen.
    has_symbol: bool,
    has_header: bool,
    /// Whether the fast path has failed here, and is not worth trying again.
    is_dirty: bool,
}

#[derive(Debug, Default)]
pub(super) struct Parser {
    state: State,
    result: Option<Result<Maze, InputError>>,
    notes: Vec<String>,
    wants_one_case: bool,
    cases_done: u64,
    lines_done: u64,
    after_cr: bool,
    line: Line,
    /// The header's numbers: rows, then columns.
    size: [usize; 2],
    case_count: Option<usize>,
    cells: Cells,
    /// The rows finished, and the cells of the row after them.
    row: usize,
    col: usize,
    /// Whether a finished row of this case had blanks between its cells.
    is_spaced: bool,
}

impl Parser {
    pub(super) fn expect_one_case(&mut self) {
        self.wants_one_case = true;
    }

    pub(super) fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(super) fn saw_end_mark(&self) -> bool {
        matches!(self.state, State::AfterEndMark)
    }

    pub(super) fn is_done(&self) -> bool {
        matches!(self.state, State::Done)
    }

    pub(super) fn has_result(&self) -> bool {
        self.result.is_some()
    }

    pub(super) fn take_result(&mut self) -> Option<Result<Maze, InputError>> {
        self.result.take()
    }

    pub(super) fn push(&mut self, symbol: char) {
        let after_cr = mem::replace(&mut self.after_cr, symbol == '\r');
        match symbol {
            '\n' if after_cr => {}
            '\n' | '\r' => {
                self.end_line();
                self.next_line();
            }
            '\u{FEFF}' if self.line.len == 0 => {}
            CTRL_Z => {
                self.end_line();
                self.end_cases();
            }
            _ if symbol.is_whitespace() || matches!(symbol, '\u{FEFF}' | '\u{200B}') => {
                self.end_word();
                self.show(' ');
            }
            _ => {
                self.push_visible(symbol);
                if let State::Failing { may_be_title, .. } = &mut self.state {
                    *may_be_title &= !symbol.is_ascii_control();
                }
                self.show(if symbol.is_control() {
                    '\u{FFFD}'
                } else {
                    symbol
                });
            }
        }
    }

    /// The fast path. Takes the clean rows and cells at the front of `bytes`, with the same effect
    /// as pushing them one by one, and returns the rest.
    #[inline]
    pub(super) fn push_clean<'a>(&mut self, mut bytes: &'a [u8]) -> &'a [u8] {
        let [rows, cols] = self.size;
        let is_untouched = self.line.len == 0;
        let is_in_run = self.line.in_word && self.line.words == 1 && !self.line.has_header;
        if !matches!(self.state, State::Rows) || self.line.is_dirty {
            return bytes;
        }
        if is_untouched {
            // The last row is left to the path below, so that `push` ends every case.
            while self.row + 1 < rows
                && let Some((row, [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..])) =
                    bytes.split_at_checked(cols)
                && weigh(row[0]).1
                && self.cells.extend(row) == Ok(true)
            {
                self.row += 1;
                self.lines_done += 1;
                self.after_cr = false;
                bytes = rest;
            }
        } else if is_in_run {
            let (run, rest) = bytes.split_at(bytes.len().min(cols - self.col));
            if self.cells.extend(run) == Ok(true) {
                let line = &mut self.line;
                let shown = &run[run.len().saturating_sub(CONTEXT)..];
                line.tail.extend(shown.iter().copied().map(char::from));
                line.tail.drain(..line.tail.len().saturating_sub(CONTEXT));
                line.len += run.len() as u64;
                line.has_symbol |= !run.iter().all(u8::is_ascii_digit);
                self.col += run.len();
                return rest;
            }
            self.line.is_dirty = true;
        }
        bytes
    }

    /// The input has ended. Call this until [`Self::is_done`].
    pub(super) fn end(&mut self) {
        self.end_line();
        self.end_cases();
        if self.saw_end_mark() {
            self.state = State::Done;
        }
    }

    fn push_visible(&mut self, symbol: char) {
        let starts_word = !mem::replace(&mut self.line.in_word, true);
        self.line.words += usize::from(starts_word);
        let cols = self.size[1];
        match self.state {
            State::Header if self.wants_one_case && self.cases_done == 1 => {
                self.fail("expected one case, found more text".into());
            }
            State::Header => self.push_digit(symbol),
            State::Rows => match u8::try_from(symbol) {
                Ok(_) if self.col == cols && is_cell(symbol) => self.fail_row(format!(
                    "the row is longer than the {} that the header gives",
                    count(cols, "cell")
                )),
                Ok(byte) if is_cell(symbol) => {
                    self.line.has_symbol |= !byte.is_ascii_digit();
                    self.col += 1;
                    if self.cells.extend(&[byte]).is_err() {
                        self.cells = Cells::default();
                        self.fail(format!("out of memory for {} x {cols} cells", self.size[0]));
                    }
                }
                _ => self.fail(format!(
                    "expected `.`, `X` or a digit, found {}",
                    describe(symbol)
                )),
            },
            State::AfterEndMark => {
                self.fail("found more text after the end mark (`0 0` or Ctrl-Z)".into());
            }
            State::Failing { .. } | State::Done => {}
        }
    }

    fn push_digit(&mut self, symbol: char) {
        let Some(digit) = symbol.to_digit(10) else {
            return self.fail_unless_title(format!(
                "expected a header with the numbers of rows and columns, found {}{}",
                describe(symbol),
                if self.cases_done > 0 && is_cell(symbol) {
                    "; the case above may have more rows than its header gives"
                } else {
                    ""
                }
            ));
        };
        let number = &mut self.size[self.line.words - 1];
        *number = *number * 10 + digit as usize;
        if *number > Grid::MAX_SIDE {
            self.fail_unless_title(format!("a side may have at most {} cells", Grid::MAX_SIDE));
        }
    }

    fn end_word(&mut self) {
        if !mem::take(&mut self.line.in_word) {
            return;
        }
        match self.state {
            State::Header if self.line.words == 2 => self.end_header(),
            State::Rows if self.line.has_header && self.col == self.size[1] => self.end_row(),
            _ => {}
        }
    }

    fn end_header(&mut self) {
        let [rows, cols] = self.size;
        self.line.words = 0;
        if rows == 0 && cols == 0 {
            self.state = State::AfterEndMark;
            if self.wants_one_case {
                self.fail("expected a maze, found the end mark".into());
            }
        } else if rows == 0 || cols == 0 {
            self.fail(format!("a maze of {rows} x {cols} has no cells"));
        } else if let Some(total) = rows.checked_mul(cols).filter(|&n| n <= Grid::MAX_CELLS) {
            self.cells = Cells::expecting(total);
            (self.row, self.col, self.is_spaced) = (0, 0, false);
            self.line.has_header = true;
            self.state = State::Rows;
        } else {
            self.fail(format!(
                "a maze of {rows} x {cols} is larger than the limit of {} cells",
                Grid::MAX_CELLS
            ));
        }
    }

    fn end_row(&mut self) {
        self.is_spaced |= mem::take(&mut self.line.words) > 1;
        (self.row, self.col) = (self.row + 1, 0);
        let [rows, cols] = self.size;
        if self.row < rows {
            return;
        }
        match Maze::new(rows, cols, mem::take(&mut self.cells).into_weights()) {
            Ok(maze) => {
                self.result = Some(Ok(maze));
                self.cases_done += 1;
                self.size = [0; 2];
                self.state = State::Header;
            }
            Err(error) => self.fail(error.to_string()),
        }
    }

    fn end_line(&mut self) {
        self.end_word();
        let cols = self.size[1];
        match self.state {
            State::Header if self.line.words == 0 => {}
            State::Header if self.cases_done == 0 && self.case_count.is_none() => {
                self.case_count = Some(self.size[0]);
                self.skip_line(&format!("the case count `{}`", self.size[0]));
            }
            State::Header => self.fail(
                "expected a header with the numbers of rows and columns, found one number".into(),
            ),
            State::Rows if self.col == 0 => {}
            State::Rows if self.col == cols && !self.row_is_a_header() => self.end_row(),
            State::Rows => self.fail_row(format!(
                "the row has {}, but the header gives {cols}",
                count(self.col, "cell")
            )),
            _ => {}
        }
        if let State::Failing {
            error,
            may_be_title,
        } = &self.state
        {
            if *may_be_title && is_title(&error.text) {
                self.skip_line(&format!("the title `{}`", error.text.trim()));
            } else {
                self.report();
            }
        }
    }

    fn next_line(&mut self) {
        let mut tail = mem::take(&mut self.line.tail);
        tail.clear();
        self.line = Line {
            tail,
            ..Line::default()
        };
        self.lines_done += 1;
    }

    /// Nothing more may come: the input or its cases have ended.
    fn end_cases(&mut self) {
        let promised_a_case =
            self.wants_one_case || (!self.notes.is_empty() && self.case_count != Some(0));
        match self.state {
            State::Rows => self.fail(self.missing_rows("the end of the input")),
            State::Header if self.cases_done == 0 && promised_a_case => {
                self.fail("expected a maze, found the end of the input".into());
            }
            State::Header => self.state = State::AfterEndMark,
            _ => {}
        }
        self.report();
    }

    fn skip_line(&mut self, what: &str) {
        let line = self.lines_done + 1;
        self.notes.push(format!("line {line}: skipped {what}"));
        (self.size, self.line.words) = ([0; 2], 0);
        self.state = State::Header;
    }

    /// Whether the line is two numbers below rows without blanks. As a row, `2 2` would fit a maze
    /// of two columns, and hide that rows are missing.
    fn row_is_a_header(&self) -> bool {
        let line = &self.line;
        line.words == 2 && !line.has_symbol && !line.has_header && self.row > 0 && !self.is_spaced
    }

    fn missing_rows(&self, found: &str) -> String {
        format!(
            "expected row {} of {}, found {found}",
            self.row + 1,
            self.size[0]
        )
    }

    fn fail_row(&mut self, message: String) {
        self.fail(if self.row_is_a_header() {
            self.missing_rows("two numbers, like a header")
        } else {
            message
        });
    }

    fn fail_unless_title(&mut self, message: String) {
        let is_in_preamble = self.cases_done == 0 && self.notes.len() < MAX_NOTES;
        self.fail(message);
        if let State::Failing { may_be_title, .. } = &mut self.state {
            *may_be_title = is_in_preamble;
        }
    }

    /// Records a fault at the character about to be shown.
    fn fail(&mut self, message: String) {
        let tail = &self.line.tail;
        let cut = (self.line.len > tail.len() as u64).then_some('…');
        let error = InputError {
            case: self.cases_done + 1,
            line: self.lines_done + 1,
            column: self.line.len + 1,
            message,
            text: cut.iter().chain(tail).collect(),
            caret: tail.len() + usize::from(cut.is_some()),
        };
        self.state = State::Failing {
            error,
            may_be_title: false,
        };
    }

    fn report(&mut self) {
        if let State::Failing { error, .. } = &self.state {
            self.result = Some(Err(error.clone()));
            self.state = State::Done;
        }
    }

    /// Adds a character to the text that an error would show.
    fn show(&mut self, symbol: char) {
        self.line.len += 1;
        if let State::Failing { error, .. } = &mut self.state {
            if self.line.len - error.column < CONTEXT as u64 {
                error.text.push(symbol);
            } else {
                error.text.push('…');
                self.report();
            }
        } else {
            if self.line.tail.len() == CONTEXT {
                self.line.tail.pop_front();
            }
            self.line.tail.push_back(symbol);
        }
    }
}

fn is_cell(symbol: char) -> bool {
    u8::try_from(symbol).is_ok_and(|byte| weigh(byte).1)
}

/// A title has words, or is a rule such as `-----`. A spoilt header or a stray row is not one.
fn is_title(text: &str) -> bool {
    // The letters of an unknown encoding may be decoded as any symbols.
    let is_letter = |&c: &char| !is_cell(c) && (c.is_alphabetic() || !c.is_ascii());
    text.chars().filter(is_letter).count() >= 2 || !text.chars().any(is_cell)
}

fn describe(symbol: char) -> String {
    match symbol {
        '\u{FFFD}' => "bytes that are not text".into(),
        _ if symbol.is_ascii_graphic() => format!("`{symbol}`"),
        _ if symbol.is_control() => format!("U+{:04X}", u32::from(symbol)),
        _ => format!("`{symbol}` (U+{:04X})", u32::from(symbol)),
    }
}

fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}
