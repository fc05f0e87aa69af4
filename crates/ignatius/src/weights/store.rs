//! A grid's weights, kept in the type that they came in.
//!
//! A wall is a value, so that engines read one array: NaN (or any negative or infinite number)
//! among floats, and one value set aside among integers.

use super::number::{FromWeight, Stored};
use super::patches::PatchTable;
use super::range::{Range, RangeTree};
use crate::model::{Cost, Error, Footprint, Stack, memory};
use crate::simd::{EXACT_IN_F64, Level, on_level};
use std::hint::select_unpredictable;
use std::sync::{Mutex, OnceLock, PoisonError};

#[derive(Clone)]
pub(super) struct Store<W> {
    pub values: Vec<W>,
    /// The value that stands for a wall among integers, once there is a wall.
    wall: Option<W>,
    /// The values that the user named as walls.
    named: Vec<W>,
    /// The largest weight of the type that the grid was made with, and that type's range in words.
    holds: (W, &'static str),
}

#[derive(Clone)]
pub(super) enum Stores {
    U8(Store<u8>),
    U16(Store<u16>),
    U32(Store<u32>),
    U64(Store<u64>),
    F32(Store<f32>),
    F64(Store<f64>),
}

/// Runs `$body` with `$store` bound to the typed store.
macro_rules! with_store {
    ($weights:expr, $store:ident => $body:expr) => {
        match $weights {
            $crate::weights::store::Stores::U8($store) => $body,
            $crate::weights::store::Stores::U16($store) => $body,
            $crate::weights::store::Stores::U32($store) => $body,
            $crate::weights::store::Stores::U64($store) => $body,
            $crate::weights::store::Stores::F32($store) => $body,
            $crate::weights::store::Stores::F64($store) => $body,
        }
    };
}
pub(super) use with_store;

/// A type that has a variant in [`Stores`].
pub(super) trait Variant: Stored {
    fn wrap(store: Store<Self>) -> Stores;
}

macro_rules! variants {
    ($($variant:ident $number:ty),*) => {$(
        impl Variant for $number {
            fn wrap(store: Store<Self>) -> Stores {
                Stores::$variant(store)
            }
        }
    )*};
}
variants!(U8 u8, U16 u16, U32 u32, U64 u64, F32 f32, F64 f64);

impl<W: Variant> Store<W> {
    pub fn new(values: Vec<W>, wall: Option<W>) -> Self {
        Self {
            values,
            wall,
            named: Vec::new(),
            holds: (W::TOP, W::HOLDS),
        }
    }

    /// A test for walls that holds no reference, so that loops over it vectorise.
    #[inline(always)]
    pub fn wall_test(&self) -> impl Fn(W) -> bool + Copy + use<W> {
        let (any, wall) = (self.wall.is_some(), self.wall.unwrap_or_default());
        move |weight: W| weight.is_wall(any, wall)
    }

    #[inline(always)]
    pub fn open(&self, index: usize) -> Option<W> {
        Some(self.values[index]).filter(|&weight| !self.wall_test()(weight))
    }

    /// A weight as a number, with `UNREACHED` for a wall.
    #[inline(always)]
    pub fn number<T: FromWeight>(&self, weight: W) -> T {
        select_unpredictable(
            self.wall_test()(weight),
            T::UNREACHED,
            T::from_weight(weight),
        )
    }

    /// The weights of another area that has the same walls.
    pub fn with_values(&self, values: Vec<W>) -> Weights {
        Weights::new(W::wrap(Store::new(values, self.wall)))
    }

    fn try_clone(&self) -> Result<Stores, Error> {
        let values = memory::collect(self.values.iter().copied())?;
        Ok(W::wrap(Self {
            values,
            wall: self.wall,
            named: self.named.clone(),
            holds: self.holds,
        }))
    }

    fn fit(&self, value: Cost) -> Result<W, Error> {
        let fitting = W::from_cost(value).filter(|&weight| weight <= self.holds.0);
        fitting.ok_or(Error::value("weight", value, self.holds.1))
    }

    fn replace(&mut self, old: W, new: W) {
        for value in &mut self.values {
            *value = if *value == old { new } else { *value };
        }
    }

    fn name_wall(&mut self, value: Cost) {
        let Some(value) = W::from_cost(value) else {
            return;
        };
        self.named.push(value);
        match W::NATURAL_WALL.or(self.wall) {
            Some(wall) if wall == value => {}
            Some(wall) => self.replace(value, wall),
            None => self.wall = Some(value),
        }
    }

    /// Sets aside a value that no cell has for the walls. Fails if the type has none left.
    fn find_wall_value(&mut self) -> Result<bool, Error> {
        // Among one more values than there are cells, one is unused.
        let top = W::TOP.to_u64();
        let mut used = memory::filled(top.min(self.values.len() as u64) as usize + 1, false)?;
        for value in &self.values {
            if let Some(flag) = usize::try_from(top - value.to_u64())
                .ok()
                .and_then(|i| used.get_mut(i))
            {
                *flag = true;
            }
        }
        let unused = (0..).zip(used).filter(|&(_, used)| !used);
        let mut candidates =
            unused.filter_map(|(below, _): (u64, _)| W::from_cost((top - below).into()));
        let Some(free) = candidates.find(|&free| Some(free) != self.wall) else {
            return Ok(false);
        };
        if let Some(old) = self.wall.replace(free) {
            self.replace(old, free);
        }
        Ok(true)
    }

    fn widened<V: Variant + From<W>>(&self) -> Result<Stores, Error> {
        let is_wall = self.wall_test();
        let values = memory::collect(
            self.values
                .iter()
                .map(|&w| if is_wall(w) { V::TOP } else { V::from(w) }),
        )?;
        let named = self.named.iter().map(|&w| V::from(w)).collect();
        Ok(V::wrap(Store {
            values,
            wall: Some(V::TOP),
            named,
            holds: (V::from(self.holds.0), self.holds.1),
        }))
    }
}

pub struct Weights {
    pub(super) store: Stores,
    /// Unset from an edit until the next query.
    range: OnceLock<Range>,
    /// Locked only to set `range`.
    ranges: Mutex<RangeTree>,
    /// Unset until a search needs wall bits.
    pub(super) patches: OnceLock<PatchTable>,
}

/// What has been worked out from some weights, and must hear of their edits.
struct Summaries<'a> {
    ranges: &'a mut RangeTree,
    patches: &'a mut OnceLock<PatchTable>,
}

impl Summaries<'_> {
    #[inline]
    fn note_edit(&mut self, index: usize) {
        self.ranges.note_edit(index);
        if let Some(patches) = self.patches.get_mut() {
            patches.note_edit(index);
        }
    }

    /// For an edit that may change any cell.
    fn forget(self) {
        *self.ranges = RangeTree::default();
        self.patches.take();
    }
}

impl Clone for Weights {
    fn clone(&self) -> Self {
        self.with_store(self.store.clone())
    }
}

impl Weights {
    pub(super) fn new(store: Stores) -> Self {
        Self {
            store,
            range: OnceLock::new(),
            ranges: Mutex::default(),
            patches: OnceLock::new(),
        }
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

    /// `UNREACHED` for a wall.
    #[inline(always)]
    pub(crate) fn number<T: FromWeight>(&self, index: usize) -> T {
        with_store!(&self.store, store => store.number(store.values[index]))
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
                ranges,
                patches: &mut self.patches,
            },
        )
    }

    pub(crate) fn name_wall(&mut self, value: Cost) {
        let (store, summaries) = self.edited();
        summaries.forget();
        with_store!(store, store => store.name_wall(value));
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
        let (store, summaries) = self.edited();
        summaries.forget();
        with_store!(store, store => level(store));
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
                store.values[index] = wall;
                summaries.note_edit(index);
            }
        });
        Ok(())
    }

    /// Moves the planes of a stack apart, with walls between them.
    pub(crate) fn spread_over(&mut self, stack: Stack) -> Result<(), Error> {
        self.prepare_walls()?;
        let (store, summaries) = self.edited();
        summaries.forget();
        with_store!(store, store => {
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

    /// Writes the [numbers](Self::number) from an index on.
    pub(crate) fn copy_numbers(&self, first: usize, out: &mut [f64]) {
        with_store!(&self.store, store => {
            for (out, &weight) in out.iter_mut().zip(&store.values[first..]) {
                *out = store.number(weight);
            }
        });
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

    /// Gives each cell the dearest weight that a unit there covers, walls being dearest of all.
    pub(crate) fn take_dearest(&mut self, footprint: Footprint) -> Result<(), Error> {
        let (store, summaries) = self.edited();
        summaries.forget();
        with_store!(store, store => {
            let is_wall = store.wall_test();
            footprint.gather(&mut store.values, |a, b| if is_wall(a) | (!is_wall(b) & (a > b)) { a } else { b })
        })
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
                    store.values[index] = value;
                    summaries.note_edit(index);
                    return Ok(());
                }
            });
            self.widen()?;
        }
    }
}
