//! What all the blocks of a field have in common.

use super::axis::Axis;
use crate::grid::Grid;
use crate::model::memory::gather;
use crate::model::{
    Cell, Cost, Direction, Error, FieldOptions, Layers, MAX_SIDE, Model, Rules, Shape, Source,
    StepLengths, memory,
};
use crate::rulebook::Rulebook;
use crate::search::{Query, overflows};
use crate::weights::Weights;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A link in the direction that the search takes it.
#[derive(Clone, Copy)]
pub(super) struct SearchLink {
    pub from: Cell,
    pub to: Cell,
    pub cost: Cost,
}

/// A grid cut into blocks, with its rules and its sources, but none of its weights.
///
/// Blocks are numbered row by row. The grid may have any number of cells, within
/// [`Grid::MAX_SIDE`]. A plan's size follows its rows, links and sources.
#[derive(Clone)]
pub struct Plan {
    pub(super) rows: Axis,
    pub(super) cols: Axis,
    pub(super) rules: Rules,
    /// Without those that have a value for each cell.
    pub(super) layers: Layers,
    pub(super) options: FieldOptions,
    /// For the whole grid, with no seeds. It knows the moves and the measure of raw distances.
    pub(super) query: Query,
    pub(super) sources: Vec<Source>,
    pub(super) goals: Vec<Cell>,
    /// The positions of the sources, sorted by block.
    by_block: Vec<u32>,
    /// The links as the search takes them, sorted by the block and the cell that they enter, and
    /// then by the cell that they leave.
    pub(super) links: Vec<SearchLink>,
    /// Their positions, sorted by the block that they leave.
    leaving: Vec<u32>,
    /// Of the grid that the plan is like.
    weights: Weights,
    has_slopes: bool,
    /// If totals are exact, the lowest start value.
    pub(super) offset: Option<i128>,
}

impl Plan {
    /// Cuts a grid into rows of blocks of these `heights`, and columns of these `widths`. They may be
    /// uneven, and as small as one cell.
    ///
    /// `like` is a grid of any size that has the [`Rules`], any
    /// [moves of your own](Grid::with_own_moves), weights of the same type, and an elevation if the
    /// windows will. Two rows and two columns suit all rules. Its values do not matter.
    ///
    /// # Errors
    /// [`Error::Size`] or [`Error::Value`] for a side of zero or over [`Grid::MAX_SIDE`], and as
    /// [`Grid::offsets`].
    pub fn new(like: &Grid, heights: &[usize], widths: &[usize]) -> Result<Self, Error> {
        let (rows, cols) = (Axis::new(heights)?, Axis::new(widths)?);
        if [&rows, &cols].map(|axis| (1..=MAX_SIDE).contains(&axis.lines())) != [true; 2] {
            let (rows, cols) = (rows.lines(), cols.lines());
            return Err(Error::Size { rows, cols });
        }
        like.refuse_turns("a grid in blocks cannot have a turn cost or a sharpest turn")?;
        Error::refuse(
            like.stack.is_some(),
            "volumes and floors cannot be solved in blocks",
        )?;
        let given = like.layers();
        let layers = Layers {
            own_moves: given.and_then(|layers| layers.own_moves.clone()),
            ..Layers::default()
        };
        let plan = Self {
            rows,
            cols,
            rules: like.rules(),
            layers,
            options: FieldOptions::new(),
            query: like.query(&[], FieldOptions::new())?,
            sources: Vec::new(),
            goals: Vec::new(),
            by_block: Vec::new(),
            links: Vec::new(),
            leaving: Vec::new(),
            weights: like.weights.clone(),
            has_slopes: given.is_some_and(|layers| layers.elevation.is_some()),
            offset: None,
        };
        plan.compiled()
    }

    /// As [`Grid::with_links`], in the cells of the whole grid.
    ///
    /// # Errors
    /// As [`Grid::with_links`].
    pub fn with_links<C: Into<Cell>>(
        self,
        links: impl IntoIterator<Item = (C, C, impl Into<Cost>)>,
    ) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_links(links)?;
        self.with_rulebook(rulebook)
    }

    /// As [`Grid::with_step_lengths`], with the lengths of the whole grid.
    ///
    /// # Errors
    /// As [`Grid::with_step_lengths`].
    pub fn with_step_lengths(self, lengths: StepLengths) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_step_lengths(lengths);
        self.with_rulebook(rulebook)
    }

    fn rulebook(&self) -> Rulebook {
        Rulebook::of(self.rules, self.layers.clone())
    }

    fn with_rulebook(mut self, rulebook: Rulebook) -> Result<Self, Error> {
        (self.rules, self.layers) = rulebook.checked(self.shape())?;
        self.compiled()
    }

    /// As [`Grid::with_geodesic`], with a latitude for each row of the whole grid.
    ///
    /// # Errors
    /// As [`Grid::with_geodesic`].
    #[cfg(feature = "geodesic")]
    pub fn with_geodesic(self, latitudes: &[f64], cell_width: f64) -> Result<Self, Error> {
        let (cols, earth) = (self.shape().cols, crate::model::Ellipsoid::WGS84);
        self.with_step_lengths(StepLengths::on_globe(latitudes, cols, cell_width, earth)?)
    }

    /// Sets the sources, and any budget or direction, as
    /// [`Solver::field_with`](crate::Solver::field_with) takes them.
    ///
    /// Sources on walls are passed over. A plan does not know the walls, so a start value with a
    /// fraction makes the totals floats even there.
    ///
    /// # Errors
    /// As `field_with`, and [`Error::Rules`] for open ends.
    pub fn with_sources(
        mut self,
        sources: impl IntoIterator<Item: Into<Source>>,
        options: FieldOptions,
    ) -> Result<Self, Error> {
        Error::refuse(
            options.open_ends,
            "open ends need the least weight of all, which no block knows",
        )?;
        (self.sources, self.options) = (gather(sources.into_iter().map(Into::into))?, options);
        if self.sources.len() >= u32::MAX as usize {
            let count = self.sources.len();
            return Err(Error::value("number of sources", count, "below 4294967295"));
        }
        for source in &self.sources {
            Error::unless_inside(source.cell(), self.shape())?;
            let start = source.start();
            if !start.to_f64().is_finite() {
                return Err(Error::value("start value", start, "a finite number"));
            }
        }
        self.by_block = self.sorted(self.sources.len(), |at| self.sources[at].cell())?;
        self.compiled()
    }

    /// Lets a schedule stop once the nearest of these cells has its cost, for a
    /// [route](super::Schedule::route). Costs above that are then not final.
    ///
    /// # Errors
    /// [`Error::Outside`].
    pub fn with_goals(mut self, goals: impl IntoIterator<Item: Into<Cell>>) -> Result<Self, Error> {
        self.goals = gather(goals.into_iter().map(Into::into))?;
        for &goal in &self.goals {
            Error::unless_inside(goal, self.shape())?;
        }
        Ok(self)
    }

    /// The number of blocks.
    pub fn blocks(&self) -> usize {
        self.rows.blocks() * self.cols.blocks()
    }

    /// As [`Grid::rules`]. The columns of a whole globe wrap.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// As [`Grid::move_between`], with what the move adds to a [route's length](crate::Route::length).
    pub fn move_between(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Option<((isize, isize), f64)> {
        let (from, to, table) = (from.into(), to.into(), &self.query.model.forward);
        let is_inside = self.shape().contains(from) && self.shape().contains(to);
        let known = is_inside.then(|| table.move_between(from, to))??;
        Some((known.offset, known.length_from(from)))
    }

    /// Whether totals are exact integers, and not floats.
    pub fn is_exact(&self) -> bool {
        self.offset.is_some()
    }

    /// A block's own rows and columns.
    ///
    /// # Panics
    /// If there is no such block.
    pub fn cells(&self, block: usize) -> [Range<usize>; 2] {
        self.axes(block).map(|(axis, block)| axis.own(block))
    }

    /// The rows and the columns of a block with its rim, which is as wide as the moves reach. Each
    /// list goes up by one, except over an edge that wraps.
    ///
    /// # Panics
    /// If there is no such block.
    pub fn window(&self, block: usize) -> [Vec<usize>; 2] {
        self.axes(block).map(|(axis, block)| {
            let wrapped = |line: isize| line.rem_euclid(axis.lines() as isize) as usize;
            axis.window(block as isize).map(wrapped).collect()
        })
    }

    pub(super) fn shape(&self) -> Shape {
        Shape {
            rows: self.rows.lines(),
            cols: self.cols.lines(),
        }
    }

    /// Each axis, with the block's place along it.
    pub(super) fn axes(&self, block: usize) -> [(&Axis, usize); 2] {
        assert!(block < self.blocks(), "there is no block {block}");
        let across = self.cols.blocks();
        [(&self.rows, block / across), (&self.cols, block % across)]
    }

    pub(super) fn block_of(&self, cell: Cell) -> usize {
        self.rows.block_of(cell.row) * self.cols.blocks() + self.cols.block_of(cell.col)
    }

    /// The positions of a block's sources.
    pub(super) fn sources_in(&self, block: usize) -> &[u32] {
        let block_of = |&at: &u32| self.block_of(self.sources[at as usize].cell());
        &self.by_block[run_of(&self.by_block, block, block_of)]
    }

    /// The positions of the links that enter a block.
    pub(super) fn links_into(&self, block: usize) -> Range<usize> {
        run_of(&self.links, block, |link| self.block_of(link.to))
    }

    /// The positions of the links that leave a block's cells.
    pub(super) fn links_from(&self, block: usize) -> &[u32] {
        let block_of = |&at: &u32| self.block_of(self.links[at as usize].from);
        &self.leaving[run_of(&self.leaving, block, block_of)]
    }

    /// The raw distance at the end of a link.
    pub(super) fn after_link(&self, raw: Cost, cost: Cost) -> Cost {
        match self.is_exact() {
            true => (raw.floor() + cost.floor()).min(1 << 72).into(),
            false => (raw.to_f64() + cost.to_f64()).min(f64::MAX).into(),
        }
    }

    pub(super) fn is_within_limit(&self, raw: Cost) -> bool {
        self.query.totals.limit.is_none_or(|limit| raw <= limit)
    }

    /// The positions in a list, sorted by the block of each one's cell.
    fn sorted(&self, len: usize, cell: impl Fn(usize) -> Cell) -> Result<Vec<u32>, Error> {
        let mut positions = memory::collect((0..len).map(|at| at as u32))?;
        positions.sort_by_cached_key(|&at| self.block_of(cell(at as usize)));
        Ok(positions)
    }

    /// Works out all that follows from the rules and the sources.
    fn compiled(mut self) -> Result<Self, Error> {
        let model = Arc::new(Model::new(self.shape(), None, &self.rules, &self.layers)?);
        let offsets = || model.forward.moves.iter().map(|known| known.offset);
        self.rows.reach = offsets().fold(0, |most, by| by.0.unsigned_abs().max(most));
        self.cols.reach = offsets().fold(0, |most, by| by.1.unsigned_abs().max(most));
        self.rows.wraps = self.rules.wrap().joins_rows();
        self.cols.wraps = self.rules.wrap().joins_cols();

        let starts = || self.sources.iter().map(Source::start);
        let has_whole_starts = starts().all(|start| {
            let fits = |whole: i128| !overflows(whole.into());
            start.exact().is_some() || start.to_integer().is_some_and(fits)
        });
        let has_whole_steps = self.weights.is_integer() && model.is_integral && !self.has_slopes;
        self.offset = (has_whole_steps && has_whole_starts)
            .then(|| starts().map(Cost::floor).min().unwrap_or(0));
        if self.is_exact() && starts().any(|start| start.to_f64().abs() > 2f64.powi(65)) {
            return Err(Error::Overflow);
        }
        self.query = Query::for_block(&model, &self.weights, self.options, self.offset)?;

        let given = self.layers.links.as_deref().map_or(&[][..], Vec::as_slice);
        let searched = |&(from, to, cost): &(Cell, Cell, Cost)| match self.options.direction {
            Direction::From => SearchLink { from, to, cost },
            Direction::Towards => SearchLink {
                from: to,
                to: from,
                cost,
            },
        };
        let mut links = memory::collect(given.iter().map(searched))?;
        links.sort_by_cached_key(|link| (self.block_of(link.to), link.to, link.from));
        self.leaving = self.sorted(links.len(), |at| links[at].from)?;
        self.links = links;
        Ok(self)
    }
}

/// Where a block's items are, in a list that is sorted by block.
fn run_of<T>(list: &[T], block: usize, block_of: impl Fn(&T) -> usize) -> Range<usize> {
    list.partition_point(|item| block_of(item) < block)
        ..list.partition_point(|item| block_of(item) <= block)
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("rows", &self.rows.lines())
            .field("cols", &self.cols.lines())
            .field("blocks", &self.blocks())
            .finish_non_exhaustive()
    }
}
