//! Compiles a grid's rules, and the layers of data that some rules need, into tables of moves.

use super::cell::{Cell, MAX_SIDE, Offset, Shape};
use super::cost::Cost;
use super::error::Error;
use super::lattice::Lattice;
use super::lengths::StepLengths;
use super::memory;
use super::moves::{COMPASS, CellBits, MAX_MOVES, Move, Parity};
use super::rules::{self, Charge, Corners, Moves, Rules, Wrap};
use super::slopes::{Elevation, Slopes};
use super::step::{Crossing, share};
use super::table::{Compass, Link, MoveTable, Step};
use super::tile::tile_of;
use std::cell::RefCell;
use std::sync::Arc;

/// The rules that are too large for [`Rules`]. Cloning copies no grid-sized data.
#[derive(Clone, Default)]
pub(crate) struct Layers {
    /// Offsets, and lengths if given, in place of the rules' moves.
    pub own_moves: Option<Vec<(Offset, Option<f64>)>>,
    pub blocked: Vec<(Offset, Arc<CellBits>)>,
    /// Between different cells of the grid, at costs that are finite and not negative.
    pub links: Option<Arc<Vec<(Cell, Cell, Cost)>>>,
    pub elevation: Option<Elevation>,
    pub max_slope: Option<f64>,
    pub lengths: Option<StepLengths>,
}

impl Layers {
    pub fn is_empty(&self) -> bool {
        let Self {
            own_moves,
            blocked,
            links,
            elevation,
            max_slope,
            lengths,
        } = self;
        let has_slopes = elevation.is_some() || max_slope.is_some();
        own_moves.is_none()
            && blocked.is_empty()
            && links.is_none()
            && !has_slopes
            && lengths.is_none()
    }
}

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
}

impl Model {
    pub fn new(shape: Shape, rules: &Rules, layers: &Layers) -> Result<Self, Error> {
        let mut moves = match &layers.own_moves {
            Some(given) => own_moves(rules, given)?,
            None => named_moves(shape, rules)?,
        };
        for (offset, cells) in &layers.blocked {
            let found = moves.iter_mut().find(|known| known.offset == *offset);
            let reason = "cannot be blocked, as it is not one of the grid's moves";
            found
                .ok_or(Error::Move {
                    offset: *offset,
                    reason,
                })?
                .blocked = Some(Arc::clone(cells));
        }
        if let Some(lengths) = &layers.lengths {
            measure_on_ground(rules, layers, lengths, &mut moves)?;
        }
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
        let is_plain = has_fixed_lengths && links.is_empty() && rules.wrap() == Wrap::None;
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
        let reach = moves.iter().map(lines).fold(0, usize::max);
        let link_costs = || links.iter().map(|link| link.cost.to_f64());
        let table = |moves: Vec<Move>, links, charge, is_backward| MoveTable {
            shape,
            has_diagonals: moves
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
            lattice: match layers.own_moves {
                Some(_) => Lattice::SQUARES,
                None => Lattice::of(rules.moves()),
            },
            charge_start: rules.charge_start(),
            is_integral: has_fixed_lengths
                && rules.charge() != Charge::Mean
                && moves.iter().all(|known| known.length.fract() == 0.0)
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
        let compile = || Self::new(shape, &rules, &Layers::default()).map(Arc::new);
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
        dearest_move.max(self.link_costs.1)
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

/// The distance that a move goes. Unlike `hypot`, these operations round alike on every platform.
fn distance(rules: &Rules, (down, right): Offset) -> f64 {
    let (height, width) = rules.cell_size();
    match (down.abs() as f64 * height, right.abs() as f64 * width) {
        (0.0, straight) | (straight, 0.0) => straight,
        (down, right) => (down * down + right * right).sqrt(),
    }
}

fn named_moves(shape: Shape, rules: &Rules) -> Result<Vec<Move>, Error> {
    let count = match rules.moves() {
        Moves::Four => 4,
        Moves::Eight => 8,
        Moves::Sixteen => 16,
        Moves::HexOddR => return hexagons(shape, rules, Some((false, true))),
        Moves::HexEvenR => return hexagons(shape, rules, Some((false, false))),
        Moves::HexOddQ => return hexagons(shape, rules, Some((true, true))),
        Moves::HexEvenQ => return hexagons(shape, rules, Some((true, false))),
        Moves::HexAxial => return hexagons(shape, rules, None),
    };
    let corners = match rules.corners() {
        Corners::Allow => Crossing::Free,
        Corners::OneOpen => Crossing::OneOpen,
        Corners::Forbid => Crossing::BothOpen,
    };
    let moves = COMPASS[..count]
        .iter()
        .enumerate()
        .map(|(index, &offset)| match index {
            0..4 => Move::new(offset, distance(rules, offset), Crossing::Free),
            4..8 => Move::new(offset, rules.diagonal(), corners),
            _ => Move::new(offset, distance(rules, offset), Crossing::Paid),
        });
    Ok(moves.collect())
}

/// In offset coordinates, `shifted` says whether it is columns that are shifted, and the odd ones.
/// There each diagonal is a neighbour of every second row or column. In axial ones, two are of all.
fn hexagons(
    shape: Shape,
    rules: &Rules,
    shifted: Option<(bool, bool)>,
) -> Result<Vec<Move>, Error> {
    let (length, width) = rules.cell_size();
    Error::refuse(
        length != width,
        "hexagons have one cell size, not a height and a width",
    )?;
    Error::refuse(rules.has_own_diagonal(), "hexagons have no diagonal")?;
    Error::refuse(
        rules.corners() != Corners::Allow,
        "hexagons have no corners to cut",
    )?;
    let step = |offset| Move::new(offset, length, Crossing::Free);
    let Some((of_cols, odd_are_shifted)) = shifted else {
        return Ok(COMPASS[..8]
            .iter()
            .filter(|(down, right)| down != right)
            .copied()
            .map(step)
            .collect());
    };
    Error::refuse(
        of_cols && rules.wrap().joins_cols() && shape.cols % 2 == 1,
        "hexagons in columns can wrap only an even number of columns",
    )?;
    Error::refuse(
        !of_cols && rules.wrap().joins_rows() && shape.rows % 2 == 1,
        "hexagons in rows can wrap only an even number of rows",
    )?;
    let moves = COMPASS[..8].iter().map(|&(down, right)| {
        let follows_shift = if of_cols { down } else { right } > 0;
        let parity = Parity {
            of_cols,
            is_odd: follows_shift == odd_are_shifted,
        };
        Move {
            parity: (down != 0 && right != 0).then_some(parity),
            ..step((down, right))
        }
    });
    Ok(moves.collect())
}

fn own_moves(rules: &Rules, given: &[(Offset, Option<f64>)]) -> Result<Vec<Move>, Error> {
    if !(1..=MAX_MOVES).contains(&given.len()) {
        return Err(Error::value("number of moves", given.len(), "from 1 to 32"));
    }
    Error::refuse(
        rules.has_own_diagonal(),
        "moves of your own take their lengths from their list, not from a diagonal",
    )?;
    Error::refuse(
        rules.corners() != Corners::Allow,
        "moves of your own have no corner rule: only their two ends matter",
    )?;
    let moves = given.iter().enumerate().map(|(index, &(offset, length))| {
        let reason = if offset == (0, 0) {
            "goes nowhere"
        } else if offset.0.unsigned_abs().max(offset.1.unsigned_abs()) >= MAX_SIDE {
            "is longer than any grid"
        } else if given[..index].iter().any(|other| other.0 == offset) {
            "is given twice"
        } else {
            let length = rules::length(
                "length of a move",
                length.unwrap_or(distance(rules, offset)),
            )?;
            return Ok(Move::new(offset, length, Crossing::Free));
        };
        Err(Error::Move { offset, reason })
    });
    moves.collect()
}

fn measure_on_ground(
    rules: &Rules,
    layers: &Layers,
    lengths: &StepLengths,
    moves: &mut [Move],
) -> Result<(), Error> {
    let has_lengths = layers
        .own_moves
        .iter()
        .flatten()
        .any(|given| given.1.is_some());
    let is_square = matches!(rules.moves(), Moves::Four | Moves::Eight | Moves::Sixteen);
    Error::refuse(
        !is_square && layers.own_moves.is_none(),
        "hexagons cannot have geodesic lengths",
    )?;
    Error::refuse(
        has_lengths || rules.has_own_diagonal() || rules.cell_size() != (1.0, 1.0),
        "geodesic lengths leave no say to a cell size, a diagonal or a move's own length",
    )?;
    Error::refuse(
        rules.wrap().joins_rows(),
        "a geodesic grid cannot wrap its rows: the poles are apart",
    )?;
    Error::refuse(
        rules.wrap().joins_cols() && !lengths.goes_round(),
        "a geodesic grid can wrap its columns only if they are meridians that span 360 degrees",
    )?;
    let offsets = Vec::from_iter(moves.iter().map(|known| known.offset));
    for (known, lengths) in moves.iter_mut().zip(lengths.of_moves(&offsets)?) {
        known.length = lengths.bounds()[0];
        known.lengths = Some(lengths);
    }
    Ok(())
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
