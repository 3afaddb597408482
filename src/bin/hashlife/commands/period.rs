//! `hashlife period`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{RwLock, mpsc};
use std::time::Duration;

use hashlife::report::{ErrorReport, PeriodReport, Summary, grouped};
use hashlife::{Analysis, Control, Kind, Natural, Resources, Searched, Universe};

use crate::console::{Stream, complain};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome, stopped_early};
use crate::text::{Printed, print_json};
use crate::{input, progress};

/// No more patterns run at once than can each have this much of the memory limit. From here up,
/// the cells that an analysis may hold no longer depend on it.
const LEAST_SHARE: u64 = 512 << 20;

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
    fn examine(&self, name: &Path, is_next: impl Fn() -> bool, args: &Args, context: &Context) -> Outcome<Finding> {
        if input::is_stream(name) {
            // It holds all the memory while it waits for its writer, who may be waiting for the earlier reports.
            while !is_next() && !context.interrupt.is_cancelled() {
                std::thread::sleep(Duration::from_millis(1));
            }
        } else {
            let _shared = self.memory.read();
            let outcome = examine(name, args, self.share, context);
            let was_cramped = outcome.as_ref().map_or_else(Failure::is_out_of_memory, |finding| finding.was_cramped);
            if !was_cramped || self.share.memory() == context.resources.memory() || context.interrupt.is_cancelled() {
                return outcome;
            }
        }
        let _whole = self.memory.write();
        examine(name, args, context.resources, context)
    }
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife period acorn
  hashlife period *.rle --json
  hashlife period demonoid.mc.gz --expect 2^21
  hashlife period ship.rle --after 1e6 --timeout 5m")]
pub struct Args {
    /// Files, - for standard input, built-in names, apgcodes, or RLE in single quotes
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<PathBuf>,
    /// Examine the pattern as it is this many generations later
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    after: Option<Natural>,
    /// Check that this is the least period, and exit 1 if it is not, or 3 if that is not proved
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    expect: Option<Natural>,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    if args.expect == Some(0.into()) {
        return Err(Failure::bad_input("--expect: a period is at least 1"));
    }
    if let [pattern] = &args.patterns[..] {
        let outcome = examine(pattern, args, context.resources, context);
        return deliver(pattern, outcome, context);
    }
    context.catch_signals();
    let (resources, total) = (context.resources, args.patterns.len());
    let threads = resources.threads().min(Resources::default().threads());
    let jobs = threads.min(total).min((resources.memory() / LEAST_SHARE) as usize).max(1);
    let share = resources.with_memory(resources.memory() / jobs as u64).with_threads(threads / jobs);
    let sharing = &Sharing { share, memory: RwLock::default() };
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let status = || {
        (
            done.load(Relaxed) as f64 / total as f64,
            format!("{} of {} patterns", grouped(done.load(Relaxed)), grouped(total)),
        )
    };
    progress::showing(context, status, |bar| {
        std::thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, jobs) {
                let (next, done) = (&next, &done);
                scope.spawn(move || {
                    let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    let mut places = places.take_while(|&place| place < total && !context.interrupt.is_cancelled());
                    places.try_for_each(|place| {
                        let is_next = || done.load(Relaxed) == place;
                        sender.send((place, sharing.examine(&args.patterns[place], is_next, args, context))).ok()
                    });
                });
            }
            // Reports come out in the order given, however they finish.
            let (mut waiting, mut exit) = (BTreeMap::new(), Exit::Done);
            for (place, outcome) in outcomes {
                waiting.insert(place, outcome);
                while let Some(outcome) = waiting.remove(&done.load(Relaxed)) {
                    let pattern = &args.patterns[done.fetch_add(1, Relaxed)];
                    let delivered = bar.suspend(|| deliver(pattern, outcome, context));
                    exit = exit.max(delivered.inspect_err(|_| context.interrupt.cancel())?);
                }
            }
            Ok(if done.load(Relaxed) < total { Exit::Interrupted } else { exit })
        })
    })
}

/// Prints one pattern's report or error. It fails only if printing does.
fn deliver(pattern: &Path, outcome: Outcome<Finding>, context: &Context) -> Outcome<Exit> {
    match outcome {
        Ok(Finding { report, text, exit, .. }) => text.print(&report, Stream::Out, context).map(|()| exit),
        Err(failure) => {
            if context.options.json {
                print_json(&ErrorReport::new(pattern.to_string_lossy(), &failure.message), Stream::Out)?;
            }
            Ok(complain(&failure))
        }
    }
}

fn examine(name: &Path, args: &Args, resources: Resources, context: &Context) -> Outcome<Finding> {
    // Each pattern has the whole of --timeout.
    let control =
        context.options.timeout.map_or(context.interrupt.clone(), |timeout| context.interrupt.with_timeout(timeout));
    let options = input::options_for(name, context)?.with_resources(resources);
    let mut universe = Universe::new(input::load_with(name, &options, &control, context)?.as_studied()?);
    let mut analyse = || analyse(&mut universe, args, &control).map_err(|failure| failure.naming(name.display()));
    let analysis = if args.patterns.len() == 1 {
        context.catch_signals();
        progress::watching(context, &control, analyse)
    } else {
        analyse()
    }?;
    let rule = universe.pattern().rule();
    let mut report = PeriodReport::new(name.to_string_lossy(), rule, &analysis);
    let mut text = Summary::of_analysis(&name.to_string_lossy(), rule, &analysis);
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
