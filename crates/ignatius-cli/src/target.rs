//! Where a layer of results goes, and in what format.

use crate::advice::Reporter;
use crate::input::extension_of;
use crate::output::{self, Staged};
use crate::scratch::temporary_file;
use anyhow::{Result, bail, ensure};
use ignatius_draw::{Picture, Scene};
use ignatius_formats::large::Contents;
use ignatius_formats::{GeoJson, Map, PrjChange, Source, Surface};
use std::io::{self, BufWriter, Write};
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
    /// What a raster of costs holds, if it is written in blocks.
    pub fn costs_in_blocks(&self) -> Contents<'static> {
        match self.float32 {
            true => Contents::Float32Costs,
            false => Contents::Costs,
        }
    }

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
    /// GeoJSON, or a layer of a GeoPackage.
    Features,
}

#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// `-` is standard output.
    pub path: &'a Path,
    pub kind: Kind,
    /// Its name, if it is a layer of the GeoPackage at that path.
    pub layer: Option<&'a str>,
}

impl<'a> Target<'a> {
    /// The extension gives the kind, which must be one that `is_allowed`. Standard output takes CSV.
    /// In a GeoPackage it is called `layer`, unless the path ends in another name, as `study.gpkg:name` does.
    pub fn new(path: &'a Path, layer: &'a str, is_allowed: impl Fn(Kind) -> bool) -> Result<Self> {
        if let Some(target) = Self::of_layer(path, layer).filter(|target| is_allowed(target.kind)) {
            return Ok(target);
        }
        const KINDS: [(&[&str], Kind); 8] = [
            (&["npy"], Kind::Numbers(Format::Npy)),
            (&["csv"], Kind::Numbers(Format::Csv)),
            (&["asc"], Kind::Numbers(Format::Asc)),
            (&["tif", "tiff"], Kind::Numbers(Format::Geotiff)),
            (&["png"], Kind::Picture(Picture::Png)),
            (&["svg"], Kind::Picture(Picture::Svg)),
            (&["geojson", "json"], Kind::Features),
            (&["gpkg"], Kind::Features),
        ];
        let extension = if path == "-" {
            "csv".to_owned()
        } else {
            extension_of(path)
        };
        let allowed = || KINDS.iter().filter(|&&(_, kind)| is_allowed(kind));
        if let Some(&(_, kind)) = allowed().find(|(names, _)| names.contains(&&*extension)) {
            return Ok(Self {
                path,
                kind,
                layer: None,
            });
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

    /// `None` unless the path names a GeoPackage.
    pub fn of_layer(path: &'a Path, layer: &'a str) -> Option<Self> {
        let (path, named) = Source::split_layer(path);
        (extension_of(path) == "gpkg").then_some(Self {
            path,
            kind: Kind::Features,
            layer: named.or(Some(layer)),
        })
    }

    /// Another layer of the same GeoPackage.
    pub fn beside(self, layer: &'a str) -> Self {
        Self {
            layer: Some(layer),
            ..self
        }
    }

    /// A table or other text, whatever its name.
    pub fn table(path: &'a Path) -> Self {
        Self {
            path,
            kind: Kind::Numbers(Format::Csv),
            layer: None,
        }
    }

    /// Whether a name suits a table that is CSV.
    pub fn may_be_csv(path: &Path) -> bool {
        matches!(&*extension_of(path), "csv" | "txt" | "")
    }

    pub fn has_features(&self) -> bool {
        matches!(self.kind, Kind::Features)
    }

    /// Why it cannot be written from a search in blocks, if so.
    pub fn obstacle_to_blocks(&self) -> Option<String> {
        let name = match self.kind {
            Kind::Numbers(Format::Geotiff | Format::Npy) | Kind::Features => return None,
            _ if self.path == "-" => "standard output".to_owned(),
            _ => self.path.display().to_string(),
        };
        Some(format!(
            "{name} cannot be written in parts, for which a raster must be a .tif or .npy file"
        ))
    }

    /// The format that an [`Encoder`](ignatius_formats::large::Encoder) writes it in.
    pub fn block_format(&self) -> ignatius_formats::Format {
        match self.kind {
            Kind::Numbers(Format::Npy) => ignatius_formats::Format::Npy,
            _ => ignatius_formats::Format::Geotiff,
        }
    }

    /// Fails if `map` has planes, and this kind of output cannot hold them.
    pub fn check_planes(&self, map: &Map, remedy: &str) -> Result<()> {
        let kind = match self.kind {
            _ if map.planes().is_none() => return Ok(()),
            Kind::Numbers(Format::Npy | Format::Geotiff) => return Ok(()),
            Kind::Numbers(Format::Csv) => "CSV",
            Kind::Numbers(Format::Asc) => "ESRI ASCII",
            Kind::Picture(_) => "this picture",
            Kind::Features if self.layer.is_some() => "a GeoPackage",
            Kind::Features => "GeoJSON",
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
        if self.path == "-" {
            return output::despite_closed_pipe(fill(&mut io::stdout())).map(|_| Vec::new());
        }
        let file = output::stage(self.path, |out| fill(out));
        Ok(Vec::from_iter(output::despite_closed_pipe(file)?))
    }

    /// The same for the features that `fill` writes with `geojson`.
    pub fn stage_features(
        &self,
        geojson: &GeoJson,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<Vec<Staged>> {
        let Some(layer) = self.layer else {
            return self.stage(fill);
        };
        let attempt = || {
            let mut out = BufWriter::with_capacity(1 << 16, temporary_file()?.0);
            fill(&mut out)?;
            anyhow::Ok(out.into_inner().map_err(|failure| failure.into_error())?)
        };
        let features = attempt().map_err(|error| output::blame(error, self.path))?;
        Ok(vec![Staged::of_layer(
            self.path,
            geojson.layer(layer, features),
        )])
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
pub fn check_names(targets: &[Target], inputs: &[&Path]) -> Result<()> {
    for (index, &Target { path, layer, .. }) in targets.iter().enumerate() {
        match layer {
            Some(layer) => output::check_layer(path, layer)?,
            None => output::check(path, inputs)?,
        }
        let is_same = |other: &Target| {
            output::same_place(path, other.path)
                && layer
                    .zip(other.layer)
                    .is_none_or(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        ensure!(
            !targets[..index].iter().any(is_same),
            "{} is given as an output twice",
            path.display()
        );
    }
    Ok(())
}
