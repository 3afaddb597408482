//! The least periods in a web that has been proved. Each divides one that is known, so it is enough to try each prime.

use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Web, around};
use crate::objects::Result;
use crate::study::identify::cycle::least_divisor;
use crate::study::identify::subject::Subject;
use crate::tree::State;

/// Compares parts of a web with what they become.
struct Trials<'a> {
    web: &'a Web,
    /// The pattern after some generations.
    later: FxHashMap<BigUint, State>,
}

impl Trials<'_> {
    /// Past `reach` a joint's rows are apart, and each only repeats itself. So twice that shows all of it.
    fn joint_recurs(&mut self, subject: &mut Subject<'_>, joint: usize, generations: &BigUint) -> Result<bool> {
        if generations.is_odd() && !subject.lists.can_recur_after(1) {
            return Ok(false);
        }
        if !self.later.contains_key(generations) {
            self.later.insert(generations.clone(), subject.advance(&self.web.state, generations.clone())?);
        }
        let (part, by) = (around(&self.web.places[joint], &(&self.web.reach * 2)), self.web.shift(joint, generations));
        let before = self.web.state.tree.cropped(subject.store, &part)?.shifted(subject.store, &by)?;
        Ok(self.later[generations].tree.cropped(subject.store, &part.translated(&by))? == before)
    }
}

/// For each joint, the least time after which it and its strands are the same, moved on.
pub(super) fn of_joints(subject: &mut Subject<'_>, web: &Web, period: BigUint) -> Result<Vec<BigUint>> {
    let (mut trials, joints) = (Trials { web, later: FxHashMap::default() }, 0..web.sketch.len());
    // Most factors are no joint's, and one run can show that for all.
    let common = least_divisor(period, &web.sketch.denominator.unsigned_abs().into(), |generations| {
        joints.clone().try_fold(true, |all, joint| Ok(all && trials.joint_recurs(subject, joint, generations)?))
    })?;
    let of_joint = |joint| {
        least_divisor(common.clone(), &web.sketch.beat(joint), |generations| {
            trials.joint_recurs(subject, joint, generations)
        })
    };
    joints.map(of_joint).collect()
}
