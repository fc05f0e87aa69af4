//! A file that threads read and write at any place.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

/// A file that threads read and write at any place, such as a temporary one for what memory cannot hold.
#[derive(Debug)]
pub struct Scratch {
    file: File,
    /// What errors call it. Nothing for an input, which its reader names.
    name: String,
    reserved: AtomicU64,
    #[cfg(not(unix))]
    position: std::sync::Mutex<()>,
}

impl Scratch {
    /// Takes an empty file. Its errors start with `name`.
    pub fn new(file: File, name: impl Into<String>) -> Self {
        Self {
            file,
            name: name.into(),
            reserved: AtomicU64::new(0),
            #[cfg(not(unix))]
            position: Default::default(),
        }
    }

    /// The place of some bytes that nothing else will be given.
    pub fn reserve(&self, bytes: usize) -> u64 {
        self.reserved.fetch_add(bytes as u64, Ordering::Relaxed)
    }

    /// Writes all of `bytes` at a place.
    pub fn write(&self, place: u64, bytes: &[u8]) -> io::Result<()> {
        #[cfg(unix)]
        let written = std::os::unix::fs::FileExt::write_all_at(&self.file, bytes, place);
        #[cfg(not(unix))]
        let written = self.at(place, |mut file| io::Write::write_all(&mut file, bytes));
        written.map_err(|error| self.named("write", error))
    }

    /// Fills `bytes` from a place.
    pub fn read(&self, place: u64, bytes: &mut [u8]) -> io::Result<()> {
        #[cfg(unix)]
        let read = std::os::unix::fs::FileExt::read_exact_at(&self.file, bytes, place);
        #[cfg(not(unix))]
        let read = self.at(place, |mut file| io::Read::read_exact(&mut file, bytes));
        read.map_err(|error| self.named("read", error))
    }

    #[cfg(not(unix))]
    fn at(&self, place: u64, work: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
        let _held = self.position.lock();
        io::Seek::seek(&mut &self.file, io::SeekFrom::Start(place))?;
        work(&self.file)
    }

    fn named(&self, verb: &str, error: io::Error) -> io::Error {
        match &*self.name {
            "" => error,
            name => io::Error::new(error.kind(), format!("cannot {verb} {name}: {error}")),
        }
    }
}
