//! A route among floors: each floor that it touches on a board of its own, with the stairs as arches.

use super::board::Board;
use super::detail::Detail;
use super::heading::{HEADING, MARGIN, NARROWEST_PANEL, heading};
use super::track::Track;
use super::{axes, cover, legend, strokes};
use crate::ground::Ground;
use crate::overlay::{Costs, Overlay};
use crate::palette;
use crate::scene::{Panel, Scene, Shade};
use crate::shape::{Anchor, Point, Shape};
use crate::timed_walk::TimedWalk;
use ignatius::{Cell, Cost, Error, Grid, Stack};
use std::collections::BTreeSet;
use std::io;
use std::rc::Rc;

const MOST_FLOORS: usize = 16;
const MOST_ACROSS: usize = 4;
/// The room over a board for its floor's name and its columns' numbers.
const HEADROOM: f32 = 72.0;

/// One floor of a scene as a flat grid, with the scene's costs there.
struct Floor<'a> {
    plane: usize,
    /// The row of the scene's grid at which it starts.
    top: usize,
    grid: Grid,
    costs: &'a dyn Costs,
}

impl Costs for Floor<'_> {
    fn at(&self, cell: Cell) -> Option<Cost> {
        self.costs.at(Cell::new(self.top + cell.row, cell.col))
    }

    fn row(&self, row: usize, out: &mut [f64]) -> Result<(), Error> {
        self.costs.row(self.top + row, out)
    }
}

impl<'a> Floor<'a> {
    fn new(scene: &Scene<'a>, stack: Stack, plane: usize) -> Result<Self, Error> {
        let ((_, rows, cols), top) = (stack.shape(), stack.cell(plane, 0, 0)?.row);
        let weight = |index| scene.grid.get((top + index / cols, index % cols));
        let weights = (0..rows * cols).map(|index| weight(index).map_or(f64::NAN, Cost::to_f64));
        let grid = Grid::new(rows, cols, weights.collect())?.with_rules(scene.grid.rules());
        Ok(Self {
            plane,
            top,
            grid,
            costs: scene.field,
        })
    }

    /// A cell of the scene as one of this floor, if it is on it.
    fn own(&self, cell: Cell) -> Option<Cell> {
        let row = cell
            .row
            .checked_sub(self.top)
            .filter(|&row| row < self.grid.rows())?;
        Some(Cell::new(row, cell.col))
    }

    /// All of a scene that lies on this floor, but for the route.
    fn scene(&self, whole: &Scene) -> Scene<'_> {
        let own = |cells: &[Cell]| Vec::from_iter(cells.iter().filter_map(|&cell| self.own(cell)));
        let links = whole
            .overlay
            .links
            .iter()
            .filter_map(|&(from, to)| self.own(from).zip(self.own(to)));
        Scene {
            subject: whole.subject,
            shade: whole.shade,
            starts: own(&whole.starts),
            goals: own(&whole.goals),
            overlay: Overlay {
                links: links.collect(),
                ..Overlay::default()
            },
            ..Scene::of_field(&self.grid, self, &[])
        }
    }

    /// Each stretch of a route that stays on this floor.
    fn walks(&self, route: &TimedWalk) -> Vec<TimedWalk> {
        let places = route.places();
        let stretches = places.chunk_by(|&a, &b| self.own(a).and(self.own(b)).is_some());
        let mut end = 0;
        let walk = |cells: &[Cell]| {
            let beats = end..end + cells.len();
            end = beats.end;
            self.own(cells[0]).map(|_| route.on_floor(beats, self.top))
        };
        stretches.filter_map(walk).collect()
    }
}

/// The size and the shapes of the picture. With no route, it shows the floors of the ends.
pub fn still(scene: &Scene, stack: Stack, detail: Detail) -> io::Result<(Point, Vec<Shape>)> {
    let whole_walk = scene.route.as_ref();
    let route = whole_walk.map_or(&[][..], TimedWalk::places);
    let touched = match route {
        [] => &[&scene.starts[..], &scene.goals].concat(),
        route => route,
    };
    let planes = BTreeSet::from_iter(touched.iter().map(|&cell| stack.place(cell).0));
    if !(1..=MOST_FLOORS).contains(&planes.len()) {
        let message = format!(
            "the route touches {} floors, and a picture shows 1 to {MOST_FLOORS}",
            planes.len()
        );
        return Err(io::Error::other(message));
    }
    let floors = planes.iter().map(|&plane| Floor::new(scene, stack, plane));
    let floors = floors
        .collect::<Result<Vec<_>, _>>()
        .map_err(io::Error::other)?;
    let scenes = Vec::from_iter(floors.iter().map(|floor| floor.scene(scene)));

    let board = Board::new(&scenes[0], floors.len() > 1);
    let (shade, block) = (scene.shade(false), board.block(detail.density));
    let mut grounds = Ground::alike(&scenes, shade, block);
    grounds[0].wall = grounds.iter().find_map(|ground| ground.wall);
    grounds[0].unreached = grounds.iter().find_map(|ground| ground.unreached);
    let (legend, legend_height) = legend::legend(scene, &grounds[0], false);

    let lines = floors.len().div_ceil(MOST_ACROSS);
    let across = floors.len().div_ceil(lines);
    let (gutter, [board_width, board_height]) = (axes::gutter(&board, None), board.size());
    let pitch = [
        gutter + board_width.max(NARROWEST_PANEL).ceil() + MARGIN,
        board_height.ceil() + HEADROOM,
    ];
    let legend_left = MARGIN + pitch[0] * across as f32;
    let (width, mut shapes) = (legend_left + legend::WIDTH + MARGIN * 0.75, Vec::new());
    let top = heading(scene, width, &mut shapes) + HEADROOM;
    shapes.push(Shape::stamp([legend_left, top], legend));
    let boards = Vec::from_iter((0..floors.len()).map(|index| {
        let [column, line] = [index % across, index / across].map(|at| at as f32);
        Board {
            corner: [MARGIN + gutter + pitch[0] * column, top + pitch[1] * line],
            ..board
        }
    }));

    let mut marks = Vec::new();
    for (index, ground) in grounds.into_iter().enumerate() {
        let (floor, scene, board) = (&floors[index], &scenes[index], boards[index]);
        let (at, name) = (
            [board.corner[0], board.corner[1] - 42.0],
            format!("Floor {}", floor.plane),
        );
        shapes.push(Shape::text(at, Anchor::Start, name, HEADING, palette::INK));
        let bitmap = Rc::new(ground.bitmap);
        cover::draw(scene, &board, &bitmap, block, &mut shapes);
        axes::draw(&board, None, &mut shapes);
        strokes::underlay(scene, &board, &mut shapes);
        let values: Option<(Shade, _)> = board.value_font(scene, shade).map(|font| (shade, font));
        let track = |walk| {
            let panel = Panel {
                heading: None,
                walk,
                colour: palette::ROUTE,
                fault: None,
            };
            Track::new(scene, panel, board, values, detail)
        };
        let walks = whole_walk.map_or(Vec::new(), |walk| floor.walks(walk));
        let tracks = Vec::from_iter(walks.iter().map(|walk| track(Some(walk))));
        shapes.extend(tracks.iter().flat_map(Track::casing));
        if let Some((shade, font)) = values {
            board.values(scene, shade, font, &bitmap, &mut shapes);
        }
        shapes.extend(
            tracks
                .iter()
                .flat_map(|track| track.stretch(0..=usize::MAX)),
        );
        marks.extend(track(None).marks(None));
    }

    let locate = |cell: Cell| {
        let mut places = floors.iter().zip(&boards);
        places.find_map(|(floor, board)| Some((floor.plane, board.centre(floor.own(cell)?))))
    };
    let stairs = |(from, to), width, colour| match locate(from).zip(locate(to)) {
        Some((from, to)) if from.0 != to.0 => strokes::arch(from.1, to.1, width, colour),
        _ => Vec::new(),
    };
    if scene.overlay.links.len() <= strokes::MOST_LINKS {
        shapes.extend(
            scene
                .overlay
                .links
                .iter()
                .flat_map(|&link| stairs(link, 1.8, palette::LINK)),
        );
    }
    shapes.extend(
        route
            .windows(2)
            .flat_map(|step| stairs((step[0], step[1]), 4.0, palette::ROUTE)),
    );
    shapes.extend(marks);
    let height = top + (pitch[1] * lines as f32 - HEADROOM).max(legend_height) + MARGIN;
    Ok(([width.ceil(), height.ceil()], shapes))
}
