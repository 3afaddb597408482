//! MAP notation: the transition table itself, in base64.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use crate::rule::Rule;
use crate::rule::table::{ALL_ALIVE, CENTRE, Table};

/// The cells that index each size of table, from its highest bit.
const MOORE: &[usize] = &[256, 128, 64, 32, 16, 8, 4, 2, 1];
/// S SE W centre E NW N, as measured in Golly.
const HEXAGONAL: &[usize] = &[2, 1, 32, 16, 8, 256, 128];
/// NW N W centre E S SE, which is how Golly reads the same table under Generations, History and Super.
const HEXAGONAL_WITH_STATES: &[usize] = &[256, 128, 32, 16, 8, 2, 1];
const VON_NEUMANN: &[usize] = &[128, 32, 16, 8, 2];

const BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// What follows `MAP`, if the rule starts with that.
pub(crate) fn strip_prefix(text: &str) -> Option<&str> {
    text.split_at_checked(3).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("map")).map(|(_, code)| code)
}

fn unpadded(code: &str) -> &str {
    code.strip_suffix("==").unwrap_or(code)
}

fn cells_of(code: &str) -> Option<&'static [usize]> {
    match unpadded(code).len() {
        86 => Some(MOORE),
        22 => Some(HEXAGONAL),
        6 => Some(VON_NEUMANN),
        _ => None,
    }
}

/// Any rule of two states, as `MAP` and the table for a ring of neighbours.
pub(crate) fn name(table: Table, ring: usize) -> String {
    let smaller = [HEXAGONAL, VON_NEUMANN].into_iter().find(|cells| ring_of(cells) == ring);
    spelled(table, smaller.unwrap_or(MOORE)).name
}

fn ring_of(cells: &[usize]) -> usize {
    cells.iter().sum::<usize>() ^ CENTRE
}

/// Whether a code is as long as some table.
pub(crate) fn is_whole(code: &str) -> bool {
    cells_of(code).is_some()
}

fn index(cells: &[usize], neighbourhood: usize) -> usize {
    cells.iter().fold(0, |index, cell| index << 1 | usize::from(neighbourhood & cell != 0))
}

fn spelled(table: Table, cells: &[usize]) -> Rule {
    let mut bytes = vec![0u8; (1 << cells.len()) / 8];
    let alive = (0..=ALL_ALIVE).filter(|&neighbourhood| table.get(neighbourhood));
    alive.map(|neighbourhood| index(cells, neighbourhood)).for_each(|index| bytes[index / 8] |= 0x80 >> (index % 8));
    Rule::spelled(format!("MAP{}", BASE64.encode(&bytes)), table, ring_of(cells))
}

/// `states` is the number that Generations notation or a suffix gives. The error is the end of a sentence that says what is wrong.
pub(crate) fn parse(code: &str, states: Option<usize>) -> Result<Rule, String> {
    let (usual, code) = (cells_of(code), unpadded(code));
    let usual = usual.ok_or_else(|| format!("has {} characters after MAP, not 86, 22 or 6", code.len()))?;
    let cells = if usual == HEXAGONAL && states.is_some() { HEXAGONAL_WITH_STATES } else { usual };
    let bytes = BASE64.decode(code).map_err(|_| "is not base64 after MAP")?;
    let table = Table::from_fn(|neighbourhood| {
        let index = index(cells, neighbourhood);
        bytes[index / 8] << (index % 8) & 0x80 != 0
    });
    // A rule of two states goes by its two-state name.
    Ok(spelled(table, if states == Some(2) { usual } else { cells }))
}
