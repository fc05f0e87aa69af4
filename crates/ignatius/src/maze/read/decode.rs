//! Turns bytes into text with encoding_rs, for the maze reader and for `ignatius-formats`.

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::fmt;

/// So many bytes outside ASCII are decoded without waiting for the end of their run.
const LONG_RUN: usize = 1 << 12;

/// Decodes a stream. The text does not depend on how the bytes are split, and keeps any byte order
/// mark.
///
/// A stream that opens with a mark of UTF-16, or has a NUL in its first two bytes, is UTF-16. Any
/// other is UTF-8. A run of bytes that is not valid there is Windows-1252, or GBK if it starts with
/// that encoding's ideographic space.
#[derive(Default)]
pub struct Decoder {
    state: State,
    /// The first byte of the stream, or a run of bytes outside ASCII that has not ended.
    held: Vec<u8>,
}

#[derive(Default)]
enum State {
    #[default]
    Start,
    Utf8,
    Utf16(encoding_rs::Decoder),
}

impl Decoder {
    /// Adds to `text` the characters that `bytes` complete.
    pub fn decode(&mut self, mut bytes: &[u8], text: &mut String) {
        while let [byte, rest @ ..] = bytes {
            match &mut self.state {
                State::Start => {
                    let Some(first) = self.held.pop() else {
                        self.held.push(*byte);
                        bytes = rest;
                        continue;
                    };
                    let utf16 = |order: &'static Encoding| {
                        State::Utf16(order.new_decoder_without_bom_handling())
                    };
                    self.state = match [first, *byte] {
                        [0xFE, 0xFF] | [0, _] => utf16(UTF_16BE),
                        [0xFF, 0xFE] | [_, 0] => utf16(UTF_16LE),
                        _ => State::Utf8,
                    };
                    self.decode(&[first], text);
                }
                State::Utf16(decoder) => return decode_utf16(decoder, bytes, text, false),
                State::Utf8 if byte.is_ascii() => {
                    self.end_run(text);
                    // All that is valid up to a byte of ASCII is made of whole runs.
                    let valid = &bytes[..Encoding::utf8_valid_up_to(bytes)];
                    let end = valid.iter().rposition(u8::is_ascii).unwrap_or(0) + 1;
                    text.push_str(&UTF_8.decode_without_bom_handling(&bytes[..end]).0);
                    bytes = &bytes[end..];
                }
                State::Utf8 => {
                    // A character of UTF-8 starts with a byte from 0xC0, and has at most four.
                    if self.held.len() >= LONG_RUN + if *byte >= 0xC0 { 0 } else { 4 } {
                        self.end_run(text);
                    }
                    self.held.push(*byte);
                    bytes = rest;
                }
            }
        }
    }

    /// Adds to `text` what was held back, as the stream has ended. Calling it again adds nothing.
    pub fn finish(&mut self, text: &mut String) {
        match std::mem::replace(&mut self.state, State::Utf8) {
            State::Utf16(mut decoder) => decode_utf16(&mut decoder, &[], text, true),
            _ => self.end_run(text),
        }
    }

    /// Whether ASCII bytes would now come out as themselves.
    #[inline]
    pub(super) fn passes_ascii(&self) -> bool {
        matches!(self.state, State::Utf8) && self.held.is_empty()
    }

    fn end_run(&mut self, text: &mut String) {
        let run = &self.held[..];
        let encoding = match run {
            _ if Encoding::utf8_valid_up_to(run) == run.len() => UTF_8,
            [0xA1, 0xA1, ..] => GBK,
            _ => WINDOWS_1252,
        };
        text.push_str(&encoding.decode_without_bom_handling(run).0);
        self.held.clear();
    }
}

fn decode_utf16(decoder: &mut encoding_rs::Decoder, bytes: &[u8], text: &mut String, last: bool) {
    let room = decoder.max_utf8_buffer_length(bytes.len());
    text.reserve(room.expect("a slice's text fits in a usize"));
    // With that much room, every byte is used.
    let _ = decoder.decode_to_string(bytes, text, last);
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").finish_non_exhaustive()
    }
}
