//! How much dearer than the cheapest route a corridor's cells may be.

use crate::grid_args::parse_distance;
use anyhow::{Context, Result};
use ignatius::Cost;

#[derive(Clone, Copy)]
pub enum Excess {
    Percent(f64),
    Cost(f64),
}

impl Excess {
    pub fn parse(text: &str) -> Result<Self> {
        let excess = match text.strip_suffix('%') {
            Some(percent) => parse_distance(percent.trim()).map(Self::Percent),
            None => parse_distance(text).map(Self::Cost),
        };
        (excess.ok()).context("expected a share such as 5%, or a cost, of zero or more")
    }

    pub fn limit(self, least: Cost) -> Cost {
        let excess = match self {
            Self::Percent(percent) => least.to_f64() * percent / 100.0,
            Self::Cost(cost) => cost,
        };
        match least.exact() {
            Some(least) => least.saturating_add(excess as i128).into(),
            None => (least.to_f64() + excess).into(),
        }
    }
}
