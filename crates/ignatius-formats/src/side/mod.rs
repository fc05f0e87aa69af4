//! The files beside a raster that GDAL reads with it: .aux.xml, .msk and world files.

mod metadata;
mod world;

pub use metadata::Metadata;

use crate::error::Result;
use crate::geo::{Crs, Georeference};
use crate::geotiff::Band;
use crate::lines::Lines;
use crate::reading::Reading;
use crate::{NoteKind, Source};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// So many of a folder's names are searched for one in mixed case.
const LISTED_NAMES: usize = 1000;

/// Where a raster lies, as far as its own bytes say.
#[derive(Default)]
pub struct Placement {
    /// GDAL's six numbers.
    pub transform: Option<[f64; 6]>,
    /// A cell's width and height, for a raster that has no place.
    pub scale: Option<[f64; 2]>,
    pub crs: Option<Crs>,
    pub has_control_points: bool,
}

pub struct SideFiles {
    /// `None` for a stream, which has no side files.
    raster: Option<PathBuf>,
    neighbours: Vec<OsString>,
}

impl SideFiles {
    pub fn of(raster: Option<&Path>) -> Self {
        let folder = raster
            .and_then(Path::parent)
            .map(|folder| Path::new(".").join(folder));
        let entries = folder
            .and_then(|folder| folder.read_dir().ok())
            .into_iter()
            .flatten();
        Self {
            raster: raster.map(Path::to_owned),
            neighbours: entries
                .take(LISTED_NAMES)
                .flatten()
                .map(|entry| entry.file_name())
                .collect(),
        }
    }

    /// The file that `name` makes of the raster's path and `ending`, in any case.
    fn find(&self, ending: &str, name: impl Fn(&Path, &str) -> PathBuf) -> Option<PathBuf> {
        let raster = self.raster.as_deref()?;
        let [lower, upper] =
            [ending.to_lowercase(), ending.to_uppercase()].map(|ending| name(raster, &ending));
        let wanted = lower.file_name()?.to_owned();
        let mixed = (self.neighbours.iter())
            .filter(|found| found.eq_ignore_ascii_case(&wanted))
            .map(|found| raster.with_file_name(found));
        [lower, upper]
            .into_iter()
            .chain(mixed)
            .find(|path| path.is_file())
    }

    /// Such as `cost.prj` for `cost.asc`.
    pub fn with_extension(&self, extension: &str) -> Option<PathBuf> {
        self.find(extension, |path, extension| path.with_extension(extension))
    }

    /// Such as `cost.tif.msk` for `cost.tif`.
    pub fn with_added(&self, extension: &str) -> Option<PathBuf> {
        self.find(extension, |path, extension| {
            path.with_added_extension(extension)
        })
    }

    /// What the .aux.xml file says of the raster, and of `band` of its `bands`, counted from 1.
    pub fn metadata(&self, band: usize, bands: usize, reading: &Reading) -> Result<Metadata> {
        let is_erdas =
            |path: &PathBuf| Source::open(path).is_ok_and(|aux| aux.head().starts_with(b"EHFA_"));
        if let Some(aux) = self
            .with_extension("aux")
            .or(self.with_added("aux"))
            .filter(is_erdas)
        {
            reading.warn(format_args!(
                "{} is not read; if it holds nodata or a placement, copy the raster with gdal_translate",
                aux.display()
            ));
        }
        let Some(path) = self.with_added("aux.xml") else {
            return Ok(Metadata::default());
        };
        Ok(
            Metadata::from_aux_xml(&read_text(&path)?, band, bands).unwrap_or_else(|error| {
                reading.warn(format_args!("{} is not read: {error}", path.display()));
                Metadata::default()
            }),
        )
    }

    /// The band of the .msk file that is 0 where `band` of the raster is missing.
    pub fn mask(
        &self,
        shape: (usize, usize),
        band: usize,
        reading: &Reading,
    ) -> Result<Option<Band>> {
        let Some(path) = self.with_added("msk") else {
            return Ok(None);
        };
        let mask =
            Source::open(&path).and_then(|source| Band::of_mask_file(source, shape, band, reading));
        let mask = mask.map_err(|error| error.within(path.display()))?;
        match mask {
            Some(_) => reading.note(NoteKind::Reading, format_args!("the cells that {} masks are walls", path.display())),
            None => reading.warn(format_args!(
                "{} is not read, as it does not say that it masks band {band}; GDAL passes over it too",
                path.display()
            )),
        }
        Ok(mask)
    }

    /// For each cell of a raster with one band, whether its .msk file has it missing.
    pub fn missing_cells(
        &self,
        shape: (usize, usize),
        reading: &Reading,
    ) -> Result<Option<Vec<bool>>> {
        let mask = self.mask(shape, 1, reading)?;
        mask.map(|mask| mask.zeros(&[0..shape.0, 0..shape.1]))
            .transpose()
    }

    /// Places a raster. The .aux.xml file outranks the raster's `own` word, and that a world file.
    pub fn place(
        &self,
        own: Placement,
        aux: Metadata,
        reading: &Reading,
    ) -> Result<Option<Georeference>> {
        let crs = aux.crs.or(own.crs);
        if aux.transform.is_some() && aux.transform != own.transform {
            reading.note(NoteKind::Reading, "the grid is placed by its .aux.xml file");
        }
        let mut transform = aux.transform.or(own.transform);
        if transform.is_none() {
            if let Some(tab) = self.with_extension("tab") {
                reading.warn(format_args!(
                    "{} is not read; if it places the grid, copy that with gdal_translate",
                    tab.display()
                ));
            }
            transform = self.world_file(reading)?;
        }
        if aux.has_control_points || own.has_control_points && transform.is_none() {
            reading.warn("the file is placed by control points, which are ignored; warp it to a grid with gdalwarp first");
        }
        let transform = transform.or_else(|| {
            let [width, height] = own.scale?;
            reading.warn(
                "the file has a cell size but no tie point, so its top left corner is put at 0,0",
            );
            Some([0.0, width, 0.0, 0.0, 0.0, -height])
        });
        let Some([x, a, b, y, d, e]) = transform else {
            return Ok(None);
        };
        if let Some(prj) = self.with_extension("prj").filter(|_| crs.is_none()) {
            reading.warn(format_args!(
                "{} is not read with this format, as in GDAL; gdal_translate -a_srs puts it in the file",
                prj.display()
            ));
        }
        Georeference::new([x, y], [a, d], [b, e], crs).map(Some)
    }

    fn world_file(&self, reading: &Reading) -> Result<Option<[f64; 6]>> {
        let extension = self.raster.as_deref().and_then(Path::extension);
        for extension in world::extensions(&extension.unwrap_or_default().to_string_lossy()) {
            let Some(path) = self.with_extension(&extension) else {
                continue;
            };
            let name = path.display();
            if let Some(transform) = world::parse(&read_text(&path)?) {
                reading.note(
                    NoteKind::Reading,
                    format_args!("the grid is placed by {name}"),
                );
                return Ok(Some(transform));
            }
            reading.warn(format_args!("{name} is not read: a world file has six numbers, a line each, that give the cells a size"));
        }
        Ok(None)
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    let text = Source::open(path).and_then(|source| Lines::new(source)?.into_text());
    text.map_err(|error| error.within(path.display()))
}
