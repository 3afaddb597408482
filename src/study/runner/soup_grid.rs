//! A grid for small patterns that are run by the million, such as soups.
//!
//! The engine's board of tiles goes a generation at a time, and is built to share a large pattern among threads. A soup
//! has a few small patches of activity, so this grid runs only *windows* of 24×24 cells, each for a whole [`STRIDE`] in
//! registers. A window lies in one of the grid's [strips](crate::engine::kernel::strips), as high up as it is needed.
//!
//! A cell has *changed* if it differs from a stride before. Where none within a stride has, the next stride must repeat
//! the last, so that part sleeps. All windows start from the cells as they were, so their order is free, and they may overlap.
//! They are written over the cells of a stride before, which differ only where windows run.

use std::ops::{BitXor, Range};

use super::awake::{Awake, Extent, MIDDLE_ROW, Sweep};
use super::island::Island;
use crate::engine::kernel::strips::{STRIDE, STRIPS, Strips, WIDTH, WINDOW_GROUPS, Window, WindowIndex};
use crate::engine::kernel::{Changes, Kernel, WindowKernel};
use crate::objects::{Cell, corners, sorted};
use crate::rule::CompiledRule;
use crate::tree::store::ones;

/// Windows stay this many cells clear of the grid's edge, which leaves room to look around any of them.
const MARGIN: i64 = 4 * WIDTH as i64;
const SIDE: i64 = (STRIPS * WIDTH) as i64;
/// With more planes than this the grid is narrower, so that it keeps to its memory.
const MOST_FULL_PLANES: i64 = 2;

/// A cell has reached the edge of the grid, whose contents now mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ReachedEdge;

/// A square some 6,000 cells wide, in a rule of two states or of Generations.
pub(crate) struct SoupGrid {
    kernel: WindowKernel,
    /// The cells that are not empty, and then each bit of their ages.
    planes: Vec<Strips>,
    /// The same a stride before.
    earlier: Vec<Strips>,
    /// The columns and rows in which windows may lie.
    room: [Range<i64>; 2],
    extent: Extent,
    awake: Box<Awake>,
    /// It is empty between strides.
    woken: Box<Awake>,
    /// The windows of the last stride.
    ran: Vec<(WindowIndex, Changes)>,
    /// Every cell that has not been empty in a traced stride.
    envelope: Strips,
    marked: Vec<Strips>,
    is_marked: bool,
}

fn cell_at(planes: &[Strips], (x, y): (i64, i64)) -> Cell {
    let age = planes[1..].iter().enumerate().map(|(bit, plane)| u8::from(plane.has(x, y)) << bit).sum();
    Cell { y, x, age }
}

impl SoupGrid {
    /// Where a pattern is best put.
    pub const CENTRE: Cell = Cell { y: MIDDLE_ROW as i64, x: SIDE / 2, age: 0 };

    pub fn new(kernel: Kernel, compiled: &CompiledRule) -> Self {
        let planes = 1 + i64::from(u8::BITS - compiled.last_age.leading_zeros());
        let blank = || Vec::from_iter((0..planes).map(|_| Strips::default()));
        let reach = (SIDE / 2 - MARGIN) * MOST_FULL_PLANES / planes.max(MOST_FULL_PLANES);
        Self {
            kernel: WindowKernel::new(kernel, compiled),
            planes: blank(),
            earlier: blank(),
            room: [SIDE / 2 - reach..SIDE / 2 + reach, MARGIN..SIDE - MARGIN],
            extent: Extent::new(),
            awake: Awake::new(),
            woken: Awake::new(),
            ran: Vec::new(),
            envelope: Strips::default(),
            marked: blank(),
            is_marked: false,
        }
    }

    pub fn clear(&mut self) {
        let marked = if std::mem::take(&mut self.is_marked) { &mut self.marked[..] } else { &mut [] };
        for plane in self.planes.iter_mut().chain(&mut self.earlier).chain(marked).chain([&mut self.envelope]) {
            self.extent.by_strip().for_each(|(strip, groups)| plane.replace(strip, &groups, None));
        }
        self.extent.clear();
        self.awake.clear();
        self.ran.clear();
    }

    /// The cells that are not empty.
    pub fn population(&self) -> usize {
        let count = |words: &[u32]| words.iter().map(|word| word.count_ones()).sum::<u32>() as usize;
        self.extent.by_strip().flat_map(|(strip, groups)| self.planes[0].words(strip, &groups)).map(count).sum()
    }

    /// Columns and rows that hold every cell that the grid has had between strides.
    pub fn bounds(&self) -> [Range<i64>; 2] {
        self.extent.bounds()
    }

    /// Whether it is known to be the same after every stride.
    pub fn is_asleep(&self) -> bool {
        self.awake.is_empty()
    }

    fn check_room(&self, bounds: [Range<i64>; 2]) -> Result<(), ReachedEdge> {
        let fits = |axis: usize| self.room[axis].start <= bounds[axis].start && bounds[axis].end <= self.room[axis].end;
        if fits(0) && fits(1) { Ok(()) } else { Err(ReachedEdge) }
    }

    /// Adds some cells where there are none, or removes some that are there. None is listed twice.
    pub fn toggle(&mut self, cells: &[Cell], offset: Cell) -> Result<(), ReachedEdge> {
        if cells.is_empty() {
            return Ok(());
        }
        let (low, high) = corners(cells);
        let (low, high) = (low + offset, high + offset);
        self.check_room([low.x..high.x + 1, low.y..high.y + 1])?;
        for Cell { x, y, age } in cells.iter().map(|&cell| cell + offset) {
            self.planes[0].toggle(x, y);
            ones(u32::from(age)).for_each(|bit| self.planes[1 + bit].toggle(x, y));
        }
        let groups = low.y as usize / STRIDE..high.y as usize / STRIDE + 1;
        let near = (low.x as usize - STRIDE) / WIDTH..=(high.x as usize + STRIDE) / WIDTH;
        for (strip, group) in
            near.flat_map(|strip| groups.clone().step_by(WINDOW_GROUPS).map(move |group| (strip, group)))
        {
            let window = WindowIndex { strip: strip as u16, group: group as u16 };
            self.extent.include(window);
            self.awake.wake(window, [0, (2 << (groups.end - group).min(WINDOW_GROUPS)) - 2, 0]);
        }
        Ok(())
    }

    /// Advances by [`STRIDE`] generations.
    #[inline]
    pub fn stride(&mut self) -> Result<(), ReachedEdge> {
        let Self { kernel, planes, earlier, awake, woken, extent, ran, .. } = self;
        ran.clear();
        kernel.stride::<false>(planes, earlier, &mut Sweep { awake, woken, extent, ran });
        std::mem::swap(planes, earlier);
        std::mem::swap(awake, woken);
        self.check_room(self.bounds())
    }

    /// The same, and adds its cells to the envelope. A part that sleeps adds none that are new.
    pub fn traced_stride(&mut self) -> Result<(), ReachedEdge> {
        self.stride()?;
        let windows = Vec::from_iter(self.ran.iter().map(|&(window, _)| window));
        self.kernel.stride::<true>(&self.earlier, std::slice::from_mut(&mut self.envelope), &mut windows.iter());
        Ok(())
    }

    /// How many windows the last stride ran.
    pub fn busy_windows(&self) -> usize {
        self.ran.len()
    }

    fn born_in(&self, window: WindowIndex) -> Window {
        Window::of([&self.planes[0], &self.earlier[0]], window, |now, before| now & !before)
    }

    /// About how many cells it has that were empty a stride before.
    pub fn activity(&self) -> usize {
        self.ran.iter().map(|&(window, _)| self.born_in(window).population()).sum()
    }

    /// Lists one such cell of each window whose changes lie within a square of about this side.
    pub fn list_small_changes(&self, side: u32, cells: &mut Vec<(i64, i64)>) {
        let is_within = |bits: u32, span: u32| bits != 0 && bits >> bits.trailing_zeros() >> span == 0;
        for &(window, [_, groups, _]) in &self.ran {
            if is_within(groups.into(), side / STRIDE as u32 + 1) {
                let born = self.born_in(window);
                if is_within(born.columns(), side) {
                    cells.extend(born.any_cell());
                }
            }
        }
    }

    /// Lists every such cell.
    pub fn list_changes(&self, cells: &mut Vec<(i64, i64)>) {
        for &(window, [_, groups, _]) in &self.ran {
            let born = self.born_in(window);
            ones(groups).for_each(|group| cells.extend(born.cells_in(group)));
        }
    }

    /// Whether some columns have more than `most` cells, in the groups that some rows cross.
    #[inline]
    pub fn has_more_than(&self, mut most: u32, [columns, rows]: [Range<i64>; 2]) -> bool {
        let groups = rows.start.max(0) as usize / STRIDE..(rows.end.max(0) as usize).div_ceil(STRIDE);
        for (strip, wanted) in Strips::crossed_by(columns.start.clamp(0, SIDE)..columns.end.clamp(0, SIDE)) {
            let [a, b, c, d] = self.planes[0].words(strip, &self.extent.groups_within(strip, &groups));
            for ((&a, &b), (&c, &d)) in a.iter().zip(b).zip(c.iter().zip(d)) {
                if (a | b | c | d) & wanted != 0 {
                    let pair =
                        |low: u32, high: u32| (u64::from(low & wanted) | u64::from(high & wanted) << 32).count_ones();
                    let Some(fewer) = most.checked_sub(pair(a, b) + pair(c, d)) else { return true };
                    most = fewer;
                }
            }
        }
        false
    }

    pub fn has(&self, Cell { x, y, .. }: Cell) -> bool {
        self.planes[0].has(x, y)
    }

    /// Its cells, in no particular order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let places =
            self.extent.by_strip().flat_map(|(strip, groups)| Vec::from_iter(self.planes[0].cells(strip, &groups)));
        places.map(|place| cell_at(&self.planes, place))
    }

    /// Sets `island` to the one that a cell is part of, if that cell is there and the island is small.
    pub fn find_island(&self, cell: (i64, i64), island: &mut Island) -> Option<()> {
        island.flood(&self.planes[0], cell).map(|()| island.fill_from(&self.planes))
    }

    /// Remembers the present cells.
    pub fn mark(&mut self) {
        self.is_marked = true;
        for (marked, plane) in self.marked.iter_mut().zip(&self.planes) {
            self.extent.by_strip().for_each(|(strip, groups)| marked.replace(strip, &groups, Some(plane)));
        }
    }

    pub fn is_as_marked(&self) -> bool {
        let is_same = |(marked, plane): (&Strips, &Strips)| {
            self.extent.by_strip().all(|(strip, groups)| marked.words(strip, &groups) == plane.words(strip, &groups))
        };
        // The windows that ran are the likeliest to differ.
        self.ran
            .iter()
            .all(|&(window, _)| Window::of([&self.planes[0], &self.marked[0]], window, u32::bitxor).columns() == 0)
            && self.marked.iter().zip(&self.planes).all(is_same)
    }

    /// Starts an envelope, with the cells of the coming stride. Those of the part that sleeps are all within the extent.
    pub fn start_tracing(&mut self) {
        let mut windows = Vec::with_capacity(64);
        for (strip, groups) in self.extent.by_strip() {
            // Only a grid that was marked can have been traced before.
            if self.is_marked {
                self.envelope.replace(strip, &groups, None);
            }
            let starts = groups.clone().step_by(WINDOW_GROUPS).map(|group| group.min(groups.end - WINDOW_GROUPS));
            windows.extend(starts.map(|group| WindowIndex { strip: strip as u16, group: group as u16 }));
        }
        self.kernel.stride::<true>(&self.planes, std::slice::from_mut(&mut self.envelope), &mut windows.iter());
    }

    /// Divides a grid that has been traced for a whole period into parts that share no neighbourhood in any
    /// generation, so that each recurs alone. It gives up at a part that is not small, or for which `visit` does.
    pub fn for_each_part(&mut self, island: &mut Island, mut visit: impl FnMut(&Island) -> Option<()>) -> Option<()> {
        for (strip, mut groups) in self.extent.by_strip() {
            while let Some(cell) = self.envelope.next_cell(strip, &mut groups) {
                island.flood(&self.envelope, cell)?;
                island.erase_from(&mut self.envelope);
                island.fill_from(&self.planes);
                visit(island)?;
            }
        }
        Some(())
    }

    /// Divides the marked cells into parts of any size, which have shared no neighbourhood since tracing began with them.
    pub fn marked_parts(&mut self) -> Vec<Part> {
        let mut parts = Vec::new();
        for (strip, mut groups) in self.extent.by_strip() {
            while let Some((x, y)) = self.envelope.next_cell(strip, &mut groups) {
                self.envelope.toggle(x, y);
                let (mut envelope, mut rank) = (vec![(x, y)], 0);
                while let Some(&(x, y)) = envelope.get(rank) {
                    for y in y - 2..=y + 2 {
                        let near = self.envelope.run(x - 2, y) & 0b11111;
                        self.envelope.erase(x - 2, y, near);
                        envelope.extend(ones(near).map(|bit| (x - 2 + bit as i64, y)));
                    }
                    rank += 1;
                }
                let marked = envelope.iter().filter(|&&(x, y)| self.marked[0].has(x, y));
                parts.push(Part { cells: sorted(marked.map(|&place| cell_at(&self.marked, place))), envelope });
            }
        }
        parts
    }
}

/// Some cells, and all the places that they have reached.
pub(super) struct Part {
    pub cells: Vec<Cell>,
    pub envelope: Vec<(i64, i64)>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Oracle, Pattern, Rule};

    #[test]
    fn every_back_end_strides_as_the_oracle_steps() {
        let named =
            ["Life", "B2-a/S12", "B2/S34H", "B013/S23", "MAPGIEAABABBQACUAEAAMBAAI", "23/3/3", "2-a3/2e3/7", "/2/256"];
        let digits =
            |bits: u32| String::from_iter((0..9).filter(|digit| bits >> digit & 1 != 0).map(|n| n.to_string()));
        let counting = (1..40u32).map(|case| case.wrapping_mul(0x9e37_79b9) >> 12).map(|bits| match bits % 3 {
            0 => format!("{}/{}/{}", digits(bits >> 9), digits(bits & !1), 3 + bits % 7),
            _ => format!("B{}/S{}", digits(bits), digits(bits >> 9)),
        });
        for (case, rule) in named.iter().flat_map(|rule| [rule; 4]).map(ToString::to_string).chain(counting).enumerate()
        {
            let rule: Rule = rule.parse().unwrap();
            let mut grid = SoupGrid::new(Kernel::on_backend(&rule.compiled(), case), &rule.compiled());
            let soup = Pattern::soup(&case.to_string(), 50, 30, 0.4, &Default::default()).unwrap().cells(2000).unwrap();
            // It lies across two segments.
            let offset = SoupGrid::CENTRE + Cell::new((case as i64, 70 + case as i64 % 5));
            grid.toggle(&Vec::from_iter(soup.into_iter().map(Cell::new)), offset).unwrap();
            let states = |grid: &SoupGrid| {
                Vec::from_iter(sorted(grid.cells()).iter().map(|cell| (cell.x, cell.y, cell.age + 1)))
            };
            let mut oracle =
                Oracle::new(&Pattern::from_states(states(&grid), rule.clone(), Default::default()).unwrap()).unwrap();
            for _ in 0..6 {
                grid.stride().unwrap();
                oracle.advance(STRIDE as u64, &Control::new()).unwrap();
                assert_eq!(states(&grid), oracle.pattern().unwrap().states(1 << 20).unwrap(), "{rule}");
            }
        }
    }

    #[test]
    fn a_ship_spills_over_each_edge() {
        let life = Rule::default().compiled();
        for (dx, dy) in [(1, 1), (-1, -1), (1, -1), (-1, 1)] {
            let mut grid = SoupGrid::new(Kernel::new(&life), &life);
            let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Cell::new((x * dx, y * dy)));
            grid.toggle(&glider, SoupGrid::CENTRE).unwrap();
            assert_eq!((0..SIDE).try_for_each(|_| grid.stride()), Err(ReachedEdge));
            assert_eq!(grid.population(), 5);
        }
    }
}
