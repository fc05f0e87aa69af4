//! Command lines for GDAL's programs, which messages print for the user to run as they stand.

use crate::Georeference;
use std::path::{Path, PathBuf};

/// `text` as one word of a shell's command line.
fn word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| "FILE".to_owned(), Into::into)
}

/// A file as a word, and beside it the same name with another `ending`.
pub fn files(path: Option<&Path>, ending: &str) -> [String; 2] {
    let mut path = path.unwrap_or(Path::new("FILE")).to_owned();
    if path.to_string_lossy().starts_with('-') {
        path = PathBuf::from(".").join(path);
    }
    let output = format!("{}{ending}", path.with_extension("").display());
    [word(&path.to_string_lossy()), word(&output)]
}

/// A grid's coordinate system as a word, if it can be named.
pub fn system(geo: &Georeference) -> Option<String> {
    let code = geo.epsg().map(|code| format!("EPSG:{code}"));
    code.or_else(|| geo.wkt()).map(|system| word(&system))
}

/// Makes GeoJSON of a file of features, for use on a grid that lies at `geo`. Its own system is
/// `source`, if it does not say.
pub fn to_geojson(path: Option<&Path>, source: Option<&str>, geo: Option<&Georeference>) -> String {
    let is_geojson = path
        .and_then(Path::extension)
        .is_some_and(|it| it.eq_ignore_ascii_case("geojson"));
    let [input, output] = files(
        path,
        if is_geojson {
            "-placed.geojson"
        } else {
            ".geojson"
        },
    );
    let source = source.map_or(String::new(), |system| format!("-s_srs {system} "));
    // GDAL's GeoJSON can name a system only by its code.
    let target = geo.and_then(Georeference::epsg).unwrap_or(4326);
    format!("\n  ogr2ogr {source}-t_srs EPSG:{target} {output} {input}")
}

/// The same for a file that names no system, and is in the grid's.
pub fn to_geojson_on_grid(path: Option<&Path>, geo: Option<&Georeference>) -> String {
    match geo.and_then(system) {
        Some(system) => to_geojson(path, Some(&system), geo),
        None => {
            let [input, output] = files(path, ".geojson");
            format!("\n  ogr2ogr {output} {input}")
        }
    }
}
