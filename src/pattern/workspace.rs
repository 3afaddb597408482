//! One memory limit over the patterns of many rules.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Pattern;
use super::space::Space;
use super::space::shared_limit::SharedLimit;
use crate::base::{Error, Resources, Result};
use crate::tree::State;
use crate::tree::store::Store;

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
pub struct Workspace(pub(super) Arc<SharedLimit>);

impl Workspace {
    /// A workspace with no patterns yet.
    pub fn new(resources: Resources) -> Self {
        Self(Arc::new(SharedLimit::new(resources)))
    }

    /// The limit for all of its patterns together, and their threads.
    pub fn resources(&self) -> Resources {
        self.0.resources()
    }

    /// Changes those. It fails, and keeps the old ones, if the patterns would not fit.
    pub fn set_resources(&self, resources: Resources) -> Result<()> {
        self.0.set_resources(resources)
    }

    /// The bytes that are set aside for its patterns, for RESULTs and for [loans](Self::lend).
    pub fn memory_in_use(&self) -> u64 {
        self.0.members().measure() + self.0.lent.load(Relaxed)
    }

    /// Gives back to the system all that its patterns do not need: dropped patterns, and RESULTs.
    pub fn free_memory(&self) {
        self.0.members().squeeze(0);
    }

    /// The same pattern, in this workspace.
    pub fn adopt(&self, mut pattern: Pattern) -> Result<Pattern> {
        let mut members = self.0.members();
        let space = match members.space_for(pattern.rule()) {
            Some(space) => space,
            // The first pattern of a rule brings its store, unless other patterns are in that.
            None if !pattern.is_shared() => return self.0.take_in(&mut members, &mut pattern.space).map(|()| pattern),
            None => {
                let mut space = Arc::new(Space::new(Store::new(self.resources())?, pattern.rule().clone())?);
                self.0.take_in(&mut members, &mut space).map(|()| space)?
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
        let (mut members, all) = (self.0.members(), self.resources());
        let unlent = all.memory().saturating_sub(self.0.lent.load(Relaxed));
        members.squeeze(unlent.saturating_sub(bytes));
        let bytes = bytes.min(unlent.saturating_sub(members.measure()));
        self.0.lent.fetch_add(bytes, Relaxed);
        Loan { lender: self.clone(), resources: all.with_memory(bytes) }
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
