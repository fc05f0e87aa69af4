//! The marks, drawn round the origin for the board and the legend alike.

use crate::font::Type;
use crate::palette::{self, Rgb};
use crate::shape::{Anchor, Point, Shape};
use std::f32::consts::PI;

const ORIGIN: Point = [0.0, 0.0];

/// A number on a disc that fits it.
pub fn label(text: &str, font: Type, fill: Rgb) -> Vec<Shape> {
    let radius = (font.width(text) * 0.5 + font.size * 0.3).max(font.size * 0.85);
    badge(text, radius, font, fill)
}

fn badge(text: &str, radius: f32, font: Type, fill: Rgb) -> Vec<Shape> {
    vec![
        Shape::disc(ORIGIN, radius, fill),
        Shape::text(ORIGIN, Anchor::Middle, text, font, palette::ink_on(fill)),
    ]
}

pub fn monster(hit_points: u8, radius: f32, fill: Rgb) -> Vec<Shape> {
    let font = Type::bold((radius * 1.3).max(6.2));
    badge(&hit_points.to_string(), radius, font, fill)
}

pub fn start(radius: f32) -> Vec<Shape> {
    [
        (0.86, palette::INK),
        (0.68, palette::PAPER),
        (0.34, palette::INK),
    ]
    .map(|(share, fill)| Shape::disc(ORIGIN, radius * share, fill))
    .into()
}

pub fn goal(radius: f32) -> Vec<Shape> {
    let star = star(5, radius * 1.1, radius * 0.52, palette::GOAL, radius * 0.14);
    vec![Shape::stamp([0.0, radius * 0.08], [star])]
}

pub fn fault(radius: f32) -> Vec<Shape> {
    let arm = radius * 0.36;
    let stroke =
        |rise: f32| Shape::line([[-arm, -rise], [arm, rise]], radius * 0.26, palette::PAPER);
    vec![
        Shape::disc(ORIGIN, radius * 1.14, palette::PAPER),
        Shape::disc(ORIGIN, radius, palette::ATTEMPT),
        stroke(arm),
        stroke(-arm),
    ]
}

/// A face, looking along `gaze`, which is at most 1 long on each axis.
pub fn hero(radius: f32, fill: Rgb, gaze: Point) -> Vec<Shape> {
    let mut shapes = vec![
        Shape::disc(ORIGIN, radius * 1.14, palette::PAPER),
        Shape::disc(ORIGIN, radius, fill),
    ];
    for side in [-0.36, 0.36] {
        let eye = |reach: f32| {
            [
                (side + gaze[0] * reach) * radius,
                (gaze[1] * reach - 0.12) * radius,
            ]
        };
        shapes.push(Shape::disc(eye(0.1), radius * 0.3, palette::PAPER));
        shapes.push(Shape::disc(eye(0.22), radius * 0.15, palette::INK));
    }
    shapes
}

/// The flash of a blow.
pub fn blow(radius: f32) -> Shape {
    star(9, radius, radius * 0.66, palette::MONSTER, radius * 0.05)
}

fn star(tips: u8, outer: f32, inner: f32, fill: Rgb, rim: f32) -> Shape {
    let point = |index: u8| {
        let (sin, cos) = (f32::from(index) * PI / f32::from(tips)).sin_cos();
        let reach = if index.is_multiple_of(2) {
            outer
        } else {
            inner
        };
        [reach * sin, -reach * cos]
    };
    Shape::Polygon {
        points: (0..tips * 2).map(point).collect(),
        fill,
        rim,
    }
}
