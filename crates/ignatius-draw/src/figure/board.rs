//! Where cells lie in a picture, and the layers that stay still: ground, numbers and monsters.

use super::symbols;
use crate::font::Type;
use crate::ground::{Bitmap, Block};
use crate::layout::Layout;
use crate::palette::{self, Rgb};
use crate::scene::{Scene, Shade, Subject};
use crate::shape::{Anchor, Point, Shape};
use crate::timed_walk::TimedWalk;
use crate::words::number;
use ignatius::Cell;
use std::rc::Rc;

/// The longest side of a board. It gives a maze of the statement's greatest size 8 points a cell.
const LONGEST: f32 = 800.0;
/// The side that smaller grids grow to, as far as the largest cell allows.
const USUAL: f32 = 680.0;
const USUAL_IN_A_PAIR: f32 = 450.0;
const LARGEST_CELL: f32 = 72.0;
/// A long, thin grid is stretched to this.
const THINNEST: f32 = 24.0;
/// The smallest cell that holds a legible digit.
const SMALLEST_MONSTER: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Board {
    pub corner: Point,
    /// A cell's width and height.
    pub cell: Point,
    /// The columns and rows.
    pub counts: [usize; 2],
    pub layout: Layout,
}

impl Board {
    /// One that `has_company` lies beside others, and is smaller.
    pub fn new(scene: &Scene, has_company: bool) -> Self {
        let counts = [scene.grid.cols(), scene.grid.rows()];
        let (layout, frame) = (Layout::of(scene.grid), scene.frame());
        let extent = layout.size().map(|length| length as f32);
        let ((height, width), most) = match frame {
            Some(frame) => (frame.cell, 100.0),
            None => (scene.grid.rules().cell_size(), 4.0),
        };
        let tallness = (height / width).clamp(1.0 / most, most) as f32;
        let shape = [(1.0 / tallness).min(1.0), tallness.min(1.0)];
        let side = (extent[0] * shape[0]).max(extent[1] * shape[1]);
        let usual = if has_company { USUAL_IN_A_PAIR } else { USUAL };
        let unit = (usual / side).clamp(8.0, LARGEST_CELL).min(LONGEST / side);
        let cell = [0, 1].map(|axis| {
            // Cells of whole pixels are all of one size.
            let length = match unit * shape[axis] {
                // A map keeps its true shape, and a large one its full size.
                length if frame.is_some() && (tallness != 1.0 || length < 8.0) => length,
                length @ 4.0.. => length.floor(),
                length @ 1.5.. => (length * 2.0).floor() / 2.0,
                length => length,
            };
            length.max(THINNEST / extent[axis])
        });
        Self {
            corner: [0.0, 0.0],
            cell,
            counts,
            layout,
        }
    }

    pub fn size(&self) -> Point {
        [0, 1].map(|axis| self.cell[axis] * self.layout.size()[axis] as f32)
    }

    /// The shorter side of a cell.
    pub fn unit(&self) -> f32 {
        self.cell[0].min(self.cell[1])
    }

    pub fn centre(&self, cell: Cell) -> Point {
        self.beyond(cell, (0, 0))
    }

    /// Where a walk is after a beat: at a centre, unless it is a line at any angle.
    pub fn position(&self, walk: &TimedWalk, beat: usize) -> Point {
        let [x, y] = self.centre(walk.places()[beat]);
        let [down, right] = walk.spot(beat).map_or([0.0; 2], |spot| spot.offset);
        [x + right * self.cell[0], y + down * self.cell[1]]
    }

    /// The centre of the cell that is a move from `cell`, on the board or off it.
    pub fn beyond(&self, cell: Cell, offset: (isize, isize)) -> Point {
        let centre = self.layout.centre(cell, offset);
        [0, 1].map(|axis| self.corner[axis] + centre[axis] as f32 * self.cell[axis])
    }

    /// The share of a step from a point that lies on the board. Hexagons have a ragged edge, which
    /// is always half way.
    pub fn share_inside(&self, from: Point, way: Point) -> f32 {
        let share = |axis: usize| {
            let edge = self.corner[axis]
                + if way[axis] > 0.0 {
                    self.size()[axis]
                } else {
                    0.0
                };
            ((edge - from[axis]) / way[axis]).abs()
        };
        self.layout
            .hex_axis()
            .map_or(share(0).min(share(1)), |_| 0.5)
    }

    pub fn hexagon(&self, cell: Cell) -> Vec<Point> {
        let centre = self.centre(cell);
        let place = |corner: [f64; 2]| {
            [0, 1].map(|axis| centre[axis] + corner[axis] as f32 * self.cell[axis])
        };
        self.layout.corners().map(place).into()
    }

    /// The smallest block that is no finer than `density` pixels a point.
    pub fn block(&self, density: f32) -> Block {
        let [cols, rows] = self
            .cell
            .map(|length| (0.999 / (length * density)).ceil() as usize);
        Block { rows, cols }
    }

    pub fn shows_monsters(&self, scene: &Scene) -> bool {
        scene.subject == Subject::Maze && self.unit() >= SMALLEST_MONSTER
    }

    pub fn monster_radius(&self) -> f32 {
        (self.unit() * 0.29)
            .max(self.unit().min(25.0) * 0.41)
            .max(3.7)
    }

    /// The type in which every cell's value fits on the cell, if it is legible.
    pub fn value_font(&self, scene: &Scene, shade: Shade) -> Option<Type> {
        let is_maze = scene.subject == Subject::Maze;
        let is_filled = scene
            .overlay
            .regions
            .is_some_and(|regions| regions.are_filled);
        if is_filled || self.unit() < if is_maze { 44.0 } else { 22.0 } {
            return None;
        }
        let values = scene.cells().filter_map(|cell| value(scene, shade, cell));
        let widest = values
            .map(|text| Type::regular(1.0).width(&text))
            .fold(0.0, f32::max);
        let (room, tallest) = if is_maze { (0.3, 0.17) } else { (0.62, 0.32) };
        let size = (self.unit() * room / widest).min((self.unit() * tallest).max(10.0));
        (size >= 8.0).then_some(Type::regular(size))
    }

    /// Each cell's value: in its middle, or in its corner where monsters need the middle.
    pub fn values(
        &self,
        scene: &Scene,
        shade: Shade,
        font: Type,
        bitmap: &Bitmap,
        shapes: &mut Vec<Shape>,
    ) {
        let is_maze = scene.subject == Subject::Maze;
        for cell in scene.cells().filter(|&cell| is_maze || !scene.is_end(cell)) {
            let Some(text) = value(scene, shade, cell) else {
                continue;
            };
            let ground = bitmap.at(cell.col, cell.row);
            let [x, y] = self.centre(cell);
            shapes.push(if is_maze {
                let at = [
                    x - self.cell[0] / 2.0 + 3.5,
                    y - self.cell[1] / 2.0 + font.size * 0.4 + 4.0,
                ];
                Shape::text(
                    at,
                    Anchor::Start,
                    text,
                    font,
                    palette::mix(palette::INK, ground, 0.25),
                )
            } else {
                Shape::text([x, y], Anchor::Middle, text, font, palette::ink_on(ground))
            });
        }
    }

    /// A stamp for each strength of monster, from 0 hit points.
    pub fn monster_stamps(&self, fill: Rgb) -> [Rc<[Shape]>; 10] {
        std::array::from_fn(|points| {
            symbols::monster(points as u8, self.monster_radius(), fill).into()
        })
    }

    pub fn monsters(&self, scene: &Scene, shapes: &mut Vec<Shape>) {
        let stamps = self.monster_stamps(palette::MONSTER);
        shapes.extend(
            scene
                .cells()
                .filter(|&cell| !scene.is_end(cell))
                .filter_map(|cell| {
                    let stamp = &stamps[usize::from(scene.monster(cell)?)];
                    Some(Shape::stamp(self.centre(cell), Rc::clone(stamp)))
                }),
        );
    }
}

/// The number that a shade stands for on a cell.
pub fn value(scene: &Scene, shade: Shade, cell: Cell) -> Option<String> {
    let value = match shade {
        Shade::Weight => scene.grid.get(cell),
        Shade::Arrival => scene.field.at(cell),
    };
    value.map(|value| number(value, 3))
}
