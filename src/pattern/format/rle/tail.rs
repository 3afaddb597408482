//! What follows a pattern's last cell: comments, further patterns, and the file of its rule.

use super::is_rle_header;
use crate::base::{Result, quote};
use crate::pattern::format::apgcode_prefix::is_apgcode;
use crate::pattern::format::header::Header;
use crate::pattern::format::lines::{Line, Lines, after, tagged};
use crate::pattern::format::rule_file::embedded::read_appendix;
use crate::pattern::format::rule_file::name_in;

/// Whether a line starts a rule file.
pub(super) fn starts_rule(line: &[u8]) -> bool {
    tagged(line, "@RULE").is_some()
}

/// Whether a line is plainly part of a pattern, and not words about one.
fn is_pattern(line: &[u8]) -> bool {
    let is_in_runs = |byte: &u8| matches!(byte, b'0'..=b'9' | b'b' | b'o' | b'.' | b'A'..=b'X' | b'p'..=b'y' | b'$');
    let runs = line.strip_suffix(b"!").unwrap_or(line);
    let is_simple = runs.iter().all(|byte| b"0123456789bo".contains(byte)) && runs.contains(&b'o');
    let has_count = runs.first().is_some_and(u8::is_ascii_digit) && runs.len() > 1;
    let is_body = runs.iter().all(is_in_runs) && (runs.contains(&b'$') || (runs != line && (is_simple || has_count)));
    let is_header =
        is_rle_header(line) && line[1..].iter().find(|byte| !b" \t=".contains(byte)).is_some_and(u8::is_ascii_digit);
    is_body || is_header || is_apgcode(line)
}

/// Reads the rest of a file. All that is not the pattern's rule is kept as comments.
pub(in crate::pattern::format) fn read_tail(lines: &mut Lines<'_>, header: &mut Header) -> Result<()> {
    let mut tail = Tail::default();
    while let Some(line) = lines.take()? {
        let text = line.text.trim_ascii();
        if let Some(name) = name_in(text).filter(|_| starts_rule(text)) {
            if header.rule.is_called(&name) && !tail.has_another_pattern {
                return read_rule(line, &name, lines, header);
            }
            header.note(format!("the rule {} below the pattern is not its own, and was read as comments", quote(name)));
            tail.is_in_rule = true;
        }
        tail.read(&line.text, header)?;
    }
    Ok(())
}

#[derive(Default)]
struct Tail {
    has_another_pattern: bool,
    /// Whether the lines are those of some other rule's file.
    is_in_rule: bool,
    /// The empty lines since the last text, once there has been any.
    gap: Option<usize>,
}

impl Tail {
    fn read(&mut self, line: &[u8], header: &mut Header) -> Result<()> {
        let text = line.trim_ascii();
        if text.is_empty() {
            self.gap = self.gap.map(|gap| gap + 1);
            return Ok(());
        }
        (0..self.gap.replace(0).unwrap_or(0)).try_for_each(|_| header.comment(b""))?;
        if is_pattern(text) && !self.is_in_rule {
            self.has_another_pattern = true;
            let note = "the file holds more than one pattern; the first was read, and the rest as comments";
            header.leave_out("other patterns", note);
        }
        match tagged(text, "#C").or(tagged(text, "#D")) {
            Some(_) => header.comment(&text[2..]),
            None if after(text, "#CXRLE").is_some() => header.keep_as_comment(text, "after the cells"),
            // A name here may be that of a pattern below.
            None => header.comment(line),
        }
    }
}

fn read_rule(first: Line, name: &str, lines: &mut Lines<'_>, header: &mut Header) -> Result<()> {
    if header.is_rule_forced() {
        header.pass_over_rule(name);
        // It is read to its end all the same, since only that shows a gzipped file to be whole.
        while lines.next()?.is_some() {}
        return Ok(());
    }
    lines.put_back(vec![first]);
    read_appendix(lines, header)
}
