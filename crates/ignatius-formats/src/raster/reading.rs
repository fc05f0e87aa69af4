//! What every reader is given, and what it returns.

use crate::raster::spacing::Spacing;
use crate::raster::weights::Weights;
use crate::text::line_reader::{Lines, quoted};
use crate::{Decimal, Delimiter, Format, Georeference, Legend, Note, NoteKind, Observer};
use ignatius::Cell;
use ignatius_geo::Remark;
use ignatius_geo::units::Speed;
use ignatius_geo::values::Scaling;
use std::cell::RefCell;
use std::collections::BTreeMap;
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
    /// Which band of a GeoTIFF, or which channel of a TIFF stack, to read, from 1.
    pub band: Option<usize>,
    /// Which time of a TIFF stack to read, from 1.
    pub frame: Option<usize>,
    /// Which page of a TIFF to read as a flat grid, from 1.
    pub page: Option<usize>,
    /// The file is a stack of planes, even if it could hold a picture's channels, a raster's bands or
    /// a film's frames.
    pub is_stack: bool,
    /// Which case of a maze file to read, from 1.
    pub case: Option<usize>,
    /// Whether a table's first row names its columns.
    pub header: Option<bool>,
    /// Whether a table's first column names its rows.
    pub index: Option<bool>,
    /// What separates a table's cells.
    pub delimiter: Option<Delimiter>,
    /// A table's decimal mark. It also settles numbers such as `1,200` in the lists of cells that go
    /// with the grid.
    pub decimal: Option<Decimal>,
    /// Makes the pixels of a picture that are darker than this level walls, and the rest 1.
    pub threshold: Option<u16>,
    /// The values, or what the legend makes of them, are speeds in this unit. Costs are then seconds.
    pub speed: Option<Speed>,
    /// Takes a raster's values for its weights even if it has a palette, as land cover does.
    pub takes_codes_for_costs: bool,
    /// The weights are added to a cost of walking, as in Naismith's rule, so 0 is ordinary ground.
    pub weights_are_added: bool,
    /// Symbols of a text map that [mark places](crate::Place::Symbol), on plain ground.
    pub marks: Vec<char>,
    /// A grid of more cells is refused. The default is 500,000,000.
    pub max_cells: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            format: None,
            legend: Legend::default(),
            band: None,
            frame: None,
            page: None,
            is_stack: false,
            case: None,
            header: None,
            index: None,
            delimiter: None,
            decimal: None,
            threshold: None,
            speed: None,
            takes_codes_for_costs: false,
            weights_are_added: false,
            marks: Vec::new(),
            max_cells: 500_000_000,
        }
    }
}

impl Options {
    pub(crate) fn describes_table(&self) -> bool {
        self.header.or(self.index).is_some() || self.delimiter.is_some()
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

    /// Drops any title above line `number`, with a note.
    pub fn skip_title(&self, lines: &mut Lines, number: usize) {
        if let Some(title) = lines.preview().next().filter(|line| line.number < number) {
            self.note(
                NoteKind::Reading,
                format_args!("skipped the title {}", quoted(&title.text)),
            );
        }
        lines.skip_to(number);
    }

    pub fn progress(&self, done: usize, total: Option<usize>) {
        self.observer.borrow_mut().progress(done, total);
    }
}

pub struct Raster<W = Weights> {
    pub weights: W,
    pub cols: usize,
    /// How many planes the weights are listed in, if it is a stack.
    pub planes: Option<usize>,
    pub spacing: Option<Spacing>,
    pub geo: Option<Georeference>,
    /// Why the grid has no place, if its file or one beside it tries to give it one.
    pub unplaced: Option<String>,
    /// The metres in a unit of the values, if the file says that they are lengths.
    pub metres_a_value: Option<f64>,
    /// The file's scale and offset, if they are still to be applied, as they are to heights.
    pub scaling: Scaling,
    /// The refusal to take the values for costs, if they are the codes of classes.
    pub classes: Option<Remark>,
    /// Whether some cells of a text map are other symbols than digits and the marks of places.
    pub has_symbols: bool,
    /// The cells of each symbol that marks a place.
    pub marks: BTreeMap<char, Vec<Cell>>,
}

impl<W> Raster<W> {
    pub fn map<V>(self, change: impl FnOnce(W) -> V) -> Raster<V> {
        Raster {
            weights: change(self.weights),
            cols: self.cols,
            planes: self.planes,
            spacing: self.spacing,
            geo: self.geo,
            unplaced: self.unplaced,
            metres_a_value: self.metres_a_value,
            scaling: self.scaling,
            classes: self.classes,
            has_symbols: self.has_symbols,
            marks: self.marks,
        }
    }

    pub fn new(weights: W, cols: usize) -> Self {
        Self {
            weights,
            cols,
            planes: None,
            spacing: None,
            geo: None,
            unplaced: None,
            metres_a_value: None,
            scaling: Scaling::NONE,
            classes: None,
            has_symbols: false,
            marks: BTreeMap::new(),
        }
    }
}
