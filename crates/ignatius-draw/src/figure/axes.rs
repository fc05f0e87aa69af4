//! What stands round a board: the numbers of rows and columns, or map coordinates and a scale bar.

use super::board::Board;
use crate::font::Type;
use crate::overlay::MapFrame;
use crate::palette;
use crate::shape::{Anchor, Point, Shape};
use crate::words::number;
use ignatius::Cell;

const AXIS: Type = Type::regular(12.0);
/// The room under a map that its scale bar takes.
pub const SCALE_BAR: f32 = 30.0;

/// A label, and how far along its edge it stands.
type Tick = (f32, String);

/// The room that the labels take, left of the board.
pub fn gutter(board: &Board, frame: Option<MapFrame>) -> f32 {
    let widths = ticks(board, frame, 1)
        .into_iter()
        .map(|tick| AXIS.width(&tick.1));
    let last_row = AXIS.width(&(board.counts[1] - 1).to_string());
    (widths.fold(last_row, f32::max) + 10.0).ceil()
}

pub fn draw(board: &Board, frame: Option<MapFrame>, shapes: &mut Vec<Shape>) {
    let [left, top] = board.corner;
    let has_marks = frame.is_some_and(|frame| frame.edges.is_some());
    let mut tick = |mark: [Point; 2], at, anchor, label| {
        shapes.extend(has_marks.then(|| Shape::line(mark, 1.0, palette::WALL)));
        shapes.push(Shape::text(at, anchor, label, AXIS, palette::MUTED));
    };
    for (along, label) in ticks(board, frame, 0) {
        let x = left + along;
        tick(
            [[x, top - 4.0], [x, top]],
            [x, top - 14.0],
            Anchor::Middle,
            label,
        );
    }
    for (along, label) in ticks(board, frame, 1) {
        let y = top + along;
        tick(
            [[left - 4.0, y], [left, y]],
            [left - 9.0, y],
            Anchor::End,
            label,
        );
    }
    if let Some(frame) = frame {
        scale_bar(board, frame, shapes);
    }
}

fn ticks(board: &Board, frame: Option<MapFrame>, axis: usize) -> Vec<Tick> {
    match frame.and_then(|frame| Some((frame.edges?[axis], frame.is_in_degrees))) {
        Some((edges, is_in_degrees)) => coordinates(board.size()[axis], edges, is_in_degrees, axis),
        None => indices(board, axis),
    }
}

/// Every row or column if their numbers fit, or else round ones well apart.
fn indices(board: &Board, axis: usize) -> Vec<Tick> {
    let (count, cell) = (board.counts[axis], board.cell[axis]);
    let label = [AXIS.width(&count.to_string()), AXIS.size][axis];
    let mut steps = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)));
    let fits = |&step: &usize| step as f32 * cell >= label + if step == 1 { 14.0 } else { 44.0 };
    let tick = |index: usize| {
        let cell = [Cell::new(0, index), Cell::new(index, 0)][axis];
        (
            board.centre(cell)[axis] - board.corner[axis],
            index.to_string(),
        )
    };
    (0..count)
        .step_by(steps.find(fits).unwrap_or(count))
        .map(tick)
        .collect()
}

/// Round coordinates between two `edges` that are `length` points apart.
fn coordinates(
    length: f32,
    [first, last]: [f64; 2],
    is_in_degrees: bool,
    axis: usize,
) -> Vec<Tick> {
    const ROOM: [f64; 2] = [220.0, 150.0];
    let span = (last - first).abs();
    let step = round_below(span * (ROOM[axis] / f64::from(length)).min(1.0));
    let decimals = (-step.log10().floor()).clamp(0.0, 12.0) as usize;
    let label = |value: f64| {
        if !is_in_degrees {
            return format!("{:.decimals$}", value + 0.0);
        }
        let value = if value.abs() > 180.0 {
            (value + 180.0).rem_euclid(360.0) - 180.0
        } else {
            value
        };
        let side = match value.abs() {
            0.0 | 180.0 => "",
            _ => [["E", "W"], ["N", "S"]][axis][usize::from(value < 0.0)],
        };
        format!("{:.decimals$}°{side}", value.abs())
    };
    let lowest = (first.min(last) / step).ceil();
    let values = (0..20).map(|index| (lowest + f64::from(index)) * step);
    let tick = |value: f64| {
        (
            length * ((value - first) / (last - first)) as f32,
            label(value),
        )
    };
    values
        .filter(|&value| value <= first.max(last))
        .map(tick)
        .collect()
}

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `value`.
fn round_below(value: f64) -> f64 {
    let power = 10_f64.powf(value.log10().floor());
    let digit = [5.0, 2.0].into_iter().find(|digit| digit * power <= value);
    digit.unwrap_or(1.0) * power
}

fn scale_bar(board: &Board, frame: MapFrame, shapes: &mut Vec<Shape>) {
    let ([left, top], [width, height]) = (board.corner, board.size());
    let a_point = frame.cell.1 / f64::from(board.cell[0]);
    let length = round_below(a_point * f64::from(width / 4.0).max(60.0));
    let (right, y) = (left + (length / a_point) as f32, top + height + 22.0);
    let bar = [[left, y - 6.0], [left, y], [right, y], [right, y - 6.0]];
    shapes.push(Shape::line(bar, 1.5, palette::INK));
    let (length, unit) = match length {
        _ if !frame.is_in_metres => (length, "map units"),
        1000.0.. => (length / 1000.0, "km"),
        _ => (length, "m"),
    };
    let place = if frame.scale_varies {
        " across the middle"
    } else {
        ""
    };
    let label = format!("{} {unit}{place}", number(length, 3));
    shapes.push(Shape::text(
        [right + 8.0, y - 3.0],
        Anchor::Start,
        label,
        AXIS,
        palette::INK,
    ));
}
