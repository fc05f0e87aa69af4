//! Where a layer of results goes, and in what format.

use crate::advice::Reporter;
use crate::input::extension_of;
use crate::output::{self, Staged};
use anyhow::{Result, bail, ensure};
use ignatius_draw::{Picture, Scene};
use ignatius_formats::{Map, PrjChange, Surface};
use std::io::{self, Write};
use std::path::Path;

/// How numbers and pictures are written.
#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
pub struct StyleArgs {
    /// Write costs as 32-bit floats, which keep seven digits
    #[arg(long)]
    pub float32: bool,

    /// Tile and compress each .tif
    #[arg(long)]
    pub compress: bool,

    /// A picture's heading
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

impl StyleArgs {
    /// Fails if a flag applies to none of the `targets`, of which `costs` is one.
    pub fn check(&self, costs: Option<Target>, targets: &[Target]) -> Result<()> {
        ensure!(
            !self.float32 || costs.is_some_and(|target| matches!(target.kind, Kind::Numbers(_))),
            "--float32 needs -o to name a file of numbers"
        );
        ensure!(
            !self.compress
                || targets
                    .iter()
                    .any(|target| matches!(target.kind, Kind::Numbers(Format::Geotiff))),
            "--compress needs an output that is a .tif"
        );
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Npy,
    Csv,
    Asc,
    Geotiff,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Numbers(Format),
    Picture(Picture),
    Geojson,
}

#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// `-` is standard output.
    pub path: &'a Path,
    pub kind: Kind,
}

impl<'a> Target<'a> {
    /// The extension gives the kind, which must be one that `is_allowed`. Standard output takes CSV.
    pub fn new(path: &'a Path, is_allowed: impl Fn(Kind) -> bool) -> Result<Self> {
        const KINDS: [(&[&str], Kind); 7] = [
            (&["npy"], Kind::Numbers(Format::Npy)),
            (&["csv"], Kind::Numbers(Format::Csv)),
            (&["asc"], Kind::Numbers(Format::Asc)),
            (&["tif", "tiff"], Kind::Numbers(Format::Geotiff)),
            (&["png"], Kind::Picture(Picture::Png)),
            (&["svg"], Kind::Picture(Picture::Svg)),
            (&["geojson", "json"], Kind::Geojson),
        ];
        let extension = if path == "-" {
            "csv".to_owned()
        } else {
            extension_of(path)
        };
        let allowed = || KINDS.iter().filter(|&&(_, kind)| is_allowed(kind));
        if let Some(&(_, kind)) = allowed().find(|(names, _)| names.contains(&&*extension)) {
            return Ok(Self { path, kind });
        }
        let mut names: Vec<_> = allowed()
            .map(|(names, _)| format!(".{}", names[0]))
            .collect();
        let last = names.pop().unwrap_or_default();
        bail!(
            "cannot write {}: its name must end in {} or {last}",
            path.display(),
            names.join(", ")
        )
    }

    pub fn is_geojson(&self) -> bool {
        matches!(self.kind, Kind::Geojson)
    }

    /// Fails if `map` has planes, and this kind of output cannot hold them.
    pub fn check_planes(&self, map: &Map, remedy: &str) -> Result<()> {
        let kind = match self.kind {
            _ if map.planes().is_none() => return Ok(()),
            Kind::Numbers(Format::Npy | Format::Geotiff) => return Ok(()),
            Kind::Numbers(Format::Csv) => "CSV",
            Kind::Numbers(Format::Asc) => "ESRI ASCII",
            Kind::Picture(_) => "this picture",
            Kind::Geojson => "GeoJSON",
        };
        bail!(
            "cannot write {}: {kind} cannot hold a stack of planes; {remedy}",
            self.path.display()
        )
    }

    /// Fails if the format cannot hold `map`, or say where it lies, or only by changing another's side file.
    pub fn check_placement(&self, map: &Map) -> Result<()> {
        self.check_planes(map, "write a .npy or .tif file")?;
        if !matches!(self.kind, Kind::Numbers(Format::Asc)) {
            return Ok(());
        }
        ensure!(
            map.geo.as_ref().is_none_or(|geo| geo.is_north_up()),
            "ESRI ASCII cannot hold a rotated or flipped grid; write a .tif"
        );
        let change = map.prj_change(self.path, &mut Vec::new());
        match change.and_then(|change| output::claim_on_prj(self.path, &change.path)) {
            Some(claim) => bail!(
                "cannot write {}: its coordinate system belongs in the .prj file beside it, but {claim}; \
                 give the output another name",
                self.path.display()
            ),
            None => Ok(()),
        }
    }

    /// The file that `fill` writes, ready to commit; or nothing if its reader has left.
    pub fn stage(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Vec<Staged>> {
        let file = output::stage(self.path, |out| fill(out));
        Ok(Vec::from_iter(output::despite_closed_pipe(file)?))
    }

    pub fn stage_picture(&self, picture: Picture, scene: &Scene) -> Result<Vec<Staged>> {
        self.stage(|out| Ok(picture.write(scene, out)?))
    }

    /// The file, and any that goes with it. Call this in a [pool](crate::pool::Pool::run).
    pub fn stage_numbers(
        &self,
        format: Format,
        mut surface: Surface,
        style: &StyleArgs,
        reporter: &mut Reporter,
    ) -> Result<Vec<Staged>> {
        (surface.is_float32, surface.is_compressed) = (style.float32, style.compress);
        if self.path == "-" {
            output::despite_closed_pipe(
                surface
                    .write_csv(io::stdout(), reporter)
                    .map_err(Into::into),
            )?;
            return Ok(Vec::new());
        }
        let file = output::stage(self.path, |out| {
            Ok(match format {
                Format::Npy => surface.write_npy(out, reporter),
                Format::Csv => surface.write_csv(out, reporter),
                Format::Asc => surface.write_asc(out, reporter),
                Format::Geotiff => surface.write_geotiff(out, reporter),
            }?)
        });
        let mut files = Vec::from_iter(output::despite_closed_pipe(file)?);
        if format == Format::Asc
            && let Some(grid) = files.first_mut()
            && let Some(PrjChange { path, text }) = surface.map().prj_change(self.path, reporter)
        {
            match text {
                Some(text) => files.push(output::stage(&path, |out| {
                    Ok(out.write_all(text.as_bytes())?)
                })?),
                None => grid.outdate(path),
            }
        }
        Ok(files)
    }
}

/// Finds what is wrong with some outputs' names, before any work is done.
pub fn check_names(paths: &[&Path], inputs: &[&Path]) -> Result<()> {
    for (index, path) in paths.iter().enumerate() {
        output::check(path, inputs)?;
        let repeated = paths[..index]
            .iter()
            .any(|other| output::same_place(path, other));
        ensure!(!repeated, "{} is given as an output twice", path.display());
    }
    Ok(())
}
