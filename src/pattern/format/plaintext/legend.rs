//! Which of a picture's two symbols is alive: the one with more ink.

use crate::base::{Error, Result, quote};

/// Stands for an empty field between two commas.
pub(super) const GAP: char = ' ';
/// The live cells of the plaintext format. Beside dead ones, a picture may mix them.
pub(in crate::pattern::format) const CLASSIC: &str = "Oo*Xx";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ink {
    /// Always dead.
    Faint,
    /// Alive beside a faint symbol, and dead beside a solid one.
    Hollow,
    /// Always alive.
    Solid,
}

impl Ink {
    /// `None` for a symbol that is not known to be drawn with. In a picture it counts as solid.
    pub fn of(symbol: char) -> Option<Self> {
        match symbol {
            GAP | '.' | '-' | '_' | '·' | '∙' | '⋅' | '‧' | '・' | '–' | '—' => Some(Self::Faint),
            '0' | '○' | '◯' | '◦' | '□' | '◻' | '▫' | '☐' | '░' | '▒' | '⬜' | '⚪' => {
                Some(Self::Hollow)
            }
            '1' | '#' | '@' | '+' | '●' | '•' | '◉' | '■' | '◼' | '▪' | '█' | '▓' | '⬛' | '⚫' => {
                Some(Self::Solid)
            }
            '🟥'..='🟫' => Some(Self::Solid),
            _ => CLASSIC.contains(symbol).then_some(Self::Solid),
        }
    }
}

/// Whether a symbol is dead beside a solid one.
pub(super) fn is_light(symbol: char) -> bool {
    Ink::of(symbol).is_some_and(|ink| ink < Ink::Solid)
}

fn named(symbol: char) -> String {
    if symbol == GAP { "an empty field".to_owned() } else { quote(symbol.to_string()) }
}

/// The symbols met so far.
pub(super) struct Legend {
    /// The most ink that a dead cell has.
    dead_ink: Ink,
    pub dead: Option<char>,
    pub live: Option<char>,
    /// A second live symbol, and its line.
    variant: Option<(char, u64)>,
}

impl Legend {
    /// For a picture whose first rows hold these symbols.
    pub fn new(symbols: &[char]) -> Self {
        // An empty field does not count, since it may be only a comma at the end of a line.
        let has_faint = symbols.iter().any(|&symbol| symbol != GAP && Ink::of(symbol) == Some(Ink::Faint));
        Self { dead_ink: if has_faint { Ink::Faint } else { Ink::Hollow }, dead: None, live: None, variant: None }
    }

    pub fn means_dead(&self, symbol: char) -> bool {
        Ink::of(symbol).is_some_and(|ink| ink <= self.dead_ink)
    }

    /// Whether a cell is alive, unless its symbol is one too many.
    #[inline]
    pub fn is_alive(&mut self, symbol: char, line: u64) -> Result<bool> {
        if Some(symbol) == self.dead || Some(symbol) == self.live {
            return Ok(Some(symbol) == self.live);
        }
        let alive = !self.means_dead(symbol);
        match if alive { &mut self.live } else { &mut self.dead } {
            vacant @ None => *vacant = Some(symbol),
            Some(first) if CLASSIC.contains(*first) && CLASSIC.contains(symbol) => {
                self.variant.get_or_insert((symbol, line));
            }
            Some(first) => return Err(rivals(*first, symbol)),
        }
        Ok(alive)
    }

    /// Checks the picture as a whole. Returns a note if its symbols are a convention that some reverse.
    pub fn finish(&self) -> Result<Option<String>> {
        match (self.dead, self.live, self.variant) {
            (None, Some(first), Some((second, line))) => Err(rivals(first, second).at_line(line)),
            (Some('0'), Some(live @ ('O' | 'o')), _) => Err(rivals('0', live)),
            (Some(dead), live, _) if Ink::of(dead) == Some(Ink::Hollow) && (dead != '0' || live.is_none()) => {
                Ok(Some(format!("{} was read as a dead cell", named(dead))))
            }
            _ => Ok(None),
        }
    }
}

fn rivals(first: char, second: char) -> Error {
    Error::invalid(format!(
        "the picture has both {} and {}, so it is unclear what is alive; write dead cells as `.` and live ones as `O`",
        named(first),
        named(second)
    ))
}
