//! The base case of rule files: four blocks of 8×8 states, run for up to 4 generations by looking up each cell.
//!
//! A lookup costs a hundred times what a cell does in a circuit. So these rules memoize down to 16×16,
//! where a base case is 504 lookups, and not the 36,000 of 64×64.

use std::ops::Range;
use std::sync::Arc;

use super::rule_file_cache::{Cells, Direct, Hashed, SIDE, TransitionCache, word_at};
use crate::rule::tabulated::Transitions;
use crate::tree::store::block::Block;

enum Memory {
    Direct(Direct),
    Hashed(Hashed),
}

/// A rule file, ready to run.
pub(crate) struct BlockKernel {
    transitions: Arc<Transitions>,
    memory: Memory,
}

impl BlockKernel {
    pub fn new(transitions: Arc<Transitions>) -> Self {
        let memory =
            Direct::new(&transitions).map_or_else(|| Memory::Hashed(Hashed::new(&transitions)), Memory::Direct);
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
            Memory::Hashed(memory) => self.advance(memory, &mut cells, generations, inside),
        }
        Block(std::array::from_fn(|y| word_at(&cells, SIDE * (y + SIDE / 4) + SIDE / 4)))
    }

    /// Each generation computes only the cells that can still reach the centre.
    fn advance(
        &self,
        memory: &impl TransitionCache,
        cells: &mut Cells,
        generations: u32,
        inside: Option<&[Range<usize>; 2]>,
    ) {
        let steps = [Self::step::<4>, Self::step::<3>, Self::step::<2>, Self::step::<1>];
        for step in steps[..generations as usize].iter().rev() {
            step(self, memory, cells);
            if let Some([columns, rows]) = inside {
                let outside =
                    (0..SIDE * SIDE).filter(|at| !columns.contains(&(at % SIDE)) || !rows.contains(&(at / SIDE)));
                outside.for_each(|at| cells[at] = 0);
            }
        }
    }

    /// One generation of all but a halo, which keeps its states.
    fn step<const HALO: usize>(&self, memory: &impl TransitionCache, cells: &mut Cells) {
        let before = *cells;
        let next_state = memory.for_rows(&self.transitions, &before, HALO - 1..SIDE - HALO - 1);
        for y in HALO..SIDE - HALO {
            for x in HALO..SIDE - HALO {
                cells[SIDE * y + x] = next_state(SIDE * (y - 1) + x - 1);
            }
        }
    }
}
