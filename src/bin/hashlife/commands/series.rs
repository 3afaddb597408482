//! `hashlife series`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use hashlife::picture::{Plot, Theme};
use hashlife::report::{StateReport, grouped, rectangle};
use hashlife::{Natural, Pattern, Rect, Steps, Universe};

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome, stopped_early};
use crate::output::Destination;
use crate::text::print_state;
use crate::{input, options, progress};

const MAX_PLOTTED: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife series r-pentomino --gens 1200 --every 10
  hashlife series acorn --gens 6000 -o acorn.svg
  hashlife series gun --gens 300 --every 1 --region 40,26,5,5
  hashlife series max --gens \"2**100\" --log -o max.svg")]
pub struct Args {
    #[arg(help = crate::options::PATTERN)]
    pattern: PathBuf,
    /// How many generations to run; the first and the last are always sampled
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    gens: Natural,
    /// The generations between samples [default: a thousandth of N, rounded up]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    every: Option<Natural>,
    /// Sample at each power of two, and plot on logarithmic axes
    #[arg(long, conflicts_with = "every")]
    log: bool,
    /// Measure only these cells: left, top, width and height
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = options::rectangle)]
    region: Option<Rect>,
    /// The .csv, .jsonl or .svg file to write, or - for standard output
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    look: options::Look,
}

impl Args {
    /// The cells that are measured.
    fn sample(&self, pattern: &Pattern) -> hashlife::Result<Pattern> {
        self.region.as_ref().map_or_else(|| Ok(pattern.clone()), |region| pattern.cropped(region))
    }

    fn report(&self, sample: &Pattern) -> StateReport {
        let mut report = StateReport::new(self.pattern.to_string_lossy(), sample);
        report.region.clone_from(&self.region);
        report
    }

    fn title(&self, pattern: &Pattern) -> String {
        let name = pattern.name().map_or_else(|| input::shown(&self.pattern), Into::into);
        let region = self.region.as_ref().map(|region| format!(", within {}", rectangle(region)));
        self.look.title.clone().unwrap_or_else(|| format!("{name} ({}){}", pattern.rule(), region.unwrap_or_default()))
    }
}

enum Sink {
    Csv,
    JsonLines,
    Svg(Plot),
}

impl Sink {
    fn new(args: &Args, destination: &Destination, pattern: &Pattern, context: &Context) -> Outcome<Self> {
        match destination.extension().as_str() {
            "svg" => Ok(Self::Svg(Plot::new(args.title(pattern), args.log).with_theme(args.look.theme(Theme::LIGHT)?))),
            _ if args.look.is_given() => Err(Failure::bad_input("a title and colours need a plot; give -o NAME.svg")),
            "json" | "jsonl" | "ndjson" => Ok(Self::JsonLines),
            "csv" => Ok(Self::Csv),
            _ if context.options.json => Ok(Self::JsonLines),
            _ if destination.is_stream() => Ok(Self::Csv),
            _ => Err(Failure::bad_input(format!("{}: end the name in .csv, .jsonl or .svg", args.output.display()))),
        }
    }

    fn add(&mut self, out: &mut dyn Write, args: &Args, pattern: &Pattern) -> io::Result<()> {
        match self {
            Self::Csv => {
                let fields = |rect: Rect| format!("{},{},{},{}", rect.x(), rect.y(), rect.width(), rect.height());
                let bounds = pattern.bounding_box().map_or(",,,".to_owned(), fields);
                writeln!(out, "{},{},{bounds}", pattern.generation(), pattern.population())?;
            }
            Self::JsonLines => writeln!(out, "{}", serde_json::to_string(&args.report(pattern))?)?,
            Self::Svg(plot) => plot.add(pattern),
        }
        out.flush()
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let mut steps = match args.log {
        true => Steps::doubling(&args.gens),
        false => {
            Steps::even(&args.gens, args.every.as_ref()).map_err(|_| Failure::bad_input("--every is at least 1"))?
        }
    };
    let destination = Destination::new(&args.output)?;
    let mut universe = Universe::new(input::load(&args.pattern, context)?);
    destination.check_apart_from(universe.pattern())?;
    let mut sink = Sink::new(args, &destination, universe.pattern(), context)?;
    if matches!(sink, Sink::Svg(_)) && steps.remaining() > MAX_PLOTTED.into() {
        return Err(Failure::bad_input(format!("a plot has at most {} steps; raise --every", grouped(MAX_PLOTTED))));
    }
    context.catch_signals();
    let (start, mut stop) = (universe.pattern().generation(), None);
    let elapsed = |generation: Natural| generation.checked_sub(&start).unwrap_or_default();
    let mut sample_all = |out: &mut dyn Write| {
        if matches!(sink, Sink::Csv) {
            writeln!(out, "generation,population,x,y,width,height")?;
        }
        while stop.is_none() {
            sink.add(out, args, &args.sample(universe.pattern())?)?;
            let Some(step) = steps.next() else { break };
            stop = stopped_early(universe.advance_with(&step, &context.control))?;
        }
        if let Sink::Svg(plot) = &sink {
            out.write_all(plot.to_svg().as_bytes())?;
        }
        Ok(stop.is_none())
    };
    let status = || {
        let generation = context.control.progress().generation();
        let (done, all) = (elapsed(generation.clone()).log10(), args.gens.log10());
        (if args.log { done / all } else { 10f64.powf(done - all) }, format!("generation {}", grouped(generation)))
    };
    // Rows on the terminal are their own progress.
    let written = match destination.is_stream() && io::stdout().is_terminal() {
        true => destination.write_in_part(sample_all),
        false => progress::showing(context, status, |_| destination.write_in_part(&mut sample_all)),
    }?;
    if !destination.is_stream() || context.options.stats {
        let mut report = args.report(&args.sample(universe.pattern())?);
        (report.complete, report.output, report.stats) =
            (stop.is_none(), Some(written.display().to_string()), context.stats(&universe));
        print_state(&report, destination.report_stream(), context)?;
    }
    let reached = grouped(universe.pattern().generation());
    stop.map_or(Ok(Exit::Done), |stop| Err(stop.naming(format!("stopped at generation {reached}"))))
}
