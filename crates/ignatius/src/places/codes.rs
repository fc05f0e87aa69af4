//! The numbers that a raster of directions holds.

const SOURCE: u8 = 0;
/// A step that is no move of the compass or the knight.
const LINK: u8 = 17;

/// By rows down and columns right, from -2. The inner ring is that of ArcGIS's back-link rasters,
/// and the knight's moves go on clockwise in the same way.
const DIRECTIONS: [[u8; 5]; 5] = [
    [LINK, 14, LINK, 15, LINK],
    [13, 6, 7, 8, 16],
    [LINK, 5, SOURCE, 1, LINK],
    [12, 4, 3, 2, 9],
    [LINK, 11, LINK, 10, LINK],
];

/// The code of each step on one grid.
pub struct DirectionCodes([[u8; 5]; 5]);

impl DirectionCodes {
    /// For a grid with these moves. A link as long as a move that the grid lacks is still a link.
    pub fn new(offsets: impl IntoIterator<Item = (isize, isize)>) -> Self {
        let mut codes = [[LINK; 5]; 5];
        for (down, right) in offsets.into_iter().chain([(0, 0)]) {
            if let [row @ 0..5, col @ 0..5] = [down, right].map(|offset| (offset + 2) as usize) {
                codes[row][col] = DIRECTIONS[row][col];
            }
        }
        Self(codes)
    }

    /// The code of a reached cell's next step, which is `[0, 0]` at a source.
    #[inline]
    pub fn of(&self, step: [i32; 2]) -> u8 {
        match step.map(|offset| (offset + 2) as usize) {
            [row @ 0..5, col @ 0..5] => self.0[row][col],
            _ => LINK,
        }
    }
}
