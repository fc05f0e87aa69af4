//! The problem's statement, which is written once, in LaTeX.

use crate::case::{Case, to_text};
use crate::verdict::answers;
use std::io::Write;

pub const LATEX: &str = include_str!("files/problem.en.tex");

/// All the markup that the statement uses, and what stands for it in plain text.
const MARKUP: [(&str, &str); 11] = [
    ("\\begin{verbatim}\n", ""),
    ("\\end{verbatim}\n", ""),
    ("\\problemname{", ""),
    ("\\section*{", ""),
    ("\\texttt{", ""),
    ("\\emph{", ""),
    ("\\le", "<="),
    ("``", "\""),
    ("''", "\""),
    ("}", ""),
    ("$", ""),
];

/// The statement with its samples, which a LaTeX template would otherwise add.
pub fn plain_text(samples: &[Vec<Case>]) -> anyhow::Result<Vec<u8>> {
    let plain = |text: String, &(markup, plain): &(&str, &str)| text.replace(markup, plain);
    let mut text = MARKUP.iter().fold(LATEX.into(), plain).into_bytes();
    for (number, cases) in (1..).zip(samples) {
        let input = to_text(cases);
        write!(text, "\nSample input {number}\n\n")?;
        text.extend(&input);
        write!(text, "\nSample output {number}\n\n")?;
        text.extend(answers(&input)?);
    }
    Ok(text)
}
