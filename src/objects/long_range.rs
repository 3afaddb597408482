//! Lists of cells under Larger than Life, whose neighbourhoods are too large to be gone through one by one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cell_list::{Cell, differing, sorted};
use super::islands::{Run, join_neighbours, near};
use super::list_rule::ListRule;
use super::object::{Catalogue, Object};
use super::obstacle::{Obstacle, Result};
use super::union_find::Partition;
use crate::engine::kernel::{Area, Kernel, Patch, SumRule, SumScratch};

/// Cells are gathered in squares whose side is at least 2 to this power, and at least four times the range.
const SMALLEST_LOG2: u32 = 7;

/// One generation of some sorted cells, by the engine's kernel.
pub(super) fn step(kernel: &Kernel, rule: SumRule<'_>, cells: &[Cell], scratch: &mut SumScratch) -> Vec<Cell> {
    let Some(origin) = cells.first().map(|first| Cell::new((first.x, first.y))) else { return Vec::new() };
    let log2 = SMALLEST_LOG2.max((4 * rule.sums.extent.0.unsigned_abs()).next_power_of_two().ilog2());
    // The first cell is at the top of a square and in its middle, so that a small object is seldom divided.
    let corner = origin - Cell::new((1 << (log2 - 1), rule.sums.birth_margin.1));
    let rule = SumRule { is_origin_odd: (corner.x + corner.y) % 2 != 0, ..rule };
    let mut squares = FxHashMap::<_, Vec<_>>::default();
    for ((x, y), state) in cells.iter().map(|&cell| (cell - corner).parts()) {
        squares.entry((x >> log2, y >> log2)).or_default().push(((x, y), state));
    }
    let patch_of = |cells: Vec<((i64, i64), u8)>| {
        let mut patch =
            Patch::new(cells.iter().map(|&(place, _)| Area::square(place, 1)).fold(Area::default(), Area::hull));
        cells.into_iter().for_each(|(place, state)| patch.set(place, state));
        patch
    };
    let patches = FxHashMap::from_iter(squares.into_iter().map(|(place, cells)| (place, patch_of(cells))));
    let targets = patches.values().flat_map(|patch| patch.occupied().grown(rule.sums.extent).squares(log2));
    let mut next = Vec::new();
    for (column, row) in FxHashSet::from_iter(targets) {
        let square = Area::square((column << log2, row << log2), 1 << log2);
        let near = square.grown(rule.sums.extent).squares(log2).filter_map(|place| patches.get(&place));
        let sources = Vec::from_iter(near.map(|patch| (patch, (0, 0))));
        let mut target = Patch::new(rule.candidates(&sources, square));
        kernel.step_patch(rule, &sources, target.bounds(), &mut target, scratch);
        next.extend(target.cells().map(|(place, state)| Cell::in_state(place, state) + corner));
    }
    sorted(next)
}

/// Some sorted cells, each with a label that stands for its family.
struct Labelled {
    cells: Vec<Cell>,
    labels: Vec<usize>,
}

impl Labelled {
    /// The next generation. Families are joined until each runs alone as it does among the others.
    fn step(&self, lists: &ListRule, time: i64, families: &mut Partition) -> Result<Self> {
        let (range, cells) = (lists.compiled.radius, lists.step(&self.cells, time)?);
        let runs = join_neighbours(&self.cells, &self.labels, range, families);
        loop {
            let groups =
                families.groups(self.labels.iter().zip(&self.cells).map(|(&label, &cell)| (label, (label, cell))));
            if let [group] = &groups[..] {
                return Ok(Self { labels: vec![group[0].0; cells.len()], cells });
            }
            let mut apart = Vec::new();
            for group in groups {
                let next = lists.step(&Vec::from_iter(group.iter().map(|&(_, cell)| cell)), time)?;
                apart.extend(next.into_iter().map(|cell| (cell, group[0].0)));
            }
            apart.sort_unstable();
            let (apart, labels): (Vec<_>, _) = apart.into_iter().unzip();
            if apart == cells {
                return Ok(Self { cells, labels });
            }
            // Only a cell that sees two families can differ.
            for Cell { x, y, .. } in differing(&apart, &cells) {
                let cell = Run { y, left: x, right: x, first: 0 };
                families.join(near(&runs, &cell, range).map(|run| self.labels[run.first]));
            }
        }
    }
}

/// Runs some cells. Returns which of them have acted on each other, and what they have become.
fn trace(lists: &ListRule, cells: Vec<Cell>, generations: i64) -> Result<(Partition, Labelled)> {
    let mut families = Partition::new(cells.len());
    let mut present = Labelled { labels: Vec::from_iter(0..cells.len()), cells };
    for time in 0..generations {
        present = present.step(lists, time, &mut families)?;
        if present.cells.len() > lists.max_cells {
            return Err(Obstacle::TooLarge);
        }
    }
    Ok((families, present))
}

/// See [`clusters`](super::clusters()).
pub(super) fn clusters(lists: &ListRule, cells: Vec<Cell>, generations: i64) -> Result<Vec<Vec<Cell>>> {
    let (mut families, Labelled { cells, labels }) = trace(lists, cells, generations)?;
    Ok(families.groups(labels.into_iter().zip(cells)))
}

/// The parts of an object that never come within the range of each other, and run the same alone.
pub(super) fn split(lists: &ListRule, catalogue: &mut Catalogue, whole: &Object) -> Result<Vec<Object>> {
    let (cells, period) = (Vec::from_iter(whole.at(0)), whole.orbit.period());
    let (mut families, _) = trace(lists, cells.clone(), period)?;
    let groups = families.groups(cells.into_iter().enumerate());
    let parts = groups.iter().filter(|_| groups.len() > 1).map(|cells| catalogue.recognise(lists, cells, period));
    // Parts that take each other's places have a longer period than the whole.
    let parts = parts.collect::<Result<Option<Vec<_>>>>()?.filter(|parts| !parts.is_empty());
    Ok(parts.unwrap_or_else(|| vec![whole.clone()]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Control, Resources};
    use crate::pattern::Pattern;
    use crate::pattern::oracle::Oracle;
    use crate::rule::Parity;

    #[test]
    fn cells_in_two_squares_bear_one_that_is_too_far_from_either() {
        let rule = "R3,C0,S,B14".parse().unwrap();
        let lists = ListRule::new(&rule, Parity::Even, 1 << 30);
        for shift in 0..6 {
            let bars = (-50..50).flat_map(|bar| (0..7).map(move |y| (6 * bar + shift, y))).chain([(0, -9)]);
            let start = Pattern::from_cells(bars.clone(), rule.clone(), Resources::default()).unwrap();
            let mut oracle = Oracle::new(&start).unwrap();
            oracle.advance(1, &Control::new()).unwrap();
            let expected = sorted(oracle.pattern().unwrap().cells(usize::MAX).unwrap().into_iter().map(Cell::new));
            assert_eq!(lists.step(&sorted(bars.map(Cell::new)), 0).unwrap(), expected);
        }
    }
}
