//! A prepared map's queries allocate nothing once their solver and lists have grown.

use ignatius::{Grid, Moves, Rules, Solver};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call is passed on unchanged.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn warm_queries_allocate_nothing() {
    const SIDE: usize = 120;
    for (most, moves) in [1, 9]
        .into_iter()
        .flat_map(|most| [(most, Moves::Four), (most, Moves::Eight)])
    {
        let weight = |index: usize| match (index / SIDE % 7, index % SIDE % 11) {
            (3, 2..9) => 0,
            _ => 1 + (index * index / 13 % most) as u8,
        };
        let grid = Grid::new(SIDE, SIDE, (0..SIDE * SIDE).map(weight).collect()).unwrap();
        let grid = grid.with_wall(0).with_rules(Rules::new().with_moves(moves));
        let (mut map, solver, list) =
            (grid.prepare().unwrap(), &mut Solver::new(), &mut Vec::new());
        for is_edited in [false, true] {
            let [_, warm] = [(); 2].map(|()| {
                let before = ALLOCATIONS.get();
                for turn in 0..30 {
                    let (from, to) = ((turn % 3, turn * 4), (119, 119 - turn * 3));
                    let cost = map.cost(solver, from, to).unwrap();
                    assert!(cost.is_some());
                    assert_eq!(map.cells_into(solver, from, to, list), Ok(cost));
                    assert_eq!(map.waypoints_into(solver, from, to, list), Ok(cost));
                }
                ALLOCATIONS.get() - before
            });
            assert_eq!(warm, 0, "{map:?}, edited: {is_edited}");
            map.set_wall((60, 60)).unwrap();
        }
    }
}
