//! Running backwards, and syntheses, against the oracle.

use hashlife::{LoadOptions, Pattern, Transform};
use proptest::prelude::*;

use crate::analysis::identify;
use crate::{advanced, by_oracle, n, named, scene, seeded};

fn placed(names: &'static str, reach: i64) -> impl Strategy<Value = Pattern> {
    (names, 0..8usize, 0..4u64, -reach..reach, -reach..reach).prop_map(|(name, turn, phase, dx, dy)| {
        advanced(&named(&name), &phase.into()).placed(Transform::ALL[turn], &dx.into(), &dy.into()).unwrap()
    })
}

fn cells(parts: &[Pattern]) -> Vec<(i64, i64)> {
    let mut cells = Vec::from_iter(parts.iter().flat_map(|part| part.cells(1000).unwrap()));
    cells.sort_by_key(|&(x, y)| (y, x));
    cells
}

fn joined(parts: &[Pattern]) -> Pattern {
    Pattern::from_cells(cells(parts), Default::default(), Default::default()).unwrap()
}

/// Runs some parts together and apart. Returns what they have become apart, and whether that was the same all along.
fn run_apart(mut parts: Vec<Pattern>, generations: u64) -> (Vec<Pattern>, bool) {
    let (mut whole, mut is_the_same) = (joined(&parts), true);
    for _ in 0..generations {
        is_the_same &= cells(std::slice::from_ref(&whole)) == cells(&parts);
        (whole, parts) = (by_oracle(&whole, 1), parts.iter().map(|part| by_oracle(part, 1)).collect());
    }
    is_the_same &= cells(&[whole]) == cells(&parts);
    (parts, is_the_same)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_pattern_is_rewound_unless_its_objects_would_have_met(
        parts in prop::collection::vec(placed("glider|glider|lwss|block|blinker|pentadecathlon", 16), 2..5),
        generations in 1..90u64,
    ) {
        let (later, never_meet) = run_apart(parts.clone(), generations);
        match joined(&later).rewound(&generations.into()) {
            Ok(earlier) => {
                prop_assert!(by_oracle(&earlier, generations).has_same_cells(&joined(&later)));
                prop_assert!(!never_meet || earlier == joined(&parts));
            }
            // Objects that are already acting on each other have no one past.
            Err(error) => prop_assert!(!never_meet || !run_apart(later, 1).1, "{error}"),
        }
    }

    #[test]
    fn ships_are_a_synthesis_if_they_can_come_from_afar(ships in prop::collection::vec(placed("glider|glider|lwss", 9), 2..4)) {
        prop_assume!(run_apart(ships.clone(), 4).1);
        let far = Vec::from_iter(ships.iter().map(|ship| ship.rewound(&n("160")).unwrap()));
        let (analysis, never_meet) = (identify(joined(&ships)), run_apart(far, 160).1);
        prop_assert_eq!((analysis.synthesis.is_some(), analysis.not_rewindable.is_some()), (never_meet, !never_meet));
        let are_gliders = ships.iter().all(|ship| ship.population() == n("5"));
        prop_assert_eq!(analysis.synthesis.and_then(|cost| cost.gliders), (never_meet && are_gliders).then(|| (ships.len() as u64).into()));
    }
}

#[test]
fn any_distance_is_exact_and_the_generation_stops_at_zero() {
    let pair = scene(&[("glider", 0, 0), ("blinker", 40, 0)]);
    let earlier = advanced(&pair, &n("10")).rewound(&n("2^100+11")).unwrap();
    assert_eq!(earlier.generation(), n("0"));
    assert!(advanced(&earlier, &n("2^100+1")).has_same_cells(&pair));
    assert_eq!(advanced(&pair, &n("10")).rewound(&n("3")).unwrap(), advanced(&pair, &n("7")));
}

#[test]
fn a_failure_names_its_cause() {
    let through_block = scene(&[("block", 0, 0), ("glider", 20, 20)]);
    let error = through_block.rewound(&n("2^70")).unwrap_err().to_string();
    assert!(
        error.starts_with("the block at (0, 0) and the glider at (20, 20) would have met 71 generations"),
        "{error}"
    );
    assert!(through_block.rewound(&n("70")).is_ok() && through_block.rewound(&n("71")).is_err());
    assert!(named("gun").rewound(&n("1")).unwrap_err().to_string().contains("not made of periodic objects"));
}

#[test]
fn what_recurs_as_a_whole_is_rewound_in_any_rule() {
    for (rule, text) in [("B3/S23:T8,8", "bo$2bo$3o!"), ("WireWorld", ".BA$C2.C$.2C!"), ("B01245/S0125", "2o$2o!")] {
        let start = Pattern::read(text.as_bytes(), &LoadOptions::default().with_rule(rule.parse().unwrap())).unwrap();
        let periodic = advanced(&start, &n("100"));
        for generations in ["7", "101", "102"].map(n) {
            assert!(
                advanced(&periodic.rewound(&generations).unwrap(), &generations).has_same_cells(&periodic),
                "{rule}"
            );
        }
    }
}

#[test]
fn the_marks_of_history_stay_where_they_are() {
    let marked: Pattern = "x = 9, y = 3, rule = LifeHistory\n.A6.D$2.A$3A!".parse().unwrap();
    let earlier = marked.rewound(&n("40")).unwrap();
    assert_eq!(earlier.live_cells().unwrap(), named("glider").shifted(&(-10).into(), &(-10).into()).unwrap());
    assert_eq!(earlier.state(&8.into(), &0.into()), 4);
}

#[test]
fn a_marked_cell_stays_marked_when_a_ship_leaves_it_and_when_one_comes() {
    let marked: Pattern = "x = 3, y = 3, rule = LifeHistory\n.C$2.C$3C!".parse().unwrap();
    assert_eq!(marked.rewound(&n("40")).unwrap().populations(), [(1, n("5")), (4, n("5"))]);
    let back = advanced(&marked, &n("40")).rewound(&n("40")).unwrap();
    assert_eq!(back.populations().last(), Some(&(3, n("5"))));
}
