//! The options of routes and fields, as Python has checked them.

use crate::convert::Number;
use ignatius::{Direction, FieldOptions, RouteOptions, Ties};
use pyo3::prelude::*;

/// `partial`, `budget`, `open_ends`, and whether `ties` is "fewest-turns".
#[derive(FromPyObject)]
pub struct ForRoute(bool, Option<Number>, bool, bool);

impl From<ForRoute> for RouteOptions {
    fn from(ForRoute(partial, budget, open_ends, fewest_turns): ForRoute) -> Self {
        let options = Self::new()
            .with_partial(partial)
            .with_open_ends(open_ends)
            .with_ties(match fewest_turns {
                true => Ties::FewestTurns,
                false => Ties::Straight,
            });
        budget.map_or(options, |budget| options.with_budget(budget.0))
    }
}

/// `budget`, whether `direction` is "towards", and `open_ends`.
#[derive(FromPyObject)]
pub struct ForField(Option<Number>, bool, bool);

impl From<ForField> for FieldOptions {
    fn from(ForField(budget, towards, open_ends): ForField) -> Self {
        let options = Self::new()
            .with_open_ends(open_ends)
            .with_direction(match towards {
                true => Direction::Towards,
                false => Direction::From,
            });
        budget.map_or(options, |budget| options.with_budget(budget.0))
    }
}
