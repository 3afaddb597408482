//! The engine's history, waypoints and unsaved drawings, against lists of patterns.

use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::action::Action;
use super::handle::Job;
use crate::view::server::tests::{later, seeded, soup};
use crate::view::{Autosave, ViewOptions, Viewer};
use crate::{LoadOptions, Pattern, Resources};

/// With the folder of its unsaved drawings.
fn view_within(pattern: Pattern, resources: Resources) -> (Viewer, TempDir) {
    let (folder, loading) = (tempfile::tempdir().unwrap(), LoadOptions::default().with_resources(resources));
    let options = ViewOptions::default().with_loading(loading).with_autosave(Autosave::in_folder(folder.path()));
    (Viewer::start(pattern, &options).unwrap(), folder)
}

fn view(pattern: Pattern) -> (Viewer, TempDir) {
    view_within(pattern, Resources::default())
}

/// Ends a viewer, and reads what the next would offer.
fn left_by((viewer, folder): (Viewer, TempDir)) -> Vec<Pattern> {
    drop(viewer);
    let left_over = Autosave::in_folder(folder.path()).left_over();
    left_over.iter().map(|drawing| drawing.read(&LoadOptions::default()).unwrap()).collect()
}

/// Does an action, and waits for it even if it is a run.
fn act(viewer: &Viewer, action: Value) -> crate::Result<Pattern> {
    let pending = match serde_json::from_value(action).unwrap() {
        Action::Run(run) => viewer.model.handle.submit(Job::Run(run)),
        action => viewer.model.handle.act(action).unwrap(),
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
        let (viewer, _folder) = view(soup(1, 8, "Life"));
        let mut drawings = vec![viewer.pattern()];
        for action in actions {
            let (before, is_edit) = (viewer.pattern(), action.get("edit").is_some());
            let after = act(&viewer, action).unwrap();
            drawings.extend((is_edit && after != before).then_some(after));
        }
        for (way, can_go) in [("undo", 0), ("redo", 1)] {
            loop {
                drawings.retain(|drawing| *drawing != viewer.pattern());
                let ways = Some(viewer.model.handle.status()).map(|status| [status.can_undo, status.can_redo]).unwrap();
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
    let (viewer, _folder) = view(start.clone());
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
    let (viewer, _folder) = view(start.clone());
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
    let (viewer, _folder) = view(start.clone());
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
    assert!(!viewer.model.handle.status().can_undo && viewer.model.handle.status().drawing.is_none());
}

#[test]
fn what_is_left_is_what_the_user_would_miss() {
    let all = area([-9, -9, 99, 99]);
    let action = |key: char, place: i64| match key {
        'o' => dot(2 * place, 0),
        'x' => edit(json!({"clear": {"area": area([0, 0, 9, 1])}})),
        'c' => edit(json!({"clear": {"area": all}})),
        'f' => edit(json!({"fill": {"area": area([0, 0, 20, 5]), "density": 1.0, "state": 1}})),
        'g' => edit(json!({"fill": {"area": area([0, 0, 20, 5]), "density": 0.5, "state": 1}})),
        'h' => json!({"rule": "HighLife"}),
        'u' => json!("undo"),
        'r' => json!("redo"),
        _ => json!("new"),
    };
    // `o` draws a cell, `x` clears the first five and `c` all, `f` and `g` fill, and `s` saves.
    for (keys, populations) in [
        ("ooooun", &[3][..]),
        ("ooooooooxuuuuuuuuu", &[8]),
        ("oooooooox", &[3, 8]),
        ("oooouuuuoorn", &[2, 4]),
        ("ooogggf", &[3, 100]),
        ("oooc", &[3]),
        ("oooh", &[3]),
        ("h", &[]),
        ("ou", &[]),
        ("oc", &[]),
        ("ooosou", &[]),
        ("ooosor", &[4]),
    ] {
        let (viewer, folder) = view(Pattern::from_rows(1, &[], &LoadOptions::default()).unwrap());
        for (key, place) in keys.chars().zip(0..) {
            let shown = viewer.model.handle.status().shown.clone();
            match key {
                's' => viewer.model.handle.note_saved(&shown),
                _ => _ = act(&viewer, action(key, place)).unwrap(),
            }
        }
        let mut left = Vec::from_iter(left_by((viewer, folder)).iter().filter_map(|left| left.population().to_u64()));
        left.sort_unstable();
        assert_eq!(left, populations, "{keys}");
    }
}

#[test]
fn each_drawing_is_left_whole_whatever_comes_after_it() {
    let (viewer, folder) = view(Pattern::builtin("glider").unwrap());
    let mut drawings = Vec::new();
    for next in [json!("new"), json!({"run": {"to": "1"}}), json!({"builtin": "pulsar"}), json!({"builtin": "gun"})] {
        for x in 20..23 {
            act(&viewer, dot(x, drawings.len() as i64 * 9)).unwrap();
        }
        drawings.push(viewer.pattern());
        act(&viewer, next).unwrap();
    }
    while viewer.model.handle.status().can_undo {
        act(&viewer, json!("undo")).unwrap();
    }
    let left = left_by((viewer, folder));
    assert!(left.len() == drawings.len() && drawings.iter().all(|drawing| left.contains(drawing)), "{left:?}");
}

#[test]
fn a_drawing_of_millions_of_cells_is_kept() {
    let (viewer, folder) = view("o!".parse().unwrap());
    let fill = json!({"fill": {"area": area([0, 0, 2000, 2000]), "density": 0.5, "state": 1}});
    let drawing = act(&viewer, edit(fill)).unwrap();
    assert!(drawing.population() > 1_900_000u64.into());
    assert!(left_by((viewer, folder)) == [drawing]);
}

#[test]
fn the_oldest_steps_of_undo_give_way_to_new_work() {
    let (viewer, _folder) = view_within("o!".parse().unwrap(), Resources::default().with_memory(6 << 20));
    let fill = edit(json!({"fill": {"area": area([0, 0, 600, 600]), "density": 0.5, "state": 1}}));
    let mut fills = Vec::from_iter((0..80).map(|_| act(&viewer, fill.clone()).unwrap().hash_of_cells()));
    while viewer.model.handle.status().can_undo {
        fills.pop();
        assert_eq!(Some(&act(&viewer, json!("undo")).unwrap().hash_of_cells()), fills.last());
    }
    assert!((2..78).contains(&fills.len()), "{} steps were dropped", fills.len());
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn waypoints_never_stand_in_for_another_drawing(seed: u64, moves in proptest::collection::vec((0..300u64, 0..6u8), 60)) {
        let mut starts = vec![(0, soup(seed, 14, "Life"))];
        let (viewer, _folder) = view(starts[0].1.clone());
        for (generation, die) in moves {
            starts.retain(|(drawn_at, _)| *drawn_at <= generation);
            let (drawn_at, start) = starts.last().unwrap();
            let reached = act(&viewer, json!({"run": {"to": generation.to_string()}})).unwrap();
            prop_assert_eq!(reached, later(start, generation - drawn_at));
            if die == 0 {
                starts.push((generation, act(&viewer, dot(7, 7)).unwrap()));
            }
        }
    }
}
