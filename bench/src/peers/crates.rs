//! The `pathfinding` and `grid_pathfinding` crates.

use super::astar::{DIAGONAL, STRAIGHT, octile};
use crate::map::{Map, Model, Path, Weights};
use grid_pathfinding::PathingGrid;
use grid_util::{Point, ValueGrid};
use ignatius::Cell;
use ordered_float::OrderedFloat;
use pathfinding::prelude::{astar, dijkstra, dijkstra_reach};
use std::f64::consts::SQRT_2;

/// `pathfinding` hashes and stores its nodes, so they are kept small.
type Node = (u16, u16);

fn node(cell: Cell) -> Node {
    (cell.row as u16, cell.col as u16)
}

fn cell(node: &Node) -> Cell {
    Cell::new(node.0.into(), node.1.into())
}

fn path(nodes: &[Node], cost: f64) -> Path {
    let cells = nodes.iter().map(cell).collect();
    Path { cost, cells }
}

/// A four-move route by `pathfinding::dijkstra`.
pub fn dijkstra_route(map: &Map, from: Cell, to: Cell) -> Option<Path> {
    let steps = |at: &Node| map.steps(Model::Four, cell(at));
    let is_goal = |at: &Node| *at == node(to);
    if let Weights::Bytes { .. } = map.weights {
        let steps = |at: &Node| steps(at).map(|(to, cost)| (node(to), cost as u32));
        dijkstra(&node(from), steps, is_goal).map(|(nodes, cost)| path(&nodes, cost.into()))
    } else {
        let steps = |at: &Node| steps(at).map(|(to, cost)| (node(to), OrderedFloat(cost)));
        dijkstra(&node(from), steps, is_goal).map(|(nodes, cost)| path(&nodes, cost.0))
    }
}

/// Every cell with its cost, the nearest first, by `pathfinding::dijkstra_reach`.
pub fn reach(map: &Map, model: Model, from: Cell) -> impl Iterator<Item = (Cell, f64)> {
    let steps = move |at: &Node| {
        map.steps(model, cell(at))
            .map(|(to, cost)| (node(to), OrderedFloat(cost)))
    };
    dijkstra_reach(&node(from), steps).map(|item| (cell(&item.node), item.total_cost.0))
}

/// A route on a map with walls only, by `pathfinding::astar` with the octile bound.
pub fn astar_route(map: &Map, model: Model, from: Cell, to: Cell) -> Option<Path> {
    let steps = |at: &Node| {
        map.steps(model, cell(at))
            .map(|(to, cost)| (node(to), if cost > 1.0 { DIAGONAL } else { STRAIGHT }))
    };
    let bound = |at: &Node| octile(cell(at), to);
    let (nodes, cost) = astar(&node(from), steps, bound, |at| *at == node(to))?;
    Some(path(&nodes, f64::from(cost) / f64::from(STRAIGHT)))
}

/// Jump point search, with its tables built. Its diagonals always cut corners.
pub struct JumpPoints(PathingGrid);

impl JumpPoints {
    pub fn new(map: &Map, model: Model) -> Self {
        let mut grid = PathingGrid::new(map.cols, map.rows, false);
        for index in (0..map.len()).filter(|&index| map.weight(index).is_infinite()) {
            let (x, y) = (index % map.cols, index / map.cols);
            grid.grid.set(x as i32, y as i32, true);
        }
        grid.allow_diagonal_move = model != Model::Four;
        grid.initialize();
        grid.generate_components();
        Self(grid)
    }

    pub fn route(&self, from: Cell, to: Cell) -> Option<Path> {
        let point = |cell: Cell| Point::new(cell.col as i32, cell.row as i32);
        let points = self.0.get_path_single_goal(point(from), point(to), false)?;
        let length = |pair: &[Point]| match pair[0].manhattan_distance(&pair[1]) {
            1 => 1.0,
            _ => SQRT_2,
        };
        let cells = points.iter().map(|p| Cell::new(p.y as usize, p.x as usize));
        Some(Path {
            cost: points.windows(2).map(length).sum(),
            cells: cells.collect(),
        })
    }
}
