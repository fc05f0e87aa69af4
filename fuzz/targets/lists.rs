//! Tables of costs, queries, sources and routes: every cell that is read is on the grid.
#![no_main]

use ignatius::Cell;
use ignatius_formats::{GridFile, Legend, Options, Source, lists};
use std::io::Cursor;

const GRID: &[u8] = b"ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2 3\n4 5 6\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = || Source::new(Cursor::new(bytes.to_vec())).unwrap();
    let notes = &mut Vec::new();
    let mut read = |options| GridFile::open(Source::new(GRID)?, options, notes)?.read(notes);
    let map = read(Options::default()).unwrap();
    if let Ok(legend) = Legend::read(source()) {
        let mut options = Options::default();
        options.legend = legend;
        let _ = read(options);
    }
    let mut cells: Vec<Cell> = lists::read_route(source(), &map, notes).unwrap_or_default();
    let sources = lists::read_sources(source(), &map, notes).unwrap_or_default();
    cells.extend(sources.iter().map(|source| source.0));
    let queries = lists::read_queries(source(), &map, notes).unwrap_or_default();
    cells.extend(queries.iter().flat_map(|query| [query.from, query.to]));
    assert!(cells.iter().all(|cell| cell.row < 2 && cell.col < 3));
});
