//! Where the name of an output really leads.

use std::fs::{self, File};
use std::io;
use std::path::{self, Component, Path, PathBuf, Prefix};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Destination {
    /// A plain file, which need not exist yet. It is replaced whole, and links to it stay links.
    File(PathBuf),
    /// A pipe or a device, or a file that is named by a descriptor that holds it open, such as
    /// `/dev/stdout`. It can only be written to.
    Stream(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        if cfg!(windows) {
            // This turns `NUL` into `\\.\NUL`. Joined to a canonical folder, it would name a file.
            path = path::absolute(path)?;
            if is_device(&path) {
                return Ok(Self::Stream(path));
            }
        }
        for _ in 0..=MOST_LINKS {
            if let (Ok(folder), Some(name)) = (folder_of(&path).canonicalize(), path.file_name())
                && !path.to_string_lossy().ends_with(path::is_separator)
            {
                path = folder.join(name);
            }
            if is_descriptor(&path) {
                return Ok(Self::Stream(path));
            }
            match fs::symlink_metadata(&path) {
                Ok(found) if found.is_symlink() => path = folder_of(&path).join(path.read_link()?),
                Ok(found) if !found.is_file() => return Ok(Self::Stream(path)),
                _ => return Ok(Self::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    pub fn path(&self) -> &Path {
        let (Self::File(path) | Self::Stream(path)) = self;
        path
    }
}

/// Opens a [`Destination::Stream`], without harm to what has been written to it before.
pub fn open_stream(path: &Path) -> io::Result<File> {
    #[cfg(unix)]
    if let Some(file) = own_descriptor(path)? {
        return Ok(file);
    }
    File::options().append(true).open(path)
}

pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// Whether an absolute path names a device or a pipe of Windows.
fn is_device(path: &Path) -> bool {
    let first = path.components().next();
    matches!(first, Some(Component::Prefix(prefix)) if matches!(prefix.kind(), Prefix::DeviceNS(_)))
}

/// The folder of `path` must be free of links.
fn is_descriptor(path: &Path) -> bool {
    let folder = folder_of(path);
    folder == "/dev/fd" || folder.starts_with("/proc") && folder.ends_with("fd")
}

/// A copy of the descriptor that `path` names, if it is ours and open for writing. Unlike the file
/// opened anew, it shares its position with whoever writes before and after us.
#[cfg(unix)]
fn own_descriptor(path: &Path) -> io::Result<Option<File>> {
    let is_ours =
        path.starts_with("/dev/fd") || path.starts_with(format!("/proc/{}", std::process::id()));
    let number = path
        .file_name()
        .and_then(|name| name.to_str()?.parse().ok());
    let Some(number) = number.filter(|_| is_ours) else {
        return Ok(None);
    };
    // SAFETY: the call takes only integers.
    let flags = unsafe { libc::fcntl(number, libc::F_GETFL) };
    if flags == -1 || flags & libc::O_ACCMODE == libc::O_RDONLY {
        return Ok(None);
    }
    // SAFETY: the descriptor is open, and nothing in this program closes those that it inherits.
    let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
    Ok(Some(descriptor.try_clone_to_owned()?.into()))
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn same_place(a: &Path, b: &Path) -> bool {
    let resolve = |path: &Path| {
        (path.canonicalize())
            .or_else(|_| Destination::of(path).map(|found| found.path().to_owned()))
            .unwrap_or_else(|_| path.to_owned())
    };
    resolve(a) == resolve(b)
}

pub fn cannot_write(path: &Path) -> String {
    match path == "-" {
        true => "cannot write to standard output".to_owned(),
        false => format!("cannot write {}", path.display()),
    }
}
