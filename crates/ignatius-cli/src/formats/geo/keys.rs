//! GeoTIFF's keys, which describe a coordinate system in three TIFF tags.

use tiff_core::{Tag, TagValue};

const DIRECTORY: u16 = 34735;
const DOUBLES: u16 = 34736;
const TEXTS: u16 = 34737;

pub const MODEL_TYPE: u16 = 1024;
pub const RASTER_TYPE: u16 = 1025;
pub const GEOGRAPHIC_CODE: u16 = 2048;
pub const PROJECTED_CODE: u16 = 3072;
pub const PROJECTED_CITATION: u16 = 3073;

pub const PROJECTED: u16 = 1;
pub const GEOGRAPHIC: u16 = 2;
pub const USER_DEFINED: u16 = 32767;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;

/// How ArcGIS and GDAL put a whole definition into a citation key.
pub const WKT_PREFIX: &str = "ESRI PE String = ";

/// The keys as the file has them, so that those we do not understand still reach the output.
#[derive(Clone, Default)]
pub struct GeoKeys {
    version: [u16; 3],
    /// Key, the tag that holds its value (0 for none), count, and the value or its offset.
    entries: Vec<[u16; 4]>,
    doubles: Vec<f64>,
    texts: String,
}

impl GeoKeys {
    pub fn from_tags(tags: &[Tag]) -> Option<Self> {
        let value = |code| {
            tags.iter()
                .find(|tag| tag.code == code)
                .map(|tag| &tag.value)
        };
        let TagValue::Short(directory) = value(DIRECTORY)? else {
            return None;
        };
        let (&[major, revision, minor, count], entries) = directory.as_chunks().0.split_first()?;
        Some(Self {
            version: [major, revision, minor],
            entries: entries.iter().take(count.into()).copied().collect(),
            doubles: value(DOUBLES)
                .and_then(TagValue::as_f64_vec)
                .unwrap_or_default(),
            texts: value(TEXTS)
                .and_then(TagValue::as_str)
                .unwrap_or_default()
                .to_owned(),
        })
    }

    pub fn from_code(code: u16, geographic: bool) -> Self {
        match geographic {
            true => Self::with(GEOGRAPHIC, [GEOGRAPHIC_CODE, 0, 1, code]),
            false => Self::with(PROJECTED, [PROJECTED_CODE, 0, 1, code]),
        }
    }

    pub fn from_wkt(wkt: &str) -> Option<Self> {
        let texts = format!("{WKT_PREFIX}{}|", wkt.replace(|c: char| !c.is_ascii(), "_"));
        let entry = [PROJECTED_CITATION, TEXTS, texts.len().try_into().ok()?, 0];
        Some(Self {
            texts,
            ..Self::with(USER_DEFINED, entry)
        })
    }

    fn with(model: u16, entry: [u16; 4]) -> Self {
        let entries = vec![
            [MODEL_TYPE, 0, 1, model],
            [RASTER_TYPE, 0, 1, PIXEL_IS_AREA],
            entry,
        ];
        Self {
            version: [1, 1, 0],
            entries,
            ..Self::default()
        }
    }

    pub fn to_tags(&self) -> Vec<Tag> {
        let mut directory = self.version.to_vec();
        directory.push(self.entries.len() as u16);
        directory.extend(self.entries.as_flattened());
        let mut tags = vec![Tag::new(DIRECTORY, TagValue::Short(directory))];
        if !self.doubles.is_empty() {
            tags.push(Tag::new(DOUBLES, TagValue::Double(self.doubles.clone())));
        }
        if !self.texts.is_empty() {
            tags.push(Tag::new(TEXTS, TagValue::Ascii(self.texts.clone())));
        }
        tags
    }

    /// Whether the file's coordinates are those of a cell's centre, not of its corner.
    pub fn marks_centres(&self) -> bool {
        self.short(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    fn find(&self, key: u16, tag: u16) -> Option<(usize, usize)> {
        let entry = self
            .entries
            .iter()
            .find(|entry| entry[0] == key && entry[1] == tag)?;
        Some((entry[3].into(), entry[2].into()))
    }

    pub fn short(&self, key: u16) -> Option<u16> {
        self.find(key, 0).map(|(value, _)| value as u16)
    }

    /// A key's EPSG code, unless the key says that other keys define the thing.
    pub fn code(&self, key: u16) -> Option<u16> {
        self.short(key)
            .filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub fn doubles(&self, key: u16) -> Option<&[f64]> {
        let (start, count) = self.find(key, DOUBLES)?;
        self.doubles.get(start..start + count)
    }

    pub fn double(&self, key: u16) -> Option<f64> {
        self.doubles(key)?.first().copied()
    }

    pub fn text(&self, key: u16) -> Option<&str> {
        let (start, count) = self.find(key, TEXTS)?;
        Some(
            self.texts
                .get(start..self.texts.len().min(start + count))?
                .trim_end_matches('|'),
        )
    }
}
