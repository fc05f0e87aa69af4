//! The caller's arrays and text, as slices. Each function takes the argument's name, for its messages.

use crate::status::{Failure, Result, Status, need};
use ignatius::Error;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

/// Refuses what cannot be an array of at least one item.
fn check<T>(name: &str, first: *const T, count: usize) -> Result {
    let fault = if first.is_null() {
        return Err(Failure::null(name));
    } else if !first.is_aligned() {
        "is not aligned for its type".to_owned()
    } else if count > isize::MAX as usize / size_of::<T>() {
        format!("cannot have {count} items")
    } else {
        return Ok(());
    };
    Err(Failure::new(Status::Invalid, format!("`{name}` {fault}")))
}

/// # Safety
/// Unless it is null, `first` points to `count` values that nothing changes during `'a`.
pub unsafe fn items<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(name, first, count)?;
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}

/// # Safety
/// Unless it is null, `first` points to bytes that end with a zero, and that nothing changes during `'a`.
pub unsafe fn text<'a>(name: &str, first: *const c_char) -> Result<&'a str> {
    check(name, first, 1)?;
    let text = unsafe { CStr::from_ptr(first) }.to_str();
    text.map_err(|_| Failure::new(Status::Invalid, format!("`{name}` is not UTF-8")))
}

/// `Iterator::collect` that fails, and does not abort, if memory runs out.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len()).map_err(Error::from)?;
    list.extend(items);
    Ok(list)
}

/// Puts items in place of a list's, in the memory that it has if that is enough.
pub fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Result {
    list.clear();
    list.try_reserve(items.size_hint().0).map_err(Error::from)?;
    for item in items {
        list.try_reserve(1).map_err(Error::from)?;
        list.push(item);
    }
    Ok(())
}

/// The room that the caller has for a result.
pub struct Buffer<'a, T> {
    name: &'static str,
    room: &'a mut [MaybeUninit<T>],
}

impl<'a, T: Copy> Buffer<'a, T> {
    /// # Safety
    /// Unless it is null, `first` points to room for `capacity` values that nothing else uses during `'a`.
    pub unsafe fn new(name: &'static str, first: *mut T, capacity: usize) -> Result<Self> {
        if capacity == 0 {
            let room = &mut [];
            return Ok(Self { name, room });
        }
        check(name, first, capacity)?;
        let room = unsafe { std::slice::from_raw_parts_mut(first.cast(), capacity) };
        Ok(Self { name, room })
    }

    fn first(self, needed: usize) -> Result<&'a mut [MaybeUninit<T>]> {
        let (name, capacity) = (self.name, self.room.len());
        self.room.get_mut(..needed).ok_or_else(|| {
            let message = format!("`{name}` has room for {capacity} items, and needs {needed}");
            Failure::new(Status::ShortBuffer, message)
        })
    }

    /// Writes all of `count` items, or none if they do not fit.
    pub fn write(self, count: usize, items: impl Iterator<Item = T>) -> Result {
        for (place, item) in self.first(count)?.iter_mut().zip(items) {
            place.write(item);
        }
        Ok(())
    }

    /// [`write`](Self::write) for a list whose length the caller cannot know. It is told that in `count`,
    /// whether or not the list fits.
    pub fn write_list<I: Iterator<Item = T>>(
        self,
        count: Option<&mut MaybeUninit<usize>>,
        list: impl Fn() -> I,
    ) -> Result {
        self.write(*need!(count).write(list().count()), list())
    }

    /// The first `count` places, for a function of the library to fill.
    pub fn slice(self, count: usize) -> Result<&'a mut [T]>
    where
        T: Default,
    {
        let places = self.first(count)?;
        places.fill(MaybeUninit::new(T::default()));
        // SAFETY: each place has just been given a value.
        Ok(unsafe { places.assume_init_mut() })
    }
}
