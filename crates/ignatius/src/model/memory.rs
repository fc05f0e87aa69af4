//! Vectors whose growth fails with an error instead of aborting the process.

use super::error::Error;

#[inline(always)]
pub(crate) fn push<T>(list: &mut Vec<T>, item: T) -> Result<(), Error> {
    if list.len() == list.capacity() {
        list.try_reserve(1)?;
    }
    list.push(item);
    Ok(())
}

/// Makes `list` at least `len` long. What it already holds stays.
pub(crate) fn grow<T: Clone>(list: &mut Vec<T>, len: usize, fill: T) -> Result<(), Error> {
    if list.len() < len {
        list.try_reserve_exact(len - list.len())?;
        list.resize(len, fill);
    }
    Ok(())
}

pub(crate) fn filled<T: Clone>(len: usize, fill: T) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    grow(&mut list, len, fill)?;
    Ok(list)
}

/// Takes over the memory of a `spare` list, for an empty one with room for `len`.
#[inline]
pub(crate) fn reuse<T>(spare: &mut Vec<T>, len: usize) -> Result<Vec<T>, Error> {
    let mut list = std::mem::take(spare);
    list.clear();
    list.try_reserve_exact(len)?;
    Ok(list)
}

pub(crate) fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len())?;
    list.extend(items);
    Ok(list)
}

/// [`collect`] for items whose number is not known.
pub(crate) fn gather<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve(items.size_hint().0)?;
    for item in items {
        push(&mut list, item)?;
    }
    Ok(list)
}

/// A list of zeros. The system hands out a large one without writing to it, so threads can share
/// the cost of touching its memory.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>, Error> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Error::OutOfMemory)
}
