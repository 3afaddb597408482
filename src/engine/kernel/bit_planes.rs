//! The base case of Generations and History rules: the live cells' own circuit, and a few more planes.
//!
//! Plane k holds bit k of each cell's state, laid out as in [`square`](super::two_states).

use super::two_states::{Columns, Square, advance, centre, load};
use super::vector::Vector;
use super::{Logic, Plane, Routine, Scratch};
use crate::rule::family::Family;
use crate::rule::table::neighbour_bit;
use crate::rule::{Parity, Rule};
use crate::tree::store::{Leaf, MAX_PLANES};

/// What becomes of a cell beyond being alive or not. See [`Family`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum ExtraStates {
    Generations { last_state: u8 },
    History { ring: usize },
}

impl ExtraStates {
    /// There are none under a rule of two states, or one that has a kernel of its own.
    pub fn of(rule: &Rule) -> Option<Self> {
        match *rule.family() {
            Family::Generations { states } => Some(Self::Generations { last_state: (states - 1) as u8 }),
            Family::History(live) => Some(Self::History { ring: live.ring }),
            Family::TwoState | Family::Tabulated(_) | Family::LargerThanLife(_) => None,
        }
    }
}

/// See [`Kernel::run_planes`](super::Kernel::run_planes).
pub(super) struct AdvancePlanes<'a> {
    pub extra_states: ExtraStates,
    pub leaves: &'a [[&'a Leaf; 4]],
    pub centres: &'a mut [Leaf],
    pub generations: u32,
    pub inside: Option<&'a Plane>,
}

impl Routine for AdvancePlanes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) {
        let mut planes = [[V::from_array([0; 8]); 8]; MAX_PLANES];
        let planes = &mut planes[..self.leaves.len()];
        for (plane, &leaves) in planes.iter_mut().zip(self.leaves) {
            *plane = load(leaves);
        }
        advance_planes(logic, self.extra_states, planes, self.generations, self.inside, scratch);
        for (leaf, plane) in self.centres.iter_mut().zip(&*planes) {
            *leaf = centre(plane);
        }
    }
}

/// Advances the planes of a square. Cells that are not `inside` stay dead.
#[inline(always)]
pub(super) fn advance_planes<V: Vector>(
    logic: &Logic,
    extra_states: ExtraStates,
    planes: &mut [Square<V>],
    generations: u32,
    inside: Option<&Plane>,
    scratch: &mut Scratch,
) {
    let mut fertile = [V::from_array([!0; 8]); 8];
    for (row, &inside) in fertile.iter_mut().zip(inside.iter().flat_map(|inside| &inside.0)) {
        *row = V::from_array(inside);
    }
    let mut life = Life { logic, scratch, fertile };
    match (extra_states, planes) {
        (ExtraStates::History { ring }, [ones, twos, fours]) => {
            life.with_history([ones, twos, fours], ring, generations)
        }
        (ExtraStates::Generations { last_state }, [ones, higher @ ..]) => {
            for _ in 0..generations {
                life.with_ages(ones, higher, last_state);
            }
        }
        _ => debug_assert!(false, "the planes do not suit the rule"),
    }
}

/// The rule of the live cells.
struct Life<'a, V> {
    logic: &'a Logic,
    scratch: &'a mut Scratch,
    /// The cells within the walls.
    fertile: Square<V>,
}

impl<V: Vector> Life<'_, V> {
    /// The cells that would be alive next in the two-state rule.
    #[inline(always)]
    fn after(&mut self, live: Square<V>) -> Square<V> {
        let mut next = advance(self.logic, live, 1, Parity::Even, self.scratch);
        for (row, &fertile) in next.iter_mut().zip(&self.fertile) {
            *row = row.and(fertile);
        }
        next
    }

    /// One generation, in which each cell that is not empty and does not survive counts up, and from the last state to 0.
    #[inline(always)]
    fn with_ages(&mut self, ones: &mut Square<V>, higher: &mut [Square<V>], last_state: u8) {
        let unless_in_last = |bit: usize| V::from_array([if last_state >> bit & 1 == 0 { !0 } else { 0 }; 8]);
        let (mut live, mut occupied, mut last) = (*ones, *ones, *ones);
        for row in &mut last {
            *row = row.xor(unless_in_last(0));
        }
        for (plane, bit) in higher.iter().zip(1..) {
            let inversion = unless_in_last(bit);
            for i in 0..8 {
                (live[i], occupied[i]) = (live[i].and_not(plane[i]), occupied[i].or(plane[i]));
                last[i] = last[i].and(plane[i].xor(inversion));
            }
        }
        let (next, mut carry) = (self.after(live), occupied);
        for i in 0..8 {
            let (born, ageing) = (next[i].and_not(occupied[i]), occupied[i].and_not(next[i].and(live[i])));
            (ones[i], carry[i]) = (ones[i].xor(ageing).and_not(last[i]).or(born), ones[i].and(ageing));
        }
        for plane in higher {
            for i in 0..8 {
                (plane[i], carry[i]) = (plane[i].xor(carry[i]).and_not(last[i]), plane[i].and(carry[i]));
            }
        }
    }

    /// Some generations. Only a birth or a death changes a state:
    ///
    /// ```text
    ///            birth          death
    /// plain      0 or 2 -> 1    1 -> 2
    /// marked     4 -> 3         3 or 5 -> 4
    /// ```
    #[inline(always)]
    fn with_history(&mut self, [live, twos, fours]: [&mut Square<V>; 3], ring: usize, generations: u32) {
        let (mut boundary, mut marked) = (*live, *live);
        for i in 0..8 {
            (boundary[i], marked[i]) = (twos[i].and(fours[i]), fours[i].or(twos[i].and(live[i])));
            self.fertile[i] = self.fertile[i].and_not(boundary[i]);
        }
        let deadly = next_to(&boundary, ring);
        for _ in 0..generations {
            let next = self.after(*live);
            for i in 0..8 {
                let alive = next[i].and_not(live[i].and(deadly[i]));
                let (changed, died) = (alive.xor(live[i]), live[i].and_not(alive));
                twos[i] = changed.select(marked[i].xor(died), twos[i]);
                fours[i] = changed.select(marked[i].and(died), fours[i]);
                live[i] = alive;
            }
        }
    }
}

/// The cells that have one of `cells` among the neighbours in a ring.
#[inline(always)]
fn next_to<V: Vector>(cells: &Square<V>, ring: usize) -> Square<V> {
    let (Columns { west, centre, east }, mut near) = (Columns::of(cells), [V::from_array([0; 8]); 8]);
    for (column, dx) in [west, centre, east].iter().zip(-1..) {
        for (rows, dy) in column.windows(near.len()).zip(-1..) {
            if ring & neighbour_bit(dx, dy) != 0 {
                for i in 0..8 {
                    near[i] = near[i].or(rows[i]);
                }
            }
        }
    }
    near
}
