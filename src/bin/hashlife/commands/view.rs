//! `hashlife view`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use hashlife::view::{ViewOptions, Viewer};
use hashlife::{Error, Format, Pattern};

use crate::console::{self, Stream};
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::input;
use crate::text::print_json;

const GLANCE: Duration = Duration::from_millis(50);
/// A drawing of more cells would flood a terminal.
const MOST_CELLS_PRINTED: u64 = 100_000;
/// How long the viewer then stays, so that it can be downloaded.
const REPRIEVE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(after_help = "Ctrl-C stops the viewer. On another machine, start it with --no-open --port 8080, and reach it
through `ssh -L 8080:127.0.0.1:8080 HOST`.

Examples:
  hashlife view
  hashlife view gun
  hashlife view --rule WireWorld")]
pub struct Args {
    /// A file, - for standard input, a built-in name, an apgcode, or RLE in single quotes [default: a blank page]
    pattern: Option<PathBuf>,
    /// The port to listen on, which only this machine can reach [default: any that is free]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// Only print the address, and do not open it in a browser
    #[arg(long)]
    no_open: bool,
}

#[derive(serde::Serialize)]
struct Address<'a> {
    schema: u32,
    url: &'a str,
}

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let viewer = start(args, context)?;
    context.catch_signals();
    match context.options.json {
        true => print_json(&Address { schema: 1, url: viewer.url() }, Stream::Out)?,
        false => Stream::Out.print(viewer.url())?,
    }
    let is_opened = !args.no_open && viewer.launch_page().is_ok_and(|page| open::that_detached(page).is_ok());
    let advice = if is_opened { "if no page opens, give that address to a browser" } else { "open that in a browser" };
    context.note(format!("{advice}; Ctrl-C stops the viewer"));
    while !context.interrupt.is_cancelled() {
        std::thread::sleep(GLANCE);
    }
    viewer.unsaved_drawing().map_or(Ok(()), |drawing| hand_over(&drawing))?;
    Ok(Exit::Done)
}

fn start(args: &Args, context: &Context) -> Outcome<Viewer> {
    let (pattern, loading) = match &args.pattern {
        Some(argument) => (input::load(argument, context)?, input::options_for(argument, context)?),
        None => {
            let loading = context.load_options(None)?;
            (Pattern::from_rows(1, &[], &loading)?, loading)
        }
    };
    let options = ViewOptions::default().with_port(args.port.unwrap_or(0)).with_loading(loading);
    let file = args.pattern.as_ref().filter(|argument| argument.is_file()).and_then(|file| file.file_name());
    let options = file.into_iter().fold(options, |options, name| options.with_title(name.to_string_lossy()));
    Viewer::start(pattern, &options).map_err(|error| match (args.port, error) {
        (Some(port), Error::Io(error)) => {
            Failure::bad_input(format!("--port {port}: {error}; leave it out to take any that is free"))
        }
        (_, error) => error.into(),
    })
}

/// The viewer writes no file unasked, so a drawing that would be lost goes to standard error.
fn hand_over(drawing: &Pattern) -> Outcome<()> {
    let is_small = drawing.population() <= MOST_CELLS_PRINTED.into() && drawing.check_format(Format::Rle).is_ok();
    if is_small {
        let mut rle = Vec::new();
        drawing.write(&mut rle, Format::Rle)?;
        console::error(format!(
            "Your last drawing was not downloaded. It is:\n{}",
            String::from_utf8_lossy(&rle).trim()
        ));
    } else if io::stderr().is_terminal() {
        console::error("Your last drawing was not downloaded, so the viewer stays for a minute. Ctrl-C again ends it.");
        std::thread::sleep(REPRIEVE);
    }
    Ok(())
}
