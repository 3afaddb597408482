//! The nodes of a file by their numbers, since any line may refer to any earlier one.
//!
//! Squares smaller than a leaf stay out of the store, and in chaos their list would be over twice as large as the
//! pattern. So once memory is short, those that stand just before their leaf are *folded* into it: they leave the list,
//! and are read out of the leaf if a later line wants them.

use crate::base::{Error, Result};
use crate::tree::Level;
use crate::tree::store::{BitBlock, Leaf, NodeId, Store, ones, prefetch};

/// A smaller square lies in the top-left corner of a block.
pub(super) const BLOCK_LEVEL: u32 = 3;
const QUARTET_LEVEL: u32 = 4;

/// A leaf has this many parts, in the order in which they are written: four blocks and then their quartet, four times.
const PARTS: usize = 20;
const USED: u16 = 1 << 15;

/// One bit plane of a file's nodes.
pub(super) struct Nodes {
    /// Each listed node's level, with [`USED`] once another refers to it.
    levels: Vec<u16>,
    /// A [`BitBlock`], a place in `quartets`, or the bits of a node's id, by level.
    values: Vec<u64>,
    quartets: Vec<[BitBlock; 4]>,
    folds: Vec<Fold>,
    /// The nodes in all the folds.
    folded: usize,
}

/// A leaf, and the nodes just before it that have left the list.
#[derive(Clone, Copy)]
struct Fold {
    number: u32,
    /// Where the leaf is listed.
    place: u32,
    /// A bit for each of its [`PARTS`] that is one of those nodes.
    parts: u32,
}

/// Where a node is kept.
#[derive(Clone, Copy)]
enum Entry {
    Listed(usize),
    /// As one of the parts of a leaf that is listed.
    Folded {
        place: usize,
        part: usize,
    },
}

impl Nodes {
    /// Number 0 is the empty square, at every level.
    pub fn new() -> Self {
        Self { levels: vec![USED], values: vec![0], quartets: vec![[0; 4]], folds: Vec::new(), folded: 0 }
    }

    /// As many nodes, all empty.
    pub fn cleared(&self) -> Self {
        let (levels, values) = (self.levels.clone(), vec![0; self.values.len()]);
        Self { levels, values, folds: self.folds.clone(), folded: self.folded, ..Self::new() }
    }

    /// Of the nodes, and number 0.
    pub fn count(&self) -> usize {
        self.values.len() + self.folded
    }

    /// Of the nodes to which none refers.
    pub fn unused(&self) -> usize {
        self.levels.iter().filter(|&level| level & USED == 0).count()
    }

    pub fn bytes(&self) -> u64 {
        (10 * self.values.len() + 32 * self.quartets.len() + size_of_val(&self.folds[..])) as u64
    }

    pub fn push(&mut self, level: u32, value: u64) {
        self.levels.push(level as u16);
        self.values.push(value);
    }

    #[inline]
    fn entry(&self, number: usize) -> Entry {
        if self.folds.last().is_none_or(|last| number > last.number as usize) {
            return Entry::Listed(number - self.folded);
        }
        let Fold { number: leaf, place, parts } =
            self.folds[self.folds.partition_point(|fold| (fold.number as usize) < number)];
        let (place, before_leaf) = (place as usize, leaf as usize - number);
        let mut backwards = (0..PARTS).rev().filter(|part| parts >> part & 1 != 0);
        match before_leaf.checked_sub(1).map(|skipped| backwards.nth(skipped)) {
            None => Entry::Listed(place),
            Some(Some(part)) => Entry::Folded { place, part },
            Some(None) => Entry::Listed(place + parts.count_ones() as usize - before_leaf),
        }
    }

    #[inline]
    fn level_of(&self, entry: Entry) -> u32 {
        match entry {
            Entry::Listed(place) => (self.levels[place] & !USED).into(),
            Entry::Folded { part, .. } => {
                if part % 5 == 4 {
                    QUARTET_LEVEL
                } else {
                    BLOCK_LEVEL
                }
            }
        }
    }

    pub fn level(&self, number: usize) -> Level {
        Level(self.level_of(self.entry(number)))
    }

    #[inline]
    fn id(&self, place: usize) -> NodeId {
        NodeId::from_bits(self.values[place] as u32)
    }

    #[inline]
    fn block(&self, entry: Entry, store: &Store) -> BitBlock {
        match entry {
            Entry::Listed(place) => self.values[place],
            Entry::Folded { part, .. } => self.quartet(entry, store)[part % 5],
        }
    }

    #[inline(always)]
    fn quartet(&self, entry: Entry, store: &Store) -> [BitBlock; 4] {
        match entry {
            Entry::Listed(place) => self.quartets[self.values[place] as usize],
            Entry::Folded { place, part } => quartet_of(store.leaf(self.id(place)), part / 5),
        }
    }

    #[inline]
    fn node(&self, entry: Entry) -> NodeId {
        let (Entry::Listed(place) | Entry::Folded { place, .. }) = entry;
        self.id(place)
    }

    /// Finds a node's children, and marks them as used. All four are checked at once, so that their cache misses overlap.
    #[inline]
    fn children(&mut self, numbers: [u64; 4], parent_level: u32) -> Result<[Entry; 4]> {
        if let Some(number) = numbers.into_iter().find(|&number| number >= self.count() as u64) {
            let cause = format!("node {} refers to node {number}, which does not come before it", self.count());
            return Err(Error::invalid(cause));
        }
        let (mut entries, mut misfits) = ([Entry::Listed(0); 4], 0u8);
        for (quadrant, (entry, number)) in entries.iter_mut().zip(numbers).enumerate() {
            *entry = self.entry(number as usize);
            misfits |= u8::from((number != 0) & (self.level_of(*entry) + 1 != parent_level)) << quadrant;
            if let Entry::Listed(place) = *entry {
                prefetch(self.values.as_ptr().wrapping_add(place).cast());
                self.levels[place] |= USED;
            }
        }
        let Some(quadrant) = ones(misfits).next() else { return Ok(entries) };
        let (number, level) = (numbers[quadrant], self.level_of(entries[quadrant]));
        Err(Error::invalid(format!("a node of level {parent_level} has node {number}, of level {level}, as a child")))
    }

    /// At level 1 the children are states, of which this plane takes one bit.
    #[inline]
    pub fn add_branch(&mut self, level: u32, children: [u64; 4], bit: usize, store: &mut Store) -> Result<()> {
        let joined = |[nw, ne, sw, se]: [BitBlock; 4], half: u32| nw | ne << half | (sw | se << half) << (8 * half);
        if level == 1 {
            self.push(level, joined(children.map(|state| state >> bit & 1), 1));
            return Ok(());
        }
        let entries = self.children(children, level)?;
        let value = match level {
            ..=BLOCK_LEVEL => joined(entries.map(|entry| self.block(entry, store)), 1 << (level - 1)),
            QUARTET_LEVEL => {
                self.quartets.push(entries.map(|entry| self.block(entry, store)));
                self.quartets.len() as u64 - 1
            }
            _ if Level(level) == Level::LEAF => {
                store.intern_leaf(&leaf_of(entries.map(|entry| self.quartet(entry, store))))?.to_bits().into()
            }
            _ => store.join(entries.map(|entry| self.node(entry)))?.to_bits().into(),
        };
        self.push(level, value);
        Ok(())
    }

    /// Folds into the last node, which is a leaf, those before it that are its parts.
    pub fn fold(&mut self, store: &Store) {
        let leaf_place = self.values.len() - 1;
        let Ok(number) = u32::try_from(self.count() - 1) else { return };
        let quartets = [0, 1, 2, 3].map(|quadrant| quartet_of(store.leaf(self.id(leaf_place)), quadrant));
        let (mut place, mut parts) = (leaf_place, 0);
        for part in (0..PARTS).rev() {
            let (level, value, quartet) = (self.levels[place - 1], self.values[place - 1], quartets[part / 5]);
            let is_this_part = match quartet.get(part % 5) {
                Some(&block) => level == USED | BLOCK_LEVEL as u16 && value == block,
                None => level == USED | QUARTET_LEVEL as u16 && self.quartets.pop_if(|last| *last == quartet).is_some(),
            };
            if is_this_part {
                (place, parts) = (place - 1, parts | 1 << part);
            }
        }
        if parts != 0 {
            self.levels.drain(place..leaf_place);
            self.values.drain(place..leaf_place);
            self.folded += leaf_place - place;
            self.folds.push(Fold { number, place: place as u32, parts });
        }
    }

    /// A node in the store. One that is smaller than a leaf lies in the top-left corner of one.
    pub fn stored(&self, number: usize, store: &mut Store) -> Result<NodeId> {
        let entry = self.entry(number);
        let first = match self.level_of(entry) {
            ..=BLOCK_LEVEL => [self.block(entry, store), 0, 0, 0],
            QUARTET_LEVEL => self.quartet(entry, store),
            _ => return Ok(self.node(entry)),
        };
        Ok(store.intern_leaf(&leaf_of([first, [0; 4], [0; 4], [0; 4]]))?)
    }
}

#[inline]
fn leaf_of(quadrants: [[BitBlock; 4]; 4]) -> Leaf {
    let mut grid = [0; 64];
    for band in 0..4 {
        let (west, east, at) = (quadrants[band / 2 * 2], quadrants[band / 2 * 2 + 1], band % 2 * 2);
        grid[8 * band..][..4].copy_from_slice(&[west[at], west[at + 1], east[at], east[at + 1]]);
    }
    Leaf::from_grid(&grid, 0)
}

/// The blocks of one quadrant of a leaf.
pub(super) fn quartet_of(leaf: &Leaf, quadrant: usize) -> [BitBlock; 4] {
    std::array::from_fn(|part| {
        let (x, y) = (quadrant % 2 * 16 + part % 2 * 8, quadrant / 2 * 16 + part / 2 * 8);
        u64::from_le_bytes(std::array::from_fn(|row| (leaf.row(y + row) >> x) as u8))
    })
}
