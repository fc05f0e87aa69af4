//! What readers and writers have to say short of an error.

use ignatius_geo::{Remark, Topic};
use std::fmt::{self, Display};

/// Hears the notes and the progress of a reader or a writer. A `Vec<Note>` is one.
pub trait Observer {
    /// Takes a note, as soon as it is made.
    fn note(&mut self, note: Note);

    /// Hears that `done` steps are done, of `total` if that is known.
    fn progress(&mut self, done: usize, total: Option<usize>) {
        let _ = (done, total);
    }
}

impl Observer for Vec<Note> {
    fn note(&mut self, note: Note) {
        self.push(note);
    }
}

/// Something that was assumed about a file, or left out of one. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    kind: NoteKind,
    message: String,
}

/// What a note is about, and so which option would change it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoteKind {
    /// How the file was understood, such as that its first line is a title.
    Reading,
    /// Some cells weigh 0, and the legend does not say whether they are walls.
    Zeros,
    /// Every open cell weighs 0.
    AllFree {
        /// Naming 1 as a wall would make the grid a mask. A text map with symbols is never one.
        could_be_mask: bool,
    },
    /// A picture's greys were taken for weights, though it could be a scanned maze.
    Greys,
    /// A picture was read as the YAML file of a robot's map says.
    RobotMap,
    /// The file has more bands than the first.
    Bands,
    /// A TIFF has more pages than the first, which were not taken for planes.
    Pages {
        /// They are alike, so they could be.
        could_be_stack: bool,
    },
    /// The file has more mazes than the first.
    Cases,
    /// A text map could be a table of one column.
    Column,
    /// A table's first column was taken for the names of its rows.
    RowNames,
    /// A table's first row or column counts up, but was taken for cells.
    Numbering {
        /// The first row does.
        header: bool,
        /// The first column does.
        index: bool,
    },
    /// A warning that a part of the input was not used, or did not reach the output.
    Dropped,
    /// What the raster's numbers or places were taken to mean.
    Ground(Topic),
}

impl Note {
    pub(crate) fn new(kind: NoteKind, message: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
        }
    }

    /// What it is about.
    pub fn kind(&self) -> NoteKind {
        self.kind
    }

    /// Whether the result may well not be the one wanted.
    pub fn is_warning(&self) -> bool {
        matches!(
            self.kind,
            NoteKind::Dropped | NoteKind::Ground(Topic::Overridden)
        )
    }
}

impl From<Remark> for Note {
    fn from(remark: Remark) -> Self {
        Self::new(NoteKind::Ground(remark.topic), remark)
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}
