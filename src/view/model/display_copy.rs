//! A copy of the engine's pattern that frames are drawn from.
//!
//! A step holds the engine's store for as long as it lasts, so the page is shown another store. That takes in only
//! the nodes which it has not seen before.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustc_hash::FxHashMap;

use super::document::Document;
use super::population_plot::PopulationLog;
use crate::base::{Natural, Rect, Resources, Result};
use crate::pattern::Pattern;
use crate::pattern::space::Space;
use crate::tree::State;
use crate::tree::store::{NodeId, Store};
use crate::tree::weights::Weights;

/// A pattern that can be drawn and measured while the engine works.
#[derive(Clone)]
pub(crate) struct Scene {
    pub pattern: Pattern,
    pub population: Natural,
    pub bounds: Option<Rect>,
    /// With the count of the store's collections when they were found.
    weights: Arc<Mutex<(Weights, u64)>>,
}

impl Scene {
    pub fn with_weights<T>(&self, work: impl FnOnce(&Store, &mut Weights) -> T) -> T {
        let store = self.pattern.store();
        let mut weights = self.weights.lock().unwrap_or_else(PoisonError::into_inner);
        if weights.1 != store.collections() {
            *weights = (Weights::default(), store.collections());
        }
        work(&store, &mut weights.0)
    }
}

pub(crate) struct DisplayCopy {
    /// The space whose patterns it copies.
    source: Weak<Space>,
    space: Arc<Space>,
    weights: Arc<Mutex<(Weights, u64)>>,
    state_names: Arc<[String]>,
    copies: FxHashMap<NodeId, NodeId>,
    /// Those of the source's store and of its own, when the copies were made.
    collections: [u64; 2],
}

impl DisplayCopy {
    /// For the patterns that share a space with this one.
    pub fn new(pattern: &Pattern, resources: Resources) -> Result<Self> {
        Ok(Self {
            source: Arc::downgrade(&pattern.space),
            space: Arc::new(Space::new(Store::new(resources)?, pattern.rule().clone())?),
            weights: Arc::default(),
            state_names: pattern.rule().state_names().into(),
            copies: FxHashMap::default(),
            collections: [0; 2],
        })
    }

    pub fn copy_of(&mut self, pattern: &Pattern) -> Result<Pattern> {
        if self.source.as_ptr() != Arc::as_ptr(&pattern.space) {
            *self = Self::new(pattern, self.space.resources())?;
        }
        // Only the engine's thread writes to either store, so their order does not matter.
        let from = pattern.store();
        let copy = |store: &mut Store| {
            let collections = [from.collections(), store.collections()];
            if std::mem::replace(&mut self.collections, collections) != collections {
                self.copies.clear();
            }
            pattern.state.tree.copied_after(&mut self.copies, &from, store)
        };
        let tree = self.space.edit(None, |store| store.retrying(copy))?;
        let state = State { tree, generation: pattern.state.generation.clone() };
        Ok(Pattern { space: self.space.clone(), state, control: None, ..pattern.clone() })
    }

    /// Readies a document for the page, and adds its population to its trace.
    pub fn show(&mut self, document: &mut Document) -> Result<Shown> {
        let scene = self.scene_of(&document.pattern)?;
        let floating = match &document.floating {
            Some(floating) => Some((floating.rect.clone(), self.copy_of(&floating.apart_from(&document.pattern))?)),
            None => None,
        };
        document.populations.record(scene.pattern.generation(), scene.population.clone());
        let (title, populations, state_names) =
            (document.title.clone(), document.populations.clone(), self.state_names.clone());
        let start = document.start_on_show().map(Arc::downgrade).unwrap_or_default();
        Ok(Shown { start, scene, document: document.number, title, populations, floating, state_names })
    }

    pub fn scene_of(&mut self, pattern: &Pattern) -> Result<Scene> {
        let pattern = self.copy_of(pattern)?;
        let (population, bounds) = (pattern.population(), pattern.bounding_box());
        Ok(Scene { pattern, population, bounds, weights: self.weights.clone() })
    }
}

/// What frames are drawn from.
pub(crate) struct Shown {
    pub scene: Scene,
    /// The document's number.
    pub document: u64,
    pub title: Option<Arc<str>>,
    pub populations: PopulationLog,
    /// The cells that float, and the selection that holds them.
    pub floating: Option<(Rect, Pattern)>,
    pub state_names: Arc<[String]>,
    /// The version of a drawing that it is, if it may be one.
    pub start: Weak<Pattern>,
}

impl Shown {
    /// The cells of a selection, without any that they float over.
    pub fn selected(&self, rect: &Rect) -> Result<Pattern> {
        match &self.floating {
            Some((selection, cells)) if selection == rect => Ok(cells.clone()),
            _ => self.scene.pattern.cropped(rect),
        }
    }
}
