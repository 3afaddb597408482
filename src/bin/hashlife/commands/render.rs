//! `hashlife render`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use hashlife::report::{StateReport, counted, grouped};
use hashlife::{Natural, Pattern, Rect, Universe};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome, stopped_early};
use crate::output::Destination;
use crate::picture::gif::Animation;
use crate::picture::image::Canvas;
use crate::picture::layout::{Layout, Space, with_margin};
use crate::picture::{Camera, text};
use crate::text::print_state;
use crate::{input, options, progress};

const DEFAULT_SIDE: usize = 1000;
const MAX_SIDE: u64 = 16_384;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife render glider --changes
  hashlife render gun --gens 2^40 -o gun.png
  hashlife render gun --frames 30 --viewport -2,-2,60,40 -o gun.gif")]
pub struct Args {
    #[arg(help = crate::options::PATTERN)]
    pattern: PathBuf,
    /// How many generations to run before the first frame
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    gens: Natural,
    /// The number of frames, which share one viewport
    #[arg(long, value_name = "F", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// The generations between frames
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    step: Natural,
    /// How long a GIF shows each frame
    #[arg(long, value_name = "TIME", default_value = "100ms", value_parser = options::duration)]
    delay: Duration,
    /// The cells to show: left, top, width and height [default: fit the pattern]
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = options::rectangle)]
    viewport: Option<Rect>,
    /// The image's size in pixels, or the drawing's in characters [default: the viewport's shape]
    #[arg(long, value_name = "WxH", value_parser = options::size)]
    size: Option<(u64, u64)>,
    /// Mark the cells that are about to be born and to die
    #[arg(long)]
    changes: bool,
    /// The .png or .gif file to write, or - for standard output [default: draw in the terminal]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Medium {
    Text,
    Png,
    Gif,
}

impl Args {
    fn medium(&self, destination: Option<&Destination>) -> Outcome<Medium> {
        let Some(destination) = destination else { return Ok(Medium::Text) };
        let refuse = |cause: &str| Err(Failure::bad_input(format!("{}: {cause}", destination.path().display())));
        match (destination.extension().as_str(), self.frames) {
            ("gif", _) => Ok(Medium::Gif),
            ("png", 1) => Ok(Medium::Png),
            ("png", _) => refuse("a PNG holds one frame; end the name in .gif"),
            (_, frames) if destination.is_stream() => Ok(if frames == 1 { Medium::Png } else { Medium::Gif }),
            _ => refuse("end the name in .png or .gif"),
        }
    }

    fn report(&self, pattern: &Pattern, complete: bool) -> StateReport {
        let mut report = StateReport::new(self.pattern.to_string_lossy(), pattern);
        report.complete = complete;
        report
    }

    fn size(&self) -> Outcome<Option<(usize, usize)>> {
        match self.size {
            Some((width, height)) if width.max(height) > MAX_SIDE => {
                Err(Failure::bad_input(format!("--size is at most {MAX_SIDE} a side")))
            }
            size => Ok(size.map(|(width, height)| (width as usize, height as usize))),
        }
    }

    fn space(&self, medium: Medium) -> Outcome<Space> {
        let (size, exact) = (self.size()?, self.size.is_some());
        if medium != Medium::Text {
            let (width, height) = size.unwrap_or((DEFAULT_SIDE, DEFAULT_SIDE));
            return Ok(Space { width, height, exact, largest_cell: if exact { usize::MAX } else { 32 } });
        }
        // Text may scroll, so the terminal's height is no limit.
        let terminal = crossterm::terminal::size().ok().filter(|_| io::stdout().is_terminal());
        let columns = terminal.map_or(100, |(columns, _)| usize::from(columns));
        let (columns, rows) = size.unwrap_or((columns, columns / 2));
        Ok(Space { width: (columns / 2).max(1), height: rows.max(1), exact, largest_cell: 1 })
    }

    /// Shows `visit` each frame's pattern, from the universe's present one.
    fn for_each_frame(
        &self,
        universe: &mut Universe,
        context: &Context,
        mut visit: impl FnMut(&Pattern) -> hashlife::Result<()>,
    ) -> hashlife::Result<()> {
        visit(universe.pattern())?;
        (1..self.frames).try_for_each(|_| {
            universe.advance_with(&self.step, &context.control)?;
            visit(universe.pattern())
        })
    }

    /// The viewport, or room for every frame. That takes a run of its own, on a copy.
    fn region(&self, first: &Pattern, context: &Context) -> hashlife::Result<Rect> {
        if let Some(viewport) = &self.viewport {
            return Ok(viewport.clone());
        }
        let mut bounds = first.bounding_box();
        if self.frames > 1 {
            self.for_each_frame(&mut Universe::new(first.try_clone()?), context, |pattern| {
                bounds = bounds.take().into_iter().chain(pattern.bounding_box()).reduce(|a, b| a.union(&b));
                Ok(())
            })?;
        }
        Ok(with_margin(bounds))
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let destination = args.output.as_deref().map(Destination::new).transpose()?;
    let medium = args.medium(destination.as_ref())?;
    let space = args.space(medium)?;
    let needs_copy = args.changes || (args.frames > 1 && args.viewport.is_none());
    let options = if needs_copy { context.load_options_for_two() } else { context.load_options() };
    let mut universe = Universe::new(input::load_with(&args.pattern, &options, &context.control, context)?);
    context.catch_signals();
    let mut report_stream = destination.as_ref().map_or(Stream::Out, Destination::report_stream);
    let mut region = with_margin(None);
    let prepare = || {
        universe.advance_with(&args.gens, &context.control)?;
        args.region(universe.pattern(), context).map(|found| region = found)
    };
    if let Some(stop) = stopped_early(progress::watching(context, &context.control, prepare))? {
        print_state(&args.report(universe.pattern(), false), report_stream, context)?;
        return Err(stop);
    }
    let mut camera =
        Camera::new(Layout::fit(&region, space), args.changes, context.resources.memory(), &context.control);
    if args.changes && camera.layout.cell.is_none() {
        return Err(Failure::bad_input(
            "--changes needs room for every cell; give a smaller --viewport or a larger --size",
        ));
    }
    let mut stop = None;
    let mut note_stop = |outcome| -> hashlife::Result<bool> {
        stop = stopped_early(outcome)?;
        Ok(stop.is_none())
    };
    let canvas = Canvas::new(&camera.layout, args.size()?);
    let target = destination.map_or_else(|| Destination::new("-".as_ref()), Ok)?;
    let written = target.write_in_part(|out| match medium {
        Medium::Png => canvas.write_png(&mut camera, universe.pattern(), out).map(|()| true),
        Medium::Gif => {
            let mut animation = Animation::new(out, canvas, args.delay)?;
            let record = || args.for_each_frame(&mut universe, context, |pattern| animation.add(&mut camera, pattern));
            let whole = match progress::watching(context, &context.control, record) {
                Err(error) if animation.frames == 0 => return Err(error),
                outcome => note_stop(outcome)?,
            };
            Ok(animation.finish().map(|()| whole)?)
        }
        Medium::Text => note_stop(args.for_each_frame(&mut universe, context, |pattern| {
            writeln!(out, "{}", caption(pattern, &camera))?;
            camera.take(pattern, &mut |row| Ok(writeln!(out, "{}", text::line(row))?))?;
            Ok(out.flush()?)
        })),
    });
    if medium != Medium::Text && written.as_ref().is_err_and(|failure| failure.exit >= Exit::Limit) {
        print_state(&args.report(universe.pattern(), false), report_stream, context)?;
    }
    let written = written?;
    if medium == Medium::Text {
        report_stream = Stream::Err;
    }
    if medium != Medium::Text || context.options.json {
        let mut report = args.report(universe.pattern(), stop.is_none());
        (report.viewport, report.output) = (Some(camera.layout.view), Some(written.display().to_string()));
        report.stats = context.stats(&universe);
        print_state(&report, report_stream, context)?;
    }
    stop.map_or(Ok(Exit::Done), Err)
}

fn caption(pattern: &Pattern, camera: &Camera) -> String {
    let view = &camera.layout.view;
    let note = match camera.layout.cell {
        None => format!(" (the view is {} x {})", grouped(view.width()), grouped(view.height())),
        Some(_) if camera.changes => format!(" ({})", text::LEGEND),
        Some(_) => String::new(),
    };
    format!("Generation {}, {}{note}", grouped(pattern.generation()), counted(pattern.population(), "cell"))
}
