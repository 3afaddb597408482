//! A pattern in motion, with all that the engine has learned about it.

use std::fmt;
use std::time::Duration;

use super::Pattern;
use crate::base::{Control, Error, MAX_LOG2, Natural, Result, within_limit};
use crate::tree::Level;

/// The HashLife engine, running one pattern.
///
/// It uses the [`Resources`](crate::Resources) with which the pattern was made. A failed or
/// cancelled advance leaves it valid, at the last generation that it reached in full.
///
/// ```
/// use hashlife::{Pattern, Universe};
///
/// let mut universe = Universe::new(Pattern::builtin("gun").unwrap());
/// universe.advance(&"2^40".parse()?)?;
/// assert_eq!(universe.pattern().population(), 183_251_938_004.into());
/// # Ok::<(), hashlife::Error>(())
/// ```
pub struct Universe {
    pub(crate) pattern: Pattern,
}

/// What the engine has done so far, for this pattern and all that share its memory.
/// The figures may vary from run to run.
///
/// ```
/// use hashlife::{Pattern, Universe};
///
/// let mut universe = Universe::new(Pattern::builtin("gun").unwrap());
/// universe.advance(&1_000_000.into())?;
/// let stats = universe.stats();
/// assert!(stats.nodes > 0 && stats.memo_hit_rate > 0.5);
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The nodes now in the store.
    pub nodes: u64,
    /// The share of requests for a RESULT that needed no computing.
    pub memo_hit_rate: f64,
    /// The garbage collections made.
    pub collections: u64,
    /// The most bytes that nodes, their indexes, tiles, the rule and the engine's working tables have taken.
    pub peak_memory: u64,
    /// The threads allowed.
    pub threads: usize,
    /// The vector instructions in use: `avx512`, `avx2`, `neon` or `portable`.
    pub backend: &'static str,
    /// The ways of stepping that have been used, `plain`, `layers`, `tiles`, `blocks`, `changes` or `sums`, and the time on each.
    pub methods: Vec<(&'static str, Duration)>,
}

impl Universe {
    /// Starts from a pattern, under its rule.
    pub fn new(pattern: Pattern) -> Self {
        Self { pattern }
    }

    /// The pattern as it is now.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Advances by any number of generations, up to generation 2^16384.
    pub fn advance(&mut self, generations: &Natural) -> Result<()> {
        self.advance_with(generations, &Control::new())
    }

    /// Advances until done, or until `control` says to stop. See [`Control`].
    pub fn advance_with(&mut self, generations: &Natural, control: &Control) -> Result<()> {
        self.advance_in_stages(generations, control, |_| Ok(()))
    }

    /// Advances, and shows `visit` the pattern at the end of each stage, the last included.
    ///
    /// A quick run is one stage. A long one is divided so that a stage lasts some seconds, which
    /// suits saving checkpoints. An error from `visit` ends the run.
    ///
    /// ```
    /// use hashlife::{Control, Pattern, Universe};
    ///
    /// let mut universe = Universe::new(Pattern::builtin("acorn").unwrap());
    /// let mut reached = Vec::new();
    /// universe.advance_in_stages(&5206.into(), &Control::new(), |pattern| {
    ///     reached.push(pattern.generation());
    ///     Ok(())
    /// })?;
    /// assert_eq!(reached.last(), Some(&5206.into()));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn advance_in_stages(
        &mut self,
        generations: &Natural,
        control: &Control,
        mut visit: impl FnMut(&Pattern) -> Result<()>,
    ) -> Result<()> {
        self.check_reach(generations)?;
        let pattern = &mut self.pattern;
        let mut run = pattern.space.stepper().start(&pattern.state, &generations.0);
        while let Some(state) =
            pattern.space.run(|store, stepper| stepper.next_stage(store, &mut run, &pattern.state, control))?
        {
            pattern.state = state;
            visit(pattern)?;
        }
        Ok(())
    }

    /// Refuses a run whose result could not be saved and read back.
    pub(crate) fn check_reach(&self, generations: &Natural) -> Result<()> {
        let state = &self.pattern.state;
        if !within_limit(&(&state.generation + &generations.0)) {
            return Err(Error::too_large(format!("the run would pass the limit of generation 2^{MAX_LOG2}")));
        }
        if state.tree.level() >= Level::MAX && generations.0.bits() > 0 {
            return Err(Error::too_large(format!(
                "the pattern would pass the limit of 2^{} cells across",
                Level::MAX.0
            )));
        }
        Ok(())
    }

    /// Counts of the engine's work. See [`Stats`].
    pub fn stats(&self) -> Stats {
        let (store, stepper) = (self.pattern.store(), self.pattern.space.stepper());
        let tally = stepper.tally();
        Stats {
            nodes: store.nodes(),
            memo_hit_rate: tally.lookups.saturating_sub(tally.computed) as f64 / tally.lookups.max(1) as f64,
            collections: store.collections(),
            peak_memory: store.peak_bytes(),
            threads: store.resources().threads(),
            backend: stepper.backend_name(),
            methods: stepper.methods().map(|(method, time)| (method.name(), time)).collect(),
        }
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe").field("pattern", &self.pattern).finish_non_exhaustive()
    }
}
