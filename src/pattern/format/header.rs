//! What a file says besides its cells, and the `#` lines in which most formats say it.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::LoadOptions;
use super::description::TextBudget;
use super::lines::{after, decode, tagged};
use super::rule_file::Preference;
use super::rule_file::embedded::STANDARD_RULE;
use super::script::ViewerScript;
use super::stated_rule::StatedRule;
use super::states::StatesMet;
use super::tags::{check_no_error_value, is_rule, numbers_after, rule_after, rule_labelled, rule_mentioned};
use crate::base::{Error, Integer, MAX_LOG2, Natural, Offset, Result, quote};
use crate::pattern::Description;
use crate::rule::Rule;
use crate::rule::family::MAX_STATES;
use crate::rule::grid::Grid;
use crate::tree::Tree;
use crate::tree::store::Store;

#[derive(Default)]
pub(super) struct Header {
    options: LoadOptions,
    pub rule: StatedRule,
    pub states: StatesMet,
    /// Whether every state but 0 is a colour of a live cell, as in MCell's Life.
    pub has_colours: bool,
    /// Whether the states have lifelib's numbers, and not Golly's.
    pub has_lifelibs_states: bool,
    pub position: Option<Offset>,
    /// Where the first row started, in a format that has rows.
    pub first_row: Option<Offset>,
    /// Whether the format gives each cell its place.
    pub has_coordinates: bool,
    pub generation: BigUint,
    pub description: Description,
    /// The code that gave the cells, whose prefix can be checked.
    pub apgcode: Option<String>,
    pub notes: Vec<String>,
    /// What the file holds and the pattern will not.
    pub unread: Vec<&'static str>,
    comments: TextBudget,
    script: ViewerScript,
}

impl Header {
    pub fn new(options: &LoadOptions) -> Self {
        Self { options: options.clone(), comments: TextBudget::new(options.resources.memory()), ..Self::default() }
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> u64 {
        self.options.resources.memory()
    }

    /// Whether the caller's rule overrides the file's.
    pub fn is_rule_forced(&self) -> bool {
        self.options.rule.is_some()
    }

    /// The rule under which the cells will run, as far as that is known.
    pub fn effective_rule(&self) -> Rule {
        self.options.rule.as_ref().or(self.rule.get()).cloned().unwrap_or_default()
    }

    /// The rule that the file names, even if the caller's overrides it, as long as that needs no rule file.
    pub fn rule_as_written(&self) -> Rule {
        let named = || self.rule.text()?.parse().ok();
        self.rule.get().cloned().or_else(named).unwrap_or_else(|| self.effective_rule())
    }

    /// The grid, which is known even while the rule's definition is still to come.
    pub fn grid(&self) -> Option<Grid> {
        let stated = || Rule::default().on_grid_in(self.rule.text()?).ok()?.grid();
        self.options.rule.as_ref().or(self.rule.get()).map_or_else(stated, Rule::grid)
    }

    /// Tells the user something, once.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.len() < 16 && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Tells the user of something in the file that the pattern will not hold.
    pub fn leave_out(&mut self, what: &'static str, note: impl Into<String>) {
        if !self.unread.contains(&what) {
            self.unread.push(what);
        }
        self.note(note);
    }

    /// Records the loss of a rule file inside the pattern file, if the caller's rule overrides it and is no new version of it.
    pub fn pass_over_rule(&mut self, name: &str) {
        let is_version = |rule: &Rule| rule.is_from_file() && rule.unbounded().to_string().eq_ignore_ascii_case(name);
        if self.options.rule.as_ref().is_some_and(|rule| !is_version(rule)) {
            self.unread.push("rule file");
        }
    }

    pub fn set_rule(&mut self, text: &[u8], line: u64) {
        if let Some(earlier) = self.rule.set(&decode(text), line, &self.options) {
            let later = self.effective_rule();
            self.note(format!("the file gives the rule as {earlier} and then as {later}; the later one counts"));
        }
    }

    /// How many states the file may have. Under a two-state rule, those of History and Super are only marks.
    pub fn states_allowed(&self) -> usize {
        let rule = self.effective_rule();
        match self.rule.text().and_then(Rule::states_with_marks) {
            _ if rule.has_many_states() => rule.states(),
            Some(marks) if self.is_rule_forced() => marks,
            _ if self.has_colours => MAX_STATES,
            _ => 2,
        }
    }

    /// Once the whole file is read: its rule, and the cells that run under that.
    pub fn finish(&mut self, store: &mut Store, tree: Tree) -> Result<(Rule, Tree)> {
        self.settle_rule()?;
        self.states.check_below(self.states_allowed())?;
        let rule = self.effective_rule();
        let tree = if rule.has_many_states() || !self.states.has_any_above_one() {
            tree
        } else if self.states_allowed() == MAX_STATES {
            tree.all_in(store, 1)?
        } else {
            tree.odd_cells(store)?
        };
        Ok((rule, tree))
    }

    /// Refuses a name that stands for no rule. Where the file states none, a comment may.
    fn settle_rule(&mut self) -> Result<()> {
        self.rule.take_fault().map_or(Ok(()), Err)?;
        if let Some(rule) = self.rule.hiding_a_file(&self.options) {
            self.note(format!("the rule {rule} inside the file counts, and your file of that name differs from it"));
        }
        if self.is_rule_forced() || self.rule.is_given() {
            return Ok(());
        }
        let comments = &self.description.comments;
        if let Some(rule) = comments.iter().find_map(|comment| rule_labelled(comment)) {
            self.rule.replace(rule);
        } else if let Some(rule) = comments.iter().find_map(|text| rule_mentioned(text)).filter(|rule| !rule.is_life())
        {
            self.note(format!("a comment mentions {rule}, but the file states no rule, so it runs as B3/S23"));
        }
        Ok(())
    }

    pub fn comment(&mut self, text: &[u8]) -> Result<()> {
        if let Some(command) = self.script.edit_in(text) {
            self.note(format!("a viewer script changes the cells with {command}; it was not run"));
        }
        self.comments.add(text)?;
        self.description.comments.push(decode(text.strip_prefix(b" ").unwrap_or(text).trim_ascii_end()));
        Ok(())
    }

    /// Takes the first name given. Any later one is a comment.
    pub fn name(&mut self, text: &[u8]) -> Result<()> {
        if self.description.name.is_some() {
            return self.comment(text);
        }
        self.description.name = Some(decode(text.trim_ascii())).filter(|name| !name.is_empty());
        Ok(())
    }

    pub fn author(&mut self, text: &[u8]) -> Result<()> {
        if self.description.author.is_some() {
            return self.comment(text);
        }
        self.description.author = Some(decode(text.trim_ascii())).filter(|name| !name.is_empty());
        Ok(())
    }

    /// Reads a `#` line as a name, an author or a comment.
    pub fn describe(&mut self, line: &[u8]) -> Result<()> {
        if line == STANDARD_RULE.as_bytes() {
            self.rule.preference = Preference::Standard;
            Ok(())
        } else if let Some(numbering) = tagged(line, "#CLL state-numbering") {
            self.has_lifelibs_states = numbering != b"golly";
            Ok(())
        } else if let Some(name) = tagged(line, "#N") {
            self.name(name)
        } else if let Some(author) = tagged(line, "#O") {
            self.author(author)
        } else if tagged(line, "#C").or(tagged(line, "#D")).is_some() {
            self.comment(&line[2..])
        } else {
            if matches!(line, [b'#', b'R', b'A'..=b'Z', ..]) && !line.contains(&b' ') {
                self.note(format!("{} names no known rule, so it was read as a comment", quote(line)));
            }
            self.comment(&line[1..])
        }
    }

    /// Reads a `#` line that stands before an RLE body.
    pub fn read_rle_line(&mut self, line: &[u8], number: u64) -> Result<()> {
        if let Some(fields) = after(line, "#CXRLE") {
            return self.read_extension(fields);
        }
        match (numbers_after(line, "#P").or(numbers_after(line, "#R")), rule_after(line)) {
            (Some(b""), _) => {}
            (Some(text), _) => match point(text) {
                // Without a space, a lone number is part of a word such as `#p30`.
                Err(_) if !line[2].is_ascii_whitespace() => self.describe(line)?,
                position => _ = self.position.get_or_insert(position?),
            },
            (_, Some(text)) if !text.contains(&b' ') || is_rule(text) => self.set_rule(text, number),
            _ => self.describe(line)?,
        }
        Ok(())
    }

    /// `Pos=x,y Gen=n`.
    fn read_extension(&mut self, fields: &[u8]) -> Result<()> {
        let text = decode(fields).to_ascii_lowercase();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = text
            .replace(" =", "=")
            .replace("= ", "=")
            .replace(" ,", ",")
            .replace(", gen", " gen")
            .replace(", pos", " pos");
        for field in text.replace(", ", ",").split_whitespace() {
            match field.split_once('=') {
                Some(("pos", value)) => self.position = Some(point(value.as_bytes())?),
                Some(("gen", value)) => self.set_generation(value.as_bytes())?,
                Some(_) => self.keep_as_comment(field.as_bytes(), "on the #CXRLE line")?,
                None => return Err(Error::invalid(format!("{} is not Pos=x,y or Gen=n", quote(field)))),
            }
        }
        Ok(())
    }

    /// Keeps something that has no meaning where it stands, which `place` says.
    pub fn keep_as_comment(&mut self, text: &[u8], place: &str) -> Result<()> {
        self.note(format!("{} {place} was read as a comment", quote(text)));
        self.comment(text)
    }

    pub fn set_generation(&mut self, text: &[u8]) -> Result<()> {
        let generation =
            decode(text).parse::<Natural>().map_err(|error| Error::invalid(format!("the generation {error}")))?;
        self.generation = generation.0;
        Ok(())
    }
}

/// Two whole numbers, apart by spaces or a comma.
pub(super) fn point(text: &[u8]) -> Result<Offset> {
    let malformed = || Error::invalid(format!("{} is not two whole numbers, x and y", quote(text)));
    let coordinate = |word: &[u8]| -> Result<BigInt> {
        let word = str::from_utf8(word.strip_prefix(b"+").unwrap_or(word)).map_err(|_| malformed())?;
        if let Ok(small) = word.parse::<i64>() {
            return Ok(small.into());
        }
        let digits = word.strip_prefix('-').unwrap_or(word);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        let too_far = |_| Error::too_large(format!("a coordinate is past the limit of 2^{MAX_LOG2}"));
        word.parse::<Integer>().map(|coordinate| coordinate.0).map_err(too_far)
    };
    let mut words = text.split(|&byte| byte == b',' || byte.is_ascii_whitespace()).filter(|word| !word.is_empty());
    match (words.next(), words.next(), words.next()) {
        (Some(x), Some(y), None) => Ok(Offset { x: coordinate(x)?, y: coordinate(y)? }),
        _ => Err(malformed()),
    }
}

/// A point that a canvas can check against its reach.
pub(super) fn near_point(text: &[u8]) -> Result<(i128, i128)> {
    let Offset { x, y } = point(text)?;
    let far = i128::MAX / 2;
    let near = |n: BigInt| n.to_i128().map_or(far, |n| n.clamp(-far, far));
    Ok((near(x), near(y)))
}

/// Reads a `#` line of Life 1.05 or 1.06, in which a bare `#N` means the normal rule.
pub(super) fn read_life_tag(line: &[u8], number: u64, header: &mut Header) -> Result<()> {
    check_no_error_value(line)?;
    match rule_after(line) {
        Some(b"") => {}
        Some(rule) => header.set_rule(rule, number),
        None if tagged(line, "#N") == Some(b"") || after(line, "#Life").is_some() => {}
        None => header.describe(line)?,
    }
    Ok(())
}
