//! A hash that is the same for all translates of a pattern, and needs no tree shifted.
//!
//! It is the sum of a^x b^y times each cell's state, modulo a prime, with x and y measured from the
//! bounding box's corner. A match only proposes: callers confirm it by exact comparison.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::store::{Leaf, NodeId, Store};
use super::{Level, Tree, with_stack};
use crate::base::Rect;

const PRIME: u64 = (1 << 61) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

fn reduce(n: u128) -> u64 {
    let folded = (n & u128::from(PRIME)) + (n >> 61);
    (folded as u64 & PRIME).wrapping_add((folded >> 61) as u64) % PRIME
}

fn multiply(a: u64, b: u64) -> u64 {
    reduce(u128::from(a) * u128::from(b))
}

fn power(base: u64, exponent: u64) -> u64 {
    (0..u64::BITS - exponent.leading_zeros()).rev().fold(1, |power, bit| {
        let square = multiply(power, power);
        if exponent >> bit & 1 != 0 { multiply(square, base) } else { square }
    })
}

/// Remembers each node's sum until the store's next collection.
pub(crate) struct Fingerprints {
    /// a and b to the power of each level's side.
    strides: Vec<(u64, u64)>,
    /// The sum for each value of each byte of a row.
    bytes: Vec<[u64; 256]>,
    rows: [u64; Leaf::SIDE],
    sums: FxHashMap<NodeId, u64>,
    collections: u64,
}

impl Default for Fingerprints {
    fn default() -> Self {
        Self::with_bases(0x0ba4_fe29_53c1_7d85, 0x1c69_b3f7_4ac4_ae35)
    }
}

impl Fingerprints {
    /// Bases of 1 reduce the hash to the population, which is how tests force collisions.
    pub fn with_bases(a: u64, b: u64) -> Self {
        let byte_sums = |byte: u64| {
            let weights: [u64; 8] = std::array::from_fn(|bit| power(a, 8 * byte + bit as u64));
            let mut sums = [0; 256];
            for value in 1..256usize {
                sums[value] = (sums[value & (value - 1)] + weights[value.trailing_zeros() as usize]) % PRIME;
            }
            sums
        };
        let (bytes, rows) = ((0..4).map(byte_sums).collect(), std::array::from_fn(|y| power(b, y as u64)));
        Self { strides: vec![(a, b)], bytes, rows, sums: FxHashMap::default(), collections: 0 }
    }

    pub fn of(&mut self, store: &Store, tree: &Tree, bounds: &Rect) -> Fingerprint {
        // The table may take a twentieth of the memory limit, at 32 bytes an entry.
        if self.collections != store.collections() || self.sums.len() as u64 > store.resources().memory() / 640 {
            self.sums.clear();
            self.collections = store.collections();
        }
        while let Some(&(a, b)) = self.strides.last().filter(|_| self.strides.len() < tree.level.0 as usize) {
            self.strides.push((multiply(a, a), multiply(b, b)));
        }
        // Exponents count modulo one less than the prime, which is how to divide by a power.
        let exponent = |n: &BigInt| n.mod_floor(&(PRIME - 1).into()).to_u64().unwrap_or(0);
        let (to_corner, (a, b)) = (tree.level.square().corner().minus(&bounds.corner()), self.strides[0]);
        let shift = multiply(power(a, exponent(&to_corner.x)), power(b, exponent(&to_corner.y)));
        Fingerprint(multiply(self.sum(store, tree.node(), tree.level), shift))
    }

    fn sum(&mut self, store: &Store, node: NodeId, level: Level) -> u64 {
        if node.is_empty() {
            return 0;
        }
        if node.is_leaf() {
            let row_sum = |row: u32| {
                row.to_le_bytes().iter().zip(&self.bytes).map(|(&byte, sums)| sums[usize::from(byte)]).sum::<u64>()
            };
            let rows = self.rows.iter().enumerate();
            // 32 products of 63 and 61 bits could overflow, so each row's sum is folded first.
            let fold = |sum: u64| (sum & PRIME) + (sum >> 61);
            return reduce(
                rows.map(|(y, &weight)| u128::from(fold(row_sum(store.leaf(node).row(y)))) * u128::from(weight)).sum(),
            );
        }
        if level == Level::LEAF {
            let planes = store.planes(node).into_iter().rev();
            return planes.fold(0, |higher, plane| (2 * higher + self.sum(store, plane, level)) % PRIME);
        }
        if let Some(&sum) = self.sums.get(&node) {
            return sum;
        }
        let [nw, ne, sw, se] =
            with_stack(level, || store.children(node).map(|child| self.sum(store, child, level.below())));
        let (across, down) = self.strides[level.below().0 as usize];
        let sum = (nw + multiply(ne, across) + multiply(sw + multiply(se, across), down)) % PRIME;
        self.sums.insert(node, sum);
        sum
    }
}
