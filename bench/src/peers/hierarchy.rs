//! `fast_paths`, a contraction hierarchy for any graph.

use crate::map::{Map, Model, Path};
use fast_paths::{FastGraph, InputGraph, PathCalculator};
use ignatius::Cell;

/// It takes whole weights, so steps are priced in this many parts.
const PARTS: f64 = 1e6;
/// The share by which that rounding can put its answer off.
pub const ERROR: f64 = 1.0 / PARTS;

pub struct Hierarchy<'a> {
    map: &'a Map,
    graph: FastGraph,
    calculator: PathCalculator,
}

impl<'a> Hierarchy<'a> {
    pub fn new(map: &'a Map, model: Model) -> Self {
        let mut input = InputGraph::new();
        for from in (0..map.len()).filter(|&index| map.weight(index).is_finite()) {
            for (to, cost) in map.steps(model, map.cell(from)) {
                input.add_edge(from, map.index(to), (cost * PARTS).round() as usize);
            }
        }
        input.freeze();
        let graph = fast_paths::prepare(&input);
        let calculator = fast_paths::create_calculator(&graph);
        Self {
            map,
            graph,
            calculator,
        }
    }

    pub fn route(&mut self, from: Cell, to: Cell) -> Option<Path> {
        let (from, to) = (self.map.index(from), self.map.index(to));
        let path = self.calculator.calc_path(&self.graph, from, to)?;
        Some(Path {
            cost: path.get_weight() as f64 / PARTS,
            cells: path
                .get_nodes()
                .iter()
                .map(|&node| self.map.cell(node))
                .collect(),
        })
    }
}
