//! The symbols of a text map that mark its start and its goal.

use ignatius::Cell;
use std::collections::BTreeMap;

/// The symbols that mark the start and the goal, even if no option names them.
pub const ENDS: [char; 3] = ['S', 'E', 'G'];

/// The symbols of the start and the goal, if there is one `S`, and one `E` or else one `G`.
pub fn ends(marks: &BTreeMap<char, Vec<Cell>>) -> Option<[char; 2]> {
    match ENDS.map(|symbol| marks.get(&symbol).is_some_and(|cells| cells.len() == 1)) {
        [true, true, false] => Some(['S', 'E']),
        [true, false, true] => Some(['S', 'G']),
        _ => None,
    }
}
