//! Reads places on a map: sites, shapes to burn, queries, links and routes to price.

pub mod burn;
pub mod cell_lists;
mod features;
pub mod place;
pub mod place_to_cell;
pub mod query;
mod read_sites;
mod scenario;
pub mod site;
mod snap;
pub mod table;
