//! A grid's weights: cells that may be shared, and in a view the table that prices them.

use super::cells::Cells;
use super::classes::class_of;
use super::cost_table::{CostTable, Prices};
use super::journal::Journal;
use super::number::FromWeight;
use super::range::Range;
use super::reader::Reader;
use super::regions::{Regions, Terrain};
use super::shelf::Key;
use super::store::with_store;
use crate::model::{Cell, Cost, Error, Footprint, Model, Stamp, memory};
use std::sync::{Arc, Mutex, PoisonError};

/// Cloning is O(1), and allocates nothing.
#[derive(Clone)]
pub(crate) struct Weights {
    pub(super) cells: Arc<Cells>,
    costs: Option<CostTable>,
}

impl Weights {
    pub fn new(cells: Cells) -> Self {
        Self {
            cells: Arc::new(cells),
            costs: None,
        }
    }

    /// The values that are stored: in a view, the classes.
    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// `Arc::make_mut` with a copy that can fail.
    pub fn own_cells(&mut self) -> Result<&mut Cells, Error> {
        if self.is_shared() {
            self.cells = Arc::new(self.cells.try_clone()?);
        }
        Ok(Arc::make_mut(&mut self.cells))
    }

    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.cells) > 1
    }

    pub fn name_wall(&mut self, value: Cost) {
        Arc::make_mut(&mut self.cells).name_wall(value);
    }

    pub fn costs(&self) -> Option<&CostTable> {
        self.costs.as_ref()
    }

    fn prices(&self) -> Option<&Prices> {
        self.costs.as_ref().map(|costs| &*costs.0)
    }

    /// The same cells under another table, or none. The table must list every class that they hold.
    pub fn with_costs(self, costs: Option<&CostTable>) -> Result<Self, Error> {
        let priced = Self {
            costs: costs.cloned(),
            ..self
        };
        if let Some(prices) = priced.prices()
            && !priced
                .cells
                .classes()?
                .present()
                .all(|class| prices.is_listed(class))
        {
            let mut stored = (0..priced.len()).filter_map(|index| priced.cells.get(index));
            stored.try_for_each(|class| priced.check(class))?;
        }
        Ok(priced)
    }

    pub fn without_costs(self) -> Self {
        Self {
            costs: None,
            ..self
        }
    }

    /// Other cells, of the same classes, under this table.
    pub(super) fn with_cells(&self, cells: Cells) -> Self {
        Self {
            costs: self.costs.clone(),
            ..Self::new(cells)
        }
    }

    /// Fails if a value that is finite and not negative cannot be stored, or is no class of the table.
    pub fn check(&self, value: Cost) -> Result<(), Error> {
        self.cells.check(value)?;
        match self.prices() {
            Some(prices)
                if !prices.is_listed(class_of(value.to_f64())) && !self.cells.is_named(value) =>
            {
                Err(Error::value(
                    "class of a cell",
                    value,
                    "one that the table of costs lists",
                ))
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn reader(&self) -> Reader<'_> {
        Reader {
            store: &self.cells.store,
            prices: self.prices(),
        }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn journal(&self) -> &Journal {
        &self.cells.journal
    }

    pub fn is_integer(&self) -> bool {
        self.prices()
            .map_or(self.cells.is_integer(), |prices| prices.is_integer)
    }

    /// `None` for a wall.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Cost> {
        self.reader().get(index)
    }

    /// `UNREACHED` for a wall.
    #[inline(always)]
    pub fn number<T: FromWeight>(&self, index: usize) -> T {
        self.reader().number(index)
    }

    /// Writes the [numbers](Self::number) from an index on.
    pub fn copy_numbers(&self, first: usize, out: &mut [f64]) {
        self.reader().copy_numbers(first, out);
    }

    /// The classes that the cells of a view hold.
    fn present_classes(&self) -> impl Iterator<Item = usize> {
        let counts = self
            .cells
            .classes()
            .expect("there is memory for a count of each class");
        counts.present()
    }

    /// The first call reads every weight, and later ones only those near an edit.
    pub fn range(&self) -> Range {
        match self.prices() {
            None => self.cells.range(),
            Some(prices) => prices.range(self.present_classes()),
        }
    }

    /// What to store in a cell to give it the least weight of any open one. It is a wall if a view's table
    /// has only walls.
    pub fn least_open(&self) -> Cost {
        let Some(prices) = self.prices() else {
            return self.cells.least_open();
        };
        let priced = |class| Some((class, prices.cost(class)?));
        let cheapest = self
            .present_classes()
            .filter_map(priced)
            .reduce(|a, b| if b.1 < a.1 { b } else { a });
        let is_storable = |&class: &usize| {
            self.cells.check(class.into()).is_ok() && !self.cells.is_named(class.into())
        };
        let class = cheapest
            .map(|(class, _)| class)
            .or_else(|| prices.open.iter().copied().find(is_storable));
        class.map_or((-1).into(), Cost::from)
    }

    /// The same walls, in cells that need no table.
    pub fn walls(&self) -> Result<Self, Error> {
        if self.costs.is_none() {
            return Ok(self.clone());
        }
        let reader = self.reader();
        let are_open = memory::collect((0..self.len()).map(|index| reader.is_open(index)))?;
        Ok(Self::new(Cells::of_open(are_open)))
    }

    /// Gives each cell the dearest weight that a unit there covers, walls being dearest of all.
    pub fn take_dearest(&mut self, footprint: Footprint) -> Result<(), Error> {
        let costs = self.costs.clone();
        let store = self.own_cells()?.rewritten();
        with_store!(store, store => {
            let is_wall = store.wall_test();
            match &costs {
                None => footprint.gather(&mut store.values, |a, b| if is_wall(a) | (!is_wall(b) & (a > b)) { a } else { b }),
                Some(CostTable(prices)) => {
                    let cost = |class| if is_wall(class) { None } else { prices.cost(class_of(class)) };
                    let is_dearer = |a, b| cost(a).is_none_or(|a| cost(b).is_some_and(|b| a > b));
                    footprint.gather(&mut store.values, |a, b| if is_dearer(a, b) { a } else { b })
                }
            }
        })
    }

    pub(super) fn key(&self, moves: Option<Stamp>) -> Key {
        let open = self.prices().map(|prices| Arc::clone(&prices.open));
        Key { open, moves }
    }

    /// Whether some of a model's steps lead from one cell to the other. The first call makes the
    /// [`Regions`], and later ones catch up with the edits.
    pub fn have_steps(&self, model: &Model, [from, to]: [Cell; 2]) -> Result<bool, Error> {
        let terrain = Terrain {
            model,
            weights: self.reader(),
            journal: self.journal(),
        };
        let make = || Regions::new(terrain).map(Mutex::new);
        let regions = (self.cells.regions).get_or_make(self.key(Some(model.moves_stamp)), make)?;
        let mut regions = regions.lock().unwrap_or_else(PoisonError::into_inner);
        regions.catch_up(terrain)?;
        regions.have_route(terrain, [from, to])
    }
}
