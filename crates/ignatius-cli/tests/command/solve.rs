//! `ignatius solve`, run as a user runs it.

use crate::judge::support::{self, FAMILIES, ignatius, run, spawn};
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::Command;

const ONE_STEP: &str = "It takes 1 seconds to reach the target position, let me show you the way.\n\
                        1s:(0,0)->(0,1)\nFINISH\n";

/// Many batches' worth of legal mazes: of every family, and from tiny to full size.
fn assorted_mazes() -> String {
    let sizes = ["2 2 40", "5 7 150", "33 18 20", "2 100 3", "100 100 3"];
    let mut text = String::new();
    for size in sizes {
        let size: Vec<_> = size.split(' ').collect();
        for family in FAMILIES {
            let size = ["--rows", size[0], "--cols", size[1], "--cases", size[2]];
            text += &ignatius(&[&["generate", family], &size[..]].concat(), "").stdout;
        }
    }
    text
}

#[test]
#[ignore = "slow"]
fn methods_and_thread_counts_print_the_same_bytes() {
    let mazes = assorted_mazes();
    let expected = ignatius(&["solve", "--threads=1", "--method=bfs"], &mazes).stdout;
    assert_eq!(expected.matches("FINISH").count(), 216 * FAMILIES.len());
    for args in [["--threads=2", "--method=heap"], ["--threads=7", "-"]] {
        let result = ignatius(&["solve", args[0], args[1]], &mazes);
        assert!(
            result.code == Some(0) && result.stdout == expected,
            "{args:?}"
        );
    }
}

#[test]
fn json_has_a_line_for_each_case() {
    let out = ignatius(&["solve", "--format", "json"], "1 2 .1\n1 2 .X\n1 1 .\n").stdout;
    let lines: Vec<Value> = out.lines().map(|line| line.parse().unwrap()).collect();
    let events = json!([
        {"second": 1, "type": "move", "from": [0, 0], "to": [0, 1]},
        {"second": 2, "type": "fight", "at": [0, 1]},
    ]);
    let expected = [
        json!({"case": 1, "seconds": 2, "events": events}),
        json!({"case": 2, "seconds": null, "events": []}),
        json!({"case": 3, "seconds": 0, "events": []}),
    ];
    assert_eq!(lines, expected);
}

#[test]
fn earlier_answers_are_printed_before_an_error() {
    let input = format!("Input\n{}2 2\n..\n.?\n", "1 2\n..\n".repeat(3000));
    let result = ignatius(&["solve", "--threads=3"], &input);
    assert!(result.stdout == ONE_STEP.repeat(3000));
    assert_eq!(
        result.stderr,
        "note: standard input: line 1: skipped the title `Input`\n\
         error: standard input: case 3001, line 6004, column 2: \
         expected `.`, `X` or a digit, found `?`\n  .?\n   ^\n"
    );
    assert_eq!(result.code, Some(2));
}

#[test]
fn an_open_pipe_is_answered_at_once_and_ended_by_zeros() {
    for threads in ["--threads=1", "--threads=4"] {
        let mut child = spawn(support::command(&["solve", threads]));
        let mut stdin = child.stdin.take().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap()).lines();
        // Each piece completes one case and leaves the next unfinished.
        for piece in ["1 2\n..\n1 ", "2\r..\r1 2\n.", ".\n0 0\n"] {
            stdin.write_all(piece.as_bytes()).unwrap();
            let answer = stdout.by_ref().take(3).map(|line| line.unwrap() + "\n");
            assert_eq!(answer.collect::<String>(), ONE_STEP);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_closed_output_ends_the_run_quietly_though_the_input_stays_open() {
    let mut child = spawn(support::command(&["solve", "--threads=2"]));
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    // Another test's child may hold the pipe for a moment, so keep asking until it is closed.
    while stdin.write_all(b"1 2\n..\n").is_ok() {}
    let result = child.wait_with_output().unwrap();
    assert!(result.status.success() && result.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for line in ["solve", "solve --threads 1", "generate open"] {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("\"$0\" {line} >/dev/full"), crate::binary()]);
        let result = run(command, "1 1\n.\n");
        assert!(result.stderr.contains("cannot write"), "{}", result.stderr);
        assert_eq!(result.code, Some(2));
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow"]
fn running_out_of_memory_is_an_error() {
    // The first maze cannot be read in 96 MB. The second can, but cannot be searched.
    for (rows, method) in [
        (20_000, "auto"),
        (4_000, "auto"),
        (4_000, "bfs"),
        (4_000, "heap"),
    ] {
        let row = ".".repeat(10_000);
        let script = format!(
            "(echo {rows} 10000; yes {row} | head -n {rows}) | \
             (ulimit -v 96000; \"$0\" solve --threads 1 --method {method})"
        );
        let mut command = Command::new("sh");
        command.args(["-c", &script, crate::binary()]);
        let result = run(command, "");
        assert!(
            result.stderr.contains("memory"),
            "{method}: {}",
            result.stderr
        );
        assert_eq!(result.code, Some(2));
    }
}

fn folder(variable: &str) -> PathBuf {
    std::env::var_os(variable).expect(variable).into()
}

#[test]
#[ignore = "needs IGNATIUS_DATA"]
fn public_data_official_sample() {
    let sample = folder("IGNATIUS_DATA").join("hdu1026/sample.in");
    let expected = fs::read_to_string(sample.with_extension("out")).unwrap();
    for method in ["--method=auto", "--method=bfs", "--method=heap"] {
        let result = ignatius(&["solve", method, sample.to_str().unwrap()], "");
        assert_eq!(result.stdout, expected);
    }
}

#[test]
#[ignore = "needs IGNATIUS_REFERENCE and g++"]
fn public_data_reference_solution_prints_the_same_bytes() {
    let scratch = tempfile::tempdir().unwrap();
    let program = scratch.path().join("bfs");
    let source = folder("IGNATIUS_REFERENCE").join("bfs.cpp");
    let mut compiler = Command::new("g++");
    compiler.args(["-O2", "-o"]).args([&program, &source]);
    assert!(compiler.status().unwrap().success());

    let mazes = assorted_mazes();
    assert!(ignatius(&["solve"], &mazes).stdout == run(Command::new(program), &mazes).stdout);
}
