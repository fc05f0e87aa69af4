//! What ImageJ, OME-TIFF and tifffile say of a file's pages, in the description of the first.

use super::{DESCRIPTION_TAG, X_RESOLUTION_TAG, Y_RESOLUTION_TAG};
use crate::error::{OrInvalid, Result};
use crate::raster::spacing::{Spacing, metres_in_unit};
use tiff_core::TagValue;
use tiff_reader::Ifd;

/// What changes from one page to another.
#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Slice,
    Channel,
    Frame,
}

pub struct Description {
    /// Each axis with its length. The first changes fastest.
    pub axes: Vec<(Axis, usize)>,
    /// The size of the cells, or why it is not known.
    pub spacing: Option<std::result::Result<Spacing, String>>,
    /// Whether ImageJ shows other values than those that are stored.
    pub is_calibrated: bool,
}

/// `None` if the description is none of these programs'.
pub fn read(image: &Ifd) -> Result<Option<Description>> {
    let text = image
        .tag(DESCRIPTION_TAG)
        .and_then(|tag| tag.value.as_str());
    match text.unwrap_or_default().trim() {
        text if text.starts_with("ImageJ=") || text.starts_with("SCIFIO=") => {
            of_imagej(text, image).map(Some)
        }
        text if text.starts_with('<') && text.ends_with("OME>") => of_ome(text, image).map(Some),
        text => Ok(of_tifffile(text, image)),
    }
}

fn count(name: &str, text: Option<&str>) -> Result<usize> {
    let count = text.map_or(Some(1), |text| text.trim().parse().ok());
    (count.filter(|&count| count > 0))
        .or_invalid(format_args!("its description gives no count for {name}"))
}

/// A size that is not stated is 1, and one that is no number is NaN.
fn size(text: Option<&str>) -> f64 {
    text.map_or(1.0, |text| text.trim().parse().unwrap_or(f64::NAN))
}

/// Lines of `key=value`. The resolution tags give the cells in a unit.
fn of_imagej(text: &str, image: &Ifd) -> Result<Description> {
    let value = |key: &str| {
        text.lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix('='))
    };
    let [images, channels, slices, frames] =
        ["images", "channels", "slices", "frames"].map(|key| count(key, value(key)));
    let (channels, frames) = (channels?, frames?);
    let slices = match (slices?, channels, frames) {
        (1, 1, 1) => images?,
        (slices, ..) => slices,
    };
    let side = |tag| match image.tag(tag).map(|tag| &tag.value) {
        Some(TagValue::Rational(ratios)) if ratios.len() == 1 => {
            f64::from(ratios[0][1]) / f64::from(ratios[0][0])
        }
        _ => 1.0,
    };
    // The spacing is negative if the planes were taken from the top down.
    let sizes = [
        size(value("spacing")).abs(),
        side(Y_RESOLUTION_TAG),
        side(X_RESOLUTION_TAG),
    ];
    let units = ["zunit", "yunit", "unit"].map(|key| value(key).or(value("unit")));
    Ok(Description {
        axes: vec![
            (Axis::Channel, channels),
            (Axis::Slice, slices),
            (Axis::Frame, frames),
        ],
        spacing: Some(in_one_unit(sizes, units)),
        is_calibrated: value("cf").is_some(),
    })
}

/// XML, in which the attributes of the first `Pixels` tell all.
fn of_ome(text: &str, image: &Ifd) -> Result<Description> {
    const DAMAGED: &str = "its OME description is damaged";
    let document = roxmltree::Document::parse(text).or_invalid(DAMAGED)?;
    let pixels = document
        .descendants()
        .find(|node| node.tag_name().name() == "Pixels");
    let pixels = pixels.or_invalid("its OME description is in another file")?;
    let value = |name: &str| pixels.attribute(name);
    let mut axes = Vec::new();
    for letter in value("DimensionOrder").or_invalid(DAMAGED)?.chars() {
        let Some(axis) = axis_of(letter) else {
            continue;
        };
        let name = format!("Size{letter}");
        // The colours of a pixel count as channels, but share a page.
        let shared = if axis == Axis::Channel {
            image.samples_per_pixel().max(1)
        } else {
            1
        };
        axes.push((axis, count(&name, value(&name))?.div_ceil(shared.into())));
    }
    let names = ["PhysicalSizeZ", "PhysicalSizeY", "PhysicalSizeX"];
    let spacing = names.iter().any(|name| value(name).is_some()).then(|| {
        let units = names.map(|name| value(&format!("{name}Unit")).or(Some("um")));
        match names.iter().find(|name| value(name).is_none()) {
            Some(name) => Err(format!("its description has no {name}")),
            None => in_one_unit(names.map(|name| size(value(name))), units),
        }
    });
    Ok(Description {
        axes,
        spacing,
        is_calibrated: false,
    })
}

/// JSON with the shape of the array that was saved, and perhaps a letter for each axis.
fn of_tifffile(text: &str, image: &Ifd) -> Option<Description> {
    #[derive(serde::Deserialize)]
    struct Saved {
        shape: Vec<usize>,
        #[serde(default)]
        axes: String,
    }
    let Saved { shape, axes } = serde_json::from_str(text).ok()?;
    let letters = axes.chars().chain(std::iter::repeat('Z'));
    let mut axes = Vec::from_iter(
        letters
            .zip(shape)
            .map(|(letter, len)| (axis_of(letter).unwrap_or(Axis::Slice), len)),
    );
    // The last axes lie within a page.
    let page = [
        image.height(),
        image.width(),
        image.samples_per_pixel().into(),
    ];
    let (page, mut within) = (page.into_iter().map(u128::from).product::<u128>(), 1);
    while within < page {
        within = within.checked_mul(axes.pop()?.1 as u128)?;
    }
    axes.reverse();
    // A file that was written a page at a time describes each by itself.
    let has_pages = axes.iter().any(|&(_, len)| len > 1) && axes.iter().all(|&(_, len)| len > 0);
    (within == page && has_pages).then_some(Description {
        axes,
        spacing: None,
        is_calibrated: false,
    })
}

fn axis_of(letter: char) -> Option<Axis> {
    match letter {
        'Z' => Some(Axis::Slice),
        'C' => Some(Axis::Channel),
        'T' => Some(Axis::Frame),
        _ => None,
    }
}

/// The depth, the height and the width of a cell, in the unit of its width.
fn in_one_unit(
    mut sizes: [f64; 3],
    units: [Option<&str>; 3],
) -> std::result::Result<Spacing, String> {
    for (size, unit) in sizes
        .iter_mut()
        .zip(units)
        .filter(|(_, unit)| *unit != units[2])
    {
        let [own, common] = [unit, units[2]].map(|unit| unit.and_then(metres_in_unit));
        let (own, common) = own
            .zip(common)
            .ok_or("its axes have units that cannot be compared")?;
        *size *= own / common;
    }
    match sizes.iter().all(|size| size.is_normal() && *size > 0.0) {
        true => Ok(Spacing {
            sizes,
            unit: units[2].map(str::to_owned),
        }),
        false => Err("its spacing or its resolution is no number above 0".to_owned()),
    }
}
