//! The scheduler on the traces in `tests/traces`, which hold what each method took for each part of a real run.

use super::*;
use crate::engine::stage::MethodKind::{Blocks, HashLife, StreamLife, Tiles};
use crate::engine::stage::{Tally, Threads};

/// By method, its stages. Each is a line of `HASHLIFE_TRACE`: generations, seconds, and five counts of work.
struct Trace([Vec<Vec<f64>>; MethodKind::ALL.len()]);

const SOUP: &str = include_str!("../../../tests/traces/soup.txt");
const MACHINE: &str = include_str!("../../../tests/traces/machine.txt");
const SPARSE: &str = include_str!("../../../tests/traces/sparse.txt");
const STREAMS: &str = include_str!("../../../tests/traces/streams.txt");

impl Trace {
    fn parse(text: &str) -> Self {
        let numbers = |line: &str| line.split_whitespace().map(|number| number.parse().unwrap()).collect();
        Self(
            MethodKind::ALL
                .map(|method| text.lines().filter_map(|line| line.strip_prefix(method.name())).map(numbers).collect()),
        )
    }

    /// The sum of each column between two generations.
    fn between(&self, method: MethodKind, from: f64, to: f64) -> [f64; 7] {
        let (mut sums, mut start) = ([0.0; 7], 0.0);
        for stage in &self.0[method as usize] {
            let share = (to.min(start + stage[0]) - from.max(start)).max(0.0) / stage[0].max(1.0);
            sums.iter_mut().zip(stage).for_each(|(sum, column)| *sum += share * column);
            start += stage[0];
        }
        sums
    }

    fn measure(&self, stage: &Stage, from: f64, made: f64) -> Measurement {
        let sums = self.between(stage.method, from + stage.head_start as f64, from + made);
        let [.., computed, batches, new_leaves, mingled, crossings] = sums.map(|sum| sum as u64);
        let work = Tally { computed, batches, new_leaves, mingled, crossings, ..Tally::default() };
        Measurement { elapsed: Duration::from_secs_f64(sums[1]), done: made / roughly(&stage.generations), work }
    }

    /// Plays the methods' part in the whole run, and returns the seconds that each was given. A method lacks room for
    /// generations that it has no record of.
    fn replay(&self, scheduler: &mut Scheduler) -> [f64; MethodKind::ALL.len()] {
        let length = self.between(HashLife, 0.0, f64::MAX)[0];
        let mut run = RunPlan::new((length as u64).into(), None);
        let (mut now, mut seconds) = (0.0, [0.0; _]);
        while now < length {
            let remaining = &((length - now) as u64).into();
            let (stage, mut criteria) = scheduler
                .plan(&run, &Situation { remaining, parity: Parity::Even, nodes_in_store: 0, time_left: None });
            let (mut made, mut verdict) = (stage.head_start as f64, Verdict::GoOn);
            let fits = self.between(stage.method, now, now + 1.0)[0] > 0.0;
            while fits && made < roughly(&stage.generations) && !matches!(verdict, Verdict::Abandon | Verdict::EndSoon)
            {
                made = (made + (length / 20_000.0).ceil()).min(roughly(&stage.generations));
                verdict = scheduler.review(&mut criteria, self.measure(&stage, now, made));
            }
            let measured = self.measure(&stage, now, made);
            let setback = if fits {
                (verdict == Verdict::Abandon).then_some(Setback::Abandoned)
            } else {
                Some(Setback::TooLarge)
            };
            scheduler.finish(&mut run, criteria, measured, setback).unwrap();
            seconds[stage.method as usize] += measured.elapsed.as_secs_f64();
            now += if setback.is_none() { made } else { 0.0 };
        }
        seconds
    }
}

fn scheduler() -> Scheduler {
    scheduler_for("Life")
}

fn scheduler_for(rule: &str) -> Scheduler {
    let rule = rule.parse::<Rule>().unwrap();
    Scheduler::new(&rule, &Kernel::on_backend(&rule.compiled(), 0), None)
}

#[test]
fn a_run_takes_little_longer_than_its_best_method_alone() {
    for (trace, rule, best) in
        [(SOUP, "Life", Tiles), (SPARSE, "tlife", Blocks), (MACHINE, "Life", HashLife), (STREAMS, "Life", StreamLife)]
    {
        let trace = Trace::parse(trace);
        let (seconds, alone) = (trace.replay(&mut scheduler_for(rule)), trace.between(best, 0.0, f64::MAX)[1]);
        assert!(seconds.iter().sum::<f64>() < 1.5 * alone, "{seconds:?} against {alone} for {best:?}");
    }
}

#[test]
fn the_method_follows_a_pattern_that_changes() {
    let mut scheduler = scheduler();
    for (trace, best) in [(SOUP, Tiles), (STREAMS, StreamLife), (MACHINE, HashLife)] {
        let seconds = Trace::parse(trace).replay(&mut scheduler);
        assert!(seconds[best as usize] > seconds.iter().sum::<f64>() / 2.0, "{seconds:?} for {best:?}");
    }
}

#[test]
fn streams_that_are_expected_need_no_probe() {
    let mut scheduler = scheduler();
    scheduler.expect_streams(true);
    let seconds = Trace::parse(STREAMS).replay(&mut scheduler);
    assert!(seconds[StreamLife as usize] > 0.99 * seconds.iter().sum::<f64>(), "{seconds:?}");
}

#[test]
fn streamlife_gives_up_its_memory_before_a_run_fails() {
    let (mut scheduler, mut run) = (scheduler(), RunPlan::new(1u8.into(), None));
    scheduler.expect_streams(true);
    let situation = Situation { remaining: &1u8.into(), parity: Parity::Even, nodes_in_store: 0, time_left: None };
    for expected in [Ok(()), Err(Stop::Memory)] {
        let (_, criteria) = scheduler.plan(&run, &situation);
        assert_eq!(scheduler.finish(&mut run, criteria, Measurement::default(), Some(Setback::TooLarge)), expected);
        assert!(!scheduler.has_use_for_streamlife());
    }
}

/// The share of a second for which a jump has all threads, if its batches are so wide, and helpers leave them so idle.
fn share_on_all_threads(width: u64, idle_share: f64) -> f64 {
    const TICK: Duration = Duration::from_millis(1);
    let (mut threads, mut measured) = (ThreadCount::default(), Measurement::default());
    let has_all = (0..1000).filter(|_| {
        let idle = TICK.mul_f64(if threads.now == Threads::All { idle_share } else { 0.0 });
        measured.work += Tally { computed: 3000, batches: 3000 / width, idle, ..Tally::default() };
        measured.elapsed += TICK;
        threads.review(measured).unwrap_or(threads.now) == Threads::All
    });
    has_all.count() as f64 / 1000.0
}

#[test]
fn helpers_stay_only_while_they_have_work() {
    assert!(share_on_all_threads(20, 0.1) > 0.99);
    assert!((0.001..0.1).contains(&share_on_all_threads(20, 0.4)));
    assert_eq!(share_on_all_threads(2, 0.1), 0.0);
}

#[test]
fn a_flat_method_is_not_probed_on_a_run_that_it_could_never_end() {
    let (mut scheduler, remaining) = (scheduler(), &(BigUint::one() << 60u8));
    let situation = Situation { remaining, parity: Parity::Even, nodes_in_store: 0, time_left: None };
    let (_, mut criteria) = scheduler.plan(&RunPlan::new(remaining.clone(), None), &situation);
    for milliseconds in 1..190 {
        let measured = Measurement { elapsed: Duration::from_millis(milliseconds), done: 1e-16, ..Default::default() };
        assert_ne!(scheduler.review(&mut criteria, measured), Verdict::Abandon);
    }
}
