//! Stops a tested program on systems without process groups.

use std::io;
use std::process::{Child, Command, Stdio};

pub struct Warden;

impl Warden {
    pub fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    /// Ctrl-C reaches the program directly, since it shares our console.
    pub fn is_interrupted(&self) -> bool {
        false
    }

    /// Kills the program and, if it is still running on Windows, the tree of processes below it.
    pub fn kill_all(&self, child: &mut Child) {
        if matches!(child.try_wait(), Ok(None)) {
            let _ = Command::new("taskkill")
                .args(["/F", "/T", "/PID", &child.id().to_string()])
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status();
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
