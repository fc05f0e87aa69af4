//! The table of moves, which every loop over a cell's neighbours reads.

use super::cell::{Cell, Offset, Shape};
use super::links::{Link, Links, Step};
use super::moves::{COMPASS, Move};
use super::rules::{Charge, Wrap};
use super::slopes::Slopes;
use super::stack::Stack;
use super::step::{StepRule, Surroundings, flat_cost};
use super::tile::Tile;
use super::total::Total;
use crate::simd::SIDE;
use std::sync::Arc;

/// The plainest tables, which have loops of their own. Their moves are the first of [`COMPASS`], each as
/// long as its mirror images, and only weights and corners decide what a step costs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compass {
    /// Any other table.
    None = 0,
    Four = 4,
    Eight = 8,
}

impl Compass {
    #[inline(always)]
    pub fn moves(self) -> usize {
        self as usize
    }
}

/// The steps that lead out of each cell; or, in a *backward* table, into it. A backward step costs
/// what the travel from its end to its start does.
#[derive(Clone)]
pub(crate) struct MoveTable {
    pub shape: Shape,
    /// In the order of [`COMPASS`].
    pub moves: Vec<Move>,
    pub links: Links,
    /// As seen along the table's steps, so a backward table swaps entering and leaving.
    pub charge: Charge,
    pub wrap: Wrap,
    pub slopes: Option<Arc<Slopes>>,
    pub is_backward: bool,
    /// Where the planes lie, if the grid has any.
    pub stack: Option<Stack>,
    /// The same, if they are floors whose moves do not simply stop at the walls between them: the rows
    /// wrap, or a move is long enough to cross.
    pub(super) floors_to_mind: Option<Stack>,
    /// How many of the moves stay in their plane. They come first.
    pub(super) flat_moves: usize,
    /// The most rows or columns that a move goes within a plane.
    pub reach: usize,
    /// Some move within a plane changes both the row and the column.
    pub has_diagonals: bool,
    pub compass: Compass,
    /// For each move of a compass, the factor that [`flat_cost`] takes.
    pub compass_factors: [f64; 8],
}

/// The cells around any start, wherever the moves lead.
struct Anywhere<'a, W> {
    table: &'a MoveTable,
    start: Cell,
    end: (Offset, Cell),
    weight: W,
}

impl<W> Anywhere<'_, W> {
    #[inline(always)]
    fn cell(&self, offset: Offset) -> Cell {
        match offset {
            (0, 0) => self.start,
            _ if offset == self.end.0 => self.end.1,
            _ => self.table.shifted(self.start, offset),
        }
    }
}

impl<T: Total, W: Fn(Cell) -> T> Surroundings<T> for Anywhere<'_, W> {
    #[inline(always)]
    fn constant(&self, value: f64) -> T {
        T::from_f64(value)
    }
    #[inline(always)]
    fn weight(&self, offset: Offset) -> T {
        (self.weight)(self.cell(offset))
    }
    #[inline(always)]
    fn height(&self, offset: Offset) -> T {
        let slopes = self
            .table
            .slopes
            .as_ref()
            .expect("only slopes ask for heights");
        T::from_f64(
            slopes
                .elevation
                .heights
                .get(self.table.shape.index(self.cell(offset))),
        )
    }
}

impl MoveTable {
    #[inline(always)]
    pub fn rule(&self, index: usize) -> StepRule<'_> {
        StepRule {
            offset: self.moves[index].offset,
            charge: self.charge,
            crossing: self.moves[index].crossing,
            slopes: self.slopes.as_deref(),
            is_backward: self.is_backward,
        }
    }

    /// The link that a step is, if it is no move.
    #[inline(always)]
    pub fn link(&self, step: Step) -> Option<&Link> {
        self.links.get(step)
    }

    /// The links that leave a cell.
    #[inline(always)]
    pub fn links_from(&self, cell: Cell) -> impl Iterator<Item = Step> {
        self.links.leaving(cell).iter().copied()
    }

    /// All the moves, then a cell's links.
    #[inline(always)]
    pub fn steps_from(&self, cell: Cell) -> impl Iterator<Item = Step> {
        (0..self.moves.len() as Step).chain(self.links_from(cell))
    }

    /// The step of the opposite table that undoes one of this.
    #[inline(always)]
    pub fn reverse(&self, step: Step) -> Step {
        let known = self.moves.get(step as usize);
        known.map_or(step, |known| known.reverse.into())
    }

    /// The moves that stay in their plane.
    #[inline(always)]
    pub fn flat_moves(&self) -> &[Move] {
        &self.moves[..self.flat_moves]
    }

    /// The stack, if moves lead from plane to plane.
    #[inline(always)]
    pub fn volume(&self) -> Option<Stack> {
        self.stack.filter(|_| self.flat_moves < self.moves.len())
    }

    /// The rows and columns that a move goes, leaving out its change of planes.
    pub fn shift_of(&self, known: &Move) -> Offset {
        let pitch = self.stack.map_or(0, |stack| stack.pitch as isize);
        (known.offset.0 - known.planes * pitch, known.offset.1)
    }

    /// The shape of each plane. A flat grid is one.
    #[inline(always)]
    pub fn plane(&self) -> Shape {
        self.stack.map_or(self.shape, |stack| stack.plane)
    }

    /// A cell's plane, and the cell as it would be on a flat grid.
    #[inline(always)]
    pub fn split(&self, cell: Cell) -> (usize, Cell) {
        self.stack.map_or((0, cell), |stack| stack.split(cell))
    }

    /// The cell at an offset, brought back across the edges that join. It can still be outside.
    #[inline(always)]
    pub fn shifted(&self, from: Cell, offset: Offset) -> Cell {
        match self.floors_to_mind {
            None => self.wrapped(from.offset(offset), self.shape),
            Some(stack) => self.shifted_on_floor(stack, from, offset),
        }
    }

    #[inline(never)]
    fn shifted_on_floor(&self, stack: Stack, from: Cell, offset: Offset) -> Cell {
        let (floor, from) = stack.split(from);
        let to = self.wrapped(from.offset(offset), stack.plane);
        let outside = Cell::new(usize::MAX, to.col);
        stack.cell(floor, to.row, to.col).unwrap_or(outside)
    }

    #[inline(always)]
    fn wrapped(&self, cell: Cell, shape: Shape) -> Cell {
        if shape.contains(cell) {
            return cell;
        }
        let wrap = |at: usize, size: usize, joins: bool| match joins {
            true => (at as isize).rem_euclid(size as isize) as usize,
            false => at,
        };
        Cell::new(
            wrap(cell.row, shape.rows, self.wrap.joins_rows()),
            wrap(cell.col, shape.cols, self.wrap.joins_cols()),
        )
    }

    pub fn has_joined_edges(&self) -> bool {
        self.wrap != Wrap::None
    }

    /// Whether some steps are left out by the sweeps: links, or moves over edges that join.
    #[inline(always)]
    pub fn has_remote_steps(&self) -> bool {
        self.has_joined_edges() || !self.links.is_empty()
    }

    /// A tile's rows, and its columns, from which a move may go over an edge that joins another.
    #[inline]
    pub fn lines_at_joined_edges(&self, tile: Tile) -> [u16; 2] {
        let near_edges = |joins: bool, first: usize, size: usize| {
            let is_near =
                |lane: &usize| first + lane < self.reach || first + lane + self.reach >= size;
            let lanes = (0..if joins { SIDE } else { 0 }).filter(is_near);
            lanes.fold(0, |lanes, lane| lanes | 1 << lane)
        };
        let ((_, corner), plane) = (self.split(tile.corner()), self.plane());
        [
            near_edges(self.wrap.joins_rows(), corner.row, plane.rows),
            near_edges(self.wrap.joins_cols(), corner.col, plane.cols),
        ]
    }

    /// The set of moves that go over an edge of a cell's plane.
    pub fn moves_over_edges(&self, from: Cell) -> u32 {
        let ((_, from), plane) = (self.split(from), self.plane());
        let leaving = (0..)
            .zip(self.flat_moves())
            .filter(|(_, known)| !plane.contains(from.offset(known.offset)));
        leaving.fold(0, |moves, (index, _)| moves | 1 << index)
    }

    /// A move that leads from one cell to the other: directly, or else over an edge that wraps.
    pub fn move_between(&self, from: Cell, to: Cell) -> Option<&Move> {
        let moves = || self.moves.iter().filter(|known| known.exists_at(from));
        let joining = || moves().filter(|known| self.shifted(from, known.offset) == to);
        let direct = joining().find(|known| from.offset(known.offset) == to);
        direct.or_else(|| joining().next())
    }

    /// Where a step that is known to exist leads.
    #[inline(always)]
    pub fn after(&self, from: Cell, step: Step) -> Cell {
        if self.compass != Compass::None {
            return from.offset(COMPASS[step as usize % 8]);
        }
        match self.link(step) {
            Some(link) => link.to,
            None => self.shifted(from, self.moves[step as usize].offset),
        }
    }

    /// Where one of [`Self::steps_from`] leads, unless the cell has no such neighbour.
    #[inline(always)]
    pub fn target(&self, from: Cell, step: Step) -> Option<Cell> {
        let to = self.after(from, step);
        if self.compass != Compass::None {
            return self.shape.contains(to).then_some(to);
        }
        let exists = self
            .moves
            .get(step as usize)
            .is_none_or(|given| given.exists_at(from));
        (exists && self.shape.contains(to) && to != from).then_some(to)
    }

    /// Whether a move to its [target](Self::target) is blocked.
    #[inline(always)]
    pub fn is_blocked(&self, from: Cell, index: usize, to: Cell) -> bool {
        self.moves[index].is_blocked_at(self.shape.index(if self.is_backward { to } else { from }))
    }

    /// The cost of a step to its [target](Self::target), or `UNREACHED` if it is illegal. A link is
    /// priced without a look at its ends, which must be open.
    #[inline(always)]
    pub fn cost<T: Total>(
        &self,
        from: Cell,
        step: Step,
        to: Cell,
        weight: impl Fn(Cell) -> T,
    ) -> T {
        if let Some(link) = self.link(step) {
            return T::from_cost(link.cost);
        }
        if self.is_blocked(from, step as usize, to) {
            return T::UNREACHED;
        }
        let cost = self.move_cost(from, step as usize, to, &weight);
        // Only floats have a mean, and only there can the sum of the weights overflow in vain.
        if cost == T::TOO_DEAR && self.charge == Charge::Mean {
            return self.huge_cost(from, step as usize, to, &weight);
        }
        cost
    }

    #[inline(always)]
    fn move_cost<T: Total>(
        &self,
        start: Cell,
        index: usize,
        to: Cell,
        weight: impl Fn(Cell) -> T,
    ) -> T {
        let rule = self.rule(index);
        let around = Anywhere {
            table: self,
            start,
            end: (rule.offset, to),
            weight,
        };
        rule.cost(T::from_f64(self.moves[index].length_from(start)), &around)
    }

    /// Prices the step at a quarter of the weights, four of which cannot overflow.
    #[cold]
    fn huge_cost<T: Total>(
        &self,
        from: Cell,
        index: usize,
        to: Cell,
        weight: &dyn Fn(Cell) -> T,
    ) -> T {
        let quarter = |cell| weight(cell).times(T::from_f64(0.25)).gated(weight(cell));
        self.move_cost(from, index, to, quarter)
            .times(T::from_f64(4.0))
    }

    /// The cost of a move of a [compass](Self::compass) table between cells of these weights, if it
    /// [may pass](StepRule::may_pass). Unlike [`Self::cost`], this takes no care of weights near
    /// overflow.
    #[inline(always)]
    pub fn compass_cost<T: Total>(&self, index: usize, from: T, to: T) -> T {
        debug_assert!(index < self.compass.moves());
        flat_cost(
            self.charge,
            from,
            to,
            T::from_f64(self.compass_factors[index % 8]),
        )
    }

    /// The least that a unit of length can cost where no weight is below `weight`.
    pub fn least_rate(&self, weight: f64) -> f64 {
        self.slopes
            .as_ref()
            .map_or(weight, |slopes| slopes.least_rate(weight))
    }
}
