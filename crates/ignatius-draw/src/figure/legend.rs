//! The key beside the board. It lists only what the picture holds.

use super::{burnt, strokes, symbols};
use crate::font::Type;
use crate::ground::{Bitmap, Ground, Scale};
use crate::palette::{self, Rgb};
use crate::scene::{Scene, Subject};
use crate::shape::{Anchor, Point, Shape};
use crate::words::{number, wrap};
use std::rc::Rc;

pub const WIDTH: f32 = 190.0;
const LABEL: Type = Type::regular(15.0);
const TICK: Type = Type::regular(12.0);
const ROW: f32 = 32.0;
const RADIUS: f32 = 10.5;

/// The legend, drawn from the origin, and its height.
pub fn legend(scene: &Scene, ground: &Ground, shows_monsters: bool) -> (Vec<Shape>, f32) {
    let mut shapes = Vec::new();
    let mut y = 0.0;
    for (symbol, label) in entries(scene, ground, shows_monsters)
        .into_iter()
        .map(|(symbol, label)| (symbol, label.to_owned()))
        .chain(burnt::keys(scene))
    {
        y = entry(symbol, &label, y, &mut shapes);
    }
    let is_filled = scene
        .overlay
        .regions
        .is_some_and(|regions| regions.are_filled);
    if let Some(scale) = ground
        .scale
        .filter(|scale| scale.most > scale.least && !is_filled)
    {
        let name = scene.name_of(ground.shade);
        shapes.push(Shape::text(
            [0.0, y + 20.0],
            Anchor::Start,
            name,
            LABEL,
            palette::INK,
        ));
        y = match scene.classes() {
            Some(limits) => classes(ground, scale, limits, y + 38.0, &mut shapes),
            None => ramp(
                ground,
                scale,
                &scene.overlay.contours,
                [0.0, y + 36.0],
                &mut shapes,
            ),
        };
    }
    (shapes, y)
}

/// Draws a row at `top`, and returns where the next starts.
fn entry(symbol: Vec<Shape>, label: &str, top: f32, shapes: &mut Vec<Shape>) -> f32 {
    let lines = wrap(label, |line| LABEL.width(line) <= WIDTH - 28.0);
    let more = if lines.len() > 1 { "…" } else { "" };
    let label = format!("{}{more}", lines.first().map_or("", String::as_str));
    shapes.push(Shape::stamp([13.0, top + 12.0], symbol));
    shapes.push(Shape::text(
        [36.0, top + 12.0],
        Anchor::Start,
        label,
        LABEL,
        palette::INK,
    ));
    top + ROW
}

/// Draws a row for each class that the picture can hold, and returns where they end.
fn classes(
    ground: &Ground,
    scale: Scale,
    limits: &[f64],
    mut top: f32,
    shapes: &mut Vec<Shape>,
) -> f32 {
    for class in 0..=limits.len() {
        let (low, high) = (
            class.checked_sub(1).map(|below| limits[below]),
            limits.get(class),
        );
        let label = match (low, high) {
            (Some(low), None) if low >= scale.most => break,
            (Some(low), None) => format!("Over {}", number(low, 7)),
            (Some(low), Some(&high)) => format!("{} to {}", number(low, 7), number(high, 7)),
            (None, _) => format!("Up to {}", number(limits[0], 7)),
        };
        top = entry(
            swatch(ground.colour_of_class(class, limits)),
            &label,
            top,
            shapes,
        ) - 6.0;
    }
    top
}

fn entries(
    scene: &Scene,
    ground: &Ground,
    shows_monsters: bool,
) -> Vec<(Vec<Shape>, &'static str)> {
    let line = |colour| vec![Shape::line([[-10.0, 0.0], [10.0, 0.0]], 6.0, colour)];
    let start = match scene.subject {
        Subject::Surface => "Source",
        Subject::Network => "Site",
        _ => "Start",
    };
    let mut entries = Vec::new();
    let mut add =
        |is_shown: bool, symbol, label| entries.extend(is_shown.then_some((symbol, label)));
    add(!scene.starts.is_empty(), symbols::start(RADIUS), start);
    add(!scene.goals.is_empty(), symbols::goal(RADIUS), "Goal");
    let route = if scene.attempt.is_some() {
        "Optimal route"
    } else {
        "Route"
    };
    let overlay = &scene.overlay;
    add(
        scene.route.is_some() || !overlay.routes.is_empty(),
        line(palette::ROUTE),
        route,
    );
    let link = strokes::arch([-12.0, 3.0], [12.0, 3.0], 1.8, palette::LINK);
    add(!overlay.links.is_empty(), link, "Link");
    let thin = |colour| vec![Shape::line([[-10.0, 0.0], [10.0, 0.0]], 1.5, colour)];
    let border = if scene.subject == Subject::Surface {
        "Edge of catchment"
    } else {
        "Edge of site"
    };
    add(overlay.regions.is_some(), thin(palette::INK), border);
    add(
        !scene.contour_lines().is_empty(),
        thin(palette::CONTOUR),
        "Contour",
    );
    if let Some(attempt) = &scene.attempt {
        add(attempt.walk.is_some(), line(palette::ATTEMPT), "The answer");
        add(
            attempt.fault.is_some(),
            symbols::fault(RADIUS),
            "First fault",
        );
    }
    if shows_monsters {
        let first = scene.cells().find_map(|cell| scene.monster(cell));
        let fought = scene.first_fought();
        for (hit_points, fill, label) in [
            (first, palette::MONSTER, "Monster, hit points"),
            (fought, palette::ROUTE, "Monster fought"),
        ] {
            entries.extend(
                hit_points.map(|hit_points| (symbols::monster(hit_points, RADIUS, fill), label)),
            );
        }
    }
    entries.extend(ground.wall.map(|fill| (swatch(fill), scene.wall_name())));
    let unreached = if scene.subject == Subject::Corridor {
        "Off the corridor"
    } else {
        "Not reached"
    };
    entries.extend(ground.unreached.map(|fill| (swatch(fill), unreached)));
    entries
}

fn swatch(fill: Rgb) -> Vec<Shape> {
    let square = |half: f32, fill| Shape::Rect {
        corner: [-half; 2],
        size: [half * 2.0; 2],
        fill,
    };
    vec![
        square(10.0, palette::mix(fill, palette::WALL, 0.35)),
        square(9.0, fill),
    ]
}

/// Draws the ramp and its values, and returns where they end.
fn ramp(
    ground: &Ground,
    scale: Scale,
    contours: &[f64],
    corner @ [left, top]: Point,
    shapes: &mut Vec<Shape>,
) -> f32 {
    const STEPS: u8 = 45;
    let (width, height) = (180.0, 14.0);
    let bitmap = Bitmap {
        width: STEPS.into(),
        height: 1,
        pixels: (0..STEPS).collect(),
        palette: (0..STEPS)
            .map(|step| ground.ramp.at(f64::from(step) / f64::from(STEPS - 1)))
            .collect(),
    };
    let edge = palette::mix(palette::PAPER, palette::WALL, 0.35);
    shapes.push(Shape::Rect {
        corner: [left - 1.0, top - 1.0],
        size: [width + 2.0, height + 2.0],
        fill: edge,
    });
    shapes.push(Shape::Cells {
        corner,
        size: [width, height],
        bitmap: Rc::new(bitmap),
    });

    let bottom = top + height;
    for &cost in contours
        .iter()
        .filter(|cost| (scale.least..=scale.most).contains(cost))
    {
        let x = left + width * scale.share(cost) as f32;
        shapes.push(Shape::line([[x, top], [x, bottom]], 1.5, palette::CONTOUR));
    }
    let room = |value: f64| TICK.width(&number(value, 3));
    let middle = scale.middle().filter(|&middle| {
        room(middle) / 2.0 + room(scale.least).max(room(scale.most)) < width * 0.42
    });
    for (value, anchor) in [
        (Some(scale.least), Anchor::Start),
        (middle, Anchor::Middle),
        (Some(scale.most), Anchor::End),
    ] {
        let Some(value) = value else { continue };
        let x = left + width * scale.share(value) as f32;
        shapes.push(Shape::line(
            [[x, bottom + 1.0], [x, bottom + 4.0]],
            1.0,
            edge,
        ));
        shapes.push(Shape::text(
            [x, bottom + 13.0],
            anchor,
            number(value, 3),
            TICK,
            palette::MUTED,
        ));
    }
    let caption = match middle {
        Some(_) => scale.caption(),
        None => scale.caption_with_middle(),
    };
    let mut end = bottom + 20.0;
    for line in caption
        .iter()
        .flat_map(|caption| caption.split_inclusive(", "))
    {
        let (at, line) = ([left, end + 12.0], line.trim_end());
        shapes.push(Shape::text(at, Anchor::Start, line, TICK, palette::MUTED));
        end += 20.0;
    }
    end
}
