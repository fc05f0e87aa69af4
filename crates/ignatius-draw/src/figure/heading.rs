//! The title and the summary over a picture, and the measures that all layouts share.

use crate::font::Type;
use crate::palette;
use crate::scene::Scene;
use crate::shape::{Anchor, Shape};
use crate::words::wrap;

pub const MARGIN: f32 = 32.0;
const TITLE: Type = Type::bold(24.0);
const SUMMARY: Type = Type::regular(16.0);
pub const HEADING: Type = Type::bold(16.0);
/// Room for a heading or a line of the itinerary, under or over a narrow board.
pub const NARROWEST_PANEL: f32 = 230.0;

/// Draws them across a picture of this `width`, and returns where they end.
pub fn heading(scene: &Scene, width: f32, backdrop: &mut Vec<Shape>) -> f32 {
    let mut top = MARGIN - 6.0;
    for (text, font, colour) in [
        (&scene.title, TITLE, palette::INK),
        (&scene.summary, SUMMARY, palette::MUTED),
    ] {
        for line in wrap(text, |line| font.width(line) <= width - MARGIN * 2.0) {
            backdrop.push(Shape::text(
                [MARGIN, top + font.size * 0.75],
                Anchor::Start,
                line,
                font,
                colour,
            ));
            top += font.size * 1.5;
        }
    }
    top
}
