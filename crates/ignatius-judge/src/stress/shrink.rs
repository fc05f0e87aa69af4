//! Makes a failing input smaller while it stays legal and still fails.
//!
//! Each pass removes or simplifies runs of something (cases, rows, columns, cells), halving the
//! runs down to single items, as in delta debugging. Passes repeat until none makes progress.

use crate::case::{Case, FREE, LEGAL_SIDES};
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::ops::Range;

/// `fails` says whether an input still fails, or gives `None` to stop the search.
pub fn shrink(
    cases: Vec<Case>,
    fails: impl FnMut(&[Case]) -> anyhow::Result<Option<bool>>,
) -> anyhow::Result<Vec<Case>> {
    let mut search = Search {
        best: cases,
        fails,
        tried: HashSet::new(),
        is_stopped: false,
    };
    loop {
        let before = search.best.clone();
        search.pass(<[Case]>::len, |cases, run| {
            (run.len() < cases.len()).then(|| [&cases[..run.start], &cases[run.end..]].concat())
        })?;
        for index in 0..search.best.len() {
            search.shrink_case(index)?;
        }
        if search.is_stopped || search.best == before {
            return Ok(search.best);
        }
    }
}

struct Search<F> {
    best: Vec<Case>,
    fails: F,
    /// Hashes of the inputs tried, since a run of the program is the costly part.
    tried: HashSet<u64>,
    is_stopped: bool,
}

impl<F: FnMut(&[Case]) -> anyhow::Result<Option<bool>>> Search<F> {
    fn shrink_case(&mut self, index: usize) -> anyhow::Result<()> {
        let mut pass = |len: fn(&Case) -> usize, edit: fn(&Case, Range<usize>) -> Option<Case>| {
            let edit_one = |cases: &[Case], run| {
                let mut case = edit(&cases[index], run)?;
                case.mend_ends();
                let mut cases = cases.to_vec();
                cases[index] = case;
                Some(cases)
            };
            self.pass(|cases| len(&cases[index]), edit_one)
        };
        pass(
            |case| case.rows,
            |case, run| Some(case.select(&without(case.rows, run)?, &without(case.cols, 0..0)?)),
        )?;
        pass(
            |case| case.cols,
            |case, run| Some(case.select(&without(case.rows, 0..0)?, &without(case.cols, run)?)),
        )?;
        pass(
            |case| case.cells.len(),
            |case, run| Some(rewrite(case, run, |_| FREE)),
        )?;
        pass(
            |case| case.cells.len(),
            |case, run| Some(rewrite(case, run, weakest)),
        )?;
        pass(
            |case| case.cells.len(),
            |case, run| Some(rewrite(case, run, weaker)),
        )
    }

    /// Tries `edit` on runs of the `len` items, long runs first, and keeps each edit that fails.
    fn pass(
        &mut self,
        len: impl Fn(&[Case]) -> usize,
        edit: impl Fn(&[Case], Range<usize>) -> Option<Vec<Case>>,
    ) -> anyhow::Result<()> {
        let mut size = len(&self.best).next_power_of_two();
        while size > 0 {
            let mut start = 0;
            while start < len(&self.best) && !self.is_stopped {
                let run = start..len(&self.best).min(start + size);
                let is_kept = match edit(&self.best, run) {
                    Some(candidate) => self.keep_if_it_fails(candidate)?,
                    None => false,
                };
                // Two neighbours often go only together, so pairs are tried at every offset.
                if !is_kept {
                    start += if size == 2 { 1 } else { size };
                }
            }
            size /= 2;
        }
        Ok(())
    }

    fn keep_if_it_fails(&mut self, candidate: Vec<Case>) -> anyhow::Result<bool> {
        let hash = self.tried.hasher().hash_one(&candidate);
        if candidate == self.best || !self.tried.insert(hash) {
            return Ok(false);
        }
        let fails = (self.fails)(&candidate)?;
        self.is_stopped = fails.is_none();
        if fails == Some(true) {
            self.best = candidate;
        }
        Ok(fails == Some(true))
    }
}

/// The numbers below `len` but not in `run`, if they are enough for a side.
fn without(len: usize, run: Range<usize>) -> Option<Vec<usize>> {
    let kept: Vec<_> = (0..len).filter(|i| !run.contains(i)).collect();
    LEGAL_SIDES.contains(&kept.len()).then_some(kept)
}

fn rewrite(case: &Case, run: Range<usize>, simpler: fn(u8) -> u8) -> Case {
    let mut case = case.clone();
    for cell in &mut case.cells[run] {
        *cell = simpler(*cell);
    }
    case
}

fn weakest(cell: u8) -> u8 {
    if cell.is_ascii_digit() { b'1' } else { cell }
}

fn weaker(cell: u8) -> u8 {
    cell - u8::from(matches!(cell, b'2'..=b'9'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::to_text;
    use crate::family::{Dice, Family};
    use crate::strict::validate;
    use crate::verdict::answers;

    /// Shrinks a big input on which the fault shows, as a function of the right answers.
    fn shrunk(families: &[Family], shows: impl Fn(&str) -> bool) -> Vec<Case> {
        let fails = |cases: &[Case]| {
            let input = to_text(cases);
            assert!(validate(&input[..])?.is_ok());
            Ok(Some(shows(&String::from_utf8(answers(&input)?)?)))
        };
        let mut dice = Dice::new(1);
        let make = |family: &Family| family.make(24, 31, &mut dice).unwrap();
        let cases: Vec<_> = families.iter().map(make).collect();
        assert_eq!(fails(&cases).unwrap(), Some(true));
        shrink(cases, fails).unwrap()
    }

    #[test]
    fn a_fault_in_one_case_shrinks_to_the_smallest_maze() {
        let families = [Family::Open, Family::Monsters, Family::Snake];
        let cases = shrunk(&families, |answers| answers.contains("FIGHT"));
        assert_eq!(cases, [Case::from_rows(".. .1")]);
    }

    #[test]
    fn a_fault_that_needs_two_cases_keeps_two() {
        let families = [
            Family::Open,
            Family::Unreachable,
            Family::Detours,
            Family::Ties,
        ];
        let cases = shrunk(&families, |answers| answers.contains("hero.\nFINISH\nIt"));
        assert_eq!(cases, [".X X.", ".. .."].map(Case::from_rows));
    }

    #[test]
    fn stopping_keeps_the_input() {
        let cases = vec![Case::from_rows(".9. ...")];
        assert_eq!(shrink(cases.clone(), |_| Ok(None)).unwrap(), cases);
    }
}
