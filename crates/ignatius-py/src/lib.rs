//! The module `ignatius._native`, which the Python package wraps.
//!
//! The Python side checks arguments, brings arrays into C order and allocates the arrays of the
//! results. This side copies the weights, runs the searches and fills those arrays.

mod blocks;
mod convert;
mod field;
mod geo;
mod grid;
mod history;
mod maze;
mod options;
mod places;
mod prepared;
mod route;
mod rules;
mod search;
mod weights;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{field::Field, grid::Grid, maze::solve_maze, route::Route};

    #[pymodule_export]
    use crate::geo::{
        move_between, site_routes, wraps, write_corridor, write_matrix, write_traces,
    };

    #[pymodule_export]
    use crate::blocks::{Block, Plan, Schedule};

    #[pymodule_export]
    use crate::places::{burn, snap};

    #[pymodule_export]
    use crate::prepared::PreparedMap;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

#[global_allocator]
static ALLOCATOR: ignatius_alloc::HugePages = ignatius_alloc::HugePages;
