//! The files that grids, routes and fields are kept in.
