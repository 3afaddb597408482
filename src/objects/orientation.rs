//! The rotations and reflections that a rule may have.

use super::cell_list::Cell;
use crate::base::Symmetry;
use crate::rule::table::{ALL_ALIVE, neighbour_bit};
use crate::rule::{CompiledRule, Parity};

/// A rotation or reflection.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Orientation {
    Square(Symmetry),
    /// Of the hexagonal grid, which has no NE or SW neighbour.
    Hexagonal {
        sixths: u8,
        reflected: bool,
    },
}

impl Orientation {
    pub fn apply(self, Cell { x, y, age }: Cell) -> Cell {
        let (x, y) = match self {
            Self::Square(symmetry) => symmetry.apply(x, y),
            Self::Hexagonal { sixths, reflected } => {
                (0..sixths).fold(if reflected { (y, x) } else { (x, y) }, |(x, y), _| (x - y, x))
            }
        };
        Cell { y, x, age }
    }

    /// Whether it takes each cell back to where another found it.
    pub fn undoes(self, other: Self) -> bool {
        [(1, 0), (0, 1)].map(Cell::new).into_iter().all(|cell| self.apply(other.apply(cell)) == cell)
    }

    /// Those that preserve a rule: the square's, or the hexagon's if the rule has more of those.
    pub fn all(compiled: &CompiledRule) -> Vec<Self> {
        const HEXAGON: [(i64, i64); 7] = [(0, 0), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
        let square: Vec<_> = compiled.symmetries().into_iter().map(Self::Square).collect();
        if square.len() == Symmetry::all().count() {
            return square;
        }
        let image = |orientation: Self, bits: usize| {
            let alive = HEXAGON.into_iter().filter(|&(x, y)| bits & neighbour_bit(x, y) != 0);
            alive.map(|cell| orientation.apply(Cell::new(cell))).map(|Cell { x, y, .. }| neighbour_bit(x, y)).sum()
        };
        let table = compiled.table(Parity::Even);
        let hexagonal: Vec<_> = (0..12)
            .map(|number| Self::Hexagonal { sixths: number / 2, reflected: number % 2 == 1 })
            .filter(|&orientation| (0..=ALL_ALIVE).all(|bits| table.get(bits) == table.get(image(orientation, bits))))
            .collect();
        if hexagonal.len() > square.len() { hexagonal } else { square }
    }
}
