//! Builds a tree from cells and runs given in any order. A run of any length costs a few nodes.

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::set_operations::{Merge, SetOperation};
use super::states::in_state;
use super::store::{Leaf, NodeId, Quad, Store, ones};
use super::{EMPTY, Level, ROW_OFFSET, Tree};
use crate::base::{Error, Offset, Result, Stop};

/// Cells lie within 2 to this power of the origin, which leaves room for any 64-bit coordinate.
const REACH: u32 = 66;
/// What a finished square costs until the tree is built, in its list and then in its parent's table.
const SQUARE_BYTES: u64 = 96;

/// A square's column and row, in units of its own side.
type SquareCoords = (i64, i64);

pub(crate) struct Canvas<'a> {
    store: &'a mut Store,
    /// The part of the origin that is added as cells are painted.
    near_origin: (i128, i128),
    /// The rest, by which the finished tree is shifted.
    far_origin: Offset,
    /// Leaves that may yet be painted on, and where the planes of each start in `leaves`.
    open: FxHashMap<SquareCoords, usize>,
    leaves: Vec<Leaf>,
    /// The bits of the highest state so far.
    planes: usize,
    /// Finished squares, by level from the leaves up. Several may share a place.
    squares: Vec<Vec<(SquareCoords, NodeId)>>,
    square_count: u64,
}

impl<'a> Canvas<'a> {
    /// A canvas whose (0, 0) lies at `origin`.
    pub fn new(store: &'a mut Store, origin: &Offset) -> Self {
        let (near_origin, far_origin) = match (origin.x.to_i64(), origin.y.to_i64()) {
            (Some(x), Some(y)) => ((x.into(), i128::from(y) - i128::from(ROW_OFFSET)), Offset::default()),
            _ => ((0, (-ROW_OFFSET).into()), origin.clone()),
        };
        let squares = vec![Vec::new(); REACH as usize];
        Self {
            store,
            near_origin,
            far_origin,
            open: FxHashMap::default(),
            leaves: Vec::new(),
            planes: 1,
            squares,
            square_count: 0,
        }
    }

    /// The tree of some cells, each given once with its state.
    pub fn of_states(
        store: &'a mut Store,
        origin: &Offset,
        cells: impl IntoIterator<Item = ((i64, i64), u8)>,
    ) -> Result<Tree> {
        let mut canvas = Self::new(store, origin);
        cells.into_iter().try_for_each(|((x, y), state)| canvas.paint_in(state, x.into(), y.into(), 1))?;
        canvas.finish()
    }

    /// The tree of some cells in state 1.
    pub fn of_cells(
        store: &'a mut Store,
        origin: &Offset,
        cells: impl IntoIterator<Item = (i64, i64)>,
    ) -> Result<Tree> {
        Self::of_states(store, origin, cells.into_iter().map(|cell| (cell, 1)))
    }

    /// Brings to life the cell at (`x` + k, `y`) for each bit k of `cells`.
    #[inline]
    pub fn paint(&mut self, x: i128, y: i128, cells: u64) -> Result<()> {
        self.paint_in(1, x, y, cells)
    }

    /// The same in a state, for cells that have no other.
    #[inline]
    fn paint_in(&mut self, state: u8, x: i128, y: i128, cells: u64) -> Result<()> {
        if cells == 0 || state == 0 {
            return Ok(());
        }
        let (x, y) = self.locate(x, y)?;
        let (mut cells, mut column) = (u128::from(cells) << (x & 31), (x >> 5) as i64);
        while cells != 0 {
            self.paint_leaf(state, column, y, cells as u32)?;
            (cells, column) = (cells >> 32, column + 1);
        }
        Ok(())
    }

    /// Gives a state to `length` cells from (`x`, `y`) eastward.
    pub fn paint_run(&mut self, state: u8, x: i128, y: i128, length: u64) -> Result<()> {
        if length <= 64 {
            return self.paint_in(state, x, y, ((1u128 << length) - 1) as u64);
        }
        let ((start, y), (end, _)) = (self.locate(x, y)?, self.locate(x + i128::from(length), y)?);
        self.paint_leaf(state, (start >> 5) as i64, y, !0 << (start & 31))?;
        self.paint_leaf(state, (end >> 5) as i64, y, (1 << (end & 31)) - 1)?;
        // The whole leaves between, as the fewest aligned squares that each hold one full row.
        let (mut first, mut last, mut row) = ((start >> 5) as i64 + 1, (end >> 5) as i64, (y >> 5) as i64);
        let mut full_row =
            in_state(self.store, &Leaf::from_rows(|row| if row as i128 == y & 31 { !0 } else { 0 }), state)?;
        for height in 0.. {
            if first < last && first % 2 != 0 {
                self.add_square(height, (first, row), full_row)?;
                first += 1;
            }
            if first < last && last % 2 != 0 {
                last -= 1;
                self.add_square(height, (last, row), full_row)?;
            }
            if first >= last {
                break;
            }
            let halves =
                if row % 2 == 0 { [full_row, full_row, EMPTY, EMPTY] } else { [EMPTY, EMPTY, full_row, full_row] };
            (first, last, row, full_row) = (first >> 1, last >> 1, row >> 1, self.store.join(halves)?);
        }
        Ok(())
    }

    #[inline]
    fn locate(&self, x: i128, y: i128) -> Result<(i128, i128)> {
        if (x.unsigned_abs() | y.unsigned_abs()) >> REACH != 0 {
            return Err(Error::too_large(format!(
                "a cell lies past the limit of 2^{REACH} from the first; use macrocell"
            )));
        }
        Ok((x + self.near_origin.0, y + self.near_origin.1))
    }

    #[inline]
    fn paint_leaf(&mut self, state: u8, column: i64, y: i128, cells: u32) -> Result<(), Stop> {
        if cells == 0 {
            return Ok(());
        }
        if u32::from(state) >> self.planes != 0 {
            self.close_leaves()?;
            self.planes = state.ilog2() as usize + 1;
        }
        let (place, unused) = ((column, (y >> 5) as i64), self.leaves.len());
        let index = *self.open.entry(place).or_insert(unused);
        if index == unused {
            self.leaves.resize(unused + self.planes, Leaf::EMPTY);
        }
        ones(state).for_each(|plane| *self.leaves[index + plane].row_mut((y & 31) as usize) |= cells);
        // Rows come in order in most files, so a new band is the time to close the leaves before it.
        let most = (self.store.resources().memory() / 16 / size_of::<Leaf>() as u64) as usize;
        if index == unused
            && (unused >= most || (unused >= 1024 && y & 31 == 0 && !self.open.contains_key(&(column - 1, place.1))))
        {
            self.close_leaves()?;
        }
        Ok(())
    }

    fn close_leaves(&mut self) -> Result<(), Stop> {
        let mut open: Vec<_> = self.open.drain().collect();
        open.sort_unstable_by_key(|&(_, index)| index);
        for (place, index) in open {
            let leaf = self.store.intern_planes(&self.leaves[index..][..self.planes])?;
            self.add_square(0, place, leaf)?;
        }
        self.leaves.clear();
        Ok(())
    }

    fn add_square(&mut self, height: usize, place: SquareCoords, node: NodeId) -> Result<(), Stop> {
        self.square_count += 1;
        self.store.fits_beside(self.square_count * SQUARE_BYTES)?;
        self.squares[height].push((place, node));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Tree> {
        self.close_leaves()?;
        let highest = self.squares.iter().rposition(|squares| !squares.is_empty()).unwrap_or(0);
        let (mut level, mut carried, mut union) = (Level::LEAF, Vec::new(), Merge::new(SetOperation::Union));
        loop {
            let height = (level.0 - Level::LEAF.0) as usize;
            carried.append(&mut self.squares[height]);
            let is_root =
                height >= highest && carried.iter().all(|&((x, y), _)| (-1..=0).contains(&x) && (-1..=0).contains(&y));
            // A root is centred on the origin, where any other square has a corner.
            let lean = i64::from(is_root);
            let mut parents = FxHashMap::<SquareCoords, Quad>::default();
            for ((x, y), node) in carried.drain(..).map(|((x, y), node)| ((x + lean, y + lean), node)) {
                let child = &mut parents.entry((x >> 1, y >> 1)).or_default()[(2 * (y & 1) + (x & 1)) as usize];
                *child = union.of(self.store, *child, node, level)?;
            }
            for (place, children) in parents {
                carried.push((place, self.store.join(children)?));
            }
            level = level.above();
            if is_root {
                let root = carried.first().map_or(EMPTY, |&(_, root)| root);
                return Ok(Tree::trimming(self.store, root, level)?.shifted(self.store, &self.far_origin)?);
            }
        }
    }
}
