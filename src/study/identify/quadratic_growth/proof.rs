//! Proves that a pattern goes on filling some triangles for ever, each with one repeating texture.
//!
//! Write X(p) for the cell at a point p of space and time, counted from the start, and r for the rule's radius. Distances are the
//! greater of those across and down. The *vertices* are velocities v(i), and their *triangles* tile the square of velocities up
//! to 2r. A point at time t, within 2rt of the origin, is then a sum of a(i) times (v(i), 1) over the vertices of its triangle. The
//! *weights* a(i) are at least 0 and add up to t, and those of all other vertices are 0. At one time, a weight changes by at most L
//! for each cell of distance, where L depends only on the triangles.
//!
//! For a period P, let e(i) be P times (v(i), 1). Adding that to a point raises a(i) by P, and leaves the other weights of any triangle
//! of i as they are. Let H(t, w) say that X(p + e(i)) = X(p) for each i, and each p at time t with a(i) >= w. These are checked, for a time T:
//!
//! 1. The triangles tile the square, and meet only in whole edges and vertices.
//! 2. Each e(i) is a whole shift that leaves the rule as it is.
//! 3. At T, every cell is within 1.5rT of the origin. So it is within 1.5rt at each later t.
//! 4. 72P(1 + rL) <= T.
//! 5. H(T, T/4).
//!
//! **Light cones.** Take p at time t + s, with s <= P and a(i) >= P. The cells at time t that decide it are within 3rs of
//! p - e(i)s/P, so their a(i) are less than its own by at most c = P + 3rPL. If H holds for all those, it holds for p, by 2. If some are
//! outside the square, p is over 1.75rt out, and both it and p + e(i) are empty by 3. By 4, c + P <= T/24.
//!
//! So H(t, 7T/24) holds from T to T + P. Write w for 7T/24.
//!
//! **Induction.** Suppose H(t, w) for some t >= T, and take p at time t + P with a(i) >= w.
//!
//! - If a(i) >= t/3 - P, then a(i) - c >= w, and the light cone shows that X(p + e(i)) = X(p).
//! - Otherwise another vertex j has a(j) >= (t + P)/3. Let q be p - e(j). It has the same a(i) as p, and its a(j) is at least w. So
//!   X(p) = X(q) = X(q + e(i)), by H(t, w) for j and for i. Now q + e(i) is at time t + P with a(j) >= t/3 - P, and so is in the first case for
//!   j. Therefore X(q + e(i)) = X(q + e(i) + e(j)), which is X(p + e(i)).
//!
//! So H(t, w) holds for every t >= T. If check 5 also holds for one vertex with a divisor of P, the same steps keep that up, with P for each j.
//!
//! **Counting.** Fix t >= T, and put two points at times t + kP, k >= 0, in one class if they differ only in weights that are at least w,
//! and there by multiples of P. By H, a class is all alive or all dead. With those weights taken down to less than w + P, a point's time is under
//! 3(w + P), which is under T. So every class has members at time t, where its large weights have some n >= 0 periods to share among
//! them. At t + kP they have n + k. With one, two or three large weights, that gives 1, n + k + 1 or (n + k + 1)(n + k + 2)/2 members.
//! The population at t + kP is therefore a polynomial in k, of degree at most 2.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;
use rustc_hash::FxHashSet;

use crate::base::{Offset, Rect};
use crate::objects::Result;
use crate::study::identify::sketch::{Sketch, between, cross};
use crate::study::identify::subject::Subject;
use crate::tree::{Level, State, Tree};

/// The first vertices are the square's corners, in the same sense as each triangle's.
pub(super) const CORNERS: [[i128; 2]; 4] = [[-2, -2], [2, -2], [2, 2], [-2, 2]];

#[derive(Clone)]
pub(super) struct Triangulation {
    /// Its joints are the vertices.
    pub sketch: Sketch,
    pub triangles: Vec<[usize; 3]>,
}

fn edges([a, b, c]: [usize; 3]) -> [[usize; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

impl Triangulation {
    /// Twice a triangle's area, which is negative if it goes round the wrong way.
    fn area(&self, triangle: [usize; 3]) -> i128 {
        let [a, b, c] = triangle.map(|vertex| self.sketch.joints[vertex]);
        cross(between(a, b), between(a, c))
    }

    /// Check 1. If all edges cancel but the square's, the triangles wind round each point as often as that does.
    fn tiles_square(&self, radius: i64) -> bool {
        let scale = i128::from(radius) * i128::from(self.sketch.denominator);
        let outside = (0..CORNERS.len()).map(|corner| [(corner + 1) % CORNERS.len(), corner]);
        let all = Vec::from_iter(self.triangles.iter().copied().flat_map(edges).chain(outside));
        let distinct = FxHashSet::from_iter(&all);
        self.sketch.joints.starts_with(&CORNERS.map(|corner| corner.map(|side| side * scale)))
            && self.triangles.iter().all(|&triangle| self.area(triangle) > 0)
            && distinct.len() == all.len()
            && all.iter().all(|&[from, to]| distinct.contains(&[to, from]))
    }

    /// L, rounded up. The triangles have passed check 1.
    pub fn steepness(&self) -> u128 {
        let of_triangle = |&triangle: &[usize; 3]| {
            let opposite = edges(triangle).map(|[from, to]| between(self.sketch.joints[from], self.sketch.joints[to]));
            opposite.map(|[x, y]| {
                ((x.abs() + y.abs()) * i128::from(self.sketch.denominator))
                    .unsigned_abs()
                    .div_ceil(self.area(triangle).unsigned_abs())
            })
        };
        self.triangles.iter().flat_map(of_triangle).max().unwrap_or(0)
    }

    /// The least time for each generation of a period, by check 4, unless check 1 fails.
    pub fn periods_needed(&self, radius: i64) -> Option<BigUint> {
        self.tiles_square(radius).then(|| (BigUint::from(self.steepness()) * radius.unsigned_abs() + 1u8) * 72u8)
    }

    /// Check 2, for one vertex.
    pub fn shift_of(&self, subject: &Subject<'_>, vertex: usize, period: &BigUint) -> Option<Offset> {
        let is_whole = !period.is_zero() && period.is_multiple_of(&self.sketch.beat(vertex));
        let keeps_background = period.is_even() || subject.lists.can_recur_after(1);
        Some(self.sketch.travel(vertex, period))
            .filter(|shift| is_whole && keeps_background && subject.rule.allows_shift(shift))
    }

    /// Check 5, for one vertex. `later` is the pattern a period after `state`, and `shift` is the vertex's in that time.
    pub fn repeats_near(
        &self,
        subject: &mut Subject<'_>,
        vertex: usize,
        state: &State,
        later: &Tree,
        shift: &Offset,
    ) -> Result<bool> {
        let time = BigInt::from(&state.generation - &subject.start.generation);
        // The points with a weight of at least T/4, as triangles whose coordinates are `scale` times too large.
        let scale = BigInt::from(self.sketch.denominator) * 4;
        let place = |other: usize| {
            let ([x, y], [own_x, own_y]) = (self.sketch.joints[other], self.sketch.joints[vertex]);
            Offset::new(
                &time * (3 * x + own_x) + &subject.origin.x * &scale,
                &time * (3 * y + own_y) + &subject.origin.y * &scale,
            )
        };
        let region = Vec::from_iter(
            self.triangles.iter().filter(|triangle| triangle.contains(&vertex)).map(|triangle| triangle.map(place)),
        );
        let cells = region
            .iter()
            .flatten()
            .map(|Offset { x, y }| Rect::of_cell(&Offset::new(x.div_floor(&scale), y.div_floor(&scale))));
        let Some(bounds) = cells.reduce(|a, b| a.union(&b)) else { return Ok(true) };
        let moved_back = later
            .cropped(subject.store, &bounds.translated(shift))?
            .shifted(subject.store, &Offset::default().minus(shift))?;
        let meets = |square: &Rect| {
            let scaled = Rect::from_edges(
                &square.left * &scale,
                &square.top * &scale,
                &square.right * &scale,
                &square.bottom * &scale,
            );
            region.iter().any(|triangle| overlap(triangle, &scaled))
        };
        // A square of this size that meets the region has a weight of over T/8 throughout.
        let finest = Level((&time / 16u8 / self.steepness()).bits().saturating_sub(1) as u32);
        Ok(state.tree.cropped(subject.store, &bounds)?.agrees_with(subject.store, &moved_back, finest, meets)?)
    }

    /// All five checks.
    pub fn holds(&self, subject: &mut Subject<'_>, state: &State, period: &BigUint) -> Result<bool> {
        let (time, radius) = (&state.generation - &subject.start.generation, subject.rule.radius());
        let shifts =
            (0..self.sketch.len()).map(|vertex| self.shift_of(subject, vertex, period)).collect::<Option<Vec<_>>>();
        let is_late = self.periods_needed(radius).is_some_and(|periods| periods * period <= time);
        let reach = Rect::of_cell(&subject.origin).grown(&(BigInt::from(time) * radius * 3 / 2));
        let is_within_reach = state.tree.bounds(subject.store).is_none_or(|bounds| reach.contains(&bounds));
        let Some(shifts) = shifts.filter(|_| is_late && is_within_reach && subject.rule.grid().is_none()) else {
            return Ok(false);
        };
        let later = subject.advance(state, period.clone())?.tree;
        for (vertex, shift) in shifts.iter().enumerate().rev() {
            if !self.repeats_near(subject, vertex, state, &later, shift)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether a triangle and a rectangle have a point in common, edges included. If not, a side of one parts them.
fn overlap(triangle: &[Offset; 3], rect: &Rect) -> bool {
    let is_beyond = |is_past: &dyn Fn(&Offset) -> bool| triangle.iter().all(is_past);
    let parts = |[from, to]: [usize; 2]| {
        let (along, from) = (triangle[to].minus(&triangle[from]), &triangle[from]);
        // The rectangle's corner that is furthest toward the triangle's side of this edge.
        let x = if along.y < BigInt::ZERO { &rect.right } else { &rect.left };
        let y = if along.x > BigInt::ZERO { &rect.bottom } else { &rect.top };
        &along.x * (y - &from.y) < &along.y * (x - &from.x)
    };
    !(is_beyond(&|point| point.x < rect.left)
        || is_beyond(&|point| point.x > rect.right)
        || is_beyond(&|point| point.y < rect.top)
        || is_beyond(&|point| point.y > rect.bottom)
        || edges([0, 1, 2]).into_iter().any(parts))
}
