use crate::support::{Outcome, command, ignatius, run};
use std::fs;
use tempfile::TempDir;

const MAZES: &str = "2 2\n.X\nX.\n2 2\n.1\n1.\n";

/// A folder with the files `in`, `out` and an empty `ans`.
struct Desk(TempDir);

impl Desk {
    fn new(input: &str, output: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("in", input), ("out", output), ("ans", "")] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    fn run(&self, line: &str) -> Outcome {
        let mut command = command(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(&self.0);
        run(command, &self.read("out"))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn each_judge_gets_its_own_codes_and_messages() {
    let right = ignatius(&["solve"], MAZES).stdout;
    let table = [
        (right.clone(), 0, "ok 2 cases"),
        (right.replace("(1,0)", "(0,1)"), 0, "ok 2 cases"),
        (
            right.replace("2s:", "3s:"),
            1,
            "wrong answer case 2, line 5: a wrong clock: expected `2s:`, found `3s:`",
        ),
        (
            right.replace("2s:", "2s"),
            2,
            "wrong output format case 2, line 5: ",
        ),
        (
            String::new(),
            1,
            "wrong answer case 1, line 1: missing output",
        ),
    ];
    for (output, code, message) in table {
        let desk = Desk::new(MAZES, &output);
        for line in [
            "check in out",
            "check in -",
            "check in out ans report",
            "check --judge hustoj in ans out",
        ] {
            let result = desk.run(line);
            assert_eq!(result.code, Some(code), "{line}");
            assert!(result.stderr.starts_with(message), "{}", result.stderr);
        }
        let kattis = desk.run("check --judge kattis in ans .");
        assert_eq!(kattis.code, Some(if code == 0 { 42 } else { 43 }));
        assert!(desk.read("judgemessage.txt").starts_with(message));
        assert!(desk.read("report").starts_with(message));
    }
}

#[test]
fn kattis_flags_make_case_and_spacing_count() {
    let right = ignatius(&["solve"], MAZES).stdout;
    let table = [
        (right.to_lowercase(), "case_sensitive"),
        (right.replace('\n', " "), "space_change_sensitive"),
    ];
    for (output, flag) in table {
        let (desk, line) = (Desk::new(MAZES, &output), "check --judge kattis in ans ./");
        assert_eq!(desk.run(line).code, Some(42));
        assert_eq!(desk.run(&format!("{line} {flag}")).code, Some(43));
    }
}

#[test]
fn the_judges_faults_are_never_the_contestants() {
    let desk = Desk::new(MAZES, "junk");
    let broken = Desk::new(&format!("{MAZES}2 2\n..\n"), "junk").run("check in out");
    let lines = [
        "check",
        "check in",
        "check in out --unknown",
        "check in out --judge unknown",
        "--judge testlib check in out",
        "check missing out",
        "check in missing",
        "check - -",
        "check in out ans in",
        "check --judge kattis in ans missing",
    ];
    for result in lines.map(|line| desk.run(line)).into_iter().chain([broken]) {
        assert_eq!(result.code, Some(3), "{}", result.stderr);
        assert!(result.stderr.starts_with("FAIL "), "{}", result.stderr);
    }
    assert_eq!(desk.read("in"), MAZES);
    assert_eq!(desk.run("check --help").code, Some(0));
    assert_eq!(desk.run("solve check --unknown").code, Some(2));
}
