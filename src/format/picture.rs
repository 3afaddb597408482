//! The formats that draw cells row by row: plaintext and Life 1.05.

use std::io::{self, Read, Write};

use num_traits::ToPrimitive;

use super::header::{Header, point, write_description};
use super::lines::{Lines, after, tagged};
use super::runs::first_character;
use crate::error::{Error, Result, quote};
use crate::geometry::Offset;
use crate::pattern::Pattern;
use crate::store::Store;
use crate::tree::{Canvas, Tree};

/// Paints rows. White space in them means nothing, and is refused where it could be dead cells.
struct Rows<'a> {
    canvas: Canvas<'a>,
    left: i128,
    y: i128,
    has_dots: bool,
    /// That of the first row.
    indentation: Option<usize>,
    /// The first line with a space between each two cells, and whether any row has cells that adjoin.
    spaced: Option<u64>,
    has_adjoining: bool,
}

fn doubtful_spaces(line: u64) -> Error {
    Error::invalid("the spaces in this row could be dead cells or layout; write dead cells as `.`").at_line(line)
}

impl<'a> Rows<'a> {
    fn new(store: &'a mut Store, origin: &Offset) -> Self {
        Self {
            canvas: Canvas::new(store, origin),
            left: 0,
            y: 0,
            has_dots: false,
            indentation: None,
            spaced: None,
            has_adjoining: false,
        }
    }

    fn read(&mut self, line: &[u8], number: u64) -> Result<()> {
        let row = line.trim_ascii();
        let indentation = line.len() - line.trim_ascii_start().len();
        if *self.indentation.get_or_insert(indentation) != indentation && !row.contains(&b'.') {
            return Err(doubtful_spaces(number));
        }
        if row.iter().any(u8::is_ascii_whitespace) {
            self.spaced.get_or_insert(number);
        }
        let is_evenly_spaced = row.iter().enumerate().all(|(at, byte)| byte.is_ascii_whitespace() == (at % 2 == 1));
        self.has_adjoining |= !is_evenly_spaced;
        let (mut x, mut cells) = (0, 0);
        for (at, byte) in row.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
            match byte {
                b'.' => self.has_dots = true,
                b'O' | b'o' | b'*' | b'X' | b'x' => cells |= 1 << (x % 64),
                _ => {
                    let found = quote(first_character(&row[at..]));
                    return Err(Error::invalid(format!("{found} is not a cell (`.` or `O`), in {}", quote(row))));
                }
            }
            x += 1;
            if x % 64 == 0 {
                self.canvas.paint(self.left + x - 64, self.y, std::mem::take(&mut cells))?;
            }
        }
        self.canvas.paint(self.left + x - x % 64, self.y, cells)?;
        self.y += 1;
        Ok(())
    }

    fn finish(self) -> Result<Tree> {
        match self.spaced.filter(|_| !self.has_dots || self.has_adjoining) {
            Some(line) => Err(doubtful_spaces(line)),
            None => self.canvas.finish(),
        }
    }
}

/// Such a row is no comment, and dropping it would lose cells.
fn is_drawn_in_hashes(line: &[u8]) -> bool {
    line.contains(&b'.') && line.iter().all(|byte| b"#.".contains(byte))
}

pub(super) fn read_plaintext(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let mut rows = Rows::new(store, &Offset::default());
    while let Some(line) = lines.take()? {
        match line.text.trim_ascii() {
            [] => rows.y += 1,
            [b'!', text @ ..] => {
                match (after(text.trim_ascii_start(), "Name:"), after(text.trim_ascii_start(), "Author:")) {
                    (Some(name), _) => header.name(name),
                    (_, Some(author)) => header.author(author),
                    _ => header.comment(text),
                }
            }
            comment @ [b'#', ..] if !is_drawn_in_hashes(comment) => header.read_rle_line(comment)?,
            _ => rows.read(&line.text, line.number)?,
        }
    }
    let tree = rows.finish()?;
    // The format has no position, so on a grid it is centred, as an RLE is.
    let position = match (header.position.take(), header.effective_rule().grid().and(tree.bounds(store))) {
        (Some(position), _) => position,
        (None, Some(bounds)) => Offset {
            x: -(&bounds.right - &bounds.left) / 2 - bounds.left,
            y: -(&bounds.bottom - &bounds.top) / 2 - bounds.top,
        },
        (None, None) => Offset::default(),
    };
    Ok(tree.shifted(store, &position)?)
}

pub(super) fn read_life_105(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let mut rows = Rows::new(store, &Offset::default());
    while let Some(line) = lines.take()? {
        let text = line.text.trim_ascii();
        if let Some(position) = tagged(text, "#P") {
            (rows.left, rows.y) = if position.is_empty() { (0, 0) } else { near_point(position)? };
        } else if text.starts_with(b"#") {
            read_life_comment(text, header)?;
        } else if !text.is_empty() {
            rows.read(&line.text, line.number)?;
        }
    }
    if rows.indentation.is_none() {
        return Err(Error::invalid("the header has no cells after it; was the file cut short?"));
    }
    rows.finish()
}

/// Reads a `#` line of Life 1.05 or 1.06, in which a bare `#N` means the normal rule.
pub(super) fn read_life_comment(line: &[u8], header: &mut Header) -> Result<()> {
    match tagged(line, "#R") {
        Some(rule) => header.set_rule(rule)?,
        None if tagged(line, "#N") == Some(b"") || after(line, "#Life").is_some() => {}
        None => header.describe(line),
    }
    Ok(())
}

/// A point that a canvas can check against its reach.
pub(super) fn near_point(text: &[u8]) -> Result<(i128, i128)> {
    let Offset { x, y } = point(text)?;
    let far = i128::MAX / 2;
    let near = |n: num_bigint::BigInt| n.to_i128().map_or(far, |n| n.clamp(-far, far));
    Ok((near(x), near(y)))
}

pub(super) fn write_plaintext(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    // Golly knows the format by the first `!`.
    if pattern.name().is_none() {
        writeln!(out, "!Name:")?;
    }
    write_description(out, &pattern.description, ["!Name: ", "!Author: ", "!"])?;
    let Some(bounds) = pattern.bounding_box() else { return writeln!(out, ".") };
    let (mut row, mut column) = (0, 0);
    pattern.state.tree.try_for_each_cell(&pattern.store, &bounds.corner(), |x, y| {
        if y > row {
            out.write_all(b"\n")?;
            (row + 1..y).try_for_each(|_| out.write_all(b".\n"))?;
            (row, column) = (y, 0);
        }
        io::copy(&mut io::repeat(b'.').take((x - column) as u64), out)?;
        column = x + 1;
        out.write_all(b"O")
    })?;
    writeln!(out)
}
