//! The step back from each cell of a block, chosen as a [`Forest`](crate::trace::Forest) chooses it.

use super::mail::Tag;
use super::window::{Window, cells_of};
use crate::model::{Cell, Error, MAX_MOVES, Step, memory};
use crate::search::Query;
use crate::simd::{SIDE, each_bit};
use crate::trace::straightest;
use std::collections::{BTreeMap, HashMap, VecDeque};

/// The codes that are not moves.
const LINK: u8 = MAX_MOVES as u8;
const ROOT: u8 = LINK + 1;
const IN_RIM: u8 = LINK + 2;
const ON_PLATEAU: u8 = LINK + 3;
const UNREACHED: u8 = LINK + 4;

/// Where the steps from a cell lead out of the block.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Source(u32),
    Port(u32),
    /// To free ground, of which no way off is known yet.
    Unknown,
}

/// All is by the index of a cell in the window.
pub(super) struct Tree<'a> {
    window: &'a Window,
    query: Query,
    is_swapped: bool,
    codes: Vec<u8>,
    /// The source of each [`ROOT`], and the port of each [`LINK`].
    ends: HashMap<usize, u32>,
    /// What each move adds to an index.
    hops: Vec<isize>,
    /// The first cells of the rows of tiles in which some cells have a choice of steps.
    tied_rows: Vec<Cell>,
    /// For each of those rows and each move, the cells that may choose it.
    tied_lanes: Vec<u16>,
    /// The cells with no lower parent, each with its free moves back.
    plateau: Vec<(u32, u32)>,
}

impl<'a> Tree<'a> {
    /// Gives each cell its first tight step from a lower distance, if it has one.
    pub fn new(window: &'a Window, is_swapped: bool, with_ties: bool) -> Result<Self, Error> {
        let (query, shape) = (window.tracing_query(), window.shape);
        let offsets = query.back().moves.iter().map(|known| known.offset);
        let mut tree = Self {
            window,
            hops: Vec::from_iter(offsets.map(|(down, right)| down * shape.cols as isize + right)),
            // With no free cell, the swap changes nothing.
            is_swapped: is_swapped && query.range.least == 0.0,
            query: query.clone(),
            codes: memory::filled(shape.len(), UNREACHED)?,
            ends: HashMap::new(),
            tied_rows: Vec::new(),
            tied_lanes: Vec::new(),
            plateau: Vec::new(),
        };
        let moves = tree.hops.len();
        window.backtracker(&query).each_tile(&mut |tile, found| {
            for row in (0..SIDE).filter(|&row| found.reached[row] != 0) {
                let first = tile.cell(row * SIDE);
                let (mut lower, mut near) = ([0; MAX_MOVES], [0; MAX_MOVES]);
                for index in 0..moves {
                    (lower[index], near[index]) = (found.lower[index][row], found.near[index][row]);
                }
                let sets = (&mut lower[..moves], &mut near[..moves]);
                tree.take_row(first, found.reached[row], sets, with_ties)?;
            }
            Ok(())
        })?;

        // A source stays a root even if a route from elsewhere is as cheap. Of several, the first is.
        for (cell, raw, source) in window.sources() {
            let index = shape.index(cell);
            if window.raw(cell) == Some(raw) && tree.codes[index] != ROOT {
                tree.end_at(index, ROOT, source)?;
            }
        }
        for (index, port) in tree.tight_links(false) {
            if tree.codes[index] == ON_PLATEAU {
                tree.end_at(index, LINK, port)?;
            }
        }
        let codes = &tree.codes;
        (tree.plateau).retain(|&(index, _)| codes[index as usize] == ON_PLATEAU);
        Ok(tree)
    }

    /// Takes sixteen cells along a row, given for each move the cells that it takes to a parent.
    fn take_row(
        &mut self,
        first: Cell,
        reached: u16,
        (lower, near): (&mut [u16], &mut [u16]),
        with_ties: bool,
    ) -> Result<(), Error> {
        let (window, start) = (self.window, self.window.shape.index(first));
        let cell = |lane: usize| Cell::new(first.row, first.col + lane);
        let lanes = |test: &dyn Fn(Cell) -> bool| {
            each_bit(reached).fold(0, |lanes, lane| lanes | u16::from(test(cell(lane))) << lane)
        };
        let own = match window.owns(first) && window.owns(cell(SIDE - 1)) {
            true => reached,
            false => lanes(&|cell| window.owns(cell)),
        };
        // The vectors take a cell's only nearly tight move to be tight, which a link can belie.
        let by_cell = match (self.is_swapped, window.links.is_empty()) {
            (true, _) => own,
            (false, true) => 0,
            (false, false) => own & lanes(&|cell| self.is_link_end(cell)),
        };
        for lane in each_bit(by_cell) {
            let parents = window.parents(&self.query, self.is_swapped, cell(lane));
            for (sets, moves) in [(&mut *lower, parents.lower), (&mut *near, parents.near)] {
                for (index, set) in sets.iter_mut().enumerate() {
                    *set = *set & !(1 << lane) | ((moves >> index & 1) as u16) << lane;
                }
            }
        }
        let (mut left, mut any, mut tied) = (own, 0, 0);
        for (index, (&lower, &near)) in lower.iter().zip(&*near).enumerate() {
            each_bit(lower & left).for_each(|lane| self.codes[start + lane] = index as u8);
            (left, tied, any) = (left & !lower, tied | any & near, any | near);
        }
        each_bit(reached & !own).for_each(|lane| self.codes[start + lane] = IN_RIM);
        for lane in each_bit(left) {
            self.codes[start + lane] = ON_PLATEAU;
            let level = window
                .parents(&self.query, self.is_swapped, cell(lane))
                .level;
            memory::push(&mut self.plateau, ((start + lane) as u32, level))?;
        }
        tied &= own & !left;
        if tied != 0 && with_ties {
            memory::push(&mut self.tied_rows, first)?;
            self.tied_lanes.try_reserve(near.len())?;
            self.tied_lanes.extend(near.iter().map(|near| near & tied));
        }
        Ok(())
    }

    fn is_link_end(&self, cell: Cell) -> bool {
        let Window { plan, links, .. } = self.window;
        let global = self.window.global(cell);
        (plan.links[links.clone()].binary_search_by_key(&global, |link| link.1)).is_ok()
    }

    /// The cells that tight links enter, with their ports: those from the same distance, or a lower.
    fn tight_links(&self, are_level: bool) -> impl Iterator<Item = (usize, u32)> + use<'a> {
        let window = self.window;
        let links = window.plan.links[window.links.clone()].iter();
        (links.zip(&window.far_ends).enumerate()).filter_map(move |(at, (link, &before))| {
            let cell = window.local(link.1);
            let (before, raw) = (before?, window.raw(cell)?);
            (window.plan.after_link(before, link.2) == raw && (before == raw) == are_level)
                .then(|| (window.shape.index(cell), (window.shape.len() + at) as u32))
        })
    }

    fn end_at(&mut self, index: usize, code: u8, end: u32) -> Result<(), Error> {
        self.ends.try_reserve(1)?;
        self.ends.insert(index, end);
        self.codes[index] = code;
        Ok(())
    }

    pub fn has_plateau(&self) -> bool {
        !self.plateau.is_empty()
    }

    /// The [exit](Tag::exit) of a cell, unless it is on a plateau that is not drained.
    pub fn own_exit(&self, index: usize) -> (u64, u64) {
        let Cell { row, col } = self.window.global(self.window.cell(index));
        match self.codes[index] {
            ON_PLATEAU => Tag::UNKNOWN.exit,
            _ => (
                0,
                row as u64 * self.window.plan.shape().cols as u64 + col as u64,
            ),
        }
    }

    /// Points the cells of plateaus at their exits, as far as the ports' `tags` tell those, and calls
    /// `found` for each.
    ///
    /// It is a breadth-first search in runs of cells that share an exit and a depth, so what a cell
    /// chooses depends on nothing but its neighbours' tags.
    pub fn drain(
        &mut self,
        tags: &BTreeMap<u32, Tag>,
        mut found: impl FnMut(usize, (u64, u64)),
    ) -> Result<(), Error> {
        if !self.has_plateau() {
            return Ok(());
        }
        let (window, cells) = (self.window, self.window.shape.len());
        let exit_at = |port: u32| tags.get(&port).unwrap_or(&Tag::UNKNOWN).exit;
        let (mut free_moves, mut starts) = (memory::filled(cells, 0u32)?, Vec::new());
        for (index, level) in std::mem::take(&mut self.plateau) {
            free_moves[index as usize] = level;
            for step in each_bit(level) {
                let parent = (index as usize).wrapping_add_signed(self.hops[step]);
                let exit = match self.codes[parent] {
                    ON_PLATEAU => continue,
                    IN_RIM => exit_at(parent as u32),
                    _ => self.own_exit(parent),
                };
                memory::push(&mut starts, (exit, parent as u32))?;
            }
        }
        for (_, port) in self.tight_links(true) {
            memory::push(&mut starts, (exit_at(port), port))?;
        }
        starts.retain(|start| start.0 != Tag::UNKNOWN.exit);
        starts.sort_unstable();
        starts.dedup();

        let model = std::sync::Arc::clone(&self.query.model);
        let ahead = model.table(self.query.is_towards);
        let (mut queues, mut run) = ([VecDeque::from(starts), VecDeque::new()], Vec::new());
        while let Some(&(exit, _)) = queues.iter().filter_map(VecDeque::front).min() {
            run.clear();
            for queue in &mut queues {
                while let Some(&(_, port)) = queue.front().filter(|next| next.0 == exit) {
                    memory::push(&mut run, port)?;
                    queue.pop_front();
                }
            }
            let next = (exit.0 + 1, exit.1);
            let mut reach = |child: usize| {
                found(child, next);
                queues[1].try_reserve(1)?;
                queues[1].push_back((next, child as u32));
                Ok::<_, Error>(())
            };
            for step in 0..ahead.moves.len() as Step {
                let back = ahead.reverse(step);
                for &port in run.iter().filter(|&&port| (port as usize) < cells) {
                    // Only a cell that may take the step back has its bit, so no edge is crossed.
                    let child = (port as usize).wrapping_add_signed(-self.hops[back as usize]);
                    if self.codes.get(child) == Some(&ON_PLATEAU)
                        && free_moves[child] >> back & 1 == 1
                    {
                        self.codes[child] = back as u8;
                        reach(child)?;
                    }
                }
            }
            for &port in run.iter().filter(|&&port| port as usize >= cells) {
                let end = window.plan.links[window.links.start + port as usize - cells].1;
                let child = window.shape.index(window.local(end));
                if self.codes[child] == ON_PLATEAU {
                    self.end_at(child, LINK, port)?;
                    reach(child)?;
                }
            }
        }
        Ok(())
    }

    /// Of a cell that has no move back.
    pub fn origin_at(&self, index: usize) -> Origin {
        match self.codes[index] {
            ROOT => Origin::Source(self.ends[&index]),
            LINK => Origin::Port(self.ends[&index]),
            IN_RIM => Origin::Port(index as u32),
            _ => Origin::Unknown,
        }
    }

    /// Follows a cell's moves to their end, and gives what `label` makes of that end to all the cells
    /// on the way. `labels` starts as all `u32::MAX`.
    pub fn follow(&self, first: usize, labels: &mut [u32], label: impl Fn(usize) -> u32) -> u32 {
        let parent = |index: usize| {
            let hop = self.hops.get(usize::from(self.codes[index]))?;
            Some(index.wrapping_add_signed(*hop))
        };
        let mut end = first;
        while let Some(next) = parent(end).filter(|_| labels[end] == u32::MAX) {
            end = next;
        }
        if labels[end] == u32::MAX {
            labels[end] = label(end);
        }
        let mut index = first;
        while let Some(next) = parent(index).filter(|_| index != end) {
            (labels[index], index) = (labels[end], next);
        }
        labels[end]
    }

    /// The source of each cell, or `u32::MAX`.
    pub fn label(&self, source_of: impl Fn(Origin) -> u32) -> Result<Vec<u32>, Error> {
        let mut labels = memory::filled(self.codes.len(), u32::MAX)?;
        for index in 0..labels.len() {
            if labels[index] == u32::MAX && self.codes[index] != UNREACHED {
                self.follow(index, &mut labels, |end| source_of(self.origin_at(end)));
            }
        }
        Ok(labels)
    }

    /// Gives each cell that has a choice its straightest step, unless that leads to another source.
    pub fn straighten(&mut self, labels: &[u32]) {
        let Window { plan, shape, .. } = self.window;
        let lanes = self.tied_lanes.chunks_exact(self.hops.len());
        for (&first, lanes) in self.tied_rows.iter().zip(lanes) {
            let (start, tied) = (shape.index(first), lanes.iter().fold(0, |a, b| a | b));
            let mut sources = [[0; SIDE]; 2];
            for lane in each_bit(tied) {
                if let Some(source) = plan.sources.get(labels[start + lane] as usize) {
                    let Cell { row, col } = source.cell();
                    (sources[0][lane], sources[1][lane]) = (row as i32, col as i32);
                }
            }
            let first = self.window.global(first);
            let best = straightest(plan.query.back(), first, &sources, |index| lanes[index]);
            for lane in each_bit(tied) {
                let index = start + lane;
                let parent = index.wrapping_add_signed(self.hops[usize::from(best[lane])]);
                if self.codes[index] < LINK && labels[parent] == labels[index] {
                    self.codes[index] = best[lane];
                }
            }
        }
    }

    /// The steps of the block's own cells, as rows down and columns right.
    pub fn steps(&self) -> Result<Vec<[i32; 2]>, Error> {
        let (window, mut offsets, mut steps) = (self.window, [[0; 2]; 256], Vec::new());
        for (offset, known) in offsets.iter_mut().zip(&self.query.back().moves) {
            *offset = [known.offset.0 as i32, known.offset.1 as i32];
        }
        steps.try_reserve_exact(window.own[0].len() * window.own[1].len())?;
        cells_of(window.own.clone()).for_each(|cell| {
            let index = window.shape.index(cell);
            steps.push(match self.codes[index] {
                LINK => {
                    let link = self.ends[&index] as usize - window.shape.len();
                    let (far, here, _) = window.plan.links[window.links.start + link];
                    [
                        far.row as i32 - here.row as i32,
                        far.col as i32 - here.col as i32,
                    ]
                }
                code => offsets[usize::from(code)],
            });
        });
        Ok(steps)
    }
}
