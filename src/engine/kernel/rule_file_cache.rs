//! Three ways to remember what a rule file does to each neighbourhood, so that it is asked only once.
//!
//! Threads share them. An entry is one word, and any thread would write the same one, so there are no locks.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use crate::rule::tabulated::{Shape, Transitions};
use crate::rule::{Neighbourhood, place};
use crate::tree::store::block::Block;

/// How far each place of a neighbourhood lies from its top-left one.
const fn offset(place: usize) -> usize {
    place / 3 * SIDE + place % 3
}

#[cold]
fn ask(transitions: &Transitions, rows: [u32; 3]) -> u8 {
    transitions.next_state(&std::array::from_fn(|place| rows[place / 3].to_le_bytes()[place % 3]))
}

#[inline(always)]
fn rows_at(cells: &Cells, corner: usize) -> [u32; 3] {
    [word_at(cells, corner) as u32, word_at(cells, corner + SIDE) as u32, word_at(cells, corner + 2 * SIDE) as u32]
}

fn zeros<T: Default>(count: usize) -> Box<[T]> {
    std::iter::repeat_with(T::default).take(count).collect()
}

pub(super) trait TransitionCache {
    /// The next state of the cell whose neighbourhood starts at each corner, for corners in some rows.
    fn for_rows<'a>(
        &'a self,
        transitions: &'a Transitions,
        cells: &'a Cells,
        rows: Range<usize>,
    ) -> impl Fn(usize) -> u8 + 'a;
}

/// A cache that finds a neighbourhood by its hash.
pub(crate) trait ByRows {
    /// The function from three rows to the next state of their middle cell. Each row has its cells in its low bytes.
    fn by_rows<'a>(&'a self, transitions: &'a Transitions) -> impl Fn([u32; 3]) -> u8 + 'a;
}

impl<C: ByRows> TransitionCache for C {
    #[inline(always)]
    fn for_rows<'a>(
        &'a self,
        transitions: &'a Transitions,
        cells: &'a Cells,
        _: Range<usize>,
    ) -> impl Fn(usize) -> u8 + 'a {
        let next_state = self.by_rows(transitions);
        move |corner| next_state(rows_at(cells, corner % (SIDE * SIDE)))
    }
}

/// The state in the low byte of an entry. If the rest of that is not `key`, the rule is asked and the entry replaced.
#[inline(always)]
fn recall(entry: &AtomicU64, key: u64, transitions: &Transitions, rows: [u32; 3]) -> u8 {
    u8::try_from(entry.load(Relaxed) ^ key).unwrap_or_else(|_| {
        let state = ask(transitions, rows);
        entry.store(key | u64::from(state), Relaxed);
        state
    })
}

/// An entry for every neighbourhood, where a cell's neighbours fit in two bytes. It holds 0, or the next state plus 1.
pub(super) struct Direct {
    bits: usize,
    entries: Box<[AtomicU8]>,
}

impl Direct {
    const MOST_STATES: usize = 16;
    const ENTRIES: usize = Self::MOST_STATES << 16;

    pub fn new(transitions: &Transitions) -> Option<Self> {
        let (neighbours, states) = (transitions.shape.places().len() - 1, transitions.states);
        let bits = (states - 1).ilog2() as usize + 1;
        (states <= Self::MOST_STATES && neighbours / 2 * bits <= 8)
            .then(|| Self { bits, entries: zeros(Self::ENTRIES) })
    }
}

impl TransitionCache for Direct {
    #[inline(always)]
    fn for_rows<'a>(
        &'a self,
        transitions: &'a Transitions,
        cells: &'a Cells,
        rows: Range<usize>,
    ) -> impl Fn(usize) -> u8 + 'a {
        // Half of each cell's neighbours go into one byte, and half into another, a whole row at a time.
        let (ring, mut packed) = (&transitions.shape.places()[1..], [[0u8; SIDE * SIDE]; 2]);
        for (bytes, places) in packed.iter_mut().zip(ring.chunks(ring.len() / 2)) {
            for &place in places {
                let neighbours = cells[SIDE * rows.start + offset(place)..].as_chunks::<8>().0;
                for (word, neighbours) in
                    bytes[SIDE * rows.start..SIDE * rows.end].as_chunks_mut().0.iter_mut().zip(neighbours)
                {
                    *word = (u64::from_le_bytes(*word) << self.bits | u64::from_le_bytes(*neighbours)).to_le_bytes();
                }
            }
        }
        let mut indexes = [0; SIDE * SIDE];
        for corner in SIDE * rows.start..SIDE * rows.end {
            let [low, high, cell] =
                [packed[0][corner], packed[1][corner], cells[corner + offset(place::C)]].map(u32::from);
            indexes[corner] = cell << 16 | high << 8 | low;
        }
        let entries = &self.entries[..Self::ENTRIES];
        move |corner| {
            let entry = &entries[indexes[corner] as usize % Self::ENTRIES];
            entry.load(Relaxed).checked_sub(1).unwrap_or_else(|| {
                let state = ask(transitions, rows_at(cells, corner));
                entry.store(state + 1, Relaxed);
                state
            })
        }
    }
}

/// The latest neighbourhood for each value of a hash.
///
/// All but the last cell are multiplied by an odd number, which loses nothing. The top of the product and
/// the last cell pick an entry, and that holds all the rest. So a match is exact.
///
/// ```text
///  63                  17  16  15        8 7          0
/// +----------------------+---+-----------+------------+
/// |  rest of the product | 1 | last cell | next state |
/// +----------------------+---+-----------+------------+
/// ```
pub(crate) struct SquareCache {
    /// All ones for each cell that the rule reads.
    read: Neighbourhood,
    entries: Box<[AtomicU64]>,
}

impl SquareCache {
    const INDEX_BITS: u32 = 17;
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

    fn new(transitions: &Transitions) -> Self {
        let read = std::array::from_fn(|place| if transitions.shape.has(place) { u8::MAX } else { 0 });
        Self { read, entries: zeros(1 << Self::INDEX_BITS) }
    }
}

impl ByRows for SquareCache {
    #[inline(always)]
    fn by_rows<'a>(&'a self, transitions: &'a Transitions) -> impl Fn([u32; 3]) -> u8 + 'a {
        const THREE_CELLS: u64 = 0xff_ffff;
        let ([read @ .., read_last], entries) = (self.read, &self.entries[..1 << Self::INDEX_BITS]);
        #[inline(always)]
        move |rows: [u32; 3]| {
            let (above, level, below) = (u64::from(rows[0]), u64::from(rows[1]), u64::from(rows[2]));
            let first = (above & THREE_CELLS | (level & THREE_CELLS) << 24 | below << 48) & u64::from_le_bytes(read);
            let (product, last) = (first.wrapping_mul(Self::MULTIPLIER), (below >> 16) as u8 & read_last);
            let entry = &entries[(product >> (u64::BITS - Self::INDEX_BITS)) as usize ^ usize::from(last)];
            let key = product << Self::INDEX_BITS | 1 << 16 | u64::from(last) << 8;
            recall(entry, key, transitions, rows)
        }
    }
}

/// The same for von Neumann's neighbourhood. Its five cells fit in an entry as they are, so it can be small and quick.
/// An entry of zeros is right for the empty neighbourhood.
pub(crate) struct CrossCache(Box<[AtomicU64; 1 << Self::INDEX_BITS]>);

impl CrossCache {
    const INDEX_BITS: u32 = 14;

    fn new() -> Self {
        Self(Box::new([const { AtomicU64::new(0) }; _]))
    }
}

impl ByRows for CrossCache {
    #[inline(always)]
    fn by_rows<'a>(&'a self, transitions: &'a Transitions) -> impl Fn([u32; 3]) -> u8 + 'a {
        let entries = &*self.0;
        #[inline(always)]
        move |rows: [u32; 3]| {
            let key =
                u64::from(rows[0] & 0xff00) | u64::from(rows[2] & 0xff00) << 8 | u64::from(rows[1] & 0xff_ffff) << 24;
            let entry =
                &entries[(key.wrapping_mul(SquareCache::MULTIPLIER) >> (u64::BITS - Self::INDEX_BITS)) as usize];
            recall(entry, key, transitions, rows)
        }
    }
}

/// The quicker of the two caches that take any number of states.
pub(crate) enum HashedCache {
    Cross(CrossCache),
    Square(SquareCache),
}

impl HashedCache {
    /// The most memory that one takes.
    pub const BYTES: usize = size_of::<AtomicU64>() << SquareCache::INDEX_BITS;

    pub fn new(transitions: &Transitions) -> Self {
        match transitions.shape {
            Shape::VonNeumann => Self::Cross(CrossCache::new()),
            _ => Self::Square(SquareCache::new(transitions)),
        }
    }
}

pub(crate) const SIDE: usize = 2 * Block::SIDE;

/// Four blocks in reading order. The rows to spare let loads go unchecked.
pub(super) type Cells = [u8; SIDE * (SIDE + 3)];

#[inline(always)]
pub(super) fn word_at(cells: &Cells, at: usize) -> u64 {
    u64::from_le_bytes(*cells[at..].first_chunk().unwrap_or(&[0; 8]))
}
