//! Reads places on a map: sites, queries, links and routes to price.

pub mod cell_lists;
mod geojson;
pub mod place;
pub mod place_to_cell;
pub mod query;
mod read_sites;
mod scenario;
pub mod site;
mod snap;
pub mod table;
