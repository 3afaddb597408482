//! The notations of rules and grids.

use hashlife::{Background, Pattern, Resources, Rule};

use crate::{advanced, soup};

const LIFE_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_has_one_canonical_name() {
    for (spellings, canonical) in [
        (
            &[
                "b3/s23",
                "23/3",
                "S23/B3",
                "b3s23",
                "s32b3",
                "B3_S23",
                "Life",
                "Conway's Life",
                "Conway-Life",
                "B3/S23:T0,0",
            ][..],
            "B3/S23",
        ),
        (&["B2/S", "/2", "B2", "Seeds"], "B2/S"),
        (&["Day & Night", "B8763/S87643"], "B3678/S34678"),
        (&["tlife", "b3/s2acekn34q"], "B3/S2-i34q"),
        (&["B2eca/S2acei3aceijk4aceijkn"], "B2ace/S2-kn3-nqry4aceijkn"),
        (&["b2/s34h", "34/2H"], "B2/S34H"),
        (&["B2/S/C3", "b2/s/3", "g3b2s", "_2_3", "B2/S/G3", "Brian's Brain"], "/2/3"),
        (&["B2/S3/C4H", "3/2H/4", "3/2/4h"], "3/2/4H"),
        (&["3a2/2nic/8:t9"], "23a/2cin/8:T9,9"),
        (&["MAPAAD//w==/5", "MAPAAD//w/05"], "MAPAAD//w/5"),
        (&["23/3/2"], "B3/S23"),
        (&["wireworld"], "WireWorld"),
        (&["w110", "W0110"], "W110"),
        (&["B3/S23:p30"], "B3/S23:P30,30"),
        (&["B3/S23:T30+37,20"], "B3/S23:T30+7,20"),
        (&["B3/S23:K40,20"], "B3/S23:K40,20*"),
        (&["B3/S23:K40*-3,20"], "B3/S23:K40*+1,20"),
        (&["B3/S23:s30,30"], "B3/S23:S30"),
    ] {
        for spelling in spellings {
            assert_eq!(spelling.parse::<Rule>().unwrap().to_string(), canonical, "{spelling}");
        }
    }
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (rule, words) in [
        ("345/02/4", "Generations rule with B0"),
        ("B2/S/C257", "from 2 to 256"),
        ("/2/3History", "only a two-state rule"),
        ("W111", "odd Wolfram"),
        ("W256", "last Wolfram"),
        ("Critters", "Margolus"),
        ("B9/S23", "only 8"),
        ("B5/S2V", "only 4"),
        ("B2z/S", "`2z`"),
        ("MAPabc", "86, 22 or 6"),
        ("B3/S23:T30+1,20+1", "both pairs"),
        ("B3/S23:K41*+1,20", "even length"),
        ("B3/S23:S30,20", "unequal"),
        ("B3/S23:T2000000001,5", "limit"),
    ] {
        let message = rule.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(words), "{rule}: {message}");
    }
}

#[test]
fn life_in_disguise_runs_as_life() {
    let run = |rule| advanced(&soup(5, 16, rule, Resources::default()), &201.into());
    assert_eq!(run(LIFE_MAP).cells(9999), run("Life").cells(9999));
    assert_eq!(run("AntiLife").cells(9999), run("Life").cells(9999));
    assert_eq!(run("AntiLife").background(), Background::Live);
}

#[test]
fn a_wolfram_rule_draws_a_row_each_generation() {
    let triangle = advanced(&"x = 1, y = 1, rule = W30\no!".parse().unwrap(), &3.into());
    let expected: Pattern = "#CXRLE Pos=-3,0\n3bo$2b3o$b2o2bo$2ob4o!".parse().unwrap();
    assert_eq!(triangle.cells(99), expected.cells(99));
}

#[test]
fn cells_outside_the_grid_are_an_error() {
    let error = "#CXRLE Pos=9,0\nx = 2, y = 1, rule = B3/S23:T20,20\n2o!".parse::<Pattern>().unwrap_err();
    assert!(error.to_string().contains("outside the grid T20,20"), "{error}");
    let mut inside: Pattern = "x = 3, y = 1, rule = B3/S23:P20,20\n3o!".parse().unwrap();
    assert_eq!(inside.cells(3).unwrap(), [(-1, 0), (0, 0), (1, 0)]);
    assert!(inside.set_state(&0.into(), &10.into(), 1).is_err());
}

#[test]
fn a_hexagonal_map_is_read_in_gollys_order_for_each_family() {
    // Only entry 1 of the table is set. Its neighbour is N under two states, and SE under Generations.
    let born = |suffix: &str| {
        let start: Pattern = format!("x = 1, y = 1, rule = MAPQ{}{suffix}\no!", "A".repeat(21)).parse().unwrap();
        assert_eq!(start.rule().to_string().parse::<Rule>().unwrap(), *start.rule());
        advanced(&start, &1.into()).cells(9).unwrap()[0]
    };
    assert_eq!([born(""), born("/3"), born("/2")], [(0, 1), (-1, -1), (-1, -1)]);
}

#[test]
fn names_that_differ_only_in_their_marks_are_different_rules() {
    for (name, notation) in [
        ("Conway--", "B3/S2-ei3"),
        ("leaplife", "B2n3/S23-q"),
        ("olife", "B2in3/S2-in3"),
        ("BoatLife", "B3-knqy/S2-n3-ey4akwy5aik6kn"),
        ("Vote 4/5:T8", "B4678/S35678:T8,8"),
    ] {
        assert_eq!(name.parse::<Rule>().unwrap(), notation.parse().unwrap(), "{name}");
    }
    for (name, cause) in [("Life-", "not a known name"), ("BOATLIFE", "different rules"), ("Critters", "Margolus")] {
        assert!(name.parse::<Rule>().unwrap_err().to_string().contains(cause), "{name}");
    }
}

#[test]
fn a_klein_bottles_shift_is_taken_modulo_its_side() {
    for (written, grid) in [("K12*+12,8", "K12*,8"), ("K12*-13,8", "K12*+1,8"), ("K12,7*+14", "K12,7*")] {
        assert_eq!(format!("Life:{written}").parse::<Rule>().unwrap().to_string(), format!("B3/S23:{grid}"));
    }
}
