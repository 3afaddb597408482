//! Tiles for small patterns that are run by the million, such as soups.
//!
//! The engine's board of tiles goes a generation at a time, and is built to share a large pattern among
//! threads. With a handful of tiles awake, its loads, stores and lists would cost more than the rule. A
//! grid's tiles overlap, so each runs for a whole [`STRIDE`] in registers, and they lie in a fixed
//! square, so a neighbour is found by adding.
//!
//! A tile sleeps while no cell within two of it has *changed*, or differs from two generations before: it must
//! then be the same again two generations on. A tile that runs tells which others its changed cells came that
//! near to, and those run the same stride. All start from the cells as they were, so their order is free.

use std::ops::Range;

use super::grid_cells::{GridCells, SIDE, TILES, TileIndex};
use super::island::Island;
use crate::engine::kernel::{Changes, DirtyMask, Kernel, LAG, Outcome, Plane, STRIDE, Scratch, Spread};
use crate::rule::CompiledRule;
use crate::tree::store::ones;

/// Cells stay this many tiles clear of the grid's edge, which leaves room to look around any of them.
const MARGIN: i64 = 2;
const ROOM: Range<i64> = MARGIN * SIDE..(TILES as i64 - MARGIN) * SIDE;

/// A cell has reached the edge of the grid, whose contents now mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ReachedEdge;

/// Places, each listed once.
struct TileList {
    /// There is one to spare, so that a place can be written before it is known to be new.
    places: Box<[TileIndex; TILES * TILES + 1]>,
    len: usize,
    is_listed: Box<[bool; TILES * TILES]>,
}

impl TileList {
    fn new() -> Self {
        Self { places: Box::new([TileIndex::new(0, 0); _]), len: 0, is_listed: Box::new([false; _]) }
    }

    fn places(&self) -> &[TileIndex] {
        &self.places[..self.len]
    }

    fn add(&mut self, place: TileIndex) {
        self.places[self.len] = place;
        self.len += usize::from(!std::mem::replace(&mut self.is_listed[place.index()], true));
    }

    fn add_dirty(&mut self, place: TileIndex, dirty: DirtyMask) {
        ones(dirty.0).for_each(|which| self.add(place.beside(which)));
    }

    fn clear(&mut self) {
        self.places[..std::mem::take(&mut self.len)].iter().for_each(|place| self.is_listed[place.index()] = false);
    }
}

/// A square some 6,000 cells wide, in a rule of two states.
pub(crate) struct SoupGrid {
    kernel: Kernel,
    scratch: Scratch,
    cells: GridCells,
    /// The columns and rows of all tiles that have ever had a cell.
    bounds: [Range<i64>; 2],
    awake: TileList,
    /// The tiles that changed in the last stride, with where they still are, and in the same order, those cells.
    changed: Vec<(TileIndex, Spread)>,
    outcomes: Vec<Outcome>,
    /// Every cell that has lived in a traced stride, and the tiles that the first of those has reached.
    envelope: GridCells,
    reached: TileList,
    marked: GridCells,
}

impl SoupGrid {
    /// On either axis, the middle of the middle tile.
    pub const CENTRE: i64 = TILES as i64 / 2 * SIDE + SIDE / 2;
    const NO_BOUNDS: [Range<i64>; 2] = [Self::CENTRE..Self::CENTRE, Self::CENTRE..Self::CENTRE];

    pub fn new(compiled: &CompiledRule) -> Self {
        Self {
            kernel: Kernel::new(compiled),
            scratch: Scratch::default(),
            cells: GridCells::new(),
            bounds: Self::NO_BOUNDS,
            awake: TileList::new(),
            changed: Vec::new(),
            outcomes: Vec::new(),
            envelope: GridCells::new(),
            reached: TileList::new(),
            marked: GridCells::new(),
        }
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.awake.clear();
        self.changed.clear();
        self.bounds = Self::NO_BOUNDS;
    }

    /// The tiles that have ever had a cell.
    pub fn tiles(&self) -> usize {
        self.cells.places().len()
    }

    pub fn population(&self) -> usize {
        self.cells.places().iter().map(|&place| self.cells.plane(place).population()).sum()
    }

    /// Columns and rows that hold every cell that the grid has had between strides.
    pub fn bounds(&self) -> &[Range<i64>; 2] {
        &self.bounds
    }

    /// Whether it is known to have a period of two generations.
    pub fn is_asleep(&self) -> bool {
        self.awake.len == 0
    }

    /// Turns over some cells, of which none is listed twice.
    pub fn toggle(&mut self, cells: impl Iterator<Item = (i64, i64)> + Clone) -> Result<(), ReachedEdge> {
        let corners = cells.clone().map(|(x, y)| [x, y, x, y]);
        let hull = |a: [i64; 4], b: [i64; 4]| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
        let Some([left, top, right, bottom]) = corners.reduce(hull) else { return Ok(()) };
        self.make_room(left, top)?;
        self.make_room(right, bottom)?;
        cells.for_each(|(x, y)| self.cells.toggle(x, y));
        let seeing = |first: i64, last: i64| (first - LAG as i64) / SIDE..=(last + LAG as i64) / SIDE;
        for row in seeing(top, bottom) {
            seeing(left, right).for_each(|column| self.awake.add(TileIndex::new(column, row)));
        }
        Ok(())
    }

    /// Extends the bounds to the tile of a cell.
    fn make_room(&mut self, x: i64, y: i64) -> Result<(), ReachedEdge> {
        for (bounds, position) in self.bounds.iter_mut().zip([x, y]) {
            let start = Some(position).filter(|position| ROOM.contains(position)).ok_or(ReachedEdge)? / SIDE * SIDE;
            *bounds = bounds.start.min(start)..bounds.end.max(start + SIDE);
        }
        Ok(())
    }

    /// Advances by [`STRIDE`] generations.
    pub fn stride(&mut self) -> Result<(), ReachedEdge> {
        self.stride_and(|_, _| {})
    }

    /// The same, and adds its cells to the envelope. A tile that sleeps adds none that are new.
    pub fn traced_stride(&mut self) -> Result<(), ReachedEdge> {
        self.stride_and(|grid, place| _ = grid.trace_tile(place, STRIDE))
    }

    /// `visit` sees each tile that runs, before any has changed.
    fn stride_and(&mut self, mut visit: impl FnMut(&mut Self, TileIndex)) -> Result<(), ReachedEdge> {
        self.changed.clear();
        let mut rank = 0;
        while let Some(&place) = self.awake.places().get(rank) {
            if self.outcomes.len() == self.changed.len() {
                self.outcomes.push(Outcome { cells: Box::new(Plane::EMPTY), changed: Plane::EMPTY });
            }
            let outcome = &mut self.outcomes[self.changed.len()];
            let Changes { meanwhile, finally } =
                self.kernel.stride(&self.cells.around(place), outcome, &mut self.scratch);
            if meanwhile.0 | finally.dirty.0 != 0 {
                self.changed.push((place, finally));
            }
            self.awake.add_dirty(place, meanwhile);
            visit(self, place);
            rank += 1;
        }
        self.awake.clear();
        for rank in 0..self.changed.len() {
            let (place, spread) = self.changed[rank];
            if !self.cells.has(place) {
                let (x, y) = place.cell(STRIDE, STRIDE);
                self.make_room(x, y)?;
            }
            std::mem::swap(self.cells.plane_mut(place), &mut self.outcomes[rank].cells);
            self.awake.add_dirty(place, spread.dirty);
        }
        Ok(())
    }

    /// The number of cells that the last stride left changed.
    pub fn activity(&self) -> usize {
        self.outcomes[..self.changed.len()].iter().map(|outcome| outcome.changed.population()).sum()
    }

    /// Lists one newly born cell of each tile whose changed cells lie within `width` columns.
    pub fn list_small_changes(&self, width: u32, cells: &mut Vec<(i64, i64)>) {
        for (&(place, Spread { columns, .. }), outcome) in self.changed.iter().zip(&self.outcomes) {
            if columns != 0 && columns >> columns.trailing_zeros() >> width == 0 {
                cells.extend(self.born(place, outcome).any_cell().map(|(x, y)| place.cell(x, y)));
            }
        }
    }

    /// Lists every such cell.
    pub fn list_changes(&self, cells: &mut Vec<(i64, i64)>) {
        for (&(place, _), outcome) in self.changed.iter().zip(&self.outcomes) {
            self.born(place, outcome).for_each_cell(|x, y| cells.push(place.cell(x, y)));
        }
    }

    fn born(&self, place: TileIndex, outcome: &Outcome) -> Plane {
        outcome.changed.combine(self.cells.plane(place), |changed, cells| changed & cells)
    }

    /// Whether some columns and rows have more than `cells` live cells.
    #[inline]
    pub fn has_more_than(&self, cells: usize, area: [Range<i64>; 2]) -> bool {
        let [columns, rows] =
            [0, 1].map(|axis| area[axis].start.max(self.bounds[axis].start)..area[axis].end.min(self.bounds[axis].end));
        !columns.is_empty() && !rows.is_empty() && self.cells.has_more_than(cells, columns, rows)
    }

    /// Visits each live cell, in no particular order.
    pub fn for_each_cell(&self, mut visit: impl FnMut((i64, i64))) {
        for &place in self.cells.places() {
            self.cells.plane(place).for_each_cell(|x, y| visit(place.cell(x, y)));
        }
    }

    /// The island that a cell is part of, if it is alive and the island is small.
    pub fn island(&self, (x, y): (i64, i64)) -> Option<Island> {
        let mut island = Island::around(&self.cells, x, y)?;
        island.align();
        Some(island)
    }

    /// Remembers the present cells.
    pub fn mark(&mut self) {
        self.marked.clear();
        self.cells.places().iter().for_each(|&place| **self.marked.plane_mut(place) = *self.cells.plane(place));
    }

    pub fn is_as_marked(&self) -> bool {
        let mut likeliest_first = self.awake.places().iter().chain(self.cells.places());
        likeliest_first.all(|&place| self.cells.plane(place) == self.marked.plane(place))
    }

    /// Starts an envelope, with the cells of this generation and the next. Each is next to a live one, so the
    /// tiles that have any are found by spreading from those with live cells.
    pub fn start_tracing(&mut self) {
        self.envelope.clear();
        self.reached.clear();
        let inhabited = self.cells.places().iter().filter(|&&place| self.cells.plane(place).any_cell().is_some());
        inhabited.for_each(|&place| self.reached.add(place));
        let mut rank = 0;
        while let Some(&place) = self.reached.places().get(rank) {
            let spread = self.trace_tile(place, LAG);
            self.reached.add_dirty(place, spread.dirty);
            rank += 1;
        }
    }

    fn trace_tile(&mut self, place: TileIndex, generations: usize) -> Spread {
        let mut traced = Plane::EMPTY;
        let spread = self.kernel.envelope(&self.cells.around(place), generations, &mut traced, &mut self.scratch);
        if spread.columns != 0 {
            let envelope = self.envelope.plane_mut(place);
            **envelope = envelope.combine(&traced, |before, traced| before | traced);
        }
        spread
    }

    /// Divides a grid that has been traced for a whole period into parts that share no neighbourhood in any
    /// generation, so that each recurs alone. It gives up at a part that is not small, or for which `visit` does.
    pub fn for_each_part(&mut self, mut visit: impl FnMut(&Island) -> Option<()>) -> Option<()> {
        for rank in 0..self.envelope.places().len() {
            let place = self.envelope.places()[rank];
            while let Some((x, y)) = self.envelope.plane(place).any_cell().map(|(x, y)| place.cell(x, y)) {
                let mut island = Island::around(&self.envelope, x, y)?;
                island.erase_from(&mut self.envelope);
                island.restrict_to(&self.cells);
                island.align();
                visit(&island)?;
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Oracle, Pattern, Rule};

    fn cells_of(grid: &SoupGrid) -> Vec<(i64, i64)> {
        let mut cells = Vec::new();
        grid.for_each_cell(|cell| cells.push(cell));
        cells
    }

    #[test]
    fn every_back_end_strides_as_the_oracle_steps() {
        let rules = ["B3/S23", "B36/S23", "B2-a/S12", "B2/S34H", "B2/S", "B013/S23", "MAPGIEAABABBQACUAEAAMBAAI"];
        for (case, rule) in rules.iter().flat_map(|rule| [rule; 3]).enumerate() {
            let rule: Rule = rule.parse().unwrap();
            let mut grid =
                SoupGrid { kernel: Kernel::on_backend(&rule.compiled(), case), ..SoupGrid::new(&rule.compiled()) };
            let soup = Pattern::soup(&case.to_string(), 60, 30, 0.4, &Default::default()).unwrap().cells(2000).unwrap();
            let placed = soup.iter().map(|&(x, y)| (x + SoupGrid::CENTRE + case as i64, y + SoupGrid::CENTRE));
            grid.toggle(placed).unwrap();
            let pattern =
                |grid: &SoupGrid| Pattern::from_cells(cells_of(grid), rule.clone(), Default::default()).unwrap();
            let mut oracle = Oracle::new(&pattern(&grid)).unwrap();
            for _ in 0..6 {
                grid.stride().unwrap();
                oracle.advance(STRIDE as u64, &Control::new()).unwrap();
                assert_eq!(pattern(&grid).cells(1 << 20).unwrap(), oracle.pattern().unwrap().cells(1 << 20).unwrap());
            }
        }
    }

    #[test]
    fn a_ship_spills_over_each_edge() {
        for (dx, dy) in [(1, 1), (-1, -1), (1, -1), (-1, 1)] {
            let mut grid = SoupGrid::new(&Rule::default().compiled());
            let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter();
            grid.toggle(glider.map(|(x, y)| (SoupGrid::CENTRE + x * dx, SoupGrid::CENTRE + y * dy))).unwrap();
            assert_eq!((0..TILES * TILES).try_for_each(|_| grid.stride()), Err(ReachedEdge));
        }
    }
}
