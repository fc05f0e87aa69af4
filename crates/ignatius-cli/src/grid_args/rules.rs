//! The rules of movement as flags, over the defaults that a format brings.

use crate::messages::warn;
use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use ignatius::{Charge, Corners, Moves, Rules, Wrap};
use ignatius_formats::Map;
use std::path::PathBuf;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// Where a step may go: 4, 8, or 16 with knight's moves; or to six hexagons: hex-odd-r,
    /// hex-even-r, hex-odd-q, hex-even-q, hex-axial [default: 4; 8 for GIS rasters and Moving AI maps]
    #[arg(long, value_name = "MOVES", hide_possible_values = true)]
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
    pub cell_size: Option<(f64, f64)>,

    /// The length of a diagonal step [default: from the cell size]
    #[arg(long, value_name = "L")]
    diagonal: Option<f64>,

    /// When a diagonal may pass walls beside it [default: allow; one-open on a georeferenced
    /// raster; forbid for Moving AI maps]
    #[arg(long, value_name = "RULE")]
    corners: Option<CornersFlag>,

    /// Join opposite edges of the grid
    #[arg(long, value_name = "EDGES")]
    wrap: Option<WrapFlag>,

    /// One-way stairs, portals or ferries: a table of from_row,from_col,to_row,to_col,cost
    #[arg(long, value_name = "FILE")]
    pub links: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MovesFlag {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
    #[value(name = "16")]
    Sixteen,
    HexOddR,
    HexEvenR,
    HexOddQ,
    HexEvenQ,
    HexAxial,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum WrapFlag {
    Cols,
    Rows,
    Both,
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
    pub fn has_corners(&self) -> bool {
        self.corners.is_some()
    }

    /// The rules of a map, as the flags change them.
    pub fn over(&self, map: &Map) -> Result<Rules> {
        let rules = map.grid.rules();
        let mut rules = rules
            .with_moves(match self.moves {
                Some(MovesFlag::Four) => Moves::Four,
                Some(MovesFlag::Eight) => Moves::Eight,
                Some(MovesFlag::Sixteen) => Moves::Sixteen,
                Some(MovesFlag::HexOddR) => Moves::HexOddR,
                Some(MovesFlag::HexEvenR) => Moves::HexEvenR,
                Some(MovesFlag::HexOddQ) => Moves::HexOddQ,
                Some(MovesFlag::HexEvenQ) => Moves::HexEvenQ,
                Some(MovesFlag::HexAxial) => Moves::HexAxial,
                None => rules.moves(),
            })
            .with_wrap(match self.wrap {
                Some(WrapFlag::Cols) => Wrap::Cols,
                Some(WrapFlag::Rows) => Wrap::Rows,
                Some(WrapFlag::Both) => Wrap::Both,
                None => rules.wrap(),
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
        let is_square = matches!(rules.moves(), Moves::Four | Moves::Eight | Moves::Sixteen);
        // A format's rule for corners is not the user's, so on hexagons it gives way.
        if self.corners.is_none() && (map.geo.is_some() || !is_square) {
            rules = rules.with_corners(ignatius_geo::defaults::corners(rules.moves()));
        }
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
