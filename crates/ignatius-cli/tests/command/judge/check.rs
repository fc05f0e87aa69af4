use super::support::{Outcome, command, ignatius, run};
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

#[test]
fn what_only_strict_judges_reject_is_accepted_with_a_note() {
    let right = ignatius(&["solve"], MAZES).stdout;
    let table = [
        (right.replace("FINISH\n", "FINISH\n\n"), "case 2, line 4: "),
        (right.clone() + "\n", "line 8: bad format: expected the end"),
        (
            right.replace("It takes", "It  takes"),
            "one space before `takes`",
        ),
        (right.replace('\n', " "), "one line break before `FINISH`"),
        (format!("\u{FEFF}{right}"), "byte order mark"),
    ];
    for (output, slip) in table {
        let result = Desk::new(MAZES, &output).run("check in out");
        assert_eq!(result.code, Some(0));
        let note = result
            .stderr
            .strip_prefix("ok 2 cases\nnote: strict judges");
        assert!(
            note.is_some_and(|note| note.contains(slip)),
            "{}",
            result.stderr
        );
    }
    for clean in [right.replace('\n', " \r\n"), right.trim_end().into()] {
        assert_eq!(
            Desk::new(MAZES, &clean).run("check in -").stderr,
            "ok 2 cases\n"
        );
    }
    let marked = Desk::new(MAZES, &format!("\u{FEFF}{right}"));
    assert_eq!(marked.run("check --judge kattis in ans .").code, Some(43));
}

#[test]
fn testlibs_options_are_taken() {
    let right = ignatius(&["solve"], MAZES).stdout;
    let desk = Desk::new(MAZES, &right);
    for line in [
        "check --testset tests --group 1 in out ans",
        "check in out ans --testset pretests",
        "check in --group  out",
        "validate in --testset tests --group 1",
    ] {
        assert_eq!(desk.run(line).stderr, "ok 2 cases\n", "{line}");
    }
    assert_eq!(desk.run("check in out ans -appes").code, Some(3));

    let table = [
        (MAZES, &right[..], 0, "accepted\">2 cases<"),
        (MAZES, "", 1, "wrong-answer\">case 1, line 1: missing"),
        (MAZES, "<&>", 2, "presentation-error\">"),
        ("2 2\n.\u{e9}\n", "", 3, "fail\">"),
    ];
    for (input, output, code, outcome) in table {
        for flag in ["-appes", "-APPES"] {
            let desk = Desk::new(input, output);
            let result = desk.run(&format!("check in out ans report {flag}"));
            assert_eq!(result.code, Some(code));
            let report = desk.read("report");
            let start = "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"";
            assert!(report.starts_with(&format!("{start}{outcome}")), "{report}");
            assert!(report.ends_with("</result>\n") && report.is_ascii());
            assert_eq!(report.matches('<').count(), 3);
        }
    }
}

#[test]
fn a_likely_mistake_is_named_after_the_verdict() {
    let desk = Desk::new(MAZES, &ignatius(&["solve"], MAZES).stdout);
    for (name, text) in [
        ("a", "\x7FELF\0\0"),
        ("s.py", "print()"),
        ("s.cpp", "int x;"),
    ] {
        fs::write(desk.0.path().join(name), text).unwrap();
    }
    let python = if cfg!(windows) {
        "`python s.py < in | "
    } else {
        "`python3 s.py < in | "
    };
    let table = [
        ("check in ./a", 2, "`./a < in | ignatius check in -`"),
        ("check a in", 3, "`./a < in | ignatius check in -`"),
        ("check in s.py", 2, python),
        ("check in python3 s.py", 3, python),
        ("check in s.cpp", 2, "s.cpp && ./solution < in | "),
        ("check out in", 3, "swapped"),
        ("check in in", 2, "holds mazes"),
        ("check in ans", 1, "freopen"),
    ];
    for (line, code, advice) in table {
        let result = desk.run(line);
        let last = result.stderr.lines().last().unwrap();
        assert!(
            last.starts_with("note: ") && last.contains(advice),
            "{}",
            result.stderr
        );
        assert_eq!(result.code, Some(code), "{line}");
    }
    assert!(
        !Desk::new(MAZES, "junk")
            .run("check in out")
            .stderr
            .contains("note")
    );
}
