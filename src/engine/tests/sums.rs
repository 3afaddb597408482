//! Larger than Life, in HashLife and on its board.

use proptest::prelude::*;

use super::*;
use crate::engine::kernel::Kernel;

/// A neighbourhood's notation for a range.
fn neighbourhood(range: usize) -> impl Strategy<Value = String> {
    let cells = (2 * range + 1).pow(2);
    let text = format!(
        "[MNC2BD+X*#HA3LG]|[MNC2BD+X*#HA3LG]|@[0-9A-F]{{{}}}[HL]?|W[01239]{{{cells}}}[HL]?|W([07][0-9A-F]){{{cells}}}",
        cells / 4
    );
    prop::string::string_regex(&text).unwrap()
}

/// Rules whose births and survivals are near the counts that a soup has.
fn rule(ranges: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    let shaped = ranges.prop_flat_map(|range| (Just(range), neighbourhood(range)));
    let shares = prop::array::uniform4(0.1..0.6f64);
    (shaped, prop::sample::select(vec![2, 2, 2, 3, 4, 200]), shares, 0..8, "[0-3]{4}").prop_map(
        |((range, shape), states, shares, kind, of_states)| {
            let plain: Rule = format!("R{},C0,S,B,N{shape}", range).parse().unwrap();
            let weights =
                plain.larger().map(|rule| rule.neighbourhood.weights().map(|(_, weight)| weight).sum::<i64>());
            let most = (weights.unwrap_or(3) - 1).max(1);
            let [a, b, c, d] = shares.map(|share| ((share * most as f64) as i64).max(1));
            let (b0, full) = match (states, kind) {
                (2, 0) => ("0,", String::new()),
                (2, 1) => ("0,", format!(",{most}-{}", most + i64::from(shape.starts_with(['W', 'G', 'B'])))),
                _ => ("", String::new()),
            };
            let of_states = if shape.starts_with('W') && states <= 4 && kind > 4 && !shape.ends_with(['H', 'L']) {
                format!(",{}", &of_states[..states])
            } else {
                String::new()
            };
            format!(
                "R{range},C{states},S{}-{}{full},B{b0}{}-{},N{shape}{of_states}",
                a.min(b),
                a.max(b),
                c.min(d),
                c.max(d)
            )
        },
    )
}

fn start(seed: u64, rule: &Rule, side: u64, (x, y): (i64, i64)) -> Pattern {
    let near = |size: i64, place: i64| if size == 0 { place } else { size - size / 2 - side as i64 };
    let (width, height) = rule.grid().map_or((0, 0), |grid| (grid.width, grid.height));
    pattern(shifted(&soup(seed, side, side), near(width, x), near(height, y)), rule)
}

fn follow_the_oracle(start: &Pattern, backend: usize, steps: &[u64]) {
    let mut expected = vec![start.try_clone().unwrap()];
    steps.iter().for_each(|&step| expected.push(by_oracle(&expected[expected.len() - 1], step)));
    for method in [MethodKind::HashLife, MethodKind::Sums] {
        let mut universe = forced(method, start.try_clone().unwrap());
        universe.stepper().jumper.kernel = Kernel::on_backend(&start.rule().compiled(), backend);
        for (&step, expected) in steps.iter().zip(&expected[1..]) {
            universe.advance(&step.into()).unwrap();
            assert_eq!(universe.pattern(), expected, "{method:?} in {}", start.rule());
        }
        assert!(has_used(&universe, method) || start.rule().larger().is_none());
    }
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn both_methods_follow_the_oracle_on_every_back_end(
        seed: u64,
        rule in rule(1..5),
        grid in "|||:T(1[2-9]|32|13[01]),(1[2-9]|32|0)|:P(1[2-9]|64|0),(1[2-9]|65)",
        place in (-70..70i64, -70..70i64),
        backend in 0..4usize,
        steps in prop::collection::vec(1..6u64, 1..3),
    ) {
        // Weights for state 0 may bring empty space to life, and negative ones may leave a count out of reach.
        let Ok(rule) = format!("{rule}{grid}").parse() else { return Err(TestCaseError::reject("no rule")) };
        follow_the_oracle(&start(seed, &rule, 12, place), backend, &steps);
    }
}

#[test]
fn long_ranges_follow_the_oracle() {
    for (backend, (rule, side, steps)) in [
        ("R9,C0,S60-130,B70-110", 20, &[3][..]),
        ("R9,C0,S60-130,B0-20,70-110:T40,37", 20, &[1, 3]),
        ("R16,C3,S100-300,B130-200,NC", 22, &[2]),
        ("R17,C0,S90-300,B100-200,NN:P50,44", 22, &[3]),
        ("R9,C0,S120-250,B130-200,NL", 22, &[2]),
        ("R20,C0,S15000-40000,B18000-30000,NG:T44,50", 20, &[2]),
        ("R33,C0,S2-9,B6-7,N*:T70,70", 12, &[2]),
    ]
    .into_iter()
    .enumerate()
    {
        let start = start(5, &rule.parse().unwrap(), side, (-9, 57));
        assert!(by_oracle(&start, 1).population() > 0.into(), "{rule}");
        follow_the_oracle(&start, backend, steps);
    }
}

#[test]
fn cells_in_two_tiles_bear_one_that_is_too_far_from_either() {
    for (grid, shift) in ["", ":T600,20"].into_iter().flat_map(|grid| (0..6).map(move |shift| (grid, shift))) {
        let bars = (-50..50).flat_map(|bar| (0..7).map(move |y| (6 * bar + shift, y)));
        let start = pattern(bars.collect(), &format!("R3,C0,S,B14{grid}").parse().unwrap());
        follow_the_oracle(&start, 0, &[1]);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn tiles_sleep_wake_and_are_dropped_as_plain_steps_say(
        seed: u64,
        rule in "R2,C[03],S5-9,B7-8|R2,C0,S5-9,B0-3,7-8|R3,C0,S13-22,B14-18|R2,C0,S12-21,B12-16,NL|R3,C0,S,B2,N@380000000000",
        grid in "|:T200,330|:P300,190|:T0,200",
        threads in 1..4usize,
        steps in [66..140u64, 1..3u64, 1..20u64],
    ) {
        let options = LoadOptions::default().with_rule(format!("{rule}{grid}").parse().unwrap());
        let options = options.with_resources(Resources::default().with_workers(threads));
        assert_follows_plain(MethodKind::Sums, Pattern::soup(&seed.to_string(), 170, 50, 0.4, &options).unwrap(), &steps);
    }
}

#[test]
fn a_board_that_outgrows_the_memory_leaves_the_run_to_jumps() {
    let resources = Resources::default().with_memory(2 << 20).with_threads(1);
    let options = LoadOptions::default().with_rule("R2,C0,S0-24,B1-24".parse().unwrap()).with_resources(resources);
    let mut universe = forced(MethodKind::Sums, Pattern::read("o!".as_bytes(), &options).unwrap());
    universe.advance(&600.into()).unwrap();
    assert_eq!(universe.pattern().population(), (2401 * 2401).into());
    assert!(has_used(&universe, MethodKind::HashLife) && universe.stats().peak_memory <= 2 << 20);
}
