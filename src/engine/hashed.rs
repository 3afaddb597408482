//! A stage of HashLife: one jump, plain or in layers, on the plane or on a grid.

use std::time::Instant;

use num_bigint::BigUint;

use super::hashlife::joined_edges::unfold;
use super::hashlife::jump::{Jump, Jumper, Layers, Setback};
use super::hashlife::worker::Tally;
use super::method::{Method, roughly};
use super::scheduler::rota::{Duty, Reading};
use super::{Outset, Run, Stepper};
use crate::base::error::Stop;
use crate::base::num::ratio;
use crate::rule::Parity;
use crate::rule::grid::{Grid, Topology};
use crate::tree::store::Store;
use crate::tree::{State, Tree};

/// A search runs a few states by turns, and each should find its layers again.
const SPLITS_KEPT: usize = 4;

/// The latest patterns that layers have reached, each with its two layers.
#[derive(Default)]
pub(super) struct Splits(pub Vec<(Tree, Layers)>);

impl Splits {
    /// A pattern whose layers are not known starts all in one, and the first small squares split it.
    fn jump(&mut self, jumper: &mut Jumper, store: &mut Store, tree: &Tree, jump: Jump<'_>) -> Result<Tree, Setback> {
        let known = self.0.iter().position(|(union, _)| union == tree);
        let layers = known.map_or_else(|| [tree.clone(), Tree::empty(store)], |place| self.0[place].1.clone());
        let later = jumper.jump_layers(store, &layers, jump)?;
        let union = later[0].union(store, &later[1])?;
        if let Some(place) = known.or((self.0.len() == SPLITS_KEPT).then_some(0)) {
            self.0.remove(place);
        }
        self.0.push((union.clone(), later));
        Ok(union)
    }
}

fn jump_on_grid(
    jumper: &mut Jumper,
    grid: Option<Grid>,
    store: &mut Store,
    tree: &Tree,
    jump: Jump<'_>,
) -> Result<Tree, Setback> {
    match grid {
        None => jumper.jump(store, tree, jump),
        Some(grid) if grid.topology == Topology::Plane => jumper.jump(store, tree, Jump { walls: Some(grid), ..jump }),
        Some(grid) => {
            let cells = tree.extent(&grid, &jump.generations.clone().into());
            let unfolded = unfold(store, tree, &grid, jump.generations)?;
            Ok(jumper.jump(store, &unfolded, jump)?.cropped(store, &cells)?)
        }
    }
}

impl Run {
    /// The length of the next jump, which from an odd parity is a single generation.
    fn next_jump(&self, parity: Parity, remaining: &BigUint) -> BigUint {
        if parity == Parity::Odd {
            return 1u8.into();
        }
        let length = self.pace.next_stage(&(&self.length - remaining), remaining);
        self.longest_jump.as_ref().filter(|&longest_jump| *longest_jump < length).cloned().unwrap_or(length)
    }
}

impl Stepper {
    /// Makes one jump, unless it has to be given up for a shorter one or for another method.
    pub(super) fn stage_in_hashlife(
        &mut self,
        store: &mut Store,
        run: &mut Run,
        outset: &Outset<'_>,
    ) -> Result<Option<State>, Stop> {
        let &Outset { state, ref remaining, done: before, control } = outset;
        let parity = self.compiled.parity(&state.generation);
        let length = run.next_jump(parity, remaining);
        let share = ratio(&length, &run.length);
        let (started, patience) = (Instant::now(), run.pace.begin(&length, control));
        let mut turn = self.choice.begin(&length, remaining, run.pace.is_long());
        let (method, generations, mut most_done) = (turn.method, roughly(&length), 0.0);
        let may_hand_over = self.forced.is_none();
        let mut watcher = |done: f64, work: Tally| {
            let elapsed = started.elapsed();
            most_done = done.max(most_done);
            control.report_fraction(before + share * most_done);
            let reading = Reading { elapsed, generations: most_done * generations, work };
            (!may_hand_over || self.rota.watch_jump(reading, most_done))
                && turn.is_promising(elapsed, most_done, work)
                && patience.lasts(most_done)
        };
        let jump = Jump { generations: &length, parity, walls: None, control, watcher: &mut watcher };
        let outcome = match method {
            Method::Layers => self.splits.jump(&mut self.jumper, store, &state.tree, jump),
            _ => jump_on_grid(&mut self.jumper, self.grid, store, &state.tree, jump),
        };

        let (took, work, setback) = (started.elapsed(), self.jumper.latest, outcome.as_ref().err().copied());
        self.timesheet.add(method, took, setback.is_none());
        if may_hand_over {
            self.rota.end_jump(Reading {
                elapsed: took,
                generations: if setback.is_none() { generations } else { 0.0 },
                work,
            });
        }
        let gave_way = self.choice.end(&turn, took, work, setback);
        if !self.choice.has_use_for_layers() {
            self.splits.0.clear();
            store.close_pair_table();
        }
        match outcome {
            Ok(tree) => {
                control.report_fraction(before + share);
                run.pace.finished(took);
                self.adapt_longest_jump(run, work.kernel_runs == 0);
                return Ok(Some(State { tree, generation: &state.generation + length }));
            }
            Err(_) if gave_way => {}
            Err(Setback::Overdue) if self.rota.duty() != Duty::HashLife => run.pace.interrupted(took),
            Err(Setback::Overdue) => run.pace.abandoned(&length, most_done),
            Err(Setback::Crowded | Setback::Stop(Stop::Memory)) => run.pace.crowded(&length).ok_or(Stop::Memory)?,
            Err(Setback::Stop(stop)) => return Err(stop),
        }
        Ok(None)
    }

    /// A tube need never cycle, and a long thin torus takes an age to, so their jumps must grow.
    /// They do while they find nothing new to run.
    fn adapt_longest_jump(&self, run: &mut Run, nothing_new: bool) {
        let Some(Grid { topology: Topology::Torus { shift_x: 0, shift_y: 0 }, width, height }) = self.grid else {
            return;
        };
        let (Some(longest_jump), Some(least)) = (&mut run.longest_jump, &self.longest_jump) else { return };
        let has_room = width == 0 || height == 0 || *longest_jump < (width.max(height).unsigned_abs() / 8).into();
        match (nothing_new, has_room) {
            (true, true) => *longest_jump <<= if width == 0 || height == 0 { longest_jump.bits() / 4 } else { 1 },
            (true, false) => {}
            (false, _) => *longest_jump = (&*longest_jump >> 1u8).max(least.clone()),
        }
    }
}
