//! A monotone priority queue for keys that lie close together: a ring of buckets, one for each key.

use crate::model::{Error, memory};

/// Keys in the ring must be less than this apart.
pub(super) const SPAN: usize = 2048;
/// Ends a linked list.
const END: u32 = u32::MAX;

/// Buckets are linked lists in one pool, so that a small search makes few allocations.
#[derive(Clone, Copy)]
struct Node<T> {
    item: T,
    next: u32,
}

pub(super) struct Ring<T> {
    /// The first node of each bucket. A key's bucket is the key modulo [`SPAN`].
    heads: [u32; SPAN],
    /// A bit for each bucket that is not empty, so that long gaps are skipped at once.
    occupied: [u64; SPAN / 64],
    nodes: Vec<Node<T>>,
    /// The first node of the list of unused nodes.
    free: u32,
    len: usize,
    /// No key in the ring is lower.
    pub now: u64,
}

impl<T: Copy> Ring<T> {
    pub fn new() -> Self {
        Self {
            heads: [END; _],
            occupied: [0; _],
            nodes: Vec::new(),
            free: END,
            len: 0,
            now: 0,
        }
    }

    pub fn clear(&mut self) {
        while self.pop(u64::MAX).is_some() {}
        self.now = 0;
    }

    /// A key outside the ring's span is taken as the nearest within it.
    #[inline(always)]
    pub fn push(&mut self, key: u64, item: T) -> Result<(), Error> {
        let bucket = key.max(self.now).min(self.now + SPAN as u64 - 1) as usize % SPAN;
        let node = Node {
            item,
            next: self.heads[bucket],
        };
        self.heads[bucket] = match self.nodes.get_mut(self.free as usize) {
            Some(unused) => {
                let next_free = std::mem::replace(unused, node).next;
                std::mem::replace(&mut self.free, next_free)
            }
            None => {
                memory::push(&mut self.nodes, node)?;
                self.nodes.len() as u32 - 1
            }
        };
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        self.len += 1;
        Ok(())
    }

    /// Takes an item with the lowest key, unless that is above `until`.
    #[inline(always)]
    pub fn pop(&mut self, until: u64) -> Option<T> {
        if self.len == 0 {
            return None;
        }
        let mut key = self.now;
        if self.heads[key as usize % SPAN] == END {
            let bits = loop {
                match self.occupied[key as usize % SPAN / 64] >> (key % 64) {
                    // The rest of this word's buckets are empty: go on with the next word.
                    0 => key = (key | 63) + 1,
                    bits => break bits,
                }
            };
            key += u64::from(bits.trailing_zeros());
        }
        if key > until {
            return None;
        }
        let bucket = key as usize % SPAN;
        let head = self.heads[bucket];
        let node = &mut self.nodes[head as usize];
        let next = std::mem::replace(&mut node.next, self.free);
        self.heads[bucket] = next;
        self.free = head;
        self.now = key;
        let is_now_empty = next == END;
        self.occupied[bucket / 64] &= !(u64::from(is_now_empty) << (bucket % 64));
        self.len -= 1;
        Some(node.item)
    }
}
