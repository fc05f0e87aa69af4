//! The YAML file beside a robot's map, as the map server of ROS reads it.

use crate::crs::Crs;
use crate::error::{OrInvalid, Result, bail, ensure};
use crate::grids::sidecar::{self, Placement, SideFiles};
use std::path::{Path, PathBuf};
use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

/// A map's YAML is a few lines. Large files of that kind beside a picture are not read.
const LONGEST_FILE: u64 = 1 << 20;

pub struct RosMap {
    pub path: PathBuf,
    /// Metres a pixel.
    resolution: f64,
    /// The x, y and yaw of the bottom left corner.
    origin: [f64; 3],
    /// `None` if a pixel's level is its occupancy in percent.
    free_below: Option<f64>,
    /// Whether light pixels are the occupied ones.
    is_negated: bool,
}

impl RosMap {
    /// That of the YAML file whose `image` is the `picture`, if there is one beside it.
    pub fn beside(picture: &Path, side: &SideFiles) -> Result<Option<Self>> {
        for path in side.all_with_extensions(&["yaml", "yml"]) {
            let is_short = path.metadata().is_ok_and(|file| file.len() <= LONGEST_FILE);
            let name = picture.file_name().unwrap_or_default().to_string_lossy();
            let Some(text) = is_short.then(|| sidecar::read_text(&path).ok()).flatten() else {
                continue;
            };
            if !text.contains(&*name) || !text.contains("resolution") {
                continue;
            }
            let within = |error: crate::Error| error.within(path.display());
            // Aliases can make a few lines into gigabytes, and no map has them.
            if Scanner::new(text.chars()).any(|token| matches!(token.1, TokenType::Alias(_))) {
                bail!(
                    "{}: its YAML has an alias, which is not read; write the value out",
                    path.display()
                );
            }
            let documents = YamlLoader::load_from_str(&text).or_invalid("its YAML is damaged");
            let yaml = documents
                .map_err(within)?
                .into_iter()
                .next()
                .unwrap_or(Yaml::Null);
            // The path is often that of the machine on which the map was saved.
            let image = yaml["image"]
                .as_str()
                .and_then(|image| image.rsplit(['/', '\\']).next());
            if image == Some(&name) {
                return Self::new(&yaml, path.clone()).map(Some).map_err(within);
            }
        }
        Ok(None)
    }

    fn new(yaml: &Yaml, path: PathBuf) -> Result<Self> {
        let number = |value: &Yaml, key: &str| {
            let number = value.as_f64().or(value.as_i64().map(|whole| whole as f64));
            number
                .filter(|number| number.is_finite())
                .or_invalid(format_args!("{key} must be a number"))
        };
        let resolution = number(&yaml["resolution"], "resolution")?;
        ensure!(resolution > 0.0, "resolution must be above 0");
        let part =
            |index: usize| number(&yaml["origin"][index], "each of the three parts of origin");
        let free_below = match &*yaml["mode"].as_str().unwrap_or("trinary").to_lowercase() {
            "trinary" | "scale" => Some(number(&yaml["free_thresh"], "free_thresh")?),
            "raw" => None,
            _ => bail!("mode must be trinary, scale or raw"),
        };
        Ok(Self {
            path,
            resolution,
            origin: [part(0)?, part(1)?, part(2)?],
            free_below,
            is_negated: match yaml["negate"] {
                Yaml::Boolean(is_negated) => is_negated,
                Yaml::BadValue => false,
                ref value => number(value, "negate")? != 0.0,
            },
        })
    }

    /// Whether a pixel of this brightness, from 0 to 1, is known to be free.
    pub fn is_free(&self, brightness: f64) -> bool {
        let occupancy = if self.is_negated {
            brightness
        } else {
            1.0 - brightness
        };
        match self.free_below {
            Some(threshold) => occupancy < threshold,
            None => (brightness * 255.0).round() == 0.0,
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
