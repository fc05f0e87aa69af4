//! What the readers of features have in common.

use crate::crs::{Conversion, Crs, gdal_commands};
use crate::error::{OrInvalid, Result, bail};
use crate::places::place_to_cell::Locator;
use crate::text::line_reader::quoted;
use crate::text::notation::Notation;
use crate::text::number::Number;
use crate::{Decimal, Delimiter, ErrorKind, Note, NoteKind};
use ignatius_geo::{Part, check_lonlat};
use std::path::Path;

/// One shape, with its fields.
pub struct Feature<'a> {
    /// Its place in the file, from 1.
    pub number: usize,
    /// There are none if the shape is empty.
    pub parts: Vec<Part>,
    /// Those of its fields; or why the file has none.
    pub names: std::result::Result<&'a [String], &'static str>,
    /// The text of the field at a place among those, unless it is empty.
    pub text: &'a dyn Fn(usize) -> Result<Option<String>>,
}

impl Feature<'_> {
    /// The names of its fields, for one who needs one of them.
    pub fn needed_names(&self) -> Result<&[String]> {
        match self.names {
            Ok(names) => Ok(names),
            Err(cause) => bail!("{cause}"),
        }
    }
}

/// The number that a field's `text` holds. `decimal` settles one such as `1,200`.
pub fn number_in(text: &str, decimal: Option<Decimal>) -> Result<Number> {
    let mut notation = Notation::new(None, Delimiter::Comma);
    notation.learn([text].into_iter(), decimal.filter(|_| text.contains(',')));
    let number = (notation.parse(text.trim(), 0)?).filter(|_| notation.finish().is_ok());
    number
        .filter(|number| number.to_f64().is_finite())
        .or_invalid(format_args!(
            "{} is not a number, or has a mark that could be read two ways",
            quoted(text)
        ))
}

/// What a file says of its coordinate system.
pub enum Declared {
    System(Crs),
    /// Nothing, which in its format means longitudes and latitudes on WGS 84.
    LonLat,
    /// Nothing, for this cause.
    Missing(&'static str),
    /// Something that names no system.
    Unreadable(&'static str),
}

/// Takes each feature, or the fault in it, with its number.
pub type Sink<'a> = &'a mut dyn FnMut(usize, Result<Feature>) -> Result<()>;

/// One layer of features.
pub trait VectorFile {
    fn declared(&self) -> Declared;
    /// For a remedy that converts the file.
    fn path(&self) -> Option<&Path>;
    /// Its name, where its file may have several.
    fn layer(&self) -> Option<&str> {
        None
    }
    /// A warning of something that it lacks.
    fn lack(&self) -> Option<&'static str> {
        None
    }
    /// Stops at the first error that `take` returns.
    fn each(&mut self, take: Sink) -> Result<()>;
}

/// The place among a file's `layers` of the one that is `wanted`, or of the only one.
pub fn choose_layer(layers: &[String], wanted: Option<&str>) -> Result<usize> {
    let listed = || Vec::from_iter(layers.iter().take(30).map(|name| quoted(name))).join(", ");
    match (wanted, layers.len()) {
        (None, 1) => Ok(0),
        (None, count) => {
            bail!(ErrorKind::Layer => "it has {count} layers, and none was chosen: {}", listed())
        }
        (Some(wanted), _) => match ignatius_geo::columns::find(layers, wanted) {
            Ok(found) => Ok(found),
            Err(_) => {
                bail!(ErrorKind::Layer => "it has no layer {}, only {}", quoted(wanted), listed())
            }
        },
    }
}

/// How a file's points become those of a grid.
pub struct Placement {
    conversion: Conversion,
    /// If the points must be longitudes and latitudes: what to do if they are not.
    unless_lonlat: Option<String>,
}

impl Placement {
    pub const AS_THEY_ARE: Self = Self {
        conversion: Conversion::NONE,
        unless_lonlat: None,
    };

    pub fn new(file: &dyn VectorFile, locator: &mut Locator) -> Result<Self> {
        let map = locator.map;
        let Some(geo) = &map.geo else {
            bail!(ErrorKind::System => "the grid has no map coordinates; give a table of row,col instead");
        };
        if let Some(lack) = file.lack() {
            locator.observer.note(Note::new(NoteKind::Dropped, lack));
        }
        let remedy = || {
            let line = gdal_commands::declare_system(file.path(), file.layer(), geo);
            format!("if it is in the grid's system, say so with{line}")
        };
        let is_plan = !map.is_on_globe()
            && !map.is_in_degrees()
            && geo.crs.as_ref().is_none_or(Crs::is_local);
        let (system, unless_lonlat) = match file.declared() {
            Declared::Unreadable(cause) => bail!(ErrorKind::System => "{cause}; {}", remedy()),
            Declared::System(system) if !system.is_local() => (system, None),
            _ if is_plan => {
                let message = "neither the grid nor the shapes have a place on the globe, so both are taken to be in one system";
                locator.observer.note(Note::new(NoteKind::Reading, message));
                return Ok(Self::AS_THEY_ARE);
            }
            Declared::System(_) => {
                bail!(ErrorKind::System => "its coordinate system has no place on the globe; {}", remedy())
            }
            Declared::Missing(cause) => bail!(ErrorKind::System => "{cause}; {}", remedy()),
            Declared::LonLat => (Crs::wgs84(), Some(remedy())),
        };
        Ok(Self {
            conversion: locator.conversion_from(&system)?,
            unless_lonlat,
        })
    }

    /// A point that has no image in the grid's system becomes NaN.
    pub fn apply(&self, parts: &mut [Part]) -> Result<()> {
        let converted = |point| {
            if let Some(remedy) = &self.unless_lonlat
                && let Err(fault) = check_lonlat(point)
            {
                bail!(ErrorKind::System => "{fault}, as GeoJSON has unless it names a system; {remedy}");
            }
            Ok(self.conversion.apply_or_nan(point))
        };
        parts
            .iter_mut()
            .try_for_each(|part| part.convert(converted))
    }
}
