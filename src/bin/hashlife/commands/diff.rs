//! `hashlife diff`.

use std::path::PathBuf;

use clap::ValueEnum;
use hashlife::report::{DiffReport, StoppedDiffReport, Summary, counted, point, rectangle};
use hashlife::{Diff, Error, Leeway, Mapping, Natural, Pattern, Transform};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::text::{Printed, print_json};
use crate::{input, options};

/// The most cells that are listed for each pattern.
const LISTED: usize = 8;

#[derive(clap::Args)]
#[command(after_help = "It exits with 1 if the patterns differ.

Examples:
  hashlife diff old.rle new.mc
  hashlife diff 'obo$b2o$bo!' glider --up-to shift,symmetry,phase")]
pub struct Args {
    #[arg(help = options::PATTERN, value_name = "PATTERN")]
    first: PathBuf,
    /// The pattern to compare it with
    #[arg(value_name = "PATTERN")]
    second: PathBuf,
    /// The differences to allow, with commas between them
    #[arg(long, value_name = "LIST", value_enum, value_delimiter = ',', ignore_case = true)]
    up_to: Vec<Allowance>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Allowance {
    /// Any position
    Shift,
    /// Any turn or reflection about the cell (0, 0)
    Symmetry,
    /// Any phase of the first pattern, if it is periodic; a spaceship needs shift as well
    Phase,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let outcome = compare(args, context);
    if let Some(stop) = outcome.as_ref().err().filter(|stop| stop.exit >= Exit::Limit && context.options.json) {
        let names = [&args.first, &args.second].map(|name| name.to_string_lossy().into_owned());
        print_json(&StoppedDiffReport::new(names, &stop.message), Stream::Out)?;
    }
    outcome
}

fn compare(args: &Args, context: &Context) -> Outcome<Exit> {
    let names = [&args.first, &args.second];
    input::check_read_once(names)?;
    let (first, second) = (input::load_one_of_two(names[0], context)?, input::load_one_of_two(names[1], context)?);
    context.catch_signals();
    let shown = names.map(|name| input::shown(name));
    let leeway = Vec::from_iter(args.up_to.iter().map(|allowance| match allowance {
        Allowance::Shift => Leeway::Shift,
        Allowance::Symmetry => Leeway::Symmetry,
        Allowance::Phase => Leeway::Phase,
    }));
    let diff = first.diff(&second, &leeway).map_err(|error| {
        if matches!(error, Error::TimedOut) && leeway.contains(&Leeway::Phase) {
            context.note(match first.live_population() {
                Some(_) => {
                    format!("History's marks may never recur; `--rule {}` drops them", first.rule().of_live_cells())
                }
                None => format!("without `phase`, the period of {} need not be found", shown[0]),
            });
        }
        input::advising_on_rules(Failure::about(shown.join(" and "), error), &first, &second)
    })?;
    if diff.lacks_period && !diff.equal {
        context.note(format!("{} is not periodic, so no other phase was tried", shown[0]));
    }
    if !first.rule().allows_placing(diff.mapping.transform, &diff.mapping.dx, &diff.mapping.dy) {
        context
            .note(format!("the rule lacks the symmetry {}, so the two may evolve differently", diff.mapping.transform));
    }
    let report = DiffReport::new(names.map(|name| name.to_string_lossy().into_owned()), &diff, LISTED)?;
    describe(&shown, &diff)?.print(&report, Stream::Out, context)?;
    Ok(if diff.equal { Exit::Done } else { Exit::CheckFailed })
}

fn describe([first, second]: &[String; 2], diff: &Diff) -> Outcome<Summary> {
    let (mut text, steps) = (Summary::default(), steps(&diff.mapping));
    let once = if steps.is_empty() { String::new() } else { format!(", once the first is {steps}") };
    if diff.equal {
        text.headline(format!("{first} and {second} have the same cells{once}."));
        return Ok(text);
    }
    text.headline(format!("{first} and {second} differ in {}{once}.", counted(diff.differing()?, "cell")));
    text.row("Only in the first", cells(&diff.only_in_first)?).row("Only in the second", cells(&diff.only_in_second)?);
    Ok(text)
}

fn steps(mapping: &Mapping) -> String {
    let Mapping { phase, transform, dx, dy, .. } = mapping;
    let steps = [
        (*phase > 0).then(|| format!("advanced by {}", counted(phase, "generation"))),
        (*transform != Transform::Identity).then(|| format!("transformed by {transform}")),
        (*dx != 0.into() || *dy != 0.into()).then(|| format!("shifted by {}", point(dx, dy))),
    ];
    Vec::from_iter(steps.into_iter().flatten()).join(", then ")
}

fn cells(pattern: &Pattern) -> Outcome<String> {
    let Some(bounds) = pattern.bounding_box() else { return Ok("none".to_owned()) };
    let listed = Vec::from_iter(pattern.first_cells(LISTED)?.iter().map(|(x, y)| point(x, y))).join(" ");
    let more = if pattern.population() > Natural::from(LISTED as u64) { " ..." } else { "" };
    Ok(format!("{}, within {}\n{listed}{more}", counted(pattern.population(), "cell"), rectangle(&bounds)))
}
