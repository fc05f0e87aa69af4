//! The last edits of a grid's cells, from which whatever was worked out earlier can catch up.

use crate::model::Stamp;

/// How many edits are remembered.
const KEPT: u64 = 4096;

/// The state of some cells. Two that are equal mean the same cells with the same values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    cells: Stamp,
    edits: u64,
}

pub(crate) struct Journal {
    version: Version,
    /// The number of the first edit since the last one that may have changed any cell.
    first: u64,
    /// A ring of the indices of the edited cells, which starts with edit number `first`.
    indices: Vec<u32>,
}

impl Journal {
    pub(super) fn new() -> Self {
        let version = Version {
            cells: Stamp::new(),
            edits: 0,
        };
        Self {
            version,
            first: 0,
            indices: Vec::new(),
        }
    }

    /// For a copy of the cells, which has the same past and a future of its own.
    pub(super) fn forked(&self) -> Self {
        Self {
            version: Version {
                cells: Stamp::new(),
                ..self.version
            },
            first: self.first,
            indices: self.indices.clone(),
        }
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// How many edits there have been.
    pub fn edits(&self) -> u64 {
        self.version.edits
    }

    fn place(&self, edit: u64) -> usize {
        ((edit - self.first) % KEPT) as usize
    }

    #[inline]
    pub(super) fn note_edit(&mut self, index: usize) {
        let place = self.place(self.version.edits);
        match self.indices.get_mut(place) {
            Some(oldest) => *oldest = index as u32,
            None => self.indices.push(index as u32),
        }
        self.version.edits += 1;
    }

    /// For an edit that may change any cell.
    pub(super) fn forget(&mut self) {
        self.version.edits += 1;
        self.first = self.version.edits;
        self.indices.clear();
    }

    /// The indices of the cells edited after the first so many `edits`, if they are all known.
    pub fn after(&self, edits: u64) -> Option<impl Iterator<Item = usize>> {
        let is_known = edits >= self.first && self.edits() - edits <= KEPT;
        is_known.then(|| (edits..self.edits()).map(|edit| self.indices[self.place(edit)] as usize))
    }

    /// The same since a version, if that is one of these very cells.
    pub fn since(&self, version: Version) -> Option<impl Iterator<Item = usize>> {
        (version.cells == self.version.cells).then(|| self.after(version.edits))?
    }
}
