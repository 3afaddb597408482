//! The base case of the recursion: four leaves, run for up to 16 generations in vector registers.
//!
//! Rules differ in the kernel alone. B3/S23 has its own adders, and any other table is compiled
//! into a [`Circuit`] when the kernel is made.

mod circuit;
mod leaf;
mod motion;
mod square;
#[cfg(test)]
mod tests;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::Range;

use crate::rule::table::Table;
use crate::rule::{Law, Parity};
use circuit::Circuit;
pub(crate) use leaf::{Leaf, ones};
pub(crate) use motion::{Axis, Movement, Velocities};
use vector::Vector;

/// The most generations after which the centre of four leaves is still known.
pub(crate) const MAX_GENERATIONS: u32 = 16;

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
            (Self::Avx512, is_x86_feature_detected!("avx512f")),
        ];
        candidates.into_iter().filter_map(|(backend, supported)| supported.then_some(backend))
    }

    /// The fastest, unless `HASHLIFE_BACKEND` names another that is available.
    fn choose() -> Self {
        let wanted = std::env::var("HASHLIFE_BACKEND").unwrap_or_default();
        let named = Self::available().find(|backend| backend.name() == wanted);
        named.or_else(|| Self::available().last()).unwrap_or(Self::Portable)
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
    Circuits([Circuit; 2]),
}

/// One bit for each cell of a 64×64 square, laid out as in [`square`].
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Plane([[u64; 8]; 8]);

impl Plane {
    /// The cells in some columns and rows, each counted from 0 to 64.
    pub fn rectangle(columns: Range<usize>, rows: Range<usize>) -> Self {
        let row = columns.fold(0, |row, x| row | 1 << x);
        Self(std::array::from_fn(|i| std::array::from_fn(|lane| if rows.contains(&(8 * lane + i)) { row } else { 0 })))
    }
}

/// A thread's wires for running circuits.
pub(crate) struct Scratch(Vec<Plane>);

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
    pub fn new(law: &Law) -> Self {
        let even = law.table(Parity::Even);
        let logic = if law.strobes {
            Logic::Circuits([even, law.table(Parity::Odd)].map(Circuit::compile))
        } else if *even == Table::life() {
            Logic::Life
        } else {
            let circuit = Circuit::compile(even);
            Logic::Circuits([circuit.clone(), circuit])
        };
        Self { backend: Backend::choose(), logic }
    }

    pub fn backend_name(&self) -> &'static str {
        self.backend.name()
    }

    pub fn scratch(&self) -> Scratch {
        let Logic::Circuits([even, odd]) = &self.logic else { return Scratch(Vec::new()) };
        let mut wires = vec![Plane([[0; 8]; 8]); circuit::INPUTS + even.gates.len().max(odd.gates.len())];
        wires[circuit::ONE] = Plane([[!0; 8]; 8]);
        Scratch(wires)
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
        self.dispatch(square::Advance { leaves, generations, parity, inside }, scratch)
    }

    /// The centre of four leaves after at most [`MAX_GENERATIONS`], in two parts. The second holds
    /// the ships that go backward along an [`Axis`], and the first all the rest.
    #[inline]
    pub fn run_and_split(&self, leaves: [&Leaf; 4], generations: u32, scratch: &mut Scratch) -> [Leaf; 2] {
        self.dispatch(motion::Split { leaves, generations }, scratch)
    }

    /// How four leaves move as one, if they do.
    #[inline]
    pub fn movement(&self, leaves: [&Leaf; 4], scratch: &mut Scratch) -> Option<Movement> {
        self.dispatch(motion::Observe { leaves }, scratch)
    }

    #[inline(always)]
    fn dispatch<R: Routine>(&self, routine: R, scratch: &mut Scratch) -> R::Output {
        match self.backend {
            Backend::Portable => run_portable(routine, &self.logic, scratch),
            // SAFETY: `Backend::available` found AVX2.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2 => unsafe { x86::run_avx2(routine, &self.logic, scratch) },
            // SAFETY: `Backend::available` found AVX-512F.
            #[cfg(target_arch = "x86_64")]
            Backend::Avx512 => unsafe { x86::run_avx512(routine, &self.logic, scratch) },
        }
    }
}

#[inline(never)]
fn run_portable<R: Routine>(routine: R, logic: &Logic, scratch: &mut Scratch) -> R::Output {
    routine.run::<vector::Portable>(logic, scratch)
}
