//! Running out of memory as an error, and the working memory that all searches share.

use crate::host::{Element, List};
use crate::thrown::Result;
use ignatius::{Error, Solver};
use std::cell::Cell;
use std::hint::black_box;

/// The library's small allocations cannot fail softly, so no work starts with less to spare.
const HEADROOM: usize = 1 << 20;

pub fn check_headroom() -> Result<()> {
    black_box(reserved::<u8>(HEADROOM)?);
    Ok(())
}

pub fn reserved<T>(capacity: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(capacity).map_err(Error::from)?;
    Ok(list)
}

pub fn filled<T: Clone>(len: usize, fill: T) -> Result<Vec<T>> {
    let mut list = reserved(len)?;
    list.resize(len, fill);
    Ok(list)
}

pub fn collect<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut list = reserved(items.size_hint().0)?;
    for item in items {
        list.try_reserve(1).map_err(Error::from)?;
        list.push(item);
    }
    Ok(list)
}

pub fn copy_in<T: Element>(list: &List) -> Result<Vec<T>> {
    let mut values = filled(list.length(), T::default())?;
    T::read(&mut values, list);
    check_headroom()?;
    Ok(values)
}

thread_local! {
    static SOLVER: Cell<Option<Box<Solver>>> = const { Cell::new(None) };
}

/// Runs a search with the shared solver, which is dropped if memory runs out.
pub fn search<T>(work: impl FnOnce(&mut Solver) -> Result<T, Error>) -> Result<T> {
    let kept = SOLVER.take();
    check_headroom()?;
    let mut solver = kept.unwrap_or_default();
    let result = work(&mut solver);
    if !matches!(result, Err(Error::OutOfMemory)) {
        SOLVER.set(Some(solver));
    }
    Ok(result?)
}
