//! The memory limit of `stress`.

use super::support::{Outcome, command, compile, run};
use crate::binary;
use std::fs;

/// Touches as many megabytes as its argument says, without end if that is 0, and then runs `solve`.
const HOG: &str = r#"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int count, char **words) {
    int megabytes = atoi(words[1]);
    for (int i = 0; i < (megabytes ? megabytes : 2000); i++) memset(malloc(1000000), 1, 1000000);
    if (!megabytes) pause();
    execl(getenv("IGNATIUS"), "ignatius", "solve", "--threads=1", NULL);
}"#;

/// Runs `stress` on a shell line that may call the program above as `hog`, or by the name of an
/// interpreter.
fn stress(options: &[&str], script: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    compile(HOG, &folder.path().join("hog"));
    fs::hard_link(folder.path().join("hog"), folder.path().join("python3.13")).unwrap();
    let mut stress = command(&["stress", "--runs=0", "--time-limit=60"]);
    stress.args(options).args(["--", "sh", "-c", script]);
    stress.env("IGNATIUS", binary()).current_dir(&folder);
    run(stress, "")
}

/// The number of MiB that follows `words` in the last line.
fn mib_after(words: &str, result: &Outcome) -> f64 {
    let line = result.stdout.lines().last().unwrap();
    let (_, rest) = line.split_once(words).expect(line);
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_solution_of_80_mb_fails_however_it_is_started() {
    for script in ["exec ./hog 80", "./hog 80; exit", "./hog 80 | cat"] {
        let result = stress(&[], script);
        let peak = mib_after("too much memory: a peak of ", &result);
        assert!((76.0..90.0).contains(&peak), "{script}: {peak}");
        // It is large so briefly that no sample may catch it, and then nobody is named.
        let report = result.stdout.replace(", in \"hog\"", "");
        let end = "of 32 MiB allowed; --memory-limit sets the limit\n";
        assert!(report.ends_with(end), "{}", result.stdout);
        assert_eq!(result.code, Some(1));
    }
}

#[test]
fn a_pass_gives_the_slowest_time_and_the_peak() {
    let result = stress(&["--memory-limit=50"], "./hog 40");
    assert!((38.0..50.0).contains(&mib_after(" s; peak memory ", &result)));
    assert!(result.stdout.contains("random inputs; slowest run "));
    assert!(result.stdout.ends_with(" MiB of 50 MiB allowed\n"));
    assert_eq!(result.code, Some(0));
}

#[test]
fn an_interpreter_behind_a_script_gets_its_allowance_and_no_more() {
    for (megabytes, code) in [(50, 0), (90, 1)] {
        let result = stress(&[], &format!("./python3.13 {megabytes}; exit"));
        let allowed = "of 64 MiB allowed (32 + 32 for Python)";
        assert!(result.stdout.contains(allowed), "{}", result.stdout);
        assert_eq!(result.code, Some(code));
    }
}

#[test]
fn the_failure_is_shrunk() {
    let script =
        "cat > in; if sed 1d in | grep -q '^[.X].*3'; then n=80; else n=1; fi; ./hog $n < in";
    let result = stress(&["--shrink-time=600"], script);
    assert!(
        result.stdout.starts_with("Input:\n2 2\n..\n.3\n\n"),
        "{}",
        result.stdout
    );
    assert!(
        result
            .stderr
            .starts_with("too much memory on test `monster-on-the-target`")
    );
}

#[test]
fn a_runaway_is_stopped_even_as_an_orphan() {
    for script in ["./hog 0", "(setsid ./hog 0 &); sleep 600"] {
        let result = stress(&[], script);
        let peak = mib_after("too much memory: stopped at ", &result);
        assert!(peak > 280.0, "{script}: {peak}");
        assert!(result.stdout.contains(", in \"hog\";"), "{}", result.stdout);
    }
}

#[test]
fn a_jvm_gets_a_small_heap_and_fails_when_it_is_full() {
    let script = "cat > in; echo \"Picked up JAVA_TOOL_OPTIONS: $JAVA_TOOL_OPTIONS\" | tee /dev/stderr; \
                  echo Terminating due to java.lang.OutOfMemoryError: Java heap space; exit 3";
    let report = stress(&["--memory-limit=96"], script).stdout;
    assert!(report.contains(&format!("HeapSizeLimit={} ", 128 << 20)));
    assert!(report.contains("too much memory: the JVM filled its heap, of 128 MiB"));
    assert!(!report.contains("Standard error"));
}
