//! `hashlife soup`.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use hashlife::{Pattern, SoupSymmetry};

use crate::context::Context;
use crate::failure::{Exit, Outcome};
use crate::options;
use crate::save::{FormatArgs, PatternFile};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  hashlife soup --seed abc | hashlife period -
  hashlife soup --seed k_7 --symmetry D8_1
  hashlife soup --size 1024x1024 --density 0.35 -o soup.rle")]
pub struct Args {
    /// Any text; the same seed always gives the same soup [default: random, and named in a comment]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<String>,
    /// The width and height in cells
    #[arg(long, value_name = "WxH", default_value = "16x16", value_parser = options::size)]
    size: (u64, u64),
    /// The chance that a cell is alive, such as 0.35 or 35%
    #[arg(long, value_name = "D", default_value = "0.5", value_parser = density)]
    density: f64,
    #[arg(long, value_name = "S", conflicts_with_all = ["size", "density"], help = options::symmetry_help())]
    symmetry: Option<SoupSymmetry>,
    /// The file to write, or - for standard output
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    format: FormatArgs,
}

fn density(text: &str) -> Result<f64, &'static str> {
    let (number, scale) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let density = number.parse::<f64>().ok().map(|number| number / scale);
    density.filter(|density| (0.0..=1.0).contains(density)).ok_or("write a density from 0 to 1, or from 0% to 100%")
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let file = PatternFile::new(&args.output, &args.format)?;
    let seed = args.seed.clone().unwrap_or_else(|| format!("{:016x}", RandomState::new().hash_one(())));
    let options = context.load_options(None)?;
    let soup = match args.symmetry {
        Some(symmetry) => Pattern::symmetric_soup(&seed, symmetry, &options)?,
        None => Pattern::soup(&seed, args.size.0, args.size.1, args.density, &options)?,
    };
    file.deliver(&format!("soup {seed}"), &soup, false, context)
}
