//! The grid: weights and rules.

use crate::model::{
    self, Cell, Cost, Elevation, Error, FieldOptions, GivenLink, Layers, Model, Ruler, Rules,
    Shape, Source, Stack, StepLengths,
};
use crate::rulebook::Rulebook;
use crate::search::{Query, QueryLists};
use crate::trace::Times;
use crate::weights::{Cells, Graph, Weight, Weights};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A rectangle of weighted cells and the rules for crossing it.
///
/// A weight of zero is free. Negative, NaN and infinite weights are walls, and so are the values
/// given to [`with_wall`](Self::with_wall). The first query reads every weight once, to learn
/// their range; later queries touch only the area that they search.
///
/// Cloning is O(1): clones and [`Field`](crate::Field)s share the weights until one grid changes them.
///
/// ```
/// use ignatius::Grid;
///
/// let mut grid = Grid::new(2, 3, vec![1u8; 6])?;
/// assert_eq!(grid.route((0, 0), (0, 2))?.unwrap().cost(), 2);
/// grid.set_wall((0, 1))?;
/// assert_eq!(grid.route((0, 0), (0, 2))?.unwrap().cost(), 4);
/// # Ok::<(), ignatius::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    pub(crate) shape: Shape,
    pub(crate) stack: Option<Stack>,
    rules: Rules,
    layers: Option<Arc<Layers>>,
    pub(crate) weights: Weights,
    /// The rules and layers compiled, at the first query.
    model: OnceLock<Arc<Model>>,
    /// Links have been added or removed since. The model then has them all, and the layers have none.
    has_edited_links: bool,
}

impl Grid {
    /// The most rows, and the most columns: 16,777,216.
    pub const MAX_SIDE: usize = model::MAX_SIDE;
    /// The most cells: 2,147,483,648.
    pub const MAX_CELLS: usize = model::MAX_CELLS;

    /// Makes a grid with the default [`Rules`] from weights listed row by row, without a copy.
    ///
    /// # Errors
    /// [`Error::Size`] for an empty or oversized grid, and [`Error::Length`] unless there are
    /// `rows * cols` weights.
    pub fn new<W: Weight>(rows: usize, cols: usize, weights: Vec<W>) -> Result<Self, Error> {
        let sides = 1..=Self::MAX_SIDE;
        let cells = rows
            .checked_mul(cols)
            .filter(|&cells| {
                cells <= Self::MAX_CELLS && sides.contains(&rows) && sides.contains(&cols)
            })
            .ok_or(Error::Size { rows, cols })?;
        Error::unless_length(cells, weights.len())?;
        Ok(Self {
            shape: Shape { rows, cols },
            stack: None,
            rules: Rules::new(),
            layers: None,
            weights: Weights::new(W::into_cells(weights)),
            has_edited_links: false,
            model: OnceLock::new(),
        })
    }

    /// Cuts the grid's rows into planes of one shape, so that its weights are listed plane by plane. With
    /// [six moves](crate::Moves::Six) or more they are a volume. With flat moves they are floors, which only
    /// [links](Self::with_links) join. O(cells).
    ///
    /// The grid's [`stack`](Self::stack) then gives the [`Cell`] for a plane, a row and a column. Masks,
    /// heights and a field's [costs](crate::Field::into_costs) are listed as the weights were.
    ///
    /// ```
    /// use ignatius::{Grid, Moves, Rules};
    ///
    /// let (planes, rows, cols) = (4, 5, 6);
    /// let volume = Grid::new(planes * rows, cols, vec![1u8; 120])?
    ///     .with_planes(planes)?
    ///     .with_rules(Rules::new().with_moves(Moves::Six));
    /// let stack = volume.stack().unwrap();
    /// let route = volume.route(stack.cell(0, 0, 0)?, stack.cell(3, 4, 5)?)?.unwrap();
    /// assert_eq!(route.cost(), 12);
    /// assert_eq!(stack.place(route.cells()[12]), (3, 4, 5));
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Value`] unless the planes divide the rows; [`Error::Rules`] if the grid has planes, or rules
    /// beyond its [`Rules`], already; [`Error::StackSize`]; [`Error::OutOfMemory`].
    pub fn with_planes(mut self, planes: usize) -> Result<Self, Error> {
        Error::refuse(
            self.stack.is_some() || self.layers.is_some() || self.has_edited_links,
            "a grid is cut into planes once, before it is given links and the like",
        )?;
        if !self.rows().is_multiple_of(planes) {
            return Err(Error::value(
                "number of planes",
                planes,
                "one that divides the rows",
            ));
        }
        let stack = Stack::new(planes, self.rows() / planes, self.cols())?;
        self.own_weights()?.spread_over(stack)?;
        Ok(Self {
            shape: stack.sheet(),
            stack: Some(stack),
            model: OnceLock::new(),
            ..self
        })
    }

    /// Where the grid's [planes](Self::with_planes) lie, if it has any.
    pub fn stack(&self) -> Option<Stack> {
        self.stack
    }

    /// Sets the rules. O(1).
    ///
    /// If they make no sense together, such as hexagons with a diagonal, [`offsets`](Self::offsets)
    /// and every query fail with [`Error::Rules`].
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self {
            rules,
            layers: match self.has_edited_links {
                true => Some(Arc::new(self.all_layers())),
                false => self.layers,
            },
            has_edited_links: false,
            model: OnceLock::new(),
            ..self
        }
    }

    /// Sets all the rules at once, in place of any earlier ones. Cells that have no height, or are off
    /// the map, become walls.
    ///
    /// # Errors
    /// Those of each `with_` method that the rulebook stands for.
    pub fn with_rulebook(mut self, rulebook: Rulebook) -> Result<Self, Error> {
        let rulebook = match self.stack {
            Some(stack) => rulebook.spread_over(stack)?,
            None => rulebook,
        };
        let (rules, layers) = rulebook.checked(self.shape)?;
        let known = self.layers().and_then(|layers| layers.elevation.as_ref());
        if let Some(Elevation { heights, .. }) = &layers.elevation
            && known.is_none_or(|known| !Arc::ptr_eq(&known.heights, heights))
        {
            self.close((0..self.shape.len()).filter(|&index| heights.get(index).is_nan()))?;
        }
        if let Some(lengths) = &layers.lengths {
            self.close_off_map(lengths)?;
        }
        self.layers = (!layers.is_empty()).then(|| Arc::new(layers));
        self.has_edited_links = false;
        let grid = self.with_rules(rules);
        grid.model()?;
        Ok(grid)
    }

    /// All the rules. O(1), or O(links) once [some have been added](Self::add_links) or removed.
    pub fn rulebook(&self) -> Rulebook {
        Rulebook::of(self.rules, self.all_layers())
    }

    /// With the links as they are now.
    pub(crate) fn all_layers(&self) -> Layers {
        let mut layers = self.layers().cloned().unwrap_or_default();
        if self.has_edited_links {
            let links: Vec<_> = self.links().collect();
            layers.links = (!links.is_empty()).then(|| Arc::new(links));
        }
        layers
    }

    /// Every link: the cell that it leaves, the cell that it enters, and its cost. O(links).
    pub fn links(&self) -> impl Iterator<Item = (Cell, Cell, Cost)> {
        let given = self.layers().and_then(|layers| layers.links.as_deref());
        let edited = self.model.get().filter(|_| self.has_edited_links);
        let edited = edited
            .into_iter()
            .flat_map(|model| model.forward.links.iter());
        let given = given.into_iter().flatten().copied();
        given.chain(edited.map(|link| (link.from, link.to, link.cost)))
    }

    /// [`Model::change_links`] with links that have been checked.
    pub(crate) fn change_links(
        &mut self,
        removed: &[(Cell, Cell)],
        added: &[GivenLink],
    ) -> Result<usize, Error> {
        let links = &self.model()?.forward.links;
        if added.is_empty()
            && removed
                .iter()
                .all(|&(from, to)| links.between(from, to).next().is_none())
        {
            return Ok(0);
        }
        let model = self.model.get_mut().expect("the rules are compiled");
        let count = Arc::make_mut(model).change_links(removed, added)?;
        if let Some(layers) = self.layers.as_mut().filter(|layers| layers.links.is_some()) {
            Arc::make_mut(layers).links = None;
        }
        self.has_edited_links = true;
        Ok(count)
    }

    /// Makes a wall of every cell that has this weight, or is later [`set`](Self::set) to it.
    ///
    /// Call it once for each such value. An `f32` grid rounds the value to `f32`; a value that the
    /// weight type cannot hold matches no cell. O(cells) at most.
    #[must_use]
    pub fn with_wall(mut self, value: impl Into<Cost>) -> Self {
        self.weights.name_wall(value.into());
        self
    }

    /// Makes a wall of every cell that is `true` in `mask`, listed row by row. O(cells).
    ///
    /// # Errors
    /// [`Error::Length`] unless the mask has one value a cell; [`Error::OutOfMemory`].
    pub fn with_wall_mask(mut self, mask: &[bool]) -> Result<Self, Error> {
        let (stack, cols) = (self.stack, self.cols());
        Error::unless_length(stack.map_or(self.shape.len(), Stack::len), mask.len())?;
        if mask.contains(&true) {
            let in_grid = |index: usize| {
                stack.map_or(index, |stack| {
                    stack.sheet_row(index / cols) * cols + index % cols
                })
            };
            self.own_weights()?
                .set_walls((0..mask.len()).filter(|&index| mask[index]).map(in_grid))?;
        }
        Ok(self)
    }

    /// The number of rows. With [planes](Self::with_planes), it counts them all and the walls between them.
    pub fn rows(&self) -> usize {
        self.shape.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.shape.cols
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The rows down and columns right of each move. Hexagons in offset coordinates have eight, of
    /// which each cell has six.
    ///
    /// # Errors
    /// [`Error::Rules`], [`Error::Move`] or [`Error::Value`] if the rules make no sense together.
    pub fn offsets(&self) -> Result<Vec<(isize, isize)>, Error> {
        Ok(self
            .model()?
            .forward
            .moves
            .iter()
            .map(|known| known.offset)
            .collect())
    }

    /// A cell's weight, or `None` for a wall or a cell outside the grid. In a [view](Self::with_costs) it is
    /// the cost of the cell's [class](Self::class). O(1).
    #[inline]
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Cost> {
        self.weights.get(self.index(cell.into()).ok()?)
    }

    /// Changes a cell's weight. A negative, NaN, infinite or [named](Self::with_wall) weight makes
    /// a wall, and a cell with no [height](Self::with_elevation) stays one. In a [view](Self::with_costs)
    /// the number is a class, which its table must list.
    ///
    /// O(1), with two exceptions that cost O(cells) once: the weights are copied if a clone or a
    /// field that covers much of the grid still shares them; and an integer grid keeps one unused
    /// value for its walls, so it moves to a wider type if this weight is that value.
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Value`] if the type that the grid [keeps its weights in](Weight)
    /// cannot hold the weight;
    /// [`Error::OutOfMemory`].
    pub fn set(&mut self, cell: impl Into<Cell>, weight: impl Into<Cost>) -> Result<(), Error> {
        let (index, weight) = (self.index(cell.into())?, weight.into());
        let elevation = self
            .layers
            .as_ref()
            .and_then(|layers| layers.elevation.as_ref());
        let has_height = elevation.is_none_or(|elevation| !elevation.heights.get(index).is_nan());
        if weight >= 0 && weight < f64::INFINITY && has_height {
            if self.weights.costs().is_some() {
                self.weights.check(weight)?;
            }
            self.own_weights()?.set(index, weight)
        } else {
            self.own_weights()?.set_walls([index].into_iter())
        }
    }

    /// Makes a cell a wall, in the same time as [`set`](Self::set).
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`].
    pub fn set_wall(&mut self, cell: impl Into<Cell>) -> Result<(), Error> {
        self.set(cell, -1)
    }

    /// What a route costs under this grid's rules, summed from its start. Where a link and a move
    /// join the same two cells, the cheaper counts. O(length).
    ///
    /// ```
    /// use ignatius::{Cell, Error, Grid};
    ///
    /// let grid = Grid::new(1, 3, vec![2, 3, 7u8])?;
    /// assert_eq!(grid.cost_of(&[Cell::new(0, 0), Cell::new(0, 1)])?, 3);
    /// let jump = grid.cost_of(&[Cell::new(0, 0), Cell::new(0, 2)]);
    /// assert!(matches!(jump, Err(Error::IllegalStep { index: 1, .. })));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::IllegalStep`] for the first step that breaks a rule; [`Error::EmptyRoute`];
    /// [`Error::Overflow`]; [`Error::OutOfMemory`].
    pub fn cost_of(&self, cells: &[Cell]) -> Result<Cost, Error> {
        self.cost_of_facing(cells, None)
    }

    /// [`cost_of`](Self::cost_of) for a traveller who may start with a [heading](crate::RouteOptions::with_heading).
    ///
    /// # Errors
    /// As `cost_of`; [`Error::Rules`] or [`Error::Move`] for a heading that the grid cannot have.
    pub fn cost_of_facing(
        &self,
        cells: &[Cell],
        heading: Option<(isize, isize)>,
    ) -> Result<Cost, Error> {
        Ok(self.times(cells, heading)?.last())
    }

    /// What [`cost_of_facing`](Self::cost_of_facing) gives for the route as far as each of its cells. O(length).
    ///
    /// # Errors
    /// As `cost_of_facing`.
    pub fn times_of(
        &self,
        cells: &[Cell],
        heading: Option<(isize, isize)>,
    ) -> Result<impl ExactSizeIterator<Item = Cost> + use<>, Error> {
        let times = self.times(cells, heading)?;
        Ok((0..cells.len()).map(move |index| times.get(index)))
    }

    pub(crate) fn times(
        &self,
        cells: &[Cell],
        heading: Option<(isize, isize)>,
    ) -> Result<Times, Error> {
        let model = self.model()?;
        self.check_heading(heading)?;
        Times::of_cells(
            model,
            self.graph()?,
            self.has_exact_routes(model),
            cells,
            heading,
            &mut Default::default(),
        )
    }

    fn check_heading(&self, heading: Option<(isize, isize)>) -> Result<(), Error> {
        Error::refuse(
            heading.is_some() && !self.layers().is_some_and(Layers::has_turns),
            "a heading has no effect without a turn cost or a sharpest turn",
        )
    }

    pub(crate) fn refuse_any_angle(&self, reason: &'static str) -> Result<(), Error> {
        Error::refuse(self.model()?.is_any_angle, reason)
    }

    /// Refuses a query that cannot mind turns, if the grid has any.
    pub(crate) fn refuse_turns(&self, reason: &'static str) -> Result<(), Error> {
        Error::refuse(self.model()?.turning.is_some(), reason)
    }

    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> Result<usize, Error> {
        if let Some(stack) = self.stack {
            let (plane, row, col) = stack.place(cell);
            stack.cell(plane, row, col)?;
        }
        Error::unless_inside(cell, self.shape)
    }

    #[inline]
    pub(crate) fn model(&self) -> Result<&Arc<Model>, Error> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let compile =
            |layers: &Layers| Model::new(self.shape, self.stack, &self.rules, layers).map(Arc::new);
        let model = match (&self.layers, self.stack) {
            (Some(layers), _) => compile(layers)?,
            (None, Some(_)) => compile(&Layers::default())?,
            (None, None) => Model::without_layers(self.shape, self.rules)?,
        };
        Ok(self.model.get_or_init(|| model))
    }

    /// They may [lack the links](Self::all_layers).
    pub(crate) fn layers(&self) -> Option<&Layers> {
        self.layers.as_deref()
    }

    pub(crate) fn ruler(&self) -> Result<Ruler<'_>, Error> {
        Ok(Ruler::new(self.model()?, &self.rules, self.layers()))
    }

    /// With the forward steps.
    pub(crate) fn graph(&self) -> Result<Graph<'_>, Error> {
        Ok(Graph::new(&self.model()?.forward, &self.weights))
    }

    pub(crate) fn query(&self, sources: &[Source], options: FieldOptions) -> Result<Query, Error> {
        self.query_in(sources, options, QueryLists::default())
    }

    /// A query that is made in an earlier one's lists.
    pub(crate) fn query_in(
        &self,
        sources: &[Source],
        options: FieldOptions,
        lists: QueryLists,
    ) -> Result<Query, Error> {
        self.check_heading(options.heading)?;
        Query::in_lists(self.model()?, &self.weights, sources, options, lists)
    }

    /// Whether routes, which leave out any start values, have exact costs.
    pub(crate) fn has_exact_routes(&self, model: &Model) -> bool {
        self.weights.is_integer() && model.is_integral
    }

    pub(crate) fn close_off_map(&mut self, lengths: &StepLengths) -> Result<(), Error> {
        self.close(lengths.off_map(self.shape))
    }

    /// Makes walls, and copies shared weights only if some of those cells are open.
    fn close(&mut self, mut cells: impl Iterator<Item = usize>) -> Result<(), Error> {
        match cells.find(|&index| self.weights.cells().get(index).is_some()) {
            Some(first) => self
                .own_weights()?
                .set_walls(std::iter::once(first).chain(cells)),
            None => Ok(()),
        }
    }

    /// The cells, which are copied first if they are shared.
    pub(crate) fn own_weights(&mut self) -> Result<&mut Cells, Error> {
        self.weights.own_cells()
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("rows", &self.shape.rows)
            .field("cols", &self.shape.cols)
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}
