//! SVG output. Small grids are drawn as vectors, and large ones embedded as a bounded bitmap.

use super::figure::{self, Detail};
use super::ground::Bitmap;
use super::palette::{self, hex};
use super::scene::Scene;
use super::shape::{Anchor, Point, Shape};
use super::words::escape;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::BTreeMap;
use std::io::{Result, Write};
use std::rc::Rc;

const DETAIL: Detail = Detail {
    density: 1.0,
    points: 25_000,
    captions: false,
};
const MOST_VECTOR_CELLS: usize = 128 * 128;

pub fn write(scene: &Scene, mut out: impl Write) -> Result<()> {
    let ([width, height], shapes) = figure::still(scene, DETAIL)?;
    let mut drawing = Drawing::default();
    let body = drawing.elements(&shapes)?;
    write!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="'DejaVu Sans', Verdana, sans-serif" stroke-linecap="round" stroke-linejoin="round">
<title>{}</title>
<desc>{}</desc>
<defs>
{}</defs>
<rect width="{width}" height="{height}" fill="{}"/>
{body}</svg>
"#,
        escape(&scene.title),
        escape(&scene.summary),
        drawing.definitions,
        hex(palette::PAPER),
    )?;
    Ok(())
}

#[derive(Default)]
struct Drawing {
    definitions: String,
    /// The shared stamps that are defined so far. A stamp's id is its place here.
    stamps: Vec<Rc<[Shape]>>,
}

impl Drawing {
    fn elements(&mut self, shapes: &[Shape]) -> Result<String> {
        shapes
            .iter()
            .map(|shape| Ok(self.element(shape)? + "\n"))
            .collect()
    }

    fn element(&mut self, shape: &Shape) -> Result<String> {
        Ok(match shape {
            Shape::Rect { corner, size, fill } => {
                format!(r#"<rect {} fill="{}"/>"#, frame(*corner, *size), hex(*fill))
            }
            Shape::Disc {
                centre,
                radius,
                fill,
            } => {
                let [x, y, radius] = [centre[0], centre[1], *radius].map(short);
                format!(
                    r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{}"/>"#,
                    hex(*fill)
                )
            }
            Shape::Polygon { points, fill, rim } => format!(
                r#"<polygon points="{}" fill="{}" stroke="{}" stroke-width="{}"/>"#,
                list(points),
                hex(*fill),
                hex(palette::INK),
                short(*rim)
            ),
            Shape::Line {
                points,
                width,
                colour,
                opacity,
            } => format!(
                r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" stroke-opacity="{opacity}"/>"#,
                list(points),
                hex(*colour),
                short(*width)
            ),
            Shape::Text {
                at,
                anchor,
                text,
                font,
                colour,
            } => {
                let [x, y, size] = [at[0], at[1] + font.drop(), font.size].map(short);
                let anchor = match anchor {
                    Anchor::Start => "",
                    Anchor::Middle => r#" text-anchor="middle""#,
                    Anchor::End => r#" text-anchor="end""#,
                };
                let weight = if font.bold {
                    r#" font-weight="bold""#
                } else {
                    ""
                };
                let (fill, text) = (hex(*colour), escape(text));
                format!(
                    r#"<text x="{x}" y="{y}" font-size="{size}" fill="{fill}"{anchor}{weight}>{text}</text>"#
                )
            }
            Shape::Cells {
                corner,
                size,
                bitmap,
            } if bitmap.pixels.len() <= MOST_VECTOR_CELLS => vector_cells(*corner, *size, bitmap),
            Shape::Cells {
                corner,
                size,
                bitmap,
            } => {
                // Many viewers blur a bitmap when they enlarge it, so it is enlarged beforehand.
                let zoom = [
                    size[0] / bitmap.width as f32,
                    size[1] / bitmap.height as f32,
                ];
                let file = super::png::encode(bitmap, zoom.map(|zoom| (zoom as usize).max(1)))?;
                format!(
                    r#"<image {} preserveAspectRatio="none" xlink:href="data:image/png;base64,{}"/>"#,
                    frame(*corner, *size),
                    BASE64_STANDARD.encode(file)
                )
            }
            Shape::Stamp { at, shapes } => {
                let [x, y] = at.map(short);
                if Rc::strong_count(shapes) == 1 {
                    format!(
                        "<g transform=\"translate({x} {y})\">\n{}</g>",
                        self.elements(shapes)?
                    )
                } else {
                    format!(
                        r##"<use xlink:href="#s{}" x="{x}" y="{y}"/>"##,
                        self.define(shapes)?
                    )
                }
            }
        })
    }

    fn define(&mut self, stamp: &Rc<[Shape]>) -> Result<usize> {
        if let Some(id) = self
            .stamps
            .iter()
            .position(|known| Rc::ptr_eq(known, stamp))
        {
            return Ok(id);
        }
        let (elements, id) = (self.elements(stamp)?, self.stamps.len());
        self.definitions += &format!("<g id=\"s{id}\">\n{elements}</g>\n");
        self.stamps.push(Rc::clone(stamp));
        Ok(id)
    }
}

/// A path for each colour, with a rectangle for each run of cells.
fn vector_cells([x, y]: Point, size: Point, bitmap: &Bitmap) -> String {
    let mut paths = BTreeMap::<u8, String>::new();
    for (row, pixels) in bitmap.pixels.chunks(bitmap.width).enumerate() {
        let mut col = 0;
        for run in pixels.chunk_by(|a, b| a == b) {
            *paths.entry(run[0]).or_default() += &format!("M{col} {row}h{0}v1h-{0}z", run.len());
            col += run.len();
        }
    }
    let (across, down) = (
        size[0] / bitmap.width as f32,
        size[1] / bitmap.height as f32,
    );
    let mut group = format!(
        "<g transform=\"translate({x} {y}) scale({across} {down})\" shape-rendering=\"crispEdges\">\n"
    );
    for (index, path) in paths {
        let fill = hex(bitmap.palette[usize::from(index)]);
        group += &format!("<path fill=\"{fill}\" d=\"{path}\"/>\n");
    }
    group + "</g>"
}

fn frame(corner: Point, size: Point) -> String {
    let ([x, y], [width, height]) = (corner.map(short), size.map(short));
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

fn list(points: &[Point]) -> String {
    let pairs: Vec<_> = points
        .iter()
        .map(|&[x, y]| format!("{},{}", short(x), short(y)))
        .collect();
    pairs.join(" ")
}

/// A tenth of a point is finer than the eye.
fn short(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}
