//! Runs a program under limits on time, memory and output.

use super::memory::{Meter, Peak};
use super::offspring::Warden;
use super::runtime;
use crate::advice;
use anyhow::{Context, bail};
use std::ffi::OsString;
use std::fs::FileTimes;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant, UNIX_EPOCH};

/// How much of the end of standard error is kept.
const STDERR_BYTES: usize = 4096;
/// How long to wait for a pipe to close, in case a process that could not be killed holds it.
const PIPE_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    /// Before any allowance for a runtime.
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

pub enum Ending {
    Exit(ExitStatus),
    TimeOut,
    TooMuchOutput,
    /// It was stopped before it could eat the machine's memory.
    RanAway,
}

pub struct Run {
    pub ending: Ending,
    pub time: Duration,
    /// `None` if the system cannot measure it.
    pub memory: Option<Peak>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Where times of access are not kept, a program that opens `/dev/stdin` goes unnoticed.
    pub has_read_input: bool,
}

pub struct Runner {
    pub command: Vec<OsString>,
    warden: Warden,
}

impl Runner {
    pub fn new(command: Vec<OsString>) -> anyhow::Result<Self> {
        let program = Path::new(command.first().context("no program was given")?);
        // Left to itself, the system would hand source code to the shell.
        if let Some(advice) = advice::source_code(program) {
            bail!("cannot run `{}`: {advice}", program.display());
        }
        let warden = Warden::new().context("cannot watch for signals")?;
        Ok(Self { command, warden })
    }

    pub fn run(&self, input: &[u8], limits: Limits) -> anyhow::Result<Run> {
        // A file, as on a judge. Unlike a pipe, it cannot block us if the program does not read.
        let mut stdin = tempfile::tempfile()
            .and_then(|mut file| file.write_all(input).and(file.rewind()).map(|()| file))
            .context("cannot write a temporary file")?;
        let _ = stdin.set_times(FileTimes::new().set_accessed(UNIX_EPOCH));
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(stdin.try_clone()?);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut meter = Meter::new(limits.memory_bytes);
        if meter.is_some() {
            runtime::limit_java_heap(&mut command, limits.memory_bytes);
        }
        let mut child =
            (self.warden.spawn(&mut command)).map_err(|error| self.not_started(error))?;
        let started = Instant::now();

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

        let stop = self.wait(&mut child, started, limits.time, &is_flooded, &mut meter);
        let time = started.elapsed();
        let remains = self.warden.kill_all(child);
        let collect = |pipe: io::Result<mpsc::Receiver<_>>| -> anyhow::Result<Vec<u8>> {
            let bytes: io::Result<_> = (pipe?.recv_timeout(PIPE_PATIENCE))
                .context("the program left a process behind that holds its output open")?;
            bytes.context("cannot read the program's output")
        };
        let (stdout, stderr) = (collect(stdout)?, collect(stderr)?);
        let (stop, remains) =
            (stop.and_then(|stop| Ok((stop, remains?)))).context("cannot wait for the program")?;
        let ending = match stop {
            _ if is_flooded.load(Ordering::SeqCst) => Ending::TooMuchOutput,
            Some(reason) => reason,
            None => Ending::Exit(remains.status),
        };
        Ok(Run {
            ending,
            time,
            memory: meter.map(|meter| meter.finish(remains.peak_bytes)),
            stdout,
            stderr: runtime::without_java_notice(&stderr),
            has_read_input: stdin.stream_position()? > 0
                || (stdin.metadata()?.accessed()).is_ok_and(|time| time > UNIX_EPOCH),
        })
    }

    /// Waits for the program to exit, or gives the reason to stop it.
    fn wait(
        &self,
        child: &mut Child,
        started: Instant,
        limit: Duration,
        is_flooded: &AtomicBool,
        meter: &mut Option<Meter>,
    ) -> io::Result<Option<Ending>> {
        loop {
            if let Some(meter) = meter
                && meter.has_run_away(&self.warden.samples(child))
            {
                return Ok(Some(Ending::RanAway));
            }
            let elapsed = started.elapsed();
            if self.warden.has_ended(child)? {
                return Ok(None);
            } else if is_flooded.load(Ordering::SeqCst) {
                return Ok(Some(Ending::TooMuchOutput));
            } else if elapsed > limit || self.warden.is_interrupted() {
                return Ok(Some(Ending::TimeOut));
            }
            // Polling at a tenth of the time so far adds little to a short run or a long one.
            let (least, most) = (Duration::from_micros(100), Duration::from_millis(10));
            thread::sleep((elapsed / 10).clamp(least, most));
        }
    }

    fn not_started(&self, error: io::Error) -> anyhow::Error {
        let program = Path::new(&self.command[0]);
        let is_forbidden = error.kind() == io::ErrorKind::PermissionDenied;
        let advice = advice::not_started(program, is_forbidden);
        let advice = advice.map(|text| format!(" ({text})")).unwrap_or_default();
        anyhow::Error::new(error).context(format!("cannot run `{}`{advice}", program.display()))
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
