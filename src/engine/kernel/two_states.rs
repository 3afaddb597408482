//! The base case, written once for every back end.
//!
//! A 64×64 square is eight vectors, and lane k of vector i holds row 8k + i. The rows above and
//! below are then whole vectors, and only the first and last need their lanes moved. Cells at the
//! halo go wrong, one ring a generation, and never reach the centre within 16.
//!
//! Loops here are plain, since a closure would not inherit the back end's instructions.

use super::vector::Vector;
use super::{Logic, Plane, Routine, Scratch};
use crate::rule::Parity;
use crate::tree::store::Leaf;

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
            return centre_after(logic, cells, self.generations, self.parity, scratch);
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
pub(crate) fn centre<V: Vector>(cells: &Square<V>) -> Leaf {
    let mut centre = Leaf::EMPTY;
    for (words, row) in centre.0.as_chunks_mut::<4>().0.iter_mut().zip(cells) {
        *words = row.centre();
    }
    centre
}

/// The centre of the square some generations later.
///
/// The rows that can still reach the centre shrink by two each generation. For the last eight they are
/// the middle 48, so Life packs those into six vectors, where lane k of vector i holds row 8 + 6k + i.
#[inline(always)]
fn centre_after<V: Vector>(
    logic: &Logic,
    cells: Square<V>,
    generations: u32,
    parity: Parity,
    scratch: &mut Scratch,
) -> Leaf {
    const HALO: usize = 8;
    const NARROW: usize = 6;
    let late = if matches!(logic, Logic::Life) && generations >= HALO as u32 { HALO as u32 } else { 0 };
    let cells = advance(logic, cells, generations - late, parity, scratch);
    if late == 0 {
        return centre(&cells);
    }
    let mut narrow: [V; NARROW] = repacked(&cells, |i, lane| HALO + NARROW * lane + i);
    for _ in 0..late {
        narrow = V::life_generation(&narrow);
    }
    // Only lanes 2 to 5 hold the centre.
    centre(&repacked(&narrow, |i, lane| 8 * lane.clamp(2, 5) + i - HALO))
}

/// Rows moved from N vectors to M. `row` says which goes in each vector and lane, and row y is in
/// lane y / N of vector y % N. All that is known when compiling, so this becomes a few shuffles.
#[inline(always)]
fn repacked<V: Vector, const N: usize, const M: usize>(from: &[V; N], row: impl Fn(usize, usize) -> usize) -> [V; M] {
    let mut to = [from[0]; M];
    for (i, vector) in to.iter_mut().enumerate() {
        let mut rows = [0; 8];
        for (lane, cells) in rows.iter_mut().enumerate() {
            *cells = from[row(i, lane) % N].to_array()[row(i, lane) / N];
        }
        *vector = V::from_array(rows);
    }
    to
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
                cells = V::life_generation(&cells);
            }
        }
        Logic::Programs(programs) => {
            for generation in 0..generations {
                let program = &programs[parity.after(generation.into()) as usize];
                cells = program.run(&cells, scratch);
            }
        }
        Logic::Lookups(lookups) => {
            for generation in 0..generations {
                cells = lookups[parity.after(generation.into()) as usize].run(&Columns::of(&cells));
            }
        }
    }
    cells
}

/// Vectors `i`, `i + 1` and `i + 2` of this are the rows above, at and below vector `i` of `rows`.
#[inline(always)]
fn with_halo<V: Vector, const N: usize>(rows: &[V; N]) -> [V; 10] {
    let mut rimmed = [rows[N - 1].previous_lanes(rows[N - 1]); 10];
    rimmed[1..=N].copy_from_slice(rows);
    rimmed[N + 1] = rows[0].next_lanes(rows[0]);
    rimmed
}

/// A square with the rows around it, which are numbered as in [`with_halo`].
pub(super) trait Rows<V> {
    /// For each cell of some rows, its western neighbour, itself and its eastern one.
    fn across(&self, i: usize) -> [V; 3];
}

impl<V: Vector> Rows<V> for Square<V> {
    #[inline(always)]
    fn across(&self, i: usize) -> [V; 3] {
        let rows = match i {
            0 => self[7].previous_lanes(self[7]),
            9 => self[0].next_lanes(self[0]),
            _ => self[i - 1],
        };
        [rows.west(), rows, rows.east()]
    }
}

/// Goes down a square a vector at a time, so that few registers are in use at once.
pub(super) struct RunningSums<V> {
    /// The ones and the twos of the last two rows.
    sums: [(V, V); 2],
    cells: V,
}

impl<V: Vector> RunningSums<V> {
    #[inline(always)]
    pub fn new(rows: &impl Rows<V>) -> Self {
        let ([a, b, c], [west, cells, east]) = (rows.across(0), rows.across(1));
        Self { sums: [V::add(a, c, b), V::add(west, east, cells)], cells }
    }

    /// The next vector of cells and their [total](RowSums::total), given the rows below those.
    #[inline(always)]
    pub fn next(&mut self, [west, centre, east]: [V; 3]) -> (V, [V; 4]) {
        let ([above, level], below) = (self.sums, V::add(west, east, centre));
        let ((ones, twos), (more_twos, fours)) = (V::add(above.0, level.0, below.0), V::add(above.1, level.1, below.1));
        self.sums = [level, below];
        (std::mem::replace(&mut self.cells, centre), [ones, twos, more_twos, fours])
    }
}

/// For each cell of a square [with its halo](with_halo), its western neighbour, itself and its eastern one.
pub(super) struct Columns<V> {
    pub west: [V; 10],
    pub centre: [V; 10],
    pub east: [V; 10],
}

impl<V: Vector> Columns<V> {
    #[inline(always)]
    pub fn of(rows: &impl Rows<V>) -> Self {
        let none = [V::from_array([0; 8]); 10];
        let mut columns = Self { west: none, centre: none, east: none };
        for i in 0..none.len() {
            [columns.west[i], columns.centre[i], columns.east[i]] = rows.across(i);
        }
        columns
    }
}

/// The sum of each cell and its two neighbours in the row, as ones and twos.
struct RowSums<V>([V; 10], [V; 10]);

impl<V: Vector> RowSums<V> {
    #[inline(always)]
    fn of<const N: usize>(cells: &[V; N]) -> Self {
        let (mut ones, mut twos) = (*cells, *cells);
        for i in 0..N {
            (ones[i], twos[i]) = V::add(cells[i].west(), cells[i].east(), cells[i]);
        }
        Self(with_halo(&ones), with_halo(&twos))
    }

    /// The sum of all nine cells for vector `i`, as ones, twos, more twos and fours.
    #[inline(always)]
    fn total(&self, i: usize) -> [V; 4] {
        let (ones, twos) = V::add(self.0[i], self.0[i + 1], self.0[i + 2]);
        let (more_twos, fours) = V::add(self.1[i], self.1[i + 1], self.1[i + 2]);
        [ones, twos, more_twos, fours]
    }
}

/// See [`Vector::life_generation`].
#[inline(always)]
pub(super) fn life<V: Vector, const N: usize>(cells: &[V; N]) -> [V; N] {
    let (sums, mut next) = (RowSums::of(cells), *cells);
    for (i, row) in next.iter_mut().enumerate() {
        let [ones, twos, more_twos, fours] = sums.total(i);
        *row = row.life(ones, twos, more_twos, fours);
    }
    next
}
