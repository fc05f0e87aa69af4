//! Which block is next, and the mail that waits for each.

use super::block::Block;
use super::mail::{DAMAGED, Kind, Reader, Writer};
use super::plan::Plan;
use super::route::BlockTrail;
use crate::model::Error;
use crate::route::Route;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

#[derive(Clone)]
struct Entry {
    mail: Vec<u8>,
    /// What it waits with, or infinity.
    key: f64,
    /// The lowest key that it has had.
    lowest: f64,
    is_started: bool,
    was_solved: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Only costs are wanted, so mail that lowers nothing is dropped.
    CostsAlone,
    /// Costs as far as the nearest goal. All mail is kept, since a trace needs the whole of each rim.
    Route,
    /// All costs, with all mail, and then [`Self::Tags`].
    Costs,
    /// The costs are final, and blocks pass on where their routes come from.
    Tags,
}

/// Hands out the blocks that have something to gain, the lowest first, and carries their mail.
///
/// Any number of blocks may be [started](Self::start) at once, and finished in any order. The work
/// is over when `start` gives `None` while none is out. The fewer are out, the fewer solves it takes.
#[derive(Clone)]
pub struct Schedule {
    entries: Vec<Entry>,
    /// The blocks that have a key and are not started.
    waiting: BTreeSet<(i64, usize)>,
    started: usize,
    mail_bytes: usize,
    stage: Stage,
    /// The least raw distance of a goal so far. No higher key matters.
    cutoff: f64,
}

/// An integer that sorts as the float does.
fn rank(key: f64) -> i64 {
    let bits = key.to_bits() as i64;
    bits ^ (bits >> 63 & i64::MAX)
}

impl Schedule {
    /// A schedule for costs alone, or for a route if the plan has [goals](Plan::with_goals).
    pub fn new(plan: &Plan) -> Self {
        let idle = Entry {
            mail: Vec::new(),
            key: f64::INFINITY,
            lowest: f64::INFINITY,
            is_started: false,
            was_solved: false,
        };
        let mut schedule = Self {
            entries: vec![idle; plan.blocks()],
            waiting: BTreeSet::new(),
            started: 0,
            mail_bytes: 0,
            stage: match plan.goals[..] {
                [] => Stage::CostsAlone,
                _ => Stage::Route,
            },
            cutoff: f64::INFINITY,
        };
        for source in &plan.sources {
            let raw = plan.query.raw_start(source.start(), 0.into());
            if plan.is_within_limit(raw) {
                schedule.wake(plan.block_of(source.cell()), raw.to_f64());
            }
        }
        schedule
    }

    /// A schedule after which blocks can also be [traced](super::Block::trace). Once the costs are
    /// final, it hands out each reached block again, to pass on where the routes come from.
    pub fn traced(plan: &Plan) -> Self {
        Self {
            stage: Stage::Costs,
            ..Self::new(plan)
        }
    }

    /// The lowest block that waits and is not out already, with the mail to
    /// [solve](super::Block::solve) it with.
    pub fn start(&mut self) -> Option<(usize, Vec<u8>)> {
        if self.lowest().is_none() && self.started == 0 {
            self.end_costs();
        }
        let (key, block) = self.lowest()?;
        self.waiting.remove(&(key, block));
        let mut mail = Writer(self.take_mail(block));
        if self.stage == Stage::Tags {
            mail.section(Kind::Trace, 0);
        }
        let entry = &mut self.entries[block];
        (entry.key, entry.is_started) = (f64::INFINITY, true);
        self.started += 1;
        Some((block, mail.0))
    }

    /// Takes the report of a block that was started, and passes its borders on.
    ///
    /// # Errors
    /// [`Error::Rules`] if the block is not out, or the bytes are no report.
    pub fn finish(&mut self, block: usize, report: &[u8]) -> Result<(), Error> {
        let is_started = self.entries.get(block).is_some_and(|it| it.is_started);
        Error::refuse(!is_started, "only a block that was started can finish")?;
        let (letters, nearest_goal) = report.split_last_chunk().ok_or(DAMAGED)?;
        let mut reader = Reader(letters);
        let mut letters = Vec::new();
        while !reader.0.is_empty() {
            let fits = |letter: &(usize, f64, _)| letter.0 < self.entries.len();
            letters.push(Some(reader.letter()?).filter(fits).ok_or(DAMAGED)?);
        }
        if self.stage == Stage::Route {
            self.cutoff = self.cutoff.min(f64::from_le_bytes(*nearest_goal));
        }
        self.started -= 1;
        let entry = &mut self.entries[block];
        (entry.is_started, entry.was_solved) = (false, true);
        let key = std::mem::replace(&mut entry.key, f64::INFINITY);
        self.wake(block, key);
        for &(to, key, _) in &letters {
            self.wake(to, key);
        }
        for (to, _, section) in letters {
            let entry = &mut self.entries[to];
            // Costs need only what lowers a block's own cells. A trace needs the whole rim.
            if entry.key < f64::INFINITY || self.stage != Stage::CostsAlone {
                entry.mail.try_reserve_exact(section.len())?;
                entry.mail.extend(section);
                self.mail_bytes += section.len();
            }
        }
        Ok(())
    }

    /// Whether a block has been solved. In the end, no cell of any other is reached.
    pub fn was_solved(&self, block: usize) -> bool {
        self.entries.get(block).is_some_and(|it| it.was_solved)
    }

    /// Takes the mail that waits for a block, as [`Block::trace`](super::Block::trace) needs in the
    /// end. Mail may also be taken early, to keep it elsewhere: put it before the block's next.
    pub fn take_mail(&mut self, block: usize) -> Vec<u8> {
        let entry = self.entries.get_mut(block);
        let mail = entry.map_or(Vec::new(), |entry| std::mem::take(&mut entry.mail));
        self.mail_bytes -= mail.len();
        mail
    }

    /// The size of all the mail that waits.
    pub fn mail_bytes(&self) -> usize {
        self.mail_bytes
    }

    /// When the schedule has run out, the route that [`Solver::route_any`](crate::Solver::route_any)
    /// gives from the plan's sources to its [goals](Plan::with_goals). It may be
    /// [partial](crate::RouteOptions::with_partial).
    ///
    /// `open` gives a block that was solved, once it has also been [solved](Block::solve) with its
    /// [last mail](Self::take_mail), whose report is not needed. It is asked for the blocks along the
    /// route, several times each. Free ground that the route cannot cross straight is searched, at 4
    /// bytes a cell.
    ///
    /// # Errors
    /// The first of `open`'s; [`Error::Overflow`]; [`Error::OutOfMemory`]; [`Error::Rules`] if the
    /// direction is towards the sources.
    pub fn route<E: From<Error>>(
        &self,
        plan: &Plan,
        is_partial: bool,
        open: impl Fn(usize) -> Result<Arc<Block>, E>,
    ) -> Result<Option<Route>, E> {
        let failure = RefCell::new(None);
        let open = |block: usize| {
            let may_open = self.was_solved(block) && failure.borrow().is_none();
            let opened = may_open.then(|| open(block))?;
            opened.map_err(|error| failure.replace(Some(error))).ok()
        };
        let trail = BlockTrail {
            plan,
            open: &open,
            current: RefCell::default(),
            plateau: Default::default(),
        };
        let route = trail.route(is_partial);
        failure.take().map_or_else(|| Ok(route?), Err)
    }

    fn lowest(&self) -> Option<(i64, usize)> {
        (self.waiting.first().copied()).filter(|first| first.0 <= rank(self.cutoff))
    }

    fn wake(&mut self, block: usize, key: f64) {
        let entry = &mut self.entries[block];
        if key < entry.key {
            if !entry.is_started {
                self.waiting.remove(&(rank(entry.key), block));
                self.waiting.insert((rank(key), block));
            }
            (entry.key, entry.lowest) = (key, entry.lowest.min(key));
        }
    }

    fn end_costs(&mut self) {
        if self.stage == Stage::Costs {
            self.stage = Stage::Tags;
            for block in 0..self.entries.len() {
                self.wake(block, self.entries[block].lowest);
            }
        }
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schedule")
            .field("waiting", &self.waiting.len())
            .field("started", &self.started)
            .finish_non_exhaustive()
    }
}
