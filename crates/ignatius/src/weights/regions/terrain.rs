//! The moves that the walls and the rules allow, whatever they cost.

use crate::model::{Cell, Crossing, Model, MoveTable, Step};
use crate::weights::journal::Journal;
use crate::weights::reader::Reader;

/// What regions are made from.
#[derive(Clone, Copy)]
pub(in crate::weights) struct Terrain<'a> {
    pub model: &'a Model,
    pub weights: Reader<'a>,
    pub journal: &'a Journal,
}

impl Terrain<'_> {
    pub(super) fn is_open(self, cell: Cell) -> bool {
        self.weights.is_open(self.model.forward.shape.index(cell))
    }

    fn is_legal(self, table: &MoveTable, from: Cell, step: Step, to: Cell) -> bool {
        let weight = |cell| {
            if self.is_open(cell) {
                1.0
            } else {
                f64::INFINITY
            }
        };
        table.cost::<f64>(from, step, to, weight) < f64::INFINITY
    }

    /// Whether a move between open cells may be taken, and if so whether some move leads back.
    #[inline(always)]
    pub(super) fn passage(self, from: Cell, step: Step, to: Cell) -> Option<Passage> {
        #[inline(never)]
        fn by_the_rules(terrain: Terrain<'_>, from: Cell, step: Step, to: Cell) -> Option<Passage> {
            let table = &terrain.model.forward;
            let leads_back = |back| {
                table.target(to, back) == Some(from) && terrain.is_legal(table, to, back, from)
            };
            terrain.is_legal(table, from, step, to).then(|| {
                match (0..table.moves.len() as Step).any(leads_back) {
                    true => Passage::BothWays,
                    false => Passage::OneWay,
                }
            })
        }
        match self.model.has_symmetric_moves() {
            true => Some(Passage::BothWays),
            false => by_the_rules(self, from, step, to),
        }
    }

    /// The set of moves to look at. If all go both ways, one that needs an open cell beside it is left
    /// out, since straight steps join the same cells.
    pub(super) fn moves(self) -> u32 {
        let is_symmetric = self.model.has_symmetric_moves();
        let moves = (0..).zip(&self.model.forward.moves);
        let needed = moves.filter(|(_, known)| !is_symmetric || known.crossing == Crossing::Free);
        needed.fold(0, |set, (index, _)| set | 1 << index)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Passage {
    BothWays,
    OneWay,
}
