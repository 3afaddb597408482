//! The ways in which one object can appear: its phases, and the rotations and reflections of its rule.

use super::cell_list::{Cell, ListRule, sorted};
use super::object::Orbit;
use super::obstacle::{Obstacle, Result};
use crate::base::geometry::Symmetry;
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
    pub fn apply(self, Cell { x, y }: Cell) -> Cell {
        Cell::new(match self {
            Self::Square(symmetry) => symmetry.apply(x, y),
            Self::Hexagonal { sixths, reflected } => {
                (0..sixths).fold(if reflected { (y, x) } else { (x, y) }, |(x, y), _| (x - y, x))
            }
        })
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
            alive.map(|cell| orientation.apply(Cell::new(cell))).map(|Cell { x, y }| neighbour_bit(x, y)).sum()
        };
        let table = compiled.table(Parity::Even);
        let hexagonal: Vec<_> = (0..12)
            .map(|number| Self::Hexagonal { sixths: number / 2, reflected: number % 2 == 1 })
            .filter(|&orientation| (0..=ALL_ALIVE).all(|bits| table.get(bits) == table.get(image(orientation, bits))))
            .collect();
        if hexagonal.len() > square.len() { hexagonal } else { square }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub time: i64,
    pub orientation: Orientation,
}

impl Orbit {
    /// The least `key` of its cells in any pose, and that pose. Where the background alternates, only
    /// the phases on a dead one count.
    pub fn least_pose<K: Ord>(&self, lists: &ListRule, mut key: impl FnMut(Vec<Cell>) -> K) -> Result<(K, Pose)> {
        let mut least: Option<(K, Pose)> = None;
        for (phase, time) in self.phases.iter().zip(0..) {
            if lists.compiled.strobes && lists.parity.after(time as u64) == Parity::Odd {
                continue;
            }
            for &orientation in lists.orientations.iter() {
                lists.control.check()?;
                let key = key(phase.iter().map(|&cell| orientation.apply(cell)).collect());
                if least.as_ref().is_none_or(|(least, _)| key < *least) {
                    least = Some((key, Pose { time, orientation }));
                }
            }
        }
        least.ok_or(Obstacle::NotApplicable)
    }

    /// A pose in which it has the same cells, up to a shift, whatever pose it is in now.
    pub fn standard_pose(&self, lists: &ListRule) -> Result<Pose> {
        let from_first = |cells| {
            let cells = sorted(cells);
            Vec::from_iter(cells.iter().map(|&cell| cell - cells[0]))
        };
        Ok(self.least_pose(lists, from_first)?.1)
    }
}
