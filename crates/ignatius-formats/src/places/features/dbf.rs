//! The dBASE table of a shapefile, whose fields are text of fixed widths.
//!
//! They are cut out here, since the dbase crate rounds `F` fields to 32 bits and long ids to 53, and leaves
//! out deleted records without a word, which would pair the rest with the wrong shapes.

use crate::error::{OrInvalid, Result, bail, ensure};
use crate::text::line_reader::quoted;
use encoding_rs::Encoding;
use ignatius::text::guess;
use shapefile::dbase::yore::{CodePage, code_pages};
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

/// The bytes of the header's start, and of each field's entry in it.
const ENTRY: usize = 32;
const END_OF_HEADER: u8 = 0x0d;
const DELETED: u8 = b'*';
/// So many bytes of text that is not ASCII are enough to guess an encoding by.
const SAMPLE: usize = 1 << 16;

pub struct Table {
    file: BufReader<File>,
    pub names: Vec<String>,
    /// The bytes of each field in a record, and the letter of its type.
    fields: Vec<(Range<usize>, u8)>,
    pub records: usize,
    record: Vec<u8>,
    charset: Charset,
}

enum Charset {
    Modern(&'static Encoding),
    Dos(&'static dyn CodePage),
    /// Its name, as the file gives it.
    Unknown(String),
}

impl Table {
    /// `label` is the text of the .cpg file.
    pub fn new(mut file: File, label: Option<&str>) -> Result<Self> {
        let bytes = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let (mut file, mut start) = (BufReader::with_capacity(1 << 16, file), [0; ENTRY]);
        file.read_exact(&mut start)
            .ok()
            .or_invalid("it is cut short")?;
        let count = |bytes: &[u8]| {
            bytes
                .iter()
                .rev()
                .fold(0, |sum, &byte| sum << 8 | usize::from(byte))
        };
        let (records, header, width) = (
            count(&start[4..8]),
            count(&start[8..10]),
            count(&start[10..12]),
        );
        ensure!(header > ENTRY && width > 0, "its header is damaged");
        ensure!(
            header as u64 + records as u64 * width as u64 <= bytes,
            "it is cut short, or its header is damaged: {records} records of {width} bytes do not fit in {bytes}"
        );
        let mut entries = vec![0; header - ENTRY];
        file.read_exact(&mut entries)?;
        let entries = entries.as_chunks::<ENTRY>().0.iter();
        let (mut names, mut fields, mut end) = (Vec::new(), Vec::new(), 1);
        for entry in entries.take_while(|entry| entry[0] != END_OF_HEADER) {
            names.push(trimmed(&entry[..11]));
            fields.push((end..end + usize::from(entry[16]), entry[11]));
            end += usize::from(entry[16]);
        }
        ensure!(
            end <= width,
            "its header is damaged: the fields are wider than a record"
        );
        let mut table = Self {
            file,
            names: Vec::new(),
            fields,
            records,
            record: vec![0; width],
            charset: Charset::Modern(encoding_rs::UTF_8),
        };
        let label = label.map(str::trim).filter(|label| !label.is_empty());
        table.charset = match label
            .map(Charset::named)
            .or_else(|| Charset::of_driver(start[29]))
        {
            Some(declared) => declared,
            None => table.guess(names.join(&b' '), header as u64)?,
        };
        // A name that cannot be decoded can still be told from the others.
        let name = |name: &&[u8]| {
            (table.charset.decode(name)).unwrap_or_else(|_| String::from_utf8_lossy(name).into())
        };
        table.names = names.iter().map(name).collect();
        Ok(table)
    }

    /// For a table that does not say. It reads on from the `first` record until it has a sample, and goes back.
    fn guess(&mut self, mut sample: Vec<u8>, first: u64) -> Result<Charset> {
        for _ in 0..self.records {
            self.advance()?;
            let texts = self.fields.iter().filter(|field| field.1 == b'C');
            for text in texts.map(|(bytes, _)| trimmed(&self.record[bytes.clone()])) {
                if !text.is_ascii() {
                    // A writer that cuts a text to fit its field may leave a part of a letter of UTF-8.
                    let cut = str::from_utf8(text).err().filter(|it| {
                        it.error_len().is_none() && !text[..it.valid_up_to()].is_ascii()
                    });
                    sample.push(b' ');
                    sample.extend(&text[..cut.map_or(text.len(), |it| it.valid_up_to())]);
                }
            }
            if sample.len() > SAMPLE {
                break;
            }
        }
        self.file.seek(SeekFrom::Start(first))?;
        sample.push(b' ');
        Ok(Charset::Modern(guess(&sample)))
    }

    /// Moves to the next record, and tells whether it is still in use.
    pub fn advance(&mut self) -> Result<bool> {
        self.file.read_exact(&mut self.record)?;
        Ok(self.record[0] != DELETED)
    }

    /// A field of the present record, unless it is empty.
    pub fn text(&self, field: usize) -> Result<Option<String>> {
        let (bytes, kind) = &self.fields[field];
        ensure!(
            b"CNFDL".contains(kind),
            "its field {} is of a type that is not read",
            quoted(&self.names[field])
        );
        let text = self.charset.decode(trimmed(&self.record[bytes.clone()]))?;
        Ok(match (kind, text.parse::<f64>()) {
            _ if text.is_empty() => None,
            // A number that is missing is written as stars, and one that is there with all its places.
            (b'N' | b'F', _) if text.starts_with('*') => None,
            (b'N' | b'F', Ok(number)) if text.contains(['.', 'e', 'E']) => Some(number.to_string()),
            _ => Some(text),
        })
    }
}

/// Without the padding, which is spaces, or zeros after the text.
fn trimmed(bytes: &[u8]) -> &[u8] {
    bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())].trim_ascii()
}

impl Charset {
    /// From a label such as `UTF-8`, `GBK`, `1252`, `ANSI 1251`, `CP850` or `88591`.
    fn named(label: &str) -> Self {
        let digits = label.trim_start_matches(|symbol: char| !symbol.is_ascii_digit());
        let standard = match digits.strip_prefix("8859") {
            Some(part) => format!("iso-8859-{}", part.trim_start_matches(['-', '_'])),
            None => label.to_owned(),
        };
        match (Encoding::for_label(standard.as_bytes()), digits.parse()) {
            (Some(encoding), _) => Self::Modern(encoding),
            (None, Ok(page)) => Self::of_page(page),
            (None, Err(_)) => Self::Unknown(label.to_owned()),
        }
    }

    /// From the header's byte for the language driver, if that is set and a common one.
    fn of_driver(driver: u8) -> Option<Self> {
        Some(Self::of_page(match driver {
            0x01 => 437,
            0x02 => 850,
            0x03 | 0x57..=0x59 => 1252,
            0x13 | 0x7b => 932,
            0x26 | 0x65 => 866,
            0x4d | 0x7a => 936,
            0x4e | 0x79 => 949,
            0x4f | 0x78 => 950,
            0x50 | 0x7c => 874,
            0x64 => 852,
            0x7d => 1255,
            0x7e => 1256,
            0xc8 => 1250,
            0xc9 => 1251,
            0xca => 1254,
            0xcb => 1253,
            0xcc => 1257,
            _ => return None,
        }))
    }

    fn of_page(page: u16) -> Self {
        match page {
            437 => Self::Dos(&code_pages::CP437),
            850 => Self::Dos(&code_pages::CP850),
            852 => Self::Dos(&code_pages::CP852),
            _ => codepage::to_encoding(page).map_or(Self::Unknown(page.to_string()), Self::Modern),
        }
    }

    fn decode(&self, bytes: &[u8]) -> Result<String> {
        Ok(match self {
            _ if bytes.is_ascii() => String::from_utf8_lossy(bytes).into(),
            Self::Modern(encoding) => {
                let (text, _) = encoding.decode_without_bom_handling(bytes);
                // Only the last letter may have been cut off by the field's width.
                let text = text
                    .strip_suffix('\u{fffd}')
                    .filter(|rest| !rest.is_ascii())
                    .unwrap_or(&text);
                ensure!(
                    !text.contains('\u{fffd}'),
                    "its text {} is not in {}; write the name of its encoding in its .cpg file",
                    quoted(text),
                    encoding.name()
                );
                text.to_owned()
            }
            Self::Dos(page) => page.decode_lossy(bytes).into(),
            Self::Unknown(label) => bail!(
                "its .cpg file names the encoding {}, which is not known; write one such as UTF-8 or 1252 there",
                quoted(label)
            ),
        })
    }
}
