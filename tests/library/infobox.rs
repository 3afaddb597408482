//! Ranges of rules, symmetries, and the periods of cells, against the oracle.

use std::collections::{BTreeMap, BTreeSet};

use hashlife::{Analysis, LoadOptions, Pattern, Rule, SoupSymmetry};
use proptest::prelude::*;

use crate::analysis::identify;
use crate::{advanced, by_oracle, named, seeded, soup};

const LETTERS: [&str; 9] = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];
const HEXAGONAL_LETTERS: [&str; 7] = ["", "", "omp", "omp", "omp", "", ""];

/// Whether it is a survival, and its count and letter.
type Transition = (bool, String);

/// The isotropic rules with some number of states, on the square or the hexagonal grid.
struct Family {
    states: usize,
    is_hexagonal: bool,
}

impl Family {
    /// All but B0.
    fn transitions(&self) -> Vec<Transition> {
        let letters = if self.is_hexagonal { &HEXAGONAL_LETTERS[..] } else { &LETTERS };
        let classes = letters.iter().enumerate().flat_map(|(count, letters)| match letters.is_empty() {
            true => vec![count.to_string()],
            false => letters.chars().map(|letter| format!("{count}{letter}")).collect(),
        });
        classes.flat_map(|class| [(false, class.clone()), (true, class)]).skip(1).collect()
    }

    fn rule(&self, transitions: &BTreeSet<Transition>, has_b0: bool) -> Rule {
        let half = |wanted| {
            String::from_iter(transitions.iter().filter(|(half, _)| *half == wanted).map(|(_, class)| &**class))
        };
        let (zero, suffix) = (if has_b0 { "0" } else { "" }, if self.is_hexagonal { "H" } else { "" });
        let states = if self.states > 2 { format!("/{}", self.states) } else { String::new() };
        format!("B{zero}{}/S{}{states}{suffix}", half(false), half(true)).parse().unwrap()
    }

    /// A rule has a transition if naming that too changes nothing.
    fn transitions_of(&self, rule: &Rule) -> BTreeSet<Transition> {
        let name = rule.to_string().replace('H', "");
        let (birth, survival) = match name.split('/').collect::<Vec<_>>()[..] {
            [survival, birth, _] => (birth.to_owned(), survival.to_owned()),
            ref halves => (halves[0][1..].to_owned(), halves[1][1..].to_owned()),
        };
        let has = |transition: &Transition| {
            let all = BTreeSet::from([(false, birth.clone()), (true, survival.clone()), transition.clone()]);
            self.rule(&all, false) == *rule
        };
        self.transitions().into_iter().filter(has).collect()
    }
}

fn phases_under(rule: &Rule, pattern: &Pattern, period: u64) -> Vec<Vec<(i64, i64, u8)>> {
    let start = Pattern::from_states(pattern.states(usize::MAX).unwrap(), rule.clone(), Default::default()).unwrap();
    let phases = std::iter::successors(Some(start), |phase| Some(by_oracle(phase, 1)));
    phases.take(period as usize + 1).map(|phase| phase.states(usize::MAX).unwrap()).collect()
}

/// A rule within the range runs the same, and one step outside it does not.
#[track_caller]
fn assert_range_is_exact(pattern: &Pattern, analysis: &Analysis, choice: u128) {
    let family = Family { states: pattern.rule().states(), is_hexagonal: pattern.rule().to_string().ends_with('H') };
    let (period, has_b0) =
        (analysis.motion.as_ref().unwrap().period.to_u64().unwrap(), pattern.rule().to_string().starts_with("B0"));
    let [least, most] =
        [&analysis.min_rule, &analysis.max_rule].map(|rule| family.transitions_of(rule.as_ref().unwrap()));
    let expected = phases_under(pattern.rule(), pattern, period);
    let runs_the_same =
        |transitions: &BTreeSet<_>| phases_under(&family.rule(transitions, has_b0), pattern, period) == expected;
    let optional = most.difference(&least).zip(0..).filter(|(_, bit)| choice >> bit & 1 == 1);
    let between = BTreeSet::from_iter(optional.map(|(transition, _)| transition).chain(&least).cloned());
    assert!([&least, &between, &most].into_iter().all(runs_the_same));
    // Under B0, S8 decides what a list of cells means.
    let is_fixed = |transition: &Transition| {
        least.contains(transition) == most.contains(transition) && !(has_b0 && transition.1 == "8")
    };
    for transition in family.transitions().into_iter().filter(is_fixed) {
        assert!(!runs_the_same(&(&between ^ &BTreeSet::from([transition.clone()]))), "{transition:?}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_range_has_exactly_the_rules_in_which_the_pattern_runs_the_same(
        seed: u64,
        choice: u128,
        rule in "B3/S23|B36/S125|B2-a/S12|B2o/S2m34H|B2/S34H|B3-cnqy/S23-a4itz|23/3/3|B01245/S0125|B0123478/S01234678",
    ) {
        let start = soup(seed, 5, &rule, Default::default());
        let analysis = identify(start.clone());
        if let Some(pre_period) = analysis.pre_period.as_ref().filter(|_| analysis.motion.is_some()) {
            let even = pre_period.to_u64().unwrap().next_multiple_of(2);
            assert_range_is_exact(&advanced(&start, &even.into()), &analysis, choice);
        }
    }
}

#[test]
fn the_ranges_of_ships_and_oscillators_are_exact() {
    let generations = LoadOptions::default().with_rule("Brian's Brain".parse().unwrap());
    for pattern in [named("glider"), named("pulsar"), Pattern::read(&b"2A$2B!"[..], &generations).unwrap()] {
        assert_range_is_exact(&pattern, &identify(pattern.clone()), 0x5555_aaaa_5555_aaaa_5555);
    }
    let glider = identify(named("glider"));
    assert_eq!(
        [glider.min_rule, glider.max_rule].map(|rule| rule.unwrap().to_string()),
        ["B3aijn/S2ae3jnr", "B2ikn34-r5-n678/S0234-k5678"]
    );
}

#[test]
fn a_rule_that_is_not_isotropic_has_no_range() {
    // Cells survive unless the one to their south-east is alive.
    let rule = format!("MAP{}", &"AACqqgAAqqoAAKqq".repeat(6)[..86]);
    let analysis = identify(format!("x = 1, y = 1, rule = {rule}\no!").parse().unwrap());
    assert_eq!((analysis.apgcode.as_deref(), analysis.min_rule, analysis.omitted), (Some("xs1_1"), None, vec![]));
}

#[test]
fn each_of_catagolues_symmetries_is_named() {
    let all_still = LoadOptions::default().with_rule("B/S012345678".parse().unwrap());
    for symmetry in SoupSymmetry::all().filter(|symmetry| symmetry.to_string().starts_with(['C', 'D'])) {
        let soup = Pattern::symmetric_soup("k_0", symmetry, &all_still).unwrap();
        assert_eq!(identify(soup).symmetry, Some(symmetry));
    }
}

#[test]
fn each_cell_has_the_period_that_the_oracle_shows() {
    for name in ["pulsar", "galaxy", "queen-bee", "xp6_ccb7w66z066", "3o9$2bo4bo$2ob4ob2o$2bo4bo!"] {
        let (pattern, analysis) = (named(name), identify(named(name)));
        let period = analysis.motion.unwrap().period.to_u64().unwrap() as usize;
        let phases = phases_under(pattern.rule(), &pattern, period as u64 - 1);
        let mut counts = BTreeMap::new();
        for cell in BTreeSet::from_iter(phases.iter().flatten()) {
            let is_alive = |time: usize| phases[time % period].contains(cell);
            let least =
                (1..=period).find(|lag| (0..period).all(|time| is_alive(time) == is_alive(time + lag))).unwrap();
            *counts.entry(least as u64).or_insert(0) += 1;
        }
        let (stator, rotor) =
            (counts.get(&1).copied().unwrap_or(0), counts.range(2..).map(|(_, cells)| cells).sum::<u64>());
        assert_eq!(analysis.cell_periods, Some(Vec::from_iter(counts)), "{name}");
        assert_eq!((analysis.stator, analysis.rotor), (Some(stator.into()), Some(rotor.into())));
        assert_eq!(analysis.temperature, Some(analysis.heat.unwrap() / rotor as f64));
    }
}
