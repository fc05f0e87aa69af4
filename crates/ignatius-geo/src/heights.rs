//! From a raster's stored heights to heights in the unit of its steps.

use crate::frame::Frame;
use crate::ground::Ground;
use crate::remark::{Remark, Result, Topic, ensure};
use crate::values::{self, Scaling};
use ignatius::Walk;

/// The largest 16-bit integers. They are higher than any mountain in metres or in feet, but are
/// ordinary values in a picture.
const HIGH_VOIDS: [f64; 2] = [32767.0, 65535.0];

/// How to read the heights of one raster.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Heights {
    scaling: Scaling,
    /// From the unit of the heights to that of the steps.
    factor: f64,
    has_voids: bool,
    has_high_voids: bool,
}

impl Heights {
    /// For heights that are stored with a `scaling`, in a unit of so many metres if that is known, on
    /// a raster with this frame and ground. With `keep_voids`, the values that usually mark missing
    /// cells are heights like any other.
    ///
    /// It refuses heights of no stated unit on a map that is not in metres. Rasters in feet have
    /// their heights in feet about as often as in metres.
    pub fn new(
        scaling: Scaling,
        metres_a_height: Option<f64>,
        (frame, ground): (Option<&Frame>, &Ground),
        walk: &Walk,
        keep_voids: bool,
    ) -> Result<Self> {
        let map_unit = frame
            .and_then(|frame| frame.system.metres_a_unit())
            .unwrap_or(1.0);
        ensure!(
            metres_a_height.is_some()
                || ground.asked.cell_size.is_some()
                || (map_unit - 1.0).abs() < 1e-4,
            HeightUnit,
            "the map is in units of {map_unit:.4} m, and the heights do not say what they are in"
        );
        let is_georeferenced = frame.is_some();
        // Where the unit of the steps is not known, it is taken to be the heights', or for a walk in
        // seconds the metre.
        let metres_a_step = ground.metres_a_unit.or(walk.gives_seconds().then_some(1.0));
        let factor = metres_a_height
            .zip(metres_a_step)
            .map(|(height, step)| height / step);
        let is_picture = !is_georeferenced && *walk == Walk::Surface;
        let has_voids = !keep_voids && !is_picture;
        let is_coarse = scaling == Scaling::NONE && metres_a_height.is_none_or(|unit| unit > 0.3);
        Ok(Self {
            scaling,
            // The international foot and the US survey foot are 2 parts in a million apart.
            factor: factor
                .filter(|factor| (factor - 1.0).abs() > 1e-5)
                .unwrap_or(1.0),
            has_voids,
            has_high_voids: has_voids && is_georeferenced && is_coarse,
        })
    }

    /// Whether a stored number that is no void is the height itself.
    pub fn are_as_stored(&self) -> bool {
        self.scaling == Scaling::NONE && self.factor == 1.0
    }

    /// Whether a stored number marks a cell that has no height.
    #[inline]
    pub fn is_void(&self, stored: f64) -> bool {
        let is_high_void = (stored == HIGH_VOIDS[0]) | (stored == HIGH_VOIDS[1]);
        self.has_voids & values::is_void(stored) | self.has_high_voids & is_high_void
    }

    /// The height of a stored number, or NaN for a void.
    #[inline]
    pub fn of(&self, stored: f64) -> f64 {
        match self.is_void(stored) {
            true => f64::NAN,
            false if self.are_as_stored() => stored,
            false => self.scaling.apply(stored) * self.factor,
        }
    }

    /// The first void among some stored numbers.
    pub fn first_void<T: Copy + Into<f64>>(&self, stored: &[T]) -> Option<f64> {
        let is_void = |number: &T| self.is_void((*number).into());
        // A loop with no early end runs in vectors.
        let has_void = |run: &&[T]| run.iter().fold(false, |any, number| any | is_void(number));
        let run = stored.chunks(4096).find(has_void)?;
        run.iter().copied().find(is_void).map(Into::into)
    }

    /// Says that a `void` was found.
    pub fn note(void: f64) -> Remark {
        let message =
            format_args!("cells of height {void:?} are taken to have none, and are walls");
        Remark::new(Topic::Voids, message)
    }
}

/// Refuses cells that must be in degrees or kilometres beside their heights, by a sample. `heights`
/// gives those of some rows, one after another, and is called only if the cells are small.
pub fn check_steepness<E: From<Remark>>(
    ground: &Ground,
    walk: &Walk,
    heights: impl FnOnce() -> std::result::Result<Vec<f64>, E>,
) -> std::result::Result<(), E> {
    /// No ground is this steep for the most part, and no cell of a model of it this small.
    const STEEP: f64 = 50.0;
    const SMALL: f64 = 0.5;
    let width = ground.cell_size.1;
    // Over a picture, the cell size is the user's own weighing of distance against brightness.
    let is_chosen = ground.asked.cell_size.is_some() && !walk.gives_seconds();
    if is_chosen || ground.lengths.is_some() || width >= SMALL {
        return Ok(());
    }
    let heights = heights()?;
    let pairs = heights.windows(2).step_by((heights.len() / 1000) | 1);
    let rises = Vec::from_iter(
        pairs
            .map(|pair| (pair[1] - pair[0]).abs())
            .filter(|&rise| rise > 0.0),
    );
    let steep = rises.iter().filter(|&&rise| rise > STEEP * width).count();
    if 2 * steep <= rises.len() {
        return Ok(());
    }
    let message = format_args!(
        "cells are {width} wide, and most differ in height from the next by over {STEEP} times that, \
         so the two cannot be in one unit"
    );
    Err(Remark::new(Topic::CellSize, message).into())
}
