//! All the rules of a grid, as one value.

use crate::model::{
    Cell, CellBits, Cost, Elevation, Error, Layers, Moves, Rules, Shape, Stack, StepLengths, Walk,
    check_link, memory,
};
use crate::weights::Weight;
use std::fmt;
use std::sync::Arc;

/// A grid's [`Rules`] together with the rules that need data, such as slopes and links.
///
/// It is built in any order, by these methods or [by name](crate::settings), and is checked and compiled
/// once, when it is [given to a grid](crate::Grid::with_rulebook). Each method means what the one of the
/// same name on [`Grid`](crate::Grid) does. Cloning copies nothing large.
///
/// ```
/// use ignatius::{Grid, Moves, Rulebook, Rules};
///
/// let rulebook = Rulebook::new()
///     .with_blocked((1, 1), &[true, false, false, false])?
///     .with_rules(Rules::new().with_moves(Moves::Eight));
/// let grid = Grid::new(2, 2, vec![1u8; 4])?.with_rulebook(rulebook)?;
/// assert_eq!(grid.route((0, 0), (1, 1))?.unwrap().cost(), 2);
/// # Ok::<(), ignatius::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Rulebook {
    pub(crate) rules: Rules,
    /// Until the book is [checked](Self::checked), an elevation among them has the default walk.
    pub(crate) layers: Layers,
    pub(crate) walk: Option<Walk>,
}

impl Rulebook {
    /// The default [`Rules`], and no others.
    pub fn new() -> Self {
        Self::default()
    }

    /// The defaults for a grid that has [planes](crate::Grid::with_planes): it is a volume with six moves.
    pub fn for_planes() -> Self {
        Self::new().with_rules(Rules::new().with_moves(Moves::Six))
    }

    /// The rules that need no data.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The model of walking, if one is named.
    pub fn walk(&self) -> Option<&Walk> {
        self.walk.as_ref()
    }

    /// The steepest slope, as rise over run.
    pub fn max_slope(&self) -> Option<f64> {
        self.layers.max_slope
    }

    /// The rows down and columns right of any moves of your own.
    pub fn own_offsets(&self) -> Option<Vec<(isize, isize)>> {
        Some(
            self.layers
                .own_moves
                .as_ref()?
                .iter()
                .map(|own| own.0)
                .collect(),
        )
    }

    /// Sets the rules that need no data.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Replaces the rules' moves with your own.
    #[must_use]
    pub fn with_own_moves(
        mut self,
        moves: impl IntoIterator<Item = ((isize, isize), Option<f64>)>,
    ) -> Self {
        self.layers.own_moves = Some(moves.into_iter().collect());
        self
    }

    /// Forbids a move from some cells.
    ///
    /// # Errors
    /// [`Error::Length`] if an earlier mask for the move has another length; [`Error::OutOfMemory`].
    pub fn with_blocked(mut self, offset: (isize, isize), mask: &[bool]) -> Result<Self, Error> {
        let blocked = &mut self.layers.blocked;
        let earlier = blocked.iter().position(|blocked| blocked.0 == offset);
        let earlier = earlier.map(|index| blocked.swap_remove(index).1);
        blocked.push((offset, Arc::new(CellBits::new(mask, earlier.as_deref())?)));
        Ok(self)
    }

    /// Adds one-way steps between any cells.
    ///
    /// # Errors
    /// [`Error::Value`] for a cost that is negative or not finite; [`Error::OutOfMemory`].
    pub fn with_links<C: Into<Cell>>(
        mut self,
        links: impl IntoIterator<Item = (C, C, impl Into<Cost>)>,
    ) -> Result<Self, Error> {
        for (from, to, cost) in links {
            self.add_link(from.into(), to.into(), cost.into())?;
        }
        Ok(self)
    }

    fn add_link(&mut self, from: Cell, to: Cell, cost: Cost) -> Result<(), Error> {
        let list = Arc::make_mut(self.layers.links.get_or_insert_default());
        check_link(cost, list.len())?;
        memory::push(list, (from, to, cost))
    }

    /// Makes slope count, by the [walk](Self::with_walk) or else by Tobler's.
    ///
    /// # Errors
    /// [`Error::Value`] for a height beyond 1e150; [`Error::OutOfMemory`].
    pub fn with_elevation<H: Weight>(mut self, heights: Vec<H>) -> Result<Self, Error> {
        self.layers.elevation = Some(Elevation::new(H::into_heights(heights)?)?);
        Ok(self)
    }

    /// Sets how slope counts.
    #[must_use]
    pub fn with_walk(self, walk: Walk) -> Self {
        Self {
            walk: Some(walk),
            ..self
        }
    }

    /// Forbids moves that rise or fall by more than `slope` times their length.
    #[must_use]
    pub fn with_max_slope(mut self, slope: f64) -> Self {
        self.layers.max_slope = Some(slope);
        self
    }

    /// Makes each step as long as it is on the ground.
    #[must_use]
    pub fn with_step_lengths(mut self, lengths: StepLengths) -> Self {
        self.layers.lengths = Some(lengths);
        self
    }

    /// Sets the distance between the planes of a volume.
    #[must_use]
    pub fn with_depth(mut self, depth: f64) -> Self {
        self.layers.depth = Some(depth);
        self
    }

    /// Sets what a turn by a right angle costs.
    #[must_use]
    pub fn with_turn_cost(mut self, cost: f64) -> Self {
        self.layers.turn_cost = Some(cost);
        self
    }

    /// Forbids turns by more than so many degrees.
    #[must_use]
    pub fn with_max_turn(mut self, degrees: f64) -> Self {
        self.layers.max_turn = Some(degrees);
        self
    }

    /// Moves the values that were given for the cells of a stack's planes to their places in its grid.
    pub(crate) fn spread_over(mut self, stack: Stack) -> Result<Self, Error> {
        let sheet = stack.sheet().len();
        for (_, bits) in self
            .layers
            .blocked
            .iter_mut()
            .filter(|(_, bits)| bits.cells != sheet)
        {
            let mut mask = memory::collect((0..bits.cells).map(|index| bits.get(index)))?;
            stack.spread(&mut mask, false)?;
            *bits = Arc::new(CellBits::new(&mask, None)?);
        }
        if let Some(elevation) = &mut self.layers.elevation
            && elevation.heights.cells() != sheet
        {
            elevation.heights = Arc::new(elevation.heights.spread_over(stack)?);
        }
        Ok(self)
    }

    /// The book of a grid that has these.
    pub(crate) fn of(rules: Rules, layers: Layers) -> Self {
        let walk = layers
            .elevation
            .as_ref()
            .map(|elevation| elevation.walk.clone());
        Self {
            rules,
            layers,
            walk,
        }
    }

    /// Checks the data against a grid's shape. Whether the rules suit each other shows when they are
    /// [compiled](crate::model::Model::new).
    pub(crate) fn checked(self, shape: Shape) -> Result<(Rules, Layers), Error> {
        let Self {
            mut rules,
            mut layers,
            walk,
        } = self;
        for (_, mask) in &layers.blocked {
            Error::unless_length(shape.len(), mask.cells)?;
        }
        if let Some(links) = &mut layers.links {
            for &(from, to, _) in links.iter() {
                Error::unless_inside(from, shape).and(Error::unless_inside(to, shape))?;
            }
            if links.iter().any(|(from, to, _)| from == to) {
                Arc::make_mut(links).retain(|(from, to, _)| from != to);
            }
        }
        match &mut layers.elevation {
            Some(elevation) => {
                Error::unless_length(shape.len(), elevation.heights.cells())?;
                elevation.set_walk(walk.unwrap_or_default())?;
            }
            None => Error::refuse(walk.is_some(), "a walk needs an elevation")?,
        }
        if let Some(slope) = layers
            .max_slope
            .filter(|slope| slope.is_nan() || *slope < 0.0)
        {
            return Err(Error::value("steepest slope", slope, "zero or more"));
        }
        if let Some(lengths) = &layers.lengths {
            lengths.check_shape(shape)?;
            rules = lengths.wrapped(rules);
        }
        Ok((rules, layers))
    }
}

impl fmt::Debug for Rulebook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rules, walk, .. } = self;
        f.debug_struct("Rulebook")
            .field("rules", rules)
            .field("walk", walk)
            .finish_non_exhaustive()
    }
}
