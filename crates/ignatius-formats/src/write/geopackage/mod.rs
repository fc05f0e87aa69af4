//! Adds layers to a GeoPackage, by version 1.3 of its standard, and leaves the rest of it as it is.

mod draft;
mod table;

pub use draft::LayerDraft;

use crate::ErrorKind;
use crate::crs::Crs;
use crate::error::{Result, ensure};
use crate::sqlite::{self, has_object, identifier};
use crate::text::line_reader::quoted;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use std::path::Path;
use table::{GEOMETRY_COLUMN, Schema};

/// The description of the layers that we write. No other layer is ever replaced.
const MARK: &str = "Written by Ignatius";
/// The id of the undefined flat system.
const NO_SYSTEM: i32 = -1;
/// Ids from here on are clear of EPSG's codes.
const FIRST_OWN_ID: i32 = 100_000;

/// The tables that the standard prescribes. A GeoPackage of rasters alone may lack the last.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS gpkg_spatial_ref_sys (
        srs_name TEXT NOT NULL, srs_id INTEGER NOT NULL PRIMARY KEY, organization TEXT NOT NULL,
        organization_coordsys_id INTEGER NOT NULL, definition TEXT NOT NULL, description TEXT);
    CREATE TABLE IF NOT EXISTS gpkg_contents (
        table_name TEXT NOT NULL PRIMARY KEY, data_type TEXT NOT NULL, identifier TEXT UNIQUE,
        description TEXT DEFAULT '',
        last_change DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
        min_x DOUBLE, min_y DOUBLE, max_x DOUBLE, max_y DOUBLE,
        srs_id INTEGER REFERENCES gpkg_spatial_ref_sys (srs_id));
    CREATE TABLE IF NOT EXISTS gpkg_geometry_columns (
        table_name TEXT NOT NULL UNIQUE REFERENCES gpkg_contents (table_name), column_name TEXT NOT NULL,
        geometry_type_name TEXT NOT NULL, srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys (srs_id),
        z TINYINT NOT NULL, m TINYINT NOT NULL, PRIMARY KEY (table_name, column_name));";

/// The tables that may have rows about a layer, with those that others refer to last.
const REGISTERS: [&str; 6] = [
    "gpkg_extensions",
    "gpkg_data_columns",
    "gpkg_metadata_reference",
    "gpkg_ogr_contents",
    "gpkg_geometry_columns",
    "gpkg_contents",
];

/// A GeoPackage that is being added to. Its file does not change until it is [committed](Self::commit).
#[derive(Debug)]
pub struct GeoPackage(Connection);

impl GeoPackage {
    /// Fails unless a layer of this name can be put into the file at `path`, which need not exist.
    pub fn check(path: &Path, layer: &str) -> Result<()> {
        let lower = layer.to_lowercase();
        ensure!(
            !layer.is_empty() && !["gpkg", "rtree_", "sqlite_"].iter().any(|start| lower.starts_with(start)),
            ErrorKind::LayerTaken => "a layer cannot be called {}", quoted(layer)
        );
        if !path.metadata().is_ok_and(|file| file.len() > 0) {
            return Ok(());
        }
        let database = sqlite::open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        sqlite::check_geopackage(&database)?;
        Self(database).check_layer(layer)
    }

    /// Starts one in an empty file that no one else sees until it is whole.
    pub fn create(path: &Path) -> Result<Self> {
        let database = sqlite::open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        let id = u32::from_be_bytes(*b"GPKG");
        database.execute_batch(&format!(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
             PRAGMA application_id = {id}; PRAGMA user_version = 10300;
             BEGIN; {TABLES}
             INSERT INTO gpkg_spatial_ref_sys VALUES
                 ('Undefined Cartesian SRS', -1, 'NONE', -1, 'undefined', NULL),
                 ('Undefined geographic SRS', 0, 'NONE', 0, 'undefined', NULL);"
        ))?;
        let package = Self(database);
        package.id_of(&Crs::wgs84())?;
        Ok(package)
    }

    /// Opens one that exists, which other programs may have open too.
    pub fn open(path: &Path) -> Result<Self> {
        let database = sqlite::open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        sqlite::check_geopackage(&database)?;
        // New pages wait in memory, so a process that is stopped leaves nothing to be rolled back.
        database.execute_batch(&format!(
            "PRAGMA cache_spill = OFF; BEGIN IMMEDIATE; {TABLES}"
        ))?;
        Ok(Self(database))
    }

    /// Adds a layer, in place of any of its name that was written here before.
    pub fn put(&self, layer: &LayerDraft) -> Result<()> {
        let (database, name) = (&self.0, &layer.name);
        self.check_layer(name)?;
        self.remove(name)?;
        let system = layer.system.as_ref().filter(|_| !layer.is_table());
        let system = system.map_or(Ok(NO_SYSTEM), |system| self.id_of(system))?;
        let schema = Schema::of(layer)?;
        schema.write(database, layer, system)?;
        let [left, right, bottom, top] =
            [0, 1, 2, 3].map(|side| schema.envelope.map(|it| it[side]));
        let kind = if layer.is_table() {
            "attributes"
        } else {
            "features"
        };
        database.execute(
            "INSERT INTO gpkg_contents
                 (table_name, data_type, identifier, description, last_change, min_x, min_y, max_x, max_y, srs_id)
             VALUES (?1, ?2, (SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM gpkg_contents WHERE identifier = ?1)),
                 ?3, strftime('%Y-%m-%dT%H:%M:%fZ', 'now'), ?4, ?5, ?6, ?7, ?8)",
            params![name, kind, MARK, left, bottom, right, top, Some(system).filter(|_| !layer.is_table())],
        )?;
        if !layer.is_table() {
            let register = "INSERT INTO gpkg_geometry_columns VALUES (?1, ?2, ?3, ?4, 0, 0)";
            database.execute(
                register,
                params![name, GEOMETRY_COLUMN, schema.geometry_type(), system],
            )?;
        }
        Ok(())
    }

    /// Writes all the layers that were put, or none.
    pub fn commit(self) -> Result<()> {
        Ok(self.0.execute_batch("COMMIT")?)
    }

    fn check_layer(&self, name: &str) -> Result<()> {
        let query = "SELECT count(*) > 0 FROM gpkg_contents WHERE table_name = ?1 COLLATE NOCASE AND description = ?2";
        let is_ours: bool = self.0.query_row(query, [name, MARK], |row| row.get(0))?;
        ensure!(
            is_ours || !has_object(&self.0, name)?,
            ErrorKind::LayerTaken => "it has a layer {} from another program, which is never replaced", quoted(name)
        );
        Ok(())
    }

    /// With the spatial index and the entries that a GIS may have given it since.
    fn remove(&self, name: &str) -> Result<()> {
        let database = &self.0;
        if !has_object(database, name)? {
            return Ok(());
        }
        for table in [name, &format!("rtree_{name}_{GEOMETRY_COLUMN}")] {
            database.execute(&format!("DROP TABLE IF EXISTS {}", identifier(table)), [])?;
        }
        for register in REGISTERS {
            if has_object(database, register)? {
                database.execute(
                    &format!("DELETE FROM {register} WHERE table_name = ?1 COLLATE NOCASE"),
                    [name],
                )?;
            }
        }
        Ok(())
    }

    /// The id of a coordinate system, which is added if it is new to the file.
    fn id_of(&self, system: &Crs) -> Result<i32> {
        let (database, code) = (&self.0, system.epsg());
        let definition = system.wkt().filter(|wkt| wkt.contains('['));
        if code.is_none() && definition.is_none() {
            return Ok(NO_SYSTEM);
        }
        let known = "SELECT srs_id FROM gpkg_spatial_ref_sys
            WHERE upper(organization) = 'EPSG' AND organization_coordsys_id = ?1 OR ?1 IS NULL AND definition = ?2";
        if let Some(id) = database
            .query_row(known, params![code, definition], |row| row.get(0))
            .optional()?
        {
            return Ok(id);
        }
        let unused = "SELECT coalesce(
            (SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM gpkg_spatial_ref_sys WHERE srs_id = ?1)), max(max(srs_id) + 1, ?2))
            FROM gpkg_spatial_ref_sys";
        let id = database.query_row(unused, params![code, FIRST_OWN_ID], |row| row.get(0))?;
        // An extension adds a column for the second version of WKT, which may not be left out.
        let extended = database.column_exists(None, "gpkg_spatial_ref_sys", "definition_12_063")?;
        let [column, value] = if extended {
            [", definition_12_063", ", 'undefined'"]
        } else {
            [""; 2]
        };
        let definition = definition.as_deref().unwrap_or("undefined");
        database.execute(
            &format!(
                "INSERT INTO gpkg_spatial_ref_sys (srs_name, srs_id, organization, organization_coordsys_id, definition{column})
                 VALUES (?1, ?2, ?3, ?4, ?5{value})"
            ),
            params![
                definition.split('"').nth(1).unwrap_or("unnamed"),
                id,
                code.map_or("NONE", |_| "EPSG"),
                code.map_or(id, i32::from),
                definition
            ],
        )?;
        Ok(id)
    }
}
