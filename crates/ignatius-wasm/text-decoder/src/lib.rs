//! Stands in for encoding_rs, whose tables would add 160 KB to the compressed module.
//!
//! Every JavaScript runtime has `TextDecoder`, which follows the same standard. The library still
//! chooses the encoding. Only the calls that it makes are here, under encoding_rs's names.

use std::borrow::Cow;
use std::sync::OnceLock;

/// Takes the next bytes and whether they are the last, and gives the text that they complete.
pub type Decode = dyn Fn(&[u8], bool) -> String;

pub struct Decoder(pub Box<Decode>);

/// Makes a decoder for an encoding's label. The binding sets it: with wasm-bindgen among the
/// library's own dependencies, its comparisons of integers would need type annotations.
pub static NEW_DECODER: OnceLock<fn(&str) -> Decoder> = OnceLock::new();

pub struct Encoding(&'static str);

pub static GBK: &Encoding = &Encoding("gbk");
pub static UTF_8: &Encoding = &Encoding("utf-8");
pub static UTF_16BE: &Encoding = &Encoding("utf-16be");
pub static UTF_16LE: &Encoding = &Encoding("utf-16le");
pub static WINDOWS_1252: &Encoding = &Encoding("windows-1252");

impl Encoding {
    pub fn utf8_valid_up_to(bytes: &[u8]) -> usize {
        str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len)
    }

    pub fn new_decoder_without_bom_handling(&self) -> Decoder {
        NEW_DECODER.get().expect("it is set before any reading")(self.0)
    }

    pub fn decode_without_bom_handling<'a>(&self, bytes: &'a [u8]) -> (Cow<'a, str>,) {
        if self.0 == UTF_8.0 {
            return (String::from_utf8_lossy(bytes),);
        }
        (self.new_decoder_without_bom_handling().0(bytes, true).into(),)
    }
}

impl Decoder {
    /// No room need be made, since [`Self::decode_to_string`] makes its own.
    pub fn max_utf8_buffer_length(&self, _: usize) -> Option<usize> {
        Some(0)
    }

    pub fn decode_to_string(&mut self, bytes: &[u8], text: &mut String, last: bool) {
        text.push_str(&self.0(bytes, last));
    }
}
