//! apgcodes: Catagolue's names for periodic objects, such as `xq4_153`.
//!
//! The cells are cut into strips of five rows, joined by `z`. Each column of a strip is one digit in
//! base 32, with the top cell lowest. `w`, `x` and `y0` to `yz` stand for 2, 3 and 4 to 39 zeros.
//!
//! Under a rule of many states, each [layer](super::lifelib_states) of the cells is written so, after an underscore of its own.

use std::collections::BTreeMap;

use super::apgcode_prefix::Prefix;
use super::header::Header;
use super::lifelib_states::state_in_golly;
use super::lines::{Lines, decode as as_text};
use super::rle::read_tail;
use crate::base::{Error, Offset, Result, quote};
use crate::rule::Rule;
use crate::tree::store::Store;
use crate::tree::{Canvas, Tree};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The part after the prefix's underscore, for some cells in one orientation, counted from the corner of their box. Each has a bit for each layer that it is in.
pub(crate) fn encode(cells: impl Iterator<Item = (i64, i64, u16)> + Clone) -> String {
    let layers = cells.clone().fold(1, |all, (_, _, own)| all | own);
    let mut code = String::new();
    for layer in 0..=layers.ilog2() {
        code.extend((layer > 0).then_some('_'));
        let (start, within) = (code.len(), cells.clone().filter(|(_, _, layers)| layers >> layer & 1 != 0));
        encode_layer(within.map(|(x, y, _)| (x, y)), &mut code);
        code.extend((code.len() == start).then_some('0'));
    }
    code
}

/// Coordinates are below 2^29.
fn encode_layer(cells: impl Iterator<Item = (i64, i64)>, code: &mut String) {
    // A cell's strip, column and bit are packed into one number, since those sort fastest.
    let mut bits = Vec::with_capacity(cells.size_hint().1.unwrap_or(0));
    bits.extend(cells.map(|(x, y)| (y / 5) << 34 | x << 5 | 1 << (y % 5)));
    bits.sort_unstable();
    let (mut strip, mut column) = (0, 0);
    for digit in bits.chunk_by(|a, b| a >> 5 == b >> 5) {
        let (this_strip, this_column) = (digit[0] >> 34, digit[0] >> 5 & ((1 << 29) - 1));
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
        code.push(DIGITS[digit.iter().map(|cell| *cell as usize % 32).sum::<usize>()].into());
        column += 1;
    }
}

/// The cells that a well-formed code draws, alive or dying.
pub(crate) fn population(code: &str) -> u64 {
    let (mut cells, mut layer, mut bytes) = (0, 0, code.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'_' => layer += 1,
            b'y' if layer > 0 => drop(bytes.next()),
            _ if matches!(layer, 1 | 2) => cells += char::from(byte).to_digit(32).map_or(0, u32::count_ones),
            _ => {}
        }
    }
    cells.into()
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
    let cells = decode(code, &header.effective_rule())?;
    let (width, height) =
        cells.iter().fold((0, 0), |(width, height), &((x, y), _)| (width.max(x + 1), height.max(y + 1)));
    // A code starts from an even triangle.
    let even = |corner: Offset| corner.minus(&Offset::new(u8::from(header.effective_rule().is_odd_cell(&corner)), 0));
    let centred = header.grid().map(|_| even(Offset::new(-(width / 2), -(height / 2))));
    header.name(code.as_bytes())?;
    header.apgcode = Some(code.to_owned());
    Canvas::of_states(store, &header.position.clone().or(centred).unwrap_or_default(), cells)
}

/// The cells of a whole code, each with its state.
fn decode(code: &str, rule: &Rule) -> Result<Vec<((i64, i64), u8)>> {
    let refuse = |cause: &str| Error::invalid(format!("{} is not an apgcode: {cause}", quote(code)));
    let (_, body) = code.split_once('_').ok_or_else(|| refuse("it has no underscore"))?;
    let prefix = Prefix::of(code).filter(|_| !body.split('_').any(str::is_empty));
    let prefix = prefix.ok_or_else(|| refuse("it should be like xs4_33, xp2_7 or xq4_153"))?;
    if body.contains('_') && !rule.has_many_states() {
        return Err(Error::invalid(format!(
            "{} has several layers, as in a rule of many states, and the rule is {rule}",
            quote(code)
        )));
    }
    let mut cells = BTreeMap::<(i64, i64), u64>::new();
    for (text, layer) in body.split('_').zip(0..) {
        let bit = 1u64.checked_shl(layer).ok_or_else(|| refuse("it has too many layers"))?;
        decode_layer(text, |cell| *cells.entry(cell).or_default() |= bit).map_err(refuse)?;
    }
    match prefix {
        Prefix::StillLife { population } if population != cells.len() as u64 => {
            Err(refuse(&format!("it says {population} cells, and holds {}", cells.len())))
        }
        _ => cells.into_iter().map(|(cell, layers)| Ok((cell, state_in_golly(layers, rule)? as u8))).collect(),
    }
}

fn decode_layer(text: &str, mut visit: impl FnMut((i64, i64))) -> Result<(), &'static str> {
    let mut digits = text.bytes().map(|byte| DIGITS.iter().position(|&digit| digit == byte).map(|value| value as i64));
    let (mut x, mut top) = (0, 0);
    while let Some(digit) = digits.next() {
        match digit.ok_or("only digits and small letters may follow the underscore")? {
            32 => x += 2,
            33 => x += 3,
            34 => x += 4 + digits.next().flatten().ok_or("`y` needs a digit or a small letter after it")?,
            35 => (x, top) = (0, top + 5),
            column => {
                (0..5).filter(|y| column >> y & 1 != 0).for_each(|y| visit((x, top + y)));
                x += 1;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_of_every_length_round_trip() {
        for gap in 0..130 {
            let cells = [(0, 0), (gap + 4, 0), (3, 11)];
            let code = format!("xs3_{}", encode(cells.into_iter().map(|(x, y)| (x, y, 1))));
            assert_eq!(decode(&code, &Rule::default()).unwrap(), [0, 2, 1].map(|place| (cells[place], 1)));
            assert_eq!(population(&code), 3);
        }
        assert_eq!(encode([(0, 0, 1), (41, 0, 1)].into_iter()), "1yz01");
    }
}
