//! Where things go in an image, in pixels: a title above the cells, labels on them, and a counter, a scale bar and a legend below.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};

use super::Figure;
use super::figure::MAX_SIDE;
use super::lattice::Lattice;
use super::layout::{Layout, Room};
use super::lettering::{Font, Lettering, columns, printable};
use crate::base::digits::{counted, grouped};
use crate::base::{Error, Natural, Rect, Result, ratio};
use crate::pattern::Label;
use crate::rule::Tiling;

pub(super) const DEFAULT_ROOM: u64 = 1000;
const LARGEST_CELL: usize = 32;
/// Smaller cells than this have no grid.
pub(super) const GRID_FROM: usize = 5;

/// These are multiplied by the page's zoom, which is 1 up to this side.
const SIDE_PER_ZOOM: usize = 1500;
pub(super) const PADDING: usize = 12;
const BAR_THICKNESS: usize = 4;
const SWATCH: usize = 12;
/// The characters that a swatch and the gap after it take.
const SWATCH_COLUMNS: usize = 2;
/// The least width of a page with a title: if its size is given, and if not.
const NARROWEST_TITLE: usize = 120;
const USUAL_TITLE: usize = 480;
/// The most characters in the scale bar's label, `5×10^4932 cells`.
const LONGEST_SCALE: usize = 15;
/// The scale bar takes at most this part of the width.
const BAR_SHARE: usize = 5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Page {
    pub width: usize,
    pub height: usize,
    /// How many times its usual size the lettering is, so that it can be read on a large image.
    pub zoom: usize,
    /// Where the cells go. It may cut off the last row and column.
    pub cells: Area,
    /// The pixels along a sample's side.
    pub cell: usize,
    /// Where those lie, unless cells are square.
    pub lattice: Option<Lattice>,
    pub bar: Option<Area>,
    /// A square in the colour of each state from 1 up, if there is a legend.
    pub swatches: Vec<Area>,
    /// The samples across and down.
    samples: (usize, usize),
    captions: Vec<Lettering>,
    counter: Option<Lettering>,
    labels: Vec<Label>,
}

fn counter_text(generation: &Natural) -> String {
    format!("Generation {}", grouped(generation))
}

/// The lines of a title on a page of some width, and the height that they take.
fn title_lines(title: &str, width: usize, zoom: usize) -> (Vec<Lettering>, usize) {
    let ((letter, line), padding, title) = (Font::Title.size(), PADDING * zoom, printable(title));
    let lines = textwrap::wrap(&title, (width.saturating_sub(2 * padding) / (letter * zoom)).max(1));
    let placed =
        |(text, top): (Cow<'_, str>, usize)| Lettering { text: text.into(), font: Font::Title, left: padding, top };
    let height = if title.is_empty() { 0 } else { lines.len() * line * zoom + 2 * padding };
    (lines.into_iter().filter(|_| height > 0).zip((padding..).step_by(line * zoom)).map(placed).collect(), height)
}

/// The width of each entry of a legend, before zooming: a swatch, the longest text, and a gap.
fn legend_pitch(legend: &[String]) -> usize {
    legend.iter().map(|entry| (columns(entry) + SWATCH_COLUMNS + 2) * Font::Caption.size().0).max().unwrap_or(0)
}

/// The entries in each of its rows on a page of some width, and the height that those take.
fn legend_rows(legend: &[String], width: usize, zoom: usize) -> (usize, usize) {
    let per_row = ((width / zoom).saturating_sub(PADDING) / legend_pitch(legend).max(1)).max(1);
    let height = legend.len().div_ceil(per_row) * Font::Caption.size().1 + 2 * PADDING;
    (per_row, if legend.is_empty() { 0 } else { height * zoom })
}

fn fit_cells(region: &Rect, tiling: Tiling, room: Room) -> (Option<Lattice>, Layout) {
    match Lattice::fit(tiling, region, room) {
        Some((lattice, layout)) => (Some(lattice), layout),
        None => (None, Layout::fit(region, room)),
    }
}

/// The same where the figure gives no size, with the pixels that the cells then take.
fn fit_freely(region: &Rect, tiling: Tiling, figure: &Figure) -> Result<(Option<Lattice>, Layout, (usize, usize))> {
    let most = if figure.cell_size.is_some() { MAX_SIDE - 1 } else { figure.room.unwrap_or(DEFAULT_ROOM) } as usize;
    let largest_cell = figure.cell_size.map_or(LARGEST_CELL, |size| size as usize);
    let (lattice, layout) = fit_cells(region, tiling, Room { width: most, height: most, exact: false, largest_cell });
    // Hexagons and triangles come only in some sizes.
    let is_as_asked = |cell: usize| cell == largest_cell || (lattice.is_some() && cell + 1 >= largest_cell / 2);
    if figure.cell_size.is_some() && !layout.cell.is_some_and(is_as_asked) {
        let (width, height) = (grouped(region.width()), grouped(region.height()));
        return Err(Error::too_large(format!(
            "a picture's size is at most {MAX_SIDE} a side, and the view is {width} x {height} cells; give a smaller cell size or viewport"
        )));
    }
    let cell = layout.cell.unwrap_or(1);
    // With a closing grid line.
    let side = |samples: usize| samples * cell + usize::from(cell >= GRID_FROM);
    let pixels = lattice.map_or((side(layout.columns), side(layout.rows)), |lattice| lattice.size());
    Ok((lattice, layout, pixels))
}

/// The greatest of 1, 2, 5, 10, 20 and so on that is at most `cells`, and its label.
fn round_length(cells: &BigUint) -> (BigUint, String) {
    const LONGEST_IN_FULL: u32 = 6;
    let digits = cells.to_string();
    let (lead, zeros) = (digits.as_bytes()[0] - b'0', digits.len() as u32 - 1);
    let lead = [5u8, 2].into_iter().find(|&round| round <= lead).unwrap_or(1);
    let length = BigUint::from(10u8).pow(zeros) * lead;
    let label = match lead {
        _ if zeros <= LONGEST_IN_FULL => counted(&length, "cell"),
        1 => format!("10^{zeros} cells"),
        _ => format!("{lead}×10^{zeros} cells"),
    };
    (length, label)
}

impl Page {
    /// Lays out an image of a region, whose frames run from one generation to another.
    pub fn fit(
        region: &Rect,
        tiling: Tiling,
        figure: &Figure,
        generations: [&Natural; 2],
        legend: &[String],
    ) -> Result<(Self, Layout)> {
        let title = figure.title.as_deref().unwrap_or_default();
        let footer = if figure.counter || figure.scale_bar { Font::Caption.size().1 + 2 * PADDING } else { 0 };
        let narrowest = narrowest_footer(figure, generations).max(legend_pitch(legend) + PADDING * legend.len().min(1));
        let least_width = |with_title: usize| narrowest.max(if title.is_empty() { 0 } else { with_title });
        let (lattice, layout, mut page) = if let Some((width, height)) = figure.size {
            let (width, height, zoom) =
                (width as usize, height as usize, (width.min(height) as usize).div_ceil(SIDE_PER_ZOOM));
            let least_width = least_width(NARROWEST_TITLE) * zoom;
            if width < least_width {
                return Err(Error::invalid(format!("the captions need a width of at least {least_width} pixels")));
            }
            let captions = title_lines(title, width, zoom).1 + footer * zoom + legend_rows(legend, width, zoom).1;
            if captions > height / 2 {
                return Err(Error::invalid(format!("the captions need a height of at least {} pixels", 2 * captions)));
            }
            let room = Room { width, height: height - captions, exact: true, largest_cell: usize::MAX };
            let (lattice, layout) = fit_cells(region, tiling, room);
            (lattice, layout, Self::titled(title, (width, room.height), width, zoom))
        } else {
            let (lattice, layout, cells) = fit_freely(region, tiling, figure)?;
            let side = if figure.cell_size.is_some() {
                cells.0.min(cells.1)
            } else {
                figure.room.unwrap_or(DEFAULT_ROOM) as usize
            };
            let (zoom, lines) =
                (side.div_ceil(SIDE_PER_ZOOM), figure.labels.iter().flat_map(|label| label.text.lines()));
            let longest_label = lines.map(columns).max().unwrap_or(0) * Font::Caption.size().0;
            let width = cells.0.max(least_width(USUAL_TITLE).max(longest_label) * zoom).min(MAX_SIDE as usize);
            (lattice, layout, Self::titled(title, cells, width, zoom))
        };
        (page.cell, page.lattice, page.samples) = (layout.cell.unwrap_or(1), lattice, (layout.columns, layout.rows));
        let (left, top) = (PADDING * page.zoom, page.height + PADDING * page.zoom);
        page.counter = figure.counter.then_some(Lettering { text: String::new(), font: Font::Caption, left, top });
        page.labels.clone_from(&figure.labels);
        if figure.scale_bar {
            page.add_scale_bar(&layout);
        }
        page.height += footer * page.zoom;
        page.add_legend(legend);
        Ok((page, layout))
    }

    /// A page with only a title, and under that an area of some size for cells.
    fn titled(title: &str, cells: (usize, usize), width: usize, zoom: usize) -> Self {
        let (captions, top) = title_lines(title, width, zoom);
        let cells = Area { left: (width - cells.0) / 2, top, width: cells.0, height: cells.1 };
        Self { width, height: top + cells.height, zoom, cells, captions, ..Self::default() }
    }

    /// The same, at least as wide as a title usually is.
    pub fn around(title: Option<&str>, cells: (usize, usize), zoom: usize) -> Self {
        Self::titled(title.unwrap_or_default(), cells, cells.0.max(title.map_or(0, |_| USUAL_TITLE * zoom)), zoom)
    }

    /// Under all else.
    fn add_legend(&mut self, legend: &[String]) {
        let ((per_row, height), zoom) = (legend_rows(legend, self.width, self.zoom), self.zoom);
        let (letter, line) = Font::Caption.size();
        for (number, entry) in legend.iter().enumerate() {
            let left = (PADDING + number % per_row * legend_pitch(legend)) * zoom;
            let top = self.height + (PADDING + number / per_row * line) * zoom;
            self.swatches.push(Area {
                left,
                top: top + (line - SWATCH) / 2 * zoom,
                width: SWATCH * zoom,
                height: SWATCH * zoom,
            });
            let left = left + SWATCH_COLUMNS * letter * zoom;
            self.captions.push(Lettering { text: entry.clone(), font: Font::Caption, left, top });
        }
        self.height += height;
    }

    /// At the bottom right, with its label before it.
    fn add_scale_bar(&mut self, layout: &Layout) {
        let (across, pixels) = (layout.view.width().0, layout.columns * self.cell);
        let longest = self.width / BAR_SHARE;
        let (length, text) = round_length(&(&across * longest / pixels));
        let (padding, (letter, line)) = (PADDING * self.zoom, Font::Caption.size());
        let (width, height) = ((ratio(&length, &across) * pixels as f64).round() as usize, BAR_THICKNESS * self.zoom);
        let (left, top) = (self.width.saturating_sub(padding + width), self.cells.top + self.cells.height + padding);
        self.bar = Some(Area { left, top: top + (line * self.zoom - height) / 2, width, height });
        let left = left.saturating_sub((text.chars().count() + 1) * letter * self.zoom);
        self.captions.push(Lettering { text, font: Font::Caption, left, top });
    }

    /// The text that is the same in every frame.
    pub fn captions(&self) -> &[Lettering] {
        &self.captions
    }

    /// All the text of a frame that shows some cells.
    pub fn lettering(&self, generation: &Natural, view: &Rect) -> Vec<Lettering> {
        let counter = self.counter.clone().map(|counter| Lettering { text: counter_text(generation), ..counter });
        let labels = self.labels.iter().filter_map(|label| self.lines_of(label, view)).flatten();
        labels.chain(self.captions.iter().cloned()).chain(counter).collect()
    }

    /// Those of a label that is in view, centred on its cell as far as the page allows.
    fn lines_of(&self, label: &Label, view: &Rect) -> Option<Vec<Lettering>> {
        let sample = |along: &BigInt, start: &BigInt, side: Natural, samples: usize| {
            let along = (along - start).to_biguint().filter(|along| *along < side.0)?;
            usize::try_from(along * samples / side.0).ok()
        };
        let column = sample(&label.x.0, &view.left, view.width(), self.samples.0)?;
        let row = sample(&label.y.0, &view.top, view.height(), self.samples.1)?;
        let (x, y) = match &self.lattice {
            Some(lattice) => {
                let ((left, top), ((dx, _), _)) = (lattice.corner(column, row), lattice.middle(false));
                (left + dx as usize, top + lattice.down / 2)
            }
            None => (column * self.cell + self.cell / 2, row * self.cell + self.cell / 2),
        };
        let (text, line) = (printable(&label.text), Font::Caption.size().1 * self.zoom);
        let start = |middle: usize, length: usize, room: usize| {
            middle.saturating_sub(length / 2).min(room.saturating_sub(length))
        };
        let top = self.cells.top + start(y, text.lines().count() * line, self.cells.height);
        let placed = |(text, top): (&str, usize)| {
            let left = start(self.cells.left + x, columns(text) * Font::Caption.size().0 * self.zoom, self.width);
            Lettering { text: text.to_owned(), font: Font::Caption, left, top }
        };
        Some(text.lines().zip((top..).step_by(line)).map(placed).collect())
    }
}

/// The least width, before zooming, in which the counter never meets the scale bar.
fn narrowest_footer(figure: &Figure, [first, last]: [&Natural; 2]) -> usize {
    // Huge numbers are shortened, so the longest text may be that of the largest which is not.
    let longest_in_full = Natural(BigUint::from(10u8).pow(crate::base::digits::IN_FULL as u32) - 1u8);
    let generations = [last, (&longest_in_full).clamp(first, last)];
    let counter =
        generations.map(|generation| counter_text(generation).len()).into_iter().max().filter(|_| figure.counter);
    let letters = counter.unwrap_or(0) + if figure.scale_bar { LONGEST_SCALE + 2 } else { 0 };
    let text = if letters == 0 { 0 } else { letters * Font::Caption.size().0 + 2 * PADDING };
    if figure.scale_bar { (text * BAR_SHARE).div_ceil(BAR_SHARE - 1) } else { text }
}
