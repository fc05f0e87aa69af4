//! The rules of movement.

use super::error::Error;

/// Which neighbours a step may go to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Moves {
    /// Up, down, left and right.
    #[default]
    Four,
    /// The diagonals too.
    Eight,
    /// The knight's moves too, which find routes up to 8% shorter. Each crosses two other cells,
    /// and a wall on either forbids it. The [mean](Charge::Mean) is of all four.
    Sixteen,
    /// Six neighbours. Hexagons lie in rows, and the odd rows are half a cell to the right.
    HexOddR,
    /// The same with the even rows to the right.
    HexEvenR,
    /// Six neighbours. Hexagons lie in columns, and the odd columns are half a cell lower.
    HexOddQ,
    /// The same with the even columns lower.
    HexEvenQ,
    /// Six neighbours in axial coordinates: each row is half a cell right of the one above.
    HexAxial,
    /// In a volume, the cells that share a face. This and the next two need [planes](crate::Grid::with_planes).
    Six,
    /// Those that share an edge too.
    Eighteen,
    /// Those that share a corner too.
    TwentySix,
    /// The eight moves, and straight lines from any point between two neighbours, at the
    /// [mean](Charge::Mean) weight. Costs then spread in circles on even ground, and a route is a
    /// [line](crate::Route::points). `docs/moves.md` gives the rule and its error.
    Any,
}

impl Moves {
    /// Whether the moves lead from plane to plane. With any others, planes are floors that only links join.
    pub const fn are_in_volume(self) -> bool {
        matches!(self, Self::Six | Self::Eighteen | Self::TwentySix)
    }
}

/// Which opposite edges of the grid join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Wrap {
    /// Neither pair.
    #[default]
    None,
    /// The last column is next to the first, as on a globe.
    Cols,
    /// The last row is next to the first.
    Rows,
    /// Both pairs, as on a torus.
    Both,
}

impl Wrap {
    pub(crate) fn joins_rows(self) -> bool {
        matches!(self, Self::Rows | Self::Both)
    }

    pub(crate) fn joins_cols(self) -> bool {
        matches!(self, Self::Cols | Self::Both)
    }
}

/// Whose weight a step pays. The weight is multiplied by the step's length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Charge {
    /// The cell entered.
    #[default]
    Enter,
    /// The cell left.
    Leave,
    /// The mean of the two, as GIS cost surfaces do. Totals are floats.
    Mean,
}

/// When a diagonal step may pass walls in the two cells beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Corners {
    /// Always, even between two walls.
    #[default]
    Allow,
    /// When at least one of the two is open.
    OneOpen,
    /// Only when both are open.
    Forbid,
    /// As `OneOpen`, and dear ground cannot be slipped through either. The cheaper of the two stands in for
    /// the cell that the step pays, if it is dearer than that. Under the [mean](Charge::Mean) it stands in for
    /// the dearer end, so the step costs the same both ways.
    Pay,
}

/// How one may move on a grid, and what a step costs.
///
/// The default is four moves of length 1, each paying the weight of the cell entered. Rules that
/// need data, such as slopes and links, are methods of [`Grid`](crate::Grid).
///
/// ```
/// use ignatius::{Charge, Moves, Rules};
///
/// // A cost raster with cells 30 metres square.
/// let rules = Rules::new()
///     .with_moves(Moves::Eight)
///     .with_charge(Charge::Mean)
///     .with_cell_size(30.0, 30.0)?;
/// assert_eq!(rules.diagonal(), 1800f64.sqrt());
/// # Ok::<(), ignatius::Error>(())
/// ```
// A binary format has no names, so a new field must be `serde(skip)`, and be saved as an `Extension`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(remote = "Self", default, deny_unknown_fields)
)]
pub struct Rules {
    moves: Moves,
    charge: Charge,
    charge_start: bool,
    cell_size: (f64, f64),
    diagonal: Option<f64>,
    corners: Corners,
    wrap: Wrap,
}

impl Default for Rules {
    fn default() -> Self {
        Self::new()
    }
}

impl Rules {
    /// The default rules.
    pub const fn new() -> Self {
        Self {
            moves: Moves::Four,
            charge: Charge::Enter,
            charge_start: false,
            cell_size: (1.0, 1.0),
            diagonal: None,
            corners: Corners::Allow,
            wrap: Wrap::None,
        }
    }

    /// Sets which neighbours a step may go to.
    #[must_use]
    pub const fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// Sets whose weight a step pays.
    #[must_use]
    pub const fn with_charge(self, charge: Charge) -> Self {
        Self { charge, ..self }
    }

    /// Sets whether a route also pays its first cell's weight, once and without a length.
    #[must_use]
    pub const fn with_charge_start(self, charge_start: bool) -> Self {
        Self {
            charge_start,
            ..self
        }
    }

    /// Sets when a diagonal may pass walls. It has no effect with four moves.
    #[must_use]
    pub const fn with_corners(self, corners: Corners) -> Self {
        Self { corners, ..self }
    }

    /// Sets which opposite edges join.
    #[must_use]
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Sets the length of a step up or down (`height`) and left or right (`width`).
    ///
    /// # Errors
    /// [`Error::Value`] unless both are from 1e-150 to 1e150.
    pub fn with_cell_size(self, height: f64, width: f64) -> Result<Self, Error> {
        let cell_size = (length("cell size", height)?, length("cell size", width)?);
        Ok(Self { cell_size, ..self })
    }

    /// Sets the length of a diagonal step, or in a volume of every step that is not along an axis. It has
    /// no effect with four or six moves.
    ///
    /// # Errors
    /// [`Error::Value`] unless it is from 1e-150 to 1e150.
    pub fn with_diagonal(self, diagonal: f64) -> Result<Self, Error> {
        let diagonal = Some(length("diagonal", diagonal)?);
        Ok(Self { diagonal, ..self })
    }

    /// Which neighbours a step may go to.
    pub const fn moves(&self) -> Moves {
        self.moves
    }

    /// Whose weight a step pays. With moves at [any angle](Moves::Any), the default is the mean.
    pub const fn charge(&self) -> Charge {
        match (self.moves, self.charge) {
            (Moves::Any, Charge::Enter) => Charge::Mean,
            (_, charge) => charge,
        }
    }

    /// Whether a route also pays its first cell's weight.
    pub const fn charge_start(&self) -> bool {
        self.charge_start
    }

    /// When a diagonal may pass walls.
    pub const fn corners(&self) -> Corners {
        self.corners
    }

    /// Which opposite edges join.
    pub const fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// Refuses lengths that no setter would take.
    #[cfg(feature = "serde")]
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let rules = self.with_cell_size(self.cell_size.0, self.cell_size.1)?;
        self.diagonal
            .map_or(Ok(rules), |length| rules.with_diagonal(length))
    }

    pub(crate) const fn has_own_diagonal(&self) -> bool {
        self.diagonal.is_some()
    }

    /// A cell's height and width.
    pub const fn cell_size(&self) -> (f64, f64) {
        self.cell_size
    }

    /// The length of a diagonal step: as set, or else `sqrt(height² + width²)`.
    pub fn diagonal(&self) -> f64 {
        // Unlike `hypot`, these operations round the same way on every platform.
        let (height, width) = self.cell_size;
        self.diagonal
            .unwrap_or_else(|| (height * height + width * width).sqrt())
    }
}

/// The range keeps a length's square finite and above zero.
pub(super) fn length(name: &'static str, value: f64) -> Result<f64, Error> {
    if (1e-150..=1e150).contains(&value) {
        Ok(value)
    } else {
        Err(Error::value(
            name,
            value,
            "a positive number from 1e-150 to 1e150",
        ))
    }
}
