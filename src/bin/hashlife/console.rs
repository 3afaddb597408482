//! The standard streams. Nothing here panics on a closed one, or passes on a control character.

use std::fmt::Display;
use std::io::{self, Write};

use crate::failure::{Failure, Outcome};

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
        match self {
            Self::Out => {
                io::stdout().write_all(safe.as_bytes()).map_err(|error| Failure::about("standard output", error))
            }
            Self::Err => {
                io::stderr().write_all(safe.as_bytes()).map_err(|error| Failure::about("standard error", error))
            }
        }
    }
}

/// If standard error fails, there is nowhere left to say so.
pub fn error(message: impl Display) {
    let _ = Stream::Err.print(message);
}
