//! Generations notation: a two-state rule and a number of states, as in `345/2/4`, `B2/S/C3` or `g3b2s`.

use super::map;
use crate::rule::family::MAX_STATES;

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The rule of the live cells and the digits of the number of states, if some text has both.
pub(crate) fn split(text: &str) -> Option<(String, String)> {
    if let Some(code) = map::strip_prefix(text) {
        // A slash is also a digit of base64.
        let (live, states) = text.rsplit_once('/').filter(|_| !map::is_whole(code))?;
        return (is_number(states) && map::strip_prefix(live).is_some_and(map::is_whole))
            .then(|| (live.to_owned(), states.to_owned()));
    }
    let text = text.split_whitespace().collect::<String>().to_ascii_lowercase().replace('_', "/");
    if let Some(rest) = text.strip_prefix('g') {
        let (states, live) = rest.split_at(rest.find(['b', '/'])?);
        return is_number(states).then(|| (live.trim_start_matches('/').to_owned(), states.to_owned()));
    }
    let (live, last) = text.rsplit_once('/').filter(|(live, _)| live.matches('/').count() == 1)?;
    let last = last.strip_prefix(['c', 'g']).unwrap_or(last);
    let (states, neighbourhood) = last.split_at(last.find(['h', 'v']).unwrap_or(last.len()));
    is_number(states).then(|| (format!("{live}{neighbourhood}"), states.to_owned()))
}

/// The number of states, or the end of a sentence that says what is wrong.
pub(super) fn count_states(digits: &str) -> Result<usize, String> {
    let states = digits.parse().ok().filter(|states| (2..=MAX_STATES).contains(states));
    states.ok_or_else(|| format!("is a Generations rule, which has from 2 to {MAX_STATES} states"))
}

/// Golly's form, from that of the live cells' rule: survivals, births, states, and then any `H` or `V`.
pub(crate) fn name(live: &str, states: usize) -> String {
    let Some((birth, rest)) = live.strip_prefix('B').and_then(|rest| rest.split_once("/S")) else {
        return format!("{live}/{states}");
    };
    let (survival, neighbourhood) = rest.split_at(rest.find(['H', 'V']).unwrap_or(rest.len()));
    format!("{survival}/{birth}/{states}{neighbourhood}")
}
