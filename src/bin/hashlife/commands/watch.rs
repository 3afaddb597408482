//! `hashlife watch`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use hashlife::view::{Autosave, ViewOptions, watch};
use hashlife::{Error, Format, Pattern};

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::save::{FormatArgs, PatternFile};
use crate::{drawings, input};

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
    let pattern = input::load(&args.pattern, context)?;
    if !io::stdout().is_terminal() {
        return Err(Failure::bad_input("watch needs a terminal; `hashlife render` draws to a pipe or a file"));
    }
    context.catch_signals();
    let autosave = Autosave::in_state_folder();
    let options = ViewOptions::default().with_loading(input::options_for(&args.pattern, context)?);
    let saving = |pattern: &Pattern, path: &Path| save(pattern, path, context).map_err(|failure| failure.message);
    let outcome = watch(pattern, &options.with_autosave(autosave.clone()), &context.interrupt, &saving);
    drawings::hand_over(&autosave)?;
    match outcome {
        Err(Error::Cancelled) => Ok(Exit::Interrupted),
        outcome => Ok(outcome.map(|()| Exit::Done)?),
    }
}

/// Returns a warning for each thing that the format loses.
fn save(pattern: &Pattern, path: &Path, context: &Context) -> Outcome<Vec<String>> {
    let file = Format::of_path(path).map(|_| PatternFile::new(path, &FormatArgs::default())).transpose()?;
    let file = file.filter(|file| !file.destination.is_stream());
    let file =
        file.ok_or_else(|| Failure::bad_input("Give the name of a file that ends in .rle, .mc, .cells or .lif."))?;
    let warnings = file.check(pattern)?;
    file.write(pattern, &context.interrupt).map(|()| warnings)
}
