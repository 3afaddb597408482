//! Groups of cells that are joined by short steps, and those of them that are periodic alone.

use super::cell_list::Cell;
use super::list_rule::ListRule;
use super::object::{Catalogue, Object};
use super::obstacle::Result;
use super::union_find::Partition;

/// Cells of one row with no step longer than some range, by their places in a sorted list.
pub(super) struct Run {
    pub y: i64,
    pub left: i64,
    pub right: i64,
    pub first: usize,
}

/// Those of some runs, in reading order, that have a cell within the range of one of another.
pub(super) fn near<'a>(runs: &'a [Run], of: &'a Run, range: i64) -> impl Iterator<Item = &'a Run> {
    (of.y - range..=of.y + range).flat_map(move |y| {
        let first = runs.partition_point(|run| (run.y, run.right) < (y, of.left - range));
        runs[first..].iter().take_while(move |run| run.y == y && run.left <= of.right + range)
    })
}

/// Joins the labels of sorted cells that lie within the range of each other, and returns their runs.
pub(super) fn join_neighbours(cells: &[Cell], labels: &[usize], range: i64, families: &mut Partition) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut first = 0;
    for cells in cells.chunk_by(|a, b| a.y == b.y && b.x - a.x <= range) {
        let run = Run { y: cells[0].y, left: cells[0].x, right: cells[cells.len() - 1].x, first };
        families.join(labels[first..first + cells.len()].iter().copied());
        families.join(near(&runs, &run, range).map(|other| labels[other.first]).chain([labels[first]]));
        first += cells.len();
        runs.push(run);
    }
    runs
}

/// Divides some sorted cells into groups that are more than `range` apart.
pub(crate) fn islands(cells: &[Cell], range: i64) -> Vec<Vec<Cell>> {
    let mut families = Partition::new(cells.len());
    join_neighbours(cells, &Vec::from_iter(0..cells.len()), range, &mut families);
    families.groups(cells.iter().copied().enumerate())
}

impl Catalogue {
    /// The objects that an island is or holds, if they have a period of at most `limit`, and its other cells. One
    /// that is not periodic may be objects that are about to collide, so those of its parts that touch are tried too.
    pub fn objects_of_island(
        &mut self,
        lists: &ListRule,
        island: Vec<Cell>,
        limit: i64,
    ) -> Result<(Vec<Object>, Vec<Cell>)> {
        if let Some(object) = self.recognise(lists, &island, limit)? {
            return Ok((vec![object], Vec::new()));
        }
        let (mut objects, mut rest) = (Vec::new(), Vec::new());
        for part in islands(&island, lists.compiled.radius) {
            match self.recognise(lists, &part, limit)? {
                Some(object) => objects.push(object),
                None => rest.extend(part),
            }
        }
        Ok((objects, rest))
    }
}
