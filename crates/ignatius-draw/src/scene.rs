//! What is shown, whatever it is drawn on.

use super::layout::Layout;
use super::overlay::{Costs, MapFrame, Overlay};
use super::palette::{self, Rgb};
use super::timed_walk::TimedWalk;
use super::words::count;
use ignatius::{Cell, Grid};

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// A case of HDU 1026: walls are traps, and weights above 1 are monsters.
    Maze,
    /// A route across any other grid.
    Terrain,
    /// A cost field by itself.
    Surface,
    /// The cost by way of each cell.
    Corridor,
    /// Sites, and the routes between them.
    Network,
}

/// What the colour of the ground tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Shade {
    /// What each cell costs to cross
    Weight,
    /// The least total from the start to each cell
    Arrival,
}

pub struct Scene<'a> {
    pub subject: Subject,
    pub title: String,
    /// A sentence or two under the title.
    pub summary: String,
    pub grid: &'a Grid,
    /// The least cost from the starts.
    pub field: &'a dyn Costs,
    /// `None` shades by weight, unless the weights are all alike or show as monsters.
    pub shade: Option<Shade>,
    pub starts: Vec<Cell>,
    pub goals: Vec<Cell>,
    pub route: Option<TimedWalk>,
    pub attempt: Option<Attempt>,
    pub overlay: Overlay<'a>,
}

/// A contestant's answer, as far as its first fault.
pub struct Attempt {
    /// What to call it, which says why if there is no walk.
    pub heading: &'static str,
    pub walk: Option<TimedWalk>,
    pub fault: Option<Cell>,
    /// The second in which it goes wrong, unless the fault is in its opening line or after its end.
    pub second: Option<usize>,
    /// The line on which it goes wrong, from 1.
    pub line: u64,
    /// Its text, with the number of each line.
    pub lines: Vec<(u64, String)>,
}

/// One copy of the grid, with the walk that is drawn on it.
#[derive(Clone, Copy)]
pub(crate) struct Panel<'a> {
    /// Set when there is another panel to tell this one from.
    pub heading: Option<&'static str>,
    pub walk: Option<&'a TimedWalk>,
    pub colour: Rgb,
    pub fault: Option<Cell>,
}

impl<'a> Scene<'a> {
    /// A field of `grid` by itself, as a cost surface.
    pub fn of_field(grid: &'a Grid, field: &'a dyn Costs, sources: &[Cell]) -> Self {
        /// More marks than this would hide the surface, which shows its sources anyway.
        const MOST_MARKS: usize = 500;
        let source = match sources {
            [only] => format!("one source, at {only}"),
            _ => count(sources.len(), "source"),
        };
        Self {
            subject: Subject::Surface,
            title: "Cost field".to_owned(),
            summary: format!("{} × {} cells, with {source}", grid.rows(), grid.cols()),
            grid,
            field,
            shade: Some(Shade::Arrival),
            starts: if sources.len() <= MOST_MARKS {
                sources.to_vec()
            } else {
                Vec::new()
            },
            goals: Vec::new(),
            route: None,
            attempt: None,
            overlay: Overlay::default(),
        }
    }

    pub(crate) fn panels(&self) -> Vec<Panel<'_>> {
        let best = Panel {
            heading: None,
            walk: self.route.as_ref(),
            colour: palette::ROUTE,
            fault: None,
        };
        let Some(attempt) = &self.attempt else {
            return vec![best];
        };
        let theirs = Panel {
            heading: Some(attempt.heading),
            walk: attempt.walk.as_ref(),
            colour: palette::ATTEMPT,
            fault: attempt.fault,
        };
        let heading = Some(match best.walk {
            Some(_) => "An optimal route",
            None => "There is no route",
        });
        vec![theirs, Panel { heading, ..best }]
    }

    /// The last beat of the longest walk.
    pub(crate) fn last_beat(&self) -> usize {
        let ends = self
            .panels()
            .into_iter()
            .filter_map(|panel| panel.walk.map(TimedWalk::last_beat));
        ends.max().unwrap_or(0)
    }

    /// Hexagons are drawn in their own layout, wherever their raster lies.
    pub(crate) fn frame(&self) -> Option<MapFrame> {
        self.overlay
            .frame
            .filter(|_| Layout::of(self.grid).hex_axis().is_none())
    }

    pub(crate) fn is_end(&self, cell: Cell) -> bool {
        self.starts.contains(&cell) || self.goals.contains(&cell)
    }

    /// The hit points of the first monster on the best route.
    pub(crate) fn first_fought(&self) -> Option<u8> {
        self.route
            .as_ref()?
            .places()
            .iter()
            .find_map(|&cell| self.monster(cell))
    }

    /// The hit points of the monster on a cell, if there is one.
    pub(crate) fn monster(&self, cell: Cell) -> Option<u8> {
        let weight = self
            .grid
            .get(cell)
            .filter(|_| self.subject == Subject::Maze)?;
        (weight > 1).then(|| weight.to_f64() as u8 - 1)
    }

    /// The shade asked for; or else weights, unless they are all alike or show as monsters.
    pub(crate) fn shade(&self, shows_monsters: bool) -> Shade {
        self.shade.unwrap_or_else(|| {
            let mut weights = self.cells().filter_map(|cell| self.grid.get(cell));
            let first = weights.next();
            if shows_monsters || weights.all(|weight| Some(weight) == first) {
                Shade::Arrival
            } else {
                Shade::Weight
            }
        })
    }

    /// What a legend calls a shade.
    pub(crate) fn name_of(&self, shade: Shade) -> String {
        if let (Shade::Arrival, Some(unit)) = (shade, self.overlay.unit) {
            let place = match self.subject {
                Subject::Surface => "of travel",
                Subject::Corridor => "by way of it",
                Subject::Network => "from a site",
                Subject::Maze | Subject::Terrain => "from the start",
            };
            return format!("{}{} {place}", unit[..1].to_uppercase(), &unit[1..]);
        }
        let name = match (shade, self.subject) {
            (Shade::Weight, Subject::Maze) => "Seconds to cross",
            (Shade::Weight, _) => "Cell weight",
            (Shade::Arrival, Subject::Maze) => "Seconds from the start",
            (Shade::Arrival, Subject::Terrain) => "Cost from the start",
            (Shade::Arrival, Subject::Surface) => "Least cost",
            (Shade::Arrival, Subject::Corridor) => "Cost by way of the cell",
            (Shade::Arrival, Subject::Network) => "Cost from a site",
        };
        name.to_owned()
    }

    /// The costs between the classes that the ground is shaded in, unless it has a smooth ramp.
    pub(crate) fn classes(&self) -> Option<&[f64]> {
        /// More shades than this cannot be told apart.
        const MOST_CONTOURS: usize = 9;
        let contours = &self.overlay.contours[..];
        (self.subject == Subject::Surface && (1..=MOST_CONTOURS).contains(&contours.len()))
            .then_some(contours)
    }

    /// The contours that are drawn as lines, and not as the edges of classes.
    pub(crate) fn contour_lines(&self) -> &[f64] {
        if self.classes().is_some() {
            &[]
        } else {
            &self.overlay.contours
        }
    }

    pub(crate) fn wall_name(&self) -> &'static str {
        if self.subject == Subject::Maze {
            "Trap"
        } else {
            "Wall"
        }
    }

    /// Every cell, row by row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.grid.cols();
        (0..self.grid.rows()).flat_map(move |row| (0..cols).map(move |col| Cell::new(row, col)))
    }
}
