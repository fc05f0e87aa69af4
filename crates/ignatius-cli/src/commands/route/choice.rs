//! The flags that say which route is wanted.

use ignatius::{RouteOptions, Ties};

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Choice {
    /// With no route, go to the reachable cell nearest the goal, and exit with 0
    #[arg(long, conflicts_with = "price")]
    pub partial: bool,

    /// Which of several equally cheap routes to take
    #[arg(long, value_enum, default_value_t, conflicts_with = "price")]
    ties: TiesFlag,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum TiesFlag {
    /// One that keeps close to the straight line
    #[default]
    Straight,
    /// One with the fewest changes of direction
    FewestTurns,
}

impl Choice {
    pub fn minds_turns(self) -> bool {
        matches!(self.ties, TiesFlag::FewestTurns)
    }

    pub fn options(self) -> RouteOptions {
        RouteOptions::new()
            .with_partial(self.partial)
            .with_ties(match self.ties {
                TiesFlag::Straight => Ties::Straight,
                TiesFlag::FewestTurns => Ties::FewestTurns,
            })
    }
}
