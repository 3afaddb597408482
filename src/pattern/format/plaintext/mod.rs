//! The formats that draw cells row by row in two symbols: plaintext, dblife, Life 1.05 and matrices.

mod legend;
mod row;
mod rows;

use std::io::{self, Read, Write};

use num_bigint::BigInt;

use super::description::write_description;
use super::header::{Header, near_point, read_life_tag};
use super::lines::{Line, Lines, after, decode};
use super::tags::{check_no_error_value, position_after};
use crate::base::{Error, Offset, Result, quote};
use crate::pattern::Pattern;
use crate::tree::store::Store;
use crate::tree::{Canvas, Tree};
pub(super) use legend::CLASSIC;
use legend::Legend;
pub(super) use row::Row;
use rows::Rows;

/// A picture's conventions are judged by this many rows, or as many as fill this many bytes.
const SURVEYED_ROWS: usize = 200;
const SURVEYED_BYTES: usize = 4 << 20;

const HASHES_IN_DOUBT: &str = "this line of `#` could be live cells or a comment";

/// What a look at the first rows has shown.
#[derive(Default)]
struct Survey {
    /// Those of the rows that do not start with `#`, and of those that do and are drawn in it.
    symbols: Vec<char>,
    hashed_symbols: Vec<char>,
    has_counts: bool,
}

/// Whether a line that starts with `#` could be cells drawn in it.
fn is_drawn_in_hashes(row: &Row<'_>) -> bool {
    row.drawn_in().is_some_and(|symbols| symbols.iter().all(|&symbol| symbol == '#' || legend::is_light(symbol)))
}

impl Survey {
    fn of(lines: &mut Lines<'_>) -> Result<Self> {
        let (mut survey, mut held, mut rows, mut bytes) = (Self::default(), Vec::new(), 0, 0);
        let mut is_at_words = false;
        while rows < SURVEYED_ROWS && bytes < SURVEYED_BYTES && !is_at_words {
            let Some(line) = lines.take()? else { break };
            let text = decode(&line.text);
            let row = Row::new(&text);
            match text.trim_start().chars().next() {
                Some('#') if is_drawn_in_hashes(&row) => {
                    survey.hashed_symbols.extend(row.symbols().unwrap_or_default())
                }
                None | Some('!' | '#') => {}
                _ if rows > 0 && row.is_words() => is_at_words = true,
                _ if row.is_offset() || (rows == 0 && row.as_size().is_some()) => {}
                _ => {
                    survey.has_counts |= row.has_counts();
                    survey.symbols.extend(row.symbols().unwrap_or_default());
                    rows += 1;
                }
            }
            bytes += line.text.len() + size_of::<Line>();
            held.push(line);
        }
        lines.put_back(held);
        Ok(survey)
    }
}

/// Reads the lines that all pictures have: rows, and `#` comments that may look like them.
struct Picture<'a> {
    rows: Rows<'a>,
    /// Whether `#` is the live symbol.
    is_in_hashes: bool,
    /// The line of the last `#` comment above the first row.
    heading: Option<u64>,
    /// The first line since the last row that would be ambiguous if a row followed, and why.
    doubt: Option<(u64, &'static str)>,
}

impl<'a> Picture<'a> {
    fn new(lines: &mut Lines<'_>, store: &'a mut Store) -> Result<Self> {
        let Survey { symbols, hashed_symbols, has_counts } = Survey::of(lines)?;
        let legend = Legend::new(&symbols);
        let is_in_hashes = symbols.iter().all(|&symbol| symbol == '#' || legend.means_dead(symbol));
        let legend = if is_in_hashes { Legend::new(&[symbols, hashed_symbols].concat()) } else { legend };
        let rows = Rows::new(Canvas::new(store, &Offset::default()), legend, has_counts);
        Ok(Self { rows, is_in_hashes, heading: None, doubt: None })
    }

    /// Whether a line that starts with `#` is a comment. Dropping a row, even a damaged one, would lose cells.
    fn is_comment(&mut self, row: &Row<'_>, text: &[u8], line: u64) -> bool {
        let (has_begun, is_drawn) = (self.rows.has_begun(), is_drawn_in_hashes(row));
        let has_dots = text.contains(&b'.');
        if !self.is_in_hashes {
            if is_drawn && text.len() > 1 && (has_begun || has_dots) {
                self.doubt.get_or_insert((line, HASHES_IN_DOUBT));
            }
            return !(is_drawn && has_begun && has_dots);
        }
        let starts_with_word = text[1..].trim_ascii_start().first().is_some_and(u8::is_ascii_alphanumeric);
        let is_damaged = (has_dots && row.is_mostly(&['#', '.']) && text.len() > 3) || (has_begun && !starts_with_word);
        if is_drawn || is_damaged {
            return false;
        }
        if !has_begun {
            self.heading = Some(line);
        } else if self.rows.legend.dead.is_none() {
            // All above it is `#`, which may be a banner.
            self.doubt.get_or_insert((line - 1, HASHES_IN_DOUBT));
        }
        true
    }

    fn read_row(&mut self, row: &Row<'_>, line: u64) -> Result<()> {
        if let Some((line, cause)) = self.doubt {
            return Err(Error::invalid(cause).at_line(line));
        }
        // A line of `#` right under a heading may underline it, unless the next row is just as long.
        let underline = self.heading.map(|heading| heading + 1).filter(|&underline| underline + 1 == line);
        let is_solid_so_far = self.rows.has_begun() && self.rows.legend.dead.is_none();
        match underline {
            Some(line) if is_solid_so_far && self.rows.width != row.width() => {
                Err(Error::invalid(HASHES_IN_DOUBT).at_line(line))
            }
            _ => self.rows.read(row, line),
        }
    }

    /// Whether a line is words below the picture, whose last row ended at `height`. Right under a table, it could be a
    /// damaged row.
    fn ends_at(&self, row: &Row<'_>, height: i128) -> bool {
        let is_apart = self.rows.y > height;
        self.rows.has_begun() && row.is_words() && (is_apart || (row.has_spaces() && self.rows.is_packed()))
    }

    /// In plaintext it is a dead row. Other pictures write those out, and leave blank lines for layout.
    fn skip_blank_line(&mut self, line: u64) {
        self.rows.y += 1;
        if self.rows.has_begun() && self.rows.legend.dead.is_some_and(|dead| dead != '.') {
            self.doubt.get_or_insert((line, "this empty line could be a dead row or layout; remove it or fill it in"));
        }
    }
}

pub(super) fn read_picture(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let (mut picture, mut stated_size, mut height) = (Picture::new(lines, store)?, None, 0);
    while let Some(line) = lines.take()? {
        let text = decode(&line.text);
        let row = Row::new(&text);
        check_no_error_value(&line.text)?;
        match line.text.trim_ascii() {
            [] if stated_size.is_some() && !picture.rows.has_begun() => {}
            [] => picture.skip_blank_line(line.number),
            [b'!', comment @ ..] => read_plaintext_comment(comment, header)?,
            comment @ [b'#', ..] if picture.is_comment(&row, comment, line.number) => {
                header.read_rle_line(comment, line.number)?
            }
            _ if row.is_empty() || (!picture.rows.has_begun() && row.is_offset()) => {}
            _ if !picture.rows.has_begun() && stated_size.is_none() && row.as_size().is_some() => {
                (stated_size, picture.rows.y) = (row.as_size(), 0);
            }
            _ if picture.ends_at(&row, height) => read_messages(line, lines, header)?,
            _ => {
                picture.read_row(&row, line.number)?;
                height = picture.rows.y;
            }
        }
    }
    // Blank lines at the end may or may not be rows.
    let (width, heights) = (picture.rows.width, height..=picture.rows.y);
    let tree = picture.rows.finish(header)?;
    if let Some([a, b]) = stated_size.map(|size| size.map(i128::from))
        && ![(a, b), (b, a)].contains(&(height, width))
    {
        header.note(format!("the first line gives a size of {a} by {b}, but there are {height} rows of {width}"));
    }
    // There is no position, so on a grid it is centred, as an RLE is. One that fills the grid has its margins.
    let centring = |fills: bool, size: i64, first: BigInt, end: BigInt| match fills {
        true => BigInt::from(-(size / 2)),
        false => -(end - &first) / 2 - first,
    };
    let position = match (header.position.clone(), header.grid().zip(tree.bounds(store))) {
        (Some(position), _) => position,
        (None, Some((grid, bounds))) => Offset {
            x: centring(width == grid.width.into(), grid.width, bounds.left, bounds.right),
            y: centring(heights.contains(&grid.height.into()), grid.height, bounds.top, bounds.bottom),
        },
        (None, None) => Offset::default(),
    };
    Ok(tree.shifted(store, header.first_row.insert(position))?)
}

/// Reads the text below a picture, such as a search program's messages, as comments.
fn read_messages(first: Line, lines: &mut Lines<'_>, header: &mut Header) -> Result<()> {
    header.note(format!("the text below the pattern, from {}, was read as a comment", quote(&first.text)));
    header.comment(&first.text)?;
    while let Some((line, _)) = lines.next_trimmed()? {
        if Row::new(&decode(line)).drawn_in().is_some_and(|symbols| symbols.len() == 2) {
            let cause = "has rows above and below it, which could be one pattern or two; remove it, or one of them";
            return Err(Error::invalid(format!("{} {cause}", quote(&first.text))).at_line(first.number));
        }
        if !line.is_empty() {
            header.comment(line)?;
        }
    }
    Ok(())
}

fn read_plaintext_comment(text: &[u8], header: &mut Header) -> Result<()> {
    match (after(text.trim_ascii_start(), "Name:"), after(text.trim_ascii_start(), "Author:")) {
        (Some(name), _) => header.name(name),
        (_, Some(author)) => header.author(author),
        _ => header.comment(text),
    }
}

/// Blocks of rows, each at its `#P`. Some old files list coordinates instead.
pub(super) fn read_life_105(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let mut picture = Picture::new(lines, store)?;
    while let Some(line) = lines.take()? {
        let (text, decoded) = (line.text.trim_ascii(), decode(&line.text));
        let row = Row::new(&decoded);
        if let Some(position) = position_after(text, "#P") {
            (picture.rows.left, picture.rows.y) = if position.is_empty() { (0, 0) } else { near_point(position)? };
            picture.doubt = None;
        } else if text.starts_with(b"#") && picture.is_comment(&row, text, line.number) {
            read_life_tag(text, line.number, header)?;
        } else if let Ok(cell) = near_point(text) {
            if (picture.rows.left, picture.rows.y) != (0, 0) {
                return Err(Error::invalid("these coordinates could count from the origin or from the last `#P`"));
            }
            picture.rows.plot(cell)?;
        } else if !text.is_empty() {
            picture.read_row(&row, line.number)?;
        }
    }
    if !picture.rows.has_begun() {
        return Err(Error::invalid("the header has no cells after it; was the file cut short?"));
    }
    picture.rows.finish(header)
}

pub(super) fn write_plaintext(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    // Golly knows the format by the first `!`.
    if pattern.name().is_none() {
        writeln!(out, "!Name:")?;
    }
    write_description(out, &pattern.description, ["!Name: ", "!Author: ", "!"])?;
    let Some(bounds) = pattern.bounding_box() else { return writeln!(out, ".") };
    let (mut row, mut column) = (0, 0);
    pattern.state.tree.try_for_each_cell(&pattern.store(), &bounds.corner(), |x, y, _| {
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
