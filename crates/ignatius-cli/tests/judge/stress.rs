//! The solutions here are shell lines, in which `$0` is the binary and `$1` is a scratch file.

use crate::support::{BINARY, Outcome, command, ignatius, run};
use std::fs;
use std::process::Command;
use tempfile::NamedTempFile;

fn stress_command(options: &str, script: &str, scratch: &NamedTempFile) -> Command {
    let mut command = command(&["stress"]);
    command.args(options.split(' '));
    command
        .args(["--", "sh", "-c", script, BINARY])
        .arg(scratch.path());
    command
}

fn stress(options: &str, script: &str) -> Outcome {
    run(
        stress_command(options, script, &NamedTempFile::new().unwrap()),
        "",
    )
}

#[test]
fn a_right_solution_passes() {
    let result = stress("--runs=5 --time-limit=60", "\"$0\" solve");
    assert!(result.stdout.starts_with("passed: "), "{}", result.stdout);
    assert_eq!(result.code, Some(0));
}

#[test]
fn a_wrong_answer_is_shrunk_printed_and_saved() {
    let saved = NamedTempFile::new().unwrap();
    let options = format!("--time-limit=60 --save={}", saved.path().display());
    let result = stress(&options, "\"$0\" solve | grep -v FIGHT");
    let input = fs::read_to_string(saved.path()).unwrap();
    assert_eq!(input, "2 2\n.1\nX.\n");
    assert!(
        result
            .stdout
            .starts_with(&format!("Input:\n{input}\nOutput:\nIt takes 3"))
    );
    assert!(result.stdout.contains("\nwrong answer: case 1, line 3: "));
    assert_eq!(result.code, Some(1));
}

#[test]
fn failures_are_told_apart() {
    let table = [
        (
            "--time-limit=60",
            "\"$0\" solve; echo oops >&2; exit 7",
            "oops\n\ncrash: ",
        ),
        ("--time-limit=60", "kill -SEGV $$", "SIGSEGV"),
        ("--time-limit=0.1", "exec sleep 600", "\ntime-out: "),
        ("--time-limit=60", "yes", "\ntoo much output: "),
        (
            "--time-limit=60",
            r"printf '\033[2J\377'",
            "\\u{1b}[2J\u{FFFD}",
        ),
    ];
    for (options, script, expected) in table {
        let result = stress(options, script);
        assert!(result.stdout.contains(expected), "{}", result.stdout);
        assert_eq!(result.code, Some(1));
    }
}

#[test]
fn no_shell_is_used() {
    let result = ignatius(&["stress", "--", "echo a; echo b"], "");
    assert!(result.code == Some(2) && result.stderr.contains("no shell"));
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_is_left_running() {
    // Each solution starts a child in its group and one outside it. It then exits, hangs, or asks
    // `stress` to stop.
    let start = "sleep 600 & echo $! >>\"$1\"; setsid sleep 600 & echo $! $$ >>\"$1\"";
    let table = [
        ("--time-limit=60", "sleep 0.1", Some(1)),
        ("--time-limit=2", "wait", Some(1)),
        ("--time-limit=60", "sleep 0.1; kill -TERM $PPID; wait", None),
    ];
    for (options, end, code) in table {
        let scratch = NamedTempFile::new().unwrap();
        let result = run(
            stress_command(options, &format!("{start}; {end}"), &scratch),
            "",
        );
        assert_eq!(result.code, code);
        let ids = fs::read_to_string(scratch.path()).unwrap();
        let is_gone = |id: &&str| !fs::exists(format!("/proc/{id}")).unwrap();
        assert_eq!(ids.split_whitespace().filter(is_gone).count(), 3, "{end}");
    }
}
