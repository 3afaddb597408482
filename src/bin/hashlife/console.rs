//! The standard streams. Nothing here panics on a closed one, or passes on a control character.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use hashlife::Control;

use crate::failure::{Exit, Failure, Outcome};
use crate::pipe::Pipe;

static CONTROL: OnceLock<Control> = OnceLock::new();

/// Makes every write to a stream whose reader has stalled fail once `control` says to stop.
pub fn obey(control: &Control) {
    CONTROL.get_or_init(|| control.clone());
}

pub fn control() -> Control {
    CONTROL.get().cloned().unwrap_or_default()
}

/// Where a report goes: standard error when a pattern takes standard output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Out,
    Err,
}

impl Stream {
    /// Prints some lines.
    pub fn print(self, text: impl Display) -> Outcome<()> {
        let mut safe = String::new();
        for character in text.to_string().chars() {
            match character {
                '\n' => safe.push(character),
                _ if character.is_control() => safe.extend(character.escape_default()),
                _ => safe.push(character),
            }
        }
        safe.push('\n');
        let name = if self == Self::Out { "standard output" } else { "standard error" };
        let mut out = self.writer();
        out.write_all(safe.as_bytes()).and_then(|()| out.flush()).map_err(|error| Failure::about(name, error))
    }

    /// The stream, to oneself and with no buffer.
    pub fn writer(self) -> Box<dyn Write> {
        match self {
            Self::Out => Box::new(Pipe::new(io::stdout().lock(), &control())),
            Self::Err => Box::new(Pipe::new(io::stderr().lock(), &control())),
        }
    }
}

/// If standard error fails, there is nowhere left to say so.
pub fn error(message: impl Display) {
    let _ = Stream::Err.print(message);
}

/// Says what failed, and returns the exit code for it.
pub fn complain(failure: &Failure) -> Exit {
    if !failure.message.is_empty() {
        error(&failure.message);
    }
    failure.exit
}
