//! Four generations of squares of 24×24 cells: the base case of the census's soup grid.
//!
//! Such a *window* borrows a halo of four cells from the [strips](super::strips) around it, and is then four half vectors.
//! The halo goes wrong a ring a generation, so that after four the window is just what is still right.
//!
//! The first plane has the cells that are not empty. Under a Generations rule, the others have the bits of their ages.

use super::lanes::Lanes;
use super::strips::{INSIDE, STRIDE, Strips, WIDTH, WindowIndex};
use super::totalistic::{Cells, Totals, life};
use super::two_states::{Square, advance};
use super::vector::Vector;
use super::{Kernel, Logic, Routine, Scratch};
use crate::rule::{CompiledRule, Parity};

/// The columns whose changes can reach the strip to the west within a stride, and that to the east.
const WESTERN: u32 = ((1 << STRIDE) - 1) << STRIDE;
const EASTERN: u32 = WESTERN << (WIDTH - STRIDE);
const MOST_AGE_PLANES: usize = u8::BITS as usize;

/// The groups of a window, halo included, in which it changed near its western edge, anywhere, and near its eastern edge.
pub(crate) type Changes = [u8; 3];

/// The windows to run. Its methods must inline, so that their work is done beside that on the cells.
pub(crate) trait WindowQueue {
    fn next(&mut self) -> Option<WindowIndex>;

    fn report(&mut self, _window: WindowIndex, _changes: Changes) {}
}

impl WindowQueue for std::slice::Iter<'_, WindowIndex> {
    #[inline(always)]
    fn next(&mut self) -> Option<WindowIndex> {
        Iterator::next(self).copied()
    }
}

/// A rule of two states or of Generations, ready to run windows.
pub(crate) struct WindowKernel {
    kernel: Kernel,
    totals: Option<[Totals; 2]>,
    last_age: u8,
    scratch: Scratch,
}

impl WindowKernel {
    pub fn new(kernel: Kernel, compiled: &CompiledRule) -> Self {
        let [even, odd] = [Parity::Even, Parity::Odd].map(|parity| Totals::of(compiled.table(parity)));
        Self { kernel, totals: even.zip(odd).map(Into::into), last_age: compiled.last_age, scratch: Scratch::default() }
    }

    /// Sets some windows of `targets` to what they are in `planes` a [stride](STRIDE) later, and reports their changes. If
    /// it `TRACES`, it adds to one target their envelope: the cells that are not empty at some time before that.
    #[inline]
    pub fn stride<const TRACES: bool>(
        &mut self,
        planes: &[Strips],
        targets: &mut [Strips],
        queue: &mut impl WindowQueue,
    ) {
        let (totals, last_age) = (self.totals.as_ref(), self.last_age);
        self.kernel.dispatch(Stride::<_, TRACES> { planes, targets, queue, totals, last_age }, &mut self.scratch);
    }
}

/// A way to make one generation of the live cells of `N` windows.
trait Generation<V: Vector, const N: usize> {
    fn next(&mut self, cells: &[Cells<V::Half>; N], generation: usize) -> [Cells<V::Half>; N];
}

struct Life;

impl<V: Vector> Generation<V, 1> for Life {
    #[inline(always)]
    fn next(&mut self, [cells]: &[Cells<V::Half>; 1], _: usize) -> [Cells<V::Half>; 1] {
        [life(cells)]
    }
}

/// For even and for odd generations.
impl<V: Vector> Generation<V, 1> for &[Totals; 2] {
    #[inline(always)]
    fn next(&mut self, [cells]: &[Cells<V::Half>; 1], generation: usize) -> [Cells<V::Half>; 1] {
        [self[generation % 2].run(cells)]
    }
}

/// Any other rule runs four windows as one square of 64×64. Where they touch, only their halos suffer.
impl<V: Vector> Generation<V, 4> for (&Logic, &mut Scratch) {
    #[inline(always)]
    fn next(&mut self, cells: &[Cells<V::Half>; 4], generation: usize) -> [Cells<V::Half>; 4] {
        let (mut square, mut next) = ([V::from_array([0; 8]); 8], *cells);
        for i in 0..8 {
            let ([a, b, c, d], [e, f, g, h]) = (cells[i / 4][i % 4].to_words(), cells[i / 4 + 2][i % 4].to_words());
            square[i] = V::from_array([a, b, c, d, e, f, g, h]);
        }
        square = exchanged(advance(self.0, exchanged(square), 1, Parity::Even.after(generation as u64), self.1));
        for i in 0..8 {
            let [a, b, c, d, e, f, g, h] = square[i].to_array();
            (next[i / 4][i % 4], next[i / 4 + 2][i % 4]) =
                (Lanes::from_words([a, b, c, d]), Lanes::from_words([e, f, g, h]));
        }
        next
    }
}

/// From a word that has two rows of one window to one that has the same row of two, and back.
#[inline(always)]
fn exchanged<V: Vector>(mut square: Square<V>) -> Square<V> {
    for i in 0..4 {
        let changes = square[i].shifted_down(32).xor(square[i + 4]).and(V::from_array([u32::MAX.into(); 8]));
        (square[i], square[i + 4]) = (square[i].xor(changes.shifted_up(32)), square[i + 4].xor(changes));
    }
    square
}

/// See [`WindowKernel::stride`].
struct Stride<'a, Q, const TRACES: bool> {
    planes: &'a [Strips],
    targets: &'a mut [Strips],
    queue: &'a mut Q,
    totals: Option<&'a [Totals; 2]>,
    last_age: u8,
}

impl<Q: WindowQueue, const TRACES: bool> Routine for Stride<'_, Q, TRACES> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) {
        match (logic, self.totals, self.last_age) {
            (Logic::Life, _, 0) => self.run_each::<V, 1, false>(Life),
            (Logic::Life, _, _) => self.run_each::<V, 1, true>(Life),
            (_, Some(totals), 0) => self.run_each::<V, 1, false>(totals),
            (_, Some(totals), _) => self.run_each::<V, 1, true>(totals),
            (_, None, _) => self.run_each::<V, 4, true>((logic, scratch)),
        }
    }
}

impl<Q: WindowQueue, const TRACES: bool> Stride<'_, Q, TRACES> {
    #[inline(always)]
    fn run_each<V: Vector, const N: usize, const MAY_AGE: bool>(self, mut rule: impl Generation<V, N>) {
        let Self { planes, targets, queue, last_age, .. } = self;
        let (none, inside) = ([V::Half::splat(0); 4], V::Half::from_array(INSIDE));
        let age_planes = if MAY_AGE { (planes.len() - 1).min(MOST_AGE_PLANES) } else { 0 };
        let mut ages = [[none; MOST_AGE_PLANES]; N];
        loop {
            let (mut cells, mut windows, mut count) = ([none; N], [WindowIndex::default(); N], 0);
            while count < N
                && let Some(window) = queue.next()
            {
                (windows[count], cells[count]) = (window, with_halo(&planes[0], window));
                for k in 0..age_planes {
                    ages[count][k] = with_halo(&planes[1 + k], window);
                }
                count += 1;
            }
            if count == 0 {
                return;
            }
            let mut envelope = cells;
            for generation in 0..STRIDE - usize::from(TRACES) {
                if age_planes == 0 {
                    cells = rule.next(&cells, generation);
                } else {
                    let mut live = cells;
                    for n in 0..N {
                        live[n] = without_any(cells[n], &ages[n][..age_planes]);
                    }
                    let next = rule.next(&live, generation);
                    for n in 0..N {
                        cells[n] = aged([cells[n], live[n], next[n]], &mut ages[n][..age_planes], last_age);
                    }
                }
                for n in 0..N {
                    for i in 0..4 {
                        envelope[n][i] = envelope[n][i].or(cells[n][i]);
                    }
                }
            }
            for n in 0..count {
                if TRACES {
                    for (i, words) in targets[0].words_at(windows[n]).into_iter().enumerate() {
                        *words = envelope[n][i].and(inside).or(Lanes::from_array(*words)).to_array();
                    }
                    continue;
                }
                let mut changed = store(&cells[n], &planes[0], &mut targets[0], windows[n]);
                for k in 0..age_planes {
                    changed = changed.or(store(&ages[n][k], &planes[1 + k], &mut targets[1 + k], windows[n]));
                }
                let (western, eastern) = (changed.and(Lanes::splat(WESTERN)), changed.and(Lanes::splat(EASTERN)));
                queue
                    .report(windows[n], [western.occupied_lanes(), changed.occupied_lanes(), eastern.occupied_lanes()]);
            }
        }
    }
}

#[inline(always)]
fn with_halo<L: Lanes>(plane: &Strips, index: WindowIndex) -> Cells<L> {
    const ACROSS: i32 = WIDTH as i32;
    let (around, mut cells) = (plane.around(index), [L::splat(0); 4]);
    for (i, rows) in cells.iter_mut().enumerate() {
        let [west, centre, east] = around(i);
        let halo = L::from_array(west).shifted_down::<ACROSS>().or(L::from_array(east).shifted_up::<ACROSS>());
        *rows = L::from_array(centre).or(halo);
    }
    cells
}

/// Puts a window into `target`, without its halo. Returns the columns of each group in which it differs from `plane`.
#[inline(always)]
fn store<L: Lanes>(cells: &Cells<L>, plane: &Strips, target: &mut Strips, index: WindowIndex) -> L {
    let (before, inside, mut changed) = (plane.around(index), L::from_array(INSIDE), L::splat(0));
    for (i, words) in target.words_at(index).into_iter().enumerate() {
        *words = cells[i].and(inside).or(L::from_array(*words).and_not(inside)).to_array();
        changed = changed.or(cells[i].xor(L::from_array(before(i)[1])));
    }
    changed.and(inside)
}

#[inline(always)]
fn without_any<L: Lanes>(mut cells: Cells<L>, planes: &[Cells<L>]) -> Cells<L> {
    for plane in planes {
        for i in 0..4 {
            cells[i] = cells[i].and_not(plane[i]);
        }
    }
    cells
}

/// The cells that are not empty a generation later. `next` has those that would be alive if none were dying.
#[inline(always)]
fn aged<L: Lanes>([occupied, live, next]: [Cells<L>; 3], ages: &mut [Cells<L>], last_age: u8) -> Cells<L> {
    let (mut last, mut carry) = (occupied, occupied);
    for (bit, plane) in ages.iter().enumerate() {
        let inversion = L::splat(if last_age >> bit & 1 == 0 { !0 } else { 0 });
        for i in 0..4 {
            last[i] = last[i].and(plane[i].xor(inversion));
        }
    }
    for i in 0..4 {
        carry[i] = occupied[i].and_not(next[i].and(live[i]));
    }
    for plane in ages {
        for i in 0..4 {
            (plane[i], carry[i]) = (plane[i].xor(carry[i]).and_not(last[i]), plane[i].and(carry[i]));
        }
    }
    for i in 0..4 {
        last[i] = occupied[i].or(next[i]).and_not(last[i]);
    }
    last
}
