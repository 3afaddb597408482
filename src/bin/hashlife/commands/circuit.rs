//! `hashlife circuit`.

use std::path::PathBuf;

use hashlife::report::{CircuitReport, Summary};
use hashlife::{NoRepeat, Rect};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::text::Printed;
use crate::{input, options, progress};

#[derive(clap::Args)]
#[command(
    after_help = "PATTERN is still lifes and oscillators, with one incoming ship. A ghost Herschel marks an output.

Examples:
  hashlife circuit snark.rle
  hashlife circuit conduit.rle --input 2,11,3,4"
)]
pub struct Args {
    #[arg(help = options::PATTERN)]
    pattern: PathBuf,
    /// The rectangle that holds the input, which may be any signal [default: the one ship]
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = options::rectangle)]
    input: Option<Rect>,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let pattern = input::load(&args.pattern, context)?.with_control(context.control.clone()).as_studied()?;
    context.catch_signals();
    let sheet = progress::watching(context, &context.control, || pattern.circuit(args.input.as_ref()));
    let sheet = sheet.map_err(|error| Failure::about(input::shown(&args.pattern), error))?;
    let (name, rule) = (args.pattern.to_string_lossy(), pattern.rule());
    Summary::of_circuit(&name, rule, &sheet).print(&CircuitReport::new(&*name, rule, &sheet), Stream::Out, context)?;
    Ok(if sheet.spacings == Err(NoRepeat::Unproved) { Exit::Limit } else { Exit::Done })
}
