//! The lines of shapes that were laid over a map, such as its roads and rivers.

use super::board::Board;
use crate::palette::{self, Rgb};
use crate::scene::Scene;
use crate::shape::{Point, Shape};
use std::collections::HashSet;

/// More lines than this are drawn thin, and with no pale edge.
const FEW: usize = 2000;

/// That of each layer.
fn colours<'a>(scene: &'a Scene) -> impl Iterator<Item = Rgb> + 'a {
    let (mut barriers, mut ways) = (
        palette::BARRIERS.into_iter().cycle(),
        palette::WAYS.into_iter().cycle(),
    );
    (scene.overlay.burnt.iter()).filter_map(move |layer| {
        if layer.are_walls {
            barriers.next()
        } else {
            ways.next()
        }
    })
}

/// A symbol and a name for each layer that has anything to show.
pub fn keys<'a>(scene: &'a Scene) -> impl Iterator<Item = (Vec<Shape>, String)> + 'a {
    let shown = scene
        .overlay
        .burnt
        .iter()
        .zip(colours(scene))
        .filter(|(layer, _)| !layer.lines.is_empty());
    shown.map(|(layer, colour)| {
        (
            vec![Shape::line([[-10.0, 0.0], [10.0, 0.0]], 2.0, colour)],
            layer.name.clone(),
        )
    })
}

pub fn draw(scene: &Scene, board: &Board, shapes: &mut Vec<Shape>) {
    let placed = |&[row, col]: &[f32; 2]| [col * board.cell[0], row * board.cell[1]];
    for (layer, colour) in scene.overlay.burnt.iter().zip(colours(scene)) {
        let (mut lines, mut drawn) = (Vec::<Vec<Point>>::new(), HashSet::new());
        for line in &layer.lines {
            // A point is a line of no length.
            let ends = line
                .iter()
                .zip(&line[line.len().min(2).saturating_sub(1)..]);
            for [from, to] in
                ends.filter_map(|(from, to)| clipped([placed(from), placed(to)], board.size()))
            {
                let [from, to] =
                    [from, to].map(|end| [0, 1].map(|axis| end[axis] + board.corner[axis]));
                match lines.last_mut().filter(|last| last.last() == Some(&from)) {
                    Some(last) => last.push(to),
                    // Of many short lines between the same two points of the picture, one is enough.
                    None if line.len() > 2
                        || drawn.insert([from, to].map(|end| end.map(|at| at as i32))) =>
                    {
                        lines.push(vec![from, to])
                    }
                    None => {}
                }
            }
        }
        let are_few = lines.len() <= FEW;
        shapes.extend(
            lines
                .iter()
                .filter(|_| are_few)
                .map(|line| Shape::line(&line[..], 2.8, palette::PAPER)),
        );
        shapes.extend(
            lines
                .into_iter()
                .map(|line| Shape::line(line, if are_few { 1.6 } else { 0.5 }, colour)),
        );
    }
}

/// The part of a segment that lies between the origin and the corner at `size`.
fn clipped([from, to]: [Point; 2], size: Point) -> Option<[Point; 2]> {
    let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
    for axis in 0..2 {
        let way = to[axis] - from[axis];
        if !way.is_finite() || way == 0.0 && !(0.0..=size[axis]).contains(&from[axis]) {
            return None;
        } else if way != 0.0 {
            let [a, b] = [0.0, size[axis]].map(|edge| (edge - from[axis]) / way);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
    }
    let at = |share: f32| [0, 1].map(|axis| from[axis] * (1.0 - share) + to[axis] * share);
    (enters <= leaves).then(|| [at(enters), at(leaves)])
}
