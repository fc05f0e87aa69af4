//! What every reader is given, and what it returns.

use crate::weights::Weights;
use crate::{Decimal, Delimiter, Format, Georeference, Legend, Note, NoteKind, Observer};
use std::cell::RefCell;
use std::fmt::Display;

/// How to read a grid file. What is `None` is worked out from the file.
///
/// ```
/// use ignatius_formats::{GridFile, Options, Source};
///
/// let mut options = Options::default();
/// options.legend.add_wall("9");
/// let (source, mut notes) = (Source::new(&b"1;9;1\n1;2,5;1"[..])?, Vec::new());
/// let map = GridFile::open(source, options, &mut notes)?.read(&mut notes)?;
/// assert_eq!(map.grid.route((0, 0), (0, 2))?.unwrap().cost(), 5.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The file's format.
    pub format: Option<Format>,
    /// What its values, symbols and colours cost.
    pub legend: Legend,
    /// Which band of a GeoTIFF to read, from 1.
    pub band: Option<usize>,
    /// Which case of a maze file to read, from 1.
    pub case: Option<usize>,
    /// Whether a table's first row names its columns.
    pub header: Option<bool>,
    /// Whether a table's first column names its rows.
    pub index: Option<bool>,
    /// What separates a table's cells.
    pub delimiter: Option<Delimiter>,
    /// A table's decimal mark.
    pub decimal: Option<Decimal>,
    /// Makes the pixels of a picture that are darker than this level walls, and the rest 1.
    pub threshold: Option<u16>,
    /// A grid of more cells is refused. The default is 500,000,000.
    pub max_cells: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            legend: Legend::default(),
            band: None,
            case: None,
            header: None,
            index: None,
            delimiter: None,
            decimal: None,
            threshold: None,
            max_cells: 500_000_000,
        }
    }
}

impl Options {
    pub(crate) fn describes_table(&self) -> bool {
        self.header.or(self.index).is_some() || self.delimiter.is_some() || self.decimal.is_some()
    }
}

pub struct Reading<'a> {
    pub options: &'a Options,
    observer: RefCell<&'a mut dyn Observer>,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a Options, observer: &'a mut dyn Observer) -> Self {
        Self {
            options,
            observer: observer.into(),
        }
    }

    pub fn note(&self, kind: NoteKind, message: impl Display) {
        self.observer.borrow_mut().note(Note::new(kind, message));
    }

    pub fn warn(&self, message: impl Display) {
        self.note(NoteKind::Dropped, message);
    }

    pub fn progress(&self, done: usize, total: Option<usize>) {
        self.observer.borrow_mut().progress(done, total);
    }
}

pub struct Raster<W = Weights> {
    pub weights: W,
    pub cols: usize,
    pub geo: Option<Georeference>,
    /// What the file says that its values are measured in.
    pub unit: Option<String>,
}

impl<W> Raster<W> {
    pub fn map<V>(self, change: impl FnOnce(W) -> V) -> Raster<V> {
        Raster {
            weights: change(self.weights),
            cols: self.cols,
            geo: self.geo,
            unit: self.unit,
        }
    }

    pub fn new(weights: W, cols: usize) -> Self {
        Self {
            weights,
            cols,
            geo: None,
            unit: None,
        }
    }
}
