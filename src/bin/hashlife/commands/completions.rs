//! `hashlife completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::args::Cli;
use crate::failure::{Exit, Outcome};
use crate::output::Destination;

pub fn run(shell: Shell) -> Outcome<Exit> {
    // Into a buffer first, since the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "hashlife", &mut script);
    Destination::new("-".as_ref())?.write(|out| Ok(out.write_all(&script)?))?;
    Ok(Exit::Done)
}
