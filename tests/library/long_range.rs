//! What `identify`, `find` and the census say of patterns under Larger than Life.

use hashlife::{
    Analysis, Census, CensusOptions, Control, Kind, Leeway, LoadOptions, Pattern, Resources, Transform, Universe,
};
use proptest::prelude::*;

use crate::{advanced, by_oracle, n, seeded, soup};

const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM";

fn read(rule: &str, cells: &str) -> Pattern {
    format!("x = 0, y = 0, rule = {rule}\n{cells}").parse().unwrap()
}

fn identified(pattern: &Pattern) -> Analysis {
    Universe::new(pattern.clone()).identify(&Control::new()).unwrap()
}

/// A ship of two cells that goes three cells down in a generation: each bears a cell only together with the other.
fn fast_ship() -> Pattern {
    read("R3,C0,S,B2,N@380000000000", "2o!")
}

fn motion(analysis: &Analysis) -> [String; 3] {
    let motion = analysis.motion.as_ref().unwrap();
    [motion.period.to_string(), motion.dx.to_string(), motion.dy.to_string()]
}

#[test]
fn a_ship_may_be_faster_than_a_cell_a_generation() {
    let ship = fast_ship();
    let analysis = identified(&ship);
    assert_eq!((analysis.kind, &motion(&analysis)[2][..]), (Kind::Spaceship, "3"));
    assert_eq!(advanced(&ship, &n("2^70")).bounding_box().unwrap().y(), "3*2^70".parse().unwrap());
    let later = advanced(&ship, &n("1000"));
    assert_eq!(later.union(&ship).unwrap().find(&ship, 0).unwrap().count, n("2"));
}

#[test]
fn still_lifes_are_one_object_only_if_they_are_in_range_or_act_on_each_other() {
    assert_eq!(identified(&read(BOSCO, "6o$6o$6o$6o$6o$6o!")).apgcode.as_deref(), Some("xs36_vvvvvvz111111"));
    let count = |rule: &str, cells: &str| read(rule, cells).objects().unwrap().objects.len();
    assert_eq!(["o2bo!", "o3bo!"].map(|cells| count("R3,C0,S0-48,B", cells)), [1, 2]);
    // An upright pair bears a cell two to the right of its lower one, unless another cell lies two beyond that.
    let rule = "R2,C0,S0-1,B2,NW0000010000100090000000000";
    assert_eq!(read(rule, "o$o!").as_object(16).unwrap(), None);
    assert_eq!([count(rule, "o$o3bo!"), count(rule, "o4bo!")], [1, 2]);
}

#[test]
fn a_triangle_recurs_only_on_a_triangle_of_its_own_kind() {
    // Each cell copies the one to its left.
    let ship = read("R1,C0,S1,B1,NW000100000L", "o!");
    assert_eq!(motion(&identified(&ship)), ["2", "2", "0"]);
}

#[test]
fn triangles_are_named_found_and_compared_only_on_triangles_of_their_own_kind() {
    const RULE: &str = "R1,C0,S0-12,B,NL";
    let (whole, moved) =
        (read(RULE, "3o$bo!"), |pattern: &Pattern, x: i64| pattern.shifted(&x.into(), &0.into()).unwrap());
    let upside_down = whole.placed(Transform::FlipY, &20.into(), &1.into()).unwrap();
    let others = [
        moved(&whole, 40),
        upside_down,
        moved(&whole, 61),
        whole.placed(Transform::Rcw, &80.into(), &0.into()).unwrap(),
    ];
    for (other, is_same) in others.iter().zip([true, true, false, false]) {
        assert_eq!(other.find(&whole, 0).unwrap().count == n("1"), is_same);
        assert_eq!(whole.diff(other, &[Leeway::Shift, Leeway::Symmetry]).unwrap().equal, is_same);
        let code = identified(other).apgcode.unwrap();
        assert_eq!(Some(&code) == identified(&whole).apgcode.as_ref(), is_same);
        for grid in ["", ":T14,14", ":T16,14", ":P0,13"] {
            let options = LoadOptions::default().with_rule(format!("{RULE}{grid}").parse().unwrap());
            assert_eq!(
                identified(&Pattern::from_name(&code, &options).unwrap().unwrap()).apgcode.as_ref(),
                Some(&code)
            );
        }
    }
}

#[test]
fn a_census_counts_what_each_soup_leaves() {
    let options = CensusOptions::default().with_rule("R2,C0,S5-9,B7-8".parse().unwrap());
    let mut census = Census::new(options.clone()).unwrap();
    census.search(0..12, Resources::default(), &Control::new()).unwrap();
    let loading = LoadOptions::default().with_rule(options.rule().clone());
    let of_soup = |soup| {
        let analysis =
            identified(&Pattern::symmetric_soup(&options.seed_of(soup), options.symmetry(), &loading).unwrap());
        analysis.census.unwrap().iter().map(|objects| objects.count.to_u64().unwrap()).sum::<u64>()
    };
    let total: u64 = census.objects().iter().map(|entry| entry.count).sum();
    assert!(total > 0 && total == (0..12).map(of_soup).sum::<u64>());
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn what_is_proved_of_a_soup_is_borne_out_by_the_oracle(
        seed: u64,
        rule in "R2,C0,S5-9,B7-8|R2,C0,S4-7,B5,NN|R2,C3,S5-8,B6,NC|R2,C0,S12-20,B15-18,NL|R2,C0,S5-9,B7,NH",
    ) {
        let start = soup(seed, 14, &rule, Resources::default());
        let analysis = identified(&start);
        prop_assert!(analysis.proved);
        let lifespan = analysis.lifespan.unwrap_or_default();
        let settled = by_oracle(&start, lifespan.to_u64().unwrap());
        prop_assert_eq!(Some(settled.population()), analysis.final_population.or(Some(start.population())));
        if let Some(motion) = analysis.motion {
            let again = by_oracle(&settled, motion.period.to_u64().unwrap());
            prop_assert_eq!(again.states(9999), settled.shifted(&motion.dx, &motion.dy).unwrap().states(9999));
        }
    }
}
