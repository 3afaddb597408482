//! Finding objects, comparing patterns and waiting for a cell, against cell-by-cell answers.

use std::collections::BTreeSet;

use hashlife::{Control, Leeway, Oracle, Pattern, Rect, Resources, Transform, Universe};
use proptest::prelude::*;

use crate::sets::{self, Area, Cells, cells, rect};
use crate::strategies::{any_rule, grid, random_pattern, transform};
use crate::{advanced, by_oracle, n, scene, seeded, soup};

fn object() -> impl Strategy<Value = (Pattern, u64)> {
    let objects = [("block", 1), ("blinker", 2), ("glider", 4), ("lwss", 4), ("2o$obo$bo!", 1), ("pulsar", 3)];
    prop::sample::select(objects.to_vec()).prop_map(|(name, period)| (scene(&[(name, 0, 0)]), period))
}

fn look(object: &Pattern, phase: u64, transform: Transform) -> Cells {
    sets::normalized(&sets::transformed(&cells(&by_oracle(object, phase)), transform))
}

fn in_rule(cells: &Cells, rule: &str) -> Pattern {
    Pattern::from_cells(cells.iter().copied(), rule.parse().unwrap(), Resources::default()).unwrap()
}

fn first_arrival(pattern: &Pattern, area: Area, limit: u64) -> Option<u64> {
    let mut oracle = Oracle::new(pattern).unwrap();
    (0..=limit).find(|_| {
        let is_occupied = cells(&oracle.pattern().unwrap()).into_iter().any(|cell| sets::is_inside(cell, area));
        oracle.advance(1, &Control::new()).unwrap();
        is_occupied
    })
}

fn assert_arrives_as_by_oracle(start: &Pattern, area: Area, limit: u64) {
    let (expected, mut universe) = (first_arrival(start, area, limit), Universe::new(start.clone()));
    let met = universe.advance_until_alive(&rect(area), &limit.into(), &Control::new(), |_| Ok(())).unwrap();
    assert_eq!(met, expected.is_some());
    assert_eq!(*universe.pattern(), advanced(start, &expected.unwrap_or(limit).into()));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn find_lists_each_isolated_copy_once(
        (object, period) in object(),
        copies in prop::collection::vec((0..4u64, transform(), -60..60i64, -60..60i64), 0..25),
        noise in prop::collection::btree_set((-60..60i64, -60..60i64), 0..150),
    ) {
        let mut field = noise;
        for (phase, transform, x, y) in copies {
            field.extend(sets::shifted(&look(&object, phase, transform), (x, y)));
        }
        let mut expected = BTreeSet::new();
        for shape in (0..period).flat_map(|phase| Transform::ALL.map(|transform| look(&object, phase, transform))) {
            let places = sets::matches(&field, &shape, &sets::halo(&shape));
            expected.extend(places.into_iter().map(|place| sets::shifted(&shape, place)));
        }
        let found = in_rule(&field, "Life").find(&object, 100).unwrap();
        prop_assert_eq!((found.count, found.period), ((expected.len() as u64).into(), Some(period)));
        prop_assert!(found.first.is_sorted_by_key(|copy| (copy.y.clone(), copy.x.clone())));
        let listed = found.first.iter().map(|copy| {
            sets::shifted(&look(&object, copy.phase, copy.transform), (copy.x.to_i64().unwrap(), copy.y.to_i64().unwrap()))
        });
        prop_assert_eq!(BTreeSet::from_iter(listed), expected);
    }

    #[test]
    fn a_glider_is_found_once_as_it_crosses_joined_edges(
        grid in prop::sample::select(vec!["T11,14", "T12+3,12", "K12*,15", "K13,12*", "K14*+1,12", "T0,9", "C40,23", "S40"]),
        transform in transform(),
        start in 0..400u64,
    ) {
        // Off the diagonal, so that it misses the corners, where a sphere or a cross-surface would break it.
        let offset = if matches!(grid, "C40,23" | "S40") { (-12, -1) } else { (-1, -1) };
        let glider = Pattern::builtin("glider").unwrap();
        let lone = in_rule(&sets::shifted(&look(&glider, 0, transform), offset), &format!("Life:{grid}"));
        let mut universe = Universe::new(advanced(&lone, &start.into()));
        for _ in 0..12 {
            prop_assume!(universe.pattern().population() == 5.into());
            prop_assert_eq!(universe.pattern().find(&glider, 5).unwrap().count, 1.into());
            universe.advance(&3.into()).unwrap();
        }
    }

    #[test]
    fn diff_finds_a_mapping_exactly_when_one_is_allowed(
        (object, period) in object(), phase in 0..4u64, transform in transform(), dx in -2..2i64, allowed: [bool; 3],
    ) {
        let map = |phase, transform| sets::transformed(&cells(&by_oracle(&object, phase)), transform);
        let target = sets::shifted(&map(phase, transform), (dx, 0));
        let [shift, symmetry, phases] = allowed;
        let fits = |image: Cells| image == target || (shift && sets::normalized(&image) == sets::normalized(&target));
        let transforms = &Transform::ALL[..if symmetry { 8 } else { 1 }];
        let exists = (0..if phases { period } else { 1 }).any(|phase| transforms.iter().any(|&turn| fits(map(phase, turn))));
        let leeway = [Leeway::Shift, Leeway::Symmetry, Leeway::Phase].into_iter().zip(allowed).filter(|pair| pair.1);
        let diff = object.diff(&in_rule(&target, "Life"), &Vec::from_iter(leeway.map(|pair| pair.0))).unwrap();
        let by = (diff.mapping.dx.to_i64().unwrap(), diff.mapping.dy.to_i64().unwrap());
        let mapped = sets::shifted(&map(diff.mapping.phase, diff.mapping.transform), by);
        prop_assert_eq!((diff.equal, mapped == target), (exists, exists));
        prop_assert_eq!((cells(&diff.only_in_first), cells(&diff.only_in_second)), (&mapped - &target, &target - &mapped));
    }

    #[test]
    fn the_first_arrival_is_the_oracles_in_any_rule(
        seed: u64, rule in any_rule(), generation in 0..2u8, area in (-30..30i64, -30..30i64, 1..4u64, 1..4u64), limit in 0..45u64,
    ) {
        assert_arrives_as_by_oracle(&random_pattern(seed, (8, 8), (-4, -4), generation, &rule), area, limit);
    }

    #[test]
    fn the_first_arrival_is_the_oracles_on_any_grid(
        seed: u64, (grid, width, height) in grid(), x in 0..80i64, y in 0..80i64, limit in 0..120u64,
    ) {
        let (left, top) = (-(width / 2), -(height / 2));
        let start = random_pattern(seed, (width.min(9), height.min(9)), (left, top), 0, &format!("B36/S125:{grid}"));
        assert_arrives_as_by_oracle(&start, (left + x % width, top + y % height, 1, 1), limit);
    }

    #[test]
    fn no_spark_is_missed_in_a_long_run_with_little_memory(seed in 0..1000u64, x in -50..60i64, y in -50..60i64) {
        let start = soup(seed, 16, "Life", Resources::default().with_memory(200 << 10));
        let mut stepper = Universe::new(start.try_clone().unwrap());
        while stepper.pattern().state(&x.into(), &y.into()) == 0 && stepper.pattern().generation() < 1500.into() {
            stepper.advance(&1.into()).unwrap();
        }
        let mut universe = Universe::new(start);
        let met = universe.advance_until_alive(&rect((x, y, 1, 1)), &1500.into(), &Control::new(), |_| Ok(())).unwrap();
        prop_assert_eq!((universe.pattern(), met), (stepper.pattern(), stepper.pattern().state(&x.into(), &y.into()) != 0));
    }
}

#[test]
fn waiting_jumps_beside_an_oscillator_and_beside_a_stream() {
    let wait = |pattern: Pattern, area| {
        let mut universe = Universe::new(pattern);
        let met = universe.advance_until_alive(&rect(area), &n("2^70"), &Control::new(), |_| Ok(())).unwrap();
        (met, universe.pattern().generation())
    };
    assert_eq!(wait(scene(&[("blinker", 0, 0)]), (3, 0, 1, 1)), (false, n("2^70")));
    assert_eq!(wait(scene(&[("gun", 0, 0)]), (1_000_000, 999_992, 1, 1)), (false, n("2^70")));
    let far = 1 << 50;
    let late = scene(&[("blinker", 4, -1), ("glider", -far, -far)]);
    assert_eq!(wait(late, (0, 0, 1, 1)), (true, n("2^52-8")));
}

#[test]
fn an_object_that_is_not_periodic_is_sought_as_it_is() {
    let found = scene(&[("r-pentomino", 5, 5), ("block", 20, 0)]).find(&scene(&[("r-pentomino", 0, 0)]), 9).unwrap();
    assert_eq!((found.count, found.period, &found.first[0].x), (1.into(), None, &5.into()));
}

#[test]
fn find_refuses_an_empty_object_and_another_rule() {
    let gun = Pattern::builtin("gun").unwrap();
    assert!(gun.find(&"b!".parse().unwrap(), 1).unwrap_err().to_string().contains("no live cells"));
    assert!(gun.find(&in_rule(&cells(&gun), "B36/S23"), 1).unwrap_err().to_string().contains("different rules"));
}

#[test]
fn the_ash_box_leaves_out_ships_and_nothing_else() {
    let ships = scene(&[("block", 0, 0), ("blinker", 30, 9), ("glider", 60, 60), ("lwss", -60, 4)]);
    assert_eq!(advanced(&ships, &n("2^80")).ash_box().unwrap(), Some(rect((0, 0, 33, 10))));
    let gun = advanced(&Pattern::builtin("gun").unwrap(), &n("30*2^40"));
    assert_eq!(gun.ash_box().unwrap(), Some(rect((0, 0, 36, 9))));
    assert_eq!(scene(&[("glider", 7, 7)]).ash_box().unwrap(), Some(Rect::new(7.into(), 7.into(), 3.into(), 3.into())));
}
