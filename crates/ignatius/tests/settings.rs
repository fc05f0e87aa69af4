//! Rules and options by name, and rulebooks built in any order.

use ignatius::settings::{Settings, Value};
use ignatius::{Charge, Error, Grid, Moves, RouteOptions, Rulebook, Rules, Ties, Walk};

fn book(given: &[(&str, &str)]) -> Rulebook {
    let mut book = Rulebook::new();
    for (name, text) in given {
        book.set(name, &Value::parse(text)).unwrap();
    }
    book
}

#[test]
fn every_choice_is_read_back_as_it_was_given() {
    for setting in Rulebook::TABLE {
        for &choice in setting.choices {
            let read = book(&[(setting.name, choice)])
                .values()
                .find(|(name, _)| *name == setting.name);
            assert_eq!(read.unwrap().1, Value::parse(choice));
        }
    }
}

#[test]
fn a_rulebook_is_made_again_from_its_values() {
    let first = book(&[
        ("cell_size", "3,4"),
        ("walk", "naismith:1,5,2,-2"),
        ("max_slope", "25%"),
    ])
    .with_own_moves([((0, 1), None), ((2, -1), Some(0.5))]);
    let mut second = Rulebook::new();
    for (name, value) in first.values() {
        second.set(name, &value).unwrap();
    }
    assert!(first.values().eq(second.values()));
    assert_eq!(second.max_slope(), Some(0.25));
    assert!(matches!(
        second.walk(),
        Some(Walk::Naismith {
            up: 5.0,
            steep_slope: -0.2125,
            ..
        })
    ));
}

#[test]
fn a_slope_of_45_degrees_allows_a_rise_of_one_in_one() {
    let book = book(&[("max_slope", "45deg")])
        .with_elevation(vec![0.0, 1.0, 2.1])
        .unwrap();
    let grid = Grid::new(1, 3, vec![1u8; 3])
        .unwrap()
        .with_rulebook(book)
        .unwrap();
    assert_eq!(grid.field([(0, 0)]).unwrap().reached().count(), 2);
}

#[test]
fn a_refusal_names_the_setting_and_what_it_takes() {
    let mut options = RouteOptions::new();
    let mut refusal = |name, text| {
        let refusal = options.set(name, &Value::parse(text)).unwrap_err();
        (refusal.to_string(), refusal.is_wrong_kind)
    };
    assert_eq!(
        refusal("ties", "few"),
        (
            r#"ties must be straight or fewest-turns, not "few""#.into(),
            false
        )
    );
    assert_eq!(
        refusal("budget", "1,2"),
        ("budget must be a number, not [1, 2]".into(), true)
    );
    assert!(refusal("tie", "straight").0.starts_with("tie is not known"));
    options.set("ties", &Value::parse("fewest-turns")).unwrap();
    assert_eq!(options, RouteOptions::new().with_ties(Ties::FewestTurns));
}

#[test]
fn rules_may_come_after_the_layers_that_need_them() {
    let grid = || Grid::new(2, 2, vec![1u8; 4]).unwrap();
    let early = Rulebook::new().with_max_slope(1.0).with_walk(Walk::Surface);
    let early = early.with_blocked((1, 1), &[false; 4]).unwrap();
    assert!(matches!(
        grid().with_rulebook(early.clone()),
        Err(Error::Rules { .. })
    ));
    let whole = early.with_elevation(vec![0.0, f64::NAN, 0.0, 1.0]).unwrap();
    let grid = grid()
        .with_rulebook(whole.with_rules(Rules::new().with_moves(Moves::Eight)))
        .unwrap();
    assert_eq!(grid.get((0, 1)), None);
    assert!(
        (grid.route((0, 0), (1, 1)).unwrap().unwrap().cost().to_f64() - 3f64.sqrt()).abs() < 1e-15
    );
}

/// Weights of 600 are too large for the 16-bit engine, which alone prepays the cost of leaving.
#[test]
fn the_choice_among_equal_routes_does_not_depend_on_the_size_of_the_weights() {
    for seed in 0..40u32 {
        let weight = |cell: u32| {
            [0, 0, 1, 2][((cell + 977 * seed)
                .wrapping_mul(2_654_435_761)
                .wrapping_pow(2)
                >> 30) as usize]
        };
        let answers = [1, 600].map(|scale| {
            let grid = Grid::new(
                21,
                37,
                (0..21 * 37)
                    .map(|cell| scale * weight(cell))
                    .collect::<Vec<u32>>(),
            );
            let grid = grid
                .unwrap()
                .with_rules(Rules::new().with_charge(Charge::Leave));
            let field = grid.field([(3, 3), (17, 30)]).unwrap();
            let mut steps = vec![[0; 2]; 21 * 37];
            for (row, steps) in steps.chunks_mut(37).enumerate() {
                field.copy_steps_row(row, steps).unwrap();
            }
            (
                grid.route((0, 0), (20, 36))
                    .unwrap()
                    .unwrap()
                    .cells()
                    .to_vec(),
                steps,
            )
        });
        assert!(answers[0] == answers[1], "seed {seed}");
    }
}
