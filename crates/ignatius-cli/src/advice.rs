//! Words the errors and notes of `ignatius_formats`, with the flags that would settle them.

use crate::messages::{Progress, note, warn};
use anyhow::anyhow;
use ignatius_formats::{Error, ErrorKind, Note, NoteKind, Observer, Setting, Topic};
use std::fmt::Display;
use std::sync::{Mutex, OnceLock};

/// How a command that has `--memory` goes through its grid.
static WAY: OnceLock<Way> = OnceLock::new();
const IN_BLOCKS: &str = "--memory SIZE, such as --memory 2G, works through a GeoTIFF or .npy file of any size in blocks";

pub enum Way {
    /// It is held whole, and `--memory` may be of use.
    Whole,
    /// It is held whole, and this sentence says why it must be.
    OnlyWhole(String),
    /// In blocks, as `--memory` asks.
    AskedBlocks,
    /// In blocks, as it is too large to hold.
    ChosenBlocks,
}

/// From now on, the advice on a lack of memory suits this way.
pub fn set_way(way: Way) {
    WAY.get_or_init(|| way);
}

/// It neither waits nor allocates, so a signal handler may call it.
pub fn memory_advice() -> Option<&'static str> {
    Some(match WAY.get()? {
        Way::Whole => IN_BLOCKS,
        Way::OnlyWhole(why) => why,
        Way::AskedBlocks => "pass a smaller --memory",
        Way::ChosenBlocks => "--memory SIZE can name a smaller size",
    })
}

/// Adds that advice to an error of the library or the system, however it was wrapped.
pub fn on_memory(error: anyhow::Error) -> anyhow::Error {
    let is_lack = error.root_cause().to_string().ends_with("out of memory");
    match memory_advice().filter(|_| is_lack) {
        Some(advice) => anyhow!("{error:#}; {advice}"),
        None => error,
    }
}

pub fn advise(error: Error) -> anyhow::Error {
    let advice = match error.kind() {
        ErrorKind::Scenario => "name its map as the grid, and pass this to --queries",
        ErrorKind::TooManyCells if matches!(WAY.get(), Some(Way::Whole | Way::OnlyWhole(_))) => {
            &format!(
                "--max-cells raises it, and {}",
                memory_advice().unwrap_or_default()
            )
        }
        ErrorKind::OutOfMemory if memory_advice().is_some() => memory_advice().unwrap_or_default(),
        ErrorKind::NoWindows if matches!(WAY.get(), Some(Way::ChosenBlocks)) => {
            "save it as a file of either kind, as gdal_translate -co TILED=YES does"
        }
        ErrorKind::NoWindows => {
            "leave out --memory, or save it as a file of either kind, as gdal_translate -co TILED=YES does"
        }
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
        ErrorKind::Misapplied(Setting::Frame) => "check --frame",
        ErrorKind::Misapplied(Setting::Page) => "check --page",
        ErrorKind::Misapplied(Setting::Stack) => "leave out --stack",
        ErrorKind::StackInWindows => "leave out --memory",
        ErrorKind::Planes {
            stack,
            band,
            frame,
            page,
        } => {
            let flags = [
                (band, "--band N picks a channel"),
                (frame, "--frame N picks a frame"),
                (page, "--page N reads one page as a flat grid"),
                (stack, "--stack reads it as planes"),
            ];
            &Vec::from_iter(
                flags
                    .into_iter()
                    .filter_map(|(helps, flag)| helps.then_some(flag)),
            )
            .join(", and ")
        }
        ErrorKind::Misapplied(Setting::Case) => "leave out --case",
        ErrorKind::Misapplied(Setting::Decimal) => "check --decimal",
        ErrorKind::Misapplied(Setting::Legend) => {
            "remove that line, or leave out --costs and --wall"
        }
        ErrorKind::Misapplied(Setting::Speed) => "leave out --speed",
        ErrorKind::ZerosAndOnes => {
            "pass --wall 1 or --wall 0 for a mask whose open cells cost 1, or --wall none if 0 is free"
        }
        ErrorKind::NoConversion => return advise_on(Topic::UnknownDatum, error),
        ErrorKind::Ground(topic) => return advise_on(topic, error),
        ErrorKind::SiteOutside => "--skip-outside leaves out what is not on the grid",
        ErrorKind::Layer => {
            "choose one with --layer NAME, or after the file's name, as in study.gpkg:NAME"
        }
        ErrorKind::LayerTaken => "give the output's layer another name, as in study.gpkg:NAME",
        ErrorKind::IdField => "check --id-field and --start-field",
        _ => return error.into(),
    };
    anyhow!("{error}; {advice}")
}

/// Adds the flag that settles a refusal of `ignatius_geo`.
pub fn advise_on(topic: Topic, refusal: impl Display) -> anyhow::Error {
    anyhow!(with_remedy(topic, refusal))
}

fn with_remedy(topic: Topic, remark: impl Display) -> String {
    let remedy = match topic {
        Topic::TrueLengths | Topic::SeemsDegrees | Topic::Unmeasurable => {
            "--planar counts in map units"
        }
        Topic::CellSize => "pass --cell-size, in the unit of any heights",
        Topic::CornerGaps => "--corners allow lets them, as GRASS does",
        Topic::Walk => "pass --walk tobler-factor, or name another model",
        Topic::HeightUnit => "pass --height-unit ft or --height-unit m",
        Topic::Voids => "--keep-voids takes them for heights",
        Topic::Classes => {
            "give them costs with --costs FILE, or pass --costs none if they are costs"
        }
        Topic::Speeds => {
            "give their unit, as in --speed km/h; for one over the cost, pass --speed m/s"
        }
        Topic::Untimed => "leave out --time-unit, or say that the weights are speeds with --speed",
        Topic::StartColumn => "--start-field start adds it",
        Topic::UnknownDatum => {
            "give places in the grid's own system, as with --from-xy, and leave out --wgs84"
        }
        Topic::Invalid
        | Topic::OutOfMemory
        | Topic::Overridden
        | Topic::Column
        | Topic::Datum
        | Topic::Missed
        | Topic::Uncounted => {
            return remark.to_string();
        }
    };
    format!("{remark}; {remedy}")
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
    pub shows_progress: bool,
    progress: Option<Progress>,
}

impl Reporter {
    pub fn reading() -> Self {
        Self {
            label: "Reading",
            shows_progress: true,
            progress: None,
        }
    }

    pub fn end_progress(&mut self) {
        self.progress = None;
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
        /// Each conversion has the same to say of the datum.
        static DATUM_NOTES: Mutex<Vec<Note>> = Mutex::new(Vec::new());
        if let (NoteKind::Ground(Topic::Datum), Ok(mut said)) = (found.kind(), DATUM_NOTES.lock()) {
            if said.contains(&found) {
                return;
            }
            said.push(found.clone());
        }
        let with = |advice: &str| format!("{found}; {advice}");
        let text = match found.kind() {
            NoteKind::Zeros => with("if they are walls, pass --wall 0"),
            NoteKind::AllFree {
                could_be_mask: true,
            } => with(
                "to count steps, pass --wall 1, which reads the grid as a mask: 0 costs 1, and any 1 is a wall",
            ),
            NoteKind::AllFree {
                could_be_mask: false,
            } => with("to count steps, pass a --costs table with the line 0,1"),
            NoteKind::Greys => with(
                "for a scanned maze, --threshold LEVEL makes darker pixels walls and the rest 1",
            ),
            NoteKind::Bands => with("--band picks another, and --stack reads them all as planes"),
            NoteKind::Pages {
                could_be_stack: true,
            } => with("--page picks another, and --stack reads them all as planes"),
            NoteKind::Pages {
                could_be_stack: false,
            } => with("--page picks another"),
            NoteKind::Cases => with("--case picks another"),
            NoteKind::Column => with("for a column of numbers, pass --input-format csv"),
            NoteKind::RowNames => with("--index no reads it as cells"),
            NoteKind::Numbering { header, index } => with(numbering(header, index)),
            NoteKind::RobotMap => with("--threshold or --costs overrides its thresholds"),
            NoteKind::Ground(topic) => with_remedy(topic, &found),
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
        if !self.shows_progress {
            return;
        }
        let start = || Progress::new(self.label, total.unwrap_or(0));
        self.progress.get_or_insert_with(start).set(done);
    }
}
