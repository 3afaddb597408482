//! The `#` lines that change how a pattern runs. Their values need no space before them, so
//! `#RB36/S23` is a rule and `#P-5 7` a position, while `#Random` and `#Puffer` are comments.

use super::lines::{after, decode, tagged};
use crate::base::{Error, Result, quote};
use crate::rule::Rule;

fn is_numeric(text: &[u8]) -> bool {
    text.iter().all(|byte| b"0123456789+-., \t".contains(byte))
}

/// What follows a tag such as `#P`, if that is meant as numbers. It may be empty.
pub(super) fn position_after<'t>(line: &'t [u8], tag: &str) -> Option<&'t [u8]> {
    let attached = |rest: &&[u8]| is_numeric(rest) && rest.iter().any(u8::is_ascii_digit);
    tagged(line, tag).or(after(line, tag).filter(attached))
}

/// The same, where a tag with words after it is a comment.
pub(super) fn numbers_after<'t>(line: &'t [u8], tag: &str) -> Option<&'t [u8]> {
    position_after(line, tag).filter(|text| is_numeric(text))
}

pub(super) fn is_rule(text: &[u8]) -> bool {
    decode(text).parse::<Rule>().is_ok()
}

/// What follows `#R`, or `#Rule:` and the like, if that is meant as a rule. It may be empty.
pub(super) fn rule_after(line: &[u8]) -> Option<&[u8]> {
    if let Some(rest) = after(line, "#Rule") {
        let text = &rest[rest.iter().take_while(|byte| b":= \t".contains(byte)).count()..];
        return (is_rule(text) || is_notation(text)).then_some(text);
    }
    tagged(line, "#R").or(after(line, "#R").filter(|text| is_rule(text) || is_notation(text)))
}

/// Whether some text looks like a rule that may be unsupported, and not like the rest of a word.
fn is_notation(text: &[u8]) -> bool {
    let starts_right = text.first().is_some_and(|first| b"bs/0123456789".contains(&first.to_ascii_lowercase()));
    starts_right && text.contains(&b'/') && !text.iter().any(u8::is_ascii_whitespace)
}

/// A rule in B/S notation that a comment mentions.
pub(super) fn rule_mentioned(comment: &str) -> Option<Rule> {
    let words = comment.split(|character: char| character.is_whitespace() || ",;:=()".contains(character));
    let notations = words.filter_map(|word| word.trim_end_matches('.').get(word.find(['B', 'b'])?..));
    notations.filter(|word| word.contains("/S") || word.contains("/s")).find_map(|word| word.parse().ok())
}

/// The rule on a line like `Rule: B36/S23`, which search programs print.
pub(super) fn rule_labelled(comment: &str) -> Option<Rule> {
    let (label, rule) = comment.split_once(':')?;
    rule.parse().ok().filter(|_| label.trim().eq_ignore_ascii_case("rule"))
}

/// Refuses a row of numbers that starts with a spreadsheet's error, such as `#N/A`, and so looks like a comment.
pub(super) fn check_no_error_value(line: &[u8]) -> Result<()> {
    let is_error = |field: &str| {
        let is_marked = field.ends_with(['!', '?']) && field.len() > 3 && !field.contains(char::is_lowercase);
        field.starts_with('#') && (is_marked || field.starts_with("#N/") || field == "#NV")
    };
    let text = decode(line);
    let fields = Vec::from_iter(text.split([',', ';', '|', ' ']).filter(|field| !field.is_empty()));
    let is_value = |field: &&str| is_error(field) || field.parse::<f64>().is_ok();
    match fields[..] {
        [first, ..] if is_error(first) && fields.iter().all(is_value) && (fields.len() > 1 || first == "#N/A") => {
            Err(Error::invalid(format!("{} is a spreadsheet's error value, where a number should be", quote(first))))
        }
        _ => Ok(()),
    }
}
