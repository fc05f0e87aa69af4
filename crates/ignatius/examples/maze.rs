//! Solves the mazes on standard input, as `ignatius solve --threads 1` does.
//!
//! `cargo run --example maze < examples/maze.txt`

use ignatius::Solver;
use ignatius::maze::{Method, Reader, write_answer};
use std::error::Error;
use std::io;

fn main() -> Result<(), Box<dyn Error>> {
    let mut solver = Solver::new();
    for maze in Reader::new(io::stdin().lock()) {
        let answer = maze?.solve_with(Method::Auto, &mut solver)?;
        write_answer(io::stdout().lock(), answer.as_ref())?;
    }
    Ok(())
}
