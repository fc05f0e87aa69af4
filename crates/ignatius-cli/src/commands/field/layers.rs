//! The outputs of `field`: cost, nearest source and direction.

use super::target::Target;
use crate::{output, overlay};
use anyhow::{Result, ensure};
use ignatius::{Field, Source};
use ignatius_draw::{Picture, Scene};
use ignatius_formats::{Map, Surface};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
#[group(required = true, multiple = true)]
pub struct LayerArgs {
    /// The cost at each cell; .png or .svg draws it, and - prints it as CSV
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Each cell's nearest source, numbered from 0: first --from, then --from-xy, then --sources
    #[arg(long, value_name = "FILE")]
    nearest: Option<PathBuf>,

    /// Each cell's step back to its nearest source: 0 at a source, 1 right, then clockwise to 8;
    /// knight's moves 9 to 16; a link 17
    #[arg(long, value_name = "FILE")]
    direction: Option<PathBuf>,
}

impl LayerArgs {
    fn picture(&self) -> Option<(Picture, &Path)> {
        let path = self.output.as_deref()?;
        let still = Picture::of(path).filter(|picture| !matches!(picture, Picture::Gif));
        Some((still?, path))
    }

    /// Where the costs, the nearest sources and the directions go as numbers.
    fn targets(&self) -> Result<[Option<Target<'_>>; 3]> {
        let costs = self.output.as_deref().filter(|_| self.picture().is_none());
        let paths = [costs, self.nearest.as_deref(), self.direction.as_deref()];
        let [costs, nearest, direction] = paths.map(|path| path.map(Target::new).transpose());
        Ok([costs?, nearest?, direction?])
    }

    /// Finds what is wrong with the outputs' names, before any work is done.
    pub fn check(&self, inputs: &[&Path]) -> Result<()> {
        self.targets()?;
        let paths = [&self.output, &self.nearest, &self.direction];
        let paths: Vec<_> = paths.into_iter().flatten().collect();
        for (index, path) in paths.iter().enumerate() {
            output::check(path, inputs)?;
            let repeated = paths[..index]
                .iter()
                .any(|other| output::same_place(path, other));
            ensure!(!repeated, "{} is given as an output twice", path.display());
        }
        Ok(())
    }

    pub fn check_placement(&self, map: &Map) -> Result<()> {
        self.targets()?
            .iter()
            .flatten()
            .try_for_each(|target| target.check_placement(map))
    }

    /// Writes every output, or none.
    pub fn write(&self, map: &Map, field: &Field, sources: &[Source]) -> Result<()> {
        let numbers: Vec<_> = (0..).take(sources.len()).collect();
        let surfaces = [
            Surface::costs(map, field),
            Surface::nearest(map, field, &numbers),
            Surface::directions(map, field),
        ];
        let mut staged = Vec::new();
        for (target, surface) in self.targets()?.into_iter().zip(surfaces) {
            if let Some(target) = target {
                let files = output::despite_closed_pipe(target.stage(surface))?;
                staged.extend(files.into_iter().flatten());
            }
        }
        if let Some((picture, path)) = self.picture() {
            let cells: Vec<_> = sources.iter().map(Source::cell).collect();
            let scene = Scene {
                overlay: overlay::of(map),
                ..Scene::of_field(&map.grid, field, &cells)
            };
            let file = output::stage(path, |out| picture.write(&scene, out));
            staged.extend(output::despite_closed_pipe(file)?);
        }
        output::commit(staged)
    }
}
