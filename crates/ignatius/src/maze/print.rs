//! Answers in the official format.
//!
//! Through `core::fmt`, printing a route takes as long as finding it. Here a number is rendered
//! into one machine word, stored whole, and its padding is overwritten by whatever comes next.

use super::{Event, Itinerary};
use crate::{Cell, Grid};
use std::io::{self, Write};

pub(super) const NO_ROUTE: &str = "God please help our poor hero.";
pub(super) const BEFORE_TOTAL: &str = "It takes ";
pub(super) const AFTER_TOTAL: &str =
    " seconds to reach the target position, let me show you the way.";
pub(super) const FINISH: &str = "FINISH";

/// The first number with too many digits for a word.
const WORD_LIMIT: u64 = 100_000_000;
const _: () = assert!(Grid::MAX_SIDE as u64 <= WORD_LIMIT);

/// More than any line needs, padding included.
const LINE: usize = 128;
const PAGE: usize = 8192;

/// Writes one case's answer in the official format, `FINISH` included. `None` means no route.
///
/// The text goes out in pieces of a few kilobytes, however long the route is.
pub fn write_answer(mut out: impl Write, answer: Option<&Itinerary>) -> io::Result<()> {
    write_pages(&mut out, answer)
}

fn write_pages(out: &mut dyn Write, answer: Option<&Itinerary>) -> io::Result<()> {
    let mut page = [0; PAGE];
    let mut line = Line::at(&mut page, 0);
    match answer {
        Some(route) => line
            .text(BEFORE_TOTAL)
            .number(route.seconds())
            .text(AFTER_TOTAL),
        None => line.text(NO_ROUTE),
    };
    let mut len = line.end();
    if let Some(route) = answer {
        for event in route.events() {
            let mut line = Line::at(&mut page, len);
            len += match event {
                Event::Move { second, from, to } => {
                    let line = line.number(second).text("s:");
                    line.cell(from).text("->").cell(to).end()
                }
                Event::Fight { second, at } => {
                    line.number(second).text("s:FIGHT AT ").cell(at).end()
                }
            };
            if len > PAGE - LINE {
                out.write_all(&page[..len])?;
                len = 0;
            }
        }
    }
    len += Line::at(&mut page, len).text(FINISH).end();
    out.write_all(&page[..len])
}

/// A window on the page. Its fixed size lets the compiler drop most bounds checks.
struct Line<'a> {
    bytes: &'a mut [u8; LINE],
    len: usize,
}

impl<'a> Line<'a> {
    #[inline(always)]
    fn at(page: &'a mut [u8; PAGE], start: usize) -> Self {
        let bytes = page[start..].first_chunk_mut().expect("room for a line");
        Self { bytes, len: 0 }
    }

    #[inline(always)]
    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes[self.len..][..text.len()].copy_from_slice(text.as_bytes());
        self.len += text.len();
        self
    }

    /// Appends the digits in a word, which are the bytes up to its last that is not zero.
    #[inline(always)]
    fn word(&mut self, word: u64) -> &mut Self {
        self.bytes[self.len..][..8].copy_from_slice(&word.to_le_bytes());
        self.len += (word | 1).ilog2() as usize / 8 + 1;
        self
    }

    /// Appends a number of up to 16 digits.
    #[inline(always)]
    fn number(&mut self, n: u64) -> &mut Self {
        if n < WORD_LIMIT {
            return self.word(digits(n));
        }
        self.word(digits(n / WORD_LIMIT))
            .word(padded_digits(n % WORD_LIMIT, 8))
    }

    #[inline(always)]
    fn cell(&mut self, cell: Cell) -> &mut Self {
        self.text("(").word(digits(cell.row as u64));
        self.text(",").word(digits(cell.col as u64)).text(")")
    }

    /// Ends the line and gives its length.
    #[inline(always)]
    fn end(&mut self) -> usize {
        self.text("\n").len
    }
}

/// The decimal digits of a number below [`WORD_LIMIT`], the first in the lowest byte.
#[inline(always)]
fn digits(n: u64) -> u64 {
    const COUNT: usize = 10_000;
    static SHORT: [u32; COUNT] = {
        let mut table = [b'0' as u32; COUNT];
        let mut n = 1;
        while n < COUNT {
            table[n] = padded_digits(n as u64, n.ilog10() + 1) as u32;
            n += 1;
        }
        table
    };
    if n < COUNT as u64 {
        return SHORT[n as usize].into();
    }
    let (high, low) = (SHORT[n as usize / COUNT], n % COUNT as u64);
    u64::from(high) | padded_digits(low, 4) << (8 * (high.ilog2() / 8 + 1))
}

const fn padded_digits(mut n: u64, mut count: u32) -> u64 {
    let mut word = 0;
    while count > 0 {
        word = word << 8 | (b'0' as u64 + n % 10);
        n /= 10;
        count -= 1;
    }
    word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_print_as_fmt_prints_them() {
        let round_powers = (1..16).flat_map(|e| (0..3).map(move |d| 10_u64.pow(e) - 1 + d));
        let mixed = (0..16).map(|e| 9_080_706_050_403_021 / 10_u64.pow(e));
        for n in (0..20_100).chain(round_powers).chain(mixed) {
            let mut page = [0; PAGE];
            let len = Line::at(&mut page, 0).number(n).end();
            assert_eq!(&page[..len], format!("{n}\n").as_bytes());
        }
    }
}
