//! `hashlife convert`.

use std::path::PathBuf;

use hashlife::{Integer, Pattern, Rect, Transform};

use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::save::{FormatArgs, PatternFile};
use crate::{input, options};

#[derive(clap::Args)]
#[command(after_help = "It crops, then transforms, then shifts.

Examples:
  hashlife convert big.rle big.mc.gz
  hashlife convert xq4_153 - --format plaintext
  hashlife convert gun other.rle --transform flip_x --shift 100,0
  hashlife convert big.mc.gz part.rle --crop -50,-50,100,100")]
pub struct Args {
    #[arg(help = options::PATTERN)]
    pattern: PathBuf,
    /// The file to write, or - for standard output
    file: PathBuf,
    /// Keep only these cells: left, top, width and height
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, value_parser = options::rectangle)]
    crop: Option<Rect>,
    /// Turn or reflect about the cell (0, 0): rcw, rccw, flip, flip_x, flip_y, swap_xy or swap_xy_flip
    #[arg(long, value_name = "T")]
    transform: Option<Transform>,
    /// Move right and down
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = options::point)]
    shift: Option<(Integer, Integer)>,
    #[command(flatten)]
    format: FormatArgs,
}

impl Args {
    fn edit(&self, mut pattern: Pattern, context: &Context) -> hashlife::Result<Pattern> {
        if let Some(rect) = &self.crop {
            pattern = pattern.cropped(rect)?;
        }
        let (transform, (dx, dy)) = (self.transform.unwrap_or_default(), self.shift.clone().unwrap_or_default());
        match (pattern.rule().allows_placing(transform, &dx, &dy), pattern.rule().has_symmetry(transform)) {
            (true, _) => {}
            (_, true) => context.note("an odd shift turns every triangle over, so the result may evolve differently"),
            _ => context.note(format!("the rule lacks the symmetry {transform}, so the result may evolve differently")),
        }
        pattern.placed(transform, &dx, &dy)
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let file = PatternFile::new(&args.file, &args.format)?;
    let mut pattern = input::load(&args.pattern, context)?;
    let is_edited = args.crop.is_some() || args.transform.is_some() || args.shift.is_some();
    if is_edited {
        let failure = |error| Failure::about(format!("{}: not written", args.file.display()), error);
        pattern = args.edit(pattern.with_control(context.control.clone()), context).map_err(failure)?;
    }
    file.deliver(&args.pattern.to_string_lossy(), &pattern, is_edited, context)
}
