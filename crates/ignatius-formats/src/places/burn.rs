//! Reads shapes to lay over a map's weights.

use crate::error::{Error, OrInvalid, Result, bail};
use crate::map::BurntLayer;
use crate::places::features::vector_file::number_in;
use crate::places::features::{self, Listed};
use crate::places::place_to_cell::Locator;
use crate::text::decimal::plain_number;
use crate::text::line_reader::quoted;
use crate::{ErrorKind, Map, Note, NoteKind, Observer, Source, Speed};
use ignatius_geo::{Burn, Frame, Part};

/// Outlines are kept for pictures, with points this many to a side of the grid.
const OUTLINE_POINTS: f64 = 1000.0;

/// What the shapes of a file weigh.
#[derive(Clone, Debug, PartialEq)]
pub enum BurnValue {
    /// They are walls.
    Wall,
    /// All have this value.
    Number(f64),
    /// Each has the value in its field of this name.
    Column(String),
}

impl BurnValue {
    /// From `wall`, a number, or else a column's name.
    pub fn parse(text: &str) -> Self {
        match plain_number(text) {
            Some(number) => Self::Number(number.to_f64()),
            None if text.eq_ignore_ascii_case("wall") => Self::Wall,
            None => Self::Column(text.to_owned()),
        }
    }
}

/// Files of shapes, in the order in which they are to be [laid over a map](Map::with_burning).
#[derive(Debug)]
pub struct Burning {
    burn: Burn,
    layers: Vec<BurntLayer>,
}

impl Burning {
    /// For shapes whose values are weights, or else speeds in a unit.
    pub fn new(map: &Map, speed: Option<Speed>) -> Self {
        Self {
            burn: Burn::new(map.frame_or_picture(), speed),
            layers: Vec::new(),
        }
    }

    /// Adds the shapes of GeoJSON, a shapefile or a GeoPackage, over those so far. A polygon has the cells whose
    /// centres are inside, and a line every cell that it passes through.
    pub fn read(
        &mut self,
        source: Source,
        value: &BurnValue,
        map: &Map,
        observer: &mut dyn Observer,
    ) -> Result<()> {
        if map.geo.is_none() {
            bail!(ErrorKind::System => "the grid has no map coordinates, so shapes have no place on it");
        }
        let name = source
            .path()
            .and_then(|path| path.file_stem())
            .map(|stem| stem.to_string_lossy().into_owned());
        let Listed::Features(file) = features::open(source, map)? else {
            bail!(ErrorKind::Unsupported => "it is not GeoJSON, a shapefile or a GeoPackage");
        };
        let name = file
            .layer()
            .and_then(|layer| layer.rsplit('/').next())
            .map(str::to_owned)
            .or(name);
        let mut layer = BurntLayer {
            name: name.unwrap_or("shapes".to_owned()),
            is_wall: *value == BurnValue::Wall,
            lines: Vec::new(),
        };
        features::read(
            file,
            &mut Locator::new(map, observer),
            |feature, locator| {
                let value = match value {
                    BurnValue::Wall => f64::NAN,
                    &BurnValue::Number(number) => number,
                    BurnValue::Column(_) if feature.parts.is_empty() => f64::NAN,
                    BurnValue::Column(name) => {
                        let found = self.burn.find_column(feature.needed_names()?, name);
                        // The advice on a missing field is that for ids.
                        let column = found.map_err(|refusal| match Error::from(refusal) {
                            error if error.kind() == ErrorKind::IdField => {
                                error.retold(ErrorKind::Invalid, "")
                            }
                            error => error,
                        })?;
                        let within =
                            |error: Error| error.within(format_args!("its field {}", quoted(name)));
                        let text = (feature.text)(column)?
                            .or_invalid("it is empty; give it a number, or leave the feature out");
                        match text.map_err(within)? {
                            text if text.trim().eq_ignore_ascii_case("wall") => f64::NAN,
                            text => number_in(&text, map.decimal).map_err(within)?.to_f64(),
                        }
                    }
                };
                if self.burn.add(&feature.parts, value)? && map.large.is_none() {
                    let parts = feature.parts.iter();
                    (layer.lines).extend(parts.flat_map(|part| outlines(part, &locator.frame)));
                }
                Ok(())
            },
        )?;
        if let Some(miss) = self.burn.end_layer() {
            observer.note(Note::new(
                NoteKind::Dropped,
                format_args!("{}: {miss}", quoted(&layer.name)),
            ));
        }
        self.layers.push(layer);
        Ok(())
    }
}

/// A part's lines as rows and columns, without the points that a picture could not tell apart.
fn outlines(part: &Part, frame: &Frame) -> Vec<Vec<[f32; 2]>> {
    let (locate, spacing) = (
        frame.locator(),
        frame.rows.max(frame.cols) as f64 / OUTLINE_POINTS,
    );
    let thinned = |line: &[[f64; 2]]| {
        let mut kept = Vec::<[f64; 2]>::new();
        for (index, at) in line.iter().map(|&point| locate(point)).enumerate() {
            let is_far =
                |last: &[f64; 2]| (last[0] - at[0]).abs().max((last[1] - at[1]).abs()) >= spacing;
            if kept.last().is_none_or(is_far) || index + 1 == line.len() {
                kept.push(at);
            }
        }
        kept.iter().map(|at| at.map(|lines| lines as f32)).collect()
    };
    part.lines().into_iter().map(thinned).collect()
}

impl Map {
    /// Lays shapes over the weights. Do this before the map is [measured](Self::measured) or has heights.
    pub fn with_burning(mut self, Burning { burn, layers }: Burning) -> Result<Self> {
        self.burnt.extend(layers);
        match self.large.take() {
            Some(mut large) => {
                large.burns.push(burn.into());
                return self.with_large(large);
            }
            None => {
                let [rows, cols] = [self.rows(), self.cols()].map(|lines| Vec::from_iter(0..lines));
                self.grid = burn.onto(self.grid, [&rows, &cols])?;
            }
        }
        Ok(self)
    }
}
