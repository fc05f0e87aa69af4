//! Runs the binary in a scratch folder.

use crate::binary;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Runs `script`, with the binary as `$0`.
    #[cfg(target_os = "linux")]
    pub fn shell(&self, script: &str) -> std::process::Output {
        Command::new("sh")
            .args(["-c", script, binary()])
            .current_dir(&self.0)
            .env("RUST_BACKTRACE", "0")
            .output()
            .unwrap()
    }

    /// Runs `line`, which is split at spaces. `< FILE` at its end is standard input.
    pub fn run(&self, line: &str) -> Run {
        let (line, stdin) = match line.split_once(" < ") {
            Some((line, name)) => (line, fs::File::open(self.path(name)).unwrap().into()),
            None => (line, Stdio::null()),
        };
        self.run_words(line.split_whitespace(), stdin)
    }

    pub fn run_words<'a>(&self, words: impl IntoIterator<Item = &'a str>, stdin: Stdio) -> Run {
        let output = Command::new(binary())
            .args(words)
            .current_dir(&self.0)
            .stdin(stdin)
            .output()
            .unwrap();
        Run {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// A folder with one file, whose rows `content` separates with slashes.
pub fn grid(name: &str, content: &str) -> Folder {
    Folder::new().with(name, content.replace(" / ", "\n") + "\n")
}

impl Run {
    pub fn errors(&self) -> usize {
        self.stderr
            .lines()
            .filter(|line| line.starts_with("error:"))
            .count()
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts exit code 2, no result, and one error that holds `cause`.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        assert_eq!((self.code, &*self.stdout), (Some(2), ""), "{self:?}");
        assert_eq!(self.errors(), 1, "{self:?}");
        assert!(self.stderr.contains(cause), "wanted {cause:?} in {self:?}");
    }
}
