//! What the reader and the writer of GeoPackages share. A GeoPackage is an SQLite database.

use crate::error::{Result, ensure};
use crate::{Error, ErrorKind};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use std::path::Path;
use std::time::Duration;

/// How long to wait for another program that is writing to the file.
const PATIENCE: Duration = Duration::from_secs(5);

/// Opens a file that exists. Its views and triggers can call no function that has effects.
pub fn open(path: &Path, access: OpenFlags) -> Result<Connection> {
    // SQLite takes a name that starts with `file:` for an address.
    let database = Connection::open_with_flags(std::path::absolute(path)?, access)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    database.busy_timeout(PATIENCE)?;
    Ok(database)
}

/// A name as a word of SQL, whatever it holds.
pub fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Whether a table, a view, an index or a trigger has this name, in any case.
pub fn has_object(database: &Connection, name: &str) -> Result<bool> {
    let query = "SELECT count(*) > 0 FROM sqlite_master WHERE name = ?1 COLLATE NOCASE";
    Ok(database.query_row(query, [name], |row| row.get(0))?)
}

/// Refuses any other database.
pub fn check_geopackage(database: &Connection) -> Result<()> {
    ensure!(
        has_object(database, "gpkg_contents")?,
        "it is not a GeoPackage, as it has no table gpkg_contents"
    );
    Ok(())
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        // The cause may repeat text from the file, of any length.
        let cause: String = error.to_string().chars().take(200).collect();
        let (kind, what) = match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => (ErrorKind::Invalid, "it is not a GeoPackage"),
            Some(ErrorCode::DatabaseBusy) => (
                ErrorKind::Io(std::io::ErrorKind::ResourceBusy),
                "another program is using it",
            ),
            Some(ErrorCode::OutOfMemory) => {
                (ErrorKind::OutOfMemory, "the GeoPackage cannot be held")
            }
            Some(
                ErrorCode::DiskFull
                | ErrorCode::SystemIoFailure
                | ErrorCode::ReadOnly
                | ErrorCode::CannotOpen,
            ) => {
                return Self::new(ErrorKind::Io(std::io::ErrorKind::Other), cause);
            }
            Some(ErrorCode::OperationInterrupted) => (
                ErrorKind::Invalid,
                "the layer is a view that takes too long",
            ),
            _ => (ErrorKind::Invalid, "the GeoPackage is damaged"),
        };
        Self::new(kind, cause).within(what)
    }
}
