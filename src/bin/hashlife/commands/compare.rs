//! `hashlife compare`.

use std::path::PathBuf;
use std::time::Duration;

use hashlife::report::{CompareReport, StateReport, grouped, point};
use hashlife::{Natural, Universe};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::text::{Printed, summarise};
use crate::{input, progress};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife compare acorn --gens 1000
  hashlife soup --size 64x64 | hashlife compare - --gens 500 --rule B36/S23:T100,80")]
pub struct Args {
    #[arg(help = crate::options::PATTERN)]
    pattern: PathBuf,
    /// How many generations to run
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    gens: Natural,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let mut universe = Universe::new(input::load(&args.pattern, context)?);
    context.catch_signals();
    let control = &context.control;
    let outcome = progress::watching(context, control, || universe.compare(&args.gens, control));
    let mut state = StateReport::new(args.pattern.to_string_lossy(), universe.pattern());
    let comparison = match outcome.map_err(Failure::from) {
        Ok(comparison) => comparison,
        Err(stop) if stop.exit >= Exit::Limit => {
            let reached = control.progress().generation();
            let report = CompareReport::stopped(state, reached.clone());
            summarise(&report.state).row("Naive reached", grouped(reached)).print(&report, Stream::Out, context)?;
            return Err(stop);
        }
        Err(failure) => return Err(failure),
    };
    state.stats = context.stats(&universe);
    let (mut text, seconds) = (summarise(&state), |time: Duration| format!("{:.4} s", time.as_secs_f64()));
    text.row("HashLife", seconds(comparison.hashlife_time)).row("Naive", seconds(comparison.naive_time));
    match &comparison.difference {
        None => text.headline("The two engines agree, cell for cell."),
        Some(difference) => text
            .headline(format!("The two engines differ, first at generation {}.", grouped(&difference.generation)))
            .row("Differing cells", Vec::from_iter(difference.cells.iter().map(|(x, y)| point(x, y))).join(" ")),
    };
    text.stats(state.stats.as_ref(), context).print(&CompareReport::new(state, &comparison), Stream::Out, context)?;
    Ok(if comparison.difference.is_none() { Exit::Done } else { Exit::CheckFailed })
}
