//! The files that a GIS keeps beside a raster. Once the raster is replaced they would lend it the
//! old overviews, statistics, mask or placement, so they go with it, as they do under GDAL.

use super::destination::same_place;
use crate::input::extension_of;
use std::path::{Path, PathBuf};

/// What GDAL adds to a raster's whole name.
const SUFFIXES: [&str; 7] = [
    "aux.xml",
    "aux",
    "ovr",
    "ovr.aux.xml",
    "msk",
    "msk.ovr",
    "msk.aux.xml",
];

/// The formats whose side files may be named for the stem that they share.
const RASTERS: [&str; 12] = [
    "tif", "tiff", "png", "gif", "asc", "jpg", "jpeg", "jp2", "bmp", "pgm", "img", "bil",
];

/// Those that exist for `path`, or none if that is not the name of a raster.
pub fn side_files(path: &Path) -> Vec<PathBuf> {
    let own = extension_of(path);
    let (world_files, rivals): (&[&str], &[&str]) = match &*own {
        "tif" => (&["tfw", "tifw"], &["tiff"]),
        "tiff" => (&["tfw", "tiffw"], &["tif"]),
        "png" => (&["pgw", "pngw"], &[]),
        "gif" => (&["gfw", "gifw"], &[]),
        "asc" => (&[], &[]),
        _ => return Vec::new(),
    };
    let is_alone_among = |kinds: &[&str]| {
        let others = kinds.iter().copied().filter(|&kind| kind != own);
        !spellings(others).any(|kind| path.with_extension(kind).exists())
    };
    // A file named for the stem is the old raster's only if there was one, and no other can claim it.
    let mut extensions = Vec::new();
    if path.is_file() && is_alone_among(rivals) {
        extensions.extend(world_files);
        if !world_files.is_empty() && is_alone_among(&RASTERS) {
            extensions.push("wld");
        }
    }
    let by_name = spellings(SUFFIXES).map(|suffix| path.with_added_extension(suffix));
    let by_stem = spellings(extensions).map(|extension| path.with_extension(extension));
    by_name
        .chain(by_stem)
        .filter(|side| side.is_file())
        .collect()
}

/// Why the .prj file beside the ESRI ASCII grid at `path` is not that grid's to change, if it is not.
pub fn claim_on_prj(path: &Path, prj: &Path) -> Option<String> {
    /// These have no system but that of the .prj file, so even a new one would be taken for theirs.
    const DEPENDENTS: [&str; 8] = ["shp", "bil", "bip", "bsq", "flt", "sdat", "dxf", "dwg"];
    const OTHERS: [&str; 5] = ["csv", "txt", "xyz", "grd", "las"];
    let find = |kinds: &[&str]| {
        let others = spellings(kinds.iter().copied()).map(|kind| path.with_extension(kind));
        others
            .filter(|other| !same_place(other, path))
            .find(|other| other.exists())
    };
    let owner =
        find(&DEPENDENTS).or_else(|| find(&RASTERS).or(find(&OTHERS)).filter(|_| prj.exists()));
    match owner {
        Some(owner) => Some(format!("{} goes with {}", prj.display(), owner.display())),
        None if prj.exists() && !path.exists() => {
            Some(format!("{} goes with another file", prj.display()))
        }
        None => None,
    }
}

fn spellings<'a>(words: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = String> {
    (words.into_iter()).flat_map(|word| [word.to_owned(), word.to_uppercase()])
}
