//! A layer of features in a GeoPackage.

use super::vector_file::{Declared, Feature, Sink, VectorFile, choose_layer};
use super::wkb;
use crate::crs::Crs;
use crate::error::{OrInvalid, Result, bail, ensure};
use crate::sqlite::{self, identifier};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use std::path::{Path, PathBuf};

pub const MAGIC: &[u8] = b"SQLite format 3\0";

pub struct Layer {
    path: PathBuf,
    database: Connection,
    table: String,
    geometry: String,
    system: Option<Crs>,
    /// Of the file. No table has more rows.
    bytes: u64,
}

impl Layer {
    /// The one that is `wanted`, or the only one.
    pub fn open(path: &Path, wanted: Option<&str>) -> Result<Self> {
        let mut database = sqlite::open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        sqlite::check_geopackage(&database)?;
        let size = "SELECT page_count, page_size FROM pragma_page_count, pragma_page_size";
        let (pages, page): (u32, u32) = database.query_row(size, [], |row| row.try_into())?;
        // SQLite takes what is missing of the last page for zeros.
        ensure!(
            path.metadata()?.len().is_multiple_of(page.into()),
            "the GeoPackage is cut short"
        );
        let bytes = u64::from(pages) * u64::from(page);
        bound_work(&mut database, bytes)?;
        let mut layers: Vec<(String, String, i64)> = Vec::new();
        if sqlite::has_object(&database, "gpkg_geometry_columns")? {
            let listing = "SELECT table_name, column_name, srs_id FROM gpkg_geometry_columns ORDER BY 1 LIMIT 100000";
            let mut listing = database.prepare(listing)?;
            layers = listing
                .query_map([], |row| row.try_into())?
                .collect::<rusqlite::Result<_>>()?;
        }
        ensure!(
            !layers.is_empty(),
            "it has no layer of features; gdal_translate makes a GeoTIFF of a raster in it"
        );
        let names = Vec::from_iter(layers.iter().map(|layer| layer.0.clone()));
        let (table, geometry, system) = layers.swap_remove(choose_layer(&names, wanted)?);
        Ok(Self {
            path: path.to_owned(),
            system: system_of(&database, system)?,
            database,
            table,
            geometry,
            bytes,
        })
    }
}

/// A layer may be a view, which is a program. It gets time and memory in proportion to the file's `bytes`.
fn bound_work(database: &mut Connection, bytes: u64) -> Result<()> {
    const STEPS_A_CALL: i32 = 1000;
    database.set_limit(
        Limit::SQLITE_LIMIT_LENGTH,
        bytes.clamp(1 << 16, i32::MAX as u64) as i32,
    )?;
    let mut calls_left = 1000 + bytes / 50;
    let is_spent = move || {
        calls_left = calls_left.saturating_sub(1);
        calls_left == 0
    };
    Ok(database.progress_handler(STEPS_A_CALL, Some(is_spent))?)
}

/// `None` for the two systems that the standard calls undefined.
fn system_of(database: &Connection, id: i64) -> Result<Option<Crs>> {
    let query = "SELECT * FROM gpkg_spatial_ref_sys WHERE srs_id = ?1 AND srs_id NOT IN (0, -1)";
    let spellings = database.query_row(query, [id], |row| {
        let code = row
            .get::<_, String>("organization")
            .and_then(|organization| {
                Ok(format!(
                    "{organization}:{}",
                    row.get::<_, i64>("organization_coordsys_id")?
                ))
            });
        // The last is in the second version of WKT, for a system that the first cannot describe.
        Ok([code, row.get("definition"), row.get("definition_12_063")].map(|text| text.ok()))
    });
    let [code, definitions @ ..] = spellings.optional()?.unwrap_or_default();
    let coded = code
        .and_then(|code| Crs::from_text(&code))
        .filter(|system| system.proj_string().is_some());
    let defined = definitions.iter().flatten().find(|text| text.contains('['));
    Ok(coded.or_else(|| Crs::from_text(defined?)))
}

impl VectorFile for Layer {
    fn declared(&self) -> Declared {
        let missing = Declared::Missing("its layer names no coordinate system");
        self.system.clone().map_or(missing, Declared::System)
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }

    fn layer(&self) -> Option<&str> {
        Some(&self.table)
    }

    fn each(&mut self, take: Sink) -> Result<()> {
        let mut query = self
            .database
            .prepare(&format!("SELECT * FROM {}", identifier(&self.table)))?;
        let geometry = query.column_index(&self.geometry)?;
        let mut names = Vec::from_iter(query.column_names().map(str::to_owned));
        names.remove(geometry);
        let (mut rows, mut number) = (query.query([])?, 0);
        while let Some(row) = rows.next()? {
            number += 1;
            ensure!(
                number as u64 <= self.bytes,
                "its layer is a view with more rows than the file has bytes"
            );
            let text = |field: usize| {
                Ok(match row.get_ref(field + usize::from(field >= geometry))? {
                    ValueRef::Integer(whole) => Some(whole.to_string()),
                    ValueRef::Real(real) => Some(real.to_string()),
                    ValueRef::Text(text) if !text.is_empty() => Some(
                        str::from_utf8(text)
                            .or_invalid("its text is damaged")?
                            .to_owned(),
                    ),
                    ValueRef::Text(_) | ValueRef::Null | ValueRef::Blob(_) => None,
                })
            };
            let parts = || match row.get_ref(geometry)? {
                ValueRef::Null => Ok(Vec::new()),
                ValueRef::Blob(blob) => wkb::parts_of(blob),
                _ => bail!("its geometry is damaged"),
            };
            let feature = parts().map(|parts| Feature {
                number,
                parts,
                names: Ok(&names),
                text: &text,
            });
            take(number, feature)?;
        }
        Ok(())
    }
}
