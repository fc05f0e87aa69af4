//! GeoTIFF's keys, which describe a coordinate system in three TIFF tags.

use geotiff_core::geokeys::{GeoKeyDirectory, GeoKeyValue};
use tiff_core::{Tag, TagValue};

const DIRECTORY: u16 = 34735;
const DOUBLES: u16 = 34736;
const TEXTS: u16 = 34737;

pub const MODEL_TYPE: u16 = 1024;
pub const RASTER_TYPE: u16 = 1025;
pub const GEOGRAPHIC_CODE: u16 = 2048;
pub const PROJECTED_CODE: u16 = 3072;
pub const PROJECTED_CITATION: u16 = 3073;
const VERTICAL_UNITS: u16 = 4099;

pub const PROJECTED: u16 = 1;
pub const GEOGRAPHIC: u16 = 2;
pub const USER_DEFINED: u16 = 32767;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;

/// How ArcGIS and GDAL put a whole definition into a citation key.
pub const WKT_PREFIX: &str = "ESRI PE String = ";

#[derive(Clone, Debug)]
pub struct GeoKeys {
    directory: GeoKeyDirectory,
    /// The tags as the file has them. geotiff-core will not write GDAL's citations, which hold `|`.
    tags: Vec<Tag>,
}

impl GeoKeys {
    pub fn from_tags(tags: &[Tag]) -> Option<Self> {
        let find = |code| tags.iter().find(|tag| tag.code == code);
        let TagValue::Short(shorts) = &find(DIRECTORY)?.value else {
            return None;
        };
        let doubles = find(DOUBLES).and_then(|tag| tag.value.as_f64_vec());
        let texts = find(TEXTS).and_then(|tag| tag.value.as_str());
        Self::new(
            shorts.clone(),
            doubles.unwrap_or_default(),
            texts.unwrap_or_default().to_owned(),
        )
    }

    fn new(shorts: Vec<u16>, doubles: Vec<f64>, texts: String) -> Option<Self> {
        let directory = GeoKeyDirectory::parse(&shorts, &doubles, &texts)?;
        let mut tags = vec![Tag::new(DIRECTORY, TagValue::Short(shorts))];
        if !doubles.is_empty() {
            tags.push(Tag::new(DOUBLES, TagValue::Double(doubles)));
        }
        if !texts.is_empty() {
            tags.push(Tag::new(TEXTS, TagValue::Ascii(texts)));
        }
        Some(Self { directory, tags })
    }

    pub fn from_code(code: u16, geographic: bool) -> Option<Self> {
        match geographic {
            true => Self::with(GEOGRAPHIC, GEOGRAPHIC_CODE, GeoKeyValue::Short(code)),
            false => Self::with(PROJECTED, PROJECTED_CODE, GeoKeyValue::Short(code)),
        }
    }

    pub fn from_wkt(wkt: &str) -> Option<Self> {
        let wkt = wkt.replace(|c: char| !c.is_ascii() || c == '|', "_");
        Self::with(
            USER_DEFINED,
            PROJECTED_CITATION,
            GeoKeyValue::Ascii(format!("{WKT_PREFIX}{wkt}")),
        )
    }

    fn with(model: u16, key: u16, value: GeoKeyValue) -> Option<Self> {
        let mut directory = GeoKeyDirectory {
            minor_revision: 0,
            ..GeoKeyDirectory::new()
        };
        directory.set(MODEL_TYPE, GeoKeyValue::Short(model));
        directory.set(RASTER_TYPE, GeoKeyValue::Short(PIXEL_IS_AREA));
        directory.set(key, value);
        let (shorts, doubles, texts) = directory.serialize().ok()?;
        Self::new(shorts, doubles, texts)
    }

    pub fn to_tags(&self) -> Vec<Tag> {
        self.tags.clone()
    }

    /// Whether the file's coordinates are those of a cell's centre, not of its corner.
    pub fn marks_centres(&self) -> bool {
        self.short(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    /// The unit of heights, if the keys give a usual one.
    pub fn vertical_unit(&self) -> Option<&'static str> {
        match self.short(VERTICAL_UNITS)? {
            9001 => Some("metre"),
            9002 => Some("foot"),
            9003 => Some("US survey foot"),
            _ => None,
        }
    }

    pub fn short(&self, key: u16) -> Option<u16> {
        self.directory.get_short(key)
    }

    /// A key's EPSG code, unless the key says that other keys define the thing.
    pub fn code(&self, key: u16) -> Option<u16> {
        self.short(key)
            .filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub fn doubles(&self, key: u16) -> Option<&[f64]> {
        self.directory.get_double(key)
    }

    pub fn double(&self, key: u16) -> Option<f64> {
        self.doubles(key)?.first().copied()
    }

    pub fn text(&self, key: u16) -> Option<&str> {
        self.directory.get_ascii(key)
    }
}
