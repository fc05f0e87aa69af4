//! One case of a file of HDU 1026 mazes.

use super::Reading;
use super::source::Source;

pub fn read(_: Source, _: Option<usize>, _: &Reading) -> anyhow::Result<ignatius::Grid> {
    anyhow::bail!("HDU mazes are not read yet")
}
