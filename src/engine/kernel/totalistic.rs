//! One generation of a [window](super::soup_window) in registers, for a rule that only counts its neighbours.
//!
//! Loops here are plain, since a closure would not inherit the back end's instructions.

use super::lanes::Lanes;
use crate::rule::table::{ALL_ALIVE, CENTRE, Table};

/// Lane k of vector i holds row 4k + i.
pub(super) type Cells<L> = [L; 4];

/// The ones and the twos of each cell and its two neighbours in the row. Entry i + 1 is for vector i, and the first and
/// the last are the rows above and below.
#[inline(always)]
fn row_sums<L: Lanes>(cells: &Cells<L>) -> [(L, L); 6] {
    let mut sums = [(cells[0], cells[0]); 6];
    for i in 0..4 {
        sums[i + 1] = L::add(cells[i].shifted_up::<1>(), cells[i].shifted_down::<1>(), cells[i]);
    }
    sums[0] = (sums[4].0.previous_lanes(), sums[4].1.previous_lanes());
    sums[5] = (sums[1].0.next_lanes(), sums[1].1.next_lanes());
    sums
}

/// B3/S23, in the 19 gates that Tomas Rokicki found.
#[inline(always)]
pub(super) fn life<L: Lanes>(cells: &Cells<L>) -> Cells<L> {
    let (sums, mut next) = (row_sums(cells), *cells);
    for i in [1, 2, 0, 3] {
        let (west, east, above, below) =
            (cells[i].shifted_up::<1>(), cells[i].shifted_down::<1>(), sums[i], sums[i + 2]);
        let ((ones, carry), beside) = (L::add(above.0, below.0, west.xor(east)), west.and(east));
        // There are two or three neighbours if just one of the four twos is set.
        let is_odd = beside.xor(above.1).xor(carry.xor(below.1));
        let is_in_one_pair = beside.or(above.1).xor(carry.or(below.1));
        next[i] = is_odd.and(is_in_one_pair).and(ones.or(cells[i]));
    }
    next
}

/// A rule by the total of all nine cells. Each entry is for two totals, 2n and 2n + 1. It has a bit for each case that
/// gives a live cell: bit 0 for a dead cell with the even total, 1 for the odd, and 2 and 3 for a live cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Totals([u8; 5]);

impl Totals {
    /// There are none if the table depends on where the neighbours are.
    pub fn of(table: &Table) -> Option<Self> {
        let case = |cells: usize| {
            let total = cells.count_ones() as usize;
            (total / 2, 1u8 << (total % 2 + 2 * usize::from(cells & CENTRE != 0)))
        };
        let mut pairs = [0; 5];
        (0..=ALL_ALIVE).filter(|&cells| table.get(cells)).map(case).for_each(|(pair, bit)| pairs[pair] |= bit);
        (0..=ALL_ALIVE)
            .all(|cells| table.get(cells) == (pairs[case(cells).0] & case(cells).1 != 0))
            .then_some(Self(pairs))
    }

    /// Its branches go the same way every time, so a rule costs only the totals that it uses.
    #[inline(always)]
    pub fn run<L: Lanes>(&self, cells: &Cells<L>) -> Cells<L> {
        let (sums, none) = (row_sums(cells), [L::splat(0); 4]);
        let mut total = Total { cells: *cells, ones: none, twos: none, fours: none, many: none };
        for i in 0..4 {
            let (ones, twos) = L::add(sums[i].0, sums[i + 1].0, sums[i + 2].0);
            let (more_twos, fours) = L::add(sums[i].1, sums[i + 1].1, sums[i + 2].1);
            (total.ones[i], total.twos[i], total.many[i]) = (ones, twos.xor(more_twos), fours);
            total.fours[i] = twos.and(more_twos).xor(fours);
        }
        let mut next = none;
        total.add_pair::<1>(self.0[1], &mut next);
        total.add_pair::<2>(self.0[2], &mut next);
        total.add_pair::<3>(self.0[3], &mut next);
        total.add_pair::<4>(self.0[4], &mut next);
        total.add_pair::<0>(self.0[0], &mut next);
        next
    }
}

/// The low three bits of each cell's total. Where the twos and fours are both clear, `many` tells 8 or 9 from 0 or 1.
struct Total<L> {
    cells: Cells<L>,
    ones: Cells<L>,
    twos: Cells<L>,
    fours: Cells<L>,
    many: Cells<L>,
}

impl<L: Lanes> Total<L> {
    /// Adds the cells that live with one pair of totals.
    #[inline(always)]
    fn add_pair<const PAIR: usize>(&self, cases: u8, next: &mut Cells<L>) {
        macro_rules! with_constant {
            ($($cases:literal)*) => {
                match cases {
                    $($cases => self.add_cases::<PAIR, $cases>(next),)*
                    _ => {}
                }
            };
        }
        if cases != 0 {
            with_constant!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        }
    }

    #[inline(always)]
    fn add_cases<const PAIR: usize, const CASES: u8>(&self, next: &mut Cells<L>) {
        for (i, next) in next.iter_mut().enumerate() {
            let (alive, odd, twos, fours) = (self.cells[i], self.ones[i], self.twos[i], self.fours[i]);
            let has_pair = match PAIR {
                0 => L::splat(!0).and_not(self.many[i].or(twos).or(fours)),
                1 => twos.and_not(fours),
                2 => fours.and_not(twos),
                3 => twos.and(fours),
                _ => self.many[i].and_not(fours),
            };
            let lives = match (CASES, !CASES & 15) {
                (15, _) => has_pair,
                (cases @ (2 | 4 | 6 | 8 | 10 | 12 | 14), _) => has_pair.and(gate(cases, alive, odd)),
                (_, others) => has_pair.and_not(gate(others, alive, odd)),
            };
            *next = next.or(lives);
        }
    }
}

/// The cells in some cases, which leave out that of a dead cell with an even total.
#[inline(always)]
fn gate<L: Lanes>(cases: u8, alive: L, odd: L) -> L {
    match cases {
        0b0010 => odd.and_not(alive),
        0b0100 => alive.and_not(odd),
        0b0110 => alive.xor(odd),
        0b1000 => alive.and(odd),
        0b1010 => odd,
        0b1100 => alive,
        _ => alive.or(odd),
    }
}
