//! The line of a route whose moves go at any angle.
//!
//! A trace gives a chain of cells, each lower than the last. The line is made from it in three stages.
//!
//! 1. From the route's far end it runs straight down the field, by each cell's own direction. That gives a
//!    point in each cell of the chain.
//! 2. Those points may cut through a wall, or through dear ground beside a road. So each is kept or
//!    replaced by its cell's centre, whichever makes the whole line cheapest. The centres are always legal.
//! 3. The line is [pulled taut](crate::taut).

use crate::model::{Cell, CellShape, Cost, Crossing, Error, Lattice, Passage, Step, Tolls, memory};
use crate::route::Route;
use crate::taut::pulled_taut;
use crate::trace::{Backtracker, ReversedPath, Times};
use crate::weights::Graph;

/// Points are whole numbers of this part of a cell, so that the cells which a line crosses are exact.
const PARTS: i64 = 1 << 12;

/// A row and a column, in [`PARTS`]. The first cell's centre is 0, 0. A point is never on a cell's edge.
type Point = [i64; 2];

fn centre(cell: Cell) -> Point {
    [cell.row as i64 * PARTS, cell.col as i64 * PARTS]
}

fn cell_at(point: Point) -> Cell {
    let [row, col] = point.map(|at| (at + PARTS / 2).div_euclid(PARTS) as usize);
    Cell::new(row, col)
}

/// The cells that the straight line between two points passes, as [`Segment`](crate::model::Segment) gives
/// them for two centres.
fn passages(from: Point, to: Point) -> impl Iterator<Item = Passage> {
    let (way, last) = ([to[0] - from[0], to[1] - from[1]], cell_at(to));
    let mut cell = cell_at(from);
    std::iter::from_fn(move || {
        if cell == last {
            return None;
        }
        // For each axis: how far the line goes along it before it leaves the cell, and in all.
        let [down, right] = [0, 1].map(|axis| {
            let to_edge = (centre(cell)[axis] - from[axis]) * way[axis].signum() + PARTS / 2;
            (i128::from(to_edge), i128::from(way[axis].abs()))
        });
        let order = (down.0 * right.1).cmp(&(right.0 * down.1));
        let by = [
            way[0].signum() * i64::from(order.is_le()),
            way[1].signum() * i64::from(order.is_ge()),
        ]
        .map(|by| by as isize);
        let first = if order.is_le() { down } else { right };
        let (left, share) = (cell, first.0 as f64 / first.1 as f64);
        cell = left.offset((by[0], by[1]));
        Some(Passage {
            from: left,
            to: cell,
            between: order
                .is_eq()
                .then(|| [left.offset((by[0], 0)), left.offset((0, by[1]))]),
            leaves: share,
            enters: share,
        })
    })
}

/// The part of a line that lies in one cell.
struct Piece {
    cell: Cell,
    length: f64,
    price: f64,
}

/// What a line is drawn over.
#[derive(Clone, Copy)]
struct Ground<'a> {
    backtracker: Backtracker<'a>,
    /// With the forward steps.
    graph: Graph<'a>,
    /// The raw distance of the end that the trace began at.
    farthest: Cost,
}

impl Ground<'_> {
    /// A line stays among the cells that are no dearer to reach than its end. Every search has settled those,
    /// and every field keeps the weights round them.
    fn weight(self, cell: Cell) -> Option<f64> {
        let distance = self
            .graph
            .table
            .shape
            .contains(cell)
            .then(|| self.backtracker.distances.get(cell))??;
        (distance <= self.farthest).then(|| self.graph.number(cell))
    }

    fn length(self, cell: Cell, way: [f64; 2]) -> f64 {
        let (moves, shape) = (&self.graph.table.moves, self.graph.table.shape);
        if moves[0].has_one_length() {
            return CellShape::rectangle((moves[1].length, moves[0].length))
                .distance(way[0], way[1]);
        }
        // A step that leaves the grid has no true length, so at the far edges the square before serves.
        let corner = Cell::new(
            cell.row.min(shape.rows.saturating_sub(2)),
            cell.col.min(shape.cols.saturating_sub(2)),
        );
        let steps = [
            (corner, 2),
            (corner, 1),
            (corner, 5),
            (corner.offset((0, 1)), 4),
        ];
        CellShape::of_steps(steps.map(|(from, index)| moves[index].length_from(from)))
            .distance(way[0], way[1])
    }

    /// Gives each piece of a straight line to `take`, unless something is in its way.
    fn pieces(self, from: Point, to: Point, mut take: impl FnMut(Piece)) -> Option<()> {
        let way = [0, 1].map(|axis| (to[axis] - from[axis]) as f64 / PARTS as f64);
        let piece = |cell: Cell, share: f64| {
            let length = share * self.length(cell, way);
            self.weight(cell).map(|weight| Piece {
                cell,
                length,
                price: weight * length,
            })
        };
        let (crossing, mut tolls) = (self.graph.table.moves[4].crossing, Tolls::default());
        let mut behind = 0.0;
        for passage in passages(from, to) {
            let mut left = piece(passage.from, passage.leaves - behind)?;
            behind = passage.leaves;
            // Of a neighbour, which the search need not have reached.
            let weight = |cell: Cell| {
                let around = self.graph.around(passage.from);
                let offset = (
                    cell.row.wrapping_sub(passage.from.row) as isize,
                    cell.col.wrapping_sub(passage.from.col) as isize,
                );
                match around.is_open(offset) {
                    true => around.weight(offset),
                    false => f64::INFINITY,
                }
            };
            if let Some(beside) = passage.between {
                let open = beside.iter().filter(|&&cell| weight(cell) < f64::INFINITY);
                let needed = match crossing {
                    Crossing::Free => 0,
                    Crossing::OneOpen | Crossing::Toll => 1,
                    Crossing::BothOpen | Crossing::Paid => 2,
                };
                (open.count() >= needed).then_some(())?;
            }
            if crossing == Crossing::Toll {
                let diagonal = self.length(passage.from, [1.0; 2]);
                left.price += tolls.due(passage, (left.price, diagonal), weight);
            }
            take(left);
        }
        piece(cell_at(to), 1.0 - behind).map(take)
    }

    fn price(self, from: Point, to: Point) -> Option<f64> {
        let mut price = 0.0;
        self.pieces(from, to, |piece| price += piece.price)
            .map(|()| price)
    }

    /// The second stage, for neighbouring cells that each have a point.
    fn cheapest_points(self, chain: &[(Cell, Point)]) -> Result<Vec<Point>, Error> {
        let choices = |at: usize| [centre(chain[at].0), chain[at].1];
        // For each cell's two choices, the best choice for the cell before.
        let mut before = memory::filled(chain.len(), [0; 2])?;
        let mut totals = [0.0, f64::INFINITY];
        for (at, before) in before.iter_mut().enumerate().skip(1) {
            totals = std::array::from_fn(|choice| {
                let price =
                    |earlier: usize| self.price(choices(at - 1)[earlier], choices(at)[choice]);
                let [one, other] = [0, 1].map(|earlier| {
                    price(earlier).map_or(f64::INFINITY, |price| totals[earlier] + price)
                });
                before[choice] = usize::from(other < one);
                one.min(other)
            });
        }
        let (mut points, mut choice) = (memory::filled(chain.len(), [0; 2])?, 0);
        for at in (0..chain.len()).rev() {
            (points[at], choice) = (choices(at)[choice], before[at][choice]);
        }
        Ok(points)
    }
}

/// A route in the making, from its start.
struct Drawing {
    route: Route,
    points: Vec<[f64; 2]>,
    times: Vec<f64>,
    total: f64,
}

impl Drawing {
    /// Adds a line that starts and ends at centres. A cell's time is that at the middle of its stretch.
    fn add(&mut self, ground: Ground<'_>, points: &[Point]) -> Result<(), Error> {
        let mut pieces = vec![Piece {
            cell: cell_at(points[0]),
            length: 0.0,
            price: 0.0,
        }];
        for pair in points.windows(2) {
            pieces.try_reserve(
                (0..2)
                    .map(|axis| pair[0][axis].abs_diff(pair[1][axis]) / PARTS as u64 + 2)
                    .sum::<u64>() as usize,
            )?;
            ground
                .pieces(pair[0], pair[1], |piece| pieces.push(piece))
                .expect("the line was priced");
        }
        let first = self.times.len();
        for stretch in pieces.chunk_by(|a, b| a.cell == b.cell) {
            let price: f64 = stretch.iter().map(|piece| piece.price).sum();
            let is_first = self.times.len() == first;
            memory::push(&mut self.route.cells, stretch[0].cell)?;
            memory::push(
                &mut self.times,
                if is_first {
                    self.total
                } else {
                    self.total + price / 2.0
                },
            )?;
            self.total += price;
            self.route.length += stretch.iter().map(|piece| piece.length).sum::<f64>();
        }
        *self.times.last_mut().expect("a line has a cell") = self.total;
        self.points.try_reserve(points.len())?;
        self.points.extend(
            points
                .iter()
                .map(|point| point.map(|at| at as f64 / PARTS as f64)),
        );
        Ok(())
    }
}

/// The route along a traced path.
pub(crate) fn route_along(
    backtracker: Backtracker<'_>,
    path: &ReversedPath,
) -> Result<Route, Error> {
    let query = backtracker.query;
    let (back, graph) = (
        query.back(),
        backtracker.graph.with_table(&query.model.forward),
    );
    let farthest = backtracker
        .distances
        .get(path.end)
        .expect("the end was reached");
    let ground = Ground {
        backtracker,
        graph,
        farthest,
    };
    // The first stage. A link, or a move over an edge that joins another, starts a new part.
    let mut parts = vec![vec![(path.end, centre(path.end))]];
    let mut jumps: Vec<(Cell, Step)> = Vec::new();
    for &step in &path.steps {
        let part = parts.last_mut().expect("there is a part");
        let (cell, point) = part[part.len() - 1];
        let next = back.after(cell, step);
        if back
            .moves
            .get(step as usize)
            .is_none_or(|known| cell.offset(known.offset) != next)
        {
            memory::push(&mut jumps, (cell, step))?;
            memory::push(&mut parts, vec![(next, centre(next))])?;
            continue;
        }
        let onward = backtracker.direction(cell).map_or(centre(next), |way| {
            let at = |axis: usize| point[axis] + (way[axis] * PARTS as f64).round() as i64;
            [0, 1].map(|axis| {
                at(axis).clamp(
                    centre(next)[axis] - PARTS / 2 + 1,
                    centre(next)[axis] + PARTS / 2 - 1,
                )
            })
        });
        memory::push(part, (next, onward))?;
    }
    if !query.is_towards {
        parts.reverse();
        parts.iter_mut().for_each(|part| part.reverse());
        jumps.reverse();
    }

    let start = parts[0][0].0;
    let mut drawing = Drawing {
        route: Route {
            cells: Vec::new(),
            times: Times::Float(Vec::new()),
            length: 0.0,
            lattice: Lattice::SQUARES,
            reached_goal: true,
            goal: 0,
            points: None,
        },
        points: Vec::new(),
        times: Vec::new(),
        total: if query.model.charge_start {
            graph.number(start)
        } else {
            0.0
        },
    };
    for (part, jump) in parts.iter().zip(jumps.into_iter().map(Some).chain([None])) {
        let points = ground.cheapest_points(part)?;
        let price = |from, to| ground.price(from, to);
        let taut = pulled_taut(
            &points,
            |from, to| price(from, to).expect("the points were chosen for a price"),
            price,
        )?;
        drawing.add(ground, &taut)?;
        if let Some((cell, step)) = jump {
            drawing.total += graph
                .with_table(back)
                .cost::<f64>(cell, step, back.after(cell, step));
            drawing.route.length += back
                .moves
                .get(step as usize)
                .map_or(0.0, |known| known.length_from(cell));
        }
    }
    Ok(Route {
        times: Times::Float(drawing.times),
        points: Some(drawing.points),
        ..drawing.route
    })
}
