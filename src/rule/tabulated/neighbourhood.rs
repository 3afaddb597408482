//! The neighbourhoods of rule files, and the symmetries that a list of transitions may declare.

use crate::base::Symmetry;
use crate::rule::place::{C, E, N, NE, NW, S, SE, SW, W};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Moore,
    VonNeumann,
    Hexagonal,
    OneDimensional,
}

/// The ways in which a transition's neighbours may be rearranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// This many equal turns of the ring of neighbours, and perhaps the mirror image of each.
    Turns {
        count: usize,
        mirrored: bool,
    },
    AnyOrder,
}

/// Where a symmetry takes a place in the 3×3 block.
pub(crate) fn image(place: usize, symmetry: Symmetry) -> usize {
    let (x, y) = symmetry.within(3, place % 3, place / 3);
    3 * y + x
}

impl Shape {
    pub const ALL: [Self; 4] = [Self::Moore, Self::VonNeumann, Self::Hexagonal, Self::OneDimensional];

    pub fn name(self) -> &'static str {
        match self {
            Self::Moore => "Moore",
            Self::VonNeumann => "vonNeumann",
            Self::Hexagonal => "hexagonal",
            Self::OneDimensional => "oneDimensional",
        }
    }

    /// The cell, and then its neighbours in a ring, as a transition lists them.
    pub fn places(self) -> &'static [usize] {
        match self {
            Self::Moore => &[C, N, NE, E, SE, S, SW, W, NW],
            Self::VonNeumann => &[C, N, E, S, W],
            Self::Hexagonal => &[C, N, E, SE, S, W, NW],
            Self::OneDimensional => &[C, W, E],
        }
    }

    /// The smallest that has the neighbours in a ring of [bits](crate::rule::table).
    pub fn around(ring: usize) -> Self {
        let holds = |shape: &Self| (0..9).all(|place| ring & 256 >> place == 0 || shape.has(place));
        [Self::VonNeumann, Self::Hexagonal].into_iter().find(holds).unwrap_or(Self::Moore)
    }

    pub fn has(self, place: usize) -> bool {
        self.places().contains(&place)
    }

    /// The symmetries that suit it, by their names.
    pub fn groups(self) -> Vec<(&'static str, Group)> {
        let (turns, mirrored) =
            (|count| Group::Turns { count, mirrored: false }, |count| Group::Turns { count, mirrored: true });
        let square = [("reflect_horizontal", mirrored(1)), ("rotate4", turns(4)), ("rotate4reflect", mirrored(4))];
        let own = match self {
            Self::Moore => [&square[..], &[("rotate8", turns(8)), ("rotate8reflect", mirrored(8))]].concat(),
            Self::VonNeumann => square.to_vec(),
            Self::Hexagonal => {
                vec![
                    ("rotate2", turns(2)),
                    ("rotate3", turns(3)),
                    ("rotate6", turns(6)),
                    ("rotate6reflect", mirrored(6)),
                ]
            }
            Self::OneDimensional => vec![("reflect", turns(2))],
        };
        [vec![("none", turns(1))], own, vec![("permute", Group::AnyOrder)]].concat()
    }
}

impl Group {
    /// Visits each different arrangement of a ring once, until `visit` fails.
    pub(super) fn try_for_each_image<T: Copy + Ord, E>(
        self,
        ring: &[T],
        mut visit: impl FnMut(&[T]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self::Turns { count, mirrored } = self else {
            let mut order = ring.to_vec();
            order.sort_unstable();
            loop {
                visit(&order)?;
                if !advance_order(&mut order) {
                    return Ok(());
                }
            }
        };
        let length = ring.len();
        let directions = if mirrored { &[1, length - 1][..] } else { &[1] };
        let read_from = |start: usize, direction: usize| -> Vec<T> {
            (0..length).map(|steps| ring[(start + direction * steps) % length]).collect()
        };
        let starts = (0..length).step_by(length / count);
        let mut images: Vec<_> =
            starts.flat_map(|start| directions.iter().map(move |&by| read_from(start, by))).collect();
        images.sort_unstable();
        images.dedup();
        images.iter().try_for_each(|image| visit(image))
    }

    /// Whether one of its rearrangements is a symmetry of the square.
    pub(super) fn holds(self, shape: Shape, symmetry: Symmetry) -> bool {
        let ring = &shape.places()[1..];
        let turned: Vec<_> = ring.iter().map(|&place| image(place, symmetry)).collect();
        match self {
            Self::AnyOrder => turned.iter().all(|&place| shape.has(place)),
            Self::Turns { .. } => {
                self.try_for_each_image(ring, |image| if image == turned { Err(()) } else { Ok(()) }).is_err()
            }
        }
    }
}

/// Steps to the next arrangement in dictionary order, by Narayana Pandita's method. Tells whether there was one.
fn advance_order<T: Ord>(items: &mut [T]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let successor = items.iter().rposition(|item| *item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, successor);
    items[pivot + 1..].reverse();
    true
}
