//! Solves a grid, and says in words what came of it.

use crate::grid_args::EndArgs;
use crate::messages::watched_solver;
use crate::overlay;
use anyhow::{Context, Result};
use ignatius::maze::Maze;
use ignatius::{Cell, Cost, Field, FieldOptions, Grid, Moves, Route, Source};
use ignatius_draw::{Attempt, Overlay, Scene, Subject, TimedWalk, count, number};
use ignatius_formats::routes::Answer;
use ignatius_formats::{Format, Map};
use std::iter;

const TOP_LEFT: Cell = Cell::new(0, 0);

/// A grid and its best route: a [`Scene`] but for the field, which is dear to keep.
pub struct Exhibit {
    pub grid: Grid,
    /// Set if the file has several.
    pub case: Option<usize>,
    pub route: Option<TimedWalk>,
    /// A program's answer, and the verdict on it.
    pub attempt: Option<Attempt>,
    pub verdict: Option<String>,
    subject: Subject,
    /// Each starts at the length of any fight on it.
    sources: Vec<Source>,
    goals: Vec<Cell>,
    overlay: Overlay<'static>,
    /// Why open ends may have no route.
    barrier: &'static str,
    /// The way that the traveller faces at the start.
    pub heading: Option<(isize, isize)>,
}

impl Exhibit {
    pub fn of_map(map: &Map, ends: &EndArgs, case: Option<usize>) -> Result<Self> {
        let mut exhibit = Self::unsolved(map, &ends.starts(map)?, ends.goals(map)?, case);
        exhibit.route = exhibit.cheapest(map)?.map(|route| {
            let totals = route
                .times()
                .map(|time| map.with_first_fight(route.cells()[0], time));
            TimedWalk::by_the_step(route.cells().to_vec(), totals.collect()).along(route.points())
        });
        Ok(exhibit)
    }

    /// A route that has been found already, with the total at each of its cells.
    pub fn of_answer(map: &Map, starts: &[Cell], goals: Vec<Cell>, answer: &Answer) -> Self {
        let walk = answer.outcome.as_ref().ok();
        Self {
            route: walk.map(|walk| {
                TimedWalk::by_the_step(walk.cells.clone(), walk.times.clone())
                    .along(walk.points.as_deref())
            }),
            ..Self::unsolved(map, starts, goals, None)
        }
    }

    pub fn of_maze(maze: &Maze, ends: &EndArgs, case: Option<usize>) -> Result<Self> {
        let map = as_map(maze);
        let found = ends
            .starts(&map)
            .and_then(|starts| Ok((starts, ends.goals(&map)?)));
        let (starts, goals) = match case {
            Some(case) => found.with_context(|| format!("case {case}"))?,
            None => found?,
        };
        if starts == [TOP_LEFT] && goals == [target(maze)] {
            return Self::as_posed(maze, case);
        }
        let mut exhibit = Self::unsolved(&map, &starts, goals, case);
        exhibit.subject = Subject::Maze;
        let route = exhibit.cheapest(&map)?;
        exhibit.route =
            TimedWalk::by_the_second(seconds(maze, route.iter().flat_map(Route::cells).copied()));
        Ok(exhibit)
    }

    /// A maze from corner to corner, by the very route that `solve` prints.
    pub fn as_posed(maze: &Maze, case: Option<usize>) -> Result<Self> {
        let itinerary = maze.solve()?;
        Ok(Self {
            subject: Subject::Maze,
            route: TimedWalk::by_the_second(seconds(
                maze,
                itinerary.iter().flat_map(|route| route.cells()),
            )),
            ..Self::unsolved(&as_map(maze), &[TOP_LEFT], vec![target(maze)], case)
        })
    }

    fn unsolved(map: &Map, starts: &[Cell], goals: Vec<Cell>, case: Option<usize>) -> Self {
        let source = |&start: &Cell| Source::new(start, map.with_first_fight(start, 0.into()));
        Self {
            grid: map.grid.clone(),
            case,
            route: None,
            attempt: None,
            verdict: None,
            subject: Subject::Terrain,
            sources: starts.iter().map(source).collect(),
            goals,
            overlay: overlay::of(map),
            barrier: map.barrier(),
            heading: None,
        }
    }

    fn cheapest(&self, map: &Map) -> Result<Option<Route>> {
        let mut solver = watched_solver();
        let mut routes = Vec::new();
        for group in self.sources.chunk_by(|a, b| a.start() == b.start()) {
            routes.extend(solver.route_any(
                &self.grid,
                group.iter().map(Source::cell),
                &self.goals,
            )?);
        }
        let total =
            |route: &Route| -> Cost { map.with_first_fight(route.cells()[0], route.cost()) };
        Ok(routes.into_iter().reduce(|best, route| {
            if total(&route) < total(&best) {
                route
            } else {
                best
            }
        }))
    }

    /// Numbers the stops of its route.
    pub fn name_stops(&mut self, stops: &[Cell]) {
        let labels = (1..)
            .zip(stops)
            .map(|(number, &stop)| (stop, format!("Stop {number}")));
        self.overlay.labels.extend(labels);
    }

    pub fn field(&self) -> Result<Field> {
        let options = FieldOptions::new();
        let options = self
            .heading
            .map_or(options, |heading| options.with_heading(heading));
        Ok(watched_solver().field_with(&self.grid, &self.sources, options)?)
    }

    /// The entry in a list of cases.
    pub fn label(&self) -> String {
        let outcome = self.route.as_ref().map_or("no route".to_owned(), |walk| {
            count(walk.last_beat(), "second")
        });
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        format!(
            "Case {}: {rows} x {cols}, {outcome}",
            self.case.unwrap_or(1)
        )
    }

    /// An untitled scene. `grid` is this exhibit's.
    pub fn into_scene<'a>(self, grid: &'a Grid, field: &'a Field) -> Scene<'a> {
        Scene {
            subject: self.subject,
            title: String::new(),
            summary: self.summary(),
            grid,
            field,
            shade: None,
            starts: self.sources.iter().map(Source::cell).collect(),
            goals: self.goals,
            route: self.route,
            attempt: self.attempt,
            overlay: self.overlay,
        }
    }

    fn summary(&self) -> String {
        if self.attempt.is_some() {
            return self.verdict.clone().unwrap_or_default();
        }
        let outcome = match &self.route {
            Some(walk) if self.subject == Subject::Maze => describe_seconds(walk),
            Some(walk) => {
                let [from, to] = [0, walk.last_beat()].map(|beat| {
                    let cell = walk.places()[beat];
                    match self.grid.stack().map(|stack| stack.place(cell)) {
                        Some((plane, row, col)) => format!("({plane},{row},{col})"),
                        None => cell.to_string(),
                    }
                });
                let extent = match self.grid.rules().moves() {
                    Moves::Any => format!("through {}", count(walk.places().len(), "cell")),
                    _ => format!("in {}", count(walk.last_beat(), "step")),
                };
                let cost = overlay::with_unit(number(walk.total(), 7), self.overlay.unit);
                format!("Cost {cost} from {from} to {to}, {extent}.")
            }
            None => format!("No route: {}.", self.obstacle()),
        };
        match &self.verdict {
            Some(verdict) => format!("{verdict} {outcome}"),
            None => outcome,
        }
    }

    fn obstacle(&self) -> String {
        let wall = if self.subject == Subject::Maze {
            "trap"
        } else {
            "wall"
        };
        let is_wall = |cell: Cell| self.grid.get(cell).is_none();
        if self.sources.iter().map(Source::cell).all(is_wall) {
            format!("the start is on a {wall}")
        } else if self.goals.iter().copied().all(is_wall) {
            format!("the goal is on a {wall}")
        } else {
            self.barrier.replace("wall", wall)
        }
    }
}

fn describe_seconds(walk: &TimedWalk) -> String {
    let total = walk.last_beat();
    let seconds = count(total, "second");
    match (1..=total).filter(|&beat| walk.is_fight(beat)).count() {
        0 => format!("{seconds}, with no fight."),
        fighting => format!(
            "{seconds}: {} walking and {fighting} fighting.",
            total - fighting
        ),
    }
}

/// The hero's cell at each second of a walk through `cells`, with every monster fought.
pub fn seconds(maze: &Maze, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
    let stay = |cell| iter::repeat_n(cell, 1 + usize::from(maze.hit_points(cell).unwrap_or(0)));
    cells.flat_map(stay).collect()
}

pub fn target(maze: &Maze) -> Cell {
    Cell::new(maze.rows() - 1, maze.cols() - 1)
}

fn as_map(maze: &Maze) -> Map {
    Map::new(maze.grid().clone(), Format::Maze)
}
