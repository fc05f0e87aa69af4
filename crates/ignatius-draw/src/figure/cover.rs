//! The ground as it covers a board: squares or hexagons, and the borders of regions and contours.

use super::board::Board;
use crate::ground::{Bitmap, Block};
use crate::palette;
use crate::scene::Scene;
use crate::shape::Shape;
use ignatius::Cell;
use std::rc::Rc;

/// Smaller cells get no lines between them, and smaller hexagons are drawn as pixels.
const SMALLEST_RULED: f32 = 14.0;
/// Pixels for each point, where the ground is drawn anew.
const DENSITY: f32 = 2.0;

/// `bitmap` has a pixel for each `block` of cells.
pub fn draw(
    scene: &Scene,
    board: &Board,
    bitmap: &Rc<Bitmap>,
    block: Block,
    shapes: &mut Vec<Shape>,
) {
    let (corner @ [left, top], size @ [width, height]) = (board.corner, board.size());
    let has_borders = scene.overlay.regions.is_some() || !scene.contour_lines().is_empty();
    let (is_hex, is_ruled) = (
        board.layout.hex_axis().is_some(),
        board.unit() >= SMALLEST_RULED,
    );
    let rule = |points, opacity| Shape::Line {
        points,
        width: 1.0,
        colour: palette::WALL,
        opacity,
    };
    if is_hex && is_ruled && !has_borders {
        for cell in scene.cells() {
            let (points, fill) = (board.hexagon(cell), bitmap.at(cell.col, cell.row));
            shapes.push(Shape::Polygon {
                points,
                fill,
                rim: 0.0,
            });
        }
    } else {
        let bitmap = match is_hex || has_borders {
            true => Rc::new(resample(scene, board, bitmap, block)),
            false => Rc::clone(bitmap),
        };
        shapes.push(Shape::Cells {
            corner,
            size,
            bitmap,
        });
    }
    if is_hex {
        for cell in scene.cells().take_while(|_| is_ruled) {
            let mut points = board.hexagon(cell);
            points.push(points[0]);
            shapes.push(rule(points, 0.16));
        }
        return;
    }
    let (right, bottom) = (left + width, top + height);
    if is_ruled {
        for x in (1..board.counts[0]).map(|col| left + col as f32 * board.cell[0]) {
            shapes.push(rule(vec![[x, top], [x, bottom]], 0.09));
        }
        for y in (1..board.counts[1]).map(|row| top + row as f32 * board.cell[1]) {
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
}

/// Gives each pixel of the board the colour of the cell under it, or that of a border.
fn resample(scene: &Scene, board: &Board, ground: &Bitmap, block: Block) -> Bitmap {
    let [width, height] = board
        .size()
        .map(|length| (length * DENSITY).ceil() as usize);
    let (extent, overlay) = (board.layout.size(), &scene.overlay);
    let mut colours = ground.palette.clone();
    let [paper, border, contour] = [palette::PAPER, palette::INK, palette::CONTOUR].map(|colour| {
        colours.push(colour);
        (colours.len() - 1) as u8
    });
    let is_filled = overlay.regions.is_some_and(|regions| regions.are_filled);
    if is_filled {
        // The lowest places in the palette are shades, of which none is left.
        colours[..palette::REGIONS.len()].copy_from_slice(&palette::REGIONS);
    }
    // The region and the band of cost that an open cell is in.
    let zones = |cell: Cell| {
        scene.grid.get(cell)?;
        let cost = scene
            .field
            .at(cell)
            .map_or(f64::INFINITY, |cost| cost.to_f64());
        let band = scene
            .contour_lines()
            .partition_point(|&contour| contour < cost);
        Some((overlay.regions.and_then(|regions| (regions.of)(cell)), band))
    };
    let mut pixels = Vec::with_capacity(width * height);
    let (mut above, mut here) = (vec![None; width], vec![None; width]);
    for y in 0..height {
        let mut last = None;
        for x in 0..width {
            let point = [(x, width, 0), (y, height, 1)]
                .map(|(at, count, axis)| (at as f64 + 0.5) / count as f64 * extent[axis]);
            let cell = board.layout.cell_at(point);
            here[x] = if cell == last && x > 0 {
                here[x - 1]
            } else {
                cell.and_then(zones)
            };
            last = cell;
            let neighbours = [
                above[x],
                here[x.saturating_sub(1)],
                here[x.saturating_sub(2)],
            ];
            let pairs = || {
                neighbours
                    .into_iter()
                    .filter_map(|other| here[x].zip(other))
            };
            pixels.push(match (cell, here[x]) {
                (None, _) => paper,
                _ if pairs().any(|(own, other)| own.0 != other.0) => border,
                _ if pairs().any(|(own, other)| own.1 != other.1) => contour,
                (_, Some((Some(region), _))) if is_filled => {
                    (region % palette::REGIONS.len()) as u8
                }
                (Some(cell), _) => {
                    let index =
                        ground.pixels[cell.row / block.rows * ground.width + cell.col / block.cols];
                    if is_filled && usize::from(index) < palette::REGIONS.len() {
                        paper
                    } else {
                        index
                    }
                }
            });
            // Lines are two pixels thick either way.
            if y > 0
                && above[x]
                    .zip(here[x])
                    .is_some_and(|(other, own)| other != own)
            {
                pixels[(y - 1) * width + x] = pixels[y * width + x];
            }
        }
        std::mem::swap(&mut above, &mut here);
    }
    Bitmap {
        width,
        height,
        pixels,
        palette: colours,
    }
}
