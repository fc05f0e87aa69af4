//! Finds the first fault in a program's output, and where to mark it.

use super::transcript::Transcript;
use crate::exhibit::{Exhibit, seconds, target};
use crate::input::{Input, name_of};
use anyhow::{Context, Result};
use ignatius::maze::{CheckError, Checker, Fault, Maze, Rejection};
use ignatius::{Cell, Direction, FieldOptions, Solver};
use ignatius_draw::{Attempt, TimedWalk};
use std::io::BufReader;
use std::path::Path;

/// The first case that `output` gets wrong, or the first of all if none is. Given `only`, that
/// case, whatever came before it.
pub fn first_fault(mazes: &[Maze], only: Option<usize>, output: &Path) -> Result<Exhibit> {
    let name = || name_of(output);
    let exhibit =
        |index: usize| Exhibit::as_posed(&mazes[index], (mazes.len() > 1).then_some(index + 1));
    let cases = only.map_or(0..mazes.len(), |case| case - 1..case);
    let mut text = Transcript::new(BufReader::new(Input::open(Some(output))?.stream));
    text.skip_answers(cases.start).with_context(name)?;

    for index in cases.clone() {
        let lines_before = text.begin_answer();
        let mut checker = Checker::new(&mut text);
        let mut checked = checker.check(&mazes[index]);
        if index + 1 == mazes.len() {
            checked = checked.and_then(|()| checker.finish());
        }
        match checked {
            Ok(()) => {}
            Err(CheckError::Rejected(rejection)) => {
                let line = lines_before + rejection.line();
                let mut exhibit = exhibit(index)?;
                exhibit.verdict = Some(format!(
                    "Line {line} of the answer, {}: expected {}, found {}.",
                    rejection.fault(),
                    rejection.expected(),
                    rejection.found()
                ));
                let lines = text.end_answer().with_context(name)?;
                accuse(&mut exhibit, &mazes[index], &rejection, line, lines)?;
                return Ok(exhibit);
            }
            Err(error) => return Err(error).with_context(name),
        }
    }
    let mut exhibit = exhibit(cases.start)?;
    exhibit.verdict = Some(match cases.len() {
        1 => "The answer is right.".to_owned(),
        count => format!("All {count} answers are right."),
    });
    Ok(exhibit)
}

/// Adds the answer, which has these numbered `lines` and was rejected at `line`.
fn accuse(
    exhibit: &mut Exhibit,
    maze: &Maze,
    rejection: &Rejection,
    line: u64,
    lines: Vec<(u64, String)>,
) -> Result<()> {
    let fault = rejection.fault();
    let mut places = seconds(maze, rejection.walked());
    let sound = rejection.seconds() as usize;
    places.truncate(sound + 1);
    let is_in_opening = places.is_empty() || lines.first().is_some_and(|first| first.0 == line);
    let is_in_a_second = !is_in_opening && fault != Fault::ExtraOutput;
    let mut attempt = Attempt {
        heading: match fault {
            Fault::ExtraOutput => "The answer runs on",
            _ if !places.is_empty() => "The answer",
            _ if lines.is_empty() => "The answer is missing",
            Fault::MissingOutput => "The answer is cut short",
            Fault::WrongNoRoute => "The answer: no route",
            Fault::Trap => "The answer starts on a trap",
            _ => "The answer cannot be read",
        },
        fault: rejection.cell().or(places.last().copied()),
        second: is_in_a_second.then_some(sound + 1),
        walk: None,
        line,
        lines,
    };
    if fault == Fault::SlowRoute
        && let Some(second) = wrong_turn(maze, &places)?
    {
        let (from, to) = (places[second - 1], places[second]);
        *exhibit.verdict.get_or_insert_default() +=
            &format!(" The step {from}->{to} is the first to lose time.");
        (attempt.fault, attempt.second) = (Some(to), Some(second));
        let label = format!("{second}s:");
        let has_step = |text: &str| text.split_whitespace().any(|word| word.starts_with(&label));
        let found = attempt.lines.iter().find(|(_, text)| has_step(text));
        attempt.line = found.map_or(line, |&(number, _)| number);
    }
    attempt.walk = TimedWalk::by_the_second(places);
    exhibit.attempt = Some(attempt);
    Ok(())
}

/// The second of the first step that no fastest route from its cell takes.
fn wrong_turn(maze: &Maze, places: &[Cell]) -> Result<Option<usize>> {
    let towards = FieldOptions::new().with_direction(Direction::Towards);
    let remaining = Solver::new().field_with(maze.grid(), [target(maze)], towards)?;
    let loses_time = |from: Cell, to: Cell| {
        let by_this_step = maze.grid().get(to)?.exact()? + remaining.cost(to)?.exact()?;
        Some(from != to && remaining.cost(from)? < by_this_step)
    };
    Ok((1..places.len()).find(|&at| loses_time(places[at - 1], places[at]) == Some(true)))
}
