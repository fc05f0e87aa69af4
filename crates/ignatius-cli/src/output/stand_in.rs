//! The temporary file that an output is written to, until it is whole.

use super::destination::folder_of;
use crate::last_resort;
use anyhow::{Result, ensure};
use std::fs::{self, File};
use std::path::Path;
use tempfile::TempPath;

/// A new file beside `target`, with its permissions if it exists.
pub fn stand_in_for(target: &Path) -> Result<(File, TempPath)> {
    let permissions = fs::metadata(target).ok().map(|old| old.permissions());
    ensure!(
        !permissions.as_ref().is_some_and(fs::Permissions::readonly),
        "it is read-only"
    );
    let made = last_resort::uninterrupted(|| {
        // `make_in` leaves the mode to the umask, where `tempfile_in` would hide the file.
        tempfile::Builder::new()
            .prefix(".ignatius-")
            .make_in(folder_of(target), |name| File::create_new(name))
            .inspect(|file| last_resort::remove_on_signal(file.path()))
    });
    let (file, temporary) = made?.into_parts();
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok((file, temporary))
}
