//! Which of the triangles of a proof have cells, and what those are.

use num_bigint::BigInt;

use super::ProvedAreas;
use crate::base::{Offset, Rect};
use crate::objects::{Cell, Motion, Obstacle, Result, islands};
use crate::study::identify::analysis::Filling;
use crate::study::identify::subject::Subject;
use crate::tree::Tree;

/// A triangle is judged by a square in its middle with at least this many cells.
const SAMPLE: u32 = 4096;
/// The longest period of the objects that are recognised there, and their most cells.
const MAX_PERIOD: i64 = 16;
const LARGEST_OBJECT: usize = 256;

impl ProvedAreas {
    /// A square in the middle of a triangle, where all three weights are at least a quarter of the time, halved some times.
    fn middle(&self, subject: &Subject<'_>, triangle: [usize; 3], halvings: u64) -> Rect {
        let (sketch, time) = (&self.triangulation.sketch, &self.state.generation - &subject.start.generation);
        let sum = triangle.into_iter().fold(Offset::default(), |sum, vertex| sum.plus(&sketch.travel(vertex, &time)));
        let reach = BigInt::from(time / 16u8 / self.triangulation.steepness()) >> halvings;
        Rect::of_cell(&subject.origin.plus(&Offset::new(sum.x / 3, sum.y / 3))).grown(&reach)
    }

    fn cells_in_middle(&self, subject: &mut Subject<'_>, triangle: [usize; 3], halvings: u64) -> Result<Tree> {
        Ok(self.state.tree.cropped(subject.store, &self.middle(subject, triangle, halvings))?)
    }

    /// By check 4, the middle reaches over four periods of light each way, and so holds a whole repeat of the texture.
    pub(super) fn filled_triangles(&self, subject: &mut Subject<'_>) -> Result<Vec<[usize; 3]>> {
        let mut filled = Vec::new();
        for &triangle in &self.triangulation.triangles {
            filled.extend((!self.cells_in_middle(subject, triangle, 0)?.is_empty()).then_some(triangle));
        }
        Ok(filled)
    }

    /// The velocities of the corners of the filled areas, each in lowest terms, and the slowest first.
    pub fn corners(&self, subject: &mut Subject<'_>) -> Result<Vec<Motion>> {
        let (sketch, mut vertices) = (&self.triangulation.sketch, self.filled_triangles(subject)?.concat());
        vertices.sort_by_key(|&vertex| (sketch.joints[vertex][0].pow(2) + sketch.joints[vertex][1].pow(2), vertex));
        vertices.dedup();
        Ok(vertices
            .into_iter()
            .map(|vertex| Motion::new(sketch.beat(vertex), sketch.travel(vertex, &sketch.beat(vertex))))
            .collect())
    }

    /// What a sample of each filled triangle shows.
    pub fn filling(&self, subject: &mut Subject<'_>) -> Result<Filling> {
        let (mut has_still, mut has_moving) = (false, false);
        for triangle in self.filled_triangles(subject)? {
            let mut halvings = self.middle(subject, triangle, 0).width().0.bits();
            while halvings > 0
                && self.cells_in_middle(subject, triangle, halvings)?.population(subject.store) < SAMPLE.into()
            {
                halvings -= 1;
            }
            let square = self.middle(subject, triangle, halvings);
            let sample = self.cells_in_middle(subject, triangle, halvings)?;
            let cells = sample
                .list(subject.store, &square.corner(), subject.lists.max_cells, Cell::in_state)
                .ok_or(Obstacle::TooLarge)?;
            let (side, near) = (square.width().to_u64().unwrap_or(0) as i64, 2 * subject.rule.radius());
            let is_inside = |cell: &Cell| cell.axes().iter().all(|along| (near..side - near).contains(along));
            let mut has_objects = false;
            for island in islands(&cells, near)
                .iter()
                .filter(|island| island.len() <= LARGEST_OBJECT && island.iter().all(is_inside))
            {
                if let Some(object) = subject.catalogue.recognise(&subject.lists, island, MAX_PERIOD)? {
                    (has_objects, *if object.is_moving() { &mut has_moving } else { &mut has_still }) = (true, true);
                }
            }
            // An agar has no separate objects, and is taken to stay where it is.
            has_still |= !has_objects;
        }
        Ok(match (has_still, has_moving) {
            (true, true) => Filling::Mixed,
            (false, true) => Filling::Moving,
            _ => Filling::Still,
        })
    }
}
