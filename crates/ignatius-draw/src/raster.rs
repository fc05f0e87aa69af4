//! Shapes painted as pixels.

use super::font::Type;
use super::ground::Bitmap;
use super::palette::{self, Rgb};
use super::shape::{Anchor, Point, Shape};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

/// Filling a path takes more than linear time, so a long line is stroked in pieces.
const PIECE: usize = 512;

#[derive(Clone)]
pub struct Raster {
    pixmap: Pixmap,
    /// Pixels for each point.
    density: f32,
}

impl Raster {
    /// Blank paper of a size in points.
    pub fn new(size: Point, density: f32) -> Self {
        let [width, height] = size.map(|length| (length * density).ceil() as u32);
        let mut pixmap = Pixmap::new(width, height).expect("a figure is of a modest size");
        pixmap.data_mut().fill(u8::MAX);
        Self { pixmap, density }
    }

    pub fn width(&self) -> usize {
        self.pixmap.width() as usize
    }

    pub fn height(&self) -> usize {
        self.pixmap.height() as usize
    }

    /// Red, green, blue and a full alpha, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.pixmap.data().as_chunks().0
    }

    pub fn paint(&mut self, shapes: &[Shape]) {
        self.paint_at(shapes, [0.0, 0.0]);
    }

    fn paint_at(&mut self, shapes: &[Shape], origin: Point) {
        let density = self.density;
        let place = |point: &Point| [0, 1].map(|axis| (origin[axis] + point[axis]) * density);
        for shape in shapes {
            match shape {
                Shape::Rect { corner, size, fill } => {
                    let [x, y] = place(corner);
                    let rect = Rect::from_xywh(x, y, size[0] * density, size[1] * density);
                    self.fill(rect.map(PathBuilder::from_rect), *fill);
                }
                Shape::Disc {
                    centre,
                    radius,
                    fill,
                } => {
                    let [x, y] = place(centre);
                    self.fill(PathBuilder::from_circle(x, y, radius * density), *fill);
                }
                Shape::Polygon { points, fill, rim } => {
                    let outline = path(points.iter().chain(points.first()).map(place));
                    self.fill(outline.clone(), *fill);
                    // A width of zero would be a hairline.
                    self.stroke(outline.filter(|_| *rim > 0.0), *rim, palette::INK, 1.0);
                }
                Shape::Line {
                    points,
                    width,
                    colour,
                    opacity,
                } => {
                    for first in (0..points.len() - 1).step_by(PIECE) {
                        let piece = points[first..].iter().take(PIECE + 1);
                        self.stroke(path(piece.map(place)), *width, *colour, *opacity);
                    }
                }
                Shape::Text {
                    at,
                    anchor,
                    text,
                    font,
                    colour,
                } => {
                    let font = Type {
                        size: font.size * density,
                        ..*font
                    };
                    self.text(place(at), *anchor, text, font, *colour);
                }
                Shape::Cells {
                    corner,
                    size,
                    bitmap,
                } => {
                    self.cells(place(corner), size.map(|length| length * density), bitmap);
                }
                Shape::Stamp { at, shapes } => {
                    self.paint_at(shapes, [origin[0] + at[0], origin[1] + at[1]])
                }
            }
        }
    }

    fn fill(&mut self, path: Option<Path>, colour: Rgb) {
        if let Some(path) = path {
            self.pixmap.fill_path(
                &path,
                &paint(colour, 1.0),
                FillRule::Winding,
                Transform::identity(),
                None,
            );
        }
    }

    fn stroke(&mut self, path: Option<Path>, width: f32, colour: Rgb, opacity: f32) {
        let stroke = Stroke {
            width: width * self.density,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        if let Some(path) = path {
            self.pixmap.stroke_path(
                &path,
                &paint(colour, opacity),
                &stroke,
                Transform::identity(),
                None,
            );
        }
    }

    fn text(&mut self, [x, y]: Point, anchor: Anchor, text: &str, font: Type, colour: Rgb) {
        let left = match anchor {
            Anchor::Start => x,
            Anchor::Middle => x - font.width(text) / 2.0,
            Anchor::End => x - font.width(text),
        };
        font.draw(text, [left, (y + font.drop()).round()], |x, y, share| {
            if let Some(pixel) = self.pixel(x as usize, y as usize) {
                *pixel = palette::mix(*pixel, colour, share.into());
            }
        });
    }

    /// Each pixel takes the mean of the bitmap under it. That keeps the edges of cells sharp, and
    /// makes no stripes when a cell is not a whole number of pixels.
    fn cells(&mut self, corner: Point, size: Point, bitmap: &Bitmap) {
        let columns = overlaps(size[0].round() as usize, bitmap.width);
        let rows = overlaps(size[1].round() as usize, bitmap.height);
        for (y, &(above, below, down)) in (corner[1].round() as usize..).zip(&rows) {
            for (x, &(left, right, across)) in (corner[0].round() as usize..).zip(&columns) {
                let blend = |a, b, share| {
                    if share == 0.0 {
                        a
                    } else {
                        palette::mix(a, b, share)
                    }
                };
                let along = |row| blend(bitmap.at(left, row), bitmap.at(right, row), across);
                if let Some(pixel) = self.pixel(x, y) {
                    *pixel = blend(along(above), along(below), down);
                }
            }
        }
    }

    fn pixel(&mut self, x: usize, y: usize) -> Option<&mut Rgb> {
        let index = (x < self.width() && y < self.height()).then(|| (y * self.width() + x) * 4)?;
        self.pixmap.data_mut()[index..].first_chunk_mut()
    }
}

/// For each of `pixels` laid over `cells`: its first and last cell, and the last one's share of it.
fn overlaps(pixels: usize, cells: usize) -> Vec<(usize, usize, f64)> {
    let overlap = |pixel: usize| {
        let (start, end) = (pixel * cells, (pixel + 1) * cells);
        let (first, last) = (start / pixels, (end - 1) / pixels);
        let share = if first == last {
            0.0
        } else {
            (end - last * pixels) as f64 / cells as f64
        };
        (first, last, share)
    };
    (0..pixels).map(overlap).collect()
}

fn path(mut points: impl Iterator<Item = Point>) -> Option<Path> {
    let mut path = PathBuilder::new();
    let [x, y] = points.next()?;
    path.move_to(x, y);
    points.for_each(|[x, y]| path.line_to(x, y));
    path.finish()
}

fn paint([red, green, blue]: Rgb, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    paint
}
