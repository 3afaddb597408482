//! The notations of Larger than Life, each of which is given here for Bosco's rule.
//!
//! | Notation | Example | Does a cell count itself? |
//! |---|---|---|
//! | Mirek Wójtowicz's | `R5,C0,M1,S34..58,B34..45,NM` | With `M1` |
//! | Kellie Evans's | `5,34,45,34,58` | Yes |
//! | HROT | `R5,C0,S33-57,B34-45` | No |
//! | lifelib's | `r5b34t45s34t58` | Yes |

use std::iter::Peekable;
use std::ops::RangeInclusive;
use std::str::Split;
use std::sync::Arc;

use crate::base::quote;
use crate::rule::family::{Family, MAX_STATES};
use crate::rule::larger::{Counts, LargerThanLife, Neighbourhood, Shape};
use crate::rule::table::{RING, Table, neighbour_bit};
use crate::rule::tabulated::{Formula, Transitions};
use crate::rule::{Rule, Tiling};

const MAX_RANGE: i64 = 500;
const MAX_TRIANGULAR_RANGE: i64 = 250;
const MAX_GAUSSIAN_RANGE: i64 = 50;

const SHAPES: [(&str, Shape); 15] = [
    ("M", Shape::Moore),
    ("N", Shape::VonNeumann),
    ("C", Shape::Circular),
    ("2", Shape::Euclidean),
    ("B", Shape::Checkerboard),
    ("D", Shape::AlignedCheckerboard),
    ("+", Shape::Cross),
    ("X", Shape::Saltire),
    ("*", Shape::Star),
    ("#", Shape::Hash),
    ("H", Shape::Hexagonal),
    ("A", Shape::Asterisk),
    ("3", Shape::Tripod),
    ("L", Shape::Triangular),
    ("G", Shape::Gaussian),
];

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The rule that some text spells, if it starts as one of these notations does. The error is the end of a sentence.
pub(super) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let text = text.split_whitespace().collect::<String>().to_ascii_uppercase();
    let text = of_evans(&text).or_else(|| of_lifelib(&text)).unwrap_or(text);
    let (range, _) = text.strip_prefix('R')?.split_once(',')?;
    is_number(range).then(|| Fields(text.split(',').peekable()).rule())
}

fn of_evans(text: &str) -> Option<String> {
    let numbers: [&str; 5] = Vec::from_iter(text.split(',')).try_into().ok()?;
    numbers.into_iter().all(is_number).then(|| totalistic("0", numbers))
}

/// It has `g` and the number of states in front, if there are more than two.
fn of_lifelib(text: &str) -> Option<String> {
    let (states, rest) =
        text.strip_prefix('G').map_or(Some(("0", text)), |rest| rest.split_at_checked(rest.find('R')?))?;
    let numbers: [&str; 5] = Vec::from_iter(rest.split(char::is_alphabetic).skip(1)).try_into().ok()?;
    let is_whole = rest.chars().filter(|character| !character.is_ascii_digit()).eq("RBTST".chars());
    (is_whole && rest.starts_with('R') && is_number(states)).then(|| totalistic(states, numbers))
}

fn totalistic(states: &str, [range, least_birth, most_birth, least_survival, most_survival]: [&str; 5]) -> String {
    format!("R{range},C{states},M1,S{least_survival}..{most_survival},B{least_birth}..{most_birth},NM")
}

/// What stands between the commas, in capitals.
struct Fields<'a>(Peekable<Split<'a, char>>);

impl<'a> Fields<'a> {
    /// What follows a letter in the next field, if that starts with it.
    fn optional(&mut self, letter: char) -> Option<&'a str> {
        self.0.next_if(|field| field.starts_with(letter)).map(|field| &field[1..])
    }

    fn required(&mut self, letter: char, meaning: &str) -> Result<&'a str, String> {
        self.optional(letter).ok_or_else(|| match self.0.peek() {
            Some(field) => format!("has {} where {letter} and {meaning} should be", quote(field)),
            None => format!("ends before {letter} and {meaning}"),
        })
    }

    /// A list such as `S2,5-7`, or an interval such as `S5..7`.
    fn counts(&mut self, letter: char, meaning: &str) -> Result<Vec<RangeInclusive<i64>>, String> {
        let first = Some(self.required(letter, meaning)?).filter(|first| !first.is_empty());
        let more =
            std::iter::from_fn(|| self.0.next_if(|field| field.starts_with(|first: char| first.is_ascii_digit())));
        let interval = |text: &str| {
            let (low, high) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
            match [low, high].map(|digits| digits.parse::<u32>().ok().filter(|_| is_number(digits))) {
                [Some(low), Some(high)] if low <= high => Ok(low.into()..=high.into()),
                [Some(_), Some(_)] => {
                    Err(format!("has {} after {letter}, whose ends are the wrong way round", quote(text)))
                }
                _ => Err(format!(
                    "has {} after {letter}, which is no count of neighbours or interval of them",
                    quote(text)
                )),
            }
        };
        first.into_iter().chain(more).map(interval).collect()
    }

    fn rule(mut self) -> Result<Rule, String> {
        let range = number('R', self.required('R', "the range")?, 1..=MAX_RANGE, "the range")?;
        let states = self.required('C', "the number of states")?;
        let states = number('C', states, 0..=MAX_STATES as i64, "the number of states")?.max(2) as usize;
        let middle = self.optional('M').map(|digit| number('M', digit, 0..=1, "what a cell counts itself for"));
        let middle = middle.transpose()?;
        let survival = self.counts('S', "the counts for a survival")?;
        let birth = self.counts('B', "the counts for a birth")?;
        let spelled = match self.0.peek() {
            Some(_) => Vec::from_iter([self.required('N', "the neighbourhood")?].into_iter().chain(self.0)).join(","),
            None => "M".to_owned(),
        };
        let (neighbourhood, state_weights) = neighbourhood(&spelled, range, states)?;

        let own = neighbourhood.weight(0, 0);
        let own_as_written = match neighbourhood.shape {
            _ if spelled.starts_with('W') => own,
            Shape::Gaussian => own + middle.unwrap_or(0),
            _ => middle.unwrap_or(0),
        };
        let heaviest = state_weights.iter().flatten().copied().max().unwrap_or(1);
        let most = neighbourhood.weights().map(|(_, weight)| weight.max(0)).sum::<i64>() * i64::from(heaviest);
        let most = most + own_as_written - own + if spelled.starts_with('W') { middle.unwrap_or(0) } else { 0 };
        for (letter, counts) in [('S', &survival), ('B', &birth)] {
            if let Some(count) = counts.iter().map(|counts| *counts.end()).find(|&count| count > most) {
                return Err(format!("counts {count} neighbours after {letter}, but a cell has only {most}"));
            }
        }

        let (survival, birth) = (Counts::from_iter(survival), Counts::from_iter(birth));
        let written_states = if states == 2 { 0 } else { states };
        let counts = match (middle, survival.intervals(), birth.intervals()) {
            (None, ..) => format!("S{survival},B{birth}"),
            (Some(middle), [survival], [birth]) => {
                format!("M{middle},S{}..{},B{}..{}", survival.start(), survival.end(), birth.start(), birth.end())
            }
            _ => return Err("has M, and so takes one interval after S and one after B; a list needs no M".to_owned()),
        };
        let ending = if middle.is_none() && spelled == "M" { String::new() } else { format!(",N{spelled}") };
        let outcomes = [birth, survival.shifted(own - own_as_written)];
        let name = format!("R{range},C{written_states},{counts}{ending}");
        of_family(name, LargerThanLife::new(states, neighbourhood, state_weights, outcomes))
    }
}

fn number(letter: char, digits: &str, allowed: RangeInclusive<i64>, meaning: &str) -> Result<i64, String> {
    let number = digits.parse().ok().filter(|number| is_number(digits) && allowed.contains(number));
    let (field, least, most) = (quote(format!("{letter}{digits}")), allowed.start(), allowed.end());
    number.ok_or_else(|| format!("has {field}, but {meaning} is a number from {least} to {most}"))
}

/// From all that follows the `N`. A weighted one may have weights for the states too.
fn neighbourhood(text: &str, range: i64, states: usize) -> Result<(Neighbourhood, Option<Vec<u8>>), String> {
    let (listed, tiling) = match (text.strip_suffix('H'), text.strip_suffix('L')) {
        (Some(listed), _) => (listed, Tiling::Hexagonal),
        (_, Some(listed)) => (listed, Tiling::Triangular),
        _ => (text, Tiling::Square),
    };
    let cells = (2 * range as usize + 1).pow(2);
    let (shape, state_weights) = if let Some(digits) = listed.strip_prefix('@') {
        (Shape::Listed(custom(digits, cells)?, tiling), None)
    } else if let Some(digits) = listed.strip_prefix('W') {
        let (digits, of_states) = digits.split_once(',').map_or((digits, None), |(first, rest)| (first, Some(rest)));
        let of_states =
            of_states.map(|digits| hexadecimal(digits, &[states], "for the states' weights")).transpose()?;
        (Shape::Listed(weighted(digits, cells)?, tiling), of_states)
    } else {
        let letters = || Vec::from_iter(SHAPES.map(|(letter, _)| letter)).join(" ");
        let unknown =
            || format!("has {}, which is no neighbourhood; N takes {}, W or @", quote(format!("N{text}")), letters());
        (SHAPES.into_iter().find(|(letter, _)| *letter == text).ok_or_else(unknown)?.1, None)
    };
    match shape {
        Shape::Triangular if range > MAX_TRIANGULAR_RANGE => {
            Err(format!("has `R{range}`, but the range of NL is at most {MAX_TRIANGULAR_RANGE}"))
        }
        Shape::Gaussian if range > MAX_GAUSSIAN_RANGE => {
            Err(format!("has `R{range}`, but the range of NG is at most {MAX_GAUSSIAN_RANGE}"))
        }
        _ => Ok((Neighbourhood { shape, range }, state_weights)),
    }
}

/// Some digits, whose number must be one of `lengths`.
fn hexadecimal(digits: &str, lengths: &[usize], place: &str) -> Result<Vec<u8>, String> {
    let value = |digit: char| {
        let value = digit.to_digit(16).map(|value| value as u8);
        value.ok_or_else(|| format!("has {} {place}, which is no hexadecimal digit", quote(digit.to_string())))
    };
    let values = digits.chars().map(value).collect::<Result<Vec<_>, _>>()?;
    let wanted = Vec::from_iter(lengths.iter().map(usize::to_string)).join(" or ");
    if lengths.contains(&values.len()) {
        Ok(values)
    } else {
        Err(format!("has {} digits {place}, not {wanted}", values.len()))
    }
}

/// A bit for each cell but the middle one.
fn custom(digits: &str, cells: usize) -> Result<Arc<[i8]>, String> {
    let digits = hexadecimal(digits, &[cells / 4], "after N@")?;
    let mut weights =
        Vec::from_iter(digits.into_iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8)));
    weights.insert(cells / 2, 1);
    Ok(weights.into())
}

/// One digit for each cell, or two. The highest bit is a minus sign.
fn weighted(digits: &str, cells: usize) -> Result<Arc<[i8]>, String> {
    let digits = hexadecimal(digits, &[cells, 2 * cells], "after NW")?;
    let weight = |digits: &[u8]| {
        let size = digits[1..].iter().fold(digits[0] % 8, |size, digit| 16 * size + digit) as i8;
        if digits[0] < 8 { size } else { -size }
    };
    Ok(digits.chunks(digits.len() / cells).map(weight).collect())
}

/// A rule that reads only the 3×3 block is one of the families that run on that.
fn of_family(name: String, rule: LargerThanLife) -> Result<Rule, String> {
    let (states, tiling) = (rule.states, rule.neighbourhood.tiling());
    if states > 2 && rule.has_b0() {
        return Err("has B0, under which empty space comes alive; that is not supported with over two states".into());
    }
    let (table, family) = if rule.neighbourhood.range > 1 || tiling == Tiling::Triangular {
        (Table::default(), Family::LargerThanLife(Arc::new(rule)))
    } else if states > 2 && rule.has_state_weights() {
        (Table::default(), Family::Tabulated(Arc::new(Transitions::of_formula(Formula::Weighted(rule.into())))))
    } else {
        let state_in = |bits: usize| move |dx, dy| u8::from(bits & neighbour_bit(dx, dy) != 0);
        let table = Table::from_fn(|bits| rule.next_state(false, state_in(bits)) == 1);
        (table, if states == 2 { Family::TwoState } else { Family::Generations { states } })
    };
    let ring = (0..9).map(|place| 1 << place).filter(|&bit| table.depends_on(bit)).sum::<usize>() & RING;
    Ok(Rule { family, tiling, ..Rule::spelled(name, table, ring) })
}
