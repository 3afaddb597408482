//! RLE, with Golly's extension for position and generation.

use std::io::{self, Write};

use num_traits::Zero;

use super::header::{Header, write_description};
use super::lines::{Lines, after, decode};
use super::runs::{Dialect, Runs};
use super::sniff::is_rle_header;
use super::tags::is_rule;
use crate::error::{Error, Result, quote};
use crate::geometry::{Offset, Rect};
use crate::pattern::Pattern;
use crate::store::Store;
use crate::tree::{Canvas, Tree};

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

/// Reads a line of runs, and tells whether it closed the body.
#[inline]
fn read_body(runs: &mut Runs<'_>, line: &[u8], header: &mut Header) -> Result<bool> {
    Ok(runs.read(line, header)?.inspect(|rest| header.watch_for_edits(rest)).is_some())
}

pub(super) fn read(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let (mut size, mut header_lines) = (Size::default(), 0);
    let first = loop {
        let no_body = || Error::invalid("the header has no cells after it; was the file cut short?");
        let line = lines.next()?.ok_or_else(no_body)?.trim_ascii();
        if line.starts_with(b"#") {
            header.read_rle_line(line)?;
        } else if is_rle_header(line) && header_lines < 3 {
            header_lines += 1;
            if let Some(body) = read_header(line, header, &mut size)? {
                break body;
            }
        } else if !line.is_empty() {
            break line.to_vec();
        }
    };
    let mut runs = Runs::new(Canvas::new(store, &origin(header, size)), Dialect::Rle, header.states);
    let (mut ended, mut last_line) = (read_body(&mut runs, &first, header)?, lines.number());
    let (mut shape, first_line) = (Some(Shape::of(&first)), lines.number());
    while let Some(line) = lines.next()? {
        let line = line.trim_ascii();
        if after(line, "#CXRLE").is_some() {
            header.note("a #CXRLE line after the first cells was ignored");
        } else if line.starts_with(b"#") {
            header.describe(line);
        } else if ended && is_rle_header(line) {
            header.note("the file holds more than one pattern; only the first was read");
        } else if ended {
            header.watch_for_edits(line);
        } else if !line.is_empty() {
            shape = shape.filter(|_| runs.rows() == 1).map(|shape| shape.and(line));
            ended = read_body(&mut runs, line, header)?;
            last_line = lines.number();
        }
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
    let tree = header.settle_states(store, tree)?;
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
fn read_header(line: &[u8], header: &mut Header, size: &mut Size) -> Result<Option<Vec<u8>>> {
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
            b"rule" => header.set_rule(text)?,
            b"name" => header.name(text),
            b"author" => header.author(text),
            // It is likelier to be a misspelling than to mean nothing.
            _ if key.starts_with(b"ru") || (text.contains(&b'/') && is_rule(text)) => {
                return Err(unreadable_header(line));
            }
            _ => header.note(format!("the key {} in the header was ignored", quote(key))),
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
    match (&header.position, header.effective_rule().grid()) {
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

/// Writes runs, and breaks lines between them.
struct RunWriter<W> {
    out: W,
    line: Vec<u8>,
}

impl<W: Write> RunWriter<W> {
    #[inline]
    fn run(&mut self, count: i128, tag: &str) -> io::Result<()> {
        let start = self.line.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.line.push(b'0' + count as u8),
            _ => write!(self.line, "{count}")?,
        }
        tag.bytes().for_each(|byte| self.line.push(byte));
        if self.line.len() > LINE_WIDTH {
            self.out.write_all(&self.line[..start])?;
            self.out.write_all(b"\n")?;
            self.line.drain(..start);
        }
        Ok(())
    }
}

/// The tag of each state of a rule.
pub(crate) fn state_tags(states: usize) -> Vec<String> {
    const LETTERS: u8 = 24;
    let tag =
        |state: u8| match state.checked_sub(1).map(|number| (number / LETTERS, char::from(b'A' + number % LETTERS))) {
            _ if states == 2 => (if state == 0 { "b" } else { "o" }).to_owned(),
            None => ".".to_owned(),
            Some((0, letter)) => letter.to_string(),
            Some((laps, letter)) => format!("{}{letter}", char::from(b'p' + laps - 1)),
        };
    (0..=u8::MAX).take(states).map(tag).collect()
}

pub(super) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    let bounds = pattern.bounding_box().unwrap_or(Rect::from_edges(0, 0, 0, 0));
    // Golly honours this line only at the very top.
    write!(out, "#CXRLE Pos={},{}", bounds.left, bounds.top)?;
    if !pattern.state.generation.is_zero() {
        write!(out, " Gen={}", pattern.state.generation)?;
    }
    writeln!(out)?;
    write_description(out, &pattern.description, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x = {}, y = {}, rule = {}", bounds.width(), bounds.height(), pattern.rule())?;
    let (mut writer, tags) = (RunWriter { out, line: Vec::new() }, state_tags(pattern.rule().states()));
    // The run in hand ends before (`end`, `row`).
    let (mut row, mut end, mut length, mut held) = (0, 0, 0, 0);
    pattern.state.tree.try_for_each_run(&pattern.store(), &bounds.corner(), |x, y, count, state| {
        if (x, y, state) != (end, row, held) {
            writer.run(std::mem::take(&mut length), &tags[usize::from(held)])?;
            writer.run(y - row, "$")?;
            writer.run(if y == row { x - end } else { x }, &tags[0])?;
        }
        (row, end, length, held) = (y, x + count as i128, length + count as i128, state);
        io::Result::Ok(())
    })?;
    writer.run(length, &tags[usize::from(held)])?;
    writer.run(1, "!")?;
    writer.line.push(b'\n');
    writer.out.write_all(&writer.line)
}
