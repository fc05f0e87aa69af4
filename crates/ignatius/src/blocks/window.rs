//! A block with its rim, as a small grid of its own, and the distances found on it so far.

use super::axis::Neighbour;
use super::mail::{Kind, Letter, Writer};
use super::plan::{Plan, SearchLink};
use crate::grid::Grid;
use crate::model::{
    Cell, Cost, Error, Layers, Model, Moves, Offset, Rules, Shape, Source, Wrap, memory,
};
use crate::search::{Distances, Problem, Query, Search};
use crate::trace::Backtracker;
use crate::weights::{Graph, Weights};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// Cells are the window's own numbers, unless they are called global.
pub(super) struct Window {
    pub plan: Arc<Plan>,
    pub block: usize,
    pub shape: Shape,
    /// What turns a cell into a global one. In the rim, that may be off the grid.
    pub origin: Offset,
    /// The block's own rows and columns.
    pub own: [Range<usize>; 2],
    pub weights: Weights,
    pub query: Query,
    /// The rules without the links. A trace takes those from the plan, wherever they come from.
    moves_alone: Arc<Model>,
    pub distances: Distances,
    /// No distance that came from outside was larger.
    pub largest_seed: f64,
    /// The positions in the plan of the links that enter, and the raw distance at each one's far end.
    pub links: Range<usize>,
    pub far_ends: Vec<Option<Cost>>,
}

/// A link that leaves one of the block's cells.
pub(super) struct Outlet {
    pub cell: Cell,
    pub cost: Cost,
    /// The block that it enters, which may be the same, and that block's port for it.
    pub block: usize,
    pub port: u32,
}

/// Another block whose cells are in the rim.
pub(super) struct Border {
    pub block: usize,
    rows: Neighbour,
    cols: Neighbour,
    /// The columns of its window.
    stride: usize,
}

impl Border {
    /// Its port for a cell that both windows have.
    pub fn port(&self, cell: Cell) -> u32 {
        let cell = cell.offset((self.rows.shift, self.cols.shift));
        (cell.row * self.stride + cell.col) as u32
    }

    /// Our cells in its rim.
    pub fn ours(&self) -> impl Iterator<Item = Cell> + use<> {
        cells_of([self.rows.ours.clone(), self.cols.ours.clone()])
    }

    /// Its cells in our rim.
    fn theirs(&self) -> impl Iterator<Item = Cell> + use<> {
        cells_of([self.rows.theirs.clone(), self.cols.theirs.clone()])
    }
}

pub(super) fn cells_of([rows, cols]: [Range<usize>; 2]) -> impl Iterator<Item = Cell> {
    rows.flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)))
}

/// The rules of a window whose top left is at `origin`. Its rim stands in for edges that join.
fn local_rules(rules: Rules, origin: Offset) -> Rules {
    let moves = match (rules.moves(), origin.0 & 1, origin.1 & 1) {
        (Moves::HexOddR, 1, _) => Moves::HexEvenR,
        (Moves::HexEvenR, 1, _) => Moves::HexOddR,
        (Moves::HexOddQ, _, 1) => Moves::HexEvenQ,
        (Moves::HexEvenQ, _, 1) => Moves::HexOddQ,
        (moves, ..) => moves,
    };
    rules.with_moves(moves).with_wrap(Wrap::None)
}

impl Window {
    pub fn new(plan: &Arc<Plan>, block: usize, grid: &Grid) -> Result<Self, Error> {
        let [rows, cols] = plan.axes(block).map(|(axis, at)| axis.window(at as isize));
        Error::unless_length(rows.len(), grid.rows())?;
        Error::unless_length(cols.len(), grid.cols())?;
        let shape = grid.shape;
        let origin = (rows.start, cols.start);
        let links = plan.links_into(block);
        let local = |cell: Cell| cell.offset((-origin.0, -origin.1));

        let inner = plan.links[links.clone()].iter();
        let inner = inner.filter(|link| plan.block_of(link.from) == block);
        let inner = inner.map(
            |&SearchLink { from, to, cost }| match plan.query.is_towards {
                true => (local(to), local(from), cost),
                false => (local(from), local(to), cost),
            },
        );
        let layers = Layers {
            own_moves: plan.layers.own_moves.clone(),
            links: Some(Arc::new(inner.collect())),
            lengths: (plan.layers.lengths.as_ref()).map(|whole| whole.window(origin, shape.rows)),
            ..grid.layers().cloned().unwrap_or_default()
        };
        let mut grid = grid.clone();
        if let Some(lengths) = &layers.lengths {
            grid.close_off_map(lengths)?;
        }
        let rules = local_rules(plan.rules, origin);
        let model = Arc::new(Model::new(shape, None, &rules, &layers)?);
        let moves_alone = match model.forward.links.is_empty() {
            true => Arc::clone(&model),
            false => Arc::new(Model::new(
                shape,
                None,
                &rules,
                &Layers {
                    links: None,
                    ..layers
                },
            )?),
        };
        Error::refuse(
            plan.is_exact() && !grid.has_exact_routes(&model),
            "a window has floats or slopes, which the grid that its plan is like did not",
        )?;
        let [own_rows, own_cols] = plan.cells(block);
        let first = local(Cell::new(own_rows.start, own_cols.start));
        let mut query = Query::for_block(&model, &grid.weights, plan.options, plan.offset)?;
        query.origin = origin;
        Ok(Self {
            query,
            moves_alone,
            plan: Arc::clone(plan),
            block,
            shape,
            origin,
            own: [
                first.row..first.row + own_rows.len(),
                first.col..first.col + own_cols.len(),
            ],
            weights: grid.weights.clone(),
            distances: Distances::none(shape)?,
            largest_seed: 0.0,
            far_ends: memory::filled(links.len(), None)?,
            links,
        })
    }

    pub fn global(&self, cell: Cell) -> Cell {
        cell.offset(self.origin)
    }

    pub fn local(&self, global: Cell) -> Cell {
        global.offset((-self.origin.0, -self.origin.1))
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.shape.cols, index % self.shape.cols)
    }

    pub fn owns(&self, cell: Cell) -> bool {
        self.own[0].contains(&cell.row) && self.own[1].contains(&cell.col)
    }

    /// The cells that are not the block's own.
    pub fn rim(&self) -> impl Iterator<Item = Cell> + use<> {
        let (Shape { rows, cols }, [own_rows, own_cols]) = (self.shape, self.own.clone());
        let sides = [
            [0..own_rows.start, 0..cols],
            [own_rows.end..rows, 0..cols],
            [own_rows.clone(), 0..own_cols.start],
            [own_rows, own_cols.end..cols],
        ];
        sides.into_iter().flat_map(cells_of)
    }

    pub fn ports(&self) -> usize {
        self.shape.len() + self.links.len()
    }

    pub fn weight(&self, cell: Cell) -> Option<Cost> {
        self.weights.get(self.shape.index(cell))
    }

    /// The raw distance of a cell, if it is within the limit.
    pub fn raw(&self, cell: Cell) -> Option<Cost> {
        (self.distances.get(cell)).filter(|&raw| self.plan.is_within_limit(raw))
    }

    /// The query, as it must be for the distances that there are.
    pub fn current_query(&self) -> Query {
        self.query.with_seeds_up_to(self.largest_seed)
    }

    pub fn backtracker<'a>(&'a self, query: &'a Query) -> Backtracker<'a> {
        Backtracker {
            distances: &self.distances,
            graph: Graph::new(query.back(), &self.weights),
            query,
        }
    }

    /// The query for a trace. It has no seeds and no links.
    pub fn tracing_query(&self) -> Query {
        let mut query = self.current_query();
        query.model = Arc::clone(&self.moves_alone);
        // A cell may have been reached by a link, so its lowest neighbours need not be its parents.
        query.is_node_weighted = false;
        query
    }

    /// The sources on open cells, each with its raw distance and its position in the plan.
    pub fn sources(&self) -> impl Iterator<Item = (Cell, Cost, u32)> {
        self.plan.sources_in(self.block).iter().filter_map(|&at| {
            let source: Source = self.plan.sources[at as usize];
            let cell = self.local(source.cell());
            let raw = self.query.raw_start(source.start(), self.weight(cell)?);
            Some((cell, raw, at))
        })
    }

    pub fn borders(&self) -> Vec<Border> {
        let [rows, cols] = (self.plan.axes(self.block)).map(|(axis, at)| axis.neighbours(at));
        let pairs = rows
            .iter()
            .flat_map(|row| cols.iter().map(move |col| (row, col)));
        (pairs.filter(|(rows, cols)| !(rows.is_home && cols.is_home)))
            .map(|(rows, cols)| Border {
                block: rows.block * self.plan.cols.blocks() + cols.block,
                stride: self.plan.cols.window(cols.block as isize).len(),
                rows: rows.clone(),
                cols: cols.clone(),
            })
            .collect()
    }

    pub fn links_out(&self) -> impl Iterator<Item = Outlet> {
        let plan = &self.plan;
        plan.links_from(self.block).iter().map(|&at| {
            let SearchLink { from, to, cost } = plan.links[at as usize];
            let block = plan.block_of(to);
            let [rows, cols] = plan.axes(block).map(|(axis, at)| axis.window(at as isize));
            let port = rows.len() * cols.len() + at as usize - plan.links_into(block).start;
            Outlet {
                cell: self.local(from),
                cost,
                block,
                port: port as u32,
            }
        })
    }

    /// Takes distances from outside, searches on from those that are lower, and reports what fell.
    ///
    /// A block takes every step that leaves its own cells. So a neighbour need be solved again only
    /// if one of its own cells fell here. Ours go along, so that it offers nothing worse in return.
    pub fn lower(
        &mut self,
        offers: &[(u32, Cost)],
        with_sources: bool,
        report: &mut Writer,
    ) -> Result<(), Error> {
        let mut seeds = Vec::new();
        for (cell, raw, _) in self
            .sources()
            .take(if with_sources { usize::MAX } else { 0 })
        {
            memory::push(&mut seeds, (cell, raw))?;
        }
        for &(port, raw) in offers {
            let seed = match (port as usize).checked_sub(self.shape.len()) {
                None => (self.cell(port as usize), raw),
                Some(link) => {
                    let SearchLink { to, cost, .. } = self.plan.links[self.links.start + link];
                    self.far_ends[link] = Some(raw);
                    (self.local(to), self.plan.after_link(raw, cost))
                }
            };
            memory::push(&mut seeds, seed)?;
        }
        seeds.retain(|&(cell, raw)| {
            self.weight(cell).is_some() && self.plan.is_within_limit(raw) && self.gains(cell, raw)
        });
        if seeds.is_empty() {
            return Ok(());
        }
        let sizes = seeds.iter().map(|seed| seed.1.to_f64().abs());
        self.largest_seed = sizes.fold(self.largest_seed, f64::max);

        // The distances along the borders are noted before the search, to see afterwards which fell.
        let borders = self.borders();
        let ours = borders.iter().flat_map(Border::ours);
        let ours = ours.chain(self.links_out().map(|link| link.cell));
        let mut ours = Vec::from_iter(ours.map(|cell| self.raw(cell))).into_iter();
        let query = self.current_query();
        let problem = Problem::new(&query, &self.weights, None);
        let none = Distances::none(self.shape)?;
        let mut search = Search::going_on(&query, std::mem::replace(&mut self.distances, none))?;
        for (cell, raw) in seeds {
            search.seed(&problem, cell, raw)?;
        }
        let theirs = borders.iter().flat_map(Border::theirs);
        let mut theirs = Vec::from_iter(theirs.map(|cell| search.distances.get(cell))).into_iter();
        search.run(&problem)?;
        self.distances = search.into_distances()?;

        let is_exact = self.plan.is_exact();
        let fallen = |cell: Cell, before: &mut std::vec::IntoIter<Option<Cost>>| {
            let before = before.next().flatten();
            (self.raw(cell)).filter(|&raw| before.is_none_or(|before| raw < before))
        };
        for border in &borders {
            let mut letter = Letter::new();
            for cell in border.ours() {
                if let Some(raw) = fallen(cell, &mut ours) {
                    letter.records.distance(border.port(cell), raw, is_exact);
                    // A triangle may join this cell with one of theirs that has fallen meanwhile.
                    if query.model.is_any_angle {
                        letter.wake(raw);
                    }
                }
            }
            for cell in border.theirs() {
                if let Some(raw) = fallen(cell, &mut theirs) {
                    letter.records.distance(border.port(cell), raw, is_exact);
                    letter.wake(raw);
                }
            }
            report.post(border.block, Kind::Distances, letter);
        }
        let mut letters = BTreeMap::new();
        for Outlet {
            cell,
            cost,
            block,
            port,
        } in self.links_out()
        {
            if let Some(raw) = fallen(cell, &mut ours) {
                let letter = letters.entry(block).or_insert_with(Letter::new);
                letter.records.distance(port, raw, is_exact);
                let offer = self.plan.after_link(raw, cost);
                if block != self.block && self.plan.is_within_limit(offer) {
                    letter.wake(offer);
                }
            }
        }
        for (block, letter) in letters {
            report.post(block, Kind::Distances, letter);
        }
        Ok(())
    }

    fn gains(&self, cell: Cell, raw: Cost) -> bool {
        self.distances.get(cell).is_none_or(|known| raw < known)
    }
}
