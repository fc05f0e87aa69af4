//! Notes, warnings and progress, all on standard error.

use ignatius::Solver;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::Duration;

/// Says what was assumed about the input.
pub fn note(message: impl Display) {
    // With stderr gone there is nowhere left to report to.
    let _ = writeln!(io::stderr(), "note: {message}");
}

/// Says why the answer may not be the one wanted.
pub fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}

/// A solver that shows its progress, until it is dropped.
pub fn watched_solver() -> Solver {
    const STEPS: usize = 1000;
    let progress = Progress::new("Searching", STEPS);
    let mut solver = Solver::new();
    solver.set_monitor(move |share| {
        progress.set((share * STEPS as f64) as usize);
        ControlFlow::Continue(())
    });
    solver
}

/// A bar that appears on a terminal once work has taken a while, and leaves no trace.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    const PATIENCE: Duration = Duration::from_millis(400);

    /// Work of `total` steps. With a total of 0 only the time is shown.
    pub fn new(label: &'static str, total: usize) -> Self {
        Self(io::stderr().is_terminal().then(|| {
            let template = if total == 0 {
                "{msg} {spinner} {elapsed}"
            } else {
                "{msg} {wide_bar} {percent:>3}%"
            };
            ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden())
                .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
                .with_message(label)
        }))
    }

    pub fn set(&self, done: usize) {
        let Some(bar) = &self.0 else { return };
        if bar.is_hidden() && bar.elapsed() > Self::PATIENCE {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_position(done as u64);
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.0 {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
