//! Runs a pattern through a figure's frames: once to find the view, and again to draw them.

use std::fmt;
use std::io::Write;

use super::gif::Animation;
use super::layout::{Layout, with_margin};
use super::page::Page;
use super::palette::Palette;
use super::period_map::PeriodMap;
use super::shading::{Frame, Shading};
use super::strip::Strip;
use super::{Figure, Framing, Medium, png, svg, text};
use crate::base::{Error, Natural, Offset, Rect, Result};
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;

/// The ash is sought in about this many frames, since that takes far longer than a bounding box.
const ASH_FRAMES: u32 = 16;

/// Shows `visit` each frame's number and pattern, and how far the camera has gone.
fn play(first: &Pattern, figure: &Figure, mut visit: impl FnMut(u32, &Pattern, Offset) -> Result<()>) -> Result<()> {
    let (mut universe, control) = (Universe::new(first.clone()), first.control());
    let (frames, mut elapsed) = (figure.frame_count(), Natural::default());
    for number in 0..frames {
        control.check()?;
        let before = std::mem::replace(&mut elapsed, figure.time_of(number));
        if elapsed > before {
            universe.advance_with(&Natural(&elapsed.0 - before.0), &control.muted())?;
        }
        control.report_fraction(f64::from(number) / f64::from(frames));
        control.report_generation(&universe.pattern.state.generation);
        let gone = figure.pan.as_ref().map(|pan| pan.after(&elapsed.0));
        visit(number, universe.pattern(), gone.unwrap_or_default())?;
    }
    Ok(())
}

/// The cells that the first frame must show, for every frame to show what the figure asks.
fn region(first: &Pattern, figure: &Figure) -> Result<Rect> {
    if let Framing::Viewport(viewport) = &figure.framing {
        return Ok(viewport.clone());
    }
    let labelled = figure.labels.iter().map(|label| Rect::of_cell(&Offset::new(label.x.0.clone(), label.y.0.clone())));
    let (frames, mut region) = (figure.frame_count(), labelled.reduce(|a, b| a.union(&b)));
    let is_sampled = |number: u32| number.is_multiple_of(frames.div_ceil(ASH_FRAMES)) || number + 1 == frames;
    play(first, figure, |number, pattern, gone| {
        let bounds = match figure.framing {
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

/// A [`Figure`] fitted to a pattern, and ready to be written. See [the module](super) for an example.
pub struct Drawing {
    first: Pattern,
    figure: Figure,
    medium: Medium,
    layout: Layout,
    /// Text has none.
    page: Option<Page>,
    /// If there is one, the page is that of each of its frames.
    strip: Option<Strip>,
    /// It is drawn in place of the pattern.
    map: Option<PeriodMap>,
    latest: Option<Pattern>,
}

impl Drawing {
    /// Finds the view, which takes a run through the frames unless the figure has a viewport.
    pub fn new(pattern: &Pattern, figure: &Figure, medium: Medium) -> Result<Self> {
        figure.check(medium)?;
        let [first, last] = [0, figure.frame_count() - 1].map(|frame| figure.time_of(frame));
        Universe::new(pattern.clone()).check_reach(&last)?;
        let map = figure.period_map.then(|| PeriodMap::of(pattern, figure.theme)).transpose()?;
        let (shown, legend) = map.as_ref().map_or((pattern, &[][..]), |map| (&map.pattern, &map.legend));
        let (region, start, tiling) = (region(shown, figure)?, pattern.generation(), pattern.rule().tiling());
        let has_strip = !figure.strip.is_empty();
        let (page, layout) = match medium {
            Medium::Text => (None, text::layout(&region, tiling, figure)),
            _ => {
                let of_frames = if has_strip { &Strip::figure_of_frames(figure) } else { figure };
                let (page, layout) =
                    Page::fit(&region, tiling, of_frames, [&(&start + &first), &(&start + &last)], legend)?;
                (Some(page), layout)
            }
        };
        let strip = page.as_ref().filter(|_| has_strip).map(|page| Strip::new(figure, page)).transpose()?;
        if let Some((strip, page)) = strip.as_ref().zip(page.as_ref()) {
            pattern.store().fits_beside((strip.sheet.width * page.height) as u64)?;
        }
        if figure.changes && layout.cell.is_none() {
            return Err(Error::invalid(
                "marking changes needs room for every cell; give a smaller viewport or a larger size",
            ));
        }
        Ok(Self { first: pattern.clone(), figure: figure.clone(), medium, layout, page, strip, map, latest: None })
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
        let Self { first, figure, medium, layout, page, strip, map, latest } = self;
        let (shown, legend) = map.as_ref().map_or((&*first, &[][..]), |map| (&map.pattern, &map.legend));
        let (memory, out) = (first.space.resources().memory(), &mut out);
        let palette = &Palette::new(figure.theme, shown.rule(), layout.cell.is_some());
        let mut shading = Shading::new(layout, figure.changes, page.is_some().then_some(palette), memory);
        *latest = None;
        let mut for_each_frame = |draw: &mut dyn FnMut(&mut Frame<'_>) -> Result<()>| {
            play(shown, figure, |_, pattern, gone| {
                draw(&mut Frame { pattern, view: layout.view.translated(&gone), shading: &mut shading })?;
                *latest = Some(if map.is_some() { &*first } else { pattern }.clone());
                Ok(())
            })
        };
        match (medium, page, strip) {
            (_, None, _) => for_each_frame(&mut |frame| text::write(layout, figure, legend, frame, out)),
            (Medium::Png, Some(page), Some(strip)) => {
                png::write_png(&strip.sheet, palette, out, |sink| strip.paint(page, palette, &mut for_each_frame, sink))
            }
            (_, Some(page), Some(strip)) => svg::write_file(&strip.sheet, figure, palette, out, |out| {
                strip.write_svg(page, palette, &mut for_each_frame, out)
            }),
            (Medium::Png, Some(page), _) => for_each_frame(&mut |frame| {
                png::write_png(page, palette, out, |sink| png::paint(page, palette, frame, sink))
            }),
            (Medium::Svg, Some(page), _) => for_each_frame(&mut |frame| {
                svg::write_file(page, figure, palette, out, |out| svg::write_frame(page, palette, frame, 0, out))
            }),
            (_, Some(page), _) => {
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
