//! Splits an output into words, in bounded memory and time whatever it holds.

use std::io::{self, BufRead, ErrorKind};

/// Longer than any word of an answer. A word is cut here, and so cannot match.
const MAX_WORD: usize = 64;
/// Blanks without end would hang the checker, so a longer run counts as a word, and a wrong one.
const MAX_GAP: u64 = 1 << 24;

/// The blanks before a word. Blanks at the end of a line are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Gap {
    pub(super) newlines: u64,
    pub(super) spaces: u64,
    pub(super) others: u64,
}

#[derive(Debug)]
pub(super) struct Words<R> {
    input: R,
    /// The last word read; empty at the end of the output.
    pub(super) word: Vec<u8>,
    pub(super) gap: Gap,
    /// The line of the last word.
    pub(super) line: u64,
}

impl<R: BufRead> Words<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            input,
            word: Vec::with_capacity(MAX_WORD),
            gap: Gap::default(),
            line: 1,
        }
    }

    pub(super) fn advance(&mut self) -> io::Result<()> {
        self.word.clear();
        self.gap = Gap::default();
        let mut blanks = 0;
        loop {
            let bytes = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            let mut used = 0;
            for &byte in bytes {
                let is_blank = matches!(byte, b' ' | b'\t'..=b'\r');
                if self.word.len() == MAX_WORD || (is_blank && !self.word.is_empty()) {
                    break;
                }
                used += 1;
                blanks += u64::from(is_blank);
                match byte {
                    _ if !is_blank || blanks > MAX_GAP => self.word.push(byte),
                    b'\n' => {
                        self.line += 1;
                        self.gap = Gap {
                            newlines: self.gap.newlines + 1,
                            ..Gap::default()
                        };
                    }
                    b' ' => self.gap.spaces += 1,
                    _ => self.gap.others += 1,
                }
            }
            let is_over = used < bytes.len() || bytes.is_empty();
            self.input.consume(used);
            if is_over {
                return Ok(());
            }
        }
    }

    /// The last word, as a message shows it.
    pub(super) fn describe(&self) -> String {
        match self.word[..] {
            [] => "the end of the output".into(),
            [b' ' | b'\t'..=b'\r'] => format!("more than {MAX_GAP} blanks in a row"),
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0xEF, 0xBB, 0xBF, ..] => {
                "a byte order mark; the output must be plain ASCII".into()
            }
            _ if self.word.len() == MAX_WORD => format!("`{}...`", self.word[..24].escape_ascii()),
            _ => format!("`{}`", self.word.escape_ascii()),
        }
    }
}
