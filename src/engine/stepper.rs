//! Runs a tree stage by stage. It times each stage for the scheduler, and hands it to the method that was chosen.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::Zero;

use super::flat::{BoardThreads, blocks::BlockBoard, changes::ChangeBoard, sums::SumBoard, tiles::TileBoard};
use super::hashlife::joined_edges;
use super::hashlife::jump::Jumper;
use super::method::{Context, Flat, HashLife, Method, StreamLife};
use super::scheduler::{RunPlan, Scheduler, Situation};
use super::stage::{Measurement, MethodKind, Setback, Tally, roughly};
use crate::base::{Control, Stop, ratio};
use crate::rule::Rule;
use crate::rule::grid::Topology;
use crate::tree::State;
use crate::tree::store::Store;

/// Runs one rule. The RESULTs in a store belong to one rule, so a store only ever meets one stepper.
pub(crate) struct Stepper {
    pub(super) scheduler: Scheduler,
    pub(super) jumper: Jumper,
    pub(super) streamlife: StreamLife,
    boards: Boards,
    board_threads: BoardThreads,
    rule: Rule,
    /// The longest jump that suits a grid with joined edges.
    longest_jump: Option<BigUint>,
    usage: [Usage; MethodKind::ALL.len()],
    /// Whether each stage's measurement is printed.
    is_traced: bool,
}

#[derive(Default)]
struct Boards {
    tiles: Flat<TileBoard>,
    blocks: Flat<BlockBoard>,
    changes: Flat<ChangeBoard>,
    sums: Flat<SumBoard>,
}

impl Boards {
    /// The board of a method, if that is flat. The others are released.
    fn only(&mut self, wanted: MethodKind, store: &mut Store) -> Option<&mut dyn Method> {
        let boards: [(_, &mut dyn Method); _] = [
            (MethodKind::Tiles, &mut self.tiles),
            (MethodKind::Blocks, &mut self.blocks),
            (MethodKind::Changes, &mut self.changes),
            (MethodKind::Sums, &mut self.sums),
        ];
        boards.into_iter().fold(None, |found, (method, board)| {
            if method == wanted {
                return Some(board);
            }
            board.release(store);
            found
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Usage {
    time: Duration,
    has_finished_a_stage: bool,
}

/// A run in progress, between its stages.
pub(crate) struct Run {
    target: BigUint,
    plan: RunPlan,
    /// For Brent's search for a cycle: an earlier state, and the stages since.
    landmark: State,
    stages: u64,
}

impl Stepper {
    /// A stepper that chooses its methods, unless `HASHLIFE_METHOD` names one.
    pub fn new(rule: &Rule) -> Self {
        let wanted = std::env::var("HASHLIFE_METHOD").unwrap_or_default();
        Self::forcing(rule, MethodKind::ALL.into_iter().find(|method| method.name() == wanted))
    }

    /// A stepper that uses one method wherever the rule allows it, or with `None` chooses.
    pub(super) fn forcing(rule: &Rule, method: Option<MethodKind>) -> Self {
        let joined = rule.grid().filter(|grid| grid.topology != Topology::Plane);
        let jumper = Jumper::new(rule);
        Self {
            scheduler: Scheduler::new(rule, &jumper.kernel, method),
            jumper,
            streamlife: StreamLife::default(),
            boards: Boards::default(),
            board_threads: BoardThreads::default(),
            rule: rule.clone(),
            longest_jump: joined.and_then(|grid| joined_edges::longest_jump(&grid, rule)),
            usage: Default::default(),
            is_traced: std::env::var_os("HASHLIFE_TRACE").is_some(),
        }
    }

    /// Frees the boards, the threads, the blocks and StreamLife's trees that it keeps for the next stage. The store keeps its memos.
    pub fn free_caches(&mut self, store: &mut Store) {
        self.boards.only(MethodKind::HashLife, store);
        self.jumper.blocks.release(store);
        (self.streamlife, self.board_threads) = Default::default();
    }

    /// See [`Scheduler::expect_streams`].
    pub fn expect_streams(&mut self, expects: bool) {
        self.scheduler.expect_streams(expects);
    }

    /// The methods that have finished a stage, and the time spent on each.
    pub fn methods(&self) -> impl Iterator<Item = (MethodKind, Duration)> {
        let usage = MethodKind::ALL.into_iter().zip(self.usage);
        usage.filter(|(_, usage)| usage.has_finished_a_stage).map(|(method, usage)| (method, usage.time))
    }

    pub fn tally(&self) -> Tally {
        self.jumper.tally
    }

    pub fn backend_name(&self) -> &'static str {
        self.jumper.kernel.backend_name()
    }

    pub fn start(&self, state: &State, generations: &BigUint) -> Run {
        let plan = RunPlan::new(generations.clone(), self.longest_jump.clone());
        Run { target: &state.generation + generations, plan, landmark: state.clone(), stages: 0 }
    }

    /// The state some generations later.
    pub fn advance(
        &mut self,
        store: &mut Store,
        state: &State,
        generations: &BigUint,
        control: &Control,
    ) -> Result<State, Stop> {
        let (mut run, mut state) = (self.start(state, generations), state.clone());
        while let Some(next) = self.next_stage(store, &mut run, &state, control)? {
            state = next;
        }
        Ok(state)
    }

    /// The state at the end of the run's next stage, or `None` if `state` is its end.
    pub fn next_stage(
        &mut self,
        store: &mut Store,
        run: &mut Run,
        state: &State,
        control: &Control,
    ) -> Result<Option<State>, Stop> {
        let remaining = &run.target - &state.generation;
        control.report_generation(&state.generation);
        if remaining.is_zero() {
            control.report_fraction(1.0);
            return Ok(None);
        }
        let previous_control = store.replace_control(Some(control.clone()));
        store.tidy();
        let next = loop {
            if let Some(outcome) = self.try_stage(store, &mut run.plan, state, &remaining, control).transpose() {
                break outcome;
            }
        };
        store.replace_control(previous_control);
        Ok(Some(self.skip_cycles(run, next?)))
    }

    /// `None` if the stage was given up, for a shorter one or for another method.
    fn try_stage(
        &mut self,
        store: &mut Store,
        run: &mut RunPlan,
        state: &State,
        remaining: &BigUint,
        control: &Control,
    ) -> Result<Option<State>, Stop> {
        control.check()?;
        let parity = self.rule.compiled().parity(&state.generation);
        let situation = Situation { remaining, parity, nodes_in_store: store.nodes(), time_left: control.time_left() };
        let (stage, mut criteria) = self.scheduler.plan(run, &situation);
        let done_before = 1.0 - ratio(remaining, &run.length);
        let share = ratio(&stage.generations, &run.length);
        let started = Instant::now();
        let mut most_done = 0.0;
        let mut review = |done: f64, work: Tally| {
            most_done = done.max(most_done);
            control.report_fraction(done_before + share * most_done);
            self.scheduler.review(&mut criteria, Measurement { elapsed: started.elapsed(), done: most_done, work })
        };
        let method: &mut dyn Method = match self.boards.only(stage.method, store) {
            Some(board) => board,
            None if stage.method == MethodKind::StreamLife => &mut self.streamlife,
            None => &mut HashLife,
        };
        self.jumper.latest = Tally::default();
        let context = &mut Context {
            store,
            jumper: &mut self.jumper,
            threads: &mut self.board_threads,
            rule: &self.rule,
            control,
        };
        let outcome = method.advance(context, state, &stage, &mut review);
        self.jumper.blocks.account(store);

        let made = outcome.as_ref().map(|next| roughly(&(&next.generation - &state.generation)));
        let done = made.map_or(most_done, |made| made / roughly(&stage.generations));
        let measured = Measurement { elapsed: started.elapsed(), done, work: self.jumper.latest };
        control.report_fraction(done_before + share * done);
        self.record(stage.method, made.map_err(|&setback| setback), measured);
        let may_go_on = self.scheduler.finish(run, criteria, measured, outcome.as_ref().err().copied());
        if !stage.method.is_flat() && !self.scheduler.has_use_for_streamlife() {
            self.streamlife.release(store);
        }
        may_go_on.map(|()| outcome.ok())
    }

    fn record(&mut self, method: MethodKind, generations: Result<f64, Setback>, measured: Measurement) {
        self.usage[method as usize].time += measured.elapsed;
        self.usage[method as usize].has_finished_a_stage |= generations.is_ok();
        if self.is_traced {
            use std::io::Write;
            let Tally { computed, batches, new_leaves, mingled, crossings, idle, .. } = measured.work;
            let (name, made, seconds) = (method.name(), generations.unwrap_or(0.0), measured.elapsed.as_secs_f64());
            let work = format!("{computed} {batches} {new_leaves} {mingled} {crossings} {:.6}", idle.as_secs_f64());
            let _ = writeln!(std::io::stderr(), "{name} {made} {seconds:.6} {work}");
        }
    }

    /// Leaps over as many whole cycles as fit, once a state has come round again.
    fn skip_cycles(&self, run: &mut Run, mut state: State) -> State {
        let landmark = &run.landmark;
        if state.has_the_future_of(landmark, &self.rule.compiled()) {
            let cycle = &state.generation - &landmark.generation;
            state.generation = &run.target - (&run.target - &state.generation) % cycle;
        }
        run.stages += 1;
        // An older state than the last is worth its memory only on a grid, where jumps are short and cycles certain.
        if run.stages.is_power_of_two() || self.longest_jump.is_none() {
            run.landmark = state.clone();
        }
        state
    }
}
