//! `field` in blocks: solves and writes a block at a time.

use super::layers::Layers;
use super::sources::Sources;
use crate::advice::Reporter;
use crate::large::{self, Aim, Allowance};
use crate::output::{self, Draft, cannot_write};
use crate::target::{Format, Kind, Target};
use anyhow::{Context, Result};
use ignatius::FieldOptions;
use ignatius_formats::large::{BlockWriter, Contents, Encoder};
use ignatius_formats::{Format as FileFormat, Map};
use std::sync::Arc;

/// Why some output cannot be written in blocks, if so.
pub fn obstacle(layers: &Layers) -> Option<String> {
    let is_whole = |it: &Target| !matches!(it.kind, Kind::Numbers(Format::Geotiff | Format::Npy));
    let name = match layers.targets().find(is_whole)?.path {
        path if path == "-" => "standard output".to_owned(),
        path => path.display().to_string(),
    };
    Some(format!(
        "{name} cannot be written in parts, for which an output must be a .tif or .npy file"
    ))
}

fn format_of(target: Target) -> FileFormat {
    match target.kind {
        Kind::Numbers(Format::Npy) => FileFormat::Npy,
        _ => FileFormat::Geotiff,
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
            format_of(target),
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
