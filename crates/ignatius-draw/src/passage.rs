//! Tells how a route gets from one cell to the next: by a move, round an edge, or by a link.

use crate::scene::Scene;
use ignatius::{Cell, Grid};
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

/// How a route gets from one cell to the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Passage {
    /// By a move of these rows and columns, or by none.
    Move((isize, isize)),
    /// By such a move, off one edge and in at the other.
    Wrap((isize, isize)),
    Link,
}

impl Passage {
    /// The rows and columns of its move. A link has none.
    pub fn offset(self) -> Option<(isize, isize)> {
        match self {
            Self::Move(offset) | Self::Wrap(offset) => Some(offset),
            Self::Link => None,
        }
    }
}

/// The passages of one scene. Where a link and a move join the same cells, a route takes the cheaper.
pub struct Passages<'a> {
    grid: &'a Grid,
    links: HashSet<(Cell, Cell)>,
    /// For a move, the grid on which it is blocked everywhere. Only a link can then take its place.
    without_move: RefCell<HashMap<(isize, isize), Option<Grid>>>,
}

impl<'a> Passages<'a> {
    pub fn new(scene: &Scene<'a>) -> Self {
        Self {
            grid: scene.grid,
            links: scene.overlay.links.iter().copied().collect(),
            without_move: RefCell::default(),
        }
    }

    pub fn between(&self, from: Cell, to: Cell) -> Passage {
        let gap = (
            to.row.wrapping_sub(from.row) as isize,
            to.col.wrapping_sub(from.col) as isize,
        );
        match self.grid.move_between(from, to) {
            _ if from == to => Passage::Move(gap),
            Some(offset) if self.link_beats(offset, from, to) => Passage::Link,
            Some(offset) if offset == gap => Passage::Move(offset),
            Some(offset) => Passage::Wrap(offset),
            None => Passage::Link,
        }
    }

    /// Whether a link joins the cells at no more cost than the move by `offset`.
    fn link_beats(&self, offset: (isize, isize), from: Cell, to: Cell) -> bool {
        if !self.links.contains(&(from, to)) {
            return false;
        }
        let mut grids = self.without_move.borrow_mut();
        let without_move = grids.entry(offset).or_insert_with(|| {
            let everywhere = vec![true; self.grid.rows() * self.grid.cols()];
            self.grid.clone().with_blocked(offset, &everywhere).ok()
        });
        let cost_on = |grid: &Grid| grid.cost_of(&[from, to]).ok();
        let by_link = without_move.as_ref().and_then(cost_on);
        by_link.is_some() && by_link == cost_on(self.grid)
    }
}
