//! Straight lines over the grid: line of sight, and routes pulled taut.

use crate::grid::Grid;
use crate::model::{
    Cell, Corners, Error, Lattice, Model, Move, MoveTable, Passage, Segment, Shape, Tolls, memory,
};
use crate::taut::pulled_taut;
use crate::weights::Graph;

impl Grid {
    /// Whether two walls anywhere touch only at a corner, between two open cells. Only there do
    /// [`Corners::Allow`](crate::Corners::Allow) and [`OneOpen`](crate::Corners::OneOpen) differ. O(cells).
    pub fn has_corner_gaps(&self) -> bool {
        let walls = self.weights.walls();
        walls.is_ok_and(|walls| walls.cells().has_corner_gaps(self.cols()))
    }

    /// Whether the straight line between two cells' centres passes through no wall, its ends
    /// included. The answer is the same from either end. O(distance).
    ///
    /// Where the line goes exactly through a corner, the [corner rule](crate::Corners) decides, even
    /// with four moves. Along the edge between two hexagons, one of them must be open. It goes the
    /// short way round edges that join. Only walls hide a cell: heights and blocked moves do not.
    ///
    /// ```
    /// use ignatius::Grid;
    ///
    /// let grid = Grid::new(2, 4, vec![
    ///     1, 1,  1, 1,
    ///     1, 1, -1, 1,
    /// ])?;
    /// assert!(grid.line_of_sight((1, 0), (0, 3))?);
    /// assert!(!grid.line_of_sight((1, 0), (1, 3))?);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Rules`] if the rules make no sense together.
    pub fn line_of_sight(&self, a: impl Into<Cell>, b: impl Into<Cell>) -> Result<bool, Error> {
        let (a, b) = (a.into(), b.into());
        self.index(a).and(self.index(b))?;
        let ground = Ground::new(self, self.rules().corners())?;
        let mut line = Segment::new(ground.lattice, a, nearest_image(ground.graph.table, a, b));
        Ok(ground.is_open(a) && line.all(|passage| ground.is_clear(passage)))
    }

    /// Any-angle waypoints for a route: some of its `cells`, both ends among them, to be joined by
    /// straight lines. Each line has a [line of sight](Self::line_of_sight), crosses no blocked move,
    /// and costs no more than the part of the route that it replaces.
    ///
    /// Both are priced alike: each cell's weight times the length of line inside that cell. So a
    /// route straightens over even ground, but keeps to a road. The result is taut, not the cheapest
    /// of all such lines. With four moves, no line touches a wall's corner.
    ///
    /// Links and steps over an edge that joins another stay as they are. On slopes, with step lengths,
    /// with turns that cost and under moves of your own a line has no price, so the result is the route's
    /// [turns](crate::Route::waypoints). The ends may be [open](crate::RouteOptions::with_open_ends).
    ///
    /// ```
    /// use ignatius::{Cell, Grid};
    ///
    /// let grid = Grid::new(4, 9, vec![1u8; 36])?;
    /// let route = grid.route((0, 0), (3, 8))?.unwrap();
    /// assert_eq!(grid.smooth(route.cells())?, [Cell::new(0, 0), Cell::new(3, 8)]);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`cost_of`](Self::cost_of), if the cells are no route on this grid as it is now.
    pub fn smooth(&self, cells: &[Cell]) -> Result<Vec<Cell>, Error> {
        let ends = [cells.first(), cells.last()].into_iter().flatten().copied();
        let walls = self.walls_among(ends.filter(|&end| self.shape.contains(end)))?;
        let mut grid = self.clone();
        if !walls.is_empty() {
            grid.open(&walls)?;
        }
        grid.cost_of(cells)?;
        let model = grid.model()?;
        let mut waypoints = Vec::new();
        if !grid.prices_lines(model) {
            let mut turns = model.lattice.turns(cells);
            turns.try_for_each(|at| memory::push(&mut waypoints, cells[at]))?;
            return Ok(waypoints);
        }
        let corners = match model.forward.moves.len() {
            4 => Corners::Forbid,
            _ => grid.rules().corners(),
        };
        let ground = Ground::new(&grid, corners)?;
        for stretch in cells.chunk_by(|&from, &to| ground.is_walked(from, to)) {
            let step = |from, to| {
                ground
                    .price(from, to, |_| true)
                    .expect("every passage is allowed")
            };
            let taut = pulled_taut(stretch, step, |from, to| ground.shortcut(from, to))?;
            waypoints.try_reserve(taut.len())?;
            waypoints.extend(taut);
        }
        Ok(waypoints)
    }

    fn prices_lines(&self, model: &Model) -> bool {
        self.layers()
            .is_none_or(|layers| layers.own_moves.is_none())
            && model.forward.slopes.is_none()
            && model.turning.is_none()
            && model.forward.moves.iter().all(Move::has_one_length)
    }
}

/// `to`, or its copy beyond an edge that joins another if that is fewer rows or columns away.
fn nearest_image(table: &MoveTable, from: Cell, to: Cell) -> Cell {
    let shift = |from: usize, to: usize, size: usize, joins: bool| match joins
        && 2 * from.abs_diff(to) > size
    {
        true if to > from => -(size as isize),
        true => size as isize,
        false => 0,
    };
    let Shape { rows, cols } = table.shape;
    to.offset((
        shift(from.row, to.row, rows, table.wrap.joins_rows()),
        shift(from.col, to.col, cols, table.wrap.joins_cols()),
    ))
}

/// What lines are drawn over.
struct Ground<'a> {
    graph: Graph<'a>,
    lattice: Lattice,
    corners: Corners,
    /// The lengths of one unit of each of a centre's coordinates.
    units: (f64, f64),
    has_blocked_moves: bool,
}

impl<'a> Ground<'a> {
    fn new(grid: &'a Grid, corners: Corners) -> Result<Self, Error> {
        let table = grid.graph()?.table;
        Error::refuse(
            table.volume().is_some(),
            "a volume has no lines of sight, and no smooth routes",
        )?;
        Error::refuse(
            table.stack.is_some() && table.wrap.joins_rows(),
            "floors whose rows wrap have no lines of sight, and no smooth routes",
        )?;
        let lattice = grid.model()?.lattice;
        let (corners, units) = match lattice {
            Lattice::SQUARES => (corners, grid.rules().cell_size()),
            _ => (Corners::OneOpen, (0.75f64.sqrt(), 0.5)),
        };
        Ok(Self {
            graph: grid.graph()?,
            lattice,
            corners,
            units,
            has_blocked_moves: grid
                .layers()
                .is_some_and(|layers| !layers.blocked.is_empty()),
        })
    }

    /// Infinite for a wall, and outside the grid.
    fn weight(&self, cell: Cell) -> f64 {
        let cell = self.graph.table.shifted(cell, (0, 0));
        if self.graph.table.shape.contains(cell) {
            self.graph.number(cell)
        } else {
            f64::INFINITY
        }
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.weight(cell) < f64::INFINITY
    }

    fn is_clear(&self, passage: Passage) -> bool {
        self.is_open(passage.to)
            && passage.between.is_none_or(|[a, b]| match self.corners {
                Corners::Allow => true,
                Corners::OneOpen | Corners::Pay => self.is_open(a) || self.is_open(b),
                Corners::Forbid => self.is_open(a) && self.is_open(b),
            })
    }

    /// The move between two cells of the grid that goes over no edge.
    fn move_between(&self, from: Cell, to: Cell) -> Option<usize> {
        let table = self.graph.table;
        let joins = |known: &Move| known.exists_at(from) && from.offset(known.offset) == to;
        let are_inside = table.shape.contains(from) && table.shape.contains(to);
        table.moves.iter().position(joins).filter(|_| are_inside)
    }

    /// Whether a route's step is a legal move within the grid, and so not a link.
    fn is_walked(&self, from: Cell, to: Cell) -> bool {
        self.move_between(from, to)
            .is_some_and(|index| self.graph.cost::<f64>(from, index as u32, to) < f64::INFINITY)
    }

    /// A passage that is no move is blocked if any move round it is.
    fn is_blocked(
        &self,
        Passage {
            from, to, between, ..
        }: Passage,
    ) -> bool {
        let blocks = |from, to| {
            let index = self.move_between(from, to)?;
            Some(self.graph.table.is_blocked(from, index, to))
        };
        blocks(from, to).unwrap_or_else(|| {
            let mut round = between.into_iter().flatten();
            round.any(|by| blocks(from, by) == Some(true) || blocks(by, to) == Some(true))
        })
    }

    /// The price of a line, unless one of its passages is not `allowed`.
    fn price(&self, from: Cell, to: Cell, allowed: impl Fn(Passage) -> bool) -> Option<f64> {
        let way = self.lattice.between(from, to);
        let (across, along) = (way.0 as f64 * self.units.0, way.1 as f64 * self.units.1);
        let length = (across * across + along * along).sqrt();
        let (mut mean, mut behind) = (0.0, 0.0);
        let mut tolls = (self.corners == Corners::Pay).then(Tolls::default);
        for passage in Segment::new(self.lattice, from, to) {
            if !allowed(passage) {
                return None;
            }
            let paid = self.weight(passage.from) * (passage.leaves - behind);
            mean += paid;
            if let Some(tolls) = &mut tolls {
                let diagonal = self.units.0.hypot(self.units.1) / length;
                mean += tolls.due(passage, (paid, diagonal), |cell| self.weight(cell));
            }
            if let Some([a, b]) = passage.between.filter(|_| self.lattice != Lattice::SQUARES) {
                mean += self.weight(a).min(self.weight(b)) * (passage.enters - passage.leaves);
            }
            behind = passage.enters;
        }
        Some((mean + self.weight(to) * (1.0 - behind)) * length)
    }

    /// The price of a line in place of part of a route, if it may be taken.
    fn shortcut(&self, from: Cell, to: Cell) -> Option<f64> {
        if nearest_image(self.graph.table, from, to) != to {
            return None;
        }
        self.price(from, to, |passage| {
            self.is_clear(passage) && !(self.has_blocked_moves && self.is_blocked(passage))
        })
    }
}
