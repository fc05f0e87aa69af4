//! Writes a layer of results a block at a time: as a tiled GeoTIFF, or as a .npy file.

use crate::raster::chunks::Area;
use crate::write::codes;
use crate::write::geotiff::{TILE, TileWriter, encode_tile};
use crate::write::npy;
use crate::write::rows::{Pixel, check_exact, le_bytes, round_costs};
use crate::{CostRows, Format, Map, Observer};
use ignatius::blocks::{Block, Plan};
use std::io::{self, Seek, SeekFrom, Write};

/// An uncompressed GeoTIFF of more cells leaves out the tiles of blocks that were not reached.
const MOST_DENSE_CELLS: usize = 1 << 28;

/// What a layer holds, as a [`Surface`](crate::Surface) of that name does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Contents<'a> {
    /// Costs as 64-bit floats.
    Costs,
    /// Costs rounded to 32-bit floats.
    Float32Costs,
    /// The id of each cell's nearest source, given one for each of the plan's sources.
    Nearest(&'a [i64]),
    /// The code of each cell's step towards its nearest source.
    Directions,
}

/// Runs `$body` with `$pixel` as the type of an encoder's values.
macro_rules! with_pixel {
    ($encoder:expr, $pixel:ident => $body:expr) => {{
        macro_rules! typed {
            ($type:ty) => {{
                type $pixel = $type;
                $body
            }};
        }
        match $encoder.contents {
            Contents::Costs => typed!(f64),
            Contents::Float32Costs => typed!(f32),
            Contents::Nearest(_) if $encoder.has_wide_ids => typed!(i64),
            Contents::Nearest(_) | Contents::Directions => typed!(i32),
        }
    }};
}

/// Turns blocks into the bytes of one layer, on any thread.
#[derive(Debug)]
pub struct Encoder<'a> {
    map: &'a Map,
    plan: &'a Plan,
    contents: Contents<'a>,
    has_wide_ids: bool,
    /// The side of a GeoTIFF's tiles.
    tile: Option<usize>,
    is_compressed: bool,
}

/// One block of a layer, ready to be written.
#[derive(Debug)]
pub struct Piece {
    area: Area,
    /// Each tile, or for a .npy file the whole. Those with nothing reached are empty.
    parts: Vec<Vec<u8>>,
}

impl<'a> Encoder<'a> {
    /// For a [plan](Map::plan) of `map` whose blocks' side is a power of two, from 16. The `format` is
    /// [`Format::Npy`], or else GeoTIFF, which alone can be compressed.
    pub fn new(
        map: &'a Map,
        plan: &'a Plan,
        contents: Contents<'a>,
        format: Format,
        is_compressed: bool,
    ) -> Self {
        let [rows, cols] = plan.cells(0);
        let side = rows.len().max(cols.len()).next_power_of_two();
        let is_wide = |&id: &i64| i32::try_from(id).is_err();
        Self {
            map,
            plan,
            contents,
            has_wide_ids: matches!(contents, Contents::Nearest(ids) if ids.iter().any(is_wide)),
            tile: (format != Format::Npy).then_some(side.clamp(16, TILE)),
            is_compressed,
        }
    }

    /// The piece of a block that was never solved.
    pub fn unreached(&self, index: usize) -> Piece {
        Piece {
            area: self.plan.cells(index),
            parts: Vec::new(),
        }
    }

    /// The piece of a block. Only costs can do without what its [trace](Block::trace) gave.
    pub fn encode(
        &self,
        index: usize,
        block: &Block,
        (sources, steps): (&[u32], &[[i32; 2]]),
    ) -> io::Result<Piece> {
        let area @ [rows, cols] = &self.plan.cells(index);
        let line =
            |row: usize| (row - rows.start) * cols.len()..(row + 1 - rows.start) * cols.len();
        let costs = |row, out: &mut [f64]| block.copy_row(row, out).map_err(io::Error::other);
        let parts = match self.contents {
            Contents::Costs => self.cost_parts(area, |row, out| {
                costs(row, out)?;
                check_exact(None, (row, cols.start), out, |cell| {
                    block.cost(cell).ok()?
                })
            }),
            Contents::Float32Costs => self.cost_parts(area, costs),
            Contents::Nearest(ids) if self.has_wide_ids => self.parts(area, |row, out| {
                codes::label(&sources[line(row)], |source| ids[source], out);
                Ok(())
            }),
            Contents::Nearest(ids) => self.parts(area, |row, out| {
                codes::label(&sources[line(row)], |source| ids[source] as i32, out);
                Ok(())
            }),
            Contents::Directions => {
                let known = codes::of(self.map).map_err(io::Error::other)?;
                self.parts(area, |row, out| {
                    codes::directions(&known, &steps[line(row)], &sources[line(row)], out);
                    Ok(())
                })
            }
        };
        Ok(Piece {
            area: area.clone(),
            parts: parts?,
        })
    }

    /// The piece of a block of a layer of costs that are kept elsewhere.
    pub fn encode_rows(&self, index: usize, costs: &dyn CostRows) -> io::Result<Piece> {
        let area = self.plan.cells(index);
        let parts = self.cost_parts(&area, |row, out| costs.costs(row, area[1].start, out))?;
        Ok(Piece { area, parts })
    }

    fn cost_parts(
        &self,
        area: &Area,
        costs: impl Fn(usize, &mut [f64]) -> io::Result<()>,
    ) -> io::Result<Vec<Vec<u8>>> {
        if !matches!(self.contents, Contents::Float32Costs) {
            return self.parts(area, costs);
        }
        let mut wide = vec![0.0; area[1].len()];
        self.parts(area, |row, out: &mut [f32]| {
            costs(row, &mut wide)?;
            round_costs(None, row, &wide, out)
        })
    }

    fn parts<T: Pixel>(
        &self,
        [rows, cols]: &Area,
        mut fill: impl FnMut(usize, &mut [T]) -> io::Result<()>,
    ) -> io::Result<Vec<Vec<u8>>> {
        let (mut parts, mut values) = (Vec::new(), vec![T::UNREACHED; cols.len()]);
        let Some(side) = self.tile else {
            let mut bytes = Vec::with_capacity(rows.len() * cols.len() * size_of::<T>());
            for row in rows.clone() {
                fill(row, &mut values)?;
                bytes.extend_from_slice(le_bytes(&mut values));
            }
            return Ok(vec![bytes]);
        };
        let mut tiles = vec![vec![T::NODATA; side * side]; cols.len().div_ceil(side)];
        for row in rows.clone() {
            fill(row, &mut values)?;
            for (tile, values) in tiles.iter_mut().zip(values.chunks(side)) {
                for (out, value) in tile[row % side * side..].iter_mut().zip(values) {
                    *out = value.or_nodata();
                }
            }
            if (row + 1) % side != 0 && row + 1 != rows.end {
                continue;
            }
            for tile in &mut tiles {
                parts.push(encode_tile(tile, side, self.is_compressed)?);
                tile.fill(T::NODATA);
            }
        }
        Ok(parts)
    }
}

enum Sink<W: Write + Seek> {
    Tiff(TileWriter<W>),
    /// Where its values start.
    Npy(W, u64),
}

/// Writes the [`Piece`] of every block once, in any order.
pub struct BlockWriter<'a, W: Write + Seek> {
    encoder: &'a Encoder<'a>,
    sink: Sink<W>,
}

impl<'a, W: Write + Seek> BlockWriter<'a, W> {
    /// Writes the beginning.
    pub fn new(mut out: W, encoder: &'a Encoder, observer: &mut dyn Observer) -> io::Result<Self> {
        let map = encoder.map;
        let sink = with_pixel!(encoder, T => match encoder.tile {
            Some(side) => {
                Sink::Tiff(TileWriter::new::<T>(out, map, side, encoder.is_compressed, observer)?)
            }
            None => {
                npy::write_header::<T>(&mut out, map)?;
                let start = out.stream_position()?;
                Sink::Npy(out, start)
            }
        });
        Ok(Self { encoder, sink })
    }

    /// Writes one block.
    pub fn write(&mut self, piece: &Piece) -> io::Result<()> {
        let (encoder, [rows, cols]) = (self.encoder, &piece.area);
        let (map, side) = (encoder.map, encoder.tile.unwrap_or(1));
        match &mut self.sink {
            Sink::Tiff(writer) => {
                let is_sparse =
                    !encoder.is_compressed && map.rows() * map.cols() > MOST_DENSE_CELLS;
                let mut parts = piece.parts.iter();
                for down in rows.start / side..rows.end.div_ceil(side) {
                    for across in cols.start / side..cols.end.div_ceil(side) {
                        let index = down * map.cols().div_ceil(side) + across;
                        match parts.next() {
                            None if is_sparse => writer.leave_out(index),
                            bytes => writer.write(index, bytes.map_or(&[], Vec::as_slice)),
                        }?;
                    }
                }
            }
            Sink::Npy(out, start) => {
                let blank =
                    with_pixel!(encoder, T => le_bytes(&mut [T::UNREACHED]).repeat(cols.len()));
                let size = (blank.len() / cols.len()) as u64;
                let mut lines = piece.parts.iter().flat_map(|part| part.chunks(blank.len()));
                for row in rows.clone() {
                    let cell = row as u64 * map.cols() as u64 + cols.start as u64;
                    out.seek(SeekFrom::Start(*start + cell * size))?;
                    out.write_all(lines.next().unwrap_or(&blank))?;
                }
            }
        }
        Ok(())
    }

    /// Writes the end.
    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Tiff(writer) => writer.finish(),
            Sink::Npy(mut out, _) => out.flush(),
        }
    }
}
