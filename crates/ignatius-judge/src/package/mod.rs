//! The problem as a package in the ICPC problem package format.

mod mistakes;
mod statement;

use super::case::{Case, to_text};
use super::suite;
use super::verdict::answers;
use anyhow::{Context, ensure};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Spec {
    /// For Kattis problemtools and DOMjudge
    Legacy,
    /// For BAPCtools
    #[value(name = "2025-09")]
    V2025_09,
}

/// A path inside the package, and the contents.
pub type File = (String, Vec<u8>);

const SAMPLES: [&[&str]; 2] = [&[".2.. .X9. .4.1"], &["..X X.X 3X.", ".. .1"]];

pub fn files(spec: Spec) -> anyhow::Result<Vec<File>> {
    let (settings, statement, checker) = match spec {
        Spec::Legacy => (
            include_str!("files/legacy.yaml"),
            "problem_statement/problem.en.tex",
            "output_validators/check/check.cpp",
        ),
        Spec::V2025_09 => (
            include_str!("files/2025-09.yaml"),
            "statement/problem.en.tex",
            "output_validator/check.cpp",
        ),
    };
    let texts = [
        ("README.md", include_str!("files/README.md")),
        ("problem.yaml", settings),
        (statement, statement::LATEX),
        (checker, include_str!("files/check.cpp")),
        (
            "input_validators/validate/validate.cpp",
            include_str!("files/validate.cpp"),
        ),
        (
            "submissions/accepted/princess.rs",
            include_str!("files/princess.rs"),
        ),
        ("submissions/accepted/dijkstra.py", mistakes::RIGHT),
    ];
    let mut files: Vec<File> = texts.map(|(path, text)| (path.into(), text.into())).into();
    files.extend(mistakes::submissions());

    let samples: [Vec<_>; _] =
        SAMPLES.map(|cases| cases.iter().copied().map(Case::from_rows).collect());
    if matches!(spec, Spec::Legacy) {
        // DOMjudge neither derives a time limit nor renders LaTeX.
        files.push((".timelimit".into(), "1\n".into()));
        files.push(("problem.txt".into(), statement::plain_text(&samples)?));
    }

    let samples = (1..)
        .zip(samples)
        .map(|(number, cases)| (format!("data/sample/{number}"), cases));
    let secrets = (1..)
        .zip(suite::fixed()?)
        .map(|(number, test)| (format!("data/secret/{number:02}-{}", test.name), test.cases));
    for (stem, cases) in samples.chain(secrets) {
        let input = to_text(&cases);
        files.push((format!("{stem}.ans"), answers(&input)?));
        files.push((format!("{stem}.in"), input));
    }
    Ok(files)
}

/// Writes the files into a new or empty folder: all of them, or none.
pub fn write(folder: &Path, files: &[File]) -> anyhow::Result<()> {
    let name = folder.display();
    let is_new = match fs::read_dir(folder) {
        Ok(mut entries) => {
            ensure!(
                entries.next().is_none(),
                "{name} is not empty; name a new or empty folder"
            );
            false
        }
        Err(error) if error.kind() == ErrorKind::NotFound => true,
        Err(error) => return Err(error).context(format!("cannot use {name} as a folder")),
    };
    let written = fill(folder, files);
    if written.is_err() && is_new {
        let _ = fs::remove_dir(folder);
    }
    written.with_context(|| format!("cannot write {name}"))
}

/// Stages the files inside the folder, which may be the current one or a mount point and so cannot
/// itself be replaced, and then moves them up.
fn fill(folder: &Path, files: &[File]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let stage = tempfile::Builder::new()
        .prefix(".ignatius-")
        .tempdir_in(folder)?;
    for (path, contents) in files {
        let path = stage.path().join(path);
        fs::create_dir_all(path.parent().expect("it is inside the stage"))?;
        fs::write(path, contents)?;
    }
    let entries: Vec<_> = fs::read_dir(&stage)?.collect::<io::Result<_>>()?;
    (entries.iter()).try_for_each(|entry| fs::rename(entry.path(), folder.join(entry.file_name())))
}
