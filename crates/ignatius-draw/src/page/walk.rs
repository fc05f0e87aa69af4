//! A walk as the page's JSON: a few bytes a step, that repeat and so compress well.

use super::numbers::{DIGITS, list, pair};
use crate::passage::{Passage, Passages};
use crate::scene::Scene;
use crate::timed_walk::TimedWalk;
use ignatius::Cost;
use serde_json::{Value, json};

/// A longer walk gives what each step adds, in place of its totals.
const MOST_TOTALS: usize = 100_000;
/// Up to here, JavaScript's numbers hold every integer.
const MOST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// The start, and a digit a step for which of the nine cells round it comes next, counted row by
/// row. Any other step is a letter, and has its end and its move among the leaps.
pub fn of(scene: &Scene, walk: &TimedWalk) -> Value {
    let places = walk.places();
    let is_timed = walk.totals().is_none();
    let stays = || places.chunk_by(move |a, b| is_timed && a == b);
    let (mut ways, mut leaps) = (String::new(), Vec::new());
    let passages = Passages::new(scene);
    for (from, to) in stays().zip(stays().skip(1)) {
        let (way, offset) = match passages.between(from[0], to[0]) {
            Passage::Move((down @ -1..=1, right @ -1..=1)) => {
                ways.push(digit((3 * down + right + 4) as usize));
                continue;
            }
            Passage::Move(offset) => ('m', offset),
            Passage::Wrap(offset) => ('w', offset),
            Passage::Link => ('l', (0, 0)),
        };
        ways.push(way);
        leaps.push((pair(&to[0]), offset));
    }
    let fights = || String::from_iter(stays().map(|stay| digit(stay.len() - 1)));
    let corners = (0..places.len()).filter_map(|beat| {
        let [down, right] = walk
            .spot(beat)
            .filter(|spot| spot.is_corner)?
            .offset
            .map(f64::from);
        Some([
            places[beat].row as f64 + down,
            places[beat].col as f64 + right,
        ])
    });
    json!({
        "start": pair(&places[0]),
        "ways": ways,
        "leaps": leaps,
        "corners": walk.spot(0).map(|_| Vec::from_iter(corners)),
        "fights": is_timed.then(fights),
        "weights": list(stays().map(|stay| scene.grid.get(stay[0]))),
        "totals": walk.totals().map(totals),
    })
}

fn digit(value: usize) -> char {
    char::from(b'0' + value as u8)
}

/// The totals in full; or their rises, in units of the last digit that the whole cost shows.
fn totals(totals: &[Cost]) -> Value {
    let whole = totals[totals.len() - 1];
    if totals.len() <= MOST_TOTALS || !(1.0..MOST_EXACT).contains(&whole.to_f64()) {
        return list(totals.iter().copied().map(Some)).into();
    }
    let decimals = match whole.exact() {
        Some(_) => 0,
        None => (DIGITS as i32 - 1 - whole.to_f64().log10() as i32).max(0),
    };
    let mut before = 0;
    let rises = totals.iter().map(|total| {
        let units = (total.to_f64() * 10_f64.powi(decimals)).round() as i64;
        (units - std::mem::replace(&mut before, units)).to_string()
    });
    json!({ "rises": rises.collect::<Vec<_>>().join(","), "decimals": decimals })
}
