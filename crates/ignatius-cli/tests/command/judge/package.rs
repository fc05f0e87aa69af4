use super::support::{ignatius, run};
use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::process::Command;

#[test]
fn the_rust_submission_builds_alone_and_prints_every_answer() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, program) = (
        scratch.path().join("princess"),
        scratch.path().join("program").with_extension(EXE_EXTENSION),
    );
    assert_eq!(
        ignatius(&["package", folder.to_str().unwrap()], "").code,
        Some(0)
    );
    let mut rustc = Command::new("rustc");
    rustc.args(["-Dwarnings", "-o"]).arg(&program);
    assert!(
        rustc
            .arg(folder.join("submissions/accepted/princess.rs"))
            .status()
            .unwrap()
            .success()
    );

    let mut tests = 0;
    for entry in ["data/sample", "data/secret"]
        .iter()
        .flat_map(|data| folder.join(data).read_dir().unwrap())
    {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "in" {
            let input = fs::read_to_string(&path).unwrap();
            let answer = fs::read_to_string(path.with_extension("ans")).unwrap();
            assert_eq!(ignatius(&["validate"], &input).code, Some(0));
            assert!(
                run(Command::new(&program), &input).stdout == answer,
                "{path:?}"
            );
            tests += 1;
        }
    }
    assert_eq!(tests, 25);
}

#[test]
fn only_an_empty_folder_is_filled() {
    let folder = tempfile::tempdir().unwrap();
    let name = folder.path().to_str().unwrap();
    assert_eq!(
        ignatius(&["package", name, "--spec", "2025-09"], "").code,
        Some(0)
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 7);

    let again = ignatius(&["package", name], "");
    assert!(again.code == Some(2) && again.stderr.contains("not empty"));
    let settings = fs::read_to_string(folder.path().join("problem.yaml")).unwrap();
    assert!(settings.contains("2025-09"));
}

#[test]
fn both_formats_state_the_memory_limit() {
    for spec in ["legacy", "2025-09"] {
        let folder = tempfile::tempdir().unwrap();
        ignatius(
            &["package", folder.path().to_str().unwrap(), "--spec", spec],
            "",
        );
        let settings = fs::read_to_string(folder.path().join("problem.yaml")).unwrap();
        let (_, limits) = settings.split_once("\nlimits:\n").unwrap();
        assert!(limits.contains("  memory: 256\n"), "{settings}");
    }
}

#[test]
fn a_legacy_package_has_what_domjudge_reads() {
    let folder = tempfile::tempdir().unwrap();
    ignatius(&["package", folder.path().to_str().unwrap()], "");
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(read(".timelimit"), "1\n");
    let statement = read("problem.txt");
    assert!(statement.starts_with("Ignatius and the Princess\n"));
    assert!(statement.contains("(2 <= N, M <= 100)") && !statement.contains(['\\', '{', '$']));
    for sample in ["data/sample/1.in", "data/sample/2.ans"] {
        assert!(statement.contains(&read(sample)));
    }
}
