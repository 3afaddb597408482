//! Patterns as bytes that need no other file.

use hashlife::{LoadOptions, Pattern, Resources, Rule};

use crate::{advanced, by_oracle, n, soup};

fn packed(pattern: &Pattern) -> Vec<u8> {
    let mut bytes = Vec::new();
    pattern.pack(&mut bytes).unwrap();
    bytes
}

fn unpacked(bytes: &[u8]) -> hashlife::Result<Pattern> {
    Pattern::unpack(bytes, &LoadOptions::default())
}

fn under(rule: Rule, text: &str) -> Pattern {
    Pattern::read(text.as_bytes(), &LoadOptions::default().with_rule(rule)).unwrap()
}

fn sparks() -> Pattern {
    let rule = crate::find_rule("tests/fixtures/Sparks.rule:T20,20", &[]).unwrap();
    advanced(&under(rule, "#N Sparks\n#C Three cells.\nAB$.A!"), &3.into())
}

#[test]
fn every_kind_of_rule_comes_back_whole() {
    let named_as_a_built_in = "@RULE HighLife\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n0100000001";
    let patterns = [
        advanced(&Pattern::builtin("gun").unwrap(), &n("2^100")),
        advanced(&soup(1, 20, "B013/S2", Resources::default()), &3.into()),
        soup(1, 20, "B2/S34H:K30*,30", Resources::default()),
        under("LifeHistory".parse().unwrap(), "A2BCD!"),
        under("WireWorld".parse().unwrap(), "BA3C!"),
        under("Star Wars".parse().unwrap(), "ABC!"),
        under(Rule::read(named_as_a_built_in.as_bytes()).unwrap(), "o!"),
        under(Rule::default(), "b!"),
        sparks(),
    ];
    for pattern in patterns {
        let copy = unpacked(&packed(&pattern)).unwrap();
        assert_eq!((&copy, copy.name(), copy.comments()), (&pattern, pattern.name(), pattern.comments()));
        assert_eq!(packed(&copy), packed(&pattern));
    }
}

#[cfg(feature = "report")]
#[test]
fn a_rule_that_a_census_file_gave_comes_back_too() {
    let census = hashlife::Census::read(&include_bytes!("../fixtures/census-rule-file.json")[..]).unwrap();
    let lopsided = under(census.options().rule().clone(), "3o$o$bo!");
    assert_eq!(unpacked(&packed(&lopsided)).unwrap(), lopsided);
}

#[test]
fn version_1_still_opens() {
    let old = unpacked(include_bytes!("../fixtures/sparks.pack")).unwrap();
    assert_eq!((&old, old.name()), (&sparks(), Some("Sparks")));
    assert_eq!(advanced(&old, &5.into()), by_oracle(&sparks(), 5));
}

#[test]
fn a_pack_that_is_cut_short_or_of_a_later_version_is_refused() {
    let bytes = packed(&sparks());
    assert!((0..bytes.len()).all(|length| unpacked(&bytes[..length]).is_err()));
    assert!(unpacked(b"hashlife pack 2 anything\n").unwrap_err().to_string().contains("later release"));
}
