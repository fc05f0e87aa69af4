//! From the bends of a route to its steps, each as its heading.

use super::scan::Scanner;
use super::turns::{DogLeg, Heading, Point, TurnRules};
use crate::model::{Cell, Error};
use crate::weights::WallBits;

/// The steps of the dog-legs through `bends`, in place of those in `steps`.
pub(crate) fn dog_legs(
    turns: &TurnRules,
    (from, to): (Cell, Cell),
    bends: &[Point],
    steps: &mut Vec<u8>,
) -> Result<(), Error> {
    steps.clear();
    let mut at = from.into();
    for &next in bends.iter().chain([&to.into()]) {
        write(steps, turns.dog_leg(at, next))?;
        at = next;
    }
    Ok(())
}

#[inline(always)]
fn write(steps: &mut Vec<u8>, dog_leg: DogLeg) -> Result<(), Error> {
    repeat(steps, dog_leg.lead as u8, dog_leg.leads as usize)?;
    repeat(steps, dog_leg.trail as u8, dog_leg.trails as usize)
}

/// Appends `count` equal steps. A short run is one store, with no branch on its length.
#[inline(always)]
fn repeat(steps: &mut Vec<u8>, step: u8, count: usize) -> Result<(), Error> {
    const SHORT: usize = 32;
    let end = steps.len() + count;
    steps.try_reserve(count + SHORT)?;
    steps.extend_from_slice(&[step; SHORT]);
    steps.resize(end, step);
    Ok(())
}

/// As [`dog_legs`], but with the same steps in an order that keeps to straight lines where walls allow.
///
/// A stretch that has only two kinds of step can take them in any order. It tries the straight line
/// along each such stretch, and if a wall is in the way, along each of its halves.
pub(crate) fn straight_lines(
    walls: WallBits<'_>,
    turns: &TurnRules,
    (from, to): (Cell, Cell),
    bends: &[Point],
    steps: &mut Vec<u8>,
) -> Result<(), Error> {
    let point = |index: usize| match index.checked_sub(1) {
        None => from.into(),
        Some(bend) => bends.get(bend).copied().unwrap_or(to.into()),
    };
    let mut ruler = Ruler {
        scanner: Scanner::new(walls, turns),
        point: &point,
        steps,
    };
    ruler.steps.clear();
    let (mut first, last) = (0, bends.len() + 1);
    let counts = |a: usize, b: usize| {
        let dog_leg = turns.dog_leg(point(a), point(b));
        (dog_leg.leads, dog_leg.trails)
    };
    for at in 1..last {
        // A stretch goes on for as long as its one dog-leg has all the steps of its parts.
        let (so_far, next) = (counts(first, at), counts(at, at + 1));
        if counts(first, at + 1) != (so_far.0 + next.0, so_far.1 + next.1) {
            ruler.draw(first, at)?;
            first = at;
        }
    }
    ruler.draw(first, last)
}

struct Ruler<'a> {
    scanner: Scanner<'a>,
    /// The start, each bend, and then the goal.
    point: &'a dyn Fn(usize) -> Point,
    steps: &'a mut Vec<u8>,
}

impl Ruler<'_> {
    /// Appends the steps between two of the points, which are in one stretch.
    fn draw(&mut self, first: usize, last: usize) -> Result<(), Error> {
        let start = (self.point)(first);
        let dog_leg = self.scanner.turns.dog_leg(start, (self.point)(last));
        let is_one_dog_leg = last == first + 1;
        if is_one_dog_leg && (dog_leg.leads == 0 || dog_leg.trails == 0) {
            return write(self.steps, dog_leg);
        }
        let kept = self.steps.len();
        self.steps
            .try_reserve((dog_leg.leads + dog_leg.trails) as usize)?;
        let line = interleaved(dog_leg).inspect(|&heading| self.steps.push(heading as u8));
        if self.scanner.can_walk(start, line) {
            return Ok(());
        }
        self.steps.truncate(kept);
        if is_one_dog_leg {
            return write(self.steps, dog_leg);
        }
        let middle = first.midpoint(last);
        self.draw(first, middle)?;
        self.draw(middle, last)
    }
}

/// The steps of a dog-leg, with its two kinds spread evenly, as in Bresenham's line.
fn interleaved(
    DogLeg {
        lead,
        leads,
        trail,
        trails,
    }: DogLeg,
) -> impl Iterator<Item = Heading> {
    let count = leads + trails;
    let mut owed = count / 2;
    (0..count).map(move |_| {
        owed += leads;
        let is_lead = owed >= count;
        owed -= if is_lead { count } else { 0 };
        if is_lead { lead } else { trail }
    })
}
