//! The numbers that a raster of directions holds.

use crate::affine::Affine;

const SOURCE: u8 = 0;
/// A step that is no move of the compass or the knight.
const LINK: u8 = 17;

/// By steps south and steps east, from -2. The inner ring is that of ArcGIS's back-link rasters,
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
    /// For a grid with these moves. The codes name directions on the map, whichever way up the
    /// `affine` has the raster. A link as long as a move that the grid lacks is still a link.
    pub fn new(offsets: impl IntoIterator<Item = (isize, isize)>, affine: Option<&Affine>) -> Self {
        let Affine { across, down, .. } = *affine.unwrap_or(&Affine::OF_PICTURE);
        // The axis of the map that each of the raster's is nearest to, as steps south and east.
        let is_turned = (across[1] * down[0]).abs() > (across[0] * down[1]).abs();
        let south = |[_, y]: [f64; 2]| [-y.signum() as isize, 0];
        let east = |[x, _]: [f64; 2]| [0, x.signum() as isize];
        let (of_row, of_col) = match is_turned {
            true => (east(down), south(across)),
            false => (south(down), east(across)),
        };
        let index = |offset: isize| (offset + 2) as usize;
        let mut codes = [[LINK; 5]; 5];
        for (rows, cols) in offsets.into_iter().chain([(0, 0)]) {
            if let [row @ 0..5, col @ 0..5] = [rows, cols].map(index) {
                let [south, east] = [0, 1].map(|axis| rows * of_row[axis] + cols * of_col[axis]);
                codes[row][col] = DIRECTIONS[index(south)][index(east)];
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
