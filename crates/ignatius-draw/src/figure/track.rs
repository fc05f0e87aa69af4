//! A walk on a board: its line, its fights, its ends and its hero.

use super::board::{self, Board};
use super::strokes::Strokes;
use super::{Detail, symbols};
use crate::font::Type;
use crate::palette::{self, Rgb};
use crate::passage::{Passage, Passages};
use crate::scene::{Panel, Scene, Shade, Subject};
use crate::shape::{Point, Shape};
use crate::timed_walk::TimedWalk;
use ignatius::Cell;
use std::ops::RangeInclusive;
use std::rc::Rc;

pub struct Track<'a> {
    scene: &'a Scene<'a>,
    passages: Passages<'a>,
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
            passages: Passages::new(scene),
            panel,
            board,
            values: values.filter(|_| scene.subject != Subject::Maze),
            fought: board.monster_stamps(panel.colour),
            width: (board.unit() * 0.2)
                .max(board.unit().min(12.0) * 0.52)
                .max(3.5),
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
            while track.strokes(walk, 0..=walk.last_beat()).longest() > detail.points {
                track.spacing *= 1.4;
            }
            track.width = track.width.max(track.spacing * 0.75);
        }
        track
    }

    /// The pale edge that sets the line off from any ground.
    pub fn casing(&self) -> impl Iterator<Item = Shape> {
        let walk = self.panel.walk.filter(|_| self.width >= 2.0);
        let strokes = walk
            .map(|walk| self.strokes(walk, 0..=walk.last_beat()))
            .unwrap_or_default();
        let edge = (self.width * 0.8)
            .min(self.board.unit().max(6.0) * 0.4)
            .min(4.0);
        strokes.casing(self.width + edge)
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
        let beats = *beats.start()..=walk.last_beat().min(*beats.end());
        let places = &walk.places()[beats.clone()];
        let mut shapes = self
            .strokes(walk, beats)
            .shapes(self.width, self.panel.colour);
        let cells = places.chunk_by(|a, b| a == b).map(|stay| stay[0]);
        shapes
            .extend(cells.filter_map(|cell| {
                Some(Shape::stamp(self.board.centre(cell), self.number(cell)?))
            }));
        shapes
    }

    /// The ends and the fault; and the hero, at a `moment` in beats before the walk is over.
    pub fn marks(&self, moment: Option<f64>) -> Vec<Shape> {
        let (scene, radius) = (self.scene, self.mark_radius());
        let places = self.panel.walk.map_or(&[][..], TimedWalk::places);
        let walked = moment
            .and_then(|moment| places.get(..=moment.ceil() as usize))
            .unwrap_or(places);
        let mut shapes = Vec::new();
        for (cells, symbol) in [
            (&scene.starts, symbols::start(radius)),
            (&scene.goals, symbols::goal(radius)),
        ] {
            let symbol: Rc<[Shape]> = symbol.into();
            for &cell in cells {
                shapes.push(Shape::stamp(self.board.centre(cell), Rc::clone(&symbol)));
                // The hero carries the count of the monster that he is on.
                if moment.is_none() || walked.last() != Some(&cell) {
                    shapes.extend(self.uncover(cell, walked.contains(&cell)));
                }
            }
        }
        let walking = (self.panel.walk.zip(moment))
            .filter(|&(walk, moment)| moment <= walk.last_beat() as f64);
        if let Some(fault) = self.panel.fault {
            let centre = self.board.centre(fault);
            if let Some(&last) = places.last()
                && walking.is_none()
                && !places.contains(&fault)
            {
                shapes.extend(self.dots(self.board.centre(last), centre));
            }
            shapes.push(Shape::stamp(centre, symbols::fault(radius)));
            if walking.is_none() || walked.last() != Some(&fault) {
                shapes.extend(self.uncover(fault, false));
            }
        }
        if let Some((walk, moment)) = walking {
            shapes.extend(self.hero(walk, moment));
        }
        shapes
    }

    fn mark_radius(&self) -> f32 {
        let is_crowded = self.scene.starts.len() + self.scene.goals.len() > 50;
        (self.board.unit() * 0.34).max(if is_crowded { 4.0 } else { 10.0 })
    }

    fn hero(&self, walk: &TimedWalk, moment: f64) -> Vec<Shape> {
        let (beat, radius) = (moment.ceil() as usize, self.mark_radius());
        let progress = 1.0 - (beat as f64 - moment) as f32;
        let (from, to) = (walk.places()[beat.saturating_sub(1)], walk.places()[beat]);
        let gaze =
            [to.col.cmp(&from.col), to.row.cmp(&from.row)].map(|order| f32::from(order as i8));
        let start = self.board.position(walk, beat.saturating_sub(1));
        let is_walked = matches!(self.passages.between(from, to), Passage::Move(_));
        let at = between(
            start,
            self.board.position(walk, beat),
            if is_walked {
                progress
            } else {
                progress.round()
            },
        );
        let mut shapes = Vec::new();
        if walk.is_fight(beat) {
            shapes.push(Shape::stamp(
                at,
                [symbols::blow(radius * (2.1 - 0.6 * progress))],
            ));
        } else if is_walked && !self.scene.is_end(from) {
            shapes.push(Shape::line([start, at], self.width, self.panel.colour));
            shapes.extend(
                self.number(from)
                    .map(|number| Shape::stamp(self.board.centre(from), number)),
            );
        }
        shapes.push(Shape::stamp(
            at,
            symbols::hero(radius, self.panel.colour, gaze),
        ));
        let blows_left = (beat + 1..).take_while(|&beat| walk.is_fight(beat)).count();
        if blows_left > 0 && (walk.is_fight(beat) || progress == 1.0) {
            shapes.push(self.on_shoulder(at, &blows_left.to_string(), palette::MONSTER));
        }
        shapes
    }

    /// What a cell of the walk shows over the line.
    fn number(&self, cell: Cell) -> Option<Rc<[Shape]>> {
        if self.scene.is_end(cell) {
            return None;
        }
        if let Some((shade, font)) = self.values {
            let text = board::value(self.scene, shade, cell)?;
            return Some(symbols::label(&text, font, self.panel.colour).into());
        }
        let hit_points = self
            .scene
            .monster(cell)
            .filter(|_| self.board.shows_monsters(self.scene))?;
        Some(Rc::clone(&self.fought[usize::from(hit_points)]))
    }

    /// The number that a mark hides, if any.
    fn uncover(&self, cell: Cell, is_passed: bool) -> Option<Shape> {
        let (text, fill) = match self.values {
            Some((shade, _)) => (board::value(self.scene, shade, cell)?, palette::PAPER),
            None => (self.scene.monster(cell)?.to_string(), palette::MONSTER),
        };
        let fill = if is_passed { self.panel.colour } else { fill };
        Some(self.on_shoulder(self.board.centre(cell), &text, fill))
    }

    fn on_shoulder(&self, [x, y]: Point, text: &str, fill: Rgb) -> Shape {
        let radius = self.mark_radius();
        let font = Type::bold((radius * 0.56).max(7.5));
        Shape::stamp(
            [x + radius * 0.85, y - radius * 0.85],
            symbols::label(text, font, fill),
        )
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

    fn strokes(&self, walk: &TimedWalk, beats: RangeInclusive<usize>) -> Strokes {
        Strokes::new(&self.passages, &self.board, walk, beats, self.spacing)
    }
}

fn between(from: Point, to: Point, share: f32) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}
