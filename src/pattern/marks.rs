//! Patterns under History, Super and Investigator rules, whose live cells make a two-state pattern of their own.

use super::Pattern;
use super::workspace::Workspace;
use crate::base::{Natural, Result};
use crate::rule::{Rule, Suffix};
use crate::tree::Tree;

/// # History and Super
///
/// A History pattern keeps its seven states and a Super pattern its 26, as any pattern of many states does. A glider with a trail is still a
/// glider, though, so [`identify`](crate::Universe::identify) and [`find`](Self::find) read its live cells.
///
/// ```
/// use hashlife::Pattern;
///
/// let marked: Pattern = "x = 5, y = 3, rule = LifeHistory\n.C2.D$2.A$3A.B!".parse()?;
/// assert_eq!((marked.population(), marked.live_population()), (7.into(), Some(5.into())));
/// assert_eq!(marked.live_cells()?, "bo$2bo$3o!".parse()?);
/// # Ok::<(), hashlife::Error>(())
/// ```
impl Pattern {
    /// The number of cells in odd states, if the rule is a History or Super rule.
    pub fn live_population(&self) -> Option<Natural> {
        let odd = || self.populations().into_iter().filter(|(state, _)| state % 2 == 1).map(|(_, cells)| cells.0);
        self.rule().has_marks().then(|| Natural(odd().sum()))
    }

    /// The cells of a History or Super pattern that are in odd states, under [their own rule](Rule::of_live_cells). Any other
    /// pattern is returned as it is.
    pub fn live_cells(&self) -> Result<Self> {
        if self.rule().has_marks() { self.odd_cells() } else { Ok(self.clone()) }
    }

    fn odd_cells(&self) -> Result<Self> {
        let live = self.edit(|store| Ok(self.state.tree.odd_cells(store)?))?;
        self.moved_under(&self.rule().of_live_cells(), &live)
    }

    /// Has it, and the patterns made from it, identified, searched and combined with all their states.
    #[must_use]
    pub fn with_all_states(self) -> Self {
        Self { keeps_states: true, ..self }
    }

    /// Whether [`with_all_states`](Self::with_all_states) has been asked for.
    pub fn keeps_states(&self) -> bool {
        self.keeps_states
    }

    /// Whether only the odd states count as cells.
    pub(crate) fn ignores_marks(&self) -> bool {
        self.rule().has_marks() && !self.keeps_states
    }

    /// What is identified and searched: the [live cells](Self::live_cells), unless all states were asked for, or it
    /// has a state that changes how they run. That is state 6, or under Investigator any above 1.
    pub fn as_studied(&self) -> Result<Self> {
        let is_inert = |suffix: Suffix| !self.populations().iter().any(|&(state, _)| suffix.acts_through(state));
        if !self.keeps_states && self.rule().suffix().is_some_and(is_inert) {
            self.odd_cells()
        } else {
            Ok(self.clone())
        }
    }

    /// The same cells, in another pattern's rule if that is this pattern's with a suffix.
    pub(crate) fn joining(&self, other: &Self) -> Result<Self> {
        match other.rule().extends(self.rule()) {
            true => self.moved_under(other.rule(), &self.state.tree),
            false => Ok(self.clone()),
        }
    }

    /// One of its store's trees as a pattern of another rule, within what is left of its memory limit.
    fn moved_under(&self, rule: &Rule, tree: &Tree) -> Result<Self> {
        let copy = |resources| self.in_new_space(tree, rule.clone(), resources);
        if let Some(limit) = &self.space.shared_limit {
            return Workspace(limit.clone()).make(copy);
        }
        let all = self.space.resources();
        copy(all.with_memory(all.memory().saturating_sub(self.space.slim())))
    }
}
