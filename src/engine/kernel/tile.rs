//! One generation of a whole 64×64 square, given the eight around it: the base case of [`tiles`](crate::engine::flat::tiles).

use super::two_states::{Columns, Rows, RunningSums, Square, load};
use super::vector::Vector;
use super::{Logic, Plane, Routine, Scratch};
use crate::rule::Parity;
use crate::tree::store::Leaf;

/// The squares of a 3×3 block that have a changed cell in them or next to them: a bit each, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DirtyMask(pub u16);

impl DirtyMask {
    /// From the changes in the middle square: those of its first row, of all its rows, and of its last.
    #[inline(always)]
    fn of_rows(rows: [u64; 3]) -> Self {
        let across = |row: u64| (row & 1) as u16 | u16::from(row != 0) << 1 | ((row >> 63) as u16) << 2;
        Self(across(rows[0]) | across(rows[1]) << 3 | across(rows[2]) << 6)
    }

    /// The mask for some cells that have changed.
    pub fn of(changes: &Plane) -> Self {
        let all = changes.0.as_flattened().iter().fold(0, |all, row| all | row);
        Self::of_rows([changes.row(0), all, changes.row(63)])
    }

    /// The mask for one changed cell.
    pub fn of_cell(x: usize, y: usize) -> Self {
        Self::of_rows([u64::from(y == 0) << x, 1 << x, u64::from(y == 63) << x])
    }
}

/// See [`Kernel::step_tile`](super::Kernel::step_tile). Life away from any edge is compiled apart, with
/// no branch, so that it stays in registers.
pub(super) struct StepTile<'a, const IS_PLAIN_LIFE: bool> {
    pub around: &'a [&'a Plane; 9],
    pub target: &'a mut Plane,
    pub parity: Parity,
    pub inside: Option<&'a Plane>,
}

impl<const IS_PLAIN_LIFE: bool> Routine for StepTile<'_, IS_PLAIN_LIFE> {
    type Output = DirtyMask;

    #[inline(always)]
    fn run<V: Vector>(mut self, logic: &Logic, scratch: &mut Scratch) -> DirtyMask {
        let (around, mut changes) = (self.around, ChangedRows::<V>::new());
        let next = match logic {
            Logic::Programs(programs) if !IS_PLAIN_LIFE => programs[self.parity as usize].run(around, scratch),
            Logic::Lookups(lookups) if !IS_PLAIN_LIFE => lookups[self.parity as usize].run(&Columns::of(around)),
            _ => {
                let mut sums = RunningSums::new(around);
                for i in 0..8 {
                    let (cells, [ones, twos, more_twos, fours]) = sums.next(around.across(i + 2));
                    self.overwrite(i, V::life(cells, ones, twos, more_twos, fours), &mut changes);
                }
                return changes.dirty();
            }
        };
        for (i, rows) in next.into_iter().enumerate() {
            self.overwrite(i, rows, &mut changes);
        }
        changes.dirty()
    }
}

impl<const IS_PLAIN_LIFE: bool> StepTile<'_, IS_PLAIN_LIFE> {
    #[inline(always)]
    fn overwrite<V: Vector>(&mut self, i: usize, rows: V, changes: &mut ChangedRows<V>) {
        let old = V::from_array(self.target.0[i]);
        let mut changed = old.xor(rows);
        if let Some(inside) = self.inside.filter(|_| !IS_PLAIN_LIFE) {
            changed = changed.and(V::from_array(inside.0[i]));
        }
        self.target.0[i] = old.xor(changed).to_array();
        changes.add(i, changed);
    }
}

/// The changes in a square's first row, in all its vectors, and in its last row.
struct ChangedRows<V> {
    first: u64,
    all: V,
    last: u64,
}

impl<V: Vector> ChangedRows<V> {
    #[inline(always)]
    fn new() -> Self {
        Self { first: 0, all: V::from_array([0; 8]), last: 0 }
    }

    #[inline(always)]
    fn add(&mut self, i: usize, changed: V) {
        self.all = self.all.or(changed);
        match i {
            0 => self.first = changed.to_array()[0],
            7 => self.last = changed.to_array()[7],
            _ => {}
        }
    }

    #[inline(always)]
    fn dirty(&self) -> DirtyMask {
        DirtyMask::of_rows([self.first, self.all.any_lane(), self.last])
    }
}

/// The middle of nine squares, in reading order.
impl<V: Vector> Rows<V> for [&Plane; 9] {
    #[inline(always)]
    fn across(&self, i: usize) -> [V; 3] {
        let [nw, n, ne, w, c, e, sw, s, se] = *self;
        let (west, centre, east) =
            (rows_of::<V>([nw, w, sw], i), rows_of::<V>([n, c, s], i), rows_of::<V>([ne, e, se], i));
        [centre.west_from(west), centre, centre.east_from(east)]
    }
}

/// Some [rows](Rows) of the second of three squares in a column.
#[inline(always)]
fn rows_of<V: Vector>([above, square, below]: [&Plane; 3], i: usize) -> V {
    match i {
        0 => V::from_array(square.0[7]).previous_lanes(V::from_array(above.0[7])),
        9 => V::from_array(square.0[0]).next_lanes(V::from_array(below.0[0])),
        _ => V::from_array(square.0[i - 1]),
    }
}

impl Plane {
    /// Four leaves, in the order NW, NE, SW, SE.
    pub fn from_leaves(leaves: [&Leaf; 4]) -> Self {
        let rows: Square<super::vector::Portable> = load(leaves);
        Self(rows.map(Vector::to_array))
    }

    /// The inverse of [`from_leaves`](Self::from_leaves).
    #[inline]
    pub fn leaves(&self) -> [Leaf; 4] {
        let mut leaves = [Leaf::EMPTY; 4];
        for (i, rows) in self.0.iter().enumerate() {
            for (lane, &row) in rows.iter().enumerate() {
                let (west, word) = (lane / 4 * 2, 4 * i + lane % 4);
                (leaves[west].0[word], leaves[west + 1].0[word]) = (row as u32, (row >> 32) as u32);
            }
        }
        leaves
    }
}
