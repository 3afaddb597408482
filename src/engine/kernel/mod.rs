//! The base case of the recursion: four leaves, run for up to 16 generations in vector registers.
//!
//! Two-state rules differ in the kernel alone. B3/S23 has its own adders, and any other table is compiled
//! into a [`Circuit`] when the kernel is made. If that would be large, the table is [looked up](shuffle_lookup).
//! Rules of many states add [`bit_planes`] to that, or have [bytes](rule_file) for cells. Where squares are sparse or their
//! parts recur, they are run by [`blocks`]. Larger than Life has [`running_sums`].

mod bit_planes;
mod blocks;
mod circuit;
mod circuit_interpreter;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod intrinsics;
mod lanes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod patch;
mod rule_file;
mod rule_file_cache;
mod running_sums;
mod shuffle_lookup;
mod soup_window;
mod streamlife;
pub(crate) mod strips;
#[cfg(test)]
mod tests;
mod tile;
mod totalistic;
mod two_states;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use crate::rule::table::Table;
use crate::rule::{CompiledRule, Parity};
use crate::tree::store::Leaf;
pub(crate) use bit_planes::ExtraStates;
pub(crate) use blocks::{BLOCK_GENERATIONS, BlockRunner, Four, Steps};
use circuit::Circuit;
use circuit_interpreter::Program;
pub(crate) use circuit_interpreter::Scratch;
pub(crate) use patch::{Area, Patch};
pub(crate) use rule_file::RuleFileKernel;
pub(crate) use rule_file_cache::{ByRows, HashedCache};
pub(crate) use running_sums::{Source, SumRule, SumScratch};
use shuffle_lookup::Lookup;
pub(crate) use soup_window::{Changes, WindowKernel, WindowQueue};
pub(crate) use streamlife::{Axis, Movement, Velocities};
pub(crate) use tile::DirtyMask;
use vector::Vector;

/// The most generations after which the centre of four leaves is still known.
pub(crate) const MAX_GENERATIONS: u32 = 16;

/// About how long something takes with AVX2, on one processor. Only the ratios of these matter.
pub(crate) type Nanoseconds = u64;

/// One generation of a square: by Life's adders, by a circuit and each of its gates, and by a [`Lookup`].
const LIFE_COST: Nanoseconds = 46;
const CIRCUIT_COST: Nanoseconds = 60;
const GATE_COST: Nanoseconds = 8;
const LOOKUP_COST: Nanoseconds = 335;
/// What each plane adds under a rule of many states.
const PLANE_COST: Nanoseconds = 40;

/// A set of vector instructions. Only [`Backend::available`] makes one, so this processor has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512 {
        has_vbmi: bool,
    },
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl Backend {
    /// The back ends that this processor runs, slowest first.
    fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let has_avx512 = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl");
        let candidates = [
            (Self::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx512 { has_vbmi: false }, has_avx512),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx512 { has_vbmi: true }, has_avx512 && is_x86_feature_detected!("avx512vbmi")),
            #[cfg(target_arch = "aarch64")]
            (Self::Neon, cfg!(target_endian = "little")),
        ];
        candidates.into_iter().filter_map(|(backend, supported)| supported.then_some(backend))
    }

    /// The fastest, unless `HASHLIFE_BACKEND` names another that is available.
    fn choose() -> Self {
        let wanted = std::env::var("HASHLIFE_BACKEND").unwrap_or_default();
        let named = Self::available().filter(|backend| backend.name() == wanted).last();
        named.or_else(|| Self::available().last()).unwrap_or(Self::Portable)
    }

    /// What some vector instructions cost on this back end, which follows the width of its registers. NEON's is from
    /// counts of instructions.
    fn scaled(self, cost: Nanoseconds) -> Nanoseconds {
        match self {
            Self::Portable => 3 * cost,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => cost,
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 { .. } => cost / 2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => 2 * cost,
        }
    }

    /// The same for shuffles, which portable code lacks. AVX-512's masks save more there.
    fn shuffle_cost(self, cost: Nanoseconds) -> Option<Nanoseconds> {
        match self {
            Self::Portable => None,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Some(cost),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 { .. } => Some(cost * 3 / 10),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Some(2 * cost),
        }
    }

    /// The most gates that take less time than a [`Lookup`].
    fn most_gates(self) -> usize {
        let gates = |lookup: Nanoseconds| (lookup - self.scaled(CIRCUIT_COST)) / self.scaled(GATE_COST);
        self.shuffle_cost(LOOKUP_COST).map_or(usize::MAX, |lookup| gates(lookup) as usize)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 { .. } => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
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

    /// How many times as fast it is as a lookup, which suits any rule. It is at least 1.
    pub fn speed_over_lookup(&self, planes: usize) -> f64 {
        let lookup = self.backend.shuffle_cost(LOOKUP_COST).unwrap_or(self.backend.scaled(LOOKUP_COST));
        (lookup as f64 / self.generation_cost(planes) as f64).max(1.0)
    }

    /// What one generation of a square with some planes takes.
    pub fn generation_cost(&self, planes: usize) -> Nanoseconds {
        let extra_states = if planes > 1 { PLANE_COST * planes as u64 } else { 0 };
        self.backend.scaled(extra_states)
            + match &self.logic {
                Logic::Life => self.backend.scaled(LIFE_COST),
                Logic::Programs([even, _]) => self.backend.scaled(CIRCUIT_COST + GATE_COST * even.gates() as u64),
                Logic::Lookups(_) => self.backend.shuffle_cost(LOOKUP_COST).unwrap_or(LOOKUP_COST),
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

    #[inline(always)]
    fn dispatch<R: Routine>(&self, routine: R, scratch: &mut Scratch) -> R::Output {
        match self.backend {
            Backend::Portable => run_portable(routine, &self.logic, scratch),
            // SAFETY: `Backend::available` found AVX2.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => unsafe { x86::run_avx2(routine, &self.logic, scratch) },
            // SAFETY: `Backend::available` found AVX-512F, BW and VL.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 { has_vbmi: false } => unsafe { x86::run_avx512(routine, &self.logic, scratch) },
            // SAFETY: it found VBMI too.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 { has_vbmi: true } => unsafe { x86::run_avx512_vbmi(routine, &self.logic, scratch) },
            #[cfg(target_arch = "aarch64")]
            Backend::Neon => neon::run_neon(routine, &self.logic, scratch),
        }
    }
}

#[inline(never)]
fn run_portable<R: Routine>(routine: R, logic: &Logic, scratch: &mut Scratch) -> R::Output {
    routine.run::<vector::Portable>(logic, scratch)
}
