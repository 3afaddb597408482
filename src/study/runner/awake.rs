//! The parts of a soup's grid that must run in the next stride, and those that have ever run.

use std::ops::Range;

use crate::engine::kernel::strips::{GROUPS, STRIDE, STRIPS, WIDTH, WINDOW_GROUPS, WindowIndex};
use crate::engine::kernel::{Changes, WindowQueue};

/// A strip is cut into *segments* of this many groups. Each has a word, with a bit for each of those and for some on
/// either side, so that a window's changes fit in one word wherever it lies. Two segments may then both run a group.
const SEGMENT_GROUPS: usize = 48;
const OVERLAP: usize = (u64::BITS as usize - SEGMENT_GROUPS) / 2;
const SEGMENTS: usize = GROUPS / SEGMENT_GROUPS;
const ALL_SEGMENTS: usize = STRIPS * SEGMENTS;

/// The middle of a segment near the middle of the grid, as a row.
pub(super) const MIDDLE_ROW: usize = (GROUPS / 2 + SEGMENT_GROUPS / 2) * STRIDE;

/// The groups that are awake. No branch in it depends on which they are.
pub(super) struct Awake {
    groups: [u64; ALL_SEGMENTS],
    /// The segments that have any. Those at the edges never do, so one can be written before it is known to be new.
    listed: [u16; ALL_SEGMENTS],
    len: usize,
}

impl Awake {
    pub fn new() -> Box<Self> {
        Box::new(Self { groups: [0; _], listed: [0; _], len: 0 })
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Wakes all that lies within a stride of a window's changes.
    #[inline(always)]
    pub fn wake(&mut self, window: WindowIndex, changes: Changes) {
        let group = u32::from(window.group);
        let segment = (group + WINDOW_GROUPS as u32 / 2) / SEGMENT_GROUPS as u32;
        let first_bit = group - 1 + OVERLAP as u32 - segment * SEGMENT_GROUPS as u32;
        // No change is in the halo, so none spreads into another strip's byte.
        let (changes, mut len) = (u32::from_le_bytes([changes[0], changes[1], changes[2], 0]), self.len);
        let reached = (changes << 1 | changes | changes >> 1).to_le_bytes();
        let western =
            ((usize::from(window.strip) - 1) * SEGMENTS + segment as usize).min(ALL_SEGMENTS - 1 - 2 * SEGMENTS);
        for (place, reached) in [0, 1, 2].map(|strip| (western + strip * SEGMENTS, reached[strip])) {
            let before = self.groups[place];
            self.groups[place] = before | u64::from(reached) << first_bit;
            self.listed[len % ALL_SEGMENTS] = place as u16;
            len += usize::from((before == 0) & (reached != 0));
        }
        self.len = len;
    }

    pub fn clear(&mut self) {
        self.listed[..std::mem::take(&mut self.len)].iter().for_each(|&place| self.groups[usize::from(place)] = 0);
    }

    /// The first window of a segment, whose groups then sleep.
    #[inline(always)]
    fn take(&mut self) -> Option<WindowIndex> {
        let place = usize::from(self.listed[self.len.checked_sub(1)? % ALL_SEGMENTS]) % ALL_SEGMENTS;
        let first_bit = self.groups[place].trailing_zeros() as usize % 64;
        self.groups[place] &= !(((1 << WINDOW_GROUPS) - 1) << first_bit);
        self.len -= usize::from(self.groups[place] == 0);
        let group = place % SEGMENTS * SEGMENT_GROUPS + first_bit - OVERLAP;
        Some(WindowIndex { strip: (place / SEGMENTS) as u16, group: group as u16 })
    }
}

/// Covers what is awake with as few windows as it can, and wakes what their changes reach.
pub(super) struct Sweep<'a> {
    pub awake: &'a mut Awake,
    pub woken: &'a mut Awake,
    pub extent: &'a mut Extent,
    pub ran: &'a mut Vec<(WindowIndex, Changes)>,
}

impl WindowQueue for Sweep<'_> {
    #[inline(always)]
    fn next(&mut self) -> Option<WindowIndex> {
        self.awake.take()
    }

    #[inline(always)]
    fn report(&mut self, window: WindowIndex, changes: Changes) {
        self.woken.wake(window, changes);
        self.extent.include(window);
        self.ran.push((window, changes));
    }
}

/// Where windows have been: in each strip, from the first group to the last. No cell has ever been outside.
pub(super) struct Extent {
    by_strip: [[u16; 2]; STRIPS],
    strips: [u16; 2],
    groups: [u16; 2],
}

impl Extent {
    const NONE: [u16; 2] = [u16::MAX, 0];

    pub fn new() -> Self {
        Self { by_strip: [Self::NONE; _], strips: Self::NONE, groups: Self::NONE }
    }

    pub fn clear(&mut self) {
        self.strips().for_each(|strip| self.by_strip[strip] = Self::NONE);
        (self.strips, self.groups) = (Self::NONE, Self::NONE);
    }

    #[inline(always)]
    pub fn include(&mut self, window: WindowIndex) {
        let [first, end] = self.by_strip[usize::from(window.strip) % STRIPS];
        if (window.group < first) | (window.group + WINDOW_GROUPS as u16 > end) {
            self.widen(window);
        }
    }

    #[inline(always)]
    fn widen(&mut self, WindowIndex { strip, group }: WindowIndex) {
        let widened = |[first, end]: [u16; 2], start: u16, length: u16| [first.min(start), end.max(start + length)];
        let own = &mut self.by_strip[usize::from(strip) % STRIPS];
        *own = widened(*own, group, WINDOW_GROUPS as u16);
        (self.strips, self.groups) =
            (widened(self.strips, strip, 1), widened(self.groups, group, WINDOW_GROUPS as u16));
    }

    fn strips(&self) -> Range<usize> {
        self.strips[0].into()..self.strips[1].into()
    }

    /// The groups of a strip that lie within some.
    #[inline]
    pub fn groups_within(&self, strip: usize, groups: &Range<usize>) -> Range<usize> {
        let [first, end] = self.by_strip[strip % STRIPS].map(usize::from);
        let end = end.min(groups.end);
        first.max(groups.start).min(end)..end
    }

    /// Each strip, with its groups.
    pub fn by_strip(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.strips().map(|strip| (strip, self.groups_within(strip, &(0..GROUPS))))
    }

    /// The columns and the rows of the box around it.
    #[inline]
    pub fn bounds(&self) -> [Range<i64>; 2] {
        [(self.strips, WIDTH), (self.groups, STRIDE)]
            .map(|([first, end], size)| i64::from(first) * size as i64..i64::from(end) * size as i64)
    }
}
