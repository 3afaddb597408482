//! Patterns and rules from the page: dropped files, pasted text, and names.

use axum::body::Bytes;

use crate::control::Control;
use crate::error::{Error, Result, quote};
use crate::format::{LoadOptions, Preference};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::workspace::Workspace;

/// A file from the page. Its name is only ever shown.
pub(super) struct Upload {
    pub name: String,
    pub bytes: Bytes,
}

impl Upload {
    pub fn is_rule_file(&self) -> bool {
        self.name.to_ascii_lowercase().ends_with(".rule")
    }

    /// Names the file in an error, as the command does.
    fn blame(&self, error: Error) -> Error {
        match error {
            Error::Invalid { line: Some(line), cause } => {
                Error::invalid(format!("{}, line {line}: {cause}", self.name))
            }
            Error::Invalid { .. } | Error::TooLarge { .. } | Error::Io(_) => {
                Error::invalid(format!("{}: {error}", self.name))
            }
            stop => stop,
        }
    }
}

pub(super) enum Source {
    Pattern(Pattern),
    Builtin(String),
    File(Upload),
    Blank,
}

/// Makes patterns in the engine's memory, and remembers the rule files that it has met.
pub(super) struct Opener {
    pub workspace: Workspace,
    options: LoadOptions,
}

impl Opener {
    pub fn new(workspace: Workspace, options: &LoadOptions) -> Self {
        let mut options = options.clone().with_resources(workspace.resources());
        options.rule = None;
        Self { workspace, options }
    }

    pub fn options(&self, control: &Control) -> LoadOptions {
        self.options.clone().with_control(control.clone())
    }

    fn remember(&mut self, rule: &Rule) {
        let known = &mut self.options.known_rules;
        if rule.is_from_file() && !known.last().is_some_and(|last| last.is_identical(rule)) {
            known.retain(|other| other.unbounded().to_string() != rule.unbounded().to_string());
            known.push(rule.clone());
        }
    }

    pub fn adopt(&mut self, pattern: Pattern) -> Result<Pattern> {
        self.remember(pattern.rule());
        self.workspace.adopt(Pattern { control: None, ..pattern })
    }

    fn make(&mut self, options: &LoadOptions, make: impl Fn(&LoadOptions) -> Result<Pattern>) -> Result<Pattern> {
        let pattern = self.workspace.make(|free| make(&options.clone().with_resources(free)))?;
        self.remember(pattern.rule());
        Ok(pattern)
    }

    /// A blank page takes the rule given.
    pub fn open(&mut self, source: Source, rule: &Rule, control: &Control) -> Result<Pattern> {
        let options = self.options(control);
        match source {
            Source::Pattern(pattern) => self.adopt(pattern),
            Source::Blank => self.make(&options, |free| Pattern::from_cells([], rule.clone(), free.resources)),
            Source::Builtin(name) => self.make(&options, |free| {
                let unknown = || Err(Error::invalid(format!("{} is not a built-in pattern", quote(&name))));
                Pattern::from_name(&name, free).unwrap_or_else(unknown)
            }),
            Source::File(file) => self.read(&file, &options),
        }
    }

    /// The cells of pasted text, read as states of a rule.
    pub fn read_as(&mut self, text: &Upload, rule: &Rule, control: &Control) -> Result<Pattern> {
        self.read(text, &self.options(control).with_rule(rule.unbounded()))
    }

    fn read(&mut self, file: &Upload, options: &LoadOptions) -> Result<Pattern> {
        let read = |free: &LoadOptions| {
            let named = str::from_utf8(&file.bytes).ok().and_then(|text| Pattern::from_name(text.trim(), free));
            named.unwrap_or_else(|| Pattern::read(&file.bytes[..], free))
        };
        self.make(options, read).map_err(|error| file.blame(error))
    }

    pub fn read_rule(&mut self, file: &Upload) -> Result<Rule> {
        Rule::read(&file.bytes[..]).map_err(|error| file.blame(error)).inspect(|rule| self.remember(rule))
    }

    pub fn rule_named(&self, text: &str) -> Result<Rule> {
        self.options.rule_named(text.trim(), Preference::UsersFile)
    }
}
