//! How a solution failed, and on what input.

use super::memory::Peak;
use super::process::Limits;
use ignatius::maze::Rejection;
use std::process::ExitStatus;
use std::time::Duration;

/// A smaller input counts as a time-out only past this many limits.
const TIME_MARGIN: u32 = 2;

pub enum Verdict {
    WrongAnswer(Rejection),
    Crash(ExitStatus),
    TimeOut(Duration),
    TooMuchMemory {
        peak: Peak,
        limit: u64,
        /// Whether we stopped it, so that it might have taken more.
        was_stopped: bool,
    },
    /// A JVM filled the heap that it gets under this limit.
    FullHeap(u64),
    TooMuchOutput(u64),
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::WrongAnswer(_) => "wrong answer",
            Self::Crash(_) => "crash",
            Self::TimeOut(_) => "time-out",
            Self::TooMuchMemory { .. } | Self::FullHeap(_) => "too much memory",
            Self::TooMuchOutput(_) => "too much output",
        }
    }

    /// The limits that a smaller input must break to count as the same failure. Shrinking stops at
    /// the edge of whatever it tests for, and a run at the edge of a limit would pass the next time.
    pub(super) fn with_margin(&self, mut limits: Limits) -> Limits {
        match self {
            Self::TimeOut(_) => limits.time = limits.time.saturating_mul(TIME_MARGIN),
            Self::TooMuchMemory { peak, limit, .. } => {
                let allowed = peak.allowed(*limit);
                limits.memory_bytes += (peak.bytes.saturating_sub(allowed) / 2).min(allowed / 8);
            }
            _ => {}
        }
        limits
    }
}

pub struct Failure {
    pub verdict: Verdict,
    pub(super) stdout: Vec<u8>,
    /// Only its end.
    pub(super) stderr: Vec<u8>,
}

/// A failing input that has been made small.
pub struct Shrunk {
    pub input: Vec<u8>,
    pub failure: Failure,
    /// Whether shrinking ran out of time.
    pub is_unfinished: bool,
}
