//! `hashlife census`.

mod search;

use std::ops::Range;
use std::path::{Path, PathBuf};

use hashlife::report::{CensusParts, CensusReport, ObjectTable, Summary, listed_seeds};
use hashlife::{Census, CensusFile, CensusOptions, Natural, SoupSymmetry};

use crate::console::{Stream, complain};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::output::{Destination, numbered, write_new};
use crate::text::Printed;
use crate::{input, options};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").required(true))]
#[command(after_help = "Examples:
  hashlife census --soups 100,000
  hashlife census --soups 1e8 --seed ada_ --symmetry D8_1 --rule HighLife -o highlife.json
  my-search | hashlife census --from -
  hashlife census --merge part-*.json --rarest-first")]
pub struct Args {
    /// How many soups to run, such as 1000 or 1e6
    #[arg(long, value_name = "N", group = "task", allow_negative_numbers = true, value_parser = number)]
    soups: Option<u64>,
    /// Run every pattern in these files in place of soups, such as a search program's output; - is standard input
    #[arg(long, value_name = "FILE", group = "task", num_args = 1.., conflicts_with = "symmetry")]
    from: Vec<PathBuf>,
    /// Add up these saved parts of one search, or show one; - is standard input
    #[arg(long, value_name = "FILE", group = "task", num_args = 1.., conflicts_with_all = ["seed", "first", "symmetry", "max_gens"])]
    merge: Vec<PathBuf>,
    /// What each soup's seed starts with, such as ada_; its number follows [default: k_, or pattern_ with --from]
    #[arg(long, value_name = "ROOT", allow_negative_numbers = true)]
    seed: Option<String>,
    /// The number of the first soup [default: 0, or 1 with --from]
    #[arg(long, value_name = "K", allow_negative_numbers = true, value_parser = number)]
    first: Option<u64>,
    #[arg(long, value_name = "S", default_value = "C1", help = options::symmetry_help())]
    symmetry: SoupSymmetry,
    /// List a soup as unresolved if nothing is proved of it by about this generation
    #[arg(long, value_name = "N", default_value = "2^20", allow_negative_numbers = true, value_parser = number)]
    max_gens: u64,
    /// Save the census here as it goes and when it stops, and resume from here if the file exists
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Start the table with the rarest objects
    #[arg(long)]
    rarest_first: bool,
    /// Print the text of a Catagolue haul in place of the report; nothing is uploaded
    #[arg(long, conflicts_with_all = ["json", "rarest_first"])]
    haul: bool,
}

fn number(text: &str) -> Result<u64, String> {
    let number = text.parse::<Natural>().map_err(|error| error.to_string())?;
    number.to_u64().ok_or_else(|| "it must be less than 2^64".to_owned())
}

/// Where `-o` leads. A stream is written once, at the end.
struct Output {
    destination: Destination,
    file: Option<CensusFile>,
}

impl Output {
    fn new(path: &Path) -> Outcome<Self> {
        let destination = Destination::new(path)?;
        let file = (!destination.is_stream()).then(|| CensusFile::new(path));
        Ok(Self { file: file.transpose().map_err(|error| destination.failure(error))?, destination })
    }

    /// What the file holds already, which must be a part of these soups.
    fn saved(&self, options: &CensusOptions, soups: &[Range<u64>]) -> Outcome<Option<Census>> {
        let saved = self.file.as_ref().map(|file| file.resume(options.clone(), soups));
        saved.transpose().map_err(|error| Failure::about(self.destination.path().display(), error))
    }

    fn save(&mut self, census: &Census) -> Outcome<()> {
        match &mut self.file {
            Some(file) => file.save(census).map_err(|error| self.destination.failure(error)),
            None => self.destination.write(|out| census.write(out)),
        }
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let mut output = args.output.as_deref().map(Output::new).transpose()?;
    let (census, stop) = match args.soups {
        Some(soups) => search::soups(args, soups, output.as_mut(), context)?,
        None if args.merge.is_empty() => search::own_patterns(args, output.as_mut(), context)?,
        None => merge(&args.merge, output.as_ref(), context)?,
    };
    let mut failures = Vec::from_iter(stop);
    if let Some(Err(failure)) = output.as_mut().map(|output| output.save(&census)) {
        let is_worth_rescuing = failure.exit != Exit::Done && args.merge.is_empty();
        failures.push(failure);
        failures.extend(is_worth_rescuing.then(|| rescue(&census, output.as_ref()).unwrap_or_else(|failure| failure)));
    }
    let stream = output.map_or(Stream::Out, |output| output.destination.report_stream());
    failures.extend(print(&census, args, stream, context).err());
    Ok(failures.iter().map(complain).fold(Exit::Done, Exit::max))
}

/// Saves a census in the working folder, and says so.
fn rescue(census: &Census, output: Option<&Output>) -> Outcome<Failure> {
    let model = output.map(|output| &output.destination);
    let path = write_new(numbered("hashlife".as_ref(), ".census", "json"), model, |out| census.write(out))?;
    Ok(Failure { exit: Exit::Done, message: format!("the census was saved as {}", path.display()) })
}

/// The sum of some parts, and what they leave out.
fn merge(paths: &[PathBuf], output: Option<&Output>, context: &Context) -> Outcome<(Census, Option<Failure>)> {
    input::check_read_once(paths)?;
    let mut parts = CensusParts::new(context.resources, &context.control);
    for path in paths {
        let (name, opened) = (input::shown(path), input::open(path, &context.control).map_err(Into::into));
        opened.and_then(|file| parts.read(&name, file)).map_err(|error| Failure::about(&name, error))?;
    }
    let whole = parts.merge()?;
    if let Some(rule) = context.rule(None)? {
        let checked = Census::new(whole.options().clone().with_rule(rule))?.merge(&whole);
        checked.map_err(|error| Failure::about(input::shown(&paths[0]), error))?;
    }
    output.map(|output| output.saved(whole.options(), whole.ranges())).transpose()?;
    let missing = listed_seeds(&whole, &whole.gaps()).join(", ");
    let failure = Failure { exit: Exit::CheckFailed, message: format!("the parts leave out {missing}") };
    Ok((whole, (!missing.is_empty()).then_some(failure)))
}

fn print(census: &Census, args: &Args, stream: Stream, context: &Context) -> Outcome<()> {
    if args.haul {
        let mut text = Vec::new();
        census.write_haul(&mut text)?;
        return stream.print(String::from_utf8_lossy(&text).trim_end());
    }
    Summary::of_census(census).print(&CensusReport::new(census), stream, context)?;
    let mut objects = census.objects();
    if context.options.json || objects.is_empty() {
        return Ok(());
    }
    if args.rarest_first {
        objects.sort_by_key(|entry| entry.count);
    }
    stream.print(format!("\n{}", ObjectTable::new(census, objects)))
}
