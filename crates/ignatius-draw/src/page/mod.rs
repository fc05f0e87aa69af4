//! The replay page: one HTML file that holds its style, its script and what the engine found.
//!
//! The script searches nothing. It is given each cell's weight and arrival time, the shaded
//! ground and the walks; `case.js` reads what [`data`] writes.

mod data;

use super::palette::{self, hex};
use super::scene::Scene;
use super::words::escape;
use anyhow::Result;
use std::io::Write;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    include_str!("layout.js"),
    include_str!("case.js"),
    include_str!("marks.js"),
    include_str!("board.js"),
    include_str!("itinerary.js"),
    include_str!("player.js"),
);
/// Past this many bytes a page is slow to open, and takes no more cases.
const FULL: usize = 20_000_000;

#[derive(Default)]
pub struct Page {
    /// JSON objects, with commas between them.
    cases: String,
}

impl Page {
    /// Adds a case, which the picker lists as `label`.
    pub fn add(&mut self, scene: &Scene, label: &str) {
        if !self.cases.is_empty() {
            self.cases.push(',');
        }
        // Without `<`, no string can end the script element or open a comment in it.
        self.cases += &data::of(scene, label).to_string().replace('<', r"\u003c");
    }

    pub fn is_full(&self) -> bool {
        self.cases.len() > FULL
    }

    pub fn write(&self, title: &str, mut out: impl Write) -> Result<()> {
        let colours = [
            ("ink", palette::INK),
            ("muted", palette::MUTED),
            ("wall", palette::WALL),
            ("monster", palette::MONSTER),
            ("route", palette::ROUTE),
            ("attempt", palette::ATTEMPT),
            ("link", palette::LINK),
            ("goal", palette::GOAL),
        ];
        let colours = colours
            .map(|(name, colour)| format!("--{name}:{};", hex(colour)))
            .concat();
        // One pass over the template, so that nothing put into it is taken for a slot.
        for (index, part) in TEMPLATE.split("@@").enumerate() {
            match (index % 2, part) {
                (0, _) => write!(out, "{part}"),
                (_, "title") => write!(out, "{}", escape(title)),
                (_, "style") => write!(out, ":root{{{colours}}}\n{STYLE}"),
                (_, "cases") => write!(out, "[{}]", self.cases),
                (_, "script") => write!(out, "\"use strict\";\n{SCRIPT}"),
                _ => unreachable!("the template has no slot {part}"),
            }?;
        }
        Ok(())
    }
}
