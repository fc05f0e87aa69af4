//! Names the kinds of file that are not read, and says how to convert each.

use crate::ErrorKind;
use crate::error::{Result, bail};
use crate::text::line_reader::Lines;

const GDAL: &str = "convert it to a GeoTIFF with gdal_translate";
const PNG: &str = "save it as a PNG";
const CSV: &str = "save the grid as CSV";
const CSV_OR_NPY: &str = "save the grid as CSV or .npy";
const UNPACK: &str = "unpack it first";
const RASTERIZE: &str = "burn it into a GeoTIFF with gdal_rasterize";
const TILED: &str =
    "export its layer as CSV (File, Export As), and give the tiles' numbers their costs";
const LDTK: &str = "turn on its Super simple export, and read the CSV of its IntGrid layer, with costs for the values";
const NOT_THE_RASTER: &str = "name the raster that it goes with";

/// Where a signature starts, its bytes, what it marks, and what to do.
#[rustfmt::skip]
const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
    (0, b"PK\x03\x04", "a zip archive, as .xlsx, .ods and .npz files are", CSV_OR_NPY),
    (0, b"\x1f\x8b", "compressed with gzip", "unpack it, or pipe it in from zcat"),
    (4, b"1AY&SY", "compressed with bzip2", "unpack it, or pipe it in from bzcat"),
    (0, b"\xfd7zXZ", "compressed with xz", "unpack it, or pipe it in from xzcat"),
    (0, b"\x28\xb5\x2f\xfd", "compressed with zstd", "unpack it, or pipe it in from zstdcat"),
    (0, b"7z\xbc\xaf", "a 7z archive", UNPACK),
    (0, b"Rar!\x1a", "a RAR archive", UNPACK),
    (257, b"ustar\0", "a tar archive", UNPACK),
    (257, b"ustar  \0", "a tar archive", UNPACK),
    (0, b"GIF87a", "a GIF picture", PNG),
    (0, b"GIF89a", "a GIF picture", PNG),
    (8, b"WEBPVP8", "a WebP picture", PNG),
    (4, b"ftyphei", "an HEIF picture", PNG),
    (4, b"ftypmif1", "an HEIF picture", PNG),
    (4, b"ftypavif", "an AVIF picture", PNG),
    (0, b"8BPS\0", "a Photoshop picture", PNG),
    (0, b"gimp xcf", "a GIMP picture", PNG),
    (0, b"%PDF-", "a PDF document", "save its page as a PNG, as pdftoppm -png does"),
    (0, b"{\\rtf", "rich text (RTF)", "save it as plain text"),
    (0, b"\xd0\xcf\x11\xe0", "an old Office file, such as an .xls workbook", CSV),
    (0, b"PAR1\x15", "a Parquet table", CSV_OR_NPY),
    (0, b"ARROW1\0", "an Arrow table", CSV_OR_NPY),
    (10, b" MAT-file",  "a MATLAB file", "save the grid as CSV, with writematrix"),
    (0, b"\x80\x02", "a Python pickle", "save the array with numpy.save"),
    (0, b"\x80\x03", "a Python pickle", "save the array with numpy.save"),
    (0, b"\x80\x04", "a Python pickle", "save the array with numpy.save"),
    (0, b"\x80\x05", "a Python pickle", "save the array with numpy.save"),
    (0, b"\x89HDF", "an HDF5 or NetCDF-4 file", GDAL),
    (0, b"\x0e\x03\x13\x01", "an HDF4 file", GDAL),
    (0, b"CDF\x01", "a NetCDF file", GDAL),
    (0, b"CDF\x02", "a NetCDF file", GDAL),
    (0, b"CDF\x05", "a NetCDF file", GDAL),
    (0, b"GRIB\0", "a GRIB file", GDAL),
    (0, b"EHFA_HEADER", "an Erdas Imagine raster", GDAL),
    (0, b"SQLite format 3", "a GeoPackage or another SQLite database", GDAL),
    (4, b"jP  \r\n", "a JPEG 2000 picture", GDAL),
    (0, b"\xff\x4f\xff\x51", "a JPEG 2000 picture", GDAL),
    (0, b"DSAA", "a Surfer grid", GDAL),
    (0, b"DSBB", "a Surfer grid", GDAL),
    (0, b"DSRB", "a Surfer grid", GDAL),
    (0, b"\0\0\x27\x0a\0", "a shapefile, or a part of an ArcInfo grid", "make a GeoTIFF of it with gdal_rasterize or gdal_translate"),
    (0, b"version https://git-lfs", "a Git LFS pointer", "fetch the file with git lfs pull"),
];

fn refuse(found: Option<(&str, &str)>) -> Result<()> {
    match found {
        Some((kind, remedy)) => bail!(ErrorKind::Unsupported => "it is {kind}; {remedy}"),
        None => Ok(()),
    }
}

/// Refuses a file that its first bytes give away.
pub fn check_signature(head: &[u8]) -> Result<()> {
    let found = SIGNATURES
        .iter()
        .find(|(at, bytes, ..)| head.get(*at..).is_some_and(|rest| rest.starts_with(bytes)));
    refuse(found.map(|&(_, _, kind, remedy)| (kind, remedy)))
}

/// Refuses a file that only its `extension` gives away. A raster of bare numbers can pass for text.
pub fn check_extension(extension: &str) -> Result<()> {
    refuse(match extension {
        "bil" | "bip" | "bsq" | "flt" => Some(("an ESRI or ENVI binary raster", GDAL)),
        "hgt" => Some(("an SRTM height tile", GDAL)),
        "adf" => Some(("a part of an ArcInfo grid", GDAL)),
        "sdat" | "sgrd" => Some(("a SAGA grid", GDAL)),

        "ecw" | "sid" => Some(("an ECW or MrSID picture", GDAL)),
        "xyz" => Some(("an XYZ list of points", GDAL)),
        "hdr" | "prj" => Some(("a raster's side file", NOT_THE_RASTER)),
        "tfw" | "tifw" | "pgw" | "pngw" | "jgw" | "wld" => Some(("a world file", NOT_THE_RASTER)),
        "yaml" | "yml" => Some(YAML),
        "ldtk" | "ldtkl" => Some(("an LDtk project", LDTK)),
        _ => None,
    })
}

const YAML: (&str, &str) = (
    "YAML",
    "save the grid as CSV or as a JSON array of rows; only the file of a ROS map is read, which names its image",
);

/// Refuses text in a language that is not a grid's.
pub fn check_text(lines: &Lines) -> Result<()> {
    let texts = || lines.preview().map(|line| line.text.trim());
    let first = texts().next().unwrap_or_default();
    let has = |word: &str| texts().any(|text| text.contains(word));
    let has_key = |key| texts().take(8).any(|text| text.starts_with(key));
    let has_tag = first.strip_prefix('<').is_some_and(|tag| {
        let name = tag.trim_start_matches(['?', '!']);
        name.starts_with("--")
            || name.bytes().take_while(u8::is_ascii_alphabetic).count() >= 3 && has(">")
    });
    let mut symbols = texts()
        .flat_map(str::chars)
        .filter(|symbol| !symbol.is_whitespace());
    let is_object = matches!(
        [symbols.next(), symbols.next()],
        [Some('{'), Some('"' | '}')] | [Some('['), Some('{')]
    );
    refuse(match () {
        () if has_tag && has("<VRTDataset") => Some(("a GDAL virtual raster (VRT)", GDAL)),
        () if has_tag && has("<PAMDataset") => Some(("a raster's .aux.xml file", NOT_THE_RASTER)),
        () if has_tag && has("<map") && has("tilewidth") => Some(("a Tiled level (TMX)", TILED)),
        () if has_tag && has("<svg") => Some(("an SVG drawing", PNG)),
        () if has_tag && (has("<kml") || has("<gpx") || has("<osm")) => {
            Some(("XML of map features", RASTERIZE))
        }
        () if has_tag && (has("<html") || has("<HTML")) => Some((
            "an HTML page",
            "download the file itself, or save its table as CSV",
        )),
        () if has_tag => Some(("XML", CSV)),
        () if is_object && (has("\"LDtk") || has("\"intGridCsv\"")) => {
            Some(("an LDtk project", LDTK))
        }
        () if is_object
            && (has("\"tilewidth\"") || has("\"compressionlevel\"") || has("\"tilelayer\"")) =>
        {
            Some(("a Tiled level", TILED))
        }
        () if is_object && has("\"Feature") => Some(("GeoJSON", RASTERIZE)),
        () if is_object => Some((
            "JSON with named members",
            "save the grid alone, as an array of rows such as [[1,9],[1,1]]",
        )),
        () if ["north:", "west:", "rows:"].into_iter().all(has_key) => Some((
            "a GRASS ASCII raster",
            "export it with r.out.gdal as a GeoTIFF",
        )),
        () if is_yaml(texts()) => Some(YAML),
        () => None,
    })
}

/// Whether every line is a key, an item of a list or a comment, and one is more than a row of a map.
fn is_yaml<'a>(mut texts: impl Iterator<Item = &'a str> + Clone) -> bool {
    let is_key = |text: &str| {
        let rest = text
            .trim_start_matches(|symbol: char| symbol.is_alphanumeric() || "_-".contains(symbol));
        text.starts_with(char::is_alphabetic)
            && (rest == ":" || rest.starts_with(": "))
            && !rest.contains('\t')
    };
    let is_row = |text: &str| {
        text.starts_with("- [")
            || text.starts_with("- - ") && text.ends_with(|symbol: char| symbol.is_ascii_digit())
    };
    let is_comment = |text: &str| text.starts_with('#') && text.contains(char::is_lowercase);
    let is_other = |text: &str| is_comment(text) || text.starts_with("- ") || text == "---";
    let has_numbers =
        |text: &str| text.split_whitespace().count() > 2 && !text.contains(['[', '#']);
    texts.clone().all(|text| is_key(text) || is_other(text))
        && texts.any(|text| {
            is_key(text) && !has_numbers(text) || is_row(text) && !text.starts_with("- - - ")
        })
}

/// Whether the file is a Moving AI scenario. It starts with a version, or in the oldest with a
/// bucket's number and a map's name.
pub fn is_scenario(lines: &Lines) -> bool {
    lines.preview().take(1).any(|line| {
        let words: Vec<_> = line.text.split_whitespace().collect();
        matches!(words[..], ["version", _]) || words.len() >= 7 && words[1].ends_with(".map")
    })
}
