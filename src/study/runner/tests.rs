//! Scenes in which ships meet things late and far away, against `identify`.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::{Analysis, Pattern, Resources, Transform, Universe};

const GLIDER: &str = "bo$2bo$3o!";
const BLOCK: &str = "2o$2o!";
const P46_GUN: &str = "30b2o$29bobo15b2o$29bo17b2o$17bo11b3o$2o15b2o$2o16b2o$13b2o2b2o$29b3o$29bo17b2o$29bobo15b2o$\
    13b2o2b2o11b2o$2o16b2o$2o15b2o$17bo!";
const DIRTY_PUFFER: &str = "b3o11b3o$o2bo10bo2bo$3bo4b3o6bo$3bo4bo2bo5bo$2bo4bo8bo!";
const PARTS: [&str; 9] =
    [GLIDER, GLIDER, GLIDER, "bo2bo$o$o3bo$4o!", BLOCK, "3o!", "b2o$2o$bo!", "3o$obo$obo!", "2bo4bo$2ob4ob2o$2bo4bo!"];

fn scene(parts: &[(&str, Transform, i64, i64)]) -> Vec<Cell> {
    let cells = parts.iter().flat_map(|&(rle, transform, dx, dy)| {
        let cells = rle.parse::<Pattern>().unwrap().cells(100).unwrap().into_iter();
        cells.map(move |(x, y)| transform.symmetry().apply(x, y)).map(move |(x, y)| Cell::new((x + dx, y + dy)))
    });
    sorted(cells)
}

fn identified(cells: &[Cell]) -> Analysis {
    // With no room for a grid of its own, `identify` uses the general searches.
    let resources = Resources::default().with_memory(2 * MEMORY - 1);
    let pattern = Pattern::from_cells(cells.iter().map(|cell| (cell.x, cell.y)), Rule::default(), resources);
    Universe::new(pattern.unwrap()).identify(&Control::new()).unwrap()
}

fn counted<'a>(objects: impl IntoIterator<Item = &'a Apgcode>) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::new();
    objects.into_iter().for_each(|object| *counts.entry(object.to_string()).or_default() += 1);
    counts
}

fn builtin(name: &str) -> String {
    let mut text = Vec::new();
    Pattern::builtin(name).unwrap().write(&mut text, crate::Format::Rle).unwrap();
    String::from_utf8(text).unwrap()
}

/// It must be proved in the grid, unless something stands in an engine's way.
#[track_caller]
fn assert_grows_as_identified(cells: &[Cell], is_clear: bool) {
    let (analysis, mut runner) = (identified(cells), SoupRunner::new(&Rule::default(), 1 << 20, 1, &Control::new()));
    assert!(!is_clear || matches!(runner.run_in_grid(cells), Ok(Ending::Otherwise(Fate::Grows { .. }))));
    let (objects, engines) = match runner.fate(cells).unwrap() {
        Fate::Grows { objects, .. } => (objects, analysis.engines.len()),
        Fate::Settles { objects, .. } => (objects, 0),
        fate => panic!("{fate:?}"),
    };
    let (debris, codes): (Vec<_>, Vec<_>) = objects.iter().partition(|object| object.starts_with('x'));
    let expected = analysis.debris.or(analysis.census).unwrap().into_iter();
    let expected = expected.map(|found| (found.apgcode, found.count.to_u64().unwrap())).collect();
    assert_eq!((counted(debris), codes.len()), (expected, engines));
}

#[track_caller]
fn assert_settles_as_identified(cells: &[Cell]) {
    let analysis = identified(cells);
    let mut runner = SoupRunner::new(&Rule::default(), 1 << 30, 1, &Control::new());
    let Fate::Settles { objects, by } = runner.fate(cells).unwrap() else { panic!("{analysis:?}") };
    let expected = analysis.census.into_iter().flatten().map(|found| (found.apgcode, found.count.to_u64().unwrap()));
    assert_eq!(counted(&objects), expected.collect());
    let lifespan = analysis.lifespan.or(analysis.pre_period).unwrap().to_u64().unwrap();
    assert_eq!((runner.lifespan(cells, by, lifespan).unwrap(), lifespan <= by), (Some(lifespan), true));
}

#[test]
fn a_glider_meets_a_block_on_every_lane_and_past_the_edge_of_the_grid() {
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
        let cells = scene(&[(&builtin(name), Transform::Identity, 0, 0)]);
        SoupRunner::new(&Rule::default(), budget, 1, &Control::new()).fate(&cells).unwrap()
    };
    assert!(matches!(fate("gun", 1 << 20), Fate::Grows { kind: Kind::Gun, motion, .. } if motion.period == 30.into()));
    assert!(matches!((fate("acorn", 5000), fate("acorn", 5400)), (Fate::Unresolved, Fate::Settles { .. })));
}

#[test]
fn engines_are_proved_in_the_grid_in_any_orientation_and_together() {
    let engine = &builtin("block-laying-switch-engine");
    for transform in [Transform::Identity, Transform::Rcw] {
        assert_grows_as_identified(&scene(&[(engine, transform, 0, 0)]), true);
    }
    let pair = |transform, dx, dy| scene(&[(engine, Transform::Identity, 0, 0), (engine, transform, dx, dy)]);
    assert_grows_as_identified(&pair(Transform::Rcw, 400, 0), false);
    // `identify` takes two that fly side by side for one, and Catagolue does not.
    let fate =
        SoupRunner::new(&Rule::default(), 1 << 20, 1, &Control::new()).fate(&pair(Transform::Identity, 300, -300));
    let Ok(Fate::Grows { objects, .. }) = fate else { panic!("{fate:?}") };
    assert_eq!(Vec::from_iter(counted(&objects)), [("yl144_1_16_afb5f3db909e60548f086e22ee3353ac".to_owned(), 2)]);
    assert_grows_as_identified(
        &scene(&[(&builtin("gun"), Transform::FlipX, 0, 0), (BLOCK, Transform::Identity, 9, -9)]),
        true,
    );
}

#[test]
fn an_engine_is_not_proved_while_something_lies_in_its_way() {
    // The first is in the way of the gun's gliders, and the second is a glider that will cross their path.
    for (obstacle, transform, x, y) in [(BLOCK, Transform::Identity, 2014, 2000), (GLIDER, Transform::FlipX, 2900, 1)] {
        for lane in 0..3 {
            let parts = [(&builtin("gun")[..], Transform::Identity, 0, 0), (obstacle, transform, x + 2 * lane, y)];
            assert_grows_as_identified(&scene(&parts), false);
        }
    }
}

#[test]
fn an_engine_whose_period_the_samples_miss_is_not_judged_at_any_budget() {
    for engine in [P46_GUN, DIRTY_PUFFER] {
        for budget in [6000, 1 << 20] {
            let cells = scene(&[(engine, Transform::Identity, 0, 0)]);
            let fate = SoupRunner::new(&Rule::default(), budget, 1, &Control::new()).fate(&cells).unwrap();
            assert!(
                matches!(fate, Fate::Grows { .. }) || (budget == 6000 && matches!(fate, Fate::Unresolved)),
                "{fate:?}"
            );
        }
    }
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
