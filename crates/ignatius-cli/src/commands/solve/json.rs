//! Answers as JSON, one line a case, streamed so that a long route is never held as text.
//!
//! There are only integers and fixed words to print, which serde_json does at half the speed.

use ignatius::Cell;
use ignatius::maze::{Event, Itinerary};
use std::io::{self, Write};

pub fn write_answer(out: &mut impl Write, case: u64, answer: Option<&Itinerary>) -> io::Result<()> {
    number(out, r#"{"case":"#, case)?;
    match answer {
        Some(route) => number(out, r#","seconds":"#, route.seconds())?,
        None => out.write_all(br#","seconds":null"#)?,
    }
    out.write_all(br#","events":["#)?;
    let mut opening = r#"{"second":"#;
    for event in answer.into_iter().flat_map(Itinerary::events) {
        match event {
            Event::Move { second, from, to } => {
                number(out, opening, second)?;
                cell(out, r#","type":"move","from":["#, from)?;
                cell(out, r#","to":["#, to)?;
            }
            Event::Fight { second, at } => {
                number(out, opening, second)?;
                cell(out, r#","type":"fight","at":["#, at)?;
            }
            _ => unreachable!("a maze has only moves and fights"),
        }
        out.write_all(b"}")?;
        opening = r#",{"second":"#;
    }
    out.write_all(b"]}\n")
}

fn number(out: &mut impl Write, before: &str, n: impl itoa::Integer) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    out.write_all(itoa::Buffer::new().format(n).as_bytes())
}

fn cell(out: &mut impl Write, before: &str, cell: Cell) -> io::Result<()> {
    number(out, before, cell.row)?;
    number(out, ",", cell.col)?;
    out.write_all(b"]")
}
