//! How long a raster's steps are: as the map has them where that is true enough, and otherwise as
//! they are on the ground.

use crate::frame::Frame;
use crate::remark::{Remark, Result, Topic, ensure};
use crate::survey::Survey;
use crate::system::System;
use ignatius::{Cell, CellShape, Ellipsoid, Grid, Moves, Rules, StepLengths};

/// A map whose lengths are off by no more than this share anywhere keeps them. So UTM and national
/// grids give the numbers that a GIS does.
const TRUE_ENOUGH: f64 = 0.02;

/// What the user asks of the lengths of steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measuring {
    /// A cell's height and width, in place of all that the raster says.
    pub cell_size: Option<(f64, f64)>,
    /// `true` for true lengths even where the map's would do, and `false` for map units.
    pub geodesic: Option<bool>,
    /// Whether steps must be in metres, as they must for costs in seconds.
    pub in_metres: bool,
}

/// The lengths of a raster's steps.
#[derive(Clone, Debug)]
pub struct Ground {
    /// For the grid's rules. It is 1 by 1 where there are `lengths`.
    pub cell_size: (f64, f64),
    /// Where a cell size cannot give them.
    pub lengths: Option<StepLengths>,
    /// The metres in the unit of the steps, if that is known.
    pub metres_a_unit: Option<f64>,
    /// Whether steps are measured on the globe.
    pub is_geodesic: bool,
    /// What was asked for.
    pub asked: Measuring,
}

impl Default for Ground {
    fn default() -> Self {
        Self::flat((1.0, 1.0), None, Measuring::default())
    }
}

impl Ground {
    /// Measures the steps of a raster, which may have a place on the map. Those are the sixteen moves on
    /// squares, so that its rules may change among them, and any `own_moves`.
    pub fn new(
        frame: Option<&Frame>,
        own_moves: &[(isize, isize)],
        asked: Measuring,
        notes: &mut Vec<Remark>,
    ) -> Result<Self> {
        let unmeasurable = |cause| Remark::new(Topic::Unmeasurable, cause);
        let is_demanded = asked.geodesic == Some(true);
        if let Some(cell_size) = asked.cell_size {
            if is_demanded {
                let message = "the cell size that is given overrides geodesic lengths";
                notes.push(Remark::new(Topic::Overridden, message));
            }
            return Ok(Self::flat(cell_size, asked.in_metres.then_some(1.0), asked));
        }
        let Some(frame) = frame else {
            let cause = "the grid has no map coordinates, so it has no place on the globe";
            return match is_demanded {
                true => Err(Remark::invalid(cause)),
                false => Ok(Self::flat((1.0, 1.0), None, asked)),
            };
        };
        let knight =
            Grid::new(1, 1, vec![1_u8])?.with_rules(Rules::new().with_moves(Moves::Sixteen));
        let moves = &[&knight.offsets()?[..], own_moves].concat();
        let is_plan = match frame.system {
            System::Unnamed => frame.degrees_a_unit().is_none(),
            System::Local { .. } => true,
            System::Geographic { .. } | System::Projected { .. } => false,
        };
        if !asked.geodesic.unwrap_or(!is_plan) {
            return Self::in_map_units(frame, moves, asked);
        }
        let survey = Survey::of(frame).ok_or_else(|| match frame.system {
            System::Local { .. } => Remark::invalid("the grid's system has no place on the globe"),
            _ => unmeasurable(
                "the grid's projection is not known, so neither are the true lengths of its steps",
            ),
        })?;

        let spacing = survey.meridian_spacing()?;
        let goes_round = spacing.is_some_and(|spacing| spacing * (frame.cols + 1) as f64 > 360.0);
        let reason = match frame.system {
            _ if is_demanded => None,
            System::Unnamed => Some((
                Topic::SeemsDegrees,
                "the grid names no coordinate system, and seems to be in degrees".to_owned(),
            )),
            System::Projected { .. } if !goes_round => match survey.distortion()? {
                ..=TRUE_ENOUGH => return Self::in_map_units(frame, moves, asked),
                share @ ..1.0 => Some((
                    Topic::TrueLengths,
                    format!("lengths on this map are off by up to {:.0}%", 100.0 * share),
                )),
                _ => Some((
                    Topic::TrueLengths,
                    "lengths on this map are far off".to_owned(),
                )),
            },
            System::Projected { .. } => Some((
                Topic::TrueLengths,
                "the map goes round the globe".to_owned(),
            )),
            _ => Some((Topic::TrueLengths, "the grid is in degrees".to_owned())),
        };
        let lengths = match spacing {
            Some(spacing) => survey.on_parallels(spacing),
            None => survey.sampled(moves),
        }?;
        notes.extend(reason.map(|(topic, reason)| {
            let surface = name_of(survey.ellipsoid);
            Remark::new(
                topic,
                format_args!("{reason}, so steps are measured in metres on {surface}"),
            )
        }));
        Ok(Self {
            lengths: Some(lengths),
            is_geodesic: true,
            ..Self::flat((1.0, 1.0), Some(1.0), asked)
        })
    }

    fn flat(cell_size: (f64, f64), metres_a_unit: Option<f64>, asked: Measuring) -> Self {
        Self {
            cell_size,
            lengths: None,
            metres_a_unit,
            is_geodesic: false,
            asked,
        }
    }

    fn in_map_units(frame: &Frame, moves: &[(isize, isize)], asked: Measuring) -> Result<Self> {
        ensure!(
            !(asked.in_metres && matches!(frame.system, System::Geographic { .. })),
            Invalid,
            "costs in seconds need steps in metres, and this map's units are degrees"
        );
        let (factor, unit) = match frame.system.metres_a_unit() {
            Some(metres) if asked.in_metres => (metres, Some(1.0)),
            unit => (1.0, unit),
        };
        if !frame.affine.is_sheared() {
            let (height, width) = frame.affine.cell_size();
            return Ok(Self::flat((height * factor, width * factor), unit, asked));
        }
        // The two diagonals of a parallelogram differ, which no cell size can say.
        let length = |&(down, right): &(isize, isize)| {
            frame.affine.length([down as f64, right as f64]) * factor
        };
        let lengths = StepLengths::sampled(frame.rows, frame.cols, moves, |cells, moves| {
            Ok::<_, Remark>(vec![Some(moves.iter().map(length).collect()); cells.len()])
        })?;
        Ok(Self {
            lengths: Some(lengths),
            ..Self::flat((1.0, 1.0), unit, asked)
        })
    }
}

fn name_of(ellipsoid: Ellipsoid) -> &'static str {
    let Ellipsoid { radius, flattening } = Ellipsoid::WGS84;
    match ellipsoid.radius == radius && (ellipsoid.flattening - flattening).abs() < 1e-12 {
        true => "WGS 84",
        false => "its own ellipsoid",
    }
}

impl Frame {
    /// The shape of a cell on the ground, in metres, if that is known.
    pub fn cell_metres(&self, cell: Cell) -> Option<CellShape> {
        let is_on_globe =
            !matches!(self.system, System::Unnamed) || self.degrees_a_unit().is_some();
        match Survey::of(self).filter(|_| is_on_globe) {
            Some(survey) => survey.cell_shape(cell),
            None => {
                let ((height, width), unit) =
                    (self.affine.cell_size(), self.system.metres_a_unit()?);
                Some(CellShape::rectangle((height * unit, width * unit)))
            }
        }
    }
}
