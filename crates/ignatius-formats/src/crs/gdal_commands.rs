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

/// Makes a copy of a file of features, or of its `layer`, that names the system of a grid at `geo`.
pub fn declare_system(path: Option<&Path>, layer: Option<&str>, geo: &Georeference) -> String {
    let [mut input, output] = files(path, "-placed.gpkg");
    match (path, layer) {
        (Some(path), Some(layer))
            if path
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("zip")) =>
        {
            input = word(&format!("/vsizip/{}/{layer}.shp", path.display()));
        }
        (_, Some(layer)) => input = format!("{input} {}", word(layer)),
        _ => {}
    }
    let system = system(geo).unwrap_or("SYSTEM".to_owned());
    format!("\n  ogr2ogr -a_srs {system} {output} {input}")
}
