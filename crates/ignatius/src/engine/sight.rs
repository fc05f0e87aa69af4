//! Routes that need no search: the ends are in sight of each other across the cheapest ground.
//!
//! With four moves, no route has fewer steps than the staircase along the straight line. If every
//! cell between its ends has the least weight, none is cheaper either. It is also the very route
//! that the backtrack would choose, since that takes the same move from among the same or fewer.

use super::trail::Line;
use super::{Plan, Trace};
use crate::step::MOVES;
use crate::{Error, Grid, memory};

pub(super) fn straight_line(grid: &Grid, plan: &Plan) -> Result<Option<Trace>, Error> {
    let ([seed], &[end]) = (&plan.seeds[..], &plan.goals[..]) else {
        return Ok(None);
    };
    if !plan.simple {
        return Ok(None);
    }
    let (source, mut cell, mut moves) = (seed.cell, end, Vec::new());
    while cell != source {
        if cell != end
            && grid
                .get(cell)
                .is_none_or(|weight| weight.to_f64() != plan.least_weight)
        {
            return Ok(None);
        }
        let nearer = [
            cell.col > source.col,
            cell.row < source.row,
            cell.col < source.col,
            cell.row > source.row,
        ];
        let choices = (0..4).fold(0, |choices, direction| {
            choices | u8::from(nearer[direction]) << direction
        });
        let direction = Line { source, end }.choose(cell, choices);
        memory::push(&mut moves, direction as u8)?;
        cell = cell.offset(MOVES[direction]);
    }
    Ok(Some(Trace { end, moves, source }))
}
