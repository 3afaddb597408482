//! One memory limit over the spaces of many rules.
//!
//! The spaces take turns to work. The one whose turn it is may use what the others leave, and those are
//! made to leave most of the limit. The list of members is locked before any store.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::Pattern;
use super::space::Space;
use crate::base::error::{Error, Result};
use crate::base::resources::Resources;
use crate::rule::Rule;
use crate::tree::State;
use crate::tree::store::Store;

/// The spaces that are not working lose their RESULTs if they hold more than the limit over this.
const IDLE_SHARE: u64 = 4;
/// An allowance moves in steps of the limit over this, since each change may rebuild an index. What that
/// lets through fits in the part of the limit that no store gives to nodes.
const STEPS: u64 = 64;

/// One memory limit for patterns of any rules, among which those of one rule share all that the engine learns.
///
/// A pattern that has been [adopted](Self::adopt) stays in the workspace, and so does every pattern made from
/// it. What only dropped patterns need is reused, and all of a rule's memory goes with its last pattern.
/// The rules that are not running keep RESULTs in at most a quarter of the limit. Threads take turns to
/// advance and to edit. A clone is the same workspace.
///
/// ```
/// use hashlife::{Pattern, Resources, Universe, Workspace};
///
/// let workspace = Workspace::new(Resources::default().with_memory(64 << 20));
/// let mut first = Universe::new(workspace.adopt(Pattern::builtin("gun").unwrap())?);
/// first.advance(&"2^40".parse()?)?;
/// let second = Universe::new(workspace.adopt("3o!".parse()?)?);
/// assert_eq!(second.stats().nodes, first.stats().nodes);
/// drop((first, second));
/// assert_eq!(workspace.memory_in_use(), 0);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone)]
pub struct Workspace(Arc<Shared>);

struct Shared {
    members: Mutex<Members>,
    /// Apart from the list of members, so that neither needs a wait for a turn.
    resources: Mutex<Resources>,
    lent: AtomicU64,
}

/// The spaces, from the one that has been idle longest to the one that worked last.
#[derive(Default)]
pub(crate) struct Members(Vec<Member>);

struct Member {
    space: Weak<Space>,
    /// Its memory when it was last measured. Only the last member's can have grown since.
    bytes: u64,
    /// What it was last told that it may use.
    allowance: Option<Resources>,
}

impl Members {
    fn forget_dropped(&mut self) {
        self.0.retain(|member| member.space.strong_count() > 0);
    }

    /// The memory of all the spaces.
    fn measure(&mut self) -> u64 {
        self.forget_dropped();
        if let Some(last) = self.0.last_mut() {
            last.bytes = last.space.upgrade().map_or(0, |space| space.store().footprint());
        }
        held_by(&self.0)
    }

    /// Puts a space last, where it may grow.
    fn bring_forward(&mut self, space: &Space) {
        let is_this = |member: &Member| std::ptr::eq(member.space.as_ptr(), space);
        if !self.0.last().is_some_and(is_this) {
            self.rest_last();
            let place = self.0.iter().position(is_this).unwrap_or_default();
            self.0[place..].rotate_left(1);
        }
    }

    fn rest_last(&mut self) {
        self.0.last().and_then(|member| member.space.upgrade()).iter().for_each(|space| space.rest());
        self.measure();
    }

    fn space_for(&self, rule: &Rule) -> Option<Arc<Space>> {
        self.0.iter().rev().filter_map(|member| member.space.upgrade()).find(|space| space.rule.is_identical(rule))
    }
}

fn held_by(members: &[Member]) -> u64 {
    members.iter().map(|member| member.bytes).sum()
}

/// Has the first of some members give up their RESULTs, until all hold at most so much or none has any.
fn squeeze(members: &mut [Member], most: u64) {
    let mut held = held_by(members);
    for member in members {
        if held <= most {
            return;
        }
        held -= member.bytes;
        member.bytes = member.space.upgrade().map_or(0, |space| space.slim());
        held += member.bytes;
    }
}

impl Workspace {
    /// A workspace with no patterns yet.
    pub fn new(resources: Resources) -> Self {
        Self(Arc::new(Shared { members: Mutex::default(), resources: resources.into(), lent: AtomicU64::new(0) }))
    }

    /// The limit for all of its patterns together, and their threads.
    pub fn resources(&self) -> Resources {
        *self.0.resources.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes those. It fails, and keeps the old ones, if the patterns would not fit.
    pub fn set_resources(&self, resources: Resources) -> Result<()> {
        let mut members = self.members();
        members.rest_last();
        self.fit(&mut members, resources)?;
        *self.0.resources.lock().unwrap_or_else(PoisonError::into_inner) = resources;
        Ok(())
    }

    /// The bytes that are set aside for its patterns, for RESULTs and for [loans](Self::lend).
    pub fn memory_in_use(&self) -> u64 {
        self.members().measure() + self.0.lent.load(Relaxed)
    }

    /// Gives back to the system all that its patterns do not need: dropped patterns, and RESULTs.
    pub fn free_memory(&self) {
        let mut members = self.members();
        members.measure();
        squeeze(&mut members.0, 0);
    }

    /// The same pattern, in this workspace.
    pub fn adopt(&self, mut pattern: Pattern) -> Result<Pattern> {
        let mut members = self.members();
        let space = match members.space_for(pattern.rule()) {
            Some(space) => space,
            // The first pattern of a rule brings its store, unless other patterns are in that.
            None if !pattern.is_shared() => return self.take_in(&mut members, &mut pattern.space).map(|()| pattern),
            None => {
                let mut space = Arc::new(Space::new(Store::new(self.resources())?, pattern.rule().clone())?);
                self.take_in(&mut members, &mut space).map(|()| space)?
            }
        };
        drop(members);
        let tree = space.adopt(&pattern.state.tree, &pattern.space, pattern.control.as_ref())?;
        Ok(Pattern { space, state: State { tree, ..pattern.state }, ..pattern })
    }

    /// Makes a pattern within the memory that is free, and adopts it. If that is too little, it
    /// [frees](Self::free_memory) more and calls `make` again.
    ///
    /// ```
    /// use hashlife::{LoadOptions, Pattern, Resources, Workspace};
    ///
    /// let workspace = Workspace::new(Resources::default().with_memory(4 << 20));
    /// let soup = |side| {
    ///     workspace.make(|free| Pattern::soup("k_0", side, side, 0.5, &LoadOptions::default().with_resources(free)))
    /// };
    /// assert!(soup(100).is_ok() && soup(10_000).is_err());
    /// ```
    pub fn make(&self, mut make: impl FnMut(Resources) -> Result<Pattern>) -> Result<Pattern> {
        self.with_room(|| {
            let all = self.resources();
            self.adopt(make(all.with_memory(all.memory().saturating_sub(self.memory_in_use())))?)
        })
    }

    /// Does some work. If that runs out of memory, it [frees](Self::free_memory) what it can and tries once more.
    pub fn with_room<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        match work() {
            Err(Error::OutOfMemory) => self.free_memory(),
            outcome => return outcome,
        }
        work()
    }

    /// Sets part of the limit aside for other work, such as a [`Census`](crate::Census): `bytes`, or all that
    /// can be freed if that is less.
    ///
    /// ```
    /// use hashlife::{Resources, Workspace};
    ///
    /// let workspace = Workspace::new(Resources::default().with_memory(300));
    /// let (first, second) = (workspace.lend(200), workspace.lend(200));
    /// assert_eq!((first.resources().memory(), second.resources().memory()), (200, 100));
    /// ```
    pub fn lend(&self, bytes: u64) -> Loan {
        let (mut members, all) = (self.members(), self.resources());
        let unlent = all.memory().saturating_sub(self.0.lent.load(Relaxed));
        members.measure();
        squeeze(&mut members.0, unlent.saturating_sub(bytes));
        let bytes = bytes.min(unlent.saturating_sub(held_by(&members.0)));
        self.0.lent.fetch_add(bytes, Relaxed);
        Loan { lender: self.clone(), resources: all.with_memory(bytes) }
    }

    fn members(&self) -> MutexGuard<'_, Members> {
        self.0.members.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a member of a space that nothing else holds, if it fits.
    fn take_in(&self, members: &mut Members, space: &mut Arc<Space>) -> Result<()> {
        Arc::get_mut(space).into_iter().for_each(|space| space.workspace = Some(self.clone()));
        members.rest_last();
        members.0.push(Member { space: Arc::downgrade(space), bytes: space.store().footprint(), allowance: None });
        self.fit(members, self.resources())?;
        self.allow_last(members, space);
        Ok(())
    }

    /// Squeezes the members and the loans into a limit, if they can be.
    fn fit(&self, members: &mut Members, resources: Resources) -> Result<()> {
        let most = resources.memory().checked_sub(self.0.lent.load(Relaxed)).ok_or(Error::OutOfMemory)?;
        squeeze(&mut members.0, most);
        if held_by(&members.0) <= most { Ok(()) } else { Err(Error::OutOfMemory) }
    }

    /// Keeps the other spaces waiting, and tells this one what it may use meanwhile.
    pub(crate) fn turn_of(&self, space: &Space) -> MutexGuard<'_, Members> {
        let mut members = self.members();
        members.bring_forward(space);
        members.forget_dropped();
        self.allow_last(&mut members, space);
        members
    }

    fn allow_last(&self, members: &mut Members, space: &Space) {
        let (all, Some((worker, idle))) = (self.resources(), members.0.split_last_mut()) else { return };
        squeeze(idle, all.memory() / IDLE_SHARE);
        let (elsewhere, step) = (held_by(idle) + self.0.lent.load(Relaxed), (all.memory() / STEPS).max(1));
        let allowance = all.with_memory(all.memory().saturating_sub(elsewhere / step * step));
        if worker.allowance.replace(allowance) != Some(allowance) {
            space.limit_to(allowance);
        }
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").field("resources", &self.resources()).finish_non_exhaustive()
    }
}

/// A part of a [`Workspace`]'s memory limit, which goes back when this is dropped. See [`Workspace::lend`].
#[derive(Debug)]
pub struct Loan {
    lender: Workspace,
    resources: Resources,
}

impl Loan {
    /// The memory that was lent, and the workspace's threads.
    pub fn resources(&self) -> Resources {
        self.resources
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.lender.0.lent.fetch_sub(self.resources.memory(), Relaxed);
    }
}
