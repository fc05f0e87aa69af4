//! The files beside a raster that GDAL reads with it: .aux.xml, .msk and world files.

mod metadata;
mod world;

pub use metadata::{Located, Metadata};

use crate::crs::Crs;
use crate::error::Result;
use crate::grids::geotiff::Band;
use crate::raster::reading::Reading;
use crate::text::line_reader::Lines;
use crate::{Georeference, NoteKind, Source};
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

    /// The files in the raster's folder that have one of some `extensions`, that of its own stem first.
    pub fn all_with_extensions(&self, extensions: &[&str]) -> Vec<PathBuf> {
        let has_extension = |path: &PathBuf| {
            let own = path.extension().unwrap_or_default();
            extensions
                .iter()
                .any(|extension| own.eq_ignore_ascii_case(extension))
        };
        let beside = (self.raster.iter()).flat_map(|raster| {
            self.neighbours
                .iter()
                .map(|name| raster.with_file_name(name))
        });
        let mut others = Vec::from_iter(beside.filter(has_extension));
        others.sort();
        let own = extensions
            .iter()
            .filter_map(|extension| self.with_extension(extension));
        own.chain(others).collect()
    }

    /// The system in the .prj file.
    pub fn prj(&self) -> Result<Option<Crs>> {
        let text = self
            .with_extension("prj")
            .map(|path| read_text(&path))
            .transpose()?;
        Ok(text.and_then(|text| Crs::from_text(&text)))
    }

    /// An Erdas file, which may hold all that an .aux.xml file can.
    fn erdas_file(&self) -> Option<PathBuf> {
        let is_erdas =
            |path: &PathBuf| Source::open(path).is_ok_and(|aux| aux.head().starts_with(b"EHFA_"));
        self.with_extension("aux")
            .or(self.with_added("aux"))
            .filter(is_erdas)
    }

    /// Such as `cost.tif.msk` for `cost.tif`.
    pub fn with_added(&self, extension: &str) -> Option<PathBuf> {
        self.find(extension, |path, extension| {
            path.with_added_extension(extension)
        })
    }

    /// What the .aux.xml file says of the raster, and of `band` of its `bands`, counted from 1.
    pub fn metadata(&self, band: usize, bands: usize, reading: &Reading) -> Result<Metadata> {
        if let Some(aux) = self.erdas_file() {
            reading.note(NoteKind::Reading, format_args!(
                "{} is taken to hold only statistics and overviews; if it has the nodata value, copy the raster with gdal_translate",
                aux.display()
            ));
        }
        let Some(path) = self.with_added("aux.xml") else {
            return Ok(Metadata::default());
        };
        // GDAL leaves an empty one if it is stopped.
        let xml = read_text(&path)?;
        if xml.trim().is_empty() {
            return Ok(Metadata::default());
        }
        Metadata::from_aux_xml(&xml, band, bands).map_err(|error| {
            let remedy = "; it may hold the nodata value or the scale, so mend it or remove it";
            error
                .retold(crate::ErrorKind::Invalid, remedy)
                .within(path.display())
        })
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
        reading.note(
            NoteKind::Reading,
            format_args!("the cells that {} masks are walls", path.display()),
        );
        Ok(Some(mask))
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
    pub fn place(&self, own: Placement, aux: &Metadata, reading: &Reading) -> Result<Located> {
        let crs = match aux.crs.clone().or(own.crs) {
            // Keys that name nothing leave the matter open.
            named if named.as_ref().is_none_or(Crs::is_local) => self.prj()?.or(named),
            named => named,
        };
        let mut located = Located {
            metres_a_height: crs.as_ref().and_then(Crs::metres_a_height),
            ..Located::default()
        };
        if aux.transform.is_some() && aux.transform != own.transform {
            reading.note(NoteKind::Reading, "the grid is placed by its .aux.xml file");
        }
        let mut transform = aux.transform.or(own.transform);
        if transform.is_none() {
            transform = self.world_file(&mut located.unplaced, reading)?;
        }
        // ArcGIS keeps control points beside a raster, and leaves its old placement in it.
        if aux.has_control_points || own.has_control_points && transform.is_none() {
            located.unplaced = Some("it is placed by control points, and has not been warped to a grid as gdalwarp does".into());
            return Ok(located);
        }
        if let Some(other) = self
            .with_extension("tab")
            .or_else(|| self.erdas_file())
            .filter(|_| transform.is_none())
        {
            located.unplaced = Some(format!(
                "{} may place it, and is not read as it is by gdal_translate",
                other.display()
            ));
            return Ok(located);
        }
        let transform = transform.or_else(|| {
            let [width, height] = own.scale?;
            let message =
                "the file has a cell size but no tie point, so its top left corner is put at 0,0";
            reading.note(NoteKind::Reading, message);
            Some([0.0, width, 0.0, 0.0, 0.0, -height])
        });
        located.geo = transform
            .map(|transform| Georeference::new(transform, crs))
            .transpose()?;
        Ok(located)
    }

    /// The first that is sound. `damaged` is told of any before that.
    fn world_file(
        &self,
        damaged: &mut Option<String>,
        reading: &Reading,
    ) -> Result<Option<[f64; 6]>> {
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
            *damaged = Some(format!(
                "{name} is not the six numbers of a world file, a line each"
            ));
        }
        Ok(None)
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    let text = Source::open(path).and_then(|source| Lines::new(source)?.into_text());
    text.map_err(|error| error.within(path.display()))
}
