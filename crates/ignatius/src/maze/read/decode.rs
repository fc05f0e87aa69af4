//! Turns bytes into characters, one byte at a time.
//!
//! The text is UTF-8, unless it opens with a UTF-16 byte order mark or has a NUL in its first two
//! bytes. A maze is ASCII, so other characters matter only as blanks, titles and faults.

use std::char::REPLACEMENT_CHARACTER as INVALID;
use std::str;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Encoding {
    #[default]
    Unknown,
    /// The first byte was ASCII; a NUL after it would mean UTF-16.
    ProbablyUtf8,
    Utf8,
    Utf16 {
        big_endian: bool,
    },
}

#[derive(Debug, Default)]
pub(super) struct Decoder {
    encoding: Encoding,
    /// The bytes of a character that is not yet complete.
    held: [u8; 4],
    len: usize,
}

impl Decoder {
    /// Gives the character that `byte` ends, if any, and whether the byte was used up. One that
    /// was not must be pushed again.
    #[inline]
    pub(super) fn push(&mut self, byte: u8) -> (Option<char>, bool) {
        match (self.encoding, byte) {
            (Encoding::Utf8, _) => return self.push_utf8(byte),
            (Encoding::Utf16 { big_endian }, _) => {
                return (self.push_utf16(byte, big_endian), true);
            }
            (Encoding::Unknown, 0xFF) => self.encoding = Encoding::Utf16 { big_endian: false },
            (Encoding::Unknown, 0xFE | 0) => self.encoding = Encoding::Utf16 { big_endian: true },
            (Encoding::Unknown, 1..0x80) => {
                self.encoding = Encoding::ProbablyUtf8;
                return (Some(byte.into()), true);
            }
            (Encoding::ProbablyUtf8, 0) => {
                self.encoding = Encoding::Utf16 { big_endian: false };
                return (None, true);
            }
            _ => self.encoding = Encoding::Utf8,
        }
        (None, false)
    }

    /// Whether ASCII bytes would now come out as themselves.
    pub(super) fn passes_ascii(&self) -> bool {
        self.encoding == Encoding::Utf8 && self.len == 0
    }

    /// What to make of the bytes still held when the input ends.
    pub(super) fn unfinished(&mut self) -> Option<char> {
        (std::mem::take(&mut self.len) > 0).then_some(INVALID)
    }

    #[inline]
    fn push_utf8(&mut self, byte: u8) -> (Option<char>, bool) {
        if self.len == 0 && byte.is_ascii() {
            return (Some(byte.into()), true);
        }
        self.held[self.len] = byte;
        let held = &self.held[..=self.len];
        let result = match (held, str::from_utf8(held)) {
            (_, Ok(text)) => (text.chars().next(), true),
            // The no-break space of Windows-1252, and the ideographic space of GBK.
            ([0xA0], _) => (Some('\u{A0}'), true),
            ([0xA1, 0xA1], _) => (Some('\u{3000}'), true),
            ([0xA1], _) => (None, true),
            (_, Err(error)) if error.error_len().is_none() => (None, true),
            _ => (Some(INVALID), self.len == 0),
        };
        self.len = if result.0.is_none() { self.len + 1 } else { 0 };
        result
    }

    fn push_utf16(&mut self, byte: u8, big_endian: bool) -> Option<char> {
        self.held[self.len] = byte;
        self.len ^= 1;
        if self.len == 1 {
            return None;
        }
        let pair = [self.held[0], self.held[1]];
        let unit = if big_endian {
            u16::from_be_bytes(pair)
        } else {
            u16::from_le_bytes(pair)
        };
        Some(char::from_u32(unit.into()).unwrap_or(INVALID))
    }
}
