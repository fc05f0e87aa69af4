//! A block's part of the forest. Its roots are its own sources, and the places where routes come in:
//! the cells of the rim, and the ends of links.

use super::mail::Tag;
use super::window::{Window, cells_of};
use crate::model::{Cell, Error, Progress, memory};
use crate::search::Query;
use crate::simd::Level;
use crate::trace::{Bearings, Exit, Forest, FreeLink, Growth, NO_LABEL};
use std::collections::{BTreeMap, HashMap};

/// The label of a reached cell whose source is not known, as beyond the goal of a route.
const UNKNOWN_SOURCE: u32 = NO_LABEL - 1;

/// Where the steps back from a cell end.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Source(u32),
    Port(u32),
    /// On a plateau of which no exit is known yet.
    Unknown,
}

/// The nearest source and the next step of each of a block's own cells, row by row.
pub(super) type Traced = (Vec<u32>, Vec<[i32; 2]>);

pub(super) struct Rooted<'a> {
    window: &'a Window,
    query: &'a Query,
    growth: Growth<'a>,
    /// The roots among the block's own cells.
    own_roots: HashMap<Cell, Origin>,
}

/// A link that enters the block and is tight.
struct Inlet {
    to: Cell,
    port: u32,
    is_free: bool,
}

fn inlets(window: &Window) -> impl Iterator<Item = Inlet> {
    let links = window.plan.links[window.links.clone()].iter();
    (links.zip(&window.far_ends).enumerate()).filter_map(move |(at, (link, &before))| {
        let to = window.local(link.to);
        let (before, raw) = (before?, window.raw(to)?);
        (window.plan.after_link(before, link.cost) == raw).then(|| Inlet {
            to,
            port: (window.shape.len() + at) as u32,
            is_free: before == raw,
        })
    })
}

impl<'a> Rooted<'a> {
    /// `query` is the window's [for tracing](Window::tracing_query).
    pub fn new(window: &'a Window, query: &'a Query) -> Result<Self, Error> {
        let (backtracker, has_links) = (window.backtracker(query), !window.links.is_empty());
        let mut rooted = Self {
            window,
            query,
            growth: Growth::new(
                Level::new(),
                1,
                backtracker,
                has_links,
                &mut Progress::new(None, 1),
            )?,
            own_roots: HashMap::new(),
        };
        for cell in window.rim().filter(|&cell| window.raw(cell).is_some()) {
            rooted.growth.plant(cell);
        }
        // A source stays a root even if a route from elsewhere is as cheap. Of several, the first is.
        for (cell, raw, source) in window.sources() {
            if window.raw(cell) == Some(raw) && !rooted.own_roots.contains_key(&cell) {
                rooted.plant(cell, Origin::Source(source))?;
            }
        }
        for inlet in inlets(window).filter(|inlet| !inlet.is_free) {
            if rooted.growth.is_on_plateau(inlet.to) {
                rooted.plant(inlet.to, Origin::Port(inlet.port))?;
            }
        }
        Ok(rooted)
    }

    fn plant(&mut self, cell: Cell, origin: Origin) -> Result<(), Error> {
        self.own_roots.try_reserve(1)?;
        self.own_roots.insert(cell, origin);
        self.growth.plant(cell);
        Ok(())
    }

    pub fn has_plateau(&self) -> bool {
        self.growth.has_plateau()
    }

    /// The exit of one of the block's own cells, before the plateaus are drained.
    pub fn own_exit(&self, cell: Cell) -> Exit {
        match self.growth.is_on_plateau(cell) {
            true => Exit::UNKNOWN,
            false => Exit::at(self.window.global(cell)),
        }
    }

    /// Drains the plateaus as far as the ports' `tags` tell their exits, and calls `found` for each cell.
    pub fn drain(
        &mut self,
        tags: &BTreeMap<u32, Tag>,
        mut found: impl FnMut(Cell, Exit),
    ) -> Result<(), Error> {
        let Self {
            window,
            growth,
            own_roots,
            ..
        } = self;
        let exit_at = |port: u32| tags.get(&port).map_or(Exit::UNKNOWN, |tag| tag.exit);
        let exit_of = |cell: Cell| match window.owns(cell) {
            true => Exit::at(window.global(cell)),
            false => exit_at(window.shape.index(cell) as u32),
        };
        let links = inlets(window)
            .filter(|inlet| inlet.is_free)
            .map(|inlet| FreeLink {
                exit: exit_at(inlet.port),
                number: inlet.port,
                to: inlet.to,
            });
        let mut found = |cell, exit, link: Option<u32>| {
            found(cell, exit);
            if let Some(port) = link {
                own_roots.try_reserve(1)?;
                own_roots.insert(cell, Origin::Port(port));
            }
            Ok(())
        };
        growth.drain(
            &exit_of,
            links.collect(),
            &mut found,
            &mut Progress::new(None, 1),
        )
    }

    /// Of a cell that has no step back.
    fn origin_at(&self, cell: Cell) -> Origin {
        match self.window.owns(cell) {
            true => self
                .own_roots
                .get(&cell)
                .copied()
                .unwrap_or(Origin::Unknown),
            false => Origin::Port(self.window.shape.index(cell) as u32),
        }
    }

    /// Where the steps from each of some reached cells end.
    pub fn origins(&self, cells: &[Cell]) -> Result<Vec<Origin>, Error> {
        let index_of = |cell| self.window.shape.index(cell) as u32;
        let labeller = self.growth.labeller(&index_of)?;
        let origin = |&cell| Ok(self.origin_at(self.window.cell(labeller.label(cell)? as usize)));
        cells.iter().map(origin).collect()
    }

    /// `source_of` gives the position of an origin's source in the plan, or `u32::MAX`.
    pub fn finish(mut self, source_of: impl Fn(Origin) -> u32 + Sync) -> Result<Traced, Error> {
        let (window, plan) = (self.window, &self.window.plan);
        let label_of = |cell| source_of(self.origin_at(cell)).min(UNKNOWN_SOURCE);
        let labels = match plan.sources.len() {
            1 => Vec::new(),
            _ => self.growth.labels(&label_of, &mut Progress::new(None, 1))?,
        };
        let bearings = Bearings {
            table: plan.query.back(),
            origin: window.origin,
            source: &|label| Some(plan.sources.get(label as usize)?.cell()),
        };
        self.growth
            .straighten(&labels, &bearings, &mut Progress::new(None, 1))?;

        let (forest, backtracker) = (
            Forest::new(self.growth, labels),
            window.backtracker(self.query),
        );
        let [rows, cols] = window.own.clone();
        let (mut sources, mut steps) = (Vec::new(), Vec::new());
        sources.try_reserve_exact(rows.len() * cols.len())?;
        steps.try_reserve_exact(rows.len() * cols.len())?;
        let (mut row_sources, mut row_steps) = (
            memory::filled(cols.end, 0)?,
            memory::filled(cols.end, [0; 2])?,
        );
        let known = |label| {
            if label == UNKNOWN_SOURCE {
                u32::MAX
            } else {
                label
            }
        };
        for row in rows.clone() {
            forest.copy_sources(backtracker, row, known, &mut row_sources);
            forest.copy_steps(backtracker, row, &mut row_steps);
            sources.extend_from_slice(&row_sources[cols.clone()]);
            steps.extend_from_slice(&row_steps[cols.clone()]);
        }
        let position = |cell: Cell| (cell.row - rows.start) * cols.len() + cell.col - cols.start;
        for (&cell, &origin) in &self.own_roots {
            if let Origin::Port(port) = origin {
                let link = &plan.links[window.links.start + port as usize - window.shape.len()];
                steps[position(cell)] = link.to.way_to(link.from);
            }
        }
        let totals = &window.query.totals;
        if totals.has_loose_limit() {
            for cell in cells_of(window.own.clone()) {
                let Some((raw, weight)) = window.raw(cell).zip(window.weight(cell)) else {
                    continue;
                };
                if totals.of(raw, || weight).is_none() {
                    sources[position(cell)] = u32::MAX;
                }
                if !totals.may_pass(raw, || weight) {
                    steps[position(cell)] = [0; 2];
                }
            }
        }
        Ok((sources, steps))
    }
}
