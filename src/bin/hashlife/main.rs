//! The `hashlife` command. Each subcommand's own arguments are beside its code.

mod commands;
mod console;
mod context;
mod drawings;
mod failure;
mod help;
mod in_order;
mod input;
mod many_patterns;
mod options;
mod output;
mod pipe;
mod progress;
mod save;
mod signals;
mod text;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use commands::{
    advance, census, circuit, collide, combine, compare, completions, convert, diff, find, objects, patterns, period,
    render, series, soup, view, watch,
};
use context::Context;
use failure::{Exit, Outcome};
use options::Options;

/// A fast, exact HashLife engine for Conway's Game of Life and other cellular automata
#[derive(Parser)]
#[command(name = "hashlife", version, max_term_width = 100)]
#[command(after_help = "\
PATTERN is a file, - for standard input, a built-in name such as gun, an apgcode such as xq4_153,
or RLE in single quotes, such as 'bo$2bo$3o!'.
N is exact at any size up to 2^16384: 1000, 1,000,000, 1e6, \"2**40\", \"3*2**50\", \"2**128-1\".
A power may also be 2^40, but cmd drops a ^ that is not in double quotes.

Examples:
  hashlife advance gun.rle --gens \"2**40\"
  hashlife period acorn
  hashlife view r-pentomino")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run a pattern to a later generation, and report its population and bounding box
    Advance(advance::Args),
    /// Say what a pattern is, such as an oscillator, spaceship, methuselah, gun or breeder
    #[command(visible_alias = "identify")]
    Period(period::Args),
    /// Run HashLife and the naive engine, and check that they agree cell for cell
    Compare(compare::Args),
    /// Crop, turn or shift a pattern, or write it in another format
    Convert(convert::Args),
    /// Write the union, intersection, difference or xor of some patterns
    Combine(combine::Args),
    /// Check whether two patterns have the same cells, and say how they differ
    Diff(diff::Args),
    /// Count and locate the copies of an object in a pattern
    Find(find::Args),
    /// List the objects of a pattern, each with its place, orientation and phase
    Objects(objects::Args),
    /// List the ways in which a ship can hit an object, or find gliders that make one
    Collide(collide::Args),
    /// Prove what a circuit does with a signal, and how soon it can take another
    Circuit(circuit::Args),
    /// List or plot the population and bounding box over time
    Series(series::Args),
    /// Draw a pattern as a PNG, an SVG or an animated GIF, or in the terminal
    Render(render::Args),
    /// Explore and draw patterns in the browser
    View(view::Args),
    /// Run, explore and edit a pattern in the terminal
    Watch(watch::Args),
    /// Make a random pattern from a seed
    Soup(soup::Args),
    /// Run many soups, and count the objects that they leave
    Census(census::Args),
    /// List the built-in patterns
    #[command(after_help = "Examples:\n  hashlife patterns\n  hashlife patterns --json")]
    Patterns,
    /// Print a completion script for a shell
    #[command(after_help = "Examples:\n  source <(hashlife completions bash)\n  hashlife completions fish | source")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    // Windows's shells leave wildcards to the program.
    let matches = help::with_grouped_commands(Cli::command()).get_matches_from(wild::args_os());
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    signals::survive_large_files();
    let context = Context::new(cli.options);
    // These may rightly outlast --timeout, which is for each pattern or for loading.
    let is_open_ended = matches!(cli.command, Command::Period(_) | Command::View(_) | Command::Watch(_));
    console::obey(if is_open_ended { &context.interrupt } else { &context.control });
    let exit = run(cli.command, &context).unwrap_or_else(|failure| console::complain(&failure));
    ExitCode::from(exit as u8)
}

fn run(command: Command, context: &Context) -> Outcome<Exit> {
    match command {
        Command::Advance(args) => advance::run(&args, context),
        Command::Period(args) => period::run(&args, context),
        Command::Compare(args) => compare::run(&args, context),
        Command::Convert(args) => convert::run(&args, context),
        Command::Combine(args) => combine::run(&args, context),
        Command::Diff(args) => diff::run(&args, context),
        Command::Find(args) => find::run(&args, context),
        Command::Objects(args) => objects::run(&args, context),
        Command::Collide(args) => collide::run(&args, context),
        Command::Circuit(args) => circuit::run(&args, context),
        Command::Series(args) => series::run(&args, context),
        Command::Render(args) => render::run(&args, context),
        Command::View(args) => view::run(&args, context),
        Command::Watch(args) => watch::run(&args, context),
        Command::Soup(args) => soup::run(&args, context),
        Command::Census(args) => census::run(&args, context),
        Command::Patterns => patterns::run(context),
        Command::Completions { shell } => completions::run(shell, &mut Cli::command()),
    }
}
