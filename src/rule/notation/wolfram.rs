//! Wolfram's one-dimensional rules, as Golly runs them: each generation draws the next row down.

use crate::rule::Rule;
use crate::rule::table::{CENTRE, RING, Table};

/// The digits after `W`, if the rule is just those.
pub(crate) fn strip_prefix(text: &str) -> Option<&str> {
    text.strip_prefix(['W', 'w'])
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The error is the end of a sentence that says what is wrong.
pub(crate) fn parse(digits: &str) -> Result<Rule, String> {
    /// The three cells above are the highest bits of a neighbourhood.
    const ROW_ABOVE: usize = 6;
    let number: u8 = digits.parse().map_err(|_| "is past the last Wolfram rule, W255")?;
    if number % 2 == 1 {
        return Err("is an odd Wolfram rule, which would fill every row at once; only even ones are supported".into());
    }
    let table = Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> ROW_ABOVE) & 1 != 0);
    Ok(Rule::spelled(format!("W{number}"), table, RING))
}
