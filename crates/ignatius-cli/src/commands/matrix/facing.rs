//! A row of the matrix for a traveller who sets out with a heading.

use ignatius::{Cost, Error, FieldOptions, Grid, Route, Solver};
use ignatius_formats::Site;

/// The cost to each site, and if they are wanted the routes too.
type Row = (Vec<Option<Cost>>, Vec<Option<(Cost, Route)>>);

/// It reads them from the field of the site `from`.
pub fn row(
    solver: &mut Solver,
    grid: &Grid,
    sites: &[Site],
    (from, heading): (usize, (isize, isize)),
    wants_routes: bool,
) -> Result<Row, Error> {
    let field = solver.field_with(
        grid,
        &sites[from].cells,
        FieldOptions::new().with_heading(heading),
    )?;
    let (mut costs, mut routes) = (Vec::new(), Vec::new());
    for site in sites {
        let reached = site
            .cells
            .iter()
            .filter_map(|&cell| Some((field.cost(cell)?, cell)));
        let nearest = reached.reduce(|best, other| if other.0 < best.0 { other } else { best });
        costs.push(nearest.map(|(cost, _)| cost));
        routes.push(match nearest.filter(|_| wants_routes) {
            Some((cost, cell)) => field.route(cell)?.map(|route| (cost, route)),
            None => None,
        });
    }
    Ok((costs, routes))
}
