//! The first generation at which a region holds a live cell.
//!
//! Whether it stays empty for the next 2^k generations depends only on the cells within 2^k radii of it: its
//! light cone. So a stretch whose cone is empty, or is one that has been seen to keep clear, is jumped.
//! Any other is halved, down to single generations. A still life or a stream that lies beside the region
//! shows the same few cones again and again, and so costs a few stretches for each k.

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashSet;

use crate::base::{Control, Error, Natural, Rect, Result, Stop, ratio};
use crate::engine::Stepper;
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;
use crate::rule::grid::{Grid, Topology};
use crate::rule::{CompiledRule, Parity};
use crate::tree::store::{NodeId, Store};
use crate::tree::{State, Tree};

/// Stretches of up to 2 to this power are run on their cone alone, which spares a large pattern many short steps.
/// Longer ones are not, since a cone's cut edges break down into chaos.
const LOCAL_LOG2: u64 = 8;
/// The most cones that are remembered.
const MAX_CONES: usize = 1 << 16;

/// The cells that decide whether the region stays empty for 2^`log2` generations.
struct Cone {
    cells: Tree,
    log2: u64,
    parity: Parity,
}

impl Cone {
    /// It lasts until the next collection.
    fn key(&self) -> (NodeId, u64, Parity) {
        (self.cells.node(), self.log2, self.parity)
    }
}

/// The cones that are known to keep clear of the region.
#[derive(Default)]
struct ClearCones {
    cones: Vec<Cone>,
    keys: FxHashSet<(NodeId, u64, Parity)>,
    /// The store's counts when the keys were made.
    collections: u64,
    shortages: u64,
}

impl ClearCones {
    fn refresh(&mut self, store: &Store) {
        if self.shortages != store.shortages() || self.cones.len() >= MAX_CONES {
            *self = Self::default();
        }
        if self.collections != store.collections() {
            self.keys = self.cones.iter().map(Cone::key).collect();
        }
        (self.collections, self.shortages) = (store.collections(), store.shortages());
    }

    fn holds(&mut self, store: &Store, cone: &Cone) -> bool {
        self.refresh(store);
        cone.cells.is_empty() || self.keys.contains(&cone.key())
    }

    fn add(&mut self, store: &Store, cone: Cone) {
        self.refresh(store);
        self.keys.insert(cone.key());
        self.cones.push(cone);
    }
}

struct RegionWatch<'a> {
    region: &'a Rect,
    compiled: CompiledRule,
    grid: Option<Grid>,
    /// Whether only odd states count, as under History.
    ignores_marks: bool,
    control: Control,
    clear_cones: ClearCones,
    /// The cones of the stretches that are under way, the longest first, and the generations at which they end.
    open: Vec<(Cone, BigUint)>,
}

/// How far it is safe to go.
enum SafeDistance {
    /// The region stays empty for this many generations.
    Clear(BigUint),
    /// It first holds a cell after this many.
    Arrival(u64),
}

impl RegionWatch<'_> {
    fn cone(&self, store: &mut Store, state: &State, log2: u64) -> Result<Cone, Stop> {
        let margin = BigInt::from(self.compiled.radius) << log2;
        let mut reach = self.region.grown(&margin);
        // Past a joined edge the cone goes on elsewhere.
        let joined = self.grid.filter(|grid| grid.topology != Topology::Plane);
        if let Some(grid) = joined.filter(|grid| grid.is_left_by(&reach)) {
            reach = state.tree.extent(&grid, &margin);
        }
        let parity = self.compiled.parity(&state.generation);
        Ok(Cone { cells: state.tree.cropped(store, &reach)?, log2, parity })
    }

    fn is_occupied(&self, store: &mut Store, state: &State) -> Result<bool, Stop> {
        let inside = state.tree.cropped(store, self.region)?;
        Ok(!if self.ignores_marks { inside.odd_cells(store)? } else { inside }.is_empty())
    }

    /// Looks at most 2^`log2` generations ahead of a state in which the region is empty.
    fn look(
        &mut self,
        store: &mut Store,
        stepper: &mut Stepper,
        state: &State,
        mut log2: u64,
    ) -> Result<SafeDistance, Stop> {
        while let Some((cone, _)) = self.open.pop_if(|(_, end)| *end <= state.generation) {
            self.clear_cones.add(store, cone);
        }
        while log2 > LOCAL_LOG2 {
            self.control.check()?;
            let (cone, length) = (self.cone(store, state, log2)?, BigUint::from(1u8) << log2);
            if self.clear_cones.holds(store, &cone) {
                return Ok(SafeDistance::Clear(length));
            }
            self.open.push((cone, &state.generation + length));
            log2 -= 1;
        }
        Ok(self
            .arrival_within(store, stepper, state, log2)?
            .map_or_else(|| SafeDistance::Clear(BigUint::from(1u8) << log2), SafeDistance::Arrival))
    }

    /// The generations until a cell arrives, if that is at most 2^`log2`. The state need be right only in that cone.
    fn arrival_within(
        &mut self,
        store: &mut Store,
        stepper: &mut Stepper,
        state: &State,
        log2: u64,
    ) -> Result<Option<u64>, Stop> {
        let cone = self.cone(store, state, log2)?;
        if self.clear_cones.holds(store, &cone) {
            return Ok(None);
        }
        let (local, half) =
            (State { tree: cone.cells.clone(), generation: state.generation.clone() }, (1u64 << log2).div_ceil(2));
        if let Some(time) =
            log2.checked_sub(1).map_or(Ok(None), |shorter| self.arrival_within(store, stepper, &local, shorter))?
        {
            return Ok(Some(time));
        }
        let later = stepper.advance(store, &local, &half.into(), &self.control)?;
        let arrival = match log2.checked_sub(1) {
            Some(shorter) => self.arrival_within(store, stepper, &later, shorter)?.map(|time| half + time),
            None => self.is_occupied(store, &later)?.then_some(1),
        };
        if arrival.is_none() {
            self.clear_cones.add(store, cone);
        }
        Ok(arrival)
    }
}

impl Universe {
    /// Advances to the first generation at which `region` holds one of the pattern's cells, however briefly,
    /// and returns true. That may be the present one. If `generations` pass first, it stops there and
    /// returns false. `visit` is as in [`advance_in_stages`](Self::advance_in_stages).
    ///
    /// History's dead marks do not count. It jumps while nothing is near, and while what is near repeats itself.
    ///
    /// ```
    /// use hashlife::{Control, Pattern, Rect, Universe};
    ///
    /// let mut glider = Universe::new(Pattern::builtin("glider").unwrap());
    /// let target = Rect::new("1e12".parse()?, "1e12".parse()?, 1.into(), 1.into());
    /// assert!(glider.advance_until_alive(&target, &"2^60".parse()?, &Control::new(), |_| Ok(()))?);
    /// assert_eq!(glider.pattern().generation(), "4e12-8".parse()?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn advance_until_alive(
        &mut self,
        region: &Rect,
        generations: &Natural,
        control: &Control,
        mut visit: impl FnMut(&Pattern) -> Result<()>,
    ) -> Result<bool> {
        self.check_reach(generations)?;
        let (rule, start) = (self.pattern.rule(), self.pattern.state.generation.clone());
        let mut watch = RegionWatch {
            region,
            compiled: rule.compiled(),
            grid: rule.grid(),
            ignores_marks: self.pattern.ignores_marks(),
            control: control.muted(),
            clear_cones: ClearCones::default(),
            open: Vec::new(),
        };
        let mut has_arrived =
            self.pattern.space.edit(Some(control), |store| watch.is_occupied(store, &self.pattern.state))?;
        let mut has_retried = false;
        loop {
            let done = &self.pattern.state.generation - &start;
            control.report_fraction(ratio(&done, &generations.0));
            control.report_generation(&self.pattern.state.generation);
            if has_arrived || done == generations.0 {
                return Ok(has_arrived);
            }
            // Stretches start at multiples of their length, so that the halves of one fill it.
            let log2 = ((&generations.0 - &done).bits() - 1).min(done.trailing_zeros().unwrap_or(u64::MAX));
            match self.take_stretch(&mut watch, log2, &mut visit) {
                // The cones may be what filled the memory.
                Err(Error::OutOfMemory) if !has_retried => {
                    (watch.clear_cones, watch.open, has_retried) = (ClearCones::default(), Vec::new(), true)
                }
                outcome => (has_arrived, has_retried) = (outcome?, false),
            }
        }
    }

    /// Goes as far as is known to be safe, and tells whether a cell has then arrived.
    fn take_stretch(
        &mut self,
        watch: &mut RegionWatch<'_>,
        log2: u64,
        visit: impl FnMut(&Pattern) -> Result<()>,
    ) -> Result<bool> {
        let Pattern { space, state, .. } = &self.pattern;
        let (length, arrives) = match space.run(|store, stepper| watch.look(store, stepper, state, log2))? {
            SafeDistance::Clear(length) => (length, false),
            SafeDistance::Arrival(time) => (time.into(), true),
        };
        self.advance_in_stages(&Natural(length), &watch.control, visit).map(|()| arrives)
    }
}
