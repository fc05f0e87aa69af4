//! A layer that is to go into a GeoPackage. It is held as the GeoJSON that we write, so the two never differ.

use crate::crs::Crs;
use crate::error::{OrInvalid, Result};
use crate::write::geojson::{GeoJson, Geometry};
use crate::write::matrix::NetworkPart;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek};

/// A layer for [`GeoPackage::put`](super::GeoPackage::put).
#[derive(Debug)]
pub struct LayerDraft {
    /// What it will be called.
    pub name: String,
    /// If it is a part of a network, it gets that part's columns even when no pair has a route.
    pub part: Option<NetworkPart>,
    pub(super) system: Option<Crs>,
    features: File,
}

impl GeoJson<'_> {
    /// A layer of the `features` that have been written to a file in this one's coordinates.
    pub fn layer(&self, name: &str, features: File) -> LayerDraft {
        LayerDraft {
            name: name.to_owned(),
            part: None,
            system: self.system(),
            features,
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Feature {
    #[serde(deserialize_with = "in_order")]
    pub properties: Vec<(String, Value)>,
    pub geometry: Option<Geometry>,
}

impl LayerDraft {
    pub(super) fn is_table(&self) -> bool {
        self.part == Some(NetworkPart::Costs)
    }

    /// We write each feature on a line of its own, between a first and a last line.
    pub(super) fn each(&self, mut take: impl FnMut(Feature) -> Result<()>) -> Result<()> {
        let mut file = &self.features;
        file.rewind()?;
        for line in BufReader::new(file).lines().skip(1) {
            let line = line?;
            if line.starts_with('{') {
                take(
                    serde_json::from_str(line.trim_end_matches(','))
                        .or_invalid("a feature cannot be stored")?,
                )?;
            }
        }
        Ok(())
    }
}

/// The members of an object, which a map would sort.
fn in_order<'de, D: Deserializer<'de>>(
    object: D,
) -> std::result::Result<Vec<(String, Value)>, D::Error> {
    struct Members;
    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, Value)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(
            self,
            mut map: A,
        ) -> std::result::Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    object.deserialize_map(Members)
}
