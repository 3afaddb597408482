//! One jump: runs the recursion from a root, and again each time that it unwinds for room or threads.

use num_bigint::BigUint;

use super::batch_size::Depth;
use super::leaves::Leaves;
use super::plan::{Lengths, Plan};
use super::task::Halt;
use super::threads::ThreadPool;
use super::worker::{Monitor, Worker};
use crate::base::{Control, Stop};
use crate::engine::block_runners::BlockRunners;
use crate::engine::kernel::Kernel;
use crate::engine::stage::{DEEP_LOG2, Review, Setback, Tally, Threads, Verdict};
use crate::rule::grid::Grid;
use crate::rule::{Parity, Rule};
use crate::tree::store::{NodeId, Purpose, Room, Root, Store};
use crate::tree::{self, Level, Tree};

/// A jump that needs more collections than this is thrashing.
const MAX_COLLECTIONS: u64 = 256;
/// The same for a deep jump, in which each lost RESULT costs a descent through all the levels below it.
const MAX_DEEP_COLLECTIONS: u64 = 8;

pub(crate) struct Jump<'a> {
    /// At least one, and just one from an odd parity.
    pub generations: &'a BigUint,
    pub parity: Parity,
    pub radius: i64,
    /// A plane outside of which cells stay dead.
    pub walls: Option<Grid>,
    pub control: &'a Control,
    /// The threads with which it starts.
    pub threads: Threads,
    /// The work that it hears of leaves out that of helpers which are still running.
    pub review: Review<'a>,
}

impl Jump<'_> {
    /// The most cells that a signal can go.
    pub fn light_travel(&self) -> BigUint {
        self.generations * self.radius.unsigned_abs()
    }
}

fn padded_root(store: &mut Store, tree: &Tree, level: Level) -> Result<Root, Stop> {
    let node = store.retrying(|store| tree.padded(store, level))?;
    Ok(store.root(node))
}

/// A pattern as the union of two trees: see [`layers`](super::streamlife).
pub(crate) type Layers = [Tree; 2];

/// What jumps under one rule have in common.
pub(crate) struct Jumper {
    pub kernel: Kernel,
    pub blocks: BlockRunners,
    leaves: Leaves,
    /// The work of all jumps, and of the latest.
    pub tally: Tally,
    pub latest: Tally,
    lengths: Lengths,
}

impl Jumper {
    pub fn new(rule: &Rule) -> Self {
        Self {
            kernel: Kernel::new(&rule.compiled()),
            blocks: BlockRunners::new(rule),
            leaves: Leaves::new(rule),
            tally: Tally::default(),
            latest: Tally::default(),
            lengths: Lengths::default(),
        }
    }

    /// The pattern lies within the middle quarter of this root, and no signal travels more than an
    /// eighth of its side, so the root's centre holds all that the pattern becomes.
    fn root_level(&self, jump: &Jump<'_>, pattern: Level) -> Level {
        Level((pattern.0 + 2).max((jump.generations - 1u8).bits() as u32 + self.leaves.speed_log2() + 3))
    }

    pub fn jump(&mut self, store: &mut Store, tree: &Tree, jump: Jump<'_>) -> Result<Tree, Setback> {
        let (level, walls) = (self.root_level(&jump, tree.level()), jump.walls);
        let (mut root, is_refined) = (padded_root(store, tree, level)?, matches!(self.leaves, Leaves::Bytes(_)));
        if is_refined {
            let refined = store.retrying(|store| tree::refined(store, root.node(), level))?;
            root = store.root(refined);
        }
        let mut result = self.run_recursion(store, level, jump, |worker| match walls {
            Some(grid) => worker.advance_walled(level, root.node(), grid),
            None => worker.advance_root(level, root.node()),
        })?;
        if is_refined {
            root = store.root(result);
            result = store.retrying(|store| tree::coarsened(store, root.node(), level.below()))?;
        }
        Ok(Tree::trimming(store, result, level.below())?)
    }

    /// The same for two layers, on the unbounded plane and under a rule that does not strobe.
    pub fn jump_layers(&mut self, store: &mut Store, layers: &Layers, jump: Jump<'_>) -> Result<Layers, Setback> {
        store.open_pair_table()?;
        let level = self.root_level(&jump, layers[0].level().max(layers[1].level()));
        let roots = [padded_root(store, &layers[0], level)?, padded_root(store, &layers[1], level)?];
        let results = self.run_recursion(store, level, jump, |worker| {
            worker.advance_layered_root(level, roots.each_ref().map(Root::node))
        })?;
        let [forward, backward] = results.map(|layer| store.root(layer));
        Ok([
            Tree::trimming(store, forward.node(), level.below())?,
            Tree::trimming(store, backward.node(), level.below())?,
        ])
    }

    /// Runs `lead` on a root of some level, with the memory of its recursion set aside.
    fn run_recursion<T>(
        &mut self,
        store: &mut Store,
        level: Level,
        jump: Jump<'_>,
        lead: impl Fn(&mut Worker<'_>) -> Result<T, Halt>,
    ) -> Result<T, Setback> {
        let depth = Depth::new(level, store.resources());
        store.set_aside(Purpose::Recursion, depth.bytes() + self.leaves.bytes() * depth.most_threads() as u64)?;
        let outcome = self.attempt_until_done(store, depth, jump, lead);
        store.take_back(Purpose::Recursion);
        outcome
    }

    /// Runs `lead` until it has an answer, and gives it room and threads as it asks for them.
    fn attempt_until_done<T>(
        &mut self,
        store: &mut Store,
        depth: Depth,
        jump: Jump<'_>,
        lead: impl Fn(&mut Worker<'_>) -> Result<T, Halt>,
    ) -> Result<T, Setback> {
        self.lengths.tidy(store)?;
        let plan = Plan::new(jump.generations, jump.parity, self.leaves.speed_log2(), &mut self.lengths);
        let all_threads = depth.most_threads();
        let mut threads = jump.threads;
        let shortages = store.shortages();
        let most_collections = if jump.generations.bits() > DEEP_LOG2 { MAX_DEEP_COLLECTIONS } else { MAX_COLLECTIONS };
        let mut fruitless = 0;
        loop {
            let before = self.latest;
            let mut monitor = |done: f64, mut tally: Tally| {
                tally += before;
                jump.control.check().map_err(Halt::Stop)?;
                match (jump.review)(done, tally) {
                    Verdict::UseThreads(threads) if all_threads > 1 => Err(Halt::ThreadsChanged(threads)),
                    Verdict::Abandon => Err(Halt::Abandoned),
                    _ => Ok(()),
                }
            };
            let (outcome, in_flight) = self.attempt(store, &plan, (threads, all_threads, depth), &mut monitor, &lead);
            store.release_claims(&in_flight);
            match outcome {
                Ok(result) => return Ok(result),
                Err(Halt::ThreadsChanged(wanted)) => threads = wanted,
                Err(Halt::Abandoned) => return Err(Setback::Abandoned),
                Err(Halt::Stop(stop)) => return Err(stop.into()),
                Err(Halt::Full | Halt::Finished) => {
                    jump.control.check()?;
                    let earlier = store.shortages();
                    let room = store.make_room(&in_flight)?;
                    fruitless = if self.latest.computed == before.computed {
                        fruitless + store.shortages() - earlier
                    } else {
                        0
                    };
                    let thrashing = store.shortages() - shortages > most_collections && jump.generations.bits() > 1;
                    if room == Room::Crowded || fruitless > 8 || thrashing {
                        return Err(Setback::TooLarge);
                    }
                }
            }
        }
    }

    /// Runs `lead` on this thread, with helpers on others. Also returns what was left in flight.
    fn attempt<T>(
        &mut self,
        store: &mut Store,
        plan: &Plan,
        (wanted, all_threads, depth): (Threads, usize, Depth),
        monitor: Monitor<'_>,
        lead: impl FnOnce(&mut Worker<'_>) -> Result<T, Halt>,
    ) -> (Result<T, Halt>, Vec<NodeId>) {
        let threads = if wanted == Threads::All { all_threads } else { 1 };
        let pool = ThreadPool::new(threads, depth.batch(threads));
        let blocks = self.blocks.for_threads(threads, store);
        let writers = store.writers(threads).into_iter().zip(blocks).enumerate();
        let mut workers: Vec<_> = writers
            .map(|(number, (writer, blocks))| {
                Worker::new(writer, (&self.kernel, &self.leaves, blocks), plan, &pool, number)
            })
            .collect();
        let (leader, helpers) = workers.split_at_mut(1);
        leader[0].monitor = Some(monitor);
        let pool = &pool;
        let outcome = std::thread::scope(|scope| {
            for helper in helpers {
                // A thread that the system refuses is not missed: helpers only take what is offered.
                let _ = std::thread::Builder::new().spawn_scoped(scope, || pool.attend(|| helper.help()));
            }
            let prefaulter = leader[0].store.prefaulter();
            let prefaulting = (wanted == Threads::OneWithPrefault && all_threads > 1)
                .then(|| std::thread::Builder::new().spawn_scoped(scope, move || pool.prefault(prefaulter)));
            let outcome = pool.attend(|| lead(&mut leader[0]));
            let reason = pool.halt(outcome.as_ref().err().copied().unwrap_or(Halt::Finished));
            prefaulting.iter().flatten().for_each(|prefaulting| prefaulting.thread().unpark());
            outcome.map_err(|_| reason)
        });
        let mut in_flight = Vec::new();
        self.latest.idle += pool.idle_time();
        for worker in &mut workers {
            self.tally += worker.tally;
            self.latest += worker.tally;
            in_flight.append(&mut worker.in_flight);
        }
        (outcome, in_flight)
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;
    use crate::engine::hashlife::plan::Span;
    use crate::engine::hashlife::task::Task;
    use crate::{Pattern, Resources};

    /// Whether an attempt with helpers ends in a panic. If a thread is left waiting, it never ends.
    fn panics(lead: impl FnOnce(&mut Worker<'_>) -> Result<(), Halt>) -> bool {
        let (mut jumper, mut store) = (Jumper::new(&Rule::default()), Store::new(Resources::default()).unwrap());
        let plan = Plan::new(&16u8.into(), Parity::Even, 0, &mut jumper.lengths);
        let depth = Depth::new(Level::BASE, store.resources());
        catch_unwind(AssertUnwindSafe(|| {
            jumper.attempt(&mut store, &plan, (Threads::All, 3, depth), &mut |_, _| Ok(()), lead)
        }))
        .is_err()
    }

    #[test]
    fn a_panic_on_any_thread_leaves_none_waiting() {
        assert!(panics(|_| panic!("the leader fails")));
        // A node of a larger store is out of this one's bounds.
        let stranger = Pattern::soup("", 4096, 2048, 0.5, &Default::default()).unwrap().state.tree.node();
        let task = Task::plain(Level::BASE, Span::Full);
        assert!(panics(|leader| {
            leader.pool.post(leader.number, task, stranger);
            leader.wait_for(task, || None)
        }));
    }
}
