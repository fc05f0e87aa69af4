//! The hint of `stress` for a program that goes on past the end of its input.

use super::support::{compile, ignatius};

/// Right for the first test of the suite, an empty 2 x 2, as far as `main` lets it be.
const PRELUDE: &str = r#"
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
int n, m;
int header(void) { return scanf("%d %d", &n, &m); }
int rows(void) { char row[101]; return scanf("%s %s", row, row) == 2; }
void answer(void) {
    puts("It takes 2 seconds to reach the target position, let me show you the way.\n"
         "1s:(0,0)->(0,1)\n2s:(0,1)->(1,1)\nFINISH");
}
void fail(const char *error) { fputs(error, stderr); exit(1); }
"#;

/// Asserts the verdict on each body of `main`, and whether the hint is given.
fn assert_hints(is_expected: bool, table: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("solution");
    for &(verdict, body) in table {
        compile(&format!("{PRELUDE} int main(void) {{ {body} }}"), &program);
        let limit = if verdict == "time-out" { "1" } else { "60" };
        let arguments = ["stress", "--time-limit", limit, program.to_str().unwrap()];
        let stderr = ignatius(&arguments, "").stderr;
        assert!(stderr.starts_with(verdict), "{body}: {stderr}");
        let is_given = stderr.contains("never to stop at the end of the input");
        assert_eq!(is_given, is_expected, "{body}: {stderr}");
    }
}

#[test]
#[ignore = "slow"]
fn a_program_that_misses_the_end_is_told_so() {
    assert_hints(
        true,
        &[
            ("too much output", "while (header()) { rows(); answer(); }"),
            (
                "too much output",
                "while (header()) { rows(); puts(\"FINISH\"); }",
            ),
            (
                "time-out",
                "while (header()) if (rows()) { answer(); fflush(stdout); }",
            ),
            // In these three, the answer never leaves its buffer.
            ("time-out", "while (header()) if (rows()) answer();"),
            ("time-out", "while (header() && n) if (rows()) answer();"),
            (
                "crash",
                "while (header()) if (rows()) answer(); else raise(SIGSEGV);",
            ),
            (
                "crash",
                "while (header() == 2) { rows(); answer(); } fail(\"panic\");",
            ),
            ("crash", "while (header() == 2) rows(); fail(\"EOFError\");"),
            (
                "wrong answer",
                "while (!feof(stdin)) { header(); rows(); answer(); }",
            ),
        ],
    );
}

#[test]
#[ignore = "slow"]
fn another_fault_is_not_blamed_on_the_end() {
    assert_hints(
        false,
        &[
            ("time-out", "for (;;);"),
            ("time-out", "while (header() == 2) for (;;);"),
            (
                "too much output",
                "while (header() == 2) for (;;) puts(\"1s:(0,0)->(0,0)\");",
            ),
            ("crash", "while (header() == 2) raise(SIGSEGV);"),
            (
                "crash",
                "while (header() == 2) fail(\"NoSuchElementException\");",
            ),
            ("crash", "header(); fail(\"IndexError\");"),
            (
                "crash",
                "while (header() == 2) { rows(); answer(); } return 1;",
            ),
        ],
    );
}
