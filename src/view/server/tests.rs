//! Frames against lists of cells, and the marks of the next step against the engine.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rustc_hash::FxHashMap;

use super::nearest::nearest_cell;
use super::next_step::{BORN, DIES, OFF_GRID, next_step};
use crate::base::Offset;
use crate::tree::Level;
use crate::tree::raster::Viewport;
use crate::view::model::display_copy::{DisplayCopy, Scene};
use crate::view::model::samples::paint;
use crate::{Background, LoadOptions, Natural, Pattern, Resources, Universe};

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1970), failure_persistence: None, ..Config::default() }
}

pub(crate) fn soup(seed: u64, side: u64, rule: &str) -> Pattern {
    let options = LoadOptions::default().with_rule(rule.parse().unwrap());
    Pattern::soup(&seed.to_string(), side, side, 0.4, &options).unwrap()
}

pub(crate) fn later(pattern: &Pattern, generations: impl Into<Natural>) -> Pattern {
    let mut universe = Universe::new(pattern.clone());
    universe.advance(&generations.into()).unwrap();
    universe.pattern
}

fn scene(pattern: &Pattern) -> Scene {
    DisplayCopy::new(pattern, Resources::default()).unwrap().scene_of(pattern).unwrap()
}

const RULES: [&str; 11] = [
    "B3/S23",
    "B3/S23:T20,16",
    "B3/S23:T20+3,16",
    "B3/S23:K20*,16",
    "B3/S23:P18,20",
    "B3/S23:S18",
    "B3/S23:T0,16",
    "B2/S34H",
    "B01/S2:T20,20",
    "Star Wars",
    "LifeHistory",
];

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_sample_holds_just_its_own_cells(
        seed: u64, has_states: bool, level in 0..11u32, (x, y) in (-40..5i64, -40..5i64), (columns, rows) in (1..90usize, 1..90usize),
    ) {
        // Copies at a power of two apart make tiles that repeat.
        let one = later(&soup(seed, 70, if has_states { "Star Wars" } else { "Life" }), 3);
        let places = [(0, 0), (-512, 0), (512, 512), (-77, -99), (0, -4096)];
        let place = |all: Pattern, (x, y): (i64, i64)| all.union(&one.shifted(&x.into(), &y.into()).unwrap()).unwrap();
        let pattern = places.into_iter().take(1 + seed as usize % 5).fold(one.clone(), place);
        let viewport = Viewport::from_cell(&Offset::new((x << level) + 1, y << level), Level(level), columns, rows);
        let [left, top] = [&viewport.corner.x, &viewport.corner.y].map(|edge| i64::try_from(edge).unwrap());
        let mut expected = FxHashMap::<_, Vec<u8>>::default();
        for (x, y, state) in pattern.states(1 << 20).unwrap() {
            expected.entry(((x - left) >> level, (y - top) >> level)).or_default().push(state);
        }
        let samples = paint(&scene(&pattern), &viewport);
        for (index, &state) in samples.states.iter().enumerate() {
            let cells = expected.remove(&((index % columns) as i64, (index / columns) as i64)).unwrap_or_default();
            prop_assert!(cells.contains(&state) || (cells.is_empty() && state == 0));
            prop_assert!(level == 0 || state == 0 || samples.bits[index].exp2().round() == cells.len() as f32);
        }
    }

    #[test]
    fn the_nearest_cell_is_a_live_one_and_nearly_the_nearest(seed: u64, (x, y) in (-9000..9000i64, -9000..9000i64)) {
        let one = soup(seed, 40, "Life");
        let pattern = one.union(&one.shifted(&3000.into(), &(-777).into()).unwrap()).unwrap();
        let found = nearest_cell(&pattern, &Offset::new(x, y)).unwrap();
        let found = [found.x, found.y].map(|place| i64::try_from(place).unwrap());
        let cells = Vec::from_iter(pattern.states(1 << 20).unwrap().into_iter().map(|(x, y, _)| [x, y]));
        let distance = |cell: &[i64; 2]| (cell[0] - x).abs() + (cell[1] - y).abs();
        prop_assert!(cells.contains(&found) && distance(&found) <= cells.iter().map(distance).min().unwrap() + 16);
    }

    #[test]
    fn the_marks_foretell_the_next_generation(seed: u64, rule in proptest::sample::select(&RULES), age in 0..4u64, (x, y) in (-16..4i64, -16..4i64)) {
        let now = later(&soup(seed, 16, rule), age);
        let next = later(&now, 1);
        let bytes = next_step(&scene(&now), &Viewport::from_cell(&Offset::new(x, y), Level(0), 15, 15));
        for (byte, index) in bytes.into_iter().zip(0..).filter(|&(byte, _)| byte != OFF_GRID) {
            let [is_live, will_be] = [&now, &next].map(|pattern| {
                let state = pattern.state(&(x + index % 15).into(), &(y + index / 15).into());
                pattern.rule().is_live(state) != (pattern.background() == Background::Live)
            });
            prop_assert_eq!((byte & BORN != 0, byte & DIES != 0), (!is_live && will_be, is_live && !will_be));
            let count = byte & !(BORN | DIES);
            prop_assert!(!rule.starts_with("B3/S23") || will_be == (count == 3 || (is_live && count == 2)));
        }
    }
}

#[test]
fn the_gun_is_one_line_in_a_universe_of_any_width() {
    for exponent in [40, 1100] {
        let gun = later(&Pattern::builtin("gun").unwrap(), format!("2^{exponent}").parse::<Natural>().unwrap());
        let scene = scene(&gun);
        assert_eq!(scene.population, gun.population());
        let samples = paint(&scene, &Viewport::from_cell(&Offset::new(0, 1), Level(exponent - 8), 70, 70));
        let is_lit = |x: usize, y: usize| samples.states[70 * y + x] != 0;
        assert!((0..64).all(|step| is_lit(step, step) && !is_lit(step + 2, step) && !is_lit(step, step + 2)));
        // Each sample on the line has a sixty-fourth of the cells.
        let bits = gun.population().log10() / 2f64.log10() - 6.0;
        assert!((f64::from(samples.bits[70 * 9 + 9]) - bits).abs() < 0.01);
    }
}

#[test]
fn the_mirror_stays_true_while_both_stores_collect() {
    let resources = Resources::default().with_memory(1 << 20);
    let mut pattern =
        Pattern::soup("mirror", 150, 150, 0.4, &LoadOptions::default().with_resources(resources)).unwrap();
    let mut display_copy = DisplayCopy::new(&pattern, resources.with_memory(300 << 10)).unwrap();
    let first = (display_copy.scene_of(&pattern).unwrap(), pattern.clone());
    for _ in 0..500 {
        pattern = later(&pattern, 1);
        let scene = display_copy.scene_of(&pattern).unwrap();
        assert!(scene.pattern == pattern && scene.population == pattern.population());
    }
    assert!(
        first.0.pattern == first.1 && first.0.pattern.store().collections() > 1 && pattern.store().collections() > 1
    );
}
