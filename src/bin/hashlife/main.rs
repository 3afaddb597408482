//! The `hashlife` command.

mod args;
mod commands;
mod console;
mod context;
mod digits;
mod failure;
mod identity;
mod input;
mod output;
mod picture;
mod pipe;
mod plot;
mod progress;
mod report;
mod save;
mod signals;
mod viewer;

use std::process::ExitCode;

use clap::Parser;

use args::{Cli, Command};
use context::Context;
use failure::{Exit, Outcome};

fn main() -> ExitCode {
    let cli = Cli::parse();
    signals::survive_large_files();
    let context = Context::new(cli.options);
    // These may rightly outlast --timeout, which is for each pattern or for loading.
    let is_open_ended = matches!(cli.command, Command::Period(_) | Command::Watch(_));
    console::obey(if is_open_ended { &context.interrupt } else { &context.control });
    let exit = run(cli.command, &context).unwrap_or_else(|failure| failure.report());
    ExitCode::from(exit as u8)
}

fn run(command: Command, context: &Context) -> Outcome<Exit> {
    match command {
        Command::Advance(args) => commands::advance::run(&args, context),
        Command::Period(args) => commands::period::run(&args, context),
        Command::Compare(args) => commands::compare::run(&args, context),
        Command::Convert(args) => commands::convert::run(&args, context),
        Command::Series(args) => commands::series::run(&args, context),
        Command::Render(args) => commands::render::run(&args, context),
        Command::Watch(args) => commands::watch::run(&args, context),
        Command::Soup(args) => commands::soup::run(&args, context),
        Command::Patterns => commands::patterns::run(context),
        Command::Completions { shell } => commands::completions::run(shell),
    }
}
