//! Census files of every version: reading, writing and merging them.

use std::collections::BTreeMap;

use hashlife::{Census, CensusOptions, Control, Resources};

use crate::census::{census, options};

const FIXTURE: &str = include_str!("../fixtures/census-3.json");
const VERSION_2: &str = include_str!("../fixtures/census-2.json");

fn opened(text: &str) -> Census {
    Census::read(text.as_bytes()).unwrap()
}

fn written(census: &Census) -> String {
    let mut text = Vec::new();
    census.write(&mut text).map(|()| String::from_utf8(text).unwrap()).unwrap()
}

fn run_again(saved: &Census) -> Census {
    let mut again = Census::new(saved.options().clone()).unwrap();
    saved.ranges().iter().for_each(|range| again.merge(&census(saved.options(), range.clone())).unwrap());
    again
}

#[test]
fn version_3_opens_whole_and_is_written_the_same() {
    for fixture in [FIXTURE, include_str!("../fixtures/census-3-patterns.json")] {
        assert_eq!(written(&opened(fixture)), fixture);
    }
    let saved = opened(FIXTURE);
    assert_eq!(run_again(&saved), saved);
    assert!(!saved.growing().is_empty() && !saved.unresolved().is_empty() && !saved.gaps().is_empty());
}

#[test]
fn version_2_keeps_every_key_and_its_soups_that_added_nothing_are_run_again() {
    let json = |text: &str| serde_json::from_str::<BTreeMap<String, serde_json::Value>>(text).unwrap();
    for fixture in [VERSION_2, include_str!("../fixtures/census-2-mirrored.json")] {
        let new = json(&written(&opened(fixture)));
        assert!(json(fixture).iter().all(|(key, value)| key == "version" || new[key] == *value));
    }
    let (mut old, new) = (opened(&written(&opened(VERSION_2))), opened(FIXTURE));
    assert_eq!(old.uncounted(), [826, 340_316]);
    for parts in [[VERSION_2, FIXTURE], [FIXTURE, VERSION_2]] {
        assert_eq!(opened(&parts.concat()), new);
    }
    new.ranges().iter().for_each(|range| old.search(range.clone(), Resources::default(), &Control::new()).unwrap());
    assert_eq!((old.objects(), old.growing(), old.unresolved()), (new.objects(), new.growing(), new.unresolved()));
    assert_eq!((old.uncounted(), old.growing_soups(), old.ranges()), (vec![], 1, new.ranges()));
}

#[test]
fn version_1_becomes_the_census_of_catagolues_soups_where_the_rule_has_their_mirror() {
    assert_eq!(opened(include_str!("../fixtures/census.json")), opened(VERSION_2));
    let in_rule_file = opened(include_str!("../fixtures/census-rule-file.json"));
    let again = run_again(&in_rule_file);
    assert_eq!((again.objects(), again.longest_lived()), (in_rule_file.objects(), in_rule_file.longest_lived()));
}

#[test]
fn an_older_file_of_the_same_soups_takes_nothing_from_a_newer() {
    let new = census(&CensusOptions::default(), 0..5);
    let mut old: serde_json::Value = serde_json::from_str(&written(&new)).unwrap();
    (old["version"], old["largest"]) = (2.into(), serde_json::json!([]));
    assert_eq!(opened(&format!("{}{old}", written(&new))), new);
    assert_eq!(opened(&format!("{old}{}", written(&new))), new);
}

#[test]
fn a_haul_names_the_rule_as_catagolue_does() {
    for (rule, name) in [("Life", "b3s23"), ("23/3/3", "g3b3s23"), ("tlife", "b3s2-i34q"), ("B2/S34H", "b2s34h")] {
        let mut text = Vec::new();
        census(&options(rule, "C1"), 0..2).write_haul(&mut text).unwrap();
        assert!(String::from_utf8(text).unwrap().contains(&format!("\n@RULE {name}\n@SYMMETRY C1\n@NUM_SOUPS 2\n")));
    }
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
    let mut cramped = hashlife::report::CensusParts::new(Resources::default().with_memory(1 << 20), &Control::new());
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
        (FIXTURE.replace(r#""version":3"#, r#""version":4"#), "needs a later hashlife"),
        (FIXTURE.replace(r#""complete":false"#, r#""complete":true"#), "do not all agree"),
        (FIXTURE.replacen(r#""xs4_33":"#, r#""xp2_7":"#, 1), "listed once"),
        (FIXTURE.replacen(r#"["k_0""#, r#"["k_77777777""#, 1), "`k_77777777` is not one of its soups"),
        (FIXTURE.replace(r#""growing_soups":"1""#, r#""growing_soups":"0""#), "do not agree with its lists"),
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
