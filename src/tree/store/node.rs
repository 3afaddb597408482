//! What the arenas hold, and how an id names it.

use std::sync::atomic::{AtomicU32, Ordering};

use super::Leaf;
use super::virtual_memory::Zeroable;

/// A square of cells. Equal squares of one level have equal ids, until a collection renumbers them.
///
/// ```text
///  31 30 29                    0
/// +--+--+-----------------------+
/// | 0| 0|  branch position      |     all zeros: the empty square, at every level
/// | 1| 0|  leaf position        |
/// | 0| 1|  tag                  |     no square: part of a request, see `NodeId::tag`
/// +--+--+-----------------------+
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct NodeId(pub(super) u32);

/// A branch's children: NW, NE, SW, SE.
pub(crate) type Quad = [NodeId; 4];

/// The places in a [`Quad`].
pub(crate) mod quadrant {
    pub const NW: usize = 0;
    pub const NE: usize = 1;
    pub const SW: usize = 2;
    pub const SE: usize = 3;
    pub const ALL: [usize; 4] = [NW, NE, SW, SE];

    /// 0 in the west, and 1 in the east.
    pub const fn column(quadrant: usize) -> usize {
        quadrant % 2
    }

    /// 0 in the north, and 1 in the south.
    pub const fn row(quadrant: usize) -> usize {
        quadrant / 2
    }

    pub const fn at(column: usize, row: usize) -> usize {
        2 * row + column
    }
}

const LEAF: u32 = 1 << 31;
pub(super) const TAG: u32 = 1 << 30;
/// The most items in one arena. It leaves room for the two special values of a RESULT slot.
pub(super) const MAX_ITEMS: usize = TAG as usize - 2;

impl NodeId {
    pub const EMPTY: Self = Self(0);

    /// A child that stands for a number below 2^30. A branch with tags is a *request*: its RESULT
    /// slot memoizes some other step of its first child, so such steps are interned, shared and
    /// collected like any node.
    pub fn tag(number: u32) -> Self {
        debug_assert!(number < TAG);
        Self(TAG | number)
    }

    /// For keeping it among other numbers.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The inverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & LEAF != 0
    }

    /// Whether a node is neither a leaf nor empty.
    #[inline(always)]
    pub fn is_branch(self) -> bool {
        self.0.cast_signed() > 0
    }

    #[inline(always)]
    pub fn is_tag(self) -> bool {
        self.0 & TAG != 0
    }

    #[inline(always)]
    pub(super) fn position(self) -> usize {
        (self.0 & !LEAF) as usize
    }

    /// The same, for an id that is known to be no leaf's.
    #[inline(always)]
    pub(super) fn branch_position(self) -> usize {
        self.0 as usize
    }
}

/// The state of a RESULT slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Memo {
    Unknown,
    /// A thread has undertaken to compute it.
    Claimed,
    Known(NodeId),
}

/// Twenty bytes: four children and a RESULT slot.
///
/// The slot holds `UNKNOWN`, `CLAIMED`, or an id in which bit 30 says that the RESULT has been
/// reused since the last collection. A RESULT is a function of its node, so plain stores suffice:
/// at worst two threads claim one node, and both write the same answer.
#[repr(C)]
pub(super) struct Branch {
    pub children: Quad,
    result: AtomicU32,
}

const UNKNOWN: u32 = u32::MAX;
const CLAIMED: u32 = u32::MAX - 1;
const REUSED: u32 = TAG;

impl Branch {
    #[inline(always)]
    pub fn memo(&self) -> Memo {
        match self.result.load(Ordering::Acquire) {
            UNKNOWN => Memo::Unknown,
            CLAIMED => Memo::Claimed,
            result => Memo::Known(NodeId(result & !REUSED)),
        }
    }

    /// The RESULT, and whether it is missing and so meaningless: [`memo`](Self::memo) with no branch.
    #[inline(always)]
    pub fn peek(&self) -> (NodeId, bool) {
        let value = self.result.load(Ordering::Acquire);
        (NodeId(value & !REUSED), value >= CLAIMED)
    }

    #[inline(always)]
    pub fn set_memo(&self, memo: Memo) {
        let value = match memo {
            Memo::Unknown => UNKNOWN,
            Memo::Claimed => CLAIMED,
            Memo::Known(result) => result.0,
        };
        self.result.store(value, Ordering::Release);
    }

    /// Both special values have the bit set already, so this touches only a known RESULT.
    #[inline(always)]
    pub fn note_reuse(&self) {
        let value = self.result.load(Ordering::Acquire);
        if value & REUSED == 0 {
            self.result.store(value | REUSED, Ordering::Release);
        }
    }

    pub fn was_reused(&self) -> bool {
        self.result.load(Ordering::Relaxed) & REUSED != 0
    }
}

#[inline(always)]
fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

/// Multiplies two salted words, and folds the product's halves together.
#[inline(always)]
pub(crate) fn mix(a: u64, b: u64, salt: u64) -> u64 {
    let (a, b) = (a ^ 0x9e37_79b9_7f4a_7c15u64.wrapping_mul(salt), b ^ 0xd1b5_4a32_d192_ed03u64.wrapping_mul(salt));
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

// SAFETY: plain integers. Zero is the empty square, whose RESULT is itself.
unsafe impl Zeroable for Branch {}

impl Record for Branch {
    type Key = Quad;
    const BLANK: Quad = [NodeId::EMPTY; 4];

    #[inline(always)]
    fn new(children: &Quad) -> Self {
        Self { children: *children, result: AtomicU32::new(UNKNOWN) }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    #[inline(always)]
    fn equal(a: &Quad, b: &Quad) -> bool {
        let whole = |[nw, ne, sw, se]: &Quad| u128::from(pair(nw.0, ne.0)) | u128::from(pair(sw.0, se.0)) << 64;
        whole(a) == whole(b)
    }

    #[inline(always)]
    fn hash([nw, ne, sw, se]: &Quad) -> u64 {
        mix(pair(nw.0, ne.0), pair(sw.0, se.0), 1)
    }

    #[inline(always)]
    fn id(position: u32) -> NodeId {
        NodeId(position)
    }

    #[inline(always)]
    fn position(id: NodeId) -> usize {
        id.branch_position()
    }
}

// SAFETY: plain integers.
unsafe impl Zeroable for Leaf {}

impl Record for Leaf {
    type Key = Self;
    const BLANK: Self = Self::EMPTY;

    #[inline(always)]
    fn new(leaf: &Self) -> Self {
        *leaf
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn equal(a: &Self, b: &Self) -> bool {
        a == b
    }

    #[inline(always)]
    fn hash(leaf: &Self) -> u64 {
        let quarters = leaf.words().as_chunks::<4>().0.iter().zip((1..).step_by(2));
        let sum = quarters.fold(0u64, |sum, (&[a, b, c, d], salt)| sum.wrapping_add(mix(pair(a, b), pair(c, d), salt)));
        mix(sum, 0, 1)
    }

    #[inline(always)]
    fn id(position: u32) -> NodeId {
        if position == 0 { NodeId::EMPTY } else { NodeId(LEAF | position) }
    }

    #[inline(always)]
    fn position(id: NodeId) -> usize {
        id.position()
    }
}

pub(super) trait Record: Zeroable + Sized {
    type Key;
    const BLANK: Self::Key;
    /// What one position costs, with its share of the index.
    const BYTES: usize = size_of::<Self>() + SLOTS_PER_ITEM * size_of::<u32>();

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn equal(a: &Self::Key, b: &Self::Key) -> bool;
    fn hash(key: &Self::Key) -> u64;
    fn id(position: u32) -> NodeId;
    fn position(id: NodeId) -> usize;

    #[inline(always)]
    fn is_blank(key: &Self::Key) -> bool {
        Self::equal(key, &Self::BLANK)
    }
}

/// Slots in the index for each position of the arena.
pub(super) const SLOTS_PER_ITEM: usize = 2;
