//! Small patterns as sorted lists of cells, where it matters which cell acts on which.

use std::ops::{Add, Mul, Range, Sub};

use rustc_hash::FxHashSet;

use crate::rule::table::neighbour_bit;

/// A cell, or a displacement. The order is reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub y: i64,
    pub x: i64,
    /// Its state less 1, so 0 unless it is dying under a Generations rule. Moving a cell keeps it.
    pub age: u8,
}

impl Cell {
    pub fn new((x, y): (i64, i64)) -> Self {
        Self { y, x, age: 0 }
    }

    pub fn in_state((x, y): (i64, i64), state: u8) -> Self {
        Self { y, x, age: state - 1 }
    }

    /// Its place and its state.
    pub fn parts(self) -> ((i64, i64), u8) {
        ((self.x, self.y), self.age + 1)
    }

    pub fn axes(self) -> [i64; 2] {
        [self.x, self.y]
    }

    /// The displacement from another cell to this one.
    pub fn offset_from(self, other: Self) -> Self {
        Self { age: 0, ..self - other }
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { y: self.y + other.y, x: self.x + other.x, ..self }
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { y: self.y - other.y, x: self.x - other.x, ..self }
    }
}

impl Mul<i64> for Cell {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        Self { y: self.y * times, x: self.x * times, ..self }
    }
}

pub(crate) fn shifted(cells: &[Cell], by: Cell) -> impl Iterator<Item = Cell> + Clone {
    cells.iter().map(move |&cell| cell + by)
}

pub(crate) fn sorted(cells: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    let mut cells = Vec::from_iter(cells);
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// The shift that takes one sorted list to the other, if there is one and they are not empty.
pub(crate) fn translation(from: &[Cell], to: &[Cell]) -> Option<Cell> {
    let by = to.first()?.offset_from(*from.first()?);
    (from.len() == to.len() && shifted(from, by).eq(to.iter().copied())).then_some(by)
}

/// A test that holds for every cell within `distance` of some cells, and for none over twice as far.
pub(crate) fn near(cells: impl IntoIterator<Item = Cell>, distance: i64) -> impl Fn(Cell) -> bool {
    let square = move |cell: Cell| Cell::new((cell.x.div_euclid(distance), cell.y.div_euclid(distance)));
    let around = |square: Cell| (0..9).map(move |at| square + Cell::new((at % 3 - 1, at / 3 - 1)));
    let squares =
        FxHashSet::from_iter(FxHashSet::from_iter(cells.into_iter().map(square)).into_iter().flat_map(around));
    move |cell| squares.contains(&square(cell))
}

/// The cells in just one of two sorted lists.
pub(crate) fn differing<'a>(a: &'a [Cell], b: &'a [Cell]) -> impl Iterator<Item = Cell> {
    let (mut a, mut b) = (a.iter().peekable(), b.iter().peekable());
    std::iter::from_fn(move || {
        loop {
            match (a.peek(), b.peek()) {
                (Some(x), Some(y)) if x == y => drop((a.next(), b.next())),
                (Some(x), Some(y)) if x > y => return b.next().copied(),
                _ => return a.next().or_else(|| b.next()).copied(),
            }
        }
    })
}

/// A 3×3 square with a cell in it.
pub(crate) struct Neighbourhood<'a> {
    pub centre: Cell,
    /// Its index in a transition table, if all its cells are alive.
    pub bits: usize,
    cells: &'a [Cell],
    rows: [Range<usize>; 3],
}

impl Neighbourhood<'_> {
    /// The places in the list of its cells.
    pub fn members(&self) -> impl Iterator<Item = usize> + Clone {
        self.rows.clone().into_iter().flatten()
    }

    /// The label of its first live cell, and whether another has a different one. No branch depends on where they are.
    #[inline(always)]
    pub fn first_label(&self, labels: &[usize]) -> (usize, bool) {
        let first = self.rows.iter().fold(usize::MAX, |first, row| match row.start < row.end {
            true => first.min(row.start),
            false => first,
        });
        let mut differences = 0;
        for row in &self.rows {
            // A row has at most three.
            let (left, right) = if row.start < row.end { (row.start, row.end - 1) } else { (first, first) };
            for member in [left, left.midpoint(right), right] {
                differences |= labels[member] ^ labels[first];
            }
        }
        (labels[first], differences != 0)
    }

    pub fn bit(&self, member: usize) -> usize {
        let Cell { x, y, .. } = self.cells[member] - self.centre;
        neighbour_bit(x, y)
    }

    /// The bits of those cells that are not dying, and the age of the one in the centre.
    pub fn live_bits_and_age(&self) -> (usize, Option<u8>) {
        let centre = self.rows[1].clone().map(|member| self.cells[member]).find(|cell| cell.x == self.centre.x);
        (self.live_members().map(|member| self.bit(member)).sum(), centre.map(|cell| cell.age))
    }

    fn live_members(&self) -> impl Iterator<Item = usize> {
        self.members().filter(|&member| self.cells[member].age == 0)
    }

    /// Its live cells divided among their owners, each with the bits that it alone would give.
    pub fn shares<T: PartialEq>(&self, mut owner: impl FnMut(usize) -> T, shares: &mut Vec<(T, usize)>) {
        shares.clear();
        for member in self.live_members() {
            let owner = owner(member);
            match shares.iter_mut().find(|share| share.0 == owner) {
                Some(share) => share.1 |= self.bit(member),
                None => shares.push((owner, self.bit(member))),
            }
        }
    }
}

/// Visits, in reading order, each neighbourhood that holds one of some sorted cells.
pub(super) fn for_each_neighbourhood(cells: &[Cell], mut visit: impl FnMut(&Neighbourhood<'_>)) {
    let row_from = |start: usize, y: i64| start..start + cells[start..].iter().take_while(|cell| cell.y == y).count();
    let (mut rows, mut y) = ([0..0, 0..0, 0..0], 0);
    loop {
        let next = rows[2].end;
        y = match cells.get(next) {
            _ if !rows[1].is_empty() || !rows[2].is_empty() => y + 1,
            Some(cell) => cell.y - 1,
            None => return,
        };
        rows = [rows[1].clone(), rows[2].clone(), row_from(next, y + 1)];
        let mut around = Neighbourhood {
            centre: Cell::new((0, y)),
            bits: 0,
            cells,
            rows: rows.clone().map(|row| row.start..row.start),
        };
        loop {
            // The square moves one cell east, or if that would leave it empty, up to the next live cell.
            around.bits = around.bits << 1 & 0b110_110_110;
            around.centre.x += 1;
            if around.bits == 0 {
                let ahead = around.rows.iter().zip(&rows).filter(|(seen, row)| seen.end < row.end);
                let Some(x) = ahead.map(|(seen, _)| cells[seen.end].x).min() else { break };
                around.centre.x = x - 1;
            }
            for (k, (seen, row)) in around.rows.iter_mut().zip(&rows).enumerate() {
                if seen.end < row.end && cells[seen.end].x == around.centre.x + 1 {
                    around.bits |= 64 >> (3 * k);
                    seen.end += 1;
                }
                seen.start = seen.end - [0, 1, 1, 2, 1, 2, 2, 3][around.bits >> (6 - 3 * k) & 7];
            }
            visit(&around);
        }
    }
}
