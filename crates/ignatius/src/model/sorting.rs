//! Sorting that a monitor can stop.

use super::error::Error;
use super::monitor::count_work;
use std::cmp::Ordering;

/// The most items that are sorted in one go, which takes some tens of milliseconds.
const AT_ONCE: usize = 1 << 18;
/// The work of one item in a sort or a split.
const ITEM_UNITS: u64 = 20;

/// As `sort_unstable_by`. A long list is split at its median until the parts are short.
pub(crate) fn sort_by<T>(
    list: &mut [T],
    order: impl Fn(&T, &T) -> Ordering + Copy,
) -> Result<(), Error> {
    count_work(ITEM_UNITS * list.len() as u64)?;
    if list.len() <= AT_ONCE {
        list.sort_unstable_by(order);
    } else if !list.is_sorted_by(|a, b| order(a, b).is_le()) {
        let (lower, _, upper) = list.select_nth_unstable_by(list.len() / 2, order);
        sort_by(lower, order)?;
        sort_by(upper, order)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_sorted_in_parts() {
        let len = 2 * AT_ONCE + 3;
        let mut list = Vec::from_iter((0..len).map(|at| at * 1024 % len));
        sort_by(&mut list, usize::cmp).unwrap();
        assert!(list.into_iter().eq(0..len));
    }
}
