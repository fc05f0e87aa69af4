//! A route as it is shown and replayed.

use crate::spot::{Spot, spots};
use crate::words::number;
use ignatius::{Cell, Cost, Route};
use std::ops::Range;

/// A route in beats. A beat is a step, or a second of a fight; beat 0 is the start.
pub struct TimedWalk {
    /// Where the hero is after each beat. Never empty.
    places: Vec<Cell>,
    /// The cost so far after each beat. `None` in a maze, where a beat is a second.
    totals: Option<Vec<Cost>>,
    /// One for each place, if the walk is a line at any angle.
    spots: Option<Vec<Spot>>,
}

impl TimedWalk {
    /// A walk of a step a beat, from its cells and the cost so far at each.
    pub fn by_the_step(places: Vec<Cell>, totals: Vec<Cost>) -> Self {
        Self {
            places,
            totals: Some(totals),
            spots: None,
        }
    }

    /// A walk through a maze, from the hero's cell at each second; `None` if there are none.
    pub fn by_the_second(places: Vec<Cell>) -> Option<Self> {
        (!places.is_empty()).then_some(Self {
            places,
            totals: None,
            spots: None,
        })
    }

    /// The course of a route, without its costs, for one that is drawn and not replayed.
    pub fn of_course(route: &Route) -> Self {
        let walk = Self {
            places: route.cells().to_vec(),
            totals: None,
            spots: None,
        };
        walk.along(route.points())
    }

    /// The same walk along its route's [line](Route::points), if that has one.
    pub fn along(self, corners: Option<&[[f64; 2]]>) -> Self {
        Self {
            spots: corners.map(|corners| spots(&self.places, corners)),
            ..self
        }
    }

    /// The course over some beats, on a floor that starts at the row `top`.
    pub(crate) fn on_floor(&self, beats: Range<usize>, top: usize) -> Self {
        let own = |cell: &Cell| Cell::new(cell.row - top, cell.col);
        Self {
            places: self.places[beats.clone()].iter().map(own).collect(),
            totals: None,
            spots: self.spots.as_ref().map(|spots| spots[beats].to_vec()),
        }
    }

    /// Where a line at any angle is after a beat.
    pub(crate) fn spot(&self, beat: usize) -> Option<Spot> {
        self.spots.as_ref().map(|spots| spots[beat])
    }

    /// Where the hero is after each beat.
    pub fn places(&self) -> &[Cell] {
        &self.places
    }

    pub(crate) fn totals(&self) -> Option<&[Cost]> {
        self.totals.as_deref()
    }

    /// The number of beats after the start.
    pub fn last_beat(&self) -> usize {
        self.places.len() - 1
    }

    /// What the whole walk costs.
    pub fn total(&self) -> Cost {
        self.totals
            .as_ref()
            .map_or(self.last_beat().into(), |totals| totals[self.last_beat()])
    }

    /// Whether the hero spends `beat` where he stood.
    pub fn is_fight(&self, beat: usize) -> bool {
        beat > 0 && self.places.get(beat) == self.places.get(beat - 1)
    }

    /// The line of the itinerary for a beat.
    pub(crate) fn line(&self, beat: usize) -> String {
        let (from, to) = (self.places[beat.saturating_sub(1)], self.places[beat]);
        match &self.totals {
            _ if beat == 0 => format!("Start at {to}"),
            Some(totals) => format!("{from}->{to} cost {}", number(totals[beat], 7)),
            None if from == to => format!("{beat}s:FIGHT AT {to}"),
            None => format!("{beat}s:{from}->{to}"),
        }
    }
}
