//! The flags that say which route is wanted.

use crate::grid_args::HeadingArgs;
use crate::settings::Setting;
use clap::builder::TypedValueParser;
use ignatius::RouteOptions;

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Choice {
    /// With no route, go to the reachable cell nearest the goal, and exit with 0
    #[arg(long, conflicts_with = "price")]
    pub partial: bool,

    /// Which of several equally cheap routes to take: one that keeps close to the straight line, or one
    /// with the fewest changes of direction
    #[arg(long, default_value = "straight", conflicts_with = "price")]
    #[arg(value_parser = ties().try_map(|value| ties().alone(&value)))]
    ties: RouteOptions,

    #[command(flatten)]
    pub facing: HeadingArgs,
}

fn ties() -> Setting<RouteOptions> {
    Setting::named("ties")
}

impl Choice {
    pub fn minds_turns(self) -> bool {
        self.ties != RouteOptions::new()
    }

    pub fn options(self) -> RouteOptions {
        let options = self.ties.with_partial(self.partial);
        self.facing
            .heading
            .map_or(options, |heading| options.with_heading(heading))
    }
}
