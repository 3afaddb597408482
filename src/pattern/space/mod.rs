//! What patterns share: one store and one stepper, for one rule.
//!
//! The RESULTs in a store make sense only to the stepper that made them, so the two never part.
//! Locks are taken in one order: a workspace's turn, stores by their addresses, and a store before its
//! stepper. None is held while a caller's closure runs.

pub(crate) mod shared_limit;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::base::{Control, Resources, Stop};
use crate::engine::Stepper;
use crate::rule::Rule;
use crate::tree::Tree;
use crate::tree::store::{Purpose, Store};
use shared_limit::{Members, SharedLimit};

pub(crate) struct Space {
    pub rule: Rule,
    /// That of its workspace, unless it has a limit of its own.
    pub shared_limit: Option<Arc<SharedLimit>>,
    store: RwLock<Store>,
    /// Made when first needed, since it compiles the rule.
    stepper: OnceLock<Mutex<Stepper>>,
}

impl Space {
    /// For a store that has no RESULTs yet. It fails if the rule's transitions do not fit beside that.
    pub fn new(mut store: Store, rule: Rule) -> Result<Self, Stop> {
        store.set_aside(Purpose::Rule, rule.bytes())?;
        Ok(Self { rule, shared_limit: None, store: RwLock::new(store), stepper: OnceLock::new() })
    }

    /// No lock on the store may be held.
    pub fn resources(&self) -> Resources {
        self.store().resources()
    }

    pub fn store(&self) -> RwLockReadGuard<'_, Store> {
        self.store.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn store_mut(&self) -> RwLockWriteGuard<'_, Store> {
        self.store.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// It must be held while the store may grow.
    fn turn(&self) -> Option<MutexGuard<'_, Members>> {
        self.shared_limit.as_ref().map(|limit| limit.turn_of(self))
    }

    /// The store, once the stepper has let go of what it keeps between stages: its tiles and its threads.
    fn rested(&self) -> RwLockWriteGuard<'_, Store> {
        let mut store = self.store_mut();
        if self.stepper.get().is_some() {
            self.stepper().free_caches(&mut store);
        }
        store
    }

    /// Frees all that its patterns do not need, and returns the bytes that are left.
    pub fn slim(&self) -> u64 {
        let mut store = self.rested();
        store.slim();
        store.footprint()
    }

    pub fn stepper(&self) -> MutexGuard<'_, Stepper> {
        let stepper = self.stepper.get_or_init(|| Mutex::new(Stepper::new(&self.rule)));
        stepper.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does some work with the store and the stepper to itself.
    pub fn run<T>(&self, work: impl FnOnce(&mut Store, &mut Stepper) -> T) -> T {
        let (_turn, mut store) = (self.turn(), self.store_mut());
        work(&mut store, &mut self.stepper())
    }

    /// Makes new trees, until `control` says to stop.
    pub fn edit<T, E: From<Stop>>(
        &self,
        control: Option<&Control>,
        work: impl FnOnce(&mut Store) -> Result<T, E>,
    ) -> Result<T, E> {
        control.map_or(Ok(()), Control::check)?;
        let (_turn, mut store) = (self.turn(), self.store_mut());
        store.replace_control(control.cloned());
        store.tidy();
        let outcome = work(&mut store);
        store.replace_control(None);
        outcome
    }

    /// Takes a lock here and one on another space, in the order that all threads follow.
    fn in_order<'a, A>(&'a self, lock: fn(&'a Self) -> A, other: &'a Self) -> (A, RwLockReadGuard<'a, Store>) {
        if std::ptr::from_ref(self) < other {
            (lock(self), other.store())
        } else {
            let theirs = other.store();
            (lock(self), theirs)
        }
    }

    /// Whether a tree here has the same cells as one in any space.
    pub fn holds_the_same(&self, ours: &Tree, other: &Self, theirs: &Tree) -> bool {
        if std::ptr::eq(self, other) {
            // A collection on another thread renumbers the roots one by one.
            let _unchanging = self.store();
            return ours == theirs;
        }
        let (store, other_store) = self.in_order(Self::store, other);
        ours.equals(&store, theirs, &other_store)
    }

    /// A tree of any space, as one of this.
    pub fn adopt(&self, tree: &Tree, home: &Self, control: Option<&Control>) -> Result<Tree, Stop> {
        if std::ptr::eq(self, home) {
            return Ok(tree.clone());
        }
        let _turn = self.turn();
        let (mut store, from) = self.in_order(Self::store_mut, home);
        store.replace_control(control.cloned());
        let copy = store.retrying(|store| tree.copied(&from, store));
        store.replace_control(None);
        copy
    }
}
