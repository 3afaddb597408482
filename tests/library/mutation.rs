//! Damaged input to every parser. None may panic, and whatever one accepts must hold together.

use hashlife::{Format, LoadOptions, Natural, Pattern, Resources, Rule};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::rule_files::{DRIFT, SPARKS};
use crate::{advanced, by_oracle, seeded};

const FILES: [&[u8]; 19] = [
    include_bytes!("../fixtures/acorn.rle"),
    include_bytes!("../fixtures/acorn.mc"),
    include_bytes!("../fixtures/acorn.mc.gz"),
    include_bytes!("../fixtures/acorn.cells"),
    include_bytes!("../fixtures/acorn.lif"),
    include_bytes!("../fixtures/states.rle"),
    include_bytes!("../fixtures/states.mc"),
    b"x = 5, y = 2, rule = WireWorld:P90\nBA70C$.C!",
    b"#MCell 4.20\n#GAME Generations\n#RULE 345/2/40\n#BOARD 40x40\n#L .2aB$3C\n",
    b"x = 5, y = 2, rule = LifeSuper:T30+2,20\n2.pAC$70A!",
    b"[M2]\n#R LifeHistory\n1 1 0 2 3\n2 1 0 0 1\n3 2 2 0 0\n",
    b"#Life 1.05\n#R 23/36\n#P -4 9\n.*.\n***\n",
    b"#C drawn\n###\n#..\n.#.\n",
    b"3 3\n[0, 1, 0],\n[0, 0, 1],\n[1, 1, 1]\n",
    b"! dblife\n2k3h@!\n3O9.3O\n.\n12.O\n",
    "·●·\n··●\n●●●".as_bytes(),
    b"#RW30\n#P-5 7\nx = 3, y = 1, h = 2, name = Row\n3o! [[ PASTE o! ]]",
    b"[M2]\n#FRAMES 2 9 2^4\n*$\n#FRAME 0 1\n4 1 0 0 1\n#FRAME 1 2\n",
    b"#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 40x40\n#WRAP 1\n#L .2A$3A\n",
];

const RULE_FILES: [&[u8]; 3] = [
    SPARKS.as_bytes(),
    DRIFT.as_bytes(),
    b"@RULE H\n@COLORS\n0 0 9 9 0 0\n@TABLE\nn_states:9\nneighborhood:hexagonal\nsymmetries:permute\n01200003\nvar a={1,8}\na,a,0,0,0,0,0,a",
];

fn mutated(originals: &'static [&'static [u8]]) -> impl Strategy<Value = Vec<u8>> {
    let tokens: Vec<&[u8]> =
        "0|9|99999999999999999|$|!|\n|\r| |-|#|^|*|,|/|:|=|o|@|{|é".split('|').map(str::as_bytes).collect();
    let insertion = prop_oneof![select(tokens).prop_map(<[u8]>::to_vec), prop::collection::vec(any::<u8>(), 0..2)];
    (select(originals), prop::collection::vec((any::<Index>(), 0..4usize, insertion), 1..5)).prop_map(
        |(original, edits)| {
            let mut bytes = original.to_vec();
            for (at, removed, inserted) in edits {
                let at = at.index(bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + removed), inserted);
            }
            bytes
        },
    )
}

fn assert_safe_to_print(error: &hashlife::Error) {
    assert!(!error.to_string().contains(char::is_control), "{error:?}");
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_damaged_file_is_refused_or_round_trips(bytes in mutated(&FILES)) {
        let options = LoadOptions::default().with_resources(Resources::default().with_memory(16 << 20));
        if let Ok(pattern) = Pattern::read(&bytes[..], &options).inspect_err(assert_safe_to_print) {
            let mut file = Vec::new();
            pattern.write(&mut file, Format::Macrocell).unwrap();
            prop_assert_eq!(Pattern::read(&file[..], &options).unwrap(), pattern);
        }
    }

    #[test]
    fn a_damaged_rule_is_refused_or_has_a_stable_name(bytes in mutated(&[b"B2-a3/S12e4q:K40*+1,20", b"23/36H", b"MAPAAD//w:T0,5", b"LifeHistory", b"345/2c/4:T9", b"g3b2s1h", b"MAPAAD//w/256"])) {
        if let Ok(rule) = String::from_utf8_lossy(&bytes).parse::<Rule>().inspect_err(assert_safe_to_print) {
            prop_assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    }

    #[test]
    fn a_damaged_rule_file_is_refused_or_runs_like_the_oracle(bytes in mutated(&RULE_FILES)) {
        if let Ok(rule) = Rule::read(&bytes[..]).inspect_err(assert_safe_to_print) {
            let cells = (0..30).map(|k| (k % 6, k / 6, (k * k / 3 % rule.colours().len() as i64) as u8));
            let start = Pattern::from_states(cells, rule.clone(), Resources::default()).unwrap();
            prop_assert_eq!(advanced(&start, &2.into()), by_oracle(&start, 2));
        }
    }

    #[cfg(feature = "report")]
    #[test]
    fn a_damaged_census_is_refused_or_round_trips(bytes in mutated(&[include_bytes!("../fixtures/census.json"), include_bytes!("../fixtures/census-rule-file.json")])) {
        if let Ok(census) = hashlife::Census::read(&bytes[..]).inspect_err(assert_safe_to_print) {
            let mut file = Vec::new();
            census.write(&mut file).unwrap();
            prop_assert_eq!(hashlife::Census::read(&file[..]).unwrap(), census);
        }
    }

    #[test]
    fn a_damaged_number_is_refused_or_prints_as_itself(bytes in mutated(&[b"3*2^50+1_000", b"1,000,000-1e3", b"2^16384"])) {
        if let Ok(number) = String::from_utf8_lossy(&bytes).parse::<Natural>().inspect_err(assert_safe_to_print) {
            prop_assert_eq!(number.to_string().parse::<Natural>().unwrap(), number);
        }
    }

    #[test]
    fn a_damaged_apgcode_is_refused_or_bounded(bytes in mutated(&[b"xq4_153", b"xp15_4r4z4r4", b"xs8_33yz33"])) {
        if let Ok(Some(pattern)) = Pattern::from_name(&String::from_utf8_lossy(&bytes), &Default::default()).transpose().inspect_err(assert_safe_to_print) {
            prop_assert!(pattern.population() <= (5 * bytes.len() as u64).into());
        }
    }
}
