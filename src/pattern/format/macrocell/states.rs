//! Writes leaves in the form for many states, which has no 8×8 bitmaps and goes down to squares of four cells.

use std::io;

use rustc_hash::FxHashMap;

use super::numberer::Numberer;
use crate::tree::store::quadrant::{ALL, column, row};

/// The squares within leaves that have been written, by their level and their children.
#[derive(Default)]
pub(super) struct SmallSquares(FxHashMap<(u32, [u32; 4]), u32>);

impl SmallSquares {
    /// The number of a square whose top-left cell is (`x`, `y`), or at level 0 that cell's state.
    pub fn number(
        &mut self,
        out: &mut Numberer<impl io::Write>,
        state_at: &impl Fn(usize, usize) -> u8,
        level: u32,
        (x, y): (usize, usize),
    ) -> io::Result<u32> {
        let Some(below) = level.checked_sub(1) else { return Ok(state_at(x, y).into()) };
        let mut children = [0; 4];
        for quadrant in ALL {
            let corner = (x + (column(quadrant) << below), y + (row(quadrant) << below));
            children[quadrant] = self.number(out, state_at, below, corner)?;
        }
        if children == [0; 4] {
            return Ok(0);
        }
        if let Some(&number) = self.0.get(&(level, children)) {
            return Ok(number);
        }
        let number = out.branch(level, children)?;
        self.0.insert((level, children), number);
        Ok(number)
    }
}
