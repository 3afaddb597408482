//! The searches of `census`, and what they say and save on the way.

use std::cell::RefCell;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use hashlife::report::{counted, grouped};
use hashlife::{Census, CensusFile, CensusOptions, Error, FindLog, Pattern};

use super::{Args, Output};
use crate::console::complain;
use crate::context::Context;
use crate::failure::{Failure, Outcome, stopped_early};
use crate::{input, many_patterns, progress};

/// At first nearly everything is new, and a search that ends so soon has its table to show that.
const QUIET_START: Duration = Duration::from_secs(1);
/// The memory in which each of the user's patterns is read.
const READING_MEMORY: u64 = 32 << 20;

/// A census, and why it stopped short.
type Searched = (Census, Option<Failure>);
type Stage<'a> = &'a mut (dyn FnMut(&Census) -> hashlife::Result<()> + Send);

fn rate(soups: u64, time: Duration) -> String {
    match soups as f64 / time.as_secs_f64() {
        few @ ..10.0 => format!("{few:.2} a second"),
        many => format!("{} a second", grouped(many.round() as u64)),
    }
}

/// Shows the progress and the finds of a search for `count` soups, if that is known, and saves it as it goes.
fn watch(
    census: &mut Census,
    count: Option<u64>,
    mut output: Option<&mut Output>,
    context: &Context,
    search: impl FnOnce(&mut Census, Stage<'_>) -> hashlife::Result<()>,
) -> hashlife::Result<()> {
    let (before, started, mut log) = (census.soups(), Instant::now(), FindLog::new(census));
    let (done, noun) = (AtomicU64::new(before), if count.is_some() { "soup" } else { "pattern" });
    context.catch_signals();
    let status = || {
        let done = done.load(Ordering::Relaxed);
        let fraction = count.map_or(0.0, |count| done as f64 / count as f64);
        (fraction, format!("{}, {}", counted(done, noun), rate(done.saturating_sub(before), started.elapsed())))
    };
    let outcome = progress::showing(context, status, |bar| {
        search(census, &mut |census| {
            done.store(census.soups(), Ordering::Relaxed);
            for find in log.new_finds(census).into_iter().filter(|_| started.elapsed() >= QUIET_START) {
                bar.suspend(|| context.note(find));
            }
            // A save that fails is no reason to lose the search. The last one decides the exit code.
            let due = output.as_mut().filter(|output| output.file.as_ref().is_some_and(CensusFile::is_due));
            if let Some(Err(failure)) = due.map(|output| output.save(census)) {
                bar.suspend(|| complain(&failure));
            }
            Ok(())
        })
    });
    let (ran, time) = (census.soups().saturating_sub(before), started.elapsed());
    if context.options.stats || (time >= QUIET_START && ran > 0) {
        context.note(format!("ran {} in {:.1} s, {}", counted(ran, noun), time.as_secs_f64(), rate(ran, time)));
    }
    outcome
}

pub fn soups(args: &Args, count: u64, output: Option<&mut Output>, context: &Context) -> Outcome<Searched> {
    let (first, seed) = (args.first.unwrap_or(0), args.seed.as_deref().unwrap_or("k_"));
    let soups = match first.checked_add(count) {
        None => return Err(Failure::bad_input("--first and --soups must add up to less than 2^64")),
        Some(_) if count == 0 => return Err(Failure::bad_input("--soups must be at least 1")),
        Some(end) => first..end,
    };
    let options = CensusOptions::default().with_rule(context.rule(None)?.unwrap_or_default()).with_seed(seed);
    let options = options.with_symmetry(args.symmetry).with_max_generations(args.max_gens);
    let fresh = Census::new(options.clone())?;
    if seed.ends_with(|last: char| last.is_ascii_digit()) {
        let first = options.seed_of(first);
        context
            .note(format!("the first soup's seed is {first}, which other seeds may share; {seed}_ would be its own"));
    }
    let saved = output.as_ref().map(|output| output.saved(&options, std::slice::from_ref(&soups))).transpose()?;
    let mut census = saved.flatten().unwrap_or(fresh);
    if census.soups() > 0 {
        let done = census.soups() - census.uncounted().len() as u64;
        context.note(format!("resuming with {} of {} done", grouped(done), counted(count, "soup")));
    }
    let outcome = watch(&mut census, Some(count), output, context, |census, stage| {
        census.search_in_stages(soups, context.resources, &context.control, stage)
    });
    Ok((census, stopped_early(outcome)?))
}

/// The patterns of a file as they arrive. `place` is kept at the file's name, and the line of the latest.
fn patterns_in<'a>(
    path: &Path,
    context: &'a Context,
    place: &'a RefCell<(String, u64)>,
) -> Outcome<impl Iterator<Item = hashlife::Result<Pattern>> + use<'a>> {
    let name = input::shown(path);
    let options = input::options_for(path, context)?.with_resources(context.resources.with_memory(READING_MEMORY));
    Ok(many_patterns::patterns_in(path, options, &context.control, context).map(move |(line, pattern)| {
        place.replace((name.clone(), line));
        pattern
    }))
}

pub fn own_patterns(args: &Args, output: Option<&mut Output>, context: &Context) -> Outcome<Searched> {
    input::check_read_once(&args.from)?;
    let place = RefCell::default();
    let failure = |error: Error| match (&*place.borrow(), &error) {
        ((name, line @ 1..), Error::Invalid { line: None, .. } | Error::TooLarge { .. }) => {
            Failure::about(format!("{name}:{line}"), error)
        }
        ((name, _), _) => Failure::about(name, error),
    };
    let files = args.from.iter().map(|path| patterns_in(path, context, &place)).collect::<Outcome<Vec<_>>>()?;
    let mut patterns = files.into_iter().flatten();
    let first = patterns.next().ok_or_else(|| Failure::bad_input("there is no pattern to run"))?.map_err(failure)?;
    let options = CensusOptions::default().with_own_patterns().with_rule(first.rule().clone());
    let options = options.with_seed(args.seed.as_deref().unwrap_or("pattern_")).with_max_generations(args.max_gens);
    let mut census = Census::new(options.clone())?;
    if let Some(output) = output.as_ref().filter(|output| output.saved(&options, &[]).is_err()) {
        let name = output.destination.path().display();
        return Err(Failure::bad_input(format!(
            "{name}: it is not empty, and --from never adds to a file or replaces one"
        )));
    }
    let outcome = watch(&mut census, None, output, context, |census, stage| {
        let patterns = [Ok(first)].into_iter().chain(patterns);
        census.add_patterns(patterns, args.first.unwrap_or(1), context.resources, &context.control, stage)
    });
    // What came before a damaged pattern may have taken hours to find, so it is still saved and shown.
    let stop = match outcome {
        Err(error @ (Error::Invalid { .. } | Error::TooLarge { .. } | Error::Io(_))) if census.soups() > 0 => {
            Some(failure(error))
        }
        outcome => stopped_early(outcome)?,
    };
    Ok((census, stop))
}
