//! The YAML file of a robot's map, as the map server of Nav2 reads it.

use crate::Source;
use crate::crs::Crs;
use crate::error::{OrInvalid, Result, bail, ensure};
use crate::grids::sidecar::{self, Placement, SideFiles};
use std::path::{Path, PathBuf};
use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

/// A map's YAML is a few lines. Large files of that kind are not read.
const LONGEST_FILE: u64 = 1 << 20;
/// The grey that ROS saves unknown cells as.
pub const UNKNOWN_GREY: u8 = 205;

#[derive(Debug)]
pub struct RosMap {
    pub path: PathBuf,
    /// Metres a pixel.
    resolution: f64,
    /// The x, y and yaw of the bottom left corner.
    origin: [f64; 3],
    mode: Mode,
    /// Whether light pixels are the occupied ones.
    is_negated: bool,
}

/// How a pixel's darkness, from 0 to 1, tells its occupancy. Nav2 compares them as `f32`.
#[derive(Clone, Copy, Debug)]
enum Mode {
    /// It is free up to this, and otherwise occupied or unknown.
    Trinary { free: f32 },
    /// The occupancy rises evenly between the two.
    Scale { free: f32, occupied: f32 },
    /// The pixel's level is the occupancy in percent.
    Raw,
}

impl RosMap {
    /// The map and its picture, if `source` is a map's YAML file.
    pub fn named_by(source: &Source) -> Result<Option<(Self, Source)>> {
        let has_key = |key: &[u8]| memchr::memmem::find(source.head(), key).is_some();
        let is_yaml = matches!(&*source.extension(), "yaml" | "yml")
            || has_key(b"image:")
                && has_key(b"resolution:")
                && str::from_utf8(source.head()).is_ok();
        let Some(path) = source.path().filter(|_| is_yaml) else {
            return Ok(None);
        };
        let Some(yaml) = text_of(path, "image")
            .map(|text| parse(&text))
            .transpose()?
        else {
            return Ok(None);
        };
        let Some(image) = yaml["image"].as_str() else {
            return Ok(None);
        };
        let map = Self::new(&yaml, path)?;
        let (named, beside) = (
            path.with_file_name(image),
            path.with_file_name(last_part(image)),
        );
        let picture = if named.exists() || !beside.exists() {
            named
        } else {
            beside
        };
        // A pipe could keep us waiting for ever.
        ensure!(
            picture.is_file(),
            "its image {} is not there",
            picture.display()
        );
        let opened = Source::open(&picture)
            .map_err(|error| error.within(format_args!("its image {}", picture.display())))?;
        Ok(Some((map, opened)))
    }

    /// That of the YAML file whose `image` is the `picture`, if there is one beside it.
    pub fn beside(picture: &Path) -> Result<Option<Self>> {
        let name = picture.file_name().unwrap_or_default().to_string_lossy();
        for path in SideFiles::of(Some(picture)).all_with_extensions(&["yaml", "yml"]) {
            let Some(text) = text_of(&path, &name).filter(|text| text.contains("resolution"))
            else {
                continue;
            };
            let within = |error: crate::Error| error.within(path.display());
            let yaml = parse(&text).map_err(within)?;
            if yaml["image"].as_str().map(last_part) == Some(&name) {
                return Self::new(&yaml, &path).map(Some).map_err(within);
            }
        }
        Ok(None)
    }

    fn new(yaml: &Yaml, path: &Path) -> Result<Self> {
        let number = |value: &Yaml, key: &str| {
            let quoted = || value.as_str()?.parse().ok();
            let number = value.as_f64().or(value.as_i64().map(|whole| whole as f64));
            (number.or_else(quoted))
                .filter(|number| number.is_finite())
                .or_invalid(format_args!("{key} must be a number"))
        };
        let threshold = |key| {
            let share = number(&yaml[key], key)?;
            ensure!((0.0..=1.0).contains(&share), "{key} must be from 0 to 1");
            Ok(share as f32)
        };
        let resolution = number(&yaml["resolution"], "resolution")?;
        ensure!(resolution > 0.0, "resolution must be above 0");
        let Some([x, y, yaw]) = yaml["origin"].as_vec().map(Vec::as_slice) else {
            bail!("origin must be three numbers: [x, y, yaw]");
        };
        let part = |value| number(value, "each part of origin");
        let mode = match &yaml["mode"] {
            Yaml::BadValue => "trinary".to_owned(),
            named => named.as_str().unwrap_or_default().to_lowercase(),
        };
        Ok(Self {
            path: path.to_owned(),
            resolution,
            origin: [part(x)?, part(y)?, part(yaw)?],
            mode: match &*mode {
                "trinary" => Mode::Trinary {
                    free: threshold("free_thresh")?,
                },
                "scale" => Mode::Scale {
                    free: threshold("free_thresh")?,
                    occupied: threshold("occupied_thresh")?,
                },
                "raw" => Mode::Raw,
                _ => bail!("mode must be trinary, scale or raw"),
            },
            is_negated: match yaml["negate"] {
                Yaml::Boolean(is_negated) => is_negated,
                Yaml::BadValue => false,
                ref value => number(value, "negate")? != 0.0,
            },
        })
    }

    /// The occupancy in percent of a pixel of this grey. `None` if it is wholly occupied, or unknown.
    pub fn occupancy(&self, grey: u8) -> Option<u8> {
        let brightness = f32::from(grey) / 255.0;
        let darkness = if self.is_negated {
            brightness
        } else {
            1.0 - brightness
        };
        let percent = match self.mode {
            Mode::Raw => grey,
            Mode::Trinary { free } | Mode::Scale { free, .. } if darkness <= free => 0,
            Mode::Scale { free, occupied } if darkness < occupied => {
                ((darkness - free) / (occupied - free) * 100.0).round() as u8
            }
            _ => 100,
        };
        (percent < 100).then_some(percent)
    }

    /// Whether a cell is either free or a wall.
    pub fn is_trinary(&self) -> bool {
        matches!(self.mode, Mode::Trinary { .. })
    }

    /// The least alpha of a known pixel, in a picture whose opaque ones have `white`.
    pub fn least_alpha(&self, white: u16) -> u16 {
        if matches!(self.mode, Mode::Raw) {
            0
        } else {
            white
        }
    }

    /// Of a picture of so many rows.
    pub fn placement(&self, rows: usize) -> Placement {
        let ([x, y, yaw], height) = (self.origin, rows as f64);
        let (sin, cos) = (yaw.sin() * self.resolution, yaw.cos() * self.resolution);
        Placement {
            transform: Some([x - height * sin, cos, sin, y + height * cos, sin, -cos]),
            crs: Crs::from_text(r#"LOCAL_CS["map",UNIT["metre",1]]"#),
            ..Placement::default()
        }
    }
}

/// The text of a file, if it is short and has the `word`.
fn text_of(path: &Path, word: &str) -> Option<String> {
    path.metadata()
        .ok()
        .filter(|file| file.len() <= LONGEST_FILE)?;
    sidecar::read_text(path)
        .ok()
        .filter(|text| text.contains(word))
}

fn parse(text: &str) -> Result<Yaml> {
    // Aliases can make a few lines into gigabytes, and no map has them.
    ensure!(
        !Scanner::new(text.chars()).any(|token| matches!(token.1, TokenType::Alias(_))),
        "its YAML has an alias, which is not read; write the value out"
    );
    let documents = YamlLoader::load_from_str(text).or_invalid("its YAML is damaged")?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The file's name. The rest of an `image` is often a path on the machine where the map was saved.
fn last_part(image: &str) -> &str {
    image.rsplit(['/', '\\']).next().unwrap_or(image)
}
