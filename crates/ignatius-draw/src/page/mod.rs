//! The replay page: one HTML file that holds its style, its script and what the engine found.
//!
//! The script searches nothing. It is given each cell's weight and arrival time, the shaded
//! ground and the walks; `unpack.js` reads what [`data`] writes. The files in `shared` draw and
//! play them, for this page and for the playground.

mod data;
mod numbers;
mod walk;

use super::scene::Scene;
use super::words::{escape, printable};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::json;
use std::io::{Result, Write};

const TEMPLATE: &str = include_str!("replay.html");
const CONTROLS: &str = include_str!("shared/controls.html");
const STYLE: &str = concat!(include_str!("shared/style.css"), include_str!("replay.css"));
const SCRIPT: &str = concat!(
    include_str!("shared/board.js"),
    include_str!("shared/dom.js"),
    include_str!("shared/gestures.js"),
    include_str!("shared/ground.js"),
    include_str!("shared/itinerary.js"),
    include_str!("shared/layout.js"),
    include_str!("shared/legend.js"),
    include_str!("shared/marks.js"),
    include_str!("shared/player.js"),
    include_str!("shared/rulers.js"),
    include_str!("shared/scene.js"),
    include_str!("shared/stage.js"),
    include_str!("shared/theme.js"),
    include_str!("shared/trail.js"),
    include_str!("shared/view.js"),
    include_str!("shared/walk.js"),
    include_str!("answer.js"),
    include_str!("unpack.js"),
    include_str!("replay.js"),
);
/// Past this many bytes a page is slow to open, and takes no more cases.
const FULL: usize = 20_000_000;
/// A case of more bytes than this is compressed.
const LARGE: usize = 1 << 17;

#[derive(Default)]
pub struct Page {
    /// JSON objects, with commas between them.
    cases: String,
    count: usize,
}

impl Page {
    /// Adds a case, which the picker lists as `label`.
    pub fn add(&mut self, scene: &Scene, label: &str) -> Result<()> {
        let mut data = data::of(scene);
        let text = data.to_string();
        if text.len() > LARGE {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(text.as_bytes())?;
            data = BASE64_STANDARD.encode(encoder.finish()?).into();
        }
        if self.count > 0 {
            self.cases.push(',');
        }
        // Without `<`, no string can end the script element or open a comment in it.
        let entry = json!({ "label": printable(label), "data": data });
        self.cases += &entry.to_string().replace('<', r"\u003c");
        self.count += 1;
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.cases.len() > FULL
    }

    /// If fewer than `wanted` cases were added, the page says so.
    pub fn write(&self, title: &str, wanted: usize, mut out: impl Write) -> Result<()> {
        // One pass over the template, so that nothing put into it is taken for a slot.
        for (index, part) in TEMPLATE.split("@@").enumerate() {
            match (index % 2, part) {
                (0, _) => write!(out, "{part}"),
                (_, "title") => write!(out, "{}", escape(title)),
                (_, "style") => write!(out, "{STYLE}"),
                (_, "controls") => write!(out, "{CONTROLS}"),
                (_, "cases") => write!(out, r#"{{"wanted":{wanted},"cases":[{}]}}"#, self.cases),
                (_, "script") => write!(out, "\"use strict\";\n{SCRIPT}"),
                _ => unreachable!("the template has no slot {part}"),
            }?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ground::{LEVELS, WALL_TINTS};
    use crate::palette::{self, Ramp, hex};

    #[test]
    fn the_page_has_the_colours_of_the_pictures() {
        let ramp = |ramp: Ramp| [0.0, 0.5, 1.0].map(|share| hex(ramp.at(share))).join(" ");
        for (name, colour) in [
            ("ink", hex(palette::INK)),
            ("wall", hex(palette::WALL)),
            ("unreached", hex(palette::UNREACHED)),
            ("monster", hex(palette::MONSTER)),
            ("route", hex(palette::ROUTE)),
            ("attempt", hex(palette::ATTEMPT)),
            ("link", hex(palette::LINK)),
            ("goal", hex(palette::GOAL)),
            ("arrival", ramp(Ramp::Time)),
            ("weight", ramp(Ramp::Weight)),
        ] {
            assert!(STYLE.contains(&format!("--{name}: {colour};")), "{name}");
        }
        assert!(SCRIPT.contains(&format!("const LEVELS = {LEVELS};")));
        assert!(SCRIPT.contains(&format!("const WALL_TINTS = {WALL_TINTS:?};")));
    }

    #[test]
    fn a_page_knows_how_many_cases_it_lacks() -> Result<()> {
        let mut page = Vec::new();
        Page::default().write("", 7, &mut page)?;
        assert!(String::from_utf8_lossy(&page).contains(r#"{"wanted":7,"cases":[]}"#));
        Ok(())
    }
}
