//! Tables of costs, slopes, queries, links, sites and routes: every cell that is read is on the grid.
#![no_main]

use ignatius::Cell;
use ignatius_formats::{GridFile, Legend, Options, Placing, Source, lists};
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
    let mut placing = Placing::default();
    (placing.snap, placing.skip_outside) = (Some(15.0), true);
    let sites = placing.read(source(), &map, notes).unwrap_or_default();
    cells.extend(sites.into_iter().flat_map(|site| site.cells));
    let links = lists::read_links(source(), &map, notes).unwrap_or_default();
    cells.extend(links.iter().flat_map(|link| [link.0, link.1]));
    let _ = ignatius_formats::read_slopes(source());
    let queries = lists::read_queries(source(), &map, notes).unwrap_or_default();
    cells.extend(queries.iter().flat_map(|query| [query.from, query.to]));
    assert!(cells.iter().all(|cell| cell.row < 2 && cell.col < 3));
});
