//! Reading weights one by one: as they are stored, or through a view's table.

use super::cost_table::Prices;
use super::number::{FromWeight, Stored};
use super::store::{Stores, with_store};
use crate::model::Cost;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub store: &'a Stores,
    /// If there are any, the store holds classes.
    pub prices: Option<&'a Prices>,
}

impl Reader<'_> {
    /// A stored wall has a number beyond every class.
    #[inline(always)]
    fn class(self, index: usize) -> usize {
        #[inline(never)]
        fn in_any(store: &Stores, index: usize) -> usize {
            with_store!(store, store => store.open(index).map_or(usize::MAX, |class| class.to_small() as usize))
        }
        match self.store {
            Stores::U8(store) => store.open(index).map_or(usize::MAX, usize::from),
            store => in_any(store, index),
        }
    }

    /// `None` for a wall.
    #[inline]
    pub fn get(self, index: usize) -> Option<Cost> {
        match self.prices {
            None => with_store!(self.store, store => store.open(index).map(Cost::from)),
            Some(prices) => prices.cost(self.class(index)),
        }
    }

    /// `UNREACHED` for a wall.
    #[inline(always)]
    pub fn number<T: FromWeight>(self, index: usize) -> T {
        match self.prices {
            None => with_store!(self.store, store => store.number(store.values[index])),
            Some(prices) => self.priced(prices, index),
        }
    }

    /// The weight of an open cell.
    #[inline(always)]
    pub fn of_open<T: FromWeight>(self, index: usize) -> T {
        match self.prices {
            None => with_store!(self.store, store => T::from_weight(store.values[index])),
            Some(prices) => self.priced(prices, index),
        }
    }

    #[inline(always)]
    pub fn is_open(self, index: usize) -> bool {
        match self.prices {
            None => with_store!(self.store, store => store.open(index).is_some()),
            Some(prices) => self.priced::<f64>(prices, index) < f64::INFINITY,
        }
    }

    /// [`Self::is_open`] for a loop that only views run.
    #[inline(always)]
    pub fn is_open_in_view(self, index: usize) -> bool {
        self.prices
            .is_some_and(|prices| prices.number::<f64>(self.class(index)) < f64::INFINITY)
    }

    /// Out of line, so that the loops of plain grids stay as small as they would be without views.
    #[inline(never)]
    fn priced<T: FromWeight>(self, prices: &Prices, index: usize) -> T {
        prices.number(self.class(index))
    }

    /// Writes the [numbers](Self::number) from an index on.
    pub fn copy_numbers(self, first: usize, out: &mut [f64]) {
        with_store!(self.store, store => {
            for (out, &weight) in out.iter_mut().zip(&store.values[first..]) {
                *out = store.number(weight);
            }
        });
        if let Some(prices) = self.prices {
            prices.price(out);
        }
    }
}
