//! One case of a file of HDU 1026 mazes.

use super::Reading;
use super::messages::note;
use super::source::Source;
use super::weights::check_shape;
use anyhow::{Context, Result, ensure};
use ignatius::Grid;
use ignatius::maze::Reader;
use std::io::BufReader;

/// `case` counts from 1.
pub fn read(source: Source, case: Option<usize>, reading: &Reading) -> Result<Grid> {
    ensure!(
        reading.legend.is_empty(),
        "an HDU maze keeps its own meaning, so --costs and --wall do not apply; \
         without its line of sizes it is a text map, and they do"
    );
    let mut cases = Reader::new(BufReader::new(source.into_reader()));
    let wanted = case.unwrap_or(1);
    let mut next = |seen: usize| {
        cases
            .next()
            .with_context(|| format!("there is no case {wanted}; the file has {seen}"))
    };
    for seen in 0..wanted - 1 {
        next(seen)??;
    }
    let maze = next(wanted - 1)??;
    check_shape(maze.rows(), maze.cols(), reading.max_cells)?;
    cases.notes().iter().for_each(note);
    // A row too many shows only as a fault in the next case.
    if case.is_none() && cases.next().transpose()?.is_some() {
        note("reading the first of several cases; --case picks another");
    }
    Ok(maze.grid().clone())
}
