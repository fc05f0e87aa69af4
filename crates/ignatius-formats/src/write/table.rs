//! What the tables of results share.

use std::borrow::Cow;
use std::io;

/// An id that a spreadsheet would take for a formula gets an apostrophe.
pub fn as_text(id: &str) -> Cow<'_, str> {
    match id.trim_start().starts_with(['=', '+', '-', '@']) || id.starts_with(['\t', '\r']) {
        true if !id.parse().is_ok_and(f64::is_finite) => Cow::Owned(format!("'{id}")),
        _ => Cow::Borrowed(id),
    }
}

/// The crate's own conversion hides the kind of the error, and so a closed pipe.
pub fn as_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
