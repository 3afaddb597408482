//! Runs a pattern backwards, as far as it is made of things that have one plain past.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer as _;
use num_traits::{CheckedSub, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use crate::base::digits::{counted, grouped};
use crate::base::{Error, Integer, Natural, Offset, Result};
use crate::objects::{Catalogue, Cell, Encounter, Listed, Part, last_interaction, offset, periodic_parts, split};
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;
use crate::rule::family::history::{MARKED_DEAD, MARKED_LIVE, START};
use crate::tree::SetOperation;

impl Pattern {
    /// The pattern some generations earlier. Each of its [objects](Self::objects) is run backwards, and the result is
    /// proved by running it forwards. It fails if two would have met, or if it is neither made of periodic objects nor periodic as a whole.
    ///
    /// The generation stops at 0, or at 1 where a background that alternates needs that. Marks of History stay where they are.
    ///
    /// ```
    /// let glider = hashlife::Pattern::builtin("glider").unwrap();
    /// assert_eq!(glider.rewound(&40.into())?, glider.shifted(&(-10).into(), &(-10).into())?);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn rewound(&self, generations: &Natural) -> Result<Self> {
        if generations.0.is_zero() {
            return Ok(self.clone());
        }
        let studied = self.as_studied()?;
        let mut earlier = studied.earlier_cells(&generations.0)?;
        if studied.rule() != self.rule() {
            earlier = self.difference(&studied.difference(&earlier)?)?.union(&earlier.difference(&studied)?)?;
            earlier = earlier.with_marks_of(self)?;
        }
        let mut rewound = self.clone();
        (rewound.state.tree, rewound.state.generation) = (earlier.state.tree, self.generation_before(&generations.0));
        Ok(rewound)
    }

    /// Under History, a marked cell stays so when it dies or is born.
    fn with_marks_of(&self, other: &Self) -> Result<Self> {
        let tree = self.edit(|store| {
            let (mut tree, live) = (self.state.tree.clone(), self.state.tree.odd_cells(store)?);
            for (old, new) in [(MARKED_LIVE, MARKED_DEAD), (START, MARKED_DEAD), (MARKED_DEAD, MARKED_LIVE)] {
                let operation = if new == MARKED_LIVE { SetOperation::Intersection } else { SetOperation::Difference };
                let changed = other.state.tree.cells_in(store, old)?.combined(store, operation, &live)?;
                let marked = changed.all_in(store, new)?;
                tree = tree.union(store, &marked)?;
            }
            Ok(tree)
        })?;
        let mut marked = self.clone();
        marked.state.tree = tree;
        Ok(marked)
    }

    fn generation_before(&self, generations: &BigUint) -> BigUint {
        let is_odd = self.rule().compiled().strobes && self.state.generation.bit(0) != generations.bit(0);
        self.state.generation.checked_sub(generations).unwrap_or(u8::from(is_odd).into())
    }

    fn run_for(self, generations: BigUint) -> Result<Self> {
        let (control, mut universe) = (self.control(), Universe::new(self));
        universe.advance_with(&Natural(generations), &control)?;
        Ok(universe.pattern)
    }

    /// A pattern in the same store with the earlier cells, at whatever generation.
    fn earlier_cells(&self, generations: &BigUint) -> Result<Self> {
        let fault = match self.listed() {
            Err(fault) => fault,
            Ok(listed) => match periodic_parts(&listed.lists, &mut Catalogue::default(), &listed.cells)? {
                (parts, rest) if rest.is_empty() => return self.parts_rewound(&listed, &parts, generations),
                (_, rest) => {
                    let (cells, Offset { x, y }) = (counted(rest.len(), "cell"), listed.origin.plus(&offset(rest[0])));
                    Error::invalid(format!(
                        "the pattern is not made of periodic objects, so it has no one past: it has {cells} in none, \
                         from ({}, {}) on",
                        grouped(x),
                        grouped(y)
                    ))
                }
            },
        };
        let analysis = Universe::new(self.clone()).identify(&self.control())?;
        self.control().check()?;
        let motion = analysis.motion.filter(|_| analysis.pre_period == Some(0.into())).ok_or(fault)?;
        let laps = generations.div_ceil(&motion.period.0);
        let back = |shift: &Integer| Integer(-&shift.0 * BigInt::from(laps.clone()));
        self.clone().run_for(&laps * &motion.period.0 - generations)?.shifted(&back(&motion.dx), &back(&motion.dy))
    }

    fn parts_rewound(&self, listed: &Listed, parts: &[Part], generations: &BigUint) -> Result<Self> {
        let Listed { lists, origin, .. } = listed;
        let mut by_shift = FxHashMap::<Offset, Vec<Cell>>::default();
        for part in parts {
            let (laps, phase) = (-BigInt::from(generations.clone())).div_mod_floor(&part.period.into());
            let cells = lists.advance(part.cells.clone(), 0..phase.to_i64().unwrap_or(0))?;
            by_shift.entry(Offset::new(&laps * part.shift.x, &laps * part.shift.y)).or_default().extend(cells);
        }
        let mut earlier = self.with_cells(origin, &[])?;
        for (Offset { x, y }, cells) in by_shift {
            earlier = earlier.union(&self.with_cells(origin, &cells)?.shifted(&Integer(x), &Integer(y))?)?;
        }
        // Objects that meet may make a mess that takes far longer to run than to foresee.
        let catalogue = &mut Catalogue::default();
        let is_small =
            parts.iter().map(|part| part.cells.len() * part.period as usize).sum::<usize>() <= lists.max_cells;
        let objects = parts
            .iter()
            .filter(|_| is_small)
            .map(|part| part.object(lists, catalogue))
            .collect::<Result<Option<Vec<_>>, _>>()?;
        let times = generations.to_i64().map_or(i64::MIN, |generations| -generations)..=-1;
        if let Some(objects) = objects
            && let Ok(Some(interaction)) = last_interaction(lists, &objects, times.clone())
        {
            // The message names them as `objects` does, unless only what lay side by side would have met.
            let finest =
                objects.iter().map(|object| split(lists, catalogue, object)).collect::<Result<Vec<_>, _>>()?.concat();
            let (interaction, objects) = match last_interaction(lists, &finest, times) {
                Ok(Some(interaction)) => (interaction, finest),
                _ => (interaction, objects),
            };
            return Err(Error::invalid(Encounter::of(interaction, &objects, self.rule(), listed)?.to_string()));
        }
        let mut start = earlier.clone();
        start.state.generation = self.generation_before(generations);
        match start.run_for(generations.clone())?.has_same_cells(self) {
            true => Ok(earlier),
            false => {
                Err(Error::invalid("the objects, each run backwards, do not lead to the pattern: some would have met"))
            }
        }
    }
}
