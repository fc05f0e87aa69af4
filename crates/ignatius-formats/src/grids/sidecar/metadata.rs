//! GDAL's XML about a raster: an .aux.xml file, or a tag of a TIFF.

use crate::Georeference;
use crate::crs::Crs;
use crate::error::{OrInvalid, Result};
use crate::raster::nodata::{self, gis_number};
use crate::raster::reading::Raster;
use crate::text::number::Number;
use ignatius_geo::units::metres_in;
use ignatius_geo::values::{Scaling, check_palette};
use roxmltree::{Document, Node};

/// Where a raster lies, by all that it and its side files say.
#[derive(Default)]
pub struct Located {
    pub geo: Option<Georeference>,
    /// Why it has no place, if something tries to give it one.
    pub unplaced: Option<String>,
    /// The unit of heights in its coordinate system.
    pub metres_a_height: Option<f64>,
}

/// What bears on one band.
#[derive(Default)]
pub struct Metadata {
    pub nodata: Option<Number>,
    /// A value for each band. A cell that has them all is missing.
    pub nodata_values: Option<Vec<Number>>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// The colours of its palette.
    pub palette: Vec<[u16; 3]>,
    /// What its values are measured in.
    pub unit: Option<String>,
    /// Whether the raster's last band is called alpha.
    pub ends_in_alpha: bool,
    /// In a .msk file, the kind of the band's mask.
    pub mask_flags: Option<u32>,
    pub transform: Option<[f64; 6]>,
    pub crs: Option<Crs>,
    pub has_control_points: bool,
}

/// GDAL takes names in any case.
fn is_named(node: &Node, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let mut attributes = node.attributes();
    Some(
        attributes
            .find(|found| found.name().eq_ignore_ascii_case(name))?
            .value(),
    )
}

fn index(node: Node, name: &str) -> Option<usize> {
    attribute(node, name)?.trim().parse().ok()
}

fn text<'a>(node: Node<'a, '_>) -> &'a str {
    node.text().unwrap_or_default().trim()
}

impl Metadata {
    /// Reads an .aux.xml file. `band` counts from 1.
    pub fn from_aux_xml(xml: &str, band: usize, bands: usize) -> Result<Self> {
        let document = Document::parse(xml.trim_start()).or_invalid("its XML is damaged")?;
        let mut found = Self::default();
        for node in document.root_element().children() {
            match &*node.tag_name().name().to_ascii_lowercase() {
                "srs" => found.crs = Crs::from_text(text(node)),
                "geotransform" => {
                    let number = |word: &str| Some(gis_number(word.trim())?.to_f64());
                    let numbers: Option<Vec<_>> = text(node).split(',').map(number).collect();
                    let transform = numbers.and_then(|numbers| numbers.try_into().ok());
                    found.transform =
                        Some(transform.or_invalid("its GeoTransform is not six numbers")?);
                }
                "gcplist" => found.has_control_points = true,
                "metadata" if attribute(node, "domain").is_none_or(str::is_empty) => {
                    for item in node.children() {
                        found.take_item(attribute(item, "key"), text(item), band);
                    }
                }
                "metadata" => {
                    // ArcGIS keeps the system and the control points in a domain of its own.
                    let find = |name| node.descendants().find(|node| is_named(node, name));
                    let wkt = find("GeodataXform").and(find("WKT"));
                    found.crs = found.crs.or(wkt.and_then(|wkt| Crs::from_text(text(wkt))));
                    found.has_control_points |= find("SourceGCPs").is_some();
                }
                "pamrasterband" => {
                    for item in node.children() {
                        let (name, at) = (item.tag_name().name(), index(node, "band"));
                        found.take_property(name, text(item), at == Some(band), at == Some(bands));
                        if is_named(&item, "ColorTable") && at == Some(band) {
                            let colour = |entry| {
                                ["c1", "c2", "c3"]
                                    .map(|name| index(entry, name).unwrap_or(0) as u16)
                            };
                            found.palette.extend(item.children().map(colour));
                        }
                        if is_named(&item, "NoDataValue") && at == Some(band) {
                            found.nodata = exact_nodata(item).map_or_else(
                                || nodata::parse(text(item)),
                                |exact| Ok(Some(exact)),
                            )?;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(found)
    }

    /// Reads a TIFF's tag, in which bands count from 0. `band` counts from 1.
    pub fn from_tag(xml: &str, band: usize, bands: usize) -> Result<Self> {
        let xml = xml.trim_start().trim_end_matches('\0');
        let document = Document::parse(xml).or_invalid("its XML is damaged")?;
        let mut found = Self::default();
        for item in document.root_element().children() {
            match (index(item, "sample"), attribute(item, "role")) {
                (Some(at), Some(role)) => {
                    found.take_property(role, text(item), at == band - 1, at == bands - 1)
                }
                (None, _) => found.take_item(attribute(item, "name"), text(item), band),
                _ => {}
            }
        }
        Ok(found)
    }

    pub fn scaling(&self) -> Result<Scaling> {
        Ok(Scaling::new(
            self.scale.unwrap_or(1.0),
            self.offset.unwrap_or(0.0),
        )?)
    }

    /// A raster of these `weights` with all that this says of its values, in a place.
    pub fn describe<W>(&self, weights: W, cols: usize, located: Located) -> Result<Raster<W>> {
        let stated = self.unit.as_deref().and_then(metres_in);
        Ok(Raster {
            metres_a_value: stated.or(located.metres_a_height),
            geo: located.geo,
            unplaced: located.unplaced,
            scaling: self.scaling()?,
            classes: check_palette(self.palette.iter().copied()).err(),
            ..Raster::new(weights, cols)
        })
    }

    /// Takes an item that is about the whole raster.
    fn take_item(&mut self, key: Option<&str>, value: &str, band: usize) {
        let key = key.unwrap_or_default().to_ascii_uppercase();
        if key == "NODATA_VALUES" {
            self.nodata_values = value.split_whitespace().map(gis_number).collect();
        } else if key == format!("INTERNAL_MASK_FLAGS_{band}") {
            self.mask_flags = value.parse().ok();
        }
    }

    /// Takes a property of a band, which may be the one wanted, the last, or both.
    fn take_property(&mut self, name: &str, value: &str, is_wanted: bool, is_last: bool) {
        let number = || gis_number(value).map_or(f64::NAN, Number::to_f64);
        match &*name.to_ascii_lowercase() {
            "scale" if is_wanted => self.scale = Some(number()),
            "offset" if is_wanted => self.offset = Some(number()),
            "unittype" if is_wanted => self.unit = Some(value.to_owned()),
            "colorinterp" => self.ends_in_alpha |= is_last && value.eq_ignore_ascii_case("alpha"),
            _ => {}
        }
    }
}

/// The bytes of a double, which GDAL adds where its digits would round it.
fn exact_nodata(node: Node) -> Option<Number> {
    let hex = attribute(node, "le_hex_equiv").filter(|hex| hex.len() == 16)?;
    Some(f64::from_bits(u64::from_str_radix(hex, 16).ok()?.swap_bytes()).into())
}
