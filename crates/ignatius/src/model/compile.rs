//! Compiles a grid's rules and layers into tables of moves.

use super::cell::{Cell, Offset, Shape};
use super::cost::Cost;
use super::error::Error;
use super::lattice::Lattice;
use super::layers::Layers;
use super::memory;
use super::move_lists::moves_of;
use super::moves::{COMPASS, MAX_MOVES, Move};
use super::rules::{Charge, Rules, Wrap};
use super::slopes::Slopes;
use super::stack::Stack;
use super::step::{Crossing, share};
use super::table::{Compass, Link, MoveTable, Step};
use super::tile::tile_of;
use super::turning::Turning;
use std::cell::RefCell;
use std::sync::Arc;

/// A grid's rules in the form that searches use.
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
    /// The least and the greatest cost of a link.
    pub link_costs: (f64, f64),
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
        let [links, reversed_links] =
            link_tables(layers.links.as_deref().map_or(&[], Vec::as_slice))?;

        let has_fixed_lengths = slopes.is_none() && moves.iter().all(Move::has_one_length);
        let flat_moves = moves.iter().filter(|known| known.planes == 0).count();
        let is_plain = has_fixed_lengths
            && links.is_empty()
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
        let link_costs = || links.iter().map(|link| link.cost.to_f64());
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
        Ok(Self {
            lattice,
            charge_start: rules.charge_start(),
            is_integral: has_fixed_lengths
                && rules.charge() != Charge::Mean
                && moves.iter().all(|known| known.length.fract() == 0.0)
                && turning
                    .iter()
                    .flat_map(Turning::allowed)
                    .all(|cost| cost.fract() == 0.0)
                && links.iter().all(|link| {
                    link.cost
                        .to_integer()
                        .is_some_and(|cost| cost <= u64::MAX.into())
                }),
            only_length: Some(moves[0].length).filter(|&length| {
                has_fixed_lengths && moves.iter().all(|known| known.length == length)
            }),
            has_opposite_moves: layers.blocked.is_empty()
                && moves
                    .iter()
                    .zip(&reversed)
                    .all(|(a, b)| (a.offset, a.length, a.parity) == (b.offset, b.length, b.parity)),
            longest_move: moves.iter().map(Move::longest).fold(0.0, f64::max),
            link_costs: (
                link_costs().fold(f64::INFINITY, f64::min),
                link_costs().fold(0.0, f64::max),
            ),
            is_any_angle: layers.are_at_any_angle(rules),
            turning: turning.map(Box::new),
            forward: table(moves, links, rules.charge(), false),
            backward: table(reversed, reversed_links, swapped, true),
        })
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
        (dearest_move + dearest_turn).max(self.link_costs.1)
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

/// The links as the forward and the backward table list them.
fn link_tables(given: &[(Cell, Cell, Cost)]) -> Result<[Vec<Link>; 2], Error> {
    let order = |link: &Link| (tile_of(link.from), link.from, link.to, link.reverse);
    let links = given
        .iter()
        .enumerate()
        .map(|(index, &(from, to, cost))| Link {
            from,
            to,
            cost,
            reverse: index as Step,
        });
    let mut forward = memory::collect(links)?;
    forward.sort_unstable_by_key(order);
    let mut backward = memory::collect(forward.iter().enumerate().map(|(index, link)| Link {
        from: link.to,
        to: link.from,
        cost: link.cost,
        reverse: (MAX_MOVES + index) as Step,
    }))?;
    backward.sort_unstable_by_key(order);
    for (index, link) in backward.iter().enumerate() {
        forward[link.reverse as usize - MAX_MOVES].reverse = (MAX_MOVES + index) as Step;
    }
    Ok([forward, backward])
}
