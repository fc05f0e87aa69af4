//! Other crates' types, each behind the feature of that crate's name.

#[cfg(feature = "ndarray")]
mod arrays;
#[cfg(feature = "mint")]
mod points;
#[cfg(feature = "serde")]
mod saved;
#[cfg(feature = "serde")]
mod saved_options;
