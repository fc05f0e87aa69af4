//! Why an answer was not accepted.

use crate::maze::case::{START, after_step};
use crate::{Cell, Error};
use std::{error, fmt, io, iter};

/// Why a [`Checker`](super::Checker) did not accept an answer.
#[derive(Debug)]
#[non_exhaustive]
pub enum CheckError {
    /// The answer is wrong. The other variants are no fault of the answer's.
    Rejected(Rejection),
    /// The output could not be read.
    Io(io::Error),
    /// The checker could not solve the maze, or ran out of memory.
    Solver(Error),
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rejected(rejection) => rejection.fmt(f),
            Self::Io(_) => f.write_str("cannot read the output"),
            Self::Solver(_) => f.write_str("cannot check the answer"),
        }
    }
}

impl error::Error for CheckError {
    fn source(&self) -> Option<&(dyn error::Error + 'static)> {
        match self {
            Self::Rejected(_) => None,
            Self::Io(error) => Some(error),
            Self::Solver(error) => Some(error),
        }
    }
}

/// The kinds of wrong answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// Text that is not in the official format.
    Format,
    /// A step that does not lead from the hero's cell to a neighbour inside the maze.
    Jump,
    /// A step onto a trap.
    Trap,
    /// The hero goes on while a monster lives, or fights on another cell.
    MissedFight,
    /// A fight where no monster lives.
    ExtraFight,
    /// A line's second is not the next, or the total is not that of the route.
    Clock,
    /// The route ends somewhere other than the target.
    Unfinished,
    /// A sound route that is not the fastest.
    SlowRoute,
    /// "No route" for a maze that has one.
    WrongNoRoute,
    /// The output ends too soon.
    MissingOutput,
    /// The output goes on after the last case.
    ExtraOutput,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Format => "bad format",
            Self::Jump => "a jump",
            Self::Trap => "a trap",
            Self::MissedFight => "a missed fight",
            Self::ExtraFight => "an extra fight",
            Self::Clock => "a wrong clock",
            Self::Unfinished => "an unfinished route",
            Self::SlowRoute => "a slow route",
            Self::WrongNoRoute => "a wrong \"no route\"",
            Self::MissingOutput => "missing output",
            Self::ExtraOutput => "extra output",
        })
    }
}

/// The first fault in an output. It displays as one line that is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rejection(pub(super) Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Details {
    pub(super) case: u64,
    pub(super) line: u64,
    pub(super) fault: Fault,
    pub(super) expected: String,
    pub(super) found: String,
    /// The sound steps, if the answer got as far as claiming a route.
    pub(super) steps: Option<Vec<u8>>,
    pub(super) seconds: u64,
    pub(super) cell: Option<Cell>,
}

impl Rejection {
    /// The case, counted from 1. Extra output belongs to the last case.
    pub fn case(&self) -> u64 {
        self.0.case
    }

    /// The line of the output, counted from 1.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// The kind of fault.
    pub fn fault(&self) -> Fault {
        self.0.fault
    }

    /// What a right answer would have had here, in words.
    pub fn expected(&self) -> &str {
        &self.0.expected
    }

    /// What the output had instead, in words.
    pub fn found(&self) -> &str {
        &self.0.found
    }

    /// The cells that the answer walked soundly before the fault, from the start. A slow route is
    /// here in full. It is empty if the answer claimed no route.
    pub fn walked(&self) -> impl Iterator<Item = Cell> + '_ {
        self.0.steps.iter().flat_map(|steps| {
            iter::once(START).chain(steps.iter().scan(START, |cell, &step| {
                *cell = after_step(*cell, step);
                Some(*cell)
            }))
        })
    }

    /// How many seconds of the answer were sound: the steps [`walked`](Self::walked), and the
    /// fights up to the fault.
    pub fn seconds(&self) -> u64 {
        self.0.seconds
    }

    /// The cell at fault, if there is one inside the maze: the trap, the far side of a jump, or
    /// the place of a missed or extra fight.
    pub fn cell(&self) -> Option<Cell> {
        self.0.cell
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "case {}, line {}: {}: expected {}, found {}",
            self.0.case, self.0.line, self.0.fault, self.0.expected, self.0.found
        )
    }
}

impl error::Error for Rejection {}
