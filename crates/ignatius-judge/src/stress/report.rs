//! Tells the user about a failure.

use super::{Failure, Verdict};
use crate::verdict::answers;

/// How many lines of a program's text are shown, and how much of each.
const LINES: usize = 40;
const WIDTH: usize = 200;

pub fn report(input: &[u8], failure: &Failure) -> anyhow::Result<String> {
    let (reason, line) = match &failure.verdict {
        Verdict::WrongAnswer(rejection) => (rejection.to_string(), rejection.line() as usize),
        Verdict::Crash(status) => (format!("the program ended with {status}"), usize::MAX),
        Verdict::TimeOut(limit) => (format!("still running after {limit:?}"), 1),
        Verdict::TooMuchOutput(limit) => (format!("more than {} MiB", limit >> 20), 1),
    };
    let mut text = format!("Input:\n{}", String::from_utf8_lossy(input));
    text += &section("Output", &failure.stdout, line);
    if !failure.stderr.is_empty() {
        text += &section("Standard error", &failure.stderr, usize::MAX);
    }
    if matches!(failure.verdict, Verdict::WrongAnswer(_)) {
        text += &section("A right answer", &answers(input)?, line);
    }
    Ok(format!("{text}\n{}: {reason}\n", failure.verdict.name()))
}

/// The lines around line `focus`, with control characters made harmless.
fn section(title: &str, bytes: &[u8], focus: usize) -> String {
    let text = String::from_utf8_lossy(bytes);
    let total = text.lines().count();
    let first = (focus.saturating_sub(LINES / 2)).min(total.saturating_sub(LINES));
    let mut section = match total {
        0 => format!("\n{title}: none\n"),
        1..=LINES => format!("\n{title}:\n"),
        _ => format!(
            "\n{title}, lines {} to {} of {total}:\n",
            first + 1,
            first + LINES
        ),
    };
    for line in text.lines().skip(first).take(LINES) {
        for (column, symbol) in line.chars().enumerate().take(WIDTH + 1) {
            match symbol {
                _ if column == WIDTH => section.push('…'),
                _ if symbol.is_control() && symbol != '\t' => section.extend(symbol.escape_debug()),
                _ => section.push(symbol),
            }
        }
        section.push('\n');
    }
    section
}
