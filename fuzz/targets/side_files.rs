//! World, .prj and .aux.xml files, the coordinate systems in them, and the YAML of ROS maps.
#![no_main]

use ignatius::Grid;
use ignatius_formats::{Format, Map, Place, Surface};
use std::fs::{self, File};
use std::io::Cursor;
use tempfile::TempDir;

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let map = Map::new(Grid::new(2, 2, vec![1_u8; 4]).unwrap(), Format::Geotiff);
    let field = map.grid.field([(0, 0)]).unwrap();
    let surface = Surface::directions(&map, &field);
    let create = |name| File::create(folder.path().join(name)).unwrap();
    surface
        .write_geotiff(create("a.tif"), &mut Vec::new())
        .unwrap();
    surface.write_asc(create("b.asc"), &mut Vec::new()).unwrap();
    fs::write(folder.path().join("d.pgm"), "P2 2 2 255 0 100 205 254").unwrap();
    folder
}

thread_local! {
    static FOLDER: TempDir = folder();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = |name| FOLDER.with(|folder| folder.path().join(name));
    for name in ["a.tif.aux.xml", "a.tfw", "b.prj", "d.yaml"] {
        fs::write(path(name), bytes).unwrap();
    }
    let notes = &mut Vec::new();
    for name in ["a.tif", "b.asc", "d.pgm"] {
        if let Ok(map) = ignatius_formats::read(path(name), notes) {
            let _ = map.locate(Place::LonLat([10.0, 50.0]), notes);
            let _ = (map.cell_metres(0), map.clone().with_geodesic());
            let field = map.grid.field([(0, 0); 0]).unwrap();
            let surface = Surface::costs(&map, &field);
            let _ = surface.write_geotiff(Cursor::new(Vec::new()), notes);
            let _ = surface.prj(&path("c.asc"), notes);
        }
    }
});
