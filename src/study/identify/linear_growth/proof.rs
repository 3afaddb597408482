//! Proves that a web goes on stretching for ever, with some period P.
//!
//! In P generations joint i moves by d(i), and the strand from i to j lengthens by its *pitch*, d(j) - d(i). Two things
//! are checked, cell for cell:
//!
//! 1. The pattern is a *core* at each joint, and for each strand a row of copies of one unit, a pitch apart.
//! 2. P generations later it is the same with each core moved by its d, and one more copy in each row.
//!
//! Let M(k) be that model after k periods. Let Z(i) be core i with its rows going on for ever, away from it. A cell's state
//! P generations on depends on the *window* that light crosses in that time. Cores lie within `reach` of their joints, and rows
//! within `width` of their lines, and that distance is less than both. So a window sees only parts whose joint or line is within twice
//! `reach`. Parts that do not touch are at least 32 times `reach` apart, and draw apart for ever. Therefore:
//!
//! - Each window of M(k) sees only one joint's core and rows, far from their other ends. So it is a window of Z(i) moved
//!   by k d(i), and what M(k + 1) has there is Z(i) moved by (k + 1) d(i).
//! - Each window of Z(i) occurs in that way in M(0). Its rows have parted before an eighth of their length, and
//!   from there on each repeats with its pitch.
//!
//! By the second point and check 2, Z(i) becomes itself moved by d(i). By the first, M(k) then becomes M(k + 1).

use std::ops::Range;

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

use super::{Web, around};
use crate::base::Offset;
use crate::objects::Result;
use crate::study::identify::subject::Subject;
use crate::tree::Tree;
use crate::tree::store::Store;

/// A strand, as copies of the unit at its middle. They are numbered from there toward its second joint.
pub(super) struct Row {
    unit: Tree,
    pitch: Offset,
    /// The copies that reach to within half of the web's `reach` of each end.
    pub numbers: Range<BigInt>,
}

impl Row {
    /// `tree` is the web's pattern, or that less than a period later.
    pub fn of(store: &mut Store, web: &Web, tree: &Tree, strand: [usize; 2], period: &BigUint) -> Result<Self> {
        let (axis, pitch) = (web.sketch.axis(strand), web.pitch(strand, period));
        let (step, span) =
            (pitch.along(axis).abs(), web.places[strand[1]].minus(&web.places[strand[0]]).along(axis).abs());
        let each_way: BigInt = (span - &web.reach) / 2 / &step;
        let start: BigInt = -&step / 2;
        let unit = tree.cropped(store, &web.stretch(strand, start.clone(), start + step))?;
        Ok(Self { unit, pitch, numbers: -&each_way..each_way + 1 })
    }

    /// The copies between two numbers, in either order.
    pub fn copies(&self, store: &mut Store, Range { start, end }: &Range<BigInt>) -> Result<Tree> {
        let times = |count: &BigInt| Offset::new(&self.pitch.x * count, &self.pitch.y * count);
        let (mut row, mut copies, wanted) = (self.unit.clone(), BigInt::from(1), (end - start).abs());
        if wanted < copies {
            return Ok(Tree::empty(store));
        }
        while copies < wanted {
            let more = copies.clone().min(&wanted - &copies);
            let further = row.shifted(store, &times(&more))?;
            (row, copies) = (row.union(store, &further)?, copies + more);
        }
        Ok(row.shifted(store, &times(start.min(end)))?)
    }
}

/// `period` suits every joint's velocity, and is even. Light crosses at most a quarter of the web's width in it.
pub(super) fn holds(subject: &mut Subject<'_>, web: &Web, period: &BigUint) -> Result<bool> {
    // A grid looks the same only along an axis on which it has no edges.
    let edges = subject.rule.grid().map_or([0; 2], |grid| [grid.width, grid.height]);
    if web.sketch.joints.iter().any(|velocity| (0..2).any(|axis| edges[axis] != 0 && velocity[axis] != 0)) {
        return Ok(false);
    }
    if !(0..web.places.len()).all(|joint| subject.rule.allows_shift(&web.sketch.travel(joint, period))) {
        return Ok(false);
    }
    let store = &mut *subject.store;
    let (mut rest, mut next) = (web.state.tree.clone(), Tree::empty(store));
    let mut add_moved = |store: &mut Store, part: &Tree, joint: usize| -> Result<()> {
        let moved = part.shifted(store, &web.sketch.travel(joint, period))?;
        next = next.union(store, &moved)?;
        Ok(())
    };
    for &strand in &web.sketch.strands {
        let row = Row::of(store, web, &web.state.tree, strand, period)?;
        let row = row.copies(store, &row.numbers)?;
        if !row.difference(store, &web.state.tree)?.is_empty() {
            return Ok(false);
        }
        rest = rest.difference(store, &row)?;
        strand.into_iter().try_for_each(|joint| add_moved(store, &row, joint))?;
    }
    for (joint, place) in web.places.iter().enumerate() {
        let core = rest.cropped(store, &around(place, &web.reach))?;
        rest = rest.difference(store, &core)?;
        add_moved(store, &core, joint)?;
    }
    Ok(rest.is_empty() && subject.advance(&web.state, period.clone())?.tree == next)
}
