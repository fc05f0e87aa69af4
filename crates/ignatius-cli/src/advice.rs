//! Words the errors and notes of `ignatius_formats`, with the flags that would settle them.

use crate::messages::{Progress, note, warn};
use anyhow::anyhow;
use ignatius_formats::{Error, ErrorKind, Note, NoteKind, Observer, Setting};

pub fn advise(error: Error) -> anyhow::Error {
    let advice = match error.kind() {
        ErrorKind::Scenario => "name its map as the grid, and pass this to --queries",
        ErrorKind::TooManyCells => "--max-cells raises it",
        ErrorKind::NoCost => "give it one in a --costs table, or name it with --wall",
        ErrorKind::Colour => {
            "give it one in a --costs table, or name it with --wall; for a scanned maze, pass --threshold LEVEL"
        }
        ErrorKind::Misapplied(Setting::Threshold) => "check --threshold",
        ErrorKind::UnmatchedWall => "--wall takes one of them, so repeat the flag for more",
        ErrorKind::HugeWeight => "if it marks walls, pass --wall 18446744073709551615",
        ErrorKind::Numbering { header, index } => numbering(header, index),
        ErrorKind::DecimalMark => "pass --decimal point or --decimal comma",
        ErrorKind::Misapplied(Setting::Band) => "leave out --band",
        ErrorKind::Misapplied(Setting::Case) => "leave out --case",
        ErrorKind::Misapplied(Setting::Decimal) => "check --decimal",
        ErrorKind::Misapplied(Setting::Legend) => {
            "remove that line, or leave out --costs and --wall"
        }
        _ => return error.into(),
    };
    anyhow!("{error}; {advice}")
}

fn numbering(header: bool, index: bool) -> &'static str {
    match (header, index) {
        (true, true) => "pass --header yes or --header no, and --index yes or --index no",
        (true, false) => "pass --header yes or --header no",
        (false, _) => "pass --index yes or --index no",
    }
}

/// Prints notes as they come, and shows progress until it is dropped.
pub struct Reporter {
    label: &'static str,
    progress: Option<Progress>,
    /// Whether `--cell-size` has overruled the file's.
    pub has_cell_size: bool,
}

impl Reporter {
    pub fn reading() -> Self {
        Self {
            label: "Reading",
            progress: None,
            has_cell_size: false,
        }
    }

    pub fn writing() -> Self {
        Self {
            label: "Writing",
            ..Self::reading()
        }
    }
}

impl Observer for Reporter {
    fn note(&mut self, found: Note) {
        let with = |advice: &str| format!("{found}; {advice}");
        let text = match found.kind() {
            NoteKind::Zeros => with("if they are walls, pass --wall 0"),
            NoteKind::AllFree => {
                with("to count steps, make 0 cost 1 with a --costs table that has the line 0,1")
            }
            NoteKind::Greys => with(
                "for a scanned maze, --threshold LEVEL makes darker pixels walls and the rest 1",
            ),
            NoteKind::Bands => with("--band picks another"),
            NoteKind::Cases => with("--case picks another"),
            NoteKind::Column => with("for a column of numbers, pass --input-format csv"),
            NoteKind::RowNames => with("--index no reads it as cells"),
            NoteKind::Numbering { header, index } => with(numbering(header, index)),
            NoteKind::Distorted { .. } if self.has_cell_size => return,
            NoteKind::Distorted {
                metres: Some((height, width)),
            } => {
                // Two decimals, or four digits if that is more.
                let decimals = (3.0 - height.min(width).log10().floor()).clamp(2.0, 15.0) as usize;
                format!(
                    "{found}, or for a small area pass --cell-size {height:.decimals$},{width:.decimals$}"
                )
            }
            _ => found.to_string(),
        };
        self.progress = None;
        if found.is_warning() {
            warn(text)
        } else {
            note(text)
        }
    }

    fn progress(&mut self, done: usize, total: Option<usize>) {
        let start = || Progress::new(self.label, total.unwrap_or(0));
        self.progress.get_or_insert_with(start).set(done);
    }
}
