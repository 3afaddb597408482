//! What an emitter leaves besides its output, and when it has settled.

use hashlife::{Analysis, Kind, Pattern, Rect};

use crate::analysis::identify;
use crate::growth::{CRAB, alone};
use crate::{advanced, scene};

fn counts(objects: Option<&Vec<hashlife::Objects>>) -> Vec<(String, u64)> {
    objects.unwrap().iter().map(|objects| (objects.apgcode.clone(), objects.count.to_u64().unwrap())).collect()
}

fn history(analysis: &Analysis) -> (u64, Vec<(String, u64)>) {
    (analysis.lifespan.as_ref().unwrap().to_u64().unwrap(), counts(analysis.debris.as_ref()))
}

#[test]
fn a_clean_engine_has_no_debris_at_any_age() {
    for part in ["gun", "simkin-gun", CRAB] {
        for age in [0u64, 7, 1001] {
            assert_eq!(history(&identify(advanced(&scene(&[(part, 0, 0)]), &age.into()))), (0, vec![]), "{part} {age}");
        }
    }
}

#[test]
fn what_settles_apart_from_the_engines_is_their_debris() {
    let one_engine = &[("gun", 0, 0)][..];
    let two_engines = &[("gun", 0, 0), (CRAB, -3000, -2000)][..];
    for engines in [one_engine, two_engines] {
        for part in ["pi-heptomino", "r-pentomino", "lwss", "queen-bee"] {
            let (apart, analysis) = (alone(part), identify(scene(&[engines, &[(part, 700, -300)]].concat())));
            let lifespan = apart.lifespan.as_ref().map_or(0, |lifespan| lifespan.to_u64().unwrap());
            let objects = apart
                .census
                .as_ref()
                .map_or_else(|| vec![(apart.apgcode.clone().unwrap(), 1)], |census| counts(Some(census)));
            assert_eq!((analysis.engines.len(), history(&analysis)), (engines.len(), (lifespan, objects)), "{part}");
        }
    }
}

#[test]
fn an_eater_that_the_engine_needs_is_no_debris() {
    let eaten = scene(&[("gun", 0, 0), ("eater", 34, 20), ("gun", 0, 200)]);
    let analysis = identify(advanced(&eaten, &300.into()));
    assert_eq!((analysis.kind, history(&analysis)), (Kind::Gun, (0, vec![])));
}

#[test]
fn the_gliders_beyond_a_gap_in_a_stream_are_debris_under_either_proof() {
    let (run, far_gun) = (advanced(&scene(&[("gun", 0, 0)]), &600.into()), scene(&[("gun", -20_000, 90_000)]));
    let parts = run.components().map(Result::unwrap).collect::<Vec<_>>();
    let lead = parts.iter().map(|part| part.first_cells(1).unwrap()[0].0.to_i64().unwrap()).max().unwrap();
    for ahead in [1, 2, 3, 6] {
        let column = Rect::new((lead - 15 * ahead / 2 - 3).into(), 12.into(), 7.into(), 1000.into());
        let gapped = run.difference(&run.cropped(&column).unwrap()).unwrap();
        assert_eq!(gapped.population().to_u64(), run.population().to_u64().map(|cells| cells - 5));
        for pattern in [gapped.union(&far_gun).unwrap(), gapped] {
            assert_eq!(history(&identify(pattern)), (0, vec![("xq4_153".to_owned(), ahead as u64)]));
        }
    }
}

#[test]
fn a_puffers_lifespan_counts_down_as_it_runs() {
    let train = Pattern::builtin("puffer-train").unwrap();
    let (lifespan, debris) = history(&identify(train.clone()));
    assert!(lifespan > 1000 && !debris.is_empty());
    assert_eq!(history(&identify(advanced(&train, &(lifespan - 1).into()))), (1, debris.clone()));
    assert_eq!(history(&identify(advanced(&train, &lifespan.into()))), (0, debris.clone()));
    // With a second engine it is proved as a web, which must come to the same.
    let gun = scene(&[("gun", -20_000, 90_000)]);
    assert_eq!(history(&identify(train.union(&gun).unwrap())), (lifespan, debris));
}

#[test]
fn each_periodic_builtin_has_a_name_and_the_switch_engine_is_the_bare_one() {
    for name in ["galaxy", "queen-bee", "loafer", "weekender", "copperhead", "sir-robin"] {
        assert!(alone(name).name.is_some(), "{name}");
    }
    let bare = alone("switch-engine");
    assert_eq!((bare.kind, bare.lifespan), (Kind::Stabilizes, Some(3911.into())));
}

#[test]
fn a_ring_of_many_states_has_settled_once_its_corners_are_apart() {
    for rule in ["/12345678/3", "/12345678/4"] {
        let analysis = identify(format!("x = 1, y = 1, rule = {rule}\no!").parse().unwrap());
        assert!(analysis.proved && analysis.lifespan.unwrap() < 8.into(), "{rule}");
    }
}
