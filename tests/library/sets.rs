//! Plain sets of cells, against which the operations on trees are checked.

use std::collections::BTreeSet;

use hashlife::{Pattern, Rect, Transform};

pub type Cell = (i64, i64);
pub type Cells = BTreeSet<Cell>;
/// Left, top, width and height.
pub type Area = (i64, i64, u64, u64);

pub fn cells(pattern: &Pattern) -> Cells {
    pattern.cells(usize::MAX).unwrap().into_iter().collect()
}

pub fn rect((x, y, width, height): Area) -> Rect {
    Rect::new(x.into(), y.into(), width.into(), height.into())
}

pub fn is_inside((x, y): Cell, (left, top, width, height): Area) -> bool {
    (left..left + width as i64).contains(&x) && (top..top + height as i64).contains(&y)
}

pub fn shifted(cells: &Cells, (dx, dy): Cell) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

pub fn transformed(cells: &Cells, transform: Transform) -> Cells {
    let image = |&(x, y): &Cell| match transform {
        Transform::Identity => (x, y),
        Transform::Rcw => (-y, x),
        Transform::Rccw => (y, -x),
        Transform::Flip => (-x, -y),
        Transform::FlipX => (-x, y),
        Transform::FlipY => (x, -y),
        Transform::SwapXy => (y, x),
        Transform::SwapXyFlip => (-y, -x),
    };
    cells.iter().map(image).collect()
}

pub fn convolved(a: &Cells, b: &Cells) -> Cells {
    a.iter().flat_map(|&by| shifted(b, by)).collect()
}

pub fn halo(cells: &Cells) -> Cells {
    let neighbourhood = (-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y))).collect();
    &convolved(cells, &neighbourhood) - cells
}

pub fn matches(cells: &Cells, live: &Cells, dead: &Cells) -> Cells {
    let (x0, y0) = *live.first().unwrap();
    let fits = |&by: &Cell| shifted(live, by).is_subset(cells) && shifted(&(dead - live), by).is_disjoint(cells);
    cells.iter().map(|(x, y)| (x - x0, y - y0)).filter(fits).collect()
}

pub fn components(cells: &Cells) -> BTreeSet<Cells> {
    let (mut rest, mut parts) = (cells.clone(), BTreeSet::new());
    while let Some(first) = rest.pop_first() {
        let (mut part, mut frontier) = (Cells::new(), Cells::from([first]));
        while !frontier.is_empty() {
            part.extend(&frontier);
            frontier = halo(&frontier).into_iter().filter(|cell| rest.remove(cell)).collect();
        }
        parts.insert(part);
    }
    parts
}

/// With its bounding box at the origin.
pub fn normalized(cells: &Cells) -> Cells {
    let least = |axis: fn(&Cell) -> i64| cells.iter().map(axis).min().unwrap_or(0);
    shifted(cells, (-least(|cell| cell.0), -least(|cell| cell.1)))
}
