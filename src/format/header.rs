//! What a file says besides its cells, and the `#` lines in which most formats say it.

use std::io::{self, Write};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::LoadOptions;
use super::lines::{after, decode, tagged};
use super::script::ViewerScript;
use super::states::States;
use super::tags::{is_rule, numbers_after, rule_after, rule_mentioned};
use crate::error::{Error, Result, quote};
use crate::geometry::Offset;
use crate::num::{Integer, MAX_LOG2, Natural};
use crate::pattern::Description;
use crate::rule::Rule;
use crate::store::Store;
use crate::tree::Tree;

/// The most bytes of comments that are kept.
const MAX_COMMENTS: usize = 4 << 20;
/// Longer comments are written over several lines, since Golly fails on very long ones.
const COMMENT_WIDTH: usize = 2000;

/// What the notes say that tell of dropped states.
const LIVE_ONLY: &str = "only the live cells";

#[derive(Default)]
pub(super) struct Header {
    options: LoadOptions,
    /// The caller's rule, which overrides the file's.
    pub forced_rule: Option<Rule>,
    pub rule: Option<Rule>,
    pub states: States,
    /// Whether a cell has been stored in a state above 1, after which the states must keep their meaning.
    has_high_state: bool,
    pub position: Option<Offset>,
    pub generation: BigUint,
    pub description: Description,
    pub notes: Vec<String>,
    comment_bytes: usize,
    script: ViewerScript,
}

impl Header {
    pub fn new(options: &LoadOptions) -> Result<Self> {
        let mut header = Self { options: options.clone(), ..Self::default() };
        if let Some(rule) = options.rule.clone().map(|rule| header.as_asked(rule)).transpose()? {
            if rule.annotation().is_some() {
                header.note(format!("the rule's extra states are not kept; {LIVE_ONLY} run, under {rule}"));
            }
            (header.states, header.forced_rule) = (States::of(&rule, &rule), Some(rule));
        }
        Ok(header)
    }

    fn as_asked(&self, rule: Rule) -> Result<Rule> {
        if self.options.keeps_states { rule.with_all_states() } else { Ok(rule) }
    }

    pub fn effective_rule(&self) -> Rule {
        self.forced_rule.as_ref().or(self.rule.as_ref()).cloned().unwrap_or_default()
    }

    /// Tells the user something, once.
    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if self.notes.len() < 16 && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The rule that the file names, unless that bears on nothing.
    fn find_rule(&self, text: &str) -> Result<Option<Rule>> {
        Ok(match &self.forced_rule {
            Some(forced) => {
                text.parse().ok().filter(|named: &Rule| !named.has_many_states() && !forced.has_many_states())
            }
            None => Some(self.as_asked(self.options.rule_named(text)?)?),
        })
    }

    pub fn set_rule(&mut self, text: &[u8]) -> Result<()> {
        let Some(rule) = self.find_rule(&decode(text))? else { return Ok(()) };
        if self.has_high_state {
            return Err(Error::invalid("the rule must stand before the cells, since it says what their states mean"));
        }
        if rule.annotation().is_some() {
            self.note(format!("the rule {} marks cells with extra states; {LIVE_ONLY} were read", quote(text)));
        }
        if let Some(earlier) = self.rule.take().filter(|earlier| *earlier != rule) {
            self.note(format!("the file gives the rule as {earlier} and then as {rule}; the later one counts"));
        }
        self.states = States::of(&rule, self.forced_rule.as_ref().unwrap_or(&rule));
        self.rule = Some(rule);
        Ok(())
    }

    /// The state to store for one in the file.
    #[inline]
    pub fn stored(&mut self, state: u32) -> Result<u8> {
        self.states.stored(state).inspect(|&state| self.has_high_state |= state > 1)
    }

    /// Decides, once all the cells are read, whether a History file keeps its states. Returns the cells that run.
    pub fn settle_states(&mut self, store: &mut Store, tree: Tree) -> Result<Tree> {
        let States::Undecided { met_boundary } = self.states else { return Ok(tree) };
        if !met_boundary {
            return Ok(tree.odd_cells(store)?);
        }
        self.notes.retain(|note| !note.contains(LIVE_ONLY));
        self.note("state 6 kills the cells beside it, so all seven History states were kept");
        self.forced_rule = Some(self.effective_rule().with_all_states()?);
        Ok(tree)
    }

    /// Where the file states no rule, tells of a comment that may have been meant to.
    pub fn note_unused_rule(&mut self) {
        if self.forced_rule.is_some() || self.rule.is_some() {
            return;
        }
        let mentioned = self.description.comments.iter().find_map(|comment| rule_mentioned(comment));
        if let Some(rule) = mentioned.filter(|rule| !rule.is_life()) {
            self.note(format!("a comment mentions {rule}, but the file states no rule, so it runs as B3/S23"));
        }
    }

    /// Reads text that is no part of the pattern, for a script that would change it.
    pub fn watch_for_edits(&mut self, text: &[u8]) {
        if let Some(command) = self.script.edit_in(text) {
            self.note(format!("a viewer script changes the cells with {command}; it was not run"));
        }
    }

    pub fn comment(&mut self, text: &[u8]) {
        self.watch_for_edits(text);
        self.comment_bytes += text.len() + size_of::<String>();
        if self.comment_bytes <= MAX_COMMENTS {
            self.description.comments.push(decode(text.strip_prefix(b" ").unwrap_or(text).trim_ascii_end()));
        } else {
            self.note("comments past the first 4 MiB were dropped");
        }
    }

    /// Takes the first name given. Any later one is a comment.
    pub fn name(&mut self, text: &[u8]) {
        match self.description.name {
            None => self.description.name = Some(decode(text.trim_ascii())).filter(|name| !name.is_empty()),
            Some(_) => self.comment(text),
        }
    }

    pub fn author(&mut self, text: &[u8]) {
        match self.description.author {
            None => self.description.author = Some(decode(text.trim_ascii())).filter(|name| !name.is_empty()),
            Some(_) => self.comment(text),
        }
    }

    /// Reads a `#` line as a name, an author or a comment.
    pub fn describe(&mut self, line: &[u8]) {
        if let Some(name) = tagged(line, "#N") {
            self.name(name);
        } else if let Some(author) = tagged(line, "#O") {
            self.author(author);
        } else if tagged(line, "#C").or(tagged(line, "#D")).is_some() {
            self.comment(&line[2..]);
        } else {
            if matches!(line, [b'#', b'R', b'A'..=b'Z', ..]) && !line.contains(&b' ') {
                self.note(format!("{} names no known rule, so it was read as a comment", quote(line)));
            }
            self.comment(&line[1..]);
        }
    }

    /// Reads a `#` line that stands before an RLE body.
    pub fn read_rle_line(&mut self, line: &[u8]) -> Result<()> {
        if let Some(fields) = after(line, "#CXRLE") {
            return self.read_extension(fields);
        }
        match (numbers_after(line, "#P").or(numbers_after(line, "#R")), rule_after(line)) {
            (Some(b""), _) => {}
            (Some(text), _) => match point(text) {
                // Without a space, a lone number is part of a word such as `#p30`.
                Err(_) if !line[2].is_ascii_whitespace() => self.describe(line),
                position => _ = self.position.get_or_insert(position?),
            },
            (_, Some(text)) if !text.contains(&b' ') || is_rule(text) => self.set_rule(text)?,
            _ => self.describe(line),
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
                Some(_) => self.note(format!("{} on the #CXRLE line was ignored", quote(field))),
                None => return Err(Error::invalid(format!("{} is not Pos=x,y or Gen=n", quote(field)))),
            }
        }
        Ok(())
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

/// Writes the name, the author and the comments, each line after its own tag.
pub(super) fn write_description(
    out: &mut impl Write,
    description: &Description,
    [name, author, comment]: [&str; 3],
) -> io::Result<()> {
    let named = [(name, &description.name), (author, &description.author)];
    let named = named.into_iter().filter_map(|(tag, text)| Some((tag, text.as_ref()?)));
    for (tag, text) in named.chain(description.comments.iter().map(|text| (comment, text))) {
        let characters: Vec<char> = text.chars().collect();
        for piece in characters.chunks(COMMENT_WIDTH) {
            writeln!(out, "{tag}{}", String::from_iter(piece))?;
        }
        if text.is_empty() {
            writeln!(out, "{}", tag.trim_end())?;
        }
    }
    Ok(())
}
