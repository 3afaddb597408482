//! The base case of rule files: four blocks of 8×8 states, run for up to 4 generations by looking up each cell.
//!
//! A lookup costs a hundred times what a cell does in a circuit. So these rules memoize down to 16×16,
//! where a base case is 504 lookups, and not the 36,000 of 64×64.

use std::ops::Range;
use std::sync::Arc;

use super::rule_file_cache::{Cells, Direct, HashedCache, SIDE, TransitionCache, word_at};
use crate::rule::tabulated::Transitions;
use crate::tree::store::{Block, ones};

enum Memory {
    Direct(Direct),
    Hashed(HashedCache),
}

/// A rule file, ready to run.
pub(crate) struct RuleFileKernel {
    transitions: Arc<Transitions>,
    memory: Memory,
}

impl RuleFileKernel {
    pub fn new(transitions: Arc<Transitions>) -> Self {
        let memory =
            Direct::new(&transitions).map_or_else(|| Memory::Hashed(HashedCache::new(&transitions)), Memory::Direct);
        Self { transitions, memory }
    }

    /// The centre of four blocks after at most 4 generations. Cells outside some columns and rows stay empty.
    pub fn run(&self, blocks: [Block; 4], generations: u32, inside: Option<&[Range<usize>; 2]>) -> Block {
        let mut cells: Cells = [0; _];
        for (y, row) in cells.as_chunks_mut::<SIDE>().0[..SIDE].iter_mut().enumerate() {
            let half = |column: usize| u128::from(blocks[y / Block::SIDE * 2 + column].0[y % Block::SIDE]);
            *row = (half(0) | half(1) << 64).to_le_bytes();
        }
        match &self.memory {
            Memory::Direct(memory) => self.advance(memory, &mut cells, generations, inside),
            Memory::Hashed(HashedCache::Cross(memory)) => self.advance(memory, &mut cells, generations, inside),
            Memory::Hashed(HashedCache::Square(memory)) => self.advance(memory, &mut cells, generations, inside),
        }
        Block(std::array::from_fn(|y| word_at(&cells, SIDE * (y + SIDE / 4) + SIDE / 4)))
    }

    /// Each generation computes only the cells that can still reach the centre, in the rows beside a change.
    fn advance(
        &self,
        memory: &impl TransitionCache,
        cells: &mut Cells,
        generations: u32,
        inside: Option<&[Range<usize>; 2]>,
    ) {
        let steps = [Self::step::<4>, Self::step::<3>, Self::step::<2>, Self::step::<1>];
        // It is as if the square had been empty, and each cell had just changed.
        let mut changed = (0..SIDE).fold(0, |rows, y| rows | u32::from(row_of(cells, y) != 0) << y);
        for step in steps[..generations as usize].iter().rev() {
            changed = step(self, memory, cells, changed << 1 | changed | changed >> 1);
            if let Some([columns, rows]) = inside {
                let outside =
                    (0..SIDE * SIDE).filter(|at| !columns.contains(&(at % SIDE)) || !rows.contains(&(at / SIDE)));
                outside.for_each(|at| cells[at] = 0);
            }
        }
    }

    /// One generation of some rows, but for a halo, which keeps its states. Returns a bit for each row that changed.
    fn step<const HALO: usize>(&self, memory: &impl TransitionCache, cells: &mut Cells, rows: u32) -> u32 {
        let (before, rows) = (*cells, rows & ((1 << (SIDE - HALO)) - (1 << HALO)));
        let Some(last) = rows.checked_ilog2() else { return 0 };
        let next_state = memory.for_rows(&self.transitions, &before, rows.trailing_zeros() as usize - 1..last as usize);
        ones(rows).fold(0, |changed, y| {
            let (y, mut differences) = (y % SIDE, 0);
            for x in HALO..SIDE - HALO {
                let state = next_state((SIDE * y + x).wrapping_sub(SIDE + 1) % (SIDE * SIDE));
                (cells[SIDE * y + x], differences) = (state, differences | state ^ before[SIDE * y + x]);
            }
            changed | u32::from(differences != 0) << y
        })
    }
}

fn row_of(cells: &Cells, y: usize) -> u64 {
    word_at(cells, SIDE * y) | word_at(cells, SIDE * y + 8)
}
