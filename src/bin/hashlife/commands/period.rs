//! `hashlife period`.

use std::path::{Path, PathBuf};
use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use hashlife::report::{ErrorReport, PeriodReport, Summary, counted, grouped};
use hashlife::{Analysis, Control, Error, Kind, Natural, Pattern, Resources, Searched, Universe, Workspace};

use crate::console::{Stream, complain};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome, stopped_early};
use crate::in_order::in_order;
use crate::many_patterns::patterns_in;
use crate::text::{Printed, print_json};
use crate::{input, progress};

/// No more patterns run at once than can each have this much of the memory limit. From here up,
/// the cells that an analysis may hold no longer depend on it.
const LEAST_SHARE: u64 = 512 << 20;

/// One pattern to examine.
enum Subject<'a> {
    Argument(&'a Path),
    /// One of the many in a file, which is named by that and its line.
    Read(String, Outcome<Pattern>),
}

impl<'a> Subject<'a> {
    /// Each pattern in what an argument names.
    fn all_in(argument: &'a Path, resources: Resources, context: &'a Context) -> Box<dyn Iterator<Item = Self> + 'a> {
        let is_text = input::is_stream(argument) && !argument.is_dir() || argument.is_file();
        let Some(options) = input::options_for(argument, context).ok().filter(|_| is_text) else {
            return Box::new([Self::Argument(argument)].into_iter());
        };
        let file = input::shown(argument);
        Box::new(patterns_in(argument, options.with_resources(resources), &context.interrupt, context).map(
            move |(line, read)| {
                let name = if line == 0 { file.clone() } else { format!("{file}:{line}") };
                let failure = |error| {
                    Failure::about(
                        if matches!(error, Error::Invalid { line: Some(_), .. }) { &file } else { &name },
                        error,
                    )
                };
                let read = read.map_err(failure);
                Self::Read(name, read)
            },
        ))
    }

    fn name(&self) -> String {
        match self {
            Self::Argument(path) => path.to_string_lossy().into_owned(),
            Self::Read(name, _) => name.clone(),
        }
    }

    fn load(&self, resources: Resources, control: &Control, context: &Context) -> Outcome<Pattern> {
        match self {
            Self::Argument(path) => {
                input::load_with(path, &input::options_for(path, context)?.with_resources(resources), control, context)
            }
            Self::Read(_, Ok(pattern)) if resources != context.resources => Ok(pattern.clone()),
            Self::Read(_, Ok(pattern)) => Ok(Workspace::new(resources).adopt(pattern.clone())?),
            Self::Read(_, Err(failure)) => Err(failure.clone()),
        }
    }
}

/// What became of one pattern.
struct Finding {
    report: PeriodReport,
    text: Summary,
    exit: Exit,
    /// Whether more memory might have given a fuller answer.
    was_cramped: bool,
}

/// Runs patterns side by side, each with a share of the memory, and gives each the answer that it would have alone.
struct Sharing {
    share: Resources,
    /// A pattern that needs all the memory holds this alone.
    memory: RwLock<()>,
}

impl Sharing {
    /// `is_next` tells whether all the patterns before this one are done.
    fn examine(
        &self,
        subject: &Subject<'_>,
        is_next: impl Fn() -> bool,
        args: &Args,
        context: &Context,
    ) -> Outcome<Finding> {
        if matches!(subject, Subject::Argument(path) if input::is_stream(path)) {
            // It holds all the memory while it waits for its writer, who may be waiting for the earlier reports.
            while !is_next() && !context.interrupt.is_cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
        } else {
            let _shared = self.memory.read();
            let outcome = examine(subject, args, self.share, context);
            let was_cramped = outcome.as_ref().map_or_else(Failure::is_out_of_memory, |finding| finding.was_cramped);
            if !was_cramped || self.share.memory() == context.resources.memory() || context.interrupt.is_cancelled() {
                return outcome;
            }
        }
        let _whole = self.memory.write();
        examine(subject, args, context.resources, context)
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife period acorn
  hashlife period *.rle --json
  search-program | hashlife period - --each --json
  hashlife period demonoid.mc.gz --expect \"2**21\"
  hashlife period ship.rle --after 1e6 --timeout 5m")]
pub struct Args {
    /// Files, - for standard input, built-in names, apgcodes, or RLE in single quotes
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<PathBuf>,
    /// Report on every pattern in each file as it arrives, and pass over the messages between them
    #[arg(long)]
    each: bool,
    /// Examine the pattern as it is this many generations later
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    after: Option<Natural>,
    /// Check that this is the least period, and exit 1 if it is not, or 3 if that is not proved
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    expect: Option<Natural>,
}

impl Args {
    /// How many patterns there are, if that is known.
    fn count(&self) -> Option<usize> {
        (!self.each).then_some(self.patterns.len())
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    if args.expect == Some(0.into()) {
        return Err(Failure::bad_input("--expect: a period is at least 1"));
    }
    if args.count() == Some(1) {
        let subject = Subject::Argument(&args.patterns[0]);
        return deliver(&subject.name(), examine(&subject, args, context.resources, context), context);
    }
    context.catch_signals();
    let resources = context.resources;
    let threads = resources.threads().min(Resources::default().threads());
    let jobs = threads.min(args.count().unwrap_or(threads)).min((resources.memory() / LEAST_SHARE) as usize).max(1);
    let share = resources.with_memory(resources.memory() / jobs as u64).with_threads(threads / jobs);
    let (sharing, done, mut exit) = (Sharing { share, memory: RwLock::default() }, AtomicUsize::new(0), Exit::Done);
    let status = || match (done.load(Relaxed), args.count()) {
        (done, Some(all)) => (done as f64 / all as f64, format!("{} of {} patterns", grouped(done), grouped(all))),
        (done, None) => (0.0, counted(done, "pattern")),
    };
    let subjects = || {
        let of_argument = |argument| match args.each {
            true => Subject::all_in(argument, share, context),
            false => Box::new([Subject::Argument(argument)].into_iter()),
        };
        args.patterns
            .iter()
            .map(PathBuf::as_path)
            .flat_map(of_argument)
            .take_while(|_| !context.interrupt.is_cancelled())
    };
    let work = |place: usize, subject: Subject<'_>| {
        let is_next = || done.load(Relaxed) == place;
        (!context.interrupt.is_cancelled()).then(|| (subject.name(), sharing.examine(&subject, is_next, args, context)))
    };
    progress::showing(context, status, |bar| {
        in_order(jobs, subjects, work, |examined| {
            let Some((name, outcome)) = examined else { return Ok(()) };
            exit =
                exit.max(bar.suspend(|| deliver(&name, outcome, context)).inspect_err(|_| context.interrupt.cancel())?);
            done.fetch_add(1, Relaxed);
            Outcome::Ok(())
        })
    })?;
    match done.load(Relaxed) {
        done if context.interrupt.is_cancelled() && args.count() != Some(done) => Ok(Exit::Interrupted),
        0 => Err(Failure::bad_input("there is no pattern to examine")),
        _ => Ok(exit),
    }
}

/// Prints one pattern's report or error. It fails only if printing does.
fn deliver(name: &str, outcome: Outcome<Finding>, context: &Context) -> Outcome<Exit> {
    match outcome {
        Ok(Finding { report, text, exit, .. }) => text.print(&report, Stream::Out, context).map(|()| exit),
        Err(failure) => {
            if context.options.json {
                print_json(&ErrorReport::new(name, &failure.message), Stream::Out)?;
            }
            Ok(complain(&failure))
        }
    }
}

fn examine(subject: &Subject<'_>, args: &Args, resources: Resources, context: &Context) -> Outcome<Finding> {
    // Each pattern has the whole of --timeout.
    let control =
        context.options.timeout.map_or(context.interrupt.clone(), |timeout| context.interrupt.with_timeout(timeout));
    let (name, mut universe) =
        (subject.name(), Universe::new(subject.load(resources, &control, context)?.as_studied()?));
    let mut analyse = || analyse(&mut universe, args, &control).map_err(|failure| failure.naming(&name));
    let analysis = if args.count() == Some(1) {
        context.catch_signals();
        progress::watching(context, &control, analyse)
    } else {
        analyse()
    }?;
    let rule = universe.pattern().rule();
    let mut report = PeriodReport::new(&name, rule, &analysis);
    let mut text = Summary::of_analysis(&name, rule, &analysis);
    let advice = |searched: &Searched| match searched.short_of_memory {
        true => "raise --memory",
        false => "raise --timeout, or start later with --after",
    };
    text.optional("To go further", analysis.searched.as_ref().filter(|_| analysis.trend.is_none()).map(advice));
    let mut exit = match analysis.kind {
        _ if !analysis.proved && control.is_cancelled() => Exit::Interrupted,
        Kind::Unknown => Exit::Limit,
        _ if !analysis.proved && args.expect.is_some() => Exit::Limit,
        _ => Exit::Done,
    };
    if let Some(expected) = args.expect.as_ref().filter(|_| exit == Exit::Done) {
        let right = analysis.motion.as_ref().is_some_and(|motion| motion.period == *expected);
        report.expected = Some(right);
        text.row(
            "Expected",
            format!("period {}, which is {}", grouped(expected), if right { "right" } else { "wrong" }),
        );
        exit = if right { Exit::Done } else { Exit::CheckFailed };
    }
    if let Some(expected) = args.expect.as_ref().filter(|_| exit == Exit::Limit) {
        text.row("Expected", format!("period {}, which was not proved", grouped(expected)));
    }
    report.stats = context.stats(&universe);
    text.stats(report.stats.as_ref(), context);
    let is_partial = !analysis.proved || !analysis.omitted.is_empty();
    Ok(Finding { report, text, exit, was_cramped: is_partial && universe.stats().peak_memory > resources.memory() / 2 })
}

fn analyse(universe: &mut Universe, args: &Args, control: &Control) -> Outcome<Analysis> {
    if let Some(stop) = stopped_early(universe.advance_with(&args.after.clone().unwrap_or_default(), control))? {
        let reached = grouped(universe.pattern().generation());
        return Err(stop.naming(format!("--after reached only generation {reached}")));
    }
    Ok(match &args.expect {
        Some(period) => universe.identify_expecting(period, control),
        None => universe.identify(control),
    }?)
}
