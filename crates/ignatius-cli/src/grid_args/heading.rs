//! The flag for the way that the traveller faces at the start.

use anyhow::{Context, Result, ensure};

#[derive(Clone, Copy, Default, clap::Args)]
pub struct HeadingArgs {
    /// The move that the traveller faces at the start, in rows down and columns right, such as 0,1
    /// [default: the first step is no turn]
    #[arg(long, value_name = "DR,DC", allow_hyphen_values = true, value_parser = parse)]
    pub heading: Option<(isize, isize)>,
}

fn parse(text: &str) -> Result<(isize, isize)> {
    let parts = text.trim_matches(['(', ')', '[', ']', ' ']).split_once(',');
    let heading =
        parts.and_then(|(down, right)| down.trim().parse().ok().zip(right.trim().parse().ok()));
    heading.context("expected whole rows down and columns right, such as 0,1 or -1,0")
}

impl HeadingArgs {
    /// Fails if there is a heading, but no flag that makes turns count.
    pub fn check(self, turn_flag: Option<&str>) -> Result<()> {
        ensure!(
            self.heading.is_none() || turn_flag.is_some(),
            "--heading has no effect without --turn-cost or --max-turn"
        );
        Ok(())
    }
}
