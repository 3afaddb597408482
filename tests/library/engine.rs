//! The engine against the oracle, and against itself under other limits.

use hashlife::{Control, Error, Format, LoadOptions, Pattern, Resources, Universe};
use proptest::prelude::*;

use crate::{advanced, by_oracle, n, seeded, soup};

fn life_like() -> impl Strategy<Value = String> {
    let digits =
        |mask: u16| (0..9).filter(|count| mask >> count & 1 != 0).map(|count| count.to_string()).collect::<String>();
    prop_oneof![
        Just("B3/S23".to_owned()),
        (0..512u16, 0..512u16).prop_map(move |(b, s)| format!("B{}/S{}", digits(b & !1), digits(s)))
    ]
}

fn map_rule() -> impl Strategy<Value = String> {
    "MAP([A-Za-z0-9+/]{86}|[AABCEIQg]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})"
}

fn any_rule() -> impl Strategy<Value = String> {
    prop_oneof![
        life_like(),
        map_rule(),
        "B0[1-8]{0,3}/S[0-8]{0,4}",
        "B[2-4]{1,2}/S[0-4]{0,3}[HV]",
        Just("B2-a/S12".to_owned())
    ]
}

/// A grid's suffix and its size, in which an unbounded side counts as 20.
fn grid() -> impl Strategy<Value = (String, i64, i64)> {
    let side = || prop_oneof![1..8i64, 8..80i64, Just(32), Just(64)];
    (0..12, side(), side(), -9..9i64).prop_map(|(kind, w, h, shift)| match kind {
        0 => (format!("T{w},{h}"), w, h),
        1 => (format!("T{w}{shift:+},{h}"), w, h),
        2 => (format!("T{w},{h}{shift:+}"), w, h),
        3 => (format!("T0,{h}"), 20, h),
        4 => (format!("P{w},{h}"), w, h),
        5 => (format!("P{w},0"), w, 20),
        6 => (format!("K{w}*,{h}"), w, h),
        7 => (format!("K{w},{h}*"), w, h),
        8 => (format!("K{}*+1,{h}", 2 * w), 2 * w, h),
        9 => (format!("K{w},{}*+1", 2 * h), w, 2 * h),
        10 => (format!("C{w},{h}"), w, h),
        _ => (format!("S{w}"), w, w),
    })
}

fn random_pattern(seed: u64, (width, height): (i64, i64), (x, y): (i64, i64), generation: u8, rule: &str) -> Pattern {
    let mut rle = Vec::new();
    let cells = Pattern::soup(&seed.to_string(), width as u64, height as u64, 0.4, &LoadOptions::default()).unwrap();
    cells.write(&mut rle, Format::Rle).unwrap();
    let body = String::from_utf8(rle).unwrap().lines().skip(3).collect::<String>();
    format!("#CXRLE Pos={x},{y} Gen={generation}\nx = 0, y = 0, rule = {rule}\n{body}").parse().unwrap()
}

/// Takes the steps in one universe, so that each meets the memos of the ones before.
fn assert_follows_oracle(start: Pattern, steps: &[u64]) {
    let mut expected = start.try_clone().unwrap();
    let mut universe = Universe::new(start);
    for &step in steps {
        universe.advance(&step.into()).unwrap();
        expected = by_oracle(&expected, step);
        assert_eq!(*universe.pattern(), expected);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_rule_at_any_offset_follows_the_oracle(
        seed: u64,
        rule in any_rule(),
        x in prop_oneof![-70..70i64, any::<i64>()],
        y in -70..70i64,
        generation in 0..2u8,
        steps in prop::collection::vec(0..24u64, 1..4),
    ) {
        assert_follows_oracle(random_pattern(seed, (12, 12), (x, y), generation, &rule), &steps);
    }

    #[test]
    fn life_follows_the_oracle_through_changes_of_step(seed: u64, steps in prop::collection::vec(0..160u64, 1..5)) {
        assert_follows_oracle(random_pattern(seed, (20, 20), (-7, 3), 0, "B3/S23"), &steps);
    }

    #[test]
    fn advancing_by_a_then_b_is_advancing_by_their_sum(seed: u64, a: u64, b in prop_oneof![0..5000u64, any::<u64>()]) {
        let (start, a, b) = (soup(seed, 8, "B3/S23", Resources::default()), a.into(), b.into());
        prop_assert_eq!(advanced(&advanced(&start, &a), &b), advanced(&start, &(&a + &b)));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_grid_follows_the_oracle(
        seed: u64,
        rule in any_rule(),
        (grid, width, height) in grid(),
        generation in 0..2u8,
        steps in prop::collection::vec(0..50u64, 1..3),
    ) {
        let corner = (-(width / 2), -(height / 2));
        assert_follows_oracle(random_pattern(seed, (width, height), corner, generation, &format!("{rule}:{grid}")), &steps);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn little_memory_and_many_threads_change_nothing(
        seed: u64,
        threads in prop_oneof![Just(1), 2..9usize],
        generations in 2000..2600u64,
        rule in prop::sample::select(vec!["B3/S23", "B3/S23", "B36/S23:P300,280", "B3/S23:T270,290"]),
    ) {
        let expected = advanced(&soup(seed, 256, rule, Resources::default().with_threads(1)), &generations.into());
        let mut universe = Universe::new(soup(seed, 256, rule, Resources::default().with_memory(260 << 10).with_threads(threads)));
        universe.advance(&generations.into()).unwrap();
        prop_assert_eq!(universe.pattern(), &expected);
        prop_assert!(universe.stats().peak_memory <= 260 << 10);
    }
}

#[test]
fn growth_at_light_speed_from_the_roots_edge_is_not_clipped() {
    for (x, y) in [(31, 32), (-32, -31), (63, 0), (0, -63)] {
        for generations in [31, 32, 33, 64, 65] {
            let dot = Pattern::from_cells([(x, y)], "B1/S012345678".parse().unwrap(), Resources::default()).unwrap();
            assert_follows_oracle(dot, &[generations]);
        }
    }
}

#[test]
fn the_gun_is_exact_at_two_to_the_forty() {
    let gun = advanced(&Pattern::builtin("gun").unwrap(), &n("2^40"));
    let bounds = gun.bounding_box().unwrap();
    assert_eq!(
        (gun.population(), bounds.width(), bounds.height()),
        (n("183251938004"), n("274877906962"), n("274877906949"))
    );
}

#[test]
fn the_deepest_trees_fit_a_small_stack() {
    let run = || {
        let glider = advanced(&Pattern::builtin("glider").unwrap(), &n("2^16384"));
        let mut file = Vec::new();
        glider.write(&mut file, Format::Macrocell).unwrap();
        assert_eq!(Pattern::read(&file[..], &LoadOptions::default()).unwrap(), glider);
        assert_eq!((glider.population(), glider.bounding_box().unwrap().x()), (5.into(), n("2^16382").into()));
        assert!(matches!(Universe::new(glider).advance(&1.into()), Err(Error::TooLarge { .. })));
        // The gun gains one glider of five cells every 30 generations.
        let (gun, laps) = (Pattern::builtin("gun").unwrap(), n("2^4092"));
        assert_eq!(advanced(&gun, &(&laps * &30.into())).population(), &(&laps * &5.into()) + &36.into());
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn gliders_circle_grids_for_as_long_as_asked() {
    let on = |grid: &str| {
        let cells = Pattern::builtin("glider").unwrap().cells(5).unwrap();
        Pattern::from_cells(cells, format!("B3/S23:{grid}").parse().unwrap(), Resources::default()).unwrap()
    };
    for (grid, lap) in [("T20,20", 80), ("T100,99", 39_600), ("T64,64", 256), ("K30*,20", 480)] {
        let expected = by_oracle(&on(grid), 10u64.pow(18) % lap);
        assert_eq!(advanced(&on(grid), &n("1e18")).cells(5), expected.cells(5), "{grid}");
    }
    let in_tube = advanced(&on("T0,20"), &n("8e17")).bounding_box().unwrap();
    assert_eq!((in_tube.x(), in_tube.y()), (n("2e17").into(), 0.into()));
    assert_eq!(advanced(&on("P1000000,0"), &n("2^100")).population(), 4.into());
}

#[test]
fn a_job_that_cannot_fit_fails_and_leaves_a_true_state() {
    let resources = Resources::default().with_memory(96 << 10);
    let mut universe = Universe::new(soup(1, 16, "B2/S", resources));
    assert!(matches!(universe.advance(&100_000.into()), Err(Error::OutOfMemory)));
    let reached = universe.pattern().generation();
    assert!(reached > 0.into());
    assert_eq!(*universe.pattern(), advanced(&soup(1, 16, "B2/S", Resources::default()), &reached));
}

#[test]
fn a_run_that_is_cancelled_can_go_on() {
    let start = soup(2, 16, "B2/S", Resources::default());
    let (mut universe, control) = (Universe::new(start.try_clone().unwrap()), Control::new());
    let outcome = universe.advance_in_stages(&n("2^40"), &control, |_| {
        control.cancel();
        Ok(())
    });
    assert!(matches!(outcome, Err(Error::Cancelled)));
    universe.advance(&5.into()).unwrap();
    assert!(universe.pattern().generation() > 5.into());
    assert_eq!(*universe.pattern(), advanced(&start, &universe.pattern().generation()));
}

#[test]
fn a_long_series_of_small_steps_does_not_grow_the_store() {
    let mut universe = Universe::new(Pattern::builtin("glider").unwrap());
    (0..60_000).for_each(|_| universe.advance(&1.into()).unwrap());
    assert_eq!(universe.pattern().bounding_box().unwrap().x(), 15_000.into());
    assert!(universe.stats().collections > 0 && universe.stats().peak_memory < 16 << 20, "{:?}", universe.stats());
}

#[test]
fn the_public_types_can_cross_threads() {
    fn keeps_its_auto_traits<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    keeps_its_auto_traits::<(Universe, Pattern, hashlife::Stats)>();
    let universe = Universe::new(Pattern::builtin("block").unwrap());
    let population =
        std::thread::spawn(move || std::thread::scope(|scope| scope.spawn(|| universe.pattern().population()).join()));
    assert_eq!(population.join().unwrap().unwrap(), 4.into());
}
