//! What can be said of a periodic pattern from all its phases.

use num_bigint::BigUint;

use super::cell_list::{Cell, differing, for_each_neighbourhood, shifted, sorted, translation};
use super::list_rule::ListRule;
use super::object::Orbit;
use super::obstacle::{Obstacle, Result};
use super::orientation::Orientation;
use super::pose::Pose;
use crate::base::{Transform, primes};
use crate::pattern::format::apgcode;
use crate::pattern::soup::SoupSymmetry;
use crate::rule::table::ALL_ALIVE;
use crate::rule::{Parity, Rule};

/// The longest side of a box for which there is an apgcode.
const APGCODE_SIDE: i64 = 10_000;

/// The top-left and bottom-right cells of the box around some cells.
pub(crate) fn corners<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> (Cell, Cell) {
    let none = (Cell::new((i64::MAX, i64::MAX)), Cell::new((i64::MIN, i64::MIN)));
    cells.into_iter().fold(none, |(low, high), cell| {
        (Cell::new((low.x.min(cell.x), low.y.min(cell.y))), Cell::new((high.x.max(cell.x), high.y.max(cell.y))))
    })
}

impl Orbit {
    /// The shortest code over all phases and orientations, and then the first in ASCII order.
    pub fn apgcode(&self, lists: &ListRule) -> Result<String> {
        Ok(self.apgcode_and_pose(lists)?.0)
    }

    /// With the pose in which it has the cells of that code.
    pub fn apgcode_and_pose(&self, lists: &ListRule) -> Result<(String, Pose)> {
        let is_too_large = |(low, high): (Cell, Cell)| (high - low).axes().iter().any(|&side| side >= APGCODE_SIDE);
        if self.phases.iter().map(corners).any(is_too_large) {
            return Err(Obstacle::TooLarge);
        }
        let ((_, code), pose) = self.least_pose(lists, |cells| {
            // A code is read from an even cell, so one whose box starts at an odd triangle has an empty first column.
            let (low, _) = corners(&cells);
            let corner = low - Cell::new((i64::from(lists.is_triangular) & (low.x + low.y), 0));
            let layered = |&cell: &Cell| (cell.x - corner.x, cell.y - corner.y, lists.layers[usize::from(cell.age)]);
            let code = apgcode::encode(cells.iter().map(layered));
            (code.len(), code)
        })?;
        let prefix = match self.period() {
            period if self.shift != Cell::default() => format!("xq{period}"),
            1 => format!("xs{}", self.phases[0].len()),
            period => format!("xp{period}"),
        };
        Ok((format!("{prefix}_{code}"), pose))
    }

    /// The least time after which the pattern recurs, allowing the rule's rotations and reflections.
    pub fn modulus(&self, lists: &ListRule) -> i64 {
        let image = |orientation: &Orientation| sorted(self.phases[0].iter().map(|&cell| orientation.apply(cell)));
        let images: Vec<_> = lists.orientations.iter().map(image).collect();
        let recurs = |&time: &i64| {
            images
                .iter()
                .filter_map(|image| translation(image, &self.phases[time as usize]))
                .any(|by| !lists.is_triangular || lists.allows_shift(by))
        };
        (1..self.period()).filter(|&time| lists.can_recur_after(time)).find(recurs).unwrap_or(self.period())
    }

    /// The mean of births plus deaths.
    pub fn heat(&self) -> f64 {
        let again: Vec<Cell> = shifted(&self.phases[0], self.shift).collect();
        let changes = self
            .phases
            .iter()
            .zip(self.phases[1..].iter().chain([&again]))
            .map(|(now, next)| differing(now, next).count());
        changes.sum::<usize>() as f64 / self.period() as f64
    }

    /// Each cell of an oscillator that is ever alive, in reading order, with its own least period.
    pub fn cell_periods(&self) -> Vec<(Cell, usize)> {
        let period = self.phases.len();
        let mut lives: Vec<(Cell, usize)> =
            self.phases.iter().zip(0..).flat_map(|(phase, time)| phase.iter().map(move |&cell| (cell, time))).collect();
        lives.sort_unstable();
        let primes = primes::factors(&BigUint::from(period)).unwrap_or_default();
        let least_period = |life: &[(Cell, usize)]| {
            let repeats_after = |lag: usize| {
                life.iter().all(|&(cell, time)| life.binary_search(&(cell, (time + lag) % period)).is_ok())
            };
            let mut least = if life.len() == period { 1 } else { period };
            for prime in primes.iter().map(|&prime| prime as usize) {
                while least.is_multiple_of(prime) && repeats_after(least / prime) {
                    least /= prime;
                }
            }
            (life[0].0, least)
        };
        lives.chunk_by(|a, b| a.0 == b.0).map(least_period).collect()
    }

    /// The least and the greatest isotropic rule in which every phase runs as it does in this one, if this one is isotropic.
    pub fn rule_range(&self, rule: &Rule, lists: &ListRule) -> Option<[Rule; 2]> {
        let mut is_seen = [false; ALL_ALIVE + 1];
        for (phase, time) in self.phases.iter().zip(0..).filter(|_| !lists.has_long_range()) {
            // On a live background, the cells of a list are the dead ones.
            let is_inverted =
                if lists.compiled.strobes { lists.parity.after(time) == Parity::Odd } else { rule.has_b0() };
            for_each_neighbourhood(phase, |around| match lists.compiled.last_age {
                0 => is_seen[around.bits ^ if is_inverted { ALL_ALIVE } else { 0 }] = true,
                _ => {
                    let (bits, age) = around.live_bits_and_age();
                    is_seen[bits] |= age.is_none_or(|age| age == 0);
                }
            });
        }
        rule.isotropic_range(|cells| is_seen[cells])
    }

    /// Catagolue's name for those symmetries of the square grid and of the rule that it has. All its phases have the same.
    pub fn symmetry(&self, lists: &ListRule) -> Option<SoupSymmetry> {
        let cells = &self.phases[0];
        let has = |transform: Transform| {
            let is_it = |orientation: &&Orientation| matches!(orientation, Orientation::Square(it) if *it == transform.symmetry());
            let image = |orientation: &Orientation| sorted(cells.iter().map(|&cell| orientation.apply(cell)));
            lists
                .orientations
                .iter()
                .find(is_it)
                .is_some_and(|orientation| translation(&image(orientation), cells).is_some())
        };
        // The number of cells that meet at the middle of its box, across and down.
        let (low, high) = corners(cells);
        let [across, down] = (high - low).axes().map(|side| 1 + side % 2);
        let centre = across * down;
        let mirror = has(Transform::FlipX).then_some(across).or_else(|| has(Transform::FlipY).then_some(down));
        let is_diagonal = has(Transform::SwapXy) || has(Transform::SwapXyFlip);
        let name = match (has(Transform::Flip), mirror, is_diagonal) {
            (true, Some(_), true) => format!("D8_{centre}"),
            (true, Some(_), false) => format!("D4_+{centre}"),
            (true, None, true) => format!("D4_x{centre}"),
            (true, None, false) => format!("C{}_{centre}", if has(Transform::Rcw) { 4 } else { 2 }),
            (false, Some(middle), _) => format!("D2_+{middle}"),
            (false, None, true) => "D2_x".to_owned(),
            (false, None, false) => "C1".to_owned(),
        };
        name.parse().ok()
    }
}
