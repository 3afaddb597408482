//! A stage on [tiles](super::tiles).

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::method::{Method, Speed, roughly};
use super::scheduler::rota::{Duty, Verdict};
use super::tiles::{self, Board};
use super::{Outset, Run, Stepper};
use crate::base::error::Stop;
use crate::tree::State;
use crate::tree::store::{Purpose, Store};

/// Tiles that are forced on make the whole of a run up to this long.
const LONGEST_FORCED: u32 = 1 << 16;
/// They could never end most longer ones, and make this many generations of those.
const FORCED_START: u32 = 1 << 10;
/// Even when forced, they leave to HashLife a pattern so repetitive that it has more tiles than this for each node.
const TILES_PER_NODE: u64 = 32;
/// Their stage on a grid that HashLife can take only one generation at a time. Cycles are seen between stages.
const TWISTED_STAGE: u32 = 32;
/// A stage up to this long is judged only whole, since much of its cost is in making the tree.
const JUDGED_WHOLE: u64 = 8;

/// A board, and the state that it has reached.
pub(super) struct Laid {
    board: Board,
    state: State,
    /// How many tiles it had when it was loaded.
    loaded: usize,
}

impl Laid {
    /// Ships leave empty tiles behind, which loading again sweeps up.
    fn is_littered(&self) -> bool {
        self.board.len() > 2 * self.loaded + 4
    }
}

/// The first generation from `done` on that is a multiple of a good power of two, as RESULTs start at those.
fn round_stop(done: u64) -> u64 {
    done.next_multiple_of((done / 16).next_power_of_two())
}

impl Stepper {
    /// The most generations that tiles are forced to make, unless they are not.
    fn forced_on_tiles(&self, run: &Run, remaining: &BigUint) -> Option<BigUint> {
        if self.forced != Some(Method::Tiles) || run.is_too_large_for_tiles {
            return None;
        }
        let done = &run.length - remaining;
        match run.length <= LONGEST_FORCED.into() {
            true => Some(remaining.clone()),
            false => (done < FORCED_START.into()).then(|| FORCED_START - done),
        }
    }

    /// The length of the next stage, if it is the turn of tiles and they are worth laying.
    fn turn_of_tiles(&mut self, store: &Store, run: &Run, outset: &Outset<'_>) -> Option<BigUint> {
        let Outset { state, remaining, .. } = outset;
        let fits = |most: usize| tiles::count(store, &state.tree, most).is_some();
        if let Some(length) = self.forced_on_tiles(run, remaining) {
            return (self.is_laid(state) || fits((TILES_PER_NODE * store.nodes()) as usize)).then_some(length);
        }
        let is_worthwhile = match self.rota.duty() {
            Duty::HashLife => return None,
            Duty::Lay { most } => fits(most),
            Duty::Tiles => self.is_laid(state),
        };
        if !is_worthwhile {
            self.rota.decline();
            return None;
        }
        let longest_jump = run
            .longest_jump
            .clone()
            .map(|longest_jump| if longest_jump.is_one() { TWISTED_STAGE.into() } else { longest_jump });
        Some(longest_jump.filter(|longest_jump| longest_jump < remaining).unwrap_or_else(|| remaining.clone()))
    }

    /// Makes a stage on tiles, if it is their turn and they fit.
    pub(super) fn stage_on_tiles(
        &mut self,
        store: &mut Store,
        run: &mut Run,
        outset: &Outset<'_>,
    ) -> Result<Option<State>, Stop> {
        if let Some(length) = self.turn_of_tiles(store, run, outset) {
            let started = Instant::now();
            let outcome = self.advance_board(store, run, outset, length.to_u64().unwrap_or(u64::MAX / 2));
            self.timesheet.add(Method::Tiles, started.elapsed(), matches!(outcome, Ok(Some(_))));
            match outcome {
                Ok(None) => {}
                Err(Stop::Memory) if self.forced.is_some() => run.is_too_large_for_tiles = true,
                Err(Stop::Memory) => self.rota.decline(),
                outcome => return outcome,
            }
        }
        self.laid = None;
        store.take_back(Purpose::Tiles);
        Ok(None)
    }

    fn is_laid(&self, state: &State) -> bool {
        self.laid.as_ref().is_some_and(|laid| self.is_same(&laid.state, state))
    }

    /// The board of the last stage, if it is at this state, or else one that is loaded with it.
    fn lay(&mut self, store: &mut Store, state: &State) -> Result<Laid, Stop> {
        let (parity, is_laid) = (self.compiled.parity(&state.generation), self.is_laid(state));
        let mut board = match self.laid.take() {
            Some(laid) if is_laid && !laid.is_littered() => return Ok(laid),
            other => other.map(|laid| laid.board).unwrap_or_default(),
        };
        board.load(store, &state.tree, (&self.compiled, self.grid), parity)?;
        Ok(Laid { loaded: board.len(), board, state: state.clone() })
    }

    /// Goes some of the generations. `None` if tiles lost their trial, so that HashLife may go on where it was.
    fn advance_board(
        &mut self,
        store: &mut Store,
        run: &Run,
        outset: &Outset<'_>,
        generations: u64,
    ) -> Result<Option<State>, Stop> {
        let (started, &Outset { state, done: before, control, .. }) = (Instant::now(), outset);
        let mut laid = self.lay(store, state)?;
        let (each, remaining) = (1.0 / roughly(&run.length), roughly(&outset.remaining));
        let (mut verdict, mut last_lap) = (Verdict::GoOn, (started, 0));
        let mut judge = |done: u64| {
            let (since, from) = std::mem::replace(&mut last_lap, (Instant::now(), done));
            let lap = Speed { generations: (done - from) as f64, seconds: (last_lap.0 - since).as_secs_f64() };
            if self.forced.is_some() { Verdict::GoOn } else { self.rota.watch_tiles(lap, remaining - done as f64) }
        };
        let target = run.pace.target();
        let done = laid.board.advance(store, &self.jumper.kernel, &mut self.tile_threads, generations, |done| {
            control.report_fraction(before + each * done as f64);
            verdict = if generations > JUDGED_WHOLE && verdict == Verdict::GoOn { judge(done) } else { verdict };
            match verdict {
                _ if control.check().is_err() => done,
                Verdict::Lost => done,
                Verdict::GoOn if started.elapsed() < target => generations,
                Verdict::GoOn | Verdict::HandBack => round_stop(done),
            }
        });
        if done == 0 {
            return Err(Stop::Memory);
        }
        if verdict == Verdict::Lost {
            return Ok(None);
        }
        // A stop waits for the tree, so that it loses nothing.
        let obeyed = store.obey(None);
        let tree = laid.board.to_tree(store);
        store.obey(obeyed);
        if verdict == Verdict::GoOn {
            // This stage is kept whatever the rota says. It bears on who makes the next.
            judge(done);
        }
        laid.state = State { tree: tree?, generation: &state.generation + done };
        Ok(Some(self.laid.insert(laid).state.clone()))
    }
}
