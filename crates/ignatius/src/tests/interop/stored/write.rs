//! Printed `values.jsonl`, as a program that depends on the library of commit 159b912 with all its
//! features, serde, serde_json and postcard. It is no module of the tests. Never run it with
//! another version of the library.

mod facts;

use facts::Facts;
use ignatius::*;
use serde_json::json;

fn store<T: Facts + serde::Serialize>(name: &str, value: T) {
    let line = json!({
        "kind": std::any::type_name::<T>().rsplit("::").next(),
        "name": name,
        "json": value,
        "postcard": postcard::to_allocvec(&(&value, 1u8)).unwrap(),
        "facts": value.facts(),
    });
    println!("{line}");
}

fn store_each<T: Facts + serde::Serialize + std::fmt::Debug>(values: impl IntoIterator<Item = T>) {
    for value in values {
        store(&format!("{value:?}"), value);
    }
}

const WEIGHTS: [i16; 16] = [2, 3, 9, 4, 6, 1, -1, 2, 0, -1, 7, 3, 5, 8, 2, 4];
const MOVES: [Moves; 8] = [
    Moves::Four,
    Moves::Eight,
    Moves::Sixteen,
    Moves::HexOddR,
    Moves::HexEvenR,
    Moves::HexOddQ,
    Moves::HexEvenQ,
    Moves::HexAxial,
];
const WRAPS: [Wrap; 4] = [Wrap::None, Wrap::Cols, Wrap::Rows, Wrap::Both];

fn square<W: Weight>(weights: [W; 16]) -> Grid {
    Grid::new(4, 4, weights.into()).unwrap()
}

fn under(rules: Rules) -> Grid {
    square(WEIGHTS).with_rules(rules)
}

fn walks() -> [(&'static str, Walk); 4] {
    let naismith = Walk::Naismith {
        level: 0.8,
        up: 5.0,
        down: 1.5,
        steep_down: -2.5,
        steep_slope: -0.25,
    };
    let table = Walk::Table(vec![(-0.5, 2.0), (0.0, 1.0), (0.5, 4.0)]);
    [
        ("tobler", Walk::Tobler),
        ("naismith", naismith),
        ("surface", Walk::Surface),
        ("table", table),
    ]
}

fn rules() -> Result<[(&'static str, Rules); 3], Error> {
    let eight = Rules::new().with_moves(Moves::Eight);
    let mean = eight
        .with_charge(Charge::Mean)
        .with_corners(Corners::OneOpen);
    let leave = eight
        .with_charge(Charge::Leave)
        .with_corners(Corners::Forbid);
    Ok([
        ("default", Rules::new()),
        (
            "mean",
            mean.with_cell_size(2.5, 30.0)?.with_wrap(Wrap::Rows),
        ),
        (
            "leave",
            leave
                .with_charge_start(true)
                .with_cell_size(2.0, 2.0)?
                .with_diagonal(3.0)?,
        ),
    ])
}

fn small_values() -> Result<(), Error> {
    store_each(MOVES);
    store_each(WRAPS);
    store_each([Charge::Enter, Charge::Leave, Charge::Mean]);
    store_each([Corners::Allow, Corners::OneOpen, Corners::Forbid]);
    store_each([Direction::From, Direction::Towards]);
    store_each([Ties::Straight, Ties::FewestTurns]);
    store("plain", Cell::new(3, 70_000));
    store_each([
        Cost::from(0),
        Cost::from(-3),
        u64::MAX.into(),
        2.0.into(),
        0.1.into(),
    ]);
    store("exact", Source::new((1, 2), -4));
    store("float", Source::new((2, 1), 0.5));
    for (name, walk) in walks() {
        store(name, walk);
    }
    for (name, rules) in rules()? {
        store(name, rules);
    }
    let route = RouteOptions::new();
    store("default", route);
    store("partial", route.with_partial(true).with_budget(7));
    store(
        "open ends",
        route.with_open_ends(true).with_ties(Ties::FewestTurns),
    );
    let field = FieldOptions::new();
    store("default", field);
    store(
        "towards",
        field.with_direction(Direction::Towards).with_budget(9.5),
    );
    store("open ends", field.with_open_ends(true));
    Ok(())
}

fn routes() -> Result<(), Error> {
    let across = |grid: Grid| grid.route((0, 0), (3, 3)).unwrap().unwrap();
    for moves in MOVES {
        store(
            &format!("{moves:?}"),
            across(under(Rules::new().with_moves(moves))),
        );
    }
    store("wrapped", across(under(Rules::new().with_wrap(Wrap::Both))));
    store(
        "linked",
        across(square(WEIGHTS).with_links([((0, 1), (3, 2), 1)])?),
    );
    store("beyond 2^53", across(square([(1u64 << 55) + 1; 16])));
    let (grid, partial) = (square(WEIGHTS), RouteOptions::new().with_partial(true));
    store(
        "partial",
        grid.route_with((0, 0), (1, 2), partial)?.unwrap(),
    );
    store("one cell", grid.route((0, 0), (0, 0))?.unwrap());
    Ok(())
}

fn grids() -> Result<(), Error> {
    let whole = WEIGHTS.map(i16::unsigned_abs);
    store("u8", square(whole.map(|weight| weight as u8 * 28)));
    store("u16", square(whole.map(|weight| weight * 7000)));
    store("u32", square(whole.map(|weight| u32::from(weight) << 28)));
    store(
        "u64",
        square(whole.map(|weight| (u64::from(weight) << 54) + 1)),
    );
    store(
        "f32",
        square(WEIGHTS.map(|weight| f32::from(weight) / 10.0)),
    );
    store(
        "f64",
        square(WEIGHTS.map(|weight| f64::from(weight) / 10.0)),
    );
    store("named walls", square(WEIGHTS).with_wall(0).with_wall(7));
    let bits = square([1u8, 1, 0, 1, 0, 1, 0, 1, 1, 1, 1, 0, 0, 0, 1, 1]);
    store("0 and 1", bits.clone());
    store("0 and 1, wall 0", bits.with_wall(0));
    store(
        "0 and 1, wall 1",
        square([0u8, 0, 1, 0, 1, 0, 1, 0, 0, 0, 0, 1, 1, 1, 0, 0]).with_wall(1),
    );
    for (name, rules) in rules()? {
        store(name, under(rules));
    }
    for moves in &MOVES[1..] {
        store(
            &format!("{moves:?}"),
            under(Rules::new().with_moves(*moves)),
        );
    }
    for wrap in &WRAPS[1..] {
        store(
            &format!("wrap {wrap:?}"),
            under(Rules::new().with_wrap(*wrap)),
        );
    }
    Ok(())
}

fn layered_grids() -> Result<(), Error> {
    let own = [
        ((0, 1), None),
        ((1, 0), Some(2.5)),
        ((-1, -1), None),
        ((0, 3), Some(1.0)),
    ];
    let ledge: Vec<bool> = (0..16).map(|index| index % 3 == 0).collect();
    let links = [
        ((0, 1), (3, 2), Cost::from(1)),
        ((3, 3), (0, 0), Cost::from(2.5)),
    ];
    store("own moves", square(WEIGHTS).with_own_moves(own)?);
    store(
        "blocked",
        square(WEIGHTS)
            .with_blocked((1, 0), &ledge)?
            .with_blocked((0, -1), &ledge)?,
    );
    store("links", square(WEIGHTS).with_links(links)?);
    store(
        "for a size",
        square(WEIGHTS.map(i16::abs))
            .with_blocked((1, 0), &ledge)?
            .for_size(1, 2)?,
    );

    let eight = Rules::new().with_moves(Moves::Eight);
    let ground = under(eight.with_cell_size(10.0, 10.0)?);
    let mut heights = vec![
        0.,
        1.,
        4.,
        6.,
        -2.,
        3.,
        5.,
        9.,
        -1.,
        0.,
        f64::NAN,
        7.,
        2.,
        4.,
        8.,
        6.,
    ];
    for (name, walk) in walks() {
        store(name, ground.clone().with_elevation(heights.clone(), walk)?);
    }
    let hill = ground
        .clone()
        .with_elevation(heights.clone(), Walk::Tobler)?;
    store("steepest slope", hill.with_max_slope(0.25)?);
    heights[10] = -9999.0;
    store(
        "a height of -9999",
        ground.with_elevation(heights.clone(), Walk::Surface)?,
    );

    let latitudes = [60.3, 60.2, 60.1, 60.0];
    store("geodesic", under(eight).with_geodesic(&latitudes, 0.1)?);
    store(
        "geodesic, 4 columns of 90 degrees",
        under(eight).with_geodesic(&latitudes, 90.0)?,
    );
    for cols in [360, 361] {
        let weights = (0..2 * cols).map(|index| (index % 7 + 2) as u8).collect();
        let belt = Grid::new(2, cols, weights)?.with_rules(eight);
        let name = format!("geodesic, {cols} columns of one degree");
        store(&name, belt.with_geodesic(&[10.5, 9.5], 1.0)?);
    }
    let all = square(WEIGHTS)
        .with_wall(7)
        .with_own_moves(own.map(|(offset, _)| (offset, None)))?
        .with_blocked((0, 1), &ledge)?
        .with_links(links)?
        .with_geodesic(&latitudes, 0.1)?
        .with_elevation(heights, Walk::NAISMITH)?
        .with_max_slope(0.5)?;
    store("every layer", all);
    Ok(())
}

fn main() -> Result<(), Error> {
    small_values()?;
    routes()?;
    grids()?;
    layered_grids()
}
