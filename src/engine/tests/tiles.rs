//! Tiles, changes of method, and the memory that chaos takes.

use super::*;
use crate::engine::kernel::Kernel;

/// A grid's suffix and its size, in which an unbounded side counts as 70. Sides fall on and around the seams of tiles.
fn grid() -> impl Strategy<Value = (String, i64, i64)> {
    let side = || prop_oneof![1..5i64, 5..70i64, 126..131i64];
    (0..15, side(), side(), -140..140i64).prop_map(|(kind, w, h, shift)| match kind {
        0 => (format!(":T{w},{h}"), w, h),
        1 => (format!(":T{w}{shift:+},{h}"), w, h),
        2 => (format!(":T{w},{h}{shift:+}"), w, h),
        3 => (format!(":T0,{h}"), 70, h),
        4 => (format!(":T{w},0"), w, 70),
        5 => (format!(":P{w},{h}"), w, h),
        6 => (format!(":P{w},0"), w, 70),
        7 => (format!(":K{w}*,{h}"), w, h),
        8 => (format!(":K{w},{h}*"), w, h),
        9 => (format!(":K{}*+1,{h}", w + w % 2), w + w % 2, h),
        10 => (format!(":K{w},{}*+1", h + h % 2), w, h + h % 2),
        11 => (format!(":C{w},{h}"), w, h),
        12 => (format!(":S{w}"), w, w),
        _ => (String::new(), w, h),
    })
}

/// A soup in each corner of a grid.
fn in_corners(seed: u64, rule: &Rule, (suffix, width, height): &(String, i64, i64)) -> Pattern {
    let (across, down) = (8.min(*width), 8.min(*height));
    let corner = |corner: i64| {
        let (x, y) = (corner % 2 * (width - across) - width / 2, corner / 2 * (height - down) - height / 2);
        shifted(&soup(seed ^ corner as u64, across as u64, down as u64), x, y)
    };
    pattern((0..4).flat_map(corner).collect(), &format!("{rule}{suffix}").parse().unwrap())
}

/// Changes the method, and keeps all that the stepper has laid out and learned.
fn switch(universe: &mut Universe, method: MethodKind) {
    let fresh = Stepper::forcing(universe.pattern.rule(), Some(method));
    let mut stepper = universe.stepper();
    stepper.scheduler = fresh.scheduler;
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn tiles_follow_the_oracle_on_every_grid(
        seed: u64,
        rule in any_rule(),
        grid in grid(),
        backend in 0..4usize,
        steps in prop::collection::vec(1..12u64, 1..4),
    ) {
        let mut universe = forced(MethodKind::Tiles, in_corners(seed, &rule, &grid));
        universe.stepper().jumper.kernel = Kernel::on_backend(&rule.compiled(), backend);
        for step in steps {
            let expected = by_oracle(universe.pattern(), step);
            universe.advance(&step.into()).unwrap();
            prop_assert_eq!(universe.pattern(), &expected);
        }
        prop_assert!(!has_used(&universe, MethodKind::HashLife));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn plain_steps_follow_the_oracle_on_every_grid(seed: u64, rule in any_rule(), grid in grid(), step in 1..50u64) {
        let mut universe = forced(MethodKind::HashLife, in_corners(seed, &rule, &grid));
        let expected = by_oracle(universe.pattern(), step);
        universe.advance(&step.into()).unwrap();
        prop_assert_eq!(universe.pattern(), &expected);
    }

    #[test]
    fn changing_the_method_at_any_stage_follows_the_oracle(
        seed: u64,
        rule in any_rule(),
        grid in grid(),
        backend in 0..4usize,
        stages in prop::collection::vec((prop::sample::select(&[MethodKind::HashLife, MethodKind::StreamLife, MethodKind::Tiles, MethodKind::Blocks][..]), 0..11u64), 3..8),
    ) {
        let mut universe = forced(MethodKind::HashLife, in_corners(seed, &rule, &grid));
        universe.stepper().jumper.kernel = Kernel::on_backend(&rule.compiled(), backend);
        for (method, step) in stages {
            let expected = by_oracle(universe.pattern(), step);
            switch(&mut universe, method);
            universe.advance(&step.into()).unwrap();
            prop_assert_eq!(universe.pattern(), &expected);
        }
    }

    #[test]
    fn tiles_fall_asleep_and_are_woken_as_plain_steps_say(
        seed: u64,
        rule in prop_oneof![rule_near_life(), "B3/S23|B36/S125|B03/S23|B013/S0".prop_map(|rule| rule.parse().unwrap())],
        grid in grid(),
        steps in [100..500u64, 1..3u64, 1..200u64],
    ) {
        assert_follows_plain(MethodKind::Tiles, in_corners(seed, &rule, &grid), &steps);
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn many_threads_and_little_memory_change_nothing(
        seed: u64,
        threads in 2..9usize,
        rule in prop::sample::select(vec!["B3/S23", "B3678/S34678", "B3/S2-i34q:K900,900"]),
    ) {
        const MEMORY: u64 = 3 << 20;
        let resources = Resources::default().with_memory(MEMORY).with_workers(threads);
        let options = LoadOptions::default().with_rule(rule.parse().unwrap()).with_resources(resources);
        let start = Pattern::soup(&seed.to_string(), 900, 900, 0.5, &options).unwrap();
        let universe = assert_follows_plain(MethodKind::Tiles, start, &[&[90][..], &[1; 30]].concat());
        prop_assert!(!has_used(&universe, MethodKind::HashLife));
        prop_assert!(universe.stats().collections > 0 && universe.stats().peak_memory <= MEMORY);
    }
}

#[test]
fn an_edit_between_stages_reaches_the_tiles() {
    let mut universe = forced(MethodKind::Tiles, "2o$2o!".parse().unwrap());
    universe.advance(&10.into()).unwrap();
    universe.pattern.set_state(&2.into(), &2.into(), 1).unwrap();
    let expected = by_oracle(universe.pattern(), 30);
    universe.advance(&30.into()).unwrap();
    assert_eq!(*universe.pattern(), expected);
}

#[test]
fn hashlife_goes_on_where_tiles_do_not_fit_or_reach() {
    // Dots that grow until their tiles pass the limit, and a glider too far away for 64 bits.
    let dots = (0..100).map(|dot| (256 * dot + 32, 32));
    let resources = Resources::default().with_memory(600 << 10);
    let start = Pattern::from_cells(dots, "B1/S012345678".parse().unwrap(), resources).unwrap();
    let universe = assert_follows_plain(MethodKind::Tiles, start, &[100]);
    assert!(has_used(&universe, MethodKind::Tiles) && has_used(&universe, MethodKind::HashLife));
    assert!(universe.stats().peak_memory <= 600 << 10);

    let mut universe = forced(MethodKind::Tiles, Pattern::builtin("glider").unwrap());
    universe.advance(&"2^100".parse().unwrap()).unwrap();
    universe.advance(&4.into()).unwrap();
    assert_eq!(universe.pattern().bounding_box().unwrap().x(), "2^98+1".parse().unwrap());
}

#[test]
fn a_twisted_grid_under_a_rule_with_no_symmetry_skips_its_cycles() {
    let rule = rule_of(Table::life() ^ Table::from_fn(|cells| cells == 0b111_111_110));
    let glider = pattern(cells_of(&Pattern::builtin("glider").unwrap()), &format!("{rule}:K30*,20").parse().unwrap());
    let expected = by_oracle(&glider, 10u64.pow(18) % 480);
    let mut universe = forcing(None, glider);
    universe.advance(&10u64.pow(18).into()).unwrap();
    assert_eq!(cells_of(universe.pattern()), cells_of(&expected));
}

#[test]
fn any_number_of_runs_may_find_that_tiles_do_not_fit() {
    let (rule, resources) = ("B2/S34H:K200,200".parse::<Rule>().unwrap(), Resources::default().with_memory(64 << 10));
    let start = || Pattern::from_cells(shifted(&soup(3, 190, 190), -95, -95), rule.clone(), resources).unwrap();
    let mut unforced = forcing(None, start());
    (0..200).for_each(|_| unforced.advance(&1.into()).unwrap());
    assert_eq!(unforced.pattern(), assert_follows_plain(MethodKind::Tiles, start(), &[1; 200]).pattern());
}

#[test]
fn a_stop_keeps_what_tiles_have_done() {
    let start = || pattern(soup(1, 16, 16), &"B2/S".parse().unwrap());
    let (mut universe, control) = (forced(MethodKind::Tiles, start()), Control::new());
    let outcome = std::thread::scope(|scope| {
        scope.spawn(|| {
            while control.progress().fraction() == 0.0 {
                std::thread::yield_now();
            }
            control.cancel();
        });
        universe.advance_with(&60_000.into(), &control)
    });
    let reached = universe.pattern().generation();
    assert!(matches!(outcome, Err(crate::Error::Cancelled)) && reached > 0.into());
    let mut plain = forced(MethodKind::HashLife, start());
    plain.advance(&reached).unwrap();
    assert_eq!(universe.pattern(), plain.pattern());
}

#[test]
fn a_store_grows_only_while_its_old_results_are_reused() {
    let stats_after = |start: Pattern, generations: &str| {
        let mut universe = forced(MethodKind::HashLife, start);
        universe.advance(&generations.parse().unwrap()).unwrap();
        universe.stats()
    };
    let chaos = stats_after(pattern(soup(1, 256, 256), &"B34/S34".parse().unwrap()), "3000");
    assert!(chaos.collections > 0 && chaos.peak_memory < 24 << 20, "{chaos:?}");
    let order = stats_after(Pattern::builtin("gun").unwrap(), "2^2000");
    assert!(order.collections == 0 && order.peak_memory > 12 << 20, "{order:?}");
}
