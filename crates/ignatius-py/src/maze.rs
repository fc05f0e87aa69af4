//! The contest problem, from its input to its output.

use crate::search::Pool;
use ignatius::Error;
use ignatius::maze::{Method, Reader, write_answer};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::io::{self, Write};

/// The cells solved between two looks for Ctrl-C. Small mazes never reach the solver's monitor.
const BATCH: usize = 1 << 18;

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

/// The answers, and a note for each line that was skipped.
#[pyfunction]
pub fn solve_maze<'py>(
    py: Python<'py>,
    text: &[u8],
) -> PyResult<(Bound<'py, PyString>, Vec<String>)> {
    let (mut reader, mut output, solvers) = (Reader::new(text), Output(Vec::new()), Pool::new());
    loop {
        let has_more = solvers.run(py, |solver| {
            let mut cells = 0;
            while cells < BATCH {
                let maze = match reader.next() {
                    Some(Ok(maze)) => maze,
                    Some(Err(fault)) => return Ok(Err(fault)),
                    None => return Ok(Ok(false)),
                };
                let answer = maze.solve_with(Method::Auto, solver)?;
                write_answer(&mut output, answer.as_ref()).map_err(|_| Error::OutOfMemory)?;
                cells += maze.rows() * maze.cols();
            }
            Ok(Ok(true))
        })?;
        if !has_more.map_err(|fault| PyValueError::new_err(fault.to_string()))? {
            return Ok((
                PyString::from_bytes(py, &output.0)?,
                reader.notes().to_vec(),
            ));
        }
        py.check_signals()?;
    }
}
