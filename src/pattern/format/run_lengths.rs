//! The run-length bodies of RLE and MCell files.

use super::header::Header;
use crate::base::{Error, Result, quote};
use crate::tree::{Canvas, Tree};

/// The longest run.
pub(super) const MAX_RUN: u64 = 1_000_000_000_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// States above 24 take a prefix from `p` to `y`.
    Rle,
    /// They take one from `a` to `j`, and `!` means nothing.
    MCell,
}

/// The cells that a byte adds to a row: a bit for each that is alive, and how many in all.
#[derive(Clone, Copy)]
struct ShortRun {
    alive: u16,
    length: u8,
}

impl ShortRun {
    /// A second digit, like anything unusual, is left to the general code.
    const NONE: Self = Self { alive: 0, length: u8::MAX };
}

/// A word with more cells than this in it may have no room for a short run.
const FULLEST: u64 = 54;

/// The count that each byte leaves for the next.
static COUNTS: [u8; 256] = {
    let (mut counts, mut digit) = ([1; 256], 2);
    while digit <= 9 {
        counts[(b'0' + digit) as usize] = digit;
        digit += 1;
    }
    counts
};

/// By count and byte.
static SHORT_RUNS: [[ShortRun; 256]; 16] = {
    let (mut runs, mut count) = ([[ShortRun::NONE; 256]; 16], 1);
    while count <= 9 {
        runs[count as usize][b'b' as usize] = ShortRun { alive: 0, length: count };
        runs[count as usize][b'o' as usize] = ShortRun { alive: (1 << count) - 1, length: count };
        if count > 1 {
            runs[1][(b'0' + count) as usize] = ShortRun { alive: 0, length: 0 };
        }
        count += 1;
    }
    runs
};

pub(super) struct Runs<'a> {
    canvas: Canvas<'a>,
    dialect: Dialect,
    /// Where `cells` starts.
    x: i128,
    y: i128,
    /// Up to 64 cells in states 0 and 1 that are not yet painted, and how many.
    cells: u64,
    filled: u64,
    /// The count so far, which may go on over a line break.
    count: Option<u64>,
    /// The first lines with `.` or `A`, and with `B` or `O`. Under two states, those two are capitals for `b` and `o`.
    first_state: Option<u64>,
    first_capital: Option<u64>,
    /// What to say of the first tag that only a two-state rule allows, if the rule turns out to have more.
    two_state_tag: Option<Error>,
    met_rare_tags: bool,
}

impl<'a> Runs<'a> {
    pub fn new(canvas: Canvas<'a>, dialect: Dialect) -> Self {
        Self {
            canvas,
            dialect,
            x: 0,
            y: 0,
            cells: 0,
            filled: 0,
            count: None,
            first_state: None,
            first_capital: None,
            two_state_tag: None,
            met_rare_tags: false,
        }
    }

    /// The rows begun so far.
    pub fn rows(&self) -> i128 {
        self.y + 1
    }

    /// Whether a live cell has been written with a letter that is likelier to be part of a word.
    pub fn met_rare_tags(&self) -> bool {
        self.met_rare_tags
    }

    /// Reads one line. If the body ends in it, returns what follows the `!`.
    pub fn read<'l>(&mut self, line: &'l [u8], number: u64, header: &mut Header) -> Result<Option<&'l [u8]>> {
        let mut rest = line;
        loop {
            if self.dialect == Dialect::Rle && self.count.is_none() {
                rest = &rest[self.read_short_runs(rest)?..];
            }
            let [byte, others @ ..] = rest else { return Ok(None) };
            let unexpected = || {
                Error::invalid(format!(
                    "{} is not part of a run, in {}",
                    quote(first_character(rest)),
                    quote(context(line, rest))
                ))
            };
            let mut length = 1;
            match *byte {
                b'0'..=b'9' => self.add_digit(byte - b'0')?,
                b'$' => self.next_row()?,
                b'!' if self.dialect == Dialect::Rle => return self.check_no_count().map(|()| Some(others)),
                _ if byte.is_ascii_whitespace() => {}
                _ => {
                    let state;
                    (state, length) = match self.state(*byte, others.first().copied(), number) {
                        Some(tag) => tag,
                        None if self.dialect == Dialect::Rle && matches!(byte, b'a' | b'*' | b'p'..=b'z') => {
                            self.two_state_tag.get_or_insert_with(|| unexpected().at_line(number));
                            self.met_rare_tags |= !matches!(byte, b'x' | b'y' | b'*');
                            (1, 1)
                        }
                        None => return Err(unexpected()),
                    };
                    self.add_run(header.states.add(state.into(), number)?)?;
                }
            }
            rest = &rest[length..];
        }
    }

    /// Reads runs of `b` and `o` with counts of one digit or none, and returns the bytes that they
    /// took. Dense files are little else, and their bytes are unpredictable, so no branch here
    /// depends on which of those a byte is.
    #[inline]
    fn read_short_runs(&mut self, text: &[u8]) -> Result<usize> {
        let (mut cells, mut filled, mut count, mut taken) = (self.cells, self.filled, 1, 0);
        while taken < text.len() {
            if filled > FULLEST {
                self.canvas.paint(self.x, self.y, cells)?;
                (self.x, cells, filled) = (self.x + i128::from(filled), 0, 0);
            }
            let byte = usize::from(text[taken]);
            let ShortRun { alive, length } = SHORT_RUNS[count % 16][byte];
            if length == ShortRun::NONE.length {
                break;
            }
            (cells, filled) = (cells | u64::from(alive) << filled, filled + u64::from(length));
            (count, taken) = (COUNTS[byte].into(), taken + 1);
        }
        (self.cells, self.filled) = (cells, filled);
        Ok(taken - usize::from(count > 1))
    }

    /// The state that a tag stands for, and the tag's length.
    fn state(&mut self, tag: u8, next: Option<u8>, line: u64) -> Option<(u32, usize)> {
        let prefixes = if self.dialect == Dialect::Rle { b'p'..=b'y' } else { b'a'..=b'j' };
        let state = match (tag, next) {
            (_, Some(letter @ b'A'..=b'X')) if prefixes.contains(&tag) => {
                return Some((24 * u32::from(tag - prefixes.start() + 1) + u32::from(letter - b'A' + 1), 2));
            }
            (b'B' | b'O', _) if self.dialect == Dialect::Rle => {
                self.first_capital.get_or_insert(line);
                u32::from(tag - b'A' + 1)
            }
            (b'.' | b'A', _) => {
                self.first_state.get_or_insert(line);
                u32::from(tag == b'A')
            }
            (b'B'..=b'X', _) => u32::from(tag - b'A' + 1),
            (b'b', _) if self.dialect == Dialect::Rle => 0,
            (b'o', _) if self.dialect == Dialect::Rle => 1,
            _ => return None,
        };
        Some((state, 1))
    }

    fn add_digit(&mut self, digit: u8) -> Result<()> {
        let count = self.count.unwrap_or(0) * 10 + u64::from(digit);
        if count > MAX_RUN {
            return Err(Error::too_large("a count is past the limit of 10^18"));
        }
        self.count = Some(count);
        Ok(())
    }

    fn take_count(&mut self) -> Result<u64> {
        match self.count.take() {
            Some(0) => Err(Error::invalid("a count is 0, which some programs read as 1")),
            count => Ok(count.unwrap_or(1)),
        }
    }

    fn add_run(&mut self, state: u8) -> Result<()> {
        let count = self.take_count()?;
        if self.filled + count < 64 && state <= 1 {
            self.cells |= ((u64::from(state) << count) - u64::from(state)) << self.filled;
            self.filled += count;
            return Ok(());
        }
        self.flush()?;
        if state != 0 {
            self.canvas.paint_run(state, self.x, self.y, count)?;
        }
        self.x += i128::from(count);
        Ok(())
    }

    fn next_row(&mut self) -> Result<()> {
        self.flush()?;
        (self.x, self.y) = (0, self.y + i128::from(self.take_count()?));
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.canvas.paint(self.x, self.y, self.cells)?;
        (self.x, self.cells, self.filled) = (self.x + i128::from(self.filled), 0, 0);
        Ok(())
    }

    fn check_no_count(&self) -> Result<()> {
        self.count.map_or(Ok(()), |count| {
            Err(Error::invalid(format!("the count {count} has nothing after it; was the file cut short?")))
        })
    }

    /// Once the rule is known, settles the tags whose meaning depends on it. Tells whether `B` and `O` were capitals,
    /// so that only the cells in odd states are alive.
    pub fn settle_tags(&mut self, header: &mut Header) -> Result<bool> {
        if header.states_allowed() > 2 {
            return self.two_state_tag.take().map_or(Ok(false), Err);
        }
        if let (Some(state), Some(capital)) = (self.first_state, self.first_capital) {
            let cause = "the body mixes `.` or `A` with `B` or `O`, which could be other states or capitals for `b` \
                 and `o`; if this is LifeHistory, say so in the header";
            return Err(Error::invalid(cause).at_line(state.max(capital)));
        }
        [b'B', b'O'].into_iter().for_each(|capital| header.states.remove(capital - b'A' + 1));
        Ok(self.first_capital.is_some())
    }

    pub fn finish(mut self) -> Result<Tree> {
        self.check_no_count()?;
        self.flush()?;
        self.canvas.finish()
    }
}

/// The bytes of the character that `text` starts with.
fn first_character(text: &[u8]) -> &[u8] {
    &text[..1 + text[1..].iter().take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count()]
}

/// The line from a little before `rest`, its tail.
fn context<'l>(line: &'l [u8], rest: &[u8]) -> &'l [u8] {
    &line[(line.len() - rest.len()).saturating_sub(20)..]
}
