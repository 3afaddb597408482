//! What can be said of a periodic pattern from all its phases.

use num_bigint::BigUint;

use super::cell_list::{Cell, differing, shifted, sorted, translation};
use super::list_rule::ListRule;
use super::object::Orbit;
use super::obstacle::{Obstacle, Result};
use super::orientation::Orientation;
use super::pose::Pose;
use crate::base::primes;
use crate::pattern::format::apgcode;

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

    /// The volatility and the strict volatility of an oscillator.
    pub fn volatilities(&self) -> (f64, f64) {
        let period = self.phases.len();
        let mut lives: Vec<(Cell, usize)> =
            self.phases.iter().zip(0..).flat_map(|(phase, time)| phase.iter().map(move |&cell| (cell, time))).collect();
        lives.sort_unstable();
        let primes = primes::factors(&BigUint::from(period)).unwrap_or_default();
        let (mut all, mut rotor, mut strict) = (0, 0, 0);
        for life in lives.chunk_by(|a, b| a.0 == b.0) {
            let repeats_after = |lag: usize| {
                life.iter().all(|&(cell, time)| life.binary_search(&(cell, (time + lag) % period)).is_ok())
            };
            all += 1;
            rotor += u32::from(life.len() < period);
            strict += u32::from(!primes.iter().any(|&prime| repeats_after(period / prime as usize)));
        }
        (f64::from(rotor) / f64::from(all), f64::from(strict) / f64::from(all))
    }
}
