//! Lists of collisions, against aiming at random.

use std::collections::BTreeSet;

use hashlife::{Pattern, Transform};
use proptest::prelude::*;

use crate::{by_oracle, named, seeded};

fn up_to_symmetry(pattern: &Pattern) -> Vec<(i64, i64)> {
    let from_first = |transform| {
        let cells = pattern.transformed(transform).unwrap().cells(1000).unwrap();
        Vec::from_iter(cells.iter().map(|(x, y)| (x - cells[0].0, y - cells[0].1)))
    };
    Transform::ALL.into_iter().map(from_first).min().unwrap()
}

/// The two together in the last generation in which each is as it would be alone.
fn at_contact(mut ship: Pattern, mut object: Pattern) -> Option<Pattern> {
    (0..100).find_map(|_| {
        let both = ship.union(&object).unwrap();
        (ship, object) = (by_oracle(&ship, 1), by_oracle(&object, 1));
        (by_oracle(&both, 1).cells(1000) != ship.union(&object).unwrap().cells(1000)).then_some(both)
    })
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn every_hit_is_listed_once(
        ship in "glider|lwss",
        object in "glider|boat|blinker|toad",
        shots in prop::collection::vec((0..8usize, 0..4u64, -6..6i64, -6..6i64), 12),
    ) {
        let (ship, object) = (named(&ship), named(&object));
        let all = ship.collisions(&object, None).unwrap();
        let listed = BTreeSet::from_iter(all.iter().map(|hit| up_to_symmetry(&by_oracle(&hit.pattern, hit.contact))));
        prop_assert_eq!(listed.len(), all.len());
        for (turn, phase, dx, dy) in shots {
            let aimed = by_oracle(&ship, phase).placed(Transform::ALL[turn], &dx.into(), &dy.into()).unwrap();
            let [ship, object] = [aimed, object.clone()].map(|near| near.rewound(&64.into()).unwrap());
            let are_apart = ship.union(&object).unwrap().rewound(&4.into()).is_ok_and(|both| both.objects().unwrap().objects.len() == 2);
            if let Some(both) = at_contact(ship, object).filter(|_| are_apart) {
                prop_assert!(listed.contains(&up_to_symmetry(&both)));
            }
        }
    }
}

#[test]
fn a_glider_hits_a_block_in_six_ways_of_which_one_moves_it() {
    let (glider, block) = (named("glider"), named("block"));
    assert_eq!(glider.collisions(&block, None).unwrap().len(), 6);
    assert_eq!(glider.collisions(&block, Some(&block)).unwrap().len(), 1);
}

#[test]
fn a_synthesis_has_the_fewest_gliders_and_the_quickest_comes_first() {
    let found = named("block").glider_syntheses(3).unwrap();
    assert_eq!(found.len(), 6);
    assert!(found.iter().all(|found| found.analysis.synthesis.as_ref().unwrap().gliders == Some(2.into())));
    assert!(found.is_sorted_by_key(|found| found.duration()));
    assert_eq!(named("pulsar").glider_syntheses(2).unwrap(), []);
}

#[test]
fn bad_input_says_what_was_found() {
    let fault = |ship: &str, object: &str| named(ship).collisions(&named(object), None).unwrap_err().to_string();
    assert_eq!(fault("blinker", "block"), "the ship does not move: it recurs in place, with period 2");
    assert!(fault("glider", "diehard").starts_with("the object is not periodic: it has 7 cells"));
    assert!(named("block").glider_syntheses(4).unwrap_err().to_string().contains("2 or 3"));
    let elsewhere: Pattern = "x = 2, y = 2, rule = B/S3\n2o$2o!".parse().unwrap();
    assert_eq!(elsewhere.glider_syntheses(3).unwrap_err().to_string(), "the glider does not work in B/S3");
}

#[test]
fn an_empty_product_asks_for_the_collisions_that_leave_nothing() {
    let (glider, nothing) = (named("glider"), named("b!"));
    let clean = glider.collisions(&named("block"), Some(&nothing)).unwrap();
    assert!(clean.len() == 3 && clean.iter().all(|collision| by_oracle(&collision.pattern, 99).is_empty()));
    assert!(!nothing.glider_syntheses(2).unwrap().is_empty());
}
