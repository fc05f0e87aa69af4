//! `field` in blocks: solves and writes a block at a time.

use super::layers::{Layers, Placed};
use super::sources::Sources;
use crate::advice::Reporter;
use crate::large::{self, Aim, Allowance};
use crate::output::{self, Draft, cannot_write};
use anyhow::{Context, Result};
use ignatius::FieldOptions;
use ignatius_formats::Map;
use ignatius_formats::large::{BlockWriter, Contents, Encoder};
use std::sync::Arc;

/// Writes every output, or none.
pub fn run(
    allowance: Allowance,
    map: &Map,
    sources: &Sources,
    options: FieldOptions,
    (layers, placed): (&Layers, &Placed),
) -> Result<()> {
    let ids = layers
        .nearest
        .filter(|target| !target.has_features())
        .map(|_| sources.whole_ids())
        .transpose()?;
    let costs = layers.style().costs_in_blocks();
    let outputs = [
        layers.costs.map(|target| (target, costs)),
        layers.nearest.zip(ids.as_deref().map(Contents::Nearest)),
        layers
            .direction
            .map(|target| (target, Contents::Directions)),
    ];
    let outputs = Vec::from_iter(
        outputs
            .into_iter()
            .flatten()
            .filter(|(target, _)| !target.has_features()),
    );
    let spill = layers
        .go_by_rows()
        .then(|| large::spill_for(map))
        .transpose()?;
    let is_traced = layers.are_traced();
    let aim = if is_traced { Aim::Traces } else { Aim::Costs };
    let mut solved = allowance.solve(map, &sources.cells, options, aim)?;
    large::note_reading(map);

    let (plan, is_compressed) = (Arc::clone(&solved.plan), layers.style().compress);
    let (mut encoders, mut drafts, mut writers) = (Vec::new(), Vec::new(), Vec::new());
    for &(target, contents) in &outputs {
        encoders.push(Encoder::new(
            map,
            &plan,
            contents,
            target.block_format(),
            is_compressed,
        ));
        drafts.push(Draft::new(target.path, true)?);
    }
    let failed = |at: usize| cannot_write(outputs[at].0.path);
    for (at, (draft, encoder)) in drafts.iter_mut().zip(&encoders).enumerate() {
        let writer = BlockWriter::new(&mut draft.out, encoder, &mut Reporter::writing());
        writers.push(writer.with_context(|| failed(at))?);
    }
    solved.drain(
        |index, block| {
            let Some((mut block, mail)) = block else {
                return Ok(Vec::from_iter(
                    encoders.iter().map(|it| it.unreached(index)),
                ));
            };
            let traced = is_traced.then(|| block.trace(&mail)).transpose()?;
            let (nearest, steps) = traced.unwrap_or_default();
            if let Some(spill) = &spill {
                spill.put(&plan.cells(index), &block, &nearest)?;
            }
            let piece = |(at, encoder): (usize, &Encoder)| {
                (encoder.encode(index, &block, (&nearest, &steps))).with_context(|| failed(at))
            };
            encoders.iter().enumerate().map(piece).collect()
        },
        |pieces| {
            let mut pairs = writers.iter_mut().zip(&pieces).enumerate();
            pairs.try_for_each(|(at, (writer, piece))| {
                writer.write(piece).with_context(|| failed(at))
            })
        },
    )?;
    for (at, writer) in writers.into_iter().enumerate() {
        writer.finish().with_context(|| failed(at))?;
    }
    let staged = drafts
        .into_iter()
        .map(|draft| output::despite_closed_pipe(draft.finish()));
    let mut staged = Vec::from_iter(staged.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    drop(solved);
    if let Some(spill) = &spill {
        staged.extend(layers.stage_by_rows(placed, spill, sources)?);
    }
    output::commit(staged)
}
