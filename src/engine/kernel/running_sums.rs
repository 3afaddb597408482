//! One generation of Larger than Life, from some [patches](Patch) to another, by [running sums](RunningSums).
//!
//! The cells in reach are gathered in rows that lie end to end, so that each step and each tap is one offset. A sum may
//! run on from one row into the next, and may overflow, since the taps cancel that too. The loops are over arrays of a fixed
//! length, which the compiler makes into the vectors of each back end.

use super::patch::{Area, CHUNK, Patch};
use super::vector::Vector;
use super::{Kernel, Logic, Nanoseconds, Routine, Scratch};
use crate::rule::Parity;
use crate::rule::larger::{Counts, RunningSums, Tap};

/// Rows are a multiple of this long, so that sums down a column read whole vectors that have just been written.
const ROW_ALIGNMENT: usize = 16;
/// The bytes of a [`Vector`].
const VECTOR: usize = 64;
/// The first sums are made in blocks of this many cells, which stay in the nearest cache.
const BLOCK: usize = 2048;
/// What a cell costs besides its sums, in taps, and how many taps take a nanosecond.
const CELL_COST: usize = 12;
const TAPS_PER_NANOSECOND: usize = 64;

/// A patch, and how far it is to be moved.
pub(crate) type Source<'a> = (&'a Patch, (i64, i64));

/// The rule of a step.
#[derive(Clone, Copy)]
pub(crate) struct SumRule<'a> {
    pub sums: &'a RunningSums,
    pub parity: Parity,
    /// Whether the patches' cell (0, 0) is an odd triangle.
    pub is_origin_odd: bool,
}

impl SumRule<'_> {
    /// A part of an area, outside which no cell of that can be occupied in the next generation. The margin goes round all
    /// the sources at once, since two may bear a cell between them that neither could.
    pub fn candidates(&self, sources: &[Source<'_>], area: Area) -> Area {
        occupied_within(sources, area.grown(self.sums.extent)).grown(self.sums.birth_margin).within(area)
    }

    /// About how long an area takes.
    pub fn cost_of(&self, area: Area) -> Nanoseconds {
        (area.grown(self.sums.extent).cells() * (CELL_COST + self.sums.cost()) / TAPS_PER_NANOSECOND) as Nanoseconds
    }

    /// The most memory that a step of a square takes.
    pub fn scratch_bytes(&self, side: i64) -> u64 {
        let sum_bytes = if is_narrow(self.sums) { size_of::<u16>() } else { size_of::<u32>() };
        let margin = |extent: i64| extent + ROW_ALIGNMENT as i64;
        let area = Area::square((0, 0), side).grown((margin(self.sums.extent.0), margin(self.sums.extent.1)));
        (area.cells() * (1 + sum_bytes)) as u64
    }
}

/// The box of the sources' cells in an area, or a larger one.
fn occupied_within(sources: &[Source<'_>], area: Area) -> Area {
    sources.iter().map(|&(patch, shift)| patch.occupied.shifted(shift).within(area)).fold(Area::default(), Area::hull)
}

/// Whether 16 bits tell all its sums apart.
fn is_narrow(sums: &RunningSums) -> bool {
    sums.span.end() - sums.span.start() <= u16::MAX.into()
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct SumScratch {
    gathered: Gathered,
    narrow: Tables<u16>,
    wide: Tables<u32>,
    of_circuits: Scratch,
}

impl Kernel {
    /// Overwrites `target` with the next generation of an area, which holds all its cells. `sources` are the
    /// patches within reach of that. Tells whether the target changed.
    pub fn step_patch(
        &self,
        rule: SumRule<'_>,
        sources: &[Source<'_>],
        area: Area,
        target: &mut Patch,
        scratch: &mut SumScratch,
    ) -> bool {
        let area = rule.candidates(sources, area).hull(target.occupied);
        if area.is_empty() {
            return false;
        }
        let SumScratch { gathered, narrow, wide, of_circuits } = scratch;
        gathered.fill(sources, area, rule.sums.extent);
        match is_narrow(rule.sums) {
            true => self.dispatch(Step { rule, gathered, area, target, tables: narrow }, of_circuits),
            false => self.dispatch(Step { rule, gathered, area, target, tables: wide }, of_circuits),
        }
    }
}

/// The cells of an area, and those within its reach.
#[derive(Default)]
struct Gathered {
    states: Vec<u8>,
    corner: (i64, i64),
    stride: usize,
    /// The box of those that are occupied.
    occupied: Area,
}

impl Gathered {
    fn fill(&mut self, sources: &[Source<'_>], area: Area, extent: (i64, i64)) {
        let occupied = occupied_within(sources, area.grown(extent));
        let (whole, occupied) = (area.hull(occupied), if occupied.is_empty() { area } else { occupied });
        // A neighbourhood that passes the end of a row meets only the empty cells at the start of the next.
        let unwrapped = extent.0 + (area.right - occupied.left).max(occupied.right - area.left);
        self.stride = whole.width().max(unwrapped as usize).max(CHUNK).next_multiple_of(ROW_ALIGNMENT);
        (self.corner, self.occupied) = ((whole.left, whole.top), occupied);
        self.states.clear();
        self.states.resize(self.stride * whole.height() + VECTOR, 0);
        for &(patch, (dx, dy)) in sources {
            let part = patch.occupied.shifted((dx, dy)).within(occupied);
            for y in (part.top..part.bottom).filter(|_| !part.is_empty()) {
                let (from, to) = (patch.place(part.left - dx, y - dy), self.place(part.left, y) as usize);
                self.states[to..][..part.width()].copy_from_slice(&patch.states[from..][..part.width()]);
            }
        }
    }

    #[inline(always)]
    fn place(&self, x: i64, y: i64) -> isize {
        (y - self.corner.1) as isize * self.stride as isize + (x - self.corner.0) as isize
    }
}

/// An unsigned integer whose arithmetic wraps.
trait Sum: Copy + Default {
    fn wrapped(number: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// Whether it is at most `length` past `start`.
    fn is_within(self, start: Self, length: Self) -> bool;
}

macro_rules! sums {
    ($($integer:ty),*) => {$(
        impl Sum for $integer {
            #[inline(always)]
            fn wrapped(number: i64) -> Self { number as Self }
            #[inline(always)]
            fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
            #[inline(always)]
            fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
            #[inline(always)]
            fn is_within(self, start: Self, length: Self) -> bool { self.wrapping_sub(start) <= length }
        }
    )*};
}

sums!(u16, u32);

/// A `for` loop over some lanes. In a test build, a real one would make three calls for each.
macro_rules! each_lane {
    ($lane:ident < $lanes:expr => $body:expr) => {
        let mut $lane = 0;
        while $lane < $lanes {
            $body;
            $lane += 1;
        }
    };
}

#[derive(Default)]
struct Tables<S> {
    /// Some zeros, and then the sums from the first occupied row on.
    sums: Vec<S>,
    /// For even and odd cells, each tap's offset and weight.
    taps: [Vec<(isize, S)>; 2],
    /// For births and survivals, each interval's start, and its length less one.
    intervals: [Vec<(S, S)>; 2],
    /// For a block, the live cells up to each since the start of its vector.
    counts: Vec<[u8; VECTOR]>,
    /// For each chunk of columns, the states that it has had in any row.
    columns: Vec<[u8; CHUNK]>,
}

struct Step<'a, S> {
    rule: SumRule<'a>,
    gathered: &'a Gathered,
    area: Area,
    target: &'a mut Patch,
    tables: &'a mut Tables<S>,
}

#[inline(always)]
fn chunk<T>(list: &[T], start: usize) -> &[T; CHUNK] {
    &list[start..start + CHUNK].as_chunks().0[0]
}

impl<S: Sum> Routine for Step<'_, S> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Vector>(mut self, _: &Logic, _: &mut Scratch) -> bool {
        let (sums, stride) = (self.rule.sums, self.gathered.stride as isize);
        for (list, taps) in self.tables.taps.iter_mut().zip(&sums.taps) {
            list.clear();
            list.extend(
                taps.iter().map(|&Tap { dx, dy, weight }| (dy as isize * stride + dx as isize, S::wrapped(weight))),
            );
        }
        for (list, counts) in self.tables.intervals.iter_mut().zip(&sums.outcomes[self.rule.parity as usize]) {
            let intervals = Counts::intervals(counts).iter();
            list.clear();
            list.extend(intervals.map(|sums| (S::wrapped(*sums.start()), S::wrapped(sums.end() - sums.start()))));
        }
        let to_table = self.make_sums::<V>();
        if sums.taps.len() == 1 { self.apply::<false>(to_table) } else { self.apply::<true>(to_table) }
    }
}

impl<S: Sum> Step<'_, S> {
    /// Returns what to add to a gathered cell's place to have that of its sum.
    #[inline(always)]
    fn make_sums<V: Vector>(&mut self) -> isize {
        let (gathered, rule) = (self.gathered, self.rule.sums);
        let row_start = |y: i64| gathered.place(gathered.corner.0, y) as usize;
        let (first, zeros) = (row_start(gathered.occupied.top), 2 * gathered.stride + CHUNK);
        let last_read = gathered.place(self.area.right + rule.extent.0, self.area.bottom - 1 + rule.extent.1);
        let occupied = (row_start(gathered.occupied.bottom) - first).next_multiple_of(VECTOR);
        let length = ((last_read as usize + CHUNK).saturating_sub(first)).next_multiple_of(VECTOR).max(occupied);
        if self.tables.sums.len() < zeros + length {
            self.tables.sums.resize(zeros + length, S::default());
        }
        let Tables { sums, counts, .. } = self.tables;
        let (table, states) = (&mut sums[..zeros + length], &gathered.states[first..][..occupied]);
        table[..zeros].fill(S::default());
        counts.resize(BLOCK / VECTOR, [0; VECTOR]);
        let is_across_first = rule.values.is_none() && rule.steps.first() == Some(&(1, 0));
        let behind = |&(dx, dy): &(i64, i64)| (dy * gathered.stride as i64 + dx) as usize;
        let (mut steps, mut total) = (rule.steps[usize::from(is_across_first)..].iter().map(behind), S::default());
        let next_step = steps.next();
        for start in (0..length).step_by(BLOCK) {
            let end = length.min(start + BLOCK);
            let states = &states[start.min(occupied)..end.min(occupied)];
            let (sums, beyond) = table[zeros + start..zeros + end].split_at_mut(states.len());
            if is_across_first {
                total = sum_across::<V, S>(states, total, counts, sums);
            } else if let Some(values) = &rule.values {
                sums.iter_mut().zip(states).for_each(|(sum, &state)| *sum = S::wrapped(values[usize::from(state)]));
            } else {
                sums.iter_mut().zip(states).for_each(|(sum, &state)| *sum = S::wrapped((state == 1).into()));
            }
            beyond.fill(total);
            if let Some(behind) = next_step {
                sum_along(&mut table[..zeros + end], zeros + start, behind);
            }
        }
        for behind in steps {
            sum_along(table, zeros, behind);
        }
        zeros as isize - first as isize
    }

    /// Writes the next states.
    #[inline(always)]
    fn apply<const IS_TRIANGULAR: bool>(self, to_table: isize) -> bool {
        let Self { rule, gathered, area, target, tables } = self;
        let Tables { sums: table, taps: [even_taps, odd_taps], intervals: [birth, survival], columns, .. } = tables;
        let (table, even_taps, odd_taps, birth, survival) =
            (&table[..], &even_taps[..], &odd_taps[..], &birth[..], &survival[..]);
        let (width, last_state) = (area.width().next_multiple_of(CHUNK), rule.sums.last_state);
        columns.clear();
        columns.resize(width / CHUNK, [0; CHUNK]);
        let (mut changes, mut top, mut bottom) = ([0u8; CHUNK], area.bottom, area.top);
        for y in area.top..area.bottom {
            let (first, start) = (gathered.place(area.left, y), target.place(area.left, y));
            let is_first_odd = ((area.left + y) & 1 != 0) != rule.is_origin_odd;
            let row = gathered.states[first as usize..][..width].as_chunks::<CHUNK>().0;
            let written = target.states[start..][..width].as_chunks_mut::<CHUNK>().0;
            let (mut any, mut x) = ([0u8; CHUNK], 0);
            for ((&states, written), columns) in row.iter().zip(written).zip(columns.iter_mut()) {
                let place = first + to_table + x as isize;
                let mut sums = tapped(table, place, even_taps);
                if IS_TRIANGULAR {
                    let odd = tapped(table, place, odd_taps);
                    each_lane!(lane < CHUNK => sums[lane] = if (lane % 2 == 0) == is_first_odd { odd[lane] } else { sums[lane] });
                }
                let (is_born, survives) = (are_among(&sums, birth), are_among(&sums, survival));
                let is_inside = *chunk(&LEADING_LANES, CHUNK.saturating_sub(area.width() - x));
                let (mut cells, mut seen) = (*written, *columns);
                each_lane!(lane < CHUNK => {
                    let state = states[lane];
                    let aged = state.wrapping_add(1) & !mask(state == 0) & !mask(state == last_state);
                    let is_alive = (mask(state == 0) & is_born[lane]) | (mask(state == 1) & survives[lane]);
                    let next = ((is_alive & 1) | (aged & !is_alive)) & is_inside[lane];
                    let change = (cells[lane] & is_inside[lane]) ^ next;
                    cells[lane] ^= change;
                    (changes[lane], seen[lane], any[lane]) =
                        (changes[lane] | change, seen[lane] | next, any[lane] | next);
                });
                (*written, *columns, x) = (cells, seen, x + CHUNK);
            }
            (top, bottom) = if any != [0; CHUNK] { (top.min(y), y + 1) } else { (top, bottom) };
        }
        let columns = columns.as_flattened();
        let ends = [columns.iter().position(|&states| states != 0), columns.iter().rposition(|&states| states != 0)];
        let [left, last] = ends.map(|end| area.left + end.unwrap_or(0) as i64);
        target.occupied = if top < bottom { Area { left, top, right: last + 1, bottom } } else { Area::default() };
        changes != [0; CHUNK]
    }
}

/// The chunk of this that starts at k has a [`mask`] for all but its last k lanes.
static LEADING_LANES: [u8; 2 * CHUNK] = {
    let mut masks = [0; 2 * CHUNK];
    *masks.first_chunk_mut().unwrap() = [u8::MAX; CHUNK];
    masks
};

#[inline(always)]
fn mask(holds: bool) -> u8 {
    u8::from(holds).wrapping_neg()
}

/// The running sum of the live cells, from a `total` so far. Returns the new total. The counts go through memory, since
/// the compiler would widen them one by one from a register.
#[inline(always)]
fn sum_across<V: Vector, S: Sum>(states: &[u8], mut total: S, counts: &mut [[u8; VECTOR]], sums: &mut [S]) -> S {
    for (states, counts) in states.as_chunks::<VECTOR>().0.iter().zip(&mut *counts) {
        let mut lanes = [0; 8];
        for (lane, &eight) in lanes.iter_mut().zip(states.as_chunks().0) {
            *lane = u64::from_le_bytes(eight);
        }
        for (eight, lane) in
            counts.as_chunks_mut().0.iter_mut().zip(V::from_array(lanes).running_count_of_ones().to_array())
        {
            *eight = lane.to_le_bytes();
        }
    }
    for (sums, &counts) in sums.as_chunks_mut::<VECTOR>().0.iter_mut().zip(&*counts) {
        each_lane!(lane < VECTOR => sums[lane] = total.plus(S::wrapped(i64::from(counts[lane]))));
        total = total.plus(S::wrapped(counts[VECTOR - 1].into()));
    }
    total
}

/// Adds to each sum from `start` on the one that lies `behind` it.
#[inline(always)]
fn sum_along<S: Sum>(table: &mut [S], start: usize, behind: usize) {
    if behind < ROW_ALIGNMENT {
        return (start..table.len()).for_each(|place| table[place] = table[place].plus(table[place - behind]));
    }
    let stretch = behind - behind % ROW_ALIGNMENT;
    for place in (start..table.len()).step_by(stretch) {
        let (done, rest) = table.split_at_mut(place);
        let earlier = done[place - behind..][..stretch].as_chunks::<ROW_ALIGNMENT>().0;
        for (sums, &earlier) in rest.as_chunks_mut::<ROW_ALIGNMENT>().0.iter_mut().zip(earlier) {
            let mut added = *sums;
            each_lane!(lane < ROW_ALIGNMENT => added[lane] = added[lane].plus(earlier[lane]));
            *sums = added;
        }
    }
}

/// The counts of a chunk of cells. A tap that falls before the table reads its first zeros.
#[inline(always)]
fn tapped<S: Sum>(table: &[S], place: isize, taps: &[(isize, S)]) -> [S; CHUNK] {
    let mut counts = [S::default(); CHUNK];
    for (offset, weight) in taps {
        let sums = chunk(table, (place + offset).max(0) as usize);
        each_lane!(lane < CHUNK => counts[lane] = counts[lane].plus(sums[lane].times(*weight)));
    }
    counts
}

/// A [`mask`] for each count.
#[inline(always)]
fn are_among<S: Sum>(counts: &[S; CHUNK], intervals: &[(S, S)]) -> [u8; CHUNK] {
    let mut found = [0; CHUNK];
    for (start, length) in intervals {
        each_lane!(lane < CHUNK => found[lane] |= mask(counts[lane].is_within(*start, *length)));
    }
    found
}
