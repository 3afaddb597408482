//! Advancing a tree. [`recursion`] is the algorithm; the rest decides when and where it runs.
//!
//! A run is made of stages. The [`rota`] gives each to HashLife ([`hashed`]) or to tiles ([`tiled`]).
//! For HashLife, [`pace`] sets its length, and [`choice`] says whether it goes in [`layers`].

mod hashed;
pub(crate) mod hashlife;
pub(crate) mod kernel;
mod method;
mod scheduler;
#[cfg(test)]
mod tests;
mod tiled;
mod tiles;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::Zero;

use crate::base::control::Control;
use crate::base::error::Stop;
use crate::base::num::ratio;
use crate::rule::grid::{Grid, Topology};
use crate::rule::{CompiledRule, Rule};
use crate::tree::State;
use crate::tree::store::{Purpose, Store};
use hashed::Splits;
use hashlife::joined_edges;
use hashlife::jump::Jumper;
pub(crate) use hashlife::worker::Tally;
pub(crate) use method::Method;
use method::Timesheet;
use scheduler::choice::Choice;
use scheduler::pace::Pace;
use scheduler::rota::Rota;
use tiled::Laid;
use tiles::TileThreads;

/// Runs one rule. The RESULTs in a store belong to one rule, so a store only ever meets one stepper.
pub(crate) struct Stepper {
    jumper: Jumper,
    compiled: CompiledRule,
    grid: Option<Grid>,
    /// The longest jump that suits the grid.
    longest_jump: Option<BigUint>,
    forced: Option<Method>,
    rota: Rota,
    choice: Choice,
    timesheet: Timesheet,
    /// The board of the last stage, if that was on tiles.
    laid: Option<Laid>,
    tile_threads: TileThreads,
    splits: Splits,
}

/// A run in progress, between its stages.
pub(crate) struct Run {
    target: BigUint,
    length: BigUint,
    pace: Pace,
    longest_jump: Option<BigUint>,
    /// For Brent's search for a cycle: an earlier state, and the stages since.
    landmark: State,
    stages: u64,
    is_too_large_for_tiles: bool,
}

/// Where a stage starts.
struct Outset<'a> {
    state: &'a State,
    /// The generations from there to the end of the run.
    remaining: BigUint,
    /// The share of the run that is behind.
    done: f64,
    control: &'a Control,
}

impl Stepper {
    /// A stepper that chooses its methods, unless `HASHLIFE_METHOD` names one.
    pub fn new(rule: &Rule) -> Self {
        Self::forcing(rule, Method::from_environment())
    }

    /// A stepper that uses one method wherever the rule allows it, or with `None` chooses.
    pub fn forcing(rule: &Rule, method: Option<Method>) -> Self {
        let (compiled, grid) = (rule.compiled(), rule.grid());
        // Layers and tiles hold one bit for each cell.
        let method = if rule.has_many_states() { Some(Method::Plain) } else { method };
        let joined = grid.filter(|grid| grid.topology != Topology::Plane);
        let longest_jump = joined.and_then(|grid| joined_edges::longest_jump(&grid, rule));
        let suits_layers = grid.is_none() && !compiled.strobes;
        let choice =
            Choice::new(if suits_layers && method != Some(Method::Tiles) { method } else { Some(Method::Plain) });
        Self {
            jumper: Jumper::new(rule),
            compiled,
            grid,
            longest_jump,
            forced: method,
            rota: Rota::new(),
            choice,
            timesheet: Timesheet::default(),
            laid: None,
            tile_threads: TileThreads::default(),
            splits: Splits::default(),
        }
    }

    /// Lets go of the board, the layers and the threads that it keeps for the next stage.
    pub fn rest(&mut self, store: &mut Store) {
        (self.laid, self.splits, self.tile_threads) = Default::default();
        store.take_back(Purpose::Tiles);
    }

    /// See [`Choice::expect_streams`].
    pub fn expect_streams(&mut self, expects: bool) {
        self.choice.expect_streams(expects);
    }

    /// The methods that have finished a stage, and the time spent on each.
    pub fn methods(&self) -> impl Iterator<Item = (Method, Duration)> {
        self.timesheet.used()
    }

    pub fn tally(&self) -> Tally {
        self.jumper.tally
    }

    pub fn backend_name(&self) -> &'static str {
        self.jumper.kernel.backend_name()
    }

    pub fn start(&self, state: &State, generations: &BigUint) -> Run {
        let (target, length) = (&state.generation + generations, generations.clone());
        Run {
            target,
            length,
            pace: Pace::new(),
            longest_jump: self.longest_jump.clone(),
            landmark: state.clone(),
            stages: 0,
            is_too_large_for_tiles: false,
        }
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
        store.tidy();
        let done = 1.0 - ratio(&remaining, &run.length);
        let next = self.stage(store, run, &Outset { state, remaining, done, control });
        store.obey(outer);
        Ok(Some(self.skip_cycles(run, next?)))
    }

    fn stage(&mut self, store: &mut Store, run: &mut Run, outset: &Outset<'_>) -> Result<State, Stop> {
        loop {
            outset.control.check()?;
            if let Some(next) = self.stage_on_tiles(store, run, outset)? {
                run.pace.moved_on();
                return Ok(next);
            }
            if let Some(next) = self.stage_in_hashlife(store, run, outset)? {
                return Ok(next);
            }
        }
    }

    /// Whether two states have the same future.
    fn is_same(&self, a: &State, b: &State) -> bool {
        a.tree == b.tree && self.compiled.parity(&a.generation) == self.compiled.parity(&b.generation)
    }

    /// Leaps over as many whole cycles as fit, once a state has come round again.
    fn skip_cycles(&self, run: &mut Run, mut state: State) -> State {
        let landmark = &run.landmark;
        if self.is_same(&state, landmark) {
            let cycle = &state.generation - &landmark.generation;
            state.generation = &run.target - (&run.target - &state.generation) % cycle;
        }
        run.stages += 1;
        // An old state is worth its memory only on a grid, where jumps are short and cycles certain.
        if run.stages.is_power_of_two() || self.longest_jump.is_none() {
            run.landmark = state.clone();
        }
        state
    }
}
