//! The suffixes `History` and `Super`, which give a two-state rule more states. The odd ones are alive.

use super::family::{Family, history};
use super::notation::map;
use super::{Origin, Rule};

/// The states of a Super rule.
pub(crate) const SUPER_STATES: usize = 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Suffix {
    History,
    Super,
}

impl Suffix {
    /// The name before any suffix, and that suffix.
    pub fn split(name: &str) -> (&str, Option<Self>) {
        for (word, suffix) in [("history", Self::History), ("super", Self::Super)] {
            if let Some((base, end)) = name.split_at_checked(name.len().saturating_sub(word.len()))
                && end.eq_ignore_ascii_case(word)
                && !base.is_empty()
            {
                return (base, Some(suffix));
            }
        }
        (name, None)
    }

    /// The states of the rule that runs. Of a Super rule, those are only alive and dead.
    pub fn states(self) -> usize {
        if self == Self::History { history::STATES } else { 2 }
    }

    /// The rule with this suffix. The error is the end of a sentence that says what is wrong.
    pub fn applied_to(self, live: Rule) -> Result<Rule, String> {
        match (self, &live.origin) {
            (Self::History, _) if live.has_b0() => Err(format!(
                "has B0, under which empty space comes alive; History does not support that, but {live} runs the live cells"
            )),
            (Self::History, &Origin::Notation { ring }) if !live.has_many_states() => {
                let base = if live.name == Rule::default().name { "Life" } else { &live.name };
                Ok(Rule { name: format!("{base}History"), family: Family::History { ring }, ..live })
            }
            (Self::Super, _) if !live.has_many_states() => Ok(Rule { is_super: true, ..live }),
            _ => Err("has a History or Super suffix, which only a two-state rule takes".to_owned()),
        }
    }
}

impl Rule {
    /// The rule under which the live cells of a History rule run alone, on the same grid. Any other rule is its own.
    ///
    /// ```
    /// let rule: hashlife::Rule = "B36/S23History".parse()?;
    /// assert_eq!((rule.states(), rule.of_live_cells().to_string()), (7, "B36/S23".into()));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    #[must_use]
    pub fn of_live_cells(&self) -> Self {
        let Family::History { ring } = self.family else { return self.clone() };
        let name = match Suffix::split(&self.name).0 {
            "Life" => Self::default().name,
            base if map::strip_prefix(base).is_some() => map::name(self.table, ring),
            base => base.to_owned(),
        };
        Self { name, table: self.table, grid: self.grid, origin: Origin::Notation { ring }, ..Self::default() }
    }

    pub(crate) fn is_history(&self) -> bool {
        matches!(self.family, Family::History { .. })
    }

    /// Whether this is the History rule over another.
    pub(crate) fn is_history_of(&self, live: &Self) -> bool {
        self.is_history() && self.of_live_cells().runs_like(live)
    }

    /// Whether it was written with `Super` after it, and so stands for that rule's live cells.
    pub(crate) fn is_super(&self) -> bool {
        self.is_super
    }

    /// The states that a file may have whose rule is written like this, if that has a suffix.
    pub(crate) fn states_of_suffix(text: &str) -> Option<usize> {
        let (_, suffix) = Suffix::split(Self::split_grid(text).0.trim());
        suffix.map(|suffix| if suffix == Suffix::History { history::STATES } else { SUPER_STATES })
    }

    pub(crate) fn without_super(self) -> Self {
        Self { is_super: false, ..self }
    }
}
