//! The flags for the stops of a route, which count in the order given whichever of them is used.

use super::sides;
use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use ignatius_formats::Place;

type Parser = fn(&str) -> Result<Place>;

/// Each flag, what the help calls its value, its parser, and its help.
#[rustfmt::skip]
const FLAGS: [(&str, &str, Parser, &str); 3] = [
    ("--via", "[PLANE,]ROW,COL", sides::cell, "A stop on the way; repeat it for several, in order"),
    ("--via-xy", "X,Y", sides::xy, "A stop, in map coordinates"),
    ("--via-lonlat", "LON,LAT", sides::lonlat, "A stop, by its longitude and latitude"),
];

/// Each stop with its flag.
pub struct StopArgs(pub Vec<(&'static str, Place)>);

impl clap::Args for StopArgs {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(flag, value_name, parser, help)| {
            Arg::new(flag)
                .long(&flag[2..])
                .value_name(value_name)
                .help(help)
                .help_heading("Ends")
                .action(ArgAction::Append)
                .allow_hyphen_values(true)
                .conflicts_with_all(["queries", "price", "partial"])
                .value_parser(parser)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for StopArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut stops = Vec::new();
        for (flag, ..) in FLAGS {
            let places = matches.get_many::<Place>(flag).into_iter().flatten();
            let positions = matches.indices_of(flag).into_iter().flatten();
            stops.extend(positions.zip(places.map(|&place| (flag, place))));
        }
        stops.sort_by_key(|&(position, _)| position);
        Ok(Self(stops.into_iter().map(|(_, stop)| stop).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|stops| *self = stops)
    }
}
