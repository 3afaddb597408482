//! The formats that are written, and what each can hold.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::run_lengths::MAX_RUN;
use super::{life106, macrocell, plaintext, rle};
use crate::base::{Control, Error, Rect, Result, within_limit};
use crate::pattern::Pattern;
use crate::pattern::source::Detail;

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

impl Format {
    pub(crate) fn keeps(self, detail: Detail) -> bool {
        match self {
            Self::Rle | Self::Macrocell => true,
            Self::Plaintext => detail == Detail::Description,
            Self::Life106 => detail == Detail::Position,
        }
    }
}

fn edges(bounds: &Rect) -> [BigInt; 4] {
    [bounds.left.clone(), bounds.top.clone(), &bounds.right - 1, &bounds.bottom - 1]
}

/// A writer that fails a moment after its control says to stop. A short write still finishes.
pub(super) struct Stoppable<'a, W> {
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

fn write_stoppably<'c, W: Write>(
    out: W,
    control: &'c Control,
    write: impl FnOnce(&mut BufWriter<Stoppable<'c, W>>) -> io::Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, Stoppable { out, control, stopping_since: None });
    write(&mut out).and_then(|()| out.flush()).map_err(|error| error.downcast().unwrap_or_else(Error::Io))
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
        /// So few cells are written to memory sooner than they could be copied.
        const FEW: u32 = 1024;
        self.check_format(format)?;
        let pattern = self.with_labels_from_corner();
        if format == Format::Rle && self.population().0 <= FEW.into() {
            let mut text = Vec::new();
            rle::write(&pattern, &mut text)?;
            return write_stoppably(out, control, |out| out.write_all(&text));
        }
        pattern.write_by(out, control, |pattern, out| match format {
            Format::Rle => rle::write(pattern, out),
            Format::Macrocell => macrocell::write(pattern, out),
            Format::Plaintext => plaintext::write_plaintext(pattern, out),
            Format::Life106 => life106::write(pattern, out),
        })
    }

    pub(super) fn write_by<'c, W: Write>(
        &self,
        out: W,
        control: &'c Control,
        write: impl FnOnce(&Self, &mut BufWriter<Stoppable<'c, W>>) -> io::Result<()>,
    ) -> Result<()> {
        // `out` may be slow, and must not keep other patterns waiting.
        let copy = self.is_shared().then(|| self.try_clone()).transpose()?;
        write_stoppably(out, control, |out| write(copy.as_ref().unwrap_or(self), out))
    }

    /// Refuses to replace the file that it [is from](Self::is_from), if that would lose something. `format` is the
    /// one to be written, unless the user has asked for it and so for what it leaves out.
    ///
    /// ```
    /// use hashlife::{LoadOptions, Pattern};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("two.rle");
    ///
    /// std::fs::write(&path, "bo$2bo$3o!\n3o!\n")?;
    /// let first = Pattern::read(std::fs::File::open(&path)?, &LoadOptions::default().with_source(&path))?;
    /// assert!(first.check_replacing(&path, None).is_err());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn check_replacing(&self, path: impl AsRef<Path>, format: Option<Format>) -> Result<()> {
        let Some(source) = self.source_at(path.as_ref()) else { return Ok(()) };
        let dropped = source.details.iter().filter(|&&detail| format.is_some_and(|format| !format.keeps(detail)));
        let lost = Vec::from_iter(source.unread.iter().copied().chain(dropped.map(|detail| detail.name())));
        if lost.is_empty() {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "it is the input, and would lose its {}; write to another file",
            lost.join(" and its ")
        )))
    }

    /// What it has besides the shape of its cells.
    pub(super) fn details(&self) -> Vec<Detail> {
        let is_described = self.name().is_some() || self.author().is_some() || !self.comments().is_empty();
        let details = [
            (Detail::Rule, !self.rule().is_life()),
            (Detail::Position, self.bounding_box().is_some_and(|bounds| !bounds.corner().is_zero())),
            (Detail::Generation, !self.state.generation.is_zero()),
            (Detail::Description, is_described),
        ];
        details.into_iter().filter(|&(_, is_there)| is_there).map(|(detail, _)| detail).collect()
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
            return Ok(Vec::new());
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
        let lost = self.details().into_iter().filter(|&detail| !format.keeps(detail));
        let mut warnings: Vec<_> = lost.map(|detail| format!("{format} does not keep the {}", detail.name())).collect();
        if format != Format::Plaintext && edges(&bounds).iter().any(|edge| i32::try_from(edge).is_err()) {
            warnings.push(format!(
                "Golly misreads {format} coordinates beyond 32 bits; it reads macrocell (.mc) at any size"
            ));
        }
        Ok(warnings)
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
