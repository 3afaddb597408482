//! The base case of the recursion: four leaves, run for up to 16 generations in vector registers.
//!
//! Two-state rules differ in the kernel alone. B3/S23 has its own adders, and any other table is compiled
//! into a [`Circuit`] when the kernel is made. If that would be large, the table is [looked up](shuffle_lookup).
//! Rules of many states add [`bit_planes`] to that, or have [blocks](rule_file) for leaves.

mod bit_planes;
mod circuit;
mod circuit_interpreter;
mod rule_file;
mod rule_file_cache;
mod shuffle_lookup;
mod soup_tile;
mod streamlife;
#[cfg(test)]
mod tests;
mod tile;
mod two_states;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use crate::rule::table::Table;
use crate::rule::{CompiledRule, Parity};
use crate::tree::store::Leaf;
pub(crate) use bit_planes::ExtraStates;
use circuit::Circuit;
use circuit_interpreter::Program;
pub(crate) use circuit_interpreter::Scratch;
pub(crate) use rule_file::BlockKernel;
use shuffle_lookup::Lookup;
pub(crate) use soup_tile::{Changes, LAG, MIDDLE, Outcome, STRIDE, Spread};
pub(crate) use streamlife::{Axis, Movement, Velocities};
pub(crate) use tile::DirtyMask;
use vector::Vector;

/// The most generations after which the centre of four leaves is still known.
pub(crate) const MAX_GENERATIONS: u32 = 16;

/// Life's adders, with a tile's loads and stores, take about as long as this many gates.
const LIFE_GATES: usize = 10;
/// And a [`Lookup`] as this many more.
const LOOKUP_GATES: usize = 18;

/// A set of vector instructions. Only [`Backend::available`] makes one, so this processor has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Backend {
    /// The back ends that this processor runs, slowest first.
    fn available() -> impl Iterator<Item = Self> {
        let candidates = [
            (Self::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx512, is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")),
        ];
        candidates.into_iter().filter_map(|(backend, supported)| supported.then_some(backend))
    }

    /// The fastest, unless `HASHLIFE_BACKEND` names another that is available.
    fn choose() -> Self {
        let wanted = std::env::var("HASHLIFE_BACKEND").unwrap_or_default();
        let named = Self::available().find(|backend| backend.name() == wanted);
        named.or_else(|| Self::available().last()).unwrap_or(Self::Portable)
    }

    /// The most gates that take less time than a [`Lookup`]. Portable code has no shuffles.
    fn most_gates(self) -> usize {
        if self == Self::Portable { usize::MAX } else { LOOKUP_GATES }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => "avx512",
        }
    }
}

#[derive(Clone, Debug)]
enum Logic {
    Life,
    /// For even and for odd generations.
    Programs([Program; 2]),
    Lookups([Lookup; 2]),
}

impl Logic {
    fn new(compiled: &CompiledRule, most_gates: usize) -> Self {
        let [even, odd] = [Parity::Even, Parity::Odd].map(|parity| compiled.table(parity));
        if !compiled.strobes && *even == Table::life() {
            return Self::Life;
        }
        let compile = |table| Circuit::compile(table, most_gates).as_ref().map(Program::new);
        let programs =
            compile(even).and_then(|first| Some([first.clone(), if compiled.strobes { compile(odd)? } else { first }]));
        programs.map_or_else(|| Self::Lookups([even, odd].map(Lookup::new)), Self::Programs)
    }
}

/// One bit for each cell of a 64×64 square, laid out as in [`two_states`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Plane([[u64; 8]; 8]);

impl Plane {
    pub const EMPTY: Self = Self([[0; 8]; 8]);

    /// The cells in some columns and rows, each counted from 0 to 64.
    pub fn rectangle(columns: Range<usize>, rows: Range<usize>) -> Self {
        let row = columns.fold(0, |row, x| row | 1 << x);
        Self(std::array::from_fn(|i| std::array::from_fn(|lane| if rows.contains(&(8 * lane + i)) { row } else { 0 })))
    }

    /// Bit x is the cell in column x.
    pub fn row(&self, y: usize) -> u64 {
        self.0[y % 8][y / 8]
    }

    pub fn row_mut(&mut self, y: usize) -> &mut u64 {
        &mut self.0[y % 8][y / 8]
    }

    pub fn population(&self) -> usize {
        self.0.as_flattened().iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Some live cell, as (x, y).
    #[inline]
    pub fn any_cell(&self) -> Option<(usize, usize)> {
        let (i, rows) = self.0.iter().enumerate().find(|(_, rows)| rows.iter().fold(0, |all, row| all | row) != 0)?;
        let lane = rows.iter().enumerate().fold(0u8, |lanes, (lane, &row)| lanes | u8::from(row != 0) << lane).ilog2();
        Some((rows[lane as usize].trailing_zeros() as usize, 8 * lane as usize + i))
    }

    #[inline]
    pub fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|i| std::array::from_fn(|lane| operation(self.0[i][lane], other.0[i][lane]))))
    }

    /// Visits each live cell as (x, y), in no particular order.
    #[inline]
    pub fn for_each_cell(&self, mut visit: impl FnMut(usize, usize)) {
        for (word, mut row) in self.0.as_flattened().iter().copied().enumerate() {
            while row != 0 {
                visit(row.trailing_zeros() as usize, word % 8 * 8 + word / 8);
                row &= row - 1;
            }
        }
    }

    pub fn toggle(&mut self, x: usize, y: usize) {
        *self.row_mut(y) ^= 1 << x;
    }
}

/// Work that is written once, and compiled for every back end.
trait Routine {
    type Output;

    /// Must inline, with all that it calls, into the function that enables `V`'s instructions.
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) -> Self::Output;
}

/// A rule, ready to run on this processor.
#[derive(Clone, Debug)]
pub(crate) struct Kernel {
    backend: Backend,
    logic: Logic,
}

impl Kernel {
    pub fn new(compiled: &CompiledRule) -> Self {
        let backend = Backend::choose();
        Self { backend, logic: Logic::new(compiled, backend.most_gates()) }
    }

    pub fn backend_name(&self) -> &'static str {
        self.backend.name()
    }

    /// About how many times as long a generation takes as one of Life.
    pub fn cost(&self) -> usize {
        match &self.logic {
            Logic::Life => 1,
            Logic::Programs([even, _]) => 1 + even.gates().div_ceil(LIFE_GATES),
            Logic::Lookups(_) => 1 + LOOKUP_GATES.div_ceil(LIFE_GATES),
        }
    }

    /// The centre of four leaves (NW, NE, SW, SE) after at most [`MAX_GENERATIONS`], the first of
    /// which has the given parity. Cells that are not `inside` stay dead.
    #[inline]
    pub fn run(
        &self,
        leaves: [&Leaf; 4],
        generations: u32,
        parity: Parity,
        inside: Option<&Plane>,
        scratch: &mut Scratch,
    ) -> Leaf {
        debug_assert!(generations <= MAX_GENERATIONS);
        self.dispatch(two_states::Advance { leaves, generations, parity, inside }, scratch)
    }

    /// The same where the kernel's rule is that of the live cells among more states. It has four leaves for each
    /// plane, and sets a centre for each.
    #[inline]
    pub fn run_planes(
        &self,
        extra_states: ExtraStates,
        leaves: &[[&Leaf; 4]],
        generations: u32,
        inside: Option<&Plane>,
        centres: &mut [Leaf],
        scratch: &mut Scratch,
    ) {
        self.dispatch(bit_planes::AdvancePlanes { extra_states, leaves, centres, generations, inside }, scratch);
    }

    /// The centre of four leaves after at most [`MAX_GENERATIONS`], in two parts. The second holds
    /// the ships that go backward along an [`Axis`], and the first all the rest.
    #[inline]
    pub fn run_and_split(&self, leaves: [&Leaf; 4], generations: u32, scratch: &mut Scratch) -> [Leaf; 2] {
        self.dispatch(streamlife::Split { leaves, generations }, scratch)
    }

    /// How four leaves move as one, if they do.
    #[inline]
    pub fn movement(&self, leaves: [&Leaf; 4], scratch: &mut Scratch) -> Option<Movement> {
        self.dispatch(streamlife::Observe { leaves }, scratch)
    }

    /// Overwrites `target` with the middle of nine squares, in reading order, one generation later.
    /// Cells that are not `inside` are left as they were. Tells where `target` changed.
    #[inline]
    pub fn step_tile(
        &self,
        around: &[&Plane; 9],
        target: &mut Plane,
        parity: Parity,
        inside: Option<&Plane>,
        scratch: &mut Scratch,
    ) -> DirtyMask {
        match (&self.logic, inside) {
            (Logic::Life, None) => self.dispatch(tile::StepTile::<true> { around, target, parity, inside }, scratch),
            _ => self.dispatch(tile::StepTile::<false> { around, target, parity, inside }, scratch),
        }
    }

    /// Runs the [middle](MIDDLE) of the middle of nine squares, in reading order, for a [`STRIDE`].
    #[inline]
    pub fn stride(&self, around: &[&Plane; 9], outcome: &mut Outcome, scratch: &mut Scratch) -> Changes {
        match self.logic {
            Logic::Life => self.dispatch(soup_tile::Stride::<true> { around, outcome }, scratch),
            _ => self.dispatch(soup_tile::Stride::<false> { around, outcome }, scratch),
        }
    }

    /// Sets `target` to the cells of such a middle that are alive in any of the first generations of a stride.
    pub fn envelope(
        &self,
        around: &[&Plane; 9],
        generations: usize,
        target: &mut Plane,
        scratch: &mut Scratch,
    ) -> Spread {
        self.dispatch(soup_tile::Envelope { around, generations, target }, scratch)
    }

    #[inline(always)]
    fn dispatch<R: Routine>(&self, routine: R, scratch: &mut Scratch) -> R::Output {
        match self.backend {
            Backend::Portable => run_portable(routine, &self.logic, scratch),
            // SAFETY: `Backend::available` found AVX2.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => unsafe { x86::run_avx2(routine, &self.logic, scratch) },
            // SAFETY: `Backend::available` found AVX-512F and BW.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => unsafe { x86::run_avx512(routine, &self.logic, scratch) },
        }
    }
}

#[inline(never)]
fn run_portable<R: Routine>(routine: R, logic: &Logic, scratch: &mut Scratch) -> R::Output {
    routine.run::<vector::Portable>(logic, scratch)
}
