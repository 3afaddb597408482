//! Patterns and rules from the page: dropped files, pasted text, and names.

use axum::body::Bytes;

use crate::base::{Control, Error, Result, quote};
use crate::pattern::format::{LoadOptions, Preference};
use crate::pattern::workspace::Workspace;
use crate::pattern::{Description, Pattern};
use crate::rule::Rule;
use crate::view::autosave::LeftOver;

/// A file from the page. Its name is never taken for a path.
#[derive(Clone)]
pub(crate) struct Upload {
    pub name: String,
    pub bytes: Bytes,
}

impl Upload {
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

#[derive(Clone)]
pub(crate) enum Source {
    Pattern(Pattern),
    Builtin(String),
    File(Upload),
    LeftOver(LeftOver),
    Blank,
}

/// What pasted text turns out to be.
pub(crate) enum Pasted {
    /// Cells for the page, with what there is to say of them.
    Cells(Pattern, Vec<String>),
    /// A pattern with a rule or a name of its own, for a page that is blank.
    File(Pattern),
}

/// Makes patterns in the engine's memory, and remembers the rule files that it has met.
pub(crate) struct Opener {
    pub workspace: Workspace,
    options: LoadOptions,
    /// The rules whose files came with the pattern that is about to be opened.
    supplied: Vec<Rule>,
}

impl Opener {
    pub fn new(workspace: Workspace, options: &LoadOptions) -> Self {
        let mut options = options.clone().with_resources(workspace.resources());
        options.rule = None;
        Self { workspace, options, supplied: Vec::new() }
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

    fn make(
        &mut self,
        options: &LoadOptions,
        mut make: impl FnMut(&LoadOptions) -> Result<Pattern>,
    ) -> Result<Pattern> {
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
            Source::File(file) => {
                let supplied = std::mem::take(&mut self.supplied);
                let mut pattern = self.read(&file, &options, &mut None)?;
                let (rule, notes) = (pattern.space.rule.unbounded(), &mut pattern.notes);
                notes.extend(supplied.iter().filter(|supplied| **supplied != rule).map(|unused| {
                    format!("the pattern is in the rule {rule}; to use the rule file, enter {unused} as the Rule")
                }));
                Ok(pattern)
            }
            Source::LeftOver(drawing) => self.make(&options, |free| drawing.read(free)),
        }
    }

    /// Reads text that is pasted on a page.
    pub fn paste(&mut self, text: &Upload, page: &Pattern, control: &Control) -> Result<Pasted> {
        let (options, rule, mut stated) = (self.options(control), page.rule(), None);
        let cells = self.read(text, &options.clone().with_rule(rule.unbounded()), &mut stated);
        let is_described = cells.as_ref().is_ok_and(|cells| *cells.description != Description::default());
        let is_stated = stated.is_some();
        let other = stated.filter(|stated| !self.rule_named(stated).is_ok_and(|stated| is_at_home(&stated, rule)));
        if page.is_empty() && (other.is_some() || (is_stated && is_described)) {
            return self.read(text, &options, &mut None).map(Pasted::File);
        }
        let other = other.map(quote);
        let cells = match (cells, &other) {
            (Err(Error::Invalid { .. }), Some(other)) => {
                self.read(text, &options, &mut None)?;
                return Err(Error::invalid(format!(
                    "the text is in the rule {other}, and has states that {rule} lacks; paste it on a new page, or \
                     change the Rule first"
                )));
            }
            (cells, _) => cells?,
        };
        let ignored =
            other.map(|other| format!("the text is in the rule {other}, but its cells will run under {rule}"));
        let notes = cells.notes().iter().cloned().chain(ignored).collect();
        Ok(Pasted::Cells(cells, notes))
    }

    /// `stated` gets the rule that the file states.
    fn read(&mut self, file: &Upload, options: &LoadOptions, stated: &mut Option<String>) -> Result<Pattern> {
        let read = |free: &LoadOptions| {
            let named = str::from_utf8(&file.bytes).ok().and_then(|text| Pattern::from_name(text.trim(), free));
            named.unwrap_or_else(|| Pattern::read_noting_rule(&file.bytes[..], free, stated))
        };
        self.make(options, read).map_err(|error| file.blame(error))
    }

    pub fn read_rule(&mut self, file: &Upload) -> Result<Rule> {
        let rule = Rule::read_named(&file.name, &file.bytes[..], self.options.resources.memory());
        rule.map_err(|error| file.blame(error)).inspect(|rule| self.remember(rule))
    }

    /// Reads a rule file for the pattern that comes next.
    pub fn supply_rule(&mut self, file: &Upload) -> Result<()> {
        let rule = self.read_rule(file).inspect_err(|_| self.supplied.clear())?;
        self.supplied.push(rule);
        Ok(())
    }

    pub fn rule_named(&self, text: &str) -> Result<Rule> {
        self.options.rule_named(text.trim(), Preference::UsersFile)
    }
}

/// Whether cells that were made for one rule will run as they should under a page's.
fn is_at_home(stated: &Rule, page: &Rule) -> bool {
    let stated = stated.on_grid(stated.grid().or(page.grid()));
    stated.runs_like(page) || page.extends(&stated)
}
