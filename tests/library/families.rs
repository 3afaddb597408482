//! The families that Golly defines: what they do there, how they are written, and what is refused.

use hashlife::{Control, Kind, LoadOptions, Pattern, Rule, Transform, Universe};
use proptest::prelude::*;

use crate::{advanced, by_oracle, n, seeded};

/// A square of random states, of which a third are 0 and a third are 1 unless there are as many as von Neumann has.
fn random_states(side: i64, rule: &str, mut seed: u64) -> Pattern {
    let rule: Rule = rule.parse().unwrap();
    let states = rule.states() as u64;
    let cells = (0..side * side).map(|place| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let random = seed >> 33;
        let state = if states < 29 { [0, 1, random / 3 % states][random as usize % 3] } else { random % states };
        (place % side, place / side, state as u8)
    });
    Pattern::from_states(cells.filter(|cell| cell.2 != 0), rule, Default::default()).unwrap()
}

fn checksum(pattern: &Pattern) -> (usize, i64) {
    let cells = pattern.states(usize::MAX).unwrap();
    let (left, top) = (cells.iter().map(|cell| cell.0).min().unwrap(), cells[0].1);
    let add = |sum, &(x, y, state): &(i64, i64, u8)| {
        (sum * 31 + (x - left) * 1009 + (y - top) * 101 + i64::from(state)) % 1_000_000_007
    };
    (cells.len(), cells.iter().fold(0, add))
}

#[test]
fn each_family_does_what_golly_does() {
    // The side of a random square, its generations, and then its population and checksum in Golly 5.1.
    for (rule, side, generations, population, sum) in [
        ("R3,C0,S14-27,B14-19", 24, 6, 516, 416286344),
        ("R3,C3,S6-13,B7-9,NN", 24, 6, 516, 388575437),
        ("R3,C0,S10-20,B11-15,NC", 24, 6, 364, 612053018),
        ("R3,C4,S6-14,B7-10,N2", 24, 6, 643, 795536017),
        ("R3,C0,S6-13,B7-9,NB", 24, 6, 283, 796871244),
        ("R3,C0,S6-13,B7-9,ND", 24, 6, 500, 222663820),
        ("R3,C0,S3-7,B4-5,N+", 24, 6, 332, 186990043),
        ("R3,C3,S3-7,B4-5,NX", 24, 6, 462, 397432929),
        ("R3,C0,S6-13,B7-9,N*", 24, 6, 541, 138072083),
        ("R3,C0,S6-13,B7-9,N#", 24, 6, 505, 915279047),
        ("R3,C0,S10-20,B11-15,NH", 24, 6, 416, 707350653),
        ("R3,C0,S5-10,B6-8,NA", 24, 6, 362, 968197560),
        ("R3,C0,S2-5,B3-4,N3", 24, 6, 500, 782830581),
        ("R3,C0,S20-42,B22-31,NL", 24, 6, 521, 754658793),
        ("R3,C0,S80-150,B75-105,NG", 24, 6, 317, 348793181),
        ("R2,C0,M1,S24..41,B24..33,NG", 24, 6, 148, 671483267),
        ("R2,C0,M1,S3..5,B3..4,N@8B18A3L", 24, 6, 403, 998981343),
        ("R1,C0,M1,S3..7,B4..5,NW1234213A3", 24, 6, 293, 43766285),
        ("R1,C0,S20-50,B18-40,NW0810080A850A081008L", 24, 6, 595, 887518489),
        ("R1,C4,S3-27,B4-15,NW1234213A3,0213", 24, 6, 804, 198272594),
        ("R2,C3,S20-40,B18-23,NW1111112221120211222111111,021", 24, 6, 399, 139712957),
        ("R2,C0,S5-9,B0-3,7-8", 24, 7, 353, 918529399),
        ("R2,C0,S5-24,B0-3,7-8", 24, 7, 264, 73017521),
        ("R2,C0,S12-21,B12-16,NL:T50,48", 24, 30, 718, 193654501),
        ("R2,C0,S12-21,B12-16,NL:T49,51", 24, 30, 582, 286013613),
        ("R4,C0,S23-50,B22-40:P50,50", 24, 30, 1258, 545510034),
        ("LifeSuper", 160, 2, 17998, 868692101),
        ("B1357/S0236Super", 160, 2, 22794, 256069726),
        ("B2/S34HSuper", 160, 2, 19254, 306863718),
        ("B23/S13VSuper", 160, 2, 22887, 270552164),
        ("B0123478/S01234678Super", 160, 2, 17998, 868692101),
        ("LifeInvestigator", 96, 2, 5296, 692691492),
        ("B2/S34HInvestigator", 96, 2, 5638, 711390088),
        ("B0123478/S34678History", 48, 4, 2090, 166472793),
        ("JvN29", 256, 1, 58205, 470286503),
        ("Nobili32", 256, 1, 58381, 31610252),
        ("Hutton32", 256, 1, 57188, 960639192),
    ] {
        let start = random_states(side, rule, 1);
        assert_eq!(start.rule().to_string(), rule);
        assert_eq!(checksum(&advanced(&start, &generations.into())), (population, sum), "{rule}");
        assert_eq!(checksum(&by_oracle(&start, generations)), (population, sum), "{rule}");
    }
}

#[test]
fn every_notation_gives_its_canonical_name() {
    for (text, name) in [
        ("r5, c2, m1, s34..58, b34..45, nm", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58:t50", "R5,C0,M1,S34..58,B34..45,NM:T50,50"),
        ("r5b34t45s34t58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("g4r2b7t8s7t12", "R2,C4,M1,S7..12,B7..8,NM"),
        ("R2,C2,S5,3,4,7-9,8,B4..5,NM", "R2,C0,S3-5,7-9,B4-5"),
        ("R2,C1,S,B,N@891a91h", "R2,C0,S,B,N@891A91H"),
        ("b3s23investigator", "LifeInvestigator"),
        ("jvn-32", "Nobili32"),
        ("b2o3mp4s2-o34oh", "B2o3-o4/S2-o34oH"),
        ("g3b2omps2mh", "2m/2/3H"),
    ] {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), name);
    }
}

#[test]
fn spellings_of_one_rule_are_one_rule() {
    for [one, other] in [
        ["5,34,45,34,58", "R5,C2,S33-57,B34-45"],
        ["1,3,3,3,4", "Life"],
        ["R1,C3,S,B2", "Brian's Brain"],
        ["R1,C0,S3-4,B2,NH", "B2/S34H"],
    ] {
        assert!(random_states(4, one, 1).union(&random_states(4, other, 2)).is_ok(), "{one}");
    }
}

#[test]
fn a_refusal_names_the_part_at_fault() {
    for (text, part) in [
        ("R501,C0,S2,B3", "`R501`, but the range is a number from 1 to 500"),
        ("R0,C0,S2,B3", "`R0`"),
        ("R251,C0,S2,B3,NL", "the range of NL is at most 250"),
        ("R51,C0,S2,B3,NG", "the range of NG is at most 50"),
        ("R2,C257,S2,B3", "`C257`"),
        ("R2,C0,M2,S2..3,B3..3,NM", "`M2`"),
        ("R2,S2,B3", "`S2` where C"),
        ("R2,C0,S2", "ends before B"),
        ("R2,C0,S5-3,B3", "`5-3` after S"),
        ("R2,C0,S2,B99999999999", "`99999999999` after B"),
        ("R2,C0,S2,B25", "counts 25 neighbours after B, but a cell has only 24"),
        ("R2,C0,M1,S2,4,B3,NM", "one interval"),
        ("R2,C0,S2,B3,NQ", "`NQ`, which is no neighbourhood"),
        ("R2,C0,S2,B3,N@12", "2 digits after N@, not 6"),
        ("R1,C0,S2,B3,NW12345678Z", "`Z` after NW"),
        ("R1,C3,S2,B3,NW111101111,01", "2 digits for the states' weights, not 3"),
        ("R2,C3,S2,B0", "B0"),
        ("R2,C0,S2,B3:K20", "a plane or a torus"),
        ("R2,C0,S2,B3History", "two-state rule on the 3x3"),
        ("B03/S23Super", "alternates"),
        ("B1o/S2H", "`1o`"),
    ] {
        let refusal = text.parse::<Rule>().unwrap_err().to_string();
        assert!(refusal.contains(part), "{refusal}");
    }
}

#[test]
fn hexagonal_letters_tell_arrangements_apart() {
    for (letter, neighbours) in [
        ("2o", "bo$2bo!"),
        ("2m", "bo2$2bo!"),
        ("2p", "bo2$bo!"),
        ("3o", "2o$2bo!"),
        ("3m", "2o2$bo!"),
        ("3p", "bo$o$2bo!"),
        ("4o", "2o$obo!"),
        ("4m", "2o$2bo$bo!"),
        ("4p", "2o2$b2o!"),
    ] {
        for other in ["o", "m", "p"].map(|other| format!("{}{other}", &letter[..1])) {
            let start: Pattern = format!("x = 3, y = 3, rule = B{other}/SH\n{neighbours}").parse().unwrap();
            assert_eq!(
                advanced(&start, &n("1")).state(&1.into(), &1.into()) == 1,
                other == letter,
                "{letter} in B{other}"
            );
            assert!(start.rule().has_symmetry(Transform::SwapXy));
        }
    }
}

#[test]
fn super_and_investigator_keep_their_states_and_are_studied_by_their_live_cells() {
    let kind = |text: &str| {
        let analysis = Universe::new(text.parse().unwrap()).identify(&Control::new()).unwrap();
        (analysis.kind, analysis.apgcode)
    };
    let coloured = "x = 6, y = 3, rule = LifeSuper\n.I3.R$2.I$3I!";
    assert_eq!(kind(coloured), (Kind::Spaceship, Some("xq4_153".into())));
    assert_eq!(kind("x = 3, y = 3, rule = LifeInvestigator\n.A$2.A$3A!"), (Kind::Spaceship, Some("xq4_153".into())));
    assert_eq!(kind("x = 1, y = 1, rule = LifeInvestigator\nJ!"), (Kind::Oscillator, None));
    let pattern: Pattern = coloured.parse().unwrap();
    assert_eq!((pattern.populations(), pattern.live_population()), (vec![(9, n("5")), (18, n("1"))], Some(n("5"))));
    let in_life = LoadOptions::default().with_rule(Rule::default());
    assert_eq!(Pattern::read(coloured.as_bytes(), &in_life).unwrap(), Pattern::builtin("glider").unwrap());
    assert!(Pattern::read("x = 1, y = 1, rule = LifeInvestigator\nC!".as_bytes(), &in_life).is_err());
}

#[test]
fn a_rule_file_has_lifelibs_apgcodes() {
    for (cells, code) in [(".BAC$C3.C$.3C!", "xp8_6he_ahe"), ("3C$C!", "xs4_17_17")] {
        let pattern: Pattern = format!("x = 5, y = 3, rule = WireWorld\n{cells}").parse().unwrap();
        let named =
            Pattern::from_name(code, &LoadOptions::default().with_rule(pattern.rule().clone())).unwrap().unwrap();
        assert!(named.notes().is_empty());
        for pattern in [pattern, named] {
            assert_eq!(Universe::new(pattern).identify(&Control::new()).unwrap().apgcode.as_deref(), Some(code));
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn rules_with_a_suffix_or_von_neumanns_states_follow_the_oracle(
        seed: u64,
        rule in "(B[1-8]{1,3}/S[0-8]{0,4}|B2[omp]4/S[0-4]{0,3}H|B[2-4]/S[0-4]{0,2}V|B0[1-8]/S[3-7]8)(Super|Investigator)|JvN29|Nobili32|Hutton32",
        grid in "|:T50,48|:P48,48|:K50[*],48",
        generations in 1..24u64,
    ) {
        let start = random_states(20, &format!("{rule}{grid}"), seed);
        prop_assert_eq!(advanced(&start, &generations.into()), by_oracle(&start, generations));
    }
}
