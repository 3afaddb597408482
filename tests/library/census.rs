//! The census against `identify`, and against itself however a search is divided.

use std::collections::BTreeMap;
use std::ops::Range;

use hashlife::{
    Analysis, Census, CensusOptions, Control, Error, Kind, LoadOptions, Pattern, Resources, SoupSymmetry, Universe,
};

/// The first soup of Life that does: it makes a switch engine.
const GROWER: u64 = 117_288;

fn options(rule: &str, symmetry: &str) -> CensusOptions {
    CensusOptions::default().with_rule(rule.parse().unwrap()).with_symmetry(symmetry.parse().unwrap())
}

fn census(options: &CensusOptions, soups: Range<u64>) -> Census {
    let mut census = Census::new(options.clone()).unwrap();
    census.search(soups, Resources::default(), &Control::new()).unwrap();
    census
}

fn identified(options: &CensusOptions, soup: u64) -> Analysis {
    let loading = LoadOptions::default().with_rule(options.rule().clone());
    let pattern = Pattern::symmetric_soup(&options.seed_of(soup), options.symmetry(), &loading).unwrap();
    Universe::new(pattern).identify(&Control::new()).unwrap()
}

#[track_caller]
fn assert_agrees_soup_by_soup(options: &CensusOptions, soups: impl IntoIterator<Item = u64>) {
    for soup in soups {
        let (found, expected) = (census(options, soup..soup + 1), identified(options, soup));
        let counts = found.objects().into_iter().map(|entry| (entry.apgcode, (entry.count.into(), entry.name)));
        let objects = expected.census.into_iter().flatten().map(|entry| (entry.apgcode, (entry.count, entry.name)));
        assert_eq!(BTreeMap::from_iter(counts), BTreeMap::from_iter(objects), "{options:?}, {soup}");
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
    for rule in ["HighLife", "Day & Night", "tlife", "B2/S34H", "B36/S125", "B01245/S01245"] {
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
fn a_soup_that_grows_is_listed_and_adds_nothing() {
    let found = census(&CensusOptions::default(), GROWER..GROWER + 1);
    assert_eq!((found.growing()[0].kind, found.objects().len()), (Kind::Puffer, 0));
    assert_agrees_soup_by_soup(&CensusOptions::default(), [GROWER]);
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
        (options("Star Wars", "C1"), "two states"),
        (options("B3/S23:T64,64", "C1"), "unbounded"),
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

#[cfg(feature = "report")]
mod files {
    use super::*;

    const FIXTURE: &str = include_str!("../fixtures/census-2.json");

    #[test]
    fn version_2_opens_whole_and_is_written_the_same() {
        for fixture in [FIXTURE, include_str!("../fixtures/census-2-mirrored.json")] {
            let (saved, mut written) = (Census::read(fixture.as_bytes()).unwrap(), Vec::new());
            saved.write(&mut written).unwrap();
            assert_eq!(String::from_utf8(written).unwrap(), fixture);
        }
        let saved = Census::read(FIXTURE.as_bytes()).unwrap();
        let mut again = Census::new(saved.options().clone()).unwrap();
        saved.ranges().iter().for_each(|range| again.merge(&census(saved.options(), range.clone())).unwrap());
        assert_eq!(again, saved);
        assert!(!saved.growing().is_empty() && !saved.unresolved().is_empty() && !saved.gaps().is_empty());
    }

    #[test]
    fn version_1_becomes_the_census_of_catagolues_soups_where_the_rule_has_their_mirror() {
        let migrated = |text: &str| Census::read(text.as_bytes()).unwrap();
        assert_eq!(migrated(include_str!("../fixtures/census.json")), migrated(FIXTURE));
        let in_rule_file = migrated(include_str!("../fixtures/census-rule-file.json"));
        assert_eq!(census(in_rule_file.options(), in_rule_file.ranges()[0].clone()), in_rule_file);
    }

    #[test]
    fn mirrored_soups_open_and_never_mix_with_catagolues() {
        let mut old = Census::read(include_str!("../fixtures/census-hexagonal.json").as_bytes()).unwrap();
        assert_eq!(old, Census::read(include_str!("../fixtures/census-2-mirrored.json").as_bytes()).unwrap());
        let options = CensusOptions::default().with_rule("B2/S34H".parse().unwrap());
        assert_ne!(census(&options, 0..5).objects(), old.objects());
        assert!(old.merge(&census(&options, 5..9)).unwrap_err().to_string().contains("mirror image"));
        assert!(old.search(5..9, Resources::default(), &Control::new()).is_err());
    }

    #[test]
    fn parts_merge_in_any_order_if_some_of_them_hold_each_soup_once() {
        let options = CensusOptions::default();
        let mut files = [0..4, 4..8, 2..6, 0..5].map(|soups| {
            let mut file = Vec::new();
            census(&options, soups).write(&mut file).map(|()| file).unwrap()
        });
        for _ in 0..files.len() {
            files.rotate_left(1);
            assert_eq!(Census::read(&files.concat()[..]).unwrap(), census(&options, 0..8));
        }
        assert!(Census::read(&files[1..].concat()[..]).unwrap_err().to_string().contains("overlaps"));
    }

    #[test]
    fn reading_keeps_to_the_limits_on_memory_and_time() {
        use std::io::Read;
        let endless = || br#"{"unresolved":["#.chain(std::io::repeat(b' '));
        let mut cramped =
            hashlife::report::CensusParts::new(Resources::default().with_memory(1 << 20), &Control::new());
        assert!(matches!(cramped.read("", endless()), Err(hashlife::Error::OutOfMemory)));
        let mut late =
            hashlife::report::CensusParts::new(Resources::default(), &Control::new().with_timeout(Default::default()));
        assert!(matches!(late.read("", endless()), Err(hashlife::Error::TimedOut)));
    }

    #[test]
    fn it_may_be_laid_out_or_encoded_anew() {
        let value: serde_json::Value = serde_json::from_str(FIXTURE).unwrap();
        let text = format!("\u{feff}{value:#}\n").replace('\n', "\r\n");
        for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
            assert_eq!(Census::read(&bytes[..]).unwrap(), Census::read(FIXTURE.as_bytes()).unwrap());
        }
    }

    #[test]
    fn a_file_that_disagrees_with_itself_is_refused() {
        let faults = [
            (FIXTURE.replace(r#""version":2"#, r#""version":3"#), "needs a later hashlife"),
            (FIXTURE.replace(r#""complete":false"#, r#""complete":true"#), "do not all agree"),
            (FIXTURE.replacen(r#""xs4_33":"#, r#""xp2_7":"#, 1), "listed once"),
            (FIXTURE.replacen(r#"["k_0""#, r#"["k_77777777""#, 1), "`k_77777777` is not one of its soups"),
            (FIXTURE.replace("puffer", "dies"), "no gun, rake or puffer"),
            (FIXTURE.to_owned() + &FIXTURE.replace("8192", "99"), "census 2 of the file: it has a different budget"),
            ("\"apgcode\",\"occurrences\"\n\"xs4_33\",\"7\"".to_owned(), "as Catagolue and apgsearch give"),
            (FIXTURE[..FIXTURE.len() / 2].to_owned(), "ends in the middle"),
            ("x = 3, y = 1\n3o!".to_owned(), "line 1: this is not a census"),
            (String::new(), "empty"),
        ];
        for (text, cause) in faults {
            let error = Census::read(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
