//! What was refused or assumed.

use std::fmt::{self, Display};

/// A value, or the reason for a refusal.
pub type Result<T> = std::result::Result<T, Remark>;

/// A refusal, or a note of what was assumed. It displays as the cause, and leaves the remedy to the
/// caller, who knows what its options are called.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    /// What it is about.
    pub topic: Topic,
    message: String,
}

/// What a remark is about, and so what would settle it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The input is wrong, and no option mends it.
    Invalid,
    /// There is not enough memory.
    OutOfMemory,
    /// Steps have their true lengths. Map units can be asked for.
    TrueLengths,
    /// A raster that names no system was taken to be in degrees. Map units can be asked for.
    SeemsDegrees,
    /// True lengths cannot be had. Map units can be asked for.
    Unmeasurable,
    /// A cell size was given, and true lengths were asked for in vain.
    Overridden,
    /// The cell size is not known, or is plainly not in the unit of the heights.
    CellSize,
    /// Walls touch at their corners, and no route slips between them unless that is allowed.
    CornerGaps,
    /// Weights and heights were given, and the model of walking must be named.
    Walk,
    /// The unit of the heights must be given.
    HeightUnit,
    /// Heights that usually mark missing cells were taken to. They can be taken as they are.
    Voids,
    /// The values are the codes of classes, which need costs.
    Classes,
    /// A table holds speeds, whose unit must be given.
    Speeds,
    /// A column looks like start values, which it is only if it is named as such.
    StartColumn,
    /// A column that was named is not there.
    Column,
    /// Places were converted between datums, which is never exact.
    Datum,
    /// The shift between two datums is not known, so places must be given in the raster's system.
    UnknownDatum,
    /// A unit of time was asked of costs that are not known to be times.
    Untimed,
    /// No shape of a file that was burnt has a cell.
    Missed,
    /// A part of a raster that was summed is in no catchment.
    Uncounted,
}

impl Remark {
    #[cold]
    pub(crate) fn new(topic: Topic, message: impl Display) -> Self {
        let message = message.to_string();
        Self { topic, message }
    }

    /// A refusal that no option mends, such as the failure of a [`Projection`](crate::Projection).
    pub fn invalid(message: impl Display) -> Self {
        Self::new(Topic::Invalid, message)
    }

    /// The library's refusal of true lengths.
    pub fn unmeasurable(error: ignatius::Error) -> Self {
        match error {
            ignatius::Error::OutOfMemory => Self::new(Topic::OutOfMemory, error),
            _ => Self::new(
                Topic::Unmeasurable,
                format_args!("steps on this raster need their true lengths, but {error}"),
            ),
        }
    }
}

impl From<ignatius::Error> for Remark {
    fn from(error: ignatius::Error) -> Self {
        Self::unmeasurable(error)
    }
}

impl Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Remark {}

/// Refuses with a [`Topic`] and a formatted message, unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $topic:ident, $($message:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            let topic = $crate::remark::Topic::$topic;
            return Err($crate::remark::Remark::new(topic, format_args!($($message)+)));
        }
    }};
}
pub(crate) use ensure;

/// A user's text for a message: in quotes, with control characters escaped, and not too long.
pub fn quoted(text: &str) -> String {
    let shown: String = text.trim().chars().take(40).collect();
    let more = if shown.len() < text.trim().len() {
        "..."
    } else {
        ""
    };
    format!("{shown:?}{more}")
}
