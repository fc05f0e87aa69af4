//! Solving a maze, by the engine or by a textbook's method.

use super::case::{Maze, START};
use super::itinerary::Itinerary;
use super::{search, textbook};
use crate::{Error, Solver};

/// A way to search a maze. All of them return the same route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The general engine, and the fastest.
    #[default]
    Auto,
    /// The textbook breadth-first search, which queues a monster's cell again for each hit point.
    Bfs,
    /// The textbook priority queue, run from the target.
    Heap,
}

impl Maze {
    /// Finds the fastest route, or `None` if there is no route.
    ///
    /// Among equal routes, each step is the first of left, down, right and up that stays optimal.
    /// A monster on the start is fought first. A trap on the start or the target means no route.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`] if the search does not fit in memory.
    pub fn solve(&self) -> Result<Option<Itinerary>, Error> {
        self.solve_with(Method::Auto, &mut Solver::new())
    }

    /// Like [`solve`](Self::solve), by a chosen method, and with a solver whose scratch memory
    /// [`Method::Auto`] reuses from one maze to the next.
    pub fn solve_with(
        &self,
        method: Method,
        solver: &mut Solver,
    ) -> Result<Option<Itinerary>, Error> {
        if self.hit_points(START).is_none() || self.hit_points(self.target()).is_none() {
            return Ok(None);
        }
        let steps = match method {
            Method::Auto => search::steps_in_order(&self.grid, solver),
            Method::Bfs => textbook::bfs(self).map_err(|_| Error::OutOfMemory),
            Method::Heap => textbook::heap(self).map_err(|_| Error::OutOfMemory),
        }?;
        Ok(steps.map(|steps| Itinerary::new(self, steps)))
    }
}
