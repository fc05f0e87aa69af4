//! A raster that goes with a grid of weights: its heights, or the ids of its sites.

use crate::error::{Result, bail, ensure};
use crate::geo::Conversion;
use crate::large::Scratch;
use crate::large::map::{Large, Named, ones};
use crate::reading::Raster;
use crate::weights::Weights;
use crate::{ErrorKind, Format, Georeference, Map, Note, NoteKind, Observer};
use ignatius::{Grid, Walk};
use std::borrow::Borrow;
use std::path::PathBuf;
use std::sync::Arc;

/// Corners this many cells apart are the same, but for the rounding of their coordinates.
const SAME_PLACE: f64 = 0.01;

/// The numbers of a raster, as [`GridFile::read_layer`](crate::GridFile::read_layer) gives them.
pub struct Layer {
    pub(crate) raster: Raster<Numbers>,
    pub(crate) path: Option<PathBuf>,
}

pub enum Numbers {
    Held(Weights),
    InFile(Named, Arc<Scratch>),
}

impl Layer {
    fn shape(&self) -> (usize, usize) {
        let cols = self.raster.cols;
        match &self.raster.weights {
            Numbers::Held(weights) => (weights.len() / cols, cols),
            Numbers::InFile((windows, _), _) => (windows.shape[0], cols),
        }
    }

    /// A map in the same place whose cells all have one weight, with the rules of a GIS.
    pub fn even_map(&self, weight: u8, observer: &mut dyn Observer) -> Result<Map> {
        let (rows, cols) = self.shape();
        let map = match &self.raster.weights {
            Numbers::Held(_) => {
                let grid = Grid::new(rows, cols, vec![weight; rows * cols])?;
                Map::new(grid.with_rules(Format::Geotiff.rules()), Format::Geotiff)
            }
            Numbers::InFile(_, scratch) => Large::map(
                [rows, cols],
                Err(weight),
                Format::Geotiff,
                Arc::clone(scratch),
            )?,
        };
        map.placed(self.raster.geo.clone(), observer)
    }

    /// Fails unless the layer is on `map`'s grid. A map that has no place takes the layer's.
    pub fn align(&self, map: Map, observer: &mut dyn Observer) -> Result<Map> {
        self.check_on(&map, "-r bilinear -ot Float32 -dstnodata nan")?;
        if map.geo.is_some() || self.raster.geo.is_none() {
            return Ok(map);
        }
        let message =
            "the grid has no map coordinates, so it takes the elevation's, and its cell size";
        observer.note(Note::new(NoteKind::Reading, message));
        map.placed(self.raster.geo.clone(), observer)
    }

    /// `resampling` is what gdalwarp needs for this kind of value.
    pub(crate) fn check_on(&self, map: &Map, resampling: &str) -> Result<()> {
        let shape @ (rows, cols) = (map.rows(), map.cols());
        let places = self.raster.geo.as_ref().zip(map.geo.as_ref());
        let difference = match places {
            Some((own, geo)) if !have_one_system(own, geo) => {
                "it is in another coordinate system".to_owned()
            }
            _ if self.shape() != shape => {
                let (own_rows, own_cols) = self.shape();
                format!("it has {own_rows} rows and {own_cols} columns, not {rows} and {cols}")
            }
            Some((own, geo)) if !have_one_extent(own, geo, shape) => {
                "it covers another extent".to_owned()
            }
            _ => return Ok(()),
        };
        let remedy = match places {
            Some((own, geo)) if geo.is_north_up() => {
                let system = (geo.epsg().map(|code| format!("EPSG:{code}")).or(geo.wkt()))
                    .filter(|_| own.crs.is_some())
                    .map_or(String::new(), |system| format!("-t_srs {} ", word(&system)));
                let ([left, top], [right, bottom]) =
                    (geo.origin, geo.point(rows as f64, cols as f64));
                format!(
                    "put it on that grid with\n  gdalwarp {system}-te {left} {bottom} {right} {top} \
                     -ts {cols} {rows} {resampling} {}",
                    self.files("aligned").join(" ")
                )
            }
            Some(_) => {
                "the weights are rotated or flipped, so first turn both north up with gdalwarp"
                    .to_owned()
            }
            None => format!(
                "if both cover the same ground, resample it with\n  gdalwarp -ts {cols} {rows} {resampling} {}",
                self.files("aligned").join(" ")
            ),
        };
        bail!(ErrorKind::OtherGrid => "it is not on the grid of the weights: {difference}; {remedy}")
    }

    /// The input and the output of a command line, each as a word.
    fn files(&self, suffix: &str) -> [String; 2] {
        let mut path = self.path.clone().unwrap_or("FILE".into());
        if path.to_string_lossy().starts_with('-') {
            path = PathBuf::from(".").join(path);
        }
        let stem = path.with_extension("");
        let output = format!("{}-{suffix}.tif", stem.display());
        [word(&path.to_string_lossy()), word(&output)]
    }

    /// Fails if the heights are not in the unit of `map`'s cell size, or if `walk` needs metres and
    /// they are something else. Call it if the cell size is the file's.
    pub fn check_units(&self, map: &Map, walk: &Walk) -> Result<()> {
        let declared = self.raster.unit.as_deref().and_then(metres_in);
        let cell_unit = map.metres_a_unit();
        let is_near = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-4;
        let needs_metres = matches!(walk, Walk::Tobler | Walk::Naismith { .. });
        if let Some(unit) = declared.filter(|&unit| !is_near(unit, 1.0)) {
            let [input, output] = self.files("metres");
            ensure!(
                !needs_metres && cell_unit.is_none_or(|cells| is_near(cells, unit)),
                ErrorKind::Invalid =>
                "its heights are in units of {unit} m, but {}; convert them to metres with\n  \
                 gdal_translate -ot Float32 -scale 0 1 0 {unit} {input} {output} && \
                 gdal_edit.py -units m {output}",
                if needs_metres { "walking times need metres" } else { "the cell size is not" },
            );
        } else if let Some(unit) = cell_unit.filter(|&unit| !is_near(unit, 1.0)) {
            let (height, width) = map.grid.rules().cell_size();
            bail!(
                ErrorKind::Units =>
                "the cell size is in units of {unit:.4} m, but the heights {} in metres, \
                 in which a cell measures {},{}",
                if declared.is_some() { "are" } else { "are taken to be" },
                height * unit,
                width * unit
            );
        }
        Ok(())
    }

    /// Gives `map` these heights, which must be [on its grid](Self::align).
    pub fn raise(self, mut map: Map, walk: Walk, observer: &mut dyn Observer) -> Result<Map> {
        match (self.raster.weights, map.large.is_some()) {
            (Numbers::Held(heights), false) => {
                check_steepness(&map, || Ok(&heights))?;
                let lowest;
                (map.grid, lowest) = heights.into_elevation(map.grid, walk)?;
                if seems_nodata(lowest) {
                    note_nodata_height(lowest, observer);
                }
            }
            (Numbers::InFile(named, _), true) => {
                let middle = named.0.shape.map(|len| len / 2..len.min(len / 2 + 128));
                check_steepness(&map, || named.0.area(middle))?;
                map.grid = map.grid.with_elevation(ones::<f32>(), walk.clone())?;
                if let Some(large) = &mut map.large {
                    large.elevation = Some((named, walk));
                }
            }
            _ => {
                bail!(ErrorKind::NoWindows => "a map and its heights must both be read whole, or both in parts")
            }
        }
        map.has_elevation = true;
        Ok(map)
    }
}

/// Fails if the heights that `sample` gives are too steep to be in the unit of the cell size.
fn check_steepness<H: Borrow<Weights>>(
    map: &Map,
    sample: impl FnOnce() -> Result<H>,
) -> Result<()> {
    /// No ground is this steep for the most part, and no cell of a model of it this small.
    const STEEP: f64 = 50.0;
    const SMALL: f64 = 0.5;
    let width = map.grid.rules().cell_size().1;
    if map.geo.is_none() || map.is_geodesic || width >= SMALL {
        return Ok(());
    }
    let sample = sample()?;
    let heights = sample.borrow();
    let pairs = (1..heights.len()).step_by((heights.len() / 1000) | 1);
    let rise = |at: usize| Some((heights.get(at)?.to_f64() - heights.get(at - 1)?.to_f64()).abs());
    let rises: Vec<_> = pairs.filter_map(rise).filter(|&rise| rise > 0.0).collect();
    let steep = rises.iter().filter(|&&rise| rise > STEEP * width).count();
    ensure!(
        2 * steep <= rises.len(),
        ErrorKind::Units =>
        "cells are {width} wide, and most differ in height from the next by over {STEEP} times \
         that, so the two cannot be in one unit"
    );
    Ok(())
}

/// Whether the lowest height is one that often marks missing cells.
pub fn seems_nodata(lowest: f64) -> bool {
    [-9999.0, -32767.0, -32768.0, -99999.0].contains(&lowest) || lowest < -1e30
}

pub fn note_nodata_height(lowest: f64, observer: &mut dyn Observer) {
    observer.note(Note::new(
        NoteKind::Dropped,
        format_args!(
            "the height {lowest:?} is taken as it is, as the file does not call it nodata; \
             gdal_translate -a_nodata makes it a wall"
        ),
    ));
}

/// `text` as one word of a shell's command line.
fn word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| "FILE".to_owned(), Into::into)
}

/// The metres in a unit of height, by the names that GDAL's drivers give it.
fn metres_in(unit: &str) -> Option<f64> {
    Some(match &*unit.to_lowercase() {
        "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "ft" | "foot" | "feet" | "international foot" => 0.3048,
        "us-ft" | "ftus" | "foot_us" | "us survey foot" | "us survey feet" => 1200.0 / 3937.0,
        "dm" | "decimetre" | "decimeter" => 0.1,
        "cm" | "centimetre" | "centimeter" => 0.01,
        "mm" | "millimetre" | "millimeter" => 0.001,
        "km" | "kilometre" | "kilometer" => 1000.0,
        _ => return None,
    })
}

/// Two spellings are of one system if converting between them moves nothing.
fn have_one_system(own: &Georeference, geo: &Georeference) -> bool {
    let Some((from, to)) = own.crs.as_ref().zip(geo.crs.as_ref()) else {
        return true;
    };
    match Conversion::new(from, to) {
        Ok(conversion) => conversion.apply(own.origin).is_ok_and(|moved| {
            let ([row, col], [old_row, old_col]) = (geo.position(moved), geo.position(own.origin));
            (row - old_row).hypot(col - old_col) < SAME_PLACE
        }),
        Err(_) => from.epsg().zip(to.epsg()).is_none_or(|(a, b)| a == b),
    }
}

fn have_one_extent(own: &Georeference, geo: &Georeference, (rows, cols): (usize, usize)) -> bool {
    let corners = [(0.0, 0.0), (rows as f64, 0.0), (0.0, cols as f64)];
    corners.into_iter().all(|(row, col)| {
        let [down, across] = geo.position(own.point(row, col));
        (down - row).hypot(across - col) < SAME_PLACE
    })
}
