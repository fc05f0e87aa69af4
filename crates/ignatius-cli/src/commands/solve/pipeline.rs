//! Solves a stream of cases on several threads, and prints the answers in order.
//!
//! Every worker does the whole job for one batch: it locks the input and parses, solves and prints
//! into its own buffer, then waits for its turn to write. Mazes stay in the cache of the core that
//! parsed them, no queue can grow, and one thread needs no hand-over at all.
//!
//! A batch is the cases that one read completes. A worker that holds a case never reads again, so
//! a slow writer upstream cannot delay an answer, while a file goes by in large pieces.

use super::json;
use crate::input::Input;
use crate::messages;
use anyhow::Context;
use ignatius::Solver;
use ignatius::maze::{self, Maze, Method, ReadError, Reader};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{mem, thread};

/// The bytes asked for in one read: about half a millisecond of work.
const READ_SIZE: usize = 128 << 10;
/// The most cases in a batch, which bounds the memory that tiny mazes take.
const BATCH_CASES: usize = 512;
/// The text that a worker gathers before it waits for its turn and writes.
const WRITE_SIZE: usize = 256 << 10;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// The official format
    Text,
    /// One object a line, with each case's seconds and events
    Json,
}

pub fn run(input: Input, method: Method, format: Format, threads: usize) -> anyhow::Result<()> {
    let job = Arc::new(Job {
        source: Mutex::new(Source::new(input)),
        progress: Mutex::default(),
        turn_passed: Condvar::new(),
        ended: Condvar::new(),
        spare_threads: AtomicUsize::new(if threads > 1 { threads } else { 0 }),
        method,
        format,
    });
    // With several workers this thread only waits, so that it can report a failure even while one
    // of them is blocked on the input.
    if !job.add_worker() {
        job.work();
    }
    let mut progress = lock(&job.progress);
    loop {
        if let Some(outcome) = progress.outcome.take() {
            return outcome;
        }
        progress = (job.ended.wait(progress)).unwrap_or_else(PoisonError::into_inner);
    }
}

/// A worker's panic ends the job with an error, so a poisoned lock has nothing to add.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Job {
    source: Mutex<Source>,
    progress: Mutex<Progress>,
    turn_passed: Condvar,
    ended: Condvar,
    spare_threads: AtomicUsize,
    method: Method,
    format: Format,
}

#[derive(Default)]
struct Progress {
    /// The number of the batch that may write. After a failure it never moves again.
    turn: u64,
    outcome: Option<anyhow::Result<()>>,
}

impl Job {
    /// Starts a worker, if the limit and the system allow it.
    fn add_worker(self: &Arc<Self>) -> bool {
        let job = Arc::clone(self);
        self.spare_threads
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1))
            .is_ok()
            && thread::Builder::new().spawn(move || job.work()).is_ok()
    }

    fn work(self: &Arc<Self>) {
        if panic::catch_unwind(AssertUnwindSafe(|| self.solve_batches())).is_err() {
            self.end(Err(anyhow::anyhow!("the solver failed unexpectedly")));
        }
    }

    fn solve_batches(self: &Arc<Self>) {
        let mut solver = Solver::new();
        let mut batch = Batch::default();
        let mut out = Output {
            job: self,
            turn: 0,
            text: Vec::new(),
        };
        let mut is_first = true;
        while lock(&self.source).fill(&mut batch) {
            // Each worker that finds work starts the next, so a small input starts few threads.
            if mem::take(&mut is_first) && batch.end.is_none() {
                self.add_worker();
            }
            out.turn = batch.number;
            let solved = self.solve_batch(&batch, &mut solver, &mut out);
            let written = out.flush().context(CANNOT_WRITE);
            match (solved.and(written), batch.end.take()) {
                (Ok(()), None) => {
                    lock(&self.progress).turn += 1;
                    self.turn_passed.notify_all();
                }
                (Ok(()), Some(outcome)) => return self.end(outcome),
                (failure, _) => return self.end(failure),
            }
            batch.retire();
        }
    }

    fn solve_batch(
        &self,
        batch: &Batch,
        solver: &mut Solver,
        out: &mut Output,
    ) -> anyhow::Result<()> {
        for (case, maze) in (batch.first_case..).zip(&batch.mazes) {
            let answer = maze
                .solve_with(self.method, solver)
                .with_context(|| format!("case {case}"))?;
            match self.format {
                Format::Text => maze::write_answer(&mut *out, answer.as_ref()),
                Format::Json => json::write_answer(out, case, answer.as_ref()),
            }
            .context(CANNOT_WRITE)?;
        }
        Ok(())
    }

    fn end(&self, outcome: anyhow::Result<()>) {
        lock(&self.progress).outcome.get_or_insert(outcome);
        self.ended.notify_one();
    }
}

const CANNOT_WRITE: &str = "cannot write the answers";

/// A worker's text, which reaches standard output only on its batch's turn.
struct Output<'a> {
    job: &'a Job,
    turn: u64,
    text: Vec<u8>,
}

impl Write for Output<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.text.len() + bytes.len() > WRITE_SIZE {
            self.flush()?;
        }
        self.text.try_reserve(bytes.len())?;
        self.text.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let progress = lock(&self.job.progress);
        drop((self.job.turn_passed).wait_while(progress, |progress| progress.turn != self.turn));
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(&self.text).and_then(|()| stdout.flush());
        self.text.clear();
        written
    }
}

#[derive(Default)]
struct Batch {
    number: u64,
    first_case: u64,
    mazes: Vec<Maze>,
    /// How the input ended, if this is the last batch.
    end: Option<anyhow::Result<()>>,
    /// Small mazes already answered. Each is freed just before another is read, so the allocator
    /// hands the same memory back; freed together, they would go to the system and fault in again.
    spent: Vec<Maze>,
}

impl Batch {
    fn retire(&mut self) {
        self.mazes
            .retain(|maze| maze.rows() * maze.cols() <= READ_SIZE);
        self.spent.clear();
        mem::swap(&mut self.spent, &mut self.mazes);
    }
}

struct Source {
    reader: Reader<BufReader<Hesitant>>,
    name: String,
    is_regular_file: bool,
    batches: u64,
    cases: u64,
    has_ended: bool,
}

impl Source {
    fn new(input: Input) -> Self {
        let stream = Hesitant {
            stream: input.stream,
            has_warned: false,
        };
        Self {
            reader: Reader::new(BufReader::with_capacity(READ_SIZE, stream)),
            name: input.name,
            is_regular_file: input.is_regular_file,
            batches: 0,
            cases: 0,
            has_ended: false,
        }
    }

    /// Reads the next batch, unless the last one has been handed out.
    fn fill(&mut self, batch: &mut Batch) -> bool {
        if self.has_ended {
            return false;
        }
        while batch.end.is_none() && batch.mazes.len() < BATCH_CASES {
            batch.spent.pop();
            match self.reader.next() {
                Some(Ok(maze)) => batch.mazes.push(maze),
                Some(Err(ReadError::Io(error))) if Hesitant::is_warning(&error) => {
                    if self.reader.saw_end_mark() && !self.is_regular_file {
                        batch.end = Some(Ok(()));
                    } else if !batch.mazes.is_empty() {
                        break;
                    }
                }
                Some(Err(error)) => batch.end = Some(Err(error).context(self.name.clone())),
                None => batch.end = Some(Ok(())),
            }
        }
        if self.batches == 0 {
            for note in self.reader.notes() {
                messages::note(format_args!("{}: {note}", self.name));
            }
        }
        (batch.number, batch.first_case) = (self.batches, self.cases + 1);
        self.batches += 1;
        self.cases += batch.mazes.len() as u64;
        self.has_ended = batch.end.is_some();
        true
    }
}

/// A stream that answers `WouldBlock` once before each real read, which might indeed block.
struct Hesitant {
    stream: Box<dyn Read + Send>,
    has_warned: bool,
}

impl Hesitant {
    fn is_warning(error: &io::Error) -> bool {
        error.kind() == ErrorKind::WouldBlock && error.raw_os_error().is_none()
    }
}

impl Read for Hesitant {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.has_warned = !self.has_warned;
        if self.has_warned {
            return Err(ErrorKind::WouldBlock.into());
        }
        self.stream.read(buffer)
    }
}
