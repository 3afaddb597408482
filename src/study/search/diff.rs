//! Compares two patterns, allowing for where they are, how they are turned, and their phase.

use crate::base::{Integer, Natural, Offset, Result, Stop, Transform};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::tree::store::Store;
use crate::tree::{SetOperation, Tree};

/// A way in which two patterns may differ and still count as equal. See [`Pattern::diff`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Leeway {
    /// Their position.
    Shift,
    /// Any [`Transform`].
    Symmetry,
    /// The phase of a periodic pattern, whose period is at most 100,000. Unless the phase in hand fits, the
    /// comparison times out if the first pattern cannot be [identified](crate::Universe::identify).
    Phase,
}

/// What is done to one pattern to lay it on another, in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mapping {
    /// The generations by which it is advanced.
    pub phase: u64,
    /// How it is turned about the cell (0, 0).
    pub transform: Transform,
    /// The cells by which it is moved right.
    pub dx: Integer,
    /// The cells by which it is moved down.
    pub dy: Integer,
}

/// How two patterns compare. See [`Pattern::diff`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// Whether they have the same cells, once the first is mapped.
    pub equal: bool,
    /// The mapping that makes them equal. If there is none, it is at most a shift that lines up their
    /// bounding boxes, where that is allowed and leaves fewer cells that differ.
    pub mapping: Mapping,
    /// The cells of the first pattern, mapped, that the second lacks or has in another state.
    pub only_in_first: Pattern,
    /// The same the other way round.
    pub only_in_second: Pattern,
    /// Whether phases were to be tried, and the first pattern was proved to have no period.
    pub lacks_period: bool,
}

impl Diff {
    /// The number of cells that differ.
    pub fn differing(&self) -> Result<Natural> {
        Ok(self.only_in_first.union(&self.only_in_second)?.population())
    }
}

/// The transform and the shift that take one tree to another, if any of those allowed do.
fn congruence(
    store: &mut Store,
    rule: &Rule,
    [from, to]: [&Tree; 2],
    leeway: &[Leeway],
) -> Result<Option<(Transform, Offset)>, Stop> {
    let (Some(ours), Some(theirs)) = (from.bounds(store), to.bounds(store)) else {
        return Ok((from == to).then(Default::default));
    };
    let transforms = Transform::ALL
        .into_iter()
        .filter(|&transform| transform == Transform::Identity || leeway.contains(&Leeway::Symmetry));
    for transform in transforms {
        let turned = ours.transformed(transform);
        let shift = theirs.corner().minus(&turned.corner());
        let is_allowed =
            (shift.is_zero() || leeway.contains(&Leeway::Shift)) && rule.keeps_shapes(transform.symmetry(), &shift);
        let is_plausible = is_allowed && turned.translated(&shift) == theirs;
        if is_plausible && from.transformed(store, transform.symmetry(), &ours, &theirs.corner())? == *to {
            return Ok(Some((transform, shift)));
        }
    }
    Ok(None)
}

/// The cells of each tree that the other lacks, or has in another state.
fn mismatches(store: &mut Store, a: &Tree, b: &Tree) -> Result<[Tree; 2], Stop> {
    Ok([a.combined(store, SetOperation::Mismatch, b)?, b.combined(store, SetOperation::Mismatch, a)?])
}

/// No shift, or one that lines up the first or the last corners of two trees: whichever leaves the fewest differences.
fn best_shift(store: &mut Store, rule: &Rule, from: &Tree, to: &Tree) -> Result<Offset, Stop> {
    let Some((ours, theirs)) = from.bounds(store).zip(to.bounds(store)) else { return Ok(Offset::default()) };
    let last_corners = Offset::new(&theirs.right - &ours.right, &theirs.bottom - &ours.bottom);
    let mut tried = Vec::new();
    for shift in [Offset::default(), theirs.corner().minus(&ours.corner()), last_corners]
        .into_iter()
        .filter(|shift| rule.allows_shift(shift))
    {
        let shifted = from.shifted(store, &shift)?;
        let [ours, theirs] = mismatches(store, &shifted, to)?;
        tried.push((ours.union(store, &theirs)?.population(store), shift));
    }
    Ok(tried.into_iter().min_by(|a, b| a.0.cmp(&b.0)).map(|(_, shift)| shift).unwrap_or_default())
}

impl Pattern {
    /// Compares its cells with those of another pattern in the same rule, whatever their generations.
    ///
    /// ```
    /// use hashlife::{Leeway, Pattern, Transform};
    ///
    /// let (glider, mirrored): (Pattern, Pattern) = ("bo$2bo$3o!".parse()?, "bo$o$3o!".parse()?);
    /// assert_eq!(glider.diff(&mirrored, &[])?.only_in_first.cells(9), Some(vec![(2, 1)]));
    /// let diff = glider.diff(&mirrored, &[Leeway::Shift, Leeway::Symmetry])?;
    /// assert_eq!((diff.equal, diff.mapping.transform, diff.mapping.dx), (true, Transform::FlipX, 2.into()));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn diff(&self, other: &Self, leeway: &[Leeway]) -> Result<Diff> {
        self.joining(other)?.diff_in_its_rule(other, leeway)
    }

    fn diff_in_its_rule(&self, other: &Self, leeway: &[Leeway]) -> Result<Diff> {
        let theirs = self.operand(other)?;
        let mapping_among = |phases: u64| -> Result<Option<Mapping>> {
            for phase in self.phases(phases, other.background())? {
                let (phase, pattern) = phase?;
                if let Some((transform, shift)) =
                    self.edit(|store| Ok(congruence(store, self.rule(), [&pattern.state.tree, &theirs], leeway)?))?
                {
                    return Ok(Some(Mapping { phase, transform, dx: Integer(shift.x), dy: Integer(shift.y) }));
                }
            }
            Ok(None)
        };
        // The period may take long to find, so the phase in hand goes first.
        let has_phases = leeway.contains(&Leeway::Phase);
        let mut mapping = if has_phases && self.background() != other.background() { None } else { mapping_among(1)? };
        let mut lacks_period = false;
        if has_phases && mapping.is_none() {
            let period = self.period()?;
            (mapping, lacks_period) = (mapping_among(period.unwrap_or(1))?, period.is_none());
        }
        if let Some(mapping) = mapping {
            let nothing = self.built(|store, _| Ok(Tree::empty(store)))?;
            return Ok(Diff {
                equal: true,
                mapping,
                only_in_first: nothing.clone(),
                only_in_second: nothing,
                lacks_period,
            });
        }
        // On a grid, a shift could put cells outside it.
        let shift = match leeway.contains(&Leeway::Shift) && self.rule().grid().is_none() {
            true => self.edit(|store| Ok(best_shift(store, self.rule(), &self.state.tree, &theirs)?))?,
            false => Offset::default(),
        };
        let ours = self.edit(|store| Ok(self.state.tree.shifted(store, &shift)?))?;
        let [only_ours, only_theirs] = self.edit(|store| Ok(mismatches(store, &ours, &theirs)?))?;
        Ok(Diff {
            equal: false,
            mapping: Mapping { dx: Integer(shift.x), dy: Integer(shift.y), ..Mapping::default() },
            only_in_first: self.built(|_, _| Ok(only_ours))?,
            only_in_second: self.built(|_, _| Ok(only_theirs))?,
            lacks_period,
        })
    }
}
