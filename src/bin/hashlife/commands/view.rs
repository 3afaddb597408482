//! `hashlife view`.

use std::path::PathBuf;
use std::time::Duration;

use hashlife::report::counted;
use hashlife::view::{Autosave, ViewOptions, Viewer};
use hashlife::{Error, Pattern};

use crate::console::Stream;
use crate::context::Context;
use crate::failure::{Exit, Failure, Outcome};
use crate::text::print_json;
use crate::{drawings, input};

const GLANCE: Duration = Duration::from_millis(50);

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

pub fn run(args: &Args, context: &Context) -> Outcome<Exit> {
    let autosave = Autosave::in_state_folder();
    let viewer = start(args, &autosave, context)?;
    context.catch_signals();
    match context.options.json {
        true => print_json(&serde_json::json!({"schema": 1, "url": viewer.url()}), Stream::Out)?,
        false => Stream::Out.print(viewer.url())?,
    }
    let is_opened = !args.no_open && viewer.launch_page().is_ok_and(|page| open::that_detached(page).is_ok());
    let advice = if is_opened { "if no page opens, give that address to a browser" } else { "open that in a browser" };
    context.note(format!("{advice}; Ctrl-C stops the viewer"));
    if let waiting @ 1.. = autosave.left_over().len() {
        context.note(format!("the page offers {} from earlier", counted(waiting, "unsaved drawing")));
    }
    while !context.interrupt.is_cancelled() {
        std::thread::sleep(GLANCE);
    }
    drop(viewer);
    drawings::hand_over(&autosave)?;
    Ok(Exit::Done)
}

fn start(args: &Args, autosave: &Autosave, context: &Context) -> Outcome<Viewer> {
    let (pattern, loading) = match &args.pattern {
        Some(argument) => (input::load(argument, context)?, input::options_for(argument, context)?),
        None => {
            let loading = context.load_options(None)?;
            (Pattern::from_rows(1, &[], &loading)?, loading)
        }
    };
    let options =
        ViewOptions::default().with_port(args.port.unwrap_or(0)).with_loading(loading).with_autosave(autosave.clone());
    let file = args.pattern.as_ref().filter(|argument| argument.is_file()).and_then(|file| file.file_name());
    let options = file.into_iter().fold(options, |options, name| options.with_title(name.to_string_lossy()));
    Viewer::start(pattern, &options).map_err(|error| match (args.port, error) {
        (Some(port), Error::Io(error)) => {
            Failure::bad_input(format!("--port {port}: {error}; leave it out to take any that is free"))
        }
        (_, error) => error.into(),
    })
}
