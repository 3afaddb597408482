//! One line of a picture or a matrix, as its symbols.

use super::legend::{GAP, Ink};
use crate::base::{Error, Result, quote};
use crate::pattern::format::header::near_point;

const DELIMITERS: [char; 3] = [',', ';', '|'];
const QUOTES: [char; 2] = ['"', '\''];
/// Asks for the character before it to be drawn as an emoji.
const EMOJI_STYLE: char = '\u{fe0f}';

pub(in crate::pattern::format) struct Row<'t> {
    /// Without the name, brackets and quotes that a program's list has around it.
    text: &'t str,
    /// The characters before `text`.
    pub(super) indentation: usize,
}

/// The symbol for a field that is one character, or 0 or 1 as a floating-point number.
fn symbol_of(field: &str) -> Option<char> {
    let mut characters = field.chars().filter(|&character| character != EMOJI_STYLE);
    match (characters.next(), characters.next()) {
        (symbol, None) => Some(symbol.unwrap_or(GAP)),
        (Some(digit @ ('0' | '1')), Some('.' | 'e' | 'E')) => {
            (field.parse::<f64>().ok()? == f64::from(u8::from(digit == '1'))).then_some(digit)
        }
        _ => None,
    }
}

impl<'t> Row<'t> {
    pub fn new(line: &'t str) -> Self {
        let opens = |character| matches!(character, ' ' | '[' | '{' | '(' | '|') || QUOTES.contains(&character);
        let closes = |character| matches!(character, ' ' | ']' | '}' | ')' | '|') || QUOTES.contains(&character);
        let is_assignment =
            |start: &str| start.chars().all(|character| character.is_alphanumeric() || "_.=( ".contains(character));
        let list = line.find("[[").filter(|&at| is_assignment(&line[..at])).unwrap_or(0);
        let text = line[list..].trim_start_matches(opens);
        let (indentation, text) = (line.len() - text.len(), text.trim_end());
        let item = text.strip_suffix([',', ';']).filter(|item| item.ends_with(closes)).unwrap_or(text);
        Self { text: item.trim_end_matches(closes), indentation }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn starts_with_hash(&self) -> bool {
        self.text.starts_with('#')
    }

    pub(super) fn has_spaces(&self) -> bool {
        self.text.contains(' ')
    }

    /// Whether it has a word, and neither starts with symbols that pictures are drawn in nor is mostly those.
    pub fn is_words(&self) -> bool {
        let is_word = |letters: &str| {
            let mut other_letters = letters.chars().filter(|&letter| Ink::of(letter).is_none());
            other_letters.next().is_some_and(|first| other_letters.any(|letter| letter != first))
        };
        let has_word = self.text.split(|character: char| !character.is_alphabetic()).any(is_word);
        let start = self.text.split(' ').next().filter(|&start| !matches!(start, "0" | "1"));
        let starts_as_row = start.is_some_and(|start| Row::new(start).drawn_in().is_some());
        has_word && !starts_as_row && !self.is_mostly(&['.', 'O', 'o', '*', '0', '1', '#', '-'])
    }

    fn delimiter(&self) -> Option<char> {
        DELIMITERS.into_iter().find(|&delimiter| self.text.contains(delimiter))
    }

    /// Visits the symbols from left to right.
    #[inline]
    pub(super) fn try_for_each(&self, mut visit: impl FnMut(char) -> Result<()>) -> Result<()> {
        if let Some(delimiter) = self.delimiter() {
            return self.text.split(delimiter).map(|field| field.trim().trim_matches(QUOTES)).try_for_each(|field| {
                visit(symbol_of(field).ok_or_else(|| Error::invalid(format!("{} is not one cell", quote(field))))?)
            });
        }
        if matches!(self.spacing(), Spacing::Even(_)) {
            return self.text.split_whitespace().filter_map(symbol_of).try_for_each(visit);
        }
        self.text.chars().filter(|&character| character != ' ' && character != EMOJI_STYLE).try_for_each(visit)
    }

    pub(super) fn width(&self) -> i128 {
        let mut width = 0;
        let count = |_| {
            width += 1;
            Ok(())
        };
        self.try_for_each(count).map_or(0, |()| width)
    }

    pub(super) fn spacing(&self) -> Spacing {
        if self.delimiter().is_some() {
            return Spacing::Delimited;
        }
        if !self.text.contains(' ') {
            return if self.text.chars().nth(1).is_none() { Spacing::Delimited } else { Spacing::Packed };
        }
        let mut gaps = self.text.split(|character| character != ' ').filter(|gap| !gap.is_empty());
        let first = gaps.next();
        let is_even =
            gaps.all(|gap| Some(gap) == first) && self.text.split_whitespace().all(|field| symbol_of(field).is_some());
        if is_even { Spacing::Even(first.map_or(0, str::len)) } else { Spacing::Uneven }
    }

    /// Its different symbols, unless it has too many to be even a damaged row.
    pub fn symbols(&self) -> Option<Vec<char>> {
        const MOST: usize = 16;
        let mut symbols = Vec::new();
        let collect = |symbol| {
            if !symbols.contains(&symbol) {
                symbols.push(symbol);
            }
            if symbols.len() > MOST { Err(Error::invalid("too many symbols")) } else { Ok(()) }
        };
        self.try_for_each(collect).ok()?;
        // A comma at the end of a line need not close a field.
        if symbols.len() > 2 {
            symbols.retain(|&symbol| symbol != GAP);
        }
        Some(symbols)
    }

    /// Its one or two symbols, if they are ones that pictures are drawn in. Beside a dot, any other will do.
    pub fn drawn_in(&self) -> Option<Vec<char>> {
        let symbols = self.symbols().filter(|symbols| symbols.len() <= 2 && !self.is_empty())?;
        let is_dotted = symbols.contains(&'.') && self.text.matches('.').count() > 1;
        (is_dotted || symbols.iter().all(|&symbol| Ink::of(symbol).is_some())).then_some(symbols)
    }

    /// Whether over half of its fields, or of its characters, are these symbols.
    pub fn is_mostly(&self, symbols: &[char]) -> bool {
        let is_symbol = |symbol: Option<char>| symbol.is_some_and(|symbol| symbols.contains(&symbol));
        let is_most = |verdicts: Vec<bool>| 2 * verdicts.iter().filter(|&&verdict| verdict).count() > verdicts.len();
        let fields = self.text.split(DELIMITERS).flat_map(str::split_whitespace);
        let characters = fields.clone().flat_map(str::chars).map(Some);
        is_most(fields.map(symbol_of).map(is_symbol).collect()) || is_most(characters.map(is_symbol).collect())
    }

    /// The two numbers of a line that could give a picture's size.
    pub fn as_size(&self) -> Option<[u64; 2]> {
        let text = self.text.trim_end_matches(DELIMITERS);
        let (first, second) = text.split_once([' ', ',', ';', 'x', '×'])?;
        let size = [first.trim().parse().ok()?, second.trim_start_matches([' ', 'x', '×']).parse().ok()?];
        size.iter().any(|&side| side > 1).then_some(size)
    }

    /// Whether it is two numbers apart, as coordinates are.
    pub fn is_pair(&self) -> bool {
        let has_empty_cell = self.text.starts_with(',') || self.text.contains(",,");
        near_point(self.text.as_bytes()).is_ok() && !has_empty_cell
    }

    /// Whether it is dblife's, with a number to repeat a cell, as in `3O9.3O`.
    pub fn has_counts(&self) -> bool {
        let is_cell = |character| matches!(character, '.' | 'O' | 'o' | '*');
        let mut counts = self.text.split(is_cell).filter(|count| !count.is_empty()).peekable();
        self.text.ends_with(is_cell)
            && counts.peek().is_some()
            && counts.all(|count| count.bytes().all(|byte| byte.is_ascii_digit()) && !count.starts_with('0'))
            // Otherwise it may be drawn in ones and dots.
            && self.text.contains(|character| !matches!(character, '.' | '1'))
    }

    /// Whether it is dblife's commands to move the cursor, such as `2k3h@!`.
    pub fn is_offset(&self) -> bool {
        let Some(moves) = self.text.trim_end_matches('!').strip_suffix('@') else { return false };
        let is_direction = |character| "hjklyubn".contains(character);
        (moves.ends_with(is_direction) || self.text == "@!")
            && moves.chars().all(|character| character.is_ascii_digit() || character == '-' || is_direction(character))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spacing {
    /// Spaces do not matter, since there are commas or the like, or just one cell.
    Delimited,
    /// No spaces.
    Packed,
    /// This many spaces between each two cells.
    Even(usize),
    Uneven,
}
