//! What has been worked out from a grid's walls, for each of the views that ask.

use crate::model::Stamp;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Beyond so many, the one that was longest unused is dropped.
const MOST_KEPT: usize = 32;

/// All that such a summary depends on, besides the cells.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Key {
    /// In a view, the classes that are no walls.
    pub open: Option<Arc<[usize]>>,
    /// The grid's moves, if they matter.
    pub moves: Option<Stamp>,
}

/// The last used comes last.
pub(super) struct Shelf<T>(Mutex<Vec<(Key, Arc<T>)>>);

impl<T> Shelf<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    fn entries(&self) -> MutexGuard<'_, Vec<(Key, Arc<T>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// No lock is held while `make` runs, so two threads may each make one. The first is kept.
    pub fn get_or_make<E>(
        &self,
        key: Key,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let find = |entries: &mut Vec<(Key, Arc<T>)>| {
            let place = entries.iter().rposition(|entry| entry.0 == key)?;
            entries[place..].rotate_left(1);
            entries.last().map(|entry| Arc::clone(&entry.1))
        };
        if let Some(known) = find(&mut self.entries()) {
            return Ok(known);
        }
        let made = Arc::new(make()?);
        let mut entries = self.entries();
        if let Some(known) = find(&mut entries) {
            return Ok(known);
        } else if entries.len() == MOST_KEPT {
            entries.remove(0);
        }
        entries.push((key, Arc::clone(&made)));
        Ok(made)
    }

    /// Changes each. Only a query holds one, and none runs while the cells are edited.
    #[inline]
    pub fn change_all(&mut self, mut change: impl FnMut(&mut T)) {
        for (_, kept) in self.0.get_mut().unwrap_or_else(PoisonError::into_inner) {
            change(Arc::get_mut(kept).expect("no query is running"));
        }
    }

    /// A shelf of those that `copy` gives.
    pub fn copied(&self, copy: impl Fn(&T) -> Option<T>) -> Self {
        let entries = self.entries().clone().into_iter();
        let copies = entries.filter_map(|(key, kept)| Some((key, Arc::new(copy(&kept)?))));
        Self(Mutex::new(copies.collect()))
    }
}
