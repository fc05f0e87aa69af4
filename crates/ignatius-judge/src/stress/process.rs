//! Runs a program under limits on time and output.

use super::offspring::Warden;
use anyhow::Context;
use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

/// How much of the end of standard error is kept.
const STDERR_BYTES: usize = 4096;
/// How long to wait for a pipe to close, in case a process that could not be killed holds it.
const PIPE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub output_bytes: u64,
}

pub enum Ending {
    Exit(ExitStatus),
    TimeOut,
    TooMuchOutput,
}

pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub struct Runner {
    command: Vec<OsString>,
    warden: Warden,
}

impl Runner {
    pub fn new(command: Vec<OsString>) -> anyhow::Result<Self> {
        let warden = Warden::new().context("cannot watch for signals")?;
        Ok(Self { command, warden })
    }

    pub fn run(&self, input: &[u8], limits: Limits) -> anyhow::Result<Run> {
        // A file, as on a judge. Unlike a pipe, it cannot block us if the program does not read.
        let stdin = tempfile::tempfile()
            .and_then(|mut file| file.write_all(input).and(file.rewind()).map(|()| file))
            .context("cannot write a temporary file")?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(stdin);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = (self.warden.spawn(&mut command)).with_context(|| self.cannot_start())?;

        let is_flooded = Arc::new(AtomicBool::new(false));
        let (flag, stdout) = (Arc::clone(&is_flooded), child.stdout.take());
        let stdout = in_background(move || {
            let mut bytes = Vec::new();
            let mut stdout = stdout.expect("it was piped").take(limits.output_bytes + 1);
            stdout.read_to_end(&mut bytes)?;
            flag.store(stdout.limit() == 0, Ordering::SeqCst);
            Ok(bytes)
        });
        let stderr = child.stderr.take().expect("it was piped");
        let stderr = in_background(move || read_tail(stderr));

        let exit = self.wait(&mut child, limits.time, &is_flooded);
        self.warden.kill_all(&mut child);
        let collect = |pipe: io::Result<mpsc::Receiver<_>>| -> anyhow::Result<Vec<u8>> {
            let bytes: io::Result<_> = (pipe?.recv_timeout(PIPE_PATIENCE))
                .context("the program left a process behind that holds its output open")?;
            bytes.context("cannot read the program's output")
        };
        let (stdout, stderr) = (collect(stdout)?, collect(stderr)?);
        let ending = match exit.context("cannot wait for the program")? {
            _ if is_flooded.load(Ordering::SeqCst) => Ending::TooMuchOutput,
            Some(status) => Ending::Exit(status),
            None => Ending::TimeOut,
        };
        Ok(Run {
            ending,
            stdout,
            stderr,
        })
    }

    /// Waits for the program to exit, or gives `None` when there is a reason to stop it.
    fn wait(
        &self,
        child: &mut Child,
        limit: Duration,
        is_flooded: &AtomicBool,
    ) -> io::Result<Option<ExitStatus>> {
        let started = Instant::now();
        loop {
            let (status, elapsed) = (child.try_wait()?, started.elapsed());
            let must_stop = is_flooded.load(Ordering::SeqCst) || self.warden.is_interrupted();
            if status.is_some() || must_stop || elapsed > limit {
                return Ok(status);
            }
            // Polling at a tenth of the time so far adds little to a short run or a long one.
            let (least, most) = (Duration::from_micros(100), Duration::from_millis(10));
            thread::sleep((elapsed / 10).clamp(least, most));
        }
    }

    fn cannot_start(&self) -> String {
        let name = self.command[0].to_string_lossy();
        let hint = if name.contains(['/', '\\']) {
            String::new()
        } else if std::path::Path::new(&*name).is_file() {
            format!(" (for the file in this folder, write `./{name}`)")
        } else if name.contains(' ') {
            " (no shell is used, so give the program and its arguments as separate words)".into()
        } else {
            String::new()
        };
        format!("cannot run `{name}`{hint}")
    }
}

fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<mpsc::Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(work()))?;
    Ok(receiver)
}

fn read_tail(mut pipe: impl Read) -> io::Result<Vec<u8>> {
    let mut tail = Vec::new();
    while pipe.by_ref().take(1 << 16).read_to_end(&mut tail)? > 0 {
        tail.drain(..tail.len().saturating_sub(STDERR_BYTES));
    }
    Ok(tail)
}
