//! What a game asks in each frame, against the oracle and under streams of edits. The scenes are here.

mod connected;
mod edits;
mod slices;
mod views;

use crate::tests::options::has_height;
use crate::tests::oracle::{At, Num, World};
use crate::tests::scenes::{self, Dice, KINDS, Kind, cost};
use crate::{Cost, CostTable, Grid};

const START: Num = Num::Int(0);

fn any_world(dice: &mut Dice) -> (World, Kind) {
    let kind = dice.pick(&KINDS);
    let world = scenes::random(dice, kind);
    match dice.below(2) {
        0 => (world, kind),
        _ => (scenes::with_layers(dice, world), kind),
    }
}

/// A world whose weights are the costs of a few classes.
struct Classed {
    world: World,
    grid: Grid,
    /// Each class with its cost. The last is a wall of the table's.
    classes: Vec<(usize, Option<Num>)>,
    table: CostTable,
}

impl Classed {
    fn new(dice: &mut Dice) -> Self {
        let (mut world, _) = any_world(dice);
        let kind = dice.pick(&[
            Kind::U8,
            Kind::U8,
            Kind::U16,
            Kind::I32,
            Kind::U64,
            Kind::F32,
        ]);
        let count = dice.pick(&[1, 3, 9, 100]);
        let spacing = if kind == Kind::U8 {
            dice.pick(&[1, 2])
        } else {
            dice.pick(&[1, 65_534 / count])
        };
        let one = if world.integer_type {
            Num::Int(1)
        } else {
            Num::Float(1.0)
        };
        let mut classes: Vec<_> = (0..count)
            .map(|nth| (nth * spacing, world.weight(dice.cell(&world)).or(Some(one))))
            .collect();
        classes.push((count * spacing, None));
        let mut stored = World {
            integer_type: true,
            ..world.clone()
        };
        for index in 0..world.weights.len() {
            let (class, weight) = match world.weights[index] {
                Some(_) => classes[dice.below(count)],
                // Half of the walls are the grid's own.
                None if index % 2 == 0 => continue,
                None => classes[count],
            };
            (stored.weights[index], world.weights[index]) = (Some(Num::Int(class as i128)), weight);
        }
        let table = CostTable::new(
            classes
                .iter()
                .map(|&(class, weight)| (class, weight.map(cost))),
        )
        .unwrap();
        Self {
            grid: scenes::grid(&stored, kind),
            world,
            classes,
            table,
        }
    }

    /// Makes an edit of the world, and returns it for a grid.
    fn edit(&mut self, dice: &mut Dice) -> (At, usize) {
        let cell = dice.cell(&self.world);
        let choices = [
            dice.pick(&self.classes),
            self.classes[self.classes.len() - 1],
        ];
        let (class, weight) = dice.pick(&choices);
        self.world.weights[cell.0 * self.world.cols + cell.1] =
            weight.filter(|_| has_height(&self.world, cell));
        (cell, class)
    }
}

/// Links to add, pairs to remove first, and how many links those have. The world has had the edit.
type LinkEdit = (Vec<(At, At, Cost)>, Vec<(At, At)>, usize);

fn edit_links(dice: &mut Dice, world: &mut World) -> LinkEdit {
    let links = &world.extras.links;
    let mut removed = vec![(dice.cell(world), dice.cell(world))];
    for _ in 0..dice.pick(&[0, 1, 3]).min(links.len()) {
        let (from, to, _) = dice.pick(links);
        removed.push((from, to));
    }
    let is_removed = |link: &(At, At, Num)| removed.contains(&(link.0, link.1));
    let count = links
        .iter()
        .filter(|link| is_removed(link) && link.0 != link.1)
        .count();
    world.extras.links.retain(|link| !is_removed(link));
    let mut added = Vec::new();
    for _ in 0..dice.pick(&[0, 0, 1, 2]) {
        let price = dice.pick(&[Num::Int(0), Num::Int(1), Num::Int(40), Num::Float(2.5)]);
        let ends = [(dice.cell(world), dice.cell(world)), dice.pick(&removed)];
        let (from, to) = dice.pick(&ends);
        world.extras.links.push((from, to, price));
        added.push((from, to, cost(price)));
    }
    (added, removed, count)
}

fn least_cost(world: &World, from: At, to: At) -> Option<Num> {
    world.field(&[(from, START)], false)[to.0 * world.cols + to.1]
}
