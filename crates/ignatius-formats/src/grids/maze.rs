//! Files of HDU 1026 mazes.

use crate::error::{OrInvalid, Result, ensure};
use crate::raster::reading::Reading;
use crate::raster::shape::check_shape;
use crate::source::Source;
use crate::{ErrorKind, NoteKind, Setting};
use ignatius::Grid;
use ignatius::maze::{Maze, Reader};
use std::io::{BufRead, BufReader};

fn reader(source: Source, reading: &Reading) -> Result<Reader<impl BufRead>> {
    ensure!(
        reading.options.legend.is_empty(),
        ErrorKind::Misapplied(Setting::Legend) =>
        "an HDU maze keeps its own meaning, so it takes no costs or walls; \
         without its line of sizes it is a text map, which does"
    );
    Ok(Reader::new(BufReader::new(source.into_reader())))
}

fn pass_notes(notes: &[String], reading: &Reading) {
    for note in notes {
        reading.note(NoteKind::Reading, note);
    }
}

fn missing(wanted: usize, count: usize) -> String {
    format!("there is no case {wanted}; the file has {count}")
}

/// Every case, among which must be the one wanted.
pub fn read_all(source: Source, reading: &Reading) -> Result<Vec<Maze>> {
    let (mut cases, mut mazes) = (reader(source, reading)?, Vec::new());
    for (number, maze) in (1..).zip(&mut cases) {
        let maze = maze?;
        check_shape(maze.rows(), maze.cols(), reading.options.max_cells)
            .map_err(|error| error.within(format_args!("case {number}")))?;
        mazes.push(maze);
    }
    pass_notes(cases.notes(), reading);
    let wanted = reading.options.case.unwrap_or(1);
    ensure!(wanted <= mazes.len(), "{}", missing(wanted, mazes.len()));
    Ok(mazes)
}

/// The case wanted.
pub fn read(source: Source, reading: &Reading) -> Result<Grid> {
    let mut cases = reader(source, reading)?;
    let wanted = reading.options.case.unwrap_or(1);
    let mut next = |seen: usize| cases.next().or_invalid(missing(wanted, seen));
    for seen in 0..wanted - 1 {
        next(seen)??;
    }
    let maze = next(wanted - 1)??;
    check_shape(maze.rows(), maze.cols(), reading.options.max_cells)?;
    pass_notes(cases.notes(), reading);
    // A row too many shows only as a fault in the next case.
    if reading.options.case.is_none() && cases.next().transpose()?.is_some() {
        reading.note(NoteKind::Cases, "reading the first of several cases");
    }
    Ok(maze.grid().clone())
}
