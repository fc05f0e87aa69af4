//! A shapefile in a zip archive, as agencies publish them. Its parts are unpacked into temporary files.

use super::shapefile::{self, Shapefile};
use super::vector_file::choose_layer;
use crate::ErrorKind;
use crate::error::{OrInvalid, Result, bail, ensure};
use rawzip::{CompressionMethod, FileReader, ZipArchive, ZipArchiveEntryWayfinder};
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

pub const MAGIC: &[u8] = b"PK\x03\x04";
/// A shapefile's own limit on each of its parts.
const LARGEST_PART: u64 = 1 << 31;
const DAMAGED: &str = "the archive is damaged or cut short";

struct Member {
    /// Its folders and its name, without the extension.
    stem: String,
    /// In lower case.
    extension: String,
    method: CompressionMethod,
    is_encrypted: bool,
    place: ZipArchiveEntryWayfinder,
}

/// The one whose name without its extension is `layer`, or the only one.
pub fn open(path: &Path, layer: Option<&str>) -> Result<Shapefile> {
    let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_file(File::open(path)?, &mut buffer).or_invalid(DAMAGED)?;
    let (mut entries, mut members) = (archive.entries(&mut buffer), Vec::new());
    while let Some(entry) = entries.next_entry().or_invalid(DAMAGED)? {
        let name = String::from_utf8_lossy(entry.file_path().as_bytes()).replace('\\', "/");
        // macOS adds a file of its own for each, with the same extension.
        if let Some((stem, extension)) = name
            .rsplit_once('.')
            .filter(|_| !last_part(&name).starts_with("._"))
        {
            members.push(Member {
                stem: stem.to_owned(),
                extension: extension.to_lowercase(),
                method: entry.compression_method(),
                is_encrypted: entry.flags().is_encrypted(),
                place: entry.wayfinder(),
            });
        }
    }
    let stems = Vec::from_iter(
        members
            .iter()
            .filter(|it| it.extension == "shp")
            .map(|it| &*it.stem),
    );
    ensure!(
        !stems.is_empty(),
        ErrorKind::Unsupported => "it is a zip archive with no shapefile; unpack it first"
    );
    let mut names = Vec::from_iter(stems.iter().map(|stem| last_part(stem).to_owned()));
    // Shapefiles of one name are told apart by their folders.
    if std::collections::HashSet::<&String>::from_iter(&names).len() < names.len() {
        names = stems.iter().map(|&stem| stem.to_owned()).collect();
    }
    let chosen = choose_layer(&names, layer)?;
    Shapefile::new(path, Some(stems[chosen].to_owned()), |extension| {
        let is_wanted =
            |it: &&Member| it.extension == extension && it.stem.eq_ignore_ascii_case(stems[chosen]);
        (members.iter().find(is_wanted))
            .map(|member| unpacked(&archive, member))
            .transpose()
    })
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn unpacked(archive: &ZipArchive<FileReader>, member: &Member) -> Result<File> {
    ensure!(!member.is_encrypted, ErrorKind::Unsupported => "it has a password; unpack the archive first");
    let bytes = member.place.uncompressed_size_hint();
    ensure!(
        bytes <= LARGEST_PART,
        "it has {bytes} bytes, which is past a shapefile's limit of 2 GiB"
    );
    let entry = archive.get_entry(member.place).or_invalid(DAMAGED)?;
    let packed: Box<dyn Read> = match member.method {
        CompressionMethod::STORE => Box::new(entry.reader()),
        CompressionMethod::DEFLATE => Box::new(flate2::read::DeflateDecoder::new(entry.reader())),
        _ => {
            bail!(ErrorKind::Unsupported => "it is packed by a method that is not read; unpack the archive first")
        }
    };
    let (mut reader, mut file) = (
        entry.verifying_reader(packed).take(bytes + 1),
        tempfile::tempfile()?,
    );
    let mut chunk = Vec::new();
    loop {
        chunk.clear();
        reader
            .by_ref()
            .take(1 << 16)
            .read_to_end(&mut chunk)
            .or_invalid(DAMAGED)?;
        let is_first = file.stream_position()? == 0;
        let has_shapes = matches!(&*member.extension, "shp" | "shx");
        ensure!(
            !(is_first && has_shapes) || chunk.starts_with(shapefile::MAGIC),
            "it does not start as a shapefile does"
        );
        if chunk.is_empty() {
            file.rewind()?;
            return Ok(file);
        }
        (file.write_all(&chunk)).map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("cannot unpack it into a temporary file: {error}"),
            )
        })?;
    }
}
