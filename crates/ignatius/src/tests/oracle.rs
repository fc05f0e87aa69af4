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
    pub eight: bool,
    /// "enter", "leave" or "mean".
    pub charge: &'static str,
    pub charge_start: bool,
    pub height: f64,
    pub width: f64,
    pub diagonal: Option<f64>,
    /// How many of the two cells beside a diagonal must be open.
    pub open_sides: usize,
}

struct Waiting(Num, At);

impl Ord for Waiting {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.partial_cmp(&self.0).unwrap()
    }
}

impl PartialOrd for Waiting {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Waiting {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Waiting {}

impl World {
    pub fn weight(&self, (row, col): At) -> Option<Num> {
        if row < self.rows && col < self.cols {
            self.weights[row * self.cols + col]
        } else {
            None
        }
    }

    fn diagonal_length(&self) -> f64 {
        self.diagonal
            .unwrap_or((self.height * self.height + self.width * self.width).sqrt())
    }

    pub fn is_exact(&self) -> bool {
        let whole = |length: f64| length == length.floor();
        self.integer_type
            && self.charge != "mean"
            && whole(self.height)
            && whole(self.width)
            && (!self.eight || whole(self.diagonal_length()))
    }

    /// The cost of a step, or `None` if it is illegal.
    pub fn step(&self, from: At, to: At, exact: bool) -> Option<Num> {
        let (left, entered) = (self.weight(from)?, self.weight(to)?);
        let length = match (from.0.abs_diff(to.0), from.1.abs_diff(to.1)) {
            (1, 0) => self.height,
            (0, 1) => self.width,
            (1, 1) if self.eight => {
                let sides = [(from.0, to.1), (to.0, from.1)];
                if sides
                    .iter()
                    .filter(|&&side| self.weight(side).is_some())
                    .count()
                    < self.open_sides
                {
                    return None;
                }
                self.diagonal_length()
            }
            _ => return None,
        };
        Some(match (self.charge, left, entered) {
            ("enter", _, Num::Int(weight)) | ("leave", Num::Int(weight), _) if exact => {
                Num::Int(weight * length as i128)
            }
            ("enter", _, weight) | ("leave", weight, _) => Num::Float(weight.float() * length),
            _ => Num::Float((left.float() + entered.float()) / 2.0 * length),
        })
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
            for row in at.0.saturating_sub(1)..at.0 + 2 {
                for col in at.1.saturating_sub(1)..at.1 + 2 {
                    let next = (row, col);
                    let step = if towards {
                        self.step(next, at, exact)
                    } else {
                        self.step(at, next, exact)
                    };
                    if let Some(step) = step.filter(|_| totals[row * self.cols + col].is_none()) {
                        heap.push(Waiting(total.add(step), next));
                    }
                }
            }
        }
        totals
    }
}
