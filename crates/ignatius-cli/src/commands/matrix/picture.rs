//! The picture of a matrix's routes.

use super::search::Matrix;
use crate::output::Staged;
use crate::overlay;
use crate::target::Target;
use anyhow::Result;
use ignatius::Cell;
use ignatius_draw::{Overlay, Picture, Regions, Scene, Subject, TimedWalk, count};

pub fn stage(
    target: Target,
    picture: Picture,
    matrix: &Matrix,
    routes: Vec<TimedWalk>,
    title: String,
) -> Result<Vec<Staged>> {
    let (grid, sites) = (&matrix.map.grid, &matrix.sites);
    let field = grid.field(sites.iter().flat_map(|site| &site.cells))?;
    let (starts, goals) = sites.split_at(matrix.from.end);
    let ((marks, labels), (goals, goal_labels)) = (overlay::marks(starts), overlay::marks(goals));
    let areas = overlay::areas(sites);
    let area_at = |cell: Cell| areas.get(&cell).copied();
    let regions = (!areas.is_empty()).then_some(Regions {
        of: &area_at,
        are_filled: false,
    });
    let scene = Scene {
        subject: Subject::Network,
        title,
        summary: format!(
            "{} between {}",
            count(routes.len(), "route"),
            count(sites.len(), "site")
        ),
        shade: None,
        goals,
        overlay: Overlay {
            routes,
            labels: [goal_labels, labels].concat(),
            regions,
            ..overlay::of(matrix.map)
        },
        ..Scene::of_field(grid, &field, &marks)
    };
    target.stage_picture(picture, &scene)
}
