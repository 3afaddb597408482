//! The library's one error type.

use std::io;

/// A result whose error is this library's [`Error`].
///
/// ```
/// fn highlife() -> hashlife::Result<hashlife::Rule> {
///     "B36/S23".parse()
/// }
/// assert!(highlife().is_ok());
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation gave no answer. Messages never hold raw control characters.
///
/// ```
/// use hashlife::{Error, Pattern};
///
/// let error = "x = 3, y = 1\n3%!".parse::<Pattern>().unwrap_err();
/// assert!(matches!(error, Error::Invalid { line: Some(2), .. }));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is malformed, or asks for something unsupported.
    #[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
    #[non_exhaustive]
    Invalid {
        /// The line of the file at fault, counted from 1.
        line: Option<u64>,
        /// What is wrong.
        cause: String,
    },
    /// The request is past a stated limit, and was refused before any work.
    #[error("{cause}")]
    #[non_exhaustive]
    TooLarge {
        /// The limit, and what to do instead.
        cause: String,
    },
    /// The job does not fit in the memory that its [`Resources`](crate::Resources) allow.
    #[error("the memory limit was reached")]
    OutOfMemory,
    /// The deadline of the [`Control`](crate::Control) passed.
    #[error("the time limit was reached")]
    TimedOut,
    /// The [`Control`](crate::Control) was cancelled.
    #[error("interrupted")]
    Cancelled,
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::Invalid { line: None, cause: cause.into() }
    }

    pub(crate) fn too_large(cause: impl Into<String>) -> Self {
        Self::TooLarge { cause: cause.into() }
    }

    /// Blames a line of a file, unless the error names one already or is not about the input.
    pub(crate) fn at_line(self, line: u64) -> Self {
        match self {
            Self::Invalid { line: None, cause } | Self::TooLarge { cause } => Self::Invalid { line: Some(line), cause },
            other => other,
        }
    }
}

/// The limits that can end a computation. Small enough to return from hot loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Memory,
    Time,
    Cancel,
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Memory => Self::OutOfMemory,
            Stop::Time => Self::TimedOut,
            Stop::Cancel => Self::Cancelled,
        }
    }
}

/// An error that a collection might cure.
pub(crate) trait MayLackMemory: From<Stop> {
    fn is_lack_of_memory(&self) -> bool;
}

impl MayLackMemory for Stop {
    fn is_lack_of_memory(&self) -> bool {
        *self == Self::Memory
    }
}

impl MayLackMemory for Error {
    fn is_lack_of_memory(&self) -> bool {
        matches!(self, Self::OutOfMemory)
    }
}

/// Quotes untrusted text for a message: shortened, and with control characters escaped.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 48;
    let bytes = text.as_ref();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * SHOWN + 4)]);
    let mut quoted = String::from("`");
    for character in text.chars().take(SHOWN) {
        match character {
            '\\' | '\'' | '"' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    if text.chars().count() > SHOWN {
        quoted.push_str("...");
    }
    quoted + "`"
}
