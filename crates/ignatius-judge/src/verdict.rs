//! Checks a whole output against a whole input.

use anyhow::Context;
use ignatius::maze::{CheckError, Checker, Reader, Rejection, write_answer};
use std::io::BufRead;

/// A right output.
pub struct Accepted {
    pub cases: u64,
    /// The first blanks that a strict judge would not accept.
    pub odd_spacing: Option<Rejection>,
}

/// Gives the verdict. An error is never the output's fault.
pub fn judge(
    input: impl BufRead,
    input_name: &str,
    mut checker: Checker<impl BufRead>,
) -> anyhow::Result<Result<Accepted, Rejection>> {
    let (mut cases, mut checked) = (0, Ok(()));
    // The input is read to its end even after a rejection, which a broken input would void.
    for maze in Reader::new(input) {
        let maze = maze.with_context(|| input_name.to_owned())?;
        checked = checked.and_then(|()| checker.check(&maze));
        cases += 1;
    }
    match checked.and_then(|()| checker.finish_noting_spacing()) {
        Ok(odd_spacing) => Ok(Ok(Accepted { cases, odd_spacing })),
        Err(CheckError::Rejected(rejection)) => Ok(Err(rejection)),
        Err(error) => Err(error.into()),
    }
}

/// `1 case`, `2 cases`.
pub fn count_cases(cases: u64) -> String {
    format!("{cases} case{}", if cases == 1 { "" } else { "s" })
}

/// What `ignatius solve` prints for an input of our own making.
pub fn answers(input: &[u8]) -> anyhow::Result<Vec<u8>> {
    let mut text = Vec::new();
    for maze in Reader::new(input) {
        write_answer(&mut text, maze?.solve()?.as_ref())?;
    }
    Ok(text)
}
