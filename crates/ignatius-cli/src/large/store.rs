//! Keeps blocks and their mail: in memory while there is room, and otherwise in a temporary file.

use crate::advice::advise;
use anyhow::Result;
use ignatius::blocks::{Block, Plan, Schedule};
use ignatius_formats::Map;
use ignatius_formats::large::Scratch;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
struct Slot {
    hot: Option<Arc<Block>>,
    /// When it last became hot.
    turn: u64,
    /// It differs from what is saved.
    is_changed: bool,
    /// Its room in the file, and how much of that it fills.
    room: Range<u64>,
    saved: usize,
}

pub struct Store<'a> {
    map: &'a Map,
    plan: Arc<Plan>,
    pub scratch: Scratch,
    slots: Vec<Mutex<Slot>>,
    /// The hot blocks by their turns, and the last turn given.
    hot: Mutex<(BTreeMap<u64, usize>, u64)>,
    most_hot: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Store<'a> {
    pub fn new(map: &'a Map, plan: &Arc<Plan>, scratch: Scratch, most_hot: usize) -> Self {
        Self {
            map,
            plan: Arc::clone(plan),
            scratch,
            slots: (0..plan.blocks()).map(|_| Mutex::default()).collect(),
            hot: Mutex::default(),
            most_hot,
        }
    }

    /// A block that nothing else is using, as it was last put.
    pub fn take(&self, index: usize) -> Result<Block> {
        let mut slot = lock(&self.slots[index]);
        if let Some(block) = slot.hot.take() {
            lock(&self.hot).0.remove(&slot.turn);
            return Ok(Arc::into_inner(block).expect("a block has one user at a time"));
        }
        let window = self.map.window(&self.plan, index).map_err(advise)?;
        let mut saved = vec![0; slot.saved];
        self.scratch.read(slot.room.start, &mut saved)?;
        Ok(Block::new(&self.plan, index, &window, &saved)?)
    }

    /// Keeps a block, and makes room by saving the one that has waited longest.
    pub fn put(&self, index: usize, block: Arc<Block>, is_changed: bool) -> Result<()> {
        let oldest = {
            let (mut slot, mut hot) = (lock(&self.slots[index]), lock(&self.hot));
            hot.1 += 1;
            (slot.hot, slot.turn) = (Some(block), hot.1);
            slot.is_changed |= is_changed;
            hot.0.insert(slot.turn, index);
            (hot.0.len() > self.most_hot)
                .then(|| hot.0.pop_first())
                .flatten()
        };
        let Some((turn, index)) = oldest else {
            return Ok(());
        };
        let mut slot = lock(&self.slots[index]);
        // Another thread may have taken it meanwhile.
        let is_oldest = slot.turn == turn;
        if let Some(block) = slot.hot.take_if(|_| is_oldest).filter(|_| slot.is_changed) {
            let saved = block.save()?;
            if saved.len() as u64 > slot.room.end - slot.room.start {
                // Most systems give no disk to the part that is never written.
                let cells: usize = self.plan.cells(index).iter().map(Range::len).product();
                let room = (saved.len() / 4 * 5).max(cells * 9).max(saved.len());
                let start = self.scratch.reserve(room);
                slot.room = start..start + room as u64;
            }
            self.scratch.write(slot.room.start, &saved)?;
            (slot.saved, slot.is_changed) = (saved.len(), false);
        }
        Ok(())
    }
}

/// A schedule whose mail goes to a file when there is too much of it.
pub struct Post {
    pub schedule: Schedule,
    /// For each block, the place and the size of each lot in the file, the oldest first.
    filed: Vec<Vec<(u64, usize)>>,
    most_bytes: usize,
}

impl Post {
    pub fn new(schedule: Schedule, blocks: usize, most_bytes: usize) -> Self {
        Self {
            schedule,
            filed: vec![Vec::new(); blocks],
            most_bytes,
        }
    }

    pub fn start(&mut self, scratch: &Scratch) -> Result<Option<(usize, Vec<u8>)>> {
        let Some((index, latest)) = self.schedule.start() else {
            return Ok(None);
        };
        Ok(Some((index, self.after_filed(index, latest, scratch)?)))
    }

    pub fn finish(&mut self, index: usize, report: &[u8], scratch: &Scratch) -> Result<()> {
        self.schedule.finish(index, report)?;
        // Putting away looks at every block, which a few bytes for each must repay.
        if self.schedule.mail_bytes() > self.most_bytes.max(32 * self.filed.len()) {
            self.put_away(scratch)?;
        }
        Ok(())
    }

    pub fn take_mail(&mut self, index: usize, scratch: &Scratch) -> Result<Vec<u8>> {
        let latest = self.schedule.take_mail(index);
        self.after_filed(index, latest, scratch)
    }

    /// Moves all the mail to the file.
    pub fn put_away(&mut self, scratch: &Scratch) -> Result<()> {
        for (index, filed) in self.filed.iter_mut().enumerate() {
            let mail = self.schedule.take_mail(index);
            if !mail.is_empty() {
                let place = scratch.reserve(mail.len());
                scratch.write(place, &mail)?;
                filed.push((place, mail.len()));
            }
        }
        Ok(())
    }

    fn after_filed(&mut self, index: usize, latest: Vec<u8>, scratch: &Scratch) -> Result<Vec<u8>> {
        let mut mail = Vec::new();
        for (place, len) in std::mem::take(&mut self.filed[index]) {
            let start = mail.len();
            mail.resize(start + len, 0);
            scratch.read(place, &mut mail[start..])?;
        }
        mail.extend(latest);
        Ok(mail)
    }
}
