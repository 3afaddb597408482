//! The options that all commands share, and the values that several take.

use std::path::PathBuf;
use std::time::Duration;

use hashlife::picture::{Colour, Theme};
use hashlife::{Integer, Rect, Rule, SoupSymmetry};

/// The help for a PATTERN argument.
pub const PATTERN: &str = "A file, - for standard input, a built-in name, an apgcode, or RLE in single quotes";

/// The help for `--symmetry`.
pub fn symmetry_help() -> String {
    let names = Vec::from_iter(SoupSymmetry::all().map(|symmetry| symmetry.to_string()));
    format!(
        "One of Catagolue's symmetries: {}; a larger square, such as Mateon1_64x64_Test; or one inflated, such as iC1",
        names.join(", ")
    )
}

type Refusal = Box<dyn std::error::Error + Send + Sync>;

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct Options {
    /// Use this rule, whatever the file says: B36/S23, HighLife, B2-a/S12, B3/S23:T64,64, 345/2/4, Codd.rule
    #[arg(long, global = true, value_name = "R", value_parser = rule)]
    pub rule: Option<String>,
    /// A folder of rule files, searched after the pattern's own and before HASHLIFE_RULE_PATH and Golly's
    #[arg(long, global = true, value_name = "DIR", value_parser = folder)]
    pub rule_path: Vec<PathBuf>,
    /// Study all the states of a History pattern, and not its live cells alone
    #[arg(long, global = true)]
    pub keep_states: bool,
    /// Report in JSON, one object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// The memory limit, such as 4GiB [default: half of what is available]
    #[arg(long, global = true, value_name = "SIZE", value_parser = memory)]
    pub memory: Option<u64>,
    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Stop after this long, such as 90s or 2h [default: none, but 10s a pattern for period]
    #[arg(long, global = true, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Also report the engine's nodes, memo hit rate, collections, memory, threads, back end and methods
    #[arg(long, global = true)]
    pub stats: bool,
    /// Show no progress and no notes
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

/// How a figure looks.
#[derive(clap::Args)]
pub struct Look {
    /// A title for the figure
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub title: Option<String>,
    /// Dark on white, or pale on near black [default: light, or what the rule's colours suit]
    #[arg(long, ignore_case = true)]
    theme: Option<ThemeName>,
    /// The colour of text, and of cells unless they have many states, as in CSS: gold, '#0a8'
    #[arg(long, value_name = "C", visible_alias = "color")]
    colour: Option<Colour>,
    /// The colour behind them
    #[arg(long, value_name = "C")]
    background: Option<Colour>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum ThemeName {
    Light,
    Dark,
}

impl Look {
    pub fn is_given(&self) -> bool {
        self.title.is_some() || self.theme.is_some() || self.colour.is_some() || self.background.is_some()
    }

    /// `usual` serves unless a theme or a background is given.
    pub fn theme(&self, usual: Theme) -> hashlife::Result<Theme> {
        let named = match self.theme {
            Some(ThemeName::Light) => Theme::LIGHT,
            Some(ThemeName::Dark) => Theme::DARK,
            None => usual,
        };
        self.colour.into_iter().try_fold(self.background.map_or(named, Theme::on), Theme::with_live)
    }
}

/// Refuses a faulty notation at once. A name may be that of a file beside a pattern, so it has to wait.
fn rule(text: &str) -> hashlife::Result<String> {
    let is_path = [".rule", ".table", ".tree"].iter().any(|extension| text.to_ascii_lowercase().contains(extension));
    if text.contains('/') && !is_path {
        text.parse::<Rule>()?;
    }
    Ok(text.to_owned())
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn memory(text: &str) -> Result<u64, String> {
    match text.parse::<bytesize::ByteSize>() {
        // Golly counts megabytes.
        Ok(size) if size.0 < 1 << 16 && !text.contains(char::is_alphabetic) => {
            Err(format!("give a unit, as in {text}MiB"))
        }
        Ok(size) => Ok(size.0),
        Err(_) => Err("write a size like 512MiB or 4GiB".to_owned()),
    }
}

/// A time with units, or a number of seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = || Duration::try_from_secs_f64(text.parse().ok()?).ok();
    humantime::parse_duration(text).ok().or_else(seconds).ok_or("write a time like 500ms, 90s or 2h")
}

/// `WxH`, or one number for a square.
pub fn size(text: &str) -> Result<(u64, u64), &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0).ok_or("write a size like 640x480");
    Ok((side(width)?, side(height)?))
}

/// `N` numbers with commas between them, in brackets or not.
fn list<'a, const N: usize>(text: &'a str, example: &str) -> Result<[&'a str; N], Refusal> {
    let inner = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    let parts: Vec<_> = inner.split(',').collect();
    let is_digit_group = |part: &&str| part.len() == 3 && part.starts_with('0');
    let numbers = Some(parts).filter(|parts| !parts.iter().any(is_digit_group)).and_then(|parts| parts.try_into().ok());
    Ok(numbers.ok_or(format!("write {N} numbers like {example}, with no comma inside a number"))?)
}

/// `X,Y`.
pub fn point(text: &str) -> Result<(Integer, Integer), Refusal> {
    let [x, y] = list(text, "-7,2^100")?;
    Ok((x.parse()?, y.parse()?))
}

/// `X,Y,W,H`.
pub fn rectangle(text: &str) -> Result<Rect, Refusal> {
    let [x, y, width, height] = list(text, "-10,-10,80,60")?;
    let rect = Rect::new(x.parse()?, y.parse()?, width.parse()?, height.parse()?);
    if rect.width().min(rect.height()) == 0.into() {
        return Err("its width and height are at least 1".into());
    }
    Ok(rect)
}
