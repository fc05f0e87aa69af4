//! The step back from each cell of a forest, in a byte.

use crate::model::{Error, MAX_MOVES, Step, memory};
use std::collections::HashMap;

/// A move's code is its index. These are the other codes.
pub(super) const LINK: u8 = MAX_MOVES as u8;
pub(super) const ROOT: u8 = LINK + 1;
/// The cell has only level parents, and has not chosen among them yet.
pub(super) const ON_PLATEAU: u8 = LINK + 2;
pub(super) const UNREACHED: u8 = LINK + 3;

/// The step back from each cell, by [place](crate::model::TileIndex::place).
#[derive(Clone)]
#[cfg_attr(test, derive(PartialEq))]
pub(super) struct Steps {
    pub codes: Vec<u8>,
    /// The steps of the cells whose code is [`LINK`].
    links: HashMap<usize, Step>,
}

impl Steps {
    pub fn new(places: usize) -> Result<Self, Error> {
        Ok(Self {
            codes: memory::filled(places, UNREACHED)?,
            links: HashMap::new(),
        })
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Option<Step> {
        match self.codes[place] {
            step @ ..LINK => Some(step.into()),
            LINK => Some(self.links[&place]),
            _ => None,
        }
    }

    pub fn set(&mut self, place: usize, step: Step) -> Result<(), Error> {
        self.codes[place] = step.min(LINK.into()) as u8;
        if self.codes[place] == LINK {
            self.links.try_reserve(1)?;
            self.links.insert(place, step);
        }
        Ok(())
    }
}
