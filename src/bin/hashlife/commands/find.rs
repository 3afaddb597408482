//! `hashlife find`.

use std::path::PathBuf;

use hashlife::report::{FindReport, StateReport, grouped, point};
use hashlife::{Error, Found, Natural, Pattern, Sighting, Transform, Universe};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::text::{Printed, print_state, summarise};
use crate::{input, options, progress};

#[derive(clap::Args)]
#[command(after_help = "A copy is the object in any orientation and any phase, with every cell next to it dead.

Examples:
  hashlife find gun glider --gens \"2**40\"
  hashlife find acorn xs6_696 --gens 5206 --limit 100
  hashlife find ash.mc '2o$obo$bo!'")]
pub struct Args {
    #[arg(help = options::PATTERN)]
    pattern: PathBuf,
    /// The pattern to look for; unless it is a file, it takes the rule of the first
    object: PathBuf,
    /// How many generations to run the pattern first
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    gens: Natural,
    /// Look only for the object's present phase, so that its period need not be found
    #[arg(long)]
    one_phase: bool,
    /// The most positions to list, up to a million; all copies are counted
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    limit: u32,
}

impl Args {
    fn search(&self, pattern: &Pattern, object: &Pattern, context: &Context) -> Outcome<Found> {
        let failure = |error| Failure::about(format!("looking for {}", input::shown(&self.object)), error);
        let period = if self.one_phase { Ok(None) } else { pattern.period_of(object) };
        if matches!(period, Err(Error::TimedOut | Error::TooLarge { .. })) {
            context.note("the object's period must be found first; --one-phase does without");
        }
        pattern.find_in_phases(object, period.map_err(failure)?, self.limit as usize).map_err(failure)
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    input::check_read_once([&args.pattern, &args.object])?;
    let mut universe = Universe::new(input::load_one_of_two(&args.pattern, context)?.as_studied()?);
    let (object, object_name) =
        (input::load_object(&args.object, universe.pattern(), context)?, input::shown(&args.object));
    context.catch_signals();
    let search = || {
        universe.advance_with(&args.gens, &context.control)?;
        args.search(universe.pattern(), &object, context)
    };
    let outcome = progress::watching(context, &context.control, search);
    let mut state = StateReport::new(args.pattern.to_string_lossy(), universe.pattern());
    (state.complete, state.stats) = (outcome.is_ok(), context.stats(&universe));
    if outcome.as_ref().is_err_and(|failure| failure.exit >= Exit::Limit) {
        print_state(&state, Stream::Out, context)?;
    }
    let found = outcome?;
    if found.period.is_none() && !args.one_phase {
        context.note(format!("{object_name} is not periodic, so only this phase of it was sought"));
    }
    if !Transform::ALL.into_iter().all(|transform| object.rule().has_symmetry(transform)) {
        context.note("the rule lacks some symmetries, so a turned copy may evolve differently");
    }
    let mut text = summarise(&state);
    let copies = if found.count == 1.into() { "copy" } else { "copies" };
    text.headline(format!("Found {} {copies} of {object_name}.", grouped(&found.count)));
    text.optional("Positions", positions(&found)).stats(state.stats.as_ref(), context);
    text.print(&FindReport::new(state, args.object.to_string_lossy(), &found), Stream::Out, context)?;
    Ok(Exit::Done)
}

fn positions(found: &Found) -> Option<String> {
    let places: Vec<_> = found.first.iter().map(|copy| point(&copy.x, &copy.y)).collect();
    let width = places.iter().map(String::len).max()?;
    let line = |(place, copy): (&String, &Sighting)| match found.period {
        Some(2..) => format!("{place:width$}  {}, phase {}", copy.transform, copy.phase),
        _ => format!("{place:width$}  {}", copy.transform),
    };
    let unlisted = found.count.checked_sub(&(places.len() as u64).into()).filter(|rest| *rest > 0.into());
    let lines = places.iter().zip(&found.first).map(line);
    Some(Vec::from_iter(lines.chain(unlisted.map(|rest| format!("and {} more", grouped(rest))))).join("\n"))
}
