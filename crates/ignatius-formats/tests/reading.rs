//! The crate as a Rust program uses it, and files that claim more than they hold.

use ignatius::Cell;
use ignatius_formats::{Error, ErrorKind, GridFile, Legend, Map, Note, NoteKind, Options, Source};
use std::io::Cursor;

fn source(bytes: impl Into<Vec<u8>>) -> Source {
    Source::new(Cursor::new(bytes.into())).unwrap()
}

fn read_with(bytes: impl Into<Vec<u8>>, options: Options) -> Result<(Map, Vec<Note>), Error> {
    let mut notes = Vec::new();
    let map = GridFile::open(source(bytes), options, &mut notes)?.read(&mut notes)?;
    Ok((map, notes))
}

fn read(bytes: impl Into<Vec<u8>>) -> Result<(Map, Vec<Note>), Error> {
    read_with(bytes, Options::default())
}

fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    let length = (header.len() as u16).to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), data].concat()
}

/// A TIFF of bytes in one square tile, which holds `data`, or is absent if that is empty.
fn tiff(side: u32, tile: u32, bands: u32, compression: u32, data: &[u8]) -> Vec<u8> {
    let size = data.len() as u32;
    let tags: [(u16, u32); 10] = [
        (256, side),
        (257, side),
        (258, 8),
        (259, compression),
        (262, 1),
        (277, bands),
        (322, tile),
        (323, tile),
        (324, if size > 0 { 134 } else { 0 }),
        (325, size),
    ];
    let mut bytes = b"II*\0\x08\0\0\0\x0a\0".to_vec();
    for (code, value) in tags {
        let kind: u16 = if matches!(code, 258..=277) { 3 } else { 4 };
        bytes.extend([code, kind, 1, 0].map(u16::to_le_bytes).as_flattened());
        bytes.extend(value.to_le_bytes());
    }
    [&bytes[..], &[0; 4], data].concat()
}

#[test]
fn errors_and_notes_are_typed_and_name_no_flag() {
    let numbering = ErrorKind::Numbering {
        header: true,
        index: false,
    };
    for (text, kind, line) in [
        ("1,1\n1\n1,1\n", ErrorKind::Invalid, Some(2)),
        ("..\n.~\n", ErrorKind::NoCost, Some(2)),
        ("2 2\n..\n.\n", ErrorKind::Invalid, Some(3)),
        ("0,1,2\n5,5,5\n", numbering, None),
        ("1;1.250\n", ErrorKind::DecimalMark, None),
        ("ncols 90000\nnrows 90000\n", ErrorKind::TooManyCells, None),
        ("<?xml?>", ErrorKind::Unsupported, None),
        ("version 1\n", ErrorKind::Scenario, None),
    ] {
        let error = read(text).unwrap_err();
        assert_eq!((error.kind(), error.line()), (kind, line), "{error}");
        assert!(!error.to_string().contains("--"), "{error}");
    }
    assert_eq!(
        read("[[1],[\"a\"]]").unwrap_err().cell(),
        Some(Cell::new(1, 0))
    );
    let (_, notes) = read("My map\n1.0\n").unwrap();
    assert_eq!(
        notes.iter().map(Note::kind).collect::<Vec<_>>(),
        [NoteKind::Reading, NoteKind::Zeros]
    );
    let missing = ignatius_formats::read("no such file", &mut Vec::new()).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
}

#[test]
fn a_long_legend_may_come_in_any_order() {
    let lines = (0..20_011_u64).map(|line| line * 7919 % 20_011);
    let table: String = lines
        .map(|value| format!("{value},{}\n", value % 7))
        .collect();
    let mut options = Options::default();
    options.legend = Legend::read(source(table)).unwrap();
    let (map, _) = read_with("20010,13\n", options).unwrap();
    assert_eq!(
        [(0, 0), (0, 1)].map(|cell| map.grid.get(cell)),
        [Some(4.into()), Some(6.into())]
    );
}

#[test]
fn headers_of_other_npy_writers() {
    for header in [
        "{'descr': '|u1', 'fortran_order': False, 'shape': (1L, 2L), }\n",
        "{\"shape\":(1,2),\"descr\":\"=u1\",\"fortran_order\":True}",
    ] {
        assert_eq!(
            read(npy(header, &[3, 4])).unwrap().0.grid.get((0, 1)),
            Some(4.into())
        );
    }
    let huge = "{'descr':'|u1','fortran_order':False,'shape':(4294967296,4294967296)}";
    for header in [huge, &"{".repeat(60)] {
        assert!(read(npy(header, &[])).is_err());
    }
}

#[test]
fn absent_blocks_are_never_unpacked() {
    // Unpacked, each of these tiles would need more memory than any machine has.
    for (tile, bands) in [(22_000, 65_535), (2_000_000_000, 1)] {
        let (map, _) = read(tiff(16, tile, bands, 8, &[])).unwrap();
        assert_eq!(
            (map.grid.rows(), map.grid.get((15, 15))),
            (16, Some(0.into()))
        );
    }
    assert_eq!(
        read(tiff(16, 16, 1, 1, &[7; 256]))
            .unwrap()
            .0
            .grid
            .get((9, 9)),
        Some(7.into())
    );
}

#[test]
fn a_small_file_cannot_claim_much_memory() {
    for (file, cause) in [
        (
            tiff(22_000, 22_000, 1, 8, &[]),
            "only 0 of its 484000000 cells",
        ),
        (tiff(22_000, 22_000, 1, 8, &[1; 20]), "too few bytes"),
        (tiff(22_000, 22_000, 1, 34_887, &[1; 20]), "too few bytes"),
        (
            tiff(16, 22_000, 1, 50_000, &[1; 9000]),
            "unpacks to 484000000 bytes",
        ),
        (tiff(256, 256, 9000, 50_000, &[1; 9000]), "unpacks to"),
        (b"P5 22000 22000 255 ".to_vec(), "too few bytes"),
    ] {
        let error = read(file).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
