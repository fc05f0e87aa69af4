//! The rules of a grid. The library's [settings](ignatius::settings) name and check the small ones.

use crate::buffers::{collect, items};
use crate::cells::{Layout, Link};
use crate::status::{Result, Status, create, guard, need};
use crate::values::{cost_in, number_setting, text_setting};
use ignatius::settings::{Settings, Value};
use ignatius::{Census, Ellipsoid, Error, Rulebook, StepLengths};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// The rules of movement, set in any order. Whether they suit each other shows when a grid is made with
/// them. That grid has its own copy, so later changes do not reach it.
#[derive(Default)]
pub struct Rules {
    /// The masks and the heights. All else waits for the grid, whose shape it depends on.
    layers: Rulebook,
    named: Vec<(String, Value)>,
    walls: Option<Vec<f64>>,
    links: Vec<Link>,
    /// The latitude of each row, and the width of a cell.
    globe: Option<(Vec<f64>, f64)>,
}

impl Rules {
    fn set(&mut self, (name, value): (&str, Value)) -> Result {
        // A bad name or value is refused now, where the caller can tell which it was.
        Rulebook::new().set(name, &value)?;
        self.named.retain(|(earlier, _)| earlier != name);
        self.named.push((name.to_owned(), value));
        Ok(())
    }

    /// Gives these rules to a grid that has none.
    pub(crate) fn apply(&self, mut grid: ignatius::Grid) -> Result<ignatius::Grid> {
        for &wall in self.walls.iter().flatten() {
            grid = grid.with_wall(cost_in(wall));
        }
        if Census::of(&grid, 0).zeros_cost_one(self.walls.as_deref())? {
            grid = grid.with_open_cells_at_one()?;
        }
        let mut book = self.layers.clone();
        if grid.stack().is_some() {
            book = book.with_rules(Rulebook::for_planes().rules());
        }
        book.set_all(&self.named)?;
        book = book.with_links(Layout::of_grid(&grid).links(&self.links)?)?;
        if let Some((latitudes, width)) = &self.globe {
            let lengths = StepLengths::on_globe(latitudes, grid.cols(), *width, Ellipsoid::WGS84)?;
            book = book.with_step_lengths(lengths);
        }
        Ok(grid.with_rulebook(book)?)
    }
}

/// Makes the default rules.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_rules_new(out: Option<&mut MaybeUninit<Option<Box<Rules>>>>) -> Status {
    create(out, || Ok(Rules::default()))
}

/// Sets a rule by the name that it has in Python, such as "moves" to "8", or "corners" to "forbid".
///
/// A value is a word, a number, numbers between commas, "true" or "false"; or a list or an object in JSON,
/// such as "[[0, 1], [1, 0]]" for moves of your own. The message for an unknown name lists all the names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_rules_set(
    rules: Option<&mut Rules>,
    name: *const c_char,
    value: *const c_char,
) -> Status {
    guard(|| need!(rules).set(unsafe { text_setting(name, value) }?))
}

/// Sets a rule that is one number, such as "cell_size", with no need to print it in the right locale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_rules_set_number(
    rules: Option<&mut Rules>,
    name: *const c_char,
    value: f64,
) -> Status {
    guard(|| need!(rules).set(unsafe { number_setting(name, value) }?))
}

/// Names the weights that are walls, also in later edits.
///
/// A grid of only 0 and 1 is a mask if one of those is named, and its open cells then cost 1. With an empty
/// list, it is a grid of weights or classes like any other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_rules_set_walls(
    rules: Option<&mut Rules>,
    weights: *const f64,
    count: usize,
) -> Status {
    guard(|| {
        let weights = unsafe { items("weights", weights, count) }?;
        need!(rules).walls = Some(collect(weights.iter().copied())?);
        Ok(())
    })
}

/// Forbids the move by `down` rows and `right` columns from each cell that is not 0 in `mask`: for ledges,
/// one-way streets and thin walls. Calls for the same move add up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_rules_block(
    rules: Option<&mut Rules>,
    down: i32,
    right: i32,
    mask: *const u8,
    count: usize,
) -> Status {
    guard(|| {
        let mask = unsafe { items("mask", mask, count) }?;
        let mask = collect(mask.iter().map(|&flag| flag != 0))?;
        let (layers, offset) = (&mut need!(rules).layers, (down as isize, right as isize));
        *layers = layers.clone().with_blocked(offset, &mask)?;
        Ok(())
    })
}

/// Adds links. Each works while both its ends are open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_rules_add_links(
    rules: Option<&mut Rules>,
    links: *const Link,
    count: usize,
) -> Status {
    guard(|| {
        let (known, links) = (&mut need!(rules).links, unsafe {
            items("links", links, count)
        }?);
        known.try_reserve(count).map_err(Error::from)?;
        known.extend(links);
        Ok(())
    })
}

/// Makes slope count, by the rule "walk". `heights` has one for each cell, in the unit of the cell size.
/// A cell whose height is NaN or infinite is a wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_rules_set_elevation(
    rules: Option<&mut Rules>,
    heights: *const f64,
    count: usize,
) -> Status {
    guard(|| {
        let heights = collect(unsafe { items("heights", heights, count) }?.iter().copied())?;
        let layers = &mut need!(rules).layers;
        *layers = layers.clone().with_elevation(heights)?;
        Ok(())
    })
}

/// Makes a step's length the metres between its cells' centres on WGS 84. It takes the latitude of each
/// row and the width of a cell, in degrees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ignatius_rules_set_geodesic(
    rules: Option<&mut Rules>,
    latitudes: *const f64,
    count: usize,
    cell_width: f64,
) -> Status {
    guard(|| {
        let latitudes = unsafe { items("latitudes", latitudes, count) }?;
        need!(rules).globe = Some((collect(latitudes.iter().copied())?, cell_width));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_rules_free(rules: Option<Box<Rules>>) {
    drop(rules);
}
