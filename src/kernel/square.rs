//! The base case, written once for every back end.
//!
//! A 64×64 square is eight vectors, and lane k of vector i holds row 8k + i. The rows above and
//! below are then whole vectors, and only the first and last need their lanes moved. Cells at the
//! rim go wrong, one ring a generation, and never reach the centre within 16.
//!
//! Loops here are plain, since a closure would not inherit the back end's instructions.

use super::circuit::{self, Circuit};
use super::vector::Vector;
use super::{Leaf, Logic, Plane, Routine, Scratch};
use crate::rule::Parity;

pub(super) type Square<V> = [V; 8];

/// See [`Kernel::run`](super::Kernel::run).
pub(super) struct Advance<'a> {
    pub leaves: [&'a Leaf; 4],
    pub generations: u32,
    pub parity: Parity,
    pub inside: Option<&'a Plane>,
}

impl Routine for Advance<'_> {
    type Output = Leaf;

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) -> Leaf {
        let mut cells = load::<V>(self.leaves);
        let Some(inside) = self.inside else {
            return centre(&advance(logic, cells, self.generations, self.parity, scratch));
        };
        for generation in 0..self.generations {
            cells = advance(logic, cells, 1, self.parity.after(generation.into()), scratch);
            for (row, &mask) in cells.iter_mut().zip(&inside.0) {
                *row = row.and(V::from_array(mask));
            }
        }
        centre(&cells)
    }
}

#[inline(always)]
pub(super) fn load<V: Vector>(leaves: [&Leaf; 4]) -> Square<V> {
    let [nw, ne, sw, se] = leaves.map(|leaf| leaf.0.as_chunks::<4>().0);
    let mut cells = [V::from_array([0; 8]); 8];
    for i in 0..8 {
        cells[i] = V::from_quadrants([&nw[i], &ne[i], &sw[i], &se[i]]);
    }
    cells
}

#[inline(always)]
pub(super) fn centre<V: Vector>(cells: &Square<V>) -> Leaf {
    let mut centre = Leaf::EMPTY;
    for (words, row) in centre.0.as_chunks_mut::<4>().0.iter_mut().zip(cells) {
        *words = row.centre();
    }
    centre
}

/// The square some generations later, of which the first has the given parity.
#[inline(always)]
pub(super) fn advance<V: Vector>(
    logic: &Logic,
    mut cells: Square<V>,
    generations: u32,
    parity: Parity,
    scratch: &mut Scratch,
) -> Square<V> {
    match logic {
        Logic::Life => {
            for _ in 0..generations {
                cells = life(&cells);
            }
        }
        Logic::Circuits(circuits) => {
            for generation in 0..generations {
                cells = interpret(&circuits[parity.after(generation.into()) as usize], &cells, &mut scratch.0);
            }
        }
    }
    cells
}

/// Vectors `i`, `i + 1` and `i + 2` of this are the rows above, at and below vector `i` of `rows`.
#[inline(always)]
fn with_rim<V: Vector>(rows: &Square<V>) -> [V; 10] {
    let [a, b, c, d, e, f, g, h] = *rows;
    [h.previous_lanes(), a, b, c, d, e, f, g, h, a.next_lanes()]
}

/// The sum of each cell and its two neighbours in the row, as ones and twos.
struct RowSums<V>([V; 10], [V; 10]);

impl<V: Vector> RowSums<V> {
    #[inline(always)]
    fn of(cells: &Square<V>) -> Self {
        let (mut ones, mut twos) = (*cells, *cells);
        for i in 0..8 {
            (ones[i], twos[i]) = V::add(cells[i].west(), cells[i].east(), cells[i]);
        }
        Self(with_rim(&ones), with_rim(&twos))
    }

    /// The sum of all nine cells for vector `i`, as ones, twos, more twos and fours.
    #[inline(always)]
    fn total(&self, i: usize) -> [V; 4] {
        let (ones, twos) = V::add(self.0[i], self.0[i + 1], self.0[i + 2]);
        let (more_twos, fours) = V::add(self.1[i], self.1[i + 1], self.1[i + 2]);
        [ones, twos, more_twos, fours]
    }
}

#[inline(always)]
fn life<V: Vector>(cells: &Square<V>) -> Square<V> {
    let sums = RowSums::of(cells);
    let mut next = *cells;
    for (i, row) in next.iter_mut().enumerate() {
        let [ones, twos, more_twos, fours] = sums.total(i);
        *row = row.life(ones, twos, more_twos, fours);
    }
    next
}

/// One generation of any rule. Each gate runs over the whole square, which spreads its decoding
/// over 4,096 cells.
#[inline(always)]
fn interpret<V: Vector>(circuit: &Circuit, cells: &Square<V>, wires: &mut [Plane]) -> Square<V> {
    let sums = RowSums::of(cells);
    let rows = with_rim(cells);
    for i in 0..8 {
        let [ones, twos, more_twos, fours] = sums.total(i);
        let carry = twos.and(more_twos);
        for (bit, value) in [ones, twos.xor(more_twos), fours.xor(carry), fours.and(carry)].into_iter().enumerate() {
            wires[circuit::TOTAL + bit].0[i] = value.to_array();
        }
        wires[circuit::CELLS + 4].0[i] = cells[i].to_array();
        if circuit.reads_neighbours {
            for (dy, row) in rows[i..i + 3].iter().enumerate() {
                for (dx, value) in [row.west(), *row, row.east()].into_iter().enumerate() {
                    wires[circuit::CELLS + 3 * dy + dx].0[i] = value.to_array();
                }
            }
        }
    }
    for (index, gate) in circuit.gates.iter().enumerate() {
        let (earlier, later) = wires.split_at_mut(circuit::INPUTS + index);
        let (test, then, otherwise) = (&earlier[gate.test], &earlier[gate.then], &earlier[gate.otherwise]);
        for (i, output) in later[0].0.iter_mut().enumerate() {
            *output =
                V::from_array(test.0[i]).select(V::from_array(then.0[i]), V::from_array(otherwise.0[i])).to_array();
        }
    }
    let mut next = *cells;
    for (row, &value) in next.iter_mut().zip(&wires[circuit.output].0) {
        *row = V::from_array(value);
    }
    next
}
