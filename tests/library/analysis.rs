//! What patterns are, and above all that nothing false is called proved.

use std::collections::BTreeMap;
use std::time::Duration;

use hashlife::{Analysis, Control, Kind, LoadOptions, Pattern, Resources, Universe, Workspace};
use proptest::prelude::*;

use crate::{advanced, by_oracle, n, scene, seeded, soup};

/// A glider that goes north-west, to meet the built-in one.
const ONCOMING: &str = "3o$o$bo!";

/// With too little memory for the census's grid, a small pattern gets the general searches too.
pub fn without_grid() -> Resources {
    Resources::default().with_memory(120 << 20)
}

/// A small pattern that settles is identified in both ways, which must agree. The deadline is only a guard, far beyond what any
/// of these needs.
pub fn identify(pattern: Pattern) -> Analysis {
    let control = Control::new().with_timeout(Duration::from_secs(1200));
    let analysis = Universe::new(pattern.clone()).identify(&control).unwrap();
    let settles_soon =
        analysis.lifespan.as_ref().or(analysis.pre_period.as_ref()).is_some_and(|time| *time < n("8192"));
    let is_brief = analysis.motion.as_ref().is_none_or(|motion| motion.period < n("256"));
    if settles_soon && is_brief && analysis.engines.is_empty() && pattern.population() <= n("1024") {
        let cramped = Workspace::new(without_grid()).adopt(pattern).unwrap();
        assert_eq!(Universe::new(cramped).identify(&control).unwrap(), analysis);
    }
    analysis
}

fn builtin(name: &str) -> Analysis {
    identify(Pattern::builtin(name).unwrap())
}

pub fn motion(analysis: &Analysis) -> (u64, i64, i64) {
    let motion = analysis.motion.as_ref().unwrap();
    (motion.period.to_u64().unwrap(), motion.dx.to_i64().unwrap(), motion.dy.to_i64().unwrap())
}

fn census(analysis: &Analysis) -> BTreeMap<&str, u64> {
    analysis
        .census
        .iter()
        .flatten()
        .map(|objects| (objects.apgcode.as_str(), objects.count.to_u64().unwrap()))
        .collect()
}

#[test]
fn the_classics_are_what_they_are_known_to_be() {
    for (name, kind, expected, growth) in [
        ("eater", Kind::StillLife, (1, 0, 0), None),
        ("queen-bee", Kind::Oscillator, (30, 0, 0), None),
        ("glider", Kind::Spaceship, (4, 1, 1), None),
        ("copperhead", Kind::Spaceship, (10, 0, -1), None),
        ("gun", Kind::Gun, (30, 0, 0), Some("1/6")),
        ("simkin-gun", Kind::Gun, (120, 0, 0), Some("1/24")),
        ("space-rake", Kind::Rake, (20, 10, 0), Some("1/4")),
        ("blinker-puffer", Kind::Puffer, (8, -4, 0), Some("3/8")),
        ("block-laying-switch-engine", Kind::Puffer, (288, -24, -24), Some("1/9")),
    ] {
        let analysis = builtin(name);
        assert_eq!((analysis.kind, analysis.proved, motion(&analysis)), (kind, true, expected), "{name}");
        assert_eq!(analysis.growth.map(|growth| growth.to_string()).as_deref(), growth);
    }
    assert_eq!(builtin("sir-robin").motion.unwrap().speed().unwrap(), "(2,1)c/6");
    assert_eq!((builtin("diehard").kind, builtin("diehard").pre_period), (Kind::Dies, Some(130.into())));
}

#[test]
fn statistics_follow_their_definitions() {
    let toad = builtin("toad");
    assert_eq!((toad.modulus, toad.heat, toad.volatility), (Some(2.into()), Some(8.0), Some(0.8)));
    // The whole has period 30, though no cell does.
    let both = identify(scene(&[("blinker", 0, 0), ("pentadecathlon", 20, 20)]));
    assert_eq!((motion(&both).0, both.strict_volatility), (30, Some(0.0)));
    let ship = builtin("lwss");
    assert_eq!(
        (ship.min_population, ship.max_population, ship.modulus),
        (Some(9.into()), Some(12.into()), Some(2.into()))
    );
}

#[test]
fn methuselahs_have_exact_lifespans() {
    let r = builtin("r-pentomino");
    assert_eq!(
        (r.kind, r.lifespan.clone(), r.final_population.clone()),
        (Kind::Stabilizes, Some(1103.into()), Some(116.into()))
    );
    assert_eq!(census(&r)["xq4_153"], 6);
    // The thunderbird's population settles a generation before its cells do.
    assert_eq!(identify("3o2$bo$bo$bo!".parse().unwrap()).lifespan, Some(243.into()));
}

#[test]
fn a_census_splits_only_what_evolves_the_same_apart() {
    assert_eq!(census(&identify("2ob2o$2ob2o!".parse().unwrap())), [("xs4_33", 2)].into());
    assert_eq!(census(&identify("3o$bo!".parse().unwrap())), [("xp2_7", 4)].into());
    // A table needs the block that it rests on.
    assert_eq!(identify("2o$2o2$4o$o2bo!".parse().unwrap()).census, None);
}

fn in_rule(rule: &str, body: &str) -> Pattern {
    format!("x = 0, y = 0, rule = {rule}\n{body}").parse().unwrap()
}

fn mapped(pattern: &Pattern, map: impl Fn((i64, i64)) -> (i64, i64)) -> Pattern {
    let cells = pattern.cells(9999).unwrap().into_iter().map(map);
    Pattern::from_cells(cells, pattern.rule().clone(), Resources::default()).unwrap()
}

#[test]
fn a_choice_of_how_to_split_is_made_alike_in_a_mirror() {
    let pattern = in_rule("B3i/S012345678", "bo2$3o2$ob2o!");
    let (mirrored, original) = (identify(mapped(&pattern, |(x, y)| (-x, y))), identify(pattern));
    assert!(census(&original) == census(&mirrored) && original.census.is_some());
}

#[test]
fn cells_that_are_not_neighbours_are_separate_objects() {
    assert_eq!(census(&identify(in_rule("B3/S0V", "o$bo!"))), [("xs1_1", 2)].into());
    assert_eq!(census(&identify(in_rule("B3/S01H", "bo$o!"))), [("xs1_1", 2)].into());
    assert_eq!(identify(in_rule("B3/S01H", "o$bo!")).census, None);
}

#[test]
fn a_hexagonal_object_has_one_apgcode() {
    let codes = ["2o!", "o$o!", "o$bo!"].map(|body| identify(in_rule("B2/S34H", body)).apgcode.unwrap());
    assert_eq!(codes, ["xp2_3"; 3]);
}

proptest! {
    #![proptest_config(seeded(150))]

    /// In these rules every soup soon freezes, into cells that hold each other back in many ways.
    #[test]
    fn a_census_is_the_same_in_every_orientation(
        seed: u64,
        rule in prop::sample::select(vec!["B3i/S012345678", "B3c4e/S012345678", "B4/S012345678", "B3/S01234V", "B4/S0123456H"]),
        turns in 0..6,
    ) {
        let options = LoadOptions::default().with_rule(rule.parse().unwrap());
        let start = advanced(&Pattern::soup(&seed.to_string(), 7, 7, 0.3, &options).unwrap(), &100.into());
        let turn = |(x, y): (i64, i64), _| if rule.ends_with('H') { (x - y, x) } else { (-y, x) };
        let (image, original) = (identify(mapped(&start, |(x, y)| (0..turns).fold((y, x), turn))), identify(start));
        prop_assert_eq!((census(&image), &image.apgcode), (census(&original), &original.apgcode));
    }
}

/// What comes of a meeting far away must be what comes of the same meeting nearby, only later.
fn assert_same_but_later(scene_at: impl Fn(i64) -> Pattern, delay_per_cell: u64) {
    let (near, far) = (identify(scene_at(30)), identify(scene_at(1_000_030)));
    assert!(near.proved && far.proved && near.lifespan > Some(0.into()));
    assert_eq!((far.kind, census(&far)), (near.kind, census(&near)));
    assert_eq!(far.lifespan.unwrap(), &near.lifespan.unwrap() + &(1_000_000 * delay_per_cell).into());
}

#[test]
fn gliders_that_collide_only_after_millions_of_generations_are_followed() {
    (0..4).for_each(|lane| assert_same_but_later(|far| scene(&[("glider", 0, 0), (ONCOMING, far + lane, far)]), 2));
}

#[test]
fn a_glider_that_hits_a_far_block_is_followed() {
    (-3..2).for_each(|lane| assert_same_but_later(|far| scene(&[("glider", 0, 0), ("block", far + lane, far)]), 4));
}

#[test]
fn a_glider_that_misses_a_far_block_was_stable_all_along() {
    let miss = identify(scene(&[("glider", 0, 0), ("block", 1_000_007, 1_000_000)]));
    assert_eq!((miss.kind, miss.lifespan), (Kind::Stabilizes, Some(0.into())));
}

#[test]
fn a_gun_whose_stream_meets_a_distant_eater_is_an_oscillator() {
    let eaten = identify(scene(&[("gun", 0, 0), ("eater", 300_014, 300_000)]));
    assert_eq!((eaten.kind, eaten.proved, motion(&eaten)), (Kind::Oscillator, true, (30, 0, 0)));
    assert!(eaten.pre_period.unwrap() > 1_000_000.into());
}

#[test]
fn two_streams_that_meet_far_away_are_not_called_a_gun() {
    let gun = Pattern::builtin("gun").unwrap().cells(36).unwrap();
    let pair = |width: i64, drop: i64| {
        let cells = gun.iter().flat_map(|&(x, y)| [(x, y), (width - x, y + drop)]);
        Pattern::from_cells(cells, Default::default(), Default::default()).unwrap()
    };
    // The oracle finds a placing in which the two streams destroy each other, close at hand.
    let stops_growing = |&drop: &i64| {
        let met = by_oracle(&pair(120, drop), 600);
        by_oracle(&met, 60).cells(9999) == met.cells(9999)
    };
    let far = identify(pair(120 + 60_000, (0..15).find(stops_growing).unwrap()));
    assert_eq!((far.kind, far.proved), (Kind::Oscillator, true));
    assert!(far.pre_period.unwrap() > 120_000.into());
}

#[test]
fn grids_and_strobes_recur_on_their_own_terms() {
    let glider_in = |rule: &str| identify(format!("x = 3, y = 3, rule = {rule}\nbo$2bo$3o!").parse().unwrap());
    for (rule, kind, expected) in [
        ("B3/S23:T20,20", Kind::Oscillator, (80, 0, 0)),
        ("B3/S23:T0,20", Kind::Spaceship, (80, 20, 0)),
        ("B3/S23:P20,20", Kind::StillLife, (1, 0, 0)),
        ("AntiLife", Kind::Spaceship, (4, 1, 1)),
    ] {
        let analysis = glider_in(rule);
        assert_eq!((analysis.kind, motion(&analysis)), (kind, expected), "{rule}");
    }
    let knightship = identify("x = 0, y = 0, rule = B013568/S01\nbo4bo$b2ob3o$2o3bo$2bobo!".parse().unwrap());
    assert_eq!((motion(&knightship), knightship.apgcode.unwrap().as_str()), ((168, 7, 8), "xq168_ajg6z3"));
    // A ship at the speed of light, which Life does not allow.
    let photon = identify("x = 0, y = 0, rule = Seeds\nb2o$o2bo!".parse().unwrap());
    assert_eq!(photon.motion.unwrap().speed().unwrap(), "c orthogonal");
}

#[test]
fn a_hexagonal_rule_has_twelve_symmetries_for_its_mod() {
    let options = hashlife::LoadOptions::default().with_rule("B2/S34H".parse().unwrap());
    assert_eq!(identify(Pattern::from_name("xp12_387", &options).unwrap().unwrap()).modulus, Some(4.into()));
}

#[test]
fn ash_that_needs_no_edges_has_a_census_on_a_grid() {
    let on = |grid: &str| identify(format!("x = 3, y = 2, rule = B3/S23:{grid}\n3o$bo!").parse().unwrap());
    assert_eq!(census(&on("T30,30")), [("xp2_7", 4)].into());
    assert!(
        identify("x = 3, y = 1, rule = B3/S23:T3,4\n3o!".parse().unwrap())
            .census
            .is_none_or(|census| census.is_empty())
    );
}

#[test]
fn a_search_that_is_stopped_claims_nothing() {
    let control = Control::new();
    control.cancel();
    let analysis = Universe::new(Pattern::builtin("glider").unwrap()).identify(&control).unwrap();
    assert_eq!(
        (analysis.kind, analysis.proved, analysis.searched.unwrap().max_period),
        (Kind::Unknown, false, 0.into())
    );
}

#[test]
fn a_claimed_period_is_reduced_or_corrected() {
    for claim in ["15", "15*2^200", "7"] {
        let mut universe = Universe::new(Pattern::builtin("pentadecathlon").unwrap());
        assert_eq!(motion(&universe.identify_expecting(&n(claim), &Control::new()).unwrap()), (15, 0, 0));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_soups_lifespan_and_census_hold_under_the_oracle(seed: u64) {
        /// A multiple of the period of everything that these soups leave.
        const LAP: u64 = 60;
        let start = soup(seed, 12, "Life", Resources::default());
        let analysis = identify(start.try_clone().unwrap());
        let lifespan = analysis.lifespan.as_ref().unwrap().to_u64().unwrap();
        let before = by_oracle(&start, lifespan - 1);
        let settled = by_oracle(&before, 1);
        prop_assert_eq!(Some(settled.population()), analysis.final_population.clone());

        // Far past the lifespan, ships are clear of the rest, so each cell either stays or flies outward.
        let run_back = |state: &Pattern, laps: u64| {
            let late = by_oracle(state, laps * LAP);
            let (now, next) = (late.cells(99_999).unwrap(), by_oracle(&late, LAP).cells(99_999).unwrap());
            let headings = [(0, 0), (15, 15), (15, -15), (-15, 15), (-15, -15), (30, 0), (-30, 0), (0, 30), (0, -30)];
            let flown = now.iter().map(|&(x, y)| {
                let fits = |&&(dx, dy): &&(i64, i64)| next.contains(&(x + dx, y + dy)) && dx * x >= 0 && dy * y >= 0;
                let (dx, dy) = headings.iter().find(fits).unwrap();
                (x - laps as i64 * dx, y - laps as i64 * dy)
            });
            Pattern::from_cells(flown, Default::default(), Default::default()).unwrap().cells(99_999)
        };
        prop_assert_eq!(run_back(&settled, 30), settled.cells(99_999));
        prop_assert_ne!(run_back(&before, 30), before.cells(99_999));

        // Over a lap, the census accounts for every cell of every generation.
        let late = by_oracle(&settled, 30 * LAP);
        let cells_of = |code: &str, count: u64| {
            let object = Pattern::from_name(code, &Default::default()).unwrap().unwrap();
            let populations = (0..LAP).map(|phase| advanced(&object, &phase.into()).population().to_u64().unwrap());
            count * populations.sum::<u64>()
        };
        let counted: u64 = census(&analysis).into_iter().map(|(code, count)| cells_of(code, count)).sum();
        let seen: u64 = (0..LAP).map(|phase| advanced(&late, &phase.into()).population().to_u64().unwrap()).sum();
        prop_assert_eq!(counted, seen);
    }
}

#[test]
fn oscillators_whose_boxes_overlap_are_proved_apart_if_their_cells_keep_clear() {
    // A glider shuttles between two pentadecathlons, and the others lie in the empty corners of its box.
    const SHUTTLE: &str = "2bo4bo$2ob4ob2o$2bo4bo$16bo$17b2o8bo4bo$16b2o7b2ob4ob2o$27bo4bo!";
    let other = |code: &str, x: i64, y: i64| crate::named(code).shifted(&x.into(), &y.into()).unwrap();
    let pattern = scene(&[(SHUTTLE, 0, 0)]).union(&other("xp14_j9d0d9j", 4, 12)).unwrap();
    let analysis = identify(pattern.clone());
    assert_eq!((motion(&analysis), analysis.census.unwrap().len()), ((420, 0, 0), 2));
    assert!(by_oracle(&pattern, 420).has_same_cells(&pattern));
}
