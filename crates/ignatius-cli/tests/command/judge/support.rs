//! Runs the binary.

use crate::binary;
use std::io::Write;
#[cfg(unix)]
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;

pub const FAMILIES: [&str; 9] = [
    "random",
    "dungeon",
    "perfect",
    "snake",
    "open",
    "monsters",
    "detours",
    "ties",
    "unreachable",
];

pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(binary());
    command.args(args);
    command
}

pub fn spawn(mut command: Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command.stderr(Stdio::piped()).spawn().unwrap()
}

pub fn run(command: Command, input: &str) -> Outcome {
    let mut child = spawn(command);
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The program may rightly stop reading early.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().unwrap()
    });
    Outcome {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Compiles a C program.
#[cfg(unix)]
pub fn compile(source: &str, program: &Path) {
    let mut compiler = Command::new("cc");
    compiler.args(["-x", "c", "-", "-o"]).arg(program);
    let result = run(compiler, source);
    assert_eq!(result.code, Some(0), "{}", result.stderr);
}

pub fn ignatius(args: &[&str], input: &str) -> Outcome {
    run(command(args), input)
}
