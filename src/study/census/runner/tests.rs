//! Scenes in which ships meet things late and far away, against `identify`.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{Pattern, Transform, Universe};

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
const PARTS: [&str; 9] =
    [GLIDER, GLIDER, GLIDER, "bo2bo$o$o3bo$4o!", BLOCK, "3o!", "b2o$2o$bo!", "3o$obo$obo!", "2bo4bo$2ob4ob2o$2bo4bo!"];

fn scene(parts: &[(&str, Transform, i64, i64)]) -> Vec<(i64, i64)> {
    let cells = parts.iter().flat_map(|&(rle, transform, dx, dy)| {
        let cells = rle.parse::<Pattern>().unwrap().cells(100).unwrap().into_iter();
        cells.map(move |(x, y)| transform.symmetry().apply(x, y)).map(move |(x, y)| Cell::new((x + dx, y + dy)))
    });
    sorted(cells).into_iter().map(|cell| (cell.x, cell.y)).collect()
}

#[track_caller]
fn assert_settles_as_identified(cells: &[(i64, i64)]) {
    let pattern = Pattern::from_cells(cells.iter().copied(), Rule::default(), Default::default()).unwrap();
    let analysis = Universe::new(pattern).identify(&Control::new()).unwrap();
    let mut runner = SoupRunner::new(&Rule::default(), 1 << 30, &Control::new());
    let Fate::Settles { objects, by } = runner.fate(cells).unwrap() else { panic!("{analysis:?}") };
    let mut counts = BTreeMap::<String, u64>::new();
    objects.iter().for_each(|object| *counts.entry(object.to_string()).or_default() += 1);
    let expected = analysis.census.into_iter().flatten().map(|found| (found.apgcode, found.count.to_u64().unwrap()));
    assert_eq!(counts, expected.collect());
    let lifespan = analysis.lifespan.or(analysis.pre_period).unwrap().to_u64().unwrap();
    assert_eq!((runner.lifespan(cells, by, lifespan).unwrap(), lifespan <= by), (Some(lifespan), true));
}

#[test]
fn a_glider_meets_a_block_on_every_lane_and_past_the_edge_of_the_dish() {
    for (distance, lane) in (-8..=8).map(|lane| (700, lane)).chain([(5000, 0), (100_000, 1)]) {
        let parts = [(GLIDER, Transform::Identity, 0, 0), (BLOCK, Transform::Identity, distance + lane, distance)];
        assert_settles_as_identified(&scene(&parts));
    }
}

#[test]
fn two_ships_meet_far_from_all_else() {
    for delay in 0..16 {
        let others = [(GLIDER, Transform::FlipX, 1200, delay), (PARTS[3], Transform::Identity, 1500, 490 + delay)];
        for other in others {
            assert_settles_as_identified(&scene(&[(GLIDER, Transform::Identity, 0, 0), other]));
        }
    }
}

#[test]
fn a_gun_grows_and_nothing_is_proved_past_the_budget() {
    let fate = |name, budget| {
        let cells = Pattern::builtin(name).unwrap().cells(100).unwrap();
        SoupRunner::new(&Rule::default(), budget, &Control::new()).fate(&cells).unwrap()
    };
    assert!(matches!(fate("gun", 1 << 20), Fate::Grows(Kind::Gun, motion) if motion.period == 30.into()));
    assert!(matches!((fate("acorn", 5000), fate("acorn", 5400)), (Fate::Unresolved, Fate::Settles { .. })));
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() })]

    #[test]
    fn crowded_scenes_settle_as_identified(
        parts in prop::collection::vec(
            (prop::sample::select(&PARTS[..]), prop::sample::select(&Transform::ALL[..]), 0..150i64, 0..150i64),
            2..12,
        )
    ) {
        assert_settles_as_identified(&scene(&parts));
    }
}
