//! A scene laid out as shapes, for PNG, SVG and GIF: a heading, a board for each panel, a legend.

mod axes;
mod board;
mod burnt;
mod cover;
mod detail;
mod floors;
mod heading;
mod legend;
mod strokes;
mod symbols;
mod track;

pub use detail::Detail;

use super::ground::Ground;
use super::scene::Scene;
use super::shape::{Anchor, Point, Shape};
use board::Board;
use heading::{HEADING, MARGIN, NARROWEST_PANEL, heading};
use std::rc::Rc;
use track::Track;

/// The size and the shapes of a finished picture.
pub fn still(scene: &Scene, detail: Detail) -> std::io::Result<(Point, Vec<Shape>)> {
    if let Some(stack) = scene.grid.stack() {
        return floors::still(scene, stack, detail);
    }
    let figure = Figure::new(scene, detail);
    Ok((figure.size, figure.still()))
}

pub struct Figure<'a> {
    pub size: Point,
    /// All that lies under the routes.
    pub backdrop: Vec<Shape>,
    tracks: Vec<Track<'a>>,
    labels: Vec<Shape>,
    /// The room that a scale bar takes under each board.
    footer: f32,
}

impl<'a> Figure<'a> {
    pub fn new(scene: &'a Scene, detail: Detail) -> Self {
        let mut board = Board::new(scene, scene.attempt.is_some());
        let shows_monsters = board.shows_monsters(scene);
        let (block, frame) = (board.block(detail.density), scene.frame());
        let ground = Ground::new(scene, scene.shade(shows_monsters), block);
        let gutter = axes::gutter(&board, frame);
        let (legend, legend_height) = legend::legend(scene, &ground, shows_monsters);
        let values = board
            .value_font(scene, ground.shade)
            .map(|font| (ground.shade, font));
        let bitmap = Rc::new(ground.bitmap);

        let panels = scene.panels();
        let [board_width, board_height] = board.size();
        let pitch = gutter + board_width.max(NARROWEST_PANEL).ceil() + MARGIN;
        let legend_left = MARGIN + pitch * panels.len() as f32;
        let width = legend_left + legend::WIDTH + MARGIN * 0.75;

        let mut backdrop = Vec::new();
        let mut top = heading(scene, width, &mut backdrop);
        top += if panels.len() > 1 { 72.0 } else { 38.0 };

        let mut tracks = Vec::new();
        for (index, panel) in panels.into_iter().enumerate() {
            board.corner = [MARGIN + pitch * index as f32 + gutter, top];
            if let Some(heading) = panel.heading {
                let at = [board.corner[0], top - 42.0];
                backdrop.push(Shape::text(
                    at,
                    Anchor::Start,
                    heading,
                    HEADING,
                    panel.colour,
                ));
            }
            cover::draw(scene, &board, &bitmap, block, &mut backdrop);
            burnt::draw(scene, &board, &mut backdrop);
            axes::draw(&board, frame, &mut backdrop);
            strokes::underlay(scene, &board, &mut backdrop);
            let track = Track::new(scene, panel, board, values, detail);
            backdrop.extend(track.casing());
            if let Some((shade, font)) = values {
                board.values(scene, shade, font, &bitmap, &mut backdrop);
            }
            if shows_monsters {
                board.monsters(scene, &mut backdrop);
            }
            tracks.push(track);
        }
        backdrop.push(Shape::stamp([legend_left, top], legend));

        let caption = if detail.captions { 28.0 } else { 0.0 };
        let footer = frame.map_or(0.0, |_| axes::SCALE_BAR);
        let height = top + (board_height + footer + caption).max(legend_height) + MARGIN;
        Self {
            size: [width.ceil(), height.ceil()],
            backdrop,
            tracks,
            labels: strokes::labels(scene, &board),
            footer,
        }
    }

    /// The finished picture.
    pub fn still(mut self) -> Vec<Shape> {
        let mut shapes = std::mem::take(&mut self.backdrop);
        shapes.extend(self.trails(0, usize::MAX));
        shapes.extend(self.marks(None));
        shapes.extend(self.labels);
        shapes
    }

    /// What the walks leave behind between two beats.
    pub fn trails(&self, from: usize, to: usize) -> Vec<Shape> {
        self.tracks
            .iter()
            .flat_map(|track| track.stretch(from..=to))
            .collect()
    }

    /// What lies over the trails at a moment, in beats; or when all is over.
    pub fn marks(&self, moment: Option<f64>) -> Vec<Shape> {
        self.tracks
            .iter()
            .flat_map(|track| track.marks(moment))
            .collect()
    }

    /// Each walk's line of the itinerary at a beat.
    pub fn captions(&self, beat: usize) -> Vec<Shape> {
        let caption = |track: &Track| {
            let (walk, [left, top]) = (track.panel.walk?, track.board.corner);
            let at = [left, top + track.board.size()[1] + self.footer + 28.0];
            let line = walk.line(beat.min(walk.last_beat()));
            Some(Shape::text(
                at,
                Anchor::Start,
                line,
                HEADING,
                track.panel.colour,
            ))
        };
        self.tracks.iter().filter_map(caption).collect()
    }
}
