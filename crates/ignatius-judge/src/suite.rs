//! The fixed tests, aimed at the mistakes that people make. `stress` and `package` share them.

use super::case::Case;
use super::family::{Dice, Family};
use clap::ValueEnum;

pub struct Test {
    pub name: &'static str,
    pub cases: Vec<Case>,
}

/// Small tests come first, so that a failure starts out small.
pub fn fixed() -> anyhow::Result<Vec<Test>> {
    let mut dice = Dice::new(1026);
    let mut make = |family: Family, sizes: &[(usize, usize)]| {
        let cases = sizes
            .iter()
            .map(|&(rows, cols)| family.make(rows, cols, &mut dice));
        cases.collect::<anyhow::Result<Vec<_>>>()
    };
    let drawn = |cases: &[&str]| cases.iter().copied().map(Case::from_rows).collect();
    let both_ways = |case: Case| vec![case.transposed(), case];
    let turn_left = Case::from_rows(".. X. .. .X ..");
    let full = [(100, 100); 3];
    let mut ones = make(Family::Open, &[(20, 20)])?;
    ones[0].cells[1..].fill(b'1');
    let small: Vec<_> = (0..200).map(|i| (2 + i % 7, 2 + i / 7 % 7)).collect();

    let tests = [
        ("smallest", drawn(&[".. .."])),
        ("no-route", drawn(&[".X X."])),
        ("monster-on-the-way", drawn(&[".2 X.", ".X 1."])),
        ("monster-on-the-target", drawn(&[".. .3"])),
        ("the-weaker-monster", both_ways(Case::from_rows(".1 4."))),
        ("must-go-up", vec![turn_left.transposed()]),
        ("must-go-left", vec![turn_left]),
        ("round-a-monster", both_ways(Case::from_rows(".3... ...3."))),
        ("route-after-no-route", drawn(&[".X X.", ".. ..", ".X X."])),
        (
            "small-after-large",
            drawn(&["... ... ...", ".X X.", ".9. 9X. ..."]),
        ),
        ("open-small", make(Family::Open, &[(12, 12)])?),
        ("many-small", make(Family::Random, &small)?),
        ("all-ones", ones),
        (
            "thin",
            make(Family::Detours, &[(2, 100), (100, 2), (3, 99)])?,
        ),
        ("open", make(Family::Open, &full[..1])?),
        ("ties", make(Family::Ties, &full[..2])?),
        (
            "perfect",
            make(Family::Perfect, &[(99, 99), (100, 100), (63, 100)])?,
        ),
        ("detours", make(Family::Detours, &[(100, 100), (100, 71)])?),
        ("monsters", make(Family::Monsters, &full[..2])?),
        ("unreachable", make(Family::Unreachable, &full)?),
        ("dungeons", make(Family::Dungeon, &full)?),
        (
            "random",
            make(Family::Random, &[(100, 100), (37, 100), (100, 58)])?,
        ),
        ("snake", make(Family::Snake, &full[..1])?),
    ];
    Ok(tests.map(|(name, cases)| Test { name, cases }).into())
}

/// The cases of random run `run` of `runs`. They grow from run to run, and reach full size late.
pub fn random(run: u32, runs: u32, dice: &mut Dice) -> anyhow::Result<Vec<Case>> {
    let progress = u64::from(run) * 100 / u64::from(runs);
    let longest = (4 + progress.pow(3) * 97 / 99_u64.pow(3)).min(100) as usize;
    let families = Family::value_variants();
    let count = 1 + dice.below((400 / longest).min(40));
    let case = |_| {
        // Half the cases are plain random ones, which find the most faults.
        let family = families.get(dice.below(2 * families.len()));
        let family = match family {
            Some(Family::Snake) if longest > 30 => Family::Perfect,
            Some(&family) => family,
            None => Family::Random,
        };
        let (rows, cols) = (2 + dice.below(longest - 1), 2 + dice.below(longest - 1));
        family.make(rows, cols, dice)
    };
    (0..count).map(case).collect()
}
