//! Chooses each stage's method, length and threads. Results never depend on its choices.
//!
//! A *stage* is a part of a run, made by one method. A *jump* is a stage of HashLife or StreamLife.
//!
//! It reads no clock and touches no store. All that it knows is the [`Measurement`]s that it is given, so a recorded
//! run can be replayed. It [plans](Scheduler::plan) a stage, [reviews](Scheduler::review) it while it runs, and learns
//! from its [end](Scheduler::finish).
//!
//! HashLife is the default. A *probe* gives another method real stages for a short time, to see whether it is faster.

mod speed;
mod stage_length;
mod streamlife_probe;
#[cfg(test)]
mod tests;
mod thread_count;
mod tiles_probe;

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::One;

use super::stage::{Measurement, MethodKind, Setback, Stage, Threads, Verdict, roughly};
use crate::base::Stop;
use crate::rule::grid::{Grid, Topology};
use crate::rule::{Parity, Rule};
use speed::Speed;
use stage_length::{StageLength, TimeLimit};
use streamlife_probe::{JumpCriteria, StreamLifeProbe};
use thread_count::ThreadCount;
use tiles_probe::TilesProbe;

/// When tiles are forced, they make all of a run of up to this many generations.
const LONGEST_FORCED: u32 = 1 << 16;
/// Of a longer run they make only this many, since they could never end most of those.
const FORCED_START: u32 = 1 << 10;
/// Even when forced, they leave to HashLife a pattern so repetitive that it has more tiles than this for each node.
const TILES_PER_NODE: u64 = 32;
/// The generations in a stage of tiles, on a grid that HashLife can take only one at a time. Cycles are seen between stages.
const ASYMMETRIC_GRID_STAGE: u32 = 32;
/// A stage of tiles with up to this many generations is judged only whole, since much of its cost is in making the tree.
const JUDGED_WHOLE: f64 = 8.0;

/// What has been learned from all of a rule's runs.
pub(super) struct Scheduler {
    forced: Option<MethodKind>,
    grid: Option<Grid>,
    streamlife: StreamLifeProbe,
    tiles: TilesProbe,
    threads: ThreadCount,
}

/// What has been learned from one run.
pub(super) struct RunPlan {
    pub length: BigUint,
    stage_length: StageLength,
    longest_jump: Option<LongestJump>,
    is_too_large_for_tiles: bool,
}

/// A grid with joined edges limits the generations of a jump.
struct LongestJump {
    now: BigUint,
    at_first: BigUint,
}

/// Where a run stands.
pub(super) struct Situation<'a> {
    pub remaining: &'a BigUint,
    pub parity: Parity,
    pub nodes_in_store: u64,
    pub time_left: Option<Duration>,
}

/// How a stage that is under way is judged.
pub(super) enum Criteria {
    Jump { generations: BigUint, limit: TimeLimit, probe: JumpCriteria },
    Tiles(TileCriteria),
}

pub(super) struct TileCriteria {
    generations: f64,
    /// The generations from the start of the stage to the end of the run.
    remaining: f64,
    target_duration: Duration,
    last_reviewed: Measurement,
    verdict: Verdict,
}

impl RunPlan {
    pub fn new(length: BigUint, longest_jump: Option<BigUint>) -> Self {
        let longest_jump = longest_jump.map(|at_first| LongestJump { now: at_first.clone(), at_first });
        Self { length, stage_length: StageLength::default(), longest_jump, is_too_large_for_tiles: false }
    }

    /// A torus that is unbounded one way need never cycle, and a long thin one takes an age to, so their jumps grow
    /// while they find nothing new to run. The first kind gains a quarter of its bits each time. The second doubles, up
    /// to an eighth of its length.
    fn adapt_longest_jump(&mut self, grid: Option<Grid>, found_nothing_new: bool) {
        let Some(Grid { topology: Topology::Torus { shift_x: 0, shift_y: 0 }, width, height }) = grid else { return };
        let Some(LongestJump { now: longest, at_first }) = &mut self.longest_jump else { return };
        if !found_nothing_new {
            *longest = (&*longest >> 1u8).max(at_first.clone());
        } else if width == 0 || height == 0 {
            *longest <<= longest.bits() / 4;
        } else if *longest < (width.max(height).unsigned_abs() / 8).into() {
            *longest <<= 1u8;
        }
    }
}

impl Scheduler {
    /// A method that is `forced` is used wherever the rule allows it.
    pub fn new(rule: &Rule, forced: Option<MethodKind>) -> Self {
        // StreamLife and tiles hold one bit for each cell.
        let forced = if rule.has_many_states() { Some(MethodKind::HashLife) } else { forced };
        let suits_streamlife = rule.grid().is_none() && !rule.compiled().strobes && forced != Some(MethodKind::Tiles);
        Self {
            forced,
            grid: rule.grid(),
            streamlife: StreamLifeProbe::new(if suits_streamlife { forced } else { Some(MethodKind::HashLife) }),
            tiles: TilesProbe::new(),
            threads: ThreadCount::default(),
        }
    }

    /// Runs that are short, one after another, never give StreamLife the time to warm up. So a caller that has seen
    /// streams may say so. It is still dropped if it finds none, or lacks room.
    pub fn expect_streams(&mut self, expects: bool) {
        self.streamlife.expect_streams(expects);
    }

    /// Whether what StreamLife has learned is worth its memory.
    pub fn has_use_for_streamlife(&self) -> bool {
        self.streamlife.is_in_use()
    }

    pub fn plan(&self, run: &RunPlan, situation: &Situation<'_>) -> (Stage, Criteria) {
        let remaining = situation.remaining;
        if let Some((generations, most_tiles)) = self.plan_tiles(run, situation) {
            let criteria = TileCriteria {
                generations: roughly(&generations),
                remaining: roughly(remaining),
                target_duration: run.stage_length.target(),
                last_reviewed: Measurement::default(),
                verdict: Verdict::GoOn,
            };
            return (
                Stage { method: MethodKind::Tiles, generations, threads: Threads::All, most_tiles },
                Criteria::Tiles(criteria),
            );
        }
        let length = match situation.parity {
            Parity::Odd => BigUint::one(),
            Parity::Even => run.stage_length.next(&(&run.length - remaining), remaining),
        };
        let generations = match &run.longest_jump {
            Some(longest) => length.min(longest.now.clone()),
            None => length,
        };
        let limit = run.stage_length.limit(&generations, situation.time_left);
        let probe = self.streamlife.plan(&generations, remaining, run.stage_length.is_divided());
        let stage =
            Stage { method: probe.method, generations: generations.clone(), threads: self.threads.now, most_tiles: 0 };
        (stage, Criteria::Jump { generations, limit, probe })
    }

    /// If tiles make the next stage: its generations, and the most tiles that may be loaded for it.
    fn plan_tiles(&self, run: &RunPlan, situation: &Situation<'_>) -> Option<(BigUint, usize)> {
        let remaining = situation.remaining.clone();
        if self.forced == Some(MethodKind::Tiles) && !run.is_too_large_for_tiles {
            let done = &run.length - &remaining;
            let generations = match run.length <= LONGEST_FORCED.into() {
                true => remaining,
                false => (done < FORCED_START.into()).then(|| FORCED_START - done)?,
            };
            return Some((generations, (TILES_PER_NODE * situation.nodes_in_store) as usize));
        }
        let most_tiles = self.tiles.most_tiles()?;
        let generations = match &run.longest_jump {
            Some(longest) if longest.now.is_one() => remaining.min(ASYMMETRIC_GRID_STAGE.into()),
            Some(longest) => remaining.min(longest.now.clone()),
            None => remaining,
        };
        Some((generations, most_tiles))
    }

    pub fn review(&mut self, criteria: &mut Criteria, measured: Measurement) -> Verdict {
        match criteria {
            Criteria::Jump { generations, limit, probe } => {
                if let Some(threads) = self.threads.review(measured.work) {
                    return Verdict::UseThreads(threads);
                }
                let goes_on = (self.forced.is_some() || self.tiles.review_jump(measured, roughly(generations)))
                    && probe.is_promising(measured)
                    && limit.allows(measured);
                if goes_on { Verdict::GoOn } else { Verdict::Abandon }
            }
            Criteria::Tiles(criteria) => {
                if criteria.generations > JUDGED_WHOLE {
                    self.judge_tiles(criteria, measured);
                }
                let is_overdue = criteria.verdict == Verdict::GoOn && measured.elapsed >= criteria.target_duration;
                if is_overdue { Verdict::EndSoon } else { criteria.verdict }
            }
        }
    }

    fn judge_tiles(&mut self, criteria: &mut TileCriteria, measured: Measurement) {
        if self.forced.is_none() && criteria.verdict == Verdict::GoOn {
            let lap = Speed::between(
                std::mem::replace(&mut criteria.last_reviewed, measured),
                measured,
                criteria.generations,
            );
            let made = (measured.done * criteria.generations).round();
            criteria.verdict = self.tiles.review_tiles(lap, criteria.remaining - made);
        }
    }

    /// It fails if the run cannot go on. After any other setback, the next plan differs.
    pub fn finish(
        &mut self,
        run: &mut RunPlan,
        criteria: Criteria,
        measured: Measurement,
        setback: Option<Setback>,
    ) -> Result<(), Stop> {
        run.stage_length.spent += measured.elapsed;
        match (criteria, setback) {
            (Criteria::Jump { generations, probe, .. }, _) => {
                return self.finish_jump(run, &generations, &probe, measured, setback);
            }
            (Criteria::Tiles(mut criteria), None) => {
                // This stage is kept whatever the verdict, which bears on the next.
                self.judge_tiles(&mut criteria, measured);
                run.stage_length.forget_interruptions();
            }
            (_, Some(Setback::TooLarge)) if self.forced.is_some() => run.is_too_large_for_tiles = true,
            (_, Some(Setback::TooLarge)) => self.tiles.declined(),
            (_, Some(Setback::Abandoned)) => {}
            (_, Some(Setback::Stop(stop))) => return Err(stop),
        }
        Ok(())
    }

    fn finish_jump(
        &mut self,
        run: &mut RunPlan,
        generations: &BigUint,
        probe: &JumpCriteria,
        measured: Measurement,
        setback: Option<Setback>,
    ) -> Result<(), Stop> {
        self.threads.finish(measured.work);
        if self.forced.is_none() {
            self.tiles.finish_jump(measured, setback.is_none().then(|| roughly(generations)));
        }
        let is_retried_as_it_is = self.streamlife.finish(probe, measured, setback);
        match setback {
            None => {
                run.stage_length.finished(measured.elapsed);
                run.adapt_longest_jump(self.grid, measured.work.kernel_runs == 0);
            }
            Some(_) if is_retried_as_it_is => {}
            Some(Setback::Abandoned) if self.tiles.most_tiles().is_some() => {
                run.stage_length.interrupted(measured.elapsed)
            }
            Some(Setback::Abandoned) => run.stage_length.abandoned(generations, measured.done),
            Some(Setback::TooLarge) => run.stage_length.lacked_room(generations).ok_or(Stop::Memory)?,
            Some(Setback::Stop(stop)) => return Err(stop),
        }
        Ok(())
    }
}
