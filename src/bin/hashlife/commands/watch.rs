//! `hashlife watch`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::{input, terminal};

#[derive(clap::Args)]
#[command(after_help = "The keys are shown on the screen.

Examples:
  hashlife watch gun
  hashlife soup --size 60x30 | hashlife watch - --rule B3/S23:T80,40")]
pub struct Args {
    #[arg(help = crate::options::PATTERN)]
    pattern: PathBuf,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    // The other half is for the copies that the screen and `reset` keep.
    let options = input::options_for_one_of_two(&args.pattern, context)?;
    let pattern = input::load_with(&args.pattern, &options, &context.control, context)?;
    if !io::stdout().is_terminal() {
        return Err(Failure::bad_input("watch needs a terminal; `hashlife render` draws to a pipe or a file"));
    }
    context.catch_signals();
    terminal::run(pattern, options.with_control(context.interrupt.clone()), context)
}
