//! Finds the first fault in a program's output, and where to mark it.

use super::exhibit::{Exhibit, seconds, target};

use crate::input::{Input, name_of};
use anyhow::{Context, Result};
use ignatius::maze::{CheckError, Checker, Fault, Maze, Rejection};
use ignatius::{Cell, Direction, FieldOptions, Solver};
use ignatius_draw::{Attempt, Walk};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

/// The first case that `output` gets wrong, or the first of all if none is. Given `only`, that
/// case, whatever came before it.
pub fn first_fault(mazes: &[Maze], only: Option<usize>, output: &Path) -> Result<Exhibit> {
    let name = || name_of(output);
    let cases = only.map_or(0..mazes.len(), |case| case - 1..case);
    let mut text = BufReader::new(Input::open(Some(output))?.stream);
    let lines_before = skip_answers(&mut text, cases.start).with_context(name)?;

    let mut checker = Checker::new(text);
    let mut checked = mazes[cases.clone()]
        .iter()
        .try_for_each(|maze| checker.check(maze));
    if cases.end == mazes.len() {
        checked = checked.and_then(|()| checker.finish());
    }
    let exhibit =
        |index: usize| Exhibit::as_posed(&mazes[index], (mazes.len() > 1).then_some(index + 1));
    match checked {
        Ok(()) => {
            let mut exhibit = exhibit(cases.start)?;
            exhibit.verdict = Some(match cases.len() {
                1 => "The answer is right.".to_owned(),
                count => format!("All {count} answers are right."),
            });
            Ok(exhibit)
        }
        Err(CheckError::Rejected(rejection)) => {
            let index = cases.start + rejection.case() as usize - 1;
            accuse(
                exhibit(index)?,
                &mazes[index],
                &rejection,
                lines_before + rejection.line(),
            )
        }
        Err(error) => Err(error).with_context(name),
    }
}

/// Reads past `count` answers without judging them, and returns how many lines they took.
fn skip_answers(text: &mut impl BufRead, mut count: usize) -> io::Result<u64> {
    let (mut lines, mut line) = (0, Vec::new());
    while count > 0 && text.read_until(b'\n', &mut line)? > 0 {
        count -= usize::from(line.trim_ascii().ends_with(b"FINISH"));
        lines += 1;
        line.clear();
    }
    Ok(lines)
}

fn accuse(mut exhibit: Exhibit, maze: &Maze, rejection: &Rejection, line: u64) -> Result<Exhibit> {
    let (fault, expected, found) = (rejection.fault(), rejection.expected(), rejection.found());
    let mut verdict =
        format!("Line {line} of the answer, {fault}: expected {expected}, found {found}.");
    if fault == Fault::ExtraOutput {
        // Every route was right, so there is nothing to set beside this one.
        exhibit.verdict = Some(verdict);
        return Ok(exhibit);
    }
    let walked: Vec<Cell> = rejection.walked().collect();
    let mut cell = rejection.cell().or(walked.last().copied());
    if fault == Fault::SlowRoute
        && let Some([from, to]) = wrong_turn(maze, &walked)?
    {
        verdict += &format!(" The step {from}->{to} is the first to lose time.");
        cell = Some(to);
    }
    let mut places = seconds(maze, walked.iter().copied());
    if !matches!(
        fault,
        Fault::SlowRoute | Fault::Unfinished | Fault::Jump | Fault::Trap | Fault::ExtraFight
    ) {
        // The last monster may have been fought in part or not at all, so no fight is claimed.
        let unproven = walked
            .last()
            .and_then(|&last| maze.hit_points(last))
            .unwrap_or(0);
        places.truncate(places.len() - usize::from(unproven));
    }
    exhibit.attempt = Some(Attempt {
        walk: Walk::by_the_second(places),
        fault: cell,
    });
    exhibit.verdict = Some(verdict);
    Ok(exhibit)
}

/// The first step that no fastest route from its cell takes.
fn wrong_turn(maze: &Maze, walked: &[Cell]) -> Result<Option<[Cell; 2]>> {
    let towards = FieldOptions::new().with_direction(Direction::Towards);
    let remaining = Solver::new().field_with(maze.grid(), [target(maze)], towards)?;
    let loses_time = |&[from, to]: &[Cell; 2]| {
        let by_this_step = maze.grid().get(to)?.exact()? + remaining.cost(to)?.exact()?;
        Some(remaining.cost(from)? < by_this_step)
    };
    let mut steps = walked.windows(2).map(|step| [step[0], step[1]]);
    Ok(steps.find(|step| loses_time(step) == Some(true)))
}
