//! Whether a grid's numbers are its weights, or else a mask or the codes of classes.

use crate::error::Result;
use crate::raster::reading::Raster;
use crate::{Format, Note, NoteKind, Options};
use ignatius::Census;
use ignatius_geo::Remark;

/// What the file and the options say of a grid's numbers. A census of the cells settles the rest.
#[derive(Clone)]
pub struct Meaning {
    /// Whether the weights are the file's own numbers, and not what a table or a format makes of
    /// its values and symbols.
    are_own_numbers: bool,
    /// The numbers that the user named as walls, if they said anything of that.
    walls: Option<Vec<f64>>,
    /// The refusal of a palette, unless the user has said what its classes mean.
    classes: Option<Remark>,
    /// Whether cells of weight 0 may surprise the user, who has not said that they are free.
    may_note_zeros: bool,
    /// How many of the walls may be cells with no data. In a GIS raster any may be.
    pub missing: usize,
}

impl Meaning {
    pub fn of<W>(raster: &Raster<W>, format: Format, options: &Options) -> Self {
        let legend = &options.legend;
        let is_translated =
            legend.has_table() || options.threshold.is_some() || options.speed.is_some();
        Self {
            are_own_numbers: !is_translated && !raster.has_symbols && format != Format::Movingai,
            walls: legend.named_walls(),
            classes: raster
                .classes
                .clone()
                .filter(|_| !options.takes_codes_for_costs),
            may_note_zeros: !is_translated && !legend.has_no_walls() && !options.weights_are_added,
            missing: if matches!(format, Format::Geotiff | Format::Asc) {
                usize::MAX
            } else {
                0
            },
        }
    }

    /// Whether the weights themselves depend on a census.
    pub fn needs_census(&self) -> bool {
        let names_one = self
            .walls
            .as_ref()
            .is_some_and(|walls| walls.contains(&1.0));
        self.are_own_numbers && (names_one || self.classes.is_some())
    }

    /// Whether the grid will be refused if it turns out to hold only 0 and 1.
    pub fn is_in_doubt(&self) -> bool {
        self.are_own_numbers && self.walls.is_none()
    }

    /// What to say of a grid that has cells of weight 0, and perhaps no other open ones.
    pub fn note_on_zeros(&self, are_all_free: impl FnOnce() -> bool) -> Option<Note> {
        if !self.may_note_zeros {
            None
        } else if are_all_free() {
            let could_be_mask = self.are_own_numbers;
            let message = "every open cell weighs 0, and is free to cross";
            Some(Note::new(NoteKind::AllFree { could_be_mask }, message))
        } else {
            let message = "cells of weight 0 are free to cross";
            (self.walls.is_none()).then(|| Note::new(NoteKind::Zeros, message))
        }
    }

    /// Whether the zeros are the open cells of a mask. It refuses numbers that could be misread.
    pub fn zeros_cost_one(&self, census: impl FnOnce() -> Result<Census>) -> Result<bool> {
        if !self.needs_census() && !self.is_in_doubt() {
            return Ok(false);
        }
        let census = census()?;
        match &self.classes {
            // A mask may have a palette too.
            Some(refusal) if census.has_other => Err(refusal.clone().into()),
            _ => Ok(census.zeros_cost_one(self.walls.as_deref())?),
        }
    }
}
