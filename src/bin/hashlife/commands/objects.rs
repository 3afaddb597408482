//! `hashlife objects`.

use std::path::PathBuf;

use hashlife::report::{ObjectsReport, Summary};
use hashlife::{Natural, Universe};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::text::Printed;
use crate::{input, options, progress};

#[derive(clap::Args)]
#[command(
    after_help = "Each object is periodic alone, and they may be going to collide. Cells that are in none give exit 3.

Examples:
  hashlife objects acorn --gens 5206
  hashlife objects stamp-collection.rle --json"
)]
pub struct Args {
    #[arg(help = options::PATTERN)]
    pattern: PathBuf,
    /// How many generations to run the pattern first
    #[arg(long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    gens: Natural,
    /// The most objects to list as text; JSON lists all
    #[arg(long, value_name = "K", default_value_t = 100)]
    limit: usize,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let pattern = input::load(&args.pattern, context)?.with_control(context.control.clone());
    let (name, mut universe) = (args.pattern.to_string_lossy(), Universe::new(pattern.as_studied()?));
    context.catch_signals();
    let list = progress::watching(context, &context.control, || {
        universe.advance_with(&args.gens, &context.control)?;
        universe.pattern().objects()
    });
    let list = list.map_err(|error| Failure::about(input::shown(&args.pattern), error))?;
    Summary::of_objects(&name, &list, args.limit).print(&ObjectsReport::new(&*name, &list), Stream::Out, context)?;
    Ok(if list.left_over.is_empty() { Exit::Done } else { Exit::Limit })
}
