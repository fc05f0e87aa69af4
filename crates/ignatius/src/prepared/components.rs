//! Connected components, which take every step to go both ways.
//!
//! So cells of different components never have a route, and cells of the same one do unless steps
//! are one-way. An edit only ever merges components: after a new wall they may be too large.

use super::reporter::Reporter;
use crate::model::{CELL_UNITS, COMPASS, Cell, Crossing, Error, Model, Step, count_work, memory};
use crate::weights::Graph;

/// Cells between two reports.
const REPORT_EVERY: usize = 1 << 16;

/// A union-find forest in which every parent is lower than its child.
struct Forest(Vec<u32>);

impl Forest {
    fn new(len: usize) -> Result<Self, Error> {
        memory::collect(0..len as u32).map(Self)
    }

    #[inline(always)]
    fn root(&self, mut node: usize) -> usize {
        while self.0[node] as usize != node {
            node = self.0[node] as usize;
        }
        node
    }

    /// The root, with path halving: each node passed is pointed at its grandparent.
    #[inline(always)]
    fn find(&mut self, mut node: usize) -> usize {
        while self.0[node] as usize != node {
            self.0[node] = self.0[self.0[node] as usize];
            node = self.0[node] as usize;
        }
        node
    }

    /// Joins two nodes' trees if they are apart and `is_joined`.
    #[inline(always)]
    fn join(&mut self, a: usize, b: usize, is_joined: impl FnOnce() -> bool) {
        let (a, b) = (self.find(a), self.find(b));
        if a != b && is_joined() {
            self.0[a.max(b)] = a.min(b) as u32;
        }
    }
}

pub(super) struct Components {
    /// Each cell's component, in as few bytes as hold them all. Zero is for walls.
    numbers: Vec<u8>,
    /// The bytes in each number.
    width: usize,
    /// The components that edits have joined.
    merged: Forest,
    /// Any two open cells of one component have a route.
    pub are_exact: bool,
    /// Walls or links have come or gone.
    pub is_edited: bool,
}

impl Components {
    pub fn new(model: &Model, graph: Graph<'_>, reporter: &Reporter) -> Result<Self, Error> {
        let table = graph.table;
        let shape = graph.table.shape;
        let is_two_way = model.has_symmetric_moves() && table.links.is_empty();
        // If all steps go both ways, half of the moves will do: those to an earlier cell. A move that
        // needs an open cell beside it is left out too, since straight steps join the same cells.
        let moves = (0..table.moves.len() as Step).filter(|&step| {
            let known = &table.moves[step as usize];
            !is_two_way || (known.offset < (0, 0) && known.crossing == Crossing::Free)
        });
        let moves: Vec<Step> = moves.collect();
        let cells =
            || (0..shape.rows).flat_map(|row| (0..shape.cols).map(move |col| Cell::new(row, col)));
        let mut open = Vec::new();
        open.try_reserve_exact(shape.len())?;
        cells().for_each(|cell| open.push(is_open(graph, cell)));

        let mut forest = Forest::new(shape.len())?;
        for (index, from) in cells().enumerate() {
            if index % REPORT_EVERY == 0 {
                reporter.check(index as f64 / shape.len() as f64)?;
            }
            if !open[index] {
                continue;
            }
            for &step in &moves {
                if let Some(to) = table.target(from, step).filter(|&to| open[shape.index(to)]) {
                    forest.join(index, shape.index(to), || {
                        is_two_way || is_legal(graph, from, step, to)
                    });
                }
            }
        }
        for link in table.links.iter() {
            let (from, to) = (shape.index(link.from), shape.index(link.to));
            forest.join(from, to, || open[from] && open[to]);
        }

        // Parents come first, so one pass turns each into its component's number.
        let Forest(mut numbers) = forest;
        let mut count = 0u32;
        for index in 0..numbers.len() {
            count_work(CELL_UNITS)?;
            numbers[index] = match numbers[index] as usize {
                _ if !open[index] => 0,
                parent if parent < index => numbers[parent],
                _ => {
                    count += 1;
                    count
                }
            };
        }
        let width = count.max(1).ilog2() as usize / 8 + 1;
        let bytes = shape.len().checked_mul(width).ok_or(Error::OutOfMemory)?;
        let mut components = Self {
            numbers: memory::filled(bytes + size_of::<u32>(), 0)?,
            width,
            merged: Forest::new(count as usize + 1)?,
            are_exact: is_two_way,
            is_edited: false,
        };
        // Each write is four bytes. The next overwrites the excess, and the last has padding.
        for (index, number) in numbers.into_iter().enumerate() {
            components.numbers[index * width..][..size_of::<u32>()]
                .copy_from_slice(&number.to_le_bytes());
        }
        Ok(components)
    }

    /// One more than the highest [number](Self::number).
    pub fn len(&self) -> usize {
        self.merged.0.len()
    }

    /// A cell's component, leaving out what edits have joined.
    #[inline(always)]
    pub fn number(&self, index: usize) -> usize {
        let bytes = self.numbers[index * self.width..].first_chunk();
        let word = u32::from_le_bytes(*bytes.expect("the list is padded"));
        let own_bytes = u32::MAX >> (u32::BITS as usize - 8 * self.width);
        (word & own_bytes) as usize
    }

    /// False if two open cells have no route between them, either way.
    #[inline(always)]
    pub fn may_join(&self, a: usize, b: usize) -> bool {
        self.merged.root(self.number(a)) == self.merged.root(self.number(b))
    }

    /// Takes in a new link, which goes one way.
    pub fn link(&mut self, graph: Graph<'_>, (from, to): (Cell, Cell)) {
        self.close();
        let [a, b] = [from, to].map(|cell| self.number(graph.table.shape.index(cell)));
        self.merged
            .join(a, b, || is_open(graph, from) && is_open(graph, to));
    }

    /// Notes that a cell has become a wall, or that a link has gone.
    pub fn close(&mut self) {
        self.is_edited = true;
        self.are_exact = false;
    }

    /// Takes in the steps that a wall's opening has made legal.
    pub fn open(&mut self, model: &Model, graph: Graph<'_>, cell: Cell) {
        let shape = graph.table.shape;
        let backward = graph.with_table(&model.backward);
        self.is_edited = true;
        let index = shape.index(cell);
        let width = self.width;
        match neighbours(graph, cell)
            .chain(neighbours(backward, cell))
            .next()
        {
            Some(next) => {
                let first = shape.index(next) * width;
                self.numbers
                    .copy_within(first..first + width, index * width);
            }
            // With no neighbour it keeps its old number, which cells that it cannot reach may share.
            None => self.are_exact = false,
        }
        // The moves that pass over a cell or beside it start next to it.
        let around = COMPASS[..8]
            .iter()
            .map(|&offset| graph.table.shifted(cell, offset));
        let around = around.filter(|&near| shape.contains(near) && is_open(graph, near));
        for (graph, from) in around
            .map(|near| (graph, near))
            .chain([(graph, cell), (backward, cell)])
        {
            for to in neighbours(graph, from) {
                let (a, b) = (self.number(shape.index(from)), self.number(shape.index(to)));
                self.merged.join(a, b, || true);
            }
        }
    }
}

#[inline(always)]
fn is_open(graph: Graph<'_>, cell: Cell) -> bool {
    graph.number::<f64>(cell) < f64::INFINITY
}

fn is_legal(graph: Graph<'_>, from: Cell, step: Step, to: Cell) -> bool {
    graph.cost::<f64>(from, step, to) < f64::INFINITY
}

/// The cells that one legal step from an open cell leads to.
fn neighbours(graph: Graph<'_>, from: Cell) -> impl Iterator<Item = Cell> {
    graph.table.steps_from(from).filter_map(move |step| {
        let to = graph.table.target(from, step)?;
        (is_open(graph, to) && is_legal(graph, from, step, to)).then_some(to)
    })
}
