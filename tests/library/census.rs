//! The census against `identify`, and against itself however a search is divided.

use std::collections::BTreeMap;
use std::ops::Range;

use hashlife::{
    Analysis, Census, CensusOptions, Control, Error, FindKind, FindLog, Kind, LoadOptions, Natural, Pattern, Resources,
    SoupSymmetry, Universe,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The first soup of Life that does: it makes a switch engine.
const GROWER: u64 = 117_288;

const GENERATIONS: [(&str, &str); 3] =
    [("23/3/3", "xq4_46bqs8_08"), ("345/2/4", "xq1_11_66_22"), ("345/2/7", "xq1_z11_vv_aa_cc_gg")];

pub fn options(rule: &str, symmetry: &str) -> CensusOptions {
    CensusOptions::default().with_rule(rule.parse().unwrap()).with_symmetry(symmetry.parse().unwrap())
}

pub fn census(options: &CensusOptions, soups: Range<u64>) -> Census {
    let mut census = Census::new(options.clone()).unwrap();
    census.search(soups, Resources::default(), &Control::new()).unwrap();
    census
}

fn identified(options: &CensusOptions, soup: u64) -> Analysis {
    let loading =
        LoadOptions::default().with_rule(options.rule().clone()).with_resources(crate::analysis::without_grid());
    let pattern = Pattern::symmetric_soup(&options.seed_of(soup), options.symmetry(), &loading).unwrap();
    Universe::new(pattern).identify(&Control::new()).unwrap()
}

/// The objects by apgcode, and the number of engines.
type Counts = (BTreeMap<String, (Natural, Option<&'static str>)>, u64);

fn counts(census: &Census) -> Counts {
    let (objects, engines): (Vec<_>, Vec<_>) =
        census.objects().into_iter().partition(|entry| entry.apgcode.starts_with('x'));
    let objects = objects.into_iter().map(|entry| (entry.apgcode, (entry.count.into(), entry.name)));
    (objects.collect(), engines.iter().map(|entry| entry.count).sum())
}

fn expected_counts(analysis: &Analysis) -> Counts {
    let objects = analysis.census.iter().chain(&analysis.debris).flatten().cloned();
    (objects.map(|entry| (entry.apgcode, (entry.count, entry.name))).collect(), analysis.engines.len() as u64)
}

#[track_caller]
fn assert_agrees_soup_by_soup(options: &CensusOptions, soups: impl IntoIterator<Item = u64>) {
    for soup in soups {
        let (found, expected) = (census(options, soup..soup + 1), identified(options, soup));
        assert_eq!(counts(&found), expected_counts(&expected), "{options:?}, {soup}");
        let grows = matches!(expected.kind, Kind::Gun | Kind::Rake | Kind::Puffer);
        let engine = found.growing().pop().map(|growing| (growing.kind, growing.motion));
        assert_eq!(engine, expected.motion.filter(|_| grows).map(|motion| (expected.kind, motion)));
        let lifespan = found.longest_lived().first().map(|entry| entry.lifespan.into());
        assert_eq!(lifespan, expected.lifespan.or(expected.pre_period).filter(|_| !grows), "{options:?}, {soup}");
        assert!(expected.proved && found.unresolved().is_empty());
    }
}

#[test]
fn it_agrees_with_identify_in_life() {
    // The last three leave a lightweight spaceship, a pulsar, and ash after 8,757 generations.
    assert_agrees_soup_by_soup(&CensusOptions::default(), (0..60).chain([381, 1211, 826]));
}

#[test]
fn it_agrees_with_identify_in_other_rules() {
    for rule in [
        "HighLife",
        "Day & Night",
        "tlife",
        "B2/S34H",
        "B36/S125",
        "B01245/S01245",
        "23/3/3",
        "2345/45/5",
        "B3/S23:T24,18",
    ] {
        assert_agrees_soup_by_soup(&options(rule, "C1"), 0..12);
    }
}

#[test]
fn it_agrees_with_identify_in_every_symmetry() {
    assert_agrees_soup_by_soup(&options("Life", "D8_1"), 2..20);
    SoupSymmetry::all().for_each(|symmetry| assert_agrees_soup_by_soup(&options("Life", &symmetry.to_string()), 0..2));
}

#[test]
fn a_ship_that_bounces_between_two_still_lifes_is_an_oscillator() {
    // Its period of 240 has it removed, and the grid asleep, whenever the activity is checked.
    let rule = "MAPAEACUISUImAAgACAAAAAAAAAAAAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACAAAAAgAAAgIAAAIAAAA";
    assert_agrees_soup_by_soup(&options(rule, "2x128"), [77_093, 97_994]);
}

#[test]
fn each_symmetry_lays_out_its_soup_as_it_always_will() {
    // Each of these soups is lifelib's.
    let expected = [
        129350, 1044188, 1147557, 1123735, 2982096, 3374696, 448092, 471787, 108299, 2861496, 3151602, 3339176,
        3147984, 3564809, 2462112, 2878489, 296075, 805455, 2409780, 8303469,
    ];
    let soup = |symmetry| Pattern::symmetric_soup("k_0", symmetry, &Default::default()).unwrap();
    let moment = |soup: Pattern| soup.cells(2048).unwrap().iter().map(|(x, y)| (x + 1).pow(2) * (y + 3)).sum::<i64>();
    assert_eq!(Vec::from_iter(SoupSymmetry::all().map(soup).map(moment)), expected);
    assert_eq!(soup(SoupSymmetry::default()), Pattern::soup("k_0", 16, 16, 0.5, &Default::default()).unwrap());
}

#[test]
fn larger_and_inflated_soups_are_lifelibs() {
    let moment = |symmetry: &str| {
        let soup = Pattern::symmetric_soup("k_0", symmetry.parse().unwrap(), &Default::default()).unwrap();
        soup.cells(1 << 16).unwrap().iter().map(|(x, y)| (x + 1).pow(2) * (y + 3)).sum::<i64>()
    };
    assert_eq!(
        ["iC1", "iiD2_+1", "Mateon1_32x32_Test", "Mateon1_128x128_Test"].map(moment),
        [3_468_588, 384_580_476, 3_434_180, 2_998_959_272]
    );
    assert!("iiiiiiC1".parse::<SoupSymmetry>().unwrap_err().to_string().contains("inflated past"));
    assert_agrees_soup_by_soup(&options("Life", "Mateon1_32x32_Test"), 0..2);
}

#[test]
fn a_soup_that_grows_adds_its_debris_and_its_engine_by_catagolues_code() {
    let found = census(&CensusOptions::default(), GROWER..GROWER + 1);
    let engine = found.objects().into_iter().find(|entry| entry.apgcode.starts_with("yl")).unwrap();
    assert!(engine.name.unwrap().ends_with("switch engine") && found.growing_soups() == 1);
    assert_agrees_soup_by_soup(&CensusOptions::default(), [GROWER]);
    // This is the code that apgsearch gives.
    let found = census(&options("B368/S245", "C1"), 0..400);
    let engine =
        found.objects().into_iter().find(|entry| entry.apgcode == "yl170_1_8_4a9d539b04cbe36bc88b71b4c04b0035");
    assert_eq!(engine.unwrap().samples, [58, 179, 185, 307]);
    assert_agrees_soup_by_soup(found.options(), [58, 179, 185, 307]);
}

#[test]
fn replicators_and_explosions_are_counted_by_kind() {
    for (rule, soup, kind) in [
        ("HighLife", 39, "zz_REPLICATOR"),
        ("HighLife", 152, "zz_REPLICATOR"),
        ("HighLife", 6444, "zz_REPLICATOR"),
        ("HighLife", 5004, "zz_REPLICATOR"),
        ("HighLife", 20030, "zz_REPLICATOR"),
        ("B37/S23", 5, "zz_EXPLOSIVE"),
    ] {
        let mut found = census(&options(rule, "C1"), 0..1);
        found.search(soup..soup + 1, Resources::default(), &Control::new()).unwrap();
        let judged = Vec::from_iter(found.objects().into_iter().filter(|entry| entry.samples.contains(&soup)));
        assert_eq!((judged.len(), &judged[0].apgcode[..]), (1, kind));
    }
    assert_eq!(of_patterns(&["max"].map(|name| Pattern::builtin(name).unwrap())).objects()[0].apgcode, "zz_QUADRATIC");
}

#[test]
fn objects_of_generations_have_lifelibs_codes_and_are_read_from_them() {
    for (rule, code) in GENERATIONS {
        let loading = LoadOptions::default().with_rule(rule.parse().unwrap());
        let object = Pattern::read(code.as_bytes(), &loading).unwrap();
        assert!(object.notes().is_empty());
        assert_eq!(Universe::new(object).identify(&Control::new()).unwrap().apgcode.as_deref(), Some(code));
        assert!(code.parse::<Pattern>().unwrap_err().to_string().contains("many states"));
    }
}

fn of_patterns(patterns: &[Pattern]) -> Census {
    let mut census = Census::new(CensusOptions::default().with_own_patterns()).unwrap();
    census
        .add_patterns(patterns.iter().cloned().map(Ok), 0, Resources::default(), &Control::new(), |_| Ok(()))
        .unwrap();
    census
}

#[test]
fn soups_given_as_patterns_add_up_the_same_and_can_be_had_back() {
    let soup =
        |number| Pattern::symmetric_soup(&format!("k_{number}"), Default::default(), &Default::default()).unwrap();
    let (given, seeded) = (of_patterns(&Vec::from_iter((0..300).map(soup))), census(&CensusOptions::default(), 0..300));
    assert_eq!(
        (given.objects(), given.longest_lived(), given.largest()),
        (seeded.objects(), seeded.longest_lived(), seeded.largest())
    );
    let best = given.longest_lived()[0];
    let again = Universe::new(given.pattern(best.soup).unwrap().parse().unwrap()).identify(&Control::new()).unwrap();
    assert_eq!(again.lifespan, Some(best.lifespan.into()));
    assert!((0..300).any(|number| given.pattern(number).is_none()));
    // Other patterns with the same numbers are no rerun of these.
    assert!(given.clone().merge(&of_patterns(&[soup(7)])).unwrap_err().to_string().contains("overlaps"));
}

#[test]
fn each_find_is_told_once() {
    let mut found = census(&options("Life", "D8_1"), 0..30);
    let (mut log, before) = (FindLog::new(&found), found.clone());
    found.search(0..600, Resources::default(), &Control::new()).unwrap();
    let finds = log.new_finds(&found);
    let count = |is_wanted: fn(&FindKind) -> bool| finds.iter().filter(|find| is_wanted(&find.kind)).count();
    assert_eq!(count(|kind| matches!(kind, FindKind::NewObject(_))), found.objects().len() - before.objects().len());
    assert_eq!(count(|kind| matches!(kind, FindKind::Lifespan(_) | FindKind::Population(_))), 2);
    assert!(count(|kind| matches!(kind, FindKind::RarePeriod(_))) > 0 && finds.iter().all(|find| find.soup >= 30));
    assert!(log.new_finds(&found).is_empty());
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() })]

    #[test]
    fn it_agrees_with_identify_in_random_rules(
        births in prop::sample::subsequence(vec!["2n", "4c", "4t", "5y", "6", "7", "8"], 0..3),
        survivals in prop::sample::subsequence(vec!["0", "1", "2", "2", "3", "3", "4", "4q", "5", "6", "7", "8"], 2..6),
        states in prop::sample::select(vec![2, 2, 3, 4, 6]),
    ) {
        let (mut births, mut survivals) = ([births, vec!["3"]].concat(), survivals);
        for counts in [&mut births, &mut survivals] {
            counts.sort_unstable();
            counts.dedup_by_key(|count| count.as_bytes()[0]);
        }
        let options = options(&format!("{}/{}/{states}", survivals.concat(), births.concat()), "C1").with_max_generations(2048);
        let mut found = Census::new(options.clone()).unwrap();
        prop_assume!(found.search(0..6, Resources::default(), &Control::new()).is_ok());
        let (mut expected, mut proved) = (Counts::default(), Census::new(options.clone()).unwrap());
        let judged = Vec::from_iter(found.objects().into_iter().filter(|entry| entry.apgcode.starts_with("zz")).flat_map(|entry| entry.samples));
        for soup in (0..6).filter(|soup| !judged.contains(soup) && !found.unresolved().contains(soup)) {
            let (objects, engines) = expected_counts(&identified(&options, soup));
            for (apgcode, (count, name)) in objects {
                let total = expected.0.entry(apgcode).or_insert((0.into(), name));
                total.0 = (total.0.to_u64().unwrap() + count.to_u64().unwrap()).into();
            }
            expected.1 += engines;
            proved.search(soup..soup + 1, Resources::default(), &Control::new()).unwrap();
            prop_assert_eq!(counts(&proved), expected.clone(), "{}, {}", options.rule(), soup);
        }
    }
}

#[test]
fn a_search_is_the_sum_of_its_soups_on_any_threads() {
    let options = CensusOptions::default().with_max_generations(2000);
    let (mut sum, mut alone) = (Census::new(options.clone()).unwrap(), Census::new(options.clone()).unwrap());
    (0..60).map(|soup| soup * 37 % 60).for_each(|soup| sum.merge(&census(&options, soup..soup + 1)).unwrap());
    alone.search(0..60, Resources::default().with_threads(1), &Control::new()).unwrap();
    assert_eq!((&sum, &alone), (&census(&options, 0..60), &census(&options, 0..60)));
    assert!(!sum.unresolved().is_empty() && sum.longest_lived().len() == 10);
    assert_eq!(sum.objects()[0].samples.len(), 10);
}

#[test]
fn a_stopped_search_keeps_its_soups_and_goes_on() {
    let (mut stopped, control) = (Census::new(CensusOptions::default()).unwrap(), Control::new());
    let outcome = stopped.search_in_stages(0..1 << 40, Resources::default(), &control, |_| {
        control.cancel();
        Ok(())
    });
    assert!(matches!(outcome, Err(Error::Cancelled)) && stopped.soups() > 0);
    assert_eq!(stopped.gaps().last().unwrap().end, 1 << 40);
    let end = stopped.ranges().last().unwrap().end + 10;
    stopped.search(0..end, Resources::default(), &Control::new()).unwrap();
    let unbroken = census(&CensusOptions::default(), 0..end);
    assert_eq!((stopped.objects(), stopped.longest_lived()), (unbroken.objects(), unbroken.longest_lived()));
}

#[test]
fn only_parts_of_one_search_are_merged() {
    let life = CensusOptions::default();
    let others = [
        (life.clone(), "k_2 to k_3 would count twice"),
        (options("HighLife", "C1"), "different rule: B36/S23, not B3/S23"),
        (options("Life", "8x32"), "different symmetry: 8x32, not C1"),
        (life.clone().with_seed("l_"), "different seed: `l_`, not `k_`"),
        (life.clone().with_max_generations(9999), "different budget"),
    ];
    let mut whole = census(&life, 0..4);
    for (other, cause) in others {
        let error = whole.merge(&census(&other, 2..6)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(whole, census(&life, 0..4));
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let life = CensusOptions::default();
    let faults = [
        (options("WireWorld", "C1"), "WireWorld has 4 states"),
        (options("B3/S23:P64,64", "C1"), "plain torus"),
        (options("B3/S23:T64,20", "D8_1"), "do not fit"),
        (options("B2/S34H", "C4_1"), "lacks the symmetry C4_1; it allows C1, C2_1"),
        (options("Coral", "C1").with_max_generations(10), "explosive"),
        (life.clone().with_seed("a\nb"), "control character"),
        (life.clone().with_seed("k".repeat(257)), "256 bytes"),
        (life.with_max_generations(0), "from 1 to 2^40"),
    ];
    for (options, cause) in faults {
        let outcome = Census::new(options).and_then(|mut new| new.search(0..1, Resources::default(), &Control::new()));
        assert!(outcome.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{outcome:?}");
    }
}

#[test]
fn methuselahs_whose_gliders_reach_the_edge_of_the_grid_are_not_taken_for_replicators() {
    let census = census(&CensusOptions::default().with_seed("flat"), 3_547_627..3_547_628);
    assert!(census.objects().iter().all(|objects| objects.apgcode.starts_with('x')));
    assert!(census.longest_lived()[0].lifespan > 10_000);
}
