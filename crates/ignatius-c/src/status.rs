//! How a call ends: its status, its message, and the guard that keeps panics on this side.

use ignatius::Error;
use ignatius::settings::SettingError;
use std::borrow::Cow;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call ended. For any but `IGNATIUS_STATUS_OK`, `ignatius_message` says why.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Status {
    /// It worked. To find that there is no route is no failure.
    Ok = 0,
    /// A pointer that is needed is NULL.
    NullPointer = 1,
    /// A buffer has too little room for the result.
    ShortBuffer = 2,
    /// A cell is outside the grid.
    Outside = 3,
    /// An argument cannot serve, or some rules do not go together.
    Invalid = 4,
    /// A total cost does not fit in 64 bits.
    Overflow = 5,
    /// Memory ran out.
    OutOfMemory = 6,
    /// A bug in the library. Free the handles that the call could change, and use them no further.
    Panic = 7,
}

pub struct Failure {
    status: Status,
    message: Cow<'static, str>,
}

pub type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    pub fn new(status: Status, message: impl Into<Cow<'static, str>>) -> Self {
        let message = message.into();
        Self { status, message }
    }

    pub fn null(name: &str) -> Self {
        Self::new(Status::NullPointer, format!("`{name}` is a null pointer"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::OutOfMemory => return Self::new(Status::OutOfMemory, "out of memory"),
            Error::ZerosAndOnes => {
                let advice = "name the wall's weight with ignatius_rules_set_walls, \
                              or give that an empty list if neither is a wall";
                return Self::new(Status::Invalid, format!("{error}: {advice}"));
            }
            Error::Outside { .. } | Error::OutsideStack { .. } => Status::Outside,
            Error::Overflow => Status::Overflow,
            _ => Status::Invalid,
        };
        Self::new(status, error.to_string())
    }
}

impl From<SettingError> for Failure {
    fn from(error: SettingError) -> Self {
        Self::new(Status::Invalid, error.to_string())
    }
}

/// What a pointer argument points to, or else a failure that names the argument.
macro_rules! need {
    ($pointer:ident) => {
        $pointer.ok_or_else(|| $crate::status::Failure::null(stringify!($pointer)))?
    };
}
pub(crate) use need;

const MESSAGE_BYTES: usize = 512;

thread_local! {
    /// Ends with a zero. As an array it needs no memory when that has run out, and no destructor, which
    /// would keep an engine's editor from unloading the library.
    static MESSAGE: std::cell::Cell<[u8; MESSAGE_BYTES]> = const { std::cell::Cell::new([0; _]) };
}

/// Runs the body of an exported function.
pub fn guard(body: impl FnOnce() -> Result) -> Status {
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return Status::Ok,
        Ok(Err(failure)) => failure,
        Err(payload) => {
            let formatted = payload.downcast_ref::<String>().map(String::as_str);
            let cause = formatted.or(payload.downcast_ref::<&str>().copied());
            let message = format!("a bug in Ignatius: {}", cause.unwrap_or("it panicked"));
            Failure::new(Status::Panic, message)
        }
    };
    let length = failure.message.floor_char_boundary(MESSAGE_BYTES - 1);
    let mut bytes = [0; MESSAGE_BYTES];
    bytes[..length].copy_from_slice(&failure.message.as_bytes()[..length]);
    MESSAGE.set(bytes);
    failure.status
}

/// Runs the body of an exported function whose result is one value, which goes to the argument `out`.
pub fn answer<T>(out: Option<&mut MaybeUninit<T>>, body: impl FnOnce() -> Result<T>) -> Status {
    guard(|| {
        need!(out).write(body()?);
        Ok(())
    })
}

/// As [`answer`], for a new handle. After a failure the handle is null.
pub fn create<T>(
    out: Option<&mut MaybeUninit<Option<Box<T>>>>,
    body: impl FnOnce() -> Result<T>,
) -> Status {
    guard(|| {
        let handle = need!(out).write(None);
        *handle = Some(Box::new(body()?));
        Ok(())
    })
}

/// Why this thread's latest failed call failed, in UTF-8; or "" if none has.
///
/// The library owns the text, which lasts until the thread's next failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

/// The library's version, such as "1.2.3". The library owns the text, which lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ffi::CStr;

    fn message() -> String {
        let bytes = MESSAGE.get();
        let text = CStr::from_bytes_until_nul(&bytes).unwrap();
        text.to_str().unwrap().to_owned()
    }

    #[test]
    fn a_panic_becomes_a_status_with_its_message() {
        assert_eq!(guard(|| panic!("plain")), Status::Panic);
        assert_eq!(message(), "a bug in Ignatius: plain");
        let row = std::hint::black_box(7);
        assert_eq!(guard(|| panic!("in row {row}")), Status::Panic);
        assert_eq!(message(), "a bug in Ignatius: in row 7");
    }

    #[test]
    fn a_long_message_is_cut_between_two_letters() {
        let status = guard(|| Err(Failure::new(Status::Invalid, "é".repeat(400))));
        assert_eq!((status, message()), (Status::Invalid, "é".repeat(255)));
    }
}
