//! The rotations and reflections that a rule may have.

use super::cell_list::Cell;
use crate::base::{Symmetry, Transform};
use crate::rule::family::Family;
use crate::rule::table::{ALL_ALIVE, neighbour_bit};
use crate::rule::{Parity, Rule, Tiling};

/// A rotation or reflection.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Orientation {
    Square(Symmetry),
    /// Of the hexagonal grid, which has no NE or SW neighbour.
    Hexagonal {
        sixths: u8,
        reflected: bool,
    },
    /// Of the triangular grid: the mirror between rows 0 and 1, and perhaps also that along column 0.
    UpsideDown {
        flip_x: bool,
    },
}

impl Orientation {
    pub fn apply(self, Cell { x, y, age }: Cell) -> Cell {
        let (x, y) = match self {
            Self::Square(symmetry) => symmetry.apply(x, y),
            Self::UpsideDown { flip_x } => (if flip_x { -x } else { x }, 1 - y),
            Self::Hexagonal { sixths, reflected } => {
                (0..sixths).fold(if reflected { (y, x) } else { (x, y) }, |(x, y), _| (x - y, x))
            }
        };
        Cell { y, x, age }
    }

    /// Whether it takes cells back to where another found them, up to a shift.
    pub fn undoes(self, other: Self) -> bool {
        let both = |cell: Cell| self.apply(other.apply(cell));
        [(1, 0), (0, 1)].map(Cell::new).into_iter().all(|step| both(step) - both(Cell::default()) == step)
    }

    /// Those that preserve a rule: the square's, or the hexagon's if the rule has more of those.
    pub fn all(rule: &Rule) -> Vec<Self> {
        const HEXAGON: [(i64, i64); 7] = [(0, 0), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
        // These two make the other six.
        if [Transform::FlipX, Transform::SwapXy].into_iter().all(|mirror| rule.has_symmetry(mirror)) {
            return Symmetry::all().map(Self::Square).collect();
        }
        let square: Vec<_> =
            Symmetry::all().filter(|&symmetry| rule.is_preserved_by(symmetry)).map(Self::Square).collect();
        let hexagonal = (0..12).map(|number| Self::Hexagonal { sixths: number / 2, reflected: number % 2 == 1 });
        match rule.family() {
            _ if rule.tiling() == Tiling::Triangular => {
                let upside_down = (0..square.len()).map(|number| Self::UpsideDown { flip_x: number == 1 });
                return square.into_iter().chain(upside_down).collect();
            }
            // As in lifelib, a rule file has all the symmetries of its grid, or none.
            Family::Tabulated(transitions) if transitions.has_hexagonal_symmetry() => return hexagonal.collect(),
            Family::Tabulated(_) => return vec![Self::Square(Symmetry::default())],
            _ => {}
        }
        let image = |orientation: Self, bits: usize| {
            let alive = HEXAGON.into_iter().filter(|&(x, y)| bits & neighbour_bit(x, y) != 0);
            alive.map(|cell| orientation.apply(Cell::new(cell))).map(|Cell { x, y, .. }| neighbour_bit(x, y)).sum()
        };
        let table = *rule.compiled().table(Parity::Even);
        let preserves = |&orientation: &Self| match rule.larger() {
            Some(rule) => rule.neighbourhood.is_preserved_by(|x, y| orientation.apply(Cell::new((x, y))).parts().0),
            None => (0..=ALL_ALIVE).all(|bits| table.get(bits) == table.get(image(orientation, bits))),
        };
        let hexagonal = Vec::from_iter(hexagonal.filter(preserves));
        if hexagonal.len() > square.len() { hexagonal } else { square }
    }
}
