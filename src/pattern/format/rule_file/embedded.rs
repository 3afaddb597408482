//! A rule inside a pattern file, so that the file reopens under the rule that it was saved with.
//!
//! In RLE the rule file follows the `!`, as Golly 5 reads it. In macrocell it stands above the `#R` line, after a
//! line `#@ rule file 1`. Each of its lines has `#@ ` in front, and a long one goes on after `#@+`.
//!
//! A standard rule is not copied. A comment says that it is one, so that no file of the same name takes its place.

use std::io::{self, Write};

use super::{Contents, LARGEST_FILE, too_large};
use crate::base::{Error, Result, quote};
use crate::pattern::format::description::COMMENT_WIDTH;
use crate::pattern::format::header::Header;
use crate::pattern::format::lines::Lines;
use crate::rule::Rule;

pub const STANDARD_RULE: &str = "#C hashlife: the standard rule of this name";

const TAG: &str = "#@";
const HEADING: &str = "#@ rule file ";
const VERSION: &str = "1";

/// Reads what follows a pattern from its `@RULE` line on. Colours, icons or names of states, for a rule that is
/// defined elsewhere, are kept as comments.
pub(in crate::pattern::format) fn read_appendix(lines: &mut Lines<'_>, header: &mut Header) -> Result<()> {
    let mut contents = Contents::of(lines, None, header.memory())?;
    let name = contents.name.take().unwrap_or_default();
    match contents.is_looks_alone() {
        true => format!("@RULE {name}\n{}", contents.text).lines().try_for_each(|line| header.comment(line.as_bytes())),
        false => header.rule.define(contents.into_rule(&name)?),
    }
}

/// Writes the comment that marks a standard rule, if this is one.
pub fn write_standard_mark(rule: &Rule, out: &mut impl Write) -> io::Result<()> {
    if rule.is_standard_file() { writeln!(out, "{STANDARD_RULE}") } else { Ok(()) }
}

/// Writes what a macrocell file needs to have this rule again.
pub fn write_as_comments(rule: &Rule, out: &mut impl Write) -> io::Result<()> {
    let Some(file) = rule.file_to_embed() else { return write_standard_mark(rule, out) };
    writeln!(out, "{HEADING}{VERSION}")?;
    for line in file.lines() {
        write!(out, "{TAG} ")?;
        let characters = Vec::from_iter(line.chars());
        let pieces = Vec::from_iter(characters.chunks(COMMENT_WIDTH).map(String::from_iter));
        writeln!(out, "{}", pieces.join(&format!("\n{TAG}+")))?;
    }
    Ok(())
}

pub fn starts_in_comments(line: &[u8]) -> bool {
    line.starts_with(HEADING.as_bytes())
}

/// Reads the rule in a macrocell file, whose `heading` has just been read.
pub fn read_from_comments(heading: &[u8], lines: &mut Lines<'_>, memory: u64) -> Result<Rule> {
    let version = &heading[HEADING.len()..];
    if version != VERSION.as_bytes() {
        return Err(Error::invalid(format!("this rule is in version {}, from a later release", quote(version))));
    }
    let (mut file, heading_line) = (Vec::new(), lines.number());
    while let Some(line) = lines.take()? {
        match line.text.trim_ascii_start().strip_prefix(TAG.as_bytes()) {
            Some([b'+', more @ ..]) => file.extend_from_slice(more),
            Some(text) => file.extend([b"\n", text.strip_prefix(b" ").unwrap_or(text)].concat()),
            None => {
                lines.put_back(vec![line]);
                break;
            }
        }
        if file.len() > 2 * LARGEST_FILE {
            return Err(too_large());
        }
        if file.len() as u64 > memory / 4 {
            return Err(Error::OutOfMemory);
        }
    }
    Rule::read_named("", file.trim_ascii_start(), memory).map_err(|error| match error {
        Error::Invalid { line: Some(line), cause } => Error::invalid(cause).at_line(heading_line + line),
        error => error,
    })
}
