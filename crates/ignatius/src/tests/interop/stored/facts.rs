//! What a stored value means, as the public API tells it. No fact depends on the choice among
//! equally cheap routes. A cost is text if it is exact, and a number if it is a float.

use crate::{
    Cell, Charge, Corners, Cost, Direction, FieldOptions, Grid, Moves, Route, RouteOptions, Rules,
    Source, Ties, Walk, Wrap,
};
use serde_json::{Value, json};

pub trait Facts {
    fn facts(&self) -> Value;
}

macro_rules! known_by_name {
    ($($choice:ty),*) => {$(
        impl Facts for $choice {
            fn facts(&self) -> Value {
                json!(format!("{self:?}"))
            }
        }
    )*};
}
known_by_name!(Charge, Corners, Direction, Moves, Ties, Wrap);

impl<T: Facts> Facts for Option<T> {
    fn facts(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::facts)
    }
}

impl Facts for Cell {
    fn facts(&self) -> Value {
        json!([self.row, self.col])
    }
}

impl Facts for Cost {
    fn facts(&self) -> Value {
        match self.exact() {
            Some(exact) => json!(exact.to_string()),
            None => json!(self.to_f64()),
        }
    }
}

impl Facts for Source {
    fn facts(&self) -> Value {
        json!({"cell": self.cell().facts(), "start": self.start().facts()})
    }
}

impl Facts for Rules {
    fn facts(&self) -> Value {
        json!({
            "moves": self.moves().facts(),
            "charge": self.charge().facts(),
            "charge_start": self.charge_start(),
            "cell_size": self.cell_size(),
            "diagonal": self.diagonal(),
            "diagonal_of_other_cells": self.with_cell_size(3.0, 4.0).unwrap().diagonal(),
            "corners": self.corners().facts(),
            "wrap": self.wrap().facts(),
        })
    }
}

impl Facts for Route {
    fn facts(&self) -> Value {
        json!({
            "cost": self.cost().facts(),
            "cells": listed(self.cells().iter().copied()),
            "times": listed(self.times()),
            "waypoints": listed(self.waypoints()),
            "length": self.length(),
            "reached_goal": self.reached_goal(),
        })
    }
}

impl Facts for Walk {
    fn facts(&self) -> Value {
        let hill = street().with_elevation(vec![0.0, 0.1, 0.4, 0.3, 0.0], self.clone());
        costs(&hill.unwrap(), FieldOptions::new())
    }
}

impl Facts for FieldOptions {
    fn facts(&self) -> Value {
        let walled_source = street().with_wall(2);
        json!({"costs": costs(&street(), *self), "from_a_wall": costs(&walled_source, *self)})
    }
}

impl Facts for RouteOptions {
    fn facts(&self) -> Value {
        let walled_goal = street().with_wall(6);
        let routes = (1..5).map(|col| walled_goal.route_with((0, 0), (0, col), *self).unwrap());
        json!({
            "costs": listed(routes.map(|route| route.map(|route| route.cost()))),
            "fewest_turns": *self == self.with_ties(Ties::FewestTurns),
        })
    }
}

impl Facts for Grid {
    fn facts(&self) -> Value {
        let from = FieldOptions::new();
        let mut edited = self.clone();
        // A weight that is named as a wall reads back as none.
        let edits = [0, 1, 7, 5].map(|weight| {
            edited.set((1, 1), weight).unwrap();
            edited.get((1, 1))
        });
        edited.set_wall((0, 1)).unwrap();
        json!({
            "shape": [self.rows(), self.cols()],
            "rules": self.rules().facts(),
            "weights": listed(sample(self).map(|cell| self.get(cell))),
            "from": costs(self, from),
            "towards": costs(self, from.with_direction(Direction::Towards)),
            "edits": listed(edits),
            "after_edits": costs(&edited, from),
        })
    }
}

/// One row, on which to try a walk or options.
fn street() -> Grid {
    Grid::new(1, 5, vec![2, 3, 4, 5, 6u8]).unwrap()
}

/// The cells of the first three and the last three columns.
fn sample(grid: &Grid) -> impl Iterator<Item = Cell> {
    let cols = grid.cols();
    (0..grid.rows() * cols)
        .map(move |index| Cell::new(index / cols, index % cols))
        .filter(move |cell| cell.col < 3 || cell.col + 3 >= cols)
}

/// The costs between the top left cell and the sample.
fn costs(grid: &Grid, options: FieldOptions) -> Value {
    let field = crate::Solver::new()
        .field_with(grid, [(0, 0)], options)
        .unwrap();
    listed(sample(grid).map(|cell| field.cost(cell)))
}

fn listed(values: impl IntoIterator<Item = impl Facts>) -> Value {
    values.into_iter().map(|value| value.facts()).collect()
}
