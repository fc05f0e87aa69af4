//! Judges answers by replaying them.
//!
//! The route is walked before its total is looked at, because a wrong total is usually the effect
//! of a fault further down, and that fault is the one worth reporting.

mod rejection;
mod syntax;
mod words;

pub use rejection::{CheckError, Fault, Rejection};

use super::Method;
use super::case::{Maze, START, after_step};
use super::print::{AFTER_TOTAL, BEFORE_TOTAL, FINISH, NO_ROUTE};
use crate::{Cell, Error, Solver};
use rejection::Details;
use std::fmt::{self, Display};
use std::io::BufRead;
use syntax::{Action, Cursor, Place};
use words::{Gap, Words};

/// Checks a program's output, one case after another. It accepts every optimal route.
///
/// The output is read as words, so any blanks may separate them. Memory is bounded by the maze's
/// size, however long the output is. After an error, further results mean nothing.
///
/// ```
/// use ignatius::maze::{CheckError, Checker, Fault, Maze};
///
/// let maze: Maze = "1 2  .1".parse()?;
/// let output = "It takes 1 seconds to reach the target position, let me show you the way.\n\
///               1s:(0,0)->(0,1)\n\
///               FINISH\n";
/// let Err(CheckError::Rejected(rejection)) = Checker::new(output.as_bytes()).check(&maze) else {
///     panic!("the monster was not fought");
/// };
/// assert_eq!((rejection.fault(), rejection.line()), (Fault::MissedFight, 3));
/// assert_eq!((rejection.walked().count(), rejection.seconds()), (2, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Checker<R> {
    words: Words<R>,
    solver: Solver,
    ignores_case: bool,
    has_exact_spacing: bool,
    /// The first blanks that exact spacing would have rejected.
    odd_spacing: Option<Rejection>,
    case: u64,
    /// The sound steps of the route being replayed.
    steps: Option<Vec<u8>>,
    /// The seconds that those steps and their sound fights took.
    seconds: u64,
}

/// Where a word belongs on its line.
#[derive(Clone, Copy)]
enum Position {
    FirstInOutput,
    First,
    Later,
}

/// The state of a replay.
struct Hero {
    at: Cell,
    /// What is left of the monster on this cell.
    hit_points: u8,
    clock: i64,
}

impl<R: BufRead> Checker<R> {
    /// Checks the text that `output` gives.
    pub fn new(output: R) -> Self {
        Self {
            words: Words::new(output),
            solver: Solver::new(),
            ignores_case: false,
            has_exact_spacing: false,
            odd_spacing: None,
            case: 0,
            steps: None,
            seconds: 0,
        }
    }

    /// Whether letters may be in either case. By default they may not.
    #[must_use]
    pub fn with_any_case(mut self, yes: bool) -> Self {
        self.ignores_case = yes;
        self
    }

    /// Whether lines and spaces must be as in the official format, which by default they need not.
    /// Blanks at the end of a line or of the output are ignored even so.
    #[must_use]
    pub fn with_exact_spacing(mut self, yes: bool) -> Self {
        self.has_exact_spacing = yes;
        self
    }

    /// Checks the next answer, up to its `FINISH`, against `maze`.
    pub fn check(&mut self, maze: &Maze) -> Result<(), CheckError> {
        self.case += 1;
        (self.steps, self.seconds) = (None, 0);
        let best = maze.solve_with(Method::Auto, &mut self.solver);
        let best = best.map_err(CheckError::Solver)?;
        let best = best.map(|route| route.seconds() as i64);

        let position = match self.case {
            1 => Position::FirstInOutput,
            _ => Position::First,
        };
        let expected = format_args!("`{BEFORE_TOTAL}...` or `{NO_ROUTE}`");
        let claims_route = self.read(position, expected, |word| {
            (word.text("It").map(|()| true)).or_else(|| word.text("God").map(|()| false))
        })?;
        if claims_route {
            return self.check_route(maze, best);
        }
        let line = self.words.line;
        self.read_words(NO_ROUTE.split(' ').skip(1))?;
        if let Some(best) = best {
            let expected = format_args!("a route of {best} seconds");
            let found = format_args!("`{NO_ROUTE}`");
            return Err(self.reject_line(line, Fault::WrongNoRoute, expected, found, None));
        }
        self.read(Position::First, "`FINISH`", |word| word.text(FINISH))
    }

    /// Checks that nothing follows the last answer.
    pub fn finish(self) -> Result<(), CheckError> {
        self.finish_noting_spacing().map(drop)
    }

    /// Like [`finish`](Self::finish), and gives the first blanks that were accepted although they
    /// are not the official ones. An empty line at the very end counts here, as on some judges.
    pub fn finish_noting_spacing(mut self) -> Result<Option<Rejection>, CheckError> {
        let last_line = self.words.line;
        self.words.advance().map_err(CheckError::Io)?;
        if self.words.word.is_empty() {
            if self.case > 0 && self.words.gap.newlines > 1 {
                self.note_spacing(last_line + 1, "the end of the output", "an empty line");
            }
            return Ok(self.odd_spacing);
        }
        self.case = self.case.max(1);
        let found = self.words.describe();
        Err(self.reject(Fault::ExtraOutput, "the end of the output", found, None))
    }

    fn check_route(&mut self, maze: &Maze, best: Option<i64>) -> Result<(), CheckError> {
        let first_line = self.words.line;
        self.read_words(BEFORE_TOTAL.split_whitespace().skip(1))?;
        let total = self.read(Position::Later, "a number of seconds", |word| word.number())?;
        self.read_words(AFTER_TOTAL.split_whitespace())?;

        let right_answer = match best {
            Some(best) => format!("{best} seconds"),
            None => format!("`{NO_ROUTE}`"),
        };
        let Some(hit_points) = maze.hit_points(START) else {
            let found = "a route that starts on a trap";
            return Err(self.reject_line(
                first_line,
                Fault::Trap,
                right_answer,
                found,
                Some(START),
            ));
        };
        let mut hero = Hero {
            at: START,
            hit_points,
            clock: 0,
        };
        self.steps = Some(Vec::new());
        // A route with more steps than cells has a loop. Follow it a little further, as the rest
        // may be worth seeing, but not for ever.
        let most_steps = (maze.rows() * maze.cols()).saturating_mul(4);
        while self.replay_line(maze, &mut hero)? {
            if self.steps.as_ref().is_some_and(|s| s.len() > most_steps) {
                let found = format_args!("a route still going after {} seconds", hero.clock);
                return Err(self.reject(Fault::SlowRoute, right_answer, found, None));
            }
        }

        if hero.at != maze.target() {
            let expected = match best {
                Some(_) => format!("a route to {}", Place::of(maze.target())),
                None => right_answer,
            };
            let found = format_args!("a route that ends at {}", Place::of(hero.at));
            Err(self.reject(Fault::Unfinished, expected, found, None))
        } else if total != hero.clock {
            let expected = format_args!("the total of the route below, {} seconds", hero.clock);
            Err(self.reject_line(first_line, Fault::Clock, expected, total, None))
        } else if Some(total) != best {
            Err(self.reject_line(first_line, Fault::SlowRoute, right_answer, total, None))
        } else {
            Ok(())
        }
    }

    /// Replays one line, and says whether it was anything but `FINISH`.
    fn replay_line(&mut self, maze: &Maze, hero: &mut Hero) -> Result<bool, CheckError> {
        let (next, here) = (hero.clock + 1, Place::of(hero.at));
        let expected = fmt::from_fn(|f| match hero.hit_points {
            0 if hero.at == maze.target() => f.write_str("`FINISH`"),
            0 => write!(f, "`{next}s:{here}->(row,column)`"),
            _ => write!(f, "`{next}s:FIGHT AT {here}`"),
        });
        let line = self.read(Position::First, &expected, |word| match word.text(FINISH) {
            Some(()) => Some(None),
            None => word.timed_action().map(Some),
        })?;

        if let Some((second, _)) = line
            && second != next
        {
            let (expected, found) = (format_args!("`{next}s:`"), format_args!("`{second}s:`"));
            return Err(self.reject(Fault::Clock, expected, found, None));
        }
        match line {
            Some((_, Action::Fight)) => {
                self.read_words(["AT"])?;
                let place = self.read(Position::Later, "`(row,column)`", |word| word.place())?;
                let found = format_args!("`{next}s:FIGHT AT {place}`");
                if hero.hit_points == 0 {
                    let cell = inside(maze, place);
                    return Err(self.reject(Fault::ExtraFight, expected, found, cell));
                }
                if place != here {
                    return Err(self.reject(Fault::MissedFight, expected, found, Some(hero.at)));
                }
                hero.hit_points -= 1;
            }
            _ if hero.hit_points > 0 => {
                let found = self.words.describe();
                return Err(self.reject(Fault::MissedFight, expected, found, Some(hero.at)));
            }
            Some((_, Action::Step(from, to))) => self.replay_step(maze, hero, from, to)?,
            None => return Ok(false),
        }
        hero.clock = next;
        self.seconds += 1;
        Ok(true)
    }

    fn replay_step(
        &mut self,
        maze: &Maze,
        hero: &mut Hero,
        from: Place,
        to: Place,
    ) -> Result<(), CheckError> {
        let here = Place::of(hero.at);
        if from != here {
            let expected = format_args!("a step from {here}");
            let found = format_args!("one from {from}");
            return Err(self.reject(Fault::Jump, expected, found, inside(maze, from)));
        }
        let Some(cell) = inside(maze, to) else {
            let expected = format_args!("a step inside the {} x {} maze", maze.rows(), maze.cols());
            return Err(self.reject(Fault::Jump, expected, format_args!("one to {to}"), None));
        };
        let Some(step) = (0..4).find(|&step| after_step(hero.at, step) == cell) else {
            let expected = format_args!("a step to a neighbour of {here}");
            return Err(self.reject(
                Fault::Jump,
                expected,
                format_args!("one to {to}"),
                Some(cell),
            ));
        };
        let Some(hit_points) = maze.hit_points(cell) else {
            let found = format_args!("one onto the trap at {to}");
            return Err(self.reject(Fault::Trap, "a step to a safe cell", found, Some(cell)));
        };
        let steps = self.steps.get_or_insert_default();
        (steps.try_reserve(1)).map_err(|_| CheckError::Solver(Error::OutOfMemory))?;
        steps.push(step);
        (hero.at, hero.hit_points) = (cell, hit_points);
        Ok(())
    }

    fn read_words(
        &mut self,
        words: impl IntoIterator<Item = &'static str>,
    ) -> Result<(), CheckError> {
        words.into_iter().try_for_each(|text| {
            self.read(Position::Later, format_args!("`{text}`"), |word| {
                word.text(text)
            })
        })
    }

    /// Reads a word, which `parse` must use up.
    fn read<T>(
        &mut self,
        position: Position,
        expected: impl Display,
        parse: impl FnOnce(&mut Cursor) -> Option<T>,
    ) -> Result<T, CheckError> {
        self.words.advance().map_err(CheckError::Io)?;
        let cursor = Cursor {
            rest: &self.words.word,
            ignores_case: self.ignores_case,
        };
        let Some(value) = cursor.whole(parse) else {
            let fault = match self.words.word[..] {
                [] => Fault::MissingOutput,
                _ => Fault::Format,
            };
            return Err(self.reject(fault, expected, self.words.describe(), None));
        };
        let (newlines, spaces, wanted) = match position {
            Position::FirstInOutput => (0, 0, "nothing"),
            Position::First => (1, 0, "one line break"),
            Position::Later => (0, 1, "one space"),
        };
        let gap = Gap {
            newlines,
            spaces,
            others: 0,
        };
        if self.words.gap != gap && self.odd_spacing.is_none() {
            let expected = format!("{wanted} before {}", self.words.describe());
            let found = match self.words.gap {
                Gap { newlines: 0, .. } if newlines == 1 => "none",
                found if found.newlines > newlines => "an extra line break",
                _ => "other blanks",
            };
            if self.has_exact_spacing {
                return Err(self.reject(Fault::Format, expected, found, None));
            }
            self.note_spacing(self.words.line, &expected, found);
        }
        Ok(value)
    }

    fn note_spacing(&mut self, line: u64, expected: &str, found: &str) {
        self.odd_spacing.get_or_insert(Rejection(Box::new(Details {
            case: self.case,
            line,
            fault: Fault::Format,
            expected: expected.into(),
            found: found.into(),
            steps: None,
            seconds: 0,
            cell: None,
        })));
    }

    fn reject(
        &mut self,
        fault: Fault,
        expected: impl Display,
        found: impl Display,
        cell: Option<Cell>,
    ) -> CheckError {
        self.reject_line(self.words.line, fault, expected, found, cell)
    }

    fn reject_line(
        &mut self,
        line: u64,
        fault: Fault,
        expected: impl Display,
        found: impl Display,
        cell: Option<Cell>,
    ) -> CheckError {
        CheckError::Rejected(Rejection(Box::new(Details {
            case: self.case,
            line,
            fault,
            expected: expected.to_string(),
            found: found.to_string(),
            steps: self.steps.take(),
            seconds: self.seconds,
            cell,
        })))
    }
}

impl<R> fmt::Debug for Checker<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Checker").field("case", &self.case)).finish_non_exhaustive()
    }
}

fn inside(maze: &Maze, place: Place) -> Option<Cell> {
    (place.cell()).filter(|cell| cell.row < maze.rows() && cell.col < maze.cols())
}
