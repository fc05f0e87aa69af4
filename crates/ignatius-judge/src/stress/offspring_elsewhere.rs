//! Stops a tested program on systems without process groups.

use super::probe;
use super::usage::Remains;
use super::usage::Sample;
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

    pub fn has_ended(&self, child: &mut Child) -> io::Result<bool> {
        Ok(child.try_wait()?.is_some())
    }

    pub fn samples(&self, child: &Child) -> Vec<Sample> {
        probe::samples(child.id(), &[])
    }

    /// Kills the program and, if it is still running on Windows, the tree of processes below it.
    pub fn kill_all(&self, mut child: Child) -> io::Result<Remains> {
        if matches!(child.try_wait(), Ok(None)) {
            let _ = Command::new("taskkill")
                .args(["/F", "/T", "/PID", &child.id().to_string()])
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status();
            let _ = child.kill();
        }
        Ok(Remains {
            status: child.wait()?,
            peak_bytes: 0,
        })
    }
}
