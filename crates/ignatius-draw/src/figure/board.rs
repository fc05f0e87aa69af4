//! Where cells lie in a picture, and the layers that stay still: ground, numbers and monsters.

use super::symbols;
use crate::font::Type;
use crate::ground::{Bitmap, Block};
use crate::palette::{self, Rgb};
use crate::scene::{Scene, Shade, Subject};
use crate::shape::{Anchor, Point, Shape};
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
const AXIS: Type = Type::regular(12.0);

#[derive(Clone, Copy)]
pub struct Board {
    pub corner: Point,
    /// A cell's width and height.
    cell: Point,
    /// The columns and rows.
    counts: [usize; 2],
}

impl Board {
    pub fn new(scene: &Scene) -> Self {
        let counts = [scene.grid.cols(), scene.grid.rows()];
        let (height, width) = scene.grid.rules().cell_size();
        let tallness = (height / width).clamp(0.25, 4.0) as f32;
        let shape = [(1.0 / tallness).min(1.0), tallness.min(1.0)];
        let side = (counts[0] as f32 * shape[0]).max(counts[1] as f32 * shape[1]);
        let usual = if scene.attempt.is_some() {
            USUAL_IN_A_PAIR
        } else {
            USUAL
        };
        let unit = (usual / side).clamp(8.0, LARGEST_CELL).min(LONGEST / side);
        let cell = [0, 1].map(|axis| {
            // Cells of whole pixels are all of one size.
            let length = match unit * shape[axis] {
                length @ 4.0.. => length.floor(),
                length @ 1.5.. => (length * 2.0).floor() / 2.0,
                length => length,
            };
            length.max(THINNEST / counts[axis] as f32)
        });
        Self {
            corner: [0.0, 0.0],
            cell,
            counts,
        }
    }

    pub fn size(&self) -> Point {
        [0, 1].map(|axis| self.cell[axis] * self.counts[axis] as f32)
    }

    /// The shorter side of a cell.
    pub fn unit(&self) -> f32 {
        self.cell[0].min(self.cell[1])
    }

    pub fn centre(&self, cell: Cell) -> Point {
        let place = [cell.col, cell.row];
        [0, 1].map(|axis| self.corner[axis] + (place[axis] as f32 + 0.5) * self.cell[axis])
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

    /// The room that the row numbers take, left of the board.
    pub fn gutter(&self) -> f32 {
        (AXIS.width(&(self.counts[1] - 1).to_string()) + 10.0).ceil()
    }

    /// The cells, the lines between them, and the numbers of rows and columns.
    pub fn ground(&self, bitmap: &Rc<Bitmap>, shapes: &mut Vec<Shape>) {
        let (corner @ [left, top], size @ [width, height]) = (self.corner, self.size());
        shapes.push(Shape::Cells {
            corner,
            size,
            bitmap: Rc::clone(bitmap),
        });
        let rule = |points: Vec<Point>, opacity| Shape::Line {
            points,
            width: 1.0,
            colour: palette::WALL,
            opacity,
        };
        let (right, bottom) = (left + width, top + height);
        if self.unit() >= 14.0 {
            for x in (1..self.counts[0]).map(|col| left + col as f32 * self.cell[0]) {
                shapes.push(rule(vec![[x, top], [x, bottom]], 0.09));
            }
            for y in (1..self.counts[1]).map(|row| top + row as f32 * self.cell[1]) {
                shapes.push(rule(vec![[left, y], [right, y]], 0.09));
            }
        }
        shapes.push(rule(
            vec![
                corner,
                [right, top],
                [right, bottom],
                [left, bottom],
                corner,
            ],
            1.0,
        ));

        let widest = AXIS.width(&self.counts[0].to_string());
        for col in ticks(self.counts[0], self.cell[0], widest) {
            let at = [self.centre(Cell::new(0, col))[0], top - 14.0];
            shapes.push(Shape::text(
                at,
                Anchor::Middle,
                col.to_string(),
                AXIS,
                palette::MUTED,
            ));
        }
        for row in ticks(self.counts[1], self.cell[1], AXIS.size) {
            let at = [left - 9.0, self.centre(Cell::new(row, 0))[1]];
            shapes.push(Shape::text(
                at,
                Anchor::End,
                row.to_string(),
                AXIS,
                palette::MUTED,
            ));
        }
    }

    /// The type in which every cell's value fits on the cell, if it is legible.
    pub fn value_font(&self, scene: &Scene, shade: Shade) -> Option<Type> {
        let is_maze = scene.subject == Subject::Maze;
        if self.unit() < if is_maze { 44.0 } else { 22.0 } {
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
        Shade::Arrival => scene.field.cost(cell),
    };
    value.map(|value| number(value, 3))
}

/// Every row or column if their numbers fit, or else round ones well apart.
fn ticks(count: usize, cell: f32, label: f32) -> impl Iterator<Item = usize> {
    let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
    let fits = |&step: &usize| step as f32 * cell >= label + if step == 1 { 14.0 } else { 44.0 };
    (0..count).step_by(steps.find(fits).unwrap_or(count))
}
