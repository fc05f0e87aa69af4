//! Lists the moves that some rules allow, with their lengths.

use super::cell::{MAX_SIDE, Offset, Shape};
use super::error::Error;
use super::layers::Layers;
use super::lengths::StepLengths;
use super::moves::{COMPASS, MAX_MOVES, Move, Parity};
use super::rules::{self, Charge, Corners, Moves, Rules, Wrap};
use super::stack::Stack;
use super::step::Crossing;
use std::sync::Arc;

/// In no order. `shape` is that of one plane.
pub(super) fn moves_of(
    shape: Shape,
    stack: Option<Stack>,
    rules: &Rules,
    layers: &Layers,
) -> Result<Vec<Move>, Error> {
    let mut moves = match &layers.own_moves {
        Some(given) => own_moves(rules, given)?,
        None => named_moves(shape, rules)?,
    };
    if rules.moves().are_in_volume() && layers.own_moves.is_none() {
        moves.extend(between_planes(stack, rules, layers)?);
    } else {
        Error::refuse(
            layers.depth.is_some(),
            "three cell sizes need a volume, which has 6, 18 or 26 moves",
        )?;
    }
    if layers.are_at_any_angle(rules) {
        for (is_wrong, reason) in [
            (
                rules.charge() != Charge::Mean,
                "moves at any angle pay the mean, and can have no other charge",
            ),
            (
                rules.has_own_diagonal(),
                "moves at any angle take their lengths from the cell size, not from a diagonal",
            ),
            (
                layers.elevation.is_some(),
                "moves at any angle cannot have an elevation or slopes",
            ),
            (
                layers.has_turns(),
                "moves at any angle cannot have a turn cost or a sharpest turn",
            ),
            (
                !layers.blocked.is_empty(),
                "moves at any angle cannot be blocked, as one-way steps are",
            ),
        ] {
            Error::refuse(is_wrong, reason)?;
        }
    }
    for (offset, cells) in &layers.blocked {
        let found = moves.iter_mut().find(|known| known.offset == *offset);
        let reason = "cannot be blocked, as it is not one of the grid's moves";
        found
            .ok_or(Error::Move {
                offset: *offset,
                reason,
            })?
            .blocked = Some(Arc::clone(cells));
    }
    if let Some(lengths) = &layers.lengths {
        Error::refuse(
            stack.is_some(),
            "volumes and floors cannot have true lengths",
        )?;
        measure_on_ground(rules, layers, lengths, &mut moves)?;
    }
    Ok(moves)
}

/// The moves of a volume that change the plane.
fn between_planes(
    stack: Option<Stack>,
    rules: &Rules,
    layers: &Layers,
) -> Result<Vec<Move>, Error> {
    let reason = "6, 18 and 26 moves need a volume, and this grid is flat; hexagons go by names such as hex-odd-r";
    let stack = stack.ok_or(Error::Rules { reason })?;
    let (height, width) = rules.cell_size();
    for (is_wrong, reason) in [
        (
            rules.corners() != Corners::Allow,
            "a volume has no rule for corners",
        ),
        (rules.wrap() != Wrap::None, "a volume cannot wrap"),
        (
            !layers.blocked.is_empty(),
            "a volume cannot have blocked moves",
        ),
        (
            layers.elevation.is_some(),
            "a volume cannot have an elevation",
        ),
        (
            layers.has_turns(),
            "a volume cannot have a turn cost or a sharpest turn",
        ),
        (
            layers.depth.is_none() && height != width,
            "a volume takes one cell size or three, not two",
        ),
    ] {
        Error::refuse(is_wrong, reason)?;
    }
    let depth = rules::length("cell size", layers.depth.unwrap_or(height))?;
    let slanted = match rules.moves() {
        Moves::Six => 0,
        Moves::Eighteen => 4,
        _ => 8,
    };
    let length = |(down, right): Offset| match (down as f64 * height, right as f64 * width) {
        (0.0, 0.0) => depth,
        _ if rules.has_own_diagonal() => rules.diagonal(),
        (down, right) => (depth * depth + down * down + right * right).sqrt(),
    };
    let shifts = [(0, 0)].iter().chain(&COMPASS[..slanted]);
    let moves = shifts.flat_map(|&(down, right)| {
        [-1, 1].map(|planes| Move {
            planes,
            ..Move::new(
                (planes * stack.pitch as isize + down, right),
                length((down, right)),
                Crossing::Free,
            )
        })
    });
    Ok(moves.collect())
}

/// The distance that a move goes. Unlike `hypot`, these operations round alike on every platform.
fn distance(rules: &Rules, (down, right): Offset) -> f64 {
    let (height, width) = rules.cell_size();
    match (down.abs() as f64 * height, right.abs() as f64 * width) {
        (0.0, straight) | (straight, 0.0) => straight,
        (down, right) => (down * down + right * right).sqrt(),
    }
}

fn named_moves(shape: Shape, rules: &Rules) -> Result<Vec<Move>, Error> {
    let count = match rules.moves() {
        Moves::Four | Moves::Six => 4,
        Moves::Eight | Moves::Eighteen | Moves::TwentySix | Moves::Any => 8,
        Moves::Sixteen => 16,
        Moves::HexOddR => return hexagons(shape, rules, Some((false, true))),
        Moves::HexEvenR => return hexagons(shape, rules, Some((false, false))),
        Moves::HexOddQ => return hexagons(shape, rules, Some((true, true))),
        Moves::HexEvenQ => return hexagons(shape, rules, Some((true, false))),
        Moves::HexAxial => return hexagons(shape, rules, None),
    };
    let corners = match rules.corners() {
        Corners::Allow => Crossing::Free,
        Corners::OneOpen => Crossing::OneOpen,
        Corners::Forbid => Crossing::BothOpen,
        Corners::Pay => Crossing::Toll,
    };
    let moves = COMPASS[..count]
        .iter()
        .enumerate()
        .map(|(index, &offset)| match index {
            0..4 => Move::new(offset, distance(rules, offset), Crossing::Free),
            4..8 => Move::new(offset, rules.diagonal(), corners),
            _ => Move::new(offset, distance(rules, offset), Crossing::Paid),
        });
    Ok(moves.collect())
}

/// In offset coordinates, `shifted` says whether it is columns that are shifted, and the odd ones.
/// There each diagonal is a neighbour of every second row or column. In axial ones, two are of all.
fn hexagons(
    shape: Shape,
    rules: &Rules,
    shifted: Option<(bool, bool)>,
) -> Result<Vec<Move>, Error> {
    let (length, width) = rules.cell_size();
    Error::refuse(
        length != width,
        "hexagons have one cell size, not a height and a width",
    )?;
    Error::refuse(rules.has_own_diagonal(), "hexagons have no diagonal")?;
    Error::refuse(
        rules.corners() != Corners::Allow,
        "hexagons have no corners to cut",
    )?;
    let step = |offset| Move::new(offset, length, Crossing::Free);
    let Some((of_cols, odd_are_shifted)) = shifted else {
        return Ok(COMPASS[..8]
            .iter()
            .filter(|(down, right)| down != right)
            .copied()
            .map(step)
            .collect());
    };
    Error::refuse(
        of_cols && rules.wrap().joins_cols() && shape.cols % 2 == 1,
        "hexagons in columns can wrap only an even number of columns",
    )?;
    Error::refuse(
        !of_cols && rules.wrap().joins_rows() && shape.rows % 2 == 1,
        "hexagons in rows can wrap only an even number of rows",
    )?;
    let moves = COMPASS[..8].iter().map(|&(down, right)| {
        let follows_shift = if of_cols { down } else { right } > 0;
        let parity = Parity {
            of_cols,
            is_odd: follows_shift == odd_are_shifted,
        };
        Move {
            parity: (down != 0 && right != 0).then_some(parity),
            ..step((down, right))
        }
    });
    Ok(moves.collect())
}

fn own_moves(rules: &Rules, given: &[(Offset, Option<f64>)]) -> Result<Vec<Move>, Error> {
    if !(1..=MAX_MOVES).contains(&given.len()) {
        return Err(Error::value("number of moves", given.len(), "from 1 to 32"));
    }
    Error::refuse(
        rules.has_own_diagonal(),
        "moves of your own take their lengths from their list, not from a diagonal",
    )?;
    Error::refuse(
        rules.corners() != Corners::Allow,
        "moves of your own have no corner rule: only their two ends matter",
    )?;
    let moves = given.iter().enumerate().map(|(index, &(offset, length))| {
        let reason = if offset == (0, 0) {
            "goes nowhere"
        } else if offset.0.unsigned_abs().max(offset.1.unsigned_abs()) >= MAX_SIDE {
            "is longer than any grid"
        } else if given[..index].iter().any(|other| other.0 == offset) {
            "is given twice"
        } else {
            let length = rules::length(
                "length of a move",
                length.unwrap_or(distance(rules, offset)),
            )?;
            return Ok(Move::new(offset, length, Crossing::Free));
        };
        Err(Error::Move { offset, reason })
    });
    moves.collect()
}

fn measure_on_ground(
    rules: &Rules,
    layers: &Layers,
    lengths: &StepLengths,
    moves: &mut [Move],
) -> Result<(), Error> {
    let has_lengths = layers
        .own_moves
        .iter()
        .flatten()
        .any(|given| given.1.is_some());
    let is_square = matches!(
        rules.moves(),
        Moves::Four | Moves::Eight | Moves::Sixteen | Moves::Any
    );
    Error::refuse(
        !is_square && layers.own_moves.is_none(),
        "hexagons cannot have geodesic lengths",
    )?;
    Error::refuse(
        has_lengths || rules.has_own_diagonal() || rules.cell_size() != (1.0, 1.0),
        "geodesic lengths leave no say to a cell size, a diagonal or a move's own length",
    )?;
    Error::refuse(
        rules.wrap().joins_rows(),
        "a geodesic grid cannot wrap its rows: the poles are apart",
    )?;
    Error::refuse(
        rules.wrap().joins_cols() && !lengths.goes_round(),
        "a geodesic grid can wrap its columns only if they are meridians that span 360 degrees",
    )?;
    let offsets = Vec::from_iter(moves.iter().map(|known| known.offset));
    for (known, lengths) in moves.iter_mut().zip(lengths.of_moves(&offsets)?) {
        known.length = lengths.bounds()[0];
        known.lengths = Some(lengths);
    }
    Ok(())
}
