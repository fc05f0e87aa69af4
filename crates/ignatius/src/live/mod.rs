//! A field that is repaired after each edit.

mod repair;

use crate::edits::EDIT_UNITS;
use crate::field::Field;
use crate::grid::Grid;
use crate::model::memory::gather;
use crate::model::{
    Cell, Cost, Error, FieldOptions, GivenLink, Source, count_work, memory, monitor,
};
use crate::query::Solver;
use crate::search::{Distances, Query};
use repair::{Change, Repairer};
use std::fmt;
use std::ops::Deref;
use std::sync::OnceLock;

/// A [`Field`] with a grid of its own, which stays true as that grid and its sources change.
///
/// After an edit it has the very costs, steps and routes of a new field, bit for bit. The time
/// follows the number of cells whose cost changes, plus that of the sources. Where that would be
/// most of the field, it searches afresh, so no edit takes much longer than a new field.
///
/// It dereferences to a [`Field`], and [`Field::clone`] takes a snapshot.
///
/// ```
/// use ignatius::{FieldOptions, Grid};
///
/// let (base, spawn) = ((0, 0), (0, 4));
/// let mut live = Grid::new(2, 5, vec![1u8; 10])?.live_field([base], FieldOptions::new())?;
/// live.set_wall((0, 2))?;
/// assert_eq!(live.cost(spawn).unwrap(), 6);
///
/// // A second tower would cut the way off, so it is taken back.
/// live.set_wall((1, 2))?;
/// assert!(live.cost(spawn).is_none());
/// live.set((1, 2), 1)?;
/// assert_eq!(live.cost(spawn).unwrap(), 6);
/// # Ok::<(), ignatius::Error>(())
/// ```
pub struct LiveField {
    grid: Grid,
    /// With open ends, the grid that is searched: a copy in which the sources are open.
    opened: Option<Grid>,
    sources: Vec<Source>,
    options: FieldOptions,
    /// An edit that fails is taken back in the grid alone, so that it fails at once. The field is then
    /// missing until it is next read or edited.
    field: OnceLock<Field>,
    /// What is read if memory runs out then: a field that reaches nothing.
    empty: Field,
    pub(crate) repairer: Repairer,
}

impl Grid {
    /// A field that is repaired after each edit of its own copy of this grid. The weights are
    /// copied at its first edit.
    ///
    /// # Errors
    /// As [`Solver::field_with`](crate::Solver::field_with).
    pub fn live_field(
        &self,
        sources: impl IntoIterator<Item: Into<Source>>,
        options: FieldOptions,
    ) -> Result<LiveField, Error> {
        self.refuse_any_angle("a live field cannot have moves at any angle")?;
        self.refuse_turns("a live field cannot have a turn cost or a sharpest turn")?;
        let mut live = LiveField {
            grid: self.clone(),
            opened: options.open_ends.then(|| self.clone()),
            sources: Vec::new(),
            options,
            field: OnceLock::new(),
            empty: self.field(None::<Cell>)?,
            repairer: Repairer::default(),
        };
        live.set_sources(sources)?;
        Ok(live)
    }
}

impl LiveField {
    /// The grid as it is now.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The field, as dereferencing gives it. After an edit that failed or was [stopped](crate::stoppable), the
    /// first read searches afresh, and only this one can be stopped.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn field(&self) -> Result<&Field, Error> {
        if let Some(field) = self.field.get() {
            return Ok(field);
        }
        let searched = self.opened.as_ref().unwrap_or(&self.grid);
        let query = searched.query(&self.sources, self.options)?;
        let field = Solver::new().field_of(searched, query)?;
        Ok(self.field.get_or_init(|| field))
    }

    /// The sources as they are now.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Changes a cell's weight as [`Grid::set`] does, and repairs the field.
    ///
    /// # Errors
    /// As [`Grid::set`], [`Error::Overflow`] and [`Error::Cancelled`]. The edit is then not made.
    pub fn set(&mut self, cell: impl Into<Cell>, weight: impl Into<Cost>) -> Result<(), Error> {
        self.set_many([(cell.into(), weight.into())])
    }

    /// Makes a cell a wall, and repairs the field.
    ///
    /// # Errors
    /// As [`set`](Self::set).
    pub fn set_wall(&mut self, cell: impl Into<Cell>) -> Result<(), Error> {
        self.set(cell, -1)
    }

    /// Changes many weights, and repairs the field once.
    ///
    /// # Errors
    /// As [`set`](Self::set). None of the edits is then made.
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Cell>, impl Into<Cost>)>,
    ) -> Result<(), Error> {
        let edits = self.grid.checked_edits(edits)?;
        self.edit(&edits)
    }

    /// Adds links as [`Grid::add_links`] does, and repairs the field once.
    ///
    /// # Errors
    /// As that, and [`Error::Overflow`]. None is then added.
    pub fn add_links<C: Into<Cell>>(
        &mut self,
        links: impl IntoIterator<Item = (C, C, impl Into<Cost>)>,
    ) -> Result<(), Error> {
        let links = self.grid.checked_links(links)?;
        self.edit_links(&[], &links).map(drop)
    }

    /// Removes links as [`Grid::remove_links`] does, repairs the field once, and returns how many there were.
    ///
    /// # Errors
    /// As that, and [`Error::Overflow`]. None is then removed.
    pub fn remove_links<C: Into<Cell>>(
        &mut self,
        pairs: impl IntoIterator<Item = (C, C)>,
    ) -> Result<usize, Error> {
        let pairs = self.grid.checked_pairs(pairs)?;
        self.edit_links(&pairs, &[])
    }

    fn edit_links(
        &mut self,
        removed: &[(Cell, Cell)],
        added: &[GivenLink],
    ) -> Result<usize, Error> {
        let mut pairs = gather(
            added
                .iter()
                .map(|link| (link.0, link.1))
                .chain(removed.iter().copied()),
        )?;
        pairs.sort_unstable();
        pairs.dedup();
        let links = &self.grid.model()?.forward.links;
        let between = |&(from, to): &(Cell, Cell)| {
            links
                .between(from, to)
                .map(move |(_, cost)| (from, to, cost))
        };
        let before = gather(pairs.iter().flat_map(between))?;
        self.update_links(removed, added)
            .inspect_err(|_| drop(self.change_links(&pairs, &before)))
    }

    fn update_links(
        &mut self,
        removed: &[(Cell, Cell)],
        added: &[GivenLink],
    ) -> Result<usize, Error> {
        let mut old = self.field.take().map(Field::into_parts);
        if let Some((query, _)) = &mut old {
            query.release_model();
        }
        let count = self.change_links(removed, added)?;
        let ends = removed.iter().map(|&(from, to)| (from, to, true));
        let ends = ends.chain(added.iter().map(|&(from, to, _)| (from, to, false)));
        let changes =
            gather(ends.flat_map(|(from, to, is_dearer)| {
                [from, to].map(|cell| Change { cell, is_dearer })
            }))?;
        self.repair(old, &changes)?;
        Ok(count)
    }

    fn change_links(
        &mut self,
        removed: &[(Cell, Cell)],
        added: &[GivenLink],
    ) -> Result<usize, Error> {
        let count = self.grid.change_links(removed, added)?;
        if let Some(opened) = &mut self.opened {
            opened.change_links(removed, added)?;
        }
        Ok(count)
    }

    /// Replaces the sources, and repairs the field. Those that stay cost nothing but their number.
    ///
    /// # Errors
    /// As [`Solver::field`](crate::Solver::field). The sources then stay as they were.
    pub fn set_sources(
        &mut self,
        sources: impl IntoIterator<Item: Into<Source>>,
    ) -> Result<(), Error> {
        let sources = gather(sources.into_iter().map(Into::into))?;
        for source in &sources {
            self.grid.index(source.cell())?;
        }
        let old = std::mem::replace(&mut self.sources, sources);
        self.update(&[], &old).inspect_err(|_| {
            let refused = std::mem::replace(&mut self.sources, old);
            self.take_back(&[], &refused);
        })
    }

    fn edit(&mut self, edits: &[(Cell, Cost)]) -> Result<(), Error> {
        /// Taking back more edits than these would take long, so the grids are copied first.
        const MOST_UNDONE: usize = 1 << 18;
        if edits.len() > MOST_UNDONE {
            let before = (self.grid.clone(), self.opened.clone());
            return (self.update(edits, &[])).inspect_err(|_| (self.grid, self.opened) = before);
        }
        let undo = edits.iter().map(|&(cell, _)| (cell, self.grid.held(cell)));
        let undo = memory::collect(undo)?;
        self.update(edits, &[])
            .inspect_err(|_| self.take_back(&undo, &[]))
    }

    /// A [`change`](Self::change) that undoes one that failed, and so must not be stopped.
    fn take_back(&mut self, edits: &[(Cell, Cost)], refused_sources: &[Source]) {
        drop(monitor::unwatched(|| self.change(edits, refused_sources)));
    }

    /// Makes some edits, and brings the field up to date with them and with the sources.
    fn update(&mut self, edits: &[(Cell, Cost)], old_sources: &[Source]) -> Result<(), Error> {
        // Once the field has let go of the weights, they can change in place.
        let old = self.field.take().map(Field::into_parts);
        let changes = self.change(edits, old_sources)?;
        self.repair(old, &changes)
    }

    /// Makes some edits, opens the sources if that is asked, and lists what the search will find changed.
    fn change(
        &mut self,
        edits: &[(Cell, Cost)],
        old_sources: &[Source],
    ) -> Result<Vec<Change>, Error> {
        let mut changes = Vec::new();
        match &mut self.opened {
            None => {
                for &(cell, weight) in edits {
                    Change::make(&mut self.grid, cell, weight, &mut changes)?;
                }
            }
            Some(opened) => {
                for &(cell, weight) in edits {
                    count_work(EDIT_UNITS)?;
                    self.grid.set(cell, weight)?;
                }
                let mut ends = memory::collect(self.sources.iter().map(Source::cell))?;
                ends.sort_unstable();
                let least = self.grid.weights.least_open();
                let edited = edits.iter().map(|edit| edit.0);
                for cell in edited
                    .chain(old_sources.iter().map(Source::cell))
                    .chain(ends.iter().copied())
                {
                    let weight = match self.grid.get(cell) {
                        None if ends.binary_search(&cell).is_ok() => least,
                        _ => self.grid.held(cell),
                    };
                    Change::make(opened, cell, weight, &mut changes)?;
                }
            }
        }
        Ok(changes)
    }

    /// Makes the field from the parts of the `old` one, and the changes since.
    fn repair(&mut self, old: Option<(Query, Distances)>, changes: &[Change]) -> Result<(), Error> {
        let searched = self.opened.as_ref().unwrap_or(&self.grid);
        let query = searched.query(&self.sources, self.options)?;
        let distances = self
            .repairer
            .repair(&searched.weights, &query, old, changes)?;
        self.field = Field::new(searched, query, distances)?.into();
        Ok(())
    }
}

impl Deref for LiveField {
    type Target = Field;

    fn deref(&self) -> &Field {
        (self.field.get())
            .or_else(|| monitor::unwatched(|| self.field().ok()))
            .unwrap_or(&self.empty)
    }
}

impl fmt::Debug for LiveField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LiveField")
            .field("grid", &self.grid)
            .field("sources", &self.sources.len())
            .finish_non_exhaustive()
    }
}
