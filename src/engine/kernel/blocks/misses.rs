//! Three ways to compute fours, of which the cheapest for their number is taken.
//!
//! | Way | Fours at once | Rules |
//! |---|---|---|
//! | [`PairLookup`] | 1 | Two states |
//! | [`SideBySide`] | 16 | Any |
//! | [`ByteEach`] | 64 | Two states, on a back end with shuffles |

use super::{BLOCK_GENERATIONS, Four};
use crate::engine::kernel::bit_planes::advance_planes;
use crate::engine::kernel::shuffle_lookup::Lookup;
use crate::engine::kernel::two_states::{Square, advance};
use crate::engine::kernel::vector::Vector;
use crate::engine::kernel::{ExtraStates, Kernel, Logic, Nanoseconds, Routine, Scratch};
use crate::rule::table::{Table, neighbour_bit};
use crate::rule::{CompiledRule, Parity};
use crate::tree::store::{BitBlock, MAX_PLANES};

const PAIR_LOOKUP_COST: Nanoseconds = 230;
/// What laying out a plane of 16 fours adds to their generations.
const LAYOUT_COST: Nanoseconds = 160;
const BYTE_EACH_COST: Nanoseconds = 2300;

/// For even and for odd generations.
struct Tables {
    pairs: [PairLookup; 2],
    shuffles: [Lookup; 2],
}

pub(super) struct MissRunner {
    rule: CompiledRule,
    pub extra_states: Option<ExtraStates>,
    planes: usize,
    /// Made when first needed.
    tables: Option<Box<Tables>>,
}

impl MissRunner {
    pub fn new(rule: CompiledRule, extra_states: Option<ExtraStates>, planes: usize) -> Self {
        Self { rule, extra_states, planes, tables: None }
    }

    fn tables(&mut self) -> &Tables {
        let tables = [Parity::Even, Parity::Odd].map(|parity| self.rule.table(parity));
        self.tables.get_or_insert_with(|| {
            Box::new(Tables { pairs: tables.map(PairLookup::new), shuffles: tables.map(Lookup::new) })
        })
    }

    /// Sets `later` to the block within each four, and tells about how long that took.
    pub fn run(
        &mut self,
        kernel: &Kernel,
        mut fours: &[Four],
        mut later: &mut [BitBlock],
        scratch: &mut Scratch,
    ) -> Nanoseconds {
        let (extra_states, planes, mut spent) = (self.extra_states, self.planes, 0);
        let side_by_side = u64::from(BLOCK_GENERATIONS) * kernel.generation_cost(planes) + planes as u64 * LAYOUT_COST;
        let one_by_one = if planes == 1 { PAIR_LOOKUP_COST } else { side_by_side };
        let byte_each = kernel.backend.shuffle_cost(BYTE_EACH_COST).filter(|_| planes == 1).unwrap_or(Nanoseconds::MAX);
        while !fours.is_empty() {
            let count = (fours.len() / planes).min(64) as u64;
            let taken = if byte_each < (count * one_by_one).min(count.div_ceil(16) * side_by_side) {
                kernel.dispatch(ByteEach { lookups: &self.tables().shuffles, fours, later }, scratch);
                spent += byte_each;
                count
            } else if side_by_side <= count.min(16) * one_by_one {
                kernel.dispatch(SideBySide { extra_states, planes, fours, later }, scratch);
                spent += side_by_side;
                count.min(16)
            } else {
                later[0] = PairLookup::run(&self.tables().pairs, &fours[0]);
                spent += one_by_one;
                1
            };
            (fours, later) = (&fours[taken as usize * planes..], &mut later[taken as usize * planes..]);
        }
        spent
    }
}

/// For three rows of four cells, the next states of the two in the middle.
struct PairLookup([u8; 1 << 12]);

impl PairLookup {
    fn new(table: &Table) -> Self {
        let row = |cells: usize, dy: i64| (0..3).map(|x| (cells >> x & 1) * neighbour_bit(x - 1, dy)).sum::<usize>();
        let rows = [-1, 0, 1].map(|dy| std::array::from_fn::<_, 8, _>(|cells| row(cells, dy)));
        let next = |cells: usize| u8::from(table.get((0..3).map(|y| rows[y][cells >> (4 * y) & 7]).sum()));
        Self(std::array::from_fn(|cells| next(cells) | next(cells >> 1) << 1))
    }

    fn run([even, odd]: &[Self; 2], four: &Four) -> BitBlock {
        let bytes = four.map(BitBlock::to_le_bytes);
        let rows = std::array::from_fn(|y| u16::from_le_bytes([bytes[y / 8 * 2][y % 8], bytes[y / 8 * 2 + 1][y % 8]]));
        let rows = odd.step::<8>(&even.step::<10>(&odd.step::<12>(&even.step::<14>(&rows))));
        BitBlock::from_le_bytes(std::array::from_fn(|y| rows[y] as u8))
    }

    /// One generation of the cells that are still known, which move up and left to the corner.
    #[inline(always)]
    fn step<const SIDE: usize>(&self, rows: &[u16; 16]) -> [u16; 16] {
        let mut next = [0; 16];
        for x in (0..SIDE).step_by(2) {
            let cells = |y: usize| usize::from(rows[y] >> x & 15);
            let mut index = cells(0) << 4 | cells(1) << 8;
            for (y, row) in next.iter_mut().enumerate().take(SIDE) {
                index = index >> 4 | cells(y + 2) << 8;
                *row |= u16::from(self.0[index]) << x;
            }
        }
        next
    }
}

/// Exchanges the number of each byte in its lane with the number of its vector. So eight blocks, in one lane of each
/// vector, become their eight rows, and back.
#[inline(always)]
fn transposed<V: Vector>(mut square: Square<V>) -> Square<V> {
    for (apart, low) in [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
        for i in 0..8 {
            if i & apart == 0 {
                let bits = 8 * apart as u32;
                let changes = square[i].shifted_down(bits).xor(square[i + apart]).and(V::from_array([low; 8]));
                (square[i], square[i + apart]) =
                    (square[i].xor(changes.shifted_up(bits)), square[i + apart].xor(changes));
            }
        }
    }
    square
}

#[inline(always)]
fn rows_of<V: Vector>(blocks: &[[BitBlock; 8]; 8]) -> Square<V> {
    let mut square = [V::from_array([0; 8]); 8];
    for i in 0..8 {
        square[i] = V::from_array(blocks[i]);
    }
    transposed(square)
}

#[inline(always)]
fn blocks_of<V: Vector>(rows: Square<V>) -> [[BitBlock; 8]; 8] {
    let (square, mut blocks) = (transposed(rows), [[0; 8]; 8]);
    for i in 0..8 {
        blocks[i] = square[i].to_array();
    }
    blocks
}

/// The first 16 fours, laid out as one square of 64×64. Nothing from another four reaches the middle of one in time.
struct SideBySide<'a> {
    extra_states: Option<ExtraStates>,
    planes: usize,
    fours: &'a [Four],
    later: &'a mut [BitBlock],
}

impl Routine for SideBySide<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) {
        let corner = |slot: usize| (slot / 4 * 2, slot % 4 * 2);
        let mut planes = [[V::from_array([0; 8]); 8]; MAX_PLANES];
        let planes = &mut planes[..self.planes];
        for (k, plane) in planes.iter_mut().enumerate() {
            let mut blocks = [[0; 8]; 8];
            for (slot, &four) in self.fours[k..].iter().step_by(self.planes).take(16).enumerate() {
                let (x, y) = corner(slot);
                [blocks[x][y], blocks[x + 1][y], blocks[x][y + 1], blocks[x + 1][y + 1]] = four;
            }
            *plane = rows_of(&blocks);
        }
        match self.extra_states {
            None => planes[0] = advance(logic, planes[0], BLOCK_GENERATIONS, Parity::Even, scratch),
            Some(extra_states) => advance_planes(logic, extra_states, planes, BLOCK_GENERATIONS, None, scratch),
        }
        for (k, plane) in planes.iter().enumerate() {
            // Half a block up and left.
            let mut moved = *plane;
            for i in 0..4 {
                (moved[i], moved[i + 4]) =
                    (plane[i + 4].shifted_down(4), plane[i].next_lanes(plane[i]).shifted_down(4));
            }
            let blocks = blocks_of(moved);
            for (slot, later) in self.later[k..].iter_mut().step_by(self.planes).take(16).enumerate() {
                *later = blocks[corner(slot).0][corner(slot).1];
            }
        }
    }
}

/// The first 64 fours, each in its own byte of every vector. So only the cells that are still known are looked up.
struct ByteEach<'a> {
    lookups: &'a [Lookup; 2],
    fours: &'a [Four],
    later: &'a mut [BitBlock],
}

impl Routine for ByteEach<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, _: &Logic, _: &mut Scratch) {
        // The western and the eastern eight cells of each row.
        let [mut halves, mut others] = [[[V::from_array([0; 8]); 16]; 2]; 2];
        for quadrant in 0..4 {
            let mut blocks = [[0; 8]; 8];
            for (block, four) in blocks.as_flattened_mut().iter_mut().zip(self.fours) {
                *block = four[quadrant];
            }
            halves[quadrant % 2].as_chunks_mut().0[quadrant / 2] = rows_of(&blocks);
        }
        let (mut now, mut next) = (&mut halves, &mut others);
        for generation in 0..BLOCK_GENERATIONS as usize {
            self.lookups[generation % 2].run_bytes(now, next, 14 - 2 * generation);
            std::mem::swap(&mut now, &mut next);
        }
        let [[a, b, c, d, e, f, g, h, ..], _] = halves;
        for (later, &block) in self.later.iter_mut().zip(blocks_of([a, b, c, d, e, f, g, h]).as_flattened()) {
            *later = block;
        }
    }
}
