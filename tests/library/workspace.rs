//! Patterns of many rules under one memory limit.

use hashlife::{Error, Natural, Pattern, Resources, Universe, Workspace};
use proptest::prelude::*;

use crate::{advanced, by_oracle, n, seeded, soup};

const MIB: u64 = 1 << 20;
const RULES: [&str; 5] = ["B3/S23", "B36/S23", "B3/S23:T90,70", "B013/S2", "345/2/4"];

fn limited(bytes: u64) -> Workspace {
    Workspace::new(Resources::default().with_memory(bytes))
}

fn later(pattern: &Pattern, generations: &Natural) -> Pattern {
    let mut universe = Universe::new(pattern.clone());
    universe.advance(generations).unwrap();
    universe.pattern().clone()
}

fn adopted_soup(workspace: &Workspace, seed: u64, side: u64, rule: &str) -> Pattern {
    workspace.adopt(soup(seed, side, rule, Resources::default())).unwrap()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn rules_that_take_turns_agree_with_the_oracle(
        turns in prop::collection::vec((0..RULES.len(), 0..40u64, 0..8u8), 1..16),
    ) {
        let workspace = limited(2 * MIB);
        let mut patterns = RULES.map(|rule| adopted_soup(&workspace, 1, 40, rule));
        for (rule, generations, event) in turns {
            match event {
                0 => workspace.free_memory(),
                1 => workspace.set_resources(Resources::default().with_memory(MIB + generations * MIB / 10)).unwrap(),
                _ => {}
            }
            let _loan = (event == 2).then(|| workspace.lend(MIB / 4));
            let expected = by_oracle(&patterns[rule], generations);
            patterns[rule] = later(&patterns[rule], &generations.into());
            prop_assert_eq!(&patterns[rule], &expected);
            prop_assert!(workspace.memory_in_use() <= workspace.resources().memory());
        }
    }
}

#[test]
fn rules_that_would_each_fill_the_limit_keep_within_it_together() {
    let (workspace, mut kept) = (limited(4 * MIB), Vec::new());
    for rule in ["B3/S23", "B36/S23", "B38/S23", "B3/S238"] {
        let start = adopted_soup(&workspace, 2, 100, rule);
        kept.push((later(&start, &n("2^16")), advanced(&soup(2, 100, rule, Resources::default()), &n("2^16"))));
        assert!(workspace.memory_in_use() <= 4 * MIB, "{rule}");
    }
    assert!(kept.iter().all(|(shared, alone)| shared == alone));
}

#[test]
fn a_second_copy_of_a_pattern_finds_its_results_known() {
    let workspace = limited(64 * MIB);
    let gun = || workspace.adopt(Pattern::builtin("gun").unwrap()).unwrap();
    let first = later(&gun(), &n("2^60"));
    let nodes = Universe::new(first.clone()).stats().nodes;
    let second = Universe::new(gun());
    assert_eq!(second.stats().nodes, nodes);
    assert_eq!(later(second.pattern(), &n("2^60")), first);
}

#[test]
fn memory_comes_back_from_a_dropped_pattern() {
    let workspace = limited(64 * MIB);
    let (small, large) = (adopted_soup(&workspace, 3, 16, "Life"), adopted_soup(&workspace, 3, 3000, "Life"));
    let (cells, one_small_store) = (small.cells(256), MIB / 4);
    workspace.free_memory();
    assert!(workspace.memory_in_use() > MIB);
    drop(large);
    workspace.free_memory();
    assert!(workspace.memory_in_use() < one_small_store);
    assert_eq!(small.cells(256), cells);
    drop(small);
    assert_eq!(workspace.memory_in_use(), 0);
}

#[test]
fn what_does_not_fit_is_refused_and_loses_nothing() {
    let workspace = limited(4 * MIB);
    let kept = adopted_soup(&workspace, 4, 3000, "Life");
    assert!(matches!(workspace.set_resources(Resources::default().with_memory(MIB)), Err(Error::OutOfMemory)));
    assert_eq!(workspace.resources().memory(), 4 * MIB);
    for rule in ["Life", "HighLife"] {
        assert!(matches!(workspace.adopt(soup(5, 5000, rule, Resources::default())), Err(Error::OutOfMemory)));
    }
    assert_eq!(kept, soup(4, 3000, "Life", Resources::default()));
}

#[test]
fn a_pattern_that_others_share_is_copied_in_and_they_stay_outside() {
    let (workspace, outside) = (limited(4 * MIB), Pattern::builtin("acorn").unwrap());
    let inside = workspace.adopt(outside.clone()).unwrap();
    assert_eq!((&inside, inside.name()), (&outside, outside.name()));
    drop(inside);
    assert_eq!(workspace.memory_in_use(), 0);
}

#[test]
fn threads_in_different_rules_take_turns() {
    let workspace = limited(4 * MIB);
    std::thread::scope(|scope| {
        for rule in RULES {
            let workspace = &workspace;
            scope.spawn(move || {
                for seed in 0..6 {
                    let start = adopted_soup(workspace, seed, 30, rule);
                    assert_eq!(later(&start, &20.into()), by_oracle(&start, 20));
                    workspace.free_memory();
                }
            });
        }
    });
    assert_eq!(workspace.memory_in_use(), 0);
}
