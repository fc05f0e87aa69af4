//! Keeps the lines of an answer while the checker reads them, in bounded memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

/// Of a longer answer, the first line and the latest are kept.
const MOST_LINES: usize = 100_000;
/// The bytes kept of a line.
const WIDEST: usize = 200;
/// The bytes read after a fault, as an output may have no end.
const MOST_AFTER_FAULT: u64 = 1 << 20;
/// The lines kept after a fault.
const LINES_AFTER_FAULT: usize = MOST_LINES / 2;

pub struct Transcript<R> {
    input: R,
    /// The lines that are not blank, with their numbers.
    lines: VecDeque<(u64, String)>,
    lines_ended: u64,
    /// The line being read, up to one byte more than is kept.
    open_line: Vec<u8>,
}

impl<R: BufRead> Transcript<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            lines: VecDeque::new(),
            lines_ended: 0,
            open_line: Vec::new(),
        }
    }

    /// Reads past `count` answers without judging them.
    pub fn skip_answers(&mut self, mut count: usize) -> io::Result<()> {
        let mut line = Vec::new();
        while count > 0 && self.input.read_until(b'\n', &mut line)? > 0 {
            count -= usize::from(ends_answer(&line));
            self.lines_ended += 1;
            line.clear();
        }
        Ok(())
    }

    /// Forgets what has been read, and returns how many whole lines that was.
    pub fn begin_answer(&mut self) -> u64 {
        self.lines.clear();
        self.open_line.clear();
        self.lines_ended
    }

    /// Reads on to the end of the answer, and returns its lines.
    pub fn end_answer(mut self) -> io::Result<Vec<(u64, String)>> {
        let mut line = self.open_line.clone();
        let mut rest = (&mut self).take(MOST_AFTER_FAULT);
        for _ in 0..LINES_AFTER_FAULT {
            if ends_answer(&line) {
                break;
            }
            line.clear();
            if rest.read_until(b'\n', &mut line)? == 0 {
                break;
            }
        }
        self.end_line();
        Ok(self.lines.into())
    }

    fn end_line(&mut self) {
        self.lines_ended += 1;
        if !self.open_line.trim_ascii().is_empty() {
            let kept = &self.open_line[..self.open_line.len().min(WIDEST)];
            let mut text = String::from_utf8_lossy(kept.trim_ascii_end()).replace('\t', " ");
            text.extend((kept.len() < self.open_line.len()).then_some('…'));
            if self.lines.len() == MOST_LINES {
                self.lines.remove(1);
            }
            self.lines.push_back((self.lines_ended, text));
        }
        self.open_line.clear();
    }
}

fn ends_answer(line: &[u8]) -> bool {
    line.trim_ascii().ends_with(b"FINISH")
}

impl<R: BufRead> Read for Transcript<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(out)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: BufRead> BufRead for Transcript<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.input.fill_buf()
    }

    fn consume(&mut self, mut count: usize) {
        // While bytes are left to consume, `fill_buf` gives them again and reads nothing.
        while count > 0
            && let Ok(bytes) = self.input.fill_buf()
        {
            let end = bytes[..count].iter().position(|&byte| byte == b'\n');
            let room = WIDEST + 1 - self.open_line.len();
            self.open_line
                .extend(&bytes[..end.unwrap_or(count).min(room)]);
            let used = end.map_or(count, |end| end + 1);
            self.input.consume(used);
            count -= used;
            if end.is_some() {
                self.end_line();
            }
        }
    }
}
