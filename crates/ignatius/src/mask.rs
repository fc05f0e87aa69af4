//! Grids of only 0 and 1, which people mean as masks of walls far more often than as weights.
//!
//! A Rust program says which it means by the type of its weights. Arrays from Python and JavaScript,
//! and files, do not, so whatever reads those takes a [`Census`].

use crate::grid::Grid;
use crate::model::Error;

/// What the open cells of a grid weigh, as far as it takes to tell a mask. The censuses of a grid's
/// parts [merge](Self::merged) into that of the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// Some cell weighs 0.
    pub has_zero: bool,
    /// Some cell weighs 1.
    pub has_one: bool,
    /// Some cell has another weight. The other fields then say nothing.
    pub has_other: bool,
    /// Beside the zeros there are cells that were given as walls, such as by a negative number. So
    /// the user has another way to write a wall than 0 or 1.
    pub has_given_wall: bool,
}

impl Census {
    /// Of a grid whose named walls are walls already. Of all its walls, so many are cells that are
    /// `missing`: masked, or with no data. O(cells) at most, which the first query then saves.
    pub fn of(grid: &Grid, missing: usize) -> Self {
        /// Most grids show another weight at once.
        const FIRST_CELLS: usize = 8;
        let (weights, cells) = (&grid.weights, grid.shape.len());
        let mut first = (0..cells.min(FIRST_CELLS)).filter_map(|index| weights.get(index));
        let has_other = first.any(|weight| weight > 1) || {
            let range = weights.range();
            range.most > 1.0 || !range.is_integral
        };
        if has_other {
            return Self {
                has_other,
                ..Self::default()
            };
        }
        let range = weights.range();
        // With no open cell, the range is from 0 to 0.
        let has_zero = range.least == 0.0 && (0..cells).any(|index| weights.get(index).is_some());
        Self {
            has_zero,
            has_one: range.most == 1.0,
            has_other,
            has_given_wall: has_zero
                && grid
                    .weights
                    .walls()
                    .is_ok_and(|walls| walls.cells().count_walls() > missing),
        }
    }

    /// Of this part and another together.
    #[must_use]
    pub fn merged(self, other: Self) -> Self {
        Self {
            has_zero: self.has_zero || other.has_zero,
            has_one: self.has_one || other.has_one,
            has_other: self.has_other || other.has_other,
            has_given_wall: self.has_given_wall || other.has_given_wall,
        }
    }

    /// Whether any cell is open.
    pub fn has_open(self) -> bool {
        self.has_zero || self.has_one || self.has_other
    }

    /// Whether the zeros are the open cells of a mask, which [cost 1](Grid::with_open_cells_at_one).
    /// `walls` are the weights that the user named as walls, if they said anything of that.
    ///
    /// # Errors
    /// [`Error::ZerosAndOnes`] if the grid has both values, and nothing says what they mean.
    pub fn zeros_cost_one(self, walls: Option<&[f64]>) -> Result<bool, Error> {
        match walls {
            _ if self.has_other => Ok(false),
            Some(walls) => Ok(walls.contains(&1.0) && !walls.contains(&0.0) && !self.has_one),
            None if self.has_zero && self.has_one && !self.has_given_wall => {
                Err(Error::ZerosAndOnes)
            }
            None => Ok(false),
        }
    }
}

impl Grid {
    /// Makes every open cell weigh 1. The walls stay, but no weight is [named](Self::with_wall) as a
    /// wall any longer. O(cells).
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn with_open_cells_at_one(mut self) -> Result<Self, Error> {
        if self.weights.costs().is_some() {
            self.weights = self.weights.walls()?;
        }
        self.own_weights()?.level_open_cells();
        Ok(self)
    }
}
