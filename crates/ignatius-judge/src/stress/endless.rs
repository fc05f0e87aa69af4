//! Tells whether a program fails because it goes on past the end of its input.
//!
//! That it has read all the input proves little, since buffered input takes in a small test at
//! once. So where its output does not tell, it is tried on other endings of the input.

use super::failure::{Shrunk, Verdict};
use super::process::{Ending, Run};
use ignatius::maze::{Checker, Reader};

/// What Python and Java say when they read past the end.
const END_ERRORS: [&str; 4] = [
    "EOFError",
    "StopIteration",
    "EOFException",
    "NoSuchElementException",
];

/// For a program that has read its input and has never passed. `run` runs it on another input.
pub fn misses_the_end(
    Shrunk { input, failure, .. }: &Shrunk,
    run: impl Fn(&[u8]) -> anyhow::Result<Run>,
) -> anyhow::Result<bool> {
    let stdout = String::from_utf8_lossy(&failure.stdout);
    let has_extra_answers = stdout.matches("FINISH").count() > Reader::new(&input[..]).count();
    let has_answered = answers_every_case(input, &failure.stdout);
    match failure.verdict {
        // As with `while (!feof(stdin))`, which answers the last case twice.
        Verdict::WrongAnswer(_) => return Ok(has_answered && has_extra_answers),
        _ if has_extra_answers => return Ok(true),
        // It did stop, and was merely too large.
        Verdict::TooMuchMemory {
            was_stopped: false, ..
        } => return Ok(false),
        // A quiet exit code, as from `return 1`, is the program's own way to stop.
        Verdict::Crash(status) if status.code().is_some() && failure.stderr.is_empty() => {}
        _ if has_answered => return Ok(true),
        _ => {}
    }
    // The answers may be lost in a buffer that was never flushed. No maze is to blame if the
    // program is right once `0 0` follows, or if it fails to stop even when there is no maze.
    let closed = run(&[input, &b"0 0\n"[..]].concat())?;
    let has_stopped = matches!(closed.ending, Ending::Exit(status) if status.success());
    if has_stopped && answers_every_case(input, &closed.stdout) {
        return Ok(true);
    }
    let empty = run(b"")?;
    Ok(match (empty.ending, &failure.verdict) {
        // Any program may refuse an empty input, so it must do so just as it failed on the test.
        (Ending::Exit(status), Verdict::Crash(crash)) if status == *crash => {
            let is_same_error = end_error(&empty.stderr)
                .is_some_and(|error| end_error(&failure.stderr) == Some(error));
            status.code().is_none() || is_same_error
        }
        (Ending::Exit(_), _) => false,
        _ => true,
    })
}

fn end_error(stderr: &[u8]) -> Option<&'static str> {
    let stderr = String::from_utf8_lossy(stderr);
    END_ERRORS.into_iter().find(|error| stderr.contains(error))
}

/// Whether the output starts with a right answer to each case, whatever follows.
fn answers_every_case(input: &[u8], output: &[u8]) -> bool {
    let mut checker = Checker::new(output);
    Reader::new(input).all(|maze| maze.is_ok_and(|maze| checker.check(&maze).is_ok()))
}
