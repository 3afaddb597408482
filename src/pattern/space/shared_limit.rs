//! One memory limit over several spaces.
//!
//! The spaces take turns to work. The one whose turn it is may use what the others leave, and those are
//! made to leave most of the limit. The list of members is locked before any store.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use super::Space;
use crate::base::Resources;
use crate::base::{Error, Result};
use crate::rule::Rule;

/// The spaces that are not working lose their RESULTs if they hold more than the limit over this.
const IDLE_SHARE: u64 = 4;
/// An allowance moves in steps of the limit over this, since each change may rebuild an index. What that
/// lets through fits in the part of the limit that no store gives to nodes.
const STEPS: u64 = 64;

pub(crate) struct SharedLimit {
    members: Mutex<Members>,
    /// Apart from the list of members, so that neither needs a wait for a turn.
    resources: Mutex<Resources>,
    /// The bytes that are set aside for other work.
    pub lent: AtomicU64,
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
    pub fn measure(&mut self) -> u64 {
        self.forget_dropped();
        if let Some(last) = self.0.last_mut() {
            last.bytes = last.space.upgrade().map_or(0, |space| space.store().footprint());
        }
        held_by(&self.0)
    }

    /// Frees RESULTs until the spaces hold at most `bytes`, or have none.
    pub fn squeeze(&mut self, bytes: u64) {
        self.measure();
        squeeze(&mut self.0, bytes);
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
        self.0.last().and_then(|member| member.space.upgrade()).iter().for_each(|space| drop(space.rested()));
        self.measure();
    }

    pub fn space_for(&self, rule: &Rule) -> Option<Arc<Space>> {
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

impl SharedLimit {
    pub fn new(resources: Resources) -> Self {
        Self { members: Mutex::default(), resources: resources.into(), lent: AtomicU64::new(0) }
    }

    pub fn resources(&self) -> Resources {
        *self.resources.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_resources(&self, resources: Resources) -> Result<()> {
        let mut members = self.members();
        members.rest_last();
        self.fit(&mut members, resources)?;
        *self.resources.lock().unwrap_or_else(PoisonError::into_inner) = resources;
        Ok(())
    }

    pub fn members(&self) -> MutexGuard<'_, Members> {
        self.members.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a member of a space that nothing else holds, if it fits.
    pub fn take_in(self: &Arc<Self>, members: &mut Members, space: &mut Arc<Space>) -> Result<()> {
        Arc::get_mut(space).into_iter().for_each(|space| space.shared_limit = Some(self.clone()));
        members.rest_last();
        members.0.push(Member { space: Arc::downgrade(space), bytes: space.store().footprint(), allowance: None });
        self.fit(members, self.resources())?;
        self.allow_last(members, space);
        Ok(())
    }

    /// Squeezes the members and the loans into a limit, if they can be.
    fn fit(&self, members: &mut Members, resources: Resources) -> Result<()> {
        let most = resources.memory().checked_sub(self.lent.load(Relaxed)).ok_or(Error::OutOfMemory)?;
        squeeze(&mut members.0, most);
        if held_by(&members.0) <= most { Ok(()) } else { Err(Error::OutOfMemory) }
    }

    /// Keeps the other spaces waiting, and tells this one what it may use meanwhile.
    pub fn turn_of(&self, space: &Space) -> MutexGuard<'_, Members> {
        let mut members = self.members();
        members.bring_forward(space);
        members.forget_dropped();
        self.allow_last(&mut members, space);
        members
    }

    fn allow_last(&self, members: &mut Members, space: &Space) {
        let (all, Some((worker, idle))) = (self.resources(), members.0.split_last_mut()) else { return };
        squeeze(idle, all.memory() / IDLE_SHARE);
        let (elsewhere, step) = (held_by(idle) + self.lent.load(Relaxed), (all.memory() / STEPS).max(1));
        let allowance = all.with_memory(all.memory().saturating_sub(elsewhere / step * step));
        if worker.allowance.replace(allowance) != Some(allowance) {
            space.rested().limit_to(allowance);
        }
    }
}
