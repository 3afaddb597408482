//! Decides when a jump has one thread, and when it has all.
//!
//! Helpers take milliseconds to repay their start. And where few nodes are ready at once, they take
//! no more work than they cause, by sharing lines of the cache. Then a second thread only takes the
//! page faults, which can be a third of the time.

use crate::engine::hashlife::worker::Tally;

/// A jump runs on one thread until it has computed this many nodes, a few milliseconds' worth.
const SOLO_WORK: u64 = 10_000;
/// With helpers, the work is judged again after this many nodes.
const CREW_WORK: u64 = 100_000;
/// The nodes in a mean batch above which helpers are called, and below which they are sent away.
const WIDE: u64 = 4;
const NARROW: u64 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Staff {
    #[default]
    Solo,
    /// One thread computes, and another [readies memory](crate::tree::store::Prefaulter) for it.
    Paved,
    Crew,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Staffing {
    pub staff: Staff,
    /// The jump's work when it was last judged.
    judged: Tally,
}

impl Staffing {
    /// For the next jump, which is likely to be like the one that has just done this work.
    pub fn after(self, work: Tally) -> Self {
        Self { staff: if work.computed >= SOLO_WORK { self.staff } else { Staff::Solo }, judged: Tally::default() }
    }

    /// Hears of the jump's work so far, and tells whether the staff has changed.
    pub fn changes(&mut self, work: Tally) -> bool {
        let (nodes, batches) = (work.computed - self.judged.computed, work.batches - self.judged.batches);
        let (enough, width) = if self.staff == Staff::Crew { (CREW_WORK, NARROW) } else { (SOLO_WORK, WIDE) };
        if nodes < enough {
            return false;
        }
        let staff = if nodes >= width * batches { Staff::Crew } else { Staff::Paved };
        std::mem::replace(self, Self { staff, judged: work }).staff != staff
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn helpers_come_for_wide_work_and_leave_narrow_work() {
        let (mut staffing, mut work) = (Staffing::default(), Tally::default());
        let mut staff_after = |computed: u64, width: u64| {
            work += Tally { computed, batches: computed / width, ..Tally::default() };
            staffing.changes(work);
            staffing.staff
        };
        let history = [(1000, 50), (1 << 20, 2), (1 << 20, 20), (1000, 1), (1 << 20, 2)];
        assert_eq!(
            history.map(|(nodes, width)| staff_after(nodes, width)),
            [Staff::Solo, Staff::Paved, Staff::Crew, Staff::Crew, Staff::Paved]
        );
    }
}
