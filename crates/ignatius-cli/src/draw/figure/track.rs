//! A walk on a board: its line, its fights, its ends and its hero.

use super::board::{self, Board};
use super::{Detail, symbols};
use crate::draw::font::Type;
use crate::draw::palette;
use crate::draw::scene::{Panel, Scene, Shade, Subject};
use crate::draw::shape::{Point, Shape};
use ignatius::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

pub struct Track<'a> {
    scene: &'a Scene<'a>,
    pub panel: Panel<'a>,
    pub board: Board,
    /// The values that cells show, which the line must not hide.
    values: Option<(Shade, Type)>,
    fought: [Rc<[Shape]>; 10],
    width: f32,
    /// How far apart the line's points must be.
    spacing: f32,
}

impl<'a> Track<'a> {
    pub fn new(
        scene: &'a Scene,
        panel: Panel<'a>,
        board: Board,
        values: Option<(Shade, Type)>,
        detail: Detail,
    ) -> Self {
        let mut track = Self {
            scene,
            panel,
            board,
            values: values.filter(|_| scene.subject != Subject::Maze),
            fought: board.monster_stamps(panel.colour),
            width: (board.unit() * 0.2)
                .max(board.unit().min(13.0) * 0.42)
                .max(3.0),
            spacing: 0.5,
        };
        if let Some(walk) = panel.walk {
            // A route that winds all over a large grid would be a blot at the full width.
            let [width, height] = board.size();
            let length = walk.last_beat() as f32 * board.unit();
            if board.unit() < 4.0 {
                track.width = (width * height * 0.08 / length)
                    .clamp((board.unit() * 0.6).max(0.7), track.width);
            }
            while track.points(walk.places()).len() > detail.points {
                track.spacing *= 1.4;
            }
        }
        track
    }

    /// The pale edge that sets the line off from any ground.
    pub fn casing(&self) -> Option<Shape> {
        let points = self.points(self.panel.walk?.places());
        let edge = (self.width * 0.8)
            .min(self.board.unit().max(6.0) * 0.4)
            .min(4.0);
        (self.width >= 2.0).then(|| Shape::line(points, self.width + edge, palette::PAPER))
    }

    /// The line over some beats, and the numbers on it. Stretches can be drawn one over another.
    pub fn stretch(&self, beats: RangeInclusive<usize>) -> Vec<Shape> {
        let Some(walk) = self
            .panel
            .walk
            .filter(|walk| *beats.start() <= walk.last_beat())
        else {
            return Vec::new();
        };
        let places = &walk.places()[*beats.start()..=walk.last_beat().min(*beats.end())];
        let mut shapes = vec![Shape::line(
            self.points(places),
            self.width,
            self.panel.colour,
        )];
        let cells = places.chunk_by(|a, b| a == b).map(|stay| stay[0]);
        shapes
            .extend(cells.filter_map(|cell| {
                Some(Shape::stamp(self.board.centre(cell), self.number(cell)?))
            }));
        shapes
    }

    /// The ends and the fault; and the hero, at a `moment` in beats before the walk is over.
    pub fn marks(&self, moment: Option<f64>) -> Vec<Shape> {
        let radius = (self.board.unit() * 0.34).max(if self.scene.starts.len() > 50 {
            4.0
        } else {
            10.0
        });
        let mut shapes = Vec::new();
        for (cells, symbol) in [
            (&self.scene.starts, symbols::start(radius)),
            (&self.scene.goals, symbols::goal(radius)),
        ] {
            let symbol: Rc<[Shape]> = symbol.into();
            for &cell in cells {
                shapes.push(Shape::stamp(self.board.centre(cell), Rc::clone(&symbol)));
                shapes.extend(self.uncover(cell, radius));
            }
        }
        let walk = self.panel.walk;
        if let (Some(walk), Some(moment)) = (
            walk,
            moment.filter(|&moment| moment <= walk.map_or(0, |walk| walk.last_beat()) as f64),
        ) {
            let beat = moment.ceil() as usize;
            let (from, to) = (walk.places()[beat.saturating_sub(1)], walk.places()[beat]);
            shapes.extend(self.hero(
                from,
                to,
                1.0 - (beat as f64 - moment) as f32,
                walk.is_fight(beat),
                radius,
            ));
        } else if let Some(fault) = self.panel.fault {
            let centre = self.board.centre(fault);
            if let Some(&last) = walk
                .and_then(|walk| walk.places().last())
                .filter(|_| !walk.is_some_and(|walk| walk.places().contains(&fault)))
            {
                shapes.extend(self.dots(self.board.centre(last), centre));
            }
            shapes.push(Shape::stamp(centre, symbols::fault(radius)));
            shapes.extend(self.uncover(fault, radius));
        }
        shapes
    }

    fn hero(&self, from: Cell, to: Cell, progress: f32, fights: bool, radius: f32) -> Vec<Shape> {
        let gaze =
            [to.col.cmp(&from.col), to.row.cmp(&from.row)].map(|order| f32::from(order as i8));
        let (start, end) = (self.board.centre(from), self.board.centre(to));
        let at = between(start, end, progress);
        let mut shapes = Vec::new();
        if fights {
            shapes.push(Shape::stamp(
                at,
                [symbols::blow(radius * (2.1 - 0.6 * progress))],
            ));
        } else {
            shapes.push(Shape::line([start, at], self.width, self.panel.colour));
            shapes.extend(self.number(from).map(|number| Shape::stamp(start, number)));
        }
        shapes.push(Shape::stamp(
            at,
            symbols::hero(radius, self.panel.colour, gaze),
        ));
        shapes
    }

    /// What a cell of the walk shows over the line.
    fn number(&self, cell: Cell) -> Option<Rc<[Shape]>> {
        if let Some((shade, font)) = self.values {
            let text = board::value(self.scene, shade, cell)?;
            let radius = (font.width(&text) * 0.5 + font.size * 0.3).max(font.size * 0.85);
            return Some(symbols::badge(&text, radius, font, self.panel.colour).into());
        }
        let hit_points = self
            .scene
            .monster(cell)
            .filter(|_| self.board.shows_monsters(self.scene))?;
        Some(Rc::clone(&self.fought[usize::from(hit_points)]))
    }

    /// The number that a mark of `radius` hides, moved to the mark's shoulder.
    fn uncover(&self, cell: Cell, radius: f32) -> Option<Shape> {
        let [x, y] = self.board.centre(cell);
        let small = (radius * 0.5).max(5.5);
        let badge = match self.scene.monster(cell) {
            Some(hit_points) => symbols::monster(hit_points, small, palette::MONSTER),
            None => return None,
        };
        Some(Shape::stamp([x + radius * 0.85, y - radius * 0.85], badge))
    }

    /// A dotted line, for a step that cannot be taken.
    fn dots(&self, from: Point, to: Point) -> impl Iterator<Item = Shape> {
        let count =
            (((to[0] - from[0]).hypot(to[1] - from[1]) / (self.width * 1.3)) as usize).max(1);
        (1..count).flat_map(move |dot| {
            let at = between(from, to, dot as f32 / count as f32);
            [(0.52, palette::PAPER), (0.38, self.panel.colour)]
                .map(|(share, fill)| Shape::disc(at, self.width * share, fill))
        })
    }

    /// The two ends, and the turns that are far enough apart to see.
    fn points(&self, places: &[Cell]) -> Vec<Point> {
        let step =
            |from: Cell, to: Cell| (to.row.wrapping_sub(from.row), to.col.wrapping_sub(from.col));
        let mut points = vec![self.board.centre(places[0])];
        let mut heading = None;
        for pair in places.windows(2).filter(|pair| pair[0] != pair[1]) {
            let (turn, last) = (self.board.centre(pair[0]), points[points.len() - 1]);
            let is_far = (turn[0] - last[0]).abs().max((turn[1] - last[1]).abs()) >= self.spacing;
            if heading.replace(step(pair[0], pair[1])) != heading && is_far {
                points.push(turn);
            }
        }
        points.push(self.board.centre(places[places.len() - 1]));
        points
    }
}

fn between(from: Point, to: Point, share: f32) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}
