//! Compiles a grid's rules and layers into tables of moves.

use super::cell::{Cell, Offset, Shape};
use super::error::Error;
use super::lattice::Lattice;
use super::layers::Layers;
use super::links::{GivenLink, Link, LinkCosts, Links};
use super::move_lists::moves_of;
use super::moves::{COMPASS, Move};
use super::rules::{Charge, Rules, Wrap};
use super::slopes::Slopes;
use super::stack::Stack;
use super::stamp::Stamp;
use super::step::{Crossing, share};
use super::table::{Compass, MoveTable};
use super::turning::Turning;
use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

/// A grid's rules in the form that searches use.
#[derive(Clone)]
pub(crate) struct Model {
    pub forward: MoveTable,
    pub backward: MoveTable,
    pub lattice: Lattice,
    pub charge_start: bool,
    /// Integer weights make integer steps.
    pub is_integral: bool,
    /// The one length that all moves have, if they do.
    pub only_length: Option<f64>,
    /// Each move has an opposite of the same length, which may be taken wherever it undoes the move.
    pub has_opposite_moves: bool,
    pub longest_move: f64,
    pub link_costs: LinkCosts,
    /// What the tables' compass and `is_integral` would be with no links.
    compass_of_moves: Compass,
    has_integral_moves: bool,
    /// The first changes with the links, and the second does not.
    pub stamp: Stamp,
    pub moves_stamp: Stamp,
    /// The ends of the last links that came or went, each with the stamp that the model had before.
    recent_links: Vec<(Stamp, [Cell; 2])>,
    /// If some turn costs something, or is forbidden.
    pub turning: Option<Box<Turning>>,
    /// Cells are also reached across [triangles](super::TRIANGLES).
    pub is_any_angle: bool,
}

impl Model {
    pub fn new(
        shape: Shape,
        stack: Option<Stack>,
        rules: &Rules,
        layers: &Layers,
    ) -> Result<Self, Error> {
        let mut moves = moves_of(
            stack.map_or(shape, |stack| stack.plane),
            stack,
            rules,
            layers,
        )?;
        let lattice = match layers.own_moves {
            Some(_) => Lattice::SQUARES,
            None => Lattice::of(rules.moves()),
        };
        Error::refuse(
            layers.has_turns() && layers.own_moves.is_some(),
            "moves of your own cannot have a turn cost or a sharpest turn",
        )?;
        let turning = Turning::new(
            (layers.turn_cost, layers.max_turn),
            lattice,
            rules.cell_size(),
            &moves,
        )?;
        Error::refuse(
            layers.max_slope.is_some() && layers.elevation.is_none(),
            "a steepest slope needs an elevation",
        )?;
        let max_slope = layers.max_slope.unwrap_or(f64::INFINITY);
        let slopes = layers
            .elevation
            .as_ref()
            .map(|elevation| Arc::new(Slopes::new(elevation, max_slope)));

        let mut reversed: Vec<Move> = moves.iter().map(Move::reversed).collect();
        for list in [&mut moves, &mut reversed] {
            list.sort_unstable_by_key(|known| rank(known.offset));
        }
        for (index, ahead) in moves.iter_mut().enumerate() {
            let opposite = (-ahead.offset.0, -ahead.offset.1);
            let back = reversed
                .iter()
                .position(|back| back.offset == opposite)
                .expect("each was reversed");
            (ahead.reverse, reversed[back].reverse) = (back as u8, index as u8);
        }
        let given = layers.links.as_deref().map_or(&[][..], Vec::as_slice);
        let links = Links::new(given.iter().map(|&link| both_ways(link)[0]))?;
        let reversed_links = Links::new(given.iter().map(|&link| both_ways(link)[1]))?;
        let mut link_costs = LinkCosts::default();
        given.iter().for_each(|link| link_costs.add(link.2));

        let has_fixed_lengths = slopes.is_none() && moves.iter().all(Move::has_one_length);
        let flat_moves = moves.iter().filter(|known| known.planes == 0).count();
        let is_plain = has_fixed_lengths
            && rules.wrap() == Wrap::None
            && turning.is_none()
            && !layers.are_at_any_angle(rules)
            && flat_moves == moves.len();
        let compass = if is_plain {
            compass_of(&moves)
        } else {
            Compass::None
        };
        let lines = |known: &Move| {
            known
                .offset
                .0
                .unsigned_abs()
                .max(known.offset.1.unsigned_abs())
        };
        let reach = moves[..flat_moves].iter().map(lines).fold(0, usize::max);
        let table = |moves: Vec<Move>, links, charge, is_backward| MoveTable {
            shape,
            stack,
            floors_to_mind: stack.filter(|_| rules.wrap().joins_rows() || reach > 2),
            flat_moves,
            has_diagonals: moves[..flat_moves]
                .iter()
                .any(|known| known.offset.0 != 0 && known.offset.1 != 0),
            compass_factors: std::array::from_fn(|index| {
                moves
                    .get(index)
                    .map_or(0.0, |known| known.length * share(charge, known.crossing))
            }),
            moves,
            links,
            charge,
            wrap: rules.wrap(),
            slopes: slopes.clone(),
            is_backward,
            reach,
            compass,
        };
        let swapped = match rules.charge() {
            Charge::Enter => Charge::Leave,
            Charge::Leave => Charge::Enter,
            Charge::Mean => Charge::Mean,
        };
        let stamp = Stamp::new();
        let mut model = Self {
            lattice,
            charge_start: rules.charge_start(),
            is_integral: false,
            has_integral_moves: has_fixed_lengths
                && rules.charge() != Charge::Mean
                && moves.iter().all(|known| known.length.fract() == 0.0)
                && turning
                    .iter()
                    .flat_map(Turning::allowed)
                    .all(|cost| cost.fract() == 0.0),
            only_length: Some(moves[0].length).filter(|&length| {
                has_fixed_lengths && moves.iter().all(|known| known.length == length)
            }),
            has_opposite_moves: layers.blocked.is_empty()
                && moves
                    .iter()
                    .zip(&reversed)
                    .all(|(a, b)| (a.offset, a.length, a.parity) == (b.offset, b.length, b.parity)),
            longest_move: moves.iter().map(Move::longest).fold(0.0, f64::max),
            link_costs,
            compass_of_moves: compass,
            stamp,
            moves_stamp: stamp,
            recent_links: Vec::new(),
            is_any_angle: layers.are_at_any_angle(rules),
            turning: turning.map(Box::new),
            forward: table(moves, links, rules.charge(), false),
            backward: table(reversed, reversed_links, swapped, true),
        };
        model.follow_links();
        Ok(model)
    }

    /// Sets what depends on the links.
    fn follow_links(&mut self) {
        self.is_integral = self.has_integral_moves && self.link_costs.are_integral();
        self.forward.compass = match self.forward.links.is_empty() {
            true => self.compass_of_moves,
            false => Compass::None,
        };
        self.backward.compass = self.forward.compass;
    }

    /// Removes every link between some pairs of cells, then adds some others, and returns how many were
    /// removed. Each takes O(log n) time for n links, plus that for the links of its ends' tiles.
    pub fn change_links(
        &mut self,
        removed: &[(Cell, Cell)],
        added: &[GivenLink],
    ) -> Result<usize, Error> {
        self.forward.links.reserve(added.len())?;
        self.backward.links.reserve(added.len())?;
        let before = self.forward.links.len();
        for &(from, to) in removed {
            for (step, cost) in Vec::from_iter(self.forward.links.between(from, to)) {
                self.forward.links.remove(step);
                self.backward.links.remove(step);
                self.link_costs.remove(cost);
            }
        }
        let count = before - self.forward.links.len();
        for &link in added {
            let [ahead, back] = both_ways(link);
            self.forward.links.add(ahead);
            self.backward.links.add(back);
            self.link_costs.add(ahead.cost);
        }
        let ends = removed
            .iter()
            .copied()
            .chain(added.iter().map(|link| (link.0, link.1)));
        self.note_links(ends.map(<[Cell; 2]>::from));
        self.follow_links();
        Ok(count)
    }

    /// Takes a new stamp. Of one change, the ends are either all remembered or all forgotten.
    fn note_links(&mut self, ends: impl Iterator<Item = [Cell; 2]>) {
        const KEPT: usize = 256;
        let (old, known) = (
            std::mem::replace(&mut self.stamp, Stamp::new()),
            self.recent_links.len(),
        );
        self.recent_links
            .extend(ends.take(KEPT + 1).map(|ends| (old, ends)));
        if self.recent_links.len() > known + KEPT {
            self.recent_links.clear();
        } else if self.recent_links.len() > 2 * KEPT {
            let last_dropped = self.recent_links[KEPT - 1].0;
            let count = self
                .recent_links
                .iter()
                .rposition(|change| change.0 == last_dropped);
            self.recent_links.drain(..count.map_or(0, |last| last + 1));
        }
    }

    /// The ends of the links that have come or gone since the model had a stamp, if they are all known.
    pub fn link_ends_since(&self, stamp: Stamp) -> Option<impl Iterator<Item = Cell>> {
        let first = match stamp == self.stamp {
            true => self.recent_links.len(),
            false => self
                .recent_links
                .iter()
                .position(|change| change.0 == stamp)?,
        };
        Some(
            self.recent_links[first..]
                .iter()
                .flat_map(|change| change.1),
        )
    }

    /// A model to hold in place of a grid's, so that the grid can change its links without a copy.
    pub fn stand_in() -> Arc<Self> {
        static ONE_CELL: LazyLock<Arc<Model>> = LazyLock::new(|| {
            let model = Model::new(
                Shape { rows: 1, cols: 1 },
                None,
                &Rules::new(),
                &Layers::default(),
            );
            Arc::new(model.expect("the default rules suit any grid"))
        });
        Arc::clone(&ONE_CELL)
    }

    /// Each thread keeps its last one. Where every query has a new small grid, compiling the same
    /// rules again would take a twentieth of the time.
    pub fn without_layers(shape: Shape, rules: Rules) -> Result<Arc<Self>, Error> {
        thread_local! {
            static LAST: RefCell<Option<(Rules, Arc<Model>)>> = const { RefCell::new(None) };
        }
        let compile = || Self::new(shape, None, &rules, &Layers::default()).map(Arc::new);
        let kept = LAST.try_with(|last| match &mut *last.borrow_mut() {
            Some((given, model)) if *given == rules && model.forward.shape == shape => {
                Ok(Arc::clone(model))
            }
            last => Ok(Arc::clone(&last.insert((rules, compile()?)).1)),
        });
        kept.unwrap_or_else(|_thread_is_ending| compile())
    }

    pub fn table(&self, is_backward: bool) -> &MoveTable {
        if is_backward {
            &self.backward
        } else {
            &self.forward
        }
    }

    /// On even ground, each move costs what its opposite does. Links do not count.
    pub fn has_symmetric_moves(&self) -> bool {
        self.has_opposite_moves && self.forward.slopes.is_none()
    }

    /// The most that any step can cost where no weight is above `weight`.
    pub fn dearest_step(&self, weight: f64) -> f64 {
        let dearest_move = match &self.forward.slopes {
            Some(slopes) => slopes.dearest_step(weight, self.longest_move),
            None => weight * self.longest_move,
        };
        let dearest_turn =
            (self.turning.as_ref()).map_or(0.0, |turning| turning.allowed().fold(0.0, f64::max));
        (dearest_move + dearest_turn).max(self.link_costs.most())
    }

    /// Whether a cell's distance is the least over single steps into it. Only then can a queue search.
    pub fn goes_by_steps(&self) -> bool {
        self.turning.is_none() && !self.is_any_angle
    }

    /// The most steps that a cheapest route can have. With turns it may pass a cell once in each heading.
    pub fn most_steps(&self) -> f64 {
        let passes = self.turning.as_ref().map_or(1, |turning| turning.len() + 1);
        self.forward.shape.len() as f64 * passes as f64
    }
}

fn compass_of(moves: &[Move]) -> Compass {
    /// For each move of a compass, the first of its mirror images.
    const MIRRORED: [usize; 8] = [0, 1, 0, 1, 4, 4, 4, 4];
    let compass = match moves.len() {
        4 => Compass::Four,
        8 => Compass::Eight,
        _ => return Compass::None,
    };
    let fits = |(index, known): (usize, &Move)| {
        known.offset == COMPASS[index]
            && !known.is_restricted()
            && known.crossing != Crossing::Toll
            && known.length == moves[MIRRORED[index]].length
    };
    if moves.iter().enumerate().all(fits) {
        compass
    } else {
        Compass::None
    }
}

/// A move's place in a table: those of [`COMPASS`] in its order, and then any others.
fn rank(offset: Offset) -> (usize, Offset) {
    let known = COMPASS.iter().position(|&known| known == offset);
    (known.unwrap_or(COMPASS.len()), offset)
}

/// A link as the forward table lists it, and as the backward one does.
fn both_ways((from, to, cost): GivenLink) -> [Link; 2] {
    [(from, to), (to, from)].map(|(from, to)| Link { from, to, cost })
}
