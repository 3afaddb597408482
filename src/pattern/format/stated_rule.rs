//! The rule of a file: the one that it names, one that it holds, or the caller's.

use super::LoadOptions;
use super::rule_file::Preference;
use crate::base::{Error, Result};
use crate::rule::Rule;

/// What a file has said about its rule so far. A name is not refused at once, since its definition may follow the cells.
#[derive(Default)]
pub(super) struct StatedRule {
    /// As it was last written, with any grid.
    text: Option<String>,
    /// What that stands for, unless the caller's rule overrides it.
    found: Option<Result<Rule>>,
    /// A rule file inside the pattern file.
    embedded: Option<Rule>,
    pub preference: Preference,
}

impl StatedRule {
    /// Takes the rule that a line names. Returns the one that it replaces, if that is another.
    pub fn set(&mut self, text: &str, line: u64, options: &LoadOptions) -> Option<Rule> {
        let was_named = self.text.replace(text.to_owned()).is_some();
        let found = match &self.embedded {
            _ if options.rule.is_some() => return None,
            Some(rule) if self.is_called(&rule.to_string()) => rule.on_grid_in(text),
            _ => options.rule_named(text, self.preference),
        };
        let earlier = self.found.replace(found.map_err(|fault| fault.at_line(line)))?.ok();
        earlier.filter(|earlier| was_named && self.get().is_some_and(|later| later != earlier))
    }

    /// Takes a rule that the file gives in several lines.
    pub fn replace(&mut self, rule: Rule) {
        (self.text, self.found) = (self.text.take().or(Some(rule.to_string())), Some(Ok(rule)));
    }

    /// Takes a rule file that is inside the pattern file, and [is its rule](Self::is_called).
    pub fn define(&mut self, rule: Rule) -> Result<()> {
        self.found = Some(Ok(rule.on_grid_in(self.text.as_deref().unwrap_or_default())?));
        self.embedded = Some(rule);
        Ok(())
    }

    /// Whether a rule file of this name is the one meant. Any is, where no rule has been named.
    pub fn is_called(&self, name: &str) -> bool {
        self.text.as_deref().is_none_or(|text| Rule::split_grid(text).0.trim().eq_ignore_ascii_case(name))
    }

    /// The rule inside the file, if its name would otherwise stand for a user's file that does something else.
    pub fn hiding_a_file(&self, options: &LoadOptions) -> Option<Rule> {
        let inside = self.embedded.clone().filter(|_| options.rule.is_none())?;
        let outside = Rule::find_named(&inside.to_string(), options, Preference::UsersFile).ok()?;
        (outside.is_from_file() && !outside.is_standard_file() && outside != inside).then_some(inside)
    }

    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    pub fn is_given(&self) -> bool {
        self.text.is_some() || self.found.is_some()
    }

    pub fn get(&self) -> Option<&Rule> {
        self.found.as_ref()?.as_ref().ok()
    }

    /// Why the name stands for no rule, if it does not.
    pub fn take_fault(&mut self) -> Option<Error> {
        self.found.take_if(|found| found.is_err())?.err()
    }
}
