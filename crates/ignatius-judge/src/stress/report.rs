//! Tells the user about a failure or a pass.

use super::memory::Peak;
use super::{Failure, Limits, Verdict, runtime};
use crate::verdict::answers;
use std::path::Path;
use std::time::Duration;

/// How many lines of a program's text are shown, and how much of each.
const LINES: usize = 40;
const WIDTH: usize = 200;

const SEE_FLAG: &str = "--memory-limit sets the limit";

pub fn report(input: &[u8], failure: &Failure) -> anyhow::Result<String> {
    let (reason, line) = match &failure.verdict {
        Verdict::WrongAnswer(rejection) => (rejection.to_string(), rejection.line() as usize),
        Verdict::Crash(status) => (format!("the program ended with {status}"), usize::MAX),
        Verdict::TimeOut(limit) => (format!("still running after {limit:?}"), 1),
        Verdict::TooMuchMemory {
            peak,
            limit,
            was_stopped,
        } => {
            let start = if *was_stopped {
                "stopped at"
            } else {
                "a peak of"
            };
            // It may be a compiler that the command runs first.
            let name = (peak.executable.as_deref()).and_then(Path::file_name);
            let place = name
                .map(|name| format!(", in {name:?}"))
                .unwrap_or_default();
            (
                format!("{start} {}{place}; {SEE_FLAG}", peak.against(*limit)),
                1,
            )
        }
        Verdict::FullHeap(limit) => {
            let heap = runtime::java_heap(*limit) >> 20;
            let reason = format!("the JVM filled its heap, of {heap} MiB unless -Xmx sets it");
            (format!("{reason}; {SEE_FLAG}"), usize::MAX)
        }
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

/// What a program that passed took at most.
pub fn usage(slowest: Duration, largest: Option<&Peak>, limits: Limits) -> String {
    let memory = match largest {
        Some(peak) => format!("peak memory {}", peak.against(limits.memory_bytes)),
        None => "memory is neither measured nor limited on this system".into(),
    };
    format!("slowest run {:.3} s; {memory}", slowest.as_secs_f64())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_that_was_not_measured_is_not_claimed() {
        let limits = Limits {
            time: Duration::from_secs(2),
            memory_bytes: 32 << 20,
            output_bytes: 8 << 20,
        };
        assert_eq!(
            usage(Duration::from_millis(40), None, limits),
            "slowest run 0.040 s; memory is neither measured nor limited on this system"
        );
    }
}
