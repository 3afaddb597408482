//! `hashlife completions`.

use clap_complete::Shell;

use crate::failure::{Exit, Outcome};
use crate::output::Destination;

pub fn run(shell: Shell, command: &mut clap::Command) -> Outcome<Exit> {
    // Into a buffer first, since the generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, command, "hashlife", &mut script);
    Destination::new("-".as_ref())?.write(|out| Ok(out.write_all(&script)?))?;
    Ok(Exit::Done)
}
