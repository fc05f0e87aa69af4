//! Why a file was refused, and where.

use ignatius::Cell;
use ignatius::maze::ReadError;
use ignatius_geo::{Remark, Topic};
use std::fmt::{self, Display};
use std::io;

pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read. It displays as the place and the cause, and leaves the file's name
/// to the caller.
#[derive(Debug)]
pub struct Error(Box<Fault>);

#[derive(Debug)]
struct Fault {
    kind: ErrorKind,
    message: String,
    line: Option<usize>,
    cell: Option<Cell>,
}

/// What is wrong, and so what would mend it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system could not open or read the file.
    Io(io::ErrorKind),
    /// The file breaks the rules of its format.
    Invalid,
    /// The file is of a kind that is not read. The message says how to convert it.
    Unsupported,
    /// The file is a Moving AI scenario, which [`read_queries`](crate::lists::read_queries) takes.
    Scenario,
    /// The grid is past [`Options::max_cells`](crate::Options::max_cells).
    TooManyCells,
    /// The file cannot be read a window at a time.
    NoWindows,
    /// The grid does not fit in memory.
    OutOfMemory,
    /// A value or symbol needs an entry in the [`Legend`](crate::Legend).
    NoCost,
    /// A colour needs one, or the picture needs [`Options::threshold`](crate::Options::threshold).
    Colour,
    /// A wall of the legend is of a sort that this format's cells are not.
    UnmatchedWall,
    /// A weight is `u64::MAX`, which makes sense only as a wall.
    HugeWeight,
    /// A table's first row or column could be names or cells.
    Numbering {
        /// [`Options::header`](crate::Options::header) must be set.
        header: bool,
        /// [`Options::index`](crate::Options::index) must be set.
        index: bool,
    },
    /// A table's numbers need [`Options::decimal`](crate::Options::decimal).
    DecimalMark,
    /// An option does not apply to this file.
    Misapplied(Setting),
    /// A place is not on the grid.
    Outside,
    /// A site is not on the grid, and [`Placing::skip_outside`](crate::Placing::skip_outside) is not set.
    SiteOutside,
    /// The coordinate system is missing, or cannot serve.
    System,
    /// A raster that goes with the weights is not on their grid. The message says how to put it there.
    OtherGrid,
    /// Coordinates cannot be converted between two systems, so places must be given in the grid's.
    NoConversion,
    /// A field that was named, for ids or for start values, is not there.
    IdField,
    /// The file has several layers and none was [chosen](crate::Source::open), or it lacks the one that was.
    Layer,
    /// A GeoPackage cannot take a layer of this name.
    LayerTaken,
    /// The grid holds only 0 and 1, and the [`Legend`](crate::Legend) does not say which is a wall.
    ZerosAndOnes,
    /// The file's images could be planes, or something else. Each field tells of an option that settles it.
    Planes {
        /// [`Options::is_stack`](crate::Options::is_stack) takes them for planes.
        stack: bool,
        /// [`Options::band`](crate::Options::band) picks a channel.
        band: bool,
        /// [`Options::frame`](crate::Options::frame) picks a time.
        frame: bool,
        /// [`Options::page`](crate::Options::page) picks one flat image.
        page: bool,
    },
    /// The file is a stack of planes, and so cannot be read a window at a time.
    StackInWindows,
    /// What the raster's numbers or places mean must be settled.
    Ground(Topic),
}

/// A field of [`Options`](crate::Options) that only some files can honour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named after its field")]
pub enum Setting {
    Band,
    Case,
    Decimal,
    Frame,
    Legend,
    Page,
    Speed,
    Stack,
    Threshold,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Fault {
            kind,
            message: message.to_string(),
            line: None,
            cell: None,
        }))
    }

    /// What is wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The line at fault in a text file, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The cell at fault in a binary file.
    pub fn cell(&self) -> Option<Cell> {
        self.0.cell
    }

    /// Names the part of the input that is at fault.
    pub(crate) fn within(mut self, part: impl Display) -> Self {
        self.0.message = format!("{part}: {}", self.0.message);
        self
    }

    /// Gives it another kind, and adds to its message.
    pub(crate) fn retold(mut self, kind: ErrorKind, more: impl Display) -> Self {
        (self.0.kind, self.0.message) = (kind, format!("{}{more}", self.0.message));
        self
    }

    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self.within(format_args!("line {line}"))
    }

    /// `index` counts the line's `unit`s, such as fields, from 0.
    pub(crate) fn at(mut self, line: usize, unit: &str, index: usize) -> Self {
        self.0.line = Some(line);
        self.within(format_args!("line {line}, {unit} {}", index + 1))
    }

    pub(crate) fn at_cell(mut self, row: usize, col: usize) -> Self {
        self.0.cell = Some(Cell::new(row, col));
        self.within(format_args!("cell {row},{col}"))
    }

    /// The same for the cell at an `index` of planes that are listed one after another.
    pub(crate) fn at_stacked_cell(self, index: usize, [rows, cols]: [usize; 2]) -> Self {
        let (plane, row, col) = (index / cols / rows, index / cols % rows, index % cols);
        self.within(format_args!("cell {plane},{row},{col}"))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error)
    }
}

impl From<ignatius::Error> for Error {
    fn from(error: ignatius::Error) -> Self {
        match error {
            ignatius::Error::OutOfMemory => Self::new(ErrorKind::OutOfMemory, error),
            ignatius::Error::ZerosAndOnes => Self::new(ErrorKind::ZerosAndOnes, error),
            _ => Self::new(ErrorKind::Invalid, error),
        }
    }
}

impl From<Remark> for Error {
    fn from(refusal: Remark) -> Self {
        let kind = match refusal.topic {
            Topic::Invalid => ErrorKind::Invalid,
            Topic::OutOfMemory => ErrorKind::OutOfMemory,
            Topic::Column => ErrorKind::IdField,
            topic => ErrorKind::Ground(topic),
        };
        Self::new(kind, refusal)
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        let line = match error {
            ReadError::Io(error) => return error.into(),
            ReadError::Input(ref input) => input.line().try_into().ok(),
            _ => None,
        };
        let mut error = Self::new(ErrorKind::Invalid, error);
        error.0.line = line;
        error
    }
}

/// Returns an error with a formatted message. It is [`ErrorKind::Invalid`], unless `KIND =>` comes
/// first. `line NUMBER,` gives it a line.
macro_rules! bail {
    (line $line:expr, $($message:tt)+) => {{
        let message = format_args!($($message)+);
        return Err($crate::Error::new($crate::ErrorKind::Invalid, message).at_line($line));
    }};
    ($kind:expr => $($message:tt)+) => {
        return Err($crate::Error::new($kind, format_args!($($message)+)))
    };
    ($($message:tt)+) => {
        $crate::error::bail!($crate::ErrorKind::Invalid => $($message)+)
    };
}

/// [`bail!`], unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {{
        let holds: bool = $condition;
        if !holds {
            $crate::error::bail!($($error)+);
        }
    }};
}

pub(crate) use {bail, ensure};

/// Turns a missing value, or another crate's error, into [`ErrorKind::Invalid`].
pub trait OrInvalid<T> {
    fn or_invalid(self, message: impl Display) -> Result<T>;
}

impl<T> OrInvalid<T> for Option<T> {
    fn or_invalid(self, message: impl Display) -> Result<T> {
        self.ok_or_else(|| Error::new(ErrorKind::Invalid, message))
    }
}

impl<T, E: Display> OrInvalid<T> for std::result::Result<T, E> {
    fn or_invalid(self, message: impl Display) -> Result<T> {
        self.map_err(|cause| Error::new(ErrorKind::Invalid, cause).within(message))
    }
}
