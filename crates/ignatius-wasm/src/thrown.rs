//! The library's errors as JavaScript's.

use crate::host;
use ignatius::Error;
use wasm_bindgen::prelude::*;

/// What a call throws.
pub struct Thrown(JsValue);

pub type Result<T, E = Thrown> = std::result::Result<T, E>;

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        let code = match error {
            // Formatting a message would need memory.
            Error::OutOfMemory => {
                let message = "out of memory: WebAssembly has at most 4 GiB, so free() the grids, \
                               fields and maps that are no longer needed";
                return Self(host::range_error(message, "out-of-memory"));
            }
            Error::ZerosAndOnes => {
                let advice = "pass wall: 1 or wall: 0 for a mask whose open cells cost 1, \
                              or wall: [] if 0 is free";
                return Self(host::range_error(&format!("{error}; {advice}"), "value"));
            }
            Error::Outside { .. } | Error::OutsideStack { .. } => "outside",
            Error::IllegalStep { .. } => "illegal-step",
            Error::Overflow => "overflow",
            _ => "value",
        };
        Self(host::range_error(&error.to_string(), code))
    }
}

impl From<JsValue> for Thrown {
    fn from(error: JsValue) -> Self {
        Self(error)
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}
