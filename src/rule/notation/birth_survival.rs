//! Birth and survival notation: `B3/S23`, `23/3`, `B2/S34H`, `B13/S012V`, Hensel's `B2-a/S12`,
//! and Paul Callahan's letters for hexagonal rules, as in `B2o45/S2o45H`.

use std::array;
use std::sync::LazyLock;

use crate::base::Symmetry;
use crate::rule::table::{ALL_ALIVE, CENTRE, RING, Table, transform};
use crate::rule::{Rule, UNKNOWN};

const NW: usize = 256;
const N: usize = 128;
const NE: usize = 64;
const W: usize = 32;
const E: usize = 8;
const SW: usize = 4;
const S: usize = 2;
const SE: usize = 1;

/// One arrangement for each of Hensel's letters at counts 1 to 4. The rest of a class are its
/// rotations and reflections, and counts 5 to 7 use the complements.
#[rustfmt::skip]
const CLASSES: [(u8, usize); 31] = [
    (b'c', NW), (b'e', N),
    (b'a', NW | N), (b'c', NW | NE), (b'e', N | W), (b'i', W | E), (b'k', NW | E), (b'n', NE | SW),
    (b'a', NW | N | W), (b'c', NW | NE | SW), (b'e', N | W | E), (b'i', NW | N | NE), (b'j', N | NE | W),
    (b'k', N | E | SW), (b'n', NW | NE | W), (b'q', N | NE | SW), (b'r', NW | W | E), (b'y', NW | E | SW),
    (b'a', NW | N | NE | W), (b'c', NW | NE | SW | SE), (b'e', N | W | E | S), (b'i', NW | NE | W | E),
    (b'j', N | W | E | SW), (b'k', NW | N | E | SW), (b'n', NW | N | NE | SW), (b'q', N | NE | E | SW),
    (b'r', NW | N | W | E), (b't', NW | W | E | SW), (b'w', N | NE | W | SW), (b'y', NW | NE | E | SW),
    (b'z', NE | W | E | SW),
];

/// The hexagonal neighbours, clockwise.
const HEXAGON: [usize; 6] = [N, E, SE, S, W, NW];
const HEXAGONAL_RING: usize = RING ^ NE ^ SW;

/// A set of letters, one bit each from `a`. A count that has one class keeps it as `a`.
type Letters = u32;

fn bit(letter: u8) -> Letters {
    1 << (letter - b'a')
}

/// The class of each ring of neighbours.
static CLASS_OF: LazyLock<[Letters; 512]> = LazyLock::new(|| {
    let mut classes = [bit(b'a'); 512];
    for (letter, ring) in CLASSES {
        for image in Symmetry::all().map(|symmetry| transform(ring, symmetry)) {
            classes[image] = bit(letter);
            if ring.count_ones() < 4 {
                classes[RING ^ image] = bit(letter);
            }
        }
    }
    classes
});

/// Two live neighbours, or two dead ones, are ortho, meta or para as on a benzene ring. Three are ortho if they adjoin,
/// and para if no two do.
fn hexagonal_class(cells: usize) -> Letters {
    let fewer = if cells.count_ones() > 3 { HEXAGONAL_RING ^ cells } else { cells };
    let has = |place: usize| fewer & HEXAGON[place % 6] != 0;
    let pairs = |apart: usize| (0..6).filter(|&place| has(place) && has(place + apart)).count();
    bit(match (fewer.count_ones(), pairs(1)) {
        (2, 1) | (3, 2) => b'o',
        (2, 0) if pairs(2) == 1 => b'm',
        (3, 1) => b'm',
        (2 | 3, _) => b'p',
        _ => b'a',
    })
}

/// That of the live cells within a ring.
fn class_of(cells: usize, ring: usize) -> Letters {
    match ring {
        RING => CLASS_OF[cells & ring],
        HEXAGONAL_RING => hexagonal_class(cells & ring),
        _ => bit(b'a'),
    }
}

fn all_letters(count: usize, ring: usize) -> Letters {
    let of_count = CLASSES.iter().filter(|(_, ring)| ring.count_ones() as usize == count.min(8 - count));
    match ring {
        RING => of_count.map(|&(letter, _)| bit(letter)).sum::<Letters>().max(bit(b'a')),
        HEXAGONAL_RING if (2..=4).contains(&count) => bit(b'o') | bit(b'm') | bit(b'p'),
        _ => bit(b'a'),
    }
}

/// The arrangements that one half of a rule accepts, by count.
#[derive(Default)]
struct Half([Letters; 9]);

impl Half {
    fn parse(mut text: &[u8], ring: usize) -> Result<Self, String> {
        let mut half = Self::default();
        while let [digit, rest @ ..] = text {
            let count = char::from(*digit).to_digit(10).ok_or(UNKNOWN)? as usize;
            if count > ring.count_ones() as usize {
                return Err(format!("counts {count} neighbours, but a cell has only {}", ring.count_ones()));
            }
            let (suffix, rest) = rest.split_at(rest.iter().position(u8::is_ascii_digit).unwrap_or(rest.len()));
            if !suffix.is_empty() && ![RING, HEXAGONAL_RING].contains(&ring) {
                return Err("is not supported: the von Neumann neighbourhood takes no letters".to_owned());
            }
            half.0[count] |= Self::letters(count, suffix, ring)?;
            text = rest;
        }
        Ok(half)
    }

    fn letters(count: usize, suffix: &[u8], ring: usize) -> Result<Letters, String> {
        let all = all_letters(count, ring);
        let listed = suffix.strip_prefix(b"-").unwrap_or(suffix);
        let mut letters = 0;
        for &letter in listed {
            if !letter.is_ascii_lowercase() {
                return Err(UNKNOWN.to_owned());
            }
            if all.is_power_of_two() || all & bit(letter) == 0 {
                return Err(format!("has `{count}{}`, which is no arrangement of neighbours", char::from(letter)));
            }
            letters |= bit(letter);
        }
        match suffix {
            b"" => Ok(all),
            b"-" => Err(format!("has no letters after `{count}-`")),
            [b'-', ..] => Ok(all & !letters),
            _ => Ok(letters),
        }
    }

    /// Rising counts, each with the shorter of its two spellings. A hexagonal count has one letter at most, as in lifelib.
    fn canonical(&self, ring: usize) -> String {
        let sign = u32::from(ring == RING);
        let spell = |letters: Letters| -> String {
            (b'a'..=b'z').filter(|&letter| letters & bit(letter) != 0).map(char::from).collect()
        };
        let counts = self.0.iter().enumerate().filter(|&(_, &letters)| letters != 0);
        counts
            .map(|(count, &letters)| match all_letters(count, ring) & !letters {
                0 => count.to_string(),
                missing if missing.count_ones() + sign < letters.count_ones() => format!("{count}-{}", spell(missing)),
                _ => format!("{count}{}", spell(letters)),
            })
            .collect()
    }
}

/// The rule of some births and survivals. `suffix` names the ring.
fn rule_of(birth: &Half, survival: &Half, ring: usize, suffix: &str) -> Rule {
    let table = Table::from_fn(|cells| {
        let half = if cells & CENTRE == 0 { birth } else { survival };
        half.0[(cells & ring).count_ones() as usize] & class_of(cells, ring) != 0
    });
    Rule::spelled(format!("B{}/S{}{suffix}", birth.canonical(ring), survival.canonical(ring)), table, ring)
}

/// The least and the greatest isotropic rule that agree with a table wherever `is_seen`, unless it is not isotropic itself.
pub(super) fn range(table: &Table, is_hexagonal: bool, is_seen: impl Fn(usize) -> bool) -> Option<[Rule; 2]> {
    let (ring, suffix) = if is_hexagonal { (HEXAGONAL_RING, "H") } else { (RING, "") };
    let [mut living, mut dying, mut seen]: [[Half; 2]; 3] = Default::default();
    for cells in 0..=ALL_ALIVE {
        let (half, count) = (usize::from(cells & CENTRE != 0), (cells & ring).count_ones() as usize);
        let class = class_of(cells, ring);
        (if table.get(cells) { &mut living } else { &mut dying })[half].0[count] |= class;
        seen[half].0[count] |= if is_seen(cells) { class } else { 0 };
    }
    let combined = |combine: fn(Letters, Letters, Letters) -> Letters| {
        [0, 1].map(|half| Half(array::from_fn(|n| combine(living[half].0[n], dying[half].0[n], seen[half].0[n]))))
    };
    let is_isotropic = combined(|living, dying, _| living & dying).iter().all(|both| both.0 == [0; 9]);
    let ends = [combined(|living, _, seen| living & seen), combined(|living, dying, seen| living | dying & !seen)];
    is_isotropic.then(|| ends.map(|[birth, survival]| rule_of(&birth, &survival, ring, suffix)))
}

/// The error is the end of a sentence that says what is wrong.
pub(crate) fn parse(text: &str) -> Result<Rule, String> {
    let text: String = text.split_whitespace().collect::<String>().to_ascii_lowercase().replace('_', "/");
    let (text, suffix, ring) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(text), _) => (text, "H", HEXAGONAL_RING),
        (_, Some(text)) => (text, "V", N | W | E | S),
        _ => (text.as_str(), "", RING),
    };
    let (birth, survival) = halves(text).ok_or(UNKNOWN)?;
    let (birth, survival) = (Half::parse(birth.as_bytes(), ring)?, Half::parse(survival.as_bytes(), ring)?);
    Ok(rule_of(&birth, &survival, ring, suffix))
}

/// Splits a rule into its births and survivals, without their letters `b` and `s`.
fn halves(text: &str) -> Option<(&str, &str)> {
    let second_letter = || text.char_indices().skip(1).find(|&(_, letter)| matches!(letter, 'b' | 's'));
    let (first, second) = match text.split_once('/') {
        Some(both) => both,
        None if text.starts_with(['b', 's']) => text.split_at(second_letter().map_or(text.len(), |(at, _)| at)),
        None => return None,
    };
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    Some((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}
