//! Every reader of grids: a file gives a grid within the limit or an error, and a grid can be written.
#![no_main]

use ignatius_formats::{Format, GridFile, Options, Source, Surface};
use std::io::Cursor;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that any real file is a seed.
    let mut options = Options::default();
    options.max_cells = 1 << 14;
    match bytes.len() % 16 {
        1 => options.legend.add_wall("1"),
        2 => options.legend.add_wall(" "),
        3 => options.format = Some(Format::Text),
        4 => options.format = Some(Format::Csv),
        5 => options.header = Some(true),
        6 => options.index = Some(true),
        7 => options.band = Some(2),
        8 => options.threshold = Some(3),
        _ => {}
    }
    let notes = &mut Vec::new();
    let source = Source::new(Cursor::new(bytes.to_vec())).unwrap();
    if let Ok(map) = GridFile::open(source, options, notes).and_then(|file| file.read(notes)) {
        assert!(map.grid.rows() * map.grid.cols() <= 1 << 14);
        if let Some(geo) = &map.geo {
            let _ = (geo.epsg(), geo.wkt());
            let field = map.grid.field([(0, 0); 0]).unwrap();
            let _ = Surface::costs(&map, &field).write_geotiff(Cursor::new(Vec::new()), notes);
        }
    }
});
