//! A cell as a user names it, and as it is printed.

use crate::error::{OrInvalid, Result, bail};
use crate::text::number::Number;
use ignatius::{Cell, Cost};

/// A cell as a user names it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// A row and a column.
    Cell(Cell),
    /// A plane of a stack, and a row and a column there.
    InPlane(usize, Cell),
    /// Map coordinates: x and y.
    Point([f64; 2]),
    /// A longitude and a latitude on WGS 84.
    LonLat([f64; 2]),
    /// The cells of a text map that have this symbol, which must be among
    /// [`Options::marks`](crate::Options::marks).
    Symbol(char),
}

impl Place {
    pub(crate) fn new(pair: [Number; 2], in_map_units: bool) -> Result<Self> {
        let index = |number| match number {
            Number::Whole(whole) => usize::try_from(whole).ok(),
            Number::Real(_) => None,
        };
        match (pair.map(index), pair.map(Number::to_f64)) {
            (_, point) if in_map_units => Ok(Self::Point(point)),
            ([Some(row), Some(col)], _) => Ok(Self::Cell(Cell::new(row, col))),
            (_, [row, col]) => {
                bail!(
                    "{row},{col} is no cell: rows and columns are whole numbers from 0; map coordinates are given as x and y"
                )
            }
        }
    }

    pub(crate) fn in_plane(numbers: [Cost; 3]) -> Result<Self> {
        let index = |number: Cost| usize::try_from(number.exact()?).ok();
        let [Some(plane), Some(row), Some(col)] = numbers.map(index) else {
            let [plane, row, col] = numbers;
            bail!(
                "{plane},{row},{col} is no cell: planes, rows and columns are whole numbers from 0"
            );
        };
        Ok(Self::InPlane(plane, Cell::new(row, col)))
    }

    /// What [`Self::parse`] gave, as it is meant in a stack: three numbers are then `PLANE,ROW,COL`.
    pub fn in_stack(parsed: (Self, Option<Cost>)) -> Result<(Self, Option<Cost>)> {
        match parsed {
            (Self::Cell(Cell { row, col }), Some(third)) => {
                Ok((Self::in_plane([row.into(), col.into(), third])?, None))
            }
            other => Ok(other),
        }
    }

    /// Parses `ROW,COL`, or `X,Y` if `in_map_units`, with or without brackets. A third number is
    /// returned beside the place, and so is a fourth after `PLANE,ROW,COL`. In place of `ROW,COL` there may
    /// be a symbol that is no digit.
    pub fn parse(text: &str, in_map_units: bool) -> Result<(Self, Option<Cost>)> {
        if let Ok(symbol) = text.parse::<char>()
            && !in_map_units
            && !symbol.is_ascii_digit()
        {
            return Ok((Self::Symbol(symbol), None));
        }
        let parts = text.trim_matches(['(', ')', '[', ']', ' ']).split(',');
        let number = |part: &str| Number::parse(part.trim()).filter(|n| n.to_f64().is_finite());
        let numbers = (parts.map(number).collect::<Option<Vec<_>>>())
            .filter(|numbers| matches!((numbers.len(), in_map_units), (2 | 3, _) | (4, false)))
            .or_invalid("expected two numbers and a comma, such as 3,5")?;
        if let [plane, row, col, extra] = numbers[..] {
            return Ok((
                Self::in_plane([plane, row, col].map(Cost::from))?,
                Some(extra.into()),
            ));
        }
        let place = Self::new([numbers[0], numbers[1]], in_map_units)?;
        Ok((place, numbers.get(2).map(|&extra| extra.into())))
    }
}

/// Prints a cell as `row,col`, which [`Place::parse`](crate::Place::parse) reads.
#[derive(Clone, Copy, Debug)]
pub struct At(pub Cell);

impl std::fmt::Display for At {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{},{}", self.0.row, self.0.col)
    }
}
