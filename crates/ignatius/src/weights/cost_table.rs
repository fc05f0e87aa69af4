//! What each class of cell costs one kind of unit.

use super::classes::CLASSES;
use super::number::{FromWeight, Numbers};
use super::range::Range;
use crate::model::{Cost, Error, memory};
use crate::simd::{AREA, Lane, SIDE};
use fearless_simd::{prelude::*, u8x32, u16x16};
use std::fmt;
use std::sync::Arc;

/// A byte shuffle looks among sixteen bytes, which hold the 16-bit costs of a *group* of so many classes.
const GROUP: usize = 8;
/// With open classes in more groups than this, looking up each cell by itself is quicker.
const MOST_GROUPS: usize = 8;

/// What each class of cell costs one kind of unit. [`Grid::with_costs`](crate::Grid::with_costs) lays
/// it over a grid whose cells hold classes. Cloning is O(1).
#[derive(Clone)]
pub struct CostTable(pub(super) Arc<Prices>);

/// Each list goes by class, and ends with a wall that stands for all higher numbers.
pub(crate) struct Prices {
    costs: Vec<Option<Cost>>,
    is_listed: Vec<bool>,
    /// The classes that are no walls, in rising order.
    pub(super) open: Arc<[usize]>,
    pub(super) is_integer: bool,
    numbers: Numbers,
    /// The groups that have an open class: the number of each, and its costs, once for each half of a row.
    groups: Vec<(u16, [u16; SIDE])>,
}

impl CostTable {
    /// The highest class: 65,534.
    pub const MAX_CLASS: usize = CLASSES - 1;

    /// Takes each class with its cost, or with `None` for a wall. Negative, NaN and infinite costs are
    /// walls too. If every other cost is an integer, totals can be exact.
    ///
    /// # Errors
    /// [`Error::Value`] for a class that is given twice, or is not a whole number from 0 to
    /// [`MAX_CLASS`](Self::MAX_CLASS), and for an integer cost beyond 2^64 - 2; [`Error::OutOfMemory`].
    pub fn new(
        costs: impl IntoIterator<Item = (impl Into<Cost>, Option<impl Into<Cost>>)>,
    ) -> Result<Self, Error> {
        let given = costs
            .into_iter()
            .map(|(class, cost)| (class.into(), cost.map(Into::into)));
        Prices::new(&memory::gather(given)?).map(|prices| Self(Arc::new(prices)))
    }

    /// The classes in rising order, each with its cost, or with `None` for a wall.
    pub fn entries(&self) -> impl Iterator<Item = (usize, Option<Cost>)> {
        let entries = self.0.costs.iter().copied().enumerate();
        entries.filter(|&(class, _)| self.0.is_listed[class])
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for CostTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.entries()).finish()
    }
}

impl Prices {
    fn new(given: &[(Cost, Option<Cost>)]) -> Result<Self, Error> {
        let (mut costs, mut is_listed) = (vec![None], vec![false]);
        for &(name, cost) in given {
            let refusal = |expected| Error::value("class in a table of costs", name, expected);
            let class = name.to_u64().filter(|&class| class < CLASSES as u64);
            let class = class.ok_or(refusal("a whole number from 0 to 65534"))? as usize;
            memory::grow(&mut costs, (class + 2).next_power_of_two(), None)?;
            memory::grow(&mut is_listed, costs.len(), false)?;
            if std::mem::replace(&mut is_listed[class], true) {
                return Err(refusal("one that is not listed already"));
            }
            costs[class] = cost.filter(|&cost| cost >= 0 && cost < f64::INFINITY);
        }
        let is_integer = costs.iter().flatten().all(|cost| cost.exact().is_some());
        for cost in costs.iter_mut().flatten() {
            if !is_integer {
                *cost = (cost.to_f64() + 0.0).into();
            } else if *cost >= u64::MAX {
                return Err(Error::value(
                    "cost of a class",
                    *cost,
                    "below 18446744073709551615",
                ));
            }
        }
        let numbers = Numbers::new(&costs)?;
        let groups = (0..).zip(u16::among(&numbers).chunks(GROUP));
        let groups = groups.filter(|(_, costs)| costs.iter().any(|&cost| cost != u16::UNREACHED));
        let twice = |costs: &[u16]| {
            std::array::from_fn(|lane| costs.get(lane % GROUP).copied().unwrap_or(u16::UNREACHED))
        };
        Ok(Self {
            open: (0..costs.len())
                .filter(|&class| costs[class].is_some())
                .collect(),
            groups: groups.map(|(group, costs)| (group, twice(costs))).collect(),
            costs,
            is_listed,
            is_integer,
            numbers,
        })
    }

    pub(super) fn is_listed(&self, class: usize) -> bool {
        self.is_listed.get(class) == Some(&true)
    }

    /// `None` for a wall.
    #[inline]
    pub(super) fn cost(&self, class: usize) -> Option<Cost> {
        self.costs[class.min(self.costs.len() - 1)]
    }

    /// `UNREACHED` for a wall.
    #[inline(always)]
    pub(super) fn number<T: FromWeight>(&self, class: usize) -> T {
        let numbers = T::among(&self.numbers);
        numbers[class.min(numbers.len() - 1)]
    }

    /// Of the costs of some classes.
    pub(super) fn range(&self, classes: impl Iterator<Item = usize>) -> Range {
        let costs = classes.map(|class| self.number::<f64>(class));
        let of_one = |cost: f64| Range {
            least: cost,
            most: cost,
            is_integral: self.is_integer || cost == cost as u64 as f64,
        };
        let all = costs
            .filter(|cost| cost.is_finite())
            .map(of_one)
            .fold(Range::EMPTY, Range::with);
        all.or_zero()
    }

    /// Turns lanes that were loaded with classes into their costs. Walls stay walls.
    #[inline(always)]
    pub(super) fn price<L: FromWeight>(&self, lanes: &mut [L]) {
        let numbers = L::among(&self.numbers);
        // The length is a power of two, so this mask saves a bounds check, and takes a wall to the last.
        let last = numbers.len() - 1;
        let numbers = &numbers[..=last];
        for lane in lanes {
            *lane = numbers[lane.to_class() & last];
        }
    }

    /// [`Self::price`] for a tile of 16-bit lanes, a row at a time.
    #[inline(always)]
    pub(super) fn price_tile<S: Simd>(&self, simd: S, lanes: &mut [u16; AREA]) {
        if self.groups.len() > MOST_GROUPS {
            return self.price(lanes);
        }
        for row in lanes.as_chunks_mut::<SIDE>().0 {
            let classes = u16x16::from_slice(simd, row);
            // The places of each lane's low byte and of its high byte, among its group's sixteen.
            let places: u8x32<S> = ((classes & (GROUP as u16 - 1)) * 0x0202 + 0x0100).bitcast();
            let own_groups = classes >> GROUP.ilog2();
            let mut costs = u16x16::splat(simd, u16::UNREACHED);
            for (group, of_group) in &self.groups {
                let found = u16x16::from_slice(simd, of_group).swizzle_dyn_within_blocks(places);
                costs = own_groups.simd_eq(*group).select(found, costs);
            }
            costs.store_slice(row);
        }
    }
}
