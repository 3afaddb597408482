//! The formats that are written, and what each can hold.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::runs::MAX_RUN;
use super::{life106, macrocell, picture, rle};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::num::within_limit;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The most cells that are written one by one: some gigabytes, and about a minute.
const MAX_CELLS: u64 = 1_000_000_000;

/// A format in which a pattern can be written. See [`Pattern::write`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// RLE, with a `#CXRLE` line for the position and generation.
    Rle,
    /// Golly's macrocell, the one format that holds any pattern.
    Macrocell,
    /// Rows of `.` and `O`.
    Plaintext,
    /// A list of coordinates.
    Life106,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
        })
    }
}

fn edges(bounds: &Rect) -> [BigInt; 4] {
    [bounds.left.clone(), bounds.top.clone(), &bounds.right - 1, &bounds.bottom - 1]
}

/// A writer that fails a moment after its control says to stop. A short write still finishes.
struct Stoppable<'a, W> {
    out: W,
    control: &'a Control,
    stopping_since: Option<Instant>,
}

impl<W: Write> Write for Stoppable<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const GRACE: Duration = Duration::from_millis(300);
        match self.control.stop_reason() {
            Some(stop) if self.stopping_since.get_or_insert_with(Instant::now).elapsed() > GRACE => {
                Err(io::Error::other(stop))
            }
            _ => self.out.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Pattern {
    /// Writes the pattern, unless [`check_format`](Self::check_format) refuses it. Equal patterns
    /// with equal descriptions give equal bytes.
    ///
    /// ```
    /// use hashlife::{Format, Pattern};
    ///
    /// let mut file = Vec::new();
    /// ".O\n..O\nOOO".parse::<Pattern>()?.write(&mut file, Format::Rle)?;
    /// assert_eq!(file, b"#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn write(&self, out: impl Write, format: Format) -> Result<()> {
        self.write_with(out, format, &Control::new())
    }

    /// The same, but a long write ends soon after `control` says to stop.
    pub fn write_with(&self, out: impl Write, format: Format, control: &Control) -> Result<()> {
        self.check_format(format)?;
        // `out` may be slow, and must not keep other patterns waiting.
        if self.is_shared() {
            return self.try_clone()?.write_with(out, format, control);
        }
        let mut out = BufWriter::with_capacity(64 << 10, Stoppable { out, control, stopping_since: None });
        match format {
            Format::Rle => rle::write(self, &mut out),
            Format::Macrocell => macrocell::write(self, &mut out),
            Format::Plaintext => picture::write_plaintext(self, &mut out),
            Format::Life106 => life106::write(self, &mut out),
        }
        .and_then(|()| out.flush())
        .map_err(|error| error.downcast().unwrap_or_else(Error::Io))
    }

    /// Refuses a format that is too small for the pattern or cannot hold its states, and otherwise returns a warning for each
    /// thing that the format loses.
    ///
    /// ```
    /// use hashlife::{Format, Pattern, Universe};
    ///
    /// let mut universe = Universe::new(Pattern::builtin("gun").unwrap());
    /// universe.advance(&"2^40".parse()?)?;
    /// assert!(universe.pattern().check_format(Format::Rle).is_err());
    /// assert!(universe.pattern().check_format(Format::Macrocell)?.is_empty());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn check_format(&self, format: Format) -> Result<Vec<String>> {
        if format == Format::Macrocell {
            return Ok(Vec::from_iter(self.clash_of_names()));
        }
        if format != Format::Rle
            && self.rule().has_many_states()
            && self.populations().iter().any(|&(state, _)| state > 1)
        {
            return Err(Error::invalid(format!(
                "{format} holds only two states, and the pattern has more; use RLE (.rle) or macrocell (.mc)"
            )));
        }
        let bounds = self.bounding_box().unwrap_or(Rect::from_edges(0, 0, 1, 1));
        if let Some(excess) = self.excess(format, &bounds) {
            return Err(Error::too_large(format!(
                "the pattern is too large for {format}: {excess}; use macrocell (.mc)"
            )));
        }
        let described = self.name().is_some() || self.author().is_some() || !self.comments().is_empty();
        let losses = [
            ("rule", format != Format::Rle && !self.rule().is_life()),
            ("position", format == Format::Plaintext && !bounds.corner().is_zero()),
            ("generation", format != Format::Rle && !self.state.generation.is_zero()),
            ("name and comments", format == Format::Life106 && described),
        ];
        let lost = losses.into_iter().filter(|&(_, lost)| lost);
        let mut warnings: Vec<_> = lost.map(|(what, _)| format!("{format} does not keep the {what}")).collect();
        if format != Format::Plaintext && edges(&bounds).iter().any(|edge| i32::try_from(edge).is_err()) {
            warnings.push(format!(
                "Golly misreads {format} coordinates beyond 32 bits; it reads macrocell (.mc) at any size"
            ));
        }
        warnings.extend(self.clash_of_names().filter(|_| format == Format::Rle));
        Ok(warnings)
    }

    /// A warning if its rule is from a file whose name will be read as a built-in rule.
    fn clash_of_names(&self) -> Option<String> {
        let rule = Some(self.rule()).filter(|rule| rule.is_from_file())?;
        let other =
            rule.to_string().parse::<Rule>().ok().filter(|other| !other.has_many_states() && !other.runs_like(rule))?;
        Some(format!("the name {rule} will be read as the built-in rule {other}; rename the rule file to avoid that"))
    }

    fn excess(&self, format: Format, bounds: &Rect) -> Option<&'static str> {
        let (width, height) = (bounds.width().0, bounds.height().0);
        let beyond = |n: &BigUint, limit: u64| *n > limit.into();
        match format {
            Format::Plaintext if beyond(&(&width * &height), MAX_CELLS) => Some("its box has over 10^9 cells"),
            Format::Rle if beyond(&self.population().0, MAX_CELLS) => Some("it has over 10^9 cells"),
            Format::Rle if beyond(&width.max(height), MAX_RUN) => Some("it is over 10^18 cells across"),
            Format::Rle if !edges(bounds).iter().all(|edge| within_limit(edge.magnitude())) => {
                Some("it lies past 2^16384")
            }
            Format::Life106 if beyond(&self.population().0, MAX_CELLS / 10) => Some("it has over 10^8 cells"),
            Format::Life106 if edges(bounds).iter().any(|edge| i64::try_from(edge).is_err()) => {
                Some("its coordinates pass 64 bits")
            }
            _ => None,
        }
    }
}
