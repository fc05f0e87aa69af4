//! Cells and costs as the page's JSON holds them.

use crate::words::number;
use ignatius::{Cell, Cost};

pub const DIGITS: usize = 7;

pub fn pair(cell: &Cell) -> [usize; 2] {
    [cell.row, cell.col]
}

/// Numbers as text, which keeps every digit of a 64-bit total. A missing one is empty.
pub fn list(costs: impl Iterator<Item = Option<Cost>>) -> String {
    let mut text = String::new();
    for cost in costs {
        text.extend(cost.map(|cost| number(cost, DIGITS)));
        text.push(',');
    }
    text.pop();
    text
}
