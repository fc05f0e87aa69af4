//! The rules of movement as flags, over the defaults that a format brings.

use super::sites::parse_distance;
use crate::messages::warn;
use crate::settings::Setting;
use anyhow::{Context, Result};
use clap::{Arg, ArgAction, ArgMatches, Command};
use ignatius::settings::{Settings, Value};
use ignatius::{Moves, Rulebook, Rules};
use ignatius_formats::Map;
use std::path::PathBuf;

/// Each flag, what the help calls its value unless it is a switch, and its help. The library's setting
/// has the same name, with underscores.
#[rustfmt::skip]
const FLAGS: &[(&str, Option<&str>, &str)] = &[
    ("moves", Some("MOVES"), "Where a step may go: 16 adds the knight's moves, any makes routes lines at any angle, and hexagons have six neighbours. A stack of planes is a volume with 6, 18 or 26, and otherwise floors [default: 4; 8 for GIS rasters and Moving AI maps; 6 for stacks]"),
    ("charge", Some("RULE"), "Whose weight a step pays, times its length: the cell entered, the cell left or their mean [default: enter; mean for GIS rasters and --moves any]"),
    ("charge-start", None, "Pay the start cell's weight too"),
    ("cell-size", Some("[D,]H[,W]"), "A cell's side, or its height and width, or in a volume its depth, height and width [default: the file's, or 1]"),
    ("diagonal", Some("L"), "The length of a diagonal step [default: from the cell size]"),
    ("corners", Some("RULE"), "When a diagonal may pass walls beside it; pay is as one-open, and also charges for slipping between two dearer cells [default: allow; one-open on a georeferenced raster; forbid for Moving AI maps]"),
    ("wrap", Some("EDGES"), "Join opposite edges of the grid"),
    ("turn-cost", Some("C"), "What a turn by a right angle costs; other angles cost in proportion"),
    ("max-turn", Some("DEGREES"), "Forbid sharper turns"),
];

fn setting_of(flag: &str) -> &'static str {
    let mut names = Rulebook::TABLE.iter().map(|setting| setting.name);
    names
        .find(|name| *name == flag.replace('-', "_"))
        .expect("each flag is a setting")
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    #[command(flatten)]
    given: Given,

    /// One-way stairs, portals or ferries: a table of from_row,from_col,to_row,to_col,cost, with
    /// from_plane and to_plane before the rows in a stack
    #[arg(long, value_name = "FILE")]
    pub links: Option<PathBuf>,

    /// Keep a round traveller clear of walls: a cell whose centre is nearer than this to a wall's becomes one.
    /// It is in the unit of the cell size
    #[arg(long, value_name = "R", value_parser = parse_distance, allow_negative_numbers = true)]
    pub radius: Option<f64>,
}

/// The settings of those [`FLAGS`] that were given.
#[derive(Default, PartialEq)]
struct Given(Vec<(&'static str, Value)>);

impl clap::Args for Given {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.iter().map(|&(flag, value_name, help)| {
            let name = setting_of(flag);
            let arg = Arg::new(name).long(flag).help(help);
            match value_name {
                Some(value_name) => arg
                    .value_name(value_name)
                    .allow_negative_numbers(true)
                    .value_parser(Setting::<Rulebook>::named(name)),
                None => arg.action(ArgAction::SetTrue),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = FLAGS.iter().filter_map(|&(flag, value_name, _)| {
            let name = setting_of(flag);
            let value = match value_name {
                Some(_) => matches.get_one::<Value>(name).cloned(),
                None => matches.get_flag(name).then_some(Value::Flag(true)),
            };
            Some((name, value?))
        });
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl RuleArgs {
    /// Whether the flag for a setting was given.
    pub fn has(&self, setting: &str) -> bool {
        self.given.0.iter().any(|(name, _)| *name == setting)
    }

    /// Whether `--moves any` was given, which no format has by default.
    pub fn are_at_any_angle(&self) -> bool {
        let mut rulebook = Rulebook::new();
        let mut given = self.given.0.iter();
        given.any(|(name, value)| {
            rulebook.set(name, value).is_ok() && rulebook.rules().moves() == Moves::Any
        })
    }

    /// Gives a map the rules that are no part of its [`Rules`]: the depth of its cells, and those for turns.
    pub fn finish(&self, mut map: Map) -> Result<Map> {
        for (name, value) in &self.given.0 {
            match (*name, value) {
                ("cell_size", Value::List(sizes)) => {
                    if let [Value::Number(depth), _, _] = sizes[..] {
                        map = map.with_depth(depth.to_f64()).context("--cell-size")?;
                    }
                }
                ("turn_cost", Value::Number(cost)) => {
                    map.grid = map
                        .grid
                        .with_turn_cost(cost.to_f64())
                        .context("--turn-cost")?;
                }
                ("max_turn", Value::Number(angle)) => {
                    map = map.with_max_turn(angle.to_f64()).context("--max-turn")?;
                }
                _ => {}
            }
        }
        Ok(map)
    }

    /// The rules of a map, as the flags change them.
    pub fn over(&self, map: &Map) -> Result<Rules> {
        let mut rulebook = Rulebook::new().with_rules(map.grid.rules().with_charge_start(false));
        rulebook.set_all(&self.given.0)?;
        if let Some((name, reason)) = rulebook.idle_setting().filter(|(name, _)| self.has(name)) {
            warn(format!("--{name} {reason}"));
        }
        let rules = rulebook.rules();
        let is_square = matches!(
            rules.moves(),
            Moves::Four | Moves::Eight | Moves::Sixteen | Moves::Any
        );
        // A format's rule for corners is not the user's, so on hexagons it gives way.
        Ok(
            match !self.has("corners") && (map.geo.is_some() || !is_square) {
                true => rules.with_corners(ignatius_geo::defaults::corners(rules.moves())),
                false => rules,
            },
        )
    }
}
