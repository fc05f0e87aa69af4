//! The routes from the corners to their hubs.
//!
//! Each hub's tree is cut into chains, the longest first, and a chain's corners lie side by side. So
//! reading a route runs through memory, where a pointer to each parent would miss the cache.

use super::corners::Lists;
use super::ranking::Branch;
use crate::model::{Error, memory};

/// Marks a word that ends a chain. Its other bits are the place at which the route goes on.
const JOIN: u32 = 1 << 31;
/// Follows a hub.
const END: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Trees {
    /// Corners, each followed by its parent, a [`JOIN`] or the [`END`].
    words: Vec<u32>,
    /// For each entry of the labels, the place in `words` of its corner in its hub's tree.
    pub places: Vec<u32>,
    /// For each branch of the tree being added.
    layout: Vec<Chain>,
}

/// A branch's part of its chain.
#[derive(Clone, Copy)]
struct Chain {
    /// The corners from the branch down to its deepest leaf, or 0 once a child has joined its chain.
    height: u32,
    /// The branch's place in [`Trees::words`].
    place: u32,
}

impl Trees {
    pub fn bytes(&self) -> u64 {
        size_of_val(&self.words[..]) as u64
    }

    /// Adds the next hub's tree.
    pub fn add(&mut self, tree: &[Branch]) -> Result<(), Error> {
        self.layout.clear();
        let leaf = Chain {
            height: 1,
            place: 0,
        };
        memory::grow(&mut self.layout, tree.len(), leaf)?;
        for (index, branch) in tree.iter().enumerate().skip(1).rev() {
            let height = self.layout[index].height + 1;
            let parent_height = &mut self.layout[branch.parent as usize].height;
            *parent_height = height.max(*parent_height);
        }
        self.words.try_reserve(2 * tree.len())?;
        for (index, branch) in tree.iter().enumerate() {
            let height = self.layout[index].height;
            let Chain {
                height: parent_height,
                place: parent_place,
            } = &mut self.layout[branch.parent as usize];
            let place = if *parent_height == height + 1 {
                // No other child may carry on the parent's chain.
                *parent_height = 0;
                *parent_place - 1
            } else {
                let place = self.words.len() as u32 + height - 1;
                let end = if index == 0 {
                    END
                } else {
                    JOIN | *parent_place
                };
                self.words.resize(place as usize + 2, end);
                place
            };
            self.layout[index].place = place;
            self.words[place as usize] = branch.corner;
        }
        Ok(())
    }

    /// Ties the trees to the finished labels, whose entries are in the same order of hubs.
    pub fn finish<K>(&mut self, labels: &Lists<K>) -> Result<(), Error> {
        self.layout = Vec::new();
        self.words.shrink_to_fit();
        self.places = memory::filled(labels.items.len(), 0)?;
        let mut entries = memory::collect(labels.starts.iter().copied())?;
        for (place, &word) in self
            .words
            .iter()
            .enumerate()
            .filter(|&(_, &word)| word < JOIN)
        {
            self.places[entries[word as usize] as usize] = place as u32;
            entries[word as usize] += 1;
        }
        Ok(())
    }

    /// The corners from the owner of a label's entry to the entry's hub, both included.
    #[inline(always)]
    pub fn to_hub(&self, entry: usize) -> impl Iterator<Item = u32> {
        let mut place = self.places[entry] as usize;
        std::iter::from_fn(move || {
            match self.words[place] {
                END => return None,
                word @ JOIN.. => place = (word - JOIN) as usize,
                _ => {}
            }
            place += 1;
            Some(self.words[place - 1])
        })
    }
}
