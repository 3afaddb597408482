//! `hashlife collide`.

use std::path::{Path, PathBuf};

use hashlife::report::{CollisionsReport, Summary, counted};
use hashlife::{Collision, Pattern};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::save::{FormatArgs, PatternFile};
use crate::text::Printed;
use crate::{input, progress};

#[derive(clap::Args)]
#[command(after_help = "The quickest to settle come first. If there are none, it exits with 1.

Examples:
  hashlife collide glider glider
  hashlife collide glider lwss --makes toad
  hashlife collide --gliders 3 --makes pulsar -o pulsar.rle")]
pub struct Args {
    /// The ship: a file, a built-in name, an apgcode, or RLE in single quotes
    #[arg(required_unless_present = "gliders", requires = "object")]
    ship: Option<PathBuf>,
    /// What it hits: a still life, an oscillator or another ship
    object: Option<PathBuf>,
    /// Keep only the collisions that leave exactly this
    #[arg(long, value_name = "OBJECT")]
    makes: Option<PathBuf>,
    /// In place of SHIP and OBJECT, try up to this many gliders, and stop at the fewest that will do
    #[arg(long, value_name = "K", requires = "makes", conflicts_with = "ship")]
    gliders: Option<u32>,
    /// Write the best to this file, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: FormatArgs,
    /// The most collisions to list as text; JSON lists all
    #[arg(long, value_name = "K", default_value_t = 100)]
    limit: usize,
}

impl Args {
    /// The ship, the object and the product, of which some are given.
    fn arguments(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.ship, &self.object, &self.makes].into_iter().flatten()
    }

    fn search(&self, first: &Pattern, others: &[Pattern]) -> hashlife::Result<Vec<Collision>> {
        match others {
            [] => first.glider_syntheses(self.gliders.unwrap_or(0)),
            [object, product @ ..] => first.collisions(object, product.first()),
        }
    }

    fn headline(&self, found: &[Collision]) -> String {
        let shown = |argument: &Option<PathBuf>| input::shown(argument.as_deref().unwrap_or(Path::new("")));
        let (ship, object, product) = (shown(&self.ship), shown(&self.object), shown(&self.makes));
        let ways = counted(found.len(), "way");
        match (self.gliders, found.first()) {
            (Some(_), Some(best)) => format!("{} gliders make {product} in {ways}.", best.ships),
            (Some(most), None) => format!("No collision of up to {most} gliders was found to make {product}."),
            (None, _) if self.makes.is_some() => format!("{ship} can hit {object} and leave {product} in {ways}."),
            (None, _) => format!("{ship} can hit {object} in {ways}."),
        }
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    input::check_read_once(args.arguments())?;
    let output = args.output.as_deref().map(|path| PatternFile::new(path, &args.format)).transpose()?;
    let arguments = Vec::from_iter(args.arguments());
    let first = input::load_one_of_two(arguments[0], context)?.as_studied()?;
    let others =
        arguments[1..].iter().map(|other| input::load_object(other, &first, context)).collect::<Outcome<Vec<_>>>()?;
    for (output, input) in
        output.iter().flat_map(|output| others.iter().chain([&first]).map(move |input| (output, input)))
    {
        output.destination.check_apart_from(input)?;
    }
    context.catch_signals();
    let status = || (context.control.progress().fraction(), "colliding".to_owned());
    let found = progress::showing(context, status, |_| args.search(&first, &others))?;
    let mut report = CollisionsReport::new(first.rule(), &found)?;
    if let Some((output, best)) = output.as_ref().zip(found.first()) {
        output.save(&best.pattern, &context.control, context)?;
        report.output = Some(output.destination.path().display().to_string());
    }
    let mut text = Summary::of_collisions(first.rule(), &found, args.limit)?;
    text.headline(args.headline(&found)).optional("Written to", report.output.as_ref());
    text.print(&report, output.map_or(Stream::Out, |output| output.destination.report_stream()), context)?;
    Ok(if found.is_empty() { Exit::CheckFailed } else { Exit::Done })
}
