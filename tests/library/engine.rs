//! The engine against the oracle, and against itself under other limits.

use hashlife::{Control, Error, Format, LoadOptions, Pattern, Resources, Universe};
use proptest::prelude::*;

use crate::strategies::{any_rule, grid, random_pattern};
use crate::{advanced, by_oracle, n, seeded, soup};

/// Takes the steps in one universe, so that each meets the memos of the ones before.
pub fn assert_follows_oracle(start: Pattern, steps: &[u64]) {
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
