//! The walk from a cell back to a source, from parent to parent.

use super::line::StraightLine;
use super::parents::Parents;
use super::plateau::{CELL_UNITS, Plateau, PlateauSearch};
use crate::model::{Cell, Error, Step, count_work, memory};
use crate::search::Query;

/// A route as it was traced: backwards.
pub(crate) struct ReversedPath {
    pub end: Cell,
    /// The steps of [`Query::back`] that lead from the end to the source.
    pub steps: Vec<Step>,
    pub source: Cell,
}

/// The way off the plateaus that are too large to search for each route.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    /// It is asked once a search has been over so many cells.
    pub most_searched: usize,
    /// The step from a cell of a plateau towards its nearest exit.
    pub parent: &'a dyn Fn(Cell) -> Result<Option<Step>, Error>,
}

/// What a finished search tells a walk, whether its distances are in memory or in blocks.
pub(crate) trait Trail {
    /// The parents of a reached cell, or `None` if it is a source that no other undercuts.
    fn parents_of(&self, cell: Cell) -> Option<Parents>;
    /// The links back from a reached cell to its level parents.
    fn level_links(&self, cell: Cell) -> impl Iterator<Item = Step>;
    /// Whether any `other` cell has the cost of a reached one.
    fn is_level_with(&self, reached: Cell, other: Cell) -> bool;
    /// A number below [`Self::places`] that no other reached cell has.
    fn place(&self, cell: Cell) -> usize;
    fn places(&self) -> usize;

    /// Takes as many of the walk's next steps as it has a quicker way to find, and returns the cell
    /// where it stopped. It may stop once there are so many steps in all.
    fn hurry(
        &self,
        cell: Cell,
        _: Option<StraightLine>,
        _: &mut Vec<Step>,
        _most: usize,
    ) -> Result<Cell, Error> {
        Ok(cell)
    }
}

/// The cells of a trail that have the cost of `start`.
struct Level<'a, T> {
    trail: &'a T,
    start: Cell,
}

impl<T: Trail> Plateau for Level<'_, T> {
    #[inline(always)]
    fn level_moves(&self, cell: Cell) -> Option<u32> {
        let parents = self.trail.parents_of(cell)?;
        parents.is_on_plateau().then_some(parents.level)
    }
    fn level_links(&self, cell: Cell) -> impl Iterator<Item = Step> {
        self.trail.level_links(cell)
    }
    #[inline(always)]
    fn may_contain(&self, cell: Cell) -> bool {
        self.trail.is_level_with(self.start, cell)
    }
    #[inline(always)]
    fn place(&self, cell: Cell) -> usize {
        self.trail.place(cell)
    }
    fn places(&self) -> usize {
        self.trail.places()
    }
}

/// Walks back from `end`, keeping close to the straight line to `source`. If that is not known, a first
/// walk finds it. `steps` is memory to use.
pub(crate) fn walk_straight(
    trail: &impl Trail,
    query: &Query,
    end: Cell,
    source: Option<Cell>,
    guide: Option<Guide<'_>>,
    steps: Vec<Step>,
) -> Result<ReversedPath, Error> {
    let (source, steps) = match source {
        Some(source) => (source, steps),
        None => {
            walk(trail, query, end, None, guide, steps).map(|path| (path.source, path.steps))?
        }
    };
    walk(
        trail,
        query,
        end,
        Some(StraightLine { source, end }),
        guide,
        steps,
    )
}

/// Of several lower parents it takes the one nearest the `line`, or with none the first.
pub(super) fn walk(
    trail: &impl Trail,
    query: &Query,
    end: Cell,
    line: Option<StraightLine>,
    guide: Option<Guide<'_>>,
    mut steps: Vec<Step>,
) -> Result<ReversedPath, Error> {
    /// The most steps that room is made for in advance.
    const USUAL_STEPS: usize = 1 << 13;
    let apart = |source: Cell| source.row.abs_diff(end.row) + source.col.abs_diff(end.col);
    steps.clear();
    steps.try_reserve(line.map_or(0, |line| USUAL_STEPS.min(2 * apart(line.source))))?;
    let mut source = end;
    walk_on(
        trail,
        query,
        &mut source,
        line,
        guide,
        &mut steps,
        usize::MAX,
    )?;
    Ok(ReversedPath { end, steps, source })
}

/// A [straight walk](walk_straight) that pauses.
pub(crate) struct Walker {
    /// The way so far. Until the walk is over, its source is just where it has got to.
    pub path: ReversedPath,
    /// The source that it keeps a line to, once that is known.
    source: Option<Cell>,
    pub is_over: bool,
}

impl Walker {
    /// `steps` is memory to use.
    pub fn new(query: &Query, end: Cell, mut steps: Vec<Step>) -> Self {
        steps.clear();
        Self {
            path: ReversedPath {
                end,
                steps,
                source: end,
            },
            source: (query.seeds.len() == 1).then(|| query.seeds[0].cell),
            is_over: false,
        }
    }

    /// Takes about so many more steps, and returns how many it took.
    pub(super) fn advance(
        &mut self,
        trail: &impl Trail,
        query: &Query,
        most: usize,
    ) -> Result<usize, Error> {
        let ReversedPath {
            end,
            steps,
            source: cell,
        } = &mut self.path;
        let (line, before) = (
            self.source.map(|source| StraightLine { source, end: *end }),
            steps.len(),
        );
        let has_arrived = walk_on(
            trail,
            query,
            cell,
            line,
            None,
            steps,
            before.saturating_add(most),
        )?;
        let taken = steps.len() - before;
        if has_arrived && self.source.is_none() {
            self.source = Some(std::mem::replace(cell, *end));
            steps.clear();
        } else {
            self.is_over = has_arrived;
        }
        Ok(taken)
    }
}

/// Moves a cell back until it is a source, which returns true, or until there are `most` steps.
#[inline(never)]
fn walk_on(
    trail: &impl Trail,
    query: &Query,
    at: &mut Cell,
    line: Option<StraightLine>,
    guide: Option<Guide<'_>>,
    steps: &mut Vec<Step>,
    most: usize,
) -> Result<bool, Error> {
    let back = query.back();
    let mut plateaus = PlateauSearch::default();
    plateaus.most_cells = guide.map(|guide| guide.most_searched);
    let mut cell = *at;
    while steps.len() < most {
        count_work(CELL_UNITS)?;
        cell = trail.hurry(cell, line, steps, most)?;
        let Some(parents) = trail.parents_of(cell) else {
            *at = cell;
            return Ok(true);
        };
        let step = match (parents.lower, line, parents.lower_link) {
            (0, _, Some(link)) => link,
            (0, _, None) => {
                let plateau = Level { trail, start: cell };
                let exit = plateaus.cross(query, &plateau, line, cell, steps)?;
                match exit {
                    Some(exit) => cell = exit,
                    None => {
                        let guide = guide.ok_or(Error::UNFINISHED)?;
                        while plateau.level_moves(cell).is_some() {
                            count_work(CELL_UNITS)?;
                            let step = (guide.parent)(cell)?.ok_or(Error::UNFINISHED)?;
                            memory::push(steps, step)?;
                            cell = back.after(cell, step);
                        }
                    }
                }
                continue;
            }
            (moves, Some(line), _) => line.choose(back, cell, moves | parents.rounded),
            (moves, None, _) => moves.trailing_zeros(),
        };
        memory::push(steps, step)?;
        cell = back.after(cell, step);
    }
    *at = cell;
    Ok(false)
}
