//! A census of the user's own patterns, such as a search program's output.

use std::sync::mpsc;
use std::thread;

use super::Census;
use super::supply::{PATTERNS_AT_ONCE, Supply};
use super::threads::Search;
use crate::base::{Control, Error, Offset, Resources, Result};
use crate::objects::Cell;
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;
use crate::rule::{Parity, Rule};

/// A census has no more memory for a pattern than for a soup.
const MOST_CELLS: usize = 1 << 16;

impl Census {
    /// Adds some patterns as they arrive, with numbers from `first` on. Its options must be
    /// [for that](super::CensusOptions::with_own_patterns), and each pattern must be in their rule, with at most 65,536 cells.
    /// An error ends it, and the patterns before that are kept. `stage` is as for [`search_in_stages`](Self::search_in_stages).
    ///
    /// ```
    /// use hashlife::{Census, CensusOptions, Control, Pattern, Resources};
    ///
    /// let mut census = Census::new(CensusOptions::default().with_own_patterns())?;
    /// let patterns = ["b2o$2o$bo!", "3o$bo!"].map(str::parse::<Pattern>);
    /// census.add_patterns(patterns, 1, Resources::default(), &Control::new(), |_| Ok(()))?;
    /// assert_eq!((census.objects()[0].name, census.longest_lived()[0].lifespan), (Some("blinker"), 1103));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn add_patterns(
        &mut self,
        patterns: impl IntoIterator<Item = Result<Pattern>>,
        first: u64,
        resources: Resources,
        control: &Control,
        mut stage: impl FnMut(&Self) -> Result<()> + Send,
    ) -> Result<()> {
        if !self.options.has_own_patterns() {
            return Err(Error::invalid("this census is of soups, and takes no other patterns"));
        }
        if self.span.end > first {
            return Err(Error::invalid(format!("the patterns up to number {} are taken", self.span.end - 1)));
        }
        let (options, (sender, arriving)) = (self.options.clone(), mpsc::sync_channel(PATTERNS_AT_ONCE / 8));
        let search =
            Search::new(&options, Supply::Given(arriving, first), self.findings.last_ranked(), resources, control)?;
        thread::scope(|scope| {
            let running = thread::Builder::new().spawn_scoped(scope, move || {
                search.run(|batch, findings| {
                    self.ask_for(&(first..batch.end));
                    self.add(&[batch], findings)?;
                    stage(self).map(|()| self.findings.last_ranked())
                })
            })?;
            let mut outcome = Ok(());
            for (pattern, number) in patterns.into_iter().zip(first..=u64::MAX) {
                let too_many = || Err(Error::too_large("the patterns' numbers must be less than 2^64 - 1"));
                let pattern = if number == u64::MAX { too_many() } else { pattern };
                match pattern.and_then(|pattern| cells_of(pattern, options.rule(), &options.seed_of(number))) {
                    Ok(cells) => match sender.send(cells) {
                        Ok(()) => continue,
                        Err(_) => break,
                    },
                    Err(error) => outcome = Err(error),
                }
                break;
            }
            drop(sender);
            running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(outcome)
        })
    }

    /// The RLE of one of the user's own patterns, if any of its lists has that one.
    pub fn pattern(&self, number: u64) -> Option<&str> {
        self.findings.patterns.get(&number).map(String::as_str)
    }
}

fn cells_of(pattern: Pattern, rule: &Rule, name: &str) -> Result<Vec<Cell>> {
    let mut pattern = pattern.as_studied()?;
    if pattern.rule().extends(rule) {
        let own = pattern.rule();
        return Err(Error::invalid(format!(
            "{name} has states of {own} that act on its live cells, and a census runs only those"
        )));
    }
    if !pattern.rule().runs_like(rule) {
        let (own, hint) =
            (pattern.rule(), if pattern.rule().is_life() { ", as is any that names no rule" } else { "" });
        return Err(Error::invalid(format!("{name} is in the rule {own}{hint}, and the census is in {rule}")));
    }
    // Under a rule whose background alternates, a soup starts on a dead one.
    if rule.compiled().parity(&pattern.state.generation) == Parity::Odd {
        let mut universe = Universe::new(pattern);
        universe.advance(&1.into())?;
        pattern = universe.pattern;
    }
    let corner =
        pattern.bounding_box().filter(|_| rule.grid().is_none()).map_or_else(Offset::default, |bounds| bounds.corner());
    let cells = pattern.state.tree.list(&pattern.store(), &corner, MOST_CELLS, Cell::in_state);
    cells.ok_or_else(|| {
        Error::too_large(format!("{name} has over 65,536 cells or is over 2^60 wide, which is too much for a census"))
    })
}
