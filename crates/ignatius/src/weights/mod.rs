//! A grid's weights, kept in the type that they came in.
//!
//! A wall is a value, so that engines read one array: NaN (or any negative or infinite number)
//! among floats, and one value set aside among integers.

mod number;

pub(crate) use number::Stored;
pub use number::Weight;

use crate::engine::level::{Level, on_level};
use crate::{Cost, Error, memory};

#[derive(Clone)]
pub struct Store<W> {
    pub(crate) values: Vec<W>,
    /// The value that stands for a wall among integers, once there is a wall.
    wall: Option<W>,
    /// The values that the user named as walls.
    named: Vec<W>,
    /// The largest weight of the type that the grid was made with, and that type's range in words.
    holds: (W, &'static str),
}

#[derive(Clone)]
pub enum Weights {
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
            $crate::weights::Weights::U8($store) => $body,
            $crate::weights::Weights::U16($store) => $body,
            $crate::weights::Weights::U32($store) => $body,
            $crate::weights::Weights::U64($store) => $body,
            $crate::weights::Weights::F32($store) => $body,
            $crate::weights::Weights::F64($store) => $body,
        }
    };
}
pub(crate) use with_store;

/// Bounds on the weights of the open cells. Edits only ever loosen them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub least: f64,
    pub most: f64,
    /// Every weight is a whole number.
    pub whole: bool,
}

impl Range {
    pub fn include(&mut self, weight: f64) {
        self.least = self.least.min(weight);
        self.most = self.most.max(weight);
        self.whole &= weight.fract() == 0.0;
    }
}

impl<W: Stored> Store<W> {
    fn new(values: Vec<W>, wall: Option<W>) -> Self {
        Self {
            values,
            wall,
            named: Vec::new(),
            holds: (W::TOP, W::HOLDS),
        }
    }

    /// A test for walls that holds no reference, so that loops over it vectorise.
    #[inline(always)]
    pub(crate) fn wall_test(&self) -> impl Fn(W) -> bool + Copy + use<W> {
        let (any, wall) = (self.wall.is_some(), self.wall.unwrap_or_default());
        move |weight: W| weight.is_wall(any, wall)
    }

    #[inline(always)]
    pub(crate) fn open(&self, index: usize) -> Option<W> {
        Some(self.values[index]).filter(|&weight| !self.wall_test()(weight))
    }

    /// The weights of another area that has the same walls.
    pub(crate) fn with_values(&self, values: Vec<W>) -> Weights {
        W::wrap(Store::new(values, self.wall))
    }

    fn try_clone(&self) -> Result<Weights, Error> {
        let values = memory::collect(self.values.iter().copied())?;
        Ok(W::wrap(Self {
            values,
            wall: self.wall,
            named: self.named.clone(),
            holds: self.holds,
        }))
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

    fn widened<V: Stored + From<W>>(&self) -> Result<Weights, Error> {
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

impl Weights {
    pub(crate) fn is_integer(&self) -> bool {
        !matches!(self, Self::F32(_) | Self::F64(_))
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<Cost> {
        with_store!(self, store => store.open(index).map(Cost::from))
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        with_store!(self, store => store.try_clone())
    }

    pub(crate) fn range(&self) -> Range {
        on_level!(Level::new(), _simd => with_store!(self, store => Stored::range(&store.values, store.wall_test())))
    }

    pub(crate) fn name_wall(&mut self, value: Cost) {
        with_store!(self, store => store.name_wall(value));
    }

    /// Makes sure that some value stands for walls. `most` gives a bound on the open weights.
    pub(crate) fn prepare_walls(&mut self, most: impl FnOnce(&Self) -> f64) -> Result<(), Error> {
        if !self.is_integer() || with_store!(&*self, store => store.wall.is_some()) {
            return Ok(());
        }
        fn take_top<W: Stored>(store: &mut Store<W>, most: f64) -> bool {
            store.wall = (most < W::TOP.to_f64()).then_some(W::TOP);
            store.wall.is_some()
        }
        let most = most(self);
        if with_store!(&mut *self, store => take_top(store, most) || store.find_wall_value()?) {
            return Ok(());
        }
        self.widen()
    }

    /// Gives the walls a value that no weight can have, in a wider type. There is none wider than
    /// `u64`, so there it is another unused one.
    fn widen(&mut self) -> Result<(), Error> {
        *self = match self {
            Self::U8(store) => store.widened::<u16>()?,
            Self::U16(store) => store.widened::<u32>()?,
            Self::U32(store) => store.widened::<u64>()?,
            Self::U64(store) => return store.find_wall_value().map(drop),
            Self::F32(_) | Self::F64(_) => unreachable!("floats have walls of their own"),
        };
        Ok(())
    }

    /// Walls the cells at `indices`, after [`Self::prepare_walls`].
    pub(crate) fn set_walls(&mut self, indices: impl Iterator<Item = usize>) {
        with_store!(self, store => {
            let wall = store.wall.or(Stored::NATURAL_WALL).expect("a wall value was prepared");
            indices.for_each(|index| store.values[index] = wall);
        });
    }

    /// Stores a weight that is finite and not negative. Returns it as stored, or `None`, with
    /// nothing changed, if the user named it as a wall.
    pub(crate) fn set(&mut self, index: usize, weight: Cost) -> Result<Option<f64>, Error> {
        fn fit<W: Stored>(store: &Store<W>, value: Cost) -> Result<W, Error> {
            W::from_cost(value)
                .filter(|&weight| weight <= store.holds.0)
                .ok_or(Error::Value {
                    name: "weight",
                    value,
                    expected: store.holds.1,
                })
        }
        loop {
            with_store!(&mut *self, store => {
                let value = fit(store, weight)?;
                if store.named.contains(&value) {
                    return Ok(None);
                }
                if store.wall != Some(value) {
                    store.values[index] = value;
                    return Ok(Some(Stored::to_f64(value)));
                }
            });
            self.widen()?;
        }
    }
}
