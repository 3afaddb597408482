//! The library's errors as the package's exceptions.

use hashlife::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::{PyErr, import_exception};

import_exception!(hashlife, HashlifeError);
import_exception!(hashlife, InvalidError);
import_exception!(hashlife, MemoryLimitError);
import_exception!(hashlife, TimeLimitError);
import_exception!(hashlife, TooLargeError);

/// A stop that ended a read or a write comes wrapped.
pub fn unwrapped(error: Error) -> Error {
    match error {
        Error::Io(error) => error.downcast().unwrap_or_else(Error::Io),
        error => error,
    }
}

pub fn raise(error: Error) -> PyErr {
    match unwrapped(error) {
        Error::Invalid { line, cause, .. } => InvalidError::new_err((cause, line)),
        Error::TooLarge { cause, .. } => TooLargeError::new_err(cause),
        error @ Error::OutOfMemory => MemoryLimitError::new_err(format!("{error}; see hashlife.set_memory_limit")),
        error @ Error::TimedOut => TimeLimitError::new_err(format!("{error}; raise the timeout")),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        Error::Io(error) => match error.raw_os_error() {
            Some(code) if cfg!(unix) => {
                PyOSError::new_err((code, error.to_string().replace(&format!(" (os error {code})"), "")))
            }
            Some(_) => error.into(),
            // Such as damaged gzip.
            None => InvalidError::new_err(error.to_string()),
        },
        error => HashlifeError::new_err(error.to_string()),
    }
}
