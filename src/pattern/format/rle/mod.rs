//! RLE, with Golly's extension for position and generation.

mod tail;
mod write;

use super::header::Header;
use super::lines::{Line, Lines, after, decode};
use super::run_lengths::{Dialect, Runs};
use super::tags::is_rule;
use crate::base::{Error, Offset, Result, quote};
use crate::tree::store::Store;
use crate::tree::{Canvas, Tree};
pub(super) use tail::read_tail;
#[cfg(feature = "picture")]
pub(crate) use write::state_tags;
pub(super) use write::write;

const LINE_WIDTH: usize = 70;

/// The width and height that the header claims. Real files get them wrong, so they are only hints.
#[derive(Clone, Copy, Default)]
struct Size {
    width: i64,
    height: i64,
}

/// The look of a body's lines while they are all one row.
#[derive(Clone, Copy)]
struct Shape {
    has_several: bool,
    /// Whether the first is far shorter than programs wrap their lines.
    is_short: bool,
    /// That of every line, unless they differ or hold counts.
    length: Option<usize>,
}

impl Shape {
    fn of(line: &[u8]) -> Self {
        let cells = line.split(|&byte| byte == b'!').next().unwrap_or(line);
        Self {
            has_several: false,
            is_short: line.len() < LINE_WIDTH / 2,
            length: (!cells.iter().any(u8::is_ascii_digit)).then_some(cells.len()),
        }
    }

    fn and(self, line: &[u8]) -> Self {
        match line.starts_with(b"!") {
            true => self,
            false => {
                Self { has_several: true, length: self.length.filter(|_| self.length == Self::of(line).length), ..self }
            }
        }
    }

    fn could_be_rows(self, is_closed: bool) -> bool {
        self.has_several && (!is_closed || self.is_short || self.length.is_some())
    }
}

/// Reads the lines above the body, and returns the header's size and the body's first line.
fn read_head(lines: &mut Lines<'_>, header: &mut Header) -> Result<(Size, Line)> {
    let (mut size, mut header_lines) = (Size::default(), 0);
    loop {
        let no_body = || Error::invalid("the header has no cells after it; was the file cut short?");
        let (line, number) = lines.next_trimmed()?.ok_or_else(no_body)?;
        if line.starts_with(b"#") {
            header.read_rle_line(line, number)?;
        } else if is_rle_header(line) && header_lines < 3 {
            header_lines += 1;
            if let Some(text) = read_header(line, number, header, &mut size)? {
                return Ok((size, Line { number, text }));
            }
        } else if !line.is_empty() {
            return Ok((size, Line { number, text: line.to_vec() }));
        }
    }
}

pub(super) fn read(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let (size, first) = read_head(lines, header)?;
    let mut runs = Runs::new(Canvas::new(store, header.first_row.insert(origin(header, size))), Dialect::Rle);
    let (first_line, mut last_line) = (first.number, first.number);
    let mut shape = Some(Shape::of(&first.text));
    let mut rest = runs.read(&first.text, first_line, header)?.map(<[u8]>::to_vec);
    let mut rule_line = None;
    while rest.is_none()
        && rule_line.is_none()
        && let Some((line, number)) = lines.next_trimmed()?
    {
        if after(line, "#CXRLE").is_some() {
            header.keep_as_comment(line, "after the first cells")?;
        } else if line.starts_with(b"#") {
            header.describe(line)?;
        } else if tail::starts_rule(line) {
            rule_line = Some(Line { number, text: line.to_vec() });
        } else if !line.is_empty() {
            shape = shape.filter(|_| runs.rows() == 1).map(|shape| shape.and(line));
            (rest, last_line) = (runs.read(line, number, header)?.map(<[u8]>::to_vec), number);
        }
    }
    let ended = rest.is_some();
    lines.put_back(Vec::from_iter(rest.map(|text| Line { number: last_line, text }).or(rule_line)));
    read_tail(lines, header)?;
    header.rule.take_fault().map_or(Ok(()), Err)?;
    let has_capitals = runs.settle_tags(header)?;
    if header.has_lifelibs_states && header.states.has_any_above_one() {
        return Err(Error::invalid("lifelib's numbering of states is read only in macrocell").at_line(first_line));
    }
    if shape.is_some_and(|shape| shape.could_be_rows(ended)) && runs.rows() == 1 && size.height != 1 {
        let cause = "no `$` ends a row, so these lines could be one row or a picture; end each row with `$`";
        return Err(Error::invalid(cause).at_line(first_line));
    }
    if !ended && runs.rows() < size.height.into() {
        let rows = runs.rows();
        header.note(format!(
            "the file may have been cut short: it has no closing `!`, and {rows} of its {} rows",
            size.height
        ));
    }
    if !ended && runs.met_rare_tags() {
        let cause = "the body has unusual letters and no closing `!`, so they could be cells or text; add the `!`";
        return Err(Error::invalid(cause).at_line(last_line));
    }
    let tree = runs.finish().map_err(|error| error.at_line(last_line))?;
    let tree = if has_capitals { tree.odd_cells(store)? } else { tree };
    if tree.is_empty() && size.width > 0 && size.height > 0 {
        header.note("the header gives a size, but no cell before the first `!` is alive");
    }
    Ok(tree)
}

pub(super) fn unreadable_header(line: &[u8]) -> Error {
    Error::invalid(format!("the header {} is not like `x = 3, y = 3, rule = B3/S23`", quote(line)))
}

/// The key and the rest of some text that starts like `name = `.
fn split_key(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (key, rest) =
        text.split_at(text.iter().take_while(|byte| byte.is_ascii_alphabetic() || **byte == b'_').count());
    Some((key, rest.trim_ascii_start().strip_prefix(b"=")?.trim_ascii_start())).filter(|_| !key.is_empty())
}

/// The length of a value that may hold commas and spaces. It ends at the next key, or where a body
/// follows, which it does if one of the `marks` does.
fn value_length(value: &[u8], marks: &[u8]) -> usize {
    let is_separator = |byte: u8| byte == b',' || byte == b';' || byte.is_ascii_whitespace();
    let next_key = (1..value.len()).find(|&at| is_separator(value[at - 1]) && split_key(&value[at..]).is_some());
    let value = &value[..next_key.unwrap_or(value.len())];
    let word = value.iter().position(u8::is_ascii_whitespace).unwrap_or(value.len());
    if value[word..].iter().any(|byte| marks.contains(byte)) { word } else { value.len() }
}

/// Reads `x = 3, y = 3, rule = B3/S23`, and returns the body if that starts on the same line.
fn read_header(line: &[u8], number: u64, header: &mut Header, size: &mut Size) -> Result<Option<Vec<u8>>> {
    let mut rest = line;
    while let Some((key, value)) = split_key(rest) {
        let key = key.to_ascii_lowercase();
        let length = match &key[..] {
            b"x" | b"y" => value.iter().take_while(|byte| !b",; \t".contains(byte)).count(),
            b"rule" => value_length(value, b"$!"),
            _ => value_length(value, b"$"),
        };
        let text = decode(&value[..length]);
        let text = text.trim_matches([' ', ',', ';', '"']).as_bytes();
        let side = || decode(text).parse().unwrap_or(i64::MAX);
        match &key[..] {
            b"x" | b"y" if text.is_empty() || !text.iter().all(u8::is_ascii_digit) => {
                return Err(unreadable_header(line));
            }
            b"x" => size.width = side(),
            b"y" => size.height = side(),
            b"rule" if text.is_empty() => {}
            b"rule" => header.set_rule(text, number),
            b"name" => header.name(text)?,
            b"author" => header.author(text)?,
            // It is likelier to be a misspelling than to mean nothing.
            _ if key.starts_with(b"ru") || (text.contains(&b'/') && is_rule(text)) => {
                return Err(unreadable_header(line));
            }
            _ => header.keep_as_comment(&[&key[..], b" = ", text].concat(), "in the header")?,
        }
        let tail = &value[length..];
        rest = &tail[tail.iter().take_while(|byte| b",; \t".contains(byte)).count()..];
    }
    match rest {
        [] => Ok(None),
        _ if rest.iter().any(|byte| b"$!".contains(byte)) && !rest.contains(&b'=') => Ok(Some(rest.to_vec())),
        _ => Err(unreadable_header(line)),
    }
}

/// Where the body's first cell goes. On a grid, a pattern that fits is centred.
fn origin(header: &Header, Size { width, height }: Size) -> Offset {
    match (&header.position, header.grid()) {
        (Some(position), _) => position.clone(),
        (None, None) => Offset::default(),
        (None, Some(grid)) => {
            let fits = |size: i64, limit: i64| size > 0 && (limit == 0 || size <= limit);
            let centred = fits(width, grid.width) && fits(height, grid.height);
            let (width, height) = if centred { (width, height) } else { (grid.width, grid.height) };
            Offset::new(-(width / 2), -(height / 2))
        }
    }
}

/// Whether a line starts like `x = 3`.
pub(super) fn is_rle_header(line: &[u8]) -> bool {
    ["x", "y", "rule"].iter().any(|key| after(line, key).is_some_and(|rest| rest.trim_ascii_start().starts_with(b"=")))
}
