//! Files of features, each a shape with some fields: GeoJSON, shapefiles and GeoPackages.

mod archive;
mod dbf;
pub mod geojson;
mod geopackage;
mod rings;
mod shapefile;
pub mod vector_file;
mod wkb;

use crate::crs::gdal_commands;
use crate::error::{Error, Result, bail, ensure};
use crate::grids::foreign;
use crate::grids::sidecar::SideFiles;
use crate::places::place_to_cell::Locator;
use crate::text::line_reader::Lines;
use crate::{ErrorKind, Map, Source};
use vector_file::{Feature, VectorFile};

/// What a file that lists places turns out to be.
pub enum Listed {
    Features(Box<dyn VectorFile>),
    Text(Lines),
}

/// Refuses a file that is neither, and says how to convert it for use on `map`.
pub fn open(source: Source, map: &Map) -> Result<Listed> {
    let (head, extension) = (source.head(), source.extension());
    let convert = || gdal_commands::to_geojson(source.path(), None, map.geo.as_ref());
    let remedy = match &*extension {
        "fgb" | "parquet" => format!("convert it with{}", convert()),
        "gpx" => format!(
            "convert its waypoints, or in their place its routes or tracks, with{} waypoints",
            convert()
        ),
        "kml" | "kmz" | "gml" => format!(
            "convert it with this line, followed by a layer's name if it has several:{}",
            convert()
        ),
        "dbf" | "shx" | "prj" | "cpg" => "name the .shp that it goes with".to_owned(),
        "xlsx" | "xls" | "ods" => "save it as CSV".to_owned(),
        _ => String::new(),
    };
    ensure!(remedy.is_empty(), ErrorKind::Unsupported => "a .{extension} file is not read; {remedy}");
    let path = || match source.path() {
        Some(path) => Ok(path),
        None => {
            bail!(ErrorKind::Unsupported => "a shapefile or a GeoPackage cannot be read from a stream; name its file")
        }
    };
    let file: Box<dyn VectorFile> = if head.starts_with(shapefile::MAGIC) || extension == "shp" {
        Box::new(shapefile::Shapefile::beside(
            path()?,
            &SideFiles::of(source.path()),
        )?)
    } else if head.starts_with(geopackage::MAGIC) || extension == "gpkg" {
        Box::new(geopackage::Layer::open(path()?, source.layer())?)
    } else if head.starts_with(archive::MAGIC) || extension == "zip" {
        Box::new(archive::open(path()?, source.layer())?)
    } else {
        foreign::check_signature(head)?;
        let path = source.path().map(std::path::Path::to_owned);
        let lines = Lines::new(source)?;
        let first = lines.preview().next();
        if !first.is_some_and(|line| line.text.trim_start().starts_with(['{', '\x1e'])) {
            return Ok(Listed::Text(lines));
        }
        Box::new(geojson::GeoJson::new(&lines.into_text()?, path, map)?)
    };
    ensure!(
        map.planes().is_none(),
        ErrorKind::Unsupported => "shapes have no planes; give a table of plane,row,col instead"
    );
    Ok(Listed::Features(file))
}

/// Gives each feature to `take`, with its shape in the grid's system. An error names its feature.
pub fn read(
    mut file: Box<dyn VectorFile>,
    locator: &mut Locator,
    mut take: impl FnMut(Feature, &mut Locator) -> Result<()>,
) -> Result<()> {
    let placement = vector_file::Placement::new(&*file, locator)?;
    let mut count = 0;
    file.each(&mut |number, feature| {
        count += 1;
        if count % 4096 == 0 {
            locator.observer.progress(count, None);
        }
        let placed = feature.and_then(|mut feature| {
            placement.apply(&mut feature.parts)?;
            take(feature, locator)
        });
        placed.map_err(|error: Error| error.within(format_args!("feature {number}")))
    })?;
    ensure!(count > 0, "it has no features");
    Ok(())
}
