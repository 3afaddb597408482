//! Exit codes, and the errors that lead to them.

use std::fmt::Display;
use std::io;

use hashlife::Error;

/// With several patterns, the highest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
    Limit = 3,
    Interrupted = 130,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub exit: Exit,
    /// Empty if there is nothing to say.
    pub message: String,
}

const MORE_MEMORY: &str = "; raise --memory";

pub type Outcome<T> = Result<T, Failure>;

impl Failure {
    pub fn bad_input(message: impl Display) -> Self {
        Self { exit: Exit::BadInput, message: message.to_string() }
    }

    /// An error about a file, which starts with `FILE:LINE` or `FILE`.
    pub fn about(file: impl Display, error: impl Into<Error>) -> Self {
        match error.into() {
            Error::Invalid { line: Some(line), cause, .. } => Self::bad_input(format!("{file}:{line}: {cause}")),
            error => Self::from(error).naming(file),
        }
    }

    /// The same failure, with what it is about in front.
    pub fn naming(self, subject: impl Display) -> Self {
        if self.message.is_empty() { self } else { Self { message: format!("{subject}: {}", self.message), ..self } }
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.exit == Exit::Limit && self.message.ends_with(MORE_MEMORY)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        // A stop that ended a read or a write comes wrapped.
        let error = match error {
            Error::Io(error) => error.downcast().unwrap_or_else(Error::Io),
            error => error,
        };
        let (exit, advice) = match &error {
            // Whoever closed the pipe has all that they wanted.
            Error::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return Self { exit: Exit::Done, message: String::new() };
            }
            Error::OutOfMemory => (Exit::Limit, MORE_MEMORY),
            Error::TimedOut => (Exit::Limit, "; raise --timeout"),
            Error::Cancelled => (Exit::Interrupted, ""),
            _ => (Exit::BadInput, ""),
        };
        Self { exit, message: format!("{error}{advice}") }
    }
}

/// Separates a run that a limit cut short, which still has something to report, from one that failed.
pub fn stopped_early(outcome: hashlife::Result<()>) -> hashlife::Result<Option<Failure>> {
    match outcome {
        Err(stop @ (Error::Cancelled | Error::TimedOut | Error::OutOfMemory)) => Ok(Some(stop.into())),
        outcome => outcome.map(|()| None),
    }
}
