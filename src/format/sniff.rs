//! Tells the formats apart by content.

use super::lines::{Line, Lines, after, decode, tagged};
use crate::error::{Error, Result, quote};

/// How many lines of title may stand above a pattern.
const MAX_UNDECIDED: usize = 200;
/// How many bytes of them, and of comments, are held while looking.
const MAX_HELD: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Rle,
    Macrocell,
    Plaintext,
    Life105,
    Life106,
    MCell,
}

/// Whether a line starts like `x = 3`.
pub(super) fn is_rle_header(line: &[u8]) -> bool {
    ["x", "y", "rule"].iter().any(|key| after(line, key).is_some_and(|rest| rest.trim_ascii_start().starts_with(b"=")))
}

/// The format that a line names outright.
fn announced(line: &[u8]) -> Option<Kind> {
    match after(line, "#Life").map(<[u8]>::trim_ascii_start) {
        Some(version) if version.starts_with(b"1.05") => Some(Kind::Life105),
        Some(version) if version.starts_with(b"1.06") => Some(Kind::Life106),
        _ if after(line, "[M2]").is_some() => Some(Kind::Macrocell),
        _ if after(line, "#MCell").is_some() => Some(Kind::MCell),
        _ => is_rle_header(line).then_some(Kind::Rle),
    }
}

/// The format of which a line looks like the body. One that is mostly right counts, so that a
/// damaged first row is an error and never a title.
fn resembled(line: &[u8]) -> Option<Kind> {
    let visible = line.iter().filter(|byte| !byte.is_ascii_whitespace()).count();
    let among = |set: &[u8]| line.iter().filter(|byte| set.contains(byte)).count();
    let numbers = line.split(|&byte| byte == b',' || byte.is_ascii_whitespace()).filter(|word| !word.is_empty());
    if among(b"0123456789+-,") == visible && numbers.count() == 2 {
        Some(Kind::Life106)
    } else if line.contains(&b'$') {
        Some(Kind::Rle)
    } else if among(b".Oo*Xx") == visible {
        Some(Kind::Plaintext)
    } else if among(b"0123456789") == visible {
        None
    } else if among(b"0123456789BO!") == visible || 4 * among(b"0123456789bo!") > 3 * visible {
        Some(Kind::Rle)
    } else {
        let letters = line.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
        (2 * among(b".O*") >= visible || (letters > 0 && letters == among(b"O"))).then_some(Kind::Plaintext)
    }
}

/// Whether a line holds a piece of an RLE header, which a title must not swallow.
fn is_damaged_header(line: &[u8]) -> bool {
    let words = line.split(|byte| *byte == b',').map(<[u8]>::trim_ascii_start);
    words.skip(1).any(is_rle_header) || line.windows(6).any(|word| word.eq_ignore_ascii_case(b"rule ="))
}

fn is_comment(line: &[u8]) -> bool {
    line.starts_with(b"#") || line.starts_with(b"!")
}

/// Finds the format, and leaves `lines` at the pattern's first line or comment. Also returns the
/// titles: the lines above that belong to no format.
pub(super) fn sniff(lines: &mut Lines<'_>) -> Result<(Kind, Vec<String>)> {
    let (mut held, mut bytes, mut undecided) = (Vec::<Line>::new(), 0, 0);
    let (mut announcement, mut body) = (None, None);
    while let Some(line) = lines.take()? {
        let text = line.text.trim_ascii();
        if text.is_empty() && held.is_empty() {
            continue;
        }
        if !is_comment(text)
            && body.is_none()
            && text.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace() && *byte != 0x1b)
        {
            let cause = "this is not a pattern: it holds binary data (or UTF-16 with no byte order mark)";
            return Err(Error::invalid(cause).at_line(line.number));
        }
        announcement = announced(text).map(|kind| (kind, held.len()));
        let mut settled = announcement.is_some();
        if !settled && !text.is_empty() && !is_comment(text) {
            undecided += 1;
            body = body.or(resembled(text).map(|kind| (kind, held.len())));
            // Runs that end in `$` or `!` are no title, so a header further down is another pattern's.
            settled = text.contains(&b'$') && text.iter().all(|byte| b"0123456789bo.A$! ".contains(byte));
        }
        bytes += line.text.len() + size_of::<Line>();
        held.push(line);
        if settled || undecided > MAX_UNDECIDED || bytes > MAX_HELD {
            break;
        }
    }
    let Some((mut kind, start)) = announcement.or(body) else { return Err(no_pattern(&held, bytes)) };
    if announcement.is_none() && kind == Kind::Plaintext {
        let mut rows = held[start..].iter().map(|line| line.text.trim_ascii()).filter(|text| !is_comment(text));
        if held[start].text.iter().all(|&byte| byte == b'o')
            && rows.any(|row| row.contains(&b'$') || row.ends_with(b"!"))
        {
            kind = Kind::Rle;
        } else if held.iter().any(|line| tagged(line.text.trim_ascii(), "#P").is_some()) {
            kind = Kind::Life105;
        }
    }
    let mut titles = Vec::new();
    let (mut kept, mut in_picture) = (Vec::new(), false);
    for (index, line) in held.into_iter().enumerate() {
        let text = line.text.trim_ascii();
        // In a picture, only what stands above the first comment can be a title.
        in_picture |= kind == Kind::Plaintext && text.starts_with(b"!");
        if index >= start || in_picture || text.starts_with(b"#") || (kind == Kind::Plaintext && text.is_empty()) {
            kept.push(line);
        } else if kind == Kind::Rle && !is_comment(text) && is_damaged_header(text) && announcement.is_none() {
            return Err(super::rle::unreadable_header(text).at_line(line.number));
        } else if !text.is_empty() {
            titles.push(decode(text.strip_prefix(b"!").unwrap_or(text)));
        }
    }
    lines.put_back(kept);
    Ok((kind, titles))
}

fn no_pattern(held: &[Line], bytes: usize) -> Error {
    let mut texts = held.iter().map(|line| (line.number, line.text.trim_ascii()));
    match (texts.find(|(_, text)| !text.is_empty() && !is_comment(text)), held.last()) {
        (Some((number, text)), _) if text.starts_with(b"<") => {
            Error::invalid(format!("this is a web page, not a pattern: {}; download the raw file", quote(text)))
                .at_line(number)
        }
        (Some((number, text)), _) => {
            let formats = "RLE, macrocell, plaintext, Life 1.05, Life 1.06 or MCell";
            Error::invalid(format!("{} starts no pattern in {formats}", quote(text))).at_line(number)
        }
        (None, Some(last)) if bytes > MAX_HELD => {
            Error::invalid("the comments pass the limit of 16 MiB").at_line(last.number)
        }
        (None, Some(last)) => Error::invalid("the file has comments, and no pattern").at_line(last.number),
        (None, None) => Error::invalid("the file is empty").at_line(1),
    }
}
