//! Routes into a list allocate nothing once their solver and lists have grown.

use crate::{CostTable, Grid, Moves, RouteOptions, RouteSearch, Rules, Solver};
use allocation_counter::measure;

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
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
                measure(|| {
                    for turn in 0..30 {
                        let (from, to) = ((turn % 3, turn * 4), (119, 119 - turn * 3));
                        let cost = map.cost(solver, from, to).unwrap();
                        assert!(cost.is_some());
                        assert_eq!(map.cells_into(solver, from, to, list), Ok(cost));
                        assert_eq!(map.waypoints_into(solver, from, to, list), Ok(cost));
                    }
                })
            });
            assert_eq!(warm.count_total, 0, "{map:?}, edited: {is_edited}");
            map.set_wall((60, 60)).unwrap();
        }
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn warm_routes_on_grids_and_views_allocate_nothing() {
    const SIDE: usize = 121;
    let rooms = |row: usize, col: usize| row % 7 == 3 && (2..9).contains(&(col % 11));
    // The sweeps hand a corridor over to a queue.
    let corridor =
        |row: usize, col: usize| row % 2 == 1 && col != if row % 4 == 1 { SIDE - 1 } else { 0 };
    let tables = [[1.0, 1.0, 1.0], [1.0, 2.0, 9.0], [0.5, 1.5, 2.5]].map(|costs| {
        CostTable::new((0..4).zip([None].into_iter().chain(costs.map(Some)))).unwrap()
    });
    for is_wall in [rooms, corridor] {
        for (moves, links) in [
            (Moves::Four, 0),
            (Moves::Eight, 0),
            (Moves::Eight, 2),
            (Moves::HexOddR, 0),
        ] {
            let class = |index: usize| {
                u8::from(!is_wall(index / SIDE, index % SIDE)) * (1 + index * index / 13 % 3) as u8
            };
            let grid = Grid::new(SIDE, SIDE, (0..SIDE * SIDE).map(class).collect()).unwrap();
            let mut grid = grid.with_wall(0).with_rules(Rules::new().with_moves(moves));
            grid.add_links((0..links).map(|col| ((0, col), (60, col), 5)))
                .unwrap();
            let (solver, search, cells) =
                (&mut Solver::new(), &mut RouteSearch::new(), &mut Vec::new());
            let mut ask = |grid: &Grid| {
                for (turn, options) in [RouteOptions::new(), RouteOptions::new().with_budget(1e9)]
                    .into_iter()
                    .enumerate()
                {
                    let (from, to) = ((turn * 14, 4), (112, 119 - turn * 50));
                    let cost = solver.cells_into(grid, from, to, options, cells).unwrap();
                    assert!(cost.is_some() && solver.connected(grid, from, to).unwrap());
                    search.begin(grid, [from], [to], options).unwrap();
                    while !search.advance(grid, 5000).unwrap() {}
                    assert_eq!(search.route().unwrap().cells(), &cells[..]);
                }
            };
            let [_, _, warm] = [(); 3].map(|()| {
                measure(|| {
                    ask(&grid);
                    tables
                        .iter()
                        .for_each(|table| ask(&grid.with_costs(table).unwrap()));
                })
            });
            assert_eq!(warm.count_total, 0, "{moves:?} with {links} links");
        }
    }
}
