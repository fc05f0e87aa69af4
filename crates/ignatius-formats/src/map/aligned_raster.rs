//! A raster that goes with a grid of weights: its heights, the ids of its sites, or amounts to sum.

use crate::crs::{Conversion, gdal_commands};
use crate::error::{Result, bail, ensure};
use crate::map::large::{Elevation, Large, Named, ones};
use crate::raster::reading::Raster;
use crate::raster::scratch::Scratch;
use crate::raster::weights::Weights;
use crate::{Decimal, ErrorKind, Format, Map, Note, NoteKind, Observer};
use ignatius::{Grid, Walk};
use ignatius_geo::{Heights, check_steepness};
use std::path::PathBuf;
use std::sync::Arc;

/// The numbers of a raster, as [`GridFile::read_layer`](crate::GridFile::read_layer) gives them.
pub struct Layer {
    /// The metres in a unit of its values, if the file says. Set it if you know better.
    pub metres_a_height: Option<f64>,
    /// Whether values such as -9999 are heights, though they usually mark cells that have none.
    pub keeps_voids: bool,
    pub(crate) raster: Raster<Numbers>,
    pub(crate) path: Option<PathBuf>,
    pub(crate) decimal: Option<Decimal>,
}

pub enum Numbers {
    Held(Weights),
    InFile(Named, Arc<Scratch>),
}

impl Layer {
    pub(crate) fn shape(&self) -> (usize, usize) {
        let cols = self.raster.cols;
        match &self.raster.weights {
            Numbers::Held(weights) => {
                (weights.len() / cols / self.raster.planes.unwrap_or(1), cols)
            }
            Numbers::InFile((windows, _), _) => (windows.shape[0], cols),
        }
    }

    /// A map in the same place whose cells all have one weight, with the rules of a GIS.
    pub fn even_map(&self, weight: u8, observer: &mut dyn Observer) -> Result<Map> {
        self.even_map_unmeasured(weight)?
            .measured(Default::default(), observer)
    }

    /// The same, but left to be [measured](Map::measured).
    pub fn even_map_unmeasured(&self, weight: u8) -> Result<Map> {
        ensure!(
            self.raster.planes.is_none(),
            ErrorKind::Unsupported => "heights in several planes need a stack of weights beside them"
        );
        let (rows, cols) = self.shape();
        let mut map = match &self.raster.weights {
            Numbers::Held(_) => {
                let grid = Grid::new(rows, cols, vec![weight; rows * cols])?;
                Map::new(grid.with_rules(Format::Geotiff.rules()), Format::Geotiff)
            }
            Numbers::InFile(_, scratch) => {
                let large = Large::even([rows, cols], weight, Arc::clone(scratch))?;
                Map::of_large(large, Format::Geotiff)?
            }
        };
        (map.decimal, map.unplaced) = (self.decimal, self.raster.unplaced.clone());
        Ok(map.placed(self.raster.geo.clone()))
    }

    /// Fails unless the layer is on `map`'s grid. A map that has no place takes the layer's.
    pub fn align(&self, mut map: Map, observer: &mut dyn Observer) -> Result<Map> {
        self.check_on(&map, "-r bilinear -ot Float32 -dstnodata nan")?;
        match (&mut map.geo, &self.raster.geo) {
            (None, Some(_)) => {}
            // Both have the same coordinates, and only the heights say what those are.
            (Some(own), Some(heights)) if own.crs.is_none() && heights.crs.is_some() => {}
            _ => return Ok(map),
        }
        let message =
            "the grid does not say where it is, so it takes the elevation's place and cell size";
        observer.note(Note::new(NoteKind::Reading, message));
        map.needs_measuring = true;
        Ok(map.placed(self.raster.geo.clone()))
    }

    /// `resampling` is what gdalwarp needs for this kind of value.
    pub(crate) fn check_on(&self, map: &Map, resampling: &str) -> Result<()> {
        let ((rows, cols), (own_rows, own_cols)) = ((map.rows(), map.cols()), self.shape());
        if self.raster.planes.or(map.planes()).is_some() {
            let size = |planes: Option<usize>, rows, cols| match planes {
                Some(planes) => format!("{planes} planes of {rows} rows by {cols} columns"),
                None => format!("{rows} rows by {cols} columns"),
            };
            let (own, wanted) = (
                size(self.raster.planes, own_rows, own_cols),
                size(map.planes(), rows, cols),
            );
            ensure!(own == wanted, ErrorKind::OtherGrid => "it is not on the grid of the weights: it has {own}, not {wanted}");
            return Ok(());
        }
        let [input, output] = gdal_commands::files(self.path.as_deref(), "-aligned.tif");
        let resample = format!("-ts {cols} {rows} {resampling} {input} {output}");
        let (difference, remedy) = match (&self.raster.geo, &map.geo, &map.frame) {
            (Some(own), Some(geo), Some(frame)) => {
                let systems = own.crs.as_ref().zip(geo.crs.as_ref());
                let conversion =
                    systems.map_or(Ok(Conversion::NONE), |(from, to)| Conversion::new(from, to));
                let convert = |point| match &conversion {
                    Ok(conversion) => conversion.apply(point).ok(),
                    Err(_) => own
                        .epsg()
                        .zip(geo.epsg())
                        .is_none_or(|(a, b)| a == b)
                        .then_some(point),
                };
                let Some(difference) = frame.difference(&own.frame(own_rows, own_cols), convert)
                else {
                    return Ok(());
                };
                let system = gdal_commands::system(geo).filter(|_| own.crs.is_some());
                let system = system.map_or(String::new(), |system| format!("-t_srs {system} "));
                let [left, bottom, right, top] = frame.bounds();
                let remedy = match geo.is_north_up() {
                    true => format!("put it on that grid with\n  gdalwarp {system}-te {left} {bottom} {right} {top} {resample}"),
                    false => "the weights are rotated or flipped, so first turn both north up with gdalwarp".to_owned(),
                };
                (difference, remedy)
            }
            _ if self.shape() == (rows, cols) => return Ok(()),
            _ => {
                let method = if resampling.contains("near") {
                    "nearest"
                } else {
                    "bilinear"
                };
                (
                    format!("it has {own_rows} rows and {own_cols} columns, not {rows} and {cols}"),
                    format!(
                        "if both cover the same ground, resample it with\n  \
                         gdal_translate -outsize {cols} {rows} -r {method} {input} {output}"
                    ),
                )
            }
        };
        bail!(ErrorKind::OtherGrid => "it is not on the grid of the weights: {difference}; {remedy}")
    }

    /// Gives `map` these heights, which must be [on its grid](Self::align). They are converted to the
    /// unit of its steps, and for a walk in seconds both are converted to metres.
    pub fn raise(self, mut map: Map, walk: Walk, observer: &mut dyn Observer) -> Result<Map> {
        let mut asked = map.ground.asked;
        if map.needs_measuring || walk.gives_seconds() && !asked.in_metres {
            asked.in_metres |= walk.gives_seconds();
            map = map.measured(asked, &mut Vec::new())?;
        }
        let heights = Heights::new(
            self.raster.scaling,
            self.metres_a_height,
            (map.frame.as_ref(), &map.ground),
            &walk,
            self.keeps_voids,
        )?;
        let check = |sample: &dyn Fn() -> Result<Vec<f64>>| match map.geo {
            Some(_) => check_steepness(&map.ground, &walk, sample),
            None => Ok(()),
        };
        match (self.raster.weights, map.large.is_some()) {
            (Numbers::Held(stored), false) => {
                check(&|| Ok(stored.middle_heights(&heights)))?;
                let void;
                (map.grid, void) = stored.into_elevation(map.grid, &heights, walk)?;
                void.into_iter()
                    .for_each(|void| observer.note(Heights::note(void).into()));
            }
            (Numbers::InFile(named, _), true) => {
                let middle = named.0.shape.map(|len| len / 2..len.min(len / 2 + 128));
                check(&|| Ok(named.0.area(middle.clone())?.middle_heights(&heights)))?;
                map.grid = map.grid.with_elevation(ones::<f32>(), walk.clone())?;
                if let Some(large) = &mut map.large {
                    large.elevation = Some(Elevation {
                        named,
                        heights,
                        walk,
                    });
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
