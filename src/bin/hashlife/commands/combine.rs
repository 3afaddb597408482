//! `hashlife combine`.

use std::path::PathBuf;

use clap::ValueEnum;
use hashlife::Pattern;
use hashlife::report::grouped;

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::save::{FormatArgs, PatternFile};
use crate::{input, options};

#[derive(clap::Args)]
#[command(after_help = "The cells stay where they are; `hashlife convert` moves them. The result has the first
pattern's generation.

Examples:
  hashlife combine left.rle right.rle -o both.rle
  hashlife convert glider - --shift 20,20 | hashlife combine gun - -o scene.rle
  hashlife combine before.mc after.mc --op xor -o changes.mc")]
pub struct Args {
    #[arg(help = options::PATTERN, value_name = "PATTERN", required = true)]
    patterns: Vec<PathBuf>,
    /// The file to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Which cells to keep
    #[arg(long, value_enum, ignore_case = true, default_value_t = Operation::Union)]
    op: Operation,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Operation {
    /// Those in any pattern
    Union,
    /// Those in every pattern
    Intersection,
    /// Those in the first and in no other
    Difference,
    /// Those in an odd number of the patterns
    Xor,
}

type Combining = fn(&Pattern, &Pattern) -> hashlife::Result<Pattern>;

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let file = PatternFile::new(&args.output, &args.format)?;
    input::check_read_once(&args.patterns)?;
    let (first, others) = args.patterns.split_first().ok_or_else(|| Failure::bad_input("name a pattern"))?;
    let (combine, sign): (Combining, _) = match args.op {
        Operation::Union => (Pattern::union, " + "),
        Operation::Intersection => (Pattern::intersection, " & "),
        Operation::Difference => (Pattern::difference, " - "),
        Operation::Xor => (Pattern::symmetric_difference, " ^ "),
    };
    let mut result = input::load_one_of_two(first, context)?;
    let mut replaced = None;
    for name in others {
        let other = input::load_one_of_two(name, context)?;
        file.check_replacing(&other)?;
        let failure = |error| input::advising_on_rules(Failure::about(input::shown(name), error), &result, &other);
        result = combine(&result, &other).map_err(failure)?;
        if other.generation() != result.generation() {
            let [theirs, kept] = [&other, &result].map(|pattern| grouped(pattern.generation()));
            context.note(format!("{} is at generation {theirs}, and the result at {kept}", input::shown(name)));
        }
        if other.is_from(&args.output) {
            replaced = Some(other);
        }
    }
    let result = replaced.map_or(result.clone(), |input| result.in_place_of(&input, &args.output));
    let names: Vec<_> = args.patterns.iter().map(|name| name.to_string_lossy()).collect();
    file.deliver(&names.join(sign), &result, true, context)
}
