//! The bytes that pass between blocks and their schedule, as little-endian 64-bit words.
//!
//! Mail is a run of sections, so two lots join end to end. A section is its [`Kind`], a count, and
//! that many records. Each record is for a *port* of the block: a cell of its window by its index,
//! or after those, one of the links that enter it.
//!
//! A report is letters, and then the least raw distance of the block's goals. A letter is the block
//! that it is for, its key, its length, and one section.

use crate::model::{Cost, Error};
use crate::trace::Exit;

const WORD: usize = size_of::<u64>();

pub(super) const DAMAGED: Error = Error::Rules {
    reason: "these bytes are damaged, or are not from a block of this plan",
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Raw distances that fell. For a link it is that of the far end.
    Distances,
    /// Tags that changed.
    Tags,
    /// The costs are final, so go on to tags. It has no records.
    Trace,
}

/// Where a cell's route comes from, as far as is known.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tag {
    pub exit: Exit,
    pub source: u32,
}

impl Tag {
    pub const UNKNOWN: Self = Self {
        exit: Exit::UNKNOWN,
        source: u32::MAX,
    };
}

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn word(&mut self, word: u64) {
        self.0.extend(word.to_le_bytes());
    }

    /// The start of a section, which its records must follow.
    pub fn section(&mut self, kind: Kind, count: usize) {
        self.word(kind as u64);
        self.word(count as u64);
    }

    /// An exact distance takes up to 73 bits.
    pub fn distance(&mut self, port: u32, raw: Cost, is_exact: bool) {
        let bits = match is_exact {
            true => raw.floor() as u128,
            false => raw.to_f64().to_bits().into(),
        };
        self.word(u64::from(port) << 32 | (bits >> 64) as u64);
        self.word(bits as u64);
    }

    pub fn tag(&mut self, port: u32, tag: Tag) {
        self.word(u64::from(port) << 32 | u64::from(tag.source));
        self.word(tag.exit.depth);
        self.word(tag.exit.position);
    }

    /// Adds a letter to a report, unless it is empty.
    pub fn post(&mut self, to: usize, kind: Kind, letter: Letter) {
        let Letter { key, records } = letter;
        let record_bytes = if kind == Kind::Tags {
            3 * WORD
        } else {
            2 * WORD
        };
        let bytes = records.0.len();
        if bytes > 0 {
            self.word(to as u64);
            self.word(key.to_bits());
            self.word((2 * WORD + bytes) as u64);
            self.section(kind, bytes / record_bytes);
            self.0.extend(records.0);
        }
    }
}

pub(super) struct Letter {
    /// The lowest raw distance for which its block must be solved again. Infinity if it can wait.
    pub key: f64,
    pub records: Writer,
}

impl Letter {
    pub fn new() -> Self {
        Self {
            key: f64::INFINITY,
            records: Writer::default(),
        }
    }

    pub fn wake(&mut self, raw: Cost) {
        self.key = self.key.min(raw.to_f64());
    }
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn word(&mut self) -> Result<u64, Error> {
        let (word, rest) = self.0.split_first_chunk().ok_or(DAMAGED)?;
        self.0 = rest;
        Ok(u64::from_le_bytes(*word))
    }

    pub fn distance(&mut self, is_exact: bool) -> Result<(u32, Cost), Error> {
        let (head, low) = (self.word()?, self.word()?);
        let raw = match is_exact {
            true => (i128::from(head as u32) << 64 | i128::from(low)).into(),
            false if f64::from_bits(low).is_finite() => f64::from_bits(low).into(),
            false => return Err(DAMAGED),
        };
        Ok(((head >> 32) as u32, raw))
    }

    pub fn tag(&mut self) -> Result<(u32, Tag), Error> {
        let head = self.word()?;
        let exit = Exit {
            depth: self.word()?,
            position: self.word()?,
        };
        let source = head as u32;
        Ok(((head >> 32) as u32, Tag { exit, source }))
    }

    /// The block that the next letter is for, its key, and its section.
    pub fn letter(&mut self) -> Result<(usize, f64, &'a [u8]), Error> {
        let (to, key, len) = (self.word()?, self.word()?, self.word()?);
        let (section, rest) = self.0.split_at_checked(len as usize).ok_or(DAMAGED)?;
        self.0 = rest;
        Ok((to as usize, f64::from_bits(key), section))
    }
}

/// Mail, opened.
#[derive(Default)]
pub(super) struct Mail {
    pub distances: Vec<(u32, Cost)>,
    /// The oldest first.
    pub tags: Vec<(u32, Tag)>,
    pub are_costs_final: bool,
}

impl Mail {
    pub fn open(bytes: &[u8], is_exact: bool, ports: usize) -> Result<Self, Error> {
        let (mut reader, mut mail) = (Reader(bytes), Self::default());
        while !reader.0.is_empty() {
            let (kind, count) = (reader.word()?, reader.word()?);
            let kinds = [Kind::Distances, Kind::Tags, Kind::Trace];
            match kinds.get(kind as usize).ok_or(DAMAGED)? {
                Kind::Distances => (0..count).try_for_each(|_| {
                    (reader.distance(is_exact)).map(|record| mail.distances.push(record))
                })?,
                Kind::Tags => {
                    (0..count).try_for_each(|_| reader.tag().map(|tag| mail.tags.push(tag)))?
                }
                Kind::Trace => mail.are_costs_final = true,
            }
        }
        let mut named = (mail.distances.iter().map(|record| record.0))
            .chain(mail.tags.iter().map(|record| record.0));
        match named.all(|port| (port as usize) < ports) {
            true => Ok(mail),
            false => Err(DAMAGED),
        }
    }
}
