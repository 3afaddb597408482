//! The suffixes `History`, `Super` and `Investigator`, which give a two-state rule more states.

use std::sync::Arc;

use super::family::{Family, LiveRule, history};
use super::notation::map;
use super::tabulated::{Formula, Transitions, investigator, super_states};
use super::{Origin, Parity, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suffix {
    History,
    Super,
    Investigator,
}

impl Suffix {
    fn word(self) -> &'static str {
        ["History", "Super", "Investigator"][self as usize]
    }

    /// The name before any suffix, and that suffix.
    pub(super) fn split(name: &str) -> (&str, Option<Self>) {
        for suffix in [Self::History, Self::Super, Self::Investigator] {
            if let Some((base, end)) = name.split_at_checked(name.len().saturating_sub(suffix.word().len()))
                && end.eq_ignore_ascii_case(suffix.word())
                && !base.is_empty()
            {
                return (base, Some(suffix));
            }
        }
        (name, None)
    }

    pub(super) fn states(self) -> usize {
        [history::STATES, super_states::STATES, investigator::STATES][self as usize]
    }

    /// Whether its odd states are alive and its even ones dead, so that the rest is only a record or a label.
    fn adds_marks(self) -> bool {
        self != Self::Investigator
    }

    /// Whether a state changes how the live cells run.
    pub fn acts_through(self, state: u8) -> bool {
        if self.adds_marks() { state == history::BOUNDARY } else { state > 1 }
    }

    /// The rule with this suffix. The error is the end of a sentence that says what is wrong.
    pub(super) fn applied_to(self, base: Rule) -> Result<Rule, String> {
        let (word, compiled) = (self.word(), base.compiled());
        let (Family::TwoState, &Origin::Notation { ring }) = (&base.family, &base.origin) else {
            return Err(format!("has the suffix {word}, which only a two-state rule on the 3x3 neighbourhood takes"));
        };
        if compiled.strobes {
            return Err(format!(
                "has B0, and its background alternates; {word} does not support that, but {base} runs the live cells"
            ));
        }
        let live = LiveRule { table: *compiled.table(Parity::Even), ring };
        let of_formula = |formula| Family::Tabulated(Arc::new(Transitions::of_formula(formula)));
        let family = match self {
            Self::History => Family::History(live),
            Self::Super => of_formula(Formula::Super(live)),
            Self::Investigator => of_formula(Formula::Investigator(live)),
        };
        let name = if base.name == Rule::default().name { "Life" } else { &base.name };
        Ok(Rule { name: format!("{name}{word}"), family, ..base })
    }
}

impl Rule {
    /// The two-state rule within a History, Super or Investigator rule, on the same grid. Any other rule is its own.
    ///
    /// ```
    /// let rule: hashlife::Rule = "B36/S23History".parse()?;
    /// assert_eq!((rule.states(), rule.of_live_cells().to_string()), (7, "B36/S23".into()));
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    #[must_use]
    pub fn of_live_cells(&self) -> Self {
        let (Some(_), &Origin::Notation { ring }) = (self.suffix(), &self.origin) else { return self.clone() };
        let name = match Suffix::split(&self.name).0 {
            "Life" => Self::default().name,
            base if map::strip_prefix(base).is_some() => map::name(self.table, ring),
            base => base.to_owned(),
        };
        Self { name, family: Family::TwoState, colours: Arc::default(), ..self.clone() }
    }

    pub(crate) fn suffix(&self) -> Option<Suffix> {
        match (&self.family, self.formula()) {
            (Family::History(_), _) => Some(Suffix::History),
            (_, Some(Formula::Super(_))) => Some(Suffix::Super),
            (_, Some(Formula::Investigator(_))) => Some(Suffix::Investigator),
            _ => None,
        }
    }

    /// Whether it is a History or Super rule.
    pub(crate) fn has_marks(&self) -> bool {
        self.suffix().is_some_and(Suffix::adds_marks)
    }

    /// Whether this is another rule with a suffix.
    pub(crate) fn extends(&self, live: &Self) -> bool {
        self.suffix().is_some() && self.of_live_cells().runs_like(live)
    }

    /// The states that a file may have whose rule is written like this, if that is a History or Super rule.
    pub(crate) fn states_with_marks(text: &str) -> Option<usize> {
        let (_, suffix) = Suffix::split(Self::split_grid(text).0.trim());
        suffix.filter(|suffix| suffix.adds_marks()).map(Suffix::states)
    }
}
