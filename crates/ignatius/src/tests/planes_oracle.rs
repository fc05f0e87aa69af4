//! Dijkstra's algorithm over planes and headings, written from their description. Like the flat oracle,
//! whose steps it takes on each floor, it uses nothing from the library.

use super::oracle::{Num, Shift, Waiting, World};
use std::collections::{BinaryHeap, HashMap, HashSet};

/// A plane, a row and a column.
pub type Place = (usize, usize, usize);

#[derive(Clone, Debug)]
pub struct Building {
    /// All have the same shape and rules, and no links.
    pub planes: Vec<World>,
    /// In a volume: the most axes that one move may change, and the distance between planes.
    pub volume: Option<(usize, f64)>,
    pub links: Vec<(Place, Place, Num)>,
    /// The cost of a right angle, and the sharpest turn.
    pub turns: Option<(f64, f64)>,
}

/// The way from one centre to the next, or none after a link.
type Heading = Option<Shift>;

impl Building {
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let (rows, cols) = (self.planes[0].rows, self.planes[0].cols);
        (0..self.planes.len() * rows * cols)
            .map(move |at| (at / cols / rows, at / cols % rows, at % cols))
    }

    pub fn weight(&self, (plane, row, col): Place) -> Option<Num> {
        self.planes.get(plane)?.weight((row, col))
    }

    /// The planes, rows and columns of each move of a volume, and its length.
    fn volume_moves(&self) -> Vec<([isize; 3], f64)> {
        let (world, (axes, depth)) = (&self.planes[0], self.volume.unwrap_or((0, 0.0)));
        let all = (0..27).map(|at| [at / 9 - 1, at / 3 % 3 - 1, at % 3 - 1]);
        let moves = all.filter_map(|by: [isize; 3]| {
            let changed = by.iter().filter(|&&part| part != 0).count();
            let [z, y, x] = [
                by[0] as f64 * depth,
                by[1] as f64 * world.height,
                by[2] as f64 * world.width,
            ];
            let length = world
                .diagonal
                .filter(|_| changed > 1)
                .unwrap_or((z * z + y * y + x * x).sqrt());
            (1..=axes).contains(&changed).then_some((by, length))
        });
        moves.collect()
    }

    pub fn is_exact(&self) -> bool {
        let (world, is_whole) = (&self.planes[0], |number: f64| number == number.floor());
        let headings =
            || (world.moves_at((0, 0)).into_iter()).map(|known| self.heading((0, 0, 0), known.0));
        let mut turns =
            headings().flat_map(|from| headings().filter_map(move |to| self.turn(from, to)));
        let has_whole_moves = match self.volume {
            Some(_) => {
                world.integer_type
                    && world.charge != "mean"
                    && self.volume_moves().iter().all(|known| is_whole(known.1))
            }
            None => world.is_exact(),
        };
        has_whole_moves
            && turns.all(is_whole)
            && self
                .links
                .iter()
                .all(|link| is_whole(link.2.float()) || link.0 == link.1)
    }

    /// Whether some angle is no whole number of degrees, so that its last bits depend on the formula.
    pub fn rounds_otherwise(&self) -> bool {
        let world = &self.planes[0];
        let has_odd_angles = world.moves == "sixteen" || world.height != world.width;
        world.extras.heights.is_some() || (self.turns.is_some() && has_odd_angles)
    }

    fn heading(&self, (_, row, col): Place, (down, right): Shift) -> Heading {
        let (world, (row, col)) = (&self.planes[0], (row as isize, col as isize));
        let (a, b) = (
            world.centre((row, col)),
            world.centre((row + down, col + right)),
        );
        self.turns.map(|_| {
            if world.is_hexagonal() {
                (b.0 - a.0, b.1 - a.1)
            } else {
                (down, right)
            }
        })
    }

    /// `None` if it is too sharp.
    fn turn(&self, from: Heading, to: Heading) -> Option<f64> {
        let (Some((cost, sharpest)), Some(from), Some(to)) = (self.turns, from, to) else {
            return Some(0.0);
        };
        let world = &self.planes[0];
        let scale = if world.is_hexagonal() {
            (1.0, 3f64.sqrt())
        } else {
            (world.height, world.width)
        };
        let bearing = |way: Shift| {
            (way.0 as f64 * scale.0)
                .atan2(way.1 as f64 * scale.1)
                .to_degrees()
        };
        let angle = ((bearing(to) - bearing(from) + 540.0) % 360.0 - 180.0).abs();
        let angle = if (angle - angle.round()).abs() < 1e-9 {
            angle.round()
        } else {
            angle
        };
        (angle <= sharpest).then_some(cost * angle / 90.0)
    }

    /// Every legal step out of a place.
    fn steps(&self, from: Place, exact: bool) -> Vec<(Place, Heading, Num)> {
        let (world, mut steps) = (&self.planes[from.0], Vec::new());
        let Some(left) = self.weight(from) else {
            return steps;
        };
        let number = |value: f64| {
            if exact {
                Num::Int(value as i128)
            } else {
                Num::Float(value)
            }
        };
        for (shift, length) in world
            .moves_at((from.1, from.2))
            .into_iter()
            .filter(|_| self.volume.is_none())
        {
            let taken = world.take((from.1, from.2), shift, length, exact);
            steps.extend(
                taken.map(|(to, cost)| ((from.0, to.0, to.1), self.heading(from, shift), cost)),
            );
        }
        for (by, length) in self.volume_moves() {
            let to = (
                from.0.wrapping_add_signed(by[0]),
                from.1.wrapping_add_signed(by[1]),
                from.2.wrapping_add_signed(by[2]),
            );
            let cost = self
                .weight(to)
                .map(|entered| match (world.charge, left, entered) {
                    ("enter", _, Num::Int(weight)) | ("leave", Num::Int(weight), _) if exact => {
                        Num::Int(weight * length as i128)
                    }
                    ("enter", _, weight) | ("leave", weight, _) => {
                        Num::Float(weight.float() * length)
                    }
                    _ => Num::Float((left.float() + entered.float()) / 2.0 * length),
                });
            steps.extend(cost.map(|cost| (to, None, cost)));
        }
        let links = self
            .links
            .iter()
            .filter(|link| link.0 == from && link.1 != from && self.weight(link.1).is_some());
        steps.extend(links.map(|link| (link.1, None, number(link.2.float()))));
        steps
    }

    fn after(&self, total: Num, (from, to): (Heading, Heading), step: Num) -> Option<Num> {
        let turn = self.turn(from, to)?;
        let turn = if matches!(total, Num::Int(_)) {
            Num::Int(turn as i128)
        } else {
            Num::Float(turn)
        };
        Some(total.add(turn).add(step))
    }

    fn start(&self, place: Place, value: i128, is_charged: bool) -> Option<Num> {
        let value = if self.is_exact() {
            Num::Int(value)
        } else {
            Num::Float(value as f64)
        };
        let weight = self.weight(place)?;
        Some(if is_charged { value.add(weight) } else { value })
    }

    /// The least cost of a route through these places, or `None` if it is illegal.
    pub fn cost_of(&self, places: &[Place], facing: Option<Shift>) -> Option<Num> {
        let (exact, first) = (
            self.is_exact(),
            self.start(places[0], 0, self.planes[0].charge_start)?,
        );
        let mut ways = vec![(
            facing.and_then(|shift| self.heading(places[0], shift)),
            first,
        )];
        for pair in places.windows(2) {
            let joining = self
                .steps(pair[0], exact)
                .into_iter()
                .filter(|step| step.0 == pair[1]);
            let onwards = joining.filter_map(|(_, heading, cost)| {
                let totals = ways
                    .iter()
                    .filter_map(|&(before, total)| self.after(total, (before, heading), cost));
                Some((heading, least(totals)?))
            });
            ways = onwards.collect();
        }
        least(ways.into_iter().map(|way| way.1))
    }

    /// The least total at every place that is reached.
    pub fn field(
        &self,
        sources: &[(Place, i128)],
        towards: bool,
        facing: Option<Shift>,
    ) -> HashMap<Place, Num> {
        let (exact, charge_start) = (self.is_exact(), self.planes[0].charge_start);
        let mut onward = HashMap::<Place, Vec<_>>::new();
        for from in self.places() {
            for (to, heading, cost) in self.steps(from, exact) {
                let (from, to) = if towards { (to, from) } else { (from, to) };
                onward.entry(from).or_default().push((to, heading, cost));
            }
        }
        let seeds = sources.iter().filter_map(|&(place, value)| {
            let heading = facing.and_then(|shift| self.heading(place, shift));
            Some(Waiting(
                self.start(place, value, charge_start && !towards)?,
                (place, heading),
            ))
        });
        let mut heap = BinaryHeap::from_iter(seeds);
        let (mut done, mut totals) = (HashSet::new(), HashMap::new());
        while let Some(Waiting(total, (place, before))) = heap.pop() {
            if !done.insert((place, before)) {
                continue;
            }
            let own = self.weight(place).unwrap();
            totals.entry(place).or_insert(if charge_start && towards {
                total.add(own)
            } else {
                total
            });
            for &(next, heading, cost) in onward.get(&place).into_iter().flatten() {
                if !done.contains(&(next, heading)) {
                    heap.extend(
                        self.after(total, (before, heading), cost)
                            .map(|total| Waiting(total, (next, heading))),
                    );
                }
            }
        }
        totals
    }

    /// The least cost of passing all the `places` in order. A state also counts those that are behind it.
    pub fn by_way_of(&self, places: &[Place], facing: Option<Shift>) -> Option<Num> {
        let first = self.start(places[0], 0, self.planes[0].charge_start)?;
        let heading = facing.and_then(|shift| self.heading(places[0], shift));
        let mut heap = BinaryHeap::from([Waiting(first, (places[0], heading, 1))]);
        let (mut done, exact) = (HashSet::new(), self.is_exact());
        while let Some(Waiting(total, state @ (place, before, passed))) = heap.pop() {
            if passed == places.len() {
                return Some(total);
            } else if !done.insert(state) {
                continue;
            } else if place == places[passed] {
                heap.push(Waiting(total, (place, before, passed + 1)));
            }
            for (next, heading, cost) in self.steps(place, exact) {
                let total = self.after(total, (before, heading), cost);
                heap.extend(total.map(|total| Waiting(total, (next, heading, passed))));
            }
        }
        None
    }
}

pub fn least(totals: impl Iterator<Item = Num>) -> Option<Num> {
    totals.reduce(|a, b| if b < a { b } else { a })
}
