//! The sections: which rows each has.

mod batch;
mod field;
mod frames;
mod games;
mod moves;
mod movingai;
mod planes;
mod prepared;
mod route;
mod short;

pub use frames::run as frames;
pub use games::run as games;
pub use moves::KINDS;
pub use movingai::run as movingai;
pub use planes::run as planes;
pub use prepared::run as prepared;

use crate::row::SOLVERS;
use crate::{Options, families, worst};
use anyhow::Result;
use ignatius::Cell;

pub fn routes(options: &Options) -> Result<()> {
    for case in options.cases(&families::NAMES, &[1000]) {
        route::row(options, case, &SOLVERS)?;
    }
    Ok(())
}

pub fn fields(options: &Options) -> Result<()> {
    for case in options.cases(&families::NAMES, &[1000]) {
        field::row(options, case, families::centre(case.1), &SOLVERS)?;
    }
    Ok(())
}

pub fn moves(options: &Options) -> Result<()> {
    for case in options.cases(&["digits", "terrain"], &[1000]) {
        moves::row(options, case)?;
    }
    Ok(())
}

pub fn scaling(options: &Options) -> Result<()> {
    let sizes = [1000, 10_000];
    for case in options.cases(&["digits", "dungeon", "terrain", "open", "maze"], &sizes) {
        route::row(options, case, &["ignatius"])?;
    }
    for case in options.cases(&["digits", "terrain"], &sizes) {
        field::row(options, case, families::centre(case.1), &["ignatius"])?;
    }
    Ok(())
}

pub fn worst(options: &Options) -> Result<()> {
    let cases = options.cases(&worst::CASES.map(|case| case.0), &[1000]);
    for &case in &cases {
        route::row(options, case, &["ignatius", "buckets", "heap"])?;
    }
    for &case in &cases {
        field::row(options, case, Cell::new(0, 0), &["ignatius", "heap"])?;
    }
    Ok(())
}

pub fn short(options: &Options) -> Result<()> {
    for task in short::TASKS {
        if options.wants_task(task.name) {
            for case in options.cases(&["digits"], &[short::BLOCK, 4096]) {
                short::rows(options, case, &task)?;
            }
        }
    }
    Ok(())
}

pub fn batches(options: &Options) -> Result<()> {
    for case in options.cases(&["digits", "terrain", "maze"], &[1000]) {
        batch::row(options, case)?;
    }
    Ok(())
}
