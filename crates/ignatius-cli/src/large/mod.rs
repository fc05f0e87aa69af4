//! Solving a raster block by block: within the size of `--memory`, or because it is too large to hold.

mod choice;
mod crew;
mod results;
mod room;
mod share;
mod size;
mod store;

use crate::advice::Reporter;
use crate::grid_args::GridArgs;
use crate::messages::Progress;
use crate::pool;
use crate::scratch::scratch;
use anyhow::Result;
pub use choice::{Allowance, MemoryArgs, Task};
use crew::Crew;
use ignatius::blocks::{Block, Plan, Schedule};
use ignatius::{Cell, FieldOptions, Route, Source};
use ignatius_formats::{Map, Place};
pub use results::spill_for;
use share::Shares;
use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;
use store::{Post, Store};

/// Reads a grid as [`GridArgs::load`] does; or with an `allowance`, opens one whose cells stay in their files.
pub fn load_for(
    allowance: Option<Allowance>,
    grid: &GridArgs,
    path: Option<&Path>,
    places: &[Place],
) -> Result<Map> {
    if allowance.is_none() {
        return grid.load(path, places);
    }
    // Each thread decodes what it needs by itself.
    pool::work_alone();
    unmap_what_is_freed();
    grid.load_large(path, &Arc::new(scratch()?))
}

/// Once a large allocation is freed, glibc takes those of its size from the heap. Blocks that come and
/// go leave gaps there, which can nearly double the memory in use. A fixed threshold stops that.
fn unmap_what_is_freed() {
    // SAFETY: it sets a number, under the allocator's own lock.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 512 << 10);
    }
}

/// What a search is for, beside the costs.
pub enum Aim<'a> {
    Costs,
    /// Nearest sources and directions too.
    Traces,
    Route(&'a [Cell]),
}

/// A finished search.
pub struct Solved<'a> {
    pub plan: Arc<Plan>,
    crew: Crew,
    store: Store<'a>,
    post: Post,
}

impl Allowance {
    pub fn solve<'a>(
        self,
        map: &'a Map,
        sources: &[Source],
        options: FieldOptions,
        aim: Aim,
    ) -> Result<Solved<'a>> {
        let is_traced = matches!(aim, Aim::Traces);
        let shares = Shares::new(self, map, sources.len(), is_traced)?;
        let plan = map.plan(shares.side)?.with_sources(sources, options)?;
        let plan = Arc::new(match aim {
            Aim::Route(goals) => plan.with_goals(goals)?,
            Aim::Costs | Aim::Traces => plan,
        });
        let schedule = match is_traced {
            true => Schedule::traced(&plan),
            false => Schedule::new(&plan),
        };
        let store = Store::new(map, &plan, scratch()?, shares.hot_blocks);
        let mut post = Post::new(schedule, plan.blocks(), shares.mail_bytes);
        let (crew, mut reached) = (Crew(shares.threads), 0);
        let progress = Progress::new("Searching", plan.blocks());
        crew.run(
            &mut post,
            |post| post.start(&store.scratch),
            |(index, mail)| {
                let mut block = store.take(index)?;
                let report = block.solve(&mail)?;
                store.put(index, block.into(), true)?;
                Ok((index, report))
            },
            |post, (index, report)| {
                reached += usize::from(!post.schedule.was_solved(index));
                progress.set(reached);
                post.finish(index, &report, &store.scratch)
            },
        )?;
        Ok(Solved {
            plan,
            crew,
            store,
            post,
        })
    }
}

impl Solved<'_> {
    /// Gives each block in turn, unless it was not reached, to `work` on any thread. It comes with its
    /// last mail. The results go to `finish` in order.
    pub fn drain<T: Send>(
        &mut self,
        work: impl Fn(usize, Option<(Block, Vec<u8>)>) -> Result<T> + Sync,
        mut finish: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let (store, post, blocks) = (&self.store, &mut self.post, self.plan.blocks());
        let progress = Progress::new("Writing", blocks);
        let (mut started, ahead) = (0, self.crew.0 + 1);
        self.crew.run(
            &mut (0, std::collections::BTreeMap::new()),
            |(finished, _)| {
                if started == blocks.min(*finished + ahead) {
                    return Ok(None);
                }
                started += 1;
                let mail = post.take_mail(started - 1, &store.scratch)?;
                Ok(Some((
                    started - 1,
                    post.schedule.was_solved(started - 1).then_some(mail),
                )))
            },
            |(index, mail)| {
                let block = mail.map(|mail| anyhow::Ok((store.take(index)?, mail)));
                Ok((index, work(index, block.transpose()?)?))
            },
            |(finished, waiting), (index, result)| {
                waiting.insert(index, result);
                while let Some(result) = waiting.remove(finished) {
                    finish(result)?;
                    *finished += 1;
                }
                progress.set(*finished);
                Ok(())
            },
        )
    }

    pub fn route(self, is_partial: bool) -> Result<Option<Route>> {
        let (store, mut post) = (&self.store, self.post);
        post.put_away(&store.scratch)?;
        let (schedule, post) = (post.schedule.clone(), RefCell::new(post));
        schedule.route(&self.plan, is_partial, |index| {
            let mail = post.borrow_mut().take_mail(index, &store.scratch)?;
            let mut block = store.take(index)?;
            if !mail.is_empty() {
                block.solve(&mail)?;
            }
            let block = Arc::new(block);
            store.put(index, Arc::clone(&block), !mail.is_empty())?;
            Ok(block)
        })
    }
}

/// Says what reading the whole grid would have, of the parts that were read.
pub fn note_reading(map: &Map) {
    map.note_windows(&mut Reporter::reading());
}
