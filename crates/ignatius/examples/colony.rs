//! A colony of three floors, with 200 agents of three kinds, that is dug out while they walk.
//!
//! In every frame tunnels grow, doors open and shut, and a ladder is put up or taken down. One grid holds
//! the classes of the cells, and each kind of agent has a table of costs. `connected` turns down the
//! orders that cannot be carried out, and one search at a time gets a share of each frame.
//!
//!     cargo run --release --example colony [FRAMES]

use ignatius::{
    Cell, Corners, CostTable, Error, Grid, Moves, RouteOptions, RouteSearch, Rules, Stack,
};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

const FLOORS: usize = 3;
const SIDE: usize = 256;
const AGENTS: usize = 200;
/// From one room's corner to the next one's.
const ROOM: usize = 16;

/// An eighth of a frame at 60 a second, and the work of searching that fits well within it.
const BUDGET: Duration = Duration::from_micros(2083);
const WORK: u64 = 400_000;
const ORDERS_A_FRAME: usize = 8;

const ROCK: u8 = 0;
const FLOOR: u8 = 1;
const MUD: u8 = 2;
const WATER: u8 = 3;
const OPEN_DOOR: u8 = 4;
const SHUT_DOOR: u8 = 5;

/// Dwarves open doors, carts need dry ground and open doors, and newts like the wet.
fn kinds() -> Result<[CostTable; 3], Error> {
    let classes = [ROCK, FLOOR, MUD, WATER, OPEN_DOOR, SHUT_DOOR];
    let table = |costs: [Option<u8>; 6]| CostTable::new(classes.into_iter().zip(costs));
    Ok([
        table([None, Some(2), Some(5), None, Some(2), Some(9)])?,
        table([None, Some(1), Some(9), None, Some(1), None])?,
        table([None, Some(3), Some(2), Some(1), Some(3), None])?,
    ])
}

/// A linear congruential generator, so that every run is the same.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    /// The middle of some room.
    fn room(&mut self, stack: Stack) -> Result<Cell, Error> {
        let [row, col] = [(); 2].map(|()| self.below(SIDE / ROOM) * ROOM + ROOM / 2);
        stack.cell(self.below(FLOORS), row, col)
    }
}

struct World {
    grid: Grid,
    stack: Stack,
    doors: Vec<Cell>,
    /// The foot and the top of each.
    ladders: Vec<(Cell, Cell)>,
    /// Where the tunnels end.
    faces: Vec<Cell>,
    dice: Dice,
}

impl World {
    /// Rooms in the rock, with a door to most of their neighbours.
    fn new() -> Result<Self, Error> {
        let rules = Rules::new()
            .with_moves(Moves::Eight)
            .with_corners(Corners::Forbid);
        let rock = Grid::new(FLOORS * SIDE, SIDE, vec![ROCK; FLOORS * SIDE * SIDE])?;
        let mut grid = rock.with_planes(FLOORS)?.with_rules(rules);
        let stack = grid.stack().expect("the grid has planes");
        let (mut dice, mut doors, mut ladders) = (Dice(1026), Vec::new(), Vec::new());
        let corners = || (0..SIDE).step_by(ROOM);
        for floor in 0..FLOORS {
            for (top, left) in corners().flat_map(|top| corners().map(move |left| (top, left))) {
                let ground = [FLOOR, FLOOR, FLOOR, FLOOR, FLOOR, FLOOR, MUD, WATER][dice.below(8)];
                let room = Grid::new(ROOM - 1, ROOM - 1, vec![ground; (ROOM - 1).pow(2)])?;
                grid.paste(stack.cell(floor, top + 1, left + 1)?, &room)?;
                for (row, col) in [(top, left + ROOM / 2), (top + ROOM / 2, left)] {
                    if row > 0 && col > 0 && dice.below(8) > 0 {
                        doors.push(stack.cell(floor, row, col)?);
                    }
                }
                if floor > 0 && dice.below(12) == 0 {
                    ladders.push((
                        stack.cell(floor - 1, top + 3, left + 3)?,
                        stack.cell(floor, top + 3, left + 3)?,
                    ));
                }
            }
        }
        grid.set_many(doors.iter().map(|door| (door, OPEN_DOOR)))?;
        grid.add_links(
            ladders
                .iter()
                .flat_map(|&(foot, top)| [(foot, top, 12), (top, foot, 8)]),
        )?;
        let faces = (0..4).map(|_| dice.room(stack)).collect::<Result<_, _>>()?;
        Ok(Self {
            grid,
            stack,
            doors,
            ladders,
            faces,
            dice,
        })
    }

    /// One frame's edits.
    fn change(&mut self) -> Result<(), Error> {
        let Self {
            grid, stack, dice, ..
        } = self;
        // Each miner goes east to the next rock, and digs it out.
        for face in &mut self.faces {
            while grid.get(*face).is_none_or(|class| class != ROCK) {
                face.col += 1;
                if face.col >= SIDE {
                    *face = stack.cell(dice.below(FLOORS), dice.below(SIDE), 0)?;
                }
            }
            grid.set(*face, FLOOR)?;
        }
        for class in [OPEN_DOOR, OPEN_DOOR, SHUT_DOOR] {
            grid.set(self.doors[dice.below(self.doors.len())], class)?;
        }
        let (foot, top) = self.ladders[dice.below(self.ladders.len())];
        if grid.remove_links([(foot, top), (top, foot)])? == 0 {
            grid.add_links([(foot, top, 12), (top, foot, 8)])?;
        }
        Ok(())
    }
}

struct Agent {
    kind: usize,
    cell: Cell,
    /// The cells ahead, the next one last.
    way: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tally {
    routes: u64,
    refused_orders: u64,
    restarts: u64,
    arrivals: u64,
    blocked: u64,
}

struct Colony {
    world: World,
    kinds: [CostTable; 3],
    agents: Vec<Agent>,
    /// The agents that wait for an order, and the one that the search is for.
    idle: VecDeque<usize>,
    planning: Option<usize>,
    search: RouteSearch,
    tally: Tally,
}

impl Colony {
    fn new() -> Result<Self, Error> {
        let (mut world, kinds, mut agents) = (World::new()?, kinds()?, Vec::new());
        while agents.len() < AGENTS {
            let (kind, cell) = (agents.len() % kinds.len(), world.dice.room(world.stack)?);
            // A cell is connected to itself if it is open. Asking here has each view read the grid before
            // the first frame.
            if world.grid.with_costs(&kinds[kind])?.connected(cell, cell)? {
                agents.push(Agent {
                    kind,
                    cell,
                    way: Vec::new(),
                });
            }
        }
        Ok(Self {
            world,
            kinds,
            agents,
            idle: (0..AGENTS).collect(),
            planning: None,
            search: RouteSearch::new(),
            tally: Tally::default(),
        })
    }

    /// Each agent takes a step, or finds that its way is shut.
    fn walk(&mut self) -> Result<(), Error> {
        for (number, agent) in self.agents.iter_mut().enumerate() {
            let Some(next) = agent.way.pop() else {
                continue;
            };
            let view = self.world.grid.with_costs(&self.kinds[agent.kind])?;
            if view.cost_of(&[agent.cell, next]).is_ok() {
                agent.cell = next;
                self.tally.arrivals += u64::from(agent.way.is_empty());
            } else {
                agent.way.clear();
                self.tally.blocked += 1;
            }
            if agent.way.is_empty() {
                self.idle.push_back(number);
            }
        }
        Ok(())
    }

    /// Gives orders and searches, until the frame's work is done.
    fn plan(&mut self) -> Result<(), Error> {
        let (mut work, mut orders) = (WORK, 0);
        while work > 0 && orders < ORDERS_A_FRAME {
            let Some(number) = self.planning.or_else(|| self.idle.pop_front()) else {
                break;
            };
            let agent = &mut self.agents[number];
            let view = self.world.grid.with_costs(&self.kinds[agent.kind])?;
            if self.planning.is_none() {
                orders += 1;
                let goal = self.world.dice.room(self.world.stack)?;
                // A door may have shut on the agent, who then steps out of it.
                let start = view
                    .nearest_open(&[agent.cell], 1.0)?
                    .map_or(agent.cell, |found| found.0);
                if !view.connected(start, goal)? {
                    self.tally.refused_orders += 1;
                    self.idle.push_back(number);
                    continue;
                }
                self.search
                    .begin(&view, [start], [goal], RouteOptions::new().with_within(2))?;
                (agent.cell, self.planning) = (start, Some(number));
            }
            let before = self.search.work();
            if self.search.advance(&view, work)? {
                let cells = self
                    .search
                    .route()
                    .map_or(&[][..], |route| &route.cells()[1..]);
                agent.way.extend(cells.iter().rev());
                if cells.is_empty() {
                    self.idle.push_back(number);
                }
                self.planning = None;
                self.tally.routes += 1;
                self.tally.restarts += self.search.restarts();
            }
            work = work.saturating_sub(self.search.work() - before);
        }
        Ok(())
    }
}

/// Plays a colony, and times each frame.
fn play(frames: usize) -> Result<(Tally, Vec<Duration>), Error> {
    let (mut colony, mut times) = (Colony::new()?, Vec::new());
    for _ in 0..frames {
        let start = Instant::now();
        colony.world.change()?;
        colony.walk()?;
        colony.plan()?;
        times.push(start.elapsed());
    }
    Ok((colony.tally, times))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let frames = std::env::args()
        .nth(1)
        .map_or(Ok(3600), |given| given.parse())?
        .max(1);
    let (tally, mut times) = play(frames)?;
    let Tally {
        routes,
        refused_orders,
        restarts,
        arrivals,
        blocked,
    } = tally;
    println!(
        "{frames} frames: {routes} routes, {restarts} restarts, {refused_orders} impossible orders"
    );
    println!("{arrivals} agents arrived, and {blocked} found their way shut");
    report("in one run", &times);
    // Work is counted, so a replay does the same in every frame. That takes out the system's pauses.
    for _ in 0..2 {
        let (again, replayed) = play(frames)?;
        assert_eq!(again, tally);
        for (time, replayed) in times.iter_mut().zip(replayed) {
            *time = replayed.min(*time);
        }
    }
    report("at best of three", &times);
    Ok(())
}

fn report(how: &str, times: &[Duration]) {
    let mut times = times.to_vec();
    times.sort();
    let [median, worst, budget] = [times[times.len() / 2], times[times.len() - 1], BUDGET]
        .map(|time| time.as_secs_f64() * 1e3);
    let late = times.iter().filter(|&&time| time > BUDGET).count();
    println!(
        "{how}: median frame {median:.2} ms, worst {worst:.2} ms, budget {budget:.2} ms, {late} frames over it"
    );
}
