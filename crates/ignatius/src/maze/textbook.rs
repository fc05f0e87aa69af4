//! The two classic solutions, written to be read.
//!
//! Plain breadth-first search finds the route with the fewest steps, which is wrong here because
//! a step onto a monster takes longer than the others. There are two ways to mend it: make every
//! turn in the queue worth one second again ([`bfs`]), or sort the queue by time ([`heap`]).
//!
//! Both take a maze with no trap on its start or target. They return the route as steps (0 left,
//! 1 down, 2 right, 3 up), and fail only when memory runs out, which is what `try_reserve` is for.

use super::case::{Maze, START, after_step};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, TryReserveError, VecDeque};

type Steps = Vec<u8>;

/// Breadth-first search in which a fight is a wait in the queue.
///
/// A cell with a living monster is not expanded: the monster loses a hit point, and the cell goes
/// to the back of the queue. Each pass through the queue is then exactly one second, so cells are
/// reached in order of time, and the first arrival at a cell is the fastest.
///
/// Takes time in proportion to the number of cells plus the total of the hit points.
pub(super) fn bfs(maze: &Maze) -> Result<Option<Steps>, TryReserveError> {
    // For each cell, the step by which the search first entered it.
    let mut entered_by = empty_links(maze)?;
    // The start's link is never followed: it only marks the cell as seen. A monster on the start
    // delays every route alike, so the search can ignore it.
    entered_by[maze.index(START)] = Some(0);
    let mut queue = VecDeque::from([(START, 0)]);

    while let Some((cell, hit_points)) = queue.pop_front() {
        queue.try_reserve(4)?;
        if hit_points > 0 {
            queue.push_back((cell, hit_points - 1));
            continue;
        }
        if cell == maze.target() {
            break;
        }
        // The queue keeps its order, so among equal routes the one that tried earlier steps wins.
        for step in 0..4 {
            let next = after_step(cell, step);
            if let Some(hit_points) = maze.hit_points(next)
                && entered_by[maze.index(next)].is_none()
            {
                entered_by[maze.index(next)] = Some(step);
                queue.push_back((next, hit_points));
            }
        }
    }

    // The links point backwards, so follow them from the target and turn the list round.
    let mut steps = Steps::new();
    let mut cell = maze.target();
    while cell != START {
        let Some(step) = entered_by[maze.index(cell)] else {
            return Ok(None);
        };
        steps.try_reserve(1)?;
        steps.push(step);
        cell = after_step(cell, opposite(step));
    }
    steps.reverse();
    Ok(Some(steps))
}

/// Dijkstra's algorithm, run from the target.
///
/// The heap holds offers: "from this cell, this step reaches the target in so many seconds". The
/// best offer in the heap cannot be beaten later, since every step takes time, so it settles its
/// cell. Searching backwards makes each cell's link to its parent point along the route.
///
/// Takes time in proportion to `n log n`, for `n` cells.
pub(super) fn heap(maze: &Maze) -> Result<Option<Steps>, TryReserveError> {
    // For each settled cell, the step to its parent.
    let mut leave_by = empty_links(maze)?;
    // `Reverse` makes the smallest come out first: the least time, and on a tie the earliest step.
    let target = maze.target();
    let mut offers = BinaryHeap::from([Reverse((0_u64, 0, target))]);

    while let Some(Reverse((seconds, step, cell))) = offers.pop() {
        if leave_by[maze.index(cell)].is_some() {
            continue; // A better offer came first.
        }
        leave_by[maze.index(cell)] = Some(step);
        if cell == START {
            break;
        }
        // A neighbour pays one second to step here, then fights whatever lives here.
        let hit_points = maze.hit_points(cell).expect("traps get no offers");
        let seconds = seconds + 1 + u64::from(hit_points);
        offers.try_reserve(4)?;
        for step in 0..4 {
            let neighbour = after_step(cell, opposite(step));
            if maze.hit_points(neighbour).is_some() && leave_by[maze.index(neighbour)].is_none() {
                offers.push(Reverse((seconds, step, neighbour)));
            }
        }
    }

    let mut steps = Steps::new();
    let mut cell = START;
    while cell != target {
        let Some(step) = leave_by[maze.index(cell)] else {
            return Ok(None);
        };
        steps.try_reserve(1)?;
        steps.push(step);
        cell = after_step(cell, step);
    }
    Ok(Some(steps))
}

fn opposite(step: u8) -> u8 {
    (step + 2) % 4
}

fn empty_links(maze: &Maze) -> Result<Vec<Option<u8>>, TryReserveError> {
    let cells = maze.rows() * maze.cols();
    let mut links = Vec::new();
    links.try_reserve_exact(cells)?;
    links.resize(cells, None);
    Ok(links)
}
