//! The rules of movement as flags, over the defaults that a format brings.

use super::messages::warn;
use super::{Format, Georeference};
use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use ignatius::{Charge, Corners, Moves, Rules};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// Whether a step may be diagonal [default: 4; 8 for GIS rasters and Moving AI maps]
    #[arg(long, value_name = "4|8", hide_possible_values = true)]
    moves: Option<MovesFlag>,

    /// Whose weight a step pays, times its length: the cell entered, the cell left or their mean
    /// [default: enter; mean for GIS rasters]
    #[arg(long, value_name = "RULE")]
    charge: Option<ChargeFlag>,

    /// Pay the start cell's weight too
    #[arg(long)]
    charge_start: bool,

    /// A cell's side, or its height and width [default: the file's, or 1]
    #[arg(long, value_name = "H[,W]", value_parser = parse_cell_size)]
    cell_size: Option<(f64, f64)>,

    /// The length of a diagonal step [default: from the cell size]
    #[arg(long, value_name = "L")]
    diagonal: Option<f64>,

    /// When a diagonal may pass walls beside it [default: allow; forbid for Moving AI maps]
    #[arg(long, value_name = "RULE")]
    corners: Option<CornersFlag>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MovesFlag {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ChargeFlag {
    Enter,
    Leave,
    Mean,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum CornersFlag {
    Allow,
    OneOpen,
    Forbid,
}

fn parse_cell_size(text: &str) -> Result<(f64, f64)> {
    let (height, width) = text.split_once(',').unwrap_or((text, text));
    match (height.trim().parse(), width.trim().parse()) {
        (Ok(height), Ok(width)) => Ok((height, width)),
        _ => bail!("expected a number, or a height and a width such as 30,25"),
    }
}

impl RuleArgs {
    pub fn rules(&self, format: Format, geo: Option<&Georeference>) -> Result<Rules> {
        let is_gis = matches!(format, Format::Geotiff | Format::Asc);
        let is_game = format == Format::Movingai;
        let mut rules = Rules::new()
            .with_moves(match self.moves {
                Some(MovesFlag::Eight) => Moves::Eight,
                None if is_gis || is_game => Moves::Eight,
                Some(MovesFlag::Four) | None => Moves::Four,
            })
            .with_charge(match self.charge {
                Some(ChargeFlag::Leave) => Charge::Leave,
                Some(ChargeFlag::Mean) => Charge::Mean,
                None if is_gis => Charge::Mean,
                Some(ChargeFlag::Enter) | None => Charge::Enter,
            })
            .with_corners(match self.corners {
                Some(CornersFlag::OneOpen) => Corners::OneOpen,
                Some(CornersFlag::Forbid) => Corners::Forbid,
                None if is_game => Corners::Forbid,
                Some(CornersFlag::Allow) | None => Corners::Allow,
            })
            .with_charge_start(self.charge_start);
        if let Some((height, width)) = self.cell_size {
            rules = rules.with_cell_size(height, width).context("--cell-size")?;
        } else if let Some(geo) = geo {
            let (height, width) = geo.cell_size();
            rules = rules.with_cell_size(height, width)?;
            warn_of_distortion(geo);
        }
        if let Some(diagonal) = self.diagonal {
            rules = rules.with_diagonal(diagonal).context("--diagonal")?;
        }
        if rules.moves() == Moves::Four && (self.diagonal.is_some() || self.corners.is_some()) {
            warn("--diagonal and --corners have no effect without --moves 8");
        }
        Ok(rules)
    }
}

fn warn_of_distortion(geo: &Georeference) {
    const METRES_A_DEGREE: f64 = 111_195.0;
    let (height, width) = geo.cell_size();
    let [longitude, latitude] = geo.origin;
    let verdict = match &geo.crs {
        Some(crs) => crs.is_geographic().then_some("are"),
        None => (height < 0.1 && longitude.abs() <= 360.0 && latitude.abs() <= 90.0)
            .then_some("seem to be"),
    };
    if let Some(verdict) = verdict {
        let shrink = latitude.to_radians().cos();
        warn(format_args!(
            "the cells {verdict} in degrees, so distances will be off: at latitude {latitude:.1} a \
             degree east is {:.0}% of a degree north, but both count alike. Reproject the raster \
             to metres, or for a small area pass --cell-size {:.2},{:.2}",
            shrink * 100.0,
            height * METRES_A_DEGREE,
            width * METRES_A_DEGREE * shrink,
        ));
    }
    if geo.is_sheared() {
        warn("the cells are sheared, so diagonal steps are priced as if they were rectangles");
    }
}
