//! The base case of Larger than Life: a square is spread over a [patch](Patch), stepped there, and its centre interned.
//!
//! Up to range 16 the square is four leaves. Beyond that it is the smallest whose centre is known a generation later.

use std::sync::Arc;

use super::base_case::Inside;
use super::task::Halt;
use super::worker::Worker;
use crate::base::Offset;
use crate::engine::kernel::{Area, Nanoseconds, Patch, SumRule, SumScratch};
use crate::rule::larger::LargerThanLife;
use crate::rule::{Parity, Rule};
use crate::tree::store::quadrant::{ALL, column, row};
use crate::tree::store::{Leaf, MAX_PLANES, NodeId, Reader};
use crate::tree::{Level, ROW_OFFSET};

/// What counts as one node's work, toward the next look at the clock.
const NODE_COST: Nanoseconds = 100;

pub(in crate::engine) struct PatchRule {
    rule: Arc<LargerThanLife>,
    pub planes: usize,
    strobes: bool,
    /// Every square starts at an even number of cells from the tree's centre, so one answer serves for all.
    is_corner_odd: bool,
}

impl PatchRule {
    pub fn new(rule: &Rule) -> Option<Self> {
        let (planes, strobes) = (rule.planes(), rule.compiled().strobes);
        let is_corner_odd = rule.is_odd_cell(&Offset::new(0, ROW_OFFSET));
        rule.larger().map(|rule| Self { rule: rule.clone(), planes, strobes, is_corner_odd })
    }

    /// For coordinates that are counted from the corner of any square.
    pub fn at(&self, parity: Parity) -> SumRule<'_> {
        SumRule { sums: self.rule.running_sums(), parity, is_origin_odd: self.is_corner_odd }
    }

    pub fn parity_after(&self, parity: Parity, generations: u32) -> Parity {
        if self.strobes { parity.after(generations.into()) } else { parity }
    }

    /// Light crosses at most 2 to this power cells in a generation.
    pub fn speed_log2(&self) -> u32 {
        self.rule.neighbourhood.extent().0.unsigned_abs().next_power_of_two().ilog2()
    }

    /// Where the background alternates, a RESULT is at least two generations on, so that all start from an even one.
    pub fn base(&self) -> Level {
        Level(self.speed_log2() + 2 + u32::from(self.strobes)).max(Level::BASE)
    }

    /// What one thread's base cases take.
    pub fn bytes(&self) -> u64 {
        let side = 1 << self.base().0;
        2 * (side * side) as u64 + self.at(Parity::Even).scratch_bytes(side)
    }
}

/// Two generations of a square, which are made when first needed.
#[derive(Default)]
pub(super) struct Patches {
    pair: Option<[Patch; 2]>,
    scratch: SumScratch,
}

fn quadrant_corner((left, top): (i64, i64), level: Level, quadrant: usize) -> (i64, i64) {
    let half = 1 << level.below().0;
    (left + half * column(quadrant) as i64, top + half * row(quadrant) as i64)
}

fn spread(store: Reader<'_>, node: NodeId, level: Level, corner: (i64, i64), patch: &mut Patch) {
    if node.is_empty() {
        return;
    }
    if level == Level::LEAF {
        let planes = store.planes(node).into_iter().enumerate().filter(|(_, plane)| !plane.is_empty());
        return planes.for_each(|(bit, plane)| patch.add_plane(corner, bit, store.leaf(plane)));
    }
    for (quadrant, child) in store.children(node).into_iter().enumerate() {
        spread(store, child, level.below(), quadrant_corner(corner, level, quadrant), patch);
    }
}

impl Worker<'_> {
    /// The centre of a square some generations later, and whether that has a new leaf.
    pub(super) fn advance_patch(
        &mut self,
        rule: &PatchRule,
        square: NodeId,
        generations: u32,
        inside: Option<&Inside>,
    ) -> Result<(NodeId, bool), Halt> {
        let (side, mut patches) = (1 << self.base.0, std::mem::take(&mut self.patches));
        let (whole, centre) = (Area::square((0, 0), side), Area::square((side / 4, side / 4), side / 2));
        let inside = inside.map_or(whole, |[columns, rows]| {
            let [left, top, right, bottom] = [columns.start, rows.start, columns.end, rows.end].map(|edge| edge as i64);
            Area { left, top, right, bottom }
        });
        let [present, next] = patches.pair.get_or_insert_with(|| [whole; 2].map(Patch::new));
        present.clear();
        spread(self.store.reader(), square, self.base, (0, 0), present);
        for done in 0..generations {
            let step = rule.at(rule.parity_after(self.plan.parity, done));
            let (to_go, (across, down)) = (i64::from(generations - 1 - done), step.sums.extent);
            let light_cone = centre.grown((to_go * across, to_go * down));
            next.clear();
            self.kernel.step_patch(step, &[(present, (0, 0))], light_cone.within(inside), next, &mut patches.scratch);
            self.count_work(step.cost_of(present.occupied()) / NODE_COST);
            std::mem::swap(present, next);
        }
        let mut new_leaves = 0;
        let node = self.intern(present, rule.planes, self.base.below(), (centre.left, centre.top), &mut new_leaves);
        self.patches = patches;
        Ok((node?, new_leaves > 0))
    }

    fn intern(
        &mut self,
        patch: &Patch,
        planes: usize,
        level: Level,
        corner: (i64, i64),
        new_leaves: &mut u64,
    ) -> Result<NodeId, Halt> {
        let mut node = [NodeId::EMPTY];
        if Area::square(corner, 1 << level.0).within(patch.occupied()).is_empty() {
            return Ok(NodeId::EMPTY);
        } else if level == Level::LEAF {
            let (mut leaves, mut stack) = ([Leaf::EMPTY; MAX_PLANES], [NodeId::EMPTY; MAX_PLANES]);
            (0..planes).for_each(|bit| leaves[bit] = patch.plane(corner, bit));
            *new_leaves += self.store.intern_leaves(&leaves[..planes], &mut stack[..planes])?;
            self.store.stack_all(&stack[..planes], planes, &mut self.quads, &mut node)?;
        } else {
            let mut children = [NodeId::EMPTY; 4];
            for quadrant in ALL {
                let corner = quadrant_corner(corner, level, quadrant);
                children[quadrant] = self.intern(patch, planes, level.below(), corner, new_leaves)?;
            }
            self.store.join_all(&[children], &mut node)?;
        }
        Ok(node[0])
    }
}
