//! Checks the engine against the oracle, cell for cell.

use std::time::{Duration, Instant};

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::base::{Control, Error, Integer, Natural, Result};
use crate::pattern::Pattern;
use crate::pattern::oracle::Oracle;
use crate::pattern::universe::Universe;

/// The most work for the naive engine, as the sum of the population over the generations. It takes
/// about a minute.
const NAIVE_WORK: f64 = 1e8;
/// The most differing cells that are listed.
const LISTED: usize = 10;

/// The outcome of [`Universe::compare`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// `None` if the engines agree.
    pub difference: Option<Difference>,
    /// The time that HashLife took.
    pub hashlife_time: Duration,
    /// The time that the oracle took.
    pub naive_time: Duration,
}

/// Where two engines first disagree. See [`Universe::compare`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The first generation that differs.
    pub generation: Natural,
    /// The first few cells that differ, as (x, y) in reading order.
    pub cells: Vec<(Integer, Integer)>,
}

impl Universe {
    /// Advances, runs the [`Oracle`] as far, and compares the two cell for cell.
    ///
    /// A job that [`check_naive`](Self::check_naive) refuses is not started.
    ///
    /// ```
    /// use hashlife::{Control, Pattern, Universe};
    ///
    /// let mut universe = Universe::new(Pattern::builtin("acorn").unwrap());
    /// assert!(universe.compare(&200.into(), &Control::new())?.difference.is_none());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn compare(&mut self, generations: &Natural, control: &Control) -> Result<Comparison> {
        let generations = self.check_naive(generations, control)?;
        let mut oracle = Oracle::new(&self.pattern)?;
        let (start, mut replay) = (self.pattern.state.clone(), oracle.clone());
        let clock = Instant::now();
        self.advance_with(&generations.into(), &control.muted())?;
        let hashlife_time = clock.elapsed();
        oracle.advance(generations, control)?;
        let naive_time = clock.elapsed() - hashlife_time;
        let mut difference = disagreement(&self.pattern, &oracle);
        if difference.is_some() {
            // Each generation is reached in one jump, since a fault may lie in jumps of one length.
            let end = self.pattern.state.clone();
            for generation in 0..generations {
                self.pattern.state = self
                    .pattern
                    .space
                    .run(|store, stepper| stepper.advance(store, &start, &generation.into(), control))?;
                if let Some(earlier) = disagreement(&self.pattern, &replay) {
                    difference = Some(earlier);
                    break;
                }
                replay.advance(1, control)?;
            }
            self.pattern.state = end;
        }
        Ok(Comparison { difference, hashlife_time, naive_time })
    }

    /// Refuses a run that would take the [`Oracle`] more than about a minute, going by the
    /// population along the way, and otherwise returns its length.
    ///
    /// ```
    /// use hashlife::{Control, Pattern, Universe};
    ///
    /// let universe = Universe::new(Pattern::builtin("gun").unwrap());
    /// assert_eq!(universe.check_naive(&1000.into(), &Control::new())?, 1000);
    /// assert!(universe.check_naive(&"2^40".parse()?, &Control::new()).is_err());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn check_naive(&self, generations: &Natural, control: &Control) -> Result<u64> {
        // The scout is a copy, so that it warms no cache for the timed run.
        let mut scout = Self::new(self.pattern.try_clone()?);
        let (wanted, mut reached, mut work) = (generations.to_u64().unwrap_or(u64::MAX), 0, 0.0);
        while reached < wanted {
            let stride = (reached / 4).clamp(1, wanted - reached);
            let population = scout.pattern.population().0.to_f64().unwrap_or(f64::INFINITY);
            work += (population + 1.0) * stride as f64;
            if work > NAIVE_WORK {
                return Err(Error::too_large(format!(
                    "this is far beyond the naive engine, which visits every cell in every generation; \
                     it can manage about {reached} generations of this pattern, and HashLife alone has no such limit"
                )));
            }
            scout.advance_with(&stride.into(), &control.muted())?;
            reached += stride;
        }
        Ok(wanted)
    }
}

fn disagreement(pattern: &Pattern, oracle: &Oracle) -> Option<Difference> {
    let generation = pattern.generation();
    // With twice the cells or more, the patterns differ, and no list is needed to say so.
    let limit = 2 * oracle.cells.len() + (1 << 16);
    let Some(cells) = pattern.state.tree.list(&pattern.store(), &oracle.origin, limit, |cell, state| (cell, state))
    else {
        return Some(Difference { generation, cells: Vec::new() });
    };
    let cells = FxHashMap::from_iter(cells);
    let either = cells.keys().chain(oracle.cells.keys()).copied();
    let mut differing: Vec<_> = either.filter(|cell| cells.get(cell) != oracle.cells.get(cell)).collect();
    differing.sort_unstable_by_key(|&(x, y)| (y, x));
    differing.dedup();
    let placed =
        differing.iter().take(LISTED).map(|(x, y)| (Integer(&oracle.origin.x + x), Integer(&oracle.origin.y + y)));
    (!differing.is_empty()).then(|| Difference { generation, cells: placed.collect() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Stepper;

    #[test]
    fn a_wrong_engine_is_caught_at_its_first_wrong_generation() {
        // An engine that runs HighLife in place of Life. An oracle for each rule says where they part.
        let acorn = Pattern::builtin("acorn").unwrap();
        let cells = acorn.cells(10).unwrap();
        let highlife = Pattern::from_cells(cells, "B36/S23".parse().unwrap(), Default::default()).unwrap();
        let (mut right, mut wrong, control) =
            (Oracle::new(&acorn).unwrap(), Oracle::new(&highlife).unwrap(), Control::new());
        let mut first = 0;
        while right.cells == wrong.cells {
            right.advance(1, &control).unwrap();
            wrong.advance(1, &control).unwrap();
            first += 1;
        }

        *acorn.space.stepper() = Stepper::new(highlife.rule());
        let mut universe = Universe::new(acorn);
        let difference = universe.compare(&300.into(), &control).unwrap().difference.unwrap();
        assert!(first > 0);
        assert_eq!(difference.generation, first.into());
        let lacking = |a: &Oracle, b: &Oracle| a.cells.keys().filter(|cell| !b.cells.contains_key(cell)).count();
        assert_eq!(difference.cells.len(), lacking(&right, &wrong) + lacking(&wrong, &right));
    }
}
