//! Dijkstra's algorithm as a textbook has it, written from the documented cost model. It uses
//! nothing from the library.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

pub type At = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Num {
    Int(i128),
    Float(f64),
}

impl Num {
    pub fn float(self) -> f64 {
        match self {
            Num::Int(value) => value as f64,
            Num::Float(value) => value,
        }
    }

    pub fn add(self, other: Num) -> Num {
        match (self, other) {
            (Num::Int(a), Num::Int(b)) => Num::Int(a + b),
            _ => Num::Float(self.float() + other.float()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct World {
    pub rows: usize,
    pub cols: usize,
    /// `None` is a wall.
    pub weights: Vec<Option<Num>>,
    pub integer_type: bool,
    /// "four", "eight", "sixteen", "own", or a layout of hexagons such as "odd-r".
    pub moves: &'static str,
    /// "enter", "leave" or "mean".
    pub charge: &'static str,
    pub charge_start: bool,
    pub height: f64,
    pub width: f64,
    pub diagonal: Option<f64>,
    /// How many of the two cells beside a diagonal must be open. 3 stands for the rule `pay`.
    pub open_sides: usize,
    pub extras: Extras,
}

pub type Shift = (isize, isize);

#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub own_moves: Vec<(Shift, Option<f64>)>,
    pub blocked: Vec<(Shift, Vec<bool>)>,
    pub links: Vec<(At, At, Num)>,
    /// Rows, and columns.
    pub wraps: (bool, bool),
    /// NaN only at walls.
    pub heights: Option<Vec<f64>>,
    /// "tobler", "tobler-factor", "naismith", "surface" or "table".
    pub walk: &'static str,
    pub table: Vec<(f64, f64)>,
    pub max_slope: Option<f64>,
    /// The latitude of each row, and the degrees of a column.
    pub globe: Option<(Vec<f64>, f64)>,
    /// Whether steps have their [`warped_length`].
    pub is_warped: bool,
}

/// An entry of a heap that gives the lowest first.
pub struct Waiting<T>(pub Num, pub T);

impl<T> Ord for Waiting<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.partial_cmp(&self.0).unwrap()
    }
}

impl<T> PartialOrd for Waiting<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Waiting<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Waiting<T> {}

impl World {
    pub fn weight(&self, (row, col): At) -> Option<Num> {
        if row < self.rows && col < self.cols {
            self.weights[row * self.cols + col]
        } else {
            None
        }
    }

    pub fn is_hexagonal(&self) -> bool {
        !matches!(self.moves, "four" | "eight" | "sixteen" | "own")
    }

    /// The centre of a hexagon, in halves of a cell along its row or column and whole ones across.
    pub fn centre(&self, (row, col): Shift) -> Shift {
        match self.moves {
            "odd-r" => (2 * col + row.rem_euclid(2), row),
            "even-r" => (2 * col - row.rem_euclid(2), row),
            "odd-q" => (2 * row + col.rem_euclid(2), col),
            "even-q" => (2 * row - col.rem_euclid(2), col),
            _ => (2 * col + row, row),
        }
    }

    /// A cell's moves, with their lengths on a plane.
    pub fn moves_at(&self, (row, col): At) -> Vec<(Shift, f64)> {
        let distance = |(down, right): Shift| {
            let (y, x) = (down as f64 * self.height, right as f64 * self.width);
            (y * y + x * x).sqrt()
        };
        if self.moves == "own" {
            let moves = self.extras.own_moves.iter();
            return moves
                .map(|&(shift, length)| (shift, length.unwrap_or(distance(shift))))
                .collect();
        }
        let near = (-2..=2).flat_map(|down| (-2..=2).map(move |right| (down, right)));
        near.filter_map(|(down, right): Shift| {
            let length = match (self.moves, down * down + right * right) {
                ("four" | "eight" | "sixteen", 1) | ("sixteen", 5) => distance((down, right)),
                ("eight" | "sixteen", 2) => self.diagonal.unwrap_or(distance((1, 1))),
                ("four" | "eight" | "sixteen", _) => return None,
                _ => {
                    let (row, col) = (row as isize, col as isize);
                    let (a, b) = (
                        self.centre((row, col)),
                        self.centre((row + down, col + right)),
                    );
                    let apart = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
                    Some(self.height).filter(|_| apart == (2, 0) || apart == (1, 1))?
                }
            };
            Some(((down, right), length))
        })
        .collect()
    }

    pub fn is_exact(&self) -> bool {
        let whole = |number: f64| number == number.floor();
        self.integer_type
            && self.charge != "mean"
            && self.extras.heights.is_none()
            && self.extras.globe.is_none()
            && !self.extras.is_warped
            && self.moves_at((0, 0)).iter().all(|known| whole(known.1))
            && self
                .extras
                .links
                .iter()
                .all(|link| whole(link.2.float()) || link.0 == link.1)
    }

    pub fn shifted(&self, (row, col): At, (down, right): Shift) -> Option<At> {
        let along = |at: usize, by: isize, size: usize, wraps: bool| match at as isize + by {
            at if wraps => Some(at.rem_euclid(size as isize) as usize),
            at => usize::try_from(at).ok().filter(|&at| at < size),
        };
        let (rows, cols) = self.extras.wraps;
        Some((
            along(row, down, self.rows, rows)?,
            along(col, right, self.cols, cols)?,
        ))
    }

    /// The end and the cost of a move, or `None` if it is illegal.
    pub fn take(&self, from: At, shift: Shift, mut length: f64, exact: bool) -> Option<(At, Num)> {
        let to = self.shifted(from, shift).filter(|&to| to != from)?;
        let (mut left, mut entered) = (self.weight(from)?, self.weight(to)?);
        let index = |(row, col): At| row * self.cols + col;
        if self
            .extras
            .blocked
            .iter()
            .any(|(blocked, mask)| *blocked == shift && mask[index(from)])
        {
            return None;
        }
        let beside = |shift| self.weight(self.shifted(from, shift).unwrap());
        let mut mean = (left.float() + entered.float()) / 2.0;
        match (self.moves, shift.0.abs(), shift.1.abs()) {
            ("eight" | "sixteen", 1, 1) => {
                let open = [(shift.0, 0), (0, shift.1)].into_iter().filter_map(beside);
                if self.open_sides < 3 {
                    Some(()).filter(|()| open.count() >= self.open_sides)?;
                } else {
                    let cheaper = open.reduce(|a, b| if b < a { b } else { a })?;
                    let paid = match self.charge {
                        "leave" => &mut left,
                        "mean" if left > entered => &mut left,
                        _ => &mut entered,
                    };
                    *paid = if cheaper > *paid { cheaper } else { *paid };
                    mean = (left.float() + entered.float()) / 2.0;
                }
            }
            ("sixteen", 2, 1) => {
                let crossed =
                    beside((shift.0 / 2, 0))?.float() + beside((shift.0 / 2, shift.1))?.float();
                mean = (left.float() + entered.float() + crossed) / 4.0;
            }
            ("sixteen", 1, 2) => {
                let crossed =
                    beside((0, shift.1 / 2))?.float() + beside((shift.0, shift.1 / 2))?.float();
                mean = (left.float() + entered.float() + crossed) / 4.0;
            }
            _ => {}
        }
        if let Some((latitudes, width)) = &self.extras.globe {
            let (upper, lower) = (latitudes[from.0.min(to.0)], latitudes[from.0.max(to.0)]);
            // A last column that repeats the first is no way from it.
            let crosses_edge = from.1 as isize + shift.1 != to.1 as isize;
            let is_repeated = (width * (self.cols - 1) as f64 - 360.0).abs() < 1e-9;
            let cols = shift.1.abs() - isize::from(crosses_edge && is_repeated);
            length = metres(upper, lower, cols as f64 * width).max(1e-100);
        }
        if self.extras.is_warped {
            length = warped_length((from.0 as isize, from.1 as isize), shift);
        }
        let weight = match (self.charge, left, entered) {
            ("enter", _, Num::Int(weight)) | ("leave", Num::Int(weight), _) if exact => {
                return Some((to, Num::Int(weight * length as i128)));
            }
            ("enter", _, weight) | ("leave", weight, _) => weight.float(),
            _ => mean,
        };
        let cost = match &self.extras.heights {
            Some(heights) => {
                self.extras
                    .on_slope(weight, length, heights[index(to)] - heights[index(from)])?
            }
            None => weight * length,
        };
        Some((to, Num::Float(cost)))
    }

    /// Every legal step out of a cell.
    fn steps(&self, from: At, exact: bool) -> Vec<(At, Num)> {
        let moves = self.moves_at(from).into_iter();
        let mut steps: Vec<_> = moves
            .filter_map(|(shift, length)| self.take(from, shift, length, exact))
            .collect();
        for &(start, end, cost) in &self.extras.links {
            if start == from && end != from && self.weight(start).and(self.weight(end)).is_some() {
                steps.push((
                    end,
                    if exact {
                        Num::Int(cost.float() as i128)
                    } else {
                        Num::Float(cost.float())
                    },
                ));
            }
        }
        steps
    }

    /// The cost of the cheapest step between two cells, or `None` if there is none.
    pub fn step(&self, from: At, to: At, exact: bool) -> Option<Num> {
        let costs = self
            .steps(from, exact)
            .into_iter()
            .filter(|step| step.0 == to)
            .map(|step| step.1);
        costs.reduce(|a, b| if b < a { b } else { a })
    }

    /// The arrival time at each cell of a route, or `None` if it is illegal.
    pub fn times(&self, cells: &[At]) -> Option<Vec<Num>> {
        let zero = if self.is_exact() {
            Num::Int(0)
        } else {
            Num::Float(0.0)
        };
        let first = self.weight(cells[0])?;
        let mut times = vec![if self.charge_start {
            zero.add(first)
        } else {
            zero
        }];
        for pair in cells.windows(2) {
            times.push(times[times.len() - 1].add(self.step(pair[0], pair[1], self.is_exact())?));
        }
        Some(times)
    }

    /// The least total at every cell, row by row.
    pub fn field(&self, sources: &[(At, Num)], towards: bool) -> Vec<Option<Num>> {
        let exact = self.is_exact()
            && sources
                .iter()
                .all(|&(at, start)| start.float().fract() == 0.0 || self.weight(at).is_none());
        let mut heap = BinaryHeap::new();
        for &(at, start) in sources {
            let start = match start {
                Num::Float(start) if exact => Num::Int(start as i128),
                _ if exact => start,
                _ => Num::Float(start.float()),
            };
            if let Some(weight) = self.weight(at) {
                heap.push(Waiting(
                    if self.charge_start && !towards {
                        start.add(weight)
                    } else {
                        start
                    },
                    at,
                ));
            }
        }
        let mut onward = vec![Vec::new(); self.weights.len()];
        for from in (0..self.weights.len()).map(|index| (index / self.cols, index % self.cols)) {
            for (to, cost) in self.steps(from, exact) {
                let (from, to) = if towards { (to, from) } else { (from, to) };
                onward[from.0 * self.cols + from.1].push((to, cost));
            }
        }
        let mut totals = vec![None; self.weights.len()];
        while let Some(Waiting(total, at)) = heap.pop() {
            if totals[at.0 * self.cols + at.1].is_some() {
                continue;
            }
            let own = self.weight(at).unwrap();
            totals[at.0 * self.cols + at.1] = Some(if self.charge_start && towards {
                total.add(own)
            } else {
                total
            });
            for &(next, step) in &onward[at.0 * self.cols + at.1] {
                if totals[next.0 * self.cols + next.1].is_none() {
                    heap.push(Waiting(total.add(step), next));
                }
            }
        }
        totals
    }
}

impl Extras {
    fn on_slope(&self, weight: f64, length: f64, rise: f64) -> Option<f64> {
        let slope = rise / length;
        if self.max_slope.is_some_and(|most| slope.abs() > most) {
            return None;
        }
        match self.walk {
            "tobler" => (slope.abs() <= 100.0)
                .then(|| weight * length * 0.6 * (3.5 * (slope + 0.05).abs()).exp()),
            "tobler-factor" => (slope.abs() <= 100.0)
                .then(|| weight * length * (3.5 * ((slope + 0.05).abs() - 0.05)).exp()),
            "naismith" => {
                let k = match slope {
                    0.0.. => 6.0,
                    -0.2125.. => 1.9998,
                    _ => -1.9998,
                };
                Some(0.72 * length + k * rise + weight * length)
            }
            "surface" => Some(weight * length.hypot(rise)),
            _ => {
                let pair = self
                    .table
                    .windows(2)
                    .find(|pair| (pair[0].0..=pair[1].0).contains(&slope))?;
                let share = (slope - pair[0].0) / (pair[1].0 - pair[0].0);
                Some(weight * length * (pair[0].1 * (1.0 - share) + pair[1].1 * share))
            }
        }
    }
}

/// The length of a step on a ground whose scale differs with the place and with the direction, and
/// jumps twice near the top left. Between the jumps it is bilinear, in binary fractions, so that
/// interpolating it rounds nothing.
pub fn warped_length(from: Shift, shift: Shift) -> f64 {
    let (row, col) = from.min((from.0 + shift.0, from.1 + shift.1));
    let (down, right) = shift.max((-shift.0, -shift.1));
    let by_direction = (4 * down + 3 * right.abs() + down * right.signum()) as f64;
    let jump = f64::from(u8::from(row.max(col) < 8) + u8::from(row.max(col) < 2));
    by_direction * (1.0 + jump + row as f64 / 64.0) * (1.0 + col as f64 / 128.0)
}

#[cfg(feature = "geodesic")]
fn metres(from: f64, to: f64, longitude: f64) -> f64 {
    use geographiclib_rs::{Geodesic, InverseGeodesic};
    Geodesic::wgs84().inverse(from, 0.0, to, longitude)
}

#[cfg(not(feature = "geodesic"))]
fn metres(_: f64, _: f64, _: f64) -> f64 {
    unreachable!("no world has a globe without the feature")
}
