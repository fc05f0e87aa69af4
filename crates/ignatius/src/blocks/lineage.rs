//! Passing on where routes come from, once the costs are final.
//!
//! Each cell that another block can see has a [`Tag`]. Its steps back end at a source or at a port,
//! and that end is remembered. So when a port's source changes, the cell's follows at once. Only a
//! nearer way off free ground makes the block choose its steps again.

use super::mail::{DAMAGED, Kind, Letter, Reader, Tag, Writer};
use super::roots::{Origin, Rooted, Traced};
use super::window::{Border, Outlet, Window};
use crate::model::{Cell, Cost, Error, Step, memory};
use crate::search::Query;
use crate::weights::Graph;
use std::collections::BTreeMap;

/// A reached cell of the block that is in another's rim, or that a link leaves.
#[derive(Clone, Copy)]
struct Export {
    index: u32,
    origin: Origin,
    /// As last sent.
    tag: Tag,
}

#[derive(Default)]
pub(super) struct Lineage {
    has_plateau: bool,
    /// By port.
    tags: BTreeMap<u32, Tag>,
    /// Sorted by index. `None` until the block's steps are first chosen.
    exports: Option<Vec<Export>>,
}

impl Lineage {
    /// Takes the tags of some ports, and reports those of our own cells that change.
    pub fn pass_on(
        &mut self,
        window: &Window,
        tags: &[(u32, Tag)],
        report: &mut Writer,
    ) -> Result<(), Error> {
        let mut has_new_exits = false;
        for &(port, tag) in tags {
            has_new_exits |= self.tags.insert(port, tag).unwrap_or(Tag::UNKNOWN).exit != tag.exit;
        }
        let borders = window.borders();
        let mut new = match &self.exports {
            Some(old) if !(self.has_plateau && has_new_exits) => old.clone(),
            _ => self.choose_steps(window, &borders)?,
        };
        for export in &mut new {
            export.tag.source = self.source_of(window, export.origin);
        }
        let change = |cell: Cell| {
            let index = window.shape.index(cell) as u32;
            let at = new.binary_search_by_key(&index, |it| it.index).ok()?;
            let old = self.exports.as_ref().and_then(|old| old.get(at));
            Some((old.map_or(Tag::UNKNOWN, |old| old.tag), new[at].tag)).filter(|(a, b)| a != b)
        };
        // A new source matters over any tight step, and a new exit over a free one.
        let matters = |(old, new): (Tag, Tag), is_free: bool| {
            (old.source != new.source && window.plan.sources.len() > 1)
                || (old.exit != new.exit && is_free)
        };
        let query = window.tracing_query();
        for border in &borders {
            let mut letter = Letter::new();
            for (cell, change) in (border.ours()).filter_map(|cell| Some((cell, change(cell)?))) {
                letter.records.tag(border.port(cell), change.1);
                let raw = window.raw(cell).ok_or(DAMAGED)?;
                let mut children = self.tight_steps_out(window, &query, cell, raw);
                if raw < letter.key && children.any(|is_free| matters(change, is_free)) {
                    letter.wake(raw);
                }
            }
            report.post(border.block, Kind::Tags, letter);
        }
        let mut letters = BTreeMap::new();
        for Outlet {
            cell,
            cost,
            block,
            port,
        } in window.links_out()
        {
            if let Some((change, raw)) = change(cell).zip(window.raw(cell)) {
                let letter = letters.entry(block).or_insert_with(Letter::new);
                letter.records.tag(port, change.1);
                let offer = window.plan.after_link(raw, cost);
                if window.plan.is_within_limit(offer) && matters(change, offer == raw) {
                    letter.wake(raw);
                }
            }
        }
        for (block, letter) in letters {
            report.post(block, Kind::Tags, letter);
        }
        self.exports = Some(new);
        Ok(())
    }

    /// For each tight move from a cell into the rim, whether it is free.
    fn tight_steps_out<'a>(
        &'a self,
        window: &'a Window,
        query: &'a Query,
        cell: Cell,
        raw: Cost,
    ) -> impl Iterator<Item = bool> {
        let graph = Graph::new(query.ahead(), &window.weights);
        (0..graph.table.moves.len() as Step).filter_map(move |step| {
            let child = graph.table.target(cell, step)?;
            let after = window.raw(child).filter(|_| !window.owns(child))?;
            let is_tight = match query.is_integral() {
                // Any dearer neighbour may have its cost across a triangle from here.
                _ if query.model.is_any_angle && after > raw => true,
                true => after.floor().checked_sub(raw.floor()).is_some_and(|rise| {
                    u128::try_from(rise) == Ok(graph.cost::<u128>(cell, step, child))
                }),
                false => after == raw.to_f64() + graph.cost::<f64>(cell, step, child),
            };
            is_tight.then_some(after == raw)
        })
    }

    /// The exports, with their origins and exits.
    fn choose_steps(&mut self, window: &Window, borders: &[Border]) -> Result<Vec<Export>, Error> {
        let seen = borders.iter().flat_map(Border::ours);
        let seen = seen.chain(window.links_out().map(|link| link.cell));
        let mut cells = Vec::from_iter(seen.filter(|&cell| window.raw(cell).is_some()));
        cells.sort_unstable();
        cells.dedup();

        let query = window.tracing_query();
        let mut rooted = Rooted::new(window, &query)?;
        self.has_plateau = rooted.has_plateau();
        let mut exits = Vec::from_iter(cells.iter().map(|&cell| rooted.own_exit(cell)));
        if self.has_plateau {
            // For each cell of the window, its position among the exports if it is one.
            let mut positions = memory::filled(window.shape.len(), u32::MAX)?;
            for (position, &cell) in cells.iter().enumerate() {
                positions[window.shape.index(cell)] = position as u32;
            }
            rooted.drain(&self.tags, |cell, found| {
                if let Some(exit) = exits.get_mut(positions[window.shape.index(cell)] as usize) {
                    *exit = found;
                }
            })?;
        }
        let origins = rooted.origins(&cells)?;
        memory::collect((0..cells.len()).map(|at| Export {
            index: window.shape.index(cells[at]) as u32,
            origin: origins[at],
            tag: Tag {
                exit: exits[at],
                ..Tag::UNKNOWN
            },
        }))
    }

    fn source_of(&self, window: &Window, origin: Origin) -> u32 {
        match origin {
            _ if window.plan.sources.len() == 1 => 0,
            Origin::Source(source) => source,
            Origin::Port(port) => self.tags.get(&port).unwrap_or(&Tag::UNKNOWN).source,
            Origin::Unknown => Tag::UNKNOWN.source,
        }
    }

    /// The source and the step of each of the block's own cells, given the last tags.
    pub fn trace(&mut self, window: &Window, tags: &[(u32, Tag)]) -> Result<Traced, Error> {
        self.tags.extend(tags.iter().copied());
        let query = window.tracing_query();
        let mut rooted = Rooted::new(window, &query)?;
        rooted.drain(&self.tags, |_, _| {})?;
        rooted.finish(|origin| self.source_of(window, origin))
    }

    pub fn save(&self, out: &mut Writer) {
        let exports = self.exports.as_deref().unwrap_or_default();
        out.word(self.has_plateau.into());
        out.word(self.tags.len() as u64);
        (self.tags.iter()).for_each(|(&port, &tag)| out.tag(port, tag));
        out.word(exports.len() as u64);
        for export in exports {
            out.tag(export.index, export.tag);
            out.word(match export.origin {
                Origin::Source(source) => u64::from(source),
                Origin::Port(port) => 1 << 32 | u64::from(port),
                Origin::Unknown => 2 << 32,
            });
        }
    }

    pub fn load(saved: &mut Reader<'_>) -> Result<Self, Error> {
        let has_plateau = saved.word()? != 0;
        let tags = (0..saved.word()?).map(|_| saved.tag());
        let tags = tags.collect::<Result<_, _>>()?;
        let exports = (0..saved.word()?).map(|_| {
            let ((index, tag), origin) = (saved.tag()?, saved.word()?);
            let origin = match origin >> 32 {
                0 => Origin::Source(origin as u32),
                1 => Origin::Port(origin as u32),
                _ => Origin::Unknown,
            };
            Ok(Export { index, origin, tag })
        });
        Ok(Self {
            has_plateau,
            tags,
            exports: Some(exports.collect::<Result<_, Error>>()?),
        })
    }
}
