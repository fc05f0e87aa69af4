//! Cells as `mint`'s points and vectors, through which glam, nalgebra and game engines convert.

use crate::model::Cell;
use mint::{Point2, Vector2};

macro_rules! pairs {
    ($($pair:ident<$number:ty>),*) => {$(
        /// `x` is the column and `y` the row. A negative one gives a cell outside every grid.
        impl From<$pair<$number>> for Cell {
            fn from($pair { x, y }: $pair<$number>) -> Self {
                let index = |at: $number| usize::try_from(at).unwrap_or(usize::MAX);
                Self::new(index(y), index(x))
            }
        }

        /// `x` is the column and `y` the row. Every cell of a grid fits, and others saturate.
        impl From<Cell> for $pair<$number> {
            fn from(Cell { row, col }: Cell) -> Self {
                let at = |index: usize| <$number>::try_from(index).unwrap_or(<$number>::MAX);
                Self { x: at(col), y: at(row) }
            }
        }
    )*};
}
pairs!(
    Point2<i32>,
    Point2<u32>,
    Point2<usize>,
    Vector2<i32>,
    Vector2<u32>,
    Vector2<usize>
);
