//! Which of a TIFF's images make the grid: one band of one page, or several as the planes of a stack.

use super::band::shape_of;
use super::description::{self, Axis, Description};
use crate::error::{Result, bail, ensure};
use crate::raster::reading::Reading;
use crate::{ErrorKind, NoteKind, Options, Setting};
use tiff_reader::{Ifd, TiffFile};

const SUBFILE_TYPE_TAG: u16 = 254;
const OVERVIEW: u32 = 1;
pub const MASK: u32 = 4;

/// An image of the file and one of its bands, both from 0.
#[derive(Clone, Copy)]
pub struct Plane {
    pub image: usize,
    pub band: usize,
}

pub enum Selection {
    Flat(Plane),
    /// There is at least one plane, and all have one shape.
    Stack(Vec<Plane>, Option<Description>),
}

impl Selection {
    pub fn planes(&self) -> &[Plane] {
        match self {
            Self::Flat(plane) => std::slice::from_ref(plane),
            Self::Stack(planes, _) => planes,
        }
    }
}

/// 0 for a page, and otherwise whether it is an overview, a mask or both.
pub fn subfile_type(image: &Ifd) -> u32 {
    let tag = image.tag(SUBFILE_TYPE_TAG);
    tag.and_then(|tag| tag.value.as_u32()).unwrap_or(0) & (OVERVIEW | MASK)
}

/// `is_placed` tells whether the first page lies on a map. To GDAL its other pages are other rasters.
pub fn select(
    file: &TiffFile,
    is_placed: impl FnOnce() -> bool,
    reading: &Reading,
) -> Result<Selection> {
    let (images, options) = (file.ifds(), reading.options);
    let pages =
        Vec::from_iter((0..images.len()).filter(|&at| at == 0 || subfile_type(&images[at]) == 0));
    let flat = |image| {
        Selection::Flat(Plane {
            image,
            band: options.band.unwrap_or(1) - 1,
        })
    };
    if let Some(page) = options.page {
        return Ok(flat(
            pages[position("page", page, pages.len(), Setting::Page)?],
        ));
    }
    let form = |at: usize| (shape_of(&images[at]), images[at].samples_per_pixel());
    let unlike = pages.iter().position(|&at| form(at) != form(0));
    let (count, bands) = (pages.len(), usize::from(images[0].samples_per_pixel()));
    let description = match description::read(&images[0]) {
        Err(_) if count == 1 => None,
        read => read.map_err(|error| error.retold(only_by_page(), ""))?,
    };
    // GDAL copies the description of a stack with its first page.
    let is_placed = (count > 1 || description.is_some()) && is_placed();
    let description = description.filter(|_| count > 1 || !is_placed);
    let mut axes = description
        .as_ref()
        .map_or(vec![(Axis::Slice, count)], |it| it.axes.clone());
    let described = axes
        .iter()
        .fold(1_usize, |all, &(_, len)| all.saturating_mul(len));
    if !options.is_stack && options.frame.is_none() {
        let are_unrelated = unlike.is_some() && (description.is_none() || described == 1);
        if count > 1 && (is_placed || are_unrelated) {
            let kind = NoteKind::Pages {
                could_be_stack: unlike.is_none(),
            };
            reading.note(kind, format_args!("reading the first of {count} pages"));
            return Ok(flat(0));
        } else if count == 1 && described == 1 {
            return Ok(flat(0));
        }
    }
    ensure!(
        described == count || Some(described) == unlike,
        only_by_page() => "its description tells of {described} images, but it has {count} pages"
    );
    if let Some(page) = unlike.filter(|&page| page < described) {
        bail!(only_by_page() => "page {} differs from the first in its size or its bands", page + 1);
    }
    // The bands of a page are channels too, and change faster than any page does.
    axes.insert(0, (Axis::Channel, bands));
    let plane = |index: usize| Plane {
        image: pages[index / bands],
        band: index % bands,
    };
    Ok(match planes(&axes, options)?[..] {
        [only] if !options.is_stack => Selection::Flat(plane(only)),
        ref indices => Selection::Stack(indices.iter().copied().map(plane).collect(), description),
    })
}

fn only_by_page() -> ErrorKind {
    ErrorKind::Planes {
        stack: false,
        band: false,
        frame: false,
        page: true,
    }
}

/// The place from 0 of the one of `count` things that has this `number` from 1.
fn position(name: &str, number: usize, count: usize, setting: Setting) -> Result<usize> {
    ensure!(
        (1..=count).contains(&number),
        ErrorKind::Misapplied(setting) => "there is no {name} {number}; the file has {count}"
    );
    Ok(number - 1)
}

/// The index of each plane among all that the `axes` count. Only one axis may be left to run along.
fn planes(axes: &[(Axis, usize)], options: &Options) -> Result<Vec<usize>> {
    let mut picks = [
        (Axis::Channel, "channel", options.band, Setting::Band),
        (Axis::Frame, "frame", options.frame, Setting::Frame),
    ];
    let (mut first, mut stride, mut free) = (0, 1, Vec::new());
    for &(axis, len) in axes.iter().filter(|&&(_, len)| len > 1) {
        let pick = picks.iter_mut().find(|pick| pick.0 == axis);
        match pick.and_then(|(_, name, number, setting)| Some((*name, number.take()?, *setting))) {
            Some((name, number, setting)) => {
                first += stride * position(name, number, len, setting)?
            }
            None => free.push((axis, len, stride)),
        }
        stride *= len;
    }
    for (_, name, number, setting) in picks {
        position(name, number.unwrap_or(1), 1, setting)?;
    }
    match free[..] {
        [] => Ok(vec![first]),
        [(axis, len, stride)] if axis == Axis::Slice || options.is_stack => {
            Ok((0..len).map(|plane| first + plane * stride).collect())
        }
        _ => {
            let has = |wanted| free.iter().any(|&(axis, ..)| axis == wanted);
            let counted = free.iter().rev().map(|&(axis, len, _)| match axis {
                Axis::Slice => format!("{len} slices"),
                Axis::Channel => format!("{len} channels"),
                Axis::Frame => format!("{len} frames"),
            });
            let (band, frame) = (
                has(Axis::Channel) && options.band.is_none(),
                has(Axis::Frame),
            );
            bail!(
                ErrorKind::Planes { stack: free.len() == 1, band, frame, page: !band && !frame } =>
                "it holds {}, and a grid is one image or one stack of planes",
                Vec::from_iter(counted).join(" of ")
            )
        }
    }
}
