//! MAP notation: the transition table itself, in base64.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::table::Table;

/// The cells that index each size of table, from its highest bit.
const MOORE: &[usize] = &[256, 128, 64, 32, 16, 8, 4, 2, 1];
/// S SE W centre E NW N, as measured in Golly.
const HEXAGONAL: &[usize] = &[2, 1, 32, 16, 8, 256, 128];
const VON_NEUMANN: &[usize] = &[128, 32, 16, 8, 2];

const BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// What follows `MAP`, if the rule starts with that.
pub(super) fn strip_prefix(text: &str) -> Option<&str> {
    text.split_at_checked(3).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("map")).map(|(_, code)| code)
}

/// The canonical name and the table, or the end of a sentence that says what is wrong.
pub(super) fn parse(code: &str) -> Result<(String, Table), String> {
    let code = code.strip_suffix("==").unwrap_or(code);
    let cells = match code.len() {
        86 => MOORE,
        22 => HEXAGONAL,
        6 => VON_NEUMANN,
        length => return Err(format!("has {length} characters after MAP, not 86, 22 or 6")),
    };
    let bytes = BASE64.decode(code).map_err(|_| "is not base64 after MAP")?;
    let table = Table::from_fn(|neighbourhood| {
        let index = cells.iter().fold(0, |index, cell| index << 1 | usize::from(neighbourhood & cell != 0));
        bytes[index / 8] << (index % 8) & 0x80 != 0
    });
    Ok((format!("MAP{}", BASE64.encode(&bytes)), table))
}
