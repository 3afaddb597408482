//! Paints the rows of a picture, and refuses whatever in them could be read two ways.

use super::legend::{GAP, Legend};
use super::row::{Row, Spacing};
use crate::base::{Error, Result};
use crate::pattern::format::header::Header;
use crate::pattern::format::run_lengths::MAX_RUN;
use crate::tree::{Canvas, Tree};

pub(super) struct Rows<'a> {
    canvas: Canvas<'a>,
    pub legend: Legend,
    /// Whether numbers repeat the cell after them.
    has_counts: bool,
    /// Where the next row starts.
    pub left: i128,
    pub y: i128,
    /// The cells in the longest row.
    pub width: i128,
    /// That of the first row.
    indentation: Option<usize>,
    /// That of the first row to have any.
    spacing: Option<Spacing>,
    /// The first line with spaces between its cells, and whether any two gaps differ.
    spaced: Option<u64>,
    is_uneven: bool,
    /// The first line whose length differs from the rows above.
    ragged: Option<u64>,
}

fn doubtful_spaces(line: u64) -> Error {
    Error::invalid("the blanks in this row could be dead cells or layout; write dead cells as `.` or `0`").at_line(line)
}

/// The cells of a row that are not yet painted.
#[derive(Default)]
struct Pen {
    x: i128,
    cells: u64,
    filled: u32,
}

impl<'a> Rows<'a> {
    pub fn new(canvas: Canvas<'a>, legend: Legend, has_counts: bool) -> Self {
        let (indentation, spacing, spaced, ragged) = (None, None, None, None);
        Self {
            canvas,
            legend,
            has_counts,
            left: 0,
            y: 0,
            width: 0,
            indentation,
            spacing,
            spaced,
            is_uneven: false,
            ragged,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.indentation.is_some()
    }

    /// Whether its cells have nothing between them.
    pub fn is_packed(&self) -> bool {
        self.spacing == Some(Spacing::Packed)
    }

    /// Paints one cell, wherever the rows are.
    pub fn plot(&mut self, (x, y): (i128, i128)) -> Result<()> {
        self.indentation.get_or_insert(0);
        self.canvas.paint(x, y, 1)
    }

    pub fn read(&mut self, row: &Row<'_>, line: u64) -> Result<()> {
        let (mut pen, mut count) = (Pen { x: self.left, ..Pen::default() }, None);
        let (mut gaps, mut has_dead) = (0, false);
        row.try_for_each(|symbol| {
            if let Some(digit) = symbol.to_digit(10).filter(|_| self.has_counts) {
                count = Some(count.unwrap_or(0u64).saturating_mul(10).saturating_add(digit.into()));
            } else if symbol == GAP {
                gaps += 1;
            } else {
                if gaps > 0 {
                    self.legend.is_alive(GAP, line)?;
                    self.add_run(&mut pen, false, std::mem::take(&mut gaps))?;
                }
                let alive = self.legend.is_alive(symbol, line)?;
                has_dead |= !alive;
                self.add_run(&mut pen, alive, count.take().map_or(Ok(1), checked_count)?)?;
            }
            Ok(())
        })?;
        if let Some(count) = count {
            return Err(Error::invalid(format!("the count {count} has no cell after it")));
        }
        self.canvas.paint(pen.x, self.y, pen.cells)?;
        // A comma at the end closes a dead cell only where those are left empty.
        let gaps = if self.legend.dead.is_none_or(|dead| dead == GAP) { gaps } else { 0 };
        let width = pen.x - self.left + i128::from(pen.filled) + i128::from(gaps);
        if self.has_begun() && width != self.width {
            self.ragged.get_or_insert(line);
        }
        (self.y, self.width) = (self.y + 1, self.width.max(width));
        self.check_spaces(row, has_dead, line)
    }

    #[inline]
    fn add_run(&mut self, pen: &mut Pen, alive: bool, count: u64) -> Result<()> {
        if count == 1 && pen.filled < u64::BITS {
            (pen.cells, pen.filled) = (pen.cells | u64::from(alive) << pen.filled, pen.filled + 1);
            return Ok(());
        }
        self.canvas.paint(pen.x, self.y, pen.cells)?;
        let x = pen.x + i128::from(pen.filled);
        if alive {
            self.canvas.paint_run(1, x, self.y, count)?;
        }
        *pen = Pen { x: x + i128::from(count), ..Pen::default() };
        Ok(())
    }

    fn check_spaces(&mut self, row: &Row<'_>, has_dead: bool, line: u64) -> Result<()> {
        let spacing = row.spacing();
        if matches!(spacing, Spacing::Even(_) | Spacing::Uneven) {
            self.spaced.get_or_insert(line);
        }
        self.is_uneven |= spacing == Spacing::Uneven
            || (spacing != Spacing::Delimited && *self.spacing.get_or_insert(spacing) != spacing);
        let is_indented = *self.indentation.get_or_insert(row.indentation) != row.indentation;
        // A row as long as all before it has lost no cells to its indentation.
        let is_whole = self.ragged.is_none() && self.legend.dead.is_some();
        if is_indented && !has_dead && !is_whole { Err(doubtful_spaces(line)) } else { Ok(()) }
    }

    /// The tree. Any note on how it was read goes to the header.
    pub fn finish(self, header: &mut Header) -> Result<Tree> {
        let is_matrix = self.legend.dead == Some('0') || (self.legend.dead.is_none() && self.legend.live == Some('1'));
        if let Some(line) = self.ragged.filter(|_| is_matrix) {
            return Err(Error::invalid("this row of the matrix is not as long as those above it").at_line(line));
        }
        if let Some(line) = self.spaced.filter(|_| self.is_uneven || self.legend.dead.is_none()) {
            return Err(doubtful_spaces(line));
        }
        self.legend.finish()?.into_iter().for_each(|note| header.note(note));
        self.canvas.finish()
    }
}

fn checked_count(count: u64) -> Result<u64> {
    match count {
        0 | 1 => Err(Error::invalid(format!("`{count}` could be a cell or a count; write live cells as `O`"))),
        2..=MAX_RUN => Ok(count),
        _ => Err(Error::too_large("a count is past the limit of 10^18")),
    }
}
