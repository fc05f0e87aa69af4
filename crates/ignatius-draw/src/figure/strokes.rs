//! Routes as lines on a board, which break at wrapped edges and arch over links; and their labels.

use super::board::Board;
use crate::font::Type;
use crate::palette::{self, Rgb};
use crate::passage::{Passage, Passages};
use crate::scene::Scene;
use crate::shape::{Anchor, Point, Shape};
use crate::timed_walk::TimedWalk;
use crate::words::printable;
use std::ops::RangeInclusive;

/// More links than this would hide the grid. Those that the route takes are drawn in any case.
pub const MOST_LINKS: usize = 200;

/// A route as it is drawn.
#[derive(Default)]
pub struct Strokes {
    /// Each is walked without a break.
    pub lines: Vec<Vec<Point>>,
    pub links: Vec<[Point; 2]>,
    /// For each step over an edge, a point on the edge and the way that it goes, out and then in.
    pub wraps: Vec<[Point; 2]>,
}

impl Strokes {
    /// A walk over some of its beats. Of the turns, it keeps those that are `spacing` apart.
    pub fn new(
        passages: &Passages,
        board: &Board,
        walk: &TimedWalk,
        beats: RangeInclusive<usize>,
        spacing: f32,
    ) -> Self {
        let (first, end) = beats.into_inner();
        let mut strokes = Self::default();
        let mut line = vec![board.position(walk, first)];
        let mut heading = None;
        let steps = (first..).zip(walk.places()[first..=end].windows(2));
        for (beat, pair) in steps.filter(|(_, pair)| pair[0] != pair[1]) {
            let (turn, last) = (board.position(walk, beat), line[line.len() - 1]);
            let passage = passages.between(pair[0], pair[1]);
            if let Passage::Move(offset) = passage {
                let is_far = (turn[0] - last[0]).abs().max((turn[1] - last[1]).abs()) >= spacing;
                // Among hexagons, the same move can lean either way.
                let is_turn =
                    heading.replace(offset) != heading || board.layout.hex_axis().is_some();
                let is_turn = walk.spot(beat).map_or(is_turn, |spot| spot.is_corner);
                line.extend((is_turn && is_far).then_some(turn));
                continue;
            }
            let arrival = board.centre(pair[1]);
            let mut next = vec![arrival];
            line.push(turn);
            if let Passage::Wrap(offset) = passage {
                let beyond = board.beyond(pair[0], offset);
                let way = [0, 1].map(|axis| beyond[axis] - turn[axis]);
                let share = board.share_inside(turn, way);
                let (out, back) = (moved(turn, way, share), moved(arrival, way, share - 1.0));
                line.push(out);
                next.insert(0, back);
                strokes.wraps.extend([[out, way], [back, way]]);
            } else {
                strokes.links.push([turn, arrival]);
            }
            strokes.lines.push(std::mem::replace(&mut line, next));
            heading = None;
        }
        line.push(board.position(walk, end));
        strokes.lines.push(line);
        strokes
    }

    /// The points of the longest line. Those of the breaks cannot be thinned.
    pub fn longest(&self) -> usize {
        self.lines.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn casing(self, width: f32) -> impl Iterator<Item = Shape> {
        self.lines
            .into_iter()
            .map(move |line| Shape::line(line, width, palette::PAPER))
    }

    pub fn shapes(self, width: f32, colour: Rgb) -> Vec<Shape> {
        let lines = self
            .lines
            .into_iter()
            .map(|line| Shape::line(line, width, colour));
        let mut shapes: Vec<_> = lines.collect();
        for [from, to] in self.links {
            shapes.extend(arch(from, to, (width * 0.6).clamp(2.0, 5.0), colour));
        }
        let size = (width * 1.3).clamp(6.0, 12.0);
        shapes.extend(
            self.wraps
                .into_iter()
                .map(|[at, way]| arrowhead(at, way, size, colour)),
        );
        shapes
    }
}

fn moved(point: Point, by: Point, times: f32) -> Point {
    [0, 1].map(|axis| point[axis] + by[axis] * times)
}

/// A triangle round `at` that points along `way`.
fn arrowhead(at: Point, way: Point, size: f32, fill: Rgb) -> Shape {
    let [x, y] = way.map(|part| part * size / way[0].hypot(way[1]).max(1e-6));
    let points = [
        [x, y],
        [-0.6 * x - 0.8 * y, -0.6 * y + 0.8 * x],
        [-0.6 * x + 0.8 * y, -0.6 * y - 0.8 * x],
    ];
    Shape::Polygon {
        points: points.map(|point| moved(at, point, 1.0)).into(),
        fill,
        rim: 0.0,
    }
}

/// A dashed curve with an arrow on it. It bends to its left, so a link and its reverse lie apart.
pub fn arch(from: Point, to: Point, width: f32, colour: Rgb) -> Vec<Shape> {
    let way = [to[0] - from[0], to[1] - from[1]];
    let length = way[0].hypot(way[1]).max(1e-6);
    let rise = (length * 0.15).min(28.0) / length;
    let at = |share: f32| {
        moved(
            moved(from, way, share),
            [way[1], -way[0]],
            4.0 * share * (1.0 - share) * rise,
        )
    };
    let count = ((length / (width * 4.5)).round() as usize).clamp(1, 80);
    let dashes =
        (0..count).map(|dash| [0.2, 0.7].map(|part| at((dash as f32 + part) / count as f32)));
    let mut shapes: Vec<_> = dashes
        .clone()
        .map(|dash| Shape::line(dash, width + 2.0, palette::PAPER))
        .collect();
    shapes.extend(dashes.map(|dash| Shape::line(dash, width, colour)));
    shapes.push(arrowhead(at(0.5), way, width * 2.0 + 4.5, palette::PAPER));
    shapes.push(arrowhead(at(0.5), way, width * 2.0 + 2.5, colour));
    shapes
}

/// The links and the routes that lie under the one that is replayed.
pub fn underlay(scene: &Scene, board: &Board, shapes: &mut Vec<Shape>) {
    let overlay = &scene.overlay;
    let passages = Passages::new(scene);
    let walked = scene.route.as_ref().map_or(&[][..], |walk| walk.places());
    let radius = (board.unit() * 0.4).max(4.0);
    for &(from, to) in overlay
        .links
        .iter()
        .take_while(|_| overlay.links.len() <= MOST_LINKS)
    {
        let ends = [from, to].map(|end| board.centre(end));
        let is_taken = walked.windows(2).any(|step| step == [from, to])
            && passages.between(from, to) == Passage::Link;
        if !is_taken {
            shapes.extend(arch(ends[0], ends[1], 1.8, palette::LINK));
        }
        for centre in ends {
            let ring =
                (0..=24_u8).map(|part| (f32::from(part) * std::f32::consts::TAU / 24.0).sin_cos());
            let ring: Vec<_> = ring.map(|(y, x)| moved(centre, [x, y], radius)).collect();
            shapes.push(Shape::line(ring, 1.8, palette::LINK));
        }
    }
    let width = if overlay.routes.len() > 100 { 1.2 } else { 2.5 };
    let strokes =
        |route: &TimedWalk| Strokes::new(&passages, board, route, 0..=route.last_beat(), 1.5);
    shapes.extend(
        overlay
            .routes
            .iter()
            .flat_map(|route| strokes(route).casing(width + 1.6)),
    );
    shapes.extend(
        overlay
            .routes
            .iter()
            .flat_map(|route| strokes(route).shapes(width, palette::ROUTE)),
    );
}

/// The labels, but for those that would cover one another.
pub fn labels(scene: &Scene, board: &Board) -> Vec<Shape> {
    const FONT: Type = Type::bold(11.0);
    const LONGEST: usize = 20;
    let mut placed: Vec<(Point, f32)> = Vec::new();
    let mut shapes = Vec::new();
    for (cell, name) in &scene.overlay.labels {
        let mut text: String = printable(name).chars().take(LONGEST).collect();
        text.extend((name.chars().count() > LONGEST).then_some('…'));
        let (half, [x, y]) = (FONT.width(&text) / 2.0 + 6.0, board.centre(*cell));
        let [left, right] = [
            board.corner[0] + half,
            board.corner[0] + board.size()[0] - half,
        ];
        let at = [
            x.min(right).max(left),
            if y - 28.0 < board.corner[1] {
                y + 19.0
            } else {
                y - 19.0
            },
        ];
        let is_clear = |&(other, reach): &(Point, f32)| {
            (other[0] - at[0]).abs() > reach + half || (other[1] - at[1]).abs() > 18.0
        };
        if placed.iter().all(is_clear) {
            placed.push((at, half));
            let ends = [-1.0, 1.0].map(|side| moved(at, [(half - 8.0).max(0.1), 0.0], side));
            shapes.push(Shape::line(ends, 15.0, palette::PAPER));
            shapes.push(Shape::text(at, Anchor::Middle, text, FONT, palette::INK));
        }
    }
    shapes
}
