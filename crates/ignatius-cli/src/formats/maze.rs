//! Files of HDU 1026 mazes.

use super::Reading;
use super::messages::note;
use super::source::Source;
use super::weights::check_shape;
use anyhow::{Context, Result, ensure};
use ignatius::Grid;
use ignatius::maze::{Maze, Reader};
use std::io::{BufRead, BufReader};

fn reader(source: Source, reading: &Reading) -> Result<Reader<impl BufRead>> {
    ensure!(
        reading.legend.is_empty(),
        "an HDU maze keeps its own meaning, so --costs and --wall do not apply; \
         without its line of sizes it is a text map, and they do"
    );
    Ok(Reader::new(BufReader::new(source.into_reader())))
}

fn missing(wanted: usize, count: usize) -> String {
    format!("there is no case {wanted}; the file has {count}")
}

/// Every case, of which there must be `case` at least.
pub fn read_all(source: Source, case: Option<usize>, reading: &Reading) -> Result<Vec<Maze>> {
    let (mut cases, mut mazes) = (reader(source, reading)?, Vec::new());
    for (number, maze) in (1..).zip(&mut cases) {
        let maze = maze?;
        check_shape(maze.rows(), maze.cols(), reading.max_cells)
            .with_context(|| format!("case {number}"))?;
        mazes.push(maze);
    }
    cases.notes().iter().for_each(note);
    let wanted = case.unwrap_or(1);
    ensure!(wanted <= mazes.len(), missing(wanted, mazes.len()));
    Ok(mazes)
}

/// `case` counts from 1.
pub fn read(source: Source, case: Option<usize>, reading: &Reading) -> Result<Grid> {
    let mut cases = reader(source, reading)?;
    let wanted = case.unwrap_or(1);
    let mut next = |seen: usize| cases.next().with_context(|| missing(wanted, seen));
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
