//! Answers a file of queries on all cores, and prints them in order.

use super::preparing::Router;
use crate::messages::{Progress, note, warn};
use crate::pool::Pool;
use anyhow::{Context, Result};
use ignatius::{Cost, Solver};
use ignatius_formats::lists::Query;
use ignatius_formats::routes::{Answer, RouteWriter};
use rayon::prelude::*;
use std::cell::RefCell;
use std::io::Write;
use std::iter;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// Answers wait in memory until their round ends. More of them keep the threads busier.
const ROUND_A_THREAD: usize = 128;
/// A round also ends once its answers take this much, so at most one more a thread is held.
const ROUND_BYTES: usize = 16 << 20;

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::new(Solver::new());
}

/// An answer as it is printed, and its cost if it has a route.
type Rendered = (Vec<u8>, Option<Cost>);

/// Returns whether every query has a route, at the expected cost if the file `name` gives one.
pub fn run(
    out: &mut dyn Write,
    writer: &RouteWriter,
    queries: &[Query],
    name: &str,
    most_at_once: usize,
    mut router: Router,
) -> Result<bool> {
    let pool = Pool::new(most_at_once);
    let (progress, done) = (Progress::new("Routing", queries.len()), AtomicUsize::new(0));
    let short = AtomicUsize::new(0);
    let solve = |router: &Router, index: usize| -> Result<Rendered> {
        let Query { line, expected, .. } = queries[index];
        let found = SOLVER
            .with_borrow_mut(|solver| router.find(solver, &queries[index], agrees))
            .with_context(|| format!("{name}: line {line}"))?;
        progress.set(done.fetch_add(1, Ordering::Relaxed));
        short.fetch_add(found.stops_short().into(), Ordering::Relaxed);
        let cost = found.outcome.as_ref().ok().map(|walk| walk.cost());
        Ok((
            writer.render(index + 1, &Answer { expected, ..found })?,
            cost,
        ))
    };

    let (mut unrouted, mut checked, mut differing) = (0, 0, 0);
    let mut first = 0;
    while first < queries.len() {
        let began = Instant::now();
        let answers = round(&pool, first..queries.len(), |index| solve(&router, index));
        let answered = &queries[first..][..answers.len()];
        first += answered.len();
        let rounds_left = (queries.len() - first) as f64 / answered.len() as f64;
        let time_left = began.elapsed().mul_f64(rounds_left);
        progress.suspend(|| router.expect(time_left));
        progress.suspend(|| -> Result<()> {
            for (query, answer) in answered.iter().zip(answers) {
                let (bytes, cost) = answer?;
                out.write_all(&bytes)?;
                unrouted += usize::from(cost.is_none());
                let Some(expected) = query.expected else {
                    continue;
                };
                checked += 1;
                let found = match cost {
                    Some(cost) if agrees(cost.to_f64(), expected) => continue,
                    Some(cost) => format!("the cost is {cost}"),
                    None => "there is no route".to_owned(),
                };
                differing += 1;
                warn(format_args!(
                    "{name}: line {}: the file says {expected}, but {found}",
                    query.line
                ));
            }
            Ok(out.flush()?)
        })?;
    }
    drop(progress);
    if checked > 0 {
        note(format_args!(
            "{} of {checked} costs agree with {name}",
            checked - differing
        ));
    }
    if let short @ 1.. = short.into_inner() {
        note(format_args!(
            "{short} of {} routes stop short of their goals",
            queries.len()
        ));
    }
    if unrouted > 0 {
        note(format_args!(
            "no route for {unrouted} of {} queries",
            queries.len()
        ));
    }
    Ok(unrouted == 0 && differing == 0)
}

/// The answers to the first few of `waiting`, and at least to one, in order.
fn round(
    pool: &Pool,
    waiting: Range<usize>,
    solve: impl Fn(usize) -> Result<Rendered> + Sync,
) -> Vec<Result<Rendered>> {
    let end = (waiting.end).min(waiting.start + ROUND_A_THREAD * pool.threads());
    let (next, held) = (AtomicUsize::new(waiting.start), AtomicUsize::new(0));
    // Each thread takes the next query in turn, so those answered leave no gap.
    let answer_next = || {
        let has_room = held.load(Ordering::Relaxed) < ROUND_BYTES;
        let index = has_room.then(|| next.fetch_add(1, Ordering::Relaxed));
        let index = index.filter(|&index| index < end)?;
        let answer = solve(index);
        let bytes = answer.as_ref().map_or(0, |(bytes, _)| bytes.capacity());
        held.fetch_add(bytes, Ordering::Relaxed);
        Some((index, answer))
    };
    let threads = (0..pool.threads()).into_par_iter().with_max_len(1);
    let mut answers: Vec<_> = pool.run(|| {
        threads
            .flat_map_iter(|_| iter::from_fn(answer_next))
            .collect()
    });
    answers.sort_unstable_by_key(|&(index, _)| index);
    answers.into_iter().map(|(_, answer)| answer).collect()
}

/// Scenario files round lengths to two decimals, or to six significant digits.
fn agrees(cost: f64, expected: f64) -> bool {
    let sixth_digit = 10_f64.powf(expected.log10().floor() - 5.0);
    (cost - expected).abs() <= 0.51 * sixth_digit.max(0.01)
}
