//! The crew's own code, compiled again with loom's locks, which try every order in which threads can
//! take them. Loom also fails a test in which a thread would sleep for ever.
#![allow(
    clippy::duplicate_mod,
    reason = "the same source is checked with other locks"
)]

#[path = "agenda.rs"]
mod agenda;
#[path = "bands.rs"]
mod bands;
#[path = "worker.rs"]
mod worker;

mod sync {
    pub use loom::sync::{Condvar, Mutex, MutexGuard};
}

use crate::model::monitor::REPORT_EVERY;
use crate::model::{FieldOptions, Shape, Tile};
use crate::search::budget::Stop;
use crate::search::sweep::{Scratch, sweep_floats};
use crate::search::tile_queue::{Status, ordered};
use crate::simd::{Level, SIDE};
use crate::{Cell, Charge, Grid, Moves, Rules};
use agenda::{Agenda, Hand};
use bands::Bands;
use loom::sync::Arc;
use loom::thread::{Builder, JoinHandle};
use worker::{Shared, Worker, entry};

/// Checks every order in which threads interrupt each other at most `preemptions` times.
fn check(preemptions: usize, test: impl Fn() + Sync + Send + 'static) {
    let mut model = loom::model::Builder::new();
    (model.preemption_bound, model.max_branches) = (Some(preemptions), 100_000);
    model.check(test);
}

/// Loom's own stacks are too small for a sweep.
fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    Builder::new().stack_size(1 << 16).spawn(work).unwrap()
}

/// Visits entries until the search ends. Entry 1 wakes 2 and 3, and 3 wakes 4.
fn visit_tree(agenda: &Agenda, is_leader: bool, stops_at: u128) -> Vec<u128> {
    let (mut hand, mut visited) = (Hand::default(), Vec::new());
    while agenda.trade(&mut hand, is_leader) == Ok(true) {
        hand.work = Default::default();
        while let Some(entry) = hand.taken.pop() {
            visited.push(entry);
            hand.work.tile_units += REPORT_EVERY / 2;
            match entry {
                _ if entry == stops_at => agenda.stop(Stop::Cancelled),
                1 => hand.woken.extend([2, 3]),
                3 => hand.woken.push(4),
                _ => {}
            }
        }
    }
    visited
}

#[test]
fn three_threads_visit_each_entry_once_and_all_end() {
    for (stops_at, outcome) in [(0, Ok(())), (3, Err(Stop::Cancelled))] {
        check(2, move || {
            let agenda = Arc::new(Agenda::new(3));
            agenda.post(vec![1]);
            let helpers = [(); 2].map(|()| {
                let agenda = Arc::clone(&agenda);
                spawn(move || visit_tree(&agenda, false, stops_at))
            });
            let mut visited = visit_tree(&agenda, true, stops_at);
            visited.extend(
                helpers
                    .into_iter()
                    .flat_map(|helper| helper.join().unwrap()),
            );
            visited.sort_unstable();
            assert_eq!(agenda.outcome(), outcome);
            let expected: &[u128] = if stops_at == 0 {
                &[1, 2, 3, 4]
            } else {
                &[1, 2, 3]
            };
            assert_eq!(visited, expected);
        });
    }
}

/// Two fronts run into each other's tile, so each thread lowers cells that the other is settling.
#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn two_threads_find_the_costs_of_one_in_every_order() {
    check_two_fronts(Moves::Eight);
    check_two_fronts(Moves::Any);
}

fn check_two_fronts(moves: Moves) {
    let shape = Shape {
        rows: SIDE + 2,
        cols: 3,
    };
    let weights =
        (0..shape.len()).map(|index| [0.1, 9.0, 0.3][index % 3] + (index % 5) as f64 / 8.0);
    let rules = Rules::new().with_moves(moves).with_charge(Charge::Mean);
    let grid = Grid::new(shape.rows, shape.cols, weights.collect())
        .unwrap()
        .with_rules(rules);
    let sources = [Cell::new(SIDE - 3, 0), Cell::new(SIDE + 1, 2)];
    let expected = grid.field(sources).unwrap().into_costs().unwrap();
    let grid: &Grid = Box::leak(Box::new(grid));
    let query = &*Box::leak(Box::new(grid.query(&[], FieldOptions::new()).unwrap()));
    check(2, move || {
        // Loom's threads cannot borrow, so each run's few hundred bytes are leaked.
        let values = vec![f64::INFINITY; shape.len()].leak();
        let statuses = vec![Status::UNTOUCHED; 2].leak();
        for (source, status) in sources.into_iter().zip(&mut *statuses) {
            values[shape.index(source)] = 0.0;
            status.key = ordered(0.0);
            status.dirty.add(source);
        }
        let shared = Arc::new(Shared {
            bands: Bands::new(shape, values, statuses, vec![0; 2].leak()).unwrap(),
            agenda: Agenda::new(2),
            address: 0,
        });
        let tile = |row| Tile { row, col: 0 };
        shared.agenda.post(vec![
            entry(ordered(0.0), tile(0)),
            entry(ordered(0.0), tile(1)),
        ]);
        let threads = [(); 2].map(|()| {
            let shared = Arc::clone(&shared);
            spawn(move || {
                let mut worker = Worker::new(&shared, query, None);
                sweep_floats(
                    Level::new(),
                    query,
                    grid.graph().unwrap(),
                    &mut worker,
                    &mut Scratch::default(),
                )
            })
        });
        assert_eq!(threads.map(|thread| thread.join().unwrap()), [Ok(()); 2]);
        for (index, &cost) in expected.iter().enumerate() {
            let cell = Cell::new(index / shape.cols, index % shape.cols);
            assert_eq!(
                *shared.bands.lock(tile((cell.row / SIDE) as i32)).at(cell),
                cost,
                "{cell}"
            );
        }
    });
}
