//! `field --memory`: solves and writes a block at a time.

use super::layers::Layers;
use super::sources::Sources;
use crate::advice::Reporter;
use crate::large::{self, Aim, Allowance};
use crate::output::{self, Draft, cannot_write};
use crate::target::{Format, Kind, Target};
use anyhow::{Context, Result, bail};
use ignatius::FieldOptions;
use ignatius_formats::large::{BlockWriter, Contents, Encoder};
use ignatius_formats::{Format as FileFormat, Map};
use std::sync::Arc;

/// Fails unless every output can be written in blocks.
pub fn check(layers: &Layers) -> Result<()> {
    layers
        .targets()
        .try_for_each(|target| format_of(target).map(drop))
}

fn format_of(target: Target) -> Result<FileFormat> {
    match target.kind {
        Kind::Numbers(Format::Geotiff) => Ok(FileFormat::Geotiff),
        Kind::Numbers(Format::Npy) => Ok(FileFormat::Npy),
        _ => bail!(
            "{}: with --memory, an output must be a .tif or .npy file, which can be written in parts",
            cannot_write(target.path)
        ),
    }
}

/// Writes every output, or none.
pub fn run(
    allowance: Allowance,
    map: &Map,
    sources: &Sources,
    options: FieldOptions,
    layers: &Layers,
) -> Result<()> {
    let ids = layers.nearest.map(|_| sources.whole_ids()).transpose()?;
    let costs = match layers.style().float32 {
        true => Contents::Float32Costs,
        false => Contents::Costs,
    };
    let outputs = [
        layers.costs.map(|target| (target, costs)),
        layers.nearest.zip(ids.as_deref().map(Contents::Nearest)),
        layers
            .direction
            .map(|target| (target, Contents::Directions)),
    ];
    let outputs = Vec::from_iter(outputs.into_iter().flatten());
    let is_traced = layers.nearest.or(layers.direction).is_some();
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
            format_of(target)?,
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
    output::commit(staged.collect::<Result<Vec<_>>>()?.into_iter().flatten())
}
