//! Gives a map the lengths of its steps and the defaults of its place, as `ignatius_geo` decides them.

use crate::error::{Result, bail};
use crate::{ErrorKind, Georeference, Map, Note, NoteKind, Observer};
use ignatius::{Cell, Corners, Grid};
use ignatius_geo::{Ground, Measuring, System, Topic, defaults};

impl Map {
    /// Gives the map a place, if there is one, and with that its rule for corners.
    pub(crate) fn placed(mut self, geo: Option<Georeference>) -> Self {
        if let Some(geo) = &geo {
            let rules = self.grid.rules();
            self.frame = Some(geo.frame(self.rows(), self.cols()));
            self.grid =
                (self.grid).with_rules(rules.with_corners(defaults::corners(rules.moves())));
            self.unplaced = None;
        }
        Self { geo, ..self }
    }

    /// Gives the steps their lengths: those of the map where they are true to 2%, and otherwise
    /// those on the ground, unless something else is `asked`. Set the grid's moves first.
    pub fn measured(mut self, asked: Measuring, observer: &mut dyn Observer) -> Result<Self> {
        if let Some(cause) = self.unplaced.as_ref().filter(|_| asked.cell_size.is_none()) {
            bail!(ErrorKind::Ground(Topic::CellSize) => "{cause}, so the size of its cells is not known");
        }
        let rules = self.grid.rules();
        let mut notes = Vec::new();
        let stated = match asked.cell_size {
            Some(_) => None,
            None => self.stated_sizes(asked.in_metres)?,
        };
        let mut ground = Ground::new(self.frame.as_ref(), &[], asked, &mut notes)?;
        if let Some([_, height, width]) = stated {
            (ground.cell_size, ground.metres_a_unit) =
                ((height, width), asked.in_metres.then_some(1.0));
        }
        let (height, width) = ground.cell_size;
        self.grid = self.grid.with_rules(rules.with_cell_size(height, width)?);
        if let Some([depth, ..]) = stated.filter(|_| self.is_volume()) {
            self = self.with_depth(depth)?;
        }
        let lengths = ground.lengths.clone();
        (self.is_geodesic, self.needs_measuring) = (ground.is_geodesic, false);
        self.ground = ground;
        if let Some(lengths) = lengths {
            let measured = match self.large {
                // The plan checks the rules, and joins the columns if they go once round.
                Some(_) => (self.plan_with(Grid::MAX_SIDE, Some(lengths)))
                    .map(|plan| self.grid.with_rules(plan.rules())),
                None => self.grid.with_step_lengths(lengths),
            };
            self.grid = measured.map_err(ignatius_geo::Remark::unmeasurable)?;
        }
        if let Some([depth, height, width]) = stated.filter(|&sizes| sizes != [1.0; 3]) {
            let unit = self
                .spacing
                .as_ref()
                .and_then(|spacing| spacing.unit.as_deref());
            let unit = if asked.in_metres {
                "m"
            } else {
                unit.unwrap_or("units")
            };
            let message = format_args!(
                "the file's cells are {depth} deep, {height} high and {width} wide, in {unit}"
            );
            observer.note(Note::new(NoteKind::Reading, message));
        }
        notes
            .into_iter()
            .for_each(|note| observer.note(note.into()));
        Ok(self)
    }

    /// Makes each step as long as it is on the ground, in metres, even where the map's own lengths
    /// would do. The rules lose their cell size.
    pub fn with_geodesic(self) -> Result<Self> {
        let mut asked = Measuring::default();
        asked.geodesic = Some(true);
        self.measured(asked, &mut Vec::new())
    }

    /// Says if the rule for corners that a georeferenced raster has closes any gap. For a map whose
    /// cells stay in their files, it is said when they have been read.
    pub fn note_corner_gaps(&mut self, observer: &mut dyn Observer) {
        if self.geo.is_none() || self.grid.rules().corners() != Corners::OneOpen {
            return;
        }
        match &mut self.large {
            Some(large) => large.notes_corner_gaps = true,
            None if self.grid.has_corner_gaps() => observer.note(defaults::corners_note().into()),
            None => {}
        }
    }

    /// Whether the file says where on a globe the grid is.
    pub fn is_on_globe(&self) -> bool {
        matches!(
            self.frame.as_ref().map(|frame| &frame.system),
            Some(
                System::Geographic { .. }
                    | System::Projected {
                        projection: Some(_),
                        ..
                    }
            )
        )
    }

    /// The metres in the unit that steps are measured in, if it is a known length.
    pub fn metres_a_unit(&self) -> Option<f64> {
        self.ground.metres_a_unit
    }

    /// Whether the map coordinates are, or seem to be, longitudes and latitudes.
    pub fn is_in_degrees(&self) -> bool {
        self.frame
            .as_ref()
            .is_some_and(|frame| frame.degrees_a_unit().is_some())
    }

    /// The height and the width on the ground of a row's middle cell, in metres, if they are known.
    pub fn cell_metres(&self, row: usize) -> Option<(f64, f64)> {
        let shape = self
            .frame
            .as_ref()?
            .cell_metres(Cell::new(row, self.cols() / 2))?;
        Some((shape.height, shape.width))
    }
}
