//! Pulling a line taut: leaving out its points wherever that costs nothing more.

use crate::model::{Error, count_work, memory, tolerance};

/// The work of trying the shortcuts past one point.
const POINT_UNITS: u64 = 500;

/// A point, and the price of the line to it from the point before.
type Waypoint<P> = (P, f64);

/// Takes shortcuts until no point can be left out. `step` prices the line between two neighbours among
/// the `points`, and `shortcut` that between any two, unless it may not be taken.
pub(crate) fn pulled_taut<P: Copy>(
    points: &[P],
    step: impl Fn(P, P) -> f64,
    shortcut: impl Fn(P, P) -> Option<f64>,
) -> Result<Vec<P>, Error> {
    let priced =
        (0..points.len()).map(|at| (points[at], step(points[at.saturating_sub(1)], points[at])));
    let mut waypoints = memory::collect(priced)?;
    loop {
        let (mut kept, mut at) = (1, 0);
        while at + 1 < waypoints.len() {
            let (skipped, next) = longest_shortcut(&waypoints[at..], &shortcut);
            count_work(POINT_UNITS * skipped as u64)?;
            (at, waypoints[kept], kept) = (at + skipped, next, kept + 1);
        }
        if kept == waypoints.len() {
            return memory::collect(waypoints.iter().map(|waypoint| waypoint.0));
        }
        waypoints.truncate(kept);
    }
}

/// How many waypoints on a shortcut from the first leads, and that one. It doubles its reach and then
/// bisects, as trying each in turn would take the square of the length.
fn longest_shortcut<P: Copy>(
    ahead: &[Waypoint<P>],
    shortcut: impl Fn(P, P) -> Option<f64>,
) -> (usize, Waypoint<P>) {
    let (mut best, mut too_far) = ((1, ahead[1]), ahead.len());
    while best.0 + 1 < too_far {
        let reach = match too_far == ahead.len() {
            true => (2 * best.0).min(too_far - 1),
            false => best.0.midpoint(too_far),
        };
        let is_no_dearer = |&price: &f64| {
            let replaced: f64 = ahead[1..=reach].iter().map(|waypoint| waypoint.1).sum();
            price <= replaced * (1.0 + tolerance::SHORTCUT)
        };
        match shortcut(ahead[0].0, ahead[reach].0).filter(is_no_dearer) {
            Some(price) => best = (reach, (ahead[reach].0, price)),
            None => too_far = reach,
        }
    }
    best
}
