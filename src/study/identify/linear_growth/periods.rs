//! The least periods in a web that has been proved. Each divides one that is known, so it is enough to try each prime.

use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Web, around};
use crate::objects::Result;
use crate::study::identify::cycle::least_divisor;
use crate::study::identify::subject::Subject;
use crate::tree::Tree;

/// For each joint, the least time after which it and its strands are the same, moved on.
pub(super) fn of_joints(subject: &mut Subject<'_>, web: &Web, period: BigUint) -> Result<Vec<BigUint>> {
    // The pattern after some generations.
    let mut later = FxHashMap::<BigUint, Tree>::default();
    let mut recurs = |joint: usize, generations: &BigUint| -> Result<bool> {
        let by = web.sketch.travel(joint, generations);
        if (generations.is_odd() && !subject.lists.can_recur_after(1)) || !subject.rule.allows_shift(&by) {
            return Ok(false);
        }
        if !later.contains_key(generations) {
            later.insert(generations.clone(), subject.advance(&web.state, generations.clone())?.tree);
        }
        // Past `reach` a joint's rows are apart, and each only repeats itself. So twice that shows all of it.
        let part = around(&web.places[joint], &(&web.reach * 2));
        let before = web.state.tree.cropped(subject.store, &part)?.shifted(subject.store, &by)?;
        Ok(later[generations].cropped(subject.store, &part.translated(&by))? == before)
    };
    let joints = 0..web.sketch.len();
    // Most factors are no joint's, and one run can show that for all.
    let common = least_divisor(period, &web.sketch.denominator.unsigned_abs().into(), |generations| {
        joints.clone().try_fold(true, |all, joint| Ok(all && recurs(joint, generations)?))
    })?;
    joints.map(|joint| least_divisor(common.clone(), &web.sketch.beat(joint), |time| recurs(joint, time))).collect()
}
