//! One row of a table: the times of several solvers on the same queries.

use crate::Options;
use anyhow::{Context, Result};
use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

/// `ignatius` starts from the weights; `reused` keeps its grid and solver from an earlier query.
pub const SOLVERS: [&str; 12] = [
    "ignatius",
    "reused",
    "prepared",
    "cost",
    "one-thread",
    "two-threads",
    "buckets",
    "heap",
    "astar",
    "pathfinding",
    "grid_pathfinding",
    "fast_paths",
];

/// A solver is not run again on the same input once it has used this many seconds.
const PATIENCE: f64 = 0.25;

/// The seconds that a call takes, and its result.
pub fn timed<T>(call: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(call());
    (start.elapsed().as_secs_f64(), result)
}

pub struct Row<'a> {
    options: &'a Options,
    task: &'a str,
    case: &'a str,
    size: usize,
    /// The solvers that this row compares.
    solvers: &'a [&'a str],
    /// For each solver, its best seconds a query on each input.
    times: Vec<(&'static str, Vec<f64>)>,
    /// Figures that are not times of queries.
    notes: Vec<(&'static str, f64)>,
}

impl<'a> Row<'a> {
    pub fn new(
        options: &'a Options,
        task: &'a str,
        (case, size): (&'a str, usize),
        solvers: &'a [&'a str],
    ) -> Self {
        Self {
            options,
            task,
            case,
            size,
            solvers,
            times: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn wants(&self, solver: &str) -> bool {
        let chosen = &self.options.solver;
        self.solvers.contains(&solver) && (chosen.is_empty() || chosen.iter().any(|s| s == solver))
    }

    /// Measures a solver on one input. `run` times itself, checks its answer, and returns seconds.
    pub fn measure(
        &mut self,
        solver: &'static str,
        mut run: impl FnMut() -> Result<f64>,
    ) -> Result<()> {
        if !self.wants(solver) {
            return Ok(());
        }
        let (start, mut best) = (Instant::now(), f64::INFINITY);
        for _ in 0..self.options.repeats.unwrap_or(3) {
            best = best.min(run().with_context(|| {
                format!("{solver}: {} on {} at {}", self.task, self.case, self.size)
            })?);
            if self.options.repeats.is_none() && start.elapsed().as_secs_f64() > PATIENCE {
                break;
            }
        }
        match self.times.iter_mut().find(|entry| entry.0 == solver) {
            Some((_, times)) => times.push(best),
            None => self.times.push((solver, vec![best])),
        }
        Ok(())
    }

    pub fn note(&mut self, name: &'static str, figure: f64) {
        self.notes.push((name, figure));
    }

    /// Prints nanoseconds a cell, and each solver's time over the first's.
    pub fn print_by_cell(self) -> Result<()> {
        let scale = 1e9 / (self.size * self.size) as f64;
        self.print(scale, "ns/cell")
    }

    /// Prints microseconds a query, and each solver's time over the first's.
    pub fn print_by_query(self) -> Result<()> {
        self.print(1e6, "us/query")
    }

    fn print(self, scale: f64, unit: &str) -> Result<()> {
        let (task, case, size) = (self.task, self.case, self.size);
        let mut out = std::io::stdout().lock();
        let (mut line, mut first) = (String::new(), None);
        for (solver, times) in &self.times {
            let seconds = times.iter().sum::<f64>() / times.len() as f64;
            if self.options.tsv {
                writeln!(out, "{task}\t{case}\t{size}\t{solver}\t{seconds:e}")?;
            }
            line += &format!("  {solver} {:7.2}", seconds * scale);
            match first {
                Some(first) => line += &format!(" ({:5.2}x)", seconds / first),
                None => first = Some(seconds),
            }
        }
        for (name, figure) in &self.notes {
            if self.options.tsv {
                writeln!(out, "{task}\t{case}\t{size}\t{name}\t{figure:e}")?;
            }
            line += &format!("  {name} {figure:.3}");
        }
        if !self.options.tsv && first.is_some() {
            writeln!(out, "{task:6} {case:14} {size:5} {unit}:{line}")?;
        }
        Ok(())
    }
}
