//! One generation of a whole 64×64 square, given the eight around it: the base case of [`tiles`](crate::engine::tiles).

use super::two_states::{Columns, RowSums, Square, life, load};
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
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) -> DirtyMask {
        let columns = self.columns::<V>();
        let next = match logic {
            Logic::Programs(programs) if !IS_PLAIN_LIFE => {
                programs[self.parity as usize].run(&columns, &RowSums::of_columns(&columns), scratch)
            }
            Logic::Lookups(lookups) if !IS_PLAIN_LIFE => lookups[self.parity as usize].run(&columns),
            _ => life(columns.cells(), &RowSums::of_columns(&columns)),
        };
        self.overwrite(next)
    }
}

impl<const IS_PLAIN_LIFE: bool> StepTile<'_, IS_PLAIN_LIFE> {
    #[inline(always)]
    fn columns<V: Vector>(&self) -> Columns<V> {
        let [nw, n, ne, w, c, e, sw, s, se] = *self.around;
        let (west, centre, east) = (column::<V>(nw, w, sw), column::<V>(n, c, s), column::<V>(ne, e, se));
        let mut columns = Columns { west, centre, east };
        for i in 0..centre.len() {
            (columns.west[i], columns.east[i]) = (centre[i].west_from(west[i]), centre[i].east_from(east[i]));
        }
        columns
    }

    #[inline(always)]
    fn overwrite<V: Vector>(self, next: Square<V>) -> DirtyMask {
        let (mut changes, mut all) = (next, V::from_array([0; 8]));
        for i in 0..8 {
            let old = V::from_array(self.target.0[i]);
            changes[i] = old.xor(next[i]);
            if let Some(inside) = self.inside.filter(|_| !IS_PLAIN_LIFE) {
                changes[i] = changes[i].and(V::from_array(inside.0[i]));
            }
            self.target.0[i] = old.xor(changes[i]).to_array();
            all = all.or(changes[i]);
        }
        DirtyMask::of_rows([changes[0].to_array()[0], all.any_lane(), changes[7].to_array()[7]])
    }
}

/// A square, with the rows that adjoin it above and below. See [`Columns`].
#[inline(always)]
fn column<V: Vector>(above: &Plane, square: &Plane, below: &Plane) -> [V; 10] {
    let mut rows = [V::from_array(square.0[7]).previous_lanes(V::from_array(above.0[7])); 10];
    for i in 0..8 {
        rows[i + 1] = V::from_array(square.0[i]);
    }
    rows[9] = rows[1].next_lanes(V::from_array(below.0[0]));
    rows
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
