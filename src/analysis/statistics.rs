//! What can be said of a periodic pattern from all its phases.

use num_bigint::BigUint;

use super::cells::{Cell, Physics, differing, shifted, sorted, translation};
use super::object::Orbit;
use crate::error::Stop;
use crate::format::apgcode;
use crate::geometry::Symmetry;
use crate::num::primes;
use crate::rule::Parity;
use crate::rule::table::{ALL_ALIVE, Table, neighbour_bit};

/// The longest side of a box for which there is an apgcode.
const APGCODE_SIDE: i64 = 10_000;

/// The top-left and bottom-right cells of the box around some cells.
pub(super) fn corners<'a>(cells: impl IntoIterator<Item = &'a Cell>) -> (Cell, Cell) {
    let none = (Cell::new((i64::MAX, i64::MAX)), Cell::new((i64::MIN, i64::MIN)));
    cells.into_iter().fold(none, |(low, high), cell| {
        (Cell { y: low.y.min(cell.y), x: low.x.min(cell.x) }, Cell { y: high.y.max(cell.y), x: high.x.max(cell.x) })
    })
}

/// One of the twelve rotations and reflections of the hexagonal grid, which has no NE or SW neighbour.
#[derive(Clone, Copy)]
struct HexSymmetry {
    sixths: u8,
    reflected: bool,
}

impl HexSymmetry {
    fn apply(self, x: i64, y: i64) -> (i64, i64) {
        (0..self.sixths).fold(if self.reflected { (y, x) } else { (x, y) }, |(x, y), _| (x - y, x))
    }

    /// None, unless the rule is hexagonal.
    fn preserving(table: &Table) -> impl Iterator<Item = Self> {
        const CELLS: [(i64, i64); 7] = [(0, 0), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
        let image = |symmetry: Self, bits: usize| {
            let alive = CELLS.iter().filter(|&&(x, y)| bits & neighbour_bit(x, y) != 0);
            alive.map(|&(x, y)| symmetry.apply(x, y)).map(|(x, y)| neighbour_bit(x, y)).sum()
        };
        let all = (0..12).map(|number| Self { sixths: number / 2, reflected: number % 2 == 1 });
        all.filter(move |&symmetry| (0..=ALL_ALIVE).all(|bits| table.get(bits) == table.get(image(symmetry, bits))))
    }
}

impl Orbit {
    /// The shortest code over all phases and orientations, and then the first in ASCII order.
    pub fn apgcode(&self, physics: &Physics, symmetries: &[Symmetry]) -> Result<String, Stop> {
        let mut best: Option<(usize, String)> = None;
        for (time, phase) in self.phases.iter().enumerate() {
            let (low, high) = corners(phase);
            if (high - low).axes().iter().any(|&side| side >= APGCODE_SIDE) {
                return Err(Stop::Memory);
            }
            if physics.law.strobes && physics.parity.after(time as u64) == Parity::Odd {
                continue;
            }
            for symmetry in symmetries {
                physics.control.check()?;
                let code = apgcode::encode(phase.iter().map(|cell| symmetry.apply(cell.x, cell.y)));
                best = best.into_iter().chain([(code.len(), code)]).min();
            }
        }
        let prefix = match self.period() {
            period if self.shift != Cell::default() => format!("xq{period}"),
            1 => format!("xs{}", self.phases[0].len()),
            period => format!("xp{period}"),
        };
        Ok(format!("{prefix}_{}", best.unwrap_or_default().1))
    }

    /// The least time after which the pattern recurs, allowing the rule's rotations and reflections.
    pub fn modulus(&self, physics: &Physics, symmetries: &[Symmetry]) -> i64 {
        let image = |map: &dyn Fn(i64, i64) -> (i64, i64)| {
            sorted(self.phases[0].iter().map(|cell| Cell::new(map(cell.x, cell.y))))
        };
        let square = symmetries.iter().map(|symmetry| image(&|x, y| symmetry.apply(x, y)));
        let hexagonal = HexSymmetry::preserving(physics.table(0)).map(|symmetry| image(&|x, y| symmetry.apply(x, y)));
        let images: Vec<_> = square.chain(hexagonal).collect();
        let recurs = |&time: &i64| images.iter().any(|image| translation(image, &self.phases[time as usize]).is_some());
        (1..self.period()).filter(|&time| physics.can_recur_after(time)).find(recurs).unwrap_or(self.period())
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
