//! Turns a stream of bytes into text, for the maze reader and for `ignatius-formats`. It is no part
//! of the stable API.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding};
use std::fmt;
use std::io::{self, BufRead};

/// The most bytes that are decoded, or looked at for a guess, in one go.
const BATCH: usize = 1 << 16;

/// Text in the encoding that its byte order mark names, or else in the one that chardetng guesses.
pub struct Text<R> {
    input: R,
    /// `None` while all has been ASCII, which every encoding that can be guessed agrees on.
    decoder: Option<Decoder>,
    /// Of which the first `taken` bytes are consumed.
    decoded: String,
    taken: usize,
    has_ended: bool,
}

impl<R: BufRead> Text<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            decoder: None,
            decoded: String::new(),
            taken: 0,
            has_ended: false,
        }
    }

    /// As [`BufRead::fill_buf`]: the text that comes next, which is empty only at the end.
    pub fn fill(&mut self) -> io::Result<&str> {
        while self.taken == self.decoded.len() && !self.has_ended {
            let bytes = self.input.fill_buf()?;
            let mut bytes = &bytes[..bytes.len().min(BATCH)];
            self.decoded.clear();
            (self.taken, self.has_ended) = (0, bytes.is_empty());
            let ascii = Encoding::ascii_valid_up_to(bytes);
            if self.decoder.is_none() && (ascii > 0 || bytes.is_empty()) {
                bytes = &bytes[..ascii];
                self.decoded += str::from_utf8(bytes).expect("it is ASCII");
            } else {
                let decoder = self
                    .decoder
                    .get_or_insert_with(|| guess(bytes).new_decoder());
                let room = decoder.max_utf8_buffer_length(bytes.len());
                self.decoded.reserve(room.expect("a batch is small"));
                // With that much room, every byte is used.
                let _ = decoder.decode_to_string(bytes, &mut self.decoded, self.has_ended);
            }
            let used = bytes.len();
            self.input.consume(used);
        }
        Ok(&self.decoded[self.taken..])
    }

    /// Passes over so many bytes of what [`Self::fill`] gave.
    pub fn consume(&mut self, bytes: usize) {
        self.taken += bytes;
    }
}

/// The likeliest encoding of some text that does not say.
pub fn guess(bytes: &[u8]) -> &'static Encoding {
    // The ideographic space, which mazes from Chinese judges have, is too little for chardetng.
    if bytes.starts_with(b"\xA1\xA1") {
        return encoding_rs::GBK;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow)
}

impl<R: fmt::Debug> fmt::Debug for Text<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let input = &self.input;
        f.debug_struct("Text")
            .field("input", input)
            .finish_non_exhaustive()
    }
}
