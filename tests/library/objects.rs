//! A pattern's objects, with their places, orientations and phases.

use hashlife::{LoadOptions, Pattern, Resources};
use proptest::prelude::*;

use crate::analysis::identify;
use crate::{advanced, scene, seeded, soup};

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_objects_of_ash_are_its_census_and_add_up_to_it(seed: u64, age in 0..8u64) {
        let start = soup(seed, 16, "Life", Resources::default());
        let analysis = identify(start.clone());
        let ash = advanced(&start, &(&analysis.lifespan.unwrap() + &(100 + age).into()));
        let (objects, mut rest) = (ash.objects().unwrap(), ash.clone());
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

#[test]
fn a_pattern_that_is_not_yet_ash_has_no_objects() {
    for pattern in
        ["2o$o!".parse().unwrap(), scene(&[("gun", 0, 0)]), scene(&[("glider", 0, 0), ("block", 9000, 9000)])]
    {
        assert!(pattern.objects().unwrap_err().to_string().contains("not made of periodic objects"));
    }
}
