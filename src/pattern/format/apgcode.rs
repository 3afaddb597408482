//! apgcodes: Catagolue's names for periodic objects, such as `xq4_153`.
//!
//! The cells are cut into strips of five rows, joined by `z`. Each column of a strip is one digit in
//! base 32, with the top cell lowest. `w`, `x` and `y0` to `yz` stand for 2, 3 and 4 to 39 zeros.

use super::apgcode_prefix::Prefix;
use super::header::Header;
use super::lines::{Lines, decode as as_text};
use super::rle::read_tail;
use crate::base::{Error, Offset, Result, quote};
use crate::tree::store::Store;
use crate::tree::{Canvas, Tree};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The part after the underscore, for some cells in one orientation.
pub(crate) fn encode(cells: impl Iterator<Item = (i64, i64)> + Clone) -> String {
    let (left, top) = cells.clone().fold((i64::MAX, i64::MAX), |(left, top), (x, y)| (left.min(x), top.min(y)));
    let mut bits: Vec<_> = cells.map(|(x, y)| ((y - top) / 5, x - left, 1usize << ((y - top) % 5))).collect();
    bits.sort_unstable();
    let (mut code, mut strip, mut column) = (String::new(), 0, 0);
    for digit in bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (this_strip, this_column, _) = digit[0];
        while strip < this_strip {
            code.push('z');
            (strip, column) = (strip + 1, 0);
        }
        while column < this_column {
            let zeros = (this_column - column).min(39);
            match zeros {
                1..=3 => code.push(['0', 'w', 'x'][zeros as usize - 1]),
                _ => code.extend(['y', DIGITS[zeros as usize - 4].into()]),
            }
            column += zeros;
        }
        code.push(DIGITS[digit.iter().map(|cell| cell.2).sum::<usize>()].into());
        column += 1;
    }
    code
}

/// Reads a file whose pattern is a code on a line of its own. The code becomes its name.
pub(super) fn read(lines: &mut Lines<'_>, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let code = loop {
        match lines.next_trimmed()?.ok_or_else(|| Error::invalid("the file is empty"))? {
            ([], _) => {}
            (comment @ [b'#', ..], number) => header.read_rle_line(comment, number)?,
            (code, _) => break as_text(code),
        }
    };
    let tree = paint(&code, header, store)?;
    read_tail(lines, header).map(|()| tree)
}

/// The cells of a code, with their top-left corner at the origin, or centred on a grid.
pub(super) fn paint(code: &str, header: &mut Header, store: &mut Store) -> Result<Tree> {
    let cells = decode(code)?;
    let (width, height) = cells.iter().fold((0, 0), |(width, height), &(x, y)| (width.max(x + 1), height.max(y + 1)));
    let centred = header.grid().map(|_| Offset::new(-(width / 2), -(height / 2)));
    header.name(code.as_bytes())?;
    header.apgcode = Some(code.to_owned());
    Canvas::of_cells(store, &header.position.clone().or(centred).unwrap_or_default(), cells)
}

/// The cells of a whole code.
fn decode(code: &str) -> Result<Vec<(i64, i64)>> {
    let refuse = |cause: &str| Error::invalid(format!("{} is not an apgcode: {cause}", quote(code)));
    let (_, body) = code.split_once('_').ok_or_else(|| refuse("it has no underscore"))?;
    let prefix = Prefix::of(code).filter(|_| !body.is_empty());
    let prefix = prefix.ok_or_else(|| refuse("it should be like xs4_33, xp2_7 or xq4_153"))?;
    let mut digits = body.bytes().map(|byte| DIGITS.iter().position(|&digit| digit == byte).map(|value| value as i64));
    let (mut cells, mut x, mut top) = (Vec::new(), 0, 0);
    while let Some(digit) = digits.next() {
        match digit.ok_or_else(|| refuse("only digits and small letters may follow the underscore"))? {
            32 => x += 2,
            33 => x += 3,
            34 => {
                x +=
                    4 + digits.next().flatten().ok_or_else(|| refuse("`y` needs a digit or a small letter after it"))?
            }
            35 => (x, top) = (0, top + 5),
            column => {
                cells.extend((0..5).filter(|y| column >> y & 1 != 0).map(|y| (x, top + y)));
                x += 1;
            }
        }
    }
    match prefix {
        Prefix::StillLife { population } if population != cells.len() as u64 => {
            Err(refuse(&format!("it says {population} cells, and holds {}", cells.len())))
        }
        _ => Ok(cells),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_every_length_round_trip() {
        for gap in 0..130 {
            let cells = vec![(0, 0), (gap + 1, 0), (3, 11)];
            assert_eq!(decode(&format!("xs3_{}", encode(cells.iter().copied()))).unwrap(), cells);
        }
        assert_eq!(encode([(0, 0), (41, 0)].into_iter()), "1yz01");
    }
}
