//! Turns beside a plain heap over cells and headings, and a route on one floor beside the flat grid's.

use super::field::costs;
use crate::map::{MOVES, Map, Model};
use crate::row::{Row, timed};
use crate::{Options, families};
use anyhow::{Context, Result, ensure};
use ignatius::{Cell, Grid, RouteOptions, Solver, Ties};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What a right angle costs: about two steps.
const TURN_COST: f64 = 10.0;
const FLOORS: usize = 10;
/// Stairs join each floor to the next in two places, and cost more than any route on one floor.
const STAIRS_COST: u32 = 1_000_000;

pub fn run(options: &Options) -> Result<()> {
    for case in options.cases(&["digits", "terrain"], &[1000]) {
        if options.wants_task("turns") {
            turns(options, case)?;
        }
        if options.wants_task("ties") {
            ties(options, case)?;
        }
        for (task, model) in [("floor-4", Model::Four), ("floor-8", Model::Mean)] {
            if options.wants_task(task) {
                floor(
                    Row::new(options, task, case, &["flat", "floors", "stairs"]),
                    case,
                    model,
                )?;
            }
        }
    }
    Ok(())
}

fn turns(options: &Options, (family, side): (&str, usize)) -> Result<()> {
    let mut row = Row::new(options, "turns", (family, side), &["ignatius", "heap"]);
    let (map, source) = (
        families::generate(family, side, 0)?.to_floats(),
        families::centre(side),
    );
    let (seconds, right) = timed(|| heap_field(&map, source));
    let grid = map.into_grid(Model::Mean)?.with_turn_cost(TURN_COST)?;
    row.measure("ignatius", || {
        let (seconds, field) = timed(|| grid.field([source]));
        ensure!(costs(&field?)? == right, "the field is not the heap's");
        Ok(seconds)
    })?;
    row.measure("heap", || Ok(seconds))?;
    row.print_by_cell()
}

/// Dijkstra's algorithm over each cell and the move that entered it, with eight moves at the mean weight.
fn heap_field(map: &Map, source: Cell) -> Vec<f64> {
    let eighths =
        MOVES.map(|(down, right)| ((down as f64).atan2(right as f64).to_degrees() / 45.0).round());
    let turns = eighths
        .map(|from| eighths.map(|to| TURN_COST * (4.0 - ((from - to).abs() - 4.0).abs()) / 2.0));
    let halves = MOVES.map(|(down, right)| ((down * down + right * right) as f64).sqrt() / 2.0);
    let weights = map.floats();
    let mut best = vec![[f64::INFINITY; 8]; map.len()];
    best[map.index(source)] = [0.0; 8];
    // The bits of floats that are not negative sort as they do.
    let mut heap =
        BinaryHeap::from_iter((0..8).map(|heading| Reverse((0, map.index(source) * 8 + heading))));
    while let Some(Reverse((bits, state))) = heap.pop() {
        let (cost, from, heading) = (f64::from_bits(bits), state / 8, state % 8);
        if cost > best[from][heading] {
            continue;
        }
        let Cell { row, col } = map.cell(from);
        for (next, (down, right)) in MOVES.into_iter().enumerate() {
            let cell = Cell::new(
                row.wrapping_add_signed(down),
                col.wrapping_add_signed(right),
            );
            if cell.row < map.rows && cell.col < map.cols {
                let to = map.index(cell);
                let total =
                    cost + turns[heading][next] + (weights[from] + weights[to]) * halves[next];
                if total < best[to][next] {
                    best[to][next] = total;
                    heap.push(Reverse((total.to_bits(), to * 8 + next)));
                }
            }
        }
    }
    Vec::from_iter(
        best.iter()
            .map(|costs| costs.iter().copied().fold(f64::INFINITY, f64::min)),
    )
}

/// The route with the fewest turns: by the rule for ties, and by a turn cost too small to change its cost.
fn ties(options: &Options, (family, side): (&str, usize)) -> Result<()> {
    let mut row = Row::new(
        options,
        "ties",
        (family, side),
        &["fewest-turns", "turn-cost"],
    );
    let grid = families::generate(family, side, 0)?.into_grid(Model::Four)?;
    let ((from, to), fewest) = (
        families::ends(side, 0),
        RouteOptions::new().with_ties(Ties::FewestTurns),
    );
    let (turning, mut solver) = (grid.clone().with_turn_cost(1.0 / 65_536.0)?, Solver::new());
    let right = grid.route_with(from, to, fewest)?.context("no route")?;
    for (name, searched, options) in [
        ("fewest-turns", &grid, fewest),
        ("turn-cost", &turning, RouteOptions::new()),
    ] {
        row.measure(name, || {
            let (seconds, route) = timed(|| solver.route_with(searched, from, to, options));
            let route = route?.context("no route")?;
            ensure!(
                grid.cost_of(route.cells())? == right.cost(),
                "the route is dearer"
            );
            ensure!(
                route.waypoints().count() == right.waypoints().count(),
                "the route turns more"
            );
            Ok(seconds)
        })?;
    }
    row.print_by_cell()
}

/// Between opposite corners of the middle floor: with no way to the other floors, and with stairs.
fn floor(mut row: Row, (family, side): (&str, usize), model: Model) -> Result<()> {
    let map = families::generate(family, side, 0)?;
    let weights = Vec::from_iter(map.floats().into_iter().map(|weight| weight as u8));
    let (flat, (from, to)) = (map.into_grid(model)?, families::ends(side, 0));
    let floors = Grid::new(FLOORS * side, side, weights.repeat(FLOORS))?
        .with_planes(FLOORS)?
        .with_rules(flat.rules());
    let stack = floors.stack().context("no planes")?;
    let mut links = Vec::new();
    for (floor, at) in (1..FLOORS).flat_map(|floor| [(floor, side / 4), (floor, side / 2)]) {
        let (below, above) = (stack.cell(floor - 1, at, at)?, stack.cell(floor, at, at)?);
        links.extend([(below, above, STAIRS_COST), (above, below, STAIRS_COST)]);
    }
    let stairs = floors.clone().with_links(links)?;
    let upstairs = |cell: Cell| stack.cell(FLOORS / 2, cell.row, cell.col);
    let (ends, mut solver) = ((upstairs(from)?, upstairs(to)?), Solver::new());
    let least = flat.route(from, to)?.context("no route")?.cost().to_f64();
    for (name, grid, (from, to)) in [
        ("flat", &flat, (from, to)),
        ("floors", &floors, ends),
        ("stairs", &stairs, ends),
    ] {
        row.measure(name, || {
            let (seconds, route) = timed(|| solver.route(grid, from, to));
            let cost = route?.context("no route")?.cost().to_f64();
            ensure!(
                (cost / least - 1.0).abs() < 1e-12,
                "the route costs {cost}, not {least}"
            );
            Ok(seconds)
        })?;
    }
    row.print_by_cell()
}
