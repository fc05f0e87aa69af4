//! The rules of movement as flags, over the defaults that a format brings.

use crate::messages::warn;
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
    pub fn has_cell_size(&self) -> bool {
        self.cell_size.is_some()
    }

    /// The `rules` of a file, as the flags change them.
    pub fn over(&self, rules: Rules) -> Result<Rules> {
        let mut rules = rules
            .with_moves(match self.moves {
                Some(MovesFlag::Four) => Moves::Four,
                Some(MovesFlag::Eight) => Moves::Eight,
                None => rules.moves(),
            })
            .with_charge(match self.charge {
                Some(ChargeFlag::Enter) => Charge::Enter,
                Some(ChargeFlag::Leave) => Charge::Leave,
                Some(ChargeFlag::Mean) => Charge::Mean,
                None => rules.charge(),
            })
            .with_corners(match self.corners {
                Some(CornersFlag::Allow) => Corners::Allow,
                Some(CornersFlag::OneOpen) => Corners::OneOpen,
                Some(CornersFlag::Forbid) => Corners::Forbid,
                None => rules.corners(),
            })
            .with_charge_start(self.charge_start);
        if let Some((height, width)) = self.cell_size {
            rules = rules.with_cell_size(height, width).context("--cell-size")?;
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
