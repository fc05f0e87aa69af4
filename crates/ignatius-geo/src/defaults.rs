//! The rules that a raster has unless the user says otherwise.

use crate::remark::{Remark, Result, Topic, ensure};
use ignatius::settings::Value;
use ignatius::{Cell, Charge, Corners, Moves, Rules, Walk};
use std::collections::HashSet;

/// The rules of a GIS: eight moves, each at the mean of its two weights.
pub fn rules() -> Rules {
    Rules::new()
        .with_moves(Moves::Eight)
        .with_charge(Charge::Mean)
}

/// The rule for corners on a georeferenced raster. A river or a fence is drawn there as cells that
/// touch at their corners, and no route may slip between those. Only diagonals have corners.
pub fn corners(moves: Moves) -> Corners {
    match moves {
        Moves::Eight | Moves::Sixteen | Moves::Any => Corners::OneOpen,
        _ => Corners::Allow,
    }
}

/// For a raster that got [that rule](corners) unasked, and has walls that it makes a difference at.
pub fn corners_note() -> Remark {
    let message = "some walls touch only at their corners, and no route slips between those";
    Remark::new(Topic::CornerGaps, message)
}

/// How slopes count. Beside weights it must be `named`, since Tobler's function takes them for
/// factors of its seconds, and they may as well be times themselves. `are_speeds` if they are.
pub fn walk(named: Option<Walk>, has_weights: bool, are_speeds: bool) -> Result<Walk> {
    ensure!(
        named.is_some() || !has_weights,
        Walk,
        "with both weights and heights, the model of walking must be named: tobler-factor keeps the \
         weights' unit and changes nothing on the flat, and tobler takes them as factors and gives seconds"
    );
    let walk = named.unwrap_or_default();
    ensure!(
        !are_speeds || !walk.gives_seconds(),
        Walk,
        "speeds are times already, so a model of walking that gives seconds would count them twice"
    );
    Ok(walk)
}

/// Refuses a bare number above 1 for a steepest slope. People who type 30 mean degrees or per cent.
pub fn check_slope(given: &Value) -> Result<()> {
    let Value::Number(slope) = given else {
        return Ok(());
    };
    let slope = slope.to_f64();
    ensure!(
        slope <= 1.0 || !slope.is_finite(),
        Invalid,
        "a bare {slope} would be a rise of {slope} for each 1 along, which is no limit on most ground; \
         write {slope}deg or {slope}%, or {}% if that is meant",
        slope * 100.0
    );
    Ok(())
}

/// The weight of all ground where there are only heights. Naismith's rule adds the weight, where the
/// others multiply by it.
pub fn even_weight(walk: &Walk) -> u8 {
    u8::from(!matches!(walk, Walk::Naismith { .. }))
}

/// A warning for a corridor of which some start is also a goal.
pub fn shared_end(starts: &[Cell], goals: &[Cell]) -> Option<Remark> {
    let goals: HashSet<_> = goals.iter().collect();
    let Cell { row, col } = starts.iter().find(|start| goals.contains(start))?;
    Some(Remark::invalid(format_args!(
        "cell {row},{col} is both a start and a goal, so the cheapest route goes nowhere and costs 0"
    )))
}
