//! Tells the formats apart by content.

use super::apgcode_prefix::is_apgcode;
use super::description::TextBudget;
use super::lines::{Line, Lines, after, decode};
use super::plaintext::{CLASSIC, Row};
use super::rle::is_rle_header;
use super::script::is_source_code;
use super::tags::position_after;
use crate::base::{Error, Result, quote};

/// How many lines of title may stand above a pattern.
const MAX_UNDECIDED: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Rle,
    Macrocell,
    Picture,
    Life105,
    Life106,
    MCell,
    Apgcode,
}

/// The format that a line names outright.
pub(super) fn announced(line: &[u8]) -> Option<Syntax> {
    match after(line, "#Life").map(<[u8]>::trim_ascii_start) {
        Some(version) if version.starts_with(b"1.05") => Some(Syntax::Life105),
        Some(version) if version.starts_with(b"1.06") => Some(Syntax::Life106),
        _ if after(line, "[M2]").is_some() => Some(Syntax::Macrocell),
        _ if after(line, "#MCell").is_some() => Some(Syntax::MCell),
        _ => is_rle_header(line).then_some(Syntax::Rle),
    }
}

/// The format of which a line looks like the body. One that is mostly right counts, so that a
/// damaged first row is an error and never a title.
fn resembled(line: &[u8]) -> Option<Syntax> {
    let visible = line.iter().filter(|byte| !byte.is_ascii_whitespace()).count();
    let among = |set: &[u8]| line.iter().filter(|byte| set.contains(byte)).count();
    let numbers = line.split(|&byte| byte == b',' || byte.is_ascii_whitespace()).filter(|word| !word.is_empty());
    if is_apgcode(line) {
        None
    } else if among(b"0123456789+-,") == visible && numbers.count() == 2 {
        Some(Syntax::Life106)
    } else if line.contains(&b'$') {
        Some(Syntax::Rle)
    } else if among(b".") + among(CLASSIC.as_bytes()) == visible {
        Some(Syntax::Picture)
    } else if among(b"0123456789") == visible {
        None
    } else if among(b"0123456789BO!") == visible || 4 * among(b"0123456789bo!") > 3 * visible {
        Some(Syntax::Rle)
    } else {
        let letters = line.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
        (2 * among(b".O*") >= visible || (letters > 0 && letters == among(b"O"))).then_some(Syntax::Picture)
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

/// A format, and the place among the held lines at which it starts.
type Start = (Syntax, usize);

/// The lines that were read in search of a pattern.
#[derive(Default)]
struct Opening {
    held: Vec<Line>,
    announcement: Option<Start>,
    /// The first line that resembles a body.
    body: Option<Start>,
}

impl Opening {
    fn read(lines: &mut Lines<'_>, mut budget: TextBudget) -> Result<Self> {
        let (mut opening, mut undecided) = (Self::default(), 0);
        while let Some(line) = lines.take()? {
            let (text, place) = (line.text.trim_ascii(), opening.held.len());
            if text.is_empty() && place == 0 {
                continue;
            }
            let is_binary = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace() && *byte != 0x1b;
            if !is_comment(text) && opening.body.is_none() && text.iter().any(is_binary) {
                let cause = "this is not a pattern: it holds binary data (or UTF-16 with no byte order mark)";
                return Err(Error::invalid(cause).at_line(line.number));
            }
            opening.announcement = announced(text).map(|syntax| (syntax, place));
            let mut settled = opening.announcement.is_some();
            if !settled && !text.is_empty() && !is_comment(text) {
                undecided += 1;
                opening.body = opening.body.or_else(|| resembled(text).map(|syntax| (syntax, place)));
                // Runs that end in `$` or `!` are no title, so a header further down is another pattern's.
                settled = text.contains(&b'$') && text.iter().all(|byte| b"0123456789bo.A$! ".contains(byte));
            }
            let is_full = match budget.add(&line.text) {
                Err(error) if !settled && opening.body.is_none() && (text.is_empty() || is_comment(text)) => {
                    return Err(error);
                }
                outcome => outcome.is_err(),
            };
            opening.held.push(line);
            if settled || undecided > MAX_UNDECIDED || is_full {
                break;
            }
        }
        Ok(opening)
    }

    /// The first line that is an apgcode. Above another pattern it would be a title.
    fn apgcode(&self) -> Option<Start> {
        Some((Syntax::Apgcode, self.held.iter().position(|line| is_apgcode(line.text.trim_ascii()))?))
    }

    /// The only line before any rule file, if it is like `A2BC!`. Under two states that would be taken for a title.
    fn lone_row_of_states(&self, has_many_states: bool) -> Option<Start> {
        let texts = self.held.iter().map(|line| line.text.trim_ascii()).enumerate();
        let mut filled = texts.filter(|(_, text)| !text.is_empty() && !is_comment(text));
        let is_alone =
            |next: Option<(usize, &[u8])>| next.map_or(has_many_states, |(_, text)| after(text, "@RULE ").is_some());
        let (place, text) = filled.next().filter(|_| is_alone(filled.next()))?;
        let is_in_runs = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'A'..=b'X' | b'p'..=b'y');
        text.strip_suffix(b"!")?.iter().all(is_in_runs).then_some((Syntax::Rle, place))
    }

    /// Where the pattern starts, if no line names its format.
    fn guess(&self) -> Option<Start> {
        let texts: Vec<String> = self.held.iter().map(|line| decode(line.text.trim_ascii())).collect();
        let rows: Vec<Row<'_>> = texts.iter().map(|text| Row::new(text)).collect();
        let cells_from = |start: usize| texts[start..].iter().filter(|text| !is_comment(text.as_bytes()));
        let is_rle_from = |start| cells_from(start).any(|text| text.contains('$') || text.ends_with('!'));
        let first_picture = [dblife_start(&texts, &rows), drawing_start(&rows, self.body)].into_iter().flatten().min();
        let start = match (self.body, first_picture) {
            (Some((_, body)), Some(picture)) if picture <= body && !is_rle_from(picture + 1) => picture,
            (None, Some(picture)) => picture,
            (Some((Syntax::Life106, body)), _) if is_under_size(&rows[body..]) => body,
            (Some((Syntax::Picture, body)), _) if texts[body].bytes().all(|byte| byte == b'o') && is_rle_from(body) => {
                return Some((Syntax::Rle, body));
            }
            (Some((Syntax::Picture, body)), _) => body,
            (body, _) => return body,
        };
        let has_blocks = texts.iter().any(|text| position_after(text.as_bytes(), "#P").is_some());
        let size_line =
            rows[..start].iter().rposition(|row| !row.is_empty()).filter(|&at| rows[at].as_size().is_some());
        Some((if has_blocks { Syntax::Life105 } else { Syntax::Picture }, size_line.unwrap_or(start)))
    }
}

/// Whether the first of some lines is a size, and the next a row that is not a pair of coordinates.
fn is_under_size(rows: &[Row<'_>]) -> bool {
    let next = rows[1..].iter().find(|row| !row.is_empty());
    rows[0].as_size().is_some() && next.is_some_and(|row| row.drawn_in().is_some() && !row.is_pair())
}

/// The first line that only dblife has. Counts with no dots would be RLE, but for a `!` comment above.
fn dblife_start(texts: &[String], rows: &[Row<'_>]) -> Option<usize> {
    let first_comment = texts.iter().position(|text| text.starts_with('!')).unwrap_or(usize::MAX);
    let is_plainly_cells = |text: &str| text.contains('.') && text.contains(['O', '*']);
    (0..rows.len()).find(|&at| {
        rows[at].is_offset() || (rows[at].has_counts() && (first_comment < at || is_plainly_cells(&texts[at])))
    })
}

/// The first row of a picture in any two symbols, unless those lines are titles above another `body`.
fn drawing_start(rows: &[Row<'_>], body: Option<Start>) -> Option<usize> {
    // One symbol alone is as likely to be a rule under a title, unless the file has nothing else.
    let drawn_in = |count: usize| {
        rows.iter().enumerate().find_map(|(at, row)| Some((at, row.drawn_in().filter(|found| found.len() == count)?)))
    };
    let is_all_drawn = || rows.iter().all(|row| row.is_empty() || row.drawn_in().is_some() || row.as_size().is_some());
    let (first, symbols) = drawn_in(2).or_else(|| drawn_in(1).filter(|_| is_all_drawn()))?;
    let filled = || rows[first..].iter().filter(|row| !row.is_empty() && !row.starts_with_hash());
    let is_coordinates = 2 * filled().filter(|row| row.is_pair()).count() > filled().count();
    let belongs = |row: &Row<'_>| row.is_mostly(&symbols) && row.as_size().is_none();
    let start = rows[..first].iter().rposition(|row| !belongs(row)).map_or(0, |title| title + 1);
    (!is_coordinates && body.is_none_or(|(_, body)| belongs(&rows[body]))).then_some(start)
}

/// Finds the format, and leaves `lines` at the pattern's first line or comment. Also returns the
/// titles: the lines above that belong to no format.
pub(super) fn sniff(lines: &mut Lines<'_>, has_many_states: bool, memory: u64) -> Result<(Syntax, Vec<String>)> {
    let opening = Opening::read(lines, TextBudget::new(memory))?;
    let start = opening.announcement.or_else(|| opening.lone_row_of_states(has_many_states));
    let start = start.or_else(|| opening.guess()).or_else(|| opening.apgcode());
    let Opening { held, announcement, .. } = opening;
    let above = &held[..start.map_or(held.len(), |(_, start)| start + 1)];
    let is_code = |text: &[u8]| (!is_comment(text) || text.starts_with(b"#!/")) && is_source_code(&decode(text));
    if let Some(line) = above.iter().find(|line| is_code(line.text.trim_ascii())) {
        let cause = format!("{} belongs to a script; run that in Golly, and save the pattern", quote(&line.text));
        return Err(Error::invalid(cause).at_line(line.number));
    }
    if let Some(line) = above.iter().find(|line| after(&line.text, "@RULE ").is_some()) {
        return Err(Error::invalid("this is a rule file, not a pattern").at_line(line.number));
    }
    let Some((syntax, start)) = start else { return Err(no_pattern(&held)) };
    let (mut titles, mut kept, mut in_picture) = (Vec::new(), Vec::new(), false);
    for (index, line) in held.into_iter().enumerate() {
        let text = line.text.trim_ascii();
        // In a picture, only what stands above the first comment can be a title.
        in_picture |= syntax == Syntax::Picture && text.starts_with(b"!");
        // An empty line is a dead row, unless it sets a title apart.
        let is_dead_row = syntax == Syntax::Picture && text.is_empty() && titles.is_empty();
        if index >= start || in_picture || text.starts_with(b"#") || is_dead_row {
            kept.push(line);
        } else if syntax == Syntax::Rle && !is_comment(text) && is_damaged_header(text) && announcement.is_none() {
            return Err(super::rle::unreadable_header(text).at_line(line.number));
        } else if !Row::new(&decode(text)).is_empty() {
            titles.push(decode(text.strip_prefix(b"!").unwrap_or(text)));
        }
    }
    lines.put_back(kept);
    Ok((syntax, titles))
}

fn no_pattern(held: &[Line]) -> Error {
    let mut texts = held.iter().map(|line| (line.number, line.text.trim_ascii()));
    match (texts.find(|(_, text)| !text.is_empty() && !is_comment(text)), held.last()) {
        (Some((number, text)), _) if text.starts_with(b"<") => {
            Error::invalid(format!("this is a web page, not a pattern: {}; download the raw file", quote(text)))
                .at_line(number)
        }
        (Some((number, text)), _) => {
            let formats =
                "RLE, macrocell, Life 1.05, Life 1.06, MCell, an apgcode or rows of symbols such as `.` and `O`";
            Error::invalid(format!("{} starts no pattern in {formats}", quote(text))).at_line(number)
        }
        (None, Some(last)) => Error::invalid("the file has comments, and no pattern").at_line(last.number),
        (None, None) => Error::invalid("the file is empty").at_line(1),
    }
}
