//! Frames against lists of cells, lessons against the engine, and the engine's history against a list of patterns.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::action::Action;
use super::lesson::{BORN, DIES, OFF_GRID, lesson};
use super::mirror::{Mirror, Scene};
use super::painter::{Viewport, paint};
use super::remote::Job;
use super::{ViewOptions, Viewer};
use crate::geometry::Offset;
use crate::tree::Level;
use crate::{Background, LoadOptions, Natural, Pattern, Resources, Universe};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

fn soup(seed: u64, side: u64, rule: &str) -> Pattern {
    let options = LoadOptions::default().with_rule(rule.parse().unwrap());
    Pattern::soup(&seed.to_string(), side, side, 0.4, &options).unwrap()
}

fn later(pattern: &Pattern, generations: impl Into<Natural>) -> Pattern {
    let mut universe = Universe::new(pattern.clone());
    universe.advance(&generations.into()).unwrap();
    universe.pattern
}

fn scene(pattern: &Pattern) -> Scene {
    Mirror::new(pattern, Resources::default()).unwrap().scene_of(pattern).unwrap()
}

const RULES: [&str; 11] = [
    "B3/S23",
    "B3/S23:T20,16",
    "B3/S23:T20+3,16",
    "B3/S23:K20*,16",
    "B3/S23:P18,20",
    "B3/S23:S18",
    "B3/S23:T0,16",
    "B2/S34H",
    "B01/S2:T20,20",
    "Star Wars",
    "LifeHistory",
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_sample_holds_just_its_own_cells(
        seed: u64, has_states: bool, level in 0..11u32, (x, y) in (-40..5i64, -40..5i64), (columns, rows) in (1..90usize, 1..90usize),
    ) {
        // Copies at a power of two apart make tiles that repeat.
        let one = later(&soup(seed, 70, if has_states { "Star Wars" } else { "Life" }), 3);
        let places = [(0, 0), (-512, 0), (512, 512), (-77, -99), (0, -4096)];
        let place = |all: Pattern, (x, y): (i64, i64)| all.union(&one.shifted(&x.into(), &y.into()).unwrap()).unwrap();
        let pattern = places.into_iter().take(1 + seed as usize % 5).fold(one.clone(), place);
        let viewport = Viewport::from_cell(&Offset::new((x << level) + 1, y << level), Level(level), columns, rows);
        let [left, top] = [&viewport.corner.x, &viewport.corner.y].map(|edge| i64::try_from(edge).unwrap());
        let mut expected = FxHashMap::<_, Vec<u8>>::default();
        for (x, y, state) in pattern.states(1 << 20).unwrap() {
            expected.entry(((x - left) >> level, (y - top) >> level)).or_default().push(state);
        }
        let samples = paint(&scene(&pattern), &viewport);
        for (index, &state) in samples.states.iter().enumerate() {
            let cells = expected.remove(&((index % columns) as i64, (index / columns) as i64)).unwrap_or_default();
            prop_assert!(cells.contains(&state) || (cells.is_empty() && state == 0));
            prop_assert!(level == 0 || state == 0 || samples.bits[index].exp2().round() == cells.len() as f32);
        }
    }

    #[test]
    fn a_lesson_foretells_the_next_generation(seed: u64, rule in proptest::sample::select(&RULES), age in 0..4u64, (x, y) in (-16..4i64, -16..4i64)) {
        let now = later(&soup(seed, 16, rule), age);
        let next = later(&now, 1);
        let bytes = lesson(&scene(&now), &Viewport::from_cell(&Offset::new(x, y), Level(0), 15, 15));
        for (byte, index) in bytes.into_iter().zip(0..).filter(|&(byte, _)| byte != OFF_GRID) {
            let [is_live, will_be] = [&now, &next].map(|pattern| {
                let state = pattern.state(&(x + index % 15).into(), &(y + index / 15).into());
                pattern.rule().is_live(state) != (pattern.background() == Background::Live)
            });
            prop_assert_eq!((byte & BORN != 0, byte & DIES != 0), (!is_live && will_be, is_live && !will_be));
            let count = byte & !(BORN | DIES);
            prop_assert!(!rule.starts_with("B3/S23") || will_be == (count == 3 || (is_live && count == 2)));
        }
    }
}

#[test]
fn the_gun_is_one_line_in_a_universe_of_any_width() {
    for exponent in [40, 1100] {
        let gun = later(&Pattern::builtin("gun").unwrap(), format!("2^{exponent}").parse::<Natural>().unwrap());
        let scene = scene(&gun);
        assert_eq!(scene.population, gun.population());
        let samples = paint(&scene, &Viewport::from_cell(&Offset::new(0, 1), Level(exponent - 8), 70, 70));
        let is_lit = |x: usize, y: usize| samples.states[70 * y + x] != 0;
        assert!((0..64).all(|step| is_lit(step, step) && !is_lit(step + 2, step) && !is_lit(step, step + 2)));
        // Each sample on the line has a sixty-fourth of the cells.
        let bits = gun.population().log10() / 2f64.log10() - 6.0;
        assert!((f64::from(samples.bits[70 * 9 + 9]) - bits).abs() < 0.01);
    }
}

#[test]
fn the_mirror_stays_true_while_both_stores_collect() {
    let resources = Resources::default().with_memory(1 << 20);
    let mut pattern =
        Pattern::soup("mirror", 150, 150, 0.4, &LoadOptions::default().with_resources(resources)).unwrap();
    let mut mirror = Mirror::new(&pattern, resources.with_memory(300 << 10)).unwrap();
    let first = (mirror.scene_of(&pattern).unwrap(), pattern.clone());
    for _ in 0..500 {
        pattern = later(&pattern, 1);
        let scene = mirror.scene_of(&pattern).unwrap();
        assert!(scene.pattern == pattern && scene.population == pattern.population());
    }
    assert!(
        first.0.pattern == first.1 && first.0.pattern.store().collections() > 1 && pattern.store().collections() > 1
    );
}

/// Does an action, and waits for it even if it is a run.
fn act(viewer: &Viewer, action: Value) -> crate::Result<Pattern> {
    let pending = match serde_json::from_value(action).unwrap() {
        Action::Run(run) => viewer.remote.submit(Job::Run(run)),
        action => viewer.remote.act(action).unwrap(),
    };
    pending.wait().map(|_| viewer.pattern())
}

fn area([x, y, width, height]: [i64; 4]) -> Value {
    json!({"x": x.to_string(), "y": y.to_string(), "width": width.to_string(), "height": height.to_string()})
}

fn edit(edit: Value) -> Value {
    json!({"edit": {"edit": edit}})
}

fn dot(x: i64, y: i64) -> Value {
    edit(json!({"draw": {"origin": {"x": x.to_string(), "y": y.to_string()}, "cells": [[0, 0]], "state": 1}}))
}

fn any_action() -> impl Strategy<Value = Value> {
    let any_area = || (-4..8i64, -4..8i64, 1..9i64, 1..9i64).prop_map(|sides| area(sides.into()));
    prop_oneof![
        (0..12i64, 0..12i64).prop_map(|(x, y)| dot(x, y)),
        any_area().prop_map(|area| edit(json!({"clear": {"area": area}}))),
        any_area().prop_map(|area| edit(json!({"turn": {"area": area, "how": "rcw"}}))),
        any_area().prop_map(|area| edit(json!({"move": {"area": area, "by": {"x": "3", "y": "-2"}}}))),
        (0..30u8).prop_map(|generation| json!({"run": {"to": generation.to_string()}})),
        proptest::sample::select(vec![
            json!("undo"),
            json!("redo"),
            json!("new"),
            json!({"run": "rewind"}),
            json!({"builtin": "acorn"}),
            json!({"rule": "HighLife"}),
        ]),
    ]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_is_done_every_drawing_can_be_reached_again(actions in proptest::collection::vec(any_action(), 1..25)) {
        let viewer = Viewer::start(soup(1, 8, "Life"), &ViewOptions::default()).unwrap();
        let mut drawings = vec![viewer.pattern()];
        for action in actions {
            let (before, is_edit) = (viewer.pattern(), action.get("edit").is_some());
            let after = act(&viewer, action).unwrap();
            drawings.extend((is_edit && after != before).then_some(after));
        }
        for (way, can_go) in [("undo", 0), ("redo", 1)] {
            loop {
                drawings.retain(|drawing| *drawing != viewer.pattern());
                let ways = Some(viewer.remote.status()).map(|status| [status.can_undo, status.can_redo]).unwrap();
                if !ways[can_go] {
                    break;
                }
                act(&viewer, json!(way)).unwrap();
            }
        }
        prop_assert_eq!(drawings, []);
    }
}

#[test]
fn going_back_runs_from_the_last_edit_before_that_generation() {
    let start = soup(2, 12, "Life");
    let viewer = Viewer::start(start.clone(), &ViewOptions::default()).unwrap();
    let go_to = |generation: u64| act(&viewer, json!({"run": {"to": generation.to_string()}})).unwrap();
    go_to(10);
    let edited = act(&viewer, edit(json!({"clear": {"area": area([0, 0, 6, 6])}}))).unwrap();
    assert_ne!(edited, later(&start, 10));
    assert_eq!((go_to(50), go_to(20)), (later(&edited, 40), later(&edited, 10)));
    assert_eq!(act(&viewer, json!({"run": "rewind"})).unwrap(), edited);
    assert_eq!((go_to(9), go_to(20)), (later(&start, 9), later(&start, 20)));
}

#[test]
fn a_selection_that_is_moved_over_cells_uncovers_them_again() {
    let start: Pattern = "3o2b2o$o4b2o!".parse().unwrap();
    let viewer = Viewer::start(start.clone(), &ViewOptions::default()).unwrap();
    let shift = |left: i64, by: &str| edit(json!({"move": {"area": area([left, 0, 3, 2]), "by": {"x": by, "y": "0"}}}));
    assert_eq!(act(&viewer, shift(0, "4")).unwrap(), "4b3o$4b3o!".parse().unwrap());
    assert_eq!(act(&viewer, shift(4, "-4")).unwrap(), start);
    for sides in [[0, 0, 3, 2], [0, 0, 2, 3], [0, 0, 3, 2], [0, 0, 2, 3]] {
        act(&viewer, edit(json!({"turn": {"area": area(sides), "how": "rcw"}}))).unwrap();
    }
    assert_eq!(viewer.pattern(), start);
}

#[test]
fn an_edit_that_fails_changes_nothing() {
    let start = soup(3, 8, "B3/S23:T10,10");
    let viewer = Viewer::start(start.clone(), &ViewOptions::default()).unwrap();
    for (action, cause) in [
        (json!({"rule": "B3/S23:T4,4"}), "outside the grid"),
        (json!({"rule": "./Some.rule"}), "rule `./Some.rule`"),
        (edit(json!({"move": {"area": area([-5, -5, 10, 10]), "by": {"x": "9", "y": "0"}}})), "outside the grid"),
        (edit(json!({"fill": {"area": area([0, 0, 5000, 5000]), "density": 0.5, "state": 1}})), "at most 4,096"),
        (edit(json!({"fill": {"area": area([0, 0, 5, 5]), "density": 0.5, "state": 2}})), "no state 2"),
    ] {
        let message = act(&viewer, action).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(act(&viewer, dot(5, 0)).unwrap(), start);
    assert!(!viewer.remote.status().can_undo && viewer.unsaved_drawing().is_none());
}

#[test]
fn the_unsaved_drawing_follows_undo_and_the_rule() {
    let viewer = Viewer::start("2o!".parse().unwrap(), &ViewOptions::default()).unwrap();
    act(&viewer, json!({"rule": "HighLife"})).unwrap();
    assert_eq!(viewer.unsaved_drawing(), None);
    let drawn = act(&viewer, dot(2, 0)).unwrap();
    for action in [dot(9, 9), json!("undo"), json!({"run": {"to": "5"}}), json!("new")] {
        act(&viewer, action).unwrap();
    }
    assert_eq!(viewer.unsaved_drawing(), Some(drawn));
    act(&viewer, dot(0, 0)).unwrap();
    assert_eq!(act(&viewer, json!({"rule": "Seeds"})).ok(), viewer.unsaved_drawing());
}
