//! Notes, warnings and progress, all on standard error.

use ignatius::Solver;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::Duration;

/// Prints a message. Names and quotations in it are users' text, so the characters that would
/// steer a terminal are written as escapes.
pub fn say(message: impl Display) {
    let mut text = String::new();
    for symbol in message.to_string().chars() {
        match symbol {
            '\n' | '\t' => text.push(symbol),
            // Besides controls, the marks that turn the direction of what follows.
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                text.extend(symbol.escape_unicode())
            }
            _ if symbol.is_control() => text.extend(symbol.escape_debug()),
            _ => text.push(symbol),
        }
    }
    text.push('\n');
    // With stderr gone there is nowhere left to report to.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Says what was assumed about the input.
pub fn note(message: impl Display) {
    say(format_args!("note: {message}"));
}

/// Says why the answer may not be the one wanted.
pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// A solver that shows its progress, until it is dropped.
pub fn watched_solver() -> Solver {
    solver_watched_as("Searching")
}

/// The same, with another word on its bar.
pub fn solver_watched_as(label: &'static str) -> Solver {
    const STEPS: usize = 1000;
    let progress = Progress::new(label, STEPS);
    let mut solver = Solver::new();
    solver.set_threads(crate::pool::threads());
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
