//! Growth laws and the proof of webs, and above all that what ends or changes late is not called proved.

use std::time::Duration;

use hashlife::{Analysis, Control, Fraction, Kind, Pattern, TrendKind, Universe};
use proptest::prelude::*;

use crate::analysis::{identify, motion};
use crate::{advanced, by_oracle, n, scene, seeded};

/// Nicolay Beluchenko's crab tubstretcher, which goes north-west.
pub const CRAB: &str = "8b2o$7b2o$9bo$11b2o$10bo2$9bo2bo$b2o5b2o$2o5bo$2bo4bobo$4b2o2bo$4b2o$8bo$7bobo$8bo!";
/// Hartmut Holzwart's and Dean Hickerson's, which goes east.
const WICKSTRETCHER: &str = "\
    10bo19b2o$9bobo17bo4b2o$2bo4b3obo5bo14bob3o$bobo2bo4b2o3bobo7bobob4o3bo3b2o2b2obo$bobo2bob2o3bo3bo8b3obo8bo2b2o4\
    bo$2ob2obobob2o8bo10bo4b2ob2o4b2obo$bo4b2o4b2o3bob2o13bo7bo$bob2o2bo3bobob2o2bob2ob3o4bobo9bo$2bo3b3obobo2bo4bo3\
    b3o4bobo9bo$3b2o3bobo2bo5b2o13bo7bo$5b2obob2obobo3bo11bo4b2ob2o4b2obo$5bob2obo2bob2o4bo4b3obo8bo2b2o4bo$11b2o7b2\
    o4bobob4o3bo3b2o2b2obo$32bob3o$29bo4b2o$30b2o!";
/// Noah's ark, by Charles Corderman.
pub const ARK: &str = "10bobo$9bo$10bo2bo$12b3o6$bo$obo2$o2bo$2b2o$3bo!";
/// Sawtooth 177, by thunk.
const SAWTOOTH: &str = "\
    59b2o$59b2o3$56b2o$56b2o8b2o$7b2o57bo$7b2o50b2o6bo$59b2o5b2o2$10b2o54b2o$2o8b2o55bo$bo61bo$o6b2o53bo3bo$2o5b2o55\
    b2o2$2o$o$4bo43b3o$bo3bo41bo2bo$2b2o43bo3bo$46b2obobo$46b2ob2o$47b3o$17b3o$17bo2bo$16bo3bo29b2o$16bobob2o27bo2bo\
    $17b2ob2o25b5o$18b3o25b2ob3o$46b3o$47bobo$16b2o22bo7b2o$15bo2bo10bo8b3o$16b5o8bobo5bo$16b3ob2o7b2o6b2o$19b3o$18b\
    obo$18b2o15bo$34bobo$29bo3bo3bo$27b2o5b3o$28b2o2b2o3b2o11$7b4o24b2o$5b2o4b2o22b2o$5b2o5bo$7b2obobo$12bo9bo4bo$8b\
    o3bo7b2ob4ob2o$8bo4bo8bo4bo$10b3o3bo$10b2o4bo$16b2o$18bo$18b3o3$21bo$20bob5o$19b2o5bo$19b2o3bo2bo$27bo$21b2obo2b\
    o$24bo2bo$25b2o$25b2o!";
/// Dean Hickerson's caber tosser.
const CABER_TOSSER: &str = "\
    31bo$32bob2obobo$26b3o3b4o3bo$32bo2b2ob2o$31bo$29b3o$29b3o17b2o$49bo95b3$14bo$14bo$14bo$17b2o$17b2o38b2o$12bo3b3\
    o38bo$13b3o$14bo$13b2o$13b3o$15bo8bo$13bo8b2ob2o$15bo9b2o7bo30b2o$13b3o6b3o10b2o28bo$24bo3bo5b2o$23bo3bo$5bo18b3\
    obo$6bob2obobo12b2o$3o3b4o3bo11bobo$6bo2b2ob2o12bo26b2o2bo$5bo19b2o29bobo$3b3o20bo28bo$3b3o21bo$57b2o86b2$58b2o$\
    57bo$55b2ob2o$58b2o$43bo12bo$43bo$45bo5bo$44bo6bobo$43bo3bo2bo$3b2o39bo2bobob2o$3bo45bob2o92b7$11b2o$11bo133b2$2\
    7b2o2bo$30bobo$29bo115b2$31b2o$19b2o$19bo12b2o$31bo$29b2ob2o$32b2o$30bo114b3$27b2o$27bo117b14$122bo$121bobo$121b\
    2obo7b2o$121b2ob2o6bobo$121b2obob3o6bo$111b2o8bobo2bo2bo2bo2bo8bo$110bobo9bo4b2o6bo7b2o$110bo21bobo$109b2o21b2o1\
    1b6$93b2o15bo$94bo15bo$110bo34b2$81bo22b2o$81bobo20bo$70b2o12b2o9b2o5bobo20bobo$70bo13b2o9bo6b2o19bo3bo$84b2o6b2\
    o17b2o10bo12b2o$81bobo7b3o17bo2bo7bo14bo$81bo10b2o21bo7bo$95bo19bo7bo3bo$95b2o18bo9bobo$104b2o5bo2bo$103bobo5b2o\
    $103bo$102b2o!";

pub fn alone(part: &str) -> Analysis {
    identify(scene(&[(part, 0, 0)]))
}

fn engines(analysis: &Analysis) -> Vec<(Kind, u64)> {
    analysis.engines.iter().map(|engine| (engine.kind, engine.motion.period.to_u64().unwrap())).collect()
}

fn value(fraction: &Fraction) -> f64 {
    fraction.numerator.to_u64().unwrap() as f64 / fraction.denominator.to_u64().unwrap() as f64
}

/// Checks a law in each of its phases, at a time that the analysis has not looked at.
pub fn assert_law_holds(pattern: &Pattern, analysis: &Analysis) {
    let law = analysis.growth_law.as_ref().unwrap();
    let limits = if law.by_phase.is_empty() { vec![law.coefficient.clone(); 2] } else { law.by_phase.clone() };
    let first = if law.degree == 1 { 10u64.pow(13) } else { 10u64.pow(8) } * limits.len() as u64;
    let late = advanced(pattern, &first.into());
    for (limit, phase) in limits.iter().zip(0u64..) {
        let population = advanced(&late, &phase.into()).population().to_u64().unwrap() as f64;
        let predicted = value(limit) * ((first + phase) as f64).powi(law.degree as i32);
        assert!((population / predicted - 1.0).abs() < 1e-6, "{law} in phase {phase}: {population}");
    }
}

#[test]
fn wickstretchers_are_proved_with_the_period_of_their_wick() {
    for (part, expected, wick_period, law) in [(CRAB, (4, -1, -1), 1, "t/2"), (WICKSTRETCHER, (4, 1, 0), 5, "2t/5")] {
        let analysis = alone(part);
        assert_eq!((analysis.kind, analysis.proved, motion(&analysis)), (Kind::Puffer, true, expected));
        assert_eq!(analysis.engines[0].wick_period, Some(wick_period.into()));
        assert_eq!((analysis.growth_law.as_ref().unwrap().to_string().as_str(), &analysis.trend), (law, &None));
        assert_law_holds(&scene(&[(part, 0, 0)]), &analysis);
    }
}

#[test]
fn a_stream_beside_a_wick_is_no_part_of_it() {
    let crab = scene(&[(CRAB, 0, 0)]).cells(99).unwrap().into_iter().map(|(x, y)| (1_000_000 - x, -y));
    let crab = Pattern::from_cells(crab, Default::default(), Default::default()).unwrap();
    let analysis = identify(crab.union(&scene(&[("gun", 0, 0)])).unwrap());
    assert_eq!(engines(&analysis), [(Kind::Puffer, 4), (Kind::Gun, 30)]);
    assert_eq!(analysis.engines[0].wick_period, Some(1.into()));
}

#[test]
fn the_chief_engine_is_the_same_when_the_pattern_is_turned() {
    let cells = scene(&[("blinker-puffer", 0, 0), ("block-laying-switch-engine", -300, -900)]).cells(999).unwrap();
    for sign in [1, -1] {
        let turned = cells.iter().map(|&(x, y)| (sign * x, sign * y));
        let analysis = identify(Pattern::from_cells(turned, Default::default(), Default::default()).unwrap());
        assert_eq!(engines(&analysis), [(Kind::Puffer, 288), (Kind::Puffer, 8)]);
    }
}

#[test]
fn a_replicator_that_is_empty_at_powers_of_two_is_seen_to_grow() {
    for pattern in ["x = 1, y = 1, rule = B1357/S1357\no!".parse().unwrap(), Pattern::builtin("replicator").unwrap()] {
        let analysis = identify(pattern);
        assert_eq!(analysis.trend.map(|trend| trend.kind), Some(TrendKind::Replicator));
        assert_eq!(analysis.searched.unwrap().growth_exponent, None);
    }
}

#[test]
fn a_wick_with_a_far_obstacle_in_its_path_is_followed() {
    const FAR: i64 = 1_000_000;
    let with_block = |far: i64, lane: i64| scene(&[(CRAB, 0, 0), ("block", lane - far, -far)]);
    // The oracle finds the placings that stop the growth, close at hand.
    let stops = |&lane: &i64| {
        let met = by_oracle(&with_block(20, lane), 1200);
        by_oracle(&met, 120).population() == met.population()
    };
    let lanes = Vec::from_iter((-8..8).filter(stops).take(2));
    assert_eq!(lanes.len(), 2);
    for lane in lanes {
        // What comes of the crash may never be proved, and would use any time.
        let wary = Control::new().with_timeout(Duration::from_secs(3));
        let analysis = Universe::new(with_block(FAR, lane)).identify(&wary).unwrap();
        assert!(analysis.engines.iter().all(|engine| !engine.stretches_wick), "{lane}");
    }
    assert!(identify(with_block(FAR, 40)).engines[0].stretches_wick);
}

#[test]
fn each_engine_is_told_with_its_own_period() {
    let pattern = scene(&[("blinker-puffer", 0, 0), ("gun", 1000, 300), ("space-rake", 0, -900)]);
    let analysis = identify(pattern.try_clone().unwrap());
    assert_eq!(engines(&analysis), [(Kind::Puffer, 8), (Kind::Rake, 20), (Kind::Gun, 30)]);
    assert_eq!(analysis.growth.as_ref().unwrap().to_string(), "19/24");
    assert_law_holds(&pattern, &analysis);
}

#[test]
fn engines_whose_outputs_meet_after_a_million_generations_are_followed() {
    let gun = Pattern::builtin("gun").unwrap().cells(36).unwrap();
    let with_puffer = |width: i64, drop: i64| {
        let cells = gun.iter().flat_map(|&(x, y)| [(x, y), (width - x, y + drop)]);
        let guns = Pattern::from_cells(cells, Default::default(), Default::default()).unwrap();
        (guns.union(&scene(&[("blinker-puffer", -100, -100)])).unwrap(), guns)
    };
    let cancel = |&drop: &i64| {
        let met = by_oracle(&with_puffer(120, drop).1, 600);
        by_oracle(&met, 60).cells(9999) == met.cells(9999)
    };
    // Once the streams have met and destroyed each other, only the puffer adds anything.
    let analysis = identify(with_puffer(120 + 600_000, (0..15).find(cancel).unwrap()).0);
    assert_eq!((analysis.proved, engines(&analysis)), (true, vec![(Kind::Puffer, 8)]));
    assert_eq!(analysis.growth.unwrap().to_string(), "3/8");
}

#[test]
fn sawtooths_and_logarithms_are_named_and_have_no_law() {
    for (part, kind) in [(SAWTOOTH, TrendKind::Sawtooth), (CABER_TOSSER, TrendKind::Logarithmic)] {
        let analysis = alone(part);
        assert_eq!(analysis.trend.map(|trend| (trend.kind, trend.checked_to)), Some((kind, n("2^100"))));
        assert_eq!((analysis.proved, analysis.growth_law), (false, None));
        assert_eq!(analysis.searched.unwrap().growth_exponent, None);
    }
}

#[test]
fn a_gun_on_a_tube_is_a_gun_unless_its_stream_is_eaten() {
    let on_tube = |parts: &[(&str, i64, i64)]| {
        let cells = scene(parts).cells(99).unwrap();
        identify(Pattern::from_cells(cells, "B3/S23:T0,64".parse().unwrap(), Default::default()).unwrap())
    };
    let gun = on_tube(&[("gun", 0, 0)]);
    assert_eq!((gun.kind, gun.proved, motion(&gun)), (Kind::Gun, true, (30, 0, 0)));
    assert_eq!(gun.emits.unwrap()[0].name, Some("glider"));
    assert_eq!(on_tube(&[("gun", 0, 0), ("eater", 34 + 64_000, 20)]).kind, Kind::Oscillator);
    let parting = on_tube(&[("glider", 0, 0), ("blinker", -20, 0)]);
    assert_eq!((parting.kind, parting.proved, parting.omitted.contains(&"census")), (Kind::Stabilizes, true, true));
}

#[test]
fn a_population_that_beats_has_a_limit_for_each_phase() {
    let analysis = alone(ARK);
    let limits = &analysis.growth_law.as_ref().unwrap().by_phase;
    assert!(limits.len() == 2 && limits[0] != limits[1]);
    assert!((value(&limits[0]) + value(&limits[1]) - 2.0 * value(analysis.growth.as_ref().unwrap())).abs() < 1e-12);
    assert_law_holds(&scene(&[(ARK, 0, 0)]), &analysis);
}

proptest! {
    #![proptest_config(seeded(6))]

    /// Whatever comes of the streams' crossing, a law that is proved must be true.
    #[test]
    fn what_is_proved_of_three_engines_holds_far_later(x in -300..300i64, y in 60..300i64) {
        let pattern = scene(&[("simkin-gun", 0, 0), ("space-rake", x, y), (CRAB, -400, -400)]);
        let analysis = identify(pattern.try_clone().unwrap());
        prop_assert!(analysis.proved);
        assert_law_holds(&pattern, &analysis);
    }
}

#[test]
fn objects_on_a_strip_are_run_between_its_walls() {
    let rule = "MAPEAACwAgAoBAAAAAAAAAAAAAAgIAAAAAAAAAAAAAAAAAAAAAAgACAAAAAAAAAAAAAAACAAAAAAAAAAAAAAAAAAA:P0,2";
    let analysis = identify(format!("x = 1, y = 2, rule = {rule}\no$o!").parse().unwrap());
    assert_eq!((analysis.kind, analysis.proved), (Kind::Puffer, true));
    assert!(matches!(&analysis.emits.unwrap()[..], [domino] if domino.apgcode.starts_with("xs2_")));
}
