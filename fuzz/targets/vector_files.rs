//! Each part of a shapefile, a zip archive, and a geometry in a GeoPackage: every cell that is read is on the grid.
#![no_main]

use ignatius_formats::{Map, Placing, Source};
use rusqlite::Connection;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// The example files that the input is put among.
struct Study {
    folder: TempDir,
    map: Map,
    package: Connection,
}

fn example(name: &str) -> Vec<u8> {
    fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../examples/gis")
            .join(name),
    )
    .unwrap()
}

impl Study {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let put =
            |name: &str, like: &str| fs::write(folder.path().join(name), example(like)).unwrap();
        for stem in ["shp", "shx", "dbf"] {
            for part in ["shp", "shx", "dbf", "prj"] {
                put(&format!("{stem}.{part}"), &format!("cores.{part}"));
            }
        }
        put("cost.tif", "cost.tif");
        put("a.gpkg", "island.gpkg");
        let map = ignatius_formats::read(folder.path().join("cost.tif"), &mut Vec::new()).unwrap();
        let package = Connection::open(folder.path().join("a.gpkg")).unwrap();
        // The triggers of a spatial index call functions that only GDAL has.
        let no_triggers = rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER;
        package.set_db_config(no_triggers, false).unwrap();
        package.execute_batch("PRAGMA synchronous = OFF").unwrap();
        Self {
            folder,
            map,
            package,
        }
    }

    /// Puts the input where its first byte says, and gives the name to open.
    fn take(&self, bytes: &[u8]) -> Option<&'static str> {
        let (kind, rest) = bytes.split_first()?;
        let (file, name) = match kind % 5 {
            0 => ("shp.shp", "shp.shp"),
            1 => ("shx.shx", "shx.shp"),
            2 => ("dbf.dbf", "dbf.shp"),
            3 => ("a.zip", "a.zip"),
            _ => {
                self.package
                    .execute("UPDATE rivers SET geom = ?1", [rest])
                    .unwrap();
                return Some("a.gpkg:rivers");
            }
        };
        fs::write(self.folder.path().join(file), rest).unwrap();
        Some(name)
    }
}

thread_local! {
    static STUDY: Study = Study::new();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| STUDY.with(|study| {
    let Some(name) = study.take(bytes) else {
        return;
    };
    let mut placing = Placing::default();
    placing.skip_outside = true;
    placing.id_field = name.starts_with("dbf").then(|| "core".into());
    let (source, map) = (
        Source::open(study.folder.path().join(name)).unwrap(),
        &study.map,
    );
    for site in placing
        .read(source, map, &mut Vec::new())
        .unwrap_or_default()
    {
        assert!(
            site.cells
                .iter()
                .all(|cell| cell.row < map.rows() && cell.col < map.cols())
        );
    }
}));
