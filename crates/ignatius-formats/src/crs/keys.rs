//! GeoTIFF's keys, which describe a coordinate system in three TIFF tags.

use geotiff_core::geokeys::{GeoKeyDirectory, GeoKeyValue};
use tiff_core::{Tag, TagValue};

const DIRECTORY: u16 = 34735;
const DOUBLES: u16 = 34736;
const TEXTS: u16 = 34737;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
pub const GEOGRAPHIC_CODE: u16 = 2048;
const GEOGRAPHIC_CITATION: u16 = 2049;
pub const DATUM: u16 = 2050;
pub const MERIDIAN: u16 = 2051;
pub const ANGULAR_UNIT: u16 = 2054;
pub const ANGULAR_UNIT_SIZE: u16 = 2055;
pub const ELLIPSOID: u16 = 2056;
pub const MAJOR_AXIS: u16 = 2057;
pub const MINOR_AXIS: u16 = 2058;
pub const INVERSE_FLATTENING: u16 = 2059;
pub const MERIDIAN_LONGITUDE: u16 = 2061;
pub const SHIFT: u16 = 2062;
pub const PROJECTED_CODE: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
pub const CONVERSION: u16 = 3074;
pub const METHOD: u16 = 3075;
pub const LINEAR_UNIT: u16 = 3076;
pub const LINEAR_UNIT_SIZE: u16 = 3077;
pub const VERTICAL_CODE: u16 = 4096;
pub const VERTICAL_UNIT: u16 = 4099;

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const GEOCENTRIC: u16 = 3;
pub const METRE: u16 = 9001;
pub const USER_DEFINED: u16 = 32767;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;

/// How ArcGIS and GDAL put a whole definition into a citation key.
const WKT_PREFIX: &str = "ESRI PE String = ";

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

    pub fn from_code(code: u16, geographic: bool, vertical: Option<u16>) -> Option<Self> {
        let (model, key) = match geographic {
            true => (GEOGRAPHIC, GEOGRAPHIC_CODE),
            false => (PROJECTED, PROJECTED_CODE),
        };
        let codes = [(key, Some(code)), (VERTICAL_CODE, vertical)].into_iter();
        Self::with(
            model,
            codes.filter_map(|(key, code)| Some((key, GeoKeyValue::Short(code?)))),
        )
    }

    pub fn from_wkt(wkt: &str) -> Option<Self> {
        let wkt = wkt.replace(|c: char| !c.is_ascii() || c == '|', "_");
        let citation = GeoKeyValue::Ascii(format!("{WKT_PREFIX}{wkt}"));
        Self::with(USER_DEFINED, [(PROJECTED_CITATION, citation)])
    }

    fn with(model: u16, keys: impl IntoIterator<Item = (u16, GeoKeyValue)>) -> Option<Self> {
        let mut directory = GeoKeyDirectory {
            minor_revision: 0,
            ..GeoKeyDirectory::new()
        };
        directory.set(MODEL_TYPE, GeoKeyValue::Short(model));
        directory.set(RASTER_TYPE, GeoKeyValue::Short(PIXEL_IS_AREA));
        for (key, value) in keys {
            directory.set(key, value);
        }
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

    /// Whether the keys say that coordinates are longitude and latitude, or name nothing else.
    pub fn is_geographic(&self) -> bool {
        match self.code(MODEL_TYPE) {
            Some(model) => model == GEOGRAPHIC,
            None => {
                let projection = [PROJECTED_CODE, CONVERSION, METHOD];
                self.short(GEOGRAPHIC_CODE).is_some()
                    && projection.iter().all(|&key| self.short(key).is_none())
                    && self.text(PROJECTED_CITATION).is_none()
                    && self.cited_wkt().is_none()
            }
        }
    }

    /// Whether the keys name no datum, ellipsoid or projection.
    pub fn name_no_place(&self) -> bool {
        let codes = [
            GEOGRAPHIC_CODE,
            DATUM,
            ELLIPSOID,
            PROJECTED_CODE,
            CONVERSION,
            METHOD,
        ];
        // Private codes, above the one for "user-defined", name a place that we do not know.
        let is_blank = |&key: &u16| matches!(self.short(key), None | Some(0 | USER_DEFINED));
        !matches!(self.short(MODEL_TYPE), Some(GEOGRAPHIC | GEOCENTRIC))
            && codes.iter().all(is_blank)
            && self.double(MAJOR_AXIS).is_none()
            && self.cited_wkt().is_none()
    }

    pub fn cited_wkt(&self) -> Option<&str> {
        let citations = [PROJECTED_CITATION, CITATION, GEOGRAPHIC_CITATION];
        (citations.into_iter()).find_map(|key| Some(self.text(key)?.split_once(WKT_PREFIX)?.1))
    }

    /// GDAL and ArcGIS cite a datum that has no code as `GCS Name = ...|Datum = ...|`.
    pub fn cited_datum(&self) -> Option<&str> {
        let mut parts = self.text(GEOGRAPHIC_CITATION)?.split('|');
        parts.find_map(|part| part.strip_prefix("Datum = "))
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

    fn text(&self, key: u16) -> Option<&str> {
        self.directory.get_ascii(key)
    }
}
