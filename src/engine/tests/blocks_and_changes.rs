//! The boards for sparse activity, in every family of rules, and the head start that HashLife gives a board.

use super::*;
use crate::engine::flat::{Board, BoardThreads, blocks::BlockBoard, changes::ChangeBoard};
use crate::engine::hashlife::jump::Jumper;
use crate::engine::kernel::Kernel;
use crate::engine::method::{Context, Flat, Method};
use crate::engine::stage::{Setback, Stage, Threads, Verdict};

/// Some states of a rule, in a small square that lies on or near the corner where four tiles meet.
fn patch(rule: &Rule, states: &[u8], (left, top): (i64, i64), resources: Resources) -> Pattern {
    let states = Vec::from_iter(states.iter().map(|&state| (usize::from(state) % rule.states()) as u8));
    let options = LoadOptions::default().with_rule(rule.clone()).with_resources(resources);
    Pattern::from_rows(states.len().isqrt(), &states, &options).unwrap().shifted(&left.into(), &top.into()).unwrap()
}

fn states(side: usize) -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop_oneof![Just(0), Just(1), any::<u8>()], side * side)
}

fn near_a_corner() -> impl Strategy<Value = (i64, i64)> {
    (-14..8i64, -14..8i64)
}

fn rule_of_planes() -> impl Strategy<Value = Rule> {
    let named = "[0-8]{0,4}/[2-4]{1,2}/(3|4|5|21|256)|1e2-a3-c/2ce3aejnr/3|B3(6|8)?/S23(-a)?History|B2/S34HHistory";
    prop_oneof![any_rule(), named.prop_map(|rule| rule.parse().unwrap())]
}

fn rule_file(states: u8, shape: &str, transitions: &str) -> Rule {
    let file = format!("@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{shape}\nsymmetries:none\n{transitions}");
    format!("x = 1, y = 1, rule = T\nA!\n{file}").parse::<Pattern>().unwrap().rule().clone()
}

/// Each transition asks for a state of the cell and of two neighbours.
fn any_rule_file() -> impl Strategy<Value = Rule> {
    let shapes = prop::sample::select(vec![("Moore", 8), ("vonNeumann", 4), ("hexagonal", 6), ("oneDimensional", 2)]);
    (prop_oneof![3..6u8, 17..20u8], shapes, prop::collection::vec(any::<[u8; 6]>(), 1..40)).prop_map(
        |(states, (shape, ring), transitions)| {
            let all = Vec::from_iter((0..states).map(|state| state.to_string())).join(",");
            let mut lines = String::from_iter((0..ring).map(|place| format!("var v{place}={{{all}}}\n")));
            for [cell, first, a, second, b, next] in transitions {
                let mut ring = Vec::from_iter((0..ring).map(|place| format!("v{place}")));
                for (place, state) in [(first, a % states), (second, 1 + b % (states - 1))] {
                    let place = usize::from(place) % ring.len();
                    ring[place] = state.to_string();
                }
                lines += &format!("{},{},{}\n", cell % states, ring.join(","), next % states);
            }
            rule_file(states, shape, &lines)
        },
    )
}

/// Chris Langton's ant. A state is twice one more than its heading, clockwise from north, plus the colour under it.
fn ant() -> Rule {
    let mut lines = String::from_iter(["a", "b", "c", "d"].map(|name| format!("var {name}={{0,1,2,3,4,5,6,7,8,9}}\n")));
    for (heading, under, colour) in (0..16).map(|case| (case / 4, case / 2 % 2, case % 2)) {
        let (ant, turned) = (2 * heading + 2 + under, (heading + 1 + 2 * under) % 4);
        let mut ring = ["a", "b", "c", "d"].map(String::from);
        lines += &format!("{ant},{},{}\n", ring.join(","), 1 - under);
        ring[(turned + 2) % 4] = ant.to_string();
        lines += &format!("{colour},{},{}\n", ring.join(","), 2 * turned + 2 + colour);
    }
    rule_file(10, "vonNeumann", &lines)
}

#[track_caller]
fn assert_follows_oracle(mut universe: Universe, method: MethodKind, steps: &[u64]) {
    for &step in steps {
        let expected = by_oracle(universe.pattern(), step);
        universe.advance(&step.into()).unwrap();
        assert_eq!(universe.pattern(), &expected);
    }
    assert!(has_used(&universe, method));
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn blocks_follow_the_oracle(
        rule in rule_of_planes(),
        states in states(9),
        corner in near_a_corner(),
        backend in 0..4usize,
        steps in [8..26u64, 0..18u64, 0..18u64],
    ) {
        let universe = forced(MethodKind::Blocks, patch(&rule, &states, corner, Resources::default()));
        universe.stepper().jumper.kernel = Kernel::on_backend(&rule.compiled(), backend);
        assert_follows_oracle(universe, MethodKind::Blocks, &steps);
    }

    #[test]
    fn changes_follow_the_oracle(rule in any_rule_file(), states in states(6), corner in near_a_corner(), steps in [1..6u64, 0..9u64, 0..9u64]) {
        assert_follows_oracle(forced(MethodKind::Changes, patch(&rule, &states, corner, Resources::default())), MethodKind::Changes, &steps);
    }

    #[test]
    fn blocks_fall_asleep_and_are_woken_as_plain_steps_say(
        rule in prop_oneof![rule_near_life(), "B3/S23|B03/S23|LifeHistory|345/2/4".prop_map(|rule| rule.parse().unwrap())],
        states in states(16),
        corner in near_a_corner(),
        steps in [100..300u64, 1..3u64, 1..100u64],
    ) {
        let universe = assert_follows_plain(MethodKind::Blocks, patch(&rule, &states, corner, Resources::default()), &steps);
        prop_assert!(has_used(&universe, MethodKind::Blocks));
    }
}

#[test]
fn an_ant_crosses_tiles_in_every_direction() {
    for (state, corner) in [(2, (0, 0)), (4, (-1, 63)), (6, (62, -2)), (8, (5, 9))] {
        let universe = assert_follows_plain(
            MethodKind::Changes,
            patch(&ant(), &[state], corner, Resources::default()),
            &[9000, 1, 30_000],
        );
        assert!(!has_used(&universe, MethodKind::HashLife) && universe.pattern().population() > 4000.into());
    }
}

#[test]
fn blocks_on_many_threads_and_in_little_memory_change_nothing() {
    const MEMORY: u64 = 3 << 20;
    for (threads, rule) in [(2, "B3/S2-i34q"), (3, "B3/S23"), (7, "345/2/4")] {
        let resources = Resources::default().with_memory(MEMORY).with_workers(threads);
        let options = LoadOptions::default().with_rule(rule.parse().unwrap()).with_resources(resources);
        let universe =
            assert_follows_plain(MethodKind::Blocks, Pattern::soup("", 500, 500, 0.4, &options).unwrap(), &[96, 8, 8]);
        assert!(!has_used(&universe, MethodKind::HashLife) && universe.stats().peak_memory <= MEMORY);
    }
}

#[test]
fn hashlife_goes_on_where_blocks_or_changes_run_out_of_room() {
    let spreading = rule_file(3, "oneDimensional", "var a={0,1,2}\n0,1,a,1\n0,a,1,1\n1,1,1,2\n");
    for (method, rule, memory, generations) in [
        (MethodKind::Blocks, "B1/S012345678".parse().unwrap(), 600 << 10, 1000),
        (MethodKind::Changes, spreading, 2 << 20, 16_000),
    ] {
        let start = patch(&rule, &[1], (0, 0), Resources::default().with_memory(memory));
        // The board fills within its first stage, and what it has made by then is kept.
        let universe = assert_follows_plain(method, start, &[generations]);
        assert!(has_used(&universe, method) && has_used(&universe, MethodKind::HashLife));
        assert!(universe.stats().peak_memory <= memory);
    }
}

/// The pattern after a stage of 200 generations on a board, of which the first 128 are a head start.
fn after_a_head_start<B: Board>(start: &Pattern, method: MethodKind) -> Result<Pattern, Setback> {
    let stage = Stage { method, generations: 200u8.into(), head_start: 128, threads: Threads::One, most_tiles: 999 };
    let mut later = start.clone();
    later.state = start.space.run(|store, _| {
        let (jumper, threads) = (&mut Jumper::new(start.rule()), &mut BoardThreads::default());
        let context = &mut Context { store, jumper, threads, rule: start.rule(), control: &Control::new() };
        Flat::<B>::default().advance(context, &start.state, &stage, &mut |_, _| Verdict::GoOn)
    })?;
    Ok(later)
}

#[test]
fn a_board_goes_on_from_a_head_start() {
    let acorn = Pattern::builtin("acorn").unwrap();
    let later = after_a_head_start::<BlockBoard>(&acorn, MethodKind::Blocks).unwrap();
    assert_eq!((&later, later.generation()), (&by_oracle(&acorn, 200), 200.into()));
}

#[test]
fn a_board_that_is_full_at_once_leaves_the_run_in_step_with_its_results() {
    let flipping = rule_file(3, "oneDimensional", "var a={0,1,2}\nvar b={0,1,2}\n1,a,b,2\n2,a,b,1\n");
    let outcomes = [8, 32, 64, 128, 256].map(|side| {
        let start = patch(&flipping, &vec![1; side * side], (0, 0), Resources::default());
        after_a_head_start::<ChangeBoard>(&start, MethodKind::Changes).ok().map(|later| later.generation())
    });
    assert!(outcomes.iter().flatten().all(|made| made == &200.into()), "{outcomes:?}");
    assert!(outcomes[0].is_some() && outcomes[4].is_none());
}
