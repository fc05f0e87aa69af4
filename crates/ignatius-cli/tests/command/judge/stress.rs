//! The solutions here are shell lines, in which `$0` is the binary and `$1` is a scratch file.

use super::support::{Outcome, command, ignatius, run};
use crate::binary;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use tempfile::NamedTempFile;

fn stress_command(options: &str, script: &str, scratch: &NamedTempFile) -> Command {
    let mut command = command(&["stress"]);
    command.args(options.split(' '));
    command
        .args(["--", "sh", "-c", script, binary()])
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
    let result = stress("--runs=5 --time-limit=60", "\"$0\" solve --threads=2");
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
#[ignore = "slow"]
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

#[test]
fn a_likely_mistake_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (name, mode, text) in [
        ("sol.cpp", 0o755, "int main() {}"),
        ("s.py", 0o644, "print()"),
        ("Main.java", 0o644, "class Main {}"),
        ("locked", 0o644, "#!/bin/sh\n"),
        ("windows", 0o755, "#!/bin/sh\r\n"),
        ("orphan", 0o755, "#!/no/such/shell\n"),
        ("in.txt", 0o644, "2 2\n..\n.1\n"),
        (
            "reads",
            0o755,
            &format!("#!/bin/sh\n'{}' solve in.txt", binary()),
        ),
        (
            "writes",
            0o755,
            &format!("#!/bin/sh\n'{}' solve > out.txt", binary()),
        ),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
    }
    let table = [
        (
            "sol.cpp",
            2,
            "`g++ -O2 -o solution sol.cpp && ignatius stress -- ./solution`",
        ),
        ("./sol.cpp", 2, "g++ -O2"),
        ("./sol", 2, "yet to be compiled"),
        ("s.py", 2, "`ignatius stress -- python3 s.py`"),
        ("Main.java", 2, "stress -- java Main`"),
        ("reads", 2, "write `./reads`"),
        ("in.txt", 2, "makes its own mazes"),
        ("false", 1, "note: the program failed before it read"),
        ("./locked", 2, "chmod +x ./locked"),
        ("./windows", 2, "carriage return"),
        ("./orphan", 2, "interpreter"),
        ("sh missing.py", 1, "note: there is no file missing.py"),
        (
            "sh reads",
            1,
            "note: the program seems not to read its standard input",
        ),
        ("sh writes", 1, "note: the program printed nothing"),
        (
            "sh writes --save g.txt",
            1,
            "note: --save goes to sh, not to stress",
        ),
        ("-- sh writes --runs=5", 1, "note: --runs goes to sh"),
    ];
    for (line, code, advice) in table {
        let mut stress = command(&["stress", "--time-limit=60"]);
        stress.args(line.split(' ')).current_dir(&folder);
        let result = run(stress, "");
        assert!(result.stderr.contains(advice), "{line}: {}", result.stderr);
        assert_eq!(result.code, Some(code), "{line}");
    }
}

#[test]
fn an_ordinary_fault_gets_no_advice() {
    for script in [
        "\"$0\" solve /dev/stdin | grep -v FIGHT",
        "\"$0\" solve | sed /God/,\\$d",
    ] {
        let result = stress("--time-limit=60", script);
        assert_eq!(result.code, Some(1));
        assert!(!result.stderr.contains("note"), "{}", result.stderr);
    }
}

#[test]
#[ignore = "slow"]
fn a_time_out_is_shrunk_only_to_inputs_that_fail_with_a_margin() {
    // A monster of 2 makes it hang. One of 1, the smaller input, takes just over the limit.
    let script = "cat > \"$1\"; case $(sed 1d \"$1\") in *2*) sleep 600;; *1*) sleep 1.1;; esac; \
                  \"$0\" solve \"$1\"";
    let result = stress("--time-limit=1 --shrink-time=600", script);
    let input = result.stdout.split("Output").next().unwrap();
    assert!(
        input.lines().skip(2).any(|row| row.contains('2')),
        "{input}"
    );
    assert!(
        result
            .stdout
            .ends_with("time-out: still running after 1s\n")
    );
}
