//! `hashlife render`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use hashlife::picture::{Drawing, Figure, Framing, Medium, Pan, Theme};
use hashlife::report::StateReport;
use hashlife::{Label, Natural, Pattern, Rect, Universe};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome, stopped_early};
use crate::output::Destination;
use crate::text::print_state;
use crate::{input, options, progress};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife render glider --changes
  hashlife render gun --gens \"2**40\" -o gun.png
  hashlife render gun --frames 30 --viewport -2,-2,60,40 -o gun.gif
  hashlife render acorn --gens 5206 --ash --theme dark --title Acorn --scale-bar -o ash.svg
  hashlife render pulsar --period-map --cell-size 16 -o pulsar.png
  hashlife render glider --strip 0,1,2,3,4 -o glider.svg
  hashlife render lwss --frames 4 --follow --counter -o lwss.gif")]
pub struct Args {
    #[arg(help = crate::options::PATTERN)]
    pattern: PathBuf,
    /// How many generations to run before the first frame
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    gens: Natural,
    /// The number of frames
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
    /// Fit all but the spaceships that have left
    #[arg(long, conflicts_with = "viewport")]
    ash: bool,
    /// Move the view with the ship, rake or puffer that the pattern is
    #[arg(long)]
    follow: bool,
    /// Move the view by DX,DY cells in P generations, such as 1,1/4
    #[arg(long, value_name = "DX,DY/P", allow_hyphen_values = true, conflicts_with = "follow")]
    pan: Option<Pan>,
    /// The image's size in pixels, or the drawing's in characters [default: the viewport's shape]
    #[arg(long, value_name = "WxH", value_parser = options::size)]
    size: Option<(u64, u64)>,
    /// The pixels along each cell's side, in place of --size
    #[arg(long, value_name = "PIXELS", conflicts_with = "size", requires = "output")]
    cell_size: Option<u64>,
    /// Show the pattern after each of these generations, side by side, such as 0,4,30
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', conflicts_with_all = ["frames", "step"])]
    strip: Vec<Natural>,
    /// Colour each cell of an oscillator by its own period, with a legend
    #[arg(long, conflicts_with_all = ["frames", "strip", "changes", "ash", "follow"])]
    period_map: bool,
    /// Write some text on a cell; give it once for each label
    #[arg(long, value_name = "X,Y,TEXT", allow_hyphen_values = true, requires = "output")]
    label: Vec<Label>,
    /// Show the labels that the file gives LifeViewer
    #[arg(long, requires = "output")]
    labels: bool,
    /// Mark the cells that are about to be born and to die
    #[arg(long)]
    changes: bool,
    #[command(flatten)]
    look: options::Look,
    /// Show a round number of cells as a bar
    #[arg(long)]
    scale_bar: bool,
    /// Show the generation
    #[arg(long)]
    counter: bool,
    /// The .png, .svg or .gif file to write, or - for standard output [default: draw in the terminal]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    fn medium(&self, destination: &Destination) -> Outcome<Medium> {
        match destination.extension().as_str() {
            _ if self.output.is_none() && (self.look.is_given() || self.scale_bar) => {
                Err(Failure::bad_input("a title, colours and a scale bar need an image; give -o FILE"))
            }
            _ if self.output.is_none() => Ok(Medium::Text),
            "gif" => Ok(Medium::Gif),
            "png" => Ok(Medium::Png),
            "svg" => Ok(Medium::Svg),
            _ if destination.is_stream() => Ok(if self.frames == 1 { Medium::Png } else { Medium::Gif }),
            _ => {
                Err(Failure::bad_input(format!("{}: end the name in .png, .svg or .gif", destination.path().display())))
            }
        }
    }

    fn figure(&self, medium: Medium) -> hashlife::Result<Figure> {
        let mut figure = Figure::default();
        let fitted = if self.ash { Framing::Ash } else { Framing::Whole };
        figure.framing = self.viewport.clone().map_or(fitted, Framing::Viewport);
        figure.pan = self.pan.clone();
        figure.size = self.size;
        figure.frames = self.frames;
        figure.step = self.step.clone();
        figure.delay = self.delay;
        figure.title = self.look.title.clone();
        figure.scale_bar = self.scale_bar;
        figure.counter = self.counter;
        figure.changes = self.changes;
        figure.cell_size = self.cell_size;
        figure.strip.clone_from(&self.strip);
        figure.labels.clone_from(&self.label);
        figure.period_map = self.period_map;
        if medium == Medium::Text && io::stdout().is_terminal() {
            // Text may scroll, so the terminal's height is no limit.
            figure.room = crossterm::terminal::size().ok().map(|(columns, _)| columns.into()).filter(|&room| room > 0);
        }
        figure.check(medium).map(|()| figure)
    }

    /// Runs the universe to the first frame.
    fn prepare(
        &self,
        universe: &mut Universe,
        mut figure: Figure,
        medium: Medium,
        context: &Context,
    ) -> Outcome<Drawing> {
        figure.theme = self.look.theme(Theme::of_rule(universe.pattern().rule()).unwrap_or_default())?;
        if self.labels {
            let own = universe.pattern().labels();
            if own.is_empty() {
                context.note(format!("{} has no LABEL in its comments", input::shown(&self.pattern)));
            }
            figure.labels.extend(own);
        }
        if self.follow {
            let lost = |error| Failure::about("--follow found no velocity, which --pan could give", error);
            figure.pan = Some(Pan::following(universe.pattern()).map_err(lost)?);
        }
        universe.advance_with(&self.gens, &context.control)?;
        Ok(Drawing::new(universe.pattern(), &figure, medium)?)
    }

    fn report(&self, pattern: &Pattern, complete: bool) -> StateReport {
        let mut report = StateReport::new(self.pattern.to_string_lossy(), pattern);
        report.complete = complete;
        report
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let destination = Destination::new(args.output.as_deref().unwrap_or("-".as_ref()))?;
    let (medium, control) = (args.medium(&destination)?, &context.control);
    let figure = args.figure(medium)?;
    let mut universe = Universe::new(input::load(&args.pattern, context)?.with_control(control.clone()));
    destination.check_apart_from(universe.pattern())?;
    context.catch_signals();
    let report_stop = |universe: &Universe, failure: Failure| {
        let stream = if medium == Medium::Text { Stream::Out } else { destination.report_stream() };
        let reported = (failure.exit >= Exit::Limit)
            .then(|| print_state(&args.report(universe.pattern(), false), stream, context));
        reported.and_then(Result::err).unwrap_or(failure)
    };
    let drawing = progress::watching(context, control, || args.prepare(&mut universe, figure, medium, context));
    let mut drawing = drawing.map_err(|failure| report_stop(&universe, failure))?;
    let mut stop = None;
    let written = destination.write_in_part(|out| {
        let outcome = match medium {
            Medium::Gif => progress::watching(context, control, || drawing.write(out)),
            _ => drawing.write(out),
        };
        // Text, and a GIF with a whole frame, are worth keeping after a stop.
        if medium != Medium::Text && (medium != Medium::Gif || drawing.latest().is_none()) {
            return outcome.map(|()| true);
        }
        stop = stopped_early(outcome)?;
        Ok(stop.is_none())
    });
    let written =
        written.map_err(|failure| if medium == Medium::Text { failure } else { report_stop(&universe, failure) })?;
    if medium != Medium::Text || context.options.json {
        let mut report = args.report(drawing.latest().unwrap_or(universe.pattern()), stop.is_none());
        (report.viewport, report.output) = (Some(drawing.view().clone()), Some(written.display().to_string()));
        report.stats = context.stats(&universe);
        print_state(&report, destination.report_stream(), context)?;
    }
    stop.map_or(Ok(Exit::Done), Err)
}
