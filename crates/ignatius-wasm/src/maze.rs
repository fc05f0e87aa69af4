//! The contest problem.

use crate::convert::cells_out;
use crate::host::{self, Findings, List};
use crate::memory::{check_headroom, copy_in, filled, search};
use crate::thrown::Result;
use ignatius::maze::{Maze, Method, parse_all, write_answer};
use ignatius::{Cell, Error};
use std::io::{self, Write};
use wasm_bindgen::prelude::*;

/// `input` is UTF-8. JavaScript has decoded any file, so the module needs no tables of encodings.
fn each_maze(input: &List, found: &Findings, visit: impl Fn(Maze) -> Result<()>) -> Result<()> {
    let bytes = copy_in::<u8>(input)?;
    let (mazes, notes) = parse_all(&String::from_utf8_lossy(&bytes)).map_err(|fault| {
        let place = [fault.case(), fault.line(), fault.column()];
        let [case, line, column] = place.map(|number| number as f64);
        host::maze_error(&fault.to_string(), case, line, column)
    })?;
    drop(bytes);
    check_headroom()?;
    mazes.into_iter().try_for_each(visit)?;
    Ok(notes.iter().try_for_each(|note| found.note(note))?)
}

#[wasm_bindgen(js_name = readMazes)]
pub fn read_mazes(input: &List, found: &Findings) -> Result<()> {
    each_maze(input, found, |maze| {
        let mut weights = filled(maze.rows() * maze.cols(), 0)?;
        for (row, weights) in weights.chunks_exact_mut(maze.cols()).enumerate() {
            for (col, weight) in weights.iter_mut().enumerate() {
                let hit_points = maze.hit_points(Cell::new(row, col));
                *weight = hit_points.map_or(0, |points| points + 1);
            }
        }
        Ok(found.maze(maze.rows(), maze.cols(), &weights)?)
    })
}

/// Output that reports a lack of memory instead of aborting.
struct Output(Vec<u8>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[wasm_bindgen(js_name = solveMazes)]
pub fn solve_mazes(input: &List, found: &Findings) -> Result<()> {
    each_maze(input, found, |maze| {
        let answer = search(|solver| maze.solve_with(Method::Auto, solver))?;
        let mut text = Output(Vec::new());
        write_answer(&mut text, answer.as_ref()).map_err(|_| Error::OutOfMemory)?;
        let seconds = answer.as_ref().map(|route| route.seconds() as f64);
        let cells = cells_out(answer.iter().flat_map(|route| route.cells()))?;
        Ok(found.answer(&text.0, seconds, cells)?)
    })
}
