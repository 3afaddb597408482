//! HashLife's base case by blocks: the 8×8 of a square give 7×7, then 6×6, 5×5, and the 4×4 of its centre.
//!
//! Empty fours cost nothing.

use super::{BlockRunner, Four};
use crate::engine::kernel::{Kernel, MAX_GENERATIONS, Nanoseconds, Plane, Scratch};
use crate::rule::Parity;
use crate::tree::store::{BitBlock, Leaf, ones};

/// Squares are taken this many at a time, so that their misses can fill a vector.
const GROUP: usize = 16;
/// What it takes to cut a plane of a square into blocks, and to put its centre together.
const SQUARE_COST: Nanoseconds = 200;

/// The blocks of a group of squares.
#[derive(Default)]
pub(super) struct Lists {
    /// For each plane of each square, its blocks in reading order.
    grids: Vec<[BitBlock; 64]>,
    fours: Vec<Four>,
    later: Vec<BitBlock>,
}

/// What is done to a square.
#[derive(Clone, Copy)]
pub(crate) struct Steps<'a> {
    /// At most [`MAX_GENERATIONS`], and all of those only from even parity.
    pub generations: u32,
    pub parity: Parity,
    /// Other cells stay empty.
    pub inside: Option<&'a Plane>,
}

impl BlockRunner {
    /// Sets each centre to that of four leaves after some steps. A square has four leaves and a centre for each plane.
    /// Returns how many were run whole because blocks would have been slower.
    pub fn advance_squares(
        &mut self,
        kernel: &Kernel,
        steps: Steps<'_>,
        squares: &[[&Leaf; 4]],
        centres: &mut [Leaf],
        scratch: &mut Scratch,
    ) -> usize {
        if steps.generations != MAX_GENERATIONS || steps.inside.is_some() {
            self.run_whole(kernel, steps, squares, centres, scratch);
            return 0;
        }
        let (planes, mut run_whole) = (self.planes, 0);
        let whole = u64::from(MAX_GENERATIONS) * kernel.generation_cost(planes);
        for (squares, centres) in squares.chunks(GROUP * planes).zip(centres.chunks_mut(GROUP * planes)) {
            if self.balance.favours_whole(squares.len() / planes, whole) {
                self.run_whole(kernel, steps, squares, centres, scratch);
                run_whole += squares.len() / planes;
            } else {
                let spent = self.advance_group(kernel, squares, centres, scratch);
                self.balance.record(spent, squares.len() / planes, whole);
            }
        }
        run_whole
    }

    /// The same without blocks.
    pub fn run_whole(
        &self,
        kernel: &Kernel,
        Steps { generations, parity, inside }: Steps<'_>,
        squares: &[[&Leaf; 4]],
        centres: &mut [Leaf],
        scratch: &mut Scratch,
    ) {
        for (square, centres) in squares.chunks(self.planes).zip(centres.chunks_mut(self.planes)) {
            match self.misses.extra_states {
                None => centres[0] = kernel.run(square[0], generations, parity, inside, scratch),
                Some(extra_states) => kernel.run_planes(extra_states, square, generations, inside, centres, scratch),
            }
        }
    }

    fn advance_group(
        &mut self,
        kernel: &Kernel,
        squares: &[[&Leaf; 4]],
        centres: &mut [Leaf],
        scratch: &mut Scratch,
    ) -> Nanoseconds {
        let (planes, Lists { grids, fours, later }) = (self.planes, &mut self.lists);
        let mut spent = SQUARE_COST * squares.len() as u64;
        if grids.len() < squares.len() {
            grids.resize(squares.len(), [0; 64]);
            fours.resize(49 * squares.len(), Four::default());
            later.resize(49 * squares.len(), 0);
        }
        // For each square, a bit for each block that has a cell.
        let occupied = &mut [0u64; GROUP][..squares.len() / planes];
        for (place, (&leaves, grid)) in squares.iter().zip(&mut *grids).enumerate() {
            occupied[place / planes] |= Leaf::blocks_of_square(leaves, grid);
        }
        for side in [7, 6, 5, 4] {
            let known = ((1 << side) - 1) * (u64::from_le_bytes([1; 8]) >> (64 - 8 * side));
            for blocks in &mut *occupied {
                let across = *blocks | *blocks >> 1;
                *blocks = (across | across >> 8) & known;
            }
            let count =
                if planes == 1 { gather(1, grids, occupied, fours) } else { gather(planes, grids, occupied, fours) };
            spent += self.cache.advance(&fours[..count], &mut later[..count], |fours, later| {
                self.misses.run(kernel, fours, later, scratch)
            });
            if planes == 1 { scatter(1, grids, occupied, later) } else { scatter(planes, grids, occupied, later) }
        }
        for (centre, grid) in centres.iter_mut().zip(&*grids) {
            *centre = Leaf::from_grid(grid, 0);
        }
        spent
    }
}

/// Lists the fours whose first blocks are `wanted`, and returns the length of the list.
#[inline(always)]
fn gather(planes: usize, grids: &[[BitBlock; 64]], wanted: &[u64], fours: &mut [Four]) -> usize {
    let mut count = 0;
    for (grids, &wanted) in grids.chunks_exact(planes).zip(wanted) {
        for place in ones(wanted) {
            for grid in grids {
                fours[count] =
                    [grid[place % 64], grid[(place + 1) % 64], grid[(place + 8) % 64], grid[(place + 9) % 64]];
                count += 1;
            }
        }
    }
    count
}

/// Puts each four's answer in place of its first block, and leaves only the bits of those that have a cell.
#[inline(always)]
fn scatter(planes: usize, grids: &mut [[BitBlock; 64]], wanted: &mut [u64], later: &[BitBlock]) {
    let mut count = 0;
    for (grids, wanted) in grids.chunks_exact_mut(planes).zip(wanted) {
        for place in ones(std::mem::take(wanted)) {
            for grid in &mut *grids {
                grid[place % 64] = later[count];
                *wanted |= u64::from(later[count] != 0) << place;
                count += 1;
            }
        }
    }
}
