//! A pattern's objects, with their places, orientations and phases.

use hashlife::{LoadOptions, Pattern, Resources};
use proptest::prelude::*;

use crate::analysis::identify;
use crate::{advanced, n, named, scene, seeded, soup};

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_objects_of_ash_are_its_census_and_add_up_to_it(seed: u64, age in 0..8u64) {
        let start = soup(seed, 16, "Life", Resources::default());
        let analysis = identify(start.clone());
        let ash = advanced(&start, &(&analysis.lifespan.unwrap() + &(100 + age).into()));
        let (objects, mut rest) = (ash.objects().unwrap().objects, ash.clone());
        for object in &objects {
            let coded = Pattern::from_name(&object.apgcode, &LoadOptions::default()).unwrap().unwrap();
            let turned = advanced(&coded, &object.phase.into()).transformed(object.orientation.unwrap()).unwrap();
            let bounds = turned.bounding_box().unwrap();
            let placed = turned.shifted(&(&object.x - &bounds.x()), &(&object.y - &bounds.y())).unwrap();
            rest = rest.symmetric_difference(&placed).unwrap();
        }
        prop_assert!(rest.is_empty());
        for kind in analysis.census.unwrap() {
            let count = objects.iter().filter(|object| object.apgcode == kind.apgcode).count() as u64;
            prop_assert_eq!(kind.count, count.into());
        }
    }
}

fn listed(pattern: &Pattern) -> (Vec<String>, u64) {
    let list = pattern.objects().unwrap();
    (list.objects.iter().map(ToString::to_string).collect(), list.left_over.population().to_u64().unwrap())
}

#[test]
fn objects_may_be_going_to_collide_soon_or_late() {
    for distance in [4, 9, 9000] {
        let (objects, left_over) = listed(&scene(&[("glider", 0, 0), ("block", distance, distance)]));
        assert_eq!((objects.len(), &*objects[0], left_over), (2, "the glider at (0, 0)", 0), "{distance}");
    }
}

#[test]
fn an_oscillator_in_pieces_is_found_even_if_it_is_hit_within_its_period() {
    let pieces = advanced(&named("pentadecathlon"), &n("8"));
    for (phase, target) in (0..15).map(|phase| (phase, advanced(&pieces, &phase.into()))) {
        let bounds = target.bounding_box().unwrap();
        let glider = named("glider").shifted(&(&bounds.x() - &5.into()), &(&bounds.y() - &5.into())).unwrap();
        let list = target.union(&glider).unwrap().objects().unwrap();
        let names = Vec::from_iter(list.objects.iter().map(|object| object.name.unwrap()));
        assert_eq!(names, ["glider", "pentadecathlon"], "{phase}");
    }
}

#[test]
fn a_glider_between_two_reflectors_is_one_oscillator_with_them() {
    const SHUTTLE: &str = "2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o8bo4bo$16b2o7b2ob4ob2o$27bo4bo!";
    let list = named(SHUTTLE).objects().unwrap();
    assert_eq!(Vec::from_iter(list.objects.iter().map(|object| &object.motion.period)), [&n("60")]);
}

#[test]
fn what_is_in_no_object_is_left_over() {
    assert_eq!(listed(&named("2o$o!")), (vec![], 3));
    assert_eq!(
        listed(&named("gun")),
        (["the block at (34, 2)", "the block at (0, 4)"].map(str::to_owned).to_vec(), 28)
    );
    assert!(
        "x = 1, y = 1, rule = WireWorld\nC!"
            .parse::<Pattern>()
            .unwrap()
            .objects()
            .unwrap_err()
            .to_string()
            .contains("WireWorld")
    );
}

#[test]
fn a_row_of_oscillators_with_no_common_period_in_reach_is_taken_apart() {
    let names =
        ["pulsar", "pentadecathlon", "galaxy", "queen-bee", "xp14_j9d0d9j", "xp5_idiidiz01w1", "xp6_ccb7w66z066"];
    let row = names.iter().zip(0..).map(|(name, place)| named(name).shifted(&(26 * place).into(), &0.into()).unwrap());
    let list = row.reduce(|a, b| a.union(&b).unwrap()).unwrap().objects().unwrap();
    let periods = Vec::from_iter(list.objects.iter().map(|object| object.motion.period.to_u64().unwrap()));
    assert_eq!((periods, list.left_over.is_empty()), (vec![3, 15, 8, 30, 14, 5, 6], true));
}
