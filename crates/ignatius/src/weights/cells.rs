//! The stored values of a grid's cells, their edits, and what has been worked out from them.

use super::classes::{ClassCounts, class_of};
use super::journal::Journal;
use super::number::Stored;
use super::patches::PatchTable;
use super::range::{Range, RangeTree};
use super::regions::Regions;
use super::shelf::Shelf;
use super::store::{Store, Stores, Variant, with_store};
use crate::model::{Cost, Error, Stack};
use crate::simd::{EXACT_IN_F64, Level, on_level};
use std::sync::{Mutex, OnceLock, PoisonError};

pub struct Cells {
    pub(super) store: Stores,
    pub(super) journal: Journal,
    /// Unset from an edit until the next query.
    range: OnceLock<Range>,
    /// Locked only to set `range`.
    ranges: Mutex<RangeTree>,
    /// Unset until a search needs wall bits.
    pub(super) patches: OnceLock<PatchTable>,
    pub(super) patches_of_views: Shelf<PatchTable>,
    /// Unset until there is a view.
    classes: OnceLock<ClassCounts>,
    /// These catch up from the journal when they are next asked.
    pub(super) regions: Shelf<Mutex<Regions>>,
}

/// What has been worked out from some cells, and must hear of their edits.
struct Summaries<'a> {
    journal: &'a mut Journal,
    ranges: &'a mut RangeTree,
    patches: &'a mut OnceLock<PatchTable>,
    patches_of_views: &'a mut Shelf<PatchTable>,
    classes: &'a mut OnceLock<ClassCounts>,
}

impl Summaries<'_> {
    /// Stores a value, which may be that of walls.
    #[inline]
    fn write<W: Variant>(&mut self, store: &mut Store<W>, index: usize, value: W) {
        let old = store.open(index);
        store.values[index] = value;
        let new = store.open(index);
        if new != old {
            self.note_edit(index, old.map(class_of), new.map(class_of));
        }
    }

    fn note_edit(&mut self, index: usize, old_class: Option<usize>, new_class: Option<usize>) {
        self.journal.note_edit(index);
        self.ranges.note_edit(index);
        if let Some(patches) = self.patches.get_mut() {
            patches.note_edit(index);
        }
        if let Some(classes) = self.classes.get_mut() {
            classes.note_edit(old_class, new_class);
        }
        self.patches_of_views
            .change_all(|patches| patches.note_edit(index));
    }

    /// For an edit that may change any cell.
    fn forget(self) {
        self.journal.forget();
        *self.ranges = RangeTree::default();
        self.patches.take();
        *self.patches_of_views = Shelf::new();
        self.classes.take();
    }
}

impl Clone for Cells {
    fn clone(&self) -> Self {
        self.with_store(self.store.clone())
    }
}

impl Cells {
    pub(super) fn new(store: Stores) -> Self {
        Self {
            store,
            range: OnceLock::new(),
            ranges: Mutex::default(),
            patches: OnceLock::new(),
            journal: Journal::new(),
            patches_of_views: Shelf::new(),
            classes: OnceLock::new(),
            regions: Shelf::new(),
        }
    }

    /// Open cells weigh 1.
    pub(super) fn of_open(are_open: Vec<bool>) -> Self {
        let values = are_open
            .into_iter()
            .map(|open| if open { 1 } else { u8::MAX });
        Self::new(Stores::U8(Store::new(values.collect(), Some(u8::MAX))))
    }

    /// These weights in another store.
    fn with_store(&self, store: Stores) -> Self {
        // If another thread is measuring, the copy will measure for itself.
        let ranges = self
            .ranges
            .try_lock()
            .map(|tree| tree.clone())
            .unwrap_or_default();
        Self {
            ranges: Mutex::new(ranges),
            journal: self.journal.forked(),
            classes: self.classes.clone(),
            regions: (self.regions)
                .copied(|regions| Some(Mutex::new(regions.try_lock().ok()?.clone()))),
            ..Self::new(store)
        }
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        Ok(self.with_store(with_store!(&self.store, store => store.try_clone())?))
    }

    pub(crate) fn len(&self) -> usize {
        with_store!(&self.store, store => store.values.len())
    }

    pub(crate) fn is_integer(&self) -> bool {
        !matches!(self.store, Stores::F32(_) | Stores::F64(_))
    }

    /// The weights as they are stored, if that is in bytes.
    #[cfg(feature = "maze")]
    pub(crate) fn as_bytes(&self) -> Option<&[u8]> {
        match &self.store {
            Stores::U8(store) => Some(&store.values),
            _ => None,
        }
    }

    /// `None` for a wall.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Cost> {
        with_store!(&self.store, store => store.open(index).map(Cost::from))
    }

    /// The first call reads every weight, and later ones only those near an edit.
    pub(crate) fn range(&self) -> Range {
        *self.range.get_or_init(|| {
            let mut ranges = self.ranges.lock().unwrap_or_else(PoisonError::into_inner);
            let level = Level::new();
            ranges.update(self.len(), |run| {
                on_level!(level, _simd => with_store!(&self.store, store => Stored::range(&store.values[run], store.wall_test())))
            })
        })
    }

    /// The store, for an edit of which the summaries must be told.
    fn edited(&mut self) -> (&mut Stores, Summaries<'_>) {
        self.range.take();
        let ranges = self
            .ranges
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        (
            &mut self.store,
            Summaries {
                journal: &mut self.journal,
                ranges,
                patches: &mut self.patches,
                patches_of_views: &mut self.patches_of_views,
                classes: &mut self.classes,
            },
        )
    }

    /// The store, for an edit that may change any cell.
    pub(super) fn rewritten(&mut self) -> &mut Stores {
        let (store, summaries) = self.edited();
        summaries.forget();
        store
    }

    /// The first call reads every cell.
    pub(super) fn classes(&self) -> Result<&ClassCounts, Error> {
        if let Some(counts) = self.classes.get() {
            return Ok(counts);
        }
        let counts =
            with_store!(&self.store, store => ClassCounts::new(&store.values, store.wall_test()))?;
        Ok(self.classes.get_or_init(|| counts))
    }

    /// Whether the user named a value as a wall.
    pub(super) fn is_named(&self, value: Cost) -> bool {
        with_store!(&self.store, store => store.fit(value).is_ok_and(|value| store.named.contains(&value)))
    }

    pub(crate) fn name_wall(&mut self, value: Cost) {
        with_store!(self.rewritten(), store => store.name_wall(value));
    }

    pub(crate) fn count_walls(&self) -> usize {
        with_store!(&self.store, store => {
            let is_wall = store.wall_test();
            store.values.iter().filter(|&&weight| is_wall(weight)).count()
        })
    }

    /// Whether some square of four cells has walls on one diagonal and open cells on the other.
    pub(crate) fn has_corner_gaps(&self, cols: usize) -> bool {
        with_store!(&self.store, store => {
            let is_wall = store.wall_test();
            let rows = store.values.chunks_exact(cols);
            rows.clone().zip(rows.skip(1)).any(|(upper, lower)| {
                let squares = upper.iter().zip(&upper[1..]).zip(lower.iter().zip(&lower[1..]));
                squares.fold(false, |found, ((&a, &b), (&c, &d))| {
                    let [a, b, c, d] = [a, b, c, d].map(is_wall);
                    found | (a == d) & (b == c) & (a != b)
                })
            })
        })
    }

    /// Gives every open cell the weight 1, and forgets which weights were named as walls.
    pub(crate) fn level_open_cells(&mut self) {
        fn level<W: Variant>(store: &mut Store<W>) {
            let (is_wall, wall) = (store.wall_test(), W::NATURAL_WALL.unwrap_or(W::TOP));
            let one = W::from_cost(1.into()).expect("every type holds 1");
            for weight in &mut store.values {
                *weight = if is_wall(*weight) { wall } else { one };
            }
            store.wall = store.wall.map(|_| wall);
            store.named.clear();
        }
        with_store!(self.rewritten(), store => level(store));
    }

    /// Makes sure that some value stands for walls.
    fn prepare_walls(&mut self) -> Result<(), Error> {
        if !self.is_integer() || with_store!(&self.store, store => store.wall.is_some()) {
            return Ok(());
        }
        fn take_top<W: Stored>(store: &mut Store<W>, most: f64) -> bool {
            store.wall = (most < W::TOP.to_f64()).then_some(W::TOP);
            store.wall.is_some()
        }
        let most = self.range().most;
        if with_store!(&mut self.store, store => take_top(store, most) || store.find_wall_value()?)
        {
            return Ok(());
        }
        self.widen()
    }

    /// Gives the walls a value that no weight can have, in a wider type. There is none wider than
    /// `u64`, so there it is another unused one.
    fn widen(&mut self) -> Result<(), Error> {
        self.store = match &mut self.store {
            Stores::U8(store) => store.widened::<u16>()?,
            Stores::U16(store) => store.widened::<u32>()?,
            Stores::U32(store) => store.widened::<u64>()?,
            Stores::U64(store) => return store.find_wall_value().map(drop),
            Stores::F32(_) | Stores::F64(_) => unreachable!("floats have walls of their own"),
        };
        Ok(())
    }

    pub(crate) fn set_walls(&mut self, indices: impl Iterator<Item = usize>) -> Result<(), Error> {
        self.prepare_walls()?;
        let (store, mut summaries) = self.edited();
        with_store!(store, store => {
            let wall = store.wall.or(Stored::NATURAL_WALL).expect("a wall value was prepared");
            for index in indices {
                summaries.write(store, index, wall);
            }
        });
        Ok(())
    }

    /// Moves the planes of a stack apart, with walls between them.
    pub(crate) fn spread_over(&mut self, stack: Stack) -> Result<(), Error> {
        self.prepare_walls()?;
        with_store!(self.rewritten(), store => {
            let wall = store.wall.or(Stored::NATURAL_WALL).expect("a wall value was prepared");
            stack.spread(&mut store.values, wall)
        })
    }

    /// The largest weight of the type that the grid was made with.
    #[cfg(feature = "serde")]
    pub(crate) fn largest(&self) -> Cost {
        with_store!(&self.store, store => store.holds.0.into())
    }

    /// Without those that are walls in any case.
    #[cfg(feature = "serde")]
    pub(crate) fn named_walls(&self) -> Vec<Cost> {
        let mut named: Vec<Cost> = with_store!(&self.store, store => store.named.iter().map(|&wall| wall.into()).collect());
        named.retain(|&wall| wall >= 0 && wall < f64::INFINITY);
        named
    }

    /// Fails if [`Self::set`] would refuse the weight.
    pub(crate) fn check(&self, weight: Cost) -> Result<(), Error> {
        with_store!(&self.store, store => store.fit(weight).map(drop))
    }

    /// The least weight of an open cell. If there is none, the least that is not named as a wall.
    pub(crate) fn least_open(&self) -> Cost {
        let least = self.range().least;
        with_store!(&self.store, store => {
            if self.is_integer() && least >= EXACT_IN_F64 {
                let open = (0..store.values.len()).filter_map(|index| store.open(index));
                return open.map(Stored::to_u64).min().unwrap_or(0).into();
            }
            let is_named = |weight: f64| store.named.iter().any(|&named| Cost::from(named) == weight);
            let mut weights = (0u32..).map(|more| least + f64::from(more));
            weights.find(|&weight| !is_named(weight)).unwrap_or(least).into()
        })
    }

    /// [`Self::set`] for the cells from an index on, where infinity is a wall. The weights must have been
    /// [checked](Self::check). It is for edits of much of a grid, so all summaries are dropped.
    pub(crate) fn set_run(&mut self, first: usize, weights: &[f64]) -> Result<(), Error> {
        fn has(weights: &[f64], wanted: f64) -> bool {
            weights
                .iter()
                .fold(false, |found, &weight| found | (weight == wanted))
        }
        /// Returns false, having done nothing, if some weight is the value that stands for walls.
        fn write<W: Variant>(store: &mut Store<W>, first: usize, weights: &[f64]) -> bool {
            if store
                .wall
                .is_some_and(|wall| !store.named.contains(&wall) && has(weights, wall.to_f64()))
            {
                return false;
            }
            let wall = store.wall.or(W::NATURAL_WALL).unwrap_or(W::TOP);
            let run = &mut store.values[first..][..weights.len()];
            for (value, &weight) in run.iter_mut().zip(weights) {
                *value = if weight < f64::INFINITY {
                    W::from_f64(weight)
                } else {
                    wall
                };
            }
            for &named in &store.named {
                run.iter_mut()
                    .for_each(|value| *value = if *value == named { wall } else { *value });
            }
            true
        }
        if has(weights, f64::INFINITY) {
            self.prepare_walls()?;
        }
        while !with_store!(self.rewritten(), store => write(store, first, weights)) {
            self.widen()?;
        }
        Ok(())
    }

    /// Stores a weight that is finite and not negative, or a wall if the user named it as one.
    pub(crate) fn set(&mut self, index: usize, weight: Cost) -> Result<(), Error> {
        loop {
            let (store, mut summaries) = self.edited();
            with_store!(store, store => {
                let value = store.fit(weight)?;
                if store.named.contains(&value) {
                    return self.set_walls([index].into_iter());
                }
                if store.wall != Some(value) {
                    summaries.write(store, index, value);
                    return Ok(());
                }
            });
            self.widen()?;
        }
    }
}
