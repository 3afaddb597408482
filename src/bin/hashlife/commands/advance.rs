//! `hashlife advance`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use hashlife::report::{StateReport, grouped};
use hashlife::{Checkpoint, Control, Natural, Oracle, Pattern, Rect, Universe};

use crate::console::{Stream, complain};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome, stopped_early};
use crate::output::Destination;
use crate::save::{FormatArgs, PatternFile};
use crate::text::print_state;
use crate::{input, options, progress};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("distance").required(true))]
#[command(after_help = "Examples:
  hashlife advance gun.rle --gens \"2**40\"
  hashlife advance acorn --to 5206 -o ash.rle
  hashlife advance synthesis.rle --back 100 -o earlier.rle
  hashlife advance gun --gens 1e9 --until-alive 1000,980,10,10
  hashlife advance big.mc.gz --gens 1e12 --checkpoint run.mc -o done.mc.gz")]
pub struct Args {
    #[arg(help = crate::options::PATTERN)]
    pattern: PathBuf,
    /// How many generations to run, such as 1000, 1e6, 2^40 or 2^128-1
    #[arg(long, value_name = "N", group = "distance", allow_negative_numbers = true)]
    gens: Option<Natural>,
    /// The generation to stop at
    #[arg(long, value_name = "N", group = "distance", allow_negative_numbers = true)]
    to: Option<Natural>,
    /// How many generations to go back, for a pattern of periodic objects such as a synthesis
    #[arg(long, value_name = "N", group = "distance", allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["until_alive", "checkpoint", "engine"])]
    back: Option<Natural>,
    /// Stop as soon as this rectangle holds a live cell, and exit with 1 if it never does
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = options::rectangle)]
    until_alive: Option<Rect>,
    /// Write the result to this file, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    /// The engine to run
    #[arg(long, value_enum, default_value_t = Algorithm::Hashlife)]
    engine: Algorithm,
    /// Save the run here as it goes and when it stops, and resume from here if the file exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The least time between checkpoints [default: so that saving takes under 5% of the run]
    #[arg(long, value_name = "TIME", requires = "checkpoint", value_parser = options::duration)]
    checkpoint_every: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Algorithm {
    Hashlife,
    Naive,
}

struct CheckpointFile {
    destination: Destination,
    run: Checkpoint,
}

impl CheckpointFile {
    fn new(
        path: &Path,
        output: Option<&PatternFile>,
        open: impl FnOnce() -> hashlife::Result<Checkpoint>,
    ) -> Outcome<Self> {
        let destination = Destination::new(path)?;
        if destination.is_stream() {
            return Err(Failure::bad_input("--checkpoint needs an ordinary file"));
        }
        if output.is_some_and(|output| output.destination.is_same_file(&destination)) {
            return Err(Failure::bad_input("--checkpoint and -o name the same file"));
        }
        Ok(Self { run: open().map_err(|error| Failure::about(path.display(), error))?, destination })
    }

    fn resume(&mut self, source: Pattern, context: &Context) -> Outcome<Pattern> {
        let name = self.destination.path().display();
        let pattern = self.run.resume(source, &context.control).map_err(|error| Failure::about(&name, error))?;
        if let Some(generation) = self.run.generation() {
            context.note(format!("resuming from generation {} in {name}", grouped(generation)));
        }
        Ok(pattern)
    }

    fn save(&mut self, pattern: &Pattern) -> Outcome<()> {
        self.run.save(pattern).map_err(|error| self.destination.failure(error))
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let output = args.output.as_deref().map(|path| PatternFile::new(path, &args.format)).transpose()?;
    let mut pattern = input::load(&args.pattern, context)?;
    output.iter().try_for_each(|output| output.check_replacing(&pattern))?;
    if let Some(generations) = &args.back {
        context.catch_signals();
        let pattern = pattern.with_control(context.control.clone());
        let rewound = progress::watching(context, &context.control, || pattern.rewound(generations));
        let rewound = rewound.map_err(|error| Failure::about(input::shown(&args.pattern), error))?;
        return conclude(args, &Universe::new(rewound), Ok(false), output, None, context);
    }
    let target = args.to.clone().unwrap_or_else(|| &pattern.generation() + &args.gens.clone().unwrap_or_default());
    let remaining = |pattern: &Pattern| {
        let past = || {
            format!("--to {} is before the pattern's generation, {}", grouped(&target), grouped(pattern.generation()))
        };
        target.checked_sub(&pattern.generation()).ok_or_else(|| Failure::bad_input(past()))
    };
    if args.engine == Algorithm::Naive && (args.checkpoint.is_some() || args.until_alive.is_some()) {
        return Err(Failure::bad_input("--checkpoint and --until-alive need the hashlife engine"));
    }
    let mut checkpoint = None;
    if let Some(path) = &args.checkpoint {
        let open = || {
            let run = Checkpoint::new(path, &pattern, &target, &context.control)?;
            let run = args.until_alive.iter().cloned().fold(run, Checkpoint::with_region);
            Ok(args.checkpoint_every.into_iter().fold(run, Checkpoint::with_interval))
        };
        pattern = checkpoint.insert(CheckpointFile::new(path, output.as_ref(), open)?).resume(pattern, context)?;
    }
    let generations = remaining(&pattern)?;
    context.catch_signals();
    let (mut universe, control) = (Universe::new(pattern), &context.control);
    if args.engine == Algorithm::Naive {
        // With a time limit it cannot hang, so any job may try.
        let unchecked = generations.to_u64().filter(|_| context.options.timeout.is_some());
        let generations = unchecked.map_or_else(|| universe.check_naive(&generations, control), Ok)?;
        let mut oracle = Oracle::new(universe.pattern())?;
        let outcome = progress::watching(context, control, || oracle.advance(generations, control));
        return conclude(args, &Universe::new(oracle.pattern()?), outcome.map(|()| false), output, checkpoint, context);
    }
    let save_if_due = |pattern: &Pattern| {
        // A checkpoint that fails is no reason to lose the run. The last one decides the exit code.
        if let Some(Err(failure)) =
            checkpoint.as_mut().filter(|checkpoint| checkpoint.run.is_due()).map(|due| due.save(pattern))
        {
            complain(&failure);
        }
        Ok(())
    };
    let outcome = progress::watching(context, control, || match &args.until_alive {
        Some(region) => universe.advance_until_alive(region, &generations, control, save_if_due),
        None => universe.advance_in_stages(&generations, control, save_if_due).map(|()| false),
    });
    conclude(args, &universe, outcome, output, checkpoint, context)
}

/// Saves all that can be saved, and reports, whatever else fails. `outcome` tells whether a cell reached the rectangle of
/// `--until-alive`, or why the run stopped short.
fn conclude(
    args: &Args,
    universe: &Universe,
    outcome: hashlife::Result<bool>,
    output: Option<PatternFile>,
    checkpoint: Option<CheckpointFile>,
    context: &Context,
) -> Outcome<Exit> {
    let (met, stop) = (matches!(outcome, Ok(true)), stopped_early(outcome.map(drop))?);
    let pattern = universe.pattern();
    // The naive engine has no statistics.
    let universe = Some(universe).filter(|_| args.engine == Algorithm::Hashlife);
    let mut report = StateReport::new(args.pattern.to_string_lossy(), pattern);
    report.complete = stop.is_none();
    (report.region, report.met) = (args.until_alive.clone(), args.until_alive.is_some().then_some(met));
    if stop.as_ref().is_some_and(|stop| stop.exit == Exit::Limit)
        && universe
            .map(Universe::stats)
            .is_some_and(|stats| stats.collections > 10 && stats.peak_memory > context.resources.memory() / 2)
    {
        context.note("memory was short, which slows a run; a higher --memory may help most");
    }
    let mut failures = Vec::from_iter(stop);
    failures.extend(checkpoint.and_then(|mut checkpoint| checkpoint.save(pattern).err()));
    if let Some(output) = &output {
        let written = if report.complete {
            deliver(output, pattern, context, &mut failures)
        } else {
            rescue(output, pattern, true, &mut failures)
        };
        match written {
            Ok(path) => report.output = Some(path.display().to_string()),
            Err(failure) if failure.exit == Exit::Done => return Err(failure),
            Err(failure) => failures.push(failure),
        }
    }
    report.stats = universe.and_then(|universe| context.stats(universe));
    let stream = output.map_or(Stream::Out, |output| output.destination.report_stream());
    failures.extend(print_state(&report, stream, context).err());
    let verdict = if report.met == Some(false) { Exit::CheckFailed } else { Exit::Done };
    Ok(failures.iter().map(complain).fold(verdict, Exit::max))
}

/// Writes a result, and returns the name written. If the format is too small, the write is stopped,
/// or it fails after a long run, the result is saved as macrocell instead.
fn deliver(
    output: &PatternFile,
    pattern: &Pattern,
    context: &Context,
    failures: &mut Vec<Failure>,
) -> Outcome<PathBuf> {
    let ran_long = context.started.elapsed() > Duration::from_secs(1);
    // A stop would only begin the same write again, under another name.
    let is_quickest = output.is_macrocell() && !output.destination.is_stream();
    let control = if is_quickest { &Control::new() } else { &context.control };
    let failure = match output.check(pattern).map(|_| output.save(pattern, control, context)) {
        Ok(Ok(())) => return Ok(output.destination.path().to_owned()),
        Ok(Err(failure))
            if failure.exit < Exit::Limit && (failure.exit == Exit::Done || !ran_long || output.is_macrocell()) =>
        {
            return Err(failure);
        }
        Err(failure) | Ok(Err(failure)) => failure,
    };
    failures.push(failure);
    rescue(output, pattern, false, failures)
}

fn rescue(output: &PatternFile, pattern: &Pattern, partial: bool, failures: &mut Vec<Failure>) -> Outcome<PathBuf> {
    let (label, what) = if partial { (".partial", "the unfinished state") } else { ("", "the result") };
    let path = output.rescue(pattern, label)?;
    failures.push(Failure { exit: Exit::Done, message: format!("{what} was saved as {}", path.display()) });
    Ok(path)
}
