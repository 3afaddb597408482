//! Runs a pattern through a figure's frames: once to find the view, and again to draw them.

use std::fmt;
use std::io::Write;

use super::frame::Frame;
use super::gif::Animation;
use super::layout::{Layout, with_margin};
use super::page::Page;
use super::palette::Palette;
use super::shading::Shading;
use super::{Figure, Framing, Medium, png, svg, text};
use crate::base::{Error, Natural, Offset, Rect, Result};
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;

/// The ash is sought in about this many frames, since that takes far longer than a bounding box.
const ASH_FRAMES: u32 = 16;

/// The patterns that a figure's frames show.
struct FrameSequence {
    figure: Figure,
    first: Pattern,
}

impl FrameSequence {
    /// Shows `visit` each frame's number and pattern, and how far the camera has gone.
    fn play(&self, mut visit: impl FnMut(u32, &Pattern, Offset) -> Result<()>) -> Result<()> {
        let (mut universe, control) = (Universe::new(self.first.clone()), self.first.control());
        for number in 0..self.figure.frames {
            control.check()?;
            if number > 0 {
                universe.advance_with(&self.figure.step, &control.muted())?;
            }
            control.report_fraction(f64::from(number) / f64::from(self.figure.frames));
            control.report_generation(&universe.pattern.state.generation);
            let gone = self.figure.pan.as_ref().map(|pan| pan.after(&(&self.figure.step.0 * number)));
            visit(number, universe.pattern(), gone.unwrap_or_default())?;
        }
        Ok(())
    }

    /// The cells that the first frame must show, for every frame to show what the figure asks.
    fn region(&self) -> Result<Rect> {
        if let Framing::Viewport(viewport) = &self.figure.framing {
            return Ok(viewport.clone());
        }
        let (frames, mut region) = (self.figure.frames, None::<Rect>);
        let is_sampled = |number: u32| number.is_multiple_of(frames.div_ceil(ASH_FRAMES)) || number + 1 == frames;
        self.play(|number, pattern, gone| {
            let bounds = match self.figure.framing {
                Framing::Ash if is_sampled(number) => pattern.ash_box()?,
                Framing::Ash => None,
                _ => pattern.bounding_box(),
            };
            let seen = bounds.map(|bounds| bounds.translated(&Offset::default().minus(&gone)));
            region = region.take().into_iter().chain(seen).reduce(|a, b| a.union(&b));
            Ok(())
        })?;
        Ok(with_margin(region))
    }
}

/// A [`Figure`] fitted to a pattern, and ready to be written. See [the module](super) for an example.
pub struct Drawing {
    sequence: FrameSequence,
    medium: Medium,
    layout: Layout,
    /// Text has none.
    page: Option<Page>,
    latest: Option<Pattern>,
}

impl Drawing {
    /// Finds the view, which takes a run through the frames unless the figure has a viewport.
    pub fn new(pattern: &Pattern, figure: &Figure, medium: Medium) -> Result<Self> {
        figure.check(medium)?;
        let length = &figure.step * &Natural::from(u64::from(figure.frames - 1));
        Universe::new(pattern.clone()).check_reach(&length)?;
        let sequence = FrameSequence { figure: figure.clone(), first: pattern.clone() };
        let first = pattern.generation();
        let (page, layout) = match medium {
            Medium::Text => (None, text::layout(&sequence.region()?, figure)),
            _ => Page::fit(&sequence.region()?, figure, [&first, &(&first + &length)])
                .map(|(page, layout)| (Some(page), layout))?,
        };
        if figure.changes && layout.cell.is_none() {
            return Err(Error::invalid(
                "marking changes needs room for every cell; give a smaller viewport or a larger size",
            ));
        }
        Ok(Self { sequence, medium, layout, page, latest: None })
    }

    /// The cells that the first frame shows.
    pub fn view(&self) -> &Rect {
        &self.layout.view
    }

    /// The pattern of the last frame that was written whole.
    pub fn latest(&self) -> Option<&Pattern> {
        self.latest.as_ref()
    }

    /// Writes the picture. If it is stopped after a whole frame, a GIF is still valid, with the frames so far.
    pub fn write(&mut self, mut out: impl Write) -> Result<()> {
        let Self { sequence, medium, layout, page, latest } = self;
        let (figure, out) = (&sequence.figure, &mut out);
        let memory = sequence.first.space.resources().memory();
        let palette = &Palette::new(figure.theme, sequence.first.rule(), layout.cell.is_some());
        let mut shading = Shading::new(layout, memory);
        shading.palette = Some(palette.clone()).filter(|palette| page.is_some() && palette.of_states.is_some());
        shading.marks_changes = figure.changes;
        shading.dots_lone_pixels = page.is_some();
        *latest = None;
        let mut for_each_frame = |draw: &mut dyn FnMut(&mut Frame<'_>) -> Result<()>| {
            sequence.play(|_, pattern, gone| {
                draw(&mut Frame { pattern, view: layout.view.translated(&gone), shading: &mut shading })?;
                *latest = Some(pattern.clone());
                Ok(())
            })
        };
        match (medium, page) {
            (_, None) => for_each_frame(&mut |frame| text::write(layout, figure, frame, out)),
            (Medium::Png, Some(page)) => for_each_frame(&mut |frame| png::write_png(page, palette, frame, out)),
            (Medium::Svg, Some(page)) => for_each_frame(&mut |frame| svg::write(page, figure, palette, frame, out)),
            (_, Some(page)) => {
                let mut animation = Animation::new(out, page, figure, palette, memory)?;
                let outcome = for_each_frame(&mut |frame| animation.add(frame));
                animation.finish().map_err(Error::from).and(outcome)
            }
        }
    }
}

impl fmt::Debug for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drawing").field("medium", &self.medium).field("view", self.view()).finish_non_exhaustive()
    }
}
