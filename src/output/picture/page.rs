//! Where things go in an image, in pixels: a title above the cells, and a counter and a scale bar below.

use num_bigint::BigUint;

use super::Figure;
use super::lattice::Lattice;
use super::layout::{Layout, Room};
use crate::base::digits::{counted, grouped};
use crate::base::{Error, Natural, Rect, Result, ratio};
use crate::rule::Tiling;

const DEFAULT_ROOM: u64 = 1000;
const LARGEST_CELL: usize = 32;
/// Smaller cells than this have no grid.
pub(super) const GRID_FROM: usize = 5;

/// These are multiplied by the page's zoom, which is 1 up to this side.
const SIDE_PER_ZOOM: usize = 1500;
const PADDING: usize = 12;
const BAR_THICKNESS: usize = 4;
/// The least width of a page with a title: if its size is given, and if not.
const NARROWEST_TITLE: usize = 120;
const USUAL_TITLE: usize = 480;
/// The most characters in the scale bar's label, `5×10^4932 cells`.
const LONGEST_SCALE: usize = 15;
/// The scale bar takes at most this part of the width.
const BAR_SHARE: usize = 5;

/// The two sizes of lettering. In each, all characters are equally wide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Font {
    Title,
    Label,
}

impl Font {
    /// A character's width and height.
    pub fn size(self) -> (usize, usize) {
        match self {
            Self::Title => (11, 24),
            Self::Label => (9, 20),
        }
    }
}

/// A line of text, by its top-left corner.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub text: String,
    pub font: Font,
    pub left: usize,
    pub top: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

#[derive(Clone, Debug)]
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
    labels: Vec<Label>,
    counter: Option<Label>,
}

fn counter_text(generation: &Natural) -> String {
    format!("Generation {}", grouped(generation))
}

/// With white space and control characters as plain spaces, but for line breaks.
fn title_lines(title: &str, columns: usize) -> Vec<String> {
    let title = title.trim().replace(|c: char| c != '\n' && (c.is_control() || c.is_whitespace()), " ");
    let lines = textwrap::wrap(&title, columns.max(1));
    lines.into_iter().filter(|_| !title.is_empty()).map(Into::into).collect()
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
    pub fn fit(region: &Rect, tiling: Tiling, figure: &Figure, generations: [&Natural; 2]) -> Result<(Self, Layout)> {
        let room = figure.room.unwrap_or(DEFAULT_ROOM);
        let (most_width, most_height) = figure.size.unwrap_or((room, room));
        let (most_width, most_height) = (most_width as usize, most_height as usize);
        let zoom = most_width.min(most_height).div_ceil(SIDE_PER_ZOOM);
        let (padding, title) = (PADDING * zoom, figure.title.as_deref().unwrap_or_default());
        let line = |font: Font| font.size().1 * zoom;
        let wrap = |width: usize| title_lines(title, width.saturating_sub(2 * padding) / (Font::Title.size().0 * zoom));
        let header = |width| match wrap(width).len() {
            0 => 0,
            lines => lines * line(Font::Title) + 2 * padding,
        };
        let footer = if figure.counter || figure.scale_bar { line(Font::Label) + 2 * padding } else { 0 };
        let narrowest = narrowest_footer(figure, generations) * zoom;

        let fit = |room| match Lattice::fit(tiling, region, room) {
            Some((lattice, layout)) => (Some(lattice), layout),
            None => (None, Layout::fit(region, room)),
        };
        let ((lattice, layout), width, cells) = if figure.size.is_some() {
            let least_width = narrowest.max(if title.is_empty() { 0 } else { NARROWEST_TITLE * zoom });
            if most_width < least_width {
                return Err(Error::invalid(format!("the captions need a width of at least {least_width} pixels")));
            }
            let captions = header(most_width) + footer;
            if captions > most_height / 2 {
                return Err(Error::invalid(format!("the captions need a height of at least {} pixels", 2 * captions)));
            }
            let height = most_height - captions;
            let room = Room { width: most_width, height, exact: true, largest_cell: usize::MAX };
            (fit(room), most_width, (most_width, height))
        } else {
            let room = Room { width: most_width, height: most_height, exact: false, largest_cell: LARGEST_CELL };
            let (lattice, layout) = fit(room);
            let cell = layout.cell.unwrap_or(1);
            // With a closing grid line.
            let side = |samples: usize| samples * cell + usize::from(cell >= GRID_FROM);
            let cells = lattice.map_or((side(layout.columns), side(layout.rows)), |lattice| lattice.size());
            (
                (lattice, layout),
                cells.0.max(narrowest).max(if title.is_empty() { 0 } else { USUAL_TITLE * zoom }),
                cells,
            )
        };
        let cells = Area { left: (width - cells.0) / 2, top: header(width), width: cells.0, height: cells.1 };
        let title_line = |(text, number)| Label {
            text,
            font: Font::Title,
            left: padding,
            top: padding + number * line(Font::Title),
        };
        let counter =
            Label { text: String::new(), font: Font::Label, left: padding, top: cells.top + cells.height + padding };
        let mut page = Self {
            width,
            height: cells.top + cells.height + footer,
            zoom,
            cells,
            cell: layout.cell.unwrap_or(1),
            lattice,
            bar: None,
            labels: wrap(width).into_iter().zip(0..).map(title_line).collect(),
            counter: figure.counter.then_some(counter),
        };
        if figure.scale_bar {
            page.add_scale_bar(&layout);
        }
        Ok((page, layout))
    }

    /// At the bottom right, with its label before it.
    fn add_scale_bar(&mut self, layout: &Layout) {
        let (across, pixels) = (layout.view.width().0, layout.columns * self.cell);
        let longest = self.width / BAR_SHARE;
        let (length, text) = round_length(&(&across * longest / pixels));
        let (padding, (letter, line)) = (PADDING * self.zoom, Font::Label.size());
        let (width, height) = ((ratio(&length, &across) * pixels as f64).round() as usize, BAR_THICKNESS * self.zoom);
        let (left, top) = (self.width.saturating_sub(padding + width), self.cells.top + self.cells.height + padding);
        self.bar = Some(Area { left, top: top + (line * self.zoom - height) / 2, width, height });
        let left = left.saturating_sub((text.chars().count() + 1) * letter * self.zoom);
        self.labels.push(Label { text, font: Font::Label, left, top });
    }

    /// All the text of one frame.
    pub fn labels(&self, generation: &Natural) -> Vec<Label> {
        let counter = self.counter.clone().map(|counter| Label { text: counter_text(generation), ..counter });
        self.labels.iter().cloned().chain(counter).collect()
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
    let text = if letters == 0 { 0 } else { letters * Font::Label.size().0 + 2 * PADDING };
    if figure.scale_bar { (text * BAR_SHARE).div_ceil(BAR_SHARE - 1) } else { text }
}
