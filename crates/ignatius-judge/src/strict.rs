//! Holds an input to the statement, byte for byte.

use super::case::{FREE, LEGAL_SIDES, TRAP};
use std::io::{self, BufRead};

/// Gives the number of cases, or the first breach of the statement.
pub fn validate(input: impl BufRead) -> io::Result<Result<u64, String>> {
    let mut scanner = Scanner {
        bytes: input.bytes(),
        next: None,
        case: 1,
        line: 1,
        column: 0,
    };
    match scanner.cases() {
        Ok(cases) => Ok(Ok(cases)),
        Err(Stop::Invalid(message)) => Ok(Err(message)),
        Err(Stop::Io(error)) => Err(error),
    }
}

enum Stop {
    Invalid(String),
    Io(io::Error),
}

struct Scanner<R> {
    bytes: io::Bytes<R>,
    /// The byte at `line` and `column`.
    next: Option<u8>,
    case: u64,
    line: u64,
    column: u64,
}

impl<R: BufRead> Scanner<R> {
    fn cases(&mut self) -> Result<u64, Stop> {
        self.advance()?;
        loop {
            let rows = self.side("rows")?;
            self.expect(b' ', "one space")?;
            let cols = self.side("columns")?;
            self.expect(b'\n', "the end of the line")?;
            for row in 0..rows {
                for col in 0..cols {
                    self.cell((row, col) == (0, 0), (row, col) == (rows - 1, cols - 1))?;
                }
                self.expect(b'\n', "the end of the line")?;
            }
            if self.next.is_none() {
                return Ok(self.case);
            }
            self.case += 1;
        }
    }

    fn side(&mut self, name: &str) -> Result<usize, Stop> {
        let (least, most) = LEGAL_SIDES.into_inner();
        let expected = || format!("a number of {name} from {least} to {most}");
        let (column, mut digits) = (self.column, String::new());
        while let Some(digit @ b'0'..=b'9') = self.next
            && digits.len() < 20
        {
            digits.push(digit.into());
            self.advance()?;
        }
        match digits.parse() {
            Ok(side) if LEGAL_SIDES.contains(&side) && !digits.starts_with('0') => Ok(side),
            _ if digits.is_empty() => Err(self.unexpected(&expected())),
            _ => Err(self.invalid(column, &expected(), &format!("`{digits}`"))),
        }
    }

    fn cell(&mut self, is_start: bool, is_target: bool) -> Result<(), Stop> {
        match self.next {
            Some(FREE) => self.advance(),
            _ if is_start => Err(self.unexpected("`.` on the start")),
            Some(b'1'..=b'9') => self.advance(),
            _ if is_target => Err(self.unexpected("`.` or `1` to `9` on the target")),
            _ => self.expect(TRAP, "`.`, `X` or `1` to `9`"),
        }
    }

    fn expect(&mut self, byte: u8, name: &str) -> Result<(), Stop> {
        if self.next != Some(byte) {
            return Err(self.unexpected(name));
        }
        self.advance()
    }

    fn advance(&mut self) -> Result<(), Stop> {
        if self.next == Some(b'\n') {
            (self.line, self.column) = (self.line + 1, 0);
        }
        self.column += 1;
        self.next = self.bytes.next().transpose().map_err(Stop::Io)?;
        Ok(())
    }

    fn unexpected(&self, expected: &str) -> Stop {
        let found = match self.next {
            None => "the end of the input".into(),
            Some(b'\n') => "the end of the line".into(),
            Some(b'\r') => "a carriage return".into(),
            Some(b' ') => "a space".into(),
            Some(byte) if byte.is_ascii_graphic() => format!("`{}`", char::from(byte)),
            Some(byte) => format!("the byte 0x{byte:02X}"),
        };
        self.invalid(self.column, expected, &found)
    }

    fn invalid(&self, column: u64, expected: &str, found: &str) -> Stop {
        let (case, line) = (self.case, self.line);
        Stop::Invalid(format!(
            "case {case}, line {line}, column {column}: expected {expected}, found {found}"
        ))
    }
}
