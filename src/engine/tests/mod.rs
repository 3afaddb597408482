//! Each method, forced on, against the oracle and against plain steps.

mod blocks_and_changes;
mod streamlife;
mod sums;
mod tiles;

use std::sync::MutexGuard;

use base64::Engine;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Stepper;
use super::hashlife::batch_size::MEMORY_FOR_FULL_BATCHES;
use super::stage::MethodKind;
use crate::rule::table::Table;
use crate::tree::State;
use crate::tree::store::Store;
use crate::{Control, LoadOptions, Oracle, Pattern, Resources, Rule, Universe};

type Cells = Vec<(i64, i64)>;

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2018),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

fn pattern(cells: Cells, rule: &Rule) -> Pattern {
    Pattern::from_cells(cells, rule.clone(), Resources::default()).unwrap()
}

fn shifted(cells: &[(i64, i64)], dx: i64, dy: i64) -> Cells {
    cells.iter().map(|&(x, y)| (x + dx, y + dy)).collect()
}

fn cells_of(pattern: &Pattern) -> Cells {
    pattern.cells(usize::MAX).unwrap()
}

fn soup(seed: u64, width: u64, height: u64) -> Cells {
    cells_of(&Pattern::soup(&seed.to_string(), width, height, 0.4, &LoadOptions::default()).unwrap())
}

fn forced(method: MethodKind, pattern: Pattern) -> Universe {
    forcing(Some(method), pattern)
}

fn forcing(method: Option<MethodKind>, pattern: Pattern) -> Universe {
    *pattern.space.stepper() = Stepper::forcing(pattern.rule(), method);
    Universe::new(pattern)
}

impl Universe {
    fn stepper(&self) -> MutexGuard<'_, Stepper> {
        self.pattern.space.stepper()
    }
}

fn has_used(universe: &Universe, method: MethodKind) -> bool {
    universe.stepper().methods().any(|(used, _)| used == method)
}

fn by_oracle(pattern: &Pattern, generations: u64) -> Pattern {
    let mut oracle = Oracle::new(pattern).unwrap();
    oracle.advance(generations, &Control::new()).unwrap();
    oracle.pattern().unwrap()
}

/// Takes the steps by a method and by plain steps, and returns the first universe.
#[track_caller]
fn assert_follows_plain(method: MethodKind, start: Pattern, steps: &[u64]) -> Universe {
    let mut store = Store::new(Resources::default()).unwrap();
    let state = State { tree: start.state.tree.copied(&start.store(), &mut store).unwrap(), ..start.state.clone() };
    let mut plain = forced(MethodKind::HashLife, Pattern::new(store, state, start.rule().clone()).unwrap());
    let mut universe = forced(method, start);
    for &step in steps {
        plain.advance(&step.into()).unwrap();
        universe.advance(&step.into()).unwrap();
        assert_eq!(universe.pattern(), plain.pattern());
    }
    universe
}

fn rule_of(table: Table) -> Rule {
    let byte = |byte: usize| (0..8).fold(0u8, |bits, bit| bits << 1 | u8::from(table.get(8 * byte + bit)));
    let code = base64::engine::general_purpose::STANDARD_NO_PAD.encode((0..64).map(byte).collect::<Vec<_>>());
    format!("MAP{code}").parse().unwrap()
}

/// Life with a few crowded neighbourhoods changed. These have no symmetry, and most keep Life's ships.
fn rule_near_life() -> impl Strategy<Value = Rule> {
    prop::collection::vec((0..512usize).prop_filter("crowded", |cells| cells.count_ones() > 4), 0..6)
        .prop_map(|changed| rule_of(Table::life() ^ Table::from_fn(|cells| changed.contains(&cells))))
}

fn any_rule() -> impl Strategy<Value = Rule> {
    let named = "B[1-8]{1,3}/S[0-8]{0,4}|B[2-4]/S[0-4]{0,3}[HV]|B0[1-8]{0,3}/S[0-8]{0,4}|MAP[A-Za-z0-9+/]{86}|MAP[AABCEIQg]{86}";
    prop_oneof![1 => rule_near_life(), 3 => named.prop_map(|rule| rule.parse().unwrap())]
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn constant_collection_and_many_threads_change_no_plain_step(
        seed: u64,
        threads in prop_oneof![Just(1), 2..9usize],
        generations in 2000..2600u64,
        rule in prop::sample::select(vec!["B3/S23", "B3/S23", "B36/S23:P300,280", "B3/S23:T270,290"]),
    ) {
        let resources = Resources::default().with_memory(260 << 10).with_workers(threads);
        let options = LoadOptions::default().with_rule(rule.parse().unwrap()).with_resources(resources);
        let start = Pattern::soup(&seed.to_string(), 256, 256, 0.5, &options).unwrap();
        let universe = assert_follows_plain(MethodKind::HashLife, start, &[generations]);
        prop_assert!(universe.stats().collections > 3 && universe.stats().peak_memory <= 260 << 10);
    }
}

#[test]
fn threads_with_full_batches_survive_collection() {
    let advanced = |method, resources| {
        let start = Pattern::soup("1", 2048, 2048, 0.5, &LoadOptions::default().with_resources(resources));
        let mut universe = forced(method, start.unwrap());
        universe.advance(&2000.into()).unwrap();
        universe
    };
    // Tiles share no code with the threads' batches, and are themselves checked against the oracle.
    let expected = advanced(MethodKind::Tiles, Resources::default());
    for (threads, method) in [(2, MethodKind::HashLife), (3, MethodKind::HashLife), (2, MethodKind::StreamLife)] {
        let memory = threads as u64 * MEMORY_FOR_FULL_BATCHES;
        let stressed = advanced(method, Resources::default().with_memory(memory).with_workers(threads));
        assert_eq!(stressed.pattern(), expected.pattern());
        let stats = stressed.stats();
        assert!(stats.collections > 2 && stats.peak_memory <= memory, "{stats:?}");
    }
}
