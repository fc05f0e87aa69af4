//! A grid's weights, kept in the type that they came in.
//!
//! A wall is a value, so that engines read one array: NaN (or any negative or infinite number)
//! among floats, and one value set aside among integers.

use super::number::{FromWeight, Stored};
use crate::model::{Cost, Error, memory};
use std::hint::select_unpredictable;

#[derive(Clone)]
pub(super) struct Store<W> {
    pub values: Vec<W>,
    /// The value that stands for a wall among integers, once there is a wall.
    pub wall: Option<W>,
    /// The values that the user named as walls.
    pub named: Vec<W>,
    /// The largest weight of the type that the grid was made with, and that type's range in words.
    pub holds: (W, &'static str),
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
    pub fn with_values(&self, values: Vec<W>) -> Stores {
        W::wrap(Store::new(values, self.wall))
    }

    pub fn try_clone(&self) -> Result<Stores, Error> {
        let values = memory::collect(self.values.iter().copied())?;
        Ok(W::wrap(Self {
            values,
            wall: self.wall,
            named: self.named.clone(),
            holds: self.holds,
        }))
    }

    pub fn fit(&self, value: Cost) -> Result<W, Error> {
        let fitting = W::from_cost(value).filter(|&weight| weight <= self.holds.0);
        fitting.ok_or(Error::value("weight", value, self.holds.1))
    }

    fn replace(&mut self, old: W, new: W) {
        for value in &mut self.values {
            *value = if *value == old { new } else { *value };
        }
    }

    pub fn name_wall(&mut self, value: Cost) {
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
    pub fn find_wall_value(&mut self) -> Result<bool, Error> {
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

    pub fn widened<V: Variant + From<W>>(&self) -> Result<Stores, Error> {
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
