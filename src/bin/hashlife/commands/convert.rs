//! `hashlife convert`.

use std::path::{Path, PathBuf};

use hashlife::Pattern;
use hashlife::report::StateReport;

use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::input;
use crate::save::{FormatArgs, PatternFile};
use crate::text::print_json;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife convert old.lif new.rle
  hashlife convert big.rle big.mc.gz
  hashlife convert xq4_153 - --format plaintext")]
pub struct Args {
    /// A file, - for standard input, a built-in name or an apgcode
    pattern: PathBuf,
    /// The file to write, or - for standard output
    file: PathBuf,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let file = PatternFile::new(&args.file, &args.format)?;
    deliver(&args.pattern, &input::load(&args.pattern, context)?, &file, context)
}

/// Saves a pattern. The file is the result, so there is a report only in JSON.
pub fn deliver(name: &Path, pattern: &Pattern, file: &PatternFile, context: &Context) -> Outcome<Exit> {
    context.catch_signals();
    file.save(pattern, &context.control, context)?;
    if context.options.json {
        let mut report = StateReport::new(name.to_string_lossy(), pattern);
        report.output = Some(file.destination.path().display().to_string());
        print_json(&report, file.destination.report_stream())?;
    }
    Ok(Exit::Done)
}
