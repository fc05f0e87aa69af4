//! The module `ignatius._native`, which the Python package wraps.
//!
//! The Python side checks arguments, brings arrays into C order and allocates the arrays of the
//! results. This side copies the weights, runs the searches and fills those arrays.

mod advice;
mod blocks;
mod convert;
mod field;
mod fixed;
mod frame;
mod geo;
mod grid;
mod ground;
mod history;
mod layout;
mod links;
mod maze;
mod meaning;
mod paired;
mod prepared;
mod route;
mod rulebook;
mod rules;
mod search;
mod settings;
mod slices;
mod snap;
mod weights;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{field::Field, grid::Grid, layout::check_planes, maze::solve_maze, route::Route};

    #[pymodule_export]
    use crate::geo::{
        move_between, site_routes, wraps, write_corridor, write_matrix, write_traces,
    };

    #[pymodule_export]
    use crate::blocks::{Block, Plan, Schedule};

    #[pymodule_export]
    use crate::{frame::Frame, ground::Ground, ground::Heights, snap::snap};

    #[pymodule_export]
    use crate::meaning::{
        apply_scale, apply_speed, are_nodata, check_walk, corners_note, find_column, is_in_degrees,
        metres_in, name_column, palette_refusal, place_columns, shared_end_note, unused_start_note,
        zeros_cost_one,
    };

    #[pymodule_export]
    use crate::{rulebook::Rulebook, settings::field_options, settings::option_names};

    #[pymodule_export]
    use crate::{prepared::PreparedMap, slices::RouteSearch};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

#[global_allocator]
static ALLOCATOR: ignatius_alloc::HugePages = ignatius_alloc::HugePages;
