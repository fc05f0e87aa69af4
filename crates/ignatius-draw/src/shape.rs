//! The few shapes that pictures are made of, measured in points from the top left.

use super::font::Type;
use super::ground::Bitmap;
use super::palette::Rgb;
use std::rc::Rc;

pub type Point = [f32; 2];

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone)]
pub enum Shape {
    Rect {
        corner: Point,
        size: Point,
        fill: Rgb,
    },
    Disc {
        centre: Point,
        radius: f32,
        fill: Rgb,
    },
    /// Filled, with an outline `rim` wide in ink.
    Polygon {
        points: Vec<Point>,
        fill: Rgb,
        rim: f32,
    },
    /// With round ends and joins.
    Line {
        points: Vec<Point>,
        width: f32,
        colour: Rgb,
        opacity: f32,
    },
    /// `at` is level with the middle of a digit.
    Text {
        at: Point,
        anchor: Anchor,
        text: String,
        font: Type,
        colour: Rgb,
    },
    /// A bitmap stretched over a rectangle.
    Cells {
        corner: Point,
        size: Point,
        bitmap: Rc<Bitmap>,
    },
    /// Shapes drawn round the origin and moved to `at`. An SVG holds shared shapes once.
    Stamp { at: Point, shapes: Rc<[Shape]> },
}

impl Shape {
    pub fn disc(centre: Point, radius: f32, fill: Rgb) -> Self {
        Self::Disc {
            centre,
            radius,
            fill,
        }
    }

    pub fn line(points: impl Into<Vec<Point>>, width: f32, colour: Rgb) -> Self {
        Self::Line {
            points: points.into(),
            width,
            colour,
            opacity: 1.0,
        }
    }

    pub fn text(
        at: Point,
        anchor: Anchor,
        text: impl Into<String>,
        font: Type,
        colour: Rgb,
    ) -> Self {
        Self::Text {
            at,
            anchor,
            text: text.into(),
            font,
            colour,
        }
    }

    pub fn stamp(at: Point, shapes: impl Into<Rc<[Self]>>) -> Self {
        Self::Stamp {
            at,
            shapes: shapes.into(),
        }
    }
}
