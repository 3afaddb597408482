//! Advancing a tree. [`recursion`] is the algorithm; the rest decides when and where it runs.

mod choice;
mod crew;
mod flow;
mod jump;
mod layers;
mod pace;
mod plan;
mod recursion;
mod split;
#[cfg(test)]
mod tests;
mod unfold;
mod walls;
mod worker;

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::Zero;

use crate::control::Control;
use crate::error::Stop;
use crate::num::ratio;
use crate::rule::grid::{Grid, Topology};
use crate::rule::{Law, Parity, Rule};
use crate::store::Store;
use crate::tree::Tree;
use choice::Choice;
pub(crate) use choice::Method;
use jump::{Jump, Jumper, Layers, Setback};
use pace::Pace;
pub(crate) use unfold::extent;
pub(crate) use worker::Tally;

/// A search runs a few states by turns, and each should find its layers again.
const SPLITS_KEPT: usize = 4;

/// A pattern at a generation.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub tree: Tree,
    pub generation: BigUint,
}

/// Runs one rule. The RESULTs in a store belong to one rule, so a store only ever meets one stepper.
pub(crate) struct Stepper {
    jumper: Jumper,
    law: Law,
    grid: Option<Grid>,
    /// The longest jump that suits the grid.
    stride: Option<BigUint>,
    choice: Choice,
    /// The latest patterns that layers have reached, each with its two layers.
    splits: Vec<(Tree, Layers)>,
}

/// A run in progress, between its stages.
pub(crate) struct Run {
    target: BigUint,
    length: BigUint,
    pace: Pace,
    stride: Option<BigUint>,
    /// For Brent's search for a cycle: an earlier state, and the stages since.
    landmark: State,
    stages: u64,
}

impl Stepper {
    /// A stepper that chooses its methods, unless `HASHLIFE_METHOD` names one.
    pub fn new(rule: &Rule) -> Self {
        Self::forcing(rule, Method::from_environment())
    }

    /// A stepper that uses one method wherever the rule allows it, or with `None` chooses.
    pub fn forcing(rule: &Rule, method: Option<Method>) -> Self {
        let (law, grid) = (rule.law(), rule.grid());
        let joined = grid.filter(|grid| grid.topology != Topology::Plane);
        let stride = joined.and_then(|grid| unfold::stride(&grid, &law));
        let suits_layers = grid.is_none() && !law.strobes;
        let choice = Choice::new(if suits_layers { method } else { Some(Method::Plain) });
        Self { jumper: Jumper::new(&law), law, grid, stride, choice, splits: Vec::new() }
    }

    /// The methods that have finished a stage, and the time spent on each.
    pub fn methods(&self) -> impl Iterator<Item = (Method, Duration)> {
        self.choice.used()
    }

    pub fn tally(&self) -> Tally {
        self.jumper.tally
    }

    pub fn backend_name(&self) -> &'static str {
        self.jumper.kernel.backend_name()
    }

    pub fn start(&self, state: &State, generations: &BigUint) -> Run {
        let (target, length) = (&state.generation + generations, generations.clone());
        Run { target, length, pace: Pace::new(), stride: self.stride.clone(), landmark: state.clone(), stages: 0 }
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
        let outer = store.obey(Some(control.clone()));
        let next = self.stage(store, run, state, &remaining, control);
        store.obey(outer);
        Ok(Some(self.skip_cycles(run, next?)))
    }

    fn stage(
        &mut self,
        store: &mut Store,
        run: &mut Run,
        state: &State,
        remaining: &BigUint,
        control: &Control,
    ) -> Result<State, Stop> {
        let parity = self.law.parity(&state.generation);
        loop {
            control.check()?;
            let mut length = if parity == Parity::Odd {
                1u8.into()
            } else {
                run.pace.next_stage(&(&run.length - remaining), remaining)
            };
            if let Some(stride) = run.stride.as_ref().filter(|&stride| *stride < length) {
                length = stride.clone();
            }
            let (before, share) = (1.0 - ratio(remaining, &run.length), ratio(&length, &run.length));
            let (started, patience) = (Instant::now(), run.pace.begin(&length, control));
            let mut turn = self.choice.begin(&length, run.pace.is_long());
            let (method, mut most_done) = (turn.method, 0.0);
            let mut watcher = |done: f64, tally: Tally| {
                most_done = done.max(most_done);
                control.report_fraction(before + share * most_done);
                turn.is_promising(started.elapsed(), most_done, tally) && patience.lasts(most_done)
            };
            let jump = Jump { generations: &length, parity, walls: None, control, watcher: &mut watcher };
            let outcome = match method {
                Method::Plain => self.jump_on_grid(store, &state.tree, jump),
                Method::Layers => self.jump_in_layers(store, &state.tree, jump),
            };
            let setback = outcome.as_ref().err().copied();
            let gave_way = self.choice.end(&turn, started.elapsed(), self.jumper.latest, setback);
            if !self.choice.has_use_for_layers() {
                self.splits.clear();
                store.close_annex();
            }
            match outcome {
                Ok(tree) => {
                    control.report_fraction(before + share);
                    run.pace.finished(started.elapsed());
                    self.adapt_stride(run, self.jumper.latest.kernel_runs == 0);
                    return Ok(State { tree, generation: &state.generation + length });
                }
                Err(_) if gave_way => {}
                Err(Setback::Overdue) => run.pace.abandoned(&length, most_done),
                Err(Setback::Crowded | Setback::Stop(Stop::Memory)) => run.pace.crowded(&length).ok_or(Stop::Memory)?,
                Err(Setback::Stop(stop)) => return Err(stop),
            }
        }
    }

    /// A pattern whose layers are not known starts all in one, and the first small squares split it.
    fn jump_in_layers(&mut self, store: &mut Store, tree: &Tree, jump: Jump<'_>) -> Result<Tree, Setback> {
        let known = self.splits.iter().position(|(union, _)| union == tree);
        let layers = known.map_or_else(|| [tree.clone(), Tree::empty(store)], |place| self.splits[place].1.clone());
        let later = self.jumper.jump_layers(store, &layers, jump)?;
        let union = later[0].union(store, &later[1])?;
        if let Some(place) = known.or((self.splits.len() == SPLITS_KEPT).then_some(0)) {
            self.splits.remove(place);
        }
        self.splits.push((union.clone(), later));
        Ok(union)
    }

    fn jump_on_grid(&mut self, store: &mut Store, tree: &Tree, jump: Jump<'_>) -> Result<Tree, Setback> {
        match self.grid {
            None => self.jumper.jump(store, tree, jump),
            Some(grid) if grid.topology == Topology::Plane => {
                self.jumper.jump(store, tree, Jump { walls: Some(grid), ..jump })
            }
            Some(grid) => {
                let cells = extent(&grid, tree, &jump.generations.clone().into());
                let unfolded = unfold::unfold(store, tree, &grid, jump.generations)?;
                Ok(self.jumper.jump(store, &unfolded, jump)?.cropped(store, &cells)?)
            }
        }
    }

    /// A tube need never cycle, and a long thin torus takes an age to, so their jumps must grow.
    /// They do while they find nothing new to run.
    fn adapt_stride(&self, run: &mut Run, nothing_new: bool) {
        let Some(Grid { topology: Topology::Torus { shift_x: 0, shift_y: 0 }, width, height }) = self.grid else {
            return;
        };
        let (Some(stride), Some(least)) = (&mut run.stride, &self.stride) else { return };
        let has_room = width == 0 || height == 0 || *stride < (width.max(height).unsigned_abs() / 8).into();
        match (nothing_new, has_room) {
            (true, true) => *stride <<= if width == 0 || height == 0 { stride.bits() / 4 } else { 1 },
            (true, false) => {}
            (false, _) => *stride = (&*stride >> 1u8).max(least.clone()),
        }
    }

    /// Leaps over as many whole cycles as fit, once a state has come round again.
    fn skip_cycles(&self, run: &mut Run, mut state: State) -> State {
        let landmark = &run.landmark;
        if state.tree == landmark.tree && self.law.parity(&state.generation) == self.law.parity(&landmark.generation) {
            let cycle = &state.generation - &landmark.generation;
            state.generation = &run.target - (&run.target - &state.generation) % cycle;
        }
        run.stages += 1;
        // An old state is worth its memory only on a grid, where jumps are short and cycles certain.
        if run.stages.is_power_of_two() || self.stride.is_none() {
            run.landmark = state.clone();
        }
        state
    }
}
